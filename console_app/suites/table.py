"""A run's results as a table, and as the CSV file beside them."""

from collections.abc import Sequence

from console_app.audit.report import Table
from console_app.config.files import write_whole
from console_app.suites.results import Result, RunFolder

_COLUMNS = (
    "task", "round", "outcome", "assisted", "reason", "steps", "seconds", "model_calls", "tokens_in",
    "tokens_out", "cost", "groups", "agent", "device", "attempts", "session", "instruction", "message",
)  # fmt: skip


def write_csv(folder: RunFolder, results: Sequence[Result]) -> None:
    table = Table.of("results", _COLUMNS, map(vars, results), lambda _, value: value)
    write_whole(folder.path / "results.csv", table.csv().encode("utf-8-sig"), private=False)
