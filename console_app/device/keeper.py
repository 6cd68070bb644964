"""Keeps the known wireless phones connected for as long as the window is open."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from typing import Any

from console_app.clock import Clock
from console_app.config.settings import KnownPhone
from console_app.device.adb_server import AdbServer
from console_app.device.listing import Listing
from console_app.device.wireless import disconnect, known_phones, present, reach, reconnect
from console_app.errors import CouldNotRun, TapdeckError
from tapdeck_agents.language import tr

_SHORTEST_PAUSE = 1.0
_LONGEST_PAUSE = 30.0
_LETTING_GO_SECONDS = 2.0


class Keeper:
    def __init__(self, server: AdbServer, clock: Clock, moved: Callable[[str, str], None]) -> None:
        """`moved` is told the old and the new serial of a phone that is back under another."""
        self._server = server
        self._clock = clock
        self._moved = moved
        self._attached: list[Listing] = []
        self._news = asyncio.Event()
        #: Each attempt to connect that is in flight, with its phone's serial.
        self._dialling: dict[asyncio.Task[str], str] = {}
        self._unwanted: set[asyncio.Task[str]] = set()
        self._forgetting: set[str] = set()

    def notice(self, attached: list[Listing]) -> None:
        self._attached = attached
        self._news.set()

    async def run(self) -> None:
        # One task for each phone, so that one which is switched off does not hold up the others.
        seeking: dict[str, asyncio.Task[None]] = {}
        try:
            async with asyncio.TaskGroup() as group:
                while await self._news.wait():
                    self._news.clear()
                    for known in await known_phones():
                        idle = known.serial not in seeking or seeking[known.serial].done()
                        if idle and not present(known, self._attached):
                            seeking[known.serial] = group.create_task(self._seek(known))
        finally:
            for attempt in self._dialling:
                attempt.cancel()
            await asyncio.gather(*self._dialling, return_exceptions=True)

    async def reach(self, serial: str) -> str:
        """Connect the phone that the operator chose. Returns adb's serial for it."""

        async def dial() -> str:
            return await reach(self._server, serial, await known_phones(), self._clock)

        return await self._attempt(serial, dial)

    async def forget(self, serial: str) -> None:
        """adb cannot withdraw a call, so an attempt in flight goes on, and hangs up if it gets through."""
        self._unwanted.update(self._attempts_at(serial))
        self._forgetting.add(serial)
        try:
            await disconnect(self._server, serial)
        finally:
            self._forgetting.discard(serial)

    async def let_go(self, serial: str) -> None:
        """Wait until a forgotten phone is neither being dialled nor listed by adb."""
        if attempts := self._attempts_at(serial):
            await asyncio.wait(attempts)
        deadline = self._clock.now() + _LETTING_GO_SECONDS
        with contextlib.suppress(CouldNotRun):
            while self._clock.now() < deadline and any(
                p.serial == serial for p in await self._server.phones()
            ):
                await self._clock.sleep(0.05)

    async def _seek(self, known: KnownPhone) -> None:
        async def dial() -> str:
            if known not in await known_phones():  # Asked within the attempt, where `forget` cannot miss it.
                raise _forgotten(known.serial)
            return (await reconnect(self._server, known, self._clock)).serial

        pause = _SHORTEST_PAUSE
        while known in await known_phones():
            with contextlib.suppress(TapdeckError):
                serial = await self._attempt(known.serial, dial)
                if serial != known.serial:
                    self._moved(known.serial, serial)
                break
            await self._clock.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
        # A drop that came while this task was finishing would otherwise go unanswered.
        await self._clock.sleep(_SHORTEST_PAUSE)
        self._news.set()

    async def _attempt(self, serial: str, dial: Callable[[], Coroutine[Any, Any, str]]) -> str:
        """It outlives a caller that is cancelled, as adb's own attempt does."""

        async def dial_unless_forgotten() -> str:
            reached = await dial()
            if attempt in self._unwanted:
                await disconnect(self._server, reached)
                raise _forgotten(serial)
            return reached

        if serial in self._forgetting:
            raise _forgotten(serial)
        attempt = asyncio.create_task(dial_unless_forgotten())
        self._dialling[attempt] = serial
        attempt.add_done_callback(self._ended)
        return await asyncio.shield(attempt)

    def _attempts_at(self, serial: str) -> list[asyncio.Task[str]]:
        return [attempt for attempt, dialled in self._dialling.items() if dialled == serial]

    def _ended(self, attempt: asyncio.Task[str]) -> None:
        del self._dialling[attempt]
        self._unwanted.discard(attempt)
        if not attempt.cancelled():
            attempt.exception()  # Its caller may have left.


def _forgotten(serial: str) -> CouldNotRun:
    return CouldNotRun(tr("{serial} is disconnected and forgotten.", serial=serial))
