"""The few figures that a tuner watches, in the baseline and now."""

from typing import NamedTuple, assert_never

from debugger.analysis.left_out import left_out_of
from debugger.analysis.systems.pacing import BORROWED_LENGTH, CUT_SHORT, MATCH_LENGTH
from debugger.analysis.systems.registry import figures_of
from debugger.analysis.systems.system import Figure, Form, flow_run_of
from debugger.formats.importing import borrows_phases
from debugger.model.basics.wording import rough_clock
from debugger.model.engine.summary import reuse_rate
from debugger.model.recording.recording import Recording, reads_flow_only


class Reading(NamedTuple):
    """A figure of one match, in the baseline and now."""

    name: str
    was: float
    now: float
    decimals: int = 0
    is_loot: bool = False
    form: Form = "number"
    # For each of the two, whether it is only how long the run lasted, since the mode had not ended.
    unfinished: tuple[bool, bool] = (False, False)

    @property
    def texts(self) -> tuple[str, str, str]:
        """As it was, as it is now, and any change."""
        was = self._text(self.was) + "+" * self.unfinished[0]
        now = self._text(self.now) + "+" * self.unfinished[1]
        if self.form == "flag":
            return was, now, ""
        change = round(self.now, self.decimals) - round(self.was, self.decimals)
        return was, now, ("+" if change > 0 else "−") + self._text(abs(change)) if change else ""

    def _text(self, value: float) -> str:
        match self.form:
            case "number":
                return f"{value:,.{self.decimals}f}"
            case "time":
                return rough_clock(value)
            case "flag":
                return "yes" if value else "no"
        assert_never(self.form)


def declared_readings(baseline: Recording, recording: Recording) -> list[tuple[Figure, Reading]]:
    """Each figure that the systems declare. One that only one of the two runs has is 0 in the other."""
    old = baseline.derived(figure_values)
    new = recording.derived(figure_values)

    def both(key: str) -> list[float]:
        return [values[key][1] if key in values else 0 for values in (old, new)]

    was_cut, is_cut = map(bool, both(CUT_SHORT))
    found = []
    for key, (figure, _) in (new | old).items():
        was, now = (round(value, figure.decimals) for value in both(key))
        unfinished = (was_cut, is_cut) if key == MATCH_LENGTH else (False, False)
        found.append(
            (figure, Reading(figure.title, was, now, figure.decimals, False, figure.form, unfinished))
        )
    return found


def readings(baseline: Recording, recording: Recording) -> list[Reading]:
    """The main figures, and any other that has changed. The match's length tells if it was cut short."""
    found = [
        reading
        for figure, reading in declared_readings(baseline, recording)
        if figure.key != CUT_SHORT and (reading.was != reading.now or not figure.is_detail)
    ]
    if baseline.loot.final.requested or recording.loot.final.requested:
        pairs = zip(_pool_figures(baseline), _pool_figures(recording), strict=True)
        found += [Reading(name, was, now, decimals, True) for (name, was, decimals), (_, now, _) in pairs]
    return found


def doubts_of(recording: Recording) -> list[str]:
    """Why the figures may not be those of the data that is open."""
    has_length = MATCH_LENGTH in recording.derived(figure_values)
    borrowed = [BORROWED_LENGTH] * (has_length and borrows_phases(recording.match))
    return [*recording.derived(left_out_of).sentences(), *borrowed]


def _pool_figures(recording: Recording) -> list[tuple[str, float, int]]:
    final = recording.loot.final
    return [
        ("Hosts created", final.pool.created, 0),
        ("Mean idle", final.pool.idle_host_ticks / max(1, final.tick + 1), 1),
        ("Reuse %", 100 * (reuse_rate(final.pool, final.run.pool.prewarm) or 0), 0),
    ]


@reads_flow_only
def figure_values(recording: Recording) -> dict[str, tuple[Figure, float]]:
    """Every figure that the systems declare, by its key. Use `recording.derived(figure_values)`."""
    run = flow_run_of(recording)
    return {figure.key: (figure, figure.read(run)) for figure in figures_of(recording.match)}
