"""Sees to it that no finger of ours stays on the screen when its way to the phone breaks."""

import asyncio
import contextlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from console_app.clock import Clock
from console_app.config.paths import phone_note
from console_app.device.adb import Adb
from console_app.errors import CouldNotRun

_POLL_SECONDS = 0.1
_RETRY_SECONDS = 0.5


class Finger:
    """Android keeps an injected finger down until it is told otherwise, whatever became of the sender."""

    def __init__(self, adb: Adb, clock: Clock) -> None:
        self._adb = adb
        self._clock = clock
        self._maybe_down = False
        self._broken: Callable[[], bool] = lambda: True
        self._safe_at: float | None = None
        self._minding: asyncio.Task[None] | None = None
        self._lifting = asyncio.Lock()
        #: From our first touch on there is a note, and we hold this. A note alone tells of a bad end.
        self._writing_note: FileLock | None = None

    async def open(self) -> None:
        with contextlib.suppress(OSError, CouldNotRun):
            if self._note.exists():
                self._keep_note()
                self._maybe_down = True
                await self._lift()

    async def close(self) -> None:
        await self._stop_minding()
        if self._maybe_down and (self._safe_at is None or self._broken()):
            await self._lift()
        else:
            self._maybe_down = False
        if self._writing_note:
            with contextlib.suppress(OSError, CouldNotRun):
                if not self._maybe_down:
                    self._note.unlink()
            self._writing_note.release()

    async def going_down(self, broken: Callable[[], bool]) -> None:
        """`broken` says whether what is sent for this gesture may no longer arrive."""
        await self._stop_minding()
        with contextlib.suppress(OSError, CouldNotRun):
            self._keep_note()
        self._maybe_down, self._broken, self._safe_at = True, broken, None
        self._minding = asyncio.create_task(self._mind())

    async def lifted(self) -> None:
        """Waits for a cancel that is on its way, as the next gesture would have to."""
        async with self._lifting:
            return

    def went_up(self, seconds: float) -> None:
        """The finger is off the screen, unless its way turns out to be broken within `seconds`."""
        self._safe_at = self._clock.now() + seconds

    async def _mind(self) -> None:
        while not self._broken():
            if self._safe_at is not None and self._clock.now() >= self._safe_at:
                self._maybe_down = False
                return
            await self._clock.sleep(_POLL_SECONDS)
        while not await self._lift():
            await self._clock.sleep(_RETRY_SECONDS)

    async def _stop_minding(self) -> None:
        """A cancel that is on its way would hit the next gesture, so it is waited for."""
        async with self._lifting:
            if self._minding:
                self._minding.cancel()
                self._minding = None

    async def _lift(self) -> bool:
        # With no finger down, Android drops the event. An old Android does not know the command.
        async with self._lifting:
            with contextlib.suppress(CouldNotRun):
                await self._adb.to_the_end("input", "motionevent", "CANCEL", 0, 0, timeout=5)
                self._maybe_down = False
        return not self._maybe_down

    @property
    def _note(self) -> Path:
        return phone_note("touched", self._adb.serial)

    def _keep_note(self) -> None:
        """Raises OSError, also while another process that is alive keeps it."""
        if self._writing_note is None:
            lock = FileLock(self._note.with_suffix(".lock"), blocking=False, thread_local=False)
            lock.acquire()
            self._writing_note = lock
            self._note.touch()
