"""`tapdeck eval`."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from console_app.benchmarks.attempt import Attempt
from console_app.benchmarks.base import Benchmark, BenchmarkOptions
from console_app.benchmarks.reports import changed_words, group_rates, headline, own_shares, spent
from console_app.benchmarks.results import RunFolder, TaskResult
from console_app.benchmarks.scores import comparison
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

if TYPE_CHECKING:
    from console_app.benchmarks.base import Benchmark


app = typer.Typer()
eval_app = typer.Typer(help="Score an agent on a benchmark, or compare two runs.", no_args_is_help=True)
app.add_typer(eval_app, name="eval")

#: Loads a benchmark, given the interpreter for the user's code.
Loader = Callable[[Path | None], "Benchmark"]


def _evaluate(
    load: Loader,
    *,
    agent: Annotated[
        list[str] | None,
        typer.Option(metavar="PROFILE|oracle|FILE.py", help="Repeat it for several endpoints of one model."),
    ] = None,
    device: Annotated[list[str] | None, typer.Option(metavar="SERIAL", help="May be repeated.")] = None,
    start_index: Annotated[int, typer.Option(min=0, metavar="I", help="The first task, from 0.")] = 0,
    end_index: Annotated[int | None, typer.Option(min=0, metavar="I", help="Stop before this one.")] = None,
    output_dir: Annotated[Path | None, typer.Option(metavar="DIR", help="A run in it is resumed.")] = None,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Run each task N times.")] = 1,
    max_steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: the benchmark's.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For a graph's random choices.")] = 42,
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
        Path | None, typer.Option(metavar="PATH", help="Runs your agent and verifiers.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show every step.")] = False,
    as_json: Json = False,
) -> None:
    from console_app.benchmarks.base import BenchmarkOptions

    options = BenchmarkOptions(
        tuple(agent or ()), tuple(device or ()), start_index, end_index, repeat, max_steps, seed, runtime,
        allow_risky, python, memory, tuple(parts or ()), tree,
    )  # fmt: skip
    execute(lambda out: evaluate(out, lambda: load(python), options, output_dir, verbose=verbose), as_json)


def _benchmark(loader: Callable[..., "Benchmark"]) -> None:
    """Make a command of a function that loads a benchmark, with the flags that all of them share."""
    own = inspect.signature(loader).parameters
    shared = list(inspect.signature(_evaluate).parameters.values())[1:]

    @functools.wraps(loader)
    def command(**given: Any) -> None:
        mine = {name: given.pop(name) for name in own if name != "python"}
        _evaluate(lambda python: loader(**mine, **({"python": python} if "python" in own else {})), **given)

    parameters = [*(parameter for parameter in own.values() if parameter.name != "python"), *shared]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    eval_app.command()(command)


@_benchmark
def contest(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> "Benchmark":
    """Run the ZTE contest's cases: folders of screenshots, each with a ref.json."""
    from console_app.benchmarks.contest.cases import ContestBenchmark

    return ContestBenchmark(folder)


@_benchmark
def graph(
    graph: Annotated[Path, typer.Argument(metavar="GRAPH.json")],
    tasks: Annotated[Path, typer.Argument(metavar="TASKS.json")],
    images: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: beside the graph.")] = None,
    root: Annotated[str | None, typer.Option(metavar="NODE", help="The home screen.")] = None,
) -> "Benchmark":
    """Run tasks on a screen graph, such as ColorBench's."""
    from console_app.benchmarks.colorbench.tasks import ScreenGraph

    return ScreenGraph(graph, tasks, images, root)


@_benchmark
def appsim(
    checkout: Annotated[Path, typer.Argument(metavar="CHECKOUT")],
    task: Annotated[list[str], typer.Option(metavar="APP...", help="One or more apps, such as WECHAT.")],
    more: Annotated[list[str] | None, typer.Argument(metavar="APP", hidden=True)] = None,
    python: Path | None = None,
) -> "Benchmark":
    """Run AppSim-Bench on a phone. This executes the checkout's code, and clears the apps' data."""
    from console_app.benchmarks.appsim.tasks import AppSim, caution

    typer.echo(f"Warning: {caution(checkout)}", err=True)
    return AppSim(checkout, [*task, *(more or ())], python)


@_benchmark
def tasks(file: Annotated[Path, typer.Argument(metavar="FILE")], python: Path | None = None) -> "Benchmark":
    """Run your own task list, in YAML or CSV. The FILE `practice` is one for the practice phone."""
    from console_app.benchmarks.tasklist.tasks import TaskList

    return TaskList(file, python)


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
    from console_app.benchmarks.base import BenchmarkOptions
    from console_app.cli.exports import evaluate_sessions
    from console_app.datasets.labels import LabelFilter

    wanted = LabelFilter(ids, instruction, person_only)
    options = BenchmarkOptions(tuple(agent or ()), repeat=repeat, python=python, tree=tree)
    execute(lambda out: evaluate_sessions(out, wanted, options, output_dir, verbose=verbose), as_json)


@eval_app.command()
def compare(
    first: Annotated[Path, typer.Argument(metavar="RUN_A")],
    second: Annotated[Path, typer.Argument(metavar="RUN_B")],
    as_json: Json = False,
) -> None:
    """Compare two runs' folders, task by task."""
    execute(lambda out: compare_runs(out, first, second), as_json)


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
    say_warnings(out, batch.benchmark.warnings)
    if batch.benchmark.needs_phone:
        await ask_about_phones(out, options.devices or [None], settings)
    async with Runner(frontend, settings) as runner:
        with stopping_on_interrupt(runner.stop):
            await batch.run(runner, frontend.ended)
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


async def compare_runs(out: Output, first: Path, second: Path) -> int:
    found = comparison(RunFolder(first), RunFolder(second))
    out.result(found)
    say_comparison(out, found)
    return 0


def say_comparison(out: Output, found: Mapping[str, Any]) -> None:
    for side in "ab":
        out.say((f"{side.upper()}: ", "bold"), headline(found[side]))
    if found["differs"]:
        out.table(("Differs", "A", "B"), [[name, *map(str, pair)] for name, pair in found["differs"].items()])
    say_warnings(out, [changed_words(found)] if found["changed"] else [])
    if not found["shared_tasks"]:
        out.say("No task was scored in both.")
        return
    low, high = found["interval"]
    out.say(
        f"On the {found['shared_tasks']} tasks scored in both, B less A is {found['difference']:+.1%} "
        f"(95% interval {low:+.1%} to {high:+.1%})." + (" That may be chance." if low <= 0 <= high else "")
    )
    for name in ("improved", "regressed"):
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
