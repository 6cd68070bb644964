"""Rows, columns and surfaces, on the 8 px grid."""

from typing import TypeVar

from PySide6.QtCore import QMargins, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

#: In a row or a column: room that grows.
STRETCH = None
_TITLE_BAR = 32

Margins = int | tuple[int, int, int, int]
#: A number is a gap of that many pixels, and a pair is an item with its share of the spare room.
LayoutItem = QWidget | QLayout | int | tuple[QWidget | QLayout, int] | None
W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)


def row(*items: LayoutItem, gap: int = 8, margins: Margins = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margins)


def column(*items: LayoutItem, gap: int = 8, margins: Margins = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margins)


def surface(kind: str, layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setProperty("surface", kind)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    """For what may not fit a short window."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def named(name: str, widget: W) -> W:
    """Give a control the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def restyle(widget: QWidget, name: str, value: str) -> None:
    """Change a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def _filled(layout: L, items: tuple[LayoutItem, ...], gap: int, margins: Margins) -> L:
    layout.setSpacing(gap)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for entry in items:
        item, share = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QWidget):
            layout.addWidget(item, share)
        else:
            layout.addLayout(item, share)
    return layout


def room_for(window: QWidget) -> QSize:
    return window.screen().availableSize().shrunkBy(QMargins(0, _TITLE_BAR, 0, 0))


def fit_to_screen(window: QWidget, bars: int = 0) -> None:
    """A window that cannot shrink to its screen scrolls instead, so that every button can be reached.

    It may be a part of a window, beside `bars` of that height which do not scroll.
    """
    room = room_for(window) - QSize(0, bars)
    least, layout = window.minimumSize().expandedTo(window.minimumSizeHint()), window.layout()
    if layout and least.boundedTo(room) != least:
        content, area, focused = QWidget(), QScrollArea(widgetResizable=True), window.focusWidget()
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content.setLayout(layout)
        content.setMinimumSize(window.minimumSize())
        area.setWidget(content)
        area.setFrameShape(QFrame.Shape.NoFrame)
        window.setMinimumSize(0, 0)
        window.setLayout(column(area))
        area.show()
        window.resize(window.size().boundedTo(room))
        if focused:
            focused.setFocus()
