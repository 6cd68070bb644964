"""Cuts the small grey picture of a target out of a screen, and compares two of them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from tapdeck_agents.actions import SCALE, Point
from tapdeck_agents.elements import Box
from tapdeck_agents.screen import Screen

Pixels = NDArray[np.float64]

#: Every screen is shrunk until its shorter side is this long, which makes a pixel about one dp.
SHORT_SIDE = 360
LARGEST_PATCH = (160, 64)
#: Too coarse to read anything in.
THUMBNAIL = (12, 24)
_MARGIN = 6
#: A step in brightness that counts as something drawn.
_EDGE = 16
#: A scrim leaves at most this much of the light.
_DIMMED = 0.75


@dataclass(frozen=True)
class Patch:
    picture: Image.Image
    #: Where on the screen it was cut.
    area: Box


class Canvas:
    """A screen in grey at the common scale, with whatever was typed into its fields painted out."""

    def __init__(self, screen: Screen) -> None:
        self.original = screen.picture.convert("L")
        for field in screen.tree.elements if screen.tree else ():
            if field.editable and field.value and field.box.share:
                edges = _in_pixels(field.box, self.original.size)
                ground = int(np.argmax(self.original.crop(edges).histogram()))
                ImageDraw.Draw(self.original).rectangle(edges, ground)
        self.picture = shrunk(self.original, SHORT_SIDE / min(self.original.size))
        self._ink = np.abs(np.diff(pixels(self.picture), axis=1, prepend=pixels(self.picture)[:, :1])) > _EDGE

    def thumbnail(self) -> Image.Image:
        return self.picture.resize(THUMBNAIL, Image.Resampling.BOX)

    def within(self, box: Box) -> Patch:
        """What is drawn in the box, without the blank around it."""
        left, top, right, bottom = _in_pixels(box, self.picture.size)
        # The box's own outline would hide where the words are.
        rows, columns = np.nonzero(self._ink[top + 2 : bottom - 2, left + 2 : max(0, right - 2)])
        if rows.size:
            left, right = left + 2 + int(columns.min()), left + 3 + int(columns.max())
            top, bottom = top + 2 + int(rows.min()), top + 3 + int(rows.max())
        return self._cut(left, top, right, bottom)

    def around(self, point: Point) -> Patch:
        """The word or icon at a point, for when no tree says where the target ends."""
        x, y, _, _ = _in_pixels(Box(*point, *point), self.picture.size)
        wide, high = (side // 2 - _MARGIN for side in LARGEST_PATCH)
        top, bottom = _run(self._ink[:, max(0, x - 24) : x + 24].any(axis=1), y, gap=4, reach=high)
        left, right = _run(self._ink[top:bottom].any(axis=0), x, gap=12, reach=wide)
        return self._cut(left, top, right, bottom)

    def _cut(self, left: int, top: int, right: int, bottom: int) -> Patch:
        width, height = self.picture.size
        left, top = max(0, left - _MARGIN), max(0, top - _MARGIN)
        right = min(width, right + _MARGIN, left + LARGEST_PATCH[0])
        bottom = min(height, bottom + _MARGIN, top + LARGEST_PATCH[1])
        edges = (left, top, right, bottom)
        return Patch(self.picture.crop(edges), in_units(edges, self.picture.size))


def pixels(picture: Image.Image) -> Pixels:
    return np.asarray(picture, dtype=np.float64)


def shrunk(picture: Image.Image, scale: float) -> Image.Image:
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.BILINEAR)


def in_units(edges: tuple[float, float, float, float], size: tuple[int, int]) -> Box:
    return Box(*(round(edge * SCALE / side, 2) for edge, side in zip(edges, size * 2, strict=True)))


def is_flat(picture: Image.Image) -> bool:
    """Blank, or only lines that run right across it, which fit anywhere along their length."""
    values = pixels(picture)
    return bool(min(values.std(axis=0).max(), values.std(axis=1).max()) < 8)


def resemblance(one: Image.Image, other: Image.Image) -> float:
    """From 0 to 1, whatever their sizes and colours."""
    a, b = (pixels(p.resize((24, 24), Image.Resampling.BILINEAR)).ravel() for p in (one, other))
    if min(a.std(), b.std()) < 2:
        return 0.0
    return abs(float(np.corrcoef(a, b)[0, 1]))


def is_dimmed(then: Image.Image, now: Image.Image) -> bool:
    """A scrim darkens the brightest part. A dark theme does not, since its words are light."""
    return bool(pixels(now).max() < _DIMMED * pixels(then).max())


def _in_pixels(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(e * side / SCALE) for e, side in zip(box, size * 2, strict=True))
    left, top = min(left, size[0] - 1), min(top, size[1] - 1)
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _run(ink: NDArray[np.bool_] | np.bool_, start: int, *, gap: int, reach: int) -> tuple[int, int]:
    """The stretch of ink at `start`, across gaps up to `gap`."""
    marks = np.flatnonzero(ink)
    marks = marks[np.abs(marks - start) < reach]
    if not marks.size or np.abs(marks - start).min() > 16:
        return max(0, start - 12), start + 12
    runs = np.split(marks, np.flatnonzero(np.diff(marks) > gap) + 1)
    run = min(runs, key=lambda r: np.abs(r - start).min())
    return int(run[0]), int(run[-1]) + 1
