"""The pictures of the editing pages."""

from debugger.analysis.timeline.subjects import EventSubject
from debugger.formats.bundled import sample_path
from debugger.formats.opening import read_matches
from debugger.model.engine.flow.events import ObserverHeard


def designer_round(window):
    shell = window.shell
    shell.actions.trigger("file.new.bomb")
    window.settle()
    observers = shell.workspace.match.observers
    heard = shell.workspace.recording.flow_events(ObserverHeard)
    wipe = [event for event in heard if observers[event.observer].name == "Blue falls defending"][-1]
    shell.workspace.seek(wipe.tick + shell.workspace.match.tick_rate)
    shell.workspace.span.pan(wipe.tick - shell.workspace.span.end + shell.workspace.span.width / 8)
    shell.workspace.select(EventSubject(wipe.key))
    shell.docks.show_panel("rules").show_path(("match", "observers", wipe.observer))


def designer_pacing(window):
    shell = window.shell
    shell.actions.trigger("file.new.bomb")
    shell.docks.use_layout("Tuning")
    window.settle()
    panel = shell.docks.show_panel("sweep")
    panel.studies.matches.use_seeds(100)
    window.settle()
    panel.first.name.setCurrentText("GamePhase.Round.Live.Duration")
    panel.first.values.setText("60,80,100")
    panel.start()
    window.settle()
    panel.measure.setCurrentText("AttackWon, % of RoundOver")
    panel.refresh()
    return shell.docks.docks["sweep"]


def editing_loot(window):
    window.shell.workspace.open(read_matches(sample_path("extraction"))[0].document)
    window.settle()
    panel = window.shell.docks.show_panel("rules")
    panel.show_path(("match", "loot", "drops", "Guard", 0, "spawn_probability"))
    return panel


PICTURES = {
    "designer-round": designer_round,
    "designer-pacing": designer_pacing,
    "editing-loot": editing_loot,
}
