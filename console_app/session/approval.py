"""Decides whether a proposal may be performed: by a person, by auto-run, or because a flow wrote it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

from console_app.clock import Clock
from console_app.config.risk_rules import AllowedControl, RiskRules
from console_app.session.observation import Observation
from console_app.session.risk.rules import Risk, assess, assess_name
from console_app.store.records import Decider, DecisionKind, StepRecord
from tapdeck_agents.actions import Action, Ask


@dataclass(frozen=True)
class Review:
    """A proposed step and the screen that it was proposed on."""

    step: StepRecord
    observation: Observation


@dataclass(frozen=True)
class Decision:
    """A reviewer's answer to a proposal."""

    verdict: DecisionKind
    by: Decider = "operator"
    #: The action to perform, when it is the operator's own.
    action: Action | None = None
    #: A hint, an answer, or why the run must stop.
    text: str = ""
    #: What the risk rules said of the proposal.
    risk: str = ""


@runtime_checkable
class SecretJudge(Protocol):
    """Someone to ask about a word that may be a secret. With nobody to ask, it is one."""

    async def is_secret(self, word: str) -> bool: ...


class Reviewer(Protocol):
    """Decides each proposal of a session."""

    async def review(self, review: Review) -> Decision:
        """May be cancelled at any moment, by Stop or by the operator taking over."""

    async def secret(self, name: str) -> str | None:
        """The value of a secret that the environment does not hold, or None if nobody can say."""


@dataclass(frozen=True)
class PendingApproval:
    """A proposal that is waiting for a person, or for auto-run's preview to end."""

    review: Review
    risk: Risk | None
    #: Whether auto-run will perform it once the preview is over.
    automatic: bool
    #: Where the answer goes.
    queue: "ApprovalQueue"


class Approver(Protocol):
    """A person at a front end, who is shown proposals and asked for secrets."""

    def show(self, waiting: PendingApproval | None) -> None:
        """Called whenever what is waiting changes. The answer goes to `ApprovalQueue.decide`."""

    async def secret(self, name: str) -> str | None: ...

    async def is_secret(self, word: str) -> bool: ...


class ApprovalQueue:
    """The reviewer that holds a proposal for a person, or lets auto-run pass it."""

    def __init__(
        self,
        rules: Callable[[], RiskRules],
        clock: Clock,
        approver: Approver | None,
        *,
        auto: bool = False,
        allow_risky: bool = False,
        heal: bool = False,
        preview: float = 0.0,
    ) -> None:
        """With `heal`, a healed target that is not risky needs no person."""
        self._heal = heal
        self._rules = rules
        self._clock = clock
        self._approver = approver
        self._auto = auto
        self._allow_risky = allow_risky
        self.preview = preview
        self._held = False
        self._waiting: Review | None = None
        self._decision: Decision | None = None
        self._changed = asyncio.Event()

    @property
    def auto(self) -> bool:
        return self._auto

    @property
    def attended(self) -> bool:
        return self._approver is not None

    def set_auto(self, auto: bool) -> None:
        self._auto = auto
        self.reconsider()

    def allow(self, control: AllowedControl) -> None:
        """For the rest of this run, where the rules were read once at its start."""
        rules = self._rules().allowing(control)
        self._rules = lambda: rules

    def hold(self) -> None:
        """Keep this one proposal from auto-run: the operator has begun to edit it."""
        if not self._held:
            self._held = True
            self.reconsider()

    def reconsider(self) -> None:
        """Apply the rules again, after they were changed."""
        self._changed.set()

    def decide(self, review: Review, decision: Decision) -> None:
        """An answer meant for an earlier proposal is dropped."""
        if review is self._waiting and self._decision is None:
            self._decision = decision
            self._changed.set()

    def approve(self, review: Review, action: Action) -> None:
        edited = action != review.step.proposal
        self.decide(review, Decision("edited", action=action) if edited else Decision("approved"))

    async def secret(self, name: str) -> str | None:
        return await self._approver.secret(name) if self._approver else None

    async def is_secret(self, word: str) -> bool:
        return self._approver is None or await self._approver.is_secret(word)

    async def review(self, review: Review) -> Decision:
        self._waiting, self._decision, self._held = review, None, False
        action = review.step.proposal
        try:
            while True:
                self._changed.clear()
                risk = (
                    await asyncio.to_thread(assess, action, review.observation, self._rules())
                    if action
                    else None
                )
                risk = risk or (Risk(review.step.risk) if review.step.risk else None)
                if repair := review.step.repair:
                    risk = assess_name(repair["was"], self._rules()) or risk  # Renaming it made it no safer.
                decision = await self._await_decision(review, risk)
                if decision:
                    return replace(decision, risk=risk.reason if risk else "")
        finally:
            self._waiting = None
            if self._approver:
                self._approver.show(None)

    async def _await_decision(self, review: Review, risk: Risk | None) -> Decision | None:
        """None if something changed that calls for another look at the rules."""
        if self._decision or self._changed.is_set():
            return self._decision
        action = review.step.proposal
        performable = review.step.source == "command" or not (action is None or isinstance(action, Ask))
        routine = performable and (risk is None or self._allow_risky)
        if review.step.source == "healed":
            routine = risk is None and self._heal
        automatic = (self._auto or review.step.source == "healed") and routine
        automatic = automatic and not self._held and not review.step.objection
        if self._approver is None:
            return Decision("approved" if automatic else "stopped", "auto")
        self._approver.show(PendingApproval(review, risk, automatic, self))
        waits: list[asyncio.Task[object]] = [asyncio.create_task(self._changed.wait())]
        if automatic:
            waits.append(asyncio.create_task(self._clock.sleep(self.preview)))
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        return self._decision if self._changed.is_set() else Decision("approved", "auto")


#: Asks a person for a secret's value. None if nobody can say.
AskSecret = Callable[[str], Awaitable[str | None]]
#: Given a step's title, returns when it may go ahead: at once, after a preview, or at the operator's word.
Pace = Callable[[str], Awaitable[None]]


async def at_once(title: str) -> None:
    """The pace when nobody is watching."""


class ReplayReviewer:
    """The reviewer of a case or a replay. Written steps count as approved, and others go to the queue."""

    def __init__(self, approvals: Reviewer, pace: Pace = at_once) -> None:
        self._approvals = approvals
        self._pace = pace

    async def review(self, review: Review) -> Decision:
        if review.step.source not in ("replay", "popup") or isinstance(review.step.proposal, Ask):
            return await self._approvals.review(review)
        await self._pace(review.step.title)
        return Decision("approved", "replay")

    async def secret(self, name: str) -> str | None:
        return await self._approvals.secret(name)
