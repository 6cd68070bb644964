"""Tells whether two frames show the same thing, allowing for video noise, a cursor and a clock."""

import numpy as np
from numpy.typing import NDArray

from console_app.device.frames import Frame
from tapdeck_agents.actions import SCALE
from tapdeck_agents.elements import Box

#: One flag for each cell of a frame's sketch.
Cells = NDArray[np.bool_]
Shades = NDArray[np.uint8]
_FINE = (270, 600)

#: Levels of 255. Compression and scaling stay below this; the scrim behind a dialog does not.
_NOISE = 20
#: The same between video and a screenshot, or pictures of two sizes, whose edges fall differently.
_NOISE_ACROSS = 40
#: The status bar's clock and icons say nothing about the app.
_STATUS_BAR = 0.04
#: A switch or a short word changes more cells than this.
_FEW_CELLS = 8


def changed_cells(one: Frame, other: Frame) -> Cells:
    a, b = np.asarray(one.sketch, np.int16), np.asarray(other.sketch, np.int16)
    if a.shape != b.shape:
        return np.ones(b.shape[:2], bool)
    alike = type(one) is type(other) and one.size == other.size
    over = np.abs(a - b) > (_NOISE if alike else _NOISE_ACROSS)
    cells: Cells = over[:, :, 0] | over[:, :, 1] | over[:, :, 2]
    cells[: round(len(cells) * _STATUS_BAR * (1.8 if other.landscape else 1))] = False
    return cells


def moved(one: Frame, other: Frame) -> bool:
    return one is not other and is_motion(changed_cells(one, other))


def is_motion(cells: Cells) -> bool:
    return int(cells.sum()) > _FEW_CELLS and not is_cursor(cells)


def is_cursor(cells: Cells) -> bool:
    """Whether the only change is one upright sliver."""
    rows, columns = np.nonzero(cells)
    return bool(len(rows) and np.ptp(columns) < 2 and np.ptp(rows) < 10)


def inside(cells: Cells, box: Box) -> Cells:
    height, width = cells.shape
    top, bottom = int(box.top * height / SCALE), int(np.ceil(box.bottom * height / SCALE))
    left, right = int(box.left * width / SCALE), int(np.ceil(box.right * width / SCALE))
    return cells[top:bottom, left:right]


def is_black(frame: Frame) -> bool:
    """As a protected window or a sleeping screen is. The system's bars may still show around it."""
    pixels = np.asarray(frame.sketch)
    margin = len(pixels) // 12
    return int(pixels[margin:-margin].max()) < 6


def fine_print(frame: Frame) -> Shades:
    """A grey copy, fine enough to show a digit change, without the status bar."""
    small = frame.scaled(_FINE[::-1] if frame.landscape else _FINE)
    rows = np.frombuffer(small.data, np.uint8, small.stride * small.size[1]).reshape(-1, small.stride)
    shades: Shades = rows[:, 1 : 4 * small.size[0] : 4].copy()  # Green is most of a pixel's brightness.
    return shades[round(len(shades) * _STATUS_BAR * (1.8 if frame.landscape else 1)) :]


def differs_at_all(one: Shades, other: Shades) -> bool:
    """Of two fine prints. Only a cursor does not count."""
    if one.shape != other.shape:
        return True
    _, columns = np.nonzero(np.abs(one.astype(np.int16) - other) > _NOISE_ACROSS)
    return bool(len(columns) > 2 and np.ptp(columns) >= 2)
