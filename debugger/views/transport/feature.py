"""Every way to move the cursor or the view."""

from collections.abc import Callable
from functools import partial

from debugger.analysis.timeline import navigation
from debugger.analysis.timeline.phase_history import PhaseHistory
from debugger.model.basics.tags import matches
from debugger.views.frame.actions import Action
from debugger.views.shell import Shell
from debugger.views.transport.bar import TransportBar
from debugger.views.transport.bookmarks import Bookmarks
from debugger.views.transport.go_to import GoToDialog
from debugger.workspace.workspace import Workspace

_FRAMED_SECONDS = 20


def install(shell: Shell) -> None:
    _add_steps(shell)
    playback = shell.playback
    workspace = shell.workspace
    span = shell.workspace.span

    def zoom(factor: float) -> None:
        span.zoom(factor, min(max(span.start, workspace.cursor.tick), span.end))

    def escape() -> None:
        # From a field or a list that uses the arrows, this is the way back to the transport's keys.
        if shell.window.focusWidget() in (None, shell.window):
            workspace.select(None)
        shell.window.setFocus()

    def toggle_follow() -> None:
        span.set_follow(not span.follow)
        if span.follow:
            span.reveal(workspace.cursor.tick)

    shell.actions.add(
        Action("play", "Play or pause", playback.toggle, "Match", ("Space",), 1),
        Action(
            "play.backwards", "Play backwards", partial(playback.toggle, -1), "Match", ("Shift+Space",), 1
        ),
        Action("play.slower", "Play slower", partial(playback.shift_speed, -1), "Match", ("[",), 1),
        Action("play.faster", "Play faster", partial(playback.shift_speed, 1), "Match", ("]",), 1),
        Action("go.to", "Go to a tick or time…", lambda: GoToDialog(shell).open(), "Match", ("Ctrl+G",), 2),
        Action("view.zoom_in", "Zoom in", partial(zoom, 0.5), "View", ("+", "="), 30),
        Action("view.zoom_out", "Zoom out", partial(zoom, 2), "View", ("-",), 30),
        Action("view.all", "Show the whole match", lambda: span.show(0, 1e18), "View", ("Ctrl+0",), 30),
        Action("view.frame", "Frame the selection", partial(_frame, workspace), "View", ("F",), 30),
        Action(
            "view.follow", "Follow the cursor", toggle_follow, "View", group=30, checked=lambda: span.follow
        ),
        Action("view.deselect", "Leave the field, or clear the selection", escape, "View", ("Esc",), 30),
    )
    shell.top.insertWidget(0, TransportBar(shell))
    Bookmarks(shell)


def _add_steps(shell: Shell) -> None:
    def step(move: Callable[[Workspace, int], None], direction: int) -> None:
        shell.playback.pause()
        move(shell.workspace, direction)

    for group, (name, label, move, keys) in enumerate(_STEPS):
        for word, direction, key in zip(("Previous", "Next"), (-1, 1), keys, strict=True):
            run = partial(step, move, direction)
            title = f"{word} {label}" if label else f"{'Start' if direction < 0 else 'End'} of the match"
            shell.actions.add(
                Action(f"step.{word.lower()}_{name}", title, run, "Match/Step", (key,), 2 + group)
            )


def _by_frame(workspace: Workspace, direction: int) -> None:
    cursor = workspace.cursor
    finishing_tick = cursor.event is not None and direction > 0
    workspace.seek(
        cursor.tick if finishing_tick else navigation.frames_away(workspace.recording, cursor.tick, direction)
    )


def _by_second(workspace: Workspace, direction: int) -> None:
    workspace.seek(workspace.cursor.tick + direction * workspace.recording.match.tick_rate)


def _by_event_tick(workspace: Workspace, direction: int) -> None:
    tick = navigation.next_event_tick(workspace.recording, workspace.cursor.tick, direction)
    if tick is not None:
        workspace.go_to(workspace.recording.events_at(tick)[0], inside_tick=False)


def _by_event(workspace: Workspace, direction: int) -> None:
    if (event := navigation.adjacent_event(workspace.recording, workspace.cursor, direction)) is not None:
        workspace.go_to(event)


def _by_phase(workspace: Workspace, direction: int) -> None:
    if (
        tick := navigation.next_phase_change(workspace.recording, workspace.cursor.tick, direction)
    ) is not None:
        workspace.seek(tick)


def _on_lane(workspace: Workspace, direction: int) -> None:
    event = navigation.next_on_lane(workspace.recording, workspace.focus, workspace.cursor.tick, direction)
    if event is not None and workspace.focus.event is not None:
        workspace.go_to(event, inside_tick=False)
    elif event is not None:
        workspace.seek(event.tick)


def _to_end(workspace: Workspace, direction: int) -> None:
    workspace.seek(workspace.recording.last_tick if direction > 0 else 0)


_STEPS = (
    ("tick", "tick", _by_frame, ("Left", "Right")),
    ("second", "second", _by_second, ("Shift+Left", "Shift+Right")),
    ("event", "tick with events", _by_event_tick, ("Ctrl+Left", "Ctrl+Right")),
    ("inside", "event inside the tick", _by_event, ("Shift+F11", "F11")),
    ("phase", "phase change", _by_phase, ("PgUp", "PgDown")),
    ("lane", "event on the selected lane", _on_lane, (",", ".")),
    ("end", "", _to_end, ("Home", "End")),
)


def _frame(workspace: Workspace) -> None:
    recording = workspace.recording
    focus = workspace.focus
    tick = workspace.cursor.tick
    if focus.event is None and focus.tag is not None:
        bands = [b for row in recording.derived(PhaseHistory).rows for b in row if matches(b.tag, focus.tag)]
        if bands:
            band = min(bands, key=lambda band: max(band.start - tick, tick - band.end, 0))
            margin = (band.end - band.start) / 20
            workspace.span.show(band.start - margin, band.end + margin)
            return
    middle = focus.event.tick if focus.event else tick
    half = _FRAMED_SECONDS * recording.match.tick_rate / 2
    workspace.span.show(middle - half, middle + half)
