"""Suite runs on the left, and the chosen one's progress, cases and comparison on the right."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QProgressBar,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from console_app.config.files import refuse_replacing, write_atomic
from console_app.flows.catalogue import natural
from console_app.reports.html import html_report
from console_app.reports.junit import junit
from console_app.reports.suite_runs import (
    Change,
    case_message,
    case_state,
    compare,
    rerun_words,
    results_of,
    run_facts,
    run_tally,
    run_time,
    seconds_words,
)
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.store.status_text import StatusText, status_state
from console_app.store.suite_runs import SuiteCase, SuiteRun, SuiteRuns
from console_app.ui.dialogs.questions import choose_file, confirm
from console_app.ui.state.live_phones import LivePhones
from console_app.ui.state.runs import Runs
from console_app.ui.state.suites import Suites
from console_app.ui.suites.start import StartDialog
from console_app.ui.widgets.controls import Button, EmptyState, MenuButton, add_item
from console_app.ui.widgets.icons import TONE_ICONS, icon
from console_app.ui.widgets.layout import STRETCH, column, named, row, surface
from console_app.ui.widgets.table import RecordTable, TableRow
from console_app.ui.widgets.text import Badge, Label, Prose, heading
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr, tr_noop

_CASES = (
    (tr_noop("Result"), 150),
    (tr_noop("Case"), 220),
    (tr_noop("Phone"), 200),
    (tr_noop("Time"), 72),
    (tr_noop("Message"), 0),
)
_CHANGES = (
    (tr_noop("Change"), 160),
    (tr_noop("Case"), 0),
    (tr_noop("Earlier run"), 290),
    (tr_noop("Later run"), 290),
)
_MOST_COMPARED = 15


class CaseLine(NamedTuple):
    """A case as the table shows it."""

    case: SuiteCase
    session: SessionRecord | None
    state: StatusText
    phone: str
    message: str


def _case_row(line: CaseLine) -> TableRow:
    case, (tone, words) = line.case, line.state
    texts = (words, case.name, line.phone, seconds_words(case), short(line.message, 200))
    mark = {"waiting": "circle-outline", "running": "play"}.get(case.status, TONE_ICONS[tone])
    return TableRow(str(case.number), mark, texts, (tone, "text", "neutral"))


def _change_row(change: Change) -> TableRow:
    tone, words = change.state
    texts = (words, change.name, *change.outcomes)
    return TableRow(change.name, TONE_ICONS[tone], texts, (tone, "text", "neutral"))


class SuitesView(QWidget):
    """The Suites view. It reads the log, so it also follows a suite that the command line is running."""

    def __init__(
        self,
        live: LivePhones,
        store: Store,
        suites: Suites,
        show_session: Callable[[str], None],
        watch: Callable[[Runs], None],
    ) -> None:
        super().__init__()
        self._live = live
        self._tasks = live.tasks
        self._store = store
        self._log = SuiteRuns(store)
        self._show_session = show_session
        self._watch = watch
        self.suites = suites
        self.runs: list[SuiteRun] = []
        self.run: SuiteRun | None = None
        self.lines: list[CaseLine] = []
        self._wanted = ""
        self._loading: asyncio.Task[None] | None = None
        self.start = Button(tr("Run a suite…"), self._ask, kind="primary", icon="play")
        self.list = named(tr("Suite runs"), QListWidget())
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title, self.state = Label(size=17, bold=True, wrap=True), Badge(bold=True)
        self.tally, self.facts = Label(), Label(tone="neutral", size=12, wrap=True)
        self.progress = named(tr("Progress"), QProgressBar(textVisible=False))
        self.stop = Button(
            tr("Stop the suite"),
            lambda: self.suites.stop(self.run) if self.run else None,
            kind="danger",
            icon="stop",
        )
        self.rerun = Button(tr("Rerun failed"), lambda: self._ask(self.run), icon="replay")
        self.compare = MenuButton(tr("Compare"), self._fill_comparisons)
        self.report = MenuButton(tr("Report"), self._fill_reports)
        for button in (self.compare, self.report):
            button.set_text(button.accessibleName())
        self.delete = Button(
            "", lambda: self._tasks.start(self._delete()), kind="quiet", icon="delete-outline"
        )
        named(tr("Delete the suite run"), self.delete).setToolTip(tr("Delete the suite run"))
        self.cases = RecordTable(tr("Cases"), _CASES, _case_row)
        self.changes = RecordTable(tr("Comparison"), _CHANGES, _change_row)
        self.message = Prose(tallest=72)
        self.open_case = Button(tr("Open the session"), self._open_case)
        self.compared = Label(wrap=True)
        self.back = Button(
            tr("Back to the cases"), lambda: self._tables.setCurrentIndex(0), icon="arrow-left"
        )
        self._lay_out()
        self.list.currentRowChanged.connect(
            lambda number: self.show_run(self.runs[number].id) if number >= 0 else None
        )
        self.cases.selectionModel().selectionChanged.connect(self._show_chosen)
        self.cases.activated.connect(self._open_case)
        self.suites.began.connect(self.show_run)
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._reload)

    def _lay_out(self) -> None:
        self._tables, self._pages = QStackedWidget(), QStackedWidget()
        chosen = surface(
            "bottom", row((self.message, 1), row(STRETCH, self.open_case), margins=(16, 8, 16, 8))
        )
        self._tables.addWidget(surface("", column((self.cases, 1), chosen, gap=0)))
        against = row((self.compared, 1), self.back, margins=(16, 8, 16, 8))
        self._tables.addWidget(surface("", column(against, (self.changes, 1), gap=0)))
        buttons = (self.stop, self.rerun, self.compare, self.report, self.delete)
        head = column(
            row((self.title, 1), *buttons),
            row(self.state, self.tally, STRETCH),
            self.facts,
            self.progress,
            margins=16,
        )
        empty = EmptyState()
        empty.set(
            "format-list-checks",
            tr("No suite has run yet"),
            tr("Run a folder of cases on one phone or several. Runs from the command line show here too."),
        )
        self._pages.addWidget(empty)
        self._pages.addWidget(surface("", column(surface("top", head), (self._tables, 1), gap=0)))
        self.panes = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        self.panes.addWidget(
            surface("", column(self.start, 4, heading(tr("Suite runs")), (self.list, 1), margins=12))
        )
        self.panes.addWidget(self._pages)
        self.panes.setStretchFactor(1, 1)
        self.panes.setSizes([272, 1000])
        self.setLayout(column(self.panes))

    def show_run(self, run: str = "") -> None:
        """With no id, the one that is on show stays."""
        if run and run != self._wanted:
            self._wanted = run
            self._tables.setCurrentIndex(0)
            if self._loading:
                self._loading.cancel()
                self._loading = None
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _reload(self) -> None:
        if self._loading is None or self._loading.done():
            self._loading = self._tasks.start(self._load())

    async def _load(self) -> None:
        try:
            runs = await self._log.latest(known=self.runs)
            run = next((one for one in runs if one.id == self._wanted), runs[0] if runs else None)
            sessions = await self._log.sessions(run) if run else {}
            facts = await asyncio.to_thread(run_facts, run) if run else ""
            under_way = await self._log.steps_under_way()
        except Exception:
            self._timer.stop()  # The fault is told once.
            raise
        if (runs, run) != (self.runs, self.run):
            self._show_list(runs, run)
        if run and run.id != self._wanted:  # The one that was compared has been deleted.
            self._tables.setCurrentIndex(0)
        self.runs, self.run, self._wanted = runs, run, run.id if run else ""
        self._pages.setCurrentIndex(run is not None)
        if run:
            self._show_head(run, facts)
            phones = run.phones
            # The cases of an executionOrder come first, and keep it.
            cases = sorted(run.cases, key=lambda case: [] if case.ordering else natural(case.name))
            lines = [self._line(case, sessions.get(case.session), phones, under_way) for case in cases]
            if lines != self.lines:
                self.lines, place = lines, self.cases.verticalScrollBar().value()
                self.cases.show_records(lines)
                self.cases.verticalScrollBar().setValue(place)
                self._show_chosen()

    def _line(
        self,
        case: SuiteCase,
        session: SessionRecord | None,
        phones: dict[str, str],
        under_way: dict[str, tuple[int, str]],
    ) -> CaseLine:
        state, message = case_state(case, session), case_message(case, session)
        if case.status == "running" and (step := under_way.get(case.device)):
            message = tr("Step {number}: {title}", number=step[0], title=step[1])
            if self._live.find(case.device) in self._live.waiting:
                state = StatusText("edited", tr("Waiting for you"))
        return CaseLine(case, session, state, phones.get(case.device, ""), message)

    def _show_list(self, runs: list[SuiteRun], chosen: SuiteRun | None) -> None:
        self.list.blockSignals(True)
        while self.list.count() > len(runs):
            self.list.takeItem(0)
        for number, run in enumerate(runs):
            if number == self.list.count():
                self.list.addItem(QListWidgetItem())
            item, tone = self.list.item(number), status_state(run.status).tone
            item.setIcon(icon(TONE_ICONS[tone], tone))
            item.setText(f"{run.title}\n{run_time(run)} · {run.id}\n{run_tally(run)}")
            if run is chosen:
                self.list.setCurrentRow(number)
        self.list.blockSignals(False)

    def _show_head(self, run: SuiteRun, facts: str) -> None:
        self.title.setText(run.title)
        self.state.set(*status_state(run.status))
        self.tally.setText(run_tally(run))
        self.facts.setText(f"{rerun_words(run)}\n{short(facts, 400)}".strip())
        self.progress.setRange(0, len(run.cases))
        self.progress.setValue(len(run.finished))
        self.stop.setVisible(self.suites.can_stop(run))
        self.rerun.setEnabled(bool(run.ended_at and run.unsuccessful))
        self.compare.setEnabled(bool(run.ended_at) and len(self.runs) > 1)
        for button in (self.report, self.delete):
            button.setEnabled(bool(run.ended_at))

    def _show_chosen(self) -> None:
        for line in self.cases.selected()[:1]:
            running = self._running(line)
            self.message.set(line.message)
            self.open_case.set_text(tr("Watch it") if running else tr("Open the session"))
            self.open_case.setEnabled(bool(running or line.session))

    def _running(self, line: CaseLine) -> Runs | None:
        runs = self._live.find(line.case.device) if line.case.status == "running" else None
        return runs if runs and runs.active else None

    def _open_case(self) -> None:
        for line in self.cases.selected()[:1]:
            if runs := self._running(line):
                self._watch(runs)
            elif line.session:
                self._show_session(line.session.id)

    def _ask(self, rerun: SuiteRun | None = None) -> None:
        StartDialog(self.window(), self._live, self.suites, rerun).open()

    def _fill_comparisons(self, menu: QMenu) -> None:
        if run := self.run:
            others = [other for other in self.runs if other.id != run.id and other.ended_at]
            for other in sorted(others, key=lambda one: one.name != run.name)[:_MOST_COMPARED]:
                words = " · ".join([run_time(other), other.title, *other.builds[:1], run_tally(other)])
                add_item(menu, words, partial(self._compare, run, other))

    def _compare(self, *runs: SuiteRun) -> None:
        before, after = sorted(runs, key=lambda run: run.started_at)
        changes = compare(before, after)
        said = [
            tr("Earlier run: {facts}", facts=short(run_facts(before), 200)),
            tr("Later run: {facts}", facts=short(run_facts(after), 200)),
            *([] if changes else [tr("No case has changed.")]),
        ]
        self.compared.setText("\n".join(said))
        self.changes.show_records(changes)
        self._tables.setCurrentIndex(1)

    def _fill_reports(self, menu: QMenu) -> None:
        add_item(menu, tr("HTML, with pictures…"), lambda: self._tasks.start(self._report("html")))
        add_item(menu, tr("JUnit XML…"), lambda: self._tasks.start(self._report("xml")))

    async def _report(self, suffix: str) -> None:
        if run := self.run:
            start = Path.home() / f"suite-run-{run.id}.{suffix}"
            if path := await choose_file(self.window(), tr("Report"), start, f"*.{suffix}", save=True):
                refuse_replacing(path, ".yaml", ".yml", ".json", ".apk")
                results = await results_of(run, self._store)
                page = (
                    junit(results, run.title)
                    if suffix == "xml"
                    else await html_report(results, Sessions(self._store), note=rerun_words(run))
                )
                await asyncio.to_thread(write_atomic, path, page, private=False)
                self._tasks.told.emit(tr("Saved {path}.", path=path))

    async def _delete(self) -> None:
        run, detail = self.run, tr("Its sessions stay in the log.")
        if run and await confirm(self.window(), tr("Delete this suite run?"), detail, tr("Delete")):
            await self._log.delete(run)
            self._reload()
