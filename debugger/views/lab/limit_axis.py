"""The ChainTimeLimit axis that the large and the small chain curve share."""

import math

import numpy as np

from debugger.analysis.lab.chain_curve import Steps
from debugger.model.document.tunables import CHAIN_TIME_LIMIT
from debugger.model.recording.tracks import Array
from debugger.views.lab.applying import apply_values
from debugger.views.shell import Shell

MOST_STEPS_DRAWN = 1_000
_USUAL_REACH = 30.0
_DRAG_STEPS_A_SECOND = 20


class LimitAxis:
    """Runs from 0 to `reach` seconds. Dragging along it, or stepping, tunes the limit."""

    def __init__(self, shell: Shell) -> None:
        self.reach = _USUAL_REACH
        self._shell = shell
        self._gesture: object = None

    @property
    def limit(self) -> float:
        """The open match's ChainTimeLimit."""
        return self._shell.workspace.match.chains.chain_time_limit

    def fit(self) -> None:
        """Reach as far as the limit, but never move under a drag."""
        if self._gesture is None:
            self.reach = _USUAL_REACH * 2 ** math.ceil(math.log2(max(1.0, self.limit / _USUAL_REACH)))

    def outline(self, rates: Steps) -> tuple[Array, Array]:
        """The corners of the steps, in seconds and percent. Steps finer than a pixel are sampled."""
        end = min(self.reach, rates.end)
        limits = rates.limits[rates.limits <= end]
        if len(limits) > MOST_STEPS_DRAWN:
            limits = np.linspace(0, end, MOST_STEPS_DRAWN)
        return np.append(limits.repeat(2)[1:], end), 100 * rates.at(limits).repeat(2)

    def press(self, seconds: float) -> None:
        """Begin a drag, all of which is one undo step."""
        self._gesture = object()
        self.drag(seconds)

    def drag(self, seconds: float) -> None:
        """Move the limit here, if a drag has begun."""
        if self._gesture is not None:
            self._tune(round(min(seconds, self.reach) * _DRAG_STEPS_A_SECOND) / _DRAG_STEPS_A_SECOND)

    def release(self) -> None:
        """End the drag."""
        self._gesture = None

    def step(self, tenths: int) -> None:
        """Move the limit by so many tenths of a second."""
        self._tune(self.limit + tenths / 10)

    def _tune(self, limit: float) -> None:
        apply_values(self._shell, {CHAIN_TIME_LIMIT: max(0.0, round(limit, 6))}, self._gesture)
