"""The practice phone's own small log, in the manner of logcat. What is typed never goes into it."""

from collections import deque
from collections.abc import Callable

from console_app.device.manager import LOG_LINES


class Log:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._began = now()
        self._lines: deque[tuple[int, str]] = deque(maxlen=LOG_LINES)
        self.written = 0

    def write(self, tag: str, text: str) -> None:
        self._lines.append((self.written, f"{self._now() - self._began:9.3f} I {tag}: {text}"))
        self.written += 1

    def since(self, written: int) -> list[str]:
        return [line for number, line in self._lines.copy() if number >= written]
