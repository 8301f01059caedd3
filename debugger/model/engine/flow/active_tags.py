"""The active phases by tag, so that asking about one does not go through them all."""

from functools import lru_cache

from debugger.model.basics.tags import lineage
from debugger.model.engine.flow.state import ActivePhase


class ActiveTags:
    """An index of a state's `active`, made again when it is asked after that has changed."""

    def __init__(self, active: dict[int, ActivePhase]) -> None:
        self._active = active
        self._made_for: tuple[int, int] = (0, 0)
        # By tag without case. A tag above an active one is here too, with no runs of its own.
        self._runs: dict[str, list[int]] = {}

    def allows(self, during: str | None) -> bool:
        """Whether `during` is None, or it or a phase under it is active."""
        return during is None or during.casefold() in self._index()

    def runs_of(self, tag: str) -> list[int]:
        """The active runs of exactly this tag, oldest first."""
        return self._index().get(tag.casefold(), [])

    def _index(self) -> dict[str, list[int]]:
        # A new run goes last, and no run comes back, so these two tell any change.
        present = (len(self._active), next(reversed(self._active), 0))
        if present != self._made_for:
            self._made_for = present
            self._runs = {}
            for phase in self._active.values():
                for tag in _folded_lineage(phase.tag):
                    runs = self._runs.setdefault(tag, [])
                runs.append(phase.run)
        return self._runs


@lru_cache(maxsize=4_096)
def _folded_lineage(tag: str) -> list[str]:
    return lineage(tag.casefold())
