"""The dark and light themes. Meanings use the Okabe-Ito colours, darkened on light for contrast."""

from dataclasses import dataclass, fields
from functools import lru_cache
from string import Template

from PySide6.QtGui import QColor, QGuiApplication, QPalette

from debugger.formats.bundled import resources_folder


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    window: QColor
    panel: QColor
    raised: QColor
    line: QColor
    text: QColor
    muted: QColor
    selection: QColor
    cursor: QColor
    blue: QColor
    green: QColor
    orange: QColor
    red: QColor
    pink: QColor
    # Text on a solid patch of one of the five colours above.
    on_colour: QColor

    @property
    def veil(self) -> float:
        """How much of the panel's colour lies over what is yet to come. White washes text out sooner."""
        return 0.5 if self is DARK else 0.25


def _theme(name: str, colours: str) -> Theme:
    return Theme(name, *(QColor(f"#{colour}") for colour in colours.split()))


DARK = _theme(
    "dark",
    "0f1115 181b21 232730 343a46 e6e9ef 939cab 233745 f0e442 56b4e9 1fb98b e69f00 ee7333 d98bb6 0f1115",
)
LIGHT = _theme(
    "light",
    "e4e7ec ffffff eff1f5 cdd2db 1b1f27 5b6473 d8ebf8 4a3f00 0072b2 006f51 9c6000 b84500 a8477d ffffff",
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}


def current_theme() -> Theme:
    """The theme that the application's palette was made from."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def team_colour(team: str, place: int, theme: Theme) -> QColor:
    """A team that is named for a colour has it, and any other has the one for its place."""
    colours = {
        "red": theme.red,
        "blue": theme.blue,
        "green": theme.green,
        "gold": theme.orange,
        "pink": theme.pink,
    }
    return colours.get(team.casefold()) or list(colours.values())[place % len(colours)]


def mix(colour: QColor, towards: QColor, share: float) -> QColor:
    """`share` of `colour` over `towards`, opaque."""
    return _mixed(colour.rgb(), towards.rgb(), share)


@lru_cache(maxsize=1024)
def _mixed(colour: int, towards: int, share: float) -> QColor:
    channels = ((colour >> shift & 255, towards >> shift & 255) for shift in (16, 8, 0))
    red, green, blue = (round(under + (over - under) * share) for over, under in channels)
    return QColor(red, green, blue)


def faded(colour: QColor, opacity: float) -> QColor:
    """The colour, see-through."""
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def palette_of(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(theme.raised, theme.panel)
    for roles, colour in (
        ((role.Base, role.Window), theme.panel),
        ((role.AlternateBase, role.Button, role.ToolTipBase), theme.raised),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight,), theme.selection),
        ((role.Link, role.Accent), theme.blue),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, mix(theme.muted, theme.panel, 0.7))
    return palette


def style_sheet(theme: Theme) -> str:
    """The window's style sheet with the theme's colours filled in."""
    folder = resources_folder() / "themes"
    colours = {field.name: getattr(theme, field.name).name() for field in fields(theme)[1:]}
    return Template((folder / "window.qss").read_text("utf-8")).substitute(colours, icons=folder.as_posix())
