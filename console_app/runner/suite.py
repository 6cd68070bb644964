"""Runs cases and replays on one phone or several, with retries."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from console_app.config.given_paths import is_there, real
from console_app.device.base import Device
from console_app.device.state import PhoneState
from console_app.errors import ActionFailed, BadInput, CouldNotRun
from console_app.flows.case import BrokenCase, Case, Ordering, prepare
from console_app.flows.checking import problems_of
from console_app.flows.context import FlowOptions, HealingMode
from console_app.flows.data_table import cases_by_row
from console_app.flows.inputs import Inputs, check_values, values_of
from console_app.flows.library import Library
from console_app.flows.model import Flow
from console_app.flows.plan import Plan, Selection, make_plan
from console_app.flows.recording import load_recording
from console_app.flows.replay import Replay
from console_app.reports.results import CaseResult
from console_app.runner.pool import Pool
from console_app.runner.suite_log import SuiteLog
from console_app.runner.workspace import Runner, Workspace
from console_app.session.agents import default_agent
from console_app.session.results import RunResult
from console_app.session.session import Session
from console_app.store.masking import masked_step
from console_app.store.reader import Sessions
from console_app.store.records import PASSING, ROW, SessionInfo, SessionRecord
from console_app.store.suite_runs import SuiteRun
from tapdeck_agents.language import tr

T = TypeVar("T")
CaseJob = Case | BrokenCase | Replay
#: A flow or a folder, a logged session, or a text that names one of those.
CaseSource = Path | SessionRecord | str
#: The cases are dealt to the phones in turn, or all run on each. Otherwise a free phone takes the next.
Spread = Literal["", "split", "all"]
#: In one message.
_MOST_NAMED = 5


@dataclass(eq=False)
class _Entry:
    """A case that has yet to end."""

    job: CaseJob
    result: CaseResult
    #: The only phone that may run it.
    home: Workspace | None = None

    @property
    def ordering(self) -> Ordering:
        return self.job.ordering if isinstance(self.job, Case | BrokenCase) else ""

    @property
    def failed_on(self) -> str:
        return self.job.failed_on if isinstance(self.job, Case) else ""


class Suite:
    """Runs cases and replays in a pool. Each phone takes the next one that is waiting."""

    def __init__(
        self,
        runner: Runner,
        jobs: Sequence[CaseJob],
        *,
        retries: int = 0,
        apk: Path | None = None,
        spread: Spread = "",
        on_result: Callable[[CaseResult], None] = lambda _: None,
        on_stored: Callable[[SuiteRun], None] = lambda _: None,
        name: str | None = None,
        config: Path | None = None,
        rerun: SuiteRun | None = None,
    ) -> None:
        """`apk` is installed on each phone before its first case.

        It is stored as a suite run if it has several cases or a `name`, which may be empty for the folder's.
        `config` is the file that took the place of config.yaml, and `rerun` the run whose failures these are.
        """
        self._runner = runner
        self._jobs = jobs
        self._retries = retries
        self._apk = apk
        # A rerun's cases keep the shards that they had, and go to the phones that they failed on.
        self._spread = "" if rerun and spread == "split" else spread
        self._on_result = on_result
        self._on_stored = on_stored
        self._waiting: list[_Entry] = []
        self._installed: set[Workspace] = set()
        self._name = rerun.name if rerun else name
        self._config = rerun.options["config"] if rerun else config and str(real(config))
        self._rerun = rerun
        self._log: SuiteLog | None = None
        self._pool: Pool | None = None
        #: Each result, with the job that it is of.
        self.outcomes: list[tuple[CaseJob, CaseResult]] = []

    @property
    def stored(self) -> SuiteRun | None:
        """The suite run, once it has begun."""
        return self._log.run if self._log else None

    def is_using(self, workspace: Workspace) -> bool:
        return self._pool is not None and workspace in self._pool.working

    async def run(self, workspaces: Sequence[Workspace]) -> list[CaseResult]:
        """The results are in the order of the jobs."""
        self._waiting = self._deal(workspaces)
        self.outcomes = [(entry.job, entry.result) for entry in self._waiting]
        # Each asks the disk where its file is, and there may be a thousand.
        infos = await asyncio.to_thread(lambda: [job.info for job, _ in self.outcomes])
        self._log = self._open_log(workspaces, infos)
        try:
            if self._log:
                self._on_stored(self._log.run)
            await self._run(workspaces)
        finally:
            if self._log:
                await self._log.close()
                for runner in dict.fromkeys(workspace.runner for workspace in workspaces):
                    runner.frontend.suite_ended(self._log.run)
        return [result for _, result in self.outcomes]

    def _open_log(self, workspaces: Sequence[Workspace], infos: list[SessionInfo]) -> SuiteLog | None:
        """A run of unsaved edits, or of a part of a case, is no result of the suite."""
        if len(self.outcomes) < (2 if self._name is None else 1) or any(
            info.partial or info.unsaved for info in infos
        ):
            return None
        options = {
            "devices": [workspace.serial for workspace in workspaces if workspace.serial],
            "heal": self._runner.heal,
            "retries": self._retries,
            "agent": next((job.options.agent for job in self._jobs if isinstance(job, Case)), None),
            "config": self._config,
            "spread": self._spread,
            "columns": {
                info.case_path: job.columns
                for (job, _), info in zip(self.outcomes, infos, strict=True)
                if isinstance(job, Case) and job.columns
            },
        }
        return SuiteLog(self._runner, self.outcomes, infos, self._name or "", options, self._rerun)

    async def _run(self, workspaces: Sequence[Workspace]) -> None:
        pool = self._pool = Pool(self._runner, workspaces)
        await pool.run(lambda workspace: self._next(workspace) is not None, self._take_turn)
        stopped = all(map(self._stopped, workspaces))
        for entry in self._waiting:
            if isinstance(entry.job, BrokenCase):
                entry.result.result = entry.job.result
            elif pool.causes and not stopped and not entry.result.attempts:
                entry.result.result = RunResult(
                    "could_not_run", "phone", " ".join(dict.fromkeys(pool.causes))
                )
        self._ended(*(entry.result for entry in self._waiting))

    def _ended(self, *cases: CaseResult) -> None:
        if self._log:
            self._log.note(*cases)
        for case in cases:
            self._on_result(case)

    def _stopped(self, workspace: Workspace) -> bool:
        return self._runner.stopped or workspace.runner.stopped

    def _deal(self, workspaces: Sequence[Workspace]) -> list[_Entry]:
        if not self._spread or len(workspaces) == 1:
            return [_Entry(job, _blank_result(job)) for job in self._jobs]
        entries = []
        for shard, workspace in enumerate(workspaces, 1):
            for job in self._jobs if self._spread == "all" else _share(self._jobs, shard, len(workspaces)):
                own = job.in_shard(shard) if isinstance(job, Case) else job
                entries.append(_Entry(own, replace(_blank_result(job), shard=shard), workspace))
        return entries

    def _next(self, workspace: Workspace) -> _Entry | None:
        """A pass on another phone says nothing of a failure, so its own phone takes it if it can."""
        assert self._pool
        others = {one.serial for one in self._pool.fit if one is not workspace and not self._stopped(one)}
        ordered = (entry.failed_on for entry in self._waiting if entry.ordering and entry.failed_on)
        sequence_on = next(ordered, "") if self._rerun else ""
        for entry in self._waiting:
            failed_on = sequence_on if entry.ordering else entry.failed_on
            if entry.home is workspace or (entry.home is None and failed_on not in others):
                return entry
        return None

    def _sequence(self, workspace: Workspace) -> list[_Entry]:
        """The ordered cases that are still to come on this phone."""
        return [entry for entry in self._waiting if entry.ordering and entry.home in (None, workspace)]

    async def _take_turn(self, workspace: Workspace) -> str:
        try:
            device = await workspace.connect()
            if self._apk and workspace not in self._installed:
                await device.manager.install(self._apk)
                self._installed.add(workspace)
            await self._put_back(device.state)  # What a run left that was cut off.
            try:
                lost = await self._attempt(workspace, device)
                while (
                    not lost
                    and device.state.kept
                    and self._sequence(workspace)
                    and not self._stopped(workspace)
                ):
                    lost = await self._attempt(workspace, device)
            finally:
                if device.state.kept:
                    await self._put_back(device.state)
            if lost:
                await workspace.disconnect()
        except (CouldNotRun, ActionFailed) as error:
            return str(error)
        return ""

    async def _put_back(self, state: PhoneState) -> None:
        state.kept = False
        if left := await state.put_back():
            self._runner.frontend.fault(left)

    async def _attempt(self, workspace: Workspace, device: Device) -> bool:
        """Run the next case once. Returns whether the phone was lost."""
        if self._stopped(workspace) or (entry := self._next(workspace)) is None:
            return False
        if entry.ordering:
            device.state.kept = True
            for one in self._sequence(workspace):
                one.home = workspace
        self._waiting.remove(entry)
        job, case, began = entry.job, entry.result, self._runner.clock.now()
        if self._log:
            self._log.began(case, device.serial, self._runner.settings.phone_name(device.serial, device.name))
        try:
            session = await workspace.run(job)
        except CouldNotRun:
            if self._log:
                self._log.handed_back(case)
            self._waiting.insert(0, entry)
            raise
        result = session.result
        _note_attempt(case, session, self._runner.clock.now() - began)
        # A crash is the app's fault even if it is rare, so no later pass may take it back.
        crashed = result.reason in ("app_crash", "app_anr")
        unsuccessful = result.status in ("failed", "could_not_run")
        if unsuccessful and not (
            crashed or isinstance(job, BrokenCase) or len(case.attempts) > self._retries
        ):
            # Only a failure of the test makes a later pass flaky; a pulled cable does not.
            entry.job = job.again(result.message) if result.status == "failed" else job
            if result.status == "failed" and isinstance(entry.job, Case):
                entry.job = replace(entry.job, failed_on=device.serial)
            self._waiting.insert(0, entry)
            if self._log:
                self._log.note(case)
        else:
            self._ended(case)
            for later in self._sequence(workspace) if unsuccessful and entry.ordering == "stop" else ():
                said = tr(
                    "It was not run, since {name} did not pass and continueOnFailure is false.",
                    name=case.name,
                )
                later.result.result = RunResult("stopped", "order", said)
                self._waiting.remove(later)
                self._ended(later.result)
        return result.reason == "phone"


def _blank_result(job: CaseJob) -> CaseResult:
    if isinstance(job, Case | BrokenCase):
        return CaseResult(job.name, str(job.flow.path), tags=job.flow.tags, properties=job.flow.properties)
    return CaseResult(job.name, "")


def _share(jobs: Sequence[CaseJob], shard: int, shards: int) -> list[CaseJob]:
    ordered = [job for job in jobs if isinstance(job, Case | BrokenCase) and job.ordering]
    return _dealt(jobs, len(ordered), shard, shards)


def _dealt(items: Sequence[T], ordered: int, shard: int, shards: int) -> list[T]:
    """Every so many, from the one at `shard`. The `ordered` ones at the start count as one."""
    units = [*([items[:ordered]] if ordered else []), *([item] for item in items[ordered:])]
    return [item for unit in units[shard - 1 :: shards] for item in unit]


def _note_attempt(case: CaseResult, session: Session, seconds: float) -> None:
    # A retry that was stopped or could not run does not take back a failure.
    if case.result.status != "failed" or session.result.status in (*PASSING, "failed"):
        case.result = session.result
        case.doubtful = [masked_step(s, session.secrets.mask) for s in session.log.steps if s.doubtful]
    case.attempts.append(session.log.masked_session())
    case.seconds += seconds
    case.steps = len(session.log.steps)
    case.model_calls += session.log.usage.calls


@dataclass(frozen=True, eq=False)
class _Rerun:
    """A case that was named by one of its runs, with that run's values."""

    flow: Flow
    inputs: Inputs


async def gather(
    runner: Runner,
    targets: Sequence[CaseSource],
    inputs: Inputs,
    *,
    agent: str | None = None,
    healing: HealingMode = "suggest",
    library: Library | None = None,
    selection: Selection | None = None,
    shard: tuple[int, int] = (1, 1),
    strict_values: bool = True,
    on_plan: Callable[[Plan], None] | None = None,
) -> tuple[list[CaseJob], list[str]]:
    """Make jobs of what a user named, and return them with warnings. Raises BadInput if none can run.

    The flows that are left out are named in the warnings, unless `on_plan` takes them. Without
    `strict_values`, a given value that would not take effect is only warned of, as Maestro would run.
    """
    settings, library = runner.settings, library or Library()
    options = FlowOptions(settings, agent or default_agent(settings), healing, runner.frontend.pace)
    named = [
        await _named(runner, target, library, inputs)
        for n, target in enumerate(targets)
        if target not in targets[:n]
    ]
    paths = [one for one in named if isinstance(one, Path)]
    plan = await asyncio.to_thread(make_plan, paths, library, selection)
    warnings = [*plan.warnings, *([] if on_plan else plan.left_out_words(_MOST_NAMED))]
    if on_plan:
        on_plan(plan)
    # What is named by itself keeps its place, and folders come last.
    files = {real(flow.path): flow for flow in plan.cases}
    singles = (files.get(real(one)) if isinstance(one, Path) else one for one in named)
    chosen = list(dict.fromkeys((*plan.ordered, *filter(None, singles), *plan.cases)))
    if not chosen:
        said = plan.left_out_words(_MOST_NAMED) or [tr("A case is a file that ends in .yaml or .yml.")]
        raise BadInput(
            " ".join(
                [
                    tr("There is no case to run in {paths}.", paths=", ".join(map(str, paths))),
                    *said,
                    *plan.warnings,
                ]
            )
        )
    flows = list(filter(None, map(_flow_of, chosen)))
    if len(flows) == len(chosen) and all(problems_of(flow, library) for flow in flows):
        library.require_sound(*flows)
    secrets = [name for one in chosen if isinstance(one, Replay) for name in one.secrets]
    try:
        warnings += check_values(inputs.given, flows, library, [*secrets, ROW])
    except BadInput as error:
        if strict_values:
            raise
        warnings.append(str(error))
    jobs: list[CaseJob] = []
    for one in _dealt(chosen, len(plan.ordered), *shard):
        if isinstance(one, Replay):
            jobs.append(one)
            continue
        flow, given = (one.flow, one.inputs) if isinstance(one, _Rerun) else (one, inputs)
        if isinstance(one, _Rerun) and strict_values:
            check_values(given.given, [flow], library)
        ordering: Ordering = (
            "" if one not in plan.ordered else "go_on" if plan.config.continue_on_failure else "stop"
        )
        try:
            ready = partial(prepare, flow, library, options=options, ask=runner.secret, config=plan.config)
            cases = await cases_by_row(flow, library, given, ready, warnings)
            jobs += [replace(case, ordering=ordering) for case in cases]
        except BadInput as error:
            jobs.append(BrokenCase(flow, str(error), ordering, given.given))
    causes = [job.cause for job in jobs if isinstance(job, BrokenCase)]
    if len(causes) == len(chosen):
        raise BadInput("\n".join(list(dict.fromkeys(causes))[:_MOST_NAMED]))
    return jobs, warnings


def _flow_of(one: Flow | Replay | _Rerun) -> Flow | None:
    return one.flow if isinstance(one, _Rerun) else one if isinstance(one, Flow) else None


async def _named(
    runner: Runner, target: CaseSource, library: Library, inputs: Inputs
) -> Path | Replay | _Rerun:
    if isinstance(target, SessionRecord):
        return await _again(runner, target, library, inputs)
    if isinstance(target, Path) or is_there(Path(target)):
        return Path(target)
    if not re.fullmatch(r"[0-9a-f]{8}", target.strip(), re.IGNORECASE):
        raise BadInput(
            f"{target} is neither a file nor a session. Check the path; `tapdeck sessions` lists sessions."
        )
    return await _again(runner, await Sessions(runner.store).get(target), library, inputs)


async def _again(runner: Runner, session: SessionRecord, library: Library, inputs: Inputs) -> Replay | _Rerun:
    """A run of a case runs its file again, with the same values. Any other session is replayed."""
    if session.case_path:
        session.require_own_files()
        given = await values_of(session, inputs.given, runner.secret)
        return _Rerun(library.load(Path(session.case_path)), replace(inputs, given=given))
    sessions = Sessions(runner.store)
    return Replay(
        await load_recording(sessions, session.id), sessions, runner.settings.risk, given=inputs.given
    )
