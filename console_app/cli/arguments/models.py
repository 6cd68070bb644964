"""The arguments of the commands for models."""

from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.arguments.shared import Json

app = typer.Typer()
models_app = typer.Typer(help="List, add, test and remove model profiles.")
app.add_typer(models_app, name="models")


@models_app.callback(invoke_without_command=True)
def models(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        from console_app.cli.models import list_models
        from console_app.cli.output import execute

        execute(list_models, as_json)


@models_app.command("add")
def models_add(
    name: str,
    provider: Annotated[str | None, typer.Option(metavar="P", help="Start from a ready profile.")] = None,
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="FIELD=VALUE")] = None,
) -> None:
    """Add a profile, or change the one of that name. At a terminal, the key is asked for."""
    from console_app.cli.models import add_model
    from console_app.cli.output import execute

    execute(lambda out: add_model(out, name, provider, changes or []), as_json=False)


@models_app.command("test")
def models_test(name: Annotated[str | None, typer.Argument()] = None) -> None:
    """Show the model the practice phone, and say what came back."""
    from console_app.cli.models import test_model
    from console_app.cli.output import execute

    execute(lambda out: test_model(out, name), as_json=False)


@models_app.command("remove")
def models_remove(name: str) -> None:
    """Remove a profile and its key."""
    from console_app.cli.models import remove_model
    from console_app.cli.output import execute

    execute(lambda out: remove_model(out, name), as_json=False)


@app.command()
def calibrate(
    agent: Annotated[str | None, typer.Option(metavar="PROFILE")] = None,
    pictures: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Draw where it pointed.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Save the space that fits in the profile.")] = False,
    as_json: Json = False,
) -> None:
    """Show a model known targets, and name the coordinate space that fits its answers."""
    from console_app.cli.models import calibrate_model
    from console_app.cli.output import execute

    execute(lambda out: calibrate_model(out, agent, pictures, apply=apply), as_json)


@app.command()
def parse(
    file: Annotated[Path, typer.Argument(metavar="FILE.jsonl", help="Rows with dialect, sent and reply.")],
    durations: Annotated[bool, typer.Option("--durations", help="Also print an action's seconds.")] = False,
) -> None:
    """Print the action that each model reply in a file means, one JSON line a row."""
    from console_app.cli.output import execute
    from console_app.cli.parse import parse_replies

    execute(lambda out: parse_replies(out, file, durations), as_json=False)
