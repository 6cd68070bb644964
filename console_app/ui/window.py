"""The main window: it puts the parts together, and decides what a key means."""

import asyncio

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from console_app.clock import Clock
from console_app.config.paths import resource
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.ui.dialogs.auto_run import AutoRunDialog
from console_app.ui.dialogs.models import ModelsDialog
from console_app.ui.dialogs.questions import ask_secret
from console_app.ui.dialogs.video import VideoDialog
from console_app.ui.look.button import Button
from console_app.ui.look.layout import column
from console_app.ui.look.text import Notice
from console_app.ui.look.theme import apply_theme
from console_app.ui.operate import Operate
from console_app.ui.sessions_view import SessionsView
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks
from console_app.ui.status_bar import StatusBar
from console_app.ui.top_bar import Editors, TopBar

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Window(QWidget):
    def __init__(self, app: QApplication, clock: Clock) -> None:
        super().__init__()
        self._app = app
        self._clock = clock
        self._theme = ""
        self._store = Store()
        self.closed = asyncio.Event()
        self.tasks = Tasks()
        self.preferences = Preferences(self.tasks)
        self._apply_theme()
        self.phones = Phones(self.preferences, self.tasks, clock)
        self.runs = Runs(self.phones, self.preferences, self._store, self.tasks, clock)
        self.runs.ask_secret = lambda name: ask_secret(self, name)
        sessions = Sessions(self._store)
        editors = Editors(self._edit_models, self._edit_video, self._edit_auto_run)
        self.top = TopBar(self.runs, self.phones, self.preferences, editors)
        self.operate = Operate(
            self.runs, self.phones, self.preferences, sessions, self.tasks, clock, editors.models
        )
        self.sessions = SessionsView(sessions, self.tasks, self._replay, lambda: self.show_view(0))
        self.status = StatusBar()
        dismiss = Button("", lambda: self.error.set(""), kind="quiet", icon="close")
        dismiss.setAccessibleName("Dismiss")
        self.error = Notice(dismiss)
        self.error.set(self.preferences.problem, "bad")
        self._views = QStackedWidget()
        self._views.addWidget(self.operate)
        self._views.addWidget(self.sessions)
        self.setLayout(column(self.top, self.error, (self._views, 1), self.status, gap=0))
        self.setWindowTitle("Tapdeck")
        self.setWindowIcon(QIcon(str(resource("icons/tapdeck.svg"))))
        self._connect()
        self.operate.composer.box.setFocus()

    def _connect(self) -> None:
        progress = self.runs.progress
        self.top.views.chosen.connect(self.show_view)
        self.tasks.failed.connect(lambda message: self.error.set(message, "bad"))
        progress.began.connect(lambda: self.error.set(""))
        self.preferences.changed.connect(self._apply_theme)
        self._app.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._timer = QTimer(self, interval=1000)
        self._timer.start()
        changes = (
            self.phones.changed,
            self.runs.changed,
            progress.changed,
            progress.step_changed,
            self._timer.timeout,
        )
        for signal in (*changes, self.operate.keyboard.changed, self.operate.mirror.reshaped):
            signal.connect(self._show_status)

    def show_view(self, number: int) -> None:
        self.top.views.set_current(number)
        self._views.setCurrentIndex(number)
        self.operate.keyboard.proposal_shown()
        if number == 0:
            (self.operate.right if self.runs.active else self.operate.composer.box).setFocus()
        self._show_status()

    async def serve(self) -> None:
        """Until the window is closed; then stop the run, give the phone back and close the log."""
        try:
            self.phones.start()
            await self.closed.wait()
        finally:
            self._timer.stop()
            await self.runs.close()
            await self.tasks.close()
            self.operate.release()
            self.sessions.panes.release()
            await self.phones.close()
            await asyncio.to_thread(self._store.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.runs.stop()
        self.closed.set()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Only keys that their owner left unused come this far."""
        operate, key = self.operate, event.key()
        keyboard = operate.keyboard
        if self._views.currentWidget() is not operate or event.isAutoRepeat():
            return
        if key == Qt.Key.Key_F6:
            order = {"phone": operate.right, "text": operate.right, "proposal": operate.mirror}
            usable = order[keyboard.owner].focusPolicy() != Qt.FocusPolicy.NoFocus
            (order[keyboard.owner] if usable else operate.composer.box).setFocus()
        elif keyboard.owner == "text" and key in (*_ENTER, Qt.Key.Key_Escape):
            operate.proposal.end_hint()
            operate.right.setFocus()
        elif not keyboard.armed:
            keyboard.stray_key()
        elif not event.modifiers() & ~(
            Qt.KeyboardModifier.KeypadModifier | Qt.KeyboardModifier.ShiftModifier
        ):
            self._command(key, event.text())

    def _command(self, key: int, text: str) -> None:
        operate, runs = self.operate, self.runs
        if key == Qt.Key.Key_Escape and runs.active:
            runs.stop()
        elif key == Qt.Key.Key_Escape:
            operate.go_live()
        elif key in _ENTER and isinstance(focused := self.focusWidget(), Button):
            focused.click()
        elif key in _ENTER:
            operate.approve()
        elif key == Qt.Key.Key_R and operate.deciding:
            operate.proposal.begin_hint()
        elif key == Qt.Key.Key_U and operate.deciding:
            operate.draft.undo()
        elif key == Qt.Key.Key_T and runs.steerable:
            operate.toggle_hand()
        elif text.strip():
            operate.keyboard.stray_key()

    def _show_status(self) -> None:
        runs, owner = self.runs, self.operate.keyboard.owner
        operating = self._views.currentWidget() is self.operate
        self.status.show_connection(self.phones)
        self.status.show_keyboard(owner, running=runs.active and operating)
        self.status.show_counts(
            self.operate.model.steps, self.preferences.settings.max_steps if runs.steerable else None
        )
        # A key is shown on a button only while it would work.
        keys_work = owner == "proposal" and operating
        card = self.operate.proposal
        for button, key in (
            (self.top.stop, "Esc"),
            (card.approve, "Enter"),
            (card.reject, "R"),
            (card.undo, "U"),
        ):
            button.set_key(key if keys_work else "")

    def _replay(self, session: str) -> None:
        self.show_view(0)
        self.runs.replay(session)

    def _edit_models(self) -> None:
        if not self._raise(ModelsDialog):
            dialog = ModelsDialog(self, self.preferences, self.tasks, self._clock)
            dialog.added.connect(lambda name: None if self.runs.active else self.runs.choose_agent(name))
            dialog.show()

    def _edit_auto_run(self) -> None:
        if not self._raise(AutoRunDialog):
            AutoRunDialog(self, self.preferences).show()

    def _edit_video(self) -> None:
        dialog = VideoDialog(self, self.preferences, self.phones.serial, self.phones.name)
        dialog.accepted.connect(lambda: self.phones.pick(self.phones.serial))
        dialog.open()

    def _raise(self, kind: type[QWidget]) -> bool:
        """Bring forward a dialog that is already open. These are not modal, so that Stop stays in reach."""
        dialog = next((child for child in self.findChildren(kind) if child.isVisible()), None)
        if dialog:
            dialog.raise_()
            dialog.activateWindow()
        return dialog is not None

    def _apply_theme(self) -> None:
        if self.preferences.settings.theme != self._theme:
            self._theme = self.preferences.settings.theme
            apply_theme(self._app, self._theme)

    def _follow_system_theme(self) -> None:
        apply_theme(self._app, self._theme)
