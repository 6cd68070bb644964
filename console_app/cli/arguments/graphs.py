"""The arguments of `tapdeck graph`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from console_app.cli.arguments.shared import DeviceOption, Json

app = typer.Typer()
graph_app = typer.Typer(help="Make a screen graph, to score agents with no phone.", no_args_is_help=True)
app.add_typer(graph_app, name="graph")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The graph's folder.")]
Screens = Annotated[list[str], typer.Argument(metavar="SCREEN...", help="File names, or their numbers.")]
Agent = Annotated[str | None, typer.Option(metavar="PROFILE|literal", help="literal asks no model.")]


@graph_app.command()
def build(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Sessions, trajectory folders, CSVs or graphs.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A graph in it is added to.")],
    agent: Agent = None,
    rows: Annotated[
        Literal["source", "target"] | None, typer.Option(help="What a CSV's rows are. Default: as it seems.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Merge sessions and trajectories into a graph with pictures and tasks."""
    from console_app.cli import graphs
    from console_app.cli.output import execute

    execute(lambda out: graphs.build(out, sources, output, agent, rows or ""), as_json)


@graph_app.command()
def explore(
    app: Annotated[str, typer.Argument(metavar="APP", help="Its name or its package.")],
    max_depth: Annotated[int, typer.Option(min=1, metavar="N", help="Actions from its first screen.")] = 3,
    max_trajectories: Annotated[int, typer.Option(min=1, metavar="N", help="Actions to try.")] = 50,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="Build the graph here as well.")
    ] = None,
    device: DeviceOption = None,
    agent: Agent = None,
    clear: Annotated[bool, typer.Option("--clear", help="Erase the app's data at each start.")] = False,
    allow_risky: Annotated[bool, typer.Option("--allow-risky", help="Tap risky controls too.")] = False,
    allow_blind: Annotated[
        bool, typer.Option("--allow-blind", help="Tap where there is no UI tree.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Try an app's controls breadth-first, in a session that a graph can be built from."""
    from console_app.cli import graphs
    from console_app.cli.output import execute
    from console_app.suites.mapping.explorer import Limits

    limits = Limits(max_depth, max_trajectories, clear, allow_risky, allow_blind)
    execute(lambda out: graphs.explore(out, app, limits, device, agent, output), as_json)


@graph_app.command()
def infer(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="With query.txt and the screenshots.")],
    agent: Agent = None,
    auto: Annotated[bool, typer.Option("--auto", help="Accept the model's actions without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Find the action between each pair of screenshots, and write them as a trajectory."""
    from console_app.cli import graphs
    from console_app.cli.output import execute

    execute(lambda out: graphs.infer(out, folder, agent, auto), as_json)


@graph_app.command()
def show(folder: Folder, as_json: Json = False) -> None:
    """List a graph's screens and tasks."""
    from console_app.cli import graphs
    from console_app.cli.output import execute

    execute(lambda out: graphs.show(out, folder), as_json)


@graph_app.command()
def mark(
    folder: Folder,
    screens: Screens,
    task: Annotated[str, typer.Option(metavar="ID|INSTRUCTION", help="A new instruction makes a task.")],
    capability: Annotated[str, typer.Option(metavar="NAME", help="Such as search or pay.")] = "others",
    remove: Annotated[bool, typer.Option("--remove", help="Take the milestone away instead.")] = False,
    as_json: Json = False,
) -> None:
    """Make a milestone of a task, which any one of these screens hits."""
    from console_app.cli import graphs
    from console_app.cli.output import execute

    execute(lambda out: graphs.mark(out, folder, screens, task, capability, remove), as_json)


@graph_app.command()
def merge(folder: Folder, screens: Screens, as_json: Json = False) -> None:
    """Make these screens one, with the picture of the first."""
    from console_app.cli import graphs
    from console_app.cli.output import execute

    execute(lambda out: graphs.change(out, folder, screens, lambda atlas, names: atlas.merge(names)), as_json)


@graph_app.command()
def split(folder: Folder, screens: Screens, as_json: Json = False) -> None:
    """Make these pictures of one screen a screen of their own."""
    from console_app.cli import graphs
    from console_app.cli.output import execute

    execute(lambda out: graphs.change(out, folder, screens, lambda atlas, names: atlas.split(names)), as_json)
