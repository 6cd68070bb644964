"""Tells whether a digit has changed, which the test for motion takes for a cursor or for noise."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from console_app.device.frames import SKETCH, Frame
from console_app.device.motion import NOISE_ACROSS, Cells, inside, status_rows
from tapdeck_agents.actions import SCALE
from tapdeck_agents.elements import Box

Shades = NDArray[np.uint8]
#: Than a sketch.
_FINER = 3
_FINE = (SKETCH[0] * _FINER, SKETCH[1] * _FINER)

_fine_prints: WeakKeyDictionary[Frame, Shades] = WeakKeyDictionary()


def fine_print(frame: Frame) -> Shades:
    """A grey copy, fine enough to show a digit change, without the status bar."""
    if frame in _fine_prints:
        return _fine_prints[frame]
    small = frame.scaled(_FINE[::-1] if frame.landscape else _FINE)
    rows = np.frombuffer(small.data, np.uint8, small.stride * small.size[1]).reshape(-1, small.stride)
    shades: Shades = rows[:, 1 : 4 * small.size[0] : 4].copy()  # Green is most of a pixel's brightness.
    shades[: status_rows(len(shades), frame)] = 0
    _fine_prints[frame] = shades
    return shades


def difference(one: Shades, other: Shades, ignored: Iterable[Box] = ()) -> Box | None:
    """Where two fine prints differ. A cursor does not count."""
    if one.shape != other.shape:
        return Box(0, 0, SCALE, SCALE)
    cells = _differing(one, other)
    for box in ignored:
        inside(cells, box)[:] = False
    return extent(cells) if _is_more_than_a_cursor(cells) else None


def reprinted(one: Frame, other: Frame, moving: Cells | None = None) -> bool:
    """Whether so much as a digit differs, apart from the cells of the sketch that never stop moving."""
    if one is other:
        return False
    if one.landscape != other.landscape:
        return True
    cells = _differing(fine_print(one), fine_print(other))
    if moving is not None and cells.shape == (len(moving) * _FINER, len(moving[0]) * _FINER):
        cells &= ~moving.repeat(_FINER, 0).repeat(_FINER, 1)
    return _is_more_than_a_cursor(cells)


def extent(cells: Cells) -> Box | None:
    rows, columns = np.nonzero(cells)
    if not len(rows):
        return None
    down, across = (SCALE / length for length in cells.shape)
    left, top, right, bottom = map(int, (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))
    return Box(left * across, top * down, right * across, bottom * down)


def _differing(one: Shades, other: Shades) -> Cells:
    cells: Cells = np.abs(one.astype(np.int16) - other) > NOISE_ACROSS
    return cells


def _is_more_than_a_cursor(cells: Cells) -> bool:
    (columns,) = np.nonzero(cells.any(axis=0))
    return bool(cells.sum() > 2 and np.ptp(columns) >= 2)
