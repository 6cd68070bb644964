"""The window's message, which floats above the views so that it moves no control."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.text import Notice
from tapdeck_agents.language import tr

_WIDEST = 1200
_GAP = 8


class Banner(Notice):
    """A notice along the bottom of the window, over the status bar, where there is nothing to click."""

    def __init__(self, over: QWidget) -> None:
        dismiss = Button("", lambda: self.set(""), kind="quiet", icon="close")
        dismiss.setAccessibleName(tr("Dismiss", "notice"))
        super().__init__(dismiss)
        dismiss.setStyleSheet("min-height: 24px")
        if layout := self.layout():
            layout.setContentsMargins(10, 1, 4, 1)
        self._over = over
        self.setParent(over.window())
        self.hide()
        over.installEventFilter(self)

    def set(self, text: str, tone: str = "edited") -> None:
        super().set(text, tone)
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        window = self.window()
        words = self.label.fontMetrics().horizontalAdvance(self.label.text())
        width = min(_WIDEST, words + 104, self._over.width() - 2 * _GAP)
        height = self.heightForWidth(width)
        self.setGeometry((window.width() - width) // 2, window.height() - height - 2, width, height)
        self.raise_()
