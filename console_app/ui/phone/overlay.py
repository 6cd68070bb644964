"""Draws an action on a phone's picture. Every mark has a light and a dark edge, so it shows on any app."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen

from console_app.ui.phone.lettering import Lettering
from console_app.ui.state.draft import KINDS
from console_app.ui.widgets.theme import colour, font
from tapdeck_agents.actions import SCALE, Action, DoubleTap, LongPress, Point, points
from tapdeck_agents.describe import describe
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr, tr_noop

RADIUS = 17.0

_LIGHT = QColor(255, 255, 255)
_DARK = QColor(10, 12, 18, 170)
#: For the first and the second model. They differ in lightness too.
RIVAL_INKS = ("#f59e0b", "#b5179e")


@dataclass(frozen=True)
class Markers:
    """What is drawn over a phone's picture for one action."""

    #: None for a check, which has only an element.
    action: Action | None
    #: The element it goes to.
    box: Box | None = None
    #: What was proposed, when the operator changed it.
    ghost: Action | None = None
    movable: bool = False
    #: With a name, the action is captioned with it and shown beside its rivals.
    name: str = ""
    #: What models proposed for the same screen: each one's name, and its action if it has given one.
    rivals: tuple[tuple[str, Action | None], ...] = ()


def to_widget(point: Point | tuple[float, float], screen: QRectF) -> QPointF:
    return QPointF(
        screen.left() + point[0] * screen.width() / SCALE, screen.top() + point[1] * screen.height() / SCALE
    )


def paint_marks(painter: QPainter, screen: QRectF, marks: Markers, lettering: Lettering) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    ends = [to_widget(point, screen) for point in points(marks.action)]
    ghost_ends = [to_widget(point, screen) for point in points(marks.ghost)]
    outline = None
    if marks.box:
        outline = QRectF(to_widget(marks.box[:2], screen), to_widget(marks.box[2:], screen)).adjusted(
            -2, -2, 2, 2
        )
        path = QPainterPath()
        path.addRoundedRect(outline, 6, 6)
        _stroke(painter, path, colour("accent"), 2)
    if ghost_ends and ghost_ends != ends:
        _paint_ghost(painter, ghost_ends, ends)
    if len(ends) == 2:
        _stroke(painter, _arrow(ends[0], ends[1], RADIUS * 0.65), colour("accent"), 3.5)
    painter.save()
    if len(ends) == 1:
        # What a tap is about is written under it, so the ring passes behind the words.
        around, clear = _around(ends[0], RADIUS + 12), QPainterPath()
        clear.addRect(around)
        painter.setClipPath(clear.subtracted(lettering.lines(around)))
    for number, end in enumerate(ends):
        radius = RADIUS if len(ends) == 1 else RADIUS * 0.65
        _paint_handle(painter, end, radius, filled=number == 0)
        if isinstance(marks.action, DoubleTap | LongPress):
            _stroke(
                painter,
                _circle(end, radius + 7),
                colour("accent"),
                2,
                dashed=isinstance(marks.action, LongPress),
            )
    painter.restore()
    if marks.name:
        _paint_rivals(painter, screen, marks)
    else:
        _paint_caption(painter, screen, marks, ends, outline, lettering)


def _paint_rivals(painter: QPainter, screen: QRectF, marks: Markers) -> None:
    """Each has a wider ring than the last, so that all show when they agree."""
    inks = [colour("accent"), *map(QColor, RIVAL_INKS)]
    named = []
    for number, (name, action) in enumerate([(marks.name, marks.action), *marks.rivals]):
        ends, radius = [to_widget(point, screen) for point in points(action)], RADIUS + 7 * number
        if number and ends:
            path = _circle(ends[0], radius)
            path.addPath(_arrow(ends[0], ends[1], radius / 2) if len(ends) == 2 else QPainterPath())
            _stroke(painter, path, inks[number], 2.5)
            _stroke(painter, _circle(ends[0], 1), inks[number], 2.5)
        if action:
            words = tr(KINDS[action.kind]) if ends and action.kind != "swipe" else describe(action)
            named.append((tr("{name}: {value}", name=name, value=words), inks[number], ends[:1], radius))
    taken = [QRectF(at.x() - r, at.y() - r, 2 * r, 2 * r) for _, _, start, r in named for at in start]
    painter.setFont(font(12))
    metrics = QFontMetricsF(painter.font())
    tags = []
    for words, ink, start, radius in named:
        text = metrics.elidedText(words, Qt.TextElideMode.ElideMiddle, screen.width() - 40)
        about = start[0] if start else QPointF(screen.center().x(), screen.bottom() - 130)
        pill = QRectF(0, 0, metrics.horizontalAdvance(text) + 20, metrics.height() + 8)
        pill.moveLeft(
            max(screen.left() + 6, min(screen.right() - pill.width() - 6, about.x() - pill.width() / 2))
        )
        # The nearest free place, beneath or above.
        for offset in sorted(range(-400, 400, 4), key=lambda down: abs(down - 8)):
            pill.moveTop(about.y() + offset - pill.height() / 2)
            if screen.contains(pill) and not any(pill.adjusted(0, -4, 0, 4).intersects(t) for t in taken):
                break
        taken.append(pill)
        tags.append((pill, text, ink))
        if start and (line := QLineF(about, pill.center())).length() > radius:
            painter.setPen(QPen(ink, 2))
            painter.drawLine(line.pointAt(radius / line.length()), line.p2())
    for pill, text, ink in tags:
        _paint_pill(painter, pill, text, QPen(ink, 2))


def _paint_handle(painter: QPainter, centre: QPointF, radius: float, *, filled: bool) -> None:
    tint = colour("accent")
    tint.setAlpha(120 if filled else 40)
    painter.fillPath(_circle(centre, radius), tint)
    _stroke(painter, _circle(centre, radius), colour("accent"), 2.5)
    painter.fillPath(_circle(centre, 4), _DARK)
    painter.fillPath(_circle(centre, 3), _LIGHT)


def _paint_ghost(painter: QPainter, ghost: list[QPointF], ends: list[QPointF]) -> None:
    path = _circle(ghost[0], RADIUS * 0.75)
    if len(ghost) == 2:
        path.addPath(_arrow(ghost[0], ghost[1], RADIUS * 0.75))
    elif len(ends) == 1 and (line := QLineF(ghost[0], ends[0])).length() > 2 * RADIUS:
        path.moveTo(line.pointAt(RADIUS * 0.75 / line.length()))
        path.lineTo(line.pointAt(1 - RADIUS / line.length()))
    painter.strokePath(path, QPen(QColor(255, 255, 255, 200), 3.5))
    painter.strokePath(path, QPen(QColor(60, 66, 78), 1.6, Qt.PenStyle.DashLine))


def _paint_caption(
    painter: QPainter,
    screen: QRectF,
    marks: Markers,
    ends: list[QPointF],
    outline: QRectF | None,
    lettering: Lettering,
) -> None:
    if marks.action is None:
        return
    if ends:
        verb = tr(KINDS[marks.action.kind])
        advice = tr_noop("{action} · drag the ends") if len(ends) == 2 else tr_noop("{action} · drag to move")
        lines = [tr(advice, action=verb) if marks.movable else verb]
    else:
        lines = [describe(marks.action)]
    if marks.ghost and not points(marks.ghost):
        lines.append(tr("was: {action}", action=describe(marks.ghost)))
    painter.setFont(font(12))
    metrics = QFontMetricsF(painter.font())
    lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, screen.width() - 40) for line in lines]
    pill = QRectF(0, 0, max(map(metrics.horizontalAdvance, lines)) + 20, metrics.height() * len(lines) + 10)
    # Beneath what it names, and clear of it; above when there is no room.
    about = QRectF(screen.center().x(), screen.bottom() - 90, 0, 0)
    if ends:
        about = _around(ends[0], RADIUS)
    anchor = about.center().x() if ends or not outline else outline.center().x()
    if outline and outline.height() < screen.height() / 4:
        about = about.united(outline) if ends else outline
    others = [*ends[1:], *(to_widget(point, screen) for point in points(marks.ghost))]
    in_the_way = any(other.y() > about.center().y() + 20 for other in others)
    above = in_the_way or about.bottom() + pill.height() + 10 > screen.bottom()
    top = max(screen.top() + 4, about.top() - pill.height() - 6) if above else about.bottom() + 6
    if outline and not ends:
        top = min(outline.center().y(), outline.top() + 60) - pill.height() / 2  # Where the text will go.
    pill.moveTo(
        max(screen.left() + 6, min(screen.right() - pill.width() - 6, anchor - pill.width() / 2)), top
    )
    taken = [_around(at, RADIUS) for at in (*ends[:1], *others)]
    pill = _on_blank(pill, screen, taken, lettering)
    _paint_pill(painter, pill, "\n".join(lines), QPen(QColor(255, 255, 255, 150), 1))


def _on_blank(pill: QRectF, screen: QRectF, taken: list[QRectF], lettering: Lettering) -> QRectF:
    """The nearest place that hides no writing, or else the one that hides least."""
    lefts = (
        pill.left(),
        screen.left() + 6,
        screen.center().x() - pill.width() / 2,
        screen.right() - pill.width() - 6,
    )
    moves = [QPointF(left - pill.left(), down) for left in lefts for down in range(-120, 121, 6)]
    best, least = pill, math.inf
    for place in map(pill.translated, sorted(moves, key=QPointF.manhattanLength)):
        if screen.contains(place) and not any(map(place.intersects, taken)):
            if not (hidden := lettering.within(place.adjusted(-2, -2, 2, 2))):
                return place
            if hidden < least:
                best, least = place, hidden
    return best


def _around(centre: QPointF, radius: float) -> QRectF:
    return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)


def _paint_pill(painter: QPainter, pill: QRectF, text: str, edge: QPen) -> None:
    painter.setPen(edge)
    painter.setBrush(QColor(18, 20, 26, 235))
    painter.drawRoundedRect(pill, 6, 6)
    painter.setPen(_LIGHT)
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


def _arrow(start: QPointF, end: QPointF, clearance: float) -> QPainterPath:
    path, line = QPainterPath(), QLineF(start, end)
    if line.length() > 2.5 * clearance:
        tip = line.pointAt(1 - (clearance + 3) / line.length())
        path.moveTo(line.pointAt(clearance / line.length()))
        path.lineTo(tip)
        angle = math.atan2(line.dy(), line.dx())
        for turn in (-0.55, 0.55):
            path.moveTo(tip)
            path.lineTo(tip - QPointF(math.cos(angle + turn), math.sin(angle + turn)) * 14)
    return path


def _circle(centre: QPointF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(centre, radius, radius)
    return path


def _stroke(
    painter: QPainter, path: QPainterPath, ink: QColor, width: float, *, dashed: bool = False
) -> None:
    for layer, extra in ((_DARK, 4.0), (_LIGHT, 2.5), (ink, 0.0)):
        pen = QPen(
            layer, width + extra, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        )
        if dashed:
            pen.setDashPattern([3 / pen.widthF(), 8 / pen.widthF()])
        painter.strokePath(path, pen)
