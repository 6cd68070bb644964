"""`tapdeck suites`: lists, shows, reruns, reports, compares and deletes suite runs."""

import contextlib
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from console_app.cli.options import Json
from console_app.cli.output import Output, execute, readable
from console_app.cli.replay import Env, Install, Request, require_reports, run_replay
from console_app.config.files import ResultFiles
from console_app.errors import BadInput
from console_app.reports.html import html_report
from console_app.reports.junit import junit as junit_report
from console_app.reports.suite_runs import (
    case_message,
    case_state,
    compare,
    rerun_words,
    results_of,
    run_facts,
    run_tally,
    run_time,
    seconds_words,
)
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.status_text import StatusText, status_state
from console_app.store.suite_runs import SuiteRun, SuiteRuns

app = typer.Typer()
suites = typer.Typer(rich_markup_mode=None)
app.add_typer(suites, name="suites")

RunId = Annotated[str, typer.Argument(metavar="RUN_ID|last")]
Junit = Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report with pictures.")]


@suites.callback(invoke_without_command=True)
def list_runs(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="The newest N.")] = 20,
    as_json: Json = False,
) -> None:
    """List, show, rerun, report and compare suite runs."""

    async def work(out: Output) -> int:
        with contextlib.closing(Store()) as store:
            runs = await SuiteRuns(store).latest(limit)
        if runs:
            out.table(
                ("Run", "Started", "Result", "Suite", "Cases", "Build"),
                [
                    (
                        r.id,
                        run_time(r),
                        _said(status_state(r.status)),
                        r.title,
                        run_tally(r),
                        ", ".join(r.builds),
                    )
                    for r in runs
                ],
            )
        else:
            out.say("There are no suite runs yet. `tapdeck replay FOLDER` makes one.")
        out.result(list(map(_data, runs)))
        return 0

    if context.invoked_subcommand is None:
        execute(work, as_json)


@suites.command()
def show(run_id: RunId, as_json: Json = False) -> None:
    """Show each case of a suite run."""

    async def work(out: Output) -> int:
        with contextlib.closing(Store()) as store:
            run = await SuiteRuns(store).get(readable(run_id))
            sessions = await SuiteRuns(store).sessions(run)
        cases, phones = [(case, sessions.get(case.session)) for case in run.cases], run.phones
        _heading(out, run)
        out.table(
            ("Result", "Case", "Phone", "Time", "Session", "Message"),
            [
                (
                    _said(case_state(case, last)),
                    case.name,
                    phones.get(case.device, ""),
                    seconds_words(case),
                    last.id if last else "",
                    case_message(case, last),
                )
                for case, last in cases
            ],
        )
        out.result(_data(run) | {"cases": [asdict(c) | {"message": case_message(c, s)} for c, s in cases]})
        return 0

    execute(work, as_json)


@suites.command()
def rerun(
    run_id: RunId,
    device: Annotated[
        list[str] | None, typer.Option(metavar="SERIAL|practice", help="Default: the phones of that run.")
    ] = None,
    env: Env = None,
    install: Install = None,
    junit: Junit = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Run again the cases that did not pass, as a new suite run."""

    async def work(out: Output) -> int:
        with contextlib.closing(Store()) as store:
            run = await SuiteRuns(store).get(readable(run_id))
        request = Request(
            [],
            device or run.options["devices"],
            run.options["heal"],
            install,
            env or [],
            retries=run.options["retries"],
            junit=junit,
            html=html,
            spread=run.options["spread"],
            rerun=run,
        )
        return await run_replay(out, request)

    execute(work, as_json)


@suites.command()
def report(run_id: RunId, junit: Junit = None, html: Html = None, as_json: Json = False) -> None:
    """Write a suite run's report."""

    async def work(out: Output) -> int:
        if not (junit or html):
            raise BadInput("Name the report to write, with --html FILE or --junit FILE.")
        require_reports(junit, html)
        with contextlib.closing(Store()) as store:
            run = await SuiteRuns(store).get(readable(run_id))
            results = await results_of(run, store)
            reports = ResultFiles()
            if junit:
                reports.write(junit, junit_report(results, run.title))
            if html:
                reports.write(html, await html_report(results, Sessions(store), note=rerun_words(run)))
        reports.raise_failures()
        written = [str(path) for path in (junit, html) if path]
        out.say(f"Wrote {' and '.join(written)}.")
        out.result(_data(run) | {"files": written})
        return 0

    execute(work, as_json)


@suites.command("compare")
def compare_runs(
    run_id: RunId,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER_ID]", help="Default: the run of that suite before it.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Say what is newly failing, fixed, flaky or slower in the later of two runs."""

    async def work(out: Output) -> int:
        with contextlib.closing(Store()) as store:
            runs = SuiteRuns(store)
            run = await runs.get(readable(run_id))
            second = await (runs.get(readable(other)) if other else runs.before(run))
        if second is None:
            raise BadInput(f"There is no earlier run of {run.name}. Name the run to compare it with.")
        before, after = sorted((second, run), key=lambda one: one.started_at)
        changes = compare(before, after)
        _heading(out, before)
        _heading(out, after)
        if changes:
            out.table(
                ("Change", "Case", before.id, after.id),
                [(_said(c.state), c.name, *c.outcomes) for c in changes],
            )
        else:
            out.say("No case has changed.")
        out.result({"before": _data(before), "after": _data(after), "changes": list(map(asdict, changes))})
        return 0

    execute(work, as_json)


@suites.command()
def delete(run_id: RunId, as_json: Json = False) -> None:
    """Delete a suite run. Its sessions stay."""

    async def work(out: Output) -> int:
        with contextlib.closing(Store()) as store:
            run = await SuiteRuns(store).get(readable(run_id))
            await SuiteRuns(store).delete(run)
        out.say(f"Deleted suite run {run.id}. Its sessions stay.")
        out.result({"deleted": run.id})
        return 0

    execute(work, as_json)


def _said(state: StatusText) -> tuple[str, str]:
    return state.words, state.tone


def _heading(out: Output, run: SuiteRun) -> None:
    out.say((f"{run.id}  {run.title}", "bold"), "  ", (run_tally(run), status_state(run.status).tone))
    out.say((run_facts(run), "neutral"))
    if note := rerun_words(run):
        out.say((note, "edited"))


def _data(run: SuiteRun) -> dict[str, Any]:
    names = ("id", "name", "status", "started_at", "ended_at", "rerun_of", "phones", "builds", "values")
    return {name: getattr(run, name) for name in names} | {"counts": Counter(c.status for c in run.cases)}
