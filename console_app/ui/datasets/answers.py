"""Shows agents' answers to stored steps: one step at a time with every marker, or as scores."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget, QWidget

from console_app.benchmarks.comparison import comparison, verdict_words
from console_app.benchmarks.results import Manifest, RunFolder, TaskResult
from console_app.datasets.labels import ActionLabel, screen_of
from console_app.datasets.past_sessions import PAST_SESSIONS, PastSessions
from console_app.errors import BadInput
from console_app.runner.evaluation import SIDES, runs_folder
from console_app.screen.frames import StillFrame
from console_app.store.status_text import StatusText
from console_app.ui.benchmarks.charts import Bar, Bars, rate_bar
from console_app.ui.benchmarks.past_runs import PastRun, find_runs, read_run
from console_app.ui.panes.stills import Stills
from console_app.ui.phone.overlay import RIVAL_INKS, Markers
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Choice
from console_app.ui.widgets.layout import STRETCH, LayoutItem, column, row, scrolling, surface
from console_app.ui.widgets.text import Badge, Label, Prose, heading
from console_app.ui.widgets.theme import colour
from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import Action
from tapdeck_agents.describe import describe, short
from tapdeck_agents.language import tr, tr_noop


@dataclass
class Answers:
    """One agent's answers to some sessions' steps."""

    agent: str
    #: Its run, once it has one.
    folder: Path | None = None
    #: By the label's id.
    results: dict[str, TaskResult] = field(default_factory=dict)

    def complete(self, benchmark: PastSessions) -> bool:
        return all(task.id in self.results and self.results[task.id].scored for task in benchmark.tasks)


def earlier_answers(benchmark: PastSessions, agents: list[str]) -> list[Answers]:
    """From each agent's newest run on these same steps, also one from the command line. It blocks."""
    runs = find_runs([runs_folder(), *runs_folder().glob(f"{PAST_SESSIONS}-*")])
    found: list[Answers] = []
    for agent in agents:
        answers = Answers(agent)
        for path, run in runs.items():
            if (
                isinstance(run, Manifest)
                and (run.options.get("agents"), run.setup.get("source")) == ([agent], benchmark.source)
                and all(path != other.folder for other in found)
            ):
                with contextlib.suppress(BadInput):
                    answers = Answers(agent, path, {r.task: r for r in RunFolder(path).results()})
                break
        found.append(answers)
    return found


def proposed(result: TaskResult | None) -> Action | None:
    try:
        return from_json(result.details["proposed"]) if result and result.details.get("proposed") else None
    except InvalidAction:
        return None


def verdict(result: TaskResult | None) -> StatusText:
    if result is None:
        return StatusText("neutral", tr("Not asked"))
    if not result.scored:
        return StatusText("edited", tr("Fault"))
    return StatusText("good", tr("Agrees")) if result.won else StatusText("bad", tr("Differs"))


class AnswerCard(QFrame):
    """Shows one agent's answer to one step."""

    def __init__(self, ink: str = "") -> None:
        """`ink` is its marker's colour; by default, the accent."""
        super().__init__()
        self.setProperty("surface", "card")
        self.name, self.state = Label(bold=True, wrap=True), Badge()
        self.action = Label(size=15, bold=True, wrap=True)
        self.detail = Prose("neutral", tallest=72)
        title = row(_Ring(ink), (self.name, 1), self.state)
        self.setLayout(column(title, self.action, self.detail, gap=6, margins=12))

    def show_answer(self, name: str, state: StatusText, action: str, *details: str) -> None:
        self.name.set(name)
        self.state.set(*state)
        self.action.set(action)
        self.detail.set("\n".join(filter(None, details)))


class _Ring(QWidget):
    def __init__(self, ink: str) -> None:
        super().__init__()
        self._ink = ink
        self.setFixedSize(16, 16)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(self._ink) if self._ink else colour("accent"), 3))
            painter.drawEllipse(self.rect().adjusted(2, 2, -2, -2))


DECIDERS = {
    "person": tr_noop("By a person"),
    "auto-run": tr_noop("By auto-run"),
    "replay": tr_noop("By a replay"),
}
_CORRECTIONS = {
    "none": tr_noop("Not corrected"),
    "edited": tr_noop("Edited"),
    "by hand": tr_noop("Done by hand"),
    "told": tr_noop("Refused or hinted"),
}
_SPLITS = {
    "decided by": (tr_noop("Who decided"), DECIDERS),
    "correction": (tr_noop("Corrections"), _CORRECTIONS),
}


def scores_page(runs: Mapping[str, PastRun], compared: Mapping[str, Any] | None) -> QWidget:
    """`runs` is by side, and `compared` from `comparison`."""
    if not runs:
        return surface("", column(Label(tr("Press Run to ask the models."), "neutral"), STRETCH))
    items: list[LayoutItem] = [
        heading(tr("Agreement, with 95% intervals")),
        Bars([rate_bar(side, run.figures) for side, run in runs.items()]),
    ]
    if compared and compared["shared_tasks"]:
        (low, high), gap = compared["interval"], compared["difference"]
        items.append(Bars([Bar(tr("B less A"), gap, f"{gap:+.1%}", (low, high))], signed=True))
        items += [Label(sentence, "neutral", wrap=True) for sentence in verdict_words(compared)]
    for group, (title, names) in _SPLITS.items():
        bars = [
            rate_bar(f"{side} · {tr(words)}", part)
            for value, words in names.items()
            for side, run in runs.items()
            if (part := run.figures["groups"].get(group, {}).get(value))
        ]
        items += [8, heading(tr(title)), Bars(bars)]
    return surface("", column(*items, STRETCH, margins=(0, 0, 8, 0)))


class AnswersPane(QSplitter):
    """One stored step with every agent's marker and answer, or the agents' scores."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._tasks = tasks
        self._label: ActionLabel | None = None
        self._answers: Sequence[Answers] = ()
        self._marks: Markers | None = None
        self._loading: asyncio.Task[None] | None = None
        self.tabs = Choice((tr("Steps"), tr("Scores")), boxed=True)
        self.stills, self.charts = Stills(), scrolling(QWidget())
        self._pages = QStackedWidget()
        self._pages.addWidget(self.stills)
        self._pages.addWidget(surface("card", column(self.charts, margins=12)))
        self.instruction = Prose(size=14, tallest=72)
        self.performed, self.cards = AnswerCard(), [AnswerCard(ink) for ink in RIVAL_INKS]
        right = column(
            heading(tr("Instruction")), self.instruction, self.performed, *self.cards, STRETCH, margins=16
        )
        self.addWidget(
            surface("stage", column(row(STRETCH, self.tabs, STRETCH), (self._pages, 1), margins=16))
        )
        self.addWidget(side := scrolling(surface("", right)))
        side.setMinimumWidth(300)
        self.setStretchFactor(0, 1)
        self.setSizes([600, 360])
        self.tabs.chosen.connect(self._turn_page)

    def show_step(self, label: ActionLabel | None, answers: Sequence[Answers]) -> None:
        moved, self._label, self._answers = label is not self._label, label, answers
        self.instruction.set(label.instruction if label else "")
        self.performed.setVisible(label is not None)
        for number, card in enumerate(self.cards):
            card.setVisible(label is not None and number < len(answers))
        self._marks = self._fill_cards(label) if label else None
        if moved or self.tabs.current:
            self._load()
        elif self._loading is None or self._loading.done():
            self.stills.canvases[0].set_marks(self._marks)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._loading:
            self._loading.cancel()
        self.stills.show_frames([], None)  # It ends the picture's thread.

    def _fill_cards(self, label: ActionLabel) -> Markers:
        decider = StatusText(
            "hand" if label.decided_by == "person" else "neutral", tr(DECIDERS[label.decided_by])
        )
        refused = tr("was: {action}", action=_refused(label)) if label.proposal else ""
        blind = tr("With no UI tree, a tap must land near this point.") if not label.before.tree else ""
        self.performed.show_answer(tr("Performed"), decider, label.step.title, refused, blind)
        rivals = []
        for side, answers, card in zip(SIDES, self._answers, self.cards, strict=False):
            result, name = answers.results.get(label.id), f"{side} · {short(answers.agent, 24)}"
            action, details = proposed(result), result.details if result else {}
            why = str(details.get("difference", "")) if action else result.message if result else ""
            title = describe(action, str(details.get("target", ""))) if action else ""
            card.show_answer(name, verdict(result), title, why, str(details.get("reasoning", "")))
            rivals.append((name, action))
        box = label.target.element.box if label.target else None
        return Markers(label.action, box, name=tr("Performed"), rivals=tuple(rivals))

    def _turn_page(self, number: int) -> None:
        self._pages.setCurrentIndex(number)
        self._load()

    def _load(self) -> None:
        if self._loading:
            self._loading.cancel()
        if self.isVisible():
            self._loading = self._tasks.start(
                self._load_scores() if self.tabs.current else self._load_screen()
            )

    async def _load_screen(self) -> None:
        if label := self._label:
            frame = StillFrame((await asyncio.to_thread(screen_of, label.before)).picture)
            title = f"{tr('Step {number}', number=label.step.number)} · {label.session.id}"
            self.stills.show_frames([(title, frame)], self._marks)
        else:
            self.stills.show_frames([], None)

    async def _load_scores(self) -> None:
        sides = zip(SIDES, self._answers, strict=False)
        folders = {side: answers.folder for side, answers in sides if answers.folder and answers.results}
        runs = {side: await asyncio.to_thread(read_run, folder) for side, folder in folders.items()}
        both = list(folders.values())
        compared = await asyncio.to_thread(comparison, *both) if len(both) == len(SIDES) else None
        self.charts.setWidget(page := scores_page(runs, compared))
        page.setAutoFillBackground(False)


def _refused(label: ActionLabel) -> str:
    target = label.refused.proposed_target if label.refused else None
    return describe(label.proposal, target.name if target else "")
