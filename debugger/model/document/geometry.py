"""Transforms as Unreal composes them, in plain arithmetic so that every platform agrees."""

from typing import Annotated

from debugger.model.document.fields import Quaternion, Saved, Vector, about

ORIGIN: Vector = (0.0, 0.0, 0.0)
NO_ROTATION: Quaternion = (0.0, 0.0, 0.0, 1.0)
UNIT_SCALE: Vector = (1.0, 1.0, 1.0)


class Transform(Saved, frozen=True, gc=False):
    translation: Annotated[Vector, about("Translation", "X, Y and Z.", unit="cm")] = ORIGIN
    rotation: Annotated[Quaternion, about("Rotation", "A unit quaternion: X, Y, Z and W.")] = NO_ROTATION
    scale: Annotated[Vector, about("Scale3D", "X, Y and Z.")] = UNIT_SCALE


IDENTITY = Transform()


def compose(local: Transform, parent: Transform) -> Transform:
    """world = local * parent."""
    if local is IDENTITY:
        return parent
    x, y, z = _rotate(parent.rotation, scaled(local.translation, parent.scale))
    px, py, pz = parent.translation
    rotation = _product(parent.rotation, local.rotation)
    return Transform((px + x, py + y, pz + z), rotation, scaled(local.scale, parent.scale))


def relative_to(world: Transform, parent: Transform) -> Transform:
    """The local transform that composes with an unscaled `parent` to give `world`."""
    if world == parent:
        return IDENTITY
    x, y, z, w = parent.rotation
    inverse = (-x, -y, -z, w)
    wx, wy, wz = world.translation
    px, py, pz = parent.translation
    offset = _rotate(inverse, (wx - px, wy - py, wz - pz))
    return Transform(offset, _product(inverse, world.rotation), world.scale)


def scaled(vector: Vector, by: Vector) -> Vector:
    return vector[0] * by[0], vector[1] * by[1], vector[2] * by[2]


def _rotate(rotation: Quaternion, vector: Vector) -> Vector:
    qx, qy, qz, qw = rotation
    x, y, z = vector
    tx = 2 * (qy * z - qz * y)
    ty = 2 * (qz * x - qx * z)
    tz = 2 * (qx * y - qy * x)
    return x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx


def _product(outer: Quaternion, inner: Quaternion) -> Quaternion:
    ax, ay, az, aw = outer
    bx, by, bz, bw = inner
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )
