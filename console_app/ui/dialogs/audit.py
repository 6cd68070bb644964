"""The audit of chosen sessions or trace files, and a comparison of two agents."""

import asyncio
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem, QWidget

from console_app.audit.account import Account
from console_app.audit.report import Table, audit, tables
from console_app.audit.sources import accounts
from console_app.audit.wording import Wording
from console_app.config.files import write_whole
from console_app.errors import TapdeckError
from console_app.store.reader import Sessions
from console_app.ui.dialogs.base import Dialog
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.look.button import Button
from console_app.ui.look.controls import Choice
from console_app.ui.look.layout import STRETCH, named, row
from console_app.ui.look.text import Label
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

#: The CSV holds them all.
_MOST_ROWS = 1000


class AuditDialog(Dialog):
    def __init__(
        self, parent: QWidget, sessions: Sessions, tasks: Tasks, ids: list[str], search: str | None
    ) -> None:
        super().__init__(parent, tr("Audit"), tr("Close"))
        self._sessions = sessions
        self._tasks = tasks
        #: The runs that can be chosen, by name.
        self._groups: dict[str, list[Account]] = {}
        self._wording = Wording()
        #: As they are saved, with the English keys, and as they are shown.
        self._tables: list[Table] = []
        self._shown: list[Table] = []
        self.first, self.second = (
            named(tr("Runs", "noun"), QComboBox()),
            named(tr("Compared with"), QComboBox()),
        )
        self.second.addItem(tr("Nothing", "to compare with"))
        self.tabs = Choice((tr("Summary"), tr("Runs", "noun"), tr("Recoveries"), tr("Comparison")))
        self.table = named(tr("Figures"), QTableWidget())
        self.table.setShowGrid(False)
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        traces = Button(
            tr("Add a folder of traces…"), lambda: tasks.start(self._add_traces()), icon="folder-outline"
        )
        choosing = row(
            Label("A", "neutral"),
            (self.first, 1),
            Label(tr("against B"), "neutral"),
            (self.second, 1),
            traces,
        )
        save = Button(tr("Save this table as CSV…"), lambda: tasks.start(self._save()))
        self.fill(choosing, row(self.tabs, STRETCH), (self.table, 1), beside=save)
        self.cancel.hide()
        self.resize(980, min(760, parent.window().height()))
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._figure)
        self.tabs.chosen.connect(self._show)
        self._loading = tasks.start(self.load(tr("These sessions"), ids, search))
        self.finished.connect(lambda: self._loading.cancel())

    async def load(self, name: str, targets: list[str], search: str | None = None) -> None:
        try:
            runs = await accounts(self._sessions, targets, search)
        except TapdeckError as error:
            self.notice.set(str(error), "bad")
            return
        self.notice.set("")
        agents = dict.fromkeys(run.agent for run in runs if run.agent)
        parts = {
            tr("{name}: {value}", name=name, value=agent): [run for run in runs if run.agent == agent]
            for agent in agents
            if len(agents) > 1
        }
        for label, group in ({name: runs} | parts).items():
            new, self._groups[label] = label not in self._groups, group
            for box in (self.first, self.second) if new else ():
                box.addItem(label)
        if not self._groups[self.first.currentText()]:
            self.first.setCurrentText(name)
        self._figure()

    def _figure(self) -> None:
        against = self._groups.get(self.second.currentText()) if self.second.currentIndex() > 0 else None
        data = audit(self._groups.get(self.first.currentText(), []), against)
        self._tables, self._shown = tables(data), tables(data, self._wording.value)
        self.tabs.buttons[-1].setEnabled(len(self._tables) == len(self.tabs.buttons))
        self.tabs.set_current(self.tabs.current if self.tabs.current < len(self._tables) else 0)
        self._show()

    def _show(self) -> None:
        table = self._shown[self.tabs.current]
        self.table.clear()
        self.table.setColumnCount(len(table.headings))
        self.table.setRowCount(min(_MOST_ROWS, len(table.rows)))
        self.table.setHorizontalHeaderLabels([self._wording.heading(name) for name in table.headings])
        for number, cells in enumerate(table.rows[:_MOST_ROWS]):
            for column, text in enumerate(cells):
                self.table.setItem(
                    number, column, QTableWidgetItem(short(text, 160 if self.tabs.current == 0 else 48))
                )
        self.table.resizeColumnsToContents()

    async def _add_traces(self) -> None:
        if folder := await choose_file(self, tr("Add a folder of traces"), Path.home(), ""):
            self._loading = self._tasks.start(self.load(folder.name, [str(folder)]))

    async def _save(self) -> None:
        table = self._tables[self.tabs.current]
        if path := await choose_file(
            self, tr("Save as CSV"), Path.home() / f"{table.title}.csv", tr("CSV (*.csv)"), save=True
        ):
            await asyncio.to_thread(write_whole, path, table.csv().encode("utf-8-sig"), private=False)
