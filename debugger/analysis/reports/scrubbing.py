"""Takes user names, paths and addresses out of a log's text."""

import re
from collections.abc import Iterable

_FOLDER = r"[^\\/:*?\"<>|\[\]\r\n]{1,255}[\\/]{1,2}"
# A drive, a share or a Unix home. Paths of assets, such as /Game/Maps, name no one and stay.
_FOLDERS = re.compile(
    rf"(?:\b[A-Za-z]:[\\/]{{1,2}}|\\\\|(?<![\w.])/(?=(?:home|Users|root|mnt|opt|var|srv|tmp|Volumes)/)"
    rf"|(?:\.\.[\\/])+)(?:{_FOLDER}){{0,64}}"
)
_HOME = re.compile(r"[\\/](?:Users|home)[\\/]{1,2}([^\\/:*?\"<>|\[\]\r\n]{1,100})", re.I)
_REPLACED = (
    (re.compile(r"\b[a-z][a-z0-9+]{1,20}://[^\s\"'<>]+", re.I), "<address>"),
    (_FOLDERS, "<path>/"),
    (re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"), "<address>"),
    # Not a log's own prefix, whose first number has four digits.
    (re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?::\d{1,5})?(?!\w|\.\d)"), "<address>"),
    (re.compile(r"(?<![\w:])(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}(?![\w:])", re.I), "<address>"),
    (
        re.compile(r"(?<![\w:])(?=[a-f:]*\d)(?:[0-9a-f]{1,4}:){1,6}(?::[0-9a-f]{1,4}){1,6}(?![\w:])", re.I),
        "<address>",
    ),
    (
        re.compile(r"\b(?:[a-z0-9-]{1,63}\.){1,8}(?:com|net|org|io|local|lan|internal)\b(?::\d{1,5})?"),
        "<address>",
    ),
    (re.compile(r"(?<=\?Name=)[^?\s]+|(?<=UniqueId: )[^\s,]+", re.I), "<user>"),
    # Steam's and Epic's account numbers.
    (re.compile(r"\b(?:\d{17}|[0-9a-f]{32})\b", re.I), "<user>"),
)


def scrubbed(text: str) -> str:
    """The text without folders, network and mail addresses, and account numbers. File names stay."""
    for pattern, stand_in in _REPLACED:
        text = pattern.sub(stand_in, text)
    return text


def user_names(texts: Iterable[str]) -> set[str]:
    """The names of the home folders that these texts mention."""
    return {name.strip() for text in texts for name in _HOME.findall(text) if name.strip()}
