"""Draws one step in the list: its screen, its title, its state and its time."""

import math
import re
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QPainterPath
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from console_app.store.wording import State
from console_app.ui.look.icons import TONE_ICONS, paint_icon
from console_app.ui.look.theme import colour, font
from tapdeck_agents.language import tr

if TYPE_CHECKING:
    from console_app.ui.panes.steps import StepsModel

Index = QModelIndex | QPersistentModelIndex

_ROW = 68
_THUMBNAIL = 52
_KEPT_ROWS = 40
#: Where a title's verb ends. Chinese has no space before a quotation or after a colon.
_AFTER_VERB = re.compile("(?<=[ ：])|(?=“)")


class StepRow(QStyledItemDelegate):
    def __init__(self, model: "StepsModel", parent: QListView) -> None:
        super().__init__(parent)
        self._model = model
        self._drawn: dict[tuple[object, ...], QImage] = {}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, _ROW)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Qt paints every row in sight for each new step, so a row is drawn again only when it changes."""
        step, size = self._model.steps[index.row()], option.rect.size()
        busy = sum(ms for phase, ms in step.timings.items() if phase != "review")
        timed = step.outcome == "performed" and busy >= 50
        look = _Look(
            step.number,
            step.title,
            step.shown[0] is not None,
            self._model.state(step),
            tr("{seconds:.1f} s", seconds=busy / 1000) if timed else "",
            bool(option.state & QStyle.StateFlag.State_Selected),
        )
        thumbnail, ratio = self._model.thumbnail(step.before), painter.device().devicePixelRatioF()
        key = (look, thumbnail.cacheKey() if thumbnail else 0, size.width(), ratio, colour("pane").rgb())
        row = self._drawn.pop(key, None) or _drawn(look, thumbnail, size, ratio)
        self._drawn[key] = row
        if len(self._drawn) > _KEPT_ROWS:
            del self._drawn[next(iter(self._drawn))]
        painter.drawImage(option.rect.topLeft(), row)


class _Look(NamedTuple):
    number: int
    title: str
    has_action: bool
    state: State
    took: str
    selected: bool


def _drawn(look: _Look, thumbnail: QImage | None, size: QSize, ratio: float) -> QImage:
    row = QImage(math.ceil(size.width() * ratio), math.ceil(_ROW * ratio), QImage.Format.Format_RGB32)
    row.setDevicePixelRatio(ratio)
    row.fill(colour("accent_soft" if look.selected else "pane"))
    with QPainter(row) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if look.selected:
            painter.fillRect(QRect(0, 0, 3, _ROW), colour("accent"))
        if thumbnail:
            _paint_thumbnail(painter, QRectF(16, 8, 28, _THUMBNAIL), thumbnail)
        title = QRect(56, 13, size.width() - 72, 20)
        verb, *rest = _AFTER_VERB.split(look.title, maxsplit=1)
        used = _write(painter, title, f"{look.number}  ", "neutral")
        used += _write(painter, title.adjusted(used, 0, 0, 0), verb, "text")
        _write(painter, title.adjusted(used, 0, 0, 0), "".join(rest), "text", bold=look.has_action)
        (tone, state), line = look.state, title.translated(0, 22)
        paint_icon(painter, QRect(line.left(), line.top() + 3, 14, 14), TONE_ICONS[tone], tone)
        _write(painter, line.adjusted(18, 0, -44 if look.took else 0, 0), state, tone, size=12)
        painter.setPen(colour("neutral"))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, look.took)
    return row


def _paint_thumbnail(painter: QPainter, room: QRectF, picture: QImage) -> None:
    place = QRectF(
        room.topLeft(), picture.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    place.moveCenter(room.center())
    edge = QPainterPath()
    edge.addRoundedRect(place, 3, 3)
    size = (place.size() * painter.device().devicePixelRatioF()).toSize()
    painter.drawImage(place, picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
    painter.strokePath(edge, colour("strong_line"))


def _write(
    painter: QPainter, rect: QRect, text: str, token: str, *, size: int = 13, bold: bool = False
) -> int:
    painter.setFont(font(size, bold=bold))
    painter.setPen(colour(token))
    metrics = QFontMetrics(painter.font())
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return metrics.horizontalAdvance(shown)
