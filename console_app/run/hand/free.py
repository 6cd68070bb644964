"""The operator's input outside a session. It is not logged, and gives way to any run on the same phone."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.device.lock import DriverLock
from console_app.errors import TapdeckError
from console_app.run.gate import Gate
from console_app.run.hand.events import Input, Touch
from console_app.run.hand.live import LiveInput
from console_app.run.secrets import Secrets

#: Makes a task that its owner will end.
Start = Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]


class FreeHand:
    def __init__(self, device: Device, clock: Clock, on_failure: Callable[[str], None], start: Start) -> None:
        self._start = start
        self._device = device
        self._clock = clock
        self._on_failure = on_failure
        self._live: LiveInput | None = None
        self._task: asyncio.Task[None] | None = None

    def send(self, event: Input) -> None:
        if not isinstance(event, Touch) or event.phase == "down":
            lock = DriverLock(self._device.name, self._device.lock_name)
            try:
                lock.acquire()
            except TapdeckError as error:
                self._on_failure(str(error))
                return
            lock.release()
        if self._live is None or self._task is None or self._task.done():
            self._live = LiveInput(Gate(self._device, self._clock, Secrets()), self._clock)
            self._live.on_failure = self._on_failure
            self._task = self._start(self._run(self._live))
        self._live.send(event)

    async def withdraw(self) -> None:
        """Drop what is queued and lift the finger."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, live: LiveInput) -> None:
        try:
            await live.run()
        except TapdeckError as error:
            self._on_failure(str(error))
