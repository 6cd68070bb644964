"""A phone that a program drives step by step, with or without asyncio."""

import contextlib
import functools
import os
import threading
import warnings
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from console_app.api.approval import Approve, CallbackFrontend
from console_app.api.blocking import LoopThread
from console_app.api.results import Result, SavedCase, Step, StepFailed, case_result, session_result
from console_app.config.files import encoding_warning
from console_app.errors import BadInput, CouldNotRun
from console_app.flows.inputs import Inputs
from console_app.flows.plan import Selection
from console_app.flows.saving import check_destination
from console_app.reports.results import overall
from console_app.runner.caller import Caller
from console_app.runner.hosts import LocalHost
from console_app.runner.own_agents import agent_for, is_action
from console_app.runner.remote import RemoteControl
from console_app.runner.screen_view import ScreenElement, ScreenView
from console_app.runner.stepping import SteppedJob, StepReport, refusal
from console_app.runner.suite import CaseJob, CaseSource, Suite, gather
from console_app.runner.workspace import Frontend, Runner, Workspace
from console_app.session.results import RunResult
from tapdeck_agents.action_json import to_json
from tapdeck_agents.actions import Action

T = TypeVar("T")
P = ParamSpec("P")
FilePath = str | os.PathLike[str]


class AsyncPhone:
    """What `connect_async` gives. Its steps go into one logged session, until that is ended."""

    def __init__(
        self,
        device: str | None,
        approve: Approve | None,
        allow_risky: bool,
        *,
        task: str = "",
        name: str = "Python",
        holds: bool = True,
    ) -> None:
        """With `holds`, the phone stays connected between sessions."""
        if not (approve is None or callable(approve)):
            raise BadInput("approve must be a function that takes a step, or None.")
        _require_text(task=task, name=name)
        self._callback = None if approve is None else CallbackFrontend(approve)
        self._host = LocalHost(
            self._callback or Frontend(), auto=approve is None, allow_risky=allow_risky, holds=holds
        )
        self._control = RemoteControl(self._host, Caller(name), device)
        self._task = task
        #: Whether the program has looked since its last action, so that the next is meant for that screen.
        self._looked = False
        self._elements: tuple[ScreenElement, ...] = ()
        self._busy = self._closed = False
        self.serial = ""

    async def observe(self) -> ScreenView:
        """The screen now."""
        screen = (await self._step(SteppedJob.observe)).screen
        self._looked, self._elements = True, screen.elements
        return screen

    async def act(self, action: Action | Mapping[str, Any], reason: str = "") -> Step:
        """Propose an action, or its JSON form. Raises StepFailed if it is not performed."""
        if not (isinstance(action, Mapping) or is_action(action)):
            raise BadInput(
                'act takes an action such as Tap(500, 300), or {"kind": "tap", "element": "Save"}.'
            )
        _require_text(reason=reason)
        data = dict(action) if isinstance(action, Mapping) else to_json(action)
        data = {name: self._number(value) for name, value in data.items()}
        looked, self._looked = self._looked and self._control.stepping, False
        return _held(await self._step(lambda job: job.act(data, reason, as_seen=looked, waits=True)))

    async def tap(self, element: ScreenElement | str) -> Step:
        """Tap an element of the last screen, or the only one with this text or id."""
        return await self.act({"kind": "tap", "element": element})

    async def check(self, what: ScreenElement | str, *, seconds: float | None = None) -> Step:
        """Wait for a whole text or an element to be visible. Raises StepFailed if it is not."""
        if not (seconds is None or (isinstance(seconds, int | float) and seconds >= 0)):
            raise BadInput("seconds must be a number, 0 or more.")
        self._looked, wanted = False, self._number(what)
        return _held(await self._step(lambda job: job.check(wanted, seconds)))

    async def app_log(self, app: str = "") -> str:
        """The end of the app's device log since the session began."""
        _require_text(app=app)
        return await self._step(lambda job: job.app_log(app))

    async def run(
        self,
        instruction: str,
        *,
        agent: object = None,
        max_steps: int | None = None,
        memory: bool | None = None,
        continues: str | None = None,
    ) -> Result:
        """Let an agent carry out an instruction, in a session of its own."""
        _require_text(instruction=instruction)
        if max_steps is not None and max_steps < 1:
            raise BadInput("max_steps must be 1 or more, or None for the default.")
        with self._alone():
            name = await agent_for(agent)
            await self._end_well()
            session = await self._control.instruct(
                instruction, name, max_steps, memory=memory, continues=continues
            )
        return session_result(session)

    async def replay(
        self,
        case: FilePath | Result,
        *,
        env: Mapping[str, object] | None = None,
        heal: bool = False,
        retries: int = 0,
        agent: object = None,
    ) -> Result:
        """Run one flow, or repeat a session that is given by its id or its result."""
        source = case.session if isinstance(case, Result) else os.fspath(case)
        if Path(source).is_dir():
            raise BadInput(f"{source} is a folder. Give the path of one flow, or use run_folder.")

        async def work(workspace: Workspace) -> Result:
            runner = workspace.runner
            jobs = await gathered(runner, source, env, heal=heal, retries=retries, agent=agent)
            runner.heal = heal and not self._callback  # Or a healed step would pass the function by.
            rows = await Suite(runner, jobs, retries=retries).run([workspace])
            outcome = next(row for row in rows if row.result.status == overall(rows))
            if outcome.last is None:
                raise CouldNotRun(outcome.result.message)
            return case_result(outcome)

        with self._alone():
            await self._end_well()
            return await self._control.run(work)

    async def save(
        self,
        path: FilePath,
        *,
        checks: Sequence[str] = (),
        clear_state: bool = False,
        overwrite: bool = False,
    ) -> SavedCase:
        """Save the last session that did something as a case. One that is running ends first."""
        check_destination(Path(path), overwrite=overwrite)
        with self._alone():
            await self._end_well()
            case = await self._control.save(Path(path), several(checks), clear_state=clear_state)
        return SavedCase.of(Path(path), case)

    async def finish(self, failure: str = "") -> Result | None:
        """End the session of the steps so far, if there is one. With a `failure`, it has failed."""
        _require_text(failure=failure)
        with self._alone():
            session = await self._control.end(
                RunResult("failed", "assertion", failure) if failure else RunResult("done")
            )
        return session_result(session) if session else None

    async def _open(self) -> Self:
        async def connect(workspace: Workspace) -> str:
            return (await workspace.connect()).serial

        try:
            self.serial = await self._control.run(connect)
        except BaseException:
            await self._host.close()
            raise
        return self

    async def _close(self, error: BaseException | None = None) -> None:
        """`error` is what the program is ending with."""
        if self._closed:
            return
        self._closed = True
        try:
            await (self._end_well() if error is None else self._control.end(ending_of(error)))
        finally:
            await self._host.close()

    async def _end_well(self) -> None:
        """A crash that came after the last step must not go unheard."""
        session = await self._control.end(RunResult("done"))
        if session and session.result.reason == "app_crash":
            raise StepFailed(f"{session.result.message} (session {session.record.id})")

    async def _step(self, call: Callable[[SteppedJob], Coroutine[Any, Any, T]]) -> T:
        with self._alone():
            if not self._control.stepping:
                await self._control.begin(self._task)
            return await self._control.step(call)

    def _number(self, value: Any) -> Any:
        """Another phone's element may have the number of one of this phone's."""
        if not isinstance(value, ScreenElement):
            return value
        if value not in self._elements:
            raise BadInput(f"{value} is not on the screen that was seen last. Observe, and choose again.")
        return value.number

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        if self._closed:
            raise BadInput("This phone has been closed. Connect again.")
        if self._busy:
            raise BadInput("Another call on this phone is under way. Wait for it first.")
        self._busy = True
        try:
            yield
        finally:
            self._busy = False
            if self._callback:
                self._callback.raise_any()


def _plain(
    method: Callable[Concatenate[AsyncPhone, P], Awaitable[T]],
) -> Callable[Concatenate["Phone", P], T]:
    @functools.wraps(method, updated=())
    def call(phone: "Phone", /, *args: P.args, **kwargs: P.kwargs) -> T:
        async def work() -> T:
            return await method(phone._phone, *args, **kwargs)

        if phone._loop.closed:
            raise BadInput("This phone has been closed. Connect again.")
        return phone._loop.run(work())

    return call


class Phone:
    """What `connect` gives. It has the methods of `AsyncPhone`, and waits for each."""

    def __init__(self, phone: AsyncPhone) -> None:
        self._phone, self._loop = phone, LoopThread()
        try:
            self.serial = self._loop.run(phone._open()).serial
        except BaseException:
            self._loop.close()
            raise
        _OPEN.add(self)

    observe = _plain(AsyncPhone.observe)
    act = _plain(AsyncPhone.act)
    tap = _plain(AsyncPhone.tap)
    check = _plain(AsyncPhone.check)
    app_log = _plain(AsyncPhone.app_log)
    run = _plain(AsyncPhone.run)
    replay = _plain(AsyncPhone.replay)
    save = _plain(AsyncPhone.save)
    finish = _plain(AsyncPhone.finish)

    @property
    def closed(self) -> bool:
        return self._loop.closed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        _OPEN.discard(self)
        if not self._loop.closed:
            with self._loop:
                self._loop.run(self._phone._close(error))

    def close(self) -> None:
        """End the session, and let the phone go. Raises StepFailed if the app crashed in it."""
        self.__exit__(None, None, None)


_OPEN: set[Phone] = set()


def _close_the_rest() -> None:
    for phone in list(_OPEN):
        phone.__exit__(None, SystemExit("The program ended without closing the phone."), None)


# The atexit module's turn comes after thread pools have shut down, and closing a session needs them.
threading._register_atexit(_close_the_rest)  # type: ignore[attr-defined]


def connect(
    device: str | None = None,
    *,
    approve: Approve | None = None,
    allow_risky: bool = False,
    task: str = "",
    name: str = "Python",
) -> Phone:
    """Connect and lock a phone, until it is closed. The log has the `task` and the program's `name`."""
    return Phone(AsyncPhone(device, approve, allow_risky, task=task, name=name))


@contextlib.asynccontextmanager
async def connect_async(
    device: str | None = None,
    *,
    approve: Approve | None = None,
    allow_risky: bool = False,
    task: str = "",
    name: str = "Python",
) -> AsyncIterator[AsyncPhone]:
    """As `connect`, for `async with`."""
    async with closing_phone(
        await AsyncPhone(device, approve, allow_risky, task=task, name=name)._open()
    ) as phone:
        yield phone


@contextlib.asynccontextmanager
async def closing_phone(phone: AsyncPhone) -> AsyncIterator[AsyncPhone]:
    try:
        yield phone
    except BaseException as error:
        await phone._close(error)
        raise
    await phone._close()


def ending_of(error: BaseException) -> RunResult:
    """How a session ends whose program has raised."""
    said = f"{type(error).__name__}: {error}".removesuffix(": ")[:2000]
    if isinstance(error, Exception):
        return RunResult("failed", "assertion" if isinstance(error, AssertionError) else "client", said)
    return RunResult("stopped", "client", said)


async def gathered(
    runner: Runner,
    source: CaseSource,
    env: Mapping[str, object] | None,
    *,
    heal: bool,
    retries: int,
    agent: object,
    tags: Sequence[str] = (),
) -> list[CaseJob]:
    """What the command line would print as warnings are Python's."""
    if retries < 0:
        raise BadInput("retries must be 0 or more.")
    runner.heal = heal
    inputs = Inputs({name: str(value) for name, value in (env or {}).items()})
    jobs, said = await gather(
        runner,
        [source],
        inputs,
        agent=await agent_for(agent),
        healing="use" if heal else "suggest",
        selection=Selection(tags),
    )
    encodings = {path: name for job in jobs for path, name in job.info.encodings.items()}
    for warning in (*said, *(encoding_warning(*file) for file in encodings.items())):
        warnings.warn(warning, stacklevel=1)
    return jobs


def several(names: Sequence[str]) -> list[str]:
    """One text is not a list of its letters."""
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _require_text(**given: object) -> None:
    """Anything else would end the session when it came to be logged."""
    for name, value in given.items():
        if not isinstance(value, str):
            raise BadInput(f"{name} must be a str, and not {type(value).__name__}.")


def _held(report: StepReport) -> Step:
    """A program that does not look at a result must not go on as if all were well."""
    assert report.step
    record, ended, refused = report.step, report.ending, refusal(report.step)
    step = Step.of(record, report.before, lambda: report.screen.picture)
    if report.crashes:
        cause = report.crashes[0]
    elif ended and ended.reason == "app_crash":
        cause = ended.message
    elif report.ok:
        return step
    else:
        cause = refused.message if refused else f"{record.title}: {record.note}"
    raise StepFailed(f"{cause} (step {record.number} of session {report.session})", step)
