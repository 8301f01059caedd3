"""The relay's queues, against a plain list that is gone through for every accolade."""

import random

import pytest

from debugger.model.basics.tags import matches
from debugger.model.engine.flow.accolades import definition_of, display_of
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.messages import VerbMessage
from debugger.model.engine.flow.processors import processor_bus
from debugger.model.engine.flow.screens import Showing
from debugger.model.engine.flow.state import FlowState
from tests.builders import match

LABELS = ["A", "a.B", "A.b.C", "AB", "D"]
ACCOLADES = ["K.One", "K.Two", "Three", "Four", "Five", "A.Six"]


def random_rules(luck):
    definitions = [
        {
            "tag": tag.upper(),
            "display_time": luck.choice([0, 0.1, 0.5, 2]),
            "family": luck.choice([None, None, *LABELS]),
            "tags": luck.sample(LABELS, luck.randrange(3)),
            "cancel_tags": luck.sample(LABELS, luck.randrange(2)),
            "location": luck.choice([None, None, "Side"]),
        }
        for tag in luck.sample(ACCOLADES, 5)
    ]
    return match(format=2, chains={"tags": dict(enumerate(ACCOLADES, 2)), "accolades": definitions})


def plainly_relayed(rules, screen, tag, tick):
    """The new screen, and the tags that were removed."""

    def display(tag):
        return display_of(definition_of(rules.chains.accolades, tag), rules.tick_rate)

    new = display(tag)
    kept = []
    removed = []
    free_from = tick
    for old in (each for each in screen if each.end > tick):
        if old.location != new.location:
            kept.append(old)
        elif any(matches(own, cancelled) for own in display(old.tag).tags for cancelled in new.cancel_tags):
            removed.append(old.tag)
        else:
            start = min(old.start, free_from)
            free_from = start + old.end - old.start
            kept.append(Showing(old.tag, start, free_from, old.location))
    return [*kept, Showing(tag, free_from, free_from + new.ticks, new.location)], tuple(removed)


@pytest.mark.parametrize("seed", range(40))
def test_the_queues_and_their_earlier_copies_agree_with_a_plain_list(seed):
    luck = random.Random(seed)
    rules = random_rules(luck)
    context = FlowContext(rules, FlowState(tick=0))
    bus = processor_bus(context)
    screen = []
    saved = []
    for key in range(100):
        context.state.tick += luck.choice([0, 0, 1, 3, 15, 60])
        tag = luck.choice(ACCOLADES)
        bus.broadcast(VerbMessage(tag, "Ada"), key)
        screen, removed = plainly_relayed(rules, screen, tag, context.state.tick)
        relayed = context.events[-1]
        assert (relayed.shown_from, relayed.shown_until, relayed.removed) == (
            screen[-1].start,
            screen[-1].end,
            removed,
        )
        if luck.random() < 0.3:
            saved.append((context.state.copy(), screen))
    for state, screen in saved:
        assert set(state.on_screen("Ada")) == {each for each in screen if each.start <= state.tick < each.end}
        assert set(state.queued("Ada")) == {each for each in screen if each.start > state.tick}
        assert state.on_screen("Bo") == []
