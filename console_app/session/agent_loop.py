"""The driver that asks an agent for each step until it says that it is done."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from console_app.session.agents import ChosenAgent
from console_app.session.budget import Budget
from console_app.session.memory_guide import MemoryGuide
from console_app.session.observation import Observation, with_emoji
from console_app.session.results import RunResult, stopped
from console_app.session.runtime.supervisor import Ruling, Runtime, Supervisor
from console_app.session.secrets import Secrets
from console_app.session.session import Session
from console_app.store.masking import Mask, masked_action, masked_target
from console_app.store.records import StepFields, StepRecord
from tapdeck_agents.actions import Ask, Done, Fail
from tapdeck_agents.agent import Event, How, Proposal, Turn
from tapdeck_agents.elements import EMOJI
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.language import tr
from tapdeck_agents.literal import LiteralAgent


class AgentHistory:
    """Tells each step once, or a long run would grow slower with every turn."""

    def __init__(self, secrets: Secrets, first: int) -> None:
        self._secrets = secrets
        self._first = self._told = first
        self._names = list(secrets.names)
        self._events: list[Event] = []

    def of(self, steps: list[StepRecord]) -> list[Event]:
        """Between turns, when no step changes any more."""
        if self._names != self._secrets.names:  # A new secret may be in an old step.
            self._names, self._told, self._events = list(self._secrets.names), self._first, []
        self._events = self._events + history(steps[self._told :], self._secrets.mask)
        self._told = len(steps)
        return self._events


def history(steps: list[StepRecord], mask: Mask) -> list[Event]:
    return [event for step in steps for event in _events(step, mask)]


def _events(step: StepRecord, mask: Mask) -> list[Event]:
    troubled, (action, target) = step.verification == "altered", step.shown
    action, target = masked_action(action, mask), masked_target(target, mask)
    name = target.name if target else ""
    note, hint, problem = (text and mask(text) for text in (step.note, step.hint, step.problem))
    if step.source == "check":
        return []
    if step.source == "hint":
        return [Event("hint", note=hint)]
    if step.outcome == "performed":
        how: How = (
            "by_hand" if step.source == "hand" else "edited" if step.decision == "edited" else "performed"
        )
        # Only a note that reports trouble is worth the model's attention.
        return [Event(how, action, name, note if troubled else "")]
    if step.source == "hand":
        return []
    if step.decided_by == "runtime" and step.proposal:
        return [Event("stale", action, name, note)]
    if step.outcome in ("failed", "cut_short", "stale"):
        return [Event("stale" if step.outcome == "stale" else "failed", action, name, note)]
    if step.proposal is None:
        unreadable = [Event("unreadable", note=f"The cause: {problem}.")] if step.reply is not None else []
        return unreadable + ([Event("hint", note=hint)] if hint else [])
    if step.decision in ("rejected", "answered"):
        return [Event("rejected" if step.decision == "rejected" else "answered", action, name, hint)]
    return []


#: How long a screen may go on loading before an agent's "I cannot see it" is believed.
_LOADING = 2.5


#: After each step, given how the run would end there, says how it does: a benchmark has its own rules.
Referee = Callable[[StepRecord, RunResult | None], Awaitable[RunResult | None]]


class _OutOfTime(Exception):
    pass


class AgentLoop:
    """The driver that asks an agent for each step until it says that it is done."""

    def __init__(
        self,
        chosen: ChosenAgent,
        budget: Budget,
        instruction: str = "",
        referee: Referee | None = None,
        *,
        guide: MemoryGuide | None = None,
        context: Sequence[str] = (),
    ) -> None:
        """`instruction` is given when the agent does only one part of the session.

        `context` tells the model of the sessions that this one continues.
        """
        self._guide = guide
        self._context = context
        self._chosen = chosen
        self._referee = referee
        self._budget = budget
        self._instruction = instruction
        self._supervisor = Supervisor()
        self._first = self._heard = 0
        #: When the run would have begun, had nobody taken over.
        self._began = 0.0

    async def __call__(self, session: Session) -> RunResult:
        self._instruction = self._instruction or session.record.instruction
        if isinstance(self._chosen.agent, LiteralAgent):
            self._chosen.agent.mask = session.secrets.mask
        self._first = self._heard = len(session.log.steps)
        self._history = AgentHistory(session.secrets, self._first)
        self._began, session.steerable = session.clock.now(), True
        if model := self._chosen.model:
            model.session = session
            self._supervisor = Runtime(session, model, self._instruction, self._context)
        if self._guide:
            await self._guide.open(session)
        try:
            result = await self._loop(session)
        except _OutOfTime:
            result = self._budget.spent(0, math.inf, 0) or stopped()
        finally:
            session.steerable = False
        if result.status != "done" and result.reason != "contradicted":
            session.record.claim = ""
        return result

    async def _loop(self, session: Session) -> RunResult:
        observation: Observation | None = None
        while True:
            if await self._operator_came(session):
                observation = None
            own = session.log.steps[self._first :]
            used = sum(step.source == "agent" and step.decided_by != "runtime" for step in own)
            if result := self._budget.spent(used, self._seconds(session), session.log.usage.tokens):
                return result
            async with session.turn():
                seen, observation, session.record.claim = observation, None, ""
                async with self._in_time(session):
                    proposal, seen, fields = await self._propose(session, seen)
                    # The runtime would ask the model about it, and a route cannot go round in circles.
                    recalled = fields.get("remembered") == "step"
                    ruling = Ruling() if recalled else await self._supervisor.rule(proposal, seen)
                outcome = await session.step(proposal, seen, "agent", **fields | _fields(ruling))
                if self._guide:
                    await asyncio.to_thread(self._guide.learn, outcome.step)
                own_end = ending_at(outcome.step, ruling)
                if result := await self._referee(outcome.step, own_end) if self._referee else own_end:
                    return await self._checked(session, outcome.step, seen, result)
                asked = session.log.usage.calls
                if not (
                    recalled and outcome.step.decision == "approved" and outcome.step.outcome == "performed"
                ):
                    async with self._in_time(session):
                        await self._supervisor.learn(outcome.step, seen, outcome.after)
                # After more questions to the model, that screen is an old one.
                observation = outcome.after if asked == session.log.usage.calls and not own_end else None

    async def _checked(
        self, session: Session, step: StepRecord, observation: Observation, result: RunResult
    ) -> RunResult:
        """A run whose "done" the evidence contradicts has failed."""
        if not isinstance(step.action, Done):
            return result
        evidence = await self._supervisor.finish(step.action, observation)
        if result.status != "done" or not session.record.contradicted:
            return result
        said = tr("The agent said that it was done, but the evidence contradicts that. {why}", why=evidence)
        step.add_note(said.strip())
        session.log.save(step)
        return RunResult("failed", "contradicted", said.strip(), result.answer)

    def _seconds(self, session: Session) -> float:
        reviews = sum(step.timings.get("review", 0) for step in session.log.steps[self._first :])
        return session.clock.now() - self._began - reviews / 1000

    @contextlib.asynccontextmanager
    async def _in_time(self, session: Session) -> AsyncIterator[None]:
        """For questions to the model. An action on the phone is never cut short by the budget."""
        try:
            async with asyncio.timeout(
                self._budget.seconds - self._seconds(session) if self._budget.seconds else None
            ):
                yield
        except TimeoutError:
            raise _OutOfTime from None

    async def _operator_came(self, session: Session) -> bool:
        since = session.clock.now()
        took_over = await session.operator_done()
        self._began += session.clock.now() - since
        new, self._heard = session.log.steps[self._heard :], len(session.log.steps)
        if any(step.source in ("hand", "hint") for step in new):
            self._supervisor.operator_acted(spoke=any(step.source == "hint" for step in new))
        return took_over

    async def _propose(
        self, session: Session, observation: Observation | None
    ) -> tuple[Proposal, Observation, StepFields]:
        clock, mask, model = session.clock, session.secrets.mask, self._chosen.model
        deadline = clock.now() + _LOADING
        while True:
            observation = observation or await session.look()
            told = list(self._context)
            if guide := self._guide:
                await guide.look(observation)
                if recalled := await asyncio.to_thread(guide.recall):
                    return recalled[0], observation, recalled[1]
                told += await asyncio.to_thread(guide.notes)
            notes = list(map(mask, [*told, *await self._supervisor.notes(observation)]))
            events = self._history.of(session.log.steps)
            seen = (
                await with_emoji(observation, session.device, mask)
                if EMOJI.search(self._instruction)
                else observation
            )
            screen = await seen.screen(words=self._chosen.needs_words)
            turn = Turn(mask(self._instruction), screen, events, notes=notes)
            session.listener.doing("thinking")
            began = clock.now()
            try:
                proposal = await _while_reading(observation, self._chosen.agent.propose(turn))
            except EndpointError as error:
                proposal = Proposal(None, problem=str(error))
            if not proposal.provisional or began >= deadline:
                cost = model.profile.cost(proposal.tokens_in, proposal.tokens_out) if model else None
                fields: StepFields = {"timings": {"think": round((clock.now() - began) * 1000)}, "cost": cost}
                proposal, corrected = await guide.correct(proposal) if guide else (proposal, {})
                return proposal, observation, fields | corrected
            await clock.sleep(0.25)
            observation = None


async def _while_reading(observation: Observation, thinking: Awaitable[Proposal]) -> Proposal:
    """The step will need the screen's words, so they are read while the model thinks."""
    reading = asyncio.create_task(observation.read_words())
    try:
        proposal = await thinking
        await reading
    finally:
        reading.cancel()
    return proposal


def _fields(ruling: Ruling) -> StepFields:
    if ruling.sent_back:
        return {"decided_by": "runtime", "note": ruling.sent_back}
    return {"objection": ruling.objection.words} if ruling.objection else {}


def ending_at(
    step: StepRecord, ruling: Ruling | None = None, waiver: str = "--allow-risky"
) -> RunResult | None:
    """How a run ends at this step, if it does. `waiver` is the flag that would let a paused step pass."""
    if step.outcome == "performed" and isinstance(step.action, Done):
        return RunResult("done", answer=step.action.text)
    if step.outcome == "performed" and isinstance(step.action, Fail):
        return RunResult("failed", "gave_up", tr("The agent gave up. {why}", why=step.action.text).strip())
    if step.decision != "stopped":
        return None
    if step.proposal is None and step.reply is None:
        return RunResult("could_not_run", "endpoint", step.problem)
    if step.proposal is None:
        return RunResult(
            "failed",
            "unreadable",
            tr("The model's reply could not be read: {problem}.", problem=step.problem),
        )
    if step.decided_by == "operator":
        return stopped()
    if ruling and ruling.objection:
        return RunResult(
            "failed",
            ruling.objection.reason,
            tr("{title} was not performed. {objection}", title=step.title, objection=ruling.objection.words),
        )
    if isinstance(step.proposal, Ask):
        return RunResult(
            "failed",
            "question",
            tr("The agent asked, and nobody was there: {question}", question=step.proposal.text),
        )
    if step.risk:
        advice = tr("Run it where someone can approve it, or pass {flag}.", flag=waiver)
        return RunResult(
            "stopped",
            "risky",
            tr("{title} was not performed: {risk} {advice}", title=step.title, risk=step.risk, advice=advice),
        )
    return RunResult(
        "stopped", "unattended", tr("There was nobody to approve the step. Pass --auto to run unattended.")
    )
