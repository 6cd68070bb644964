"""Joins the runtime's parts: what goes into each prompt, and what becomes of each proposal."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from console_app.session.agents import Model
from console_app.session.log import SessionLog
from console_app.session.observation import Observation, has_moved
from console_app.session.runtime.recovery import Objection, Recovery
from console_app.session.runtime.signals import Act, LoopSignal, Signals
from console_app.session.runtime.subgoals import SubgoalTracker, as_shown
from console_app.session.session import Session
from console_app.store.masking import masked_action
from console_app.store.records import StepRecord
from console_app.store.status_text import progress_words
from tapdeck_agents import advisers
from tapdeck_agents.actions import Ask, Done, Fail, Type
from tapdeck_agents.advisers import read_words
from tapdeck_agents.agent import Proposal
from tapdeck_agents.describe import describe, short
from tapdeck_agents.language import tr
from tapdeck_agents.tree_use import element_lines

_MOST_FACTS = 30


class Roles:
    """The optional planner, reflector and memory. Each is one more question to the model."""

    def __init__(self, log: SessionLog, model: Model, task: str) -> None:
        self._log = log
        self._model = model
        self._task = f"Task: {task}"
        self._plan = self._reflection = ""
        self._facts: list[str] = []

    @property
    def notes(self) -> list[str]:
        said = {
            "Remembered": "; ".join(self._facts),
            "On the last action": self._reflection,
            "Plan": self._plan,
        }
        return [f"{name}: {text}" for name, text in said.items() if text]

    async def plan(self, observation: Observation, context: list[str]) -> None:
        if self._model.profile.planner:
            self._plan = ""
            self._plan = await self._ask("planner", advisers.PLANNER, context, observation)

    async def look_back(self, did: str, before: Observation, after: Observation) -> None:
        self._reflection = ""
        if self._model.profile.memory:
            fact = await self._ask("memory", advisers.MEMORY, [f"Action taken here: {did}"], before)
            if fact and fact not in self._facts:
                self._facts = [*self._facts, fact][-_MOST_FACTS:]
        if self._model.profile.reflector:
            self._reflection = await self._ask(
                "reflector", advisers.REFLECTOR, [f"Action: {did}"], before, after
            )

    async def _ask(self, role: str, system: str, lines: list[str], *observations: Observation) -> str:
        reply = await self._model.consult(role, system, [self._task, *self.notes, *lines], *observations)
        text = short(" ".join(read_words(reply or "").split()), 500)
        if text.strip(" .。").casefold() in ("", "none", "无"):
            return ""
        self._log.event("advice", role=role, text=text)
        return text


_RECENT = 12


@dataclass(frozen=True)
class Ruling:
    """What the runtime makes of a proposal."""

    #: Why the proposal is set aside and the model asked again.
    sent_back: str = ""
    #: Why only a person may let it through.
    objection: Objection | None = None


class Supervisor:
    """For an agent that is no model, it does nothing."""

    async def notes(self, observation: Observation) -> list[str]:
        return []

    async def rule(self, proposal: Proposal, observation: Observation) -> Ruling:
        return Ruling()

    async def learn(self, step: StepRecord, before: Observation, after: Observation | None) -> None:
        return

    async def finish(self, done: Done, observation: Observation) -> str:
        """Settles the session's claim, and returns the evidence against it, if there is any."""
        return ""

    def operator_acted(self, *, spoke: bool) -> None:
        return


class Runtime(Supervisor):
    """The supervisor of a model: subgoals, loop detection, recovery, and a check of its "done"."""

    def __init__(self, session: Session, model: Model, task: str, context: Sequence[str] = ()) -> None:
        """A follow-up can only be planned and checked with the `context` that it refers to."""
        task = "\n".join([task, *context])
        self._session = session
        self._log = session.log
        self._profile = model.profile
        self._task = task
        self._first = len(session.log.steps)
        self._signals, self._recovery = Signals(), Recovery(session.log)
        self._subgoals = SubgoalTracker(session, model, task)
        self._roles = Roles(session.log, model, task)
        #: What calls for the tree in the next prompt, and what else that prompt must say.
        self._trigger = self._remark = ""
        self._objection: Objection | None = None
        self._retried = self._doubted = False
        self._failed: Act | None = None
        #: The evidence against the last claim, until something is done that could change it.
        self._against: str | None = None

    async def notes(self, observation: Observation) -> list[str]:
        own = self._log.steps[self._first :]
        done = [f"Done: {self._title(s)}" for s in list(filter(self._performed, own))[-_RECENT:]]
        done += [f"The operator says: {s.hint}" for s in own if s.hint][-_RECENT:]
        if self._profile.subgoals:
            await self._subgoals.renew(observation, done)
        warnings = list(filter(None, (self._remark, self._recovery.note)))
        await self._roles.plan(observation, [*done, *self._subgoals.notes, *warnings])
        notes = [*self._subgoals.notes, *self._roles.notes, *warnings]
        if self._trigger and observation.tree and self._profile.tree == "on-demand":
            self._log.event("tree_request", trigger=self._trigger)
            notes += element_lines(observation.tree)
        self._trigger = self._remark = ""
        return notes

    async def rule(self, proposal: Proposal, observation: Observation) -> Ruling:
        action = proposal.action
        if action is None:
            return self._guard(proposal)
        seen = as_shown(observation, self._profile)
        self._retried, act = False, Act.on(action, seen)
        # A claim that is sent back settles nothing, so the model still owes what it owed.
        if isinstance(action, Done) and (ruling := await self._check_claim(action, observation)).sent_back:
            return ruling
        objection, self._objection = self._objection, None
        objection = self._recovery.vet(act, seen, f"{self._task} {self._subgoals.text}") or objection
        if isinstance(action, Ask | Done | Fail):
            return Ruling()
        await asyncio.to_thread(self._signals.idled, observation, await self._session.device.frame())
        if (
            objection is None
            and self._profile.recovery
            and (signal := await asyncio.to_thread(self._signals.before, act, seen))
        ):
            objection = self._recover(signal, act)
            return Ruling(
                "" if objection else tr("Going nowhere: {detail}.", detail=signal.detail), objection
            )
        return Ruling(objection=objection)

    async def learn(self, step: StepRecord, before: Observation, after: Observation | None) -> None:
        if step.decided_by == "operator" and (step.decision != "approved" or step.objection):
            self.operator_acted(spoke=bool(step.hint))
        if step.action is None or after is None or isinstance(step.action, Done | Fail):
            return
        was, now = (as_shown(one, self._profile) for one in (before, after))
        act = Act.on(step.action, was)
        if step.outcome == "failed" and not self._performed(step):
            self._trigger, again = "action_failed", self._failed is not None
            self._failed = act
            if again and self._profile.recovery:
                self._objection = self._recover(
                    LoopSignal("action_failed", tr("two actions in a row have failed")), act
                )
        if not self._performed(step):
            return
        self._failed = self._against = None
        changed, signal = await asyncio.to_thread(self._signals.after, act, was, now)
        verdict, seen = await self._subgoals.after(act.words, before, after, changed=changed)
        await self._roles.look_back(act.words, before, after)
        if verdict == "completed":
            self._signals.forget()
            return
        if verdict in ("stalled", "regressed"):
            detail = tr("the last action did not help ({evidence})", evidence=seen or progress_words(verdict))
            signal = LoopSignal(f"progress_{verdict}", detail)
        if signal and self._profile.recovery:
            self._objection = self._recover(signal, act)
        elif verdict == "uncertain":
            self._trigger = "progress_uncertain"

    async def finish(self, done: Done, observation: Observation) -> str:
        """The screen that confirmed the claim may have gone while the claim waited for review."""
        session = self._session
        if session.record.claim == "confirmed" and await has_moved(
            observation.settled, await session.device.frame()
        ):
            self._doubted, session.record.claim = True, "unchecked"
            await self._check_claim(done, await session.look())
        return self._against or ""

    def operator_acted(self, *, spoke: bool) -> None:
        self._signals.forget()
        self._recovery.refill()
        self._objection, self._retried, self._failed, self._against = None, False, None, None
        if spoke:
            self._subgoals.reopen()

    def _performed(self, step: StepRecord) -> bool:
        """As the model is told. It takes the tree to know that typing failed."""
        unseen = self._profile.tree == "never" and isinstance(step.action, Type)
        return step.outcome == "performed" or (unseen and step.outcome == "failed")

    def _title(self, step: StepRecord) -> str:
        """A step's own title names its target, which comes from the tree."""
        if self._profile.tree != "never":
            return step.title
        return describe(masked_action(step.shown[0], self._session.secrets.mask))

    def _guard(self, proposal: Proposal) -> Ruling:
        """One more try for each decision. Nothing has been performed, so nothing can happen twice."""
        if proposal.reply is None or not self._profile.guard:
            return Ruling()
        self._log.event(
            "protocol_guard", error=proposal.problem, result="failed" if self._retried else "retry"
        )
        if self._retried:
            return Ruling()
        self._retried, self._trigger = True, "invalid_reply"
        self._remark = (
            f"Your last reply could not be read: {proposal.problem}. Give one action, in the form asked for."
        )
        return Ruling(tr("The reply could not be read, so the model is asked once more."))

    async def _check_claim(self, done: Done, observation: Observation) -> Ruling:
        holds, why = (
            await self._subgoals.check_claim(observation, done.text) if self._profile.subgoals else (None, "")
        )
        if holds is None and self._against is not None:  # A check that gives no answer clears nothing.
            holds, why = False, self._against
        self._against = why if holds is False else None
        if holds is False and not self._doubted:
            self._doubted, self._trigger = True, "claim_refused"
            self._log.event("claim", state="refused", evidence=why)
            return Ruling(tr("The task does not look finished. {why}", why=why).strip())
        self._session.record.claim = "unchecked" if holds is None else "confirmed" if holds else "unconfirmed"
        if holds is not None:
            self._log.event("claim", state=self._session.record.claim, evidence=why)
        return Ruling()

    def _recover(self, signal: LoopSignal, blocked: Act) -> Objection | None:
        if signal.name in ("repeat", "cycle", "revisit", "stall"):
            self._log.event("loop", signal=signal.name, detail=signal.detail)
        level = self._recovery.begin(signal.name, signal.detail, blocked)
        if isinstance(level, Objection):
            return level
        self._trigger = "recovery"
        if signal.name == "stall":
            self._signals.forget()  # Or the very next action would complete the same stall again.
        if level == "subgoal":
            self._subgoals.abandon()
        return None
