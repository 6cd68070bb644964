"""Shares this computer's phones among pytest workers."""

import asyncio
import contextlib
import os
import time
from collections.abc import Iterator

from console_app.device.adb_server import AdbServer
from console_app.device.base import is_practice
from console_app.device.lock import DriverLock
from console_app.errors import CouldNotRun

_POLL = 0.2
_PATIENCE = 3600


@contextlib.contextmanager
def claimed(named: list[str]) -> Iterator[str]:
    """Each worker keeps to a phone of its own. With more workers than phones, they take turns."""
    serials = _usable(named or list(filter(None, [os.environ.get("ANDROID_SERIAL")])))
    own = int(os.environ.get("PYTEST_XDIST_WORKER", "").removeprefix("gw") or 0) % len(serials)
    deadline = time.monotonic() + _PATIENCE
    while True:
        for serial in serials[own:] + serials[:own]:
            lock = DriverLock(
                serial, None if is_practice(serial) else f"pytest {AdbServer().lock_name(serial)}"
            )
            try:
                lock.acquire()
            except CouldNotRun:
                if time.monotonic() > deadline:
                    raise
                continue
            try:
                yield serial
            finally:
                lock.release()
            return
        time.sleep(_POLL)


def _usable(named: list[str]) -> list[str]:
    """Phones that are named but attached to another host are that host's workers' to use."""
    if named and all(map(is_practice, named)):
        return named
    ready = sorted(phone.serial for phone in asyncio.run(AdbServer().phones()) if not phone.problem)
    if usable := [s for s in named if s in ready or is_practice(s)] if named else ready:
        return usable
    raise CouldNotRun("No phone is ready on this computer. Attach one, or pass --tapdeck-device practice.")
