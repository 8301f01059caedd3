"""What a log says beside its phases and messages."""

import pytest

from debugger.formats.importing import NO_OPTIONS
from debugger.formats.logs.marks import MAX_REPEATS
from debugger.formats.logs.stamps import clock_at
from debugger.formats.logs.worlds import scanner_for
from debugger.model.basics.errors import InputError
from tests.logs import at_frame, begin, crash, ended, ending, ensure, kill, line, read, teardown, world


def observed_in(folder, *parts):
    return read(folder, *parts)[-1].document.observed


def test_each_kind_of_report_is_one_mark(tmp_path):
    observed = observed_in(
        tmp_path,
        world(),
        line(1, "LogOutputDevice: Error: Ensure condition failed: A [File:a.cpp] [Line: 1] "),
        ensure(1, "A"),
        ensure(1, "B"),
        begin(2, "Playing"),
        line(3, "LogNet: Warning: slow"),
        line(3, "LogNet: Display: last Error: none"),
        line(4, "LogOutputDevice: Error: broken"),
        line(5, "LogNet: Join succeeded: Ada"),
        line(6, "LogBlueprintUserMessages: [BP_C_0] Hello"),
        crash(7),
    )
    assert [(mark.at, mark.kind, mark.text) for mark in observed.marks] == [
        (1, "ensure", "A"),
        (1, "ensure", "B"),
        (3, "warning", "slow"),
        (4, "error", "broken"),
        (5, "join", "Ada"),
        (6, "print", "[BP_C_0] Hello"),
        (7, "crash", "Unhandled Exception: BAD"),
    ]
    assert "UHero::Init" in observed.marks[1].detail[-1]
    assert (observed.crash.frame, observed.is_still_running) == (210, False)


def test_a_flood_of_one_warning_hides_no_other(tmp_path):
    flood = [line(2, f"LogNet: Warning: packet {number} lost") for number in range(2000)]
    [found] = read(tmp_path, world(), begin(1, "A"), *flood, line(3, "LogAI: Warning: stuck"))
    marks = found.document.observed.marks
    assert (len(marks), marks[-1].text) == (MAX_REPEATS + 1, "stuck")
    assert "1,950 messages" in " ".join(found.remarks)


def test_the_build_the_experience_and_the_end_are_read(tmp_path):
    head = "LogInit: Build: ++Game-CL-7\nLogInit: Engine Version: 5.4.4-7\n"
    mode = line(
        0, "LogLyraExperience: Identified experience LyraExperienceDefinition:B_Mode (Source: Default)"
    )
    parts = (head, world(name="UEDPIE_0_L_Yard"), mode, begin(1, "A"))
    running = observed_in(tmp_path, *parts)
    assert (running.build, running.engine, running.experience) == ("++Game-CL-7", "5.4.4-7", "B_Mode")
    assert (running.level, running.is_editor, running.is_still_running) == ("L", True, True)
    assert clock_at(running, 11.5) == "00:00:01.500"
    over = observed_in(tmp_path, *parts, teardown(9, "UEDPIE_0_L_Yard"), line(900, "LogEditor: Error: later"))
    assert (over.teardown_at, over.is_still_running, over.marks) == (9, False, ())
    assert not observed_in(tmp_path, *parts, line(5, "LogExit: Exiting.")).is_still_running


def test_a_crash_before_any_phase_is_still_a_match(tmp_path):
    first, second = read(tmp_path, world(), begin(1, "A"), teardown(5), world(6), crash(8))
    assert (first.document.observed.crash, second.document.observed.crash.at) == (None, 2)


def test_a_crash_outside_every_match_is_told(tmp_path):
    [found] = read(tmp_path, world(), begin(1, "A"), teardown(5), crash(600))
    assert "crashed outside any match" in " ".join(found.remarks)


@pytest.mark.parametrize("written", [begin(2, "B"), begin(2, "B") + ending(2, "A")])
def test_a_start_that_a_crash_cut_short_is_taken_to_follow_the_rule(tmp_path, written):
    [found] = read(tmp_path, world(), begin(1, "A"), written, crash(2))
    observed = found.document.observed
    assert (observed.cut_start, observed.phases[0].cancelled_by) == (3, (3,))
    assert all(phase.cancellable for phase in found.document.match.phases.tags)


def test_a_run_that_ends_twice_keeps_its_second_end(tmp_path):
    first = observed_in(tmp_path, world(), begin(1, "A"), ended(2, "A"), begin(2, "B", "A")).phases[0]
    assert (first.end_line, first.second_end_line, first.second_end_by, first.end_frame) == (3, 6, 4, 60)


@pytest.mark.parametrize("piece", [61, 700, 10**6])
def test_a_stall_is_found_wherever_the_file_is_cut(piece):
    before = [at_frame(frame / 30, frame) for frame in range(31, 1500, 7)]
    after = [at_frame(5 + frame / 30, frame) for frame in range(1501, 2500, 7)]
    data = "".join([world(rate=30), begin(1, "A"), *before, "no prefix\n", *after]).encode()
    scanner = scanner_for(NO_OPTIONS)
    for start in range(0, len(data), piece):
        scanner.feed(data[start : start + piece])
    [stall] = scanner.matches[0].stalls
    assert (stall.line, stall.frames, round(stall.lost, -1)) == (len(before) + 4, 7, 5000)


@pytest.mark.parametrize("rate", [0, 30])
def test_a_long_silence_is_no_stall(tmp_path, rate):
    quiet = (line(at, "LogTemp: tick") for at in (35, 135, 1035, 1040))
    assert observed_in(tmp_path, world(rate=rate), begin(1, "A"), *quiet).stalls == ()


def test_a_frame_counter_that_went_round_is_no_stall(tmp_path):
    assert observed_in(tmp_path, world(), begin(1, "A"), at_frame(31, 30 + 1200)).stalls == ()
    [stall] = observed_in(tmp_path, world(), begin(1, "A"), at_frame(302, 31)).stalls
    assert (stall.at, stall.end_at, stall.frames) == (1, 302, 1)


def test_a_stall_between_kills_does_not_stretch_the_fitted_limit(tmp_path):
    late = kill(10, 2).replace("[300]", "[150]")
    [found] = read(tmp_path, world(rate=30), kill(2), at_frame(3, 90), at_frame(8, 91), late)
    assert found.document.match.chains.chain_time_limit == 4.5
    assert found.document.observed.kills[1].stalled == pytest.approx(4.967)


def test_a_timecode_counts_frames_and_passes_midnight(tmp_path):
    up = "[23:59:59:00][  0]LogWorld: Bringing World /Game/L.L up for play (max tick rate 60)\n"
    observed = observed_in(tmp_path, up, "[00:00:01:30][150]LogLyraGamePhase: Beginning Phase 'A' (A_C_0)\n")
    assert observed.phases[0].at == 2.5


def test_a_phase_called_none_is_remarked_on(tmp_path):
    [found] = read(tmp_path, world(), line(1, "LogLyraGamePhase: Beginning Phase 'None' (A_C_0)"))
    assert "no GamePhaseTag" in " ".join(found.remarks)


def test_another_engine_s_log_is_called_so(tmp_path):
    with pytest.raises(InputError, match="not look like an Unreal log"):
        read(tmp_path, "0:00 InitGame\n0:21 Kill: Ada killed Bo\n")
