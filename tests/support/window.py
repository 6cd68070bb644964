"""Uses the real window as an operator does: with the mouse and the keyboard."""

import asyncio
import contextlib
import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QTextEdit

from console_app.clock import Clock
from console_app.config.settings import update_settings
from console_app.ui.language import apply_language
from console_app.ui.phone.overlay import to_widget
from console_app.ui.window import Window
from tests.support.rig import until

Key = Qt.Key
LEFT = Qt.MouseButton.LeftButton


class Operator:
    def __init__(self, window):
        self.window = window
        self.runs, self.view = window.runs, window.operate
        self.mirror = window.operate.mirror

    @property
    def steps(self):
        return self.view.model.steps

    def words(self, within=None):
        """All the text that can be seen."""
        within = within or self.window
        labels = [label.text() for label in within.findChildren(QLabel) if label.isVisible()]
        return "\n".join(labels + [t.toPlainText() for t in within.findChildren(QTextEdit) if t.isVisible()])

    def dialog(self, kind):
        return next((child for child in self.window.findChildren(kind) if child.isVisible()), None)

    def click(self, button):
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT)

    def press(self, key):
        QTest.keyClick(self.window.focusWidget() or self.window, key)

    def compose(self, text):
        """As an input method commits it."""
        event = QInputMethodEvent()
        event.setCommitString(text)
        QApplication.sendEvent(self.window.focusWidget(), event)

    def instruct(self, text):
        self.view.composer.box.setFocus()
        self.compose(text)
        self.press(Key.Key_Return)

    def drag(self, start, end):
        start, end = (to_widget(point, self.mirror.screen_rect()).toPoint() for point in (start, end))
        QTest.mousePress(self.mirror, LEFT, pos=start)
        if end != start:
            QTest.mouseMove(self.mirror, end)
        QTest.mouseRelease(self.mirror, LEFT, pos=end)

    def tap(self, point):
        self.drag(point, point)

    async def proposal(self, title):
        """Wait until it has been on show long enough to be read."""
        runs, keyboard = self.runs, self.view.keyboard
        await until(lambda: runs.waiting and runs.waiting.review.step.title.startswith(title))
        await until(lambda: runs.waiting and not runs.waiting.automatic and keyboard.proposal_seen)
        await until(lambda: keyboard.armed or keyboard.owner != "proposal")
        return runs.waiting

    async def approve(self, title):
        waiting = await self.proposal(title)
        self.press(Key.Key_Return)
        await until(lambda: self.runs.waiting is not waiting)

    async def ended(self):
        await until(lambda: not self.runs.active, 60)
        return self.runs.progress.session

    async def shot(self, name):
        """With TAPDECK_SHOTS set to a folder, save a picture of the window there."""
        if folder := os.environ.get("TAPDECK_SHOTS"):
            await asyncio.sleep(0.6)
            shown = QApplication.activeModalWidget() or self.dialog(QDialog) or self.window
            shown.grab().save(str(Path(folder) / f"{name}.png"))


@contextlib.asynccontextmanager
async def opened(size=(1280, 720), *, connected=True, **settings):
    update_settings(**{"preview_seconds": 0.05, "language": "en"} | settings)
    window = Window(QApplication.instance(), Clock())
    window.resize(*size)
    window.arrangement.restore()
    window.show()
    window.activateWindow()
    serving = asyncio.ensure_future(window.serve())
    try:
        await until(lambda: window.isActiveWindow() and (window.operate.mirror.frame or not connected))
        yield Operator(window)
    finally:
        if not window.close():  # A test that ends mid-edit leaves its drafts, as a crash would.
            window.hide()
            window.closed.set()
        await serving
        window.deleteLater()
        apply_language(QApplication.instance(), "en")
