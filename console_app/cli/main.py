"""The commands and their arguments. Each imports what it needs when it runs, so that --help is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from console_app.version import __version__

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
sessions_app = typer.Typer(help="List, show and delete logged sessions.")
app.add_typer(sessions_app, name="sessions")
secrets_app = typer.Typer(
    help="Keep the values of cases' secrets in the system keyring.", no_args_is_help=True
)
app.add_typer(secrets_app, name="secrets")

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
    targets: Annotated[
        list[str], typer.Argument(metavar="PATH|SESSION_ID...", help="Cases, folders of them, or sessions.")
    ],
    device: Annotated[
        list[str] | None,
        typer.Option(metavar="SERIAL|practice", help="Repeat it to share the cases among several phones."),
    ] = None,
    heal: Annotated[
        bool, typer.Option("--heal", help="Use a healed target instead of only suggesting it.")
    ] = False,
    install: Annotated[
        Path | None, typer.Option(metavar="APK", help="Install this on each phone first.")
    ] = None,
    env: Annotated[
        list[str] | None, typer.Option("--env", "-e", metavar="K=V", help="Set a variable.")
    ] = None,
    tag: Annotated[
        list[str] | None, typer.Option(metavar="T", help="Only cases with one of these tags.")
    ] = None,
    shard: Annotated[str, typer.Option(metavar="I/N", help="Only every Nth case, from the Ith.")] = "1/1",
    retries: Annotated[
        int, typer.Option(min=0, metavar="N", help="Run a case again if it does not pass.")
    ] = 0,
    agent: Annotated[
        str | None, typer.Option(metavar="PROFILE", help="For runAgent and assertWithAI.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report with pictures.")] = None,
    as_json: Json = False,
) -> None:
    """Run cases or logged sessions, with no model."""
    from console_app.cli import replaying
    from console_app.cli.output import execute

    request = replaying.Request(
        targets, device or [], heal, install, env or [], tag or [], shard, retries, agent, junit, html
    )
    execute(lambda out: replaying.replay(out, request), as_json)


@app.command()
def save(
    session: SessionId,
    path: Annotated[Path, typer.Argument(metavar="CASE.yaml")],
    clear_state: Annotated[
        bool, typer.Option("--clear-state", help="Begin by erasing the app's data.")
    ] = False,
    checks: Annotated[
        list[str] | None,
        typer.Option("--check", metavar="TEXT", help="End by checking that this is visible."),
    ] = None,
    package: Annotated[
        str, typer.Option("--app", metavar="PACKAGE", help="Default: the first app used.")
    ] = "",
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    trial: Annotated[bool, typer.Option("--trial", help="Then replay it, without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Save a session as a case: a Maestro flow, and a companion for healing."""
    from console_app.cli.cases import save_case
    from console_app.cli.output import execute

    execute(
        lambda out: save_case(
            out,
            session,
            path,
            clear_state=clear_state,
            app=package,
            checks=checks or [],
            force=force,
            trial=trial,
        ),
        as_json,
    )


@app.command()
def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False)], as_json: Json = False
) -> None:
    """Say what would keep flows from running. It needs no phone."""
    from console_app.cli.cases import check_flows
    from console_app.cli.output import execute

    execute(lambda out: check_flows(out, paths), as_json)


@app.command()
def repair(
    session: SessionId,
    accept: Annotated[bool, typer.Option("--accept", help="Write it without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Show the repair that a run of a case found, and write it if you accept."""
    from console_app.cli.cases import repair_case
    from console_app.cli.output import execute

    execute(lambda out: repair_case(out, session, accept=accept), as_json)


@secrets_app.command("set")
def secrets_set(name: str) -> None:
    """Store a secret. Its value is asked for, or read from a pipe."""
    from console_app.cli.output import execute
    from console_app.cli.secrets import set_secret

    execute(lambda out: set_secret(out, name), as_json=False)


@secrets_app.command("delete")
def secrets_delete(name: str) -> None:
    """Remove a secret."""
    from console_app.cli.output import execute
    from console_app.cli.secrets import delete_secret

    execute(lambda out: delete_secret(out, name), as_json=False)


@app.command()
def parse(
    file: Annotated[Path, typer.Argument(metavar="FILE.jsonl", help="Rows with dialect, sent and reply.")],
    durations: Annotated[bool, typer.Option("--durations", help="Also print an action's seconds.")] = False,
) -> None:
    """Print the action that each model reply in a file means, one JSON line a row."""
    from console_app.cli.output import execute
    from console_app.cli.parse import parse_replies

    execute(lambda out: parse_replies(out, file, durations), as_json=False)


@app.command()
def selftest(as_json: Json = False) -> None:
    """Check that this installation is whole. It uses no phone, network or data of yours."""
    from console_app.cli.selftest import run_selftest

    raise typer.Exit(run_selftest(as_json))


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
