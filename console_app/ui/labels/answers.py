"""An agent's answers to some sessions' steps, and the card that shows one."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from console_app.errors import BadInput
from console_app.store.wording import State
from console_app.suites.batch import runs_folder
from console_app.suites.labels.benchmark import KIND, PastSessions
from console_app.suites.results import Manifest, Result, RunFolder
from console_app.ui.benchmarks.past import find_runs
from console_app.ui.look.layout import column, row
from console_app.ui.look.text import Badge, Label, Prose
from console_app.ui.look.theme import colour
from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import Action
from tapdeck_agents.language import tr


@dataclass
class Answers:
    agent: str
    #: Its run, once it has one.
    folder: Path | None = None
    #: By the label's id.
    results: dict[str, Result] = field(default_factory=dict)

    def complete(self, benchmark: PastSessions) -> bool:
        return all(task.id in self.results and self.results[task.id].scored for task in benchmark.tasks)


def earlier_answers(benchmark: PastSessions, agents: list[str]) -> list[Answers]:
    """From each agent's newest run on these same steps, also one from the command line. It blocks."""
    runs = find_runs([runs_folder(), *runs_folder().glob(f"{KIND}-*")])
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


def proposed(result: Result | None) -> Action | None:
    try:
        return from_json(result.details["proposed"]) if result and result.details.get("proposed") else None
    except InvalidAction:
        return None


def verdict(result: Result | None) -> State:
    if result is None:
        return State("neutral", tr("Not asked"))
    if not result.scored:
        return State("edited", tr("Fault"))
    return State("good", tr("Agrees")) if result.won else State("bad", tr("Differs"))


class AnswerCard(QFrame):
    def __init__(self, ink: str = "") -> None:
        """`ink` is its marker's colour; by default, the accent."""
        super().__init__()
        self.setProperty("surface", "card")
        self.name, self.state = Label(bold=True, wrap=True), Badge()
        self.action = Label(size=15, bold=True, wrap=True)
        self.detail = Prose("neutral", tallest=72)
        title = row(_Ring(ink), (self.name, 1), self.state)
        self.setLayout(column(title, self.action, self.detail, gap=6, margins=12))

    def show_answer(self, name: str, state: State, action: str, *details: str) -> None:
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
