"""The practice phone itself: takes input in pixels from any thread, and gives pictures, trees and a log."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from math import dist
from typing import Any, NamedTuple

from PIL import Image

from console_app.device.base import LOG_LINES, TOAST_SECONDS, App, Phase
from console_app.device.practice.language import AppSpec, shipped_apps
from console_app.device.practice.layout import lay_out
from console_app.device.practice.painter import paint, paint_over, slide
from console_app.device.practice.state import LAUNCHER, OpenPage, PracticeState
from console_app.device.practice.views import SIZE, WIDTH, Rect, Scene, ShapeMark, TextMark, View, dump
from tapdeck_agents.describe import join_surrogates


class PracticeLog:
    """The practice phone's own log, in the manner of logcat. What is typed never goes into it."""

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


#: Android's short toast.
_SHOWN_SECONDS = 2.0
#: Above the tallest footer, so that it hides no button.
_STRIP = Rect(0, 1620, WIDTH, 1740)


class Toast(NamedTuple):
    """One toast of the practice phone."""

    number: int
    began: float
    text: str


class ToastQueue:
    """The practice phone's toasts, and when each was shown."""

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
    label = TextMark(box.inset(40, 0, 40, 0), "#ffffff", text, 42, align="center")
    return View(box, "Toast", marks=(ShapeMark(box, "#33373f", box.height // 2), label))


_TRANSITION = 0.2
_LONG_PRESS = 0.5
#: Pixels a finger may wander and still be tapping.
_SLOP = 24
_NOTCH = 170


class _Transition(NamedTuple):
    old: Scene
    direction: int
    began: float


@dataclass
class _Finger:
    page: OpenPage
    landed: tuple[float, float]
    began: float
    last_y: float
    dragging: bool = False


class PracticeSystem:
    """The practice phone's operating system. Any thread may call it."""

    size = SIZE

    def __init__(self, now: Callable[[], float], *, version: int = 1, extra: Iterable[AppSpec] = ()) -> None:
        """`extra` apps are installed too, each replacing any shipped app that has its package."""
        self._now = now
        self._lock = threading.Lock()
        self.log = PracticeLog(now)
        self.toasts = ToastQueue(now)
        self._state = PracticeState((*shipped_apps(version), *extra), self._toast)
        self._scene = lay_out(self._state)
        self._changes = 0
        self._transition: _Transition | None = None
        self._finger: _Finger | None = None
        self._still = lru_cache(maxsize=2)(paint)  # A transition needs two.

    @property
    def foreground(self) -> str:
        return self._scene.package

    @property
    def dark(self) -> bool:
        return self._state.dark

    def set_dark(self, on: bool) -> None:
        """As the switch in its Settings does."""
        with self._changing() as state:
            state.set_dark(on)

    def apps(self) -> list[App]:
        return [App(row["id"], row["name"]) for row in self._state.installed]

    def launch(self, package: str) -> bool:
        with self._changing() as state:
            if package in state.specs:
                state.launch(package)
            return package in state.specs

    def spec(self, package: str) -> AppSpec | None:
        return self._state.specs.get(package)

    def stop(self, package: str) -> None:
        with self._changing() as state:
            if package in state.specs:
                self.log.write("ActivityManager", f"Stopped {package}")
                state.stop(package)

    def clear(self, package: str) -> bool:
        with self._changing() as state:
            if package in state.specs:
                self.log.write("ActivityManager", f"Cleared the data of {package}")
                state.clear(package)
            return package in state.specs

    def open_link(self, url: str) -> bool:
        with self._changing() as state:
            return state.follow(url)

    def touch(self, phase: Phase, x: float, y: float) -> None:
        with self._changing() as state:
            if phase == "down":
                self._finger = _Finger(state.page, (x, y), self._now(), y)
                return
            finger = self._finger
            if phase != "move":
                self._finger = None
            if phase == "cancel" or finger is None or finger.page is not state.page:
                return
            finger.dragging |= dist(finger.landed, (x, y)) > _SLOP
            if finger.dragging:
                self._scroll(*finger.landed, round(finger.last_y) - round(y))
                finger.last_y = y
            elif phase == "up":
                self._tap(*finger.landed, long=self._now() - finger.began >= _LONG_PRESS)

    def scroll(self, x: float, y: float, right: float, up: float) -> None:
        """Nothing here scrolls sideways."""
        with self._changing():
            self._scroll(x, y, round(-up * _NOTCH))

    def press(self, key: str) -> None:
        with self._changing() as state:
            match key, state.focused:
                case "back", _:
                    state.back()
                case "home", _:
                    state.launch(LAUNCHER)
                case "recents", _:
                    state.launch(LAUNCHER)
                    state.open("recents", {})
                case "backspace", _:
                    state.edit(erase=True)
                case "enter", field if field and field.tap:
                    state.run(field.tap, state.scope(state.page))
                case "enter", field if field and field.lines > 1:
                    state.edit(append="\n")
                case "tab", _:
                    state.focus_next()
                case "enter", field if field:
                    state.focus_next()

    def insert(self, text: str) -> None:
        # Half of a surrogate pair could be neither drawn nor stored.
        whole = join_surrogates(text)
        with self._changing() as state:
            state.edit(append=whole)

    def picture(self) -> Image.Image:
        """It may be given out again, so draw only on a copy."""
        with self._lock:
            scene, transition, progress = self._scene, self._transition, self._progress()
        if transition and progress < 1:
            image = slide(self._still(transition.old), self._still(scene), transition.direction, progress)
        else:
            image = self._still(scene)
        if toast := self.toasts.showing:
            image = image.copy()
            paint_over(image, toast_view(toast))
        return image

    def revision(self) -> Hashable:
        """Equal values mean an identical picture."""
        with self._lock:
            return self._changes, self._progress(), self.toasts.showing

    def xml(self) -> str:
        scene = self._scene
        return dump(scene, canvas=self._state.specs[scene.package].canvas)

    def snapshot(self) -> dict[str, Any]:
        with self._lock:
            return self._state.snapshot()

    def restore(self, snapshot: dict[str, Any]) -> None:
        with self._lock:
            self._state.restore(snapshot)
            self.toasts.forget()
            self._scene, self._transition = lay_out(self._state), None
            self._changes += 1

    @contextmanager
    def _changing(self) -> Iterator[PracticeState]:
        """Hold the lock, then lay the screen out again and slide to it if it is another one."""
        with self._lock:
            state, old = self._state, self._scene
            depth = len(state.pages)
            yield state
            self._scene = new = lay_out(state)
            if new == old:
                return
            self._changes += 1
            if (new.package, new.window.id) != (old.package, old.window.id):
                self.log.write("ActivityManager", f"Displayed {new.package}/{new.window.id}")
            if _place(new) != _place(old):
                same_app = new.package == old.package
                leaving = len(state.pages) < depth if same_app else new.package == LAUNCHER
                self._transition = _Transition(old, -1 if leaving else 1, self._now())

    def _toast(self, text: str) -> None:
        self.toasts.show(text)
        self.log.write("Toast", text)

    def _progress(self) -> float:
        if self._transition is None:
            return 1.0
        return min(1.0, round((self._now() - self._transition.began) / _TRANSITION, 6))

    def _scroll(self, x: float, y: float, pixels: int) -> None:
        if any(view.reach for view in self._scene.window.under(x, y)):
            self._state.page.scroll += pixels

    def _tap(self, x: float, y: float, *, long: bool) -> None:
        views = list(self._scene.window.under(x, y))
        # As on Android, a long press on something that has no use for one is a tap.
        if react := next(filter(None, ((long and view.hold) or view.tap for view in views)), None):
            react()
        elif self._scene.behind and not views:
            self._state.back()


def _place(scene: Scene) -> tuple[str, str]:
    """The app and its screen, leaving out any dialog."""
    return scene.package, (scene.behind[0] if scene.behind else scene.window).id
