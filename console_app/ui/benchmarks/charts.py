"""Charts, painted in the theme's colours. Every value is also written out."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from console_app.ui.look.theme import colour, font

_ROW, _BAR, _VALUE, _AXIS = 26, 10, 124, 18
_ROOM_FOR_TICKS = 100
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Bar(NamedTuple):
    name: str
    value: float
    words: str
    interval: Sequence[float] | None = None


class Bars(QWidget):
    """Rates from 0 to 100%, each with its interval as a whisker. `signed` is for differences."""

    def __init__(self, bars: Sequence[Bar], *, signed: bool = False) -> None:
        super().__init__()
        self.bars = bars
        self._low = -1 if signed else 0
        self.setFixedHeight(_ROW * len(bars) + _AXIS)
        self.setAccessibleName("; ".join(f"{bar.name}: {bar.words}" for bar in bars))

    def paintEvent(self, event: QPaintEvent) -> None:
        widest = max((QFontMetrics(font()).horizontalAdvance(bar.words) + 10 for bar in self.bars), default=0)
        right = min(_VALUE, max(widest, self.width() // 4))
        needed = max((QFontMetrics(font()).horizontalAdvance(bar.name) + 14 for bar in self.bars), default=0)
        left = min(170, max(self.width() * 3 // 10, min(needed, self.width() // 2)))
        width, bottom = self.width() - left - right, _ROW * len(self.bars)

        def x(value: float) -> float:
            return left + width * (max(self._low, min(1, value)) - self._low) / (1 - self._low)

        with QPainter(self) as painter:
            painter.setFont(font(11))
            for tick in (self._low, (self._low + 1) / 2, 1):
                painter.setPen(colour("strong_line" if tick == 0 else "line"))
                painter.drawLine(QLineF(x(tick), 0, x(tick), bottom))
                painter.setPen(colour("neutral"))
                place = QRectF(x(tick) - 30, bottom, 60, _AXIS)
                if tick == 0 or width >= _ROOM_FOR_TICKS:
                    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, f"{tick:.0%}")
            painter.setFont(font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, bar in enumerate(self.bars):
                top, middle = number * _ROW, (number + 0.5) * _ROW
                painter.setPen(colour("text"))
                name = painter.fontMetrics().elidedText(bar.name, Qt.TextElideMode.ElideRight, left - 12)
                painter.drawText(QRectF(0, top, left, _ROW), _MIDDLE, name)
                place = QRectF(left + width, top, right, _ROW)
                painter.drawText(place, _MIDDLE | Qt.AlignmentFlag.AlignRight, bar.words)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour("bad" if bar.value < 0 else "accent"))
                body = QRectF(x(0), middle - _BAR / 2, x(bar.value) - x(0), _BAR)
                painter.drawRoundedRect(body.normalized(), 2, 2)
                if bar.interval:
                    low, high = map(x, bar.interval)
                    painter.setPen(QPen(colour("text"), 1.5))
                    painter.drawLine(QLineF(low, middle, high, middle))
                    for end in (low, high):
                        painter.drawLine(QLineF(end, middle - 4, end, middle + 4))


class Shares(QWidget):
    """One bar, split among counts. Each has a colour's token."""

    def __init__(self, counts: Sequence[tuple[str, int]]) -> None:
        super().__init__()
        self._counts = [(token, count) for token, count in counts if count > 0]
        self.setFixedHeight(_BAR)

    def paintEvent(self, event: QPaintEvent) -> None:
        total, x = sum(count for _, count in self._counts), 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for token, count in self._counts:
                width = (self.width() + 2) * count / total
                painter.setBrush(colour(token))
                painter.drawRoundedRect(QRectF(x, 0, max(1, width - 2), _BAR), 2, 2)
                x += width
