"""A session joins a device, a reviewer and the log. Everything the product does is a driver of one."""

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from secrets import token_hex
from typing import Unpack

from console_app.clock import Clock
from console_app.config.secret_store import how_to_supply, read_secret
from console_app.device.base import Device
from console_app.errors import BadInput, CouldNotRun, LogFailed, TapdeckError
from console_app.session.app_log import keep_app_log
from console_app.session.approval import Reviewer, SecretJudge
from console_app.session.crash_monitor import CrashMonitor
from console_app.session.gate import Gate, Stopped
from console_app.session.log import SessionListener, SessionLog
from console_app.session.manual.live import LiveInput
from console_app.session.manual.recorder import Recorder
from console_app.session.observation import Observation, observe
from console_app.session.results import RunResult, stopped
from console_app.session.secrets import PASSWORD, Secrets, names_in, placeholder
from console_app.session.spelled_secrets import secret_answer, spelled_secrets
from console_app.session.stepper import Precondition, Stepper, StepResult, Work
from console_app.session.video import SessionVideo
from console_app.store.database import Store
from console_app.store.masking import scrubbing
from console_app.store.records import (
    SessionInfo,
    SessionRecord,
    Source,
    StepFields,
    StepOutcome,
    StepRecord,
    timestamp,
)
from console_app.version import __version__
from tapdeck_agents.actions import Key, Press, Stroke, Type
from tapdeck_agents.agent import Proposal
from tapdeck_agents.language import tr

Driver = Callable[["Session"], Awaitable[RunResult]]


class Job(ABC):
    """Something that runs as one session, such as an instruction, a case or a benchmark's task."""

    #: Whether its steps were written beforehand, and so count as approved.
    written = False
    #: Whether auto-run may perform its risky actions.
    allow_risky = False
    #: Apps in which auto-run may act where the risk rules are blind.
    blind_apps: Sequence[str] = ()
    #: Recorded screens that it runs on in place of a phone.
    screens: Device | None = None

    @property
    @abstractmethod
    def info(self) -> SessionInfo:
        """What the log says of its session."""

    @abstractmethod
    async def run(self, session: "Session") -> RunResult:
        """Call `session.run` with the job's driver."""


class Session:
    """One run on one phone. A driver calls `look`, `step`, `command` and `note`, and each is logged."""

    def __init__(
        self,
        device: Device,
        reviewer: Reviewer,
        store: Store,
        clock: Clock,
        info: SessionInfo,
        listener: SessionListener | None = None,
    ) -> None:
        """The caller holds the phone's lock."""
        self.device = device
        self.clock = clock
        self.listener = listener or SessionListener()
        self.secrets = Secrets(None if device.instant else store.path)
        fields = vars(info) | vars(info.agent)
        self.record = SessionRecord(
            token_hex(4), device=device.serial, device_name=device.name, version=__version__, **fields
        )
        #: Puts the phone's nickname, if it has one, before words that describe it.
        self.phone_name: Callable[[str], str] = str
        #: How it ended, with secrets masked. Until then, it counts as stopped.
        self.result = stopped()
        self.log = SessionLog(store, self.record, self.secrets, self.listener)
        self.crashes = CrashMonitor(device, clock, self.log)
        self.video = SessionVideo(device, store, self.log, self.secrets.mask)
        #: The operator's own input, for as long as they have taken over.
        self.hand: LiveInput | None = None
        #: Whether the operator may take over or give a hint just now. The driver sets it.
        self.steerable = False
        #: Whether commands go to the reviewer too, as those of a flow that no person vouches for.
        self.reviews_commands = False
        self._reviewer = reviewer
        self._gate = Gate(device, clock, self.secrets)
        self._stepper = Stepper(self, reviewer, self._gate)
        self._stopped = False
        self._not_secret: set[str] = set()
        self._seen: Observation | None = None
        self._driving: asyncio.Task[RunResult] | None = None
        self._in_turn = False
        self._stepping = False
        self._interrupted = False
        self._hands: list[LiveInput] = []

    async def run(self, driver: Driver, secrets: list[str] | None = None) -> RunResult:
        """Raises only if the session could not begin; after that, whatever happens is its ending."""
        await self.learn_secrets(names_in(self.record.instruction) if secrets is None else secrets)
        if secrets is None and self.record.kind == "run":
            await self.learn_spelled(self.record.instruction)
        self.record.start_state = self.record.start_state or self.device.snapshot()
        result = RunResult("could_not_run", "crash", tr("Tapdeck met an unexpected error."))
        try:
            await self.log.open()
            async with self.video.recording():
                result = await self._drive(driver)
                await keep_app_log(self.device, self.log, self.crashes.mark, result, video=self.video.wanted)
            if self.video.problems:
                result = replace(result, message=" ".join([result.message, *self.video.problems]).strip())
        except asyncio.CancelledError:  # Stop came while the log was being opened.
            result = self.result
            raise
        finally:
            result = await self._close(result)
        mask = self.secrets.mask
        self.result = replace(result, message=scrubbing(mask)(result.message), answer=mask(result.answer))
        return self.result

    def stop(self, result: RunResult | None = None) -> None:
        """At once: nothing more is sent, and a reply that is on its way is dropped.

        `result` is how it ends, when it is not the operator who stops it.
        """
        if not self._stopped:
            self._stopped, self.result = True, result or self.result
            self._gate.shut()
            if self._driving:
                self._driving.cancel()

    async def look(self) -> Observation:
        self.listener.doing("looking")
        self.crashes.poll()
        self._seen = await observe(self.device, self.clock, self.secrets.mask)
        self.crashes.raise_if_crashed()
        self._require_no_barrier()
        return self._seen

    async def step(
        self,
        proposal: Proposal,
        observation: Observation,
        source: Source,
        precondition: Precondition | None = None,
        **fields: Unpack[StepFields],
    ) -> StepResult:
        """Review, recheck, log the intent, perform, settle, log the outcome. `fields` are the step's."""
        password_field = observation.tree and any(element.password for element in observation.tree.content)
        if self.record.kind == "run" and (password_field or isinstance(proposal.action, Type)):
            await self.secrets.read_stored_passwords()
        if isinstance(proposal.action, Press | Stroke) or source == "agent":  # An edit may make it a tap.
            await observation.read_words()
        await self.crashes.before_input()
        self._gate.require_open()  # A reply that arrives after Stop is dropped.
        self._stepping = True
        try:
            with self._minding_input():
                outcome = await self._stepper.step(proposal, observation, source, fields, precondition)
        finally:
            self._stepping = False
        return self._after(outcome, observation)

    async def command(self, work: Work, observation: Observation, **fields: Unpack[StepFields]) -> StepResult:
        """Do something that is no action, such as clearing an app's data, logged as a step is."""
        await self.crashes.before_input()
        with self._minding_input():
            outcome = await self._stepper.command(work, observation, fields)
        return self._after(outcome, observation)

    def note(
        self,
        source: Source,
        observation: Observation | None,
        outcome: StepOutcome,
        **fields: Unpack[StepFields],
    ) -> StepRecord:
        """Log a check, or anything else that sent nothing to the phone."""
        step = self.log.begin(source, observation, **fields)
        step.outcome, step.after = outcome, step.before
        self.log.save(step)
        return step

    async def hint(self, text: str) -> None:
        """Words for the agent, which it reads before its next proposal."""
        await self.learn_secrets(names_in(text))
        await self.learn_spelled(text)
        self.note("hint", None, "not_performed", hint=text, decided_by="operator")
        if not self._stepping:
            self._interrupt()  # A reply that is on its way was made without the hint.

    async def learn_secrets(self, names: list[str]) -> None:
        """Only for names that a person wrote."""
        for name in names:
            if name not in self.secrets.names:
                value = await asyncio.to_thread(read_secret, name) or await self._reviewer.secret(name)
                if not value:
                    raise BadInput(
                        tr(
                            "{secret} has no value. {advice}",
                            secret=placeholder(name),
                            advice=how_to_supply(name),
                        )
                    )
                self.secrets.add(name, value)
        if self._driving:
            self.log.scrub()

    async def learn_spelled(self, text: str, question: str = "") -> None:
        """Make secrets of the passwords that a person's words spell out. They may answer a `question`."""
        for name, value, certain in [*spelled_secrets(text), *secret_answer(question, text)]:
            if self.secrets.holds(value) or value in self._not_secret:
                continue
            judge = self._reviewer
            if not certain and isinstance(judge, SecretJudge) and not await judge.is_secret(value):
                self._not_secret.add(value)
            elif name == PASSWORD:
                await self.secrets.read_stored_passwords()
                self.secrets.capture(value)
            else:
                self.secrets.keep(name, value)
        if self._driving:
            self.log.scrub()

    def take_over(self) -> None:
        """Break off whatever the driver is doing, and hold it until `hand_back`."""
        if self.hand or self._stopped or not self._driving or self._driving.done():
            return
        recorder = Recorder(self.device, self.clock, self.log, self.secrets, self._seen)
        self.hand = LiveInput(self._gate, self.clock, recorder)
        self._hands.append(self.hand)
        self._interrupt()

    def hand_back(self) -> None:
        if self.hand:
            self.hand.finish()
            self.hand = None

    async def operator_done(self) -> bool:
        """Pass on the operator's input until they hand back. False if they had not taken over."""
        took_over = bool(self._hands)
        while self._hands:
            await self.secrets.read_stored_passwords()
            async with self.crashes.polling():
                await self._hands[0].run()
            del self._hands[0]
        return took_over

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """The driver's go. If the operator takes over or gives a hint, the block is left early."""
        self._in_turn = True
        try:
            yield
        except asyncio.CancelledError:
            if not self._interrupted or not self._driving or self._driving.uncancel():
                raise
        finally:
            self._in_turn = self._interrupted = False

    @contextlib.contextmanager
    def _minding_input(self) -> Iterator[None]:
        """Nothing acknowledges input. If its connection ends during the step, going on could do it twice."""
        self.device.input_broke()
        first, cause = len(self.log.steps), ""
        try:
            yield
        finally:
            if self.device.input_broke() and (step := self.log.steps[first]).outcome == "performed":
                cause = tr(
                    "The connection to the phone broke during step {number}, so it may or may not have been "
                    "done. Look at the phone before you try again.",
                    number=step.number,
                )
                step.outcome = "cut_short"
                step.add_note(cause)
                self.log.save(step)
        if cause:
            raise CouldNotRun(cause)

    def _after(self, outcome: StepResult, before: Observation) -> StepResult:
        step = outcome.step
        if outcome.after:
            self._seen = outcome.after
            touched = step.outcome == "performed" and isinstance(step.action, Press | Stroke)
            if touched and outcome.after.frame.landscape != before.frame.landscape:
                step.add_note(tr("The screen rotated. A touch at that moment is dropped."))
                self.log.save(step)
            self._require_no_barrier()
        return outcome

    def _require_no_barrier(self) -> None:
        """Nothing meant for an app may go to a lock screen, unless the flow itself has called it up."""
        if self.device.barrier and not any(s.action in (Key("lock"), Key("power")) for s in self.log.steps):
            raise CouldNotRun(self.device.barrier)

    async def _close(self, result: RunResult) -> RunResult:
        if left := await self.device.state.put_back():  # Like lifting a finger, this passes a shut gate.
            result = replace(result, message=f"{result.message} {left}".strip())
        vars(self.record).update(vars(result), ended_at=timestamp())
        try:
            await self.log.close()
        except LogFailed as error:
            # Raising would say that it never began, and a suite would then run it again.
            if result.status == "failed":
                result = RunResult("failed", result.reason, f"{result.message} {error}")
            else:
                result = RunResult("could_not_run", error.reason, str(error))
            vars(self.record).update(vars(result))
            self.listener.session_changed(self.log.masked_session())
        return result

    def _interrupt(self) -> None:
        if self._driving and self._in_turn and not self._interrupted:
            self._interrupted = True
            self._driving.cancel()

    async def _drive(self, driver: Driver) -> RunResult:
        if self._stopped:
            return self.result
        self._driving = asyncio.ensure_future(self._monitored(driver))
        self.device.driven = True
        try:
            return await self._driving
        except (asyncio.CancelledError, Stopped):
            return self.result
        except TapdeckError as error:
            return RunResult("could_not_run", error.reason, str(error))
        finally:
            self.hand, self.device.driven = None, False
            self._gate.shut()
            await self._gate.lift()
            await self._gate.keyboard.wipe_clipboard()
            await self.crashes.close()

    async def _monitored(self, driver: Driver) -> RunResult:
        self.crashes.poll()
        result = await driver(self)
        # A case or a replay has read the log to its end already.
        if self.record.kind not in ("case", "replay") and result.status not in ("stopped", "could_not_run"):
            with contextlib.suppress(asyncio.CancelledError):  # Stop comes too late to undo the ending.
                await self.crashes.catch_up()
        return result
