"""Runs a benchmark as the window's one run. Operate shows and steers one of its running tasks at a time."""

import asyncio
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from console_app.benchmarks.attempt import Attempt
from console_app.benchmarks.results import TaskResult
from console_app.device.base import Device
from console_app.runner.evaluation import Batch
from console_app.runner.workspace import Runner
from console_app.session.approval import Decision, PendingApproval
from console_app.session.log import SessionListener
from console_app.session.observation import Observation
from console_app.session.session import Job, Session
from console_app.store.masking import masked_event, masked_step
from console_app.store.records import EventRecord, SessionRecord, StepRecord
from console_app.ui.state.runs import Runs, WindowFrontend
from tapdeck_agents.actions import Ask
from tapdeck_agents.language import tr


class RunningTask(SessionListener):
    """One task's listener and approver. It passes things on to the window only while it is watched."""

    attempt: Attempt
    session: Session
    worker: object

    def __init__(self, batches: "Batches") -> None:
        self._batches = batches
        self.waiting: PendingApproval | None = None

    @property
    def needs_operator(self) -> bool:
        return bool(self.session.hand or (self.waiting and not self.waiting.automatic))

    @property
    def _window(self) -> SessionListener:
        return self._batches.runs.progress.listener if self._batches.shown is self else SessionListener()

    def show(self, waiting: PendingApproval | None) -> None:
        if waiting and waiting.queue.auto and _ends_attempt(waiting.review.step):
            waiting.queue.decide(waiting.review, Decision("stopped", "auto"))
            return
        needed, self.waiting = self.needs_operator, waiting
        batches = self._batches
        if batches.shown is self:
            batches.runs.show(waiting)
        elif self.needs_operator and batches.shown not in batches.running:
            batches.watch(self)
        elif needed != self.needs_operator:
            batches.changed.emit()

    async def secret(self, name: str) -> str | None:
        return await self._batches.runs.secret(name)

    async def is_secret(self, word: str) -> bool:
        return await self._batches.runs.is_secret(word)

    def session_changed(self, session: SessionRecord) -> None:
        self._window.session_changed(session)
        if session.ended_at:
            self._batches.ended(self)

    def step_changed(self, step: StepRecord) -> None:
        self._window.step_changed(step)

    def event_logged(self, event: EventRecord) -> None:
        self._window.event_logged(event)

    def reply_grew(self, text: str) -> None:
        self._window.reply_grew(text)

    def retrying(self, seconds: int, cause: str, give_up: Callable[[], None]) -> None:
        self._window.retrying(seconds, cause, give_up)

    def steps_dropped(self, last_kept: int) -> None:
        self._window.steps_dropped(last_kept)

    def screen_logged(self, number: int, observation: Observation) -> None:
        self._window.screen_logged(number, observation)

    def doing(self, activity: str) -> None:
        self._window.doing(activity)

    def catch_up(self) -> None:
        """Tell the window what has happened so far."""
        log, mask = self.session.log, self.session.secrets.mask
        self.retrying(0, "", lambda: None)
        self._window.session_changed(log.masked_session())
        for step in log.steps:
            self.step_changed(masked_step(step, mask))
        for event in log.events:
            self.event_logged(masked_event(event, mask))


def _ends_attempt(step: StepRecord) -> bool:
    """As on the command line. Any answer of a person's would turn a failure or a fault into help."""
    return step.proposal is None or isinstance(step.proposal, Ask) or bool(step.objection)


class Batches(QObject):
    """The benchmark that is running in the window, if one is."""

    #: A batch or one of its tasks began or ended, or began to wait for the operator.
    changed = Signal()

    def __init__(self, runs: Runs, watched: Callable[[], bool]) -> None:
        """`watched` says whether the mirror is in sight. If not, auto-run does not linger on each action."""
        super().__init__()
        self.runs = runs
        self.phones = runs.phones
        self.watched = watched
        self.batch: Batch | None = None
        #: One for each phone or endpoint that is at work.
        self.running: list[RunningTask] = []
        #: The one in Operate. It stays there after its end, until another takes its place.
        self.shown: RunningTask | None = None
        #: The last fault, until a task next ends well.
        self.trouble = ""

    @property
    def step_limit(self) -> int | None:
        return self.shown.attempt.steps if self.shown else None

    def start(self, batch: Batch, *, review: bool) -> None:
        self.runs.begin(lambda runner: self._run(runner, batch), _BatchFrontend(self), auto=not review)

    def watch(self, task: RunningTask) -> None:
        """A phone that the operator has taken over is handed back first."""
        if task is self.shown or task not in self.running:
            return
        self.runs.hand_back()
        self.shown, self.runs.session = task, task.session
        self.runs.show(None)
        self.phones.show(task.session.device)
        task.catch_up()
        self.runs.show(task.waiting)
        self.runs.changed.emit()
        self.changed.emit()

    def began(self, task: RunningTask) -> None:
        # A session that could not begin never says that it has ended.
        self.running = [*(other for other in self.running if other.worker is not task.worker), task]
        if self.shown not in self.running:
            self.watch(task)
        else:
            self.changed.emit()

    def ended(self, task: RunningTask) -> None:
        if task in self.running:
            self.running.remove(task)
            if task is self.shown and (next_ := next((t for t in self.running if t.needs_operator), None)):
                self.watch(next_)

    async def _run(self, runner: Runner, batch: Batch) -> None:
        self.batch, self.trouble = batch, ""
        try:
            self.changed.emit()
            async with self.phones.given_up():
                await batch.run(runner, self._task_ended)
        finally:
            self.batch, self.shown, self.running = None, None, []
            self.changed.emit()
        figures = batch.manifest.summary
        words = tr(
            "{passed} of {total} tasks passed. The Benchmarks view has each result.",
            passed=figures["passed_tasks"],
            total=figures["total_tasks"],
        )
        if self.trouble and not batch.stopped:
            self.runs.tasks.failed.emit(self.trouble)
        elif self.watched():
            self.runs.tasks.told.emit(words)

    def _task_ended(self, result: TaskResult, done: int, planned: int) -> None:
        if result.outcome != "fault":
            self.trouble = ""
        self.changed.emit()


class _BatchFrontend(WindowFrontend):
    """A workspace asks for a task's approver, then for its listener, and then says that it began."""

    def __init__(self, batches: Batches) -> None:
        super().__init__(batches.runs)
        self._batches = batches
        self._next = RunningTask(batches)

    def approver(self) -> RunningTask:
        return self._next

    def preview_seconds(self) -> float:
        batches = self._batches
        return super().preview_seconds() if batches.watched() and batches.shown not in batches.running else 0

    def listener(self, job: Job, device: Device) -> SessionListener:
        return self._next

    def began(self, job: Job, session: Session) -> None:
        assert isinstance(job, Attempt)
        task, self._next = self._next, RunningTask(self._batches)
        task.attempt, task.session, task.worker = job, session, asyncio.current_task()
        self._batches.began(task)

    def fault(self, cause: str) -> None:
        self._batches.trouble = cause
        self._batches.changed.emit()
