"""The list of runs, and the list of one run's tasks."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from console_app.store.wording import State
from console_app.suites.results import Manifest, Result
from console_app.ui.benchmarks.past import count, started, title
from console_app.ui.look.icons import TONE_ICONS, icon
from console_app.ui.look.text import tooltip
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr


class _List(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, entries: list[tuple[State, str]], current: int) -> None:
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
    def __init__(self) -> None:
        super().__init__(tr("Tasks"))
        self._results: list[Result] = []

    @property
    def chosen(self) -> Result | None:
        return self._results[self.currentRow()] if self.currentRow() >= 0 else None

    def show_results(self, results: list[Result]) -> None:
        kept = self.chosen.key if self.chosen else None
        self._results = results
        current = next((n for n, result in enumerate(results) if result.key == kept), 0 if results else -1)
        self.fill([(_result_state(result), result.instruction) for result in results], current)


def _run_state(path: Path, run: Manifest | str, live: bool) -> State:
    if isinstance(run, str):
        return State("bad", f"{path.name}\n{tr('Cannot be read')}")
    score = f"{count(run, 'passed_tasks')}/{count(run, 'total_tasks')}"
    if live:
        return State("waiting", f"{title(run)}\n{score} · {tr('Running')}")
    if count(run, "not_run") or count(run, "faults"):
        return State("neutral", f"{title(run)}\n{score} · {tr('Unfinished')} · {started(run)}")
    return State("good", f"{title(run)}\n{score} · {started(run)}")


def _result_state(result: Result) -> State:
    tone, words = {
        "passed": State("good", tr("Passed")),
        "failed": State("bad", tr("Failed")),
        "fault": State("edited", tr("Fault")),
        "broken": State("neutral", tr("Broken")),
    }[result.outcome]
    if result.assisted:
        tone, words = "hand", tr("{state}, assisted", state=words)
    name = result.task if result.round == 1 else tr("{task}, round {n}", task=result.task, n=result.round)
    return State(tone, f"{words} · {short(name)}\n{short(result.instruction or result.message)}")
