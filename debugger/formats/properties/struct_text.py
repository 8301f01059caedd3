"""The syntax of Unreal's exported structs, arrays and maps: `(Name=Value,"text",(1,2))`."""

import re
from decimal import Decimal

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NUMBER

QUOTED = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf'{QUOTED}|["(),]', re.DOTALL)
_BARE_NAME = r"\w+(?:\[\d+\]|\(\d+\))?"
_FIELD = re.compile(rf"({_BARE_NAME}|{QUOTED})\s*=\s*(.*)", re.DOTALL)
_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,3})?)f?", re.I | re.ASCII)
_ESCAPE = re.compile(r"\\(.)")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "'": "'", "\\": "\\"}


def items_of(text: str) -> list[str]:
    """The parts of a bracketed list, each exactly as written. Nothing at all is an empty list."""
    text = text.strip()
    if not text:
        return []
    if not text.startswith("("):
        raise InputError(f"expected a value in brackets, not {shown(text)}")
    items = []
    depth = 0
    start = 1
    for token in _TOKEN.finditer(text):
        if token[0] == '"':
            raise InputError("a quote is not closed", f"character {token.start() + 1:,}")
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0 or (depth == 1 and token[0] == ","):
            items.append(text[start : token.start()].strip())
            start = token.end()
        if depth == 0:
            if start < len(text):
                raise InputError(
                    f"{shown(text[start:])} follows the last bracket", f"character {start + 1:,}"
                )
            return items if items[-1] else items[:-1]
    raise InputError("a bracket is not closed; the text may have been cut short")


def fields_of(text: str) -> dict[str, str]:
    """A struct's values by name, each exactly as written."""
    fields = {}
    seen = set()
    for item in items_of(text):
        if (found := _FIELD.fullmatch(item)) is None:
            raise InputError(f"expected Name=Value, not {shown(item)}")
        name = unquoted(found[1])
        if name.casefold() in seen:
            raise InputError(f"the field {shown(name)} is given twice")
        seen.add(name.casefold())
        fields[name] = found[2]
    return fields


def struct_text(fields: dict[str, str]) -> str:
    """A struct from its values, which are text already."""
    names = {name: name if re.fullmatch(_BARE_NAME, name) else quoted(name) for name in fields}
    return f"({','.join(f'{names[name]}={value}' for name, value in fields.items())})"


def quoted(text: str) -> str:
    return '"' + "".join(_ESCAPES.get(sign, sign) for sign in text) + '"'


def unquoted(text: str) -> str:
    """Without its quotes and escapes. Text that is not in quotes stays as it is."""
    if len(text) < 2 or not text.startswith('"') or not text.endswith('"'):
        return text
    inner = text[1:-1]
    return _ESCAPE.sub(lambda found: _UNESCAPES.get(found[1], found[0]), inner) if "\\" in inner else inner


def number_text(value: float) -> str:
    """Six decimals as the engine writes them, or more where six would change the value."""
    usual = f"{value:.6f}"
    return usual if float(usual) == value else f"{Decimal(repr(value)):f}"


def number_of(text: str) -> float:
    found = _NUMBER.fullmatch(unquoted(text.strip())) if len(text) < 400 else None
    if found is None or not abs(value := float(found[1].replace(",", "."))) <= MAX_NUMBER:
        raise InputError(f"expected a number within ±{MAX_NUMBER:,.0f}, not {shown(text)}")
    return value


def bool_of(text: str) -> bool:
    word = unquoted(text.strip()).casefold()
    if word not in ("true", "false", "1", "0", "yes", "no"):
        raise InputError(f"expected True or False, not {shown(text)}")
    return word in ("true", "1", "yes")


def shown(text: str) -> str:
    """The start of a text, for an error."""
    text = text.strip()
    return repr(text[:40] + "…" * (len(text) > 40)) if text else "nothing"
