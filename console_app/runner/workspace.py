"""The runner and its workspaces. A front end makes a runner, takes a workspace, and runs a job in it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Self

from console_app.clock import Clock
from console_app.config.risk_rules import RiskRules
from console_app.config.settings import Settings, load_settings
from console_app.device.base import Device
from console_app.device.connect import driving
from console_app.device.lock import DriverLock
from console_app.session.approval import ApprovalQueue, Approver, ReplayReviewer, Reviewer
from console_app.session.log import SessionListener
from console_app.session.results import RunResult
from console_app.session.session import Job, Session
from console_app.session.video import require_encoder
from console_app.store.database import Store
from console_app.store.suite_runs import SuiteRun

#: Gives a phone that is connected and locked, and lets it go afterwards.
Connect = Callable[[], AbstractAsyncContextManager[Device]]


class Frontend:
    """What a runner asks and tells its user. As it is, it stands for a run that nobody watches."""

    def approver(self) -> Approver | None:
        """The person who answers proposals and gives secrets, if there is one."""
        return None

    def preview_seconds(self) -> float:
        """How long auto-run shows an action before it is performed."""
        return 0.0

    async def pace(self, title: str) -> None:
        """Return when a written step may go ahead."""

    def connected(self, device: Device) -> None: ...

    def fault(self, cause: str) -> None:
        """A phone or an endpoint of a pool has failed. The others go on."""

    def listener(self, job: Job, device: Device) -> SessionListener:
        return SessionListener()

    def began(self, job: Job, session: Session) -> None: ...

    def suite_ended(self, run: SuiteRun) -> None: ...


class Runner:
    """What all the jobs of one request share: the settings, the log, the mode of approval, and Stop."""

    def __init__(
        self,
        frontend: Frontend | None = None,
        settings: Settings | None = None,
        *,
        auto: bool = True,
        allow_risky: bool = False,
        heal: bool = False,
        video: bool = False,
        store: Store | None = None,
        clock: Clock | None = None,
    ) -> None:
        """With `heal`, a healed target that is not risky needs no person."""
        self.frontend = frontend or Frontend()
        self.settings = settings or load_settings()
        self.clock = clock or Clock()
        self.auto = auto
        self.allow_risky = allow_risky
        self.heal = heal
        #: Whether the log keeps a video of each session.
        self.video = video
        self.stopped = False
        #: What was given to `stop`.
        self.ending: RunResult | None = None
        self._store = store
        self._owns_store = store is None
        self._workspaces: list[Workspace] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            for workspace in self._workspaces:
                await workspace.disconnect()
        finally:
            if self._store and self._owns_store:
                await asyncio.to_thread(self._store.close)

    @property
    def store(self) -> Store:
        """The log, which is opened when it is first needed."""
        self._store = self._store or Store()
        return self._store

    def workspace(self, phone: str | Connect | None = None, store: Store | None = None) -> "Workspace":
        """For a serial, the usual choice of phone, or a front end's own connection."""
        self._workspaces.append(Workspace(self, phone, store))
        return self._workspaces[-1]

    async def secret(self, name: str) -> str | None:
        """Ask for a secret's value before any session has begun."""
        approver = self.frontend.approver()
        return await approver.secret(name) if approver else None

    def set_auto(self, auto: bool) -> None:
        self.auto = auto
        for approvals in self._approvals():
            approvals.set_auto(auto)

    def set_settings(self, settings: Settings) -> None:
        """A proposal that is waiting is judged again by the new rules."""
        self.settings = settings
        for approvals in self._approvals():
            approvals.reconsider()

    def stop(self, result: RunResult | None = None) -> None:
        """`result` is how its sessions end, when it is not the operator who stops them."""
        if not self.stopped:
            self.stopped, self.ending = True, result
        for workspace in self._workspaces:
            if workspace.session:
                workspace.session.stop(result)

    def _approvals(self) -> list[ApprovalQueue]:
        return [workspace.approvals for workspace in self._workspaces if workspace.approvals]


class Workspace:
    """One phone with its lock, and the session that is running on it with its approvals."""

    def __init__(self, runner: Runner, phone: str | Connect | None, store: Store | None) -> None:
        self.runner = runner
        #: Once a phone has been connected it is this one for good, even if it was only the usual choice.
        self.serial = None if callable(phone) else phone
        self.session: Session | None = None
        self.approvals: ApprovalQueue | None = None
        self._connect = (
            phone if callable(phone) else lambda: driving(self.serial, runner.settings, runner.clock)
        )
        self._store = store
        self._connection = contextlib.AsyncExitStack()
        self._device: Device | None = None

    async def connect(self) -> Device:
        """The phone, which stays connected and locked until `disconnect`."""
        if self._device is None:
            self._device = await self._connection.enter_async_context(self._connect())
            self.serial = self._device.serial
            self.runner.frontend.connected(self._device)
        return self._device

    async def disconnect(self) -> None:
        self._device = None
        await self._connection.aclose()

    async def run(self, job: Job, wrap: Callable[[Reviewer], Reviewer] | None = None) -> Session:
        """Run the job as one session, and return that once it has ended. Raises if it could not begin.

        `wrap` puts the job's own reviewer around the usual one.
        """
        runner, frontend = self.runner, self.runner.frontend
        if runner.video:
            await require_encoder()
        device = job.screens or await self.connect()
        approvals = self.approvals = ApprovalQueue(
            lambda: _rules(runner.settings, job),
            runner.clock,
            frontend.approver(),
            auto=runner.auto,
            allow_risky=runner.allow_risky or job.allow_risky,
            heal=runner.heal,
            preview=frontend.preview_seconds(),
        )
        reviewer: Reviewer = ReplayReviewer(approvals, frontend.pace) if job.written else approvals
        reviewer = wrap(reviewer) if wrap else reviewer
        store, listener = self._store or runner.store, frontend.listener(job, device)
        session = self.session = Session(device, reviewer, store, runner.clock, job.info, listener)
        session.phone_name = partial(runner.settings.phone_name, device.serial)
        session.record.device_name = session.phone_name(device.name)
        session.video.wanted = runner.video and not device.instant
        try:
            frontend.began(job, session)
            if runner.stopped:
                session.stop(runner.ending)
            await job.run(session)
        finally:
            self.session = self.approvals = None
        return session


@contextlib.asynccontextmanager
async def locked(device: Device) -> AsyncIterator[Device]:
    """Lock a phone that a front end keeps connected by itself."""
    lock = DriverLock(device.name, device.lock_name)
    lock.acquire()
    try:
        yield device
    finally:
        lock.release()


def _rules(settings: Settings, job: Job) -> RiskRules:
    rules = settings.risk
    waived = {"blind_apps": [*rules.blind_apps, *job.blind_apps]}
    return rules.model_copy(update=waived) if job.blind_apps else rules
