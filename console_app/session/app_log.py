"""The app's part of the device log: as it is written, and as a session leaves it."""

import asyncio
import contextlib
from collections import Counter, deque

from console_app.device.base import LOG_LINES, Device
from console_app.errors import TapdeckError
from console_app.screen.hierarchy import SYSTEM_UI
from console_app.screen.same_screen import is_launcher
from console_app.session.log import SessionLog
from console_app.session.results import RunResult
from console_app.session.secrets import known_secrets
from console_app.store.masking import scrubbing
from tapdeck_agents.language import tr

KEPT_LINES = 2000
#: A phone that has gone must not hold up a session's end.
_PATIENCE = 3.0


def is_app(package: str) -> bool:
    return package not in ("", "android", SYSTEM_UI) and not is_launcher(package)


async def keep_app_log(device: Device, log: SessionLog, mark: str, result: RunResult, *, video: bool) -> None:
    """Note the app that the session saw most, and its last lines. A failed case has done so already."""
    session = log.session
    # An app may log anything, so a run that went well keeps none. A recording is often made to show a fault.
    went_well = result.status == "passed" or (result.status == "done" and session.kind != "recording")
    unwanted = (went_well or result.status == "stopped") and not (video or session.crashes)
    if unwanted or result.reason == "phone":
        return
    shown = [screen.app for screen in reversed(log.screens.values()) if is_app(screen.app)]
    session.app = session.app or max(shown, key=Counter(shown).__getitem__, default="")
    if session.app and mark and not session.phone_log:
        with contextlib.suppress(TapdeckError, TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                session.app_version = session.app_version or await device.manager.version(session.app)
                session.phone_log = (await device.manager.log_since(mark, session.app)).text


class LiveLog:
    """Follows the log of the app in front. It stays with one that has gone, since that may have crashed."""

    def __init__(self) -> None:
        self.app = ""
        self._serial = ""
        self._mark = ""
        self._last: list[str] = []
        self._secrets: list[str] = []
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)

    async def read(self, device: Device) -> bool:
        """Whether there is anything new, or a new secret to hide. Raises TapdeckError."""
        if self._serial != device.serial:
            self.app, self._mark = "", ""  # One phone's mark means nothing to another.
        self._serial, manager = device.serial, device.manager
        # Taken first, so that two reads overlap and no line falls between them.
        following = await manager.mark()
        front = await device.foreground()
        self.app = front if is_app(front) else self.app
        lines = (await manager.log_since(self._mark, self.app)).text.splitlines() if self._mark else []
        seen = next(n for n in range(len(lines), -1, -1) if not n or self._last[-n:] == lines[:n])
        if len(lines) >= LOG_LINES and not seen:
            self._lines.append(
                tr("… The app wrote faster than its log was read, so lines may be missing here.")
            )
        self._lines += lines[seen:]
        self._mark, self._last = following, lines
        hidden, self._secrets = self._secrets, known_secrets().names
        return len(lines) > seen or hidden != self._secrets

    def clear(self) -> None:
        self._lines.clear()

    async def text(self) -> str:
        """Masked anew each time, since a value may become a secret after it was logged."""
        return await asyncio.to_thread(scrubbing(known_secrets().mask), "\n".join(self._lines))
