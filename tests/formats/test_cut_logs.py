import pytest

from debugger.formats.bundled import resources_folder

LINES = (resources_folder() / "samples" / "playtest.log").read_text("utf-8-sig").splitlines(keepends=True)


@pytest.mark.parametrize(("lines", "status"), [(6, 0), (8, 0), (9, 0), (10, 1)])
def test_a_log_that_stops_inside_a_start_shows_only_what_it_proves(matchscope, tmp_path, lines, status):
    (tmp_path / "cut.log").write_text("".join(LINES[:lines]), "utf-8")
    assert matchscope("check", tmp_path / "cut.log")[0] == status


def test_a_last_start_that_cancels_nothing_is_not_excused_as_a_cut(matchscope, tmp_path):
    (tmp_path / "cut.log").write_text("".join(LINES[:7]), "utf-8")
    assert "log-disagrees" in matchscope("check", tmp_path / "cut.log")[1]
