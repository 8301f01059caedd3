"""Short ways to write a made-up Unreal log in a test."""

from datetime import datetime, timedelta

from debugger.formats.importing import ImportOptions
from debugger.formats.opening import read_matches

CHAIN = "Lyra.ShooterGame.Accolade.EliminationChain"
_MIDNIGHT_SOON = datetime(2026, 3, 9, 23, 59, 50)


def line(at, text):
    moment = _MIDNIGHT_SOON + timedelta(seconds=at)
    return f"[{moment:%Y.%m.%d-%H.%M.%S}:{moment.microsecond // 1000:03}][{int(at * 30) % 1000:3}]{text}\n"


def world(at=0, name="L_Yard", rate=0):
    return line(at, f"LogWorld: Bringing World /Game/{name}.L up for play (max tick rate {rate}) at now")


def teardown(at, name="L_Yard"):
    return line(at, f"LogWorld: BeginTearingDown for /Game/{name}")


def ending(at, tag):
    return line(at, f"LogLyraGamePhase: \tEnding Phase 'P.{tag}' (Default__Phase_C)")


def ended(at, tag):
    return line(at, f"LogLyraGamePhase: Ended Phase 'P.{tag}' (Phase_C_0)")


def begin(at, tag, *cancelled):
    first = line(at, f"LogLyraGamePhase: Beginning Phase 'P.{tag}' (Phase_C_0)")
    return first + "".join(ending(at, old) + ended(at, old) for old in cancelled)


def player(name):
    return f"\"/Script/LyraGame.LyraPlayerState'/Game/L.L:PersistentLevel.{name}'\""


def message(at, channel, fields, context="Dedicated Server"):
    struct = f'(Verb=(TagName="{channel}"),{fields})'
    return line(at, f"LogGameplayMessageSubsystem: BroadcastMessage({context}, {channel}, {struct})")


def accolade(at, tag, magnitude, by="Ada", **more):
    return message(at, tag, f"Instigator={player(by)},Magnitude={magnitude}.000000", **more)


def kill(at, chain=None, by="Ada", target="Bo", **more):
    text = message(at, "Lyra.Elimination.Message", f"Instigator={player(by)},Target={player(target)}", **more)
    return text + (accolade(at, f"{CHAIN}.{chain}x", chain, by, **more) if chain else "")


def read(folder, *parts, name="game.log", encoding="utf-8", **options):
    """Every match of a file with this text."""
    (folder / name).write_bytes("".join(parts).encode(encoding))
    return read_matches(folder / name, ImportOptions(**options))


def at_frame(at, frame, text="LogTemp: Display: tick"):
    """A line whose frame number need not suit its time."""
    return line(at, "").rpartition("[")[0] + f"[{frame % 1000:3}]{text}\n"


def ensure(at, condition="Pawn != nullptr", home=r"C:\Users\jo"):
    report = (
        "=== Handled ensure: ===",
        "",
        rf"Ensure condition failed: {condition} [File:{home}\Game\Hero.cpp] [Line: 88] ",
        "No pawn",
        "Stack: ",
        rf"[Callstack] 0x00007ffc7fd31bc0 Game.dll!UHero::Init() [{home}\Game\Hero.cpp:88]",
        "",
    )
    return "".join(line(at, f"LogOutputDevice: Error: {text}") for text in report)


def crash(at):
    report = (
        "=== Critical error: ===",
        "",
        "Fatal error!",
        "Unhandled Exception: BAD",
        "[Callstack] 0x1 A!B()",
    )
    return "".join(line(at, f"LogWindows: Error: {text}") for text in report)
