"""Makes the jobs that run again what did not pass in a suite run."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from console_app.errors import BadInput
from console_app.flows.case import BrokenCase, Case, Ordering
from console_app.flows.context import HealingMode
from console_app.flows.data_table import Row, read_table, table_path
from console_app.flows.inputs import Inputs
from console_app.flows.library import Library
from console_app.flows.plan import Selection
from console_app.runner.suite import CaseJob, gather
from console_app.runner.workspace import Runner
from console_app.session.secrets import placeholder
from console_app.store.records import ROW
from console_app.store.suite_runs import SuiteCase, SuiteRun
from tapdeck_agents.language import tr


async def gather_failed(
    runner: Runner, run: SuiteRun, given: Mapping[str, str], healing: HealingMode
) -> list[CaseJob]:
    """The files are read as they are now, with the run's values under those that are `given`.

    The cases of an executionOrder build on each other, so they all run again if one of them does.
    """
    if not run.ended_at:
        raise BadInput(tr("A run is going on. Stop it first."))
    if not (failed := run.unsuccessful):
        raise BadInput(tr("Every case of suite run {id} passed, so there is nothing to rerun.", id=run.id))
    if ROW in given:
        raise BadInput(tr("A rerun finds the rows that did not pass by itself. Leave {name} out.", name=ROW))
    ordered = [case for case in run.cases if case.ordering] if any(case.ordering for case in failed) else []
    files: dict[tuple[str, str], dict[str, SuiteCase]] = {}
    for case in (*ordered, *failed):
        files.setdefault((case.path, case.replay_of), {})[case.variables.get(ROW, "")] = case
    config = run.options["config"]
    library, inputs, known = Library(), Inputs(), dict(given)
    shared = {name: value for case in run.cases for name, value in run.given(case).items()}
    # The case that typed one into a password field may not be in the rerun, to find that out again.
    ran = (case for case in run.cases if case.steps)
    secret = {name for case in ran for name, value in run.given(case).items() if value == placeholder(name)}

    async def jobs_of(case: SuiteCase, row: str) -> list[CaseJob]:
        own = {name: value for name, value in case.variables.items() if name != ROW}
        values = (shared if case.path else {}) | own | known
        try:
            found, _ = await gather(
                runner,
                [Path(case.path) if case.path else case.replay_of],
                replace(inputs, given=values | ({ROW: row} if row else {}), shard=case.shard),
                agent=run.options["agent"],
                healing=healing,
                library=library,
                selection=Selection(config=Path(config) if config else None),
                strict_values=False,
            )
        except BadInput as error:
            if not case.path:
                raise
            return [broken(case, str(error))]
        ordering = cast(Ordering, case.ordering)
        return [replace(j, ordering=ordering) if isinstance(j, Case | BrokenCase) else j for j in found]

    def broken(case: SuiteCase, cause: str) -> BrokenCase:
        return BrokenCase(library.load(Path(case.path)), cause, cast(Ordering, case.ordering), shared | known)

    jobs: list[CaseJob] = []
    for (path, _), by_row in files.items():
        cases = list(by_row.values())
        wanted = _rows_now(run, cases)
        for case, row in wanted:
            found = await jobs_of(case, row)
            # These are asked for, since the environment may hold another value by that name.
            lacking = [name for name in shared | case.variables if any(_lacks(job, name) for job in found)]
            for name in lacking:
                if not (answer := await runner.secret(name)):
                    raise BadInput(
                        tr(
                            "The value of {name} was not kept, as it may be a secret. Give it again.",
                            name=name,
                        )
                    )
                known[name] = answer
                secret.add(name)
            found = await jobs_of(case, row) if lacking else found
            failed_on = case.device if case.status == "failed" else ""
            jobs += [replace(job, failed_on=failed_on) if isinstance(job, Case) else job for job in found]
        if len(wanted) < len(cases):
            cause = tr(
                "A row that did not pass is no longer in {path}. Put it back, or run the whole suite.",
                path=table_path(Path(path)),
            )
            jobs.append(broken(cases[0], cause))
    return [_keeping(job, secret) if isinstance(job, Case) else job for job in jobs]


def _keeping(job: Case, secret: set[str]) -> Case:
    """With these of its values as secrets."""
    hidden = {name: placeholder(name) for name in job.variables if name in secret and job.values[name]}
    return replace(
        job, secrets=list(dict.fromkeys((*job.secrets, *hidden))), variables=job.variables | hidden
    )


def _rows_now(run: SuiteRun, cases: list[SuiteCase]) -> list[tuple[SuiteCase, str]]:
    """For these cases of one file, each with the number that its row has in the table as it is now.

    A row is known by its values. If one has been edited, or its values were not kept, every row runs that
    is not known to have passed.
    """
    rows: dict[str, Row] = {}
    if cases[0].path:
        with contextlib.suppress(BadInput):  # Its case will say what is wrong with the table.
            rows = {str(number): row for number, row in enumerate(read_table(Path(cases[0].path)), 1)}
    if not rows:
        return [(case, "") for case in cases]
    found = _take(rows, cases)
    if lost := [case for case in cases if case not in found.values()]:
        again = {case.variables.get(ROW) for case in cases}
        others = (case for case in run.cases if case.path == cases[0].path)
        _take(rows, list({row: c for c in others if (row := c.variables.get(ROW)) not in again}.values()))
        found |= {number: lost[min(turn, len(lost) - 1)] for turn, number in enumerate(rows)}
    return [(found[number], number) for number in sorted(found, key=int)]


def _take(rows: dict[str, Row], cases: Sequence[SuiteCase]) -> dict[str, SuiteCase]:
    """Take out of `rows` the one that each case ran with, if it is still there."""
    found = {}
    for case in cases:
        had = case.variables
        for number in (had[ROW], *rows) if ROW in had else ():
            same = [had[name] == value for name, value in rows.get(number, {}).items() if name in had]
            if same and all(same):
                found[number] = case
                del rows[number]
                break
    return found


def _lacks(job: CaseJob, name: str) -> bool:
    """The value was not kept, and neither the user nor a data table has given it anew."""
    return isinstance(job, Case) and name in job.variables and job.values.get(name) == placeholder(name)
