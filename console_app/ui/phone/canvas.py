"""A phone's picture in its bezel, scaled on its own thread, with an action's marks over it."""

import threading
import time

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPainterPath, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from console_app.screen.frames import Feed, Frame, Pixels
from console_app.ui.phone.lettering import Lettering
from console_app.ui.phone.overlay import Markers, paint_marks
from console_app.ui.widgets.theme import colour
from tapdeck_agents.pictures import Size

#: While frames come faster than this, they are scaled roughly. The last one is then scaled again, well.
_AT_REST = 0.06


def fitted(picture: Size, room: Size) -> Size:
    """Even, since FFmpeg takes a path three times as slow for an odd side."""
    scale = min(room[0] / picture[0], room[1] / picture[1])
    return max(2, round(picture[0] * scale) // 2 * 2), max(2, round(picture[1] * scale) // 2 * 2)


class Scaler(QObject):
    """Scales the newest frame on its own thread, and skips any that it has no time for."""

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


BEZEL = 7
_CORNER = 14
_USUAL: Size = (1080, 2400)


class Canvas(QWidget):
    """A phone's picture in its bezel, with an action's markers over it."""

    #: The picture has another size: the phone was turned, or is another phone.
    reshaped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.marks: Markers | None = None
        #: Shown while there is no picture.
        self.placeholder = ""
        self._pixels: Pixels | None = None
        self._scaler: Scaler | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def watch(self, feed: Feed | None) -> None:
        """Must be given None before the widget goes, to end its thread."""
        if self._scaler:
            self._scaler.close()
        self._scaler = Scaler(feed) if feed else None
        self.frame = self._pixels = None
        if self._scaler:
            self._scaler.ready.connect(self._take, Qt.ConnectionType.QueuedConnection)
            self._fit()
        self.update()

    def set_marks(self, marks: Markers | None) -> None:
        if marks != self.marks:
            self.marks = marks
            self.update()

    def width_for(self, height: int) -> int:
        width, tall = self.frame.size if self.frame else _USUAL
        return round((height - 2 * BEZEL) * width / tall) + 2 * BEZEL

    def screen_rect(self) -> QRectF:
        """Where the picture is, on whole device pixels so that it is painted without scaling."""
        ratio = self.devicePixelRatioF()
        width, height = fitted(self.frame.size if self.frame else _USUAL, self._room())
        left, top = (self.width() * ratio - width) // 2, (self.height() * ratio - height) // 2
        return QRectF(left / ratio, top / ratio, width / ratio, height / ratio)

    def bezel_token(self) -> str:
        return "bezel"

    def paintEvent(self, event: QPaintEvent) -> None:
        screen = self.screen_rect()
        with QPainter(self) as painter:
            if pixels := self._pixels:
                painter.drawImage(
                    screen, QImage(pixels.data, *pixels.size, pixels.stride, QImage.Format.Format_RGB32)
                )
            else:
                painter.fillRect(screen, colour("pane"))
                painter.setPen(colour("neutral"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(screen.adjusted(16, 0, -16, 0), flags, self.placeholder)
            # The bezel covers the picture's corners, which is far cheaper than clipping each frame.
            ring = QPainterPath()
            ring.addRoundedRect(
                screen.adjusted(-BEZEL, -BEZEL, BEZEL, BEZEL), _CORNER + BEZEL, _CORNER + BEZEL
            )
            ring.addRoundedRect(screen, _CORNER, _CORNER)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(ring, colour(self.bezel_token()))
            if self.marks and pixels:
                paint_marks(painter, screen, self.marks, Lettering(pixels, screen))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._scaler:
            self._scaler.fit(None)

    def _room(self) -> Size:
        ratio = self.devicePixelRatioF()
        return max(2, int((self.width() - 2 * BEZEL) * ratio)), max(
            2, int((self.height() - 2 * BEZEL) * ratio)
        )

    def _fit(self) -> None:
        if self._scaler and self.isVisible():
            self._scaler.fit(self._room())

    def _take(self) -> None:
        if self._scaler and (result := self._scaler.result):
            was = self.frame.size if self.frame else None
            self.frame, self._pixels = result
            if self.frame.size != was:
                self.reshaped.emit()
                self.update()
            elif self._pixels.size != fitted(self.frame.size, self._room()):
                self._fit()  # The window has moved to a screen of another density.
            self.update(self.screen_rect().toAlignedRect())
