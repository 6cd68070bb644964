"""Makes the jobs that run again what did not pass in a suite run."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from console_app.errors import BadInput
from console_app.flows.case import BrokenCase, Case, Ordering
from console_app.flows.context import HealingMode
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
    ordered = [case for case in run.cases if case.ordering] if any(case.ordering for case in failed) else []
    chosen = {(case.path, case.replay_of, case.variables.get(ROW)): case for case in (*ordered, *failed)}
    config = run.options["config"]
    library, inputs, known = Library(), Inputs(), dict(given)

    async def jobs_of(case: SuiteCase) -> list[CaseJob]:
        try:
            found, _ = await gather(
                runner,
                [Path(case.path) if case.path else case.replay_of],
                replace(inputs, given=case.variables | known),
                agent=run.options["agent"],
                healing=healing,
                library=library,
                selection=Selection(config=Path(config) if config else None),
                strict_values=False,
            )
        except BadInput as error:
            if not case.path:
                raise
            found = [BrokenCase(library.load(Path(case.path)), str(error))]
        ordering = cast(Ordering, case.ordering)
        return [replace(j, ordering=ordering) if isinstance(j, Case | BrokenCase) else j for j in found]

    jobs: list[CaseJob] = []
    for case in chosen.values():
        found = await jobs_of(case)
        # These are asked for, since the environment may hold another value by that name.
        lacking = [name for name in case.variables if any(_lacks(job, name) for job in found)]
        for name in lacking:
            if not (answer := await runner.secret(name)):
                raise BadInput(
                    tr("The value of {name} was not kept, as it may be a secret. Give it again.", name=name)
                )
            known[name] = answer
        jobs += await jobs_of(case) if lacking else found
    return jobs


def _lacks(job: CaseJob, name: str) -> bool:
    """The value was not kept, and neither the user nor a data table has given it anew."""
    return isinstance(job, Case) and job.values.get(name) == placeholder(name)
