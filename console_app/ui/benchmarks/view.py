"""Runs on the left, the chosen one's charts in the middle, and its tasks on the right."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QLabel,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QProgressBar,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from console_app.benchmarks.comparison import comparison
from console_app.benchmarks.contest.submission import write_submission
from console_app.benchmarks.results import Manifest, RunFolder, TaskResult
from console_app.benchmarks.scores import flat
from console_app.errors import BadInput
from console_app.runner.evaluation import Batch, runs_folder
from console_app.store.reader import Sessions
from console_app.store.status_text import StatusText
from console_app.ui.benchmarks.charts import comparison_page, figures_page
from console_app.ui.benchmarks.past_runs import PastRun, count, find_runs, read_run, started, title
from console_app.ui.benchmarks.plan import BenchmarkPlan, plan_of
from console_app.ui.benchmarks.start import StartDialog
from console_app.ui.datasets.exports import DatasetDialog
from console_app.ui.dialogs.base import Dialog
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.batches import Batches, RunningTask
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, EmptyState, MenuButton, add_item
from console_app.ui.widgets.icons import TONE_ICONS, icon
from console_app.ui.widgets.layout import STRETCH, column, named, row, scrolling, surface
from console_app.ui.widgets.text import Label, Notice, Prose, heading, tooltip
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

_DRAWING = QSize(280, 280)


class _List(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, entries: list[tuple[StatusText, str]], current: int) -> None:
        """Each has its tooltip. Rows are changed in place, so that a running list stays where it is."""
        self.blockSignals(True)
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        for number, ((tone, words), tip) in enumerate(entries):
            item = self.item(number) or QListWidgetItem(self)
            item.setIcon(icon(TONE_ICONS[tone], tone))
            item.setText(words)
            # Chinese comes from a taller font, and Qt drops a line that does not quite fit.
            item.setSizeHint(QSize(0, 3 * self.fontMetrics().height() + 12))
            item.setToolTip(tooltip(tip))
        if current != self.currentRow():
            self.setCurrentRow(current)
        self.blockSignals(False)


class RunList(_List):
    """The list of benchmark runs."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__(tr("Benchmark runs"))
        self.runs: dict[Path, Manifest | str] = {}
        self.currentRowChanged.connect(lambda n: self.picked.emit(list(self.runs)[n]) if n >= 0 else None)

    def show_runs(self, runs: dict[Path, Manifest | str], current: Path | None, live: Path | None) -> None:
        self.runs = runs
        entries = [(_run_state(path, run, path == live), str(path)) for path, run in runs.items()]
        # With no current row, gaining the focus would pick the first, in place of a run that is beginning.
        self.fill(entries, list(runs).index(current) if current in runs else min(0, len(runs) - 1))


class ResultList(_List):
    """The list of one run's tasks."""

    def __init__(self) -> None:
        super().__init__(tr("Tasks"))
        self._results: list[TaskResult] = []

    @property
    def chosen(self) -> TaskResult | None:
        return self._results[self.currentRow()] if self.currentRow() >= 0 else None

    def show_results(self, results: list[TaskResult]) -> None:
        kept = self.chosen.key if self.chosen else None
        self._results = results
        current = next((n for n, result in enumerate(results) if result.key == kept), 0 if results else -1)
        self.fill([(_result_state(result), result.instruction) for result in results], current)


def _run_state(path: Path, run: Manifest | str, live: bool) -> StatusText:
    if isinstance(run, str):
        return StatusText("bad", f"{path.name}\n{tr('Cannot be read')}")
    score = f"{count(run, 'passed_tasks')}/{count(run, 'total_tasks')}"
    if live:
        return StatusText("waiting", f"{title(run)}\n{score} · {tr('Running')}")
    if count(run, "not_run") or count(run, "faults"):
        return StatusText("neutral", f"{title(run)}\n{score} · {tr('Unfinished')} · {started(run)}")
    return StatusText("good", f"{title(run)}\n{score} · {started(run)}")


def _result_state(result: TaskResult) -> StatusText:
    tone, words = {
        "passed": StatusText("good", tr("Passed")),
        "failed": StatusText("bad", tr("Failed")),
        "fault": StatusText("edited", tr("Fault")),
        "broken": StatusText("neutral", tr("Broken")),
    }[result.outcome]
    if result.assisted:
        tone, words = "hand", tr("{state}, assisted", state=words)
    name = result.task if result.round == 1 else tr("{task}, round {n}", task=result.task, n=result.round)
    return StatusText(tone, f"{words} · {short(name)}\n{short(result.instruction or result.message)}")


async def save_submission(parent: QWidget, tasks: Tasks) -> None:
    title = tr("Choose the contest's agent_base.py")
    if not (base := await choose_file(parent, title, Path.home(), tr("Python files (*.py)"))):
        return
    start, kinds = Path.home() / "submission.zip", tr("ZIP files (*.zip)")
    if output := await choose_file(parent, tr("Save the submission"), start, kinds, save=True):
        await asyncio.to_thread(write_submission, base, output)
        tasks.told.emit(tr("Saved {path}.", path=output))


async def compare_pairs(parent: QWidget) -> None:
    """Of a file that holds both sides: a table, or a MobilePilot run with two variants."""
    title = tr("Choose a table of pairs, or MobilePilot's runs.jsonl")
    if path := await choose_file(parent, title, Path.home(), tr("Pairs (*.csv *.tsv *.jsonl)")):
        page = comparison_page(await asyncio.to_thread(comparison, path))
        dialog = Dialog(parent, path.name, tr("Close"))
        dialog.fill((scrolling(page), 1))
        dialog.cancel.hide()
        dialog.resize(680, 560)
        dialog.open()


class BenchmarksView(QStackedWidget):
    """The Benchmarks view."""

    def __init__(
        self,
        batches: Batches,
        preferences: Preferences,
        tasks: Tasks,
        sessions: Sessions,
        show: Callable[[QWidget | None], None],
        open_session: Callable[[str], None],
    ) -> None:
        """`show` brings a view forward; None is Operate."""
        super().__init__()
        self._batches = batches
        self._preferences = preferences
        self._tasks = tasks
        self._sessions = sessions
        self._show = show
        self._open_session = open_session
        self._plan = BenchmarkPlan()
        self._current: Path | None = None
        self._other: Path | None = None
        self._loading: asyncio.Task[None] | None = None
        self._stale = False
        self.run: PastRun | None = None

        def ways_in() -> tuple[Button, ...]:
            return (
                Button(tr("Run a benchmark…"), lambda: self.ask(self._plan), kind="primary", icon="play"),
                Button(tr("Open a folder…"), lambda: tasks.start(self._choose()), icon="folder-outline"),
                Button(
                    tr("Compare pairs…"), lambda: tasks.start(compare_pairs(self)), icon="compare-horizontal"
                ),
                Button(
                    tr("Contest submission…"),
                    lambda: tasks.start(save_submission(self, tasks)),
                    icon="package-variant-closed",
                ),
            )

        self.first, *others = ways_in()
        self.empty = EmptyState(self.first, *others)
        self.empty.set(
            "chart-bar",
            tr("No benchmark runs yet"),
            tr("Score an agent on the practice tasks, on your own, or on a published benchmark."),
        )
        self.new, *others = ways_in()
        self.list = RunList()
        self.close_folder = Button(tr("Close this folder"), self._close_folder, icon="folder-remove-outline")
        left = column(self.new, (self.list, 1), self.close_folder, *others, margins=16)

        self.title, self.about = (
            Label(size=17, bold=True, wrap=True),
            Label("", "neutral", size=12, wrap=True),
        )
        self.resume = Button(tr("Resume…"), self._resume, icon="play")
        self.compare = MenuButton(tr("Compare"), self._fill_others)
        self.compare.set_text(tr("Compare"))
        self.report = Button(tr("Open the report"), lambda: self._reveal("report.html"), icon="open-in-new")
        self.folder = Button(tr("Show the folder"), lambda: self._reveal(""), icon="folder-outline")
        self.watch = Button(
            tr("Watch"), lambda: self._watch(next(iter(batches.running), None)), icon="eye-outline"
        )
        self.watch_one = MenuButton(tr("Watch"), self._fill_running, icon="eye-outline")
        self.watch_one.set_text(tr("Watch"))
        self.stop = Button(tr("Stop"), batches.runs.stop, kind="danger", icon="stop")
        self.doing, self.progress = Label(wrap=True), QProgressBar(textVisible=False)
        self._live = surface(
            "", column(row((self.doing, 1), self.watch, self.watch_one, self.stop), self.progress)
        )
        self.warning = Notice()
        self.charts = scrolling(QWidget())
        middle = column(
            column(self.title, self.about, gap=4),
            row(self.compare, self.report, self.folder, STRETCH, self.resume),
            self._live,
            self.warning,
            (self.charts, 1),
            gap=12,
            margins=16,
        )

        self.results, self.detail = ResultList(), Prose("neutral", tallest=140)
        self.open = Button(tr("Open its session"), self._open_chosen)
        self.dataset = Button(tr("Training data…"), self._export)
        self.drawing = named(
            tr("The target and the tap"),
            QLabel(alignment=Qt.AlignmentFlag.AlignHCenter, textFormat=Qt.TextFormat.PlainText),
        )
        buttons = row((self.open, 1), (self.dataset, 1))
        right = column(
            heading(tr("Tasks")), (self.results, 1), self.drawing, self.detail, buttons, margins=16
        )
        self.panes = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        for layout in (left, middle, right):
            self.panes.addWidget(surface("", layout))
        self.panes.setStretchFactor(1, 1)
        self.panes.setSizes([310, 620, 350])
        self.addWidget(self.empty)
        self.addWidget(self.panes)
        self.list.picked.connect(self._pick)
        self.results.currentRowChanged.connect(self._show_result)
        self.results.itemActivated.connect(self._open_chosen)
        for signal in (batches.changed, preferences.changed):
            signal.connect(lambda: self.reload() if self.isVisible() else None)
        batches.runs.changed.connect(self._show_progress)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.list.setFocus()
        self.reload()

    def reload(self) -> None:
        """Results may come faster than they are read, so a reading is never cut short."""
        self._stale = True
        if self._loading is None or self._loading.done():
            self._loading = self._tasks.start(self._load())

    async def _load(self) -> None:
        while self._stale:
            self._stale = False
            found = await asyncio.to_thread(find_runs, [runs_folder(), *map(Path, self._opened)])
            # A run that has just begun may have no folder yet. Only one that was listed can have gone.
            if self._current is None or (self._current in self.list.runs and self._current not in found):
                self._current = next(iter(found), None)
            self.list.show_runs(found, self._current, self._running)
            self.setCurrentWidget(self.panes if found else self.empty)
            if self._current and self._current in found:
                await self._read(self._current, self._other if self._other in found else None)

    async def _read(self, path: Path, other: Path | None) -> None:
        page: QWidget
        try:
            run = await asyncio.to_thread(read_run, path)
            if other:
                found = await asyncio.to_thread(comparison, path, other)
                second = await asyncio.to_thread(read_run, other)
        except BadInput as error:
            self.run, page = None, surface("", column(Label(str(error), "bad", wrap=True), STRETCH))
        else:
            self.run, page = run, comparison_page(found, (run, second)) if other else figures_page(run)
        shown = self.run
        self.title.set(title(shown.manifest) if shown else path.name)
        self.about.set(f"{started(shown.manifest)} · {path.name}" if shown else "")
        scrolled = self.charts.verticalScrollBar().value()
        self.charts.setWidget(page)
        page.setAutoFillBackground(False)
        self.charts.verticalScrollBar().setValue(scrolled)
        self.compare.setEnabled(shown is not None and len(self.list.runs) > 1)
        self.close_folder.setVisible(self._opened_at is not None)
        self.dataset.setEnabled(bool(shown and shown.results))
        self.report.setEnabled((path / "report.html").is_file())
        self.results.show_results(shown.results if shown else [])
        self._show_result()
        self._show_progress()

    @property
    def _opened(self) -> list[str]:
        return self._preferences.settings.benchmark_folders

    @property
    def _opened_at(self) -> str | None:
        """The opened folder through which the chosen run is listed."""
        run = self._current
        return next((name for name in self._opened if run and Path(name) in (run, run.parent)), None)

    def _close_folder(self) -> None:
        place = self._opened_at
        self._preferences.choose(benchmark_folders=[name for name in self._opened if name != place])

    @property
    def _running(self) -> Path | None:
        return self._batches.batch.folder.path if self._batches.batch else None

    def _show_progress(self) -> None:
        batches, runs, run = self._batches, self._batches.runs, self.run
        batch = batches.batch if run and run.path == self._running else None
        self._live.setVisible(batch is not None)
        self.resume.setVisible(bool(run and not batch and run.resumable))
        for button in (self.first, self.new, self.resume):
            button.setEnabled(not runs.active)
        if batch is None:
            self.warning.set("")
            return
        done, ids = len(batch.results), ", ".join(task.attempt.task.id for task in batches.running)
        self.progress.setRange(0, batch.planned)
        self.progress.setValue(done)
        words = tr("{done} of {planned} done", done=done, planned=batch.planned)
        self.doing.setText(f"{words} · {short(ids, 48)}" if ids else words)
        self.watch.setVisible(len(batches.running) < 2)
        self.watch_one.setVisible(len(batches.running) > 1)
        if waiting := [task.attempt.task.id for task in batches.running if task.needs_operator]:
            self.warning.set(tr("Tasks waiting for you: {ids}.", ids=short(", ".join(waiting))), "hand")
        else:
            self.warning.set(batches.trouble or short(" ".join(batch.benchmark.warnings), 220))

    def _fill_running(self, menu: QMenu) -> None:
        for task in self._batches.running:
            worker = task.session.record.agent if task.attempt.screens else task.session.device.serial
            words = f"{short(task.attempt.task.id, 40)} · {worker}"
            add_item(menu, words, partial(self._watch, task), checked=task is self._batches.shown)

    def _watch(self, task: RunningTask | None) -> None:
        if task:
            self._batches.watch(task)
        self._show(None)

    def _show_result(self) -> None:
        result = self.results.chosen
        self.detail.set("\n".join(filter(None, (result.instruction, result.message))) if result else "")
        self.open.setEnabled(bool(result and result.session))
        drawn = RunFolder(self.run.path).drawing(result) if self.run and result else None
        self.drawing.setVisible(drawn is not None)
        if drawn and not (picture := QPixmap(drawn)).isNull():
            smooth = Qt.TransformationMode.SmoothTransformation
            self.drawing.setPixmap(picture.scaled(_DRAWING, Qt.AspectRatioMode.KeepAspectRatio, smooth))
        else:
            self.drawing.clear()

    def _export(self) -> None:
        if self.run:
            dialect = str(dict(flat(self.run.manifest.setup)).get("agent.dialect", ""))
            DatasetDialog(self, self._sessions, self._tasks, self.run.path, dialect).open()

    def _open_chosen(self) -> None:
        if (result := self.results.chosen) and result.session:
            self._open_session(str(result.details.get("logged_session") or result.session))

    def _pick(self, path: Path | None, other: Path | None = None) -> None:
        self._current, self._other = path, other
        self.charts.verticalScrollBar().setValue(0)
        self.reload()

    def _fill_others(self, menu: QMenu) -> None:
        add_item(menu, tr("This run alone"), partial(self._pick, self._current), checked=not self._other)
        menu.addSeparator()
        for path, run in self.list.runs.items():
            if isinstance(run, Manifest) and path != self._current:
                pick = partial(self._pick, self._current, path)
                score = f"{count(run, 'passed_tasks')}/{count(run, 'total_tasks')}"
                add_item(
                    menu,
                    f"{title(run)} · {score} · {short(path.name, 32)}",
                    pick,
                    checked=path == self._other,
                )

    async def _choose(self) -> None:
        if folder := await choose_file(self, tr("Open a folder of benchmark runs"), Path.home(), ""):
            if not (found := await asyncio.to_thread(find_runs, [folder])):
                raise BadInput(
                    tr("{path} holds no benchmark run. Give a folder with a run.json.", path=folder)
                )
            if str(folder) not in self._opened:
                self._preferences.choose(benchmark_folders=[*self._opened, str(folder)])
            self._pick(next(iter(found)))

    def _reveal(self, name: str) -> None:
        if self._current and not QDesktopServices.openUrl(QUrl.fromLocalFile(self._current / name)):
            self._tasks.failed.emit(
                tr("No program here opens {path}. Open it yourself.", path=self._current / name)
            )

    def _resume(self) -> None:
        async def ask(run: PastRun) -> None:
            plan = await asyncio.to_thread(plan_of, run)
            self.ask(plan.model_copy(update={"review": self._plan.review}), run.path)

        if self.run:
            self._tasks.start(ask(self.run))

    def ask(self, plan: BenchmarkPlan, folder: Path | None = None) -> None:
        StartDialog(self, self._batches, self._preferences, self._tasks, self._begin, plan, folder).open()

    def _begin(self, batch: Batch, plan: BenchmarkPlan) -> None:
        # The next run begins from this one, without what would quietly narrow it or lift the rules.
        devices = plan.devices if len(plan.devices) > 1 else []  # One phone is the top bar's.
        self._plan = plan.model_copy(
            update={"start": 0, "end": 0, "task_ids": "", "allow_risky": False, "devices": devices}
        )
        self._current, self._other = batch.folder.path, None
        self._batches.start(batch, review=plan.review)
        if not plan.review:
            self._show(self)
