"""Writes a suite run to the log as it happens."""

import contextlib
import os
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

from console_app.flows.case import BrokenCase, Case
from console_app.flows.inputs import sounds_secret
from console_app.reports.results import CaseResult
from console_app.runner.workspace import Runner
from console_app.session.secrets import placeholder
from console_app.session.session import Job
from console_app.store.database import purge, sync
from console_app.store.records import ROW, SessionInfo, timestamp
from console_app.store.suite_runs import UNFINISHED, SuiteCase, SuiteRun, write_run
from tapdeck_agents.language import tr

if TYPE_CHECKING:
    from sqlite_utils import Database


class SuiteLog:
    """A log that cannot be written is reported at the end, and does not stop the suite.

    A value may turn out to be a secret only when it is typed into a password field. So it is kept once a
    session has logged it as it is, and taken out again if any session masks it.
    """

    def __init__(
        self,
        runner: Runner,
        outcomes: Sequence[tuple[Job, CaseResult]],
        infos: Sequence[SessionInfo],
        name: str,
        options: dict[str, Any],
        rerun: SuiteRun | None,
    ) -> None:
        self._runner = runner
        self._rerun = rerun
        rerun_of = rerun.id if rerun else None
        self._numbers = {id(result): number for number, (_, result) in enumerate(outcomes)}
        self._given = [_given(job, info) for (job, _), info in zip(outcomes, infos, strict=True)]
        self._broken = {id(result) for job, result in outcomes if isinstance(job, BrokenCase)}
        self._plain: set[str] = set()
        self._secret: set[str] = set()
        self._failure: BaseException | None = None
        cases = [self._waiting(number, *outcome, infos[number]) for number, outcome in enumerate(outcomes)]
        self.run = SuiteRun(
            secrets.token_hex(4), name or _name(cases), rerun_of=rerun_of, options=options, cases=cases
        )
        self._running = runner.store.running_lock(self.run.id)
        self._queue(lambda _: self._running.acquire())
        self._write(cases)

    def began(self, result: CaseResult, serial: str, phone: str) -> None:
        """While a case is tried again, its earlier result stands."""
        if serial not in (devices := self.run.options["devices"]):
            self.run.options = self.run.options | {"devices": [*devices, serial]}
        if not result.attempts:
            case = self._case(result)
            case.status, case.device, case.device_name = "running", serial, phone
            self._write([case])

    def handed_back(self, result: CaseResult) -> None:
        if not result.attempts:
            case = self._case(result)
            case.status, case.device, case.device_name = "waiting", "", ""
            self._write([case])

    def note(self, *results: CaseResult) -> None:
        """After each attempt, and for cases that will never begin."""
        changed = {self._numbers[id(result)] for result in results}
        plain: set[str] = set()
        secret: set[str] = set()
        for result in results:
            case, last = self._case(result), result.last
            case.status, case.reason = result.result.status, result.result.reason
            case.message = "" if last else result.result.message
            case.sessions = [attempt.id for attempt in result.attempts]
            case.seconds, case.steps, case.model_calls = result.seconds, result.steps, result.model_calls
            if last:
                case.session, case.device, case.device_name = last.id, last.device, last.device_name
                case.app, case.app_version = last.app, last.app_version
            # A broken case's session logs no values, so it says nothing of them.
            for attempt in () if id(result) in self._broken else result.attempts:
                for name, value in self._given[case.number - 1].items():
                    (plain if attempt.variables.get(name) == value else secret).add(value)
        plain, secret = plain - self._plain, secret - self._secret
        self._plain |= plain
        self._secret |= secret
        for number, given in enumerate(self._given):
            values = given.values()
            if not plain.isdisjoint(values) or (
                secret and any(s in value for value in values for s in secret)
            ):
                changed.add(number)
        for number in changed:
            self.run.cases[number].variables = self._values(number)
        self._write([self.run.cases[number] for number in changed])
        if secret:
            self._queue(purge)

    async def close(self) -> None:
        left = [case for case in self.run.cases if case.status in UNFINISHED]
        for case in left:
            case.status, case.message = "interrupted", tr("Tapdeck ended before the run did.")
        if rerun := self._rerun:
            missed = {case.device for case in rerun.cases if case.status == "failed"} - self.run.phones.keys()
            self.run.options = self.run.options | {
                "missed": [name for serial, name in rerun.phones.items() if serial in missed]
            }
        self.run.ended_at = timestamp()
        self._write(left)
        self._queue(sync)
        try:
            with contextlib.suppress(Exception):  # The writes before it have failed in the same way.
                await self._runner.store.run(lambda _: None)
        finally:
            self._running.release()
            with contextlib.suppress(OSError):
                Path(self._running.lock_file).unlink(missing_ok=True)
        if self._failure:
            self._runner.frontend.fault(tr("The suite run was not stored. {error}", error=self._failure))

    def _case(self, result: CaseResult) -> SuiteCase:
        return self.run.cases[self._numbers[id(result)]]

    def _waiting(self, number: int, job: Job, result: CaseResult, info: SessionInfo) -> SuiteCase:
        return SuiteCase(
            number + 1,
            # A replay's name is its session's instruction, which goes when that is deleted.
            result.name if info.case_path else tr("Replay of session {id}", id=info.replay_of),
            info.case_path,
            info.replay_of or "",
            variables=self._values(number),
            shard=int(job.values["MAESTRO_SHARD_ID"]) if isinstance(job, Case) else result.shard,
            ordering=job.ordering if isinstance(job, Case | BrokenCase) else "",
            tags=list(result.tags),
            properties=dict(result.properties),
        )

    def _values(self, number: int) -> dict[str, str]:
        def safe(value: str) -> bool:
            return value in self._plain and not any(secret in value for secret in self._secret)

        return {n: v if n == ROW or safe(v) else placeholder(n) for n, v in self._given[number].items()}

    def _write(self, cases: list[SuiteCase]) -> None:
        run, copies = copy(self.run), list(map(copy, cases))
        self._queue(lambda db: write_run(db, run, copies))

    def _queue(self, work: Callable[["Database"], object]) -> None:
        self._runner.store.submit(work).add_done_callback(self._note_failure)

    def _note_failure(self, done: Future[object]) -> None:
        self._failure = self._failure or done.exception()


def _given(job: Job, info: SessionInfo) -> dict[str, str]:
    if isinstance(job, BrokenCase):
        return {n: placeholder(n) if sounds_secret(n, value) else value for n, value in job.given.items()}
    return info.variables


def _name(cases: list[SuiteCase]) -> str:
    """That of the folder which holds them all, or of the only file."""
    with contextlib.suppress(ValueError):  # There are none, or they are on several drives.
        if name := Path(os.path.commonpath(list({case.path for case in cases if case.path}))).name:
            return name
    return cases[0].name
