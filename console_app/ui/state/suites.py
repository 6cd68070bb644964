"""Spreads a suite over live phones. It is each phone's own run, so each has its own Stop and approvals."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from console_app.errors import BadInput, CouldNotRun
from console_app.flows.inputs import Inputs
from console_app.flows.plan import Selection
from console_app.runner.reruns import gather_failed
from console_app.runner.suite import CaseJob, Suite, gather
from console_app.runner.workspace import Runner, Workspace
from console_app.session.approval import AskSecret
from console_app.store.suite_runs import SuiteRun
from console_app.ui.state.live_phones import LivePhones
from console_app.ui.state.runs import Runs, WindowFrontend
from tapdeck_agents.language import tr

_POLL = 0.05


@dataclass(frozen=True)
class SuitePlan:
    """What the operator asks for: a folder's cases, or those that did not pass in an earlier run."""

    source: Path | SuiteRun
    serials: Sequence[str]
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    tags: Sequence[str] = ()
    retries: int = 0
    #: Every case runs on each phone. Otherwise they share the cases.
    on_each: bool = False


class Suites(QObject):
    """The suites that were started in the Suites view."""

    #: The id of a suite run that has begun.
    began = Signal(str)

    def __init__(self, live: LivePhones, unsaved: Callable[[], list[Path]], ask: AskSecret) -> None:
        super().__init__()
        self._ask = ask
        self._unsaved = unsaved
        self._live = live
        #: Each with its own runner and those of its phones.
        self._running: dict[Suite, list[Runner]] = {}

    def require_free(self, serials: Sequence[str]) -> None:
        if not serials:
            raise BadInput(tr("Choose at least one phone."))
        for runs in filter(None, map(self._live.find, serials)):
            if runs.active:
                raise CouldNotRun(
                    tr("{phone} is busy. Stop its run, or leave it out.", phone=runs.phones.name)
                )

    def start(self, plan: SuitePlan) -> asyncio.Task[None]:
        return self._live.tasks.start(self._run(plan))

    def can_stop(self, run: SuiteRun) -> bool:
        return bool(self._runners(run))

    def stop(self, run: SuiteRun) -> None:
        for runner in self._runners(run):
            runner.stop()

    def _runners(self, run: SuiteRun) -> list[Runner]:
        return next(
            (r for suite, r in self._running.items() if suite.stored and suite.stored.id == run.id), []
        )

    async def _run(self, plan: SuitePlan) -> None:
        live, front = self._live, self._live.front
        self.require_free(plan.serials)
        runner = _SuiteRunner(front, self._ask)
        rerun = plan.source if isinstance(plan.source, SuiteRun) else None
        jobs, warnings = await _jobs(runner, plan, front.agent)
        if names := ", ".join(path.name for path in self._unsaved()):
            warnings.append(tr("The unsaved edits to {names} are not part of this run.", names=names))
        suite = Suite(
            runner,
            jobs,
            retries=plan.retries,
            spread="all" if plan.on_each else "",
            on_stored=lambda run: self.began.emit(run.id),
            name="",
            rerun=rerun,
        )
        phones = []
        for serial in plan.serials:
            phones.append(live.add(serial))
            await asyncio.sleep(_POLL)  # Making a phone's views holds the window for a moment.
        self.require_free(plan.serials)
        over = asyncio.Event()
        try:
            lent = [_lend(runs, suite, over) for runs in phones]
            workspaces = list(filter(None, await asyncio.gather(*lent)))
            if warnings:
                live.tasks.told.emit(" ".join(warnings))
            if workspaces:
                self._running[suite] = [runner, *(workspace.runner for workspace in workspaces)]
                await suite.run(workspaces)
        finally:
            self._running.pop(suite, None)
            over.set()


async def _jobs(runner: Runner, plan: SuitePlan, agent: str) -> tuple[list[CaseJob], list[str]]:
    if isinstance(plan.source, SuiteRun):
        return await gather_failed(runner, plan.source, plan.values, "propose"), []
    selection = Selection(plan.tags)
    return await gather(
        runner, [plan.source], Inputs(plan.values), agent=agent, healing="propose", selection=selection
    )


def _lend(runs: Runs, suite: Suite, over: asyncio.Event) -> Awaitable[Workspace | None]:
    """Begin a run that lasts until the suite is over, or until this phone has been stopped and is let go."""
    lent: asyncio.Future[Workspace | None] = asyncio.get_running_loop().create_future()

    async def hold(runner: Runner) -> None:
        workspace = runs.workspace(runner)
        workspace.serial = runs.phones.serial
        lent.set_result(workspace)
        while not over.is_set() and (not runner.stopped or suite.is_using(workspace)):
            try:
                await asyncio.sleep(_POLL)
            except asyncio.CancelledError:  # Stop, between two cases.
                runner.stop()

    task = runs.begin(hold, _SuiteFrontend(runs))
    assert task
    task.add_done_callback(lambda _: None if lent.done() else lent.set_result(None))
    return lent


class _SuiteRunner(Runner):
    """The suite's own. It asks for the values of all its phones, so in the name of none."""

    def __init__(self, front: Runs, ask: AskSecret) -> None:
        super().__init__(
            WindowFrontend(front), front.preferences.settings, store=front.store, clock=front.clock
        )
        self._ask = ask

    async def secret(self, name: str) -> str | None:
        return await self._ask(name)


class _SuiteFrontend(WindowFrontend):
    def suite_ended(self, run: SuiteRun) -> None:
        """A phone that was stopped may have begun something else since."""
        if self.runs.frontend is self:
            super().suite_ended(run)
            self.runs.changed.emit()
