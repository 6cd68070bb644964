"""A phone's picture in its bezel, with an action's marks over it."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPainterPath, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from console_app.device.frames import Feed, Frame, Pixels, Size
from console_app.ui.look.theme import colour
from console_app.ui.phone.overlay import Marks, paint_marks
from console_app.ui.phone.scaler import Scaler, fitted

BEZEL = 7
_CORNER = 14
_USUAL: Size = (1080, 2400)


class Canvas(QWidget):
    #: The picture has another size: the phone was turned, or is another phone.
    reshaped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.marks: Marks | None = None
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

    def set_marks(self, marks: Marks | None) -> None:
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
                paint_marks(painter, screen, self.marks)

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
