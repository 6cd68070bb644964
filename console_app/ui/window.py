"""The main window: it puts the parts together."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent, QShortcut
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from console_app.clock import Clock
from console_app.config.paths import resource
from console_app.run.hand.events import Check
from console_app.run.looking import View
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.suites.mapping.folder import GRAPH, TASKS
from console_app.ui.arrangement import Arrangement
from console_app.ui.benchmarks.plan import Plan
from console_app.ui.benchmarks.view import BenchmarksView
from console_app.ui.cases.sequels import make_sequels
from console_app.ui.cases.view import CasesView, Elsewhere
from console_app.ui.dialogs.opener import Opener
from console_app.ui.dialogs.questions import ask_secret, confirm
from console_app.ui.graphs.view import GraphsView
from console_app.ui.look.button import Button
from console_app.ui.look.language import apply_language
from console_app.ui.look.layout import column
from console_app.ui.look.text import Notice
from console_app.ui.look.theme import apply_theme
from console_app.ui.operate.keys import take_key
from console_app.ui.operate.view import Operate
from console_app.ui.sessions_view import SessionsView
from console_app.ui.state.batches import Batches
from console_app.ui.state.graphs import Graphs
from console_app.ui.state.phones import Phones
from console_app.ui.state.picking import Receiver
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.replays import Replays
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks
from console_app.ui.status_bar import StatusBar
from console_app.ui.top_bar import TopBar
from tapdeck_agents.language import tr


class Window(QWidget):
    def __init__(self, app: QApplication, clock: Clock) -> None:
        super().__init__()
        self._app = app
        self._clock = clock
        self._theme = ""
        self._discarding = False
        self._store = Store()
        self.closed = asyncio.Event()
        self.tasks = Tasks()
        self.preferences = Preferences(self.tasks)
        apply_language(app, self.preferences.settings.language)
        self._apply_theme()
        self.phones = Phones(self.preferences, self.tasks, clock)
        self.runs = Runs(self.phones, self.preferences, self._store, self.tasks, clock)
        self.runs.ask_secret = lambda name: ask_secret(self, name)
        sessions = Sessions(self._store)
        self.replays = Replays(self.runs, self.phones, self.preferences, sessions, self.tasks, clock)
        opener = Opener(self, self.runs, self.phones, self.preferences, self.tasks, clock)
        sequels = make_sequels(self, self.replays, self.preferences, sessions, self.tasks, self._show_case)
        self.top = TopBar(self.runs, self.phones, self.preferences, opener)
        self.operate = Operate(
            self.runs,
            self.replays,
            self.phones,
            self.preferences,
            sessions,
            self.tasks,
            clock,
            sequels,
            opener.models,
        )
        elsewhere = Elsewhere(self.runs.record, self._pick_for_case, self._show_session)
        self.cases = CasesView(self.replays, self.preferences, sessions, self.tasks, elsewhere)
        self.sessions = SessionsView(sessions, self.tasks, sequels, lambda: self.show_view(self.operate))
        self.batches = Batches(self.runs, self.phones, self._store, self.tasks, clock)
        self.batches.watched = self.operate.isVisible
        self.benchmarks = BenchmarksView(
            self.batches,
            self.preferences,
            self.tasks,
            lambda view: self.show_view(view or self.operate),
            self._show_session,
        )
        self.mapping = Graphs(self.runs, self.phones, self.preferences, self._store, self.tasks, clock)
        self.graphs = GraphsView(self.mapping, self._score_on_graph)
        self.status = StatusBar()
        dismiss = Button("", lambda: self.error.set(""), kind="quiet", icon="close")
        dismiss.setAccessibleName(tr("Dismiss", "notice"))
        self.error = Notice(dismiss)
        self.error.set(self.preferences.problem, "bad")
        self._views = QStackedWidget()
        for view in (self.operate, self.cases, self.sessions, self.benchmarks, self.graphs):
            self._views.addWidget(view)
        self.setLayout(column(self.top, self.error, (self._views, 1), self.status, gap=0))
        self.setWindowTitle("Tapdeck")
        self.setWindowIcon(QIcon(str(resource("icons/tapdeck.svg"))))
        panes = {"operate": self.operate, "cases": self.cases.panes, "sessions": self.sessions.panes}
        self.arrangement = Arrangement(
            self, self.preferences, benchmarks=self.benchmarks.panes, graphs=self.graphs.panes, **panes
        )
        self._connect()
        self._add_shortcuts()
        self.operate.composer.box.setFocus()

    def _connect(self) -> None:
        progress = self.runs.progress
        self.top.views.chosen.connect(
            lambda number: self.show_view(self._views.widget(number) or self.operate)
        )
        self.tasks.failed.connect(self._show_error)
        self.tasks.told.connect(lambda message: self.error.set(message, "hand"))
        self.runs.begun.connect(self._run_begun)
        self.mapping.built.connect(lambda: None if self.runs.active else self.show_view(self.graphs))
        welcome, stage = self.operate.live.welcome, self.operate.stage
        welcome.follow(self.runs, self.phones, self.preferences)
        for wanted in (welcome.connect_wanted, stage.connect_wanted):
            wanted.connect(lambda: self.top.editors.connect_phone())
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
        )
        for signal in (*changes, self.operate.keyboard.changed, self.operate.mirror.reshaped):
            signal.connect(self._show_status)

    def _add_shortcuts(self) -> None:
        """dialogs/shortcuts.py lists them. None types a character, so they work whoever has the keyboard."""
        top = self.top
        for keys, act in (
            *((f"Ctrl+{number}", button.click) for number, button in enumerate(top.views.buttons, 1)),
            ("Ctrl+Shift+A", lambda: self.runs.set_auto(not self.runs.desk.auto)),
            ("Ctrl+.", top.stop.click),
            ("F1", top.editors.shortcuts),
        ):
            shortcut = QShortcut(keys, self, autoRepeat=False)
            shortcut.activated.connect(act)

    def show_view(self, view: QWidget) -> None:
        self.top.views.set_current(self._views.indexOf(view))
        self._views.setCurrentWidget(view)
        self.operate.keyboard.proposal_shown()
        if view is self.operate:
            (self.operate.right if self.runs.active else self.operate.composer.box).setFocus()
        else:
            self.operate.picking.end()
        self._show_status()

    async def serve(self) -> None:
        """Until the window is closed; then stop the run, give the phone back and close the log."""
        try:
            self.phones.start()
            await self.closed.wait()
        finally:
            self._timer.stop()
            await self.runs.close()
            await asyncio.wait([self.tasks.start(self.graphs.task_pane.save())])
            await self.tasks.close()
            self.operate.release()
            self.sessions.panes.release()
            self.graphs.screen_pane.release()
            await self.phones.close()
            await asyncio.to_thread(self._store.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.runs.stop()
        if self.cases.unsaved and not self._discarding:
            event.ignore()
            self.tasks.start(self._confirm_close())
        else:
            self.arrangement.save()
            self.closed.set()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._views.currentWidget() is self.operate and not event.isAutoRepeat():
            take_key(self.operate, self.runs, event)

    def _show_status(self) -> None:
        runs, owner = self.runs, self.operate.keyboard.owner
        operating = self._views.currentWidget() is self.operate
        self.status.show_connection(self.phones)
        self.status.show_keyboard(owner, running=runs.steerable and operating and not runs.recording)
        limited = runs.session and runs.session.record.kind == "run"
        limit = self.batches.step_limit or self.preferences.settings.max_steps
        self.status.show_counts(self.operate, limit if limited else None)
        # A key is shown on a button only while it would work.
        keys_work = owner == "proposal" and operating
        card = self.operate.proposal
        for button, key in (
            (self.top.stop, "Esc"),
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
        if self._views.currentWidget() is not self.operate:
            self.show_view(self.operate)

    def _show_case(self, path: Path) -> None:
        self.show_view(self.cases)
        self.cases.show_case(path)

    def _show_session(self, session: str) -> None:
        self.show_view(self.sessions)
        self.tasks.start(self.sessions.open_session(session))

    def _score_on_graph(self, folder: Path) -> None:
        self.show_view(self.benchmarks)
        self.benchmarks.ask(
            Plan(kind="graph", source={"graph": str(folder / GRAPH), "tasks": str(folder / TASKS)})
        )

    def _pick_for_case(self, receiver: Receiver) -> None:
        def receive(check: Check, view: View) -> None:
            receiver(check, view)
            self.show_view(self.cases)

        if self.runs.active or self.phones.device is None:
            self.error.set(tr("A check is picked on the phone. Connect one, and stop any run."), "bad")
        else:
            self.show_view(self.operate)
            self.operate.picking.begin(receive)

    async def _confirm_close(self) -> None:
        self.show_view(self.cases)
        names = ", ".join(document.file.path.name for document in self.cases.unsaved)
        self._discarding = await confirm(
            self,
            tr("Close without saving?"),
            tr("Your changes to {names} are lost.", names=names),
            tr("Close"),
        )
        if self._discarding:
            self.close()

    def _apply_theme(self) -> None:
        if self.preferences.settings.theme != self._theme:
            self._theme = self.preferences.settings.theme
            apply_theme(self._app, self._theme)

    def _follow_system_theme(self) -> None:
        apply_theme(self._app, self._theme)
