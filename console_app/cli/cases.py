"""`tapdeck save`, `tapdeck check`, `tapdeck repair` and `tapdeck secrets`."""

import getpass
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.options import Json, SessionId
from console_app.cli.output import Output, execute, readable
from console_app.cli.terminal import agrees, attended, read_line
from console_app.config.secret_store import forget_secret, save_secret
from console_app.errors import BadInput
from console_app.flows import values
from console_app.flows.checking import check_paths
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.status_text import counted

app = typer.Typer()
secrets_app = typer.Typer(
    help="Keep the values of cases' secrets in the system keyring.", no_args_is_help=True
)
app.add_typer(secrets_app, name="secrets")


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
    drop_detours: Annotated[
        bool, typer.Option("--drop-detours", help="Leave out steps that only came back to the same screen.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    trial: Annotated[bool, typer.Option("--trial", help="Then replay it, without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Save a session as a case: a Maestro flow, and a companion for healing."""
    execute(
        lambda out: save_case(
            out,
            session,
            path,
            clear_state=clear_state,
            app=package,
            checks=checks or [],
            drop_detours=drop_detours,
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
    execute(lambda out: check_flows(out, paths), as_json)


@app.command()
def repair(
    session: SessionId,
    accept: Annotated[bool, typer.Option("--accept", help="Write it without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Show the repair that a run of a case found, and write it if you accept."""
    execute(lambda out: repair_case(out, session, accept=accept), as_json)


@secrets_app.command("set")
def secrets_set(name: str) -> None:
    """Store a secret. Its value is asked for, or read from a pipe."""
    execute(lambda out: set_secret(out, name), as_json=False)


@secrets_app.command("delete")
def secrets_delete(name: str) -> None:
    """Remove a secret."""
    execute(lambda out: delete_secret(out, name), as_json=False)


async def check_flows(out: Output, paths: list[Path]) -> int:
    files = await check_paths(paths)
    out.result(
        [
            {
                "path": str(f.path),
                "ok": not f.problems,
                "problems": list(map(asdict, f.problems)),
                "notes": list(map(asdict, f.notes)),
            }
            for f in files
        ]
    )
    sound = sum(not file.problems for file in files)
    if not out.as_json:
        for file in files:
            for label, found in ((("Problem: ", "bad"), file.problems), (("Note: ", "edited"), file.notes)):
                for problem in found:
                    out.say(label, problem.at(file.path))
        out.say(
            (f"{sound} of {counted(len(files), 'file')} can run.", "good" if sound == len(files) else "bad")
        )
    return 0 if sound == len(files) else 2


async def save_case(
    out: Output,
    session_id: str,
    path: Path,
    *,
    clear_state: bool,
    app: str,
    checks: list[str],
    force: bool,
    trial: bool,
    drop_detours: bool = False,
) -> int:
    from console_app.cli.replay import Request, run_replay
    from console_app.flows.companion import companion_path
    from console_app.flows.recording import detours, load_recording
    from console_app.flows.saving import check_destination, make_case, write_case

    check_destination(path, overwrite=force)
    with closing(Store()) as store:
        sessions = Sessions(store)
        recording = await load_recording(sessions, readable(session_id))
        needless = await detours(recording, sessions)
        recording = recording.without(needless if drop_detours else ())
        case = await make_case(
            recording, sessions, clear_state=clear_state, app=app, checks=list(map(readable, checks))
        )
    write_case(path, case)
    out.say(("Saved", "good"), f" {path}. Commit {companion_path(path).name} with it, for healing.")
    if needless:
        advice = "They are left out." if drop_detours else "--drop-detours leaves them out."
        out.say(f"Steps {', '.join(map(str, needless))} only came back to the same screen. {advice}")
    for warning in case.warnings:
        out.say((warning, "edited"))
    for name in case.secrets:
        out.say(f"It needs the secret {name}, from the environment or `tapdeck secrets set {name}`.")
    device = recording.session.device
    if trial or (attended() and not out.as_json and await agrees(out, "Replay it now, as a trial?")):
        return await run_replay(out, Request([str(path)], [device]))
    out.say((f"Try it with: tapdeck replay {path} --device {device}", "neutral"))
    out.result(
        {
            "session": recording.session.id,
            "status": "saved",
            "path": str(path),
            "warnings": case.warnings,
            "secrets": case.secrets,
        }
    )
    return 0


async def repair_case(out: Output, session_id: str, *, accept: bool) -> int:
    from console_app.flows.repairs import plan_repairs

    with closing(Store()) as store:
        repairs = await plan_repairs(Sessions(store), readable(session_id))
    for repair in repairs:
        out.say((str(repair.file.path), "bold"))
        for line in repair.diff:
            out.say((line, {"+": "good", "-": "bad"}.get(line[0], "neutral")))
    accept = accept or (attended() and await agrees(out, "Accept this repair?"))
    for repair in repairs if accept else ():
        repair.apply()
    out.say("Repaired." if accept else "Nothing was changed. Pass --accept to write it.")
    files = [{"path": str(repair.file.path), "diff": repair.diff} for repair in repairs]
    out.result({"session": session_id, "status": "repaired" if accept else "proposed", "files": files})
    return 0


async def set_secret(out: Output, name: str) -> int:
    """The value is never an argument, which would stay in the shell's history."""
    try:
        values.name(name)
        value = (
            getpass.getpass(f"Value of {name}: ") if attended() else await read_line(out, "", strip="\r\n")
        )
    except ValueError as error:
        raise BadInput(f"A secret's name {error}.") from None
    except EOFError:
        value = ""
    if not value:
        raise BadInput("The value is empty. Type it at the prompt, or pipe it in.")
    save_secret(name, value)
    out.say(f"{name} is in the system keyring.")
    return 0


async def delete_secret(out: Output, name: str) -> int:
    forget_secret(name)
    out.say(f"{name} is no longer in the system keyring.")
    return 0
