"""Finds where a phone's picture has writing, so that no marker hides a price or a name."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from console_app.screen.frames import Pixels

#: Levels of 255 between two neighbours in a row. A rule or a button's top has none.
_EDGE = 40
#: With writing on more than this share of it, a place is a photograph.
_MOST = 0.85


class Lettering:
    """It goes by the pixels, since a web page or a game has no tree that says."""

    def __init__(self, pixels: Pixels, screen: QRectF) -> None:
        """`screen` is where the picture is painted."""
        width, height = pixels.size
        rows = np.frombuffer(pixels.data, np.uint8, pixels.stride * height).reshape(height, -1)
        step = max(1, min(width, height) // 300)
        green = rows[::step, 1 : 4 * width : 4 * step].astype(np.int16)
        self._edges = np.abs(np.diff(green, append=green[:, -1:])) > _EDGE
        self._screen = screen

    def within(self, place: QRectF) -> int:
        """How much writing is there."""
        return int(self._edges[self._cells(place)].sum())

    def lines(self, place: QRectF) -> QPainterPath:
        """A band across each line of writing there."""
        down, across = self._cells(place)
        path, edges = QPainterPath(), self._edges[down, across]
        # A field's or a switch's side is one edge in a row. A word has several.
        written = edges.sum(axis=1) >= 3
        if not written.any() or written.mean() > _MOST:
            return path
        written = sliding_window_view(np.pad(written, 2), 5).any(axis=1)
        pitch = self._screen.height() / len(self._edges)
        for first, last in np.flatnonzero(np.diff(written, prepend=False, append=False)).reshape(-1, 2):
            top = self._screen.top() + (down.start + first) * pitch
            path.addRect(place.left(), top, place.width(), (last - first) * pitch)
        return path

    def _cells(self, place: QRectF) -> tuple[slice, slice]:
        place = place.intersected(self._screen).translated(-self._screen.topLeft())
        down, across = len(self._edges) / self._screen.height(), len(self._edges[0]) / self._screen.width()
        return (
            slice(max(0, int(place.top() * down)), max(0, int(place.bottom() * down))),
            slice(max(0, int(place.left() * across)), max(0, int(place.right() * across))),
        )
