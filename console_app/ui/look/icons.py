"""Icons, from one family and in the theme's colours."""

import qtawesome
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from console_app.ui.look.theme import colour

#: State is an icon and a word as well as a colour.
TONE_ICONS = {
    "good": "check",
    "edited": "pencil-outline",
    "hand": "hand-back-right-outline",
    "waiting": "circle-outline",
    "neutral": "minus-circle-outline",
    "bad": "alert-circle-outline",
}

_made: dict[tuple[str, str], QIcon] = {}


def icon(name: str, token: str) -> QIcon:
    key = (name, colour(token).name())
    if key not in _made:
        _made[key] = qtawesome.icon(f"mdi6.{name}", color=key[1])
    return _made[key]


def paint_icon(painter: QPainter, rect: QRect, name: str, token: str) -> None:
    icon(name, token).paint(painter, rect)


class Icon(QWidget):
    """Painted on demand, so that it follows a change of theme."""

    def __init__(self, name: str = "", token: str = "neutral", size: int = 16) -> None:
        super().__init__()
        self.setFixedSize(QSize(size, size))
        self.set(name, token)

    def set(self, name: str, token: str) -> None:
        self._name, self._token = name, token
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._name:
            with QPainter(self) as painter:
                paint_icon(painter, self.rect(), self._name, self._token)
