"""The window's side of the runner: one run at a time on each phone, with the operator as its approver."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from console_app.clock import Clock
from console_app.device.base import PRACTICE, Device
from console_app.errors import CouldNotRun
from console_app.runner.jobs import RecordingJob, open_instruction
from console_app.runner.workspace import Frontend, Runner, Workspace, locked
from console_app.session.agents import agent_names, default_agent
from console_app.session.approval import Approver, Decision, PendingApproval, Review
from console_app.session.log import SessionListener
from console_app.session.manual.events import Check, Input
from console_app.session.manual.live import UnloggedInput
from console_app.session.session import Job, Session
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.store.suite_runs import SuiteRun
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.progress import Progress
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.actions import Action, Ask
from tapdeck_agents.language import tr


class WindowFrontend(Frontend):
    """Shows a runner's sessions in the Operate view, and puts their proposals to the operator."""

    def __init__(self, runs: "Runs") -> None:
        self.runs = runs

    def approver(self) -> Approver:
        return self.runs

    def preview_seconds(self) -> float:
        return self.runs.preferences.settings.preview_seconds

    def fault(self, cause: str) -> None:
        self.runs.tasks.failed.emit(cause)

    def listener(self, job: Job, device: Device) -> SessionListener:
        return self.runs.progress.listener

    def began(self, job: Job, session: Session) -> None:
        self.runs.session = session
        if job.screens:
            self.runs.phones.show(job.screens)

    def suite_ended(self, run: SuiteRun) -> None:
        self.runs.suite = run if len(run.cases) > 1 else None


class Runs(QObject):
    """The run that is going on on one live phone, and what the operator can do to it."""

    #: A run began or ended, a proposal came or went, or the operator took over or handed back.
    changed = Signal()
    #: The operator has asked for a run.
    begun = Signal()

    def __init__(
        self, phones: Phones, preferences: Preferences, store: Store, tasks: Tasks, clock: Clock
    ) -> None:
        super().__init__()
        self.phones = phones
        self.preferences = preferences
        self.store = store
        self.tasks = tasks
        self.clock = clock
        self._task: asyncio.Task[None] | None = None
        self._free: tuple[Device, UnloggedInput] | None = None
        self._agent = default_agent(preferences.settings)
        #: A user's own file, which takes the agent's place for instructions until the window closes.
        self._own_agent: str | None = None
        self.progress = Progress()
        #: The last run of an instruction, until the operator begins a new task.
        self._conversation = ""
        #: Whether auto-run is on.
        self.auto = False
        self._runner: Runner | None = None
        #: That of the last run.
        self.frontend: WindowFrontend | None = None
        self.session: Session | None = None
        #: The name of the MCP client whose run this is.
        self.client = ""
        #: The last run, if it was a suite's. Its result then stands in place of its last case's.
        self.suite: SuiteRun | None = None
        self.waiting: PendingApproval | None = None
        self.ask_secret: Callable[[str], Awaitable[str | None]] | None = None
        self.confirm_secret: Callable[[str], Awaitable[bool]] | None = None
        phones.in_use = lambda: self.active
        preferences.changed.connect(lambda: self._runner and self._runner.set_settings(preferences.settings))

    @property
    def active(self) -> bool:
        return self._task is not None

    @property
    def taken_over(self) -> bool:
        return bool(self.session and self.session.hand)

    @property
    def steerable(self) -> bool:
        """Whether there is an agent to take over from, or to give a hint to."""
        return bool(self.session and self.session.steerable and self.progress.running)

    @property
    def recording(self) -> bool:
        return bool(self.session and self.session.record.kind == "recording" and not self.client)

    @property
    def budgeted(self) -> bool:
        """Whether the settings' limit on steps holds. A client has its own, or none."""
        return bool(self.session and self.session.record.kind == "run" and not self.client)

    @property
    def agent(self) -> str:
        settings = self.preferences.settings
        return self._agent if self._agent in agent_names(settings) else default_agent(settings)

    @property
    def instructed_agent(self) -> str:
        return self._own_agent or self.agent

    @property
    def acting_agent(self) -> str:
        """A benchmark brings its own, and a client may be one."""
        record = self.session.record if self.session else None
        return record.agent if record and record.kind == "run" else self.client or self.instructed_agent

    def choose_agent(self, name: str) -> None:
        self._agent, self._own_agent = name, None
        self.preferences.choose(agent=name)

    async def choose_agent_file(self, path: Path) -> None:
        """Raises BadInput for a file that does not load."""
        from console_app.runner.own_agents import agent_for

        self._own_agent = await agent_for(path)
        self.changed.emit()

    def set_auto(self, auto: bool) -> None:
        self.auto = auto
        if self._runner:
            self._runner.set_auto(auto)
        self.changed.emit()

    def approve(self, review: Review, action: Action | None) -> None:
        """A command has no action."""
        if self.waiting and action:
            self.waiting.queue.approve(review, action)
        elif self.waiting:
            self.waiting.queue.decide(review, Decision("approved"))

    def hold(self) -> None:
        """Keep the waiting proposal from auto-run."""
        if self.waiting:
            self.waiting.queue.hold()

    def start(self, instruction: str, *, fresh_practice: bool = False) -> None:
        earlier = None if fresh_practice else self.follows
        self.begin(lambda runner: self._run(runner, instruction, earlier, fresh_practice=fresh_practice))

    def resume(self, session: SessionRecord) -> None:
        self.begin(lambda runner: self._run(runner, None, session))

    @property
    def follows(self) -> SessionRecord | None:
        """The run that the next instruction follows up: the last one, if the model and phone are the same."""
        last = self.progress.session
        if last is None or last.id != self._conversation or self.phones.recorded:
            return None
        same = (last.agent, last.device) == (self.instructed_agent, self.phones.serial)
        return last if same and last.model else None

    def new_task(self) -> None:
        self._conversation = ""
        self.changed.emit()

    def record(self) -> None:
        self.begin(self._record)

    def stop(self) -> None:
        if self._runner:
            self._runner.stop()
        in_session = self.session and (self.progress.running or self.session.record.ended_at)
        if self._task and not in_session:
            self._task.cancel()

    async def close(self) -> None:
        self.stop()
        if self._task:
            await asyncio.wait([self._task])

    def take_over(self) -> None:
        if self.session and self.steerable:
            self.session.take_over()
            if self.session.hand:
                self.session.hand.on_failure = self.tasks.failed.emit
            self.changed.emit()

    def hand_back(self) -> None:
        if self.session:
            self.session.hand_back()
            self.changed.emit()

    def tell(self, words: str) -> None:
        """An answer if the agent asked, a reason to reject if it has proposed, and otherwise a hint."""
        if waiting := self.waiting:
            asked = isinstance(waiting.review.step.proposal, Ask)
            waiting.queue.decide(waiting.review, Decision("answered" if asked else "rejected", text=words))
        elif self.session and self.steerable:
            self.tasks.start(self.session.hint(words))

    def use_phone(self, event: Input | Check) -> None:
        device = self.phones.device
        if self.session and self.session.hand:
            self.session.hand.send(event)
        elif device and not self.active and not isinstance(event, Check):
            if self._free is None or self._free[0] is not device:
                self.tasks.start(self._withdraw_hand(self._free))
                self._free = (
                    device,
                    UnloggedInput(device, self.clock, self.tasks.failed.emit, self.tasks.start),
                )
            self._free[1].send(event)

    def show(self, waiting: PendingApproval | None) -> None:
        # With no preview nobody could read it, and laying its card out would only delay the step.
        shown = None if waiting and waiting.automatic and not waiting.queue.preview else waiting
        if shown or self.waiting:
            self.waiting = shown
            self.changed.emit()

    async def secret(self, name: str) -> str | None:
        return await self.ask_secret(name) if self.ask_secret else None

    async def is_secret(self, word: str) -> bool:
        return await self.confirm_secret(word) if self.confirm_secret else True

    def begin(
        self,
        work: Callable[[Runner], Awaitable[None]],
        frontend: WindowFrontend | None = None,
        *,
        auto: bool | None = None,
        client: str = "",
    ) -> asyncio.Task[None] | None:
        """`auto` sets the mode for this work alone, or the next run on a real phone might go unreviewed."""
        if self.active:
            self.tasks.failed.emit(tr("A run is going on. Stop it first."))
            return None
        self.client, self.suite = client, None
        earlier, self.auto = self.auto, self.auto if auto is None else auto
        self.frontend = frontend or WindowFrontend(self)
        runner = self._runner = Runner(
            self.frontend,
            self.preferences.settings,
            auto=self.auto,
            store=self.store,
            video=self.preferences.settings.record_video,
            clock=self.clock,
        )

        async def run() -> None:
            async with runner:
                await self._withdraw_hand(self._free)
                await work(runner)

        def ended(_: object) -> None:
            self._task = self.session = self._runner = None
            self.client = ""
            self.auto = self.auto if auto is None else earlier
            self.phones.release_tree()
            self.changed.emit()

        self._task = self.tasks.start(run())
        self._task.add_done_callback(ended)
        self.begun.emit()
        self.changed.emit()
        return self._task

    def workspace(self, runner: Runner) -> Workspace:
        """For the phone in the mirror."""
        return runner.workspace(self._mirrored_phone)

    @contextlib.asynccontextmanager
    async def _mirrored_phone(self) -> AsyncIterator[Device]:
        device = await self.phones.ready()
        if device is None:
            raise CouldNotRun(self.phones.problem)
        async with locked(device):
            yield device

    async def _run(
        self,
        runner: Runner,
        instruction: str | None,
        earlier: SessionRecord | None,
        *,
        fresh_practice: bool = False,
    ) -> None:
        screens = None if fresh_practice else self.phones.recorded
        referee = screens.referee() if screens else None
        agent, continues = self.instructed_agent, earlier.id if earlier else None
        if earlier and instruction is None:
            agent = earlier.agent if earlier.agent in agent_names(runner.settings) else agent
        elif earlier and not await Sessions(self.store).exists(earlier.id):
            continues = None
        async with open_instruction(runner, instruction, agent, referee=referee, continues=continues) as job:
            workspace = self.workspace(runner)
            if fresh_practice:
                self.phones.pick(PRACTICE)
                (await workspace.connect()).restore({})
            self._conversation = (await workspace.run(job)).record.id

    async def _record(self, runner: Runner) -> None:
        self.phones.require_apps()
        await self.workspace(runner).run(RecordingJob(self.take_over))

    async def _withdraw_hand(self, free: tuple[Device, UnloggedInput] | None) -> None:
        if free:
            await free[1].withdraw()
