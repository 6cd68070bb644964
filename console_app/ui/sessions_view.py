"""The Sessions view: search the log, step through a session, replay it or delete it."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from console_app.audit.export import jsonl, session_events
from console_app.config.files import write_whole
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord, failed_step
from console_app.ui.dialogs.audit import AuditDialog
from console_app.ui.dialogs.questions import choose_file, confirm
from console_app.ui.look.button import Button
from console_app.ui.look.controls import EmptyState
from console_app.ui.look.layout import STRETCH, column, named, row, surface
from console_app.ui.look.text import Label
from console_app.ui.panes.cards import ResultCard, Sequels
from console_app.ui.panes.session_table import SessionTable
from console_app.ui.panes.three_panes import ThreePanes
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.describe import quoted

_MOST = 500


class SessionsView(QStackedWidget):
    def __init__(
        self, sessions: Sessions, tasks: Tasks, sequels: Sequels, operate: Callable[[], None]
    ) -> None:
        super().__init__()
        self._sessions = sessions
        self._tasks = tasks
        self._sequels = sequels
        self._searching: asyncio.Task[None] | None = None
        self.search = named(
            "Search", QLineEdit(placeholderText="Search instructions, steps, phones and results")
        )
        self.search.setMaximumWidth(420)
        self.tally = Label(tone="neutral")
        self.table = SessionTable()
        self.go_operate = Button("Start a run", operate, kind="primary")
        self.empty = EmptyState(self.go_operate)
        self.open = Button("Open", self._open_chosen)
        self.replay = Button("Replay", self._replay_chosen, icon="replay")
        self.save = Button("Save as case…", self._save_chosen, icon="content-save-outline")
        self.audit = Button("Audit…", self._audit, icon="chart-box-outline")
        self.export = Button("Export…", lambda: tasks.start(self._export()), icon="export-variant")
        self.delete = Button("Delete", self._delete_chosen, icon="trash-can-outline")
        bar = row(
            (self.search, 1),
            8,
            self.tally,
            STRETCH,
            self.open,
            self.replay,
            self.save,
            self.export,
            self.audit,
            self.delete,
        )
        self._list = surface("", column(bar, (self.table, 1), (self.empty, 1), gap=16, margins=24))
        self.panes = ThreePanes(sessions, tasks)
        self.back = Button("All sessions", self.show_list, kind="quiet", icon="chevron-left")
        self.result = ResultCard(sequels)
        delete_open = Button("Delete", self._delete_chosen, icon="trash-can-outline")
        self.panes.left.insertWidget(0, surface("top", row(self.back, STRETCH, margins=8)))
        self.panes.left.addWidget(surface("bottom", row(delete_open, margins=16)))
        self.panes.cards.addWidget(self.result)
        self.addWidget(self._list)
        self.addWidget(self.panes)
        self.search.textChanged.connect(self.reload)
        self.search.returnPressed.connect(self.table.setFocus)
        self.table.activated.connect(self._open_chosen)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.panes.steps.picked.connect(self._show_step)

    def reload(self) -> None:
        if self._searching:
            self._searching.cancel()
        self._searching = self._tasks.start(self._search())

    def show_list(self) -> None:
        self.setCurrentWidget(self._list)
        self.table.setFocus()
        self.reload()

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.currentWidget() is self.panes:
            self.show_list()
        elif event.key() == Qt.Key.Key_Delete and self.table.hasFocus():
            self._delete_chosen()

    async def _search(self) -> None:
        words = self.search.text().strip()
        found = await self._sessions.search(words, _MOST)
        self.table.show_sessions(found)
        self.table.setVisible(bool(found))
        self.empty.setVisible(not found)
        self.go_operate.setVisible(not words)
        if words:
            self.empty.set("magnify", "No session matches", f"Nothing in the log mentions {quoted(words)}.")
        else:
            self.empty.set(
                "history",
                "No sessions yet",
                "Every run is logged here, to step through or to replay with no model.",
            )
        counted = f"{len(found)} session{'s' * (len(found) != 1)}"
        self.tally.set(
            f"The newest {counted}; search to find older ones"
            if len(found) == _MOST
            else counted
            if found
            else ""
        )
        self._enable()

    def _chosen(self) -> list[SessionRecord]:
        if self.currentWidget() is self.panes and self.panes.session:
            return [self.panes.session]
        return self.table.chosen()

    def _enable(self) -> None:
        chosen = len(self.table.chosen())
        self.open.setEnabled(chosen == 1)
        self.replay.setEnabled(chosen == 1)
        self.save.setEnabled(chosen == 1 and not self.table.chosen()[0].case_path)
        self.export.setEnabled(chosen > 0)
        self.delete.setEnabled(chosen > 0)

    def _open_chosen(self) -> None:
        if chosen := self._chosen():
            self._tasks.start(self.open_session(chosen[0].id))

    def _replay_chosen(self) -> None:
        if chosen := self._chosen():
            self._sequels.replay(chosen[0])

    def _save_chosen(self) -> None:
        if chosen := self._chosen():
            self._sequels.save(chosen[0])

    def _audit(self) -> None:
        """Of the chosen sessions if there are several, else of all that the search finds."""
        chosen = [session.id for session in reversed(self._chosen())]
        choice = (chosen, None) if len(chosen) > 1 else ([], self.search.text())
        AuditDialog(self, self._sessions, self._tasks, *choice).show()

    async def _export(self) -> None:
        chosen = self._chosen()
        start = Path.home() / f"{chosen[0].id if len(chosen) == 1 else 'sessions'}.jsonl"
        if path := await choose_file(self, "Export every event", start, "JSON lines (*.jsonl)", save=True):
            text = "".join([jsonl(await session_events(self._sessions, session.id)) for session in chosen])
            await asyncio.to_thread(write_whole, path, text.encode())
            self._tasks.told.emit(f"Saved {path}.")

    def _delete_chosen(self) -> None:
        if chosen := self._chosen():
            self._tasks.start(self._delete(chosen))

    async def open_session(self, session_id: str) -> None:
        session = await self._sessions.get(session_id)
        steps = await self._sessions.steps(session_id, prompts=False)
        self.panes.show_session(session)
        self.panes.model.reset(steps)
        self.panes.show_events(await self._sessions.events(session_id))
        self.panes.release()
        self.result.show_session(session, steps)
        self.setCurrentWidget(self.panes)
        if steps:
            first = (failed_step(steps, session) or steps[0]).number
            self.panes.steps.highlight(first)
            self._show_step(first)
        else:
            self.panes.right_state.set("neutral", "")
            self.panes.show_cards("Result", self.result, details=False)
        self.panes.steps.setFocus()

    def _show_step(self, number: int) -> None:
        steps, session = self.panes.model.steps, self.panes.session
        if session:
            self.result.show_session(session, steps, brief=steps[number - 1] is failed_step(steps, session))
        self.panes.show_logged_step(steps[number - 1], self.result)

    async def _delete(self, chosen: list[SessionRecord]) -> None:
        what = quoted(chosen[0].instruction) if len(chosen) == 1 else f"{len(chosen)} sessions"
        if await confirm(self, f"Delete {what}?", "The steps and pictures are removed for good.", "Delete"):
            try:
                for session in chosen:
                    await self._sessions.delete(session.id)
            finally:
                self.show_list()
