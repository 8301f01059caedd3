"""Lyra's gameplay message bus."""

from collections.abc import Callable

from msgspec import Struct

from debugger.model.basics.tags import MatchType, matches_as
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
        self._listeners: list[tuple[str, MatchType, Listener]] = []
        self._by_channel: dict[str, list[Listener]] = {}

    def listen(self, channel: str, listener: Listener, match_type: MatchType = "exact") -> None:
        self._listeners.append((channel, match_type, listener))
        self._by_channel.clear()

    def broadcast(self, message: VerbMessage, cause: int) -> None:
        """Call the listeners of the message's verb at once, in the order they registered."""
        listeners = self._by_channel.get(message.verb)
        if listeners is None:
            listeners = self._by_channel[message.verb] = [
                listener
                for channel, how, listener in self._listeners
                if matches_as(message.verb, channel, how)
            ]
        for listener in listeners:
            listener(message, cause)
