"""Quaternions as roll, pitch and yaw in degrees, with Unreal's signs and order."""

import math

from debugger.model.document.fields import Quaternion, Vector

AXES = ("Roll", "Pitch", "Yaw")
# Nearer than this to straight up or down, roll and yaw are one turn.
_POLE = 1 - 1e-9


def quaternion_of(angles: Vector) -> Quaternion:
    """The rotation that roll, pitch and yaw give."""
    (sr, cr), (sp, cp), (sy, cy) = (
        (math.sin(math.radians(a) / 2), math.cos(math.radians(a) / 2)) for a in angles
    )
    return (
        _tidy(cr * sp * sy - sr * cp * cy, 12),
        _tidy(-cr * sp * cy - sr * cp * sy, 12),
        _tidy(cr * cp * sy - sr * sp * cy, 12),
        _tidy(cr * cp * cy + sr * sp * sy, 12),
    )


def angles_of(rotation: Quaternion) -> Vector:
    """Roll, pitch and yaw. Straight up or down, the whole turn counts as yaw."""
    length = math.hypot(*rotation) or 1.0
    x, y, z, w = (part / length for part in rotation)
    sine = 2 * (z * x - w * y)
    if abs(sine) > _POLE:
        roll = 0.0
        pitch = math.copysign(math.pi / 2, sine)
        yaw = 2 * math.atan2(z, w)
    else:
        roll = math.atan2(-2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
        pitch = math.asin(sine)
        yaw = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return _tidy(math.degrees(roll), 4), _tidy(math.degrees(pitch), 4), _tidy(math.degrees(yaw), 4)


def _tidy(value: float, decimals: int) -> float:
    # Adding zero turns -0.0 into 0.0.
    return round(value, decimals) + 0.0
