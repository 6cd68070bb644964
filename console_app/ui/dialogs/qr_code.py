"""Draws a QR code, black on white in either theme, since scanners expect that."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tapdeck_agents.language import tr

_SIDE = 222


class QrCode(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._rows: list[list[bool]] = []
        self.setFixedSize(_SIDE, _SIDE)
        self.setAccessibleName(tr("QR code for pairing"))
        self.hide()

    def set(self, rows: list[list[bool]]) -> None:
        self._rows = rows
        self.setVisible(bool(rows))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Whole pixels for each square keep the edges sharp.
        square = _SIDE // max(1, len(self._rows))
        edge = (_SIDE - square * len(self._rows)) // 2
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            for y, squares in enumerate(self._rows):
                for x in (x for x, dark in enumerate(squares) if dark):
                    painter.fillRect(
                        edge + x * square, edge + y * square, square, square, Qt.GlobalColor.black
                    )
