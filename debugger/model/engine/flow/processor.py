"""What every processor of eliminations is, as UGameplayMessageProcessor is in Lyra."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import ClassVar

from debugger.model.document.match import Match
from debugger.model.engine.events import ACCOLADE_STEP, Event, child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import AccoladeAwarded
from debugger.model.engine.flow.messages import MessageBus, VerbMessage


class Processor(ABC):
    """It reads the rules, the active phases and its own state, and nothing else.

    That lets a slider send a recorded match's eliminations through the processors again, with no other work.
    """

    # The events that it emits, and the fields of FlowState that it alone changes.
    events: ClassVar[tuple[type[Event], ...]]
    state_fields: ClassVar[tuple[str, ...]]

    def __init__(self, context: FlowContext, bus: MessageBus) -> None:
        self._context = context
        self._bus = bus

    @staticmethod
    @abstractmethod
    def channels(match: Match) -> Collection[str]:
        """The accolades that it can broadcast."""

    @abstractmethod
    def on_elimination(self, kill: VerbMessage, cause: int) -> None:
        """Hear the elimination whose event has the key `cause`."""

    @classmethod
    def is_used(cls, match: Match) -> bool:
        """A processor with nothing to award is left out, and costs nothing."""
        return bool(cls.channels(match))

    def _award(
        self, event: type[AccoladeAwarded], tag: str, count: int, kill: VerbMessage, cause: int
    ) -> None:
        message = VerbMessage(tag, kill.instigator, None, kill.instigator_tags, kill.context_tags, count)
        key = child_key(cause, ACCOLADE_STEP)
        self._context.emit(event(self._context.state.tick, key, cause, message))
        self._bus.broadcast(message, key)
