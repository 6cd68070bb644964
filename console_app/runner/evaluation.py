"""Runs a benchmark's tasks over phones and endpoints, keeps each result as it comes, and resumes."""

import asyncio
import contextlib
import json
import platform
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from console_app.benchmarks import scores
from console_app.benchmarks.agent_factory import describe_agents, find_ungated, open_task_agent
from console_app.benchmarks.attempt import Attempt
from console_app.benchmarks.base import Benchmark, BenchmarkOptions, Task
from console_app.benchmarks.frozen import choose_tasks
from console_app.benchmarks.reports import write_reports
from console_app.benchmarks.results import REFUSED, VERSION, Manifest, RunFolder, TaskResult
from console_app.config.files import require_writable
from console_app.config.paths import home
from console_app.config.settings import Settings
from console_app.datasets.past_sessions import PAST_SESSIONS, PastSessions
from console_app.device.base import Device
from console_app.errors import BadInput, CouldNotRun
from console_app.memory.library import Memory
from console_app.runner.pool import Pool, side_by_side
from console_app.runner.workspace import Runner, Workspace
from console_app.session.memory_guide import MemoryGuide
from console_app.session.runtime.switches import departures
from console_app.session.secrets import without_spelled
from console_app.store.database import Store
from console_app.store.records import timestamp
from console_app.version import __version__
from tapdeck_agents.language import tr
from tapdeck_agents.sent import summed

#: Tries of one task that end in a fault; and faults in a row after which a worker gives up.
_ATTEMPTS, _FAULTS_IN_A_ROW = 3, 4
#: The same for requests that the endpoint refuses. So many in a row are no longer about the tasks.
_REFUSED_ATTEMPTS, _REFUSALS_IN_A_ROW = 2, 20
_PAUSE = 2.0


def runs_folder() -> Path:
    return home() / "benchmarks"


#: Told of each task's last result, with how many are done and how many are planned.
OnResult = Callable[[TaskResult, int, int], None]


@dataclass(eq=False)
class _Round:
    task: Task
    round: int
    #: The workspace of each attempt.
    tried: list[Workspace] = field(default_factory=list)

    @property
    def key(self) -> tuple[str, int]:
        return self.task.id, self.round


class Batch:
    """One run of a benchmark: its tasks, its folder and its results so far."""

    def __init__(
        self, benchmark: Benchmark, options: BenchmarkOptions, settings: Settings, folder: Path | None = None
    ) -> None:
        """Raises BadInput before anything is run. A folder that holds this same run is resumed."""
        self.benchmark = benchmark
        self._options = options
        self._settings = settings
        self.folder = RunFolder(
            folder or runs_folder() / f"{benchmark.kind}-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]
        )
        tasks, self._frozen = choose_tasks(benchmark, options)
        self._ungated = find_ungated(benchmark, options)
        self._rounds = [_Round(task, n) for n in range(1, options.repeat + 1) for task in tasks]
        self.manifest = self._manifest()
        self.manifest.options = json.loads(
            json.dumps(vars(options), default=lambda path: str(path.absolute()))
        )
        self._attempts = self.folder.attempts()
        self._results = {result.key: result for result in self._attempts}
        digests = {task.id: task.digest for task in benchmark.tasks}
        judged = (result for result in self._results.values() if result.outcome in ("passed", "failed"))
        if changed := next(
            (result.task for result in judged if result.digest != digests.get(result.task)), None
        ):
            raise BadInput(
                tr(
                    "Task {id} has changed since {path} judged it. Use a new folder.",
                    id=changed,
                    path=self.folder.path,
                )
            )
        self.manifest.dropped = sorted({result.task for result in self._attempts} - digests.keys())
        self._results = {key: result for key, result in self._results.items() if result.task in digests}
        groups = {task.id: task.groups for task in benchmark.tasks}
        for result in self._results.values():  # An earlier Tapdeck knew fewer splits.
            result.groups = groups[result.task]
        #: Whether Stop ended it.
        self.stopped = False

    @property
    def results(self) -> list[TaskResult]:
        """In the benchmark's order."""
        keys = dict.fromkeys([*(job.key for job in self._rounds), *self._results])
        return [self._results[key] for key in keys if key in self._results]

    @property
    def planned(self) -> int:
        return len({job.key for job in self._rounds} | set(self._results))

    async def run(
        self, runner: Runner, on_result: OnResult = lambda *_: None, store: Store | None = None
    ) -> None:
        """Its sessions go into `store`, or else into the runner's log."""
        require_writable(self.folder.path / "run.json")
        lock = FileLock(self.folder.path / ".lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise CouldNotRun(
                tr(
                    "Another run is writing to {path}. Wait for it, or choose another folder.",
                    path=self.folder.path,
                )
            ) from None
        try:
            if len(await asyncio.to_thread(self.folder.attempts)) != len(self._attempts):
                raise CouldNotRun(
                    tr("Another run has written to {path} meanwhile. Start again.", path=self.folder.path)
                )
            await self._run(runner, on_result, store)
            self.stopped = runner.stopped
            await asyncio.to_thread(
                write_reports,
                self.folder,
                self.manifest,
                self.results,
                [*self.benchmark.warnings, *departures(self.manifest.sent)],
            )
        finally:
            self.benchmark.close()
            lock.release()

    def _manifest(self) -> Manifest:
        options, benchmark = self._options, self.benchmark
        setup = {
            "benchmark": benchmark.kind,
            "source": benchmark.source,
            "agent": self._ungated.describe()
            if self._ungated
            else describe_agents(benchmark, options, self._settings),
            "max_steps": options.max_steps,
            "seed": options.seed,
            "allow_risky": options.allow_risky or not benchmark.needs_phone,
        }
        if options.memory:
            setup["memory"] = True
        if self._frozen:
            setup["frozen"] = self._frozen
        setup = json.loads(json.dumps(setup))
        if not self.folder.begun:
            versions = {
                "tapdeck": __version__,
                "python": platform.python_version(),
                "system": platform.system(),
            }
            return Manifest(VERSION, timestamp(), setup, versions)
        earlier = self.folder.manifest()
        if differing := scores.differences(earlier.setup, setup):
            raise BadInput(
                tr(
                    "The run in {path} differs in {names}. Use its settings, or a new folder.",
                    path=self.folder.path,
                    names=", ".join(differing),
                )
            )
        return earlier

    async def _run(self, runner: Runner, on_result: OnResult, store: Store | None) -> None:
        judged = {key for key, result in self._results.items() if result.outcome in ("passed", "failed")}
        tries = Counter(result.key for result in self._attempts)
        # Those tried least come first, so that what stopped a run cannot stop it at the same place again.
        waiting = deque(sorted((j for j in self._rounds if j.key not in judged), key=lambda j: tries[j.key]))
        refusals: Counter[Workspace] = Counter()
        self.folder.log(f"Tapdeck {__version__}: {len(waiting)} to run, {len(judged)} kept from before.")
        for warning in self.benchmark.warnings:
            self.folder.log(warning)
        self._sum_up()
        agents = self._options.agents
        phones: Sequence[str | None] = list(dict.fromkeys(self._options.devices)) or (None,)
        count = len(phones) if self.benchmark.needs_phone else len(agents)
        agent_of = {
            runner.workspace(phones[n % len(phones)], store): agents[n % len(agents)] for n in range(count)
        }
        pool = Pool(runner, list(agent_of), most_faults=_FAULTS_IN_A_ROW, pause=_PAUSE)

        def is_for_others(job: _Round) -> bool:
            return any(workspace not in job.tried for workspace in pool.fit)

        def next_for(workspace: Workspace) -> _Round | None:
            return next(
                (job for job in waiting if workspace not in job.tried or not is_for_others(job)), None
            )

        async def take_turn(workspace: Workspace) -> str:
            job = next_for(workspace)
            assert job
            waiting.remove(job)
            on_phone = self.benchmark.needs_phone and not job.task.problem
            try:
                phone = await workspace.connect() if on_phone else None
            except CouldNotRun as error:
                waiting.appendleft(job)
                self.folder.log(f"{workspace.serial or agent_of[workspace]}: {error}")
                return str(error)
            result = await self._attempt(workspace, job, agent_of[workspace], phone)
            if result is None:
                return ""
            job.tried.append(workspace)
            self._keep(result, job)
            # What this phone lacks, such as the task's app, another may have.
            lacking = result.outcome == "broken" and on_phone and is_for_others(job)
            refused = result.reason == REFUSED
            refusals[workspace] = refusals[workspace] + 1 if refused else 0
            most = _REFUSED_ATTEMPTS if refused else _ATTEMPTS
            if lacking or (result.outcome == "fault" and len(job.tried) < most):
                waiting.append(job)
            else:
                on_result(result, len(self._results), self.planned)
            if result.outcome != "fault":
                return ""
            self.folder.log(f"{workspace.serial or agent_of[workspace]}: {result.message}")
            if refused and refusals[workspace] <= _REFUSALS_IN_A_ROW - _FAULTS_IN_A_ROW:
                runner.frontend.fault(result.message)
                return ""
            return result.message or result.reason

        await pool.run(lambda workspace: next_for(workspace) is not None, take_turn)

    async def _attempt(
        self, workspace: Workspace, job: _Round, agent: str, phone: Device | None
    ) -> TaskResult | None:
        """None if it was stopped, which leaves it to be run on resuming."""
        task, options, setup, runner = job.task, self._options, self.manifest.setup, workspace.runner
        instruction = without_spelled(task.instruction)
        broken = TaskResult(task.id, job.round, instruction, "broken", task.problem, groups=task.groups)
        if task.problem:
            return broken
        began = runner.clock.now()
        screens = None if phone else task.screens(f"{options.seed}/{task.id}/{job.round}")
        device = phone or screens
        assert device
        try:
            async with (
                contextlib.nullcontext(self._ungated)
                if self._ungated
                else open_task_agent(agent, task, device, options, self._settings, setup["agent"])
            ) as chosen:
                if runner.stopped:
                    return None
                attempt = Attempt(
                    task,
                    chosen,
                    screens,
                    max_steps=options.max_steps,
                    allow_risky=setup["allow_risky"],
                    judge=self.benchmark.kind,
                    folder=self.folder.path / "tasks",
                    guide=MemoryGuide(Memory(runner.store), self._settings.risk)
                    if options.memory and chosen.info.dialect
                    else None,
                )
                try:
                    session = await workspace.run(attempt)
                finally:
                    if trouble := await task.clean_up(device):
                        self.folder.log(trouble)
                        self.benchmark.warnings.append(trouble)
        except BadInput as error:
            broken.message = str(error)
            return broken
        if session.result.reason == "operator":
            runner.stop()
            return None
        return attempt.result(session, job.round, runner.clock.now() - began)

    def _keep(self, result: TaskResult, job: _Round) -> None:
        result.attempts, result.digest = len(job.tried), job.task.digest
        self.folder.add(result)
        self._attempts.append(result)
        self.folder.log(
            f"{result.task} round {result.round}: {result.outcome}. {result.message} {result.session or ''}"
        )
        self._results[result.key] = result
        self._sum_up()

    def _sum_up(self) -> None:
        results = self.results
        self.manifest.summary = scores.summary(
            results, self.planned, self._attempts
        ) | self.benchmark.figures(results)
        self.manifest.sent = summed(result.sent for result in results)
        self.folder.save(self.manifest)
        self.benchmark.write_files(results, self.folder.path)


SIDES = "AB"


def new_folder(suffix: str = "") -> Path:
    return runs_folder() / (f"{PAST_SESSIONS}-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3] + suffix)


def batches_for(
    benchmark: PastSessions, options: BenchmarkOptions, settings: Settings, folders: Sequence[Path]
) -> list[Batch]:
    """Here each agent is a contestant, and not one more endpoint. It blocks, and raises BadInput."""
    if len(options.agents) > len(SIDES):
        raise BadInput(tr("Give one agent or two. Run any other by itself, and compare the runs."))
    return [
        Batch(benchmark, replace(options, agents=(agent,)), settings, folder)
        for agent, folder in zip(options.agents, folders, strict=True)
    ]


async def run_trial(runner: Runner, batches: Mapping[Batch, OnResult]) -> None:
    async def run(batch: Batch) -> None:
        # Each question is a session. In the main log they would bury the sessions that they are about.
        store = Store(batch.folder.path)
        try:
            await batch.run(runner, batches[batch], store)
        finally:
            await asyncio.to_thread(store.close)

    await side_by_side(runner, map(run, batches))
