"""Scores an agent on a benchmark, from Python."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from console_app.api.blocking import complete
from console_app.api.functions import several
from console_app.api.phone import FilePath
from console_app.api.results import BenchmarkResult
from console_app.benchmarks.base import Benchmark, BenchmarkOptions
from console_app.benchmarks.subprocesses import cancellable
from console_app.errors import BadInput
from console_app.runner.evaluation import Batch
from console_app.runner.own_agents import agent_for
from console_app.runner.workspace import Runner
from console_app.session.agents import default_agent


def run_benchmark(
    kind: str,
    *source: FilePath,
    agent: object = None,
    devices: Sequence[str] = (),
    start_index: int = 0,
    end_index: int | None = None,
    output_dir: FilePath | None = None,
    repeat: int = 1,
    max_steps: int | None = None,
    runtime: bool = False,
    allow_risky: bool = False,
    python: FilePath | None = None,
    **more: FilePath,
) -> BenchmarkResult:
    """As `tapdeck eval KIND`. `source` is that command's arguments, and `more` its own options."""
    if repeat < 1 or min(start_index, end_index or 0) < 0 or (max_steps is not None and max_steps < 1):
        raise BadInput("repeat and max_steps must be 1 or more, and an index 0 or more.")

    async def run() -> BenchmarkResult:
        async with Runner() as runner:
            # A benchmark loads an agent's file itself, and records its hash.
            named = os.fspath(agent) if isinstance(agent, str | os.PathLike) else await agent_for(agent)
            options = BenchmarkOptions(
                agents=(named or default_agent(runner.settings),),
                devices=tuple(several(devices)),
                start=start_index,
                end=end_index,
                repeat=repeat,
                max_steps=max_steps,
                runtime=runtime,
                allow_risky=allow_risky,
                python=Path(python) if python else None,
            )
            folder = Path(output_dir) if output_dir else None
            batch = await cancellable(
                lambda: Batch(_load(kind, source, more, options), options, runner.settings, folder)
            )
            for warning in batch.benchmark.warnings:
                warnings.warn(warning, stacklevel=1)
            await batch.run(runner)
        return BenchmarkResult(batch.folder.path, batch.manifest.summary, tuple(map(vars, batch.results)))

    return complete(run())


def _load(
    kind: str, source: Sequence[FilePath], more: dict[str, FilePath], options: BenchmarkOptions
) -> Benchmark:
    from console_app.benchmarks.appsim.tasks import AppSim
    from console_app.benchmarks.colorbench.tasks import ScreenGraph
    from console_app.benchmarks.contest.cases import ContestBenchmark
    from console_app.benchmarks.tasklist.tasks import TaskList

    match kind, list(map(Path, source)):
        case "tasks", [file] if not more:
            return TaskList(file, options.python)
        case "contest", [folder] if not more:
            return ContestBenchmark(folder)
        case "graph", [graph, tasks] if more.keys() <= {"images", "root"}:
            images = Path(more["images"]) if "images" in more else None
            return ScreenGraph(graph, tasks, images, str(more.get("root", "")) or None)
        case "appsim", [checkout] if more.keys() == {"task"}:
            return AppSim(checkout, str(more["task"]).split(), options.python)
    raise BadInput(f"{kind} with these arguments is no benchmark. `tapdeck eval --help` lists them.")
