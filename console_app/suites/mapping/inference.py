"""The driver that finds the actions between screenshots. Each is a proposal that can be corrected."""

import asyncio
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from console_app.device.frames import Size, StillFrame
from console_app.device.recorded import RecordedScreens, Walk, read_still
from console_app.run.agent_loop import ending_at
from console_app.run.agents import ChosenAgent
from console_app.run.ending import Ending
from console_app.run.looking import View
from console_app.run.session import Session
from console_app.run.settling import Settled
from console_app.store.records import StepRecord
from console_app.suites.mapping import trajectory
from console_app.suites.mapping.screenshots import Screenshots
from console_app.suites.mapping.spelling import action_of, spelt
from console_app.suites.mapping.trajectory import Line
from tapdeck_agents.actions import Action, Type
from tapdeck_agents.advisers import read_transition
from tapdeck_agents.agent import Proposal, Turn
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.language import tr
from tapdeck_agents.prompts.mapping import TRANSITION


class _Slides(Walk):
    """It is turned by the driver, once the action on a picture is settled."""

    def __init__(self, pictures: list[Path]) -> None:
        self._pictures = {picture.name: picture for picture in pictures}
        self.place = pictures[0].name

    def picture(self) -> Path:
        return self._pictures[self.place]

    def act(self, action: Action | None, size: Size | None) -> str:
        return ""


class Inference:
    """Making one reads the folder, and blocks."""

    def __init__(self, folder: Path) -> None:
        self.files = Screenshots(folder)
        self._slides = _Slides(self.files.pictures)
        self.device = RecordedScreens("screenshots", folder.resolve().name, self._slides)
        #: The model. With none, the operator gives each action.
        self.chosen: ChosenAgent | None = None

    @property
    def about(self) -> dict[str, Any]:
        """What the log says of its session."""
        return {
            **(self.chosen.about if self.chosen else {"agent": ""}),
            "kind": "inference",
            "instruction": self.files.query,
        }

    async def __call__(self, session: Session) -> Ending:
        if self.chosen and self.chosen.model:
            self.chosen.model.session = session
        for picture, following in pairwise(self.files.pictures):
            self._slides.place = picture.name
            ahead = View(Settled(StillFrame(await asyncio.to_thread(read_still, following))))
            self.device.ahead = ahead.frame
            ending = await self._settle(session, picture.name, await session.look(), ahead)
            await asyncio.to_thread(self.files.write)
            if ending:
                return ending
        if self.files.unknown:
            words = tr(
                "No action was found for {names}. Run it again where someone can give one.",
                names=", ".join(self.files.unknown),
            )
            return Ending("failed", "unreadable", words)
        wrote = tr("Wrote {file} and {matrix}.", file=self.files.file, matrix=self.files.matrix.name)
        return Ending("done", message=" ".join([wrote, *self.files.warnings]))

    async def _settle(self, session: Session, name: str, view: View, ahead: View) -> Ending | None:
        """Propose until an action is accepted, or there is nobody to give one."""
        hints: list[str] = []
        size, known = view.frame.size, self.files.lines.get(name)
        while True:
            if known and known.action:
                proposal, sureness = (
                    Proposal(action_of(known.action, size), known.reasoning),
                    known.confidence,
                )
            else:
                proposal, sureness = await self._ask(session, view, ahead, hints)
            model = self.chosen.model if self.chosen else None
            cost = model.profile.cost(proposal.tokens_in, proposal.tokens_out) if model else None
            step = (await session.step(proposal, view, "agent", cost=cost)).step
            if step.outcome == "performed" and step.action and (action := spelt(step.action, size)):
                kept = known if step.decision == "approved" else None
                self.files.lines[name] = _vouched(
                    kept or Line(name, action, proposal.reasoning, sureness), step
                )
                return None
            ending = ending_at(step)
            if ending and ending.reason == "unreadable":
                return None
            if ending:
                return ending
            hints, known = [*hints, *filter(None, [step.hint])], None

    async def _ask(
        self, session: Session, view: View, ahead: View, hints: list[str]
    ) -> tuple[Proposal, float]:
        """First what was done, from both pictures; then where, in the model's own dialect."""
        if not (self.chosen and self.chosen.model):
            return Proposal(
                None, problem=tr("no model is chosen, so give the action yourself"), reply=""
            ), 0.0
        session.watcher.doing("thinking")
        lines = [f"Task: {self.files.query}", *(f"The operator says: {hint}" for hint in hints)]
        try:
            answer, call = await self.chosen.model.ask(TRANSITION, lines, [view, ahead])
            session.journal.event("model_call", role="transition", **call)
            words, sureness = read_transition(answer)
            if not words:
                return Proposal(None, problem=tr("it does not say what was done"), reply=answer), 0.0
            proposal = await self.chosen.agent.propose(Turn(words, await view.screen()))
        except EndpointError as error:
            return Proposal(None, problem=str(error)), 0.0
        action = (
            replace(proposal.action, submit=False) if isinstance(proposal.action, Type) else proposal.action
        )
        if action and not spelt(action, view.frame.size):
            return replace(proposal, action=None, problem=tr("a trajectory cannot hold that action")), 0.0
        return replace(proposal, action=action, reasoning=words, caution=""), trajectory.sureness(sureness)


def _vouched(line: Line, step: StepRecord) -> Line:
    if step.decision == "edited":
        return replace(line, reasoning=tr("Corrected by the operator."), confidence=1.0)
    return replace(line, confidence=1.0) if step.decided_by == "operator" else line
