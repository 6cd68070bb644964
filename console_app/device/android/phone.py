"""An Android phone as a device: scrcpy where it runs, stock commands where it does not."""

import asyncio
import contextlib
import statistics
from collections import deque

from console_app.clock import Clock
from console_app.config.settings import Video
from console_app.device.adb import Adb
from console_app.device.android.automator import Automator
from console_app.device.android.inspector import Inspector
from console_app.device.android.keys import KEYCODES
from console_app.device.android.manager import AndroidManager
from console_app.device.android.packages import list_packages, start_package
from console_app.device.android.screen import PhoneScreen
from console_app.device.android.screencap import NoPicture, screencap
from console_app.device.android.shell_input import REFUSED, ShellInput
from console_app.device.android.windows import keyboard_shown, read_windows
from console_app.device.base import App, Device, Inspection, Phase
from console_app.device.frames import Frame, Size
from console_app.device.scrcpy.controller import Controller
from console_app.device.scrcpy.server import list_apps
from console_app.errors import CouldNotRun
from tapdeck_agents.language import tr


class AndroidPhone(Device):
    def __init__(self, adb: Adb, name: str, video: Video, clock: Clock) -> None:
        super().__init__(adb.serial, name)
        self.lock_name = adb.server.lock_name(adb.serial)
        self.manager = AndroidManager(adb, name)
        self._adb = adb
        self._clock = clock
        self._screen = PhoneScreen(adb, video, self.feed, clock)
        self._automator = Automator(adb, clock)
        self._inspector = Inspector(adb, self._automator)
        self._shell = ShellInput(adb, self._display, self._automator.set_clipboard, clock)
        self._finger: Controller | ShellInput = self._shell
        self._round_trips: deque[float] = deque(maxlen=3)
        self._apps: list[App] = []

    async def open(self) -> None:
        await self._time_link()
        await self._screen.open()
        with contextlib.suppress(NoPicture):
            await self._inspector.measure((await self.frame()).size)

    async def release_tree(self) -> None:
        await self._automator.release()

    async def close(self) -> None:
        await self._automator.close()
        await self._screen.close()

    @property
    def mode(self) -> str:
        return (
            f"scrcpy {self._screen.file.version}" if self._screen.link and self._screen.file else "screencap"
        )

    @property
    def notice(self) -> str:
        if link := self._screen.link:
            return tr(REFUSED) if link.server.refused else ""
        return tr("Using screencap and input, which are slow. {problem}", problem=self._screen.problem)

    async def frame(self, *, fresh: bool = False) -> Frame:
        return await self._screen.frame(fresh=fresh)

    async def screenshot(self) -> Frame:
        return await screencap(self._adb)

    async def inspect(self) -> Inspection:
        await self._inspector.measure((self.feed.latest or await self.frame()).size)
        found, _ = await asyncio.gather(self._inspector.inspect(), self._time_link())
        return found

    async def foreground(self) -> str:
        return (await read_windows(self._adb)).app

    async def keyboard_shown(self) -> bool:
        return await keyboard_shown(self._adb)

    async def touch(self, phase: Phase, x: int, y: int, *, landscape: bool) -> None:
        if phase == "down":
            self._finger = self._input  # Half a gesture must not go another way if the link drops.
        await self._finger.touch(phase, x, y, landscape=landscape)

    async def scroll(self, x: int, y: int, right: float, up: float) -> None:
        await self._input.scroll(x, y, right, up)

    async def press(self, key: str) -> None:
        await self._input.press(KEYCODES[key])

    async def paste(self, text: str) -> bool:
        return await self._input.paste(text)

    async def type_keys(self, text: str) -> None:
        await self._input.type_keys(text)

    async def clear_clipboard(self) -> None:
        await self._input.clear_clipboard()

    def check_input(self) -> None:
        if (link := self._screen.link) and link.server.refused:
            raise CouldNotRun(tr(REFUSED))

    async def apps(self, *, refresh: bool = False) -> list[App]:
        if refresh or not self._apps:
            named = await list_apps(self._adb, self._screen.file) if self._screen.file else []
            self._apps = named or await list_packages(self._adb)
        return self._apps

    async def launch(self, package: str) -> None:
        if link := self._screen.link:
            await link.controller.launch(package)
        else:
            await start_package(self._adb, package)

    @property
    def _input(self) -> Controller | ShellInput:
        return self._screen.link.controller if self._screen.link else self._shell

    def _display(self) -> Size:
        short, long = sorted(self._inspector.display)
        if not short:
            raise CouldNotRun(tr("The phone has given no picture yet, so there is nothing to aim at."))
        return (long, short) if self.feed.latest and self.feed.latest.landscape else (short, long)

    async def _time_link(self) -> None:
        self._round_trips.append(await self._adb.round_trip(self._clock))
        self.lag = statistics.median(self._round_trips)
