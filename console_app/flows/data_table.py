"""The CSV file beside a case, which runs the case once for each of its rows."""

import csv
import io
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from console_app.config.files import find_file, other_readings, read_file, read_text
from console_app.errors import BadInput
from console_app.flows import variables
from console_app.flows.case import Case
from console_app.flows.inputs import Inputs, check_values, used_names
from console_app.flows.library import Library
from console_app.flows.model import Flow, FlowError
from console_app.session.secrets import placeholder
from console_app.store.records import ROW, SessionRecord
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr

SUFFIX = ".data.csv"
MOST_ROWS = 1000
Row = dict[str, str]


def table_path(flow: Path) -> Path:
    return find_file(flow.parent, flow.stem + SUFFIX) or flow.with_name(flow.stem + SUFFIX)


def read_table(flow: Path) -> list[Row]:
    """No rows if the case has no table. Raises BadInput."""
    path = table_path(flow)
    try:
        return rows_of(read_text(path)) if path.exists() or path.is_symlink() else []
    except FlowError as fault:
        raise BadInput(fault.problem.at(path)) from None


def rows_of(text: str) -> list[Row]:
    """The delimiter is the one that the first line has, with any space after it. Raises FlowError."""
    lines = io.StringIO(text, newline="").readlines()
    if lines and lines[0].strip("\r\n\"'")[:-1].lower() == "sep=":  # Excel's hint.
        lines[0] = "\n"
    top = next((line for line in lines if line.strip()), "")
    delimiter = max(",;\t", key=top.count)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=f"{delimiter} " in top, strict=True)
    try:
        found = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        cause = tr("this is not valid CSV ({detail})", detail=error)
        raise FlowError(reader.line_num, cause, tr("Close the quotation mark.")) from None
    if not 2 <= len(found) <= MOST_ROWS + 1:
        cause = tr("a data table needs from 1 to {most} rows", most=MOST_ROWS)
        raise FlowError(1, cause, tr("Name the variables in the first line, and give each run a line."))
    (first, header), *body = found
    names = [name.strip() for name in header]
    while not names[-1]:
        names.pop()
    for name in names:
        if not variables.is_name(name) or names.count(name) > 1 or name == ROW:
            cause = tr("{name} cannot name a column", name=quoted(name))
            raise FlowError(first, cause, tr("Give each column a variable's name of its own, such as ITEM."))
    for line, cells in body:
        if len(cells) < len(names) or "".join(cells[len(names) :]).strip():
            cause = tr("the row does not have one value for each column")
            raise FlowError(line, cause, tr("Put a value that holds the delimiter in double quotes."))
    return [dict(zip(names, cells, strict=False)) for _, cells in body]


async def cases_by_row(
    flow: Flow,
    library: Library,
    inputs: Inputs,
    prepare: Callable[[Inputs], Awaitable[Case]],
    warnings: list[str],
) -> list[Case]:
    """One run of the case for each row of its table, or the one run of a case that has none."""
    rows, path = read_table(flow.path), table_path(flow.path)
    if not rows:
        return [await prepare(inputs)]
    library.require_sound(flow)
    given, numbered = dict(inputs.given), {str(number): row for number, row in enumerate(rows, 1)}
    if (only := given.pop(ROW, None)) is not None:
        if only not in numbered:
            raise BadInput(tr("{path} has no row {number}.", path=path, number=only))
        numbered = {only: numbered[only]}
    cases, misreadings = [], dict.fromkeys(other_readings(read_file(path)), str(path))
    for number, row in numbered.items():
        try:
            said = check_values(row, [flow], library)
            if not used_names(flow, library) & row.keys():
                raise BadInput(tr("No step uses any of its columns. Write one as ${{NAME}} in a step."))
            case = await prepare(replace(inputs, given=given | row))
        except BadInput as error:
            raise BadInput(
                tr("{path}, row {number}: {error}", path=path, number=number, error=error)
            ) from error
        if names := [name for name in row if given.get(name, row[name]) != row[name]]:
            said.append(
                tr("{path} wins over the value given for {names}.", path=path.name, names=", ".join(names))
            )
        warnings += [one for one in said if one not in warnings]
        values = case.variables | {ROW: number}
        case = replace(case, misreadings=case.misreadings | misreadings)
        cases.append(replace(case, row=int(number), columns=tuple(row), variables=values))
    return cases


def with_one_row(flow: Path, given: Mapping[str, str]) -> Row:
    """The values for a run of only some steps, which takes the chosen row or else the first."""
    rows = {str(number): row for number, row in enumerate(read_table(flow), 1)}
    number = given.get(ROW, "1")
    if rows and number not in rows:
        raise BadInput(tr("{path} has no row {number}.", path=table_path(flow), number=number))
    return {**given, **rows.get(number, {})}


def latest_by_row(runs: Sequence[SessionRecord], rows: Sequence[Row]) -> list[SessionRecord | None]:
    """The result of each row, from a case's runs with the newest first."""
    whole = [run for run in runs if not (run.partial or run.unsaved)]
    found = []
    for number, row in ((str(n), row) for n, row in enumerate(rows, 1)):
        # A run with no row could not begin, or was made before there was a table.
        last = next((run for run in whole if run.variables.get(ROW, number) == number), None)
        had = last.variables if last else {}
        same = ROW in had and all(had.get(name, v) in (v, placeholder(name)) for name, v in row.items())
        found.append(last if last and (same or last.status == "could_not_run") else None)
    return found
