"""Lyra's gameplay message bus."""

from collections.abc import Callable
from itertools import count

from msgspec import Struct

from debugger.model.basics.tags import MatchType, TagPath, matches_as, tag_path
from debugger.model.document.inputs import ELIMINATION_CHANNEL, Elimination


class VerbMessage(Struct, frozen=True, gc=False):
    """FLyraVerbMessage."""

    verb: str
    instigator: str | None
    target: str | None = None
    instigator_tags: tuple[str, ...] = ()
    context_tags: tuple[str, ...] = ()
    magnitude: int = 1


def elimination_message(kill: Elimination) -> VerbMessage:
    """What the game broadcasts for an elimination."""
    return VerbMessage(
        ELIMINATION_CHANNEL, kill.instigator, kill.target, kill.instigator_tags, kill.context_tags
    )


# Called with the message and the key of the event that broadcast it.
Listener = Callable[[VerbMessage, int], None]


class MessageBus:
    def __init__(self) -> None:
        # By channel, each with its turn.
        self._listeners: dict[TagPath, list[tuple[int, str, MatchType, Listener]]] = {}
        self._turns = count()
        self._by_channel: dict[str, list[Listener]] = {}

    def listen(self, channel: str, listener: Listener, match_type: MatchType = "exact") -> None:
        entry = (next(self._turns), channel, match_type, listener)
        self._listeners.setdefault(tag_path(channel), []).append(entry)
        self._by_channel.clear()

    def broadcast(self, message: VerbMessage, cause: int) -> None:
        """Call the listeners of the message's verb at once, in the order they registered."""
        listeners = self._by_channel.get(message.verb)
        if listeners is None:
            listeners = self._by_channel[message.verb] = self._hearers(message.verb)
        for listener in listeners:
            listener(message, cause)

    def _hearers(self, verb: str) -> list[Listener]:
        path = tag_path(verb)
        near = (entry for depth in range(len(path)) for entry in self._listeners.get(path[: depth + 1], ()))
        return [listener for _, channel, how, listener in sorted(near) if matches_as(verb, channel, how)]
