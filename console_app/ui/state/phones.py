"""Follows the attached phones, and keeps the chosen one connected."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from console_app.clock import Clock
from console_app.device.adb import AdbServer, Listing
from console_app.device.base import PRACTICE, PRACTICE_NAMES, Device, is_practice
from console_app.device.connect import connect
from console_app.device.lock import DriverLock
from console_app.errors import CouldNotRun, TapdeckError
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks


class Phones(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, tasks: Tasks, clock: Clock) -> None:
        super().__init__()
        self._preferences = preferences
        self._tasks = tasks
        self._clock = clock
        self._practice: dict[str, Device] = {}
        self._switching: asyncio.Task[None] | None = None
        self._picked = bool(os.environ.get("ANDROID_SERIAL"))
        self.serial = os.environ.get("ANDROID_SERIAL") or PRACTICE
        self.attached: list[Listing] = []
        #: Why phones cannot be listed.
        self.adb_problem = ""
        self.device: Device | None = None
        #: Why the chosen phone is not connected. With no device and no problem, it is being connected.
        self.problem = ""
        #: Whether a run is using the phone, which must then not be swapped.
        self.in_use: Callable[[], bool] = lambda: False

    @property
    def listing(self) -> Listing | None:
        return next((phone for phone in self.attached if phone.serial == self.serial), None)

    @property
    def name(self) -> str:
        return self.listing.name if self.listing else PRACTICE_NAMES.get(self.serial, self.serial)

    @property
    def simulated(self) -> bool:
        return is_practice(self.serial)

    def start(self) -> None:
        self._switch(self.serial)
        self._tasks.start(self._follow())

    def pick(self, serial: str) -> None:
        """The operator's choice, which also serves to connect again."""
        self._picked = True
        if serial != self.serial or not self.simulated:
            self._switch(serial)

    def install(self, apk: Path) -> None:
        self._tasks.start(self._install(apk))

    async def _install(self, apk: Path) -> None:
        device = await self.ready()
        if device is None or self.in_use():
            raise CouldNotRun(self.problem or "A run has the phone. Stop it, and then install.")
        lock = DriverLock(device.name, device.lock_name)
        lock.acquire()
        try:
            self._tasks.told.emit(f"Installing {apk.name} on {device.name}…")
            package = await device.manager.install(apk)
            version = await device.manager.version(package)
        finally:
            lock.release()
        self._tasks.told.emit(f"Installed {package or apk.name} {version}".strip() + ".")

    async def ready(self) -> Device | None:
        while self._switching and not self._switching.done():
            await asyncio.wait([self._switching])
        return self.device

    async def close(self) -> None:
        for device in {self.device, *self._practice.values()}:
            if device:
                await device.close()

    def reconsider(self) -> None:
        """Act on what is attached now."""
        ready = [phone.serial for phone in self.attached if not phone.problem]
        if self.simulated:
            # Until the operator has chosen, a real phone is what they came for.
            if ready and not self._picked and not self.in_use():
                self._picked = True
                self._switch(ready[0])
        elif (self.serial in ready) == bool(self.problem) or (self.listing and self.listing.problem):
            self._switch(self.serial)
        self.changed.emit()

    async def _follow(self) -> None:
        async for found in AdbServer().follow(self._clock):
            now = ([], str(found)) if isinstance(found, TapdeckError) else (found, "")
            if now != (self.attached, self.adb_problem):
                self.attached, self.adb_problem = now
                self.reconsider()

    def _switch(self, serial: str) -> None:
        if self._switching:
            self._switching.cancel()
        old, self.device = self.device, None
        self.serial, self.problem = serial, ""
        closing = self._tasks.start(_close(old)) if old and not is_practice(old.serial) else None
        self._switching = self._tasks.start(self._connect(serial, closing))
        self.changed.emit()

    async def _connect(self, serial: str, closing: asyncio.Task[None] | None) -> None:
        if closing:
            await asyncio.wait([closing])
        try:
            kept = self._practice.get(serial)
            self.device = kept or await connect(serial, self._preferences.settings, self._clock)
        except TapdeckError as error:
            self.problem = str(error)
        self.changed.emit()
        if is_practice(serial) and self.device:
            self._practice[serial] = self.device
            await self.device.frame()


async def _close(device: Device) -> None:
    # Even while the window closes, the phone's setting must be put back.
    closing = asyncio.ensure_future(device.close())
    try:
        await asyncio.shield(closing)
    finally:
        await asyncio.wait([closing])
