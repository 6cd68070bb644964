"""Looks at the phone: a picture and a tree that belong together."""

import asyncio
from dataclasses import dataclass, replace

from console_app.clock import Clock
from console_app.device.base import Device, Inspection
from console_app.device.frames import Frame
from console_app.device.motion import changed_cells, fine_print, is_cursor, is_motion, joined
from console_app.run.settling import Settled, changes, settle
from console_app.store.masking import Mask, masked_tree
from tapdeck_agents.language import tr
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree import Tree

_ATTEMPTS = 3
#: A read cannot be withdrawn, so one begun too soon holds up the next. With slower trees that is no bargain.
_SLOWEST_HEAD_START = 0.5


@dataclass(frozen=True, eq=False)
class View:
    settled: Settled
    app: str = ""
    tree: Tree | None = None
    #: Why there is no tree.
    no_tree: str = ""
    toasts: tuple[str, ...] = ()
    #: How long the phone took to give the tree.
    seconds: float = 0.0

    @property
    def frame(self) -> Frame:
        return self.settled.frame

    async def screen(self) -> Screen:
        picture = await asyncio.to_thread(self.frame.picture)
        return Screen(picture, self.app, self.tree, self.frame.resized)


class HeadStart:
    """Reads the tree while `settle` makes sure that the picture is still, instead of afterwards."""

    def __init__(self, device: Device, clock: Clock, seconds: float) -> None:
        """`seconds` is how long the last tree took."""
        self._device = device
        self._clock = clock
        self._seconds = seconds
        self._reading: tuple[Frame, asyncio.Task[tuple[Inspection, float]]] | None = None

    def paused(self, frame: Frame, left: float) -> None:
        # No sooner than it must, so that the tree is as new as one read afterwards would be when used.
        if self._reading is None and left < self._seconds <= _SLOWEST_HEAD_START:
            task = asyncio.create_task(_inspect(self._device, self._clock))
            task.add_done_callback(lambda _: task.cancelled() or task.exception())  # It may never be awaited.
            self._reading = frame, task

    def moved(self) -> None:
        self.close()

    def close(self) -> None:
        if self._reading:
            self._reading[1].cancel()
            self._reading = None

    async def result(self, still: Frame) -> tuple[Inspection, float] | None:
        """Only if the picture has not changed since the read began, even by one digit."""
        if self._reading is None:
            return None
        then, task = self._reading
        cells = None if then is still else await asyncio.to_thread(changed_cells, then, still)
        if cells is None or not cells.any() or is_cursor(cells):
            return (await asyncio.gather(task, asyncio.to_thread(_prepare, still)))[0]
        self.close()
        return None


async def look(
    device: Device, clock: Clock, mask: Mask, settled: Settled | None = None, early: HeadStart | None = None
) -> View:
    settled = settled or Settled(await device.frame())
    read = await early.result(settled.frame) if early else None
    for attempts_left in reversed(range(_ATTEMPTS)):
        found, seconds = read or await _inspect(device, clock)
        frame, moving = await device.frame(), settled.moving
        if frame is settled.frame:
            break
        cells = await changes(settled, frame)
        if not is_motion(cells):
            # An encoder repeats a still picture. The first copy has been converted already.
            if frame.streamed and settled.frame.streamed and moving is None and not cells.any():
                frame = settled.frame
            break
        if attempts_left:
            read, settled = None, await settle(device, clock)
        else:  # It moves in fits, so this tree may not be this picture's. Whoever acts on it must know.
            moving = joined(cells, moving)
    return replace(view_of(Settled(frame, moving), found, mask), seconds=seconds)


def _prepare(frame: Frame) -> None:
    """What the log, the agent and the runtime will ask for next. The frame keeps both."""
    frame.picture()
    fine_print(frame)


async def _inspect(device: Device, clock: Clock) -> tuple[Inspection, float]:
    began = clock.now()
    return await device.inspect(), clock.now() - began


def view_of(settled: Settled, found: Inspection, mask: Mask) -> View:
    toasts = tuple(map(mask, found.toasts))
    if found.tree is None:
        return View(settled, found.app, None, found.no_tree, toasts)
    if (found.tree.size[0] > found.tree.size[1]) != settled.frame.landscape:
        return View(settled, found.app, None, tr("the screen rotated while its UI tree was read"), toasts)
    return View(settled, found.app, masked_tree(found.tree, mask), "", toasts)
