"""The list of a session's steps, each with its screen, its state and its time."""

import re
from collections.abc import Callable
from typing import Any

from PIL.Image import Image
from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QPainterPath
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from console_app.store.records import StepRecord
from console_app.store.wording import State, step_state
from console_app.ui.look.icons import TONE_ICONS, paint_icon
from console_app.ui.look.text import tooltip
from console_app.ui.look.theme import colour, font
from tapdeck_agents.language import tr

Index = QModelIndex | QPersistentModelIndex

_ROW = 68
_THUMBNAIL = 52
_KEPT_THUMBNAILS = 200
#: Where a title's verb ends. Chinese has no space before a quotation or after a colon.
_AFTER_VERB = re.compile("(?<=[ ：])|(?=“)")


class StepsModel(QAbstractListModel):
    def __init__(self, fetch_thumbnail: Callable[[int], object]) -> None:
        """`fetch_thumbnail` is given a screen's number, and answers later through `set_thumbnail`."""
        super().__init__()
        self.steps: list[StepRecord] = []
        self.live = False
        #: Whether the step that waits is waiting for a person.
        self.needs_operator = False
        self._fetch_thumbnail = fetch_thumbnail
        self._thumbnails: dict[int, QImage | None] = {}

    def reset(self, steps: list[StepRecord]) -> None:
        self.beginResetModel()
        self.steps, self._thumbnails = steps, {}
        self.endResetModel()

    def put(self, step: StepRecord) -> None:
        if step.number > len(self.steps):
            self.beginInsertRows(QModelIndex(), len(self.steps), len(self.steps))
            self.steps.append(step)
            self.endInsertRows()
        else:
            self.steps[step.number - 1] = step
            self.refresh()

    def drop_after(self, number: int) -> None:
        if number < len(self.steps):
            self.beginRemoveRows(QModelIndex(), number, len(self.steps) - 1)
            del self.steps[number:]
            self.endRemoveRows()

    def refresh(self) -> None:
        if self.steps:
            self.dataChanged.emit(self.index(0), self.index(len(self.steps) - 1))

    def state(self, step: StepRecord) -> State:
        if self.live and self.needs_operator and step.outcome == "waiting":
            return State("waiting", tr("Waiting for you"))
        return step_state(step, live=self.live)

    def thumbnail(self, screen: int | None) -> QImage | None:
        if screen is not None and screen not in self._thumbnails:
            self.set_thumbnail(screen, None)
            self._fetch_thumbnail(screen)
        return self._thumbnails.get(screen or 0)

    def set_thumbnail(self, screen: int, picture: Image | None) -> None:
        rgb = QImage.Format.Format_RGB888
        self._thumbnails[screen] = (
            QImage(picture.tobytes(), *picture.size, picture.width * 3, rgb).copy() if picture else None
        )
        if len(self._thumbnails) > _KEPT_THUMBNAILS:
            del self._thumbnails[next(iter(self._thumbnails))]
        if picture:
            self.refresh()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.steps)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        step = self.steps[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{step.title}\n{self.state(step).words}")
        return (
            tr(
                "{number}. {title}, {state}",
                number=step.number,
                title=step.title,
                state=self.state(step).words,
            )
            if role == Qt.ItemDataRole.DisplayRole
            else None
        )


class StepsList(QListView):
    #: The operator chose the step with this number.
    picked = Signal(int)

    def __init__(self, model: StepsModel) -> None:
        super().__init__()
        self.setModel(model)
        self.setItemDelegate(_Row(model, self))
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(tr("Steps"))
        self._quiet = False
        self.selectionModel().selectionChanged.connect(self._selected)

    def highlight(self, number: int | None) -> None:
        """Select a step without it counting as the operator's choice."""
        self._quiet = True
        if number is None:
            self.clearSelection()
        else:
            self.setCurrentIndex(self.model().index(number - 1, 0))
        self._quiet = False

    def keyboardSearch(self, search: str) -> None:
        """Letters are the proposal's keys."""

    def _selected(self) -> None:
        if not self._quiet and (chosen := self.selectedIndexes()):
            self.picked.emit(chosen[0].row() + 1)


class _Row(QStyledItemDelegate):
    def __init__(self, model: StepsModel, parent: QListView) -> None:
        super().__init__(parent)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, _ROW)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        step, rect = self._model.steps[index.row()], option.rect
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, colour("accent_soft"))
            painter.fillRect(QRect(rect.left(), rect.top(), 3, rect.height()), colour("accent"))
        self._paint_thumbnail(painter, QRectF(rect.left() + 16, rect.top() + 8, 28, _THUMBNAIL), step)
        busy = sum(ms for phase, ms in step.timings.items() if phase != "review")
        took = (
            tr("{seconds:.1f} s", seconds=busy / 1000) if step.outcome == "performed" and busy >= 50 else ""
        )
        words = rect.adjusted(56, 13, -16, 0)
        title = QRect(words.left(), words.top(), words.width(), 20)
        verb, *rest = _AFTER_VERB.split(step.title, maxsplit=1)
        used = _write(painter, title, f"{step.number}  ", "neutral")
        used += _write(painter, title.adjusted(used, 0, 0, 0), verb, "text")
        _write(painter, title.adjusted(used, 0, 0, 0), "".join(rest), "text", bold=step.shown[0] is not None)
        tone, state = self._model.state(step)
        line = title.translated(0, 22)
        paint_icon(painter, QRect(line.left(), line.top() + 3, 14, 14), TONE_ICONS[tone], tone)
        _write(painter, line.adjusted(18, 0, -44 if took else 0, 0), state, tone, size=12)
        painter.setPen(colour("neutral"))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, took)
        painter.restore()

    def _paint_thumbnail(self, painter: QPainter, room: QRectF, step: StepRecord) -> None:
        picture = self._model.thumbnail(step.before)
        if picture is None:
            return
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
