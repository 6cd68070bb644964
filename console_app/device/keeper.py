"""Keeps the known wireless phones connected for as long as the window is open."""

import asyncio
import contextlib
from collections.abc import Callable

from console_app.clock import Clock
from console_app.config.settings import KnownPhone
from console_app.device.adb import AdbServer
from console_app.device.listing import Listing
from console_app.device.wireless import known_phones, present, reconnect
from console_app.errors import TapdeckError

_SHORTEST_PAUSE = 1.0
_LONGEST_PAUSE = 30.0


class Keeper:
    def __init__(self, server: AdbServer, clock: Clock, moved: Callable[[str, str], None]) -> None:
        """`moved` is told the old and the new serial of a phone that is back under another."""
        self._server = server
        self._clock = clock
        self._moved = moved
        self._attached: list[Listing] = []
        self._news = asyncio.Event()

    def notice(self, attached: list[Listing]) -> None:
        self._attached = attached
        self._news.set()

    async def run(self) -> None:
        # One task for each phone, so that one which is switched off does not hold up the others.
        seeking: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            while await self._news.wait():
                self._news.clear()
                for known in await known_phones():
                    idle = known.serial not in seeking or seeking[known.serial].done()
                    if idle and not present(known, self._attached):
                        seeking[known.serial] = group.create_task(self._seek(known))

    async def _seek(self, known: KnownPhone) -> None:
        pause = _SHORTEST_PAUSE
        while known in await known_phones():
            with contextlib.suppress(TapdeckError):
                phone = await reconnect(self._server, known, self._clock)
                if phone.serial != known.serial:
                    self._moved(known.serial, phone.serial)
                break
            await self._clock.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
        # A drop that came while this task was finishing would otherwise go unanswered.
        await self._clock.sleep(_SHORTEST_PAUSE)
        self._news.set()
