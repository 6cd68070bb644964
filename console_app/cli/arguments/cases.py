"""The arguments of the commands for cases and their secrets."""

from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.arguments.shared import Json, SessionId

app = typer.Typer()
secrets_app = typer.Typer(
    help="Keep the values of cases' secrets in the system keyring.", no_args_is_help=True
)
app.add_typer(secrets_app, name="secrets")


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
