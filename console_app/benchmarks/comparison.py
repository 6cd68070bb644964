"""Pairs two runs task by task: Tapdeck's, MobilePilot's, or the two sides of a table."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

from console_app.benchmarks.results import RunFolder, TaskResult
from console_app.benchmarks.scores import Z, differences, summary
from console_app.config.files import read_text
from console_app.config.given_paths import is_folder, is_there
from console_app.errors import BadInput
from console_app.reports.json_lines import PILOT_RUNS, read_pilot_runs, verdict_of
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

_CHANCE = 0.05


@dataclass(frozen=True)
class _Side:
    name: str
    results: Sequence[TaskResult]
    summary: dict[str, Any]
    #: Only Tapdeck's runs have one, and only their results have digests.
    setup: dict[str, Any] = field(default_factory=dict)


def comparison(*places: Path) -> dict[str, Any]:
    """Paired on the unchanged tasks that both scored. The difference is B's rate less A's."""
    sides = [side for place in places for side in _sides(place)]
    if len(sides) != 2:
        names = ", ".join(side.name for side in sides)
        raise BadInput(
            tr("A comparison needs two runs, and these are {n}: {names}.", n=len(sides), names=names)
        )
    first, second = sides
    if len({side.setup["frozen"] for side in sides if "frozen" in side.setup}) == 2:
        raise BadInput(tr("These runs are of different frozen lists. Run both on the same one."))
    ours = bool(first.setup and second.setup)
    a, b = (_by_task(side.results, digests=ours) for side in sides)
    shared, theirs = [task for task in a if task in b], {name for name, _ in b}
    gaps = {task[0]: b[task] - a[task] for task in shared}
    changed = [name for name, _ in a if name not in gaps and name in theirs]
    improved, regressed = ([task for task, gap in gaps.items() if gap * sign > 0] for sign in (1, -1))
    tried = dict.fromkeys(result.task for side in sides for result in side.results)
    return {
        "a": first.summary,
        "b": second.summary,
        "names": [first.name, second.name],
        "differs": differences(first.setup, second.setup) if ours else {},
        "frozen": first.setup.get("frozen") if "frozen" in second.setup else None,
        "shared_tasks": len(shared),
        "changed": changed,
        "unpaired": [task for task in tried if task not in gaps and task not in changed],
        "difference": round(fmean(gaps.values()), 4) if gaps else None,
        "interval": _paired(list(gaps.values())) if gaps else None,
        "improved": improved,
        "regressed": regressed,
        "p_value": exact_p(len(improved), len(regressed)) if gaps else None,
    }


def exact_p(improved: int, regressed: int) -> float:
    """McNemar's exact test, two-sided. Over several rounds, it is the sign test on the tasks' rates."""
    n, ways, tail = improved + regressed, 1, 0
    for k in range(min(improved, regressed) + 1):
        tail, ways = tail + ways, ways * (n - k) // (k + 1)
    return min(1.0, 2 * tail / (1 << n))


def verdict_words(found: Mapping[str, Any]) -> list[str]:
    """What a comparison shows, in sentences."""
    if not found["shared_tasks"]:
        return [tr("No task was scored in both.")]
    low, high = found["interval"]
    paired = tr(
        "Tasks scored in both: {n}. B less A is {difference:+.1%}, with a 95% interval of {low:+.1%} to "
        "{high:+.1%}.",
        n=found["shared_tasks"],
        difference=found["difference"],
        low=low,
        high=high,
    )
    tested = tr(
        "{improved} improved and {regressed} regressed. The exact paired test gives p = {p:.3g}.",
        improved=len(found["improved"]),
        regressed=len(found["regressed"]),
        p=found["p_value"],
    )
    chance = [tr("That may be chance.")] if found["p_value"] >= _CHANCE else []
    said = [paired, " ".join([tested, *chance])]
    if not found["frozen"]:
        return said
    if found["unpaired"] or any(found[side].get("not_run") for side in "ab"):
        return [
            *said,
            tr("Only part of the frozen list {hash} was scored in both.", hash=found["frozen"][:12]),
        ]
    return [*said, tr("Both ran the frozen list {hash}.", hash=found["frozen"][:12])]


def left_out_words(found: Mapping[str, Any]) -> list[str]:
    changed, unpaired = (short(", ".join(found[name]), 300) for name in ("changed", "unpaired"))
    said = (
        changed
        and tr("These tasks or their judges changed between the runs, and are left out: {ids}.", ids=changed),
        unpaired and tr("These tasks were not scored in both runs, and are left out: {ids}.", ids=unpaired),
    )
    return list(filter(None, said))


def _sides(place: Path) -> list[_Side]:
    if place.suffix.casefold() in (".csv", ".tsv") and not is_folder(place):
        return _table(place)
    runs = place if place.suffix.casefold() == ".jsonl" else place / PILOT_RUNS
    if is_there(runs):
        variants = defaultdict(list)
        for run in read_pilot_runs(runs):
            variants[run.variant].append((run.task, run.success))
        return [_foreign(f"{runs.parent.name} {name}".strip(), found) for name, found in variants.items()]
    folder = RunFolder(place)
    manifest = folder.manifest()
    # Two runs that asked for the same may have been served otherwise.
    served = {name: sorted(manifest.sent.get(name, ())) or None for name in ("refused", "answered_by")}
    setup = {**manifest.setup, "versions": manifest.versions, "sent": served}
    return [_Side(place.name, folder.results(), manifest.summary, setup)]


def _table(path: Path) -> list[_Side]:
    """It has a column task_id, and one called NAME_status for each side."""
    text = read_text(path)
    for delimiter in ",;\t":
        try:
            rows = [
                [cell.strip() for cell in row]
                for row in csv.reader(io.StringIO(text, None), delimiter=delimiter)
            ]
        except csv.Error:
            continue
        for number, row in enumerate(rows):
            header = [cell.casefold().replace(" ", "_") for cell in row]
            if "task_id" in header and (names := [name for name in header if name.endswith("_status")]):
                records = [dict(zip(header, cells, strict=False)) for cells in rows[number + 1 :]]
                return [
                    _foreign(
                        name.removesuffix("_status"),
                        [(r["task_id"], verdict_of(r.get(name, ""))) for r in records if r.get("task_id")],
                    )
                    for name in names
                ]
    raise BadInput(
        tr("{path} is no table of pairs. It needs the columns task_id, A_status and B_status.", path=path)
    )


def _foreign(name: str, verdicts: Sequence[tuple[str, bool | None]]) -> _Side:
    """An attempt with no verdict gives way to a later one that has one."""
    judged = {task for task, won in verdicts if won is not None}
    kept = [(task, won) for task, won in verdicts if won is not None or task not in judged]
    results = [
        TaskResult(task, 1, "", "fault" if won is None else "passed" if won else "failed")
        for task, won in kept
    ]
    return _Side(name, results, summary(results, len(results)))


def _by_task(results: Sequence[TaskResult], *, digests: bool) -> dict[tuple[str, str], float]:
    rounds = defaultdict(list)
    for result in results:
        if result.scored:
            rounds[result.task, result.digest if digests else ""].append(result.won)
    return {task: fmean(won) for task, won in rounds.items()}


def _paired(gaps: list[float]) -> list[float]:
    """One made-up gain and one loss keep it honest when few tasks differ, after Bonett and Price."""
    padded = [*gaps, 1, -1]
    spread = Z * pstdev(padded) / math.sqrt(len(padded))
    return [round(max(-1, min(1, fmean(padded) + sign * spread)), 4) for sign in (-1, 1)]
