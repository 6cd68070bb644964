"""Scales the newest frame to the widget's size on its own thread, and skips any it has no time for."""

import threading
import time

from PySide6.QtCore import QObject, Signal

from console_app.device.frames import Feed, Frame, Pixels, Size

#: While frames come faster than this, they are scaled roughly. The last one is then scaled again, well.
_AT_REST = 0.06


def fitted(picture: Size, room: Size) -> Size:
    """Even, since FFmpeg takes a path three times as slow for an odd side."""
    scale = min(room[0] / picture[0], room[1] / picture[1])
    return max(2, round(picture[0] * scale) // 2 * 2), max(2, round(picture[1] * scale) // 2 * 2)


class Scaler(QObject):
    ready = Signal()

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        #: The newest frame, and its pixels at the size last asked for.
        self.result: tuple[Frame, Pixels] | None = None
        self._feed = feed
        self._room: Size | None = None
        self._wake = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="tapdeck-scaler", daemon=True)
        self._thread.start()
        feed.watch(self._wake.set)

    def fit(self, room: Size | None) -> None:
        """In device pixels. None while nobody can see it."""
        self._room = room
        self._wake.set()

    def close(self) -> None:
        self._feed.unwatch(self._wake.set)
        self._closed = True
        self._wake.set()
        self._thread.join()

    def _run(self) -> None:
        rough, last = False, 0.0
        while True:
            woken = self._wake.wait(_AT_REST if rough else None)
            if woken:
                self._wake.clear()
            if self._closed:
                return
            frame, room, earlier, last = self._feed.latest, self._room, last, time.monotonic()
            rough = bool(frame and room and frame.streamed and woken and last - earlier < _AT_REST)
            if frame and room:
                self.result = frame, (frame.glimpse if rough else frame.scaled)(fitted(frame.size, room))
                self.ready.emit()
