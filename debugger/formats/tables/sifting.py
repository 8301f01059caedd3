"""Leaves out the rows that are not kills: knocks, damage, assists and all else that an event log holds."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from debugger.formats.tables.columns import column_named
from debugger.formats.tables.grid import Column, Mask
from debugger.formats.tables.headers import words_of
from debugger.formats.tables.table import Table
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted, listed

ANY_VALUE = "*"
_KILL = re.compile(r"(player)?(kill(ed|s)?|frag(ged)?|elim(ination|inated)?|finish(ed)?|finalblow)")
_DEATH = re.compile(r"(player)?(deaths?|died|dead)")
_WAY_TO_DIE = re.compile(r"suicide|teamkill(ed)?|headshot|execut(ed|ion)|bled|bleedout")
_NO_KILL = re.compile(
    r"(player|kill)?(knock\w*|down(ed)?|dbno|groggy|damaged?|dmg|hurt|hits?|assist\w*|reviv\w+|heal\w*"
    r"|(re)?spawn\w*|ward|building|tower|turret|monster|special|streak|spree|multi\w*|medal|blind\w*|shots?)"
)
# Words that say nothing, as in LogPlayerKillV2.
_PLAIN = re.compile(r"log|on|event|player|champion|hero|character|v?\d+|dota|combatlog|ev")
_KIND_TITLE = re.compile(
    r"t|(event|log|action|row|record)?(type|kind)|event(name)?|action|verb|outcome|result"
)
# Columns of true and false: whether a row is a kill, or whether it is none.
_KILL_FLAG = re.compile(r"(is|was)?(kill|killed|killingblow|fatal|lethal|death|died|targethero)")
_NO_KILL_FLAG = re.compile(r"is(knock|knockdown|dbno|assist|warmup|warmupperiod)|knockdown|targetillusion")
_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False, "": False}
_MOST_KINDS = 200
_MOST_TALLIED = 5
_ROWS_SAMPLED = 2_000


def sift(table: Table) -> None:
    """Keep the rows that `--where` asks for, and of those the ones that the table itself calls kills."""
    asked = set()
    for name, values in table.options.where.items():
        if name.casefold() != table.sheet.picked_by:
            asked.add(column := column_named(name, table.titles, "--where"))
            _keep_asked(table, column, values)
    if not table.is_kill_feed:
        return
    # If --where already picks the kinds of row, none is left out by its kind.
    if not any(_KIND_TITLE.fullmatch(_name(table, column)) for column in asked):
        for column in _kind_columns(table):
            if column in asked or _keep_kills(table, column):
                break
    for column in set(range(len(table.titles))) - asked:
        _keep_flagged(table, column)


def is_no_kill(text: str) -> bool:
    """Whether an event, a list or a sheet with this name holds something other than kills."""
    return any(map(_NO_KILL.fullmatch, words_of(text)))


def is_kill(text: str) -> bool:
    """Whether an event, a list or a sheet with this name holds kills."""
    return _sense(text) in ("kill", "death")


@lru_cache(maxsize=4_096)
def _sense(text: str) -> str:
    if is_no_kill(text):
        return "no kill"
    words = words_of(text)
    for sense, pattern in (("way to die", _WAY_TO_DIE), ("kill", _KILL), ("death", _DEATH)):
        if any(map(pattern.fullmatch, [*words, "".join(words)])):
            return sense
    return "unknown"


def _name(table: Table, column: int) -> str:
    return "".join(words_of(table.titles[column].rpartition(".")[2]))


def _keep_asked(table: Table, column: int, values: tuple[str, ...]) -> None:
    if ANY_VALUE in values:
        return
    held = table.column(column)
    folded = {value.casefold() for value in values}
    kept = {value for value in held.values if value.casefold() in folded}
    if absent := sorted(folded - {value.casefold() for value in kept}):
        cause = f"no row has {listed(map(repr, absent))} in {table.title(column)}, which holds {_tally(held)}"
        if not kept:
            raise InputError(cause, "--where")
        table.assumptions.append(f"{cause[0].upper()}{cause[1:]}.")
    table.keep(held.where(kept.__contains__))
    count = f"{len(table.rows):,} of {counted(len(held.codes), 'row')}"
    table.assumptions.append(
        f"Only {count} are read: those with {listed(sorted(kept))} in {table.title(column)}."
    )


def _kind_columns(table: Table) -> Iterable[int]:
    """Those that may tell kills from other rows: by their titles first, and then by what they hold."""
    taken = set(table.columns.values()) - {table.columns.get("time")}
    free = [column for column in range(len(table.titles)) if column not in taken]
    titled = [column for column in free if _is_kind_title(table.titles[column])]
    yield from sorted(titled, key=lambda column: table.titles[column].count("."))
    sample = table.rows[:: len(table.rows) // _ROWS_SAMPLED + 1]
    for column in free:
        values = set(sample.cells(column))
        if len(values) <= _MOST_KINDS and any(map(_is_plain_kill, values)) and any(map(is_no_kill, values)):
            yield column


def _is_kind_title(title: str) -> bool:
    """A weapon's type is no kind of row."""
    *parents, own = title.split(".")
    is_own = all(parent.lower() in ("data", "event", "payload") for parent in parents)
    return is_own and _KIND_TITLE.fullmatch("".join(words_of(own))) is not None


def _is_plain_kill(value: str) -> bool:
    """Unlike the name of a weapon, such as Death Ray."""
    words = [word for word in words_of(value) if not _PLAIN.fullmatch(word)]
    return len(words) == 1 and is_kill(value)


def _keep_kills(table: Table, column: int) -> bool:
    """False if the column turns out to say nothing about it."""
    kinds = table.column(column)
    if len(kinds.values) > _MOST_KINDS:
        return False
    held = kinds.counts()
    victims = {*table.candidates.get("victim", []), table.columns.get("victim", column)}
    has_victim = np.any(
        [np.fromiter(map(bool, table.rows.cells(victim)), bool) for victim in victims], axis=0
    )
    senses = {value: _sense(value) for value in kinds.counts(has_victim) or held}
    # Where one event is written as a kill and again as a death, the fuller account is read.
    sizes = {sense: sum(held[v] for v in senses if senses[v] == sense) for sense in ("kill", "death")}
    main = max(sizes, key=sizes.__getitem__)
    if sizes[main]:
        kept = {value for value, sense in senses.items() if sense in (main, "way to die")}
    elif "no kill" in senses.values():
        kept = {value for value, sense in senses.items() if sense != "no kill"}
    else:
        return False
    flag = f"--where {table.flag_name(column)}=VALUE"
    if not kept:
        cause = f"no row is a kill: {table.title(column)} holds {_tally(kinds)}; to read some, use {flag}"
        raise table.unclear(cause)
    if len(kept) < len(held):
        is_unsure = any(value not in kept and sense != "no kill" for value, sense in senses.items())
        _keep(table, column, kept, is_unsure or not sizes[main])
    return True


def _keep_flagged(table: Table, column: int) -> None:
    name = _name(table, column)
    wanted = _KILL_FLAG.fullmatch(name) is not None
    if (wanted or _NO_KILL_FLAG.fullmatch(name)) and column not in table.columns.values():
        truths = {value: _TRUTHS.get(value.lower()) for value in table.column(column).values}
        if set(truths.values()) == {True, False}:
            _keep(table, column, {value for value in truths if truths[value] is wanted}, False)


def _keep(table: Table, column: int, kept: set[str], is_unsure: bool) -> None:
    held = table.column(column)
    is_kept = held.where(kept.__contains__)
    table.keep(is_kept)
    name = table.flag_name(column)
    table.guess = replace(table.guess, where=table.guess.where | {name: tuple(sorted(kept))})
    assumption = (
        f"Rows count as kills where {table.title(column)} is {listed(map(repr, sorted(kept)))}, which leaves "
        f"out {_tally(held, ~is_kept)}. --where {name}=VALUE chooses others."
    )
    (table.doubt if is_unsure else table.assumptions.append)(assumption)


def _tally(column: Column, among: Mask | slice = slice(None)) -> str:
    counts = np.bincount(column.codes[among])
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    texts = [f"{counts[code]:,} '{column.values[code][:40]}'" for code in commonest[:_MOST_TALLIED]]
    # The rest are only counted.
    return listed(texts + [""] * len(commonest[_MOST_TALLIED:]), _MOST_TALLIED)
