"""A screen and a link as the graph's drawing shows them. They read the theme as they are painted."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem, QWidget

from console_app.ui.look.icons import paint_icon
from console_app.ui.look.theme import colour, font

PICTURE = QRectF(0, 0, 108, 240)
CAPTION = 38
#: Smaller than this, a thumbnail shows nothing that is worth reading its file for.
_LEGIBLE = 0.12


class ScreenItem(QGraphicsItem):
    def __init__(
        self, name: str, caption: str, room: float, thumbnail: Callable[[str], QImage | None]
    ) -> None:
        """`room` is how wide its caption may be."""
        super().__init__()
        self._below = QRectF(PICTURE.center().x() - room / 2, PICTURE.bottom(), room, CAPTION)
        self.name = name
        self.caption = caption
        #: Each is an icon, a colour's token and words.
        self.badges: list[tuple[str, str, str]] = []
        self._thumbnail = thumbnail
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsSelectable)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def boundingRect(self) -> QRectF:
        return PICTURE.adjusted(-8, -8, 8, 8).united(self._below)

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(PICTURE.adjusted(0, 0, 0, CAPTION))
        return path

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        scale = painter.worldTransform().m11()
        painter.fillRect(PICTURE, colour("card"))
        if picture := self._thumbnail(self.name) if scale > _LEGIBLE else None:
            shown = QRectF(
                QPointF(), picture.size().toSizeF().scaled(PICTURE.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            shown.moveCenter(PICTURE.center())
            painter.drawImage(shown, picture)
        pen = QPen(colour("accent"), 4) if self.isSelected() else QPen(colour("strong_line"), 1)
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.drawRoundedRect(PICTURE, 3, 3)
        if scale <= _LEGIBLE:
            return
        size = round(max(12, min(28, 11 / scale)))  # Words shrink less than pictures do.
        painter.setFont(font(size, bold=self.isSelected()))
        painter.setPen(colour("text"))
        caption = _fitted(painter, self.caption, self._below.width())
        painter.drawText(self._below.adjusted(0, 3, 0, 0), Qt.AlignmentFlag.AlignHCenter, caption)
        painter.setFont(font(size - 2, bold=True))
        side = size + 2
        for number, (icon, token, words) in enumerate(self.badges, 1):
            # From afar there is room only for the icon and a number.
            room = PICTURE.width() - side - 18
            words = words if size < 20 else "".join(filter(str.isdecimal, words.partition(" ")[0]))
            width = painter.fontMetrics().horizontalAdvance(words := _fitted(painter, words, room))
            top = int(PICTURE.bottom()) - (side + 9) * number
            pill = QRect(3, top, side + 6 + (width + 6 if words else 0), side + 6)
            painter.setPen(colour(token))
            painter.setBrush(colour("card"))
            painter.drawRoundedRect(pill, 6, 6)
            paint_icon(painter, QRect(pill.left() + 3, top + 3, side, side), icon, token)
            painter.drawText(pill.adjusted(side + 6, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, words)


class LinkItem(QGraphicsPathItem):
    def __init__(self, start: ScreenItem, end: ScreenItem, *, onward: bool, downward: bool) -> None:
        """A link that is not `onward` goes back or across, and is faint until one of its ends is chosen."""
        super().__init__()
        self._ends, self._onward = (start, end), onward
        way = QPointF(0, 1) if downward else QPointF(1, 0)
        ahead = QPointF.dotProduct(end.pos() - start.pos(), way)
        leaving, arriving = (1 if ahead >= 0 else -1), (-1 if ahead > 0 else 1)
        aside = QPointF(way.y(), way.x()) * (0 if onward else 24)
        first, last = _side(start, way * leaving) + aside, _side(end, way * arriving) + aside
        path = QPainterPath(first)
        path.cubicTo(first + way * leaving * 40, last + way * arriving * 40, last)
        angle = math.atan2(way.y() * arriving, way.x() * arriving)
        wings = (
            last + QPointF(math.cos(angle + turn), math.sin(angle + turn)) * 11 for turn in (-0.45, 0.45)
        )
        self._head = QPolygonF([last, *wings])
        self.setPath(path)
        self.setPen(QPen(Qt.GlobalColor.black, 12))  # It only makes room for the arrow's head.
        self.setZValue(-1)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        chosen = any(end.isSelected() for end in self._ends)
        ink = colour("accent" if chosen else "neutral" if self._onward else "strong_line")
        pen = QPen(ink, 2 if chosen else 1.3, Qt.PenStyle.SolidLine if self._onward else Qt.PenStyle.DashLine)
        pen.setCosmetic(True)
        painter.strokePath(self.path(), pen)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        painter.drawPolygon(self._head)


def _side(item: ScreenItem, outward: QPointF) -> QPointF:
    reach = QPointF(outward.x() * PICTURE.width() / 2, outward.y() * PICTURE.height() / 2)
    return item.pos() + PICTURE.center() + reach + QPointF(0, CAPTION if outward.y() > 0 else 0)


def _fitted(painter: QPainter, text: str, width: float) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width))
