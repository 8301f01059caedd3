"""A world's eliminations and accolades, each counted once, and the chain rules that they show."""

import re
from collections import Counter
from copy import copy

from msgspec.structs import replace

from debugger.formats.logs.lines import Message
from debugger.formats.logs.scanner import Entry
from debugger.model.basics.passes import Passes, Sifting
from debugger.model.basics.tags import same_tag
from debugger.model.document.inputs import Elimination, Input
from debugger.model.document.match import players_in
from debugger.model.document.observed import LoggedAccolade, LoggedKill

STOCK_CHAIN_TAGS = {length: f"Lyra.ShooterGame.Accolade.EliminationChain.{length}x" for length in (2, 3, 4)}
STOCK_STREAK_TAGS = {
    count: f"Lyra.ShooterGame.Accolade.EliminationStreak.{count}" for count in (5, 10, 15, 20)
}
_STREAK_NAME = re.compile(r"streak\.?0*([1-9]\d{0,3})$", re.I)
_CHAIN_NAME = re.compile(r"chain|multi|combo|double|triple|quad|penta|\.\d+x$", re.I)
_LENGTH_IN_NAME = re.compile(r"\.(\d{1,4})x$", re.I)
_COUNTING = Passes[Entry, Counter[tuple[bool, str]], None]()
_SIFTING = Sifting[Entry]()


def without_copies(entries: list[Entry]) -> list[Entry]:
    """Keep one machine's messages. Clients repeat the server's later, and under other object names."""
    counting = _COUNTING.over(entries, Counter())
    for entry in counting:
        if isinstance(entry.says, Message):
            counting.state[entry.says.is_elimination, entry.says.context] += 1
    kills = Counter({context: n for (is_kill, context), n in counting.state.items() if is_kill})
    accolades = Counter({context: n for (is_kill, context), n in counting.state.items() if not is_kill})
    server = _likeliest_server(kills)
    kept = {True: server, False: server if server in accolades else _likeliest_server(accolades)}

    def is_original(entry: Entry) -> bool:
        return not isinstance(entry.says, Message) or entry.says.context == kept[entry.says.is_elimination]

    # Most logs have no copies.
    if all(context == kept[is_kill] for is_kill, context in counting.state):
        return list(counting.items)
    return list(_SIFTING.of(counting.items, is_original, kept))


def _likeliest_server(counts: Counter[str]) -> str:
    """The context is localised, so its name is only a hint. The server logs every message, and first."""
    return max(counts, key=lambda name: ("client" not in name.lower(), counts[name]), default="")


class MessageHistory:
    def __init__(self, is_whole: bool, known_tags: dict[int, str]) -> None:
        """`is_whole` says that the log shows the match from its start; `known_tags` are the rules' map."""
        self.inputs: list[Input] = []
        self.kills: list[LoggedKill] = []
        self.accolades: list[LoggedAccolade] = []
        self.shown_tags: dict[int, str] = {}
        # In the order in which they are first named.
        self.players: dict[str, None] = {}
        self._shown_streaks: dict[int, str] = {}
        self._before_first = 0 if is_whole else None
        self._known_tags = known_tags
        self._latest: dict[str, int] = {}

    def __copy__(self) -> "MessageHistory":
        other = object.__new__(MessageHistory)
        vars(other).update({name: copy(part) for name, part in vars(self).items()})
        return other

    def take(self, message: Message, line: int, at: float) -> None:
        if message.is_elimination:
            self._eliminate(message, line, at)
        else:
            self._award(message, line, at)

    def chain_tags(self) -> dict[int, str]:
        """Stock Lyra's map with what the log adds to it, or the log's alone if its tags are its own."""
        return _with_stock(self.shown_tags, STOCK_CHAIN_TAGS)

    def streak_tags(self) -> dict[int, str]:
        """As `chain_tags`, but none unless the game logged a streak accolade."""
        return _with_stock(self._shown_streaks, STOCK_STREAK_TAGS) if self._shown_streaks else {}

    def _eliminate(self, message: Message, line: int, at: float) -> None:
        player = message.instigator
        tags = (message.instigator_tags, message.context_tags)
        self.inputs.append(Elimination(player, message.target, *tags, at=at, line=line, id=line))
        self.players |= dict.fromkeys(players_in(self.inputs[-1:]))
        if player is not None and player != message.target:
            place = self._latest.get(player)
            previous = self._before_first if place is None else self.kills[place].line
            self._latest[player] = len(self.kills)
            self.kills.append(LoggedKill(line, at, player, previous))

    def _award(self, message: Message, line: int, at: float) -> None:
        place = self._latest.get(message.instigator or "")
        length = self._chain_length(message)
        kill = None if place is None else self.kills[place]
        if length is not None:
            self.shown_tags.setdefault(length, message.channel)
            if place is not None and kill is not None and kill.length is None:
                self.kills[place] = replace(kill, length=length)
        if named := _STREAK_NAME.search(message.channel):
            self._shown_streaks[int(named[1])] = message.channel
        follows = kill.line if kill else None
        self.accolades.append(
            LoggedAccolade(line, at, message.channel, message.instigator, follows, length is not None)
        )

    def _chain_length(self, message: Message) -> int | None:
        tag = message.channel
        known = [length for length, other in self._known_tags.items() if same_tag(tag, other)]
        if not known and ("streak" in tag.lower() or not _CHAIN_NAME.search(tag)):
            return None
        named = _LENGTH_IN_NAME.search(tag)
        lengths = [message.magnitude or 0, int(named[1]) if named else 0, *known]
        return next((length for length in lengths if length >= 2), None)


def _with_stock(shown: dict[int, str], stock: dict[int, str]) -> dict[int, str]:
    is_stock = all(same_tag(tag, stock.get(count, tag)) for count, tag in shown.items())
    return dict(sorted(((stock if is_stock else {}) | shown).items()))
