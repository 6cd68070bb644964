"""An Android phone as a device: scrcpy where it runs, stock commands where it does not."""

import asyncio
import contextlib
import statistics
from collections import deque
from dataclasses import replace

from console_app.clock import Clock
from console_app.config.settings import Video
from console_app.device.adb import Adb
from console_app.device.android.automator import Automator, restore_emoji
from console_app.device.android.consent import HOW_TO_ALLOW
from console_app.device.android.inspector import (
    Inspector,
    WindowReader,
    clipboard_read_age,
    keyboard_shown,
    numeric_field,
    password_field,
)
from console_app.device.android.keys import KEY_A, KEY_V, KEYCODES
from console_app.device.android.manager import AndroidManager, list_packages, start_package
from console_app.device.android.screen import PhoneScreen
from console_app.device.android.screencap import NoPicture
from console_app.device.android.shell_input import REFUSED, ShellInput, StuckTouchGuard
from console_app.device.android.state import AndroidState
from console_app.device.android.status import TOO_OLD, TOO_OLD_FIX, read_barrier, read_version
from console_app.device.android.tree_server import toast_texts
from console_app.device.base import App, Device, Focus, Inspection, Phase
from console_app.device.scrcpy.controller import Controller
from console_app.device.scrcpy.link import Link
from console_app.device.scrcpy.server import list_apps
from console_app.errors import CouldNotRun
from console_app.screen.frames import Frame
from console_app.screen.hierarchy import SYSTEM_UI
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.pictures import Size
from tapdeck_agents.tree import Tree

_BARRIERS = {
    "dark": tr_noop("The phone's screen is off. Press its power button, unlock it, and try again."),
    "locked": tr_noop("The phone is locked. Unlock it, and try again."),
}
#: How long the video may take to show that the screen had turned before a touch arrived.
_TURN_SECONDS = 5.0
#: Android 12, the first to put the app's name in a toast.
_NAMED_TOASTS_SDK = 31


class AndroidPhone(Device):
    """An Android phone, driven by scrcpy where that runs and by stock commands where it does not."""

    key_interval = 0.075

    def __init__(self, adb: Adb, name: str, video: Video, clock: Clock) -> None:
        super().__init__(adb.serial, name)
        self.lock_name = adb.server.lock_name(adb.serial)
        self.manager = AndroidManager(adb, name)
        self.state: AndroidState = AndroidState(adb, clock)
        self._adb = adb
        self._clock = clock
        self._screen = PhoneScreen(adb, video, self.feed, clock, lambda: self.driven)
        self._automator = Automator(adb, clock)
        self.tree_server = self._automator.consent
        self._windows = WindowReader(adb, clock)
        self._inspector = Inspector(adb, self._automator, self._windows)
        self._finger = StuckTouchGuard(adb, clock)
        self._shell = ShellInput(adb, self._display, self._automator, self._finger, clock)
        self._gesture: Controller | ShellInput = self._shell
        #: The first link that carried input since `input_broke` was asked.
        self._used: Link | None = None
        self._round_trips: deque[float] = deque(maxlen=3)
        self._apps: list[App] = []
        self._closed = False
        self._sdk = 0

    async def open(self) -> None:
        version, _ = await asyncio.gather(read_version(self._adb), self._time_link())
        if version.too_old:
            raise CouldNotRun(f"{tr(TOO_OLD, name=self.name, release=version.release)} {tr(TOO_OLD_FIX)}")
        self._sdk = version.sdk
        await asyncio.gather(self._finger.open(), self._automator.open())
        await self._screen.open()
        with contextlib.suppress(NoPicture):
            await self._inspector.measure((await self.frame()).size)

    async def release_tree(self) -> None:
        await self._automator.release()

    async def close(self) -> None:
        self._closed = True
        await self.state.close()
        try:
            await self._finger.close()
        finally:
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
            video = tr(REFUSED) if link.server.refused else ""
        else:
            video = tr("Using screencap and input, which are slow. {problem}", problem=self._screen.problem)
        return f"{video} {self._automator.notice}".strip()

    @property
    def tree_notice(self) -> str:
        fix = (
            "" if self._automator.consent.allowed else tr("To change that, {allow}.", allow=tr(HOW_TO_ALLOW))
        )
        return f"{self._automator.notice} {fix}".strip()

    @property
    def paste_notice(self) -> str:
        if self._screen.link or self._automator.consent.allowed:
            return ""
        return tr("To paste without scrcpy, {allow}.", allow=tr(HOW_TO_ALLOW))

    async def frame(self, *, fresh: bool = False) -> Frame:
        self._require_open()
        await self._finger.lifted()  # So that no such wait comes between the last look and a touch.
        return await self._screen.frame(fresh=fresh)

    async def screenshot(self) -> Frame:
        return await self._screen.screencap.take()

    async def inspect(self) -> Inspection:
        self._require_open()
        await self._inspector.measure((self.feed.latest or await self.frame()).size)
        found, _ = await asyncio.gather(self._inspector.inspect(), self._time_link())
        # An app that shows its tree is not behind a barrier, so most looks cost no more questions.
        hidden = found.tree is None or found.app == SYSTEM_UI
        barrier = await read_barrier(self._adb) if hidden else None
        self.barrier = tr(_BARRIERS[barrier]) if barrier else ""
        # A dark screen has no focused window either.
        return replace(
            found,
            toasts=await self._toasts(found.app),
            toasts_since=self._automator.listening_since,
            starting=found.starting and not barrier,
        )

    async def restore_emoji(self, tree: Tree) -> Tree:
        return await restore_emoji(self._automator, tree)

    async def focus(self) -> Focus:
        return (await self._windows.read()).focus

    async def foreground(self) -> str:
        return (await self.focus()).app

    async def keyboard_shown(self) -> bool:
        return await keyboard_shown(self._adb)

    async def touch(self, phase: Phase, x: int, y: int, *, landscape: bool) -> None:
        if phase == "down":
            self._gesture = self._input()  # Half a gesture must not go another way if the link drops.
            if link := self._screen.link:
                # The server drops, without a word, a touch that was meant for a video of another size.
                size = link.stream.size
                await self._finger.going_down(
                    lambda: link is not self._screen.link or link.stream.size != size
                )
        down = phase == "move"
        try:
            await self._gesture.touch(phase, x, y, landscape=landscape)
            down = phase in ("down", "move")
        finally:
            if not down and self._gesture is not self._shell:
                self._finger.went_up(_TURN_SECONDS + 2 * self.lag)

    async def scroll(self, x: int, y: int, right: float, up: float) -> None:
        await self._input().scroll(x, y, right, up)

    async def press(self, key: str) -> None:
        await self._input().press(KEYCODES[key])

    async def select_all(self) -> bool:
        return await self._input().press_with_ctrl(KEY_A)

    async def erase(self, before: int, after: int) -> None:
        if before or after:
            await self._input().press(*[KEYCODES["backspace"]] * before, *[KEYCODES["delete"]] * after)

    async def paste(self, text: str) -> bool:
        way = self._input()
        return await way.set_clipboard(text) and await way.press_with_ctrl(KEY_V)

    async def numeric_field(self) -> bool:
        return await numeric_field(self._adb)

    async def password_field(self) -> bool:
        return await password_field(self._adb)

    async def clipboard_read(self, package: str, since: float) -> bool | None:
        age = await clipboard_read_age(self._adb, package) if package else None
        return None if age is None else age <= self._clock.now() - since

    async def type_keys(self, text: str) -> None:
        await self._input().type_keys(text)

    async def clear_clipboard(self) -> None:
        await self._input().set_clipboard("")

    def check_input(self) -> None:
        if (link := self._screen.link) and link.server.refused:
            raise CouldNotRun(tr(REFUSED))

    def input_broke(self) -> bool:
        used, self._used = self._used, None
        return used is not None and used is not self._screen.link

    async def apps(self, *, refresh: bool = False) -> list[App]:
        if refresh or not self._apps:
            named = await list_apps(self._adb, self._screen.file) if self._screen.file else []
            self._apps = named or await list_packages(self._adb)
        return self._apps

    async def launch(self, package: str) -> None:
        if isinstance(way := self._input(), Controller):
            await way.launch(package)
        else:
            await start_package(self._adb, package)

    async def _toasts(self, front: str) -> tuple[str, ...]:
        heard = self._automator.toasts.recent()
        if 0 < self._sdk < _NAMED_TOASTS_SDK or not any(", " in toast for toast in heard):
            return heard
        names = dict(await self.apps())
        return tuple(dict.fromkeys(text for toast in heard for text in toast_texts(toast, names, front)))

    def _require_open(self) -> None:
        """The window connects anew after a drop, while a run may still hold this connection."""
        if self._closed:
            raise self._adb.lost(tr("its connection ended"))

    def _input(self) -> Controller | ShellInput:
        self._require_open()
        self._used = self._used or self._screen.link
        return self._screen.link.controller if self._screen.link else self._shell

    def _display(self) -> Size:
        short, long = sorted(self._inspector.display)
        if not short:
            raise CouldNotRun(tr("The phone has given no picture yet, so there is nothing to aim at."))
        return (long, short) if self.feed.latest and self.feed.latest.landscape else (short, long)

    async def _time_link(self) -> None:
        self._round_trips.append(await self._adb.round_trip(self._clock))
        self.lag = statistics.median(self._round_trips)
