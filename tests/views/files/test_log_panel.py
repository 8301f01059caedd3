from tests.builders import sample, show


def test_the_qa_layout_puts_an_open_log_in_front(window):
    shell = window.shell
    shell.actions.trigger("sample.playtest")
    window.settle()
    shell.docks.use_layout("QA")
    window.settle()
    assert not shell.docks.docks["log"].visibleRegion().isEmpty()


def test_the_qa_layout_keeps_the_pool_in_front_for_a_match_file(window):
    show(window, sample("deathmatch"))
    window.shell.docks.use_layout("QA")
    window.settle()
    assert window.shell.docks.docks["log"].visibleRegion().isEmpty()


def test_the_next_log_opens_on_its_rows_and_not_its_summary(window):
    for action in ("sample.playtest", "log.summary", "sample.playtest"):
        window.shell.actions.trigger(action)
        window.settle()
    assert window.shell.docks.docks["log"].panel().lines.isVisible()
