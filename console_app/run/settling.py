"""Waits for the screen to stop moving."""

import asyncio
from collections import deque
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.device.fine_print import reprinted
from console_app.device.frames import Frame
from console_app.device.motion import Cells, changed_cells, is_motion

#: How long the screen must hold still.
QUIET = 0.15
#: How long an app may take to show the first sign of an input.
GRACE = 0.4
CAP = 3.0
_POLL = 0.02
#: The picture has paused once the next frame is this much later than the last one was.
_OVERDUE = 1.5


@dataclass(frozen=True)
class Settled:
    frame: Frame
    #: The cells that were still changing when the cap was reached: a video, a spinner. None when at rest.
    moving: Cells | None = None


class Onlooker(Protocol):
    def moved(self) -> None: ...

    def paused(self, frame: Frame, left: float) -> None:
        """The movement seems to be over. If it is, the wait ends in `left` seconds."""


async def settle(
    device: Device,
    clock: Clock,
    before: Frame | None = None,
    *,
    cap: float = CAP,
    onlooker: Onlooker | None = None,
) -> Settled:
    """`before` is the frame on which an input was just sent, if one was."""
    if device.instant:
        return Settled(await device.frame())
    start = clock.now()
    # Silence means nothing until the input has reached the phone and its first frame has come back.
    patience = (GRACE + 2 * device.lag) if before else QUIET + device.lag
    anchor, since = before or await device.frame(), start
    compared, unconfirmed = anchor, before is not None
    recent: deque[tuple[float, Cells]] = deque()
    while True:
        asked = clock.now()
        quiet = asked - since >= patience
        # When an input seems to have done nothing, the video may have stalled: make sure.
        frame = await device.frame(fresh=quiet and unconfirmed)
        came = max(start, clock.now() - frame.age)
        cells = None if frame is compared else await asyncio.to_thread(changed_cells, anchor, frame)
        compared = frame
        if cells is not None and is_motion(cells):
            anchor, since, unconfirmed = frame, came, False
            # A change that comes sooner than the input could have caused it is not the input's effect.
            patience = max(QUIET + device.lag, start + 2 * device.lag + QUIET - since)
            recent.append((since, cells))
            if onlooker:
                onlooker.moved()
            if since - start >= cap + 2 * device.lag:
                lately = [c for at, c in recent if at > since - cap / 2 and c.shape == cells.shape]
                return Settled(frame, np.logical_or.reduce(lately))
        elif quiet:
            return Settled(frame)
        still, pause = clock.now() - since, _OVERDUE * anchor.interval
        if onlooker and recent and still >= pause:
            onlooker.paused(frame, patience - still)
        # Wake just when the picture would count as paused, or as quiet.
        due = pause if recent and still < pause else min(patience, still + _POLL)
        await clock.sleep(max(0.001, due - still))


async def has_moved(settled: Settled, frame: Frame) -> bool:
    """Whether anything has moved, apart from what never stops."""
    return frame is not settled.frame and is_motion(await changes(settled, frame))


async def has_changed(settled: Settled, frame: Frame) -> bool:
    """The same, down to a digit. A tree that was read for the one picture may not hold for the other."""
    return frame is not settled.frame and (
        await has_moved(settled, frame)
        or await asyncio.to_thread(reprinted, settled.frame, frame, settled.moving)
    )


async def changes(settled: Settled, frame: Frame) -> Cells:
    cells = await asyncio.to_thread(changed_cells, settled.frame, frame)
    return (
        cells & ~settled.moving
        if settled.moving is not None and settled.moving.shape == cells.shape
        else cells
    )
