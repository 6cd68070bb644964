"""The main window: it puts the parts together."""

import asyncio
import contextlib
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent, QPaintEvent, QShortcut
from PySide6.QtWidgets import QApplication, QWidget

from console_app.clock import Clock
from console_app.config.paths import resource
from console_app.store.database import Store
from console_app.ui.dialogs.opener import DialogOpener
from console_app.ui.dialogs.questions import ask_secret, confirm, confirm_secret
from console_app.ui.language import apply_language
from console_app.ui.operate.view import take_key
from console_app.ui.state.clients import serve_clients
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks
from console_app.ui.status_bar import StatusBar
from console_app.ui.top_bar import TopBar
from console_app.ui.tuning import return_memory
from console_app.ui.views import Arrangement, Views
from console_app.ui.widgets.banner import Banner
from console_app.ui.widgets.layout import column, fit_to_screen
from console_app.ui.widgets.theme import apply_theme
from tapdeck_agents.language import tr

#: A window that starts minimised is never painted.
_PAINT_SECONDS = 0.5


class Window(QWidget):
    """The main window."""

    def __init__(self, app: QApplication, clock: Clock) -> None:
        super().__init__()
        self._app = app
        self._theme = ""
        self._discarding = False
        self._store = Store()
        self._painted = asyncio.Event()
        self.closed = asyncio.Event()
        self.tasks = Tasks()
        self.preferences = Preferences(self.tasks)
        apply_language(app, self.preferences.settings.language)
        self._apply_theme()
        self.phones = Phones(self.preferences, self.tasks, clock)
        self.runs = Runs(self.phones, self.preferences, self._store, self.tasks, clock)
        self.runs.ask_secret = partial(ask_secret, self, remembered={})
        self.runs.confirm_secret = partial(confirm_secret, self)
        opener = DialogOpener(self, self.runs, self.phones, self.preferences, self.tasks, clock)
        self.phones.ask_tree_server = opener.ask_tree_server
        self.arrangement = Arrangement(self, self.preferences)
        self.top = TopBar(self.runs, self.phones, self.preferences, opener)
        self.views = Views(opener, self.arrangement, self._store, clock)
        self.operate = self.views.operate
        self.status = StatusBar()
        self.setLayout(column(self.top, (self.views, 1), self.status, gap=0))
        self.error = Banner(self.views)
        self.error.set(self.preferences.problem, "bad")
        self.setWindowTitle("Tapdeck")
        self.setWindowIcon(QIcon(str(resource("icons/tapdeck.svg"))))
        self._connect()
        self._add_shortcuts()
        self.operate.composer.box.setFocus()

    def _connect(self) -> None:
        progress = self.runs.progress
        self.top.views.chosen.connect(lambda: self.error.set(""))
        self.top.views.chosen.connect(self.views.open_tab)
        self.views.opened.connect(self.top.views.set_current)
        self.tasks.failed.connect(self._show_error)
        self.tasks.told.connect(lambda message: self.error.set(message, "hand"))
        self.runs.begun.connect(self._run_begun)
        welcome, stage = self.operate.live.welcome, self.operate.stage
        welcome.follow(self.runs, self.phones, self.preferences)
        for wanted in (welcome.connect_wanted, stage.connect_wanted):
            wanted.connect(lambda: self.top.editors.connect_phone())
        stage.tree_server_wanted.connect(lambda: self.top.editors.tree_server())
        stage.doctor_wanted.connect(lambda: self.top.editors.doctor())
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
            self.views.opened,
        )
        for signal in (*changes, self.operate.keyboard.changed, self.operate.mirror.reshaped):
            signal.connect(self._show_status)

    def _add_shortcuts(self) -> None:
        """dialogs/shortcuts.py lists them. None types a character, so they work whoever has the keyboard."""
        top = self.top
        for keys, act in (
            *((f"Ctrl+{number}", button.click) for number, button in enumerate(top.views.buttons, 1)),
            ("Ctrl+Shift+A", lambda: self.runs.set_auto(not self.runs.auto)),
            ("Ctrl+.", top.stop.click),
            ("F1", top.editors.shortcuts),
        ):
            shortcut = QShortcut(keys, self, autoRepeat=False)
            shortcut.activated.connect(act)

    async def serve(self) -> None:
        """Until the window is closed; then stop the run, give the phone back and close the log."""
        try:
            with contextlib.suppress(TimeoutError):  # Its threads would delay the first picture.
                await asyncio.wait_for(self._painted.wait(), _PAINT_SECONDS)
            self.phones.start()
            self.tasks.start(serve_clients(self.runs))
            self.tasks.start(self._complete())
            self.tasks.start(return_memory(lambda: self.runs.active))
            await self.closed.wait()
        finally:
            self._timer.stop()
            await self.runs.close()
            await self.tasks.close()
            self.views.release()
            await self.phones.close()
            await asyncio.to_thread(self._store.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.runs.stop()
        if self.views.loaded("cases") and self.views.cases.unsaved and not self._discarding:
            event.ignore()
            self.tasks.start(self._confirm_close())
        else:
            self.arrangement.save()
            self.closed.set()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted.set()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.views.currentWidget() is self.operate and not event.isAutoRepeat():
            take_key(self.operate, self.runs, event)

    async def _complete(self) -> None:
        await self.views.load_rest()
        fit_to_screen(self)

    def _show_status(self) -> None:
        runs, owner = self.runs, self.operate.keyboard.owner
        operating = self.views.currentWidget() is self.operate
        self.status.show_connection(self.phones)
        self.status.show_keyboard(
            owner, running=runs.steerable and operating and not runs.recording, deciding=self.operate.deciding
        )
        limit = self.views.batches.step_limit if self.views.loaded("batches") else None
        limit = limit or self.preferences.settings.max_steps
        self.status.show_counts(self.operate, limit if runs.budgeted else None)
        # A key is shown on a button only while it would work.
        keys_work = owner == "proposal" and operating
        card = self.operate.proposal
        for button, key in (
            (self.top.stop, "" if self.operate.looking_back else "Esc"),
            (self.operate.back_to_live, "Esc"),
            (card.approve, "Enter"),
            (self.operate.live.next, "Enter"),
            (card.reject, "R"),
            (card.undo, "U"),
        ):
            button.set_key(key if keys_work else "")

    def _show_error(self, message: str) -> None:
        self.error.set(message, "bad")

    def _run_begun(self) -> None:
        self.error.set("")
        if self.views.currentWidget() is not self.operate and not self.views.replays.in_workbench:
            self.views.open(self.operate)

    async def _confirm_close(self) -> None:
        self.views.open(self.views.cases)
        names = ", ".join(document.file.path.name for document in self.views.cases.unsaved)
        self._discarding = await confirm(
            self,
            tr("Close without saving?"),
            tr("Your changes to {names} are lost.", names=names),
            tr("Close"),
        )
        if self._discarding:
            self.views.cases.documents.discard()
            self.close()

    def _apply_theme(self) -> None:
        if self.preferences.settings.theme != self._theme:
            self._theme = self.preferences.settings.theme
            apply_theme(self._app, self._theme)

    def _follow_system_theme(self) -> None:
        apply_theme(self._app, self._theme)
