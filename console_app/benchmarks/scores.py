"""The figures of one run."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from console_app.benchmarks.results import REFUSED, TaskResult

#: For 95% intervals.
Z = 1.96


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def rate(results: Sequence[TaskResult]) -> dict[str, Any]:
    """Of every task, so that what is counted apart can only lower it."""
    passed, tasks = sum(result.won for result in results), len({result.task for result in results})
    return {
        "total_tasks": len(results),
        "passed_tasks": passed,
        "success_rate": share(passed, len(results)),
        # Rounds of one task are not independent, so they do not narrow it.
        "interval": _wilson(passed / len(results), tasks) if results else None,
    }


def summary(
    results: Sequence[TaskResult], planned: int, attempts: Sequence[TaskResult] = ()
) -> dict[str, Any]:
    """What was spent is that of all the `attempts`, also those that a fault ended."""
    outcomes = Counter(result.outcome for result in results)
    groups: dict[str, dict[str, list[TaskResult]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for name, value in result.groups.items():
            groups[name][value].append(result)
    costs = [result.cost for result in attempts if result.cost is not None]
    currencies = {result.currency for result in attempts if result.cost is not None}
    return {
        **rate(results),
        "failed_tasks": sum(result.scored and not result.won for result in results),
        "assisted_tasks": sum(r.assisted and r.outcome in ("passed", "failed") for r in results),
        "risk_stops": sum(r.scored and not r.won and r.reason == "risky" for r in results),
        "faults": outcomes["fault"],
        "refusals": sum(r.outcome == "fault" and r.reason == REFUSED for r in results),
        "broken_tasks": outcomes["broken"],
        "not_run": planned - len(results),
        "groups": {name: {v: rate(rs) for v, rs in sorted(found.items())} for name, found in groups.items()},
        **{n: sum(getattr(r, n) for r in attempts) for n in ("model_calls", "tokens_in", "tokens_out")},
        "remembered_steps": sum(result.remembered for result in results),
        "cost": round(sum(costs), 6) if len(currencies) == 1 else None,
        "currency": ", ".join(sorted(currencies)),
    }


def differences(one: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, list[Any]]:
    a, b = dict(flat(one)), dict(flat(other))
    return {name: [a.get(name), b.get(name)] for name in a | b if a.get(name) != b.get(name)}


def flat(data: Mapping[str, Any], prefix: str = "") -> Iterable[tuple[str, Any]]:
    for name, value in data.items():
        yield from flat(value, f"{prefix}{name}.") if isinstance(value, Mapping) else [(prefix + name, value)]


def _wilson(p: float, n: int) -> list[float]:
    centre, spread = p + Z**2 / (2 * n), Z * math.sqrt(p * (1 - p) / n + Z**2 / (4 * n * n))
    return [round(max(0, (centre + sign * spread) / (1 + Z**2 / n)), 4) for sign in (-1, 1)]
