"""The life of one step: review, recheck, log the intent, perform, settle, and log the outcome."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from console_app.errors import ActionFailed, BadInput, TapdeckError
from console_app.screen.frames import Frame
from console_app.session.approval import Decision, Review, Reviewer
from console_app.session.gate import Gate, still_starting
from console_app.session.observation import HierarchyPrefetch, Observation, Settled, observe, settle
from console_app.session.recheck import Approval
from console_app.session.results import Effect, TextFailed
from console_app.session.secrets import names_in
from console_app.store.masking import masked_step
from console_app.store.pictures import without_pictures
from console_app.store.records import (
    Source,
    StepFields,
    StepRecord,
)
from tapdeck_agents.actions import Action, Ask, Done, Fail, Type, Wait
from tapdeck_agents.agent import Proposal
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr
from tapdeck_agents.target import target_of

if TYPE_CHECKING:
    from console_app.session.session import Session

#: Does one thing through the gate, and may return what was seen of it. Raises ActionFailed.
Work = Callable[[Gate], Awaitable[Effect | None]]

#: Given the screen just before an action is sent, says what has changed if the action must not go ahead.
Precondition = Callable[[Observation], Awaitable[str]]

_RECHECKS = 3


@dataclass(frozen=True)
class StepResult:
    """A step that has ended, and the screen after it."""

    step: StepRecord
    #: The screen afterwards, if it was looked at.
    after: Observation | None = None


class Stepper:
    """Takes a session's steps, one at a time."""

    def __init__(self, session: "Session", reviewer: Reviewer, gate: Gate) -> None:
        self._session = session
        self._log = session.log
        self._secrets = session.secrets
        self._reviewer = reviewer
        self._gate = gate
        self._last: StepRecord | None = None
        self._tree_notice = ""

    async def step(
        self,
        proposal: Proposal,
        observation: Observation,
        source: Source,
        fields: StepFields,
        precondition: Precondition | None,
    ) -> StepResult:
        action = self._keeping_passwords(proposal.action, observation)
        if self._last:
            self._last.prompt = None  # The log has it, and a long run could not keep them all.
        step = self._last = self._log.begin(source, observation, **fields)
        step.proposal, step.proposed_target = action, target_of(action, observation.full_tree)
        step.reasoning, step.problem = proposal.reasoning or step.reasoning, proposal.problem or step.problem
        step.reply = proposal.reply
        step.risk = (
            tr("the model warns: {warning}.", warning=quoted(proposal.caution)) if proposal.caution else ""
        )
        step.prompt = without_pictures(proposal.prompt) if proposal.prompt else None
        step.tokens_in, step.tokens_out = proposal.tokens_in, proposal.tokens_out
        self._log.save(step)
        with self._logging(step):
            return StepResult(step, await self._see_through(step, observation, precondition))

    async def command(self, work: Work, observation: Observation, fields: StepFields) -> StepResult:
        before = await self._gate.require_open().frame()
        step = self._log.begin("command", observation, **fields)
        step.decided_by = "replay"
        with self._logging(step):
            if self._session.reviews_commands and not await self._allowed(step, observation):
                step.outcome = "not_performed"
                return StepResult(step)
            await self._intend(step)
            await self._perform(step, work)
            return StepResult(step, await self._settle(step, observation, before))

    async def _allowed(self, step: StepRecord, observation: Observation) -> bool:
        step.decided_by = ""
        self._log.save(step)
        with self._timing(step, "review"):
            decision = await self._reviewer.review(Review(masked_step(step, self._secrets.mask), observation))
        await self._decided(step, decision, observation)
        return step.decision == "approved"

    @contextlib.contextmanager
    def _logging(self, step: StepRecord) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._break_off(step, error)
            raise
        finally:
            self._log.save(step)

    async def _see_through(
        self, step: StepRecord, observation: Observation, precondition: Precondition | None
    ) -> Observation | None:
        if step.decided_by == "runtime":
            step.decision, step.outcome = "rejected", "not_performed"
            return None
        with self._timing(step, "review"):
            decision = await self._reviewer.review(Review(masked_step(step, self._secrets.mask), observation))
        action = await self._decided(step, decision, observation)
        if action is None:
            step.outcome = "not_performed"
            return None
        step.action, step.target = action, target_of(action, observation.full_tree)
        if isinstance(action, Done | Fail):
            step.outcome, step.after = "performed", step.before
            return observation
        session = self._session
        approval = Approval(session.device, session.clock, self._secrets.mask, observation, action)
        changed = await self._clear(step, approval, precondition)
        if changed:
            step.outcome, step.after = "stale", self._log.screen(approval.observation)
            step.note = tr("While it waited, {change}.", change=changed)
            return approval.observation
        await self._perform(step, lambda gate: gate.perform(action, approval.observation))
        return await self._settle(
            step, approval.observation, None if isinstance(action, Wait) else approval.frame
        )

    async def _clear(self, step: StepRecord, approval: Approval, precondition: Precondition | None) -> str:
        """Recheck, and log the intent. Returns what has changed, if the action must not go ahead."""
        for _ in range(_RECHECKS):
            with self._timing(step, "recheck"):
                changed = await approval.stale_reason()
                if precondition and not changed:
                    changed = await precondition(
                        replace(approval.observation, settled=Settled(approval.frame))
                    )
            if changed:
                return changed
            await self._intend(step)
            if await approval.still_valid():
                return ""
        return tr("the screen never stops moving")

    async def _decided(self, step: StepRecord, decision: Decision, observation: Observation) -> Action | None:
        """Note the decision, and return the action that it allows."""
        step.decision, step.decided_by, step.risk = decision.verdict, decision.by, decision.risk
        step.hint = decision.text
        typed = decision.action.text if isinstance(decision.action, Type) else ""
        try:
            # A name that the model wrote is not the operator's, even if they edit the text around it.
            proposed = names_in(step.proposal.text) if isinstance(step.proposal, Type) else []
            await self._session.learn_secrets(
                [n for n in names_in(f"{decision.text} {typed}") if n not in proposed]
            )
            if step.source == "agent":
                asked = step.proposal.text if isinstance(step.proposal, Ask) else ""
                step.hint = ""  # Stop may come while a person is asked about it.
                await self._session.learn_spelled(decision.text, asked)
                step.hint = decision.text
        except BadInput as error:
            step.decision, step.note = "rejected", str(error)
            return None
        if decision.verdict not in ("approved", "edited"):
            return None
        action = self._keeping_passwords(decision.action or step.proposal, observation)
        return None if isinstance(action, Ask) else action

    async def _intend(self, step: StepRecord) -> None:
        self._log.save(replace(step, outcome="intended"))
        await self._log.flush()

    async def _perform(self, step: StepRecord, work: Work) -> None:
        self._session.listener.doing("acting")
        step.outcome = "intended"
        try:
            with self._timing(step, "perform"):
                effect = await work(self._gate) or Effect()
            step.outcome, step.note = "performed", effect.note
            step.verification, step.field_text = effect.verification, effect.field_text
            step.started_app = effect.started_app
        except ActionFailed as error:
            step.note, step.outcome = str(error), "failed"
            step.field_text = error.field_text if isinstance(error, TextFailed) else None
        self._log.save(step)

    async def _settle(self, step: StepRecord, observation: Observation, before: Frame | None) -> Observation:
        session = self._session
        session.listener.doing("settling")
        with contextlib.closing(
            HierarchyPrefetch(session.device, session.clock, observation.seconds)
        ) as early:
            with self._timing(step, "settle"):
                settled = await settle(session.device, session.clock, before, motion_listener=early)
            session.crashes.poll(acted=True)
            try:
                session.device.check_input()
            except TapdeckError:
                step.outcome = "failed"
                raise
            with self._timing(step, "look"):
                after = await observe(session.device, session.clock, self._secrets.mask, settled, early)
        # The tree that would have shown a password field may have been missing when the text went in.
        if step.target is None and step.outcome == "performed":
            step.action = self._keeping_passwords(step.action, after)
        step.after = self._log.screen(after)
        if (
            after.starting and not observation.starting and step.outcome == "performed"
        ):  # Such as a tap on an icon.
            step.outcome = "failed"
            step.add_note(still_starting(after.app))
        if session.device.tree_notice != self._tree_notice:
            self._tree_notice = session.device.tree_notice
            step.add_note(self._tree_notice)
        if after.settled.moving is not None:
            step.add_note(tr("The screen kept moving."))
        return after

    def _keeping_passwords(self, action: Action | None, observation: Observation) -> Action | None:
        """Text bound for a password field becomes a secret, here and in every row before."""
        field = observation.tree.field if observation.tree else None
        if isinstance(action, Type) and action.text and field and field.password:
            action = replace(action, text=self._secrets.capture(action.text))
            self._log.scrub()
        return action

    def _break_off(self, step: StepRecord, error: BaseException) -> None:
        cause = str(error) if isinstance(error, TapdeckError) else ""
        if step.outcome == "waiting":
            step.outcome = "not_performed"
            step.note = cause or (
                tr("The operator took over.") if self._session.hand else tr("The run was stopped.")
            )
        elif step.outcome == "intended":
            step.outcome = "cut_short"
            step.note = cause or tr("It was broken off, and may have been done in part.")
        else:
            step.add_note(cause)

    @contextlib.contextmanager
    def _timing(self, step: StepRecord, phase: str) -> Iterator[None]:
        began = self._session.clock.now()
        try:
            yield
        finally:
            step.timings[phase] = step.timings.get(phase, 0) + round(
                (self._session.clock.now() - began) * 1000
            )
