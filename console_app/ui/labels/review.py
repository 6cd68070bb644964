"""One stored step at a time: its screen with every marker, and a card for each answer. Or the scores."""

import asyncio
from collections.abc import Sequence

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from console_app.device.frames import StillFrame
from console_app.store.wording import State
from console_app.suites import scores
from console_app.suites.labels.steps import Label, screen_of
from console_app.suites.labels.trial import SIDES
from console_app.suites.results import RunFolder
from console_app.ui.benchmarks.past import read_run
from console_app.ui.labels.answers import AnswerCard, Answers, proposed, verdict
from console_app.ui.labels.scores import DECIDERS, scores_page
from console_app.ui.look.controls import Choice
from console_app.ui.look.layout import STRETCH, column, row, scrolling, surface
from console_app.ui.look.text import Prose, heading
from console_app.ui.panes.stills import Stills
from console_app.ui.phone.overlay import RIVAL_INKS, Marks
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.describe import describe, short
from tapdeck_agents.language import tr


class Review(QSplitter):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._tasks = tasks
        self._label: Label | None = None
        self._answers: Sequence[Answers] = ()
        self._marks: Marks | None = None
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

    def show_step(self, label: Label | None, answers: Sequence[Answers]) -> None:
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

    def _fill_cards(self, label: Label) -> Marks:
        decider = State("hand" if label.decided_by == "person" else "neutral", tr(DECIDERS[label.decided_by]))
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
        return Marks(label.action, box, name=tr("Performed"), rivals=tuple(rivals))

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
        both = [RunFolder(folder) for folder in folders.values()]
        compared = await asyncio.to_thread(scores.comparison, *both) if len(both) == len(SIDES) else None
        self.charts.setWidget(page := scores_page(runs, compared))
        page.setAutoFillBackground(False)


def _refused(label: Label) -> str:
    target = label.refused.proposed_target if label.refused else None
    return describe(label.proposal, target.name if target else "")
