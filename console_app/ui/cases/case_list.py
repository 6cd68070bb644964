"""The cases in a folder, each with its latest result, and a report of those results."""

import asyncio
import contextlib
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from console_app.config.files import write_atomic
from console_app.errors import BadInput
from console_app.flows.checking import problems_of
from console_app.flows.discovery import yaml_files
from console_app.flows.folder_config import is_config
from console_app.flows.library import Library
from console_app.flows.model import Flow, Problem
from console_app.flows.plan import make_plan
from console_app.reports.html import html_report
from console_app.reports.junit import junit
from console_app.reports.results import CaseResult
from console_app.session.results import RunResult
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord, usage
from console_app.store.status_text import StatusText, session_state
from console_app.ui.dialogs.questions import choose_file, confirm
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.icons import TONE_ICONS, icon
from console_app.ui.widgets.layout import column, named
from console_app.ui.widgets.text import tooltip
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr, tr_count

#: Someone who picks their home folder should not wait for all of it.
_MOST = 1000


@dataclass(frozen=True)
class CaseEntry:
    """One flow of the case list, with its latest result."""

    flow: Flow
    #: A run of the folder plays it by itself.
    is_case: bool
    #: Another flow calls it.
    part: bool
    has_check: bool
    #: Its own, and those of what it calls.
    problems: list[Problem]
    #: Why a run of the folder leaves it out, and how to include it.
    left_out: str = ""
    #: The latest run of the whole file as it was saved.
    last: SessionRecord | None = None

    @property
    def state(self) -> StatusText:
        if self.problems:
            return StatusText("bad", tr_count(len(self.problems), "{n} problem", "{n} problems"))
        if self.part and not self.is_case:
            return StatusText("neutral", tr("Sub-flow"))
        tone, words = session_state(self.last) if self.last else StatusText("waiting", tr("Never run"))
        words = words if self.is_case else tr("{state} · left out of Run all", state=words)
        return (
            StatusText(tone, words)
            if self.has_check
            else StatusText("bad" if tone == "bad" else "edited", tr("{state} · no check", state=words))
        )


class CaseList(QWidget):
    """The flows in the chosen folder."""

    picked = Signal(object)

    def __init__(self, sessions: Sessions) -> None:
        super().__init__()
        self._sessions = sessions
        self.entries: list[CaseEntry] = []
        self._folder = Path()
        self._unsaved: set[Path] = set()
        self.search = named(tr("Filter"), QLineEdit(placeholderText=tr("Filter by name or tag")))
        self.list = named(tr("Cases"), QListWidget())
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.search, (self.list, 1)))
        self.search.textChanged.connect(self._filter)
        self.list.currentRowChanged.connect(
            lambda n: self.picked.emit(self.entries[n].flow.path) if n >= 0 else None
        )

    @property
    def cases(self) -> list[CaseEntry]:
        """Those that the filter lets through."""
        return [e for n, e in enumerate(self.entries) if e.is_case and not self.list.item(n).isHidden()]

    @property
    def targets(self) -> list[Path]:
        """What Run all runs. Only the folder as a whole has its config.yaml's order."""
        return [e.flow.path for e in self.cases] if self.search.text().strip() else [self._folder]

    async def load(self, folder: Path, current: Path | None) -> Path | None:
        """Returns the file that is chosen afterwards."""
        entries = [
            replace(entry, last=await self._sessions.result(entry.flow.path))
            for entry in await asyncio.to_thread(_read, folder)
        ]
        self.entries, self._folder = entries, folder
        paths = [entry.flow.path for entry in entries]
        self.list.blockSignals(True)
        self.list.clear()
        for entry in entries:
            tone = entry.state.tone
            item = QListWidgetItem(icon(TONE_ICONS[tone], tone), self._words(entry), self.list)
            item.setToolTip(tooltip(f"{entry.flow.path}\n{entry.left_out}".strip()))
        self.list.setCurrentRow(paths.index(current) if current in paths else 0)
        self.list.blockSignals(False)
        self._filter()
        return paths[self.list.currentRow()] if paths else None

    def mark(self, path: Path | None) -> None:
        """Show it as the chosen one, without picking it."""
        paths = [entry.flow.path for entry in self.entries]
        self.list.blockSignals(True)
        self.list.setCurrentRow(paths.index(path) if path in paths else -1)
        self.list.blockSignals(False)

    def show_unsaved(self, paths: set[Path]) -> None:
        if paths != self._unsaved:
            self._unsaved = paths
            for number, entry in enumerate(self.entries):
                self.list.item(number).setText(self._words(entry))

    def _words(self, entry: CaseEntry) -> str:
        title, words, path = short(entry.flow.title), entry.state.words, entry.flow.path
        if path.parent != self._folder and path.parent.is_relative_to(self._folder):
            words += f" · {path.parent.relative_to(self._folder).as_posix()}"
        return f"{tr('{title} (not saved)', title=title) if path in self._unsaved else title}\n{words}"

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for number, entry in enumerate(self.entries):
            text = " ".join((entry.flow.title, entry.flow.path.name, *entry.flow.tags)).casefold()
            self.list.item(number).setHidden(not all(word in text for word in words))


def _read(folder: Path) -> list[CaseEntry]:
    """The cases come first, in the order in which they run."""
    library, paths, plan = Library(), yaml_files(folder), None
    if len(paths) <= _MOST:
        with contextlib.suppress(BadInput):  # Run all says what is wrong with config.yaml.
            plan = make_plan([folder], library)
    flows = dict.fromkeys(
        [
            *(plan.cases if plan else ()),
            *(library.load(path) for path in paths[:_MOST] if not is_config(path)),
        ]
    )
    parts = {part for flow in flows for part in library.family(flow)[1:]}
    advice = {one.path: one.advice for one in (plan.left_out if plan else ())}
    entries = [
        CaseEntry(
            flow,
            flow in plan.cases if plan else flow not in parts,
            flow in parts,
            library.has_check(flow),
            problems_of(flow, library),
            advice.get(flow.path, ""),
        )
        for flow in flows
    ]
    return sorted(entries, key=lambda entry: entry.part and not entry.is_case)


async def save_report(parent: QWidget, entries: list[CaseEntry], sessions: Sessions, tasks: Tasks) -> None:
    # The list may have been drawn before the latest run ended.
    verdicts = [await _verdict(entry, sessions) for entry in entries]
    if not any(verdict.attempts for verdict in verdicts):
        raise BadInput(tr("None of these cases has run whole, as it is saved. Run them first."))
    kinds = tr("Report with pictures (*.html);;JUnit XML (*.xml)")
    if path := await choose_file(parent, tr("Save a report"), Path.home() / "report.html", kinds, save=True):
        if not path.suffix:
            path = path.with_suffix(".html")
            # The file dialog asked only about the name as it was typed.
            question, detail = tr("Replace {name}?", name=path.name), tr("A file of that name exists.")
            if path.exists() and not await confirm(parent, question, detail, tr("Replace")):
                return
        data = junit(verdicts) if path.suffix.lower() == ".xml" else await html_report(verdicts, sessions)
        await asyncio.to_thread(write_atomic, path, data, private=False)
        tasks.told.emit(tr("Saved {path}.", path=path))


async def _verdict(entry: CaseEntry, sessions: Sessions) -> CaseResult:
    flow = entry.flow
    last = await sessions.result(flow.path)
    blank = CaseResult(flow.title, str(flow.path), tags=flow.tags, properties=flow.properties)
    if entry.problems:  # Whatever it did before, it cannot run now.
        return replace(blank, result=RunResult("could_not_run", "flow", entry.problems[0].at(flow.path)))
    if last is None or last.ended_at is None:
        said = tr("It has no finished run of the whole saved case.")
        return replace(blank, result=RunResult("stopped", "operator", said))
    steps = await sessions.steps(last.id, prompts=False)
    seconds = (
        datetime.fromisoformat(last.ended_at) - datetime.fromisoformat(last.started_at)
    ).total_seconds()
    return replace(
        blank,
        result=RunResult(last.status, last.reason, last.message),
        attempts=[last],
        seconds=seconds,
        steps=len(steps),
        model_calls=usage(steps, await sessions.events(last.id)).calls,
        doubtful=[step for step in steps if step.doubtful],
    )
