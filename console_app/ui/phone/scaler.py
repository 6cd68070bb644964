"""Scales the newest frame to the widget's size on its own thread, and skips any it has no time for."""

import threading

from PySide6.QtCore import QObject, Signal

from console_app.device.frames import Feed, Frame, Pixels, Size


def fitted(picture: Size, room: Size) -> Size:
    scale = min(room[0] / picture[0], room[1] / picture[1])
    return max(2, round(picture[0] * scale)), max(2, round(picture[1] * scale))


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
        while self._wake.wait():
            self._wake.clear()
            if self._closed:
                return
            frame, room = self._feed.latest, self._room
            if frame and room:
                self.result = frame, frame.scaled(fitted(frame.size, room))
                self.ready.emit()
