"""The light and dark looks, both made from one set of tokens."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from console_app.config.paths import resource


@dataclass(frozen=True)
class Tokens:
    """The colours of one theme."""

    stage: str
    pane: str
    card: str
    field: str
    raised: str
    line: str
    strong_line: str
    text: str
    neutral: str
    bezel: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    good: str
    edited: str
    edited_soft: str
    hand: str
    waiting: str
    bad: str
    bad_soft: str


LIGHT = Tokens(
    stage="#e9ebef", pane="#f7f8fa", card="#ffffff", field="#ffffff", raised="#e6e8ed", line="#dcdfe5",
    strong_line="#c2c7d0", text="#1b1e24", neutral="#5c6472", bezel="#2b2f37",
    accent="#2f62de", accent_hover="#2755c6", accent_soft="#dfe8fc", on_accent="#ffffff",
    good="#14773f", edited="#8a5800", edited_soft="#fcf0d2", hand="#2a58c9", waiting="#2a58c9",
    bad="#bf2a2f", bad_soft="#fce4e4",
)  # fmt: skip
DARK = Tokens(
    stage="#131519", pane="#1b1e24", card="#23262e", field="#16181d", raised="#2b2f38", line="#2d313a",
    strong_line="#414753", text="#e8eaee", neutral="#9ba3b1", bezel="#343943",
    accent="#3b6be6", accent_hover="#4e7bf0", accent_soft="#26324f", on_accent="#ffffff",
    good="#4ccb8a", edited="#f2bd62", edited_soft="#3a2f17", hand="#91b0ff", waiting="#91b0ff",
    bad="#ff8a8a", bad_soft="#3d2024",
)  # fmt: skip

#: A Chinese font has English too, but with full-width quotation marks. So every system has a Latin one first.
_FAMILIES = [
    "Inter", "Segoe UI", "Noto Sans", "Helvetica Neue", "Ubuntu", "Cantarell", "Liberation Sans",
    "DejaVu Sans", "Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC",
]  # fmt: skip
_current = LIGHT


def colour(token: str) -> QColor:
    return QColor(getattr(_current, token))


def font(pixels: int = 13, *, bold: bool = False) -> QFont:
    made = QFont(QApplication.font())
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def fixed_font() -> QFont:
    made = font(13)
    system = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    made.setFamilies(["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono", system, *_FAMILIES])
    return made


def apply_theme(app: QApplication, name: str) -> None:
    """`name` is "light", "dark" or "system"."""
    global _current
    system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = DARK if name == "dark" or (name == "system" and system_dark) else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        base = font()
        base.setFamilies([*_FAMILIES, base.family()])
        app.setFont(base)
    app.setPalette(_palette())
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(_current), icons=resource("icons").as_posix()))


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colour("raised"), colour("pane"))
    for token, roles in {
        "pane": (role.Window,),
        "field": (role.Base,),
        "card": (role.AlternateBase, role.ToolTipBase),
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "neutral": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Accent, role.Link),
        "on_accent": (role.HighlightedText,),
    }.items():
        for one in roles:
            palette.setColor(one, colour(token))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, colour("strong_line"))
    return palette
