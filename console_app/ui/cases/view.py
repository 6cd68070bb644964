"""Cases on the left, the chosen one's steps in the middle, a step's text and the history on the right."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QSpinBox, QSplitter, QStackedWidget

from console_app.config.files import encoding_warning
from console_app.errors import BadInput
from console_app.flows.companion import remember
from console_app.flows.inputs import read_line
from console_app.flows.writing import command_text, written
from console_app.session.manual.events import Check
from console_app.session.observation import Observation
from console_app.store.reader import Sessions
from console_app.store.status_text import run_notes, session_state, started, variable_words
from console_app.ui.cases.case_list import CaseList, save_report
from console_app.ui.cases.editor import CaseEditor, Document
from console_app.ui.dialogs.questions import choose_file, confirm
from console_app.ui.state.picking import Receiver
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.replays import Replays
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, EmptyState
from console_app.ui.widgets.icons import TONE_ICONS, icon
from console_app.ui.widgets.layout import STRETCH, column, named, row, surface
from console_app.ui.widgets.text import Label, Notice, heading, tooltip
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

_MOST = 100


class CaseHistory(QListWidget):
    """The list of a case's past runs."""

    #: A session's id.
    opened = Signal(str)

    def __init__(self, sessions: Sessions) -> None:
        super().__init__()
        self._sessions = sessions
        self.setAccessibleName(tr("History"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemActivated.connect(lambda item: self.opened.emit(item.data(Qt.ItemDataRole.UserRole)))

    async def load(self, case: Path) -> None:
        runs = await self._sessions.history(case, _MOST)
        self.clear()
        for session in runs:
            tone, words = session_state(session)
            where = " · ".join(filter(None, (session.device_name, session.app_version)))
            where += f"\n{short(variable_words(session), 80)}" if session.variables else ""
            item = QListWidgetItem(
                icon(TONE_ICONS[tone], tone), f"{words} · {started(session)}\n{where}", self
            )
            item.setData(Qt.ItemDataRole.UserRole, session.id)
            item.setToolTip(tooltip("\n".join([session.message, *run_notes(session)])))
        if not runs:
            QListWidgetItem(tr("It has not run on this computer yet."), self).setFlags(
                Qt.ItemFlag.NoItemFlags
            )


@dataclass(frozen=True)
class Elsewhere:
    """What the other views do for this one."""

    record: Callable[[], None]
    pick: Callable[[Receiver], None]
    open_session: Callable[[str], None]


class CasesView(QStackedWidget):
    """The Cases view."""

    def __init__(
        self,
        replays: Replays,
        preferences: Preferences,
        sessions: Sessions,
        tasks: Tasks,
        elsewhere: Elsewhere,
    ) -> None:
        super().__init__()
        self._replays = replays
        self._preferences = preferences
        self._tasks = tasks
        self._documents: dict[Path, Document] = {}
        self._current: Path | None = None
        self._loading: asyncio.Task[None] | None = None

        def folder_button(kind: str = "") -> Button:
            return Button(
                tr("Open a folder…"),
                lambda: tasks.start(self._choose_folder()),
                icon="folder-outline",
                kind=kind,
            )

        self.empty = EmptyState(
            Button(tr("Record by hand"), elsewhere.record, kind="primary"), folder_button()
        )
        self.folder, self.case_list = folder_button("quiet"), CaseList(sessions)
        self.run_all = Button(tr("Run all"), lambda: self._run(self.case_list.targets), icon="play")
        self.report = Button(
            tr("Report…"), lambda: tasks.start(save_report(self, self.case_list.cases, sessions, tasks))
        )
        left = column(
            row(self.folder, STRETCH), (self.case_list, 1), row(self.run_all, self.report), margins=16
        )

        self.editor = CaseEditor(
            Button(tr("Add check"), lambda: elsewhere.pick(self._add_check), icon="crosshairs")
        )
        self.title, self.warning = Label(size=17, bold=True, wrap=True), Notice()
        self.save = Button(tr("Save"), lambda: tasks.start(self.save_current()), icon="content-save-outline")
        self.run = Button(tr("Run", "verb"), self._run_current, kind="primary", icon="play")
        self.step_through = Button(
            tr("Step through"), lambda: self._run_current(stepwise=True), icon="debug-step-over"
        )
        self.run_from = Button(tr("Run from here"), self._run_from_here)
        self.variables = named(
            tr("Variables"), QLineEdit(placeholderText=tr("Values for this run: NAME=value; OTHER=value"))
        )
        self.retries = named(tr("Retries"), QSpinBox(maximum=9, prefix=tr("Retries: ")))
        self.retries.setToolTip(tr("How many more times to run a case that does not pass"))
        buttons = row((self.run, 1), self.step_through, self.run_from)
        middle = column(
            row((self.title, 1), self.save),
            self.warning,
            (self.editor, 1),
            row((self.variables, 1), self.retries),
            buttons,
            gap=12,
            margins=16,
        )

        self.history = CaseHistory(sessions)
        right = column(
            heading(tr("The chosen step")),
            (self.editor.detail, 1),
            8,
            heading(tr("History")),
            (self.history, 1),
            margins=16,
        )
        self.panes = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        for layout in (left, middle, right):
            self.panes.addWidget(surface("", layout))
        self.panes.setStretchFactor(1, 1)
        self.panes.setSizes([320, 560, 400])
        self.addWidget(self.empty)
        self.addWidget(self.panes)
        replays.edits = lambda: {document.file.path: document.outline.text for document in self.unsaved}
        self.case_list.picked.connect(self._open)
        self.editor.changed.connect(self._show_state)
        self.history.opened.connect(elsewhere.open_session)
        # A file watcher would lose the file whenever an editor saves by replacing it.
        self._looking = QTimer(self, interval=1000)
        self._looking.timeout.connect(self._follow_disk)
        self._looking.start()
        QShortcut(QKeySequence.StandardKey.Save, self, lambda: tasks.start(self.save_current()))

    @property
    def unsaved(self) -> list[Document]:
        self.editor.flush()
        return [document for document in self._documents.values() if document.dirty]

    def show_case(self, path: Path) -> None:
        folder, self._current = self._preferences.settings.case_folder, path.resolve()
        if not folder or not self._current.is_relative_to(folder):
            self._preferences.choose(case_folder=str(self._current.parent))
        self.reload()

    def reload(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = self._tasks.start(self._load())

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    async def save_current(self) -> None:
        """The only way in which an edit reaches a file."""
        document = self.editor.document
        if document is None or document not in self.unsaved:
            return
        question = tr("Replace {name}?", name=document.file.path.name)
        detail = tr("Another program has changed it since you began to edit it here.")
        if not document.file.changed_elsewhere or await confirm(self, question, detail, tr("Replace")):
            document.save(overwrite=True)
            self._show_state()
            self.reload()

    async def _load(self) -> None:
        folder = self._preferences.settings.case_folder
        path = await self.case_list.load(Path(folder), self._current) if folder else None
        self.folder.set_text(Path(folder).name or folder)
        body = tr("Record one by hand, save a session as a case, or open a folder of Maestro flows.")
        self.empty.set(
            "playlist-check",
            tr("No cases in {folder}", folder=Path(folder).name) if folder else tr("No cases yet"),
            body,
        )
        self.setCurrentWidget(self.panes if path else self.empty)
        if path:
            self._open(path)

    async def _choose_folder(self) -> None:
        if folder := await choose_file(self, tr("Open a folder of cases"), self._preferences.case_folder, ""):
            self._preferences.choose(case_folder=str(folder.resolve()))
            self.reload()

    def _open(self, path: Path) -> None:
        document = self._documents.get(path)
        try:
            if document is None or (document not in self.unsaved and document.file.changed_elsewhere):
                document = self._documents[path] = Document(path)
        except BadInput as error:
            self._tasks.report(error)
            # The editor still holds the earlier case, and Run and Save would act on that one.
            QTimer.singleShot(0, self, lambda: self.case_list.mark(self._current))
            return
        self._current = path
        self.editor.show_document(document)
        self._tasks.start(self.history.load(path))

    def _follow_disk(self) -> None:
        document = self.editor.document
        if document is None or not self.isVisible() or document.file.path != self._current:
            return
        # A file that is half written is read next time.
        with contextlib.suppress(BadInput):
            if document.file.changed_elsewhere and document not in self.unsaved:
                self._open(document.file.path)
                self.reload()

    def _show_state(self) -> None:
        if document := self.editor.document:
            title, problems = document.flow.title, document.flow.problems
            self.title.set(tr("{title} (not saved)", title=title) if document.dirty else title)
            self.save.setEnabled(document.dirty)
            self.case_list.show_unsaved({path for path, one in self._documents.items() if one.dirty})
            for button in (self.run, self.step_through, self.run_from):
                button.setEnabled(not problems)
            if problems:
                self.warning.set(
                    tr(
                        "Line {line}: {cause}. {suggestion}",
                        line=problems[0].line,
                        cause=problems[0].cause,
                        suggestion=problems[0].suggestion,
                    ),
                    "bad",
                )
            else:
                file = document.file
                warnings = [encoding_warning(file.path.name, file.encoding)] if file.encoding else []
                if not document.has_check:
                    warnings.append(tr("This case has no check, so it passes whatever the app shows."))
                self.warning.set(" ".join(warnings))

    def _run_from_here(self) -> None:
        self.editor.flush()
        if document := self.editor.document:
            self._run_current(start=document.commands_before(self.editor.number))

    def _run_current(self, *, start: int = 0, stepwise: bool = False) -> None:
        self._run([self._current] if self._current else [], edited=True, start=start, stepwise=stepwise)

    def _run(
        self, paths: list[Path], *, edited: bool = False, start: int = 0, stepwise: bool = False
    ) -> None:
        try:
            given = read_line(self.variables.text())
        except BadInput as error:
            self._tasks.report(error)
            return
        if paths:
            self._replays.cases(
                paths, given, edited=edited, start=start, stepwise=stepwise, retries=self.retries.value()
            )

    def _add_check(self, check: Check, view: Observation) -> None:
        async def keep(document: Document) -> None:
            point, screen = check.target.element.box.centre, await view.screen()
            document.recorded_targets.append(await asyncio.to_thread(remember, check.selector, screen, point))

        if self.editor.document:
            self.editor.insert(command_text("assertVisible", written(check.selector, [])))
            self._tasks.start(keep(self.editor.document))
