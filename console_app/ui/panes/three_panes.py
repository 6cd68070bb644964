"""Steps and subgoals on the left, the phone in the middle, a card on the right, for any logged step."""

import asyncio
import re
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget, QWidget

from console_app.config.profiles import LITERAL
from console_app.screen.frames import Frame, StillFrame
from console_app.store.pictures import read_picture
from console_app.store.reader import Sessions
from console_app.store.records import EventRecord, ScreenRecord, SessionRecord, StepRecord
from console_app.store.status_text import evidence_words
from console_app.ui.panes.cards import SessionButtons, StepCard
from console_app.ui.panes.details import Details
from console_app.ui.panes.evidence import EvidenceBar
from console_app.ui.panes.steps import StepsList, StepsModel
from console_app.ui.panes.stills import Stills
from console_app.ui.phone.overlay import Markers
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.icons import Icon
from console_app.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from console_app.ui.widgets.text import Badge, Label, Prose, heading, tooltip
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr, tr_noop

_SHOWN = 3
_STATES = {
    "set": ("circle-outline", "waiting", tr_noop("Until {evidence}")),
    "reached": ("check", "good", tr_noop("Reached: {evidence}")),
    "abandoned": ("minus-circle-outline", "neutral", tr_noop("Given up. It needed that {evidence}")),
}


class _Row(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.icon, self.text, self.evidence = (
            Icon(),
            Label(wrap=True),
            Label(tone="neutral", size=12, wrap=True),
        )
        self.setLayout(row(column(self.icon, STRETCH), (column(self.text, self.evidence, gap=0), 1)))


class SubgoalsPane(QFrame):
    """A run's subgoals, each with the evidence that it was reached."""

    def __init__(self) -> None:
        super().__init__()
        self._heading, self._rows = heading(""), [_Row() for _ in range(_SHOWN)]
        self.setProperty("surface", "top")
        self.setLayout(column(self._heading, *self._rows, gap=6, margins=(16, 12, 16, 12)))
        self.hide()

    def show_events(self, events: list[EventRecord]) -> None:
        goals: list[dict[str, Any]] = []
        for data in (
            event.data for event in events if event.kind == "subgoal" and event.data["state"] in _STATES
        ):
            goals[len(goals) - (data["state"] != "set") :] = [data]
        reached = sum(goal["state"] == "reached" for goal in goals)
        self._heading.setText(
            tr("Subgoals · {reached} of {total} reached", reached=reached, total=len(goals))
        )
        shown = goals[-_SHOWN:]
        for number, line in enumerate(self._rows):
            line.setVisible(number < len(shown))
            if number < len(shown):
                icon, token, words = _STATES[shown[number]["state"]]
                evidence = tr(words, evidence=evidence_words(shown[number]))
                line.icon.set(icon, token)
                line.text.set(short(shown[number]["text"], 90))
                line.evidence.set(short(evidence, 110) if number == len(shown) - 1 else "")
                line.setToolTip(tooltip(f"{shown[number]['text']}\n{evidence}"))
        self.setVisible(bool(goals))


#: Where the details begin in a state's words, with English or Chinese punctuation.
_DETAILS = re.compile("[,:，：（]| ?“")


class ThreePanes(QSplitter):
    """The layout that the Operate and Sessions views share."""

    def __init__(self, sessions: Sessions, tasks: Tasks, session_actions: SessionButtons) -> None:
        super().__init__(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        self.sessions = sessions
        self.tasks = tasks
        self.session: SessionRecord | None = None
        self._loading: asyncio.Task[None] | None = None
        self.model = StepsModel(lambda screen: tasks.start(self._fetch_thumbnail(screen)))
        self.steps = StepsList(self.model)
        self.left_heading = heading(tr("Instruction"))
        self.instruction = Prose(size=14, tallest=96)
        self.about = Label(tone="neutral", size=12, wrap=True)
        self.evidence = EvidenceBar(sessions, tasks)
        self.head = column(self.left_heading, self.instruction, self.about, self.evidence, gap=6, margins=16)
        self.subgoals = SubgoalsPane()
        self.events: list[EventRecord] = []
        self.left = column(surface("top", self.head), self.subgoals, (self.steps, 1), gap=0)
        self.stills = Stills()
        self.middle = QStackedWidget()
        self.middle.addWidget(self.stills)
        self.centre = column((self.middle, 1), gap=12, margins=16)
        self.right_heading, self.right_state = heading(""), Badge()
        self._shown: tuple[StepRecord, tuple[QWidget, ...]] | None = None
        self.step_card = StepCard(
            lambda: tasks.start(self._strike()),
            lambda: self.session and self._shown and session_actions.keep_hint(self.session, self._shown[0]),
        )
        self.details = Details()
        self.cards = column(self.step_card, gap=12)
        self._filler = QWidget()
        titles = row(self.right_heading, STRETCH, self.right_state)
        titles.addStrut(20)
        right = column(titles, self.cards, (self.details, 1), (self._filler, 1), gap=12, margins=16)
        self.right = scrolling(surface("", right))
        self._add(surface("", self.left), 260, 0)
        self._add(surface("stage", self.centre), 340, 1)
        self._add(self.right, 344, 0)
        self.setSizes([320, 600, 376])

    def show_session(self, session: SessionRecord) -> None:
        self.session = session
        self.model.set_live(session.status == "running")
        self.left_heading.setText(_heading_of(session))
        self.instruction.set(f"{session.name}\n{session.instruction}".strip())
        self.evidence.show_session(session)
        agent = session.model or (tr("literal agent") if session.agent == LITERAL else session.agent)
        agent = agent or tr("no model")
        version = tr("app {version}", version=session.app_version) if session.app_version else ""
        self.about.set(" · ".join(filter(None, (session.device_name, version, agent, session.id))))

    def show_events(self, events: list[EventRecord]) -> None:
        self.events = self.details.events = events
        self.subgoals.show_events(events)

    def show_cards(self, title: str, *cards: QWidget, details: bool, fill: bool = False) -> None:
        """With `fill`, the cards take all of the pane's height."""
        if self._loading:  # It would put its own step's details under these cards.
            self._loading.cancel()
        self.right_heading.setText(title)
        for number in range(self.cards.count()):
            if (item := self.cards.itemAt(number)) and (card := item.widget()) and card not in cards:
                card.hide()
        for card in cards:
            card.show()
        self.details.setVisible(details)
        self._filler.setVisible(not (details or fill))

    def show_logged_step(self, step: StepRecord, *also: QWidget) -> None:
        self.show_cards(tr("Step {number}", number=step.number), self.step_card, *also, details=True)
        tone, words = self.model.state(step)
        self.right_state.set(tone, _DETAILS.split(words)[0])
        self._shown, self.evidence.step = (step, also), step.number
        self.step_card.show_step(step, self.session)
        self.details.show_step(step, step.shown[1])
        self.middle.setCurrentWidget(self.stills)
        if self.session:
            self._loading = self.tasks.start(self._load(self.session.id, step))

    def release(self) -> None:
        """End the pictures' threads."""
        self.stills.show_frames([], None)

    def _add(self, pane: QWidget, narrowest: int, stretch: int) -> None:
        pane.setMinimumWidth(narrowest)
        self.addWidget(pane)
        self.setStretchFactor(self.count() - 1, stretch)

    async def _strike(self) -> None:
        if (session := self.session) and (shown := self._shown):
            step, also = shown
            await self.sessions.strike(session.id, [step.number], out=not step.struck_out)
            step.struck_out = not step.struck_out
            if self._shown is shown and self.session and self.session.id == session.id:
                self.model.put(step)
                self.show_logged_step(step, *also)

    async def _load(self, session: str, step: StepRecord) -> None:
        if step.expected:
            wanted = [(tr("Expected", "picture"), step.expected), (tr("Actual", "picture"), step.before)]
        elif step.after in (None, step.before):
            wanted = [(tr("Screen", "picture"), step.before)]
        else:
            wanted = [(tr("Before", "picture"), step.before), (tr("After", "picture"), step.after)]
        screens = [await self.sessions.screen(session, number) for _, number in wanted]
        frames = await asyncio.gather(*(asyncio.to_thread(_frame, screen) for screen in screens))
        self.stills.show_frames(
            [(title, frame) for (title, _), frame in zip(wanted, frames, strict=True)], marks_of(step)
        )
        whole = await self.sessions.step(session, step.number) or step
        self.details.show_step(whole, step.shown[1], screens[0].no_tree if screens[0] else "")

    async def _fetch_thumbnail(self, screen: int) -> None:
        session = self.session
        data = await self.sessions.thumbnail(session.id, screen) if session else None
        if data and session and self.session and self.session.id == session.id:
            self.model.set_thumbnail(screen, read_picture(data))


def marks_of(step: StepRecord) -> Markers | None:
    action, target = step.shown
    ghost = step.proposal if step.decision == "edited" else None
    return Markers(action, target.element.box if target else None, ghost) if action or target else None


def _heading_of(session: SessionRecord) -> str:
    headings = {"recording": tr("Recording", "noun"), "replay": tr("Replay", "noun"), "case": tr("Case")}
    return headings.get(session.kind, tr("Instruction"))


def _frame(screen: ScreenRecord | None) -> Frame | None:
    return StillFrame(read_picture(screen.picture)) if screen and screen.picture else None
