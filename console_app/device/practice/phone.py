"""The practice phone as a Device."""

import asyncio
import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from console_app.clock import Clock
from console_app.device.apk import apk_package
from console_app.device.base import (
    LOG_LINES,
    PRACTICE,
    PRACTICE_NAMES,
    PRACTICE_V2,
    App,
    AppManager,
    Crash,
    Device,
    Inspection,
    Phase,
    PhoneLog,
)
from console_app.device.practice.system import PracticeSystem
from console_app.device.state import Mode, PhoneState
from console_app.errors import ActionFailed
from console_app.screen.frames import Frame, StillFrame, to_pixels
from console_app.screen.hierarchy import HollowTree, read_tree
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr


class PracticeManager(AppManager):
    """The practice phone's apps and its log."""

    def __init__(self, system: PracticeSystem, name: str, show: Callable[[], None]) -> None:
        """`show` is called when the screen may have changed."""
        self._system = system
        self._name = name
        self._show = show
        #: What each app was last told. None of them asks for a permission, so nothing else comes of it.
        self.permissions: dict[str, dict[str, str]] = {}

    async def installed(self, package: str) -> bool:
        return self._system.spec(package) is not None

    async def version(self, package: str) -> str:
        spec = self._system.spec(package)
        return f"{spec.version} ({spec.build})" if spec else ""

    async def describe_phone(self) -> str:
        return tr("{name}, simulated", name=self._name)

    async def start(self, package: str, arguments: Mapping[str, str | float]) -> None:
        """None of its apps takes an argument."""
        if not self._system.launch(package):
            raise ActionFailed(tr("The practice phone has no app called {package}.", package=quoted(package)))
        self._show()

    async def stop(self, package: str) -> None:
        self._system.stop(package)
        self._show()

    async def kill(self, package: str) -> None:
        # The app in front is spared, and no other has screens to lose.
        if package != self._system.foreground:
            self._system.stop(package)

    async def clear(self, package: str) -> None:
        if not self._system.clear(package):
            packages = ", ".join(app.package for app in self._system.apps())
            raise ActionFailed(
                tr(
                    "The practice phone has no app called {package}. It has {apps}.",
                    package=quoted(package),
                    apps=packages,
                )
            )
        self.permissions.pop(package, None)
        self._show()

    async def set_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        if await self.installed(package):
            kept = {} if "all" in permissions else self.permissions.get(package, {})
            self.permissions[package] = kept | dict(permissions)

    async def open_link(self, url: str, *, browser: bool = False) -> str:
        # With no browser installed, a link goes to whichever app takes it, as on Android.
        if not self._system.open_link(url):
            raise ActionFailed(
                tr(
                    "No app on the practice phone opens {url}, and it has no browser. Try shop://cart.",
                    url=quoted(url),
                )
            )
        self._show()
        return self._system.foreground

    async def install(self, apk: Path) -> str:
        await asyncio.to_thread(apk_package, apk)
        raise ActionFailed(
            tr(
                "The practice phone is simulated and cannot install {name}. Use a real phone or an emulator.",
                name=apk.name,
            )
        )

    async def mark(self) -> str:
        return str(self._system.log.written)

    async def log_since(self, mark: str, package: str) -> PhoneLog:
        lines = self._system.log.since(int(mark) if mark.isdecimal() else 0)
        return PhoneLog("\n".join(lines[-LOG_LINES:]))

    async def crashes_since(self, mark: str) -> list[Crash]:
        """Its apps never crash."""
        return []

    async def require_logging(self) -> None:
        return


class PracticeSettings(PhoneState):
    """The practice phone has a dark mode. It has no radio, sensor or gallery, and is always upright."""

    def __init__(self, system: PracticeSystem, show: Callable[[], None]) -> None:
        self._system = system
        self._show = show
        self._was_dark: bool | None = None

    async def is_on(self, mode: Mode) -> bool:
        return mode == "dark" and self._system.dark

    async def switch(self, mode: Mode, on: bool) -> None:
        if mode == "dark":
            self._was_dark = self._system.dark if self._was_dark is None else self._was_dark
            self._system.set_dark(on)
            self._show()
        elif on:
            await super().switch(mode, on)

    async def set_orientation(self, turns: int) -> None:
        if turns:
            await super().set_orientation(turns)

    async def set_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        """None of its apps asks for one, and Android too passes over those that an app does not ask for."""

    async def put_back(self) -> str:
        if self._was_dark is not None and not self.kept:
            await self.switch("dark", self._was_dark)
            self._was_dark = None
        return ""


_FRAME_TIME = 1 / 30
_SERIALS = {1: PRACTICE, 2: PRACTICE_V2}


class PracticePhone(Device):
    """The built-in, simulated phone."""

    def __init__(self, clock: Clock, *, version: int = 1) -> None:
        """`version` is the release of its shop."""
        serial = _SERIALS[version]
        super().__init__(serial, tr(PRACTICE_NAMES[serial]))
        self.system = PracticeSystem(clock.now, version=version)
        self.manager = PracticeManager(self.system, self.name, self._show)
        self.state = PracticeSettings(self.system, self._show)
        self._clock = clock
        self._drawing = threading.Lock()
        self._drawn: tuple[Hashable, Frame] | None = None
        self._filming: asyncio.Task[None] | None = None

    @property
    def mode(self) -> str:
        return tr("Simulated")

    async def frame(self, *, fresh: bool = False) -> Frame:
        frame = self._current() or await asyncio.to_thread(self._draw)
        # Another caller may have drawn a newer one meanwhile, and the feed must not go back in time.
        if self._drawn and frame is self._drawn[1] and frame is not self.feed.latest:
            self.feed.publish(frame)
        return frame

    async def inspect(self) -> Inspection:
        app = self.system.foreground
        toasts = tuple(dict.fromkeys(toast.text for toast in self.system.toasts.recent()))
        try:
            return Inspection(app, read_tree(self.system.xml(), self.system.size, app=app), toasts=toasts)
        except HollowTree as reason:
            return Inspection(app, no_tree=str(reason), toasts=toasts, hollow=True)

    async def foreground(self) -> str:
        return self.system.foreground

    async def touch(self, phase: Phase, x: int, y: int, *, landscape: bool) -> None:
        self.system.touch(phase, *to_pixels(x, y, self.system.size))
        self._show()

    async def scroll(self, x: int, y: int, right: float, up: float) -> None:
        self.system.scroll(*to_pixels(x, y, self.system.size), right, up)
        self._show()

    async def press(self, key: str) -> None:
        self.system.press(key)
        self._show()

    async def paste(self, text: str) -> bool:
        await self.type_keys(text)
        return True

    async def type_keys(self, text: str) -> None:
        self.system.insert(text)
        self._show()

    async def apps(self, *, refresh: bool = False) -> list[App]:
        return self.system.apps()

    async def launch(self, package: str) -> None:
        if not self.system.launch(package):
            names = ", ".join(app.name for app in self.system.apps())
            raise ActionFailed(
                tr(
                    "The practice phone has no app called {package}. It has {apps}.",
                    package=package,
                    apps=names,
                )
            )
        self._show()

    async def close(self) -> None:
        if self._filming and self._filming.cancel():
            await asyncio.wait([self._filming])

    def snapshot(self) -> dict[str, Any]:
        return self.system.snapshot()

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.system.restore(snapshot)
        with suppress(RuntimeError):  # With no loop running, the next call of frame() shows it.
            self._show()

    def _current(self) -> Frame | None:
        drawn = self._drawn
        return drawn[1] if drawn and drawn[0] == self.system.revision() else None

    def _draw(self) -> Frame:
        with self._drawing:
            if frame := self._current():
                return frame
            # The revision is read first: a change during the drawing then costs a redraw, not a stale frame.
            self._drawn = self.system.revision(), StillFrame(self.system.picture())
            return self._drawn[1]

    def _show(self) -> None:
        if self.feed.watched and (self._filming is None or self._filming.done()):
            self._filming = asyncio.get_running_loop().create_task(self._film())

    async def _film(self) -> None:
        while self.feed.watched:
            began = self._clock.now()
            frame = await self.frame()
            await self._clock.sleep(max(0.0, began + _FRAME_TIME - self._clock.now()))
            # A toast goes by itself, with no input to start the filming again.
            if not self.system.toasts.showing and frame is self._current():
                return
