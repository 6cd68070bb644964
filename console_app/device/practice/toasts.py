"""The practice phone's toasts: when each was shown, and how one looks."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from console_app.device.base import TOAST_SECONDS
from console_app.device.practice.views import WIDTH, Label, Rect, Shape, View

#: Android's short toast.
_SHOWN_SECONDS = 2.0
#: Above the tallest footer, so that it hides no button.
_STRIP = Rect(0, 1620, WIDTH, 1740)


class Toast(NamedTuple):
    number: int
    began: float
    text: str


class Toasts:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._shown = 0
        self._latest: deque[Toast] = deque(maxlen=16)

    def show(self, text: str) -> None:
        self._shown += 1
        self._latest.append(Toast(self._shown, self._now(), text))

    def forget(self) -> None:
        self._latest.clear()

    def recent(self, seconds: float = TOAST_SECONDS) -> list[Toast]:
        return [toast for toast in self._latest.copy() if self._now() - toast.began < seconds]

    @property
    def showing(self) -> str:
        return toasts[-1].text if (toasts := self.recent(_SHOWN_SECONDS)) else ""


def toast_view(text: str) -> View:
    box = _STRIP.middle(min(WIDTH - 120, 120 + 26 * len(text)), _STRIP.height)
    label = Label(box.inset(40, 0, 40, 0), "#ffffff", text, 42, align="center")
    return View(box, "Toast", marks=(Shape(box, "#33373f", box.height // 2), label))
