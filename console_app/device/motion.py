"""Tells whether two frames show the same thing, allowing for video noise, a cursor and a clock."""

from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from console_app.device.frames import Frame
from tapdeck_agents.actions import SCALE
from tapdeck_agents.elements import Box

T = TypeVar("T", bound=np.generic)
#: One flag for each cell of a frame's sketch.
Cells = NDArray[np.bool_]

#: Levels of 255. Compression and scaling stay below this; the scrim behind a dialog does not.
_NOISE = 20
#: The same between video and a screenshot, or pictures of two sizes, whose edges fall differently.
NOISE_ACROSS = 40
#: The status bar's clock and icons say nothing about the app.
_STATUS_BAR = 0.04
#: A switch or a short word changes more cells than this.
_FEW_CELLS = 8
#: A patch that has slid differs at its new place by less than this share of how it differs at its old one.
_LIKE = 0.4


def changed_cells(one: Frame, other: Frame) -> Cells:
    a, b = np.asarray(one.sketch, np.int16), np.asarray(other.sketch, np.int16)
    if a.shape != b.shape:
        return np.ones(b.shape[:2], bool)
    alike = type(one) is type(other) and one.size == other.size
    over = np.abs(a - b) > (_NOISE if alike else NOISE_ACROSS)
    cells: Cells = over[:, :, 0] | over[:, :, 1] | over[:, :, 2]
    cells[: status_rows(len(cells), other)] = False
    return cells


def moved(one: Frame, other: Frame) -> bool:
    return one is not other and is_motion(changed_cells(one, other))


def is_motion(cells: Cells) -> bool:
    return int(cells.sum()) > _FEW_CELLS and not is_cursor(cells)


def is_cursor(cells: Cells) -> bool:
    """Whether the only change is one upright sliver."""
    rows, columns = np.nonzero(cells)
    return bool(len(rows) and np.ptp(columns) < 2 and np.ptp(rows) < 10)


def joined(cells: Cells, more: Cells | None) -> Cells:
    return cells | more if more is not None and more.shape == cells.shape else cells


def has_shifted(one: Frame, other: Frame, box: Box) -> bool:
    """Whether what one frame shows in the box is elsewhere in the other: it slid, and did not just change."""
    a, b = (np.asarray(frame.sketch.convert("L"), np.int16) for frame in (one, other))
    if a.shape != b.shape:
        return True
    if not inside(a, box).size or (in_place := np.abs(inside(a, box) - inside(b, box)).mean()) < _NOISE / 2:
        return False
    return any(
        np.abs(sliding_window_view(whole, patch.shape) - patch).mean(axis=(2, 3)).min() < in_place * _LIKE
        for patch, whole in ((inside(a, box), b), (inside(b, box), a))
    )


def inside(cells: NDArray[T], box: Box) -> NDArray[T]:
    height, width = cells.shape
    top, bottom = int(box.top * height / SCALE), int(np.ceil(box.bottom * height / SCALE))
    left, right = int(box.left * width / SCALE), int(np.ceil(box.right * width / SCALE))
    return cells[max(0, top) : bottom, max(0, left) : right]


def is_black(frame: Frame) -> bool:
    """As a protected window or a sleeping screen is. The system's bars may still show around it."""
    pixels = np.asarray(frame.sketch)
    margin = len(pixels) // 12
    return int(pixels[margin:-margin].max()) < 6


def status_rows(height: int, frame: Frame) -> int:
    """How many rows the status bar takes, in a copy of the frame that is so high."""
    return round(height * _STATUS_BAR * (1.8 if frame.landscape else 1))
