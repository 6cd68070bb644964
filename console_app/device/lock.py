"""One driver for each phone, across processes."""

import hashlib
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout

from console_app.errors import CouldNotRun
from tapdeck_agents.language import tr


class DriverLock:
    """The system frees it when its process dies, so a crash leaves no phone locked."""

    def __init__(self, name: str, lock_name: str | None) -> None:
        """`lock_name` is None for a phone that lives inside this process."""
        self._name = name
        self._lock: FileLock | None = None
        if lock_name is not None:
            # Not under TAPDECK_HOME: two data folders, or two users, can share one phone.
            digest = hashlib.sha256(lock_name.encode()).hexdigest()[:24]
            path = Path(tempfile.gettempdir()) / f"tapdeck-phone-{digest}.lock"
            self._lock = FileLock(path, blocking=False, thread_local=False, mode=0o666)

    def acquire(self) -> None:
        try:
            if self._lock:
                self._lock.acquire()
        except Timeout:
            raise CouldNotRun(
                tr("Another Tapdeck run is driving {name}. Wait for it to end, or stop it.", name=self._name)
            ) from None
        except OSError as error:
            raise CouldNotRun(
                tr("Cannot lock {name} ({error}). Check the temporary folder.", name=self._name, error=error)
            ) from error

    def release(self) -> None:
        if self._lock:
            self._lock.release()
