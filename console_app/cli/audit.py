"""`tapdeck audit`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from console_app.audit.accounts import accounts
from console_app.audit.report import audit_figures, tables
from console_app.cli.options import Json
from console_app.cli.output import Output, execute, readable
from console_app.config.files import refuse_replacing, write_atomic
from console_app.errors import BadInput
from console_app.reports.tables import Table
from console_app.store.database import Store
from console_app.store.reader import Sessions
from tapdeck_agents.describe import short

app = typer.Typer()

#: What fits a terminal. CSV and JSON hold every column.
_NARROW = {
    "runs": ("source", "outcome", "reason", "actions", "interventions", "model_calls", "task"),
    "recoveries": ("step", "trigger", "changed_action", "executed", "strict_rescue", "task"),
    "comparison": ("change", "a_outcome", "b_outcome", "a_reason", "b_reason", "task"),
}

#: Sessions' ids and paths, and words to search the sessions for.
AuditChoice = tuple[list[str], str | None]


@app.command()
def audit(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SESSION_ID|FILE|FOLDER]...", help="Default: every session."),
    ] = None,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="The sessions that mention these.")
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="ID|FILE|FOLDER", help="Compare with these, task by task.")
    ] = None,
    against_search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Or with these sessions.")
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="summary, runs, recoveries or comparison.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE|-", help="Write that table as CSV.")] = None,
    as_json: Json = False,
) -> None:
    """Report on sessions or trace files: outcomes, recoveries, interventions, cost and time."""
    execute(
        lambda out: audit_runs(out, (targets or [], search), (against or [], against_search), table, csv),
        as_json,
    )


async def audit_runs(
    out: Output, chosen: AuditChoice, against: AuditChoice, table: str | None, csv: Path | None
) -> int:
    if csv:
        refuse_replacing(csv, ".jsonl")
    comparing = bool(against[0] or against[1] is not None)
    with closing(Store()) as store:
        sides = []
        for targets, search in (chosen, against)[: 1 + comparing]:
            words = readable(search or "") if search is not None or not targets else None
            sides.append(await accounts(Sessions(store), list(map(readable, targets)), words))
            if not sides[-1]:
                raise BadInput(
                    "No session matches, so there is nothing to audit. `tapdeck sessions` lists them."
                )
    data = audit_figures(*sides)
    found = {one.title: one for one in tables(data)}
    if table and table.lower() not in found:
        raise BadInput(f"There is no table {table}. Choose one of {', '.join(found)}.")
    main = found[table.lower() if table else "comparison" if comparing else "runs"]
    if csv and str(csv) == "-":
        out.verbatim(main.csv())
        return 0
    if csv:
        write_atomic(
            csv, main.csv().encode("utf-8-sig"), private=False
        )  # Excel needs the mark to read Chinese.
    out.result(data)
    for one in () if out.as_json else [main] if table else found.values():
        _show(out, one)
    return 0


def _show(out: Output, table: Table) -> None:
    if table.rows:
        columns = [list(table.headings).index(name) for name in _NARROW.get(table.title, table.headings)]
        out.say("\n", (table.title.capitalize(), "bold"))
        out.table(
            [table.headings[n] for n in columns],
            [[short(row[n], 200) for n in columns] for row in table.rows],
        )
