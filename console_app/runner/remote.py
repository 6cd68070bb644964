"""One outside caller's hold on a phone: its stepped session, and the runs that it starts in between."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from console_app.errors import BadInput, CouldNotRun, TapdeckError
from console_app.flows.codegen import NewCase
from console_app.flows.recording import load_recording
from console_app.flows.saving import make_case, write_case
from console_app.runner.caller import Caller
from console_app.runner.hosts import Host
from console_app.runner.jobs import open_instruction
from console_app.runner.screen_view import Numbering
from console_app.runner.stepping import SteppedJob, StepReport
from console_app.runner.workspace import Workspace
from console_app.screen.selector_generator import WrittenSelector
from console_app.session.budget import Budget
from console_app.session.results import RunResult
from console_app.session.session import Job, Session
from console_app.store.masking import masked_data
from console_app.store.reader import Sessions
from console_app.store.records import SessionInfo
from tapdeck_agents.actions import Done, Fail
from tapdeck_agents.language import tr

T = TypeVar("T")


class SessionEnded(CouldNotRun):
    """The stepped session was over before the call was."""

    def __init__(self, session: Session) -> None:
        super().__init__(f"Session {session.record.id} has ended. {session.result.message}".strip())
        self.session = session


class _Loan(Generic[T]):
    """Work that is going on on a borrowed phone."""

    def __init__(self, host: Host, serial: str | None, work: Callable[[Workspace], Awaitable[T]]) -> None:
        self._workspace: Workspace | None = None

        async def begin(workspace: Workspace) -> T:
            self._workspace = workspace
            return await work(workspace)

        self.task = asyncio.create_task(host.lend(serial, begin))

    @property
    def session(self) -> Session | None:
        return self._workspace.session if self._workspace else None

    async def stop(self, result: RunResult) -> None:
        if self._workspace and self.session:
            self._workspace.runner.stop(result)
        else:
            self.task.cancel()
        await asyncio.wait([self.task])


class _CallersRun(Job):
    """Another job, with the caller's secrets."""

    def __init__(self, job: Job, caller: Caller) -> None:
        self._job = job
        self._caller = caller

    @property
    def info(self) -> SessionInfo:
        return self._job.info

    async def run(self, session: Session) -> RunResult:
        self._caller.share_secrets(session.secrets)
        return await self._job.run(session)


@dataclass
class LastWork:
    """What a caller would save as a case."""

    #: The last session that did something on the phone.
    session: str = ""
    #: Its phone, for as long as nothing else has been run.
    device: str = ""
    #: The checks that held afterwards, in sessions that only looked.
    checks: list[WrittenSelector] = field(default_factory=list)


class RemoteControl:
    """What the MCP tools and the Python phone both drive. A session begins when a call needs one."""

    def __init__(self, host: Host, caller: Caller, serial: str | None = None) -> None:
        self.host = host
        self.caller = caller
        self.serial = serial
        self.last = LastWork()
        self._numbering = Numbering()
        self._stepped: tuple[SteppedJob, _Loan[Session]] | None = None

    @property
    def stepping(self) -> bool:
        return self._stepped is not None

    @property
    def session(self) -> Session | None:
        """The stepped session, while it runs."""
        return self._stepped[1].session if self._stepped else None

    def state(self) -> dict[str, Any]:
        """What goes with the caller when another process takes it over, as JSON."""
        return {"serial": self.serial, "last": vars(self.last), "number": self._numbering.next}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.serial, self.last = state["serial"], LastWork(**state["last"])
        self._numbering.next = state["number"]

    async def begin(self, task: str = "") -> None:
        """A new stepped session, in place of any that is running."""
        self.caller.require_given(task)
        await self.end(moved_on())
        job = SteppedJob(self.caller, task.strip(), self._numbering)
        self._stepped = job, _Loan(self.host, self.serial, lambda workspace: workspace.run(job))

    async def step(self, call: Callable[[SteppedJob], Coroutine[Any, Any, T]]) -> T:
        """Raises SessionEnded, once, if the session ended other than by the caller's own word."""
        if self._stepped is None:
            await self.begin()
        assert self._stepped
        job, loan = self._stepped
        calling = asyncio.create_task(call(job))
        try:
            await asyncio.wait([calling, loan.task], return_when=asyncio.FIRST_COMPLETED)
        finally:
            calling.cancel()
            await asyncio.wait([calling])
        if calling.cancelled():
            raise SessionEnded(await self._ended())
        answer = calling.result()
        if isinstance(answer, StepReport) and answer.ending:
            return replace(answer, ending=(await self._ended()).result)
        return answer

    async def end(self, result: RunResult) -> Session | None:
        """End the stepped session, if there is one. Any result but "stopped" waits for the operator."""
        if self._stepped is None:
            return None
        job, loan = self._stepped
        if result.status == "stopped":
            await loan.stop(result)
        else:
            job.end(result)
        with contextlib.suppress(TapdeckError):  # It never began.
            return await self._ended()
        return None

    async def run(self, work: Callable[[Workspace], Awaitable[T]]) -> T:
        """Work that makes its own sessions. Cancelling this stops them."""
        await self.end(moved_on())
        self.last.device = ""
        loan = _Loan(self.host, self.serial, work)
        try:
            return await asyncio.shield(loan.task)
        except asyncio.CancelledError:
            await loan.stop(RunResult("stopped", "client", tr("The client cancelled it.")))
            raise

    async def instruct(
        self, instruction: str, agent: str | None = None, max_steps: int | None = None, **options: Any
    ) -> Session:
        """`options` are those of `open_instruction`."""
        self.caller.require_given(instruction)

        async def work(workspace: Workspace) -> Session:
            budget = Budget.of(workspace.runner.settings, max_steps)
            async with open_instruction(workspace.runner, instruction, agent, budget, **options) as job:
                return await workspace.run(_CallersRun(job, self.caller))

        session = await self.run(work)
        return self._noted(session)

    async def save(
        self, path: Path, checks: Sequence[str], *, clear_state: bool, session: str = ""
    ) -> NewCase:
        """By default the last session that did something. The path has passed `check_destination`."""
        if not (session := session or self.last.session):
            raise BadInput("Nothing has been done yet, so there is nothing to save. Act first.")
        held = self.last.checks if session == self.last.session else []
        sessions = Sessions(self.host.store)
        return await save_session(sessions, session, path, [*held, *checks], clear_state=clear_state)

    async def _ended(self) -> Session:
        assert self._stepped
        task = self._stepped[1].task
        await asyncio.wait([task])
        self._stepped, self._numbering.shown = None, ()
        if task.cancelled():
            raise CouldNotRun("The session was stopped before it began.")
        return self._noted(task.result())

    def _noted(self, session: Session) -> Session:
        record, steps = session.record, [step for step in session.log.steps if step.outcome == "performed"]
        if any(step.action and not isinstance(step.action, Done | Fail) for step in steps):
            self.last = LastWork(record.id, record.device)
        elif record.device == self.last.device:
            self.last.checks += [masked_data(s.selector, session.secrets.mask) for s in steps if s.selector]
        return session


def moved_on() -> RunResult:
    return RunResult("stopped", "client", tr("The client went on to something else."))


async def save_session(
    sessions: Sessions,
    session: str,
    path: Path,
    checks: Sequence[str | WrittenSelector],
    *,
    clear_state: bool,
) -> NewCase:
    """The path has passed `check_destination`."""
    case = await make_case(
        await load_recording(sessions, session), sessions, clear_state=clear_state, checks=checks
    )
    await asyncio.to_thread(write_case, path, case)
    return case
