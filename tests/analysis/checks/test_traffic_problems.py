from debugger.model.document.document import Document
from tests.builders import agent
from tests.modes import mode, rounds, send
from tests.qa_builders import problems


def found(match, code):
    return [problem for problem in problems(Document(match)) if problem.code == code]


def test_a_mode_that_outlasts_its_fights_is_warned_of():
    assert found(rounds(), "fights-run-out") == []
    short = rounds(traffic={"version": 2, "fights": {"end": 15, "during": "G.Live"}}, duration=200)
    [problem] = found(short, "fights-run-out")
    assert (problem.title, problem.cursor.tick) == ("No one fights after 0:15", 150)


def test_a_misspelt_kind_is_warned_of_with_the_nearest():
    def hearing(kind):
        return mode(
            agent(1, kind="Boss"), observers=[{"when": "agent_death", "kind": kind, "do": send("Go")}]
        )

    assert (
        found(hearing("Boss"), "unknown-agent-kind") == found(hearing("Player"), "unknown-agent-kind") == []
    )
    [problem] = found(hearing("Bos"), "unknown-agent-kind")
    assert "'Boss'" in problem.cause
