"""The Sessions view: search the log, step through a session, and replay, share, use or delete it."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from platformdirs import user_downloads_path
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QMenu,
    QSpinBox,
    QStackedWidget,
    QWidget,
)

from console_app.config.files import write_atomic
from console_app.reports.events import jsonl, session_events
from console_app.session.secrets import without_secrets
from console_app.store.deletion import WHAT_GOES, what_is_left
from console_app.store.reader import (
    KINDS,
    LONGEST_NAME,
    MOST_DAYS,
    RESULTS,
    Order,
    SessionFilter,
    Sessions,
    Summary,
)
from console_app.store.records import SessionRecord, failed_step
from console_app.store.status_text import session_state, session_title, started, status_state
from console_app.ui.datasets.exports import ContestDialog, DatasetDialog
from console_app.ui.datasets.trial import TrialPage
from console_app.ui.dialogs.audit import AuditDialog
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.dialogs.questions import accepted, choose_file, confirm
from console_app.ui.panes.cards import ResultCard, SessionButtons
from console_app.ui.panes.three_panes import ThreePanes
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, EmptyState, MenuButton, add_item
from console_app.ui.widgets.icons import TONE_ICONS
from console_app.ui.widgets.layout import STRETCH, column, named, row, surface
from console_app.ui.widgets.table import RecordTable, TableRow
from console_app.ui.widgets.text import Label
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr, tr_count, tr_noop

_COLUMNS = (
    (tr_noop("Result"), 170),
    (tr_noop("Instruction"), 0),
    (tr_noop("Steps"), 70),
    (tr_noop("Phone"), 150),
    (tr_noop("Agent"), 130),
    (tr_noop("Started"), 150),
    (tr_noop("Session"), 100),
)
#: What each column sorts by.
_ORDERS = ("result", "name", "steps", "phone", "agent", "started", "id")


def _row(summary: Summary) -> TableRow:
    session = summary.session
    tone, words = session_state(session)
    rest = (session.device_name, session.agent, started(session), session.id)
    texts = (words, session_title(session), str(summary.steps), *rest)
    return TableRow(session.id, TONE_ICONS[tone], texts, (tone, "text", "neutral"))


class SessionTable(RecordTable[Summary]):
    """The table of logged sessions."""

    def __init__(self) -> None:
        super().__init__(tr("Sessions"), _COLUMNS, _row)
        self.order = Order()

    def sort_by(self, column: int) -> None:
        """A second click turns it round. The log does the sorting, since the table holds only one page."""
        by = _ORDERS[column]
        self.order = Order(by, not self.order.descending) if by == self.order.by else Order.usual(by)
        self.show_order()

    def show_order(self) -> None:
        way = Qt.SortOrder.DescendingOrder if self.order.descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicator(_ORDERS.index(self.order.by), way)

    def chosen(self) -> list[SessionRecord]:
        return [summary.session for summary in self.selected()]


_KIND_NAMES = {
    "run": tr_noop("Runs of an agent"),
    "recording": tr_noop("Recordings"),
    "replay": tr_noop("Replays of a session"),
    "case": tr_noop("Runs of a case"),
    "exploration": tr_noop("Explorations"),
    "inference": tr_noop("Inferred trajectories"),
}


def _choices(name: str, anything: str, words: Mapping[str, str]) -> QComboBox:
    box = named(name, QComboBox())
    _offer(box, anything, words)
    return box


def _offer(box: QComboBox, anything: str, words: Mapping[str, str]) -> None:
    """Each item's data is its part of a `SessionFilter`. What was chosen stays so, if it is still there."""
    chosen = box.currentData()
    with QSignalBlocker(box):
        box.clear()
        box.addItem(anything, ())
        for value, text in words.items():
            box.addItem(text, (value,))
            if chosen and value in chosen:
                box.setCurrentIndex(box.count() - 1)


def _kinds() -> QComboBox:
    return _choices(tr("Kind"), tr("Any kind"), {kind: tr(_KIND_NAMES[kind]) for kind in KINDS})


def _results() -> QComboBox:
    return _choices(tr("Result"), tr("Any result"), {name: status_state(name).words for name in RESULTS})


class RenameDialog(Dialog):
    """Asks for a session's name."""

    def __init__(self, parent: QWidget, session: SessionRecord) -> None:
        super().__init__(parent, tr("Rename"), tr("Rename"))
        self.name = QLineEdit(session.name, maxLength=LONGEST_NAME)
        self.name.setPlaceholderText(session_title(replace(session, name="")))
        self.name.selectAll()
        self.fill(form((tr("Name"), self.name)))


class BulkDeleteDialog(Dialog):
    """Chooses sessions to delete by their age, kind and result."""

    def __init__(self, parent: QWidget, sessions: Sessions, tasks: Tasks) -> None:
        super().__init__(parent, tr("Delete sessions"), tr("Delete"))
        self._sessions = sessions
        self._tasks = tasks
        self._counting: asyncio.Task[None] | None = None
        #: The sessions that were counted. One that ends while the dialog is open is not among them.
        self.chosen: list[str] = []
        self.days = QSpinBox(minimum=0, maximum=MOST_DAYS, value=30)
        self.days.setSpecialValueText(tr("Any age"))
        self.kind, self.status = _kinds(), _results()
        self.count = Label(bold=True)
        self.fill(
            form((tr("Older than (days)"), self.days), (tr("Kind"), self.kind), (tr("Result"), self.status)),
            self.count,
            Label(tr(WHAT_GOES), "neutral", wrap=True),
        )
        self.cancel.setDefault(True)
        for signal in (
            self.days.valueChanged,
            self.kind.currentIndexChanged,
            self.status.currentIndexChanged,
        ):
            signal.connect(self._recount)
        self.finished.connect(self._stop_counting)
        self._recount()

    def _stop_counting(self) -> None:
        if self._counting:
            self._counting.cancel()

    def _recount(self) -> None:
        self._stop_counting()
        self.ok.setEnabled(False)
        age = timedelta(days=self.days.value()) if self.days.value() else None
        chosen = SessionFilter(age, self.kind.currentData(), self.status.currentData())
        self._counting = self._tasks.start(self._count(chosen))

    async def _count(self, chosen: SessionFilter) -> None:
        self.chosen = await self._sessions.ended(only=chosen)
        self.count.set(
            tr_count(len(self.chosen), "{n} session will be deleted.", "{n} sessions will be deleted.")
        )
        self.ok.setEnabled(bool(self.chosen))


PAGE = 200


class SessionsView(QStackedWidget):
    """The Sessions view."""

    def __init__(
        self, sessions: Sessions, tasks: Tasks, session_actions: SessionButtons, operate: Callable[[], None]
    ) -> None:
        super().__init__()
        self._sessions = sessions
        self._tasks = tasks
        self._session_actions = session_actions
        self._searching: asyncio.Task[None] | None = None
        self.search = named(
            tr("Search"), QLineEdit(placeholderText=tr("Search names, instructions, steps and hints"))
        )
        self.search.setMaximumWidth(420)
        self.kind, self.status = _kinds(), _results()
        self.phone = _choices(tr("Phone"), tr("Any phone"), {})
        self.phone.setFixedWidth(200)
        self._phones: dict[str, str] = {}
        self.import_bundle = Button(
            tr("Import a bundle…"), lambda: tasks.start(self._import()), icon="import"
        )
        self.rename = Button(tr("Rename…"), lambda: tasks.start(self._rename()), icon="pencil-outline")
        self.tally = Label(tone="neutral")
        self._page = 0
        self.newer = Button(tr("Newer"), lambda: self._turn_to(self._page - 1), icon="chevron-left")
        self.older = Button(tr("Older"), lambda: self._turn_to(self._page + 1), icon="chevron-right")
        self.log_size = Label(tone="neutral")
        self.bulk_delete = Button(tr("Delete in bulk…"), lambda: self._tasks.start(self._delete_in_bulk()))
        footer = row(self.newer, self.older, self.tally, STRETCH, self.log_size, self.bulk_delete)
        self.table = SessionTable()
        self.go_operate = Button(tr("Start a run"), operate, kind="primary")
        self.empty = EmptyState(self.go_operate)
        self.open = Button(tr("Open", "verb"), self._open_chosen)
        self.replay = Button(tr("Replay", "verb"), self._replay_chosen, icon="replay")
        self.save = Button(tr("Save as case…"), self._save_chosen, icon="content-save-outline")
        self.audit = Button(tr("Audit…"), self._audit, icon="chart-box-outline")
        self.try_models, try_open = (Button(tr("Try models…"), self._try_chosen) for _ in range(2))
        self.export, export_open = (MenuButton(tr("Export"), self._fill_exports) for _ in range(2))
        for button in (self.export, export_open):
            button.set_text(tr("Export"))
        self.delete = Button(tr("Delete"), self._delete_chosen, icon="trash-can-outline")
        filters = row((self.search, 9), self.kind, self.status, self.phone, STRETCH, self.import_bundle)
        bar = row(
            self.open,
            self.replay,
            self.save,
            self.try_models,
            self.export,
            self.audit,
            STRETCH,
            self.rename,
            self.delete,
        )
        self._list = surface(
            "", column(filters, bar, (self.table, 1), (self.empty, 1), footer, gap=12, margins=24)
        )
        self.panes = ThreePanes(sessions, tasks, session_actions)
        self.back = Button(tr("All sessions"), self.show_list, kind="quiet", icon="chevron-left")
        self.result = ResultCard(session_actions)
        delete_open = Button(tr("Delete"), self._delete_chosen, icon="trash-can-outline")
        self.panes.left.insertWidget(0, surface("top", row(self.back, STRETCH, margins=8)))
        self.panes.left.addWidget(
            surface("bottom", column(row(try_open, export_open), delete_open, margins=16))
        )
        self.panes.cards.addWidget(self.result)
        self.addWidget(self._list)
        self.addWidget(self.panes)
        self.trial = TrialPage(sessions, tasks, self.show_list)
        self.addWidget(self.trial)
        self.search.textChanged.connect(lambda: self._turn_to(0))
        for box in (self.kind, self.status, self.phone):
            box.currentIndexChanged.connect(lambda: self._turn_to(0))
        self.table.show_order()
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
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
        elif event.key() == Qt.Key.Key_Escape and self.currentWidget() is self.trial:
            (self.trial.stop if self.trial.running else self.trial.back).click()
        elif event.key() == Qt.Key.Key_Delete and self.table.hasFocus():
            self._delete_chosen()
        elif event.key() == Qt.Key.Key_F2 and self.table.hasFocus():
            self.rename.click()

    @property
    def _filter(self) -> SessionFilter:
        return SessionFilter(
            None, *(tuple(box.currentData()) for box in (self.kind, self.status, self.phone))
        )

    def _sort(self, column: int) -> None:
        self.table.sort_by(column)
        self._turn_to(0)

    def _turn_to(self, page: int) -> None:
        self._page = max(0, page)
        self.reload()

    async def _search(self) -> None:
        words = self.search.text().strip()
        size = await self._sessions.size()
        if (phones := await self._sessions.devices()) != self._phones:
            self._phones = phones
            _offer(
                self.phone, tr("Any phone"), {serial: f"{name} · {serial}" for serial, name in phones.items()}
            )
        only, order = self._filter, self.table.order
        narrowed = bool(words) or only != SessionFilter()
        while (
            not (found := await self._sessions.search(words, PAGE + 1, self._page * PAGE, only, order))
            and self._page
        ):
            self._page = min(self._page - 1, size.sessions // PAGE)  # Its sessions were deleted.
        more, found = len(found) > PAGE, found[:PAGE]
        self.table.show_records(found)
        self.table.setVisible(bool(found))
        self.empty.setVisible(not found)
        self.go_operate.setVisible(not narrowed)
        if only != SessionFilter():
            self.empty.set(
                "filter-outline", tr("No session matches"), tr("Try another kind, result or phone.")
            )
        elif words:
            self.empty.set(
                "magnify",
                tr("No session matches"),
                tr("Nothing in the log mentions {words}.", words=quoted(words)),
            )
        else:
            self.empty.set(
                "history",
                tr("No sessions yet"),
                tr("Every run is logged here, to step through or to replay with no model."),
            )
        first = self._page * PAGE
        if more or self._page:
            self.tally.set(tr("Sessions {first} to {last}", first=first + 1, last=first + len(found)))
        else:
            self.tally.set(tr_count(len(found), "{n} session", "{n} sessions") if found and narrowed else "")
        self.newer.set_text(tr("Newer") if order == Order() else tr("Previous", "page"))
        self.older.set_text(tr("Older") if order == Order() else tr("Next", "page"))
        for button, possible in ((self.newer, self._page > 0), (self.older, more)):
            button.setVisible(more or self._page > 0)
            button.setEnabled(possible)
        self.log_size.set(size.words)
        self.bulk_delete.setEnabled(size.sessions > 0)
        self._enable()

    def _chosen(self) -> list[SessionRecord]:
        if self.currentWidget() is self.panes and self.panes.session:
            return [self.panes.session]
        return self.table.chosen()

    def _enable(self) -> None:
        chosen = len(self.table.chosen())
        self.open.setEnabled(chosen == 1)
        self.replay.setEnabled(chosen == 1)
        self.rename.setEnabled(chosen == 1)
        self.save.setEnabled(chosen == 1 and not self.table.chosen()[0].case_path)
        self.try_models.setEnabled(chosen > 0)
        self.export.setEnabled(chosen > 0)
        self.delete.setEnabled(chosen > 0)

    def _open_chosen(self) -> None:
        if chosen := self._chosen():
            self._tasks.start(self.open_session(chosen[0].id))

    def _replay_chosen(self) -> None:
        if chosen := self._chosen():
            self._session_actions.replay(chosen[0])

    def _save_chosen(self) -> None:
        if chosen := self._chosen():
            self._session_actions.save(chosen[0])

    async def _rename(self) -> None:
        for session in self._chosen()[:1]:
            dialog, typed = RenameDialog(self, session), [session.name]
            dialog.name.textChanged.connect(typed.append)
            if await accepted(dialog):
                await self._sessions.rename(session.id, await without_secrets(typed[-1]))
                self.reload()

    async def _import(self) -> None:
        from console_app.bundles.reading import import_bundle

        if path := await choose_file(
            self, tr("Import a bundle"), user_downloads_path(), tr("Bundles (*.zip)")
        ):
            imported = await import_bundle(self._sessions, path)
            await self.open_session(imported.session.id)
            if not imported.new:
                self._tasks.told.emit(tr("The log already has session {id}.", id=imported.session.id))

    def _audit(self) -> None:
        """Of the chosen sessions if there are several, else of all that the search and the filters find."""
        chosen = [session.id for session in _oldest_first(self._chosen())]
        if len(chosen) <= 1 and self._filter != SessionFilter():
            self._tasks.start(self._audit_found())
        else:
            choice = (chosen, None) if len(chosen) > 1 else ([], self.search.text())
            AuditDialog(self, self._sessions, self._tasks, *choice).show()

    async def _audit_found(self) -> None:
        found = await self._sessions.search(self.search.text(), only=self._filter)
        ids = [summary.session.id for summary in reversed(found)]
        AuditDialog(self, self._sessions, self._tasks, ids, None).show()

    def _try_chosen(self) -> None:
        if chosen := self._chosen():
            self.setCurrentWidget(self.trial)
            self.trial.show_sessions(_oldest_first(chosen))

    def _fill_exports(self, menu: QMenu) -> None:
        given = (self, self._sessions, self._tasks, _oldest_first(self._chosen()))
        if len(chosen := self._chosen()) == 1 and self.currentWidget() is not self.panes:
            self.panes.evidence.fill(menu, chosen[0])
            menu.addSeparator()
        add_item(menu, tr("Every event…"), lambda: self._tasks.start(self._export()))
        add_item(menu, tr("Training data…"), lambda: DatasetDialog(*given).open())
        add_item(menu, tr("Contest cases…"), lambda: ContestDialog(*given).open())

    async def _export(self) -> None:
        chosen = self._chosen()
        start = Path.home() / f"{chosen[0].id if len(chosen) == 1 else 'sessions'}.jsonl"
        if path := await choose_file(
            self, tr("Export every event"), start, tr("JSON lines (*.jsonl)"), save=True
        ):
            text = "".join([jsonl(await session_events(self._sessions, session.id)) for session in chosen])
            await asyncio.to_thread(write_atomic, path, text.encode())
            self._tasks.told.emit(tr("Saved {path}.", path=path))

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
            self.panes.show_cards(tr("Result"), self.result, details=False)
        self.panes.steps.setFocus()

    def _show_step(self, number: int) -> None:
        steps, session = self.panes.model.steps, self.panes.session
        if session:
            self.result.show_session(session, steps, brief=steps[number - 1] is failed_step(steps, session))
        self.panes.show_logged_step(steps[number - 1], self.result)

    async def _delete(self, chosen: list[SessionRecord]) -> None:
        if len(chosen) == 1:
            question = tr(
                "Delete {instruction}?", instruction=quoted(chosen[0].name or chosen[0].instruction)
            )
        else:
            question = tr("Delete {n} sessions?", n=len(chosen))
        if await confirm(self, question, tr(WHAT_GOES), tr("Delete")):
            await self._remove([session.id for session in chosen])

    async def _delete_in_bulk(self) -> None:
        dialog = BulkDeleteDialog(self, self._sessions, self._tasks)
        if await accepted(dialog):
            await self._remove(dialog.chosen)

    async def _remove(self, sessions: list[str]) -> None:
        try:
            deletion = await self._sessions.delete_many(sessions)
        finally:
            self.show_list()
        said = tr_count(len(deletion.deleted), "Deleted {n} session.", "Deleted {n} sessions.")
        whole = not (deletion.not_erased or deletion.running)
        (self._tasks.told if whole else self._tasks.failed).emit(" ".join([said, *what_is_left(deletion)]))


def _oldest_first(sessions: list[SessionRecord]) -> list[SessionRecord]:
    return sorted(sessions, key=lambda session: session.started_at)
