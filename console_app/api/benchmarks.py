"""Scores an agent on a benchmark, from Python."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from console_app.api.blocking import complete
from console_app.api.phone import FilePath, several
from console_app.api.results import BenchmarkResult
from console_app.benchmarks.base import BenchmarkKind, BenchmarkOptions
from console_app.benchmarks.registry import BENCHMARKS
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
    task_ids: Sequence[str] = (),
    frozen: FilePath | None = None,
    output_dir: FilePath | None = None,
    repeat: int = 1,
    max_steps: int | None = None,
    seed: int | None = None,
    runtime: bool = False,
    allow_risky: bool = False,
    python: FilePath | None = None,
    config: FilePath | None = None,
    **more: object,
) -> BenchmarkResult:
    """As `tapdeck eval KIND`. `source` is that command's arguments, and `more` its own options."""
    if repeat < 1 or min(start_index, end_index or 0) < 0 or (max_steps is not None and max_steps < 1):
        raise BadInput("repeat and max_steps must be 1 or more, and an index 0 or more.")
    if kind not in BENCHMARKS:
        raise BadInput(f"There is no benchmark called {kind}. Choose from {', '.join(BENCHMARKS)}.")
    chosen = BENCHMARKS[kind]
    given = _source(chosen, source, more)
    if chosen.caution:
        warnings.warn(chosen.caution(given), stacklevel=2)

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
                seed=chosen.seed if seed is None else seed,
                runtime=runtime,
                allow_risky=allow_risky,
                python=Path(python) if python else None,
                task_ids=tuple(several(task_ids)),
                frozen=Path(frozen) if frozen else None,
                config=Path(config) if config else None,
            )
            folder = Path(output_dir) if output_dir else None
            batch = await cancellable(
                lambda: Batch(chosen.load(given, options), options, runner.settings, folder)
            )
            await batch.run(runner)
        for warning in batch.benchmark.warnings:
            warnings.warn(warning, stacklevel=1)
        return BenchmarkResult(batch.folder.path, batch.manifest.summary, tuple(map(vars, batch.results)))

    return complete(run())


def _source(kind: BenchmarkKind, source: Sequence[FilePath], more: Mapping[str, object]) -> dict[str, str]:
    """Its arguments by position, and its options by the names of their flags."""
    placed = [field.name for field in kind.fields if not field.flag]
    flagged = {field.flag[2:].replace("-", "_"): field.name for field in kind.fields if field.flag}
    given = {name: os.fspath(value) for name, value in zip(placed, source, strict=False)}
    for key in more.keys() & flagged.keys():
        value = more[key]
        given[flagged[key]] = " ".join(value) if isinstance(value, list | tuple) else str(value)
    lacking = any(field.required and field.name not in given for field in kind.fields)
    if lacking or len(source) > len(placed) or more.keys() - flagged.keys():
        wanted = ", ".join([*placed, *(f"{key}=" for key in flagged)])
        raise BadInput(f"The benchmark {kind.name} takes {wanted}. Check the arguments.")
    return given
