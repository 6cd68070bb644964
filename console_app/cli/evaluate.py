"""`tapdeck eval`."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from console_app.benchmarks.attempt import Attempt
from console_app.benchmarks.base import Benchmark, BenchmarkKind, BenchmarkOptions, SourceField
from console_app.benchmarks.comparison import comparison, left_out_words, verdict_words
from console_app.benchmarks.frozen import freeze
from console_app.benchmarks.registry import BENCHMARKS
from console_app.benchmarks.reports import group_rates, headline, own_shares, spent
from console_app.benchmarks.results import TaskResult
from console_app.benchmarks.subprocesses import cancellable
from console_app.cli.options import Instruction, Json, PersonOnly, SessionIds
from console_app.cli.output import Output, execute, readable
from console_app.cli.terminal import StepPrinter, stopping_on_interrupt
from console_app.cli.tree_server import ask_about_phones
from console_app.config.settings import load_settings
from console_app.device.base import Device
from console_app.runner.evaluation import Batch
from console_app.runner.workspace import Frontend, Runner
from console_app.session.agents import default_agent
from console_app.session.log import SessionListener
from console_app.session.runtime.switches import departures
from console_app.session.session import Job
from tapdeck_agents.describe import short

app = typer.Typer()
eval_app = typer.Typer(help="Score an agent on a benchmark, or compare two runs.", no_args_is_help=True)
app.add_typer(eval_app, name="eval")


def _evaluate(
    kind: BenchmarkKind,
    given: Mapping[str, str],
    *,
    agent: Annotated[
        list[str] | None,
        typer.Option(metavar="PROFILE|oracle|FILE.py", help="Repeat it for several endpoints of one model."),
    ] = None,
    device: Annotated[list[str] | None, typer.Option(metavar="SERIAL", help="May be repeated.")] = None,
    start_index: Annotated[int, typer.Option(min=0, metavar="I", help="The first task, from 0.")] = 0,
    end_index: Annotated[int | None, typer.Option(min=0, metavar="I", help="Stop before this one.")] = None,
    task_id: Annotated[
        list[str] | None, typer.Option(metavar="ID,...", help="Only these tasks. May be repeated.")
    ] = None,
    freeze: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the chosen tasks and their hash. Run nothing.")
    ] = None,
    frozen: Annotated[Path | None, typer.Option(metavar="FILE", help="Run exactly that list.")] = None,
    output_dir: Annotated[Path | None, typer.Option(metavar="DIR", help="A run in it is resumed.")] = None,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Run each task N times.")] = 1,
    max_steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: the benchmark's.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the benchmark's random choices.")] = 42,
    runtime: Annotated[bool, typer.Option("--runtime", help="Add the profile's parts of it.")] = False,
    parts: Annotated[
        list[str] | None, typer.Option(metavar="PART,...", help="Add exactly these parts of the runtime.")
    ] = None,
    tree: Annotated[
        str, typer.Option(metavar="never|on-demand|always", help="When a model sees the UI tree.")
    ] = "",
    allow_risky: Annotated[
        bool, typer.Option("--allow-risky", help="Lift the risk rules on a phone.")
    ] = False,
    memory: Annotated[bool, typer.Option("--memory", help="Let a model use what memory holds.")] = False,
    python: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Runs your agent and the benchmark's code.")
    ] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="One of ColorBench's configs.")] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show every step.")] = False,
    as_json: Json = False,
) -> None:
    options = BenchmarkOptions(
        tuple(agent or ()), tuple(device or ()), start_index, end_index, repeat, max_steps, seed, runtime,
        allow_risky, python, memory, tuple(parts or ()), tree, tuple(task_id or ()), frozen, config,
    )  # fmt: skip
    if kind.caution:
        typer.echo(f"Warning: {kind.caution(given)}", err=True)
    load = partial(kind.load, given, options)
    if freeze:
        execute(lambda out: freeze_tasks(out, load, options, freeze), as_json)
    else:
        execute(lambda out: evaluate(out, load, options, output_dir, verbose=verbose), as_json)


def _add_command(kind: BenchmarkKind) -> None:
    """With the benchmark's own arguments, and the flags that all of them share."""

    def command(**flags: Any) -> None:
        given = {}
        for field in kind.fields:
            value = flags.pop(field.name)
            if field.type == "words":
                value = " ".join([*(value or ()), *(flags.pop("more") or ())])
            if value or field.required:
                given[field.name] = value
        _evaluate(kind, given, **flags)

    shared = list(inspect.signature(_evaluate).parameters.values())[2:]
    parameters = [parameter for field in kind.fields for parameter in _parameters(field)]
    parameters += [p.replace(default=kind.seed) if p.name == "seed" else p for p in shared]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    eval_app.command(kind.name, help=kind.about)(command)


def _parameters(field: SourceField) -> Iterator[inspect.Parameter]:
    about: dict[str, Any] = {"metavar": field.metavar, "help": f"{field.hint or field.label}."}
    how = typer.Option(field.flag, **about) if field.flag else typer.Argument(**about)
    make = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    default = inspect.Parameter.empty if field.required else None
    if field.type == "words":  # So that `--task A B` is `--task A --task B`.
        yield make(field.name, default=default, annotation=Annotated[list[str] | None, how])
        yield make("more", default=None, annotation=Annotated[list[str] | None, typer.Argument(hidden=True)])
    else:
        yield make(field.name, default=default, annotation=Annotated[str | None, how])


for _kind in BENCHMARKS.values():
    _add_command(_kind)


@eval_app.command()
def sessions(
    ids: SessionIds,
    agent: Annotated[
        list[str] | None,
        typer.Option(metavar="PROFILE|literal|oracle|FILE.py", help="Give it twice to compare two."),
    ] = None,
    instruction: Instruction = "",
    person_only: PersonOnly = False,
    output_dir: Annotated[Path | None, typer.Option(metavar="DIR", help="A run in it is resumed.")] = None,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Ask at each step N times.")] = 1,
    python: Annotated[Path | None, typer.Option(metavar="PATH", help="Runs your agent.")] = None,
    tree: Annotated[str, typer.Option(metavar="never|always", help="When a model sees the UI tree.")] = "",
    verbose: Annotated[bool, typer.Option("--verbose", help="Show every step.")] = False,
    as_json: Json = False,
) -> None:
    """Ask an agent at each step of logged sessions, and score it against what was performed."""
    from console_app.cli.exports import evaluate_sessions
    from console_app.datasets.labels import LabelFilter

    wanted = LabelFilter(ids, instruction, person_only)
    options = BenchmarkOptions(tuple(agent or ()), repeat=repeat, python=python, tree=tree)
    execute(lambda out: evaluate_sessions(out, wanted, options, output_dir, verbose=verbose), as_json)


@eval_app.command()
def compare(
    first: Annotated[Path, typer.Argument(metavar="RUN_A")],
    second: Annotated[Path | None, typer.Argument(metavar="RUN_B")] = None,
    as_json: Json = False,
) -> None:
    """Compare two runs task by task: two folders, or one table or MobilePilot run that holds both."""
    execute(lambda out: compare_runs(out, [first, second] if second else [first]), as_json)


_TONES = {"passed": "good", "failed": "bad", "fault": "edited", "broken": "edited"}


class BenchmarkFrontend(Frontend):
    """Prints a line for each task, and with `verbose` its steps too. It asks nobody."""

    def __init__(self, out: Output, verbose: bool) -> None:
        self._out = out
        self._verbose = verbose

    def listener(self, job: Job, device: Device) -> SessionListener:
        if not (self._verbose and isinstance(job, Attempt)):
            return SessionListener()
        self._out.say((f"{job.task.id}: {job.task.instruction}", "bold"))
        return StepPrinter(self._out)

    def ended(self, result: TaskResult, done: int, planned: int) -> None:
        outcome = (f"{result.outcome:6}", _TONES[result.outcome])
        words = f" {result.task}  {short(result.instruction, 40)}  {result.message}".rstrip()
        self._out.say((f"{done:>{len(str(planned))}}/{planned} ", "neutral"), outcome, words)

    def fault(self, cause: str) -> None:
        self._out.say(("Fault: ", "edited"), cause)


async def evaluate(
    out: Output,
    load: Callable[[], Benchmark],
    options: BenchmarkOptions,
    folder: Path | None,
    *,
    verbose: bool,
) -> int:
    settings, frontend = load_settings(), BenchmarkFrontend(out, verbose)
    options = replace(options, agents=tuple(map(readable, options.agents)) or (default_agent(settings),))
    batch = await cancellable(lambda: Batch(load(), options, settings, folder))
    say_warnings(out, said := list(batch.benchmark.warnings))
    if batch.benchmark.needs_phone:
        await ask_about_phones(out, options.devices or [None], settings)
    async with Runner(frontend, settings) as runner:
        with stopping_on_interrupt(runner.stop):
            await batch.run(runner, frontend.ended)
    say_warnings(out, batch.benchmark.warnings[len(said) :])
    data, code = sum_up(out, batch, batch.folder.path)
    out.result(data)
    return code


def say_warnings(out: Output, warnings: Sequence[str]) -> None:
    for warning in warnings:
        out.say(("Warning: ", "edited"), warning)


def sum_up(out: Output, batch: Batch, resume_from: Path) -> tuple[dict[str, Any], int]:
    """Say a run's figures. Returns its JSON and its exit code."""
    figures, path = batch.manifest.summary, batch.folder.path
    _say_figures(out, figures)
    say_warnings(out, departures(batch.manifest.sent))
    unfinished = figures["faults"] or figures["not_run"]
    advice = f"; give {'it' if resume_from == path else resume_from} as --output-dir to resume."
    out.say((f"Results are in {path}" + (advice if unfinished else ""), "neutral"))
    about = {"output_dir": str(path), "setup": batch.manifest.setup, "warnings": batch.benchmark.warnings}
    data = figures | about | {"sent": batch.manifest.sent, "results": list(map(vars, batch.results))}
    if batch.stopped:
        return data, 1
    return data, 3 if unfinished else 2 if figures["broken_tasks"] == figures["total_tasks"] else 0


async def freeze_tasks(
    out: Output, load: Callable[[], Benchmark], options: BenchmarkOptions, path: Path
) -> int:
    frozen = await cancellable(lambda: freeze(load(), options, path))
    out.say(f"Froze {len(frozen.tasks)} tasks in {path}, with the hash {frozen.sha256}.")
    out.say((f"Nothing was run. Give each run --frozen {path}.", "neutral"))
    out.result(frozen.model_dump())
    return 0


async def compare_runs(out: Output, places: Sequence[Path]) -> int:
    found = comparison(*places)
    out.result(found)
    say_comparison(out, found)
    return 0


def say_comparison(out: Output, found: Mapping[str, Any]) -> None:
    for side, name in zip("ab", found["names"], strict=True):
        out.say((f"{side.upper()}: ", "bold"), headline(found[side]), (f" ({name})", "neutral"))
    if found["differs"]:
        out.table(("Differs", "A", "B"), [[name, *map(str, pair)] for name, pair in found["differs"].items()])
    say_warnings(out, left_out_words(found))
    for sentence in verdict_words(found):
        out.say(sentence)
    for name in ("improved", "regressed") if found["shared_tasks"] else ():
        out.say(f"{name.capitalize()}: {', '.join(found[name]) or 'none'}")


def _say_figures(out: Output, figures: Mapping[str, Any]) -> None:
    if groups := group_rates(figures):
        out.say()
        out.table(("Group", "Passed"), [[n, f"{p['passed_tasks']} of {p['total_tasks']}"] for n, p in groups])
    shares = own_shares(figures)
    if shares["all"]:
        out.say()
        rows = [[n, *(f"{p[n]:.1%}" if n in p else "" for p in shares.values())] for n in shares["all"]]
        out.table(("Figure", *map(str.capitalize, shares)), rows)
    out.say("\n", (headline(figures), "bold"), (f"\n{spent(figures)}".rstrip(), "neutral"))
