"""The workbench: the folder on the left, the open file in the middle, and the live phone on the right."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QSpinBox, QSplitter, QStackedWidget

from console_app.errors import BadInput
from console_app.flows.inputs import read_line
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.store.status_text import session_state, started, variable_words
from console_app.ui.cases.bench import Bench, Elsewhere
from console_app.ui.cases.document import Document, Documents
from console_app.ui.cases.files import FileActions
from console_app.ui.cases.phone_pane import PhonePane
from console_app.ui.cases.tree import CaseTree
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.replays import Replays
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, EmptyState, MenuButton, add_item
from console_app.ui.widgets.icons import TONE_ICONS, icon
from console_app.ui.widgets.layout import STRETCH, column, named, row, surface
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

_MOST_RUNS = 20
#: A menu's item: its words, its key, what it does, and whether it can now. None is a line between groups.
Item = tuple[str, str, Callable[[], object], object] | None


class CasesView(QStackedWidget):
    """The Cases view."""

    def __init__(
        self,
        replays: Replays,
        documents: Documents,
        preferences: Preferences,
        sessions: Sessions,
        tasks: Tasks,
        elsewhere: Elsewhere,
    ) -> None:
        super().__init__()
        self._replays, self._preferences, self._sessions = replays, preferences, sessions
        self._tasks, self._elsewhere = tasks, elsewhere
        self._wanted: Path | None = None
        self._loading: asyncio.Task[None] | None = None
        self._running = False
        self.history: list[SessionRecord] = []
        self.documents, self.tree, self.phone = documents, CaseTree(sessions), PhonePane(replays)
        self.more = MenuButton(tr("More"), self._fill_menu, icon="dots-horizontal", kind="quiet")
        self.bench = Bench(replays, sessions, self.documents, self.phone, elsewhere, self.more)
        self.editor = self.bench.editor
        self.files = FileActions(self, self.tree, self.documents, self._show)

        def folder_button(kind: str = "") -> Button:
            return Button(
                tr("Open a folder…"),
                lambda: tasks.start(self._choose_folder()),
                icon="folder-outline",
                kind=kind,
            )

        self.first = Button(tr("New case"), self._new, kind="primary", icon="plus")
        self.empty = EmptyState(
            self.first, Button(tr("Record by hand"), replays.runs.record), folder_button()
        )
        self.folder, self.new = folder_button("quiet"), Button(tr("New", "case"), self._new, icon="plus")
        self.folder.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.run_all = Button(tr("Run all"), self.bench.guarded(self._run_all), icon="play")
        self.retries = named(tr("Retries"), QSpinBox(maximum=9, prefix=tr("Retries: ")))
        self.retries.setToolTip(tr("How many more times to run a case that does not pass"))
        left = column(
            row(self.folder, STRETCH, self.new, gap=0),
            (self.tree, 1),
            row(self.run_all, self.retries, gap=4),
            margins=8,
        )
        self.retries.setFixedHeight(self.run_all.sizeHint().height())
        self.panes = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        for pane in (surface("", left), self.bench, self.phone):
            self.panes.addWidget(pane)
        for number, share in enumerate((0, 1, 1)):
            self.panes.setStretchFactor(number, share)
        self.panes.setSizes([256, 506, 518])
        self.addWidget(self.empty)
        self.addWidget(self.panes)
        self._connect()

    def _connect(self) -> None:
        self._replays.edits = self.documents.edits
        self._replays.runs.changed.connect(self._run_changed)
        self._replays.runs.progress.began.connect(lambda: self.reload() if self.isVisible() else None)
        self.editor.flows = lambda: [path for path, entry in self.tree.entries.items() if entry.flow]
        self.bench.on_open = self._opened
        self.documents.changed.connect(lambda: self.tree.show_unsaved({one.path for one in self.unsaved}))
        self.tree.picked.connect(self._open)
        self.tree.row_opened.connect(self._elsewhere.open_session)
        self.tree.tree.customContextMenuRequested.connect(self._tree_menu)
        self.editor.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.editor.customContextMenuRequested.connect(self._editor_menu)
        # A file watcher would lose a file whenever an editor saves by replacing it.
        self._looking = QTimer(self, interval=1000)
        self._looking.timeout.connect(self._follow_disk)
        self._looking.start()
        for key in ("F5", "F10", "Ctrl+F10", "Ctrl+Return", "F12", "Alt+Left", "F2", "Ctrl+S", "Ctrl+N"):
            QShortcut(QKeySequence(key), self, partial(self._press, key))

    @property
    def unsaved(self) -> list[Document]:
        return self.documents.unsaved

    def show_case(self, path: Path) -> None:
        folder, path = self._preferences.settings.case_folder, path.resolve()
        if not folder or not path.is_relative_to(Path(folder).resolve()):
            self._preferences.choose(case_folder=str(path.parent))
        self._show(path)

    def reload(self, *, results: bool = True) -> None:
        self._loading = self._tasks.start(self._load(results))

    def showEvent(self, event: QShowEvent) -> None:
        documents, shown = self.documents, self.editor.shown
        if recovered := documents.recovered:
            names = ", ".join(path.name for path in recovered)
            self._tasks.told.emit(tr("Your unsaved changes to {names} are back.", names=names))
            self._wanted, documents.recovered = self._wanted or recovered[0], []
        elif documents.front and documents.front is not shown:  # It was opened beside another phone.
            self._wanted = self._wanted or documents.front.path
        self.reload()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self.reload()  # The tree's icons are in the theme's colours.

    def _show(self, path: Path | None) -> None:
        self._wanted = path
        self.reload()

    async def _load(self, results: bool) -> None:
        folder = self._preferences.case_folder.resolve()
        moved, self.bench.folder = folder != self.bench.folder, folder
        self.folder.set_text(folder.name or str(folder))
        self.folder.updateGeometry()
        if moved:
            self.empty.set("folder-outline", tr("Reading {folder}…", folder=folder.name), "")
        await self.tree.refresh(folder, results=results)
        self.bench.take_results(self.tree.results)
        body = tr("Write one beside the phone, record one by hand, or open a folder of Maestro flows.")
        chosen = self._preferences.settings.case_folder
        self.empty.set(
            "playlist-check",
            tr("No cases in {folder}", folder=folder.name) if chosen else tr("No cases yet"),
            body,
        )
        shown, entries = self.editor.shown, self.tree.entries
        there = shown and self.documents.is_open(shown) and (shown.dirty or (entries and shown.path.exists()))
        stays = there and not moved
        first = next((p for p, entry in entries.items() if entry.is_case), next(iter(entries), None))
        path, self._wanted = self._wanted or (None if stays else first), None
        if path:
            self._open(path)
        elif shown and stays and results:
            shown.check()
            await self._load_history(shown.path)
        self.setCurrentWidget(self.panes if self.editor.shown and (path or stays) else self.empty)

    async def _load_history(self, path: Path) -> None:
        self.history = await self._sessions.history(path, _MOST_RUNS)

    async def _choose_folder(self) -> None:
        if folder := await choose_file(self, tr("Open a folder of cases"), self._preferences.case_folder, ""):
            self._preferences.choose(case_folder=str(folder.resolve()))
            self.reload()

    def _open(self, path: Path) -> None:
        try:
            self.bench.open(path, returning=path.suffix.lower() == ".csv")
        except BadInput as error:
            self._tasks.report(error)
            shown = self.editor.shown
            # The editor still holds the earlier file, and Run and Save would act on that one.
            QTimer.singleShot(0, self, lambda: self.tree.choose(shown.path if shown else None))

    def _opened(self, path: Path) -> None:
        self.tree.choose(path)
        self._tasks.start(self._load_history(path))

    def _follow_disk(self) -> None:
        if (
            self.isVisible()
            and (self._loading is None or self._loading.done())
            and not self.editor.isReadOnly()
        ):
            self.documents.follow_disk()
            self.reload(results=False)

    def _run_changed(self) -> None:
        was, self._running = self._running, self._replays.runs.active
        self.run_all.setEnabled(not self._running)
        if was and not self._running and self.isVisible():
            self.reload()

    def _new(self) -> None:
        shown = self.editor.shown
        app = shown.flow.app if shown and shown.flow else ""
        self.files.new(self.bench.folder, app, self._replays.runs.phones.device)

    def _run_all(self) -> None:
        if paths := self.tree.targets:
            self._replays.cases(paths, read_line(self.bench.variables.text()), retries=self.retries.value())

    def _step_items(self) -> list[Item]:
        bench, document, steps = self.bench, self.bench.document, self.editor.steps
        editable = document.is_flow and steps and not self.editor.isReadOnly()
        runnable = editable and (self._replays.paused or not self._running)
        return [
            (tr("Run to the cursor"), "Ctrl+F10", lambda: bench.start(to_cursor=True), runnable),
            (tr("Run the selection"), "Ctrl+Return", bench.run_selection, runnable),
            (tr("Run from here"), "", bench.run_from_cursor, runnable and not self._running),
            None,
            (tr("Open the file that it calls"), "F12", bench.follow, document.called_at(self.editor.line)),
            (tr("Extract a sub-flow…"), "", lambda: self.files.extract(document, steps), editable),
            (
                tr("Make the value a variable…"),
                "",
                lambda: self.files.make_variable(document, self.editor.line),
                editable,
            ),
        ]

    def _file_items(self) -> list[Item]:
        document, files = self.bench.document, self.files
        # Another phone's run from here makes the editor read-only.
        idle = not (self._running or self.editor.isReadOnly())
        path, flow = document.path, document.is_flow and idle
        return [
            (tr("Data table"), "", lambda: files.open_table(path), document.is_flow),
            (tr("Duplicate…"), "", lambda: files.duplicate(path), flow),
            (tr("Rename…"), "F2", lambda: files.rename(path), flow),
            (tr("Discard my changes"), "", document.revert, document.dirty and not self.editor.isReadOnly()),
            (tr("Delete…"), "", lambda: self._tasks.start(files.delete(path)), idle),
        ]

    def _press(self, key: str) -> None:
        bench = self.bench
        buttons = {"F5": bench.run, "F10": bench.step, "Alt+Left": bench.back, "Ctrl+N": self.new}
        if key in buttons:
            buttons[key].click()
        elif self.currentWidget() is not self.panes:
            return
        elif key == "Ctrl+S":
            self._tasks.start(bench.save_current())
        else:
            for _, own, act, able in filter(None, (*self._step_items(), *self._file_items())):
                if own == key and able:
                    bench.guarded(act)()

    def _add(self, menu: QMenu, items: list[Item]) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
            else:
                words, key, act, able = item
                add_item(menu, f"{words}\t{key}" if key else words, self.bench.guarded(act) if able else None)

    def _fill_menu(self, menu: QMenu) -> None:
        self._add(menu, [*self._step_items(), None, *self._file_items(), None])
        if self.unsaved:  # The tree lacks scripts, other folders, and a file that has gone from the disk.
            unsaved = menu.addMenu(tr("Unsaved files"))
            for document in self.unsaved:
                add_item(unsaved, document.path.name, partial(self._open, document.path))
        past = menu.addMenu(tr("History"))
        for session in self.history:
            tone, words = session_state(session)
            facts = (
                words,
                started(session),
                session.device_name,
                session.app_version,
                short(variable_words(session), 40),
            )
            opened = partial(self._elsewhere.open_session, session.id)
            add_item(past, " · ".join(filter(None, facts)), opened).setIcon(icon(TONE_ICONS[tone], tone))
        if not self.history:
            add_item(past, tr("It has not run on this computer yet."), None)

    def _tree_menu(self, at: QPoint) -> None:
        menu, item = QMenu(self), self.tree.tree.itemAt(at)
        on_file = item is not None and item is self.tree.items.get(self.bench.document.path)
        self._add(
            menu,
            [(tr("New case"), "Ctrl+N", self._new, True), None, *(self._file_items() if on_file else ())],
        )
        _pop_up(menu, self.tree.tree.viewport().mapToGlobal(at))

    def _editor_menu(self, at: QPoint) -> None:
        if not self.editor.textCursor().hasSelection():
            self.editor.setTextCursor(self.editor.cursorForPosition(at))
        menu = self.editor.createStandardContextMenu()
        self._add(menu, [None, *self._step_items()])
        _pop_up(menu, self.editor.viewport().mapToGlobal(at))


def _pop_up(menu: QMenu, at: QPoint) -> None:
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(at)
