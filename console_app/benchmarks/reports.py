"""A run's figures in words, and the CSV and HTML files beside its results."""

import base64
import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

from console_app.benchmarks.results import Manifest, RunFolder, TaskResult
from console_app.benchmarks.scores import flat, summary
from console_app.config.files import ResultFiles
from console_app.reports.tables import Table
from console_app.reports.templates import render
from tapdeck_agents.language import tr, tr_count

_COLUMNS = (
    "task", "round", "outcome", "assisted", "reason", "steps", "seconds", "model_calls", "tokens_in",
    "tokens_out", "cost", "currency", "groups", "agent", "endpoint", "device", "attempts", "session",
    "instruction", "message",
)  # fmt: skip
_MOST_DRAWINGS = 500
_APART = {
    "assisted_tasks": "assisted by the operator",
    "risk_stops": "failed at a risk rule, which --allow-risky lifts",
    "faults": "lost to a phone or an endpoint",
    "refusals": "of those refused by the endpoint",
    "broken_tasks": "with broken files or judges",
    "not_run": "not run",
}


def headline(figures: Mapping[str, Any]) -> str:
    words = f"{figures.get('passed_tasks', 0)} of {figures.get('total_tasks', 0)} passed"
    if interval := figures.get("interval"):
        words += f": {figures['success_rate']:.1%} (95% interval {interval[0]:.1%} to {interval[1]:.1%})"
    return "; ".join([words, *(f"{figures[n]} {text}" for n, text in _APART.items() if figures.get(n))]) + "."


def spent(figures: Mapping[str, Any]) -> str:
    remembered = figures.get("remembered_steps", 0)
    if not (figures["model_calls"] or remembered):
        return ""
    used = [
        tr_count(figures["model_calls"], "{n} model call", "{n} model calls"),
        tr("{tokens:,} tokens", tokens=figures["tokens_in"] + figures["tokens_out"]),
        "" if figures["cost"] is None else f"{figures['cost']:.4f} {figures['currency']}",
        tr_count(remembered, "{n} step from memory", "{n} steps from memory") if remembered else "",
    ]
    return " · ".join(filter(None, used))


def group_rates(figures: Mapping[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    return [(f"{name}: {v}", part) for name, parts in figures["groups"].items() for v, part in parts.items()]


def own_shares(figures: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    """The rates that only this benchmark has: for all its tasks, and for each part that repeats them."""
    own = {name: value for name, value in figures.items() if name not in summary([], 0)}
    parts = {name: part for name, part in own.items() if isinstance(part, dict) and own.keys() & part.keys()}
    whole = {name: value for name, value in own.items() if name not in parts}
    return {
        _words(title): {_words(name): value for name, value in flat(part) if isinstance(value, float)}
        for title, part in {"all": whole, **parts}.items()
    }


def write_reports(
    folder: RunFolder, run: Manifest, results: Sequence[TaskResult], warnings: Sequence[str]
) -> None:
    table = Table.of("results", _COLUMNS, map(vars, results), lambda _, value: value)
    files = ResultFiles()
    files.write(folder.path / "results.csv", table.csv().encode("utf-8-sig"))
    page = render(
        "benchmark.html",
        run=run,
        headline=f"{headline(run.summary)} {spent(run.summary)}",
        warnings=warnings,
        parts=[("all", run.summary), *group_rates(run.summary)],
        shares=own_shares(run.summary),
        results=sorted(results, key=lambda result: result.won),
        drawings=_drawings(folder, results),
        setup=list(flat({**run.setup, "sent": run.sent, "versions": run.versions})),
        percent="{:.1%}".format,
    )
    files.write(folder.path / "report.html", page)
    files.raise_failures()


def _drawings(folder: RunFolder, results: Sequence[TaskResult]) -> list[tuple[TaskResult, str]]:
    """Each in base64, or with "" once the page is large enough."""
    found: list[tuple[TaskResult, str]] = []
    for result in results:
        with contextlib.suppress(OSError):
            if path := folder.drawing(result):
                data = path.read_bytes() if len(found) < _MOST_DRAWINGS else b""
                found.append((result, base64.b64encode(data).decode()))
    return found


def _words(key: str) -> str:
    return (
        key.upper() if key in ("sr", "cr") else key.replace("_", " ").replace("capabilities.", "capability: ")
    )
