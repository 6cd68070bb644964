"""The main window: it puts the parts together."""

import asyncio
import contextlib
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent, QPaintEvent, QShortcut
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from console_app.clock import Clock
from console_app.config.paths import resource
from console_app.store.database import Store
from console_app.ui.dialogs.opener import DialogOpener
from console_app.ui.dialogs.questions import ask_secret, confirm, confirm_secret
from console_app.ui.language import apply_language
from console_app.ui.operate.overview import Overview, PhoneStrip
from console_app.ui.operate.view import Operate, take_key
from console_app.ui.state.clients import serve_clients
from console_app.ui.state.live_phones import LivePhones
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks
from console_app.ui.status_bar import StatusBar
from console_app.ui.top_bar import TopBar
from console_app.ui.tuning import return_memory
from console_app.ui.views import NAMES, Arrangement, Views
from console_app.ui.widgets.banner import Banner
from console_app.ui.widgets.layout import column, fit_to_screen, room_for, surface
from console_app.ui.widgets.theme import apply_theme
from tapdeck_agents.language import tr

if TYPE_CHECKING:
    from console_app.ui.cases.document import Documents
    from console_app.ui.suites.view import SuitesView

#: A window that starts minimised is never painted.
_PAINT_SECONDS = 0.5


class Window(QWidget):
    """The main window."""

    def __init__(self, app: QApplication, clock: Clock) -> None:
        super().__init__()
        self._app = app
        self._theme = ""
        self._store = Store()
        self._painted = asyncio.Event()
        self.closed = asyncio.Event()
        self.tasks = Tasks()
        self.preferences = Preferences(self.tasks)
        apply_language(app, self.preferences.settings.language)
        self._apply_theme()
        self.live = LivePhones(self.preferences, self._store, self.tasks, clock)
        self.arrangement = Arrangement(self, self.preferences)
        self._clock = clock
        self._secrets: dict[str, str] = {}
        self._views: dict[Runs, Views] = {}
        #: Those of phones that were closed. Their tasks may still be ending.
        self._retired: list[Views] = []
        #: Each live phone's views, and the two pages that are about all the phones.
        self.pages = QStackedWidget()
        self._body = surface("", column(self.pages))
        self.top = TopBar(self.live, self.preferences, lambda: self.views.opener)
        self.strip = PhoneStrip(self.live, self._review, self.show_overview)
        self.status = StatusBar()
        self._add_phone(self.live.front)
        self.setLayout(column(self.top, self.strip, (self._body, 1), self.status, gap=0))
        self.error = Banner(self._body)
        self.error.set(self.preferences.problem, "bad")
        self.setWindowTitle("Tapdeck")
        self.setWindowIcon(QIcon(str(resource("icons/tapdeck.svg"))))
        self._connect()
        self._add_shortcuts()
        self.operate.composer.box.setFocus()

    @property
    def runs(self) -> Runs:
        """Like `phones`, `views` and `operate`, it is that of the phone in front."""
        return self.live.front

    @property
    def phones(self) -> Phones:
        return self.runs.phones

    @property
    def views(self) -> Views:
        return self._views[self.runs]

    @property
    def operate(self) -> Operate:
        return self.views.operate

    @cached_property
    def documents(self) -> "Documents":
        """Every phone's Cases view edits these, so that a file has one unsaved text."""
        from console_app.ui.cases.document import Documents

        return Documents(self.tasks, self)

    @cached_property
    def suites(self) -> "SuitesView":
        from console_app.ui.state.suites import Suites
        from console_app.ui.suites.view import SuitesView

        suites = Suites(self.live, lambda: self._unsaved, partial(ask_secret, self, remembered=self._secrets))
        view = SuitesView(self.live, self._store, suites, self._show_session, self._review)
        self.pages.addWidget(view)
        self.arrangement.keep("suites", view.panes)
        return view

    @cached_property
    def overview(self) -> Overview:
        view = Overview(self.live, self._review, lambda runs: self.tasks.start(self._remove_phone(runs)))
        self.pages.addWidget(view)
        return view

    def show_overview(self) -> None:
        self.top.views.set_current(0)
        self._show_page(self.overview)

    def _connect(self) -> None:
        self.top.views.chosen.connect(lambda: self.error.set(""))
        self.top.views.chosen.connect(self._open_tab)
        self.tasks.failed.connect(self._show_error)
        self.tasks.told.connect(lambda message: self.error.set(message, "hand"))
        self.live.added.connect(self._add_phone)
        self.live.brought_forward.connect(self._phone_chosen)
        self.preferences.changed.connect(self._apply_theme)
        self._app.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._show_status)
        self._timer.start()

    def _add_phone(self, runs: Runs) -> None:
        phones, progress = runs.phones, runs.progress
        runs.ask_secret = lambda name: ask_secret(self, name, self._secrets, self._asker(runs))
        runs.confirm_secret = lambda word: confirm_secret(self, word, self._asker(runs))
        opener = DialogOpener(self, runs, phones, self.preferences, self.tasks, self._clock)
        phones.ask_tree_server = opener.ask_tree_server
        views = self._views[runs] = Views(
            opener, self.arrangement, self._store, self._clock, lambda: self.documents
        )
        views.setEnabled(runs is self.runs)
        self.pages.addWidget(views)
        views.opened.connect(lambda tab: self._view_opened(views, tab))
        runs.begun.connect(lambda: self._run_begun(views))
        operate = views.operate
        welcome, stage = operate.live.welcome, operate.stage
        welcome.follow(runs, phones, self.preferences)
        for wanted in (welcome.connect_wanted, stage.connect_wanted):
            wanted.connect(lambda: opener.connect_phone())
        stage.tree_server_wanted.connect(lambda: opener.tree_server())
        stage.doctor_wanted.connect(lambda: opener.doctor())
        operate.live.show_suite.clicked.connect(
            lambda: self._open_suites(runs.suite.id if runs.suite else "")
        )
        changes = (phones.changed, runs.changed, progress.changed, progress.step_changed, views.opened)
        for signal in (*changes, operate.keyboard.changed, operate.mirror.reshaped):
            signal.connect(self._show_status)  # Qt ends a method's connection with its window.

    def _asker(self, runs: Runs) -> str:
        """A question may come from a phone that is not in front, so among several it names its own."""
        return runs.phones.name if len(self.live.all) > 1 else ""

    async def _remove_phone(self, runs: Runs) -> None:
        views = self._views[runs]
        if self.live.can_remove(runs):
            self.live.remove(runs)
            views.release()
            views.opener.close_own()
            self.arrangement.forget(views)
            self.pages.removeWidget(views)
            del self._views[runs]
            self._retired.append(views)
            await runs.phones.close()

    def _show_page(self, page: QWidget) -> None:
        """Views that are out of sight are disabled, so that they can take neither the focus nor a key."""
        if page is not self.pages.currentWidget():
            self.pages.setCurrentWidget(page)
            page.setEnabled(True)
            page.setFocus()
            for views in self._views.values():
                views.setEnabled(views is page)
            self.operate.keyboard.stray_key()
        for views in self._views.values():
            if views is not self.views:
                views.opener.close_own()
        self.strip.overview.setChecked(isinstance(page, Overview))
        self._show_status()

    def _open_tab(self, number: int) -> None:
        if number < len(NAMES):
            self._show_page(self.views)
            self.views.open_tab(number)
        else:
            self._open_suites()

    def _open_suites(self, run: str = "") -> None:
        self.top.views.set_current(len(NAMES))
        self._show_page(self.suites)
        self.suites.show_run(run)

    def _view_opened(self, views: Views, tab: int) -> None:
        if views is self.pages.currentWidget():
            self.top.views.set_current(tab)

    def _phone_chosen(self) -> None:
        """The same view stays open, now for this phone."""
        page = self.pages.currentWidget()
        self._open_tab(page.tab if isinstance(page, Views) else 0)

    def _review(self, runs: Runs | None = None) -> None:
        """Open Operate for this phone, or for the one that has waited longest. It approves nothing."""
        if runs := runs or self.live.next_waiting():
            self.live.bring_forward(runs, quietly=True)
            self._open_tab(0)
            self.operate.go_live()

    def _show_session(self, session: str) -> None:
        self._open_tab(NAMES.index("sessions"))
        self.tasks.start(self.views.sessions.open_session(session))

    @property
    def _operating(self) -> bool:
        return self.pages.currentWidget() is self.views and self.views.currentWidget() is self.operate

    def _add_shortcuts(self) -> None:
        """dialogs/shortcuts.py lists them. None types a character, so they work whoever has the keyboard."""
        top = self.top
        for keys, act in (
            *((f"Ctrl+{number}", button.click) for number, button in enumerate(top.views.buttons, 1)),
            ("Ctrl+Shift+A", lambda: self.runs.set_auto(not self.runs.auto)),
            ("Ctrl+.", top.stop.click),
            ("Ctrl+0", self.show_overview),
            ("Ctrl+J", self._review),
            ("F1", lambda: top.editors.shortcuts()),
        ):
            shortcut = QShortcut(keys, self, autoRepeat=False)
            shortcut.activated.connect(act)

    async def serve(self) -> None:
        """Until the window is closed; then stop the runs, give the phones back and close the log."""
        try:
            with contextlib.suppress(TimeoutError):  # Its threads would delay the first picture.
                await asyncio.wait_for(self._painted.wait(), _PAINT_SECONDS)
            self.live.first.phones.start()
            self.tasks.start(serve_clients(self.live))
            self.tasks.start(self._complete())
            self.tasks.start(return_memory(lambda: any(runs.active for runs in self.live.all)))
            await self.closed.wait()
        finally:
            self._timer.stop()
            await asyncio.gather(*(runs.close() for runs in self.live.all))
            await self.tasks.close()
            for views in self._views.values():
                views.release()
            if "overview" in vars(self):
                self.overview.release()
            await asyncio.gather(*(runs.phones.close() for runs in self.live.all))
            await asyncio.to_thread(self._store.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.live.stop_all()
        if self._unsaved:
            event.ignore()
            self.tasks.start(self._confirm_close())
        else:
            self.arrangement.save()
            self.closed.set()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted.set()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._operating and not event.isAutoRepeat():
            take_key(self.operate, self.runs, event)

    async def _complete(self) -> None:
        await self.views.load_rest()
        bars = self.height() - self._body.height()
        fit_to_screen(self._body, bars)  # The bars never scroll, so Stop stays in sight.
        if (layout := self.layout()) and not self.isMaximized():
            layout.activate()
            self.resize(self.size().boundedTo(room_for(self)))

    def _show_status(self) -> None:
        runs, owner = self.runs, self.operate.keyboard.owner
        operating = self._operating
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

    def _run_begun(self, views: Views) -> None:
        self.error.set("")
        if views.currentWidget() is not views.operate and not views.replays.in_workbench:
            views.open(views.operate)

    @property
    def _unsaved(self) -> list[Path]:
        return list(self.documents.edits()) if "documents" in vars(self) else []

    async def _confirm_close(self) -> None:
        self._open_tab(NAMES.index("cases"))
        lost = tr("Your changes to {names} are lost.", names=", ".join(path.name for path in self._unsaved))
        if await confirm(self, tr("Close without saving?"), lost, tr("Close")):
            self.documents.discard()
            self.close()

    def _apply_theme(self) -> None:
        if self.preferences.settings.theme != self._theme:
            self._theme = self.preferences.settings.theme
            apply_theme(self._app, self._theme)

    def _follow_system_theme(self) -> None:
        apply_theme(self._app, self._theme)
