"""What the report of a crash or an ensure says of where it happened."""

import re

from debugger.model.document.observed import LoggedMark

_FRAME = re.compile(r"\[Callstack\] (?:0x\w+ )?(?P<module>[^!]+)!(?P<function>.+?)(?: \[|$)")
_SOURCE = re.compile(r"([^\\/:\]]+)\] \[Line: (\d+)\]")
# The engine's own reporting, which is at the top of many stacks.
_REPORTING = re.compile(
    r"CheckVerify|EnsureFailed|\bFDebug::|OutputDevice|AssertFailed|Report(?:Assert|Ensure|Crash)"
    r"|RaiseException|StackWalk|<lambda_\w+>::operator|^KERNELBASE\.dll",
    re.I,
)
_NO_SYMBOLS = "UnknownFunction"


def innermost_code(mark: LoggedMark) -> str:
    """The top function of the stack, or its module if the build has no symbols. Empty with no stack."""
    for frame in filter(None, map(_FRAME.search, mark.detail)):
        if not _REPORTING.search(f"{frame['module']} {frame['function']}"):
            return frame["module"] if frame["function"].startswith(_NO_SYMBOLS) else frame["function"]
    return ""


def source_place(mark: LoggedMark) -> str:
    """Such as `Hero.cpp:88`; empty if the report names none."""
    found = _SOURCE.search("".join(mark.detail[:1]))
    return f"{found[1]}:{found[2]}" if found else ""


def own_message(mark: LoggedMark) -> str:
    """What the programmer wrote for this failure, on the line after its condition."""
    second = "".join(mark.detail[1:2])
    return "" if second.startswith("[Callstack]") else second
