"""Logged sessions as a benchmark. Each stored step is a task: one screen, and one action to give."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from console_app.device.base import Inspection
from console_app.device.frames import Frame, Size, StillFrame
from console_app.device.recorded import RecordedScreens, Walk
from console_app.run.ending import Ending
from console_app.run.session import Session
from console_app.suites.benchmark import Benchmark, Judgement, Task
from console_app.suites.labels.agreement import disagreement
from console_app.suites.labels.selection import Selection
from console_app.suites.labels.steps import Label, screen_of
from tapdeck_agents.action_json import to_json
from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Agent, Proposal, Turn
from tapdeck_agents.describe import describe, short
from tapdeck_agents.language import tr
from tapdeck_agents.model_agent import ModelAgent

KIND = "sessions"
_LONGEST_REASONING = 2000


class _OneAction(Walk):
    place = "stored"

    def picture(self) -> None:
        """It is in the log, not in a file."""

    def act(self, action: Action | None, size: Size | None) -> str:
        self.over = True
        return ""


class _StoredScreen(RecordedScreens):
    def __init__(self, label: Label) -> None:
        super().__init__(KIND, label.id, _OneAction())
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
    label: Label
    earlier: Sequence[Label]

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
    label: Label
    selection: Selection

    def screens(self, seed: str) -> RecordedScreens:
        return _StoredScreen(self.label)

    def oracle(self, screens: RecordedScreens) -> Agent:
        return _Oracle(self.label.action)

    def briefed(self, agent: Agent) -> Agent:
        return _Briefed(agent, self.label, self.selection.earlier(self.label))

    async def judge(self, session: Session, ending: Ending, folder: Path) -> Judgement:
        label, step = self.label, session.journal.steps[-1]
        details = {
            "logged_session": label.session.id,
            "step": label.step.number,
            "performed": to_json(label.action),
            "proposed": to_json(step.proposal) if step.proposal else None,
            "target": step.proposed_target.name if step.proposed_target else "",
            "reasoning": short(step.reasoning, _LONGEST_REASONING),
        }
        if step.proposal is None:
            return Judgement(False, ending.message, details)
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
            KIND, vars(selection.wanted) | {"sessions": sorted(selection.wanted.sessions)}, tasks
        )
        self.warnings = selection.omissions()
