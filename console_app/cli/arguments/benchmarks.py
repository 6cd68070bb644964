"""The arguments of the commands for benchmarks."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from console_app.cli.arguments.shared import Instruction, Json, PersonOnly, SessionIds

if TYPE_CHECKING:
    from console_app.suites.benchmark import Benchmark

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
    runtime: Annotated[bool, typer.Option("--runtime", help="Add the guard, subgoals and recovery.")] = False,
    allow_risky: Annotated[
        bool, typer.Option("--allow-risky", help="Lift the risk rules on a phone.")
    ] = False,
    python: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Runs your agent and verifiers.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show every step.")] = False,
    as_json: Json = False,
) -> None:
    from console_app.cli.evaluating import evaluate
    from console_app.cli.output import execute
    from console_app.suites.options import Options

    options = Options(
        tuple(agent or ()), tuple(device or ()), start_index, end_index, repeat, max_steps, seed, runtime,
        allow_risky, python,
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
    from console_app.suites.contest.cases import Contest

    return Contest(folder)


@_benchmark
def graph(
    graph: Annotated[Path, typer.Argument(metavar="GRAPH.json")],
    tasks: Annotated[Path, typer.Argument(metavar="TASKS.json")],
    images: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: beside the graph.")] = None,
    root: Annotated[str | None, typer.Option(metavar="NODE", help="The home screen.")] = None,
) -> "Benchmark":
    """Run tasks on a screen graph, such as ColorBench's."""
    from console_app.suites.graph.tasks import ScreenGraph

    return ScreenGraph(graph, tasks, images, root)


@_benchmark
def appsim(
    checkout: Annotated[Path, typer.Argument(metavar="CHECKOUT")],
    task: Annotated[list[str], typer.Option(metavar="APP...", help="One or more apps, such as WECHAT.")],
    more: Annotated[list[str] | None, typer.Argument(metavar="APP", hidden=True)] = None,
    python: Path | None = None,
) -> "Benchmark":
    """Run AppSim-Bench on a phone. This executes the checkout's code, and clears the apps' data."""
    from console_app.suites.appsim.tasks import AppSim, caution

    typer.echo(f"Warning: {caution(checkout)}", err=True)
    return AppSim(checkout, [*task, *(more or ())], python)


@_benchmark
def tasks(file: Annotated[Path, typer.Argument(metavar="FILE")], python: Path | None = None) -> "Benchmark":
    """Run your own task list, in YAML or CSV. The FILE `practice` is one for the practice phone."""
    from console_app.suites.tasklist.tasks import TaskList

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
    verbose: Annotated[bool, typer.Option("--verbose", help="Show every step.")] = False,
    as_json: Json = False,
) -> None:
    """Ask an agent at each step of logged sessions, and score it against what was performed."""
    from console_app.cli.labels import evaluate_sessions
    from console_app.cli.output import execute
    from console_app.suites.labels.selection import Wanted
    from console_app.suites.options import Options

    wanted = Wanted(ids, instruction, person_only)
    options = Options(tuple(agent or ()), repeat=repeat, python=python)
    execute(lambda out: evaluate_sessions(out, wanted, options, output_dir, verbose=verbose), as_json)


@eval_app.command()
def compare(
    first: Annotated[Path, typer.Argument(metavar="RUN_A")],
    second: Annotated[Path, typer.Argument(metavar="RUN_B")],
    as_json: Json = False,
) -> None:
    """Compare two runs' folders, task by task."""
    from console_app.cli.evaluating import compare_runs
    from console_app.cli.output import execute

    execute(lambda out: compare_runs(out, first, second), as_json)
