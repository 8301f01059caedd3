"""Each test draws a graph, drafts a match from it, and plays that match."""

import pytest
from msgspec.structs import replace

from debugger.formats.matchfile.codec import check_document
from debugger.formats.opening import read_matches
from debugger.model.basics.tags import leaf_of
from debugger.model.document.inputs import Elimination, SendMessage
from debugger.model.document.match import normalised
from debugger.model.engine.engine import run
from tests.unreal.graphs import PHASES, SYSTEM, TEAMS
from tests.unreal.packages import Name, Obj, Tag
from tests.unreal.projects import Game

GAME = "/Script/Game.Library"
SCORE = Tag("Score.Kills")


class Mode:
    """One component, whose graph is `g`, and three plain phases."""

    def __init__(self, folder):
        self.game = Game(folder)
        self.director = self.game.blueprint("B_Director")
        self.g = self.director.events
        self.a, self.b, self.c = (self.game.phase(name) for name in "ABC")
        self.components = [self.director]

    def declare(self, **variables):
        self.director.variables.update(variables)
        self.director.exports[0].properties["NewVariables"] = [{"VarName": Name(name)} for name in variables]
        self.director.defaults.properties.update({name: value for name, value in variables.items() if value})

    def begin(self, **inputs):
        return self.g.when_ready() >> self.g.start(self.a, **inputs)

    def draft(self):
        self.game.experience("B_Mode", *self.components)
        self.document = read_matches(self.game.save())[0].document
        check_document(self.document)
        self.game.assets.pop()
        return self.document.match

    def starts(self, *sent, seconds=2000):
        """`sent` are pairs of a time and a message, or inputs."""
        match = self.draft()
        inputs = (SendMessage(each[1], at=each[0]) if isinstance(each, tuple) else each for each in sent)
        match = normalised(replace(match, inputs=(*match.inputs, *inputs), duration=seconds))
        return [(leaf_of(phase.tag), round(phase.start / 30, 2)) for phase in run(match).phases]

    @property
    def said(self):
        return " ".join(self.document.assumptions)


@pytest.fixture
def mode(tmp_path):
    return Mode(tmp_path)


def unknown(graph, name="AreAllReady"):
    return graph.pure(name, "bool", GAME)


def test_a_countdown_is_run_and_not_added_up(mode):
    mode.a.variables["Left"] = mode.a.defaults.properties["Left"] = 3
    g = mode.a.events
    more = g.at_least(g.get("Left"), 0)
    (
        g.event("K2_ActivateAbility")
        >> g.delay(27.0)
        >> more
        >> g.delay(1.0)
        >> g.macro("DecrementInt", Value=g.get("Left"))
        >> more
    )
    more["else"] >> g.start(mode.b)
    mode.begin()
    assert mode.starts() == [("A", 0), ("B", 31)]
    assert mode.document.match.phases.tags[0].duration == 31


def test_a_looping_timer_counts_from_when_its_variable_was_set(mode):
    g = mode.g
    mode.declare(Left=0)
    second = g.custom("EverySecond")
    began = g.custom("Began")
    mode.begin(PhaseEnded=began) >> g.timer(second, 1.0, loops=True) >> g.delay(10.5) >> g.start(mode.b)
    began >> g.set("Left", 60)
    is_over = g.branch(g.pure("EqualEqual_IntInt", "bool", A=g.get("Left"), B=0))
    second >> g.at_least(g.get("Left"), 1) >> g.add("Left", -1) >> is_over >> g.start(mode.c)
    assert mode.starts() == [("A", 0), ("B", 10.5), ("C", 70)]
    assert [(o.when, o.after) for o in mode.document.match.observers][-1] == ("phase_end", 59.5)


def test_a_deadline_that_tick_polls(mode):
    g = mode.g
    mode.declare(Deadline=0.0, bRunning=False)
    now = g.pure("GetGameTimeInSeconds", "real", SYSTEM)
    (
        mode.begin()
        >> g.set("Deadline", g.pure("Add_DoubleDouble", "real", A=now, B=90.0))
        >> g.set("bRunning", True)
    )
    is_due = g.at_least(now, g.get("Deadline"))
    (
        g.event("ReceiveTick")
        >> g.branch(g.get("bRunning"))
        >> is_due
        >> g.set("bRunning", False)
        >> g.start(mode.b)
    )
    assert mode.starts() == [("A", 0), ("B", 90)]
    assert "followed every 0.25 s" in mode.said


def test_a_literal_forces_a_branch_and_disabled_or_loose_nodes_do_nothing(mode):
    g = mode.g
    skipped = g.delay(100.0)
    skipped.export.properties["EnabledState"] = Name("ENodeEnabledState::Disabled")
    knot = g.node("Knot", entries=("InputPin",), exits=("OutputPin",))
    forced = mode.begin() >> skipped >> knot >> g.delay(5.0) >> g.branch(False)
    forced >> g.start(mode.c)
    forced["else"] >> g.start(mode.b)
    g.start(mode.c)
    assert mode.starts() == [("A", 0), ("B", 5)]
    assert len(mode.document.match.observers) == 1
    assert "unconnected" in mode.said


def test_a_wait_for_something_unknown_is_a_message_that_works_only_while_it_waits(mode):
    g = mode.a.events
    ready = g.branch(unknown(g))
    pause = g.delay(0.5)
    g.event("K2_ActivateAbility") >> pause >> ready >> g.delay(3.0) >> g.start(mode.b)
    ready["else"] >> pause
    mode.begin()
    message = "Event.ActivateAbility.AreAllReady"
    assert mode.starts() == [("A", 0)]
    assert mode.starts((20, message), (40, message)) == [("A", 0), ("B", 23)]
    assert f"{message} happens only when you send it" in mode.said


def test_a_time_limit_survives_an_unknown_way_to_end_early(mode):
    g = mode.g
    mode.declare(Left=30, Clock=None)
    second = g.custom("EverySecond")
    clock = mode.begin() >> g.timer(second, 1.0, loops=True)
    clock >> g.set("Clock", clock)
    finish = g.call("K2_ClearAndInvalidateTimerHandle", SYSTEM, Handle=g.get("Clock"))
    wiped = second >> g.branch(unknown(g, "IsTeamWiped"))
    wiped >> finish >> g.start(mode.b)
    wiped["else"] >> g.add("Left", -1) >> g.at_least(0, g.get("Left")) >> finish
    assert mode.starts() == [("A", 0), ("B", 30)]
    assert mode.starts((10, "Event.EverySecond.IsTeamWiped")) == [("A", 0), ("B", 10)]


def test_a_choice_between_two_phases_is_not_guessed(mode):
    g = mode.g
    tied = mode.begin() >> g.delay(60.0) >> g.branch(unknown(g, "IsTied"))
    tied >> g.start(mode.b)
    tied["else"] >> g.start(mode.c)
    assert mode.starts() == [("A", 0)]
    assert mode.starts((60, "Event.ReceiveBeginPlay.NotIsTied")) == [("A", 0), ("C", 60)]


def test_a_length_that_depends_on_something_unknown_is_not_guessed(mode):
    g = mode.g
    mode.declare(Length=5.0)
    ranked = mode.begin() >> g.branch(unknown(g, "IsRanked"))
    wait = g.delay(g.get("Length"))
    ranked >> g.set("Length", 60.0) >> wait >> g.start(mode.b)
    ranked["else"] >> wait
    assert mode.starts() == [("A", 0)]
    assert "whose length (Length) is not known" in mode.said


def test_rounds_that_a_message_ends_are_counted(mode):
    g = mode.g
    mode.declare(Played=0)
    heard = g.listen("Round.Won")
    mode.begin() >> heard
    is_last = heard["OnMessageReceived"] >> g.add("Played") >> g.at_least(g.get("Played"), 3)
    is_last >> g.start(mode.c)
    is_last["else"] >> g.start(mode.b)
    mode.b.events.event("K2_ActivateAbility") >> mode.b.events.delay(5.0) >> mode.b.events.start(mode.a)
    wins = [(at, "Round.Won") for at in (10, 30, 50)]
    assert mode.starts(*wins) == [("A", 0), ("B", 10), ("A", 15), ("B", 30), ("A", 35), ("C", 50)]


def test_an_endless_cycle_goes_on(mode):
    g = mode.g
    first = mode.begin()
    first >> g.delay(4.0) >> g.start(mode.b) >> g.delay(1.0) >> first
    assert mode.starts(seconds=1000)[-2:] == [("B", 999), ("A", 1000)]


def test_every_third_wave_differs(mode):
    g = mode.g
    mode.declare(Wave=0)
    first = mode.begin()
    third = g.pure("EqualEqual_IntInt", "bool", A=g.pure("Percent_IntInt", "int", A=g.get("Wave"), B=3), B=0)
    is_boss = first >> g.delay(1.0) >> g.add("Wave") >> g.branch(third)
    again = g.delay(1.0)
    is_boss >> g.start(mode.c) >> again >> g.at_least(6, g.get("Wave")) >> first
    is_boss["else"] >> g.start(mode.b) >> again
    assert "".join(name for name, _ in mode.starts()) == "ABABACABABACAB"


def test_classes_that_share_a_tag_keep_their_own_timers(mode):
    long_one = mode.game.phase("LongA", tag="A")
    for phase, length, following in (
        (mode.a, 5.0, mode.b),
        (mode.b, 1.0, long_one),
        (long_one, 20.0, mode.c),
    ):
        (
            phase.events.event("K2_ActivateAbility")
            >> phase.events.delay(length)
            >> phase.events.start(following)
        )
    mode.begin()
    assert mode.starts() == [("A", 0), ("B", 5), ("A", 6), ("C", 26)]


def test_a_callback_that_starts_a_sibling_keeps_the_engines_double_start(mode):
    g = mode.a.events
    g.event("K2_ActivateAbility") >> g.delay(5.0) >> g.call("K2_EndAbility")
    ended = mode.g.custom("Ended")
    ended >> mode.g.start(mode.b)
    mode.begin(PhaseEnded=ended)
    assert mode.starts() == [("A", 0), ("B", 5), ("B", 5)]


def test_phase_watchers(mode):
    g = mode.g
    heard = g.custom("Heard")
    watch = g.call("K2_WhenPhaseStartsOrIsActive", PHASES, PhaseTag=Tag("GamePhase.B"), WhenPhaseActive=heard)
    g.when_ready() >> watch >> g.start(mode.a) >> g.delay(2.0) >> g.start(mode.b)
    heard >> g.delay(7.0) >> g.start(mode.c)
    assert mode.starts() == [("A", 0), ("B", 2), ("C", 9)]


@pytest.mark.parametrize(("verb", "count"), [("GreaterEqual", 2), ("Greater", 3), ("EqualEqual", 2)])
def test_a_score_limit(mode, verb, count):
    g = mode.g
    kills = mode.begin() >> g.listen("Lyra.Elimination.Message")
    score = g.pure("GetTeamTagStackCount", "int", TEAMS, Tag=SCORE)
    scored = kills["OnMessageReceived"] >> g.call("AddTeamTagStack", TEAMS, Tag=SCORE, StackCount=1)
    scored >> g.branch(g.pure(f"{verb}_IntInt", "bool", A=score, B=2)) >> g.start(mode.b)
    kills = (Elimination(f"Player {2 * at - 1}", "Player 2", at=at) for at in (1, 2, 3))
    assert mode.starts(*kills) == [("A", 0), ("B", count)]


def test_a_score_that_eliminations_do_not_feed_is_a_message(mode):
    g = mode.g
    captures = mode.begin() >> g.listen("Flag.Captured")
    score = g.pure("GetTeamTagStackCount", "int", TEAMS, Tag=Tag("Score.Flags"))
    captures["OnMessageReceived"] >> g.at_least(score, 3) >> g.start(mode.b)
    assert [(o.when, o.tag) for o in mode.draft().observers] == [("message", "Event.Captured.FlagsReaches3")]
    assert list(mode.draft().scoring.teams) == ["Red", "Blue"]


def test_a_child_overrides_a_function_and_a_default_and_calls_its_parent(mode):
    mode.declare(Length=5.0)
    g = mode.g
    mode.begin() >> g.delay(g.get("Length")) >> g.call("Finish")
    inner = mode.director.function("Finish")
    inner.entry() >> inner.start(mode.b)
    child = mode.game.blueprint("B_Child", mode.director, Length=9.0)
    g = child.events
    g.event("ReceiveBeginPlay") >> g.call(
        "ReceiveBeginPlay", mode.director.class_path, kind="CallParentFunction"
    )
    inner = child.function("Finish")
    inner.entry() >> inner.start(mode.c)
    mode.components = [child]
    assert mode.starts() == [("A", 0), ("C", 9)]
    assert len(mode.document.match.observers) == 1


def test_the_projects_own_macro_is_followed_at_each_use(mode):
    library = mode.game.blueprint("B_Macros")
    g = library.function("Wait")
    inputs = g.node("Tunnel", entries=(), exits=("execute",), outputs={"Seconds": "real"})
    inputs >> g.delay(inputs["Seconds"]) >> g.node("Tunnel", entries=("then",), exits=())
    g = mode.g
    first, second = (g.macro("Wait", library=library.path, Seconds=length) for length in (3.0, 4.0))
    mode.begin() >> first >> g.start(mode.b) >> second >> g.start(mode.c)
    assert mode.starts() == [("A", 0), ("B", 3), ("C", 7)]


def test_do_once_lets_one_message_through(mode):
    g = mode.g
    mode.begin()
    (
        g.custom("Finish")
        >> g.macro("DoOnce", ("Completed",))
        >> g.start(mode.b)
        >> g.delay(1.0)
        >> g.start(mode.c)
    )
    assert mode.starts((5, "Event.Finish"), (9, "Event.Finish")) == [("A", 0), ("B", 5), ("C", 6)]


def test_a_start_behind_a_flag_that_nothing_here_sets_is_not_lost(mode):
    g = mode.g
    mode.declare(bOver=False)
    mode.begin()
    g.event("ReceiveTick") >> g.branch(g.get("bOver")) >> g.start(mode.b)
    assert mode.starts((5, "Event.ReceiveTick.StartsPhase_B")) == [("A", 0), ("B", 5)]
    assert "could not be worked out" in mode.said


def test_starts_in_cpp_and_in_other_assets_are_messages(mode):
    mode.components.append(
        mode.game.blueprint("B_Rounds", "/Script/Game.Rounds", RoundPhase=Obj(mode.b.class_path))
    )
    bomb = mode.game.blueprint("B_Bomb", "/Script/Engine.Actor").events
    bomb.custom("Explode") >> bomb.start(mode.c)
    mode.begin()
    assert mode.starts((5, "Event.RoundPhase"), (9, "Event.B_Bomb.Explode")) == [("A", 0), ("B", 5), ("C", 9)]
    assert "B_Rounds derives from the C++ class Rounds" in mode.said


@pytest.mark.parametrize("kind", ["loop", "recursion", "restart"])
def test_a_graph_that_never_stops_is_cut_off_and_said_to_be(mode, kind):
    g = mode.g
    if kind == "loop":
        again = mode.begin() >> g.call("PrintString", SYSTEM)
        again >> again
    elif kind == "recursion":
        mode.begin() >> g.call("Again")
        g.custom("Again") >> g.call("Again")
    else:
        mode.begin()
        mode.a.events.event("K2_ActivateAbility") >> mode.a.events.start(mode.a)
    assert mode.starts(seconds=1)[0] == ("A", 0)
    assert "beyond what is followed" in mode.said


def test_a_busy_component_that_starts_nothing_is_not_followed(mode):
    music = mode.game.blueprint("B_Music", variables={"Beat": 0})
    g = music.events
    beat = g.custom("OnBeat")
    g.when_ready() >> g.timer(beat, 0.01, loops=True)
    (
        beat
        >> g.add("Beat")
        >> g.at_least(0, g.get("Beat"))
        >> g.call("K2_ClearTimer", SYSTEM, FunctionName="OnBeat")
    )
    mode.components.append(music)
    mode.begin() >> mode.g.delay(1800.0) >> mode.g.start(mode.b)
    assert mode.starts() == [("A", 0), ("B", 1800)]
    assert "OnBeat" not in mode.said


@pytest.mark.parametrize(
    ("ending", "last_second"),
    [("K2_ClearTimer", 80), ("PlayNextGame", 80), ("PrintString", 640)],
)
def test_a_time_limit_outlives_an_early_end_only_if_it_does_in_the_game(mode, ending, last_second):
    g = mode.g
    began = g.custom("Began")
    time_up = g.custom("TimeUp")
    mode.begin(PhaseEnded=began)
    mode.a.events.event("K2_ActivateAbility") >> mode.a.events.delay(10.0) >> mode.a.events.start(mode.b)
    began >> g.timer(time_up, 600.0)
    subsystem = "/Script/LyraGame.LyraGamePhaseSubsystem"
    in_play = g.branch(g.pure("IsPhaseActive", "bool", subsystem, PhaseTag=Tag("GamePhase.B")))
    time_up >> in_play
    g.custom("Forfeit") >> in_play
    in_play >> g.start(mode.c) >> g.call(ending, SYSTEM, FunctionName="TimeUp")
    assert mode.starts() == [("A", 0), ("B", 10), ("C", 610)]
    match = mode.document.match
    ended_early = normalised(replace(match, inputs=(*match.inputs, SendMessage("Event.Forfeit", at=50.0))))
    assert run(ended_early).last_tick == last_second * 30
