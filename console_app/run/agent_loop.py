"""The driver that asks an agent for each step until it says that it is done."""

from console_app.run.ending import STOPPED, Ending
from console_app.run.history import history
from console_app.run.looking import View
from console_app.run.session import Session
from console_app.store.records import StepRecord
from tapdeck_agents.actions import Ask, Done, Fail
from tapdeck_agents.agent import Agent, Proposal, Turn
from tapdeck_agents.endpoint import EndpointError

#: How long a screen may go on loading before an agent's "I cannot see it" is believed.
_LOADING = 2.5


class AgentLoop:
    def __init__(self, agent: Agent, max_steps: int, instruction: str = "") -> None:
        """`instruction` is given when the agent does only one part of the session."""
        self._agent = agent
        self._max_steps = max_steps
        self._instruction = instruction
        self._first = 0

    async def __call__(self, session: Session) -> Ending:
        self._first, session.steerable = len(session.journal.steps), True
        try:
            return await self._loop(session)
        finally:
            session.steerable = False

    async def _loop(self, session: Session) -> Ending:
        view: View | None = None
        while True:
            if await session.operator_done():
                view = None
            if (
                sum(step.source == "agent" for step in session.journal.steps[self._first :])
                >= self._max_steps
            ):
                limit = f"The run reached its limit of {self._max_steps} steps. Raise it, or ask for less."
                return Ending("failed", "max_steps", limit)
            async with session.turn():
                seen, view = view, None
                proposal, seen, seconds = await self._propose(session, seen)
                outcome = await session.step(
                    proposal, seen, "agent", timings={"think": round(seconds * 1000)}
                )
                view = outcome.after
                if ending := _ending(outcome.step):
                    return ending

    async def _propose(self, session: Session, view: View | None) -> tuple[Proposal, View, float]:
        clock, mask = session.clock, session.secrets.mask
        deadline = clock.now() + _LOADING
        while True:
            view = view or await session.look()
            events = history(session.journal.steps[self._first :], mask)
            turn = Turn(mask(self._instruction or session.record.instruction), await view.screen(), events)
            session.watcher.doing("thinking")
            began = clock.now()
            try:
                proposal = await self._agent.propose(turn)
            except EndpointError as error:
                proposal = Proposal(None, problem=str(error))
            if not proposal.provisional or began >= deadline:
                return proposal, view, clock.now() - began
            await clock.sleep(0.25)
            view = None


def _ending(step: StepRecord) -> Ending | None:
    if step.outcome == "performed" and isinstance(step.action, Done):
        return Ending("done", answer=step.action.text)
    if step.outcome == "performed" and isinstance(step.action, Fail):
        return Ending("failed", "gave_up", f"The agent gave up. {step.action.text}".strip())
    if step.decision != "stopped":
        return None
    if step.proposal is None and step.reply is None:
        return Ending("could_not_run", "endpoint", step.problem)
    if step.proposal is None:
        return Ending("failed", "unreadable", f"The model's reply could not be read: {step.problem}.")
    if step.decided_by == "operator":
        return STOPPED
    if isinstance(step.proposal, Ask):
        return Ending("failed", "question", f"The agent asked, and nobody was there: {step.proposal.text}")
    if step.risk:
        advice = "Run it where someone can approve it, or pass --allow-risky."
        return Ending("stopped", "risky", f"{step.title} was not performed: {step.risk} {advice}")
    return Ending(
        "stopped", "unattended", "There was nobody to approve the step. Pass --auto to run unattended."
    )
