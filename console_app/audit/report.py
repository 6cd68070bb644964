"""The audit's figures, as data and as tables that the terminal and the window both show."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from console_app.audit.accounts import Account, RecoveryAccount
from console_app.reports.tables import Reword, Table, cell_text

_COUNTS = (
    "actions",
    "invalid_replies",
    "tree_requests",
    "model_calls",
    "failed_requests",
    "calls_without_usage",
    "tokens_in",
    "tokens_out",
)
_RUN_COLUMNS = (
    "task",
    "source",
    "outcome",
    "reason",
    "claim",
    *_COUNTS,
    "recoveries",
    "interventions",
    "cost",
    "seconds",
)


def audit_figures(runs: Sequence[Account], against: Sequence[Account] | None = None) -> dict[str, Any]:
    recoveries = [{"task": run.task, "source": run.source, **vars(r)} for run in runs for r in run.recoveries]
    data = {"summary": summary(runs), "runs": list(map(_run, runs)), "recoveries": recoveries}
    return (
        data
        if against is None
        else data | {"against": summary(against), "comparison": compare(runs, against)}
    )


def summary(runs: Sequence[Account]) -> dict[str, Any]:
    recoveries = [recovery for run in runs for recovery in run.recoveries]
    untraced = sum(run.recoveries_without_trace for run in runs)
    return {
        "runs": len(runs),
        "outcomes": Counter(run.outcome for run in runs),
        "end_reasons": Counter(run.reason for run in runs if run.reason),
        "claims_of_done": Counter(run.claim for run in runs if run.claim),
        "claims_judged_false": sum(
            (run.status == "done" or bool(run.claim)) and run.success is False for run in runs
        ),
        **{name: sum(getattr(run, name) for run in runs) for name in _COUNTS[:3]},
        "recoveries": len(recoveries) + untraced,
        "recoveries_without_trace": untraced,
        "recoveries_changed": sum(bool(recovery.changed_action) for recovery in recoveries),
        "recoveries_executed": sum(recovery.executed for recovery in recoveries),
        "strict_rescues": sum(recovery.strict_rescue for recovery in recoveries),
        "interventions": _total(run.interventions for run in runs),
        **{name: sum(getattr(run, name) for run in runs) for name in _COUNTS[3:]},
        "cost": _total((run.cost for run in runs), 6),
        "seconds": _total((run.time for run in runs), 1),
    }


def compare(first: Sequence[Account], second: Sequence[Account]) -> list[dict[str, Any]]:
    """Task by task. Where a task was run several times, the runs pair up in order, judged ones first."""
    sides: dict[tuple[str, int], dict[str, Account]] = {}
    for side, runs in (("a", first), ("b", second)):
        seen: Counter[str] = Counter()
        for run in sorted(runs, key=lambda run: run.success is None):
            task = " ".join(run.task.split())
            seen[task] += 1
            sides.setdefault((task, seen[task]), {})[side] = run
    rows = []
    for (task, _), pair in sides.items():
        row: dict[str, Any] = {"task": task, "change": _change(pair.get("a"), pair.get("b"))}
        for name in ("outcome", "reason", "actions", "model_calls"):
            row |= {f"{side}_{name}": getattr(pair.get(side), name, None) for side in "ab"}
        rows.append(row)
    return rows


def tables(data: Mapping[str, Any], reword: Reword = lambda _, value: value) -> list[Table]:
    sides = [data["summary"], *([data["against"]] if "against" in data else [])]
    figures = [
        [reword("figure", name.replace("_", " ")), *(cell_text(reword(name, side[name])) for side in sides)]
        for name in sides[0]
    ]
    found = [
        Table("summary", ("figure", "a", "b") if len(sides) > 1 else ("figure", "value"), figures),
        Table.of("runs", _RUN_COLUMNS, data["runs"], reword),
        Table.of(
            "recoveries", ("task", *(f.name for f in fields(RecoveryAccount))), data["recoveries"], reword
        ),
    ]
    if rows := data.get("comparison"):
        found.append(Table.of("comparison", list(rows[0]), rows, reword))
    return found


def _run(run: Account) -> dict[str, Any]:
    recoveries = len(run.recoveries) + run.recoveries_without_trace
    totals = {"recoveries": recoveries, "interventions": run.interventions.total()}
    spent = {
        "cost": _total([run.cost], 6),
        "seconds": round(sum(run.time.values()), 1),
        "time": _total([run.time], 1),
    }
    return vars(run) | {"outcome": run.outcome} | totals | spent


def _change(one: Account | None, other: Account | None) -> str:
    if one is None or other is None:
        return "only_a" if one else "only_b"
    if one.success is None or other.success is None:
        return "not_judged"
    if any(run.success and run.interventions for run in (one, other)):
        return "assisted"
    if one.success == other.success:
        return "both_succeeded" if one.success else "both_failed"
    return "improved" if other.success else "regressed"


def _total(amounts: Iterable[Mapping[str, float]], digits: int | None = None) -> dict[str, float]:
    total: dict[str, float] = {}
    for name, amount in (item for group in amounts for item in group.items()):
        total[name] = total.get(name, 0) + amount
    return {name: round(amount, digits) for name, amount in sorted(total.items(), key=lambda item: -item[1])}
