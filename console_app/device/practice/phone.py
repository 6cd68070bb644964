"""The practice phone as a Device."""

import asyncio
import threading
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from console_app.clock import Clock
from console_app.device.base import PRACTICE, PRACTICE_NAMES, PRACTICE_V2, App, Device, Inspection, Phase
from console_app.device.frames import Frame, StillFrame, to_pixels
from console_app.device.practice.manager import PracticeManager
from console_app.device.practice.system import PracticeSystem
from console_app.device.tree_xml import read_tree
from console_app.errors import ActionFailed
from tapdeck_agents.language import tr

_FRAME_TIME = 1 / 30
_SERIALS = {1: PRACTICE, 2: PRACTICE_V2}


class PracticePhone(Device):
    def __init__(self, clock: Clock, *, version: int = 1) -> None:
        """`version` is the release of its shop."""
        serial = _SERIALS[version]
        super().__init__(serial, tr(PRACTICE_NAMES[serial]))
        self.system = PracticeSystem(clock.now, version=version)
        self.manager = PracticeManager(self.system, self.name, self._show)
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
        return Inspection(app, read_tree(self.system.xml(), self.system.size, app=app), toasts=toasts)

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
