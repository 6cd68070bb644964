"""Reads runs' folders for the view. All of it blocks."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from console_app.benchmarks import scores
from console_app.benchmarks.registry import BENCHMARKS
from console_app.benchmarks.results import Manifest, RunFolder, TaskResult
from console_app.errors import BadInput
from tapdeck_agents.language import tr, tr_noop

_TITLES = {
    **{name: kind.title for name, kind in BENCHMARKS.items()},
    "practice": tr_noop("Practice tasks"),
    "sessions": tr_noop("Past sessions"),
}


@dataclass(frozen=True)
class PastRun:
    """A benchmark run's folder once it has been read."""

    path: Path
    manifest: Manifest
    results: list[TaskResult]
    #: Those that every benchmark has.
    figures: dict[str, Any]

    @property
    def resumable(self) -> bool:
        """A run on past sessions is resumed from the Sessions view."""
        unfinished = any(self.figures[name] for name in ("not_run", "faults", "broken_tasks"))
        return unfinished and self.manifest.setup.get("benchmark") != "sessions"


def read_run(path: Path) -> PastRun:
    folder = RunFolder(path)
    manifest, results = folder.manifest(), folder.results()
    return PastRun(
        path,
        manifest,
        results,
        scores.summary(results, len(results) + count(manifest, "not_run"), folder.attempts()),
    )


def find_runs(places: Iterable[Path]) -> dict[Path, Manifest | str]:
    """Each place is a run or holds runs. Newest first; one that cannot be read has the reason."""
    found: dict[Path, Manifest | str] = {}
    for place in places:
        files: list[Path] = []
        with contextlib.suppress(OSError, ValueError):  # A remembered folder's drive may be away.
            files = [*place.glob("run.json"), *place.glob("*/run.json")]
        for file in files:
            try:
                found[file.parent] = RunFolder(file.parent).manifest()
            except BadInput as error:
                found[file.parent] = str(error)
    return dict(sorted(found.items(), key=lambda run: getattr(run[1], "started_at", ""), reverse=True))


def count(manifest: Manifest, name: str) -> int:
    value = manifest.summary.get(name)
    return value if isinstance(value, int) else 0


def title(manifest: Manifest) -> str:
    kind, agent = str(manifest.setup.get("benchmark")), manifest.setup.get("agent")
    if manifest.setup.get("source") == {"file": "practice"}:
        kind = "practice"
    model = str(agent.get("model", "")) if isinstance(agent, dict) else ""
    if isinstance(agent, dict) and agent.get("ungated"):
        model = tr("{agent}, outside the gate", agent=model)
    return " · ".join(filter(None, (tr(_TITLES[kind]) if kind in _TITLES else kind, model)))


def started(manifest: Manifest) -> str:
    with contextlib.suppress(ValueError):
        return f"{datetime.fromisoformat(manifest.started_at).astimezone():%Y-%m-%d %H:%M}"
    return manifest.started_at
