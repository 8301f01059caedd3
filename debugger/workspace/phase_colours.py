"""Which colour each phase has. Once given, it is kept for as long as the document is open."""

from collections import Counter, defaultdict

from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.recording.recording import Recording

COLOUR_COUNT = 5


class PhaseColours:
    """Colours are numbers below COLOUR_COUNT. A phase's differs from its parent's."""

    def __init__(self) -> None:
        self._numbers: dict[TagPath, int] = {}
        # The colours under each tag that has none yet, in case it becomes a phase.
        self._below: defaultdict[TagPath, Counter[int]] = defaultdict(Counter)

    def number_of(self, tag: str, recording: Recording) -> int:
        """The colour of one of this recording's phases."""
        path = tag_path(tag)
        if path not in self._numbers:
            self._admit([*recording.schedule.spellings, path])
        return self._numbers[path]

    def _admit(self, paths: list[TagPath]) -> None:
        """Parents first, each new phase takes the least used colour that no phase above or below it has."""
        in_use = Counter(self._numbers[path] for path in paths if path in self._numbers)
        # The colour of the sibling before each phase, since their bands often touch.
        beside: dict[TagPath, int] = {}
        for path in sorted(paths, key=len):
            if path not in self._numbers:
                self._numbers[path] = number = self._choose(path, in_use, beside.get(path[:-1]))
                in_use[number] += 1
                for above in _ancestors(path):
                    if above not in self._numbers:
                        self._below[above][number] += 1
            beside[path[:-1]] = self._numbers[path]

    def _choose(self, path: TagPath, in_use: Counter[int], beside: int | None) -> int:
        above = [self._numbers[each] for each in _ancestors(path) if each in self._numbers]
        below = self._below.pop(path, Counter())
        return min(
            range(COLOUR_COUNT),
            key=lambda number: (
                number in above[-1:],
                below[number],
                number == beside,
                number in above,
                in_use[number],
            ),
        )


def _ancestors(path: TagPath) -> list[TagPath]:
    """Outermost first."""
    return [path[:length] for length in range(1, len(path))]
