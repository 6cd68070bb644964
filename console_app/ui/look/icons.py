"""Icons, from one family and in the theme's colours."""

import qtawesome
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QIcon, QImage, QPainter, QPaintEvent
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
_drawn: dict[tuple[str, str, int, float], QImage] = {}


def icon(name: str, token: str) -> QIcon:
    key = (name, colour(token).name())
    if key not in _made:
        _made[key] = qtawesome.icon(f"mdi6.{name}", color=key[1])
    return _made[key]


def paint_icon(painter: QPainter, rect: QRect, name: str, token: str) -> None:
    """From a kept picture: drawing the glyph anew takes far longer."""
    ratio = painter.device().devicePixelRatioF()
    key = (name, colour(token).name(), rect.width(), ratio)
    if key not in _drawn:
        picture = _drawn[key] = QImage(rect.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(ratio)
        picture.fill(0)
        with QPainter(picture) as drawing:
            icon(name, token).paint(drawing, QRect(QPoint(), rect.size()))
    painter.drawImage(rect.topLeft(), _drawn[key])


class Icon(QWidget):
    """Painted on demand, so that it follows a change of theme."""

    def __init__(self, name: str = "", token: str = "neutral", size: int = 16) -> None:
        super().__init__()
        self.setFixedSize(QSize(size, size))
        self._name, self._token = name, token

    def set(self, name: str, token: str) -> None:
        if (name, token) != (self._name, self._token):
            self._name, self._token = name, token
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._name:
            with QPainter(self) as painter:
                paint_icon(painter, self.rect(), self._name, self._token)
