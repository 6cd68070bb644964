"""A live phone's six views and their layout. Operate is there at once, and the rest are loaded afterwards."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from console_app.clock import Clock
from console_app.errors import TapdeckError
from console_app.memory.library import Memory
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.ui.cases.session_actions import session_buttons
from console_app.ui.dialogs.opener import DialogOpener
from console_app.ui.operate.view import Operate
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.replays import Replays

if TYPE_CHECKING:
    from console_app.ui.benchmarks.view import BenchmarksView
    from console_app.ui.cases.document import Documents
    from console_app.ui.cases.view import CasesView
    from console_app.ui.graphs.view import GraphsView
    from console_app.ui.memory_view import MemoryView
    from console_app.ui.sessions_view import SessionsView
    from console_app.ui.state.batches import Batches
    from console_app.ui.state.graphs import Graphs


class Arrangement:
    """Remembers the window's place and the widths of its panes."""

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self._window = window
        self._preferences = preferences
        self._splitters: dict[str, QSplitter] = {}

    def keep(self, name: str, splitter: QSplitter) -> None:
        self._splitters.setdefault(name, splitter)
        splitter.restoreState(self._saved(name))

    def forget(self, views: QWidget) -> None:
        self._splitters = {name: one for name, one in self._splitters.items() if not views.isAncestorOf(one)}

    def restore(self) -> bool:
        """Whether there was a place to go back to. Qt moves a window whose screen has gone."""
        return self._window.restoreGeometry(self._saved("window"))

    def save(self) -> None:
        states = {name: splitter.saveState() for name, splitter in self._splitters.items()}
        states["window"] = self._window.saveGeometry()
        layout = {name: bytes(state.toBase64().data()).decode() for name, state in states.items()}
        with contextlib.suppress(TapdeckError):  # It is not worth keeping the window open for.
            self._preferences.save(layout=self._preferences.settings.layout | layout)

    def _saved(self, name: str) -> QByteArray:
        return QByteArray.fromBase64(
            self._preferences.settings.layout.get(name, "").encode("ascii", "ignore")
        )


#: In the order of their tabs.
NAMES = ("operate", "cases", "sessions", "benchmarks", "graphs", "memory")
_BREATH = 0.1


class Views(QStackedWidget):
    """The stack of one live phone's six views."""

    #: The number of the tab.
    opened = Signal(int)

    def __init__(
        self,
        opener: DialogOpener,
        arrangement: Arrangement,
        store: Store,
        clock: Clock,
        documents: Callable[[], "Documents"],
    ) -> None:
        super().__init__()
        self._documents = documents
        self._runs, self._phones, self._preferences = opener.runs, opener.phones, opener.preferences
        self.opener = opener
        self._tasks = tasks = opener.tasks
        self._arrangement = arrangement
        self._store = store
        self._clock = clock
        self._log = Sessions(store)
        self.replays = Replays(self._runs)
        self._session_actions = session_buttons(
            opener.window, self.replays, self._preferences, self._log, Memory(store), tasks, self._show_case
        )
        self.operate = Operate(
            self._runs,
            self.replays,
            self._phones,
            self._preferences,
            self._log,
            tasks,
            clock,
            self._session_actions,
            opener.models,
        )
        self._add("operate", self.operate, self.operate)

    @cached_property
    def cases(self) -> "CasesView":
        from console_app.ui.cases.bench import Elsewhere
        from console_app.ui.cases.view import CasesView

        elsewhere = Elsewhere(
            lambda: self.open(self.operate),
            lambda: self.open(self.cases),
            self._show_session,
            self._session_actions.repair,
        )
        view = CasesView(
            self.replays, self._documents(), self._preferences, self._log, self._tasks, elsewhere
        )
        self._add("workbench", view, view.panes)
        return view

    @cached_property
    def sessions(self) -> "SessionsView":
        from console_app.ui.sessions_view import SessionsView

        view = SessionsView(self._log, self._tasks, self._session_actions, lambda: self.open(self.operate))
        self._add("sessions", view, view.panes)
        return view

    @cached_property
    def batches(self) -> "Batches":
        from console_app.ui.state.batches import Batches

        return Batches(self._runs, self.operate.isVisible)

    @cached_property
    def benchmarks(self) -> "BenchmarksView":
        from console_app.ui.benchmarks.view import BenchmarksView

        view = BenchmarksView(
            self.batches,
            self._preferences,
            self._tasks,
            self._log,
            lambda view: self.open(view or self.operate),
            self._show_session,
        )
        self._add("benchmarks", view, view.panes)
        return view

    @cached_property
    def mapping(self) -> "Graphs":
        from console_app.ui.state.graphs import Graphs

        mapping = Graphs(self._runs, self._phones, self._preferences, self._store, self._tasks, self._clock)
        mapping.built.connect(lambda: None if self._runs.active else self.open(self.graphs))
        mapping.inferred.connect(lambda folder: self.graphs.offer(folder))
        return mapping

    @cached_property
    def graphs(self) -> "GraphsView":
        from console_app.ui.graphs.view import GraphsView

        view = GraphsView(self.mapping, self._score_on_graph)
        self._add("graphs", view, view.panes)
        return view

    @cached_property
    def memory(self) -> "MemoryView":
        from console_app.ui.memory_view import MemoryView

        memory = Memory(self._store)
        view = MemoryView(
            memory, self._preferences, self._tasks, self._show_session, lambda: self._runs.progress.app
        )
        self._add("memory", view, view.panes)
        return view

    def loaded(self, name: str) -> bool:
        return name in vars(self)

    async def load_rest(self) -> None:
        """Each holds the window for a moment, so none is loaded during a run unless it is asked for."""
        for name in NAMES:
            await asyncio.sleep(_BREATH)
            while self._runs.active:
                await asyncio.sleep(1)
            getattr(self, name)

    def open(self, view: QWidget) -> None:
        self.setCurrentWidget(view)
        self.operate.keyboard.proposal_shown()
        if view is self.operate:
            (self.operate.right if self._runs.active else self.operate.composer.box).setFocus()
        else:
            self.operate.picking.end()
        self.opened.emit(self.tab)

    @property
    def tab(self) -> int:
        return [vars(self).get(name) for name in NAMES].index(self.currentWidget())

    def open_tab(self, number: int) -> None:
        self.open(getattr(self, NAMES[number]))

    def release(self) -> None:
        self.operate.release()
        if self.loaded("sessions"):
            self.sessions.panes.release()
        if self.loaded("graphs"):
            self.graphs.screen_pane.release()

    def _add(self, name: str, view: QWidget, panes: QSplitter) -> None:
        self.addWidget(view)
        self._arrangement.keep(name, panes)

    def _show_case(self, path: Path) -> None:
        self.open(self.cases)
        self.cases.show_case(path)

    def _show_session(self, session: str) -> None:
        self.open(self.sessions)
        self._tasks.start(self.sessions.open_session(session))

    def _score_on_graph(self, folder: Path) -> None:
        from console_app.graphs.folder import GRAPH, TASKS
        from console_app.ui.benchmarks.plan import BenchmarkPlan

        self.open(self.benchmarks)
        self.benchmarks.ask(
            BenchmarkPlan(kind="graph", source={"graph": str(folder / GRAPH), "tasks": str(folder / TASKS)})
        )
