"""Logged sessions as a benchmark. Each stored step is a task: one screen, and one action to give."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from console_app.benchmarks.base import Benchmark, Judgement, Task
from console_app.datasets.labels import ActionLabel, Selection, screen_of
from console_app.device.app_names import matching
from console_app.device.base import App, Inspection
from console_app.device.recorded import RecordedScreens, Walk
from console_app.screen.frames import Frame, StillFrame
from console_app.session.results import RunResult
from console_app.session.secrets import names_in
from console_app.session.session import Session
from tapdeck_agents.action_json import to_json
from tapdeck_agents.actions import SCALE, Action, Key, Open, Point, Stroke, Type, points
from tapdeck_agents.agent import Agent, Proposal, Turn
from tapdeck_agents.describe import describe, heading, short
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr
from tapdeck_agents.model_agent import ModelAgent
from tapdeck_agents.pictures import Size

#: Of the screen's shorter side, each way: a little over half the smallest button that Android allows.
_REACH = 0.07


def bounds(label: ActionLabel, point: Point, size: Size) -> Box:
    """Where a finger does the same as at this point: the element there, or with none a square around it."""
    if element := label.before.tree.at(*point) if label.before.tree else None:
        return element.box
    (x, y), (across, down) = point, (_REACH * min(size) * SCALE / side for side in size)
    return Box(max(0, x - across), max(0, y - down), min(SCALE, x + across), min(SCALE, y + down))


def disagreement(label: ActionLabel, action: Action, size: Size) -> str:
    """How it differs, as a sentence; "" if it does not. `size` is the screen's."""
    right = label.action
    # Some models have one word for a swipe and a drag.
    if action.kind != right.kind and not (isinstance(action, Stroke) and isinstance(right, Stroke)):
        return tr("Another kind of action.")
    if right.kind == "swipe":
        return "" if heading(*points(action)) == heading(*points(right)) else tr("Another direction.")
    if isinstance(action, Type) and isinstance(right, Type):
        return "" if action.text.strip() == right.text.strip() else tr("Another text.")
    if isinstance(action, Key):
        return "" if action == right else tr("Another key.")
    if isinstance(action, Open) and isinstance(right, Open):
        opened = App(label.step.started_app or (label.after.app if label.after else ""), right.app)
        return "" if action == right or matching([opened], action.app) else tr("Another app.")
    pairs = zip(points(action), points(right), strict=True)
    return "" if all(_reaches(label, *pair, size) for pair in pairs) else tr("Outside the target.")


def _reaches(label: ActionLabel, point: Point, right: Point, size: Size) -> bool:
    if not bounds(label, right, size).contains(*point):
        return False
    # A row's bounds also hold its own Delete button.
    tree = label.before.tree
    hit = tree.at(*point) if tree else None
    return not (tree and hit and hit.actionable and hit != tree.at(*right))


PAST_SESSIONS = "sessions"
_LONGEST_REASONING = 2000


class _OneAction(Walk):
    place = "stored"

    def picture(self) -> None:
        """It is in the log, not in a file."""

    def act(self, action: Action | None, size: Size | None) -> str:
        self.over = True
        return ""


class _StoredScreen(RecordedScreens):
    def __init__(self, label: ActionLabel) -> None:
        super().__init__(PAST_SESSIONS, label.id, _OneAction())
        self._stored = label.before
        self._still: Frame | None = None

    async def frame(self, *, fresh: bool = False) -> Frame:
        if self._still is None:
            self._still = StillFrame((await asyncio.to_thread(screen_of, self._stored)).picture)
            self.feed.publish(self._still)
        return self._still

    async def inspect(self) -> Inspection:
        return Inspection(self._stored.app, self._stored.tree, self._stored.no_tree)

    async def foreground(self) -> str:
        return self._stored.app


@dataclass
class _Briefed:
    """Tells an agent what was performed before this step, and shows a model the screens it would recall."""

    agent: Agent
    label: ActionLabel
    earlier: Sequence[ActionLabel]

    async def propose(self, turn: Turn) -> Proposal:
        if isinstance(model := self.agent, ModelAgent) and model.earlier_pictures:
            for past in self.earlier[-model.earlier_pictures :]:
                await asyncio.to_thread(
                    model.witness, past.turn(await asyncio.to_thread(screen_of, past.before))
                )
        # A stored screen will not finish loading, so there is no point in asking again.
        return replace(await self.agent.propose(self.label.turn(turn.screen)), provisional=False)


@dataclass
class _Oracle:
    action: Action

    async def propose(self, turn: Turn) -> Proposal:
        return Proposal(self.action)


@dataclass(kw_only=True)
class StoredStep(Task):
    """One logged step as a task: one screen, and one action to give."""

    label: ActionLabel
    selection: Selection

    def screens(self, seed: str) -> RecordedScreens:
        return _StoredScreen(self.label)

    def oracle(self, screens: RecordedScreens) -> Agent:
        return _Oracle(self.label.action)

    def briefed(self, agent: Agent) -> Agent:
        return _Briefed(agent, self.label, self.selection.earlier(self.label))

    def secret_names(self) -> list[str]:
        return [*self.label.session.secrets, *names_in(self.instruction)]

    async def judge(self, session: Session, result: RunResult, folder: Path) -> Judgement:
        label, step = self.label, session.log.steps[-1]
        details = {
            "logged_session": label.session.id,
            "step": label.step.number,
            "performed": to_json(label.action),
            "proposed": to_json(step.proposal) if step.proposal else None,
            "target": step.proposed_target.name if step.proposed_target else "",
            "reasoning": short(step.reasoning, _LONGEST_REASONING),
        }
        if step.proposal is None:
            return Judgement(False, result.message, details)
        difference = disagreement(label, step.proposal, (await session.device.frame()).size)
        details["difference"] = difference
        words = tr(
            "{difference} Performed: {performed}. Proposed: {proposed}.",
            difference=difference,
            performed=describe(label.action, label.target.name if label.target else ""),
            proposed=step.title,
        )
        return Judgement(not difference, words if difference else "", details)


class PastSessions(Benchmark):
    """Logged sessions as a benchmark."""

    has_oracle = True
    has_trees = True

    def __init__(self, selection: Selection) -> None:
        tasks = [
            StoredStep(
                id=label.id,
                instruction=label.instruction,
                max_steps=1,
                groups={
                    "decided by": label.decided_by,
                    "correction": label.correction,
                    "action": label.action.kind,
                    "UI tree": "yes" if label.before.tree else "no",
                },
                definition=repr(label.action),
                label=label,
                selection=selection,
            )
            for label in selection.labels
        ]
        super().__init__(
            PAST_SESSIONS, vars(selection.wanted) | {"sessions": sorted(selection.wanted.sessions)}, tasks
        )
        self.warnings = selection.omissions()
