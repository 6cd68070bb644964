"""The commands and their arguments. Each imports what it needs when it runs, so that --help is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from console_app import __version__

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
sessions_app = typer.Typer(help="List, show and delete logged sessions.")
app.add_typer(sessions_app, name="sessions")

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value on stdout.")]
DeviceOption = Annotated[
    str | None,
    typer.Option(
        "--device", metavar="SERIAL|practice", help="Default: ANDROID_SERIAL, else the only phone attached."
    ),
]
SessionId = Annotated[str, typer.Argument(metavar="SESSION_ID")]


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Operate an Android phone with a vision-language model. With no command, the window opens.

    Exit codes: 0 done or passed, 1 failed, 2 bad input, 3 could not run.
    """
    if version:
        typer.echo(f"Tapdeck {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from console_app.cli.window import open_window

        open_window()


@app.command()
def devices(as_json: Json = False) -> None:
    """List the phones that can be driven."""
    from console_app.cli.devices import list_devices
    from console_app.cli.output import execute

    execute(list_devices, as_json)


@app.command()
def run(
    instruction: Annotated[str, typer.Argument(help="What to do on the phone.")],
    device: DeviceOption = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="PROFILE|literal",
            help="Default: env if API_BASE and MODEL_NAME are set, else the one last chosen in the window.",
        ),
    ] = None,
    auto: Annotated[bool, typer.Option("--auto", help="Ask only before a risky action.")] = False,
    allow_risky: Annotated[
        bool, typer.Option("--allow-risky", help="With --auto, do not ask even then.")
    ] = False,
    max_steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Default: 30.")] = None,
    as_json: Json = False,
) -> None:
    """Carry out an instruction, asking before each action."""
    from console_app.cli.output import execute
    from console_app.cli.running import run_instruction

    execute(
        lambda out: run_instruction(out, instruction, device, agent, auto, allow_risky, max_steps), as_json
    )


@app.command()
def replay(
    session: SessionId,
    device: Annotated[
        str | None,
        typer.Option(
            metavar="SERIAL|practice", help="Default: ANDROID_SERIAL, else the phone it was recorded on."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Run a session again with no model, and stop at the first difference."""
    from console_app.cli.output import execute
    from console_app.cli.running import replay_session

    execute(lambda out: replay_session(out, session, device), as_json)


@app.command()
def parse(
    file: Annotated[Path, typer.Argument(metavar="FILE.jsonl", help="Rows with dialect, sent and reply.")],
    durations: Annotated[bool, typer.Option("--durations", help="Also print an action's seconds.")] = False,
) -> None:
    """Print the action that each model reply in a file means, one JSON line a row."""
    from console_app.cli.output import execute
    from console_app.cli.parse import parse_replies

    execute(lambda out: parse_replies(out, file, durations), as_json=False)


@sessions_app.callback(invoke_without_command=True)
def sessions(context: typer.Context, as_json: Json = False) -> None:
    context.obj = as_json
    if context.invoked_subcommand is None:
        sessions_list(context)


@sessions_app.command("list")
def sessions_list(
    context: typer.Context,
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only sessions that mention these.")] = "",
    as_json: Json = False,
) -> None:
    """List sessions, newest first."""
    from console_app.cli.output import execute
    from console_app.cli.sessions import list_sessions

    execute(lambda out: list_sessions(out, search), as_json or context.obj)


@sessions_app.command("show")
def sessions_show(context: typer.Context, session: SessionId, as_json: Json = False) -> None:
    """Show a session's steps. With --json, everything but the screens."""
    from console_app.cli.output import execute
    from console_app.cli.sessions import show_session

    execute(lambda out: show_session(out, session), as_json or context.obj)


@sessions_app.command("delete")
def sessions_delete(context: typer.Context, session: SessionId, as_json: Json = False) -> None:
    """Delete a session and its pictures."""
    from console_app.cli.output import execute
    from console_app.cli.sessions import delete_session

    execute(lambda out: delete_session(out, session), as_json or context.obj)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A GBK or ASCII console cannot show every label.
    app(prog_name="tapdeck")
