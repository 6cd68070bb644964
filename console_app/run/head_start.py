"""Reads the tree while `settle` makes sure that the picture is still, instead of afterwards."""

import asyncio

from console_app.clock import Clock
from console_app.device.base import Device, Inspection
from console_app.device.fine_print import fine_print
from console_app.device.frames import Frame
from console_app.run.settling import Settled, has_changed

#: A read cannot be withdrawn, so one begun too soon holds up the next. With slower trees that is no bargain.
_SLOWEST_HEAD_START = 0.5


class HeadStart:
    def __init__(self, device: Device, clock: Clock, seconds: float) -> None:
        """`seconds` is how long the last tree took."""
        self._device = device
        self._clock = clock
        self._seconds = seconds
        self._reading: tuple[Frame, asyncio.Task[tuple[Inspection, float]]] | None = None

    def paused(self, frame: Frame, left: float) -> None:
        # No sooner than it must, so that the tree is as new as one read afterwards would be when used.
        if self._reading is None and left < self._seconds <= _SLOWEST_HEAD_START:
            task = asyncio.create_task(timed_inspection(self._device, self._clock))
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
        if not await has_changed(Settled(then), still):
            return (await asyncio.gather(task, asyncio.to_thread(_prepare, still)))[0]
        self.close()
        return None


def _prepare(frame: Frame) -> None:
    """What the log, the agent and the runtime will ask for next. The frame keeps both."""
    frame.picture()
    fine_print(frame)


async def timed_inspection(device: Device, clock: Clock) -> tuple[Inspection, float]:
    began = clock.now()
    return await device.inspect(), clock.now() - began
