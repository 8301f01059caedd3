"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from debugger.formats.importing import TIME_UNITS, ImportOptions
from debugger.formats.opening import with_rules
from debugger.formats.project_choice import ProjectChoice
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_SECONDS

FileArgument = Annotated[
    Path, typer.Argument(metavar="FILE", help="A match file, a log, a table or a .uproject.")
]
MatchOption = Annotated[
    int | None, typer.Option("--match", metavar="N", help="Which match of several, from 1.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON for scripts.")]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Replace a starting value.")
]
AtOption = Annotated[float | None, typer.Option("--at", metavar="SECONDS", help="Put the cursor here.")]
FilesArgument = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Match files, logs, tables, folders or patterns.")
]
RulesOption = Annotated[
    Path | None,
    typer.Option(
        "--rules", metavar="FILE", help="Replay the data under this match file's or .uproject's rules."
    ),
]
FrameRateOption = Annotated[
    int | None, typer.Option("--frame-rate", metavar="HZ", help="The game's frames a second, for an import.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=HEADER",
        help="A table's column, by header or number. Roles: time, killer, victim, match, agent, kind, state, "
        "killer_team, victim_team, x, y, z, killer_x, killer_y, killer_z.",
    ),
]
TimeUnitOption = Annotated[
    str | None, typer.Option("--time-unit", metavar="|".join(TIME_UNITS), help="Of a table's plain times.")
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        "--where", metavar="COLUMN=VALUE", help="Read only a table's rows that hold this; * is any value."
    ),
]
ExperienceOption = Annotated[
    str | None, typer.Option("--experience", metavar="NAME", help="Which of a .uproject's experiences.")
]
PlayersOption = Annotated[
    int | None,
    typer.Option("--players", metavar="N", help="How many a .uproject's graphs count; 8 by default."),
]


def import_options(
    rules: Path | None,
    experience: str | None,
    players: int | None,
    frame_rate: int | None = None,
    columns: list[str] | None = None,
    time_unit: str | None = None,
    where: list[str] | None = None,
) -> ImportOptions:
    """What the flags of the same names ask of an import."""
    chosen = {}
    for column in columns or ():
        role, equals, header = column.partition("=")
        if not equals:
            raise InputError("write it as ROLE=HEADER, such as killer=Attacker", f"--column {column}")
        chosen[role.strip().lower()] = header.strip()
    wanted: dict[str, tuple[str, ...]] = {}
    for condition in where or ():
        header, equals, value = map(str.strip, condition.partition("="))
        if not (equals and header):
            raise InputError("write it as COLUMN=VALUE, such as event=kill", f"--where {condition}")
        wanted[header] = (*wanted.get(header, ()), value)
    options = ImportOptions(
        frame_rate=frame_rate,
        columns=chosen,
        time_unit=time_unit and time_unit.lower(),
        where=wanted,
        project=ProjectChoice.of(experience, players),
    )
    return options if rules is None else with_rules(options, rules)


def _number(text: str, place: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"'{text}' is not a number", place) from None


def parse_settings(settings: list[str] | None) -> dict[str, float]:
    """What `--set` asks for."""
    values = {}
    for setting in settings or ():
        name, equals, value = setting.rpartition("=")
        if not equals:
            raise InputError("write it as NAME=VALUE", f"--set {setting}")
        values[name.strip()] = _number(value, f"--set {setting}")
    return values


def check_time(at: float | None) -> None:
    """Refuse an `--at` that no match could have."""
    if at is not None and not 0 <= at <= MAX_SECONDS:
        raise InputError(f"a time must be from 0 to {MAX_SECONDS:,} seconds", f"--at {at:g}")
