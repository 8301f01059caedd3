"""The processors, in the order in which they hear an elimination, and the bus that joins them."""

from debugger.model.basics.tags import tag_path
from debugger.model.document.inputs import ELIMINATION_CHANNEL
from debugger.model.document.match import Match
from debugger.model.engine.events import Event
from debugger.model.engine.flow.accolades import AccoladeRelay
from debugger.model.engine.flow.chains import ChainProcessor
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import AccoladeRelayed
from debugger.model.engine.flow.messages import Listener, MessageBus
from debugger.model.engine.flow.processor import Processor
from debugger.model.engine.flow.streaks import StreakProcessor

PROCESSORS: tuple[type[Processor], ...] = (ChainProcessor, StreakProcessor)

# All that the processors and the relay emit and change.
PROCESSED_EVENTS: tuple[type[Event], ...] = (
    AccoladeRelayed,
    *(e for each in PROCESSORS for e in each.events),
)
PROCESSED_STATE = ("screens", *(name for each in PROCESSORS for name in each.state_fields))


def accolade_channels(match: Match) -> list[str]:
    """Each accolade that some processor can broadcast, once."""
    return list({tag_path(tag): tag for each in PROCESSORS for tag in each.channels(match)}.values())


def processor_bus(context: FlowContext, *listeners: Listener) -> MessageBus:
    """A bus on which the processors hear eliminations, and the relay and then `listeners` hear accolades."""
    bus = MessageBus()
    for processor in PROCESSORS:
        if processor.is_used(context.rules):
            bus.listen(ELIMINATION_CHANNEL, processor(context, bus).on_elimination)
    channels = (*accolade_channels(context.rules), *(context.witness.channels if context.witness else ()))
    relay = AccoladeRelay(context, channels)
    for channel in {tag_path(tag): tag for tag in channels}.values():
        for listener in (relay.on_accolade, *listeners):
            bus.listen(channel, listener)
    return bus
