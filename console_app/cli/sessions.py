"""`tapdeck sessions`."""

import re
from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.options import Json, SessionId
from console_app.cli.output import Output, Piece, execute, readable
from console_app.cli.terminal import agrees, attended, say_differences, say_step
from console_app.config.files import write_atomic
from console_app.config.given_paths import is_there
from console_app.errors import BadInput
from console_app.reports.events import jsonl, session_events
from console_app.session.secrets import without_secrets
from console_app.store.database import Store
from console_app.store.deletion import WHAT_GOES, what_is_left
from console_app.store.reader import KINDS, MOST_DAYS, ORDERS, RESULTS, Order, SessionFilter, Sessions
from console_app.store.records import SessionRecord
from console_app.store.rows import session_data, step_data
from console_app.store.status_text import (
    claim_words,
    clock_words,
    event_words,
    run_notes,
    session_state,
    session_title,
    started,
    video_words,
)
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr_count

app = typer.Typer()
sessions_app = typer.Typer(help="List, show, export, import, rename, judge and delete logged sessions.")
app.add_typer(sessions_app, name="sessions")

#: Each with the suffix that its file must have, if it cannot go to stdout.
_FORMATS = {"jsonl": "", "bundle": ".zip", "video": ".mp4", "steps": "", "flow": ".yaml"}

Search = Annotated[str, typer.Option(metavar="WORDS", help="Only sessions that mention these.")]
OlderThan = Annotated[str | None, typer.Option(metavar="AGE", help="Such as 12h, 30d or 8w.")]
Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help="run, recording, replay, case, exploration or inference."),
]
Results = Annotated[
    list[str] | None, typer.Option("--result", metavar="STATUS", help="Such as passed, failed or stopped.")
]
Devices = Annotated[list[str] | None, typer.Option("--device", metavar="SERIAL", help="Only this phone's.")]
Limit = Annotated[
    int, typer.Option(min=0, max=10**9, metavar="N", help="Sessions on a page; 0 for all. Default: 50.")
]
PageOption = Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="Page 1 has the newest.")]


@sessions_app.callback(invoke_without_command=True)
def sessions(context: typer.Context, limit: Limit = 50, page: PageOption = 1, as_json: Json = False) -> None:
    context.obj = as_json
    if context.invoked_subcommand is None:
        sessions_list(context, limit=limit, page=page)


@sessions_app.command("list")
def sessions_list(
    context: typer.Context,
    search: Search = "",
    older_than: OlderThan = None,
    kinds: Kinds = None,
    results: Results = None,
    devices: Devices = None,
    sort: Annotated[str, typer.Option(metavar="KEY", help=f"One of: {', '.join(ORDERS)}.")] = "started",
    reverse: Annotated[bool, typer.Option("--reverse", help="Sort the other way round.")] = False,
    limit: Limit = 50,
    page: PageOption = 1,
    as_json: Json = False,
) -> None:
    """List sessions, newest first."""
    execute(
        lambda out: list_sessions(
            out, search, read_filter(older_than, kinds, results, devices), _order(sort, reverse), limit, page
        ),
        as_json or context.obj,
    )


@sessions_app.command("size")
def sessions_size(context: typer.Context, as_json: Json = False) -> None:
    """Show where the log is, and how large."""
    execute(show_size, as_json or context.obj)


@sessions_app.command("show")
def sessions_show(context: typer.Context, session: SessionId, as_json: Json = False) -> None:
    """Show a session's steps. With --json, everything but the screens."""
    execute(lambda out: show_session(out, session), as_json or context.obj)


@sessions_app.command("delete")
def sessions_delete(
    context: typer.Context,
    session: Annotated[str | None, typer.Argument(metavar="[SESSION_ID]")] = None,
    search: Search = "",
    older_than: OlderThan = None,
    kinds: Kinds = None,
    results: Results = None,
    devices: Devices = None,
    everything: Annotated[bool, typer.Option("--all", help="Every session that has ended.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before deleting in bulk.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a session, or all that fit the options. Their replays keep only their results."""
    execute(
        lambda out: delete_sessions(
            out,
            session,
            search,
            read_filter(older_than, kinds, results, devices),
            everything=everything,
            yes=yes,
        ),
        as_json or context.obj,
    )


@sessions_app.command("export")
def sessions_export(
    session: SessionId,
    kind: Annotated[str, typer.Option("--format", metavar="|".join(_FORMATS))] = "jsonl",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="For jsonl and steps, the default is stdout."),
    ] = None,
) -> None:
    """Write a session's events, a bundle to send, its video, or its steps to reproduce as words or a flow."""
    execute(lambda out: export_session(out, readable(session), kind.lower(), output), as_json=False)


@sessions_app.command("import")
def sessions_import(
    context: typer.Context, bundle: Annotated[Path, typer.Argument(metavar="FILE.zip")], as_json: Json = False
) -> None:
    """Add a bundle's session to the log, under the same id."""
    execute(lambda out: import_session(out, bundle), as_json or context.obj)


@sessions_app.command("rename")
def sessions_rename(
    context: typer.Context,
    session: SessionId,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    as_json: Json = False,
) -> None:
    """Give a session a name to be listed and found by. An empty one takes it back."""
    execute(lambda out: rename_session(out, session, name), as_json or context.obj)


@sessions_app.command("judge")
def sessions_judge(
    context: typer.Context,
    session: SessionId,
    verdict: Annotated[str, typer.Argument(metavar="success|failure|none")],
    by: Annotated[str, typer.Option(metavar="NAME", help="Who says so.")] = "operator",
    as_json: Json = False,
) -> None:
    """Say whether the task was really achieved, whatever the model claimed."""
    execute(lambda out: judge_session(out, session, verdict, by), as_json or context.obj)


@sessions_app.command("strike")
def sessions_strike(
    context: typer.Context,
    session: SessionId,
    steps: Annotated[list[int], typer.Argument(metavar="STEP...")],
    undo: Annotated[bool, typer.Option("--undo", help="Put the steps back.")] = False,
    as_json: Json = False,
) -> None:
    """Strike steps out. They stay in the log, and go into no replay, case, memory or dataset."""
    execute(lambda out: strike_steps(out, session, steps, undo=undo), as_json or context.obj)


_AGE_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


def read_filter(
    older_than: str | None, kinds: list[str] | None, results: list[str] | None, devices: list[str] | None
) -> SessionFilter:
    age = None
    if older_than is not None:
        found = re.fullmatch(r"(\d{1,6}) ?([hdw]?)", older_than.strip().lower(), re.ASCII)
        age = int(found[1]) * _AGE_UNITS[found[2] or "d"] if found else None
        if age is None or age.days > MOST_DAYS:
            raise BadInput(
                f"--older-than {quoted(readable(older_than))} is not an age. Give hours, days or weeks, such "
                "as 12h, 30d or 8w."
            )
    return SessionFilter(
        age,
        _choices("--kind", kinds, KINDS),
        _choices("--result", results, RESULTS),
        tuple(map(readable, devices or ())),
    )


def _order(key: str, reverse: bool) -> Order:
    if (by := key.strip().lower()) not in ORDERS:
        raise BadInput(f"--sort {quoted(readable(key))} is not known. Give one of: {', '.join(ORDERS)}.")
    return Order(by, Order.usual(by).descending != reverse)


def _choices(option: str, given: list[str] | None, known: Sequence[str]) -> tuple[str, ...]:
    chosen = tuple(word.strip().lower() for text in given or () for word in readable(text).split(","))
    for word in chosen:
        if word not in known:
            raise BadInput(f"{option} {quoted(word)} is not known. Give any of: {', '.join(known)}.")
    return chosen


async def list_sessions(
    out: Output, search: str, only: SessionFilter, order: Order, limit: int, page: int
) -> int:
    """A `limit` of 0 is none."""
    skipped = limit * (page - 1)
    with closing(Store()) as store:
        found = await Sessions(store).search(
            readable(search), limit + 1 if limit else -1, skipped, only, order
        )
        size = await Sessions(store).size()
    more, found = 0 < limit < len(found), found[: limit or None]
    out.result([{**_data(summary.session), "steps": summary.steps} for summary in found])
    if found and not out.as_json:
        rows: list[list[Piece]] = [
            [s.session.id, started(s.session), _state(s.session), str(s.steps), session_title(s.session)]
            for s in found
        ]
        out.table(("Session", "Started", "Status", "Steps", "Instruction"), rows)
    if not size.sessions:
        out.say("No sessions yet. Start one with `tapdeck run`.")
    elif not found:
        out.say(f"Page {page} is past the end." if skipped else "No session matches.")
    elif more:
        shown = f"These are {skipped + 1} to {skipped + len(found)}."
        out.say((f"{shown} --page {page + 1} has {'older ones' if order == Order() else 'more'}.", "neutral"))
    out.say((size.words, "neutral"))
    return 0


async def show_size(out: Output) -> int:
    with closing(Store()) as store:
        size = await Sessions(store).size()
    out.result({"path": str(store.path), **vars(size)})
    out.say(size.words, (f"\n{store.path}", "neutral"))
    return 0


async def show_session(out: Output, session_id: str) -> int:
    with closing(Store()) as store:
        session = await Sessions(store).get(readable(session_id))
        steps = await Sessions(store).steps(session.id)
        events = await Sessions(store).events(session.id)
    out.result({**_data(session), "steps": list(map(step_data, steps)), "events": list(map(vars, events))})
    if not out.as_json:
        by = (
            f"replay of {session.replay_of}"
            if session.replay_of
            else session.case_path or session.model or session.agent or "by hand"
        )
        for title in filter(None, (session.name, session.instruction)):
            out.say((title, "bold"))
        out.say((f"Session {session.id} · {started(session)} · {session.device_name} · {by}", "neutral"))
        for number in range(len(steps) + 1):
            if number:
                say_step(out, steps[number - 1], live=session.status == "running")
            for words in filter(None, (event_words(event) for event in events if event.step == number)):
                out.say((f"     {words}", "hand"))
        out.say(_state(session), f". {session.message or session.answer}".rstrip())
        say_differences(out, session)
        verdict = f"Judged a {session.verdict} by {session.verdict_by}." if session.verdict else ""
        video = (
            session.video
            and f"It has a video of {clock_words(session.video['seconds'])}. {video_words(session)}"
        )
        log = session.phone_log if session.crashes or session.status in ("failed", "could_not_run") else ""
        for text in (*run_notes(session), claim_words(session), verdict, video, *session.crashes, log):
            if text:
                out.say("\n", (text, "neutral"))
    return 0


async def export_session(out: Output, session_id: str, kind: str, path: Path | None) -> int:
    # Listing sessions need not wait for these.
    from console_app.bundles.reproduction import export_flow, steps_to_reproduce
    from console_app.bundles.writing import export_bundle

    if kind not in _FORMATS:
        raise BadInput(f"There is no format {readable(kind)}. Give --format one of: {', '.join(_FORMATS)}.")
    if (suffix := _FORMATS[kind]) and (path is None or path.suffix.lower() != suffix):
        raise BadInput(f"--format {kind} writes a file. Add --output FILE{suffix}.")
    if path and kind == "flow" and is_there(path):
        raise BadInput(f"{path} exists, and may be a case. Choose another name.")
    with closing(Store()) as store:
        sessions, notes = Sessions(store), []
        if path and kind == "bundle":
            notes = await export_bundle(sessions, session_id, path)
        elif path and kind == "flow":
            notes = await export_flow(sessions, session_id, path)
        elif path and kind == "video":
            write_atomic(path, await sessions.video(session_id), private=False)
            notes = [video_words(await sessions.get(session_id))]
        else:
            text = (
                await steps_to_reproduce(sessions, session_id)
                if kind == "steps"
                else jsonl(await session_events(sessions, session_id))
            )
            if path:
                write_atomic(path, text.encode())
            elif kind == "steps":
                out.say(text, end="")
            else:
                out.verbatim(text)
            return 0
    out.say(" ".join([f"Saved {path}.", *notes]).strip())
    return 0


async def import_session(out: Output, path: Path) -> int:
    from console_app.bundles.reading import import_bundle

    with closing(Store()) as store:
        imported = await import_bundle(Sessions(store), path)
    session = imported.session
    out.result({"session": session.id, "status": session.status, "new": imported.new})
    out.say(
        f"Imported session {session.id}" if imported.new else f"The log already has session {session.id}",
        f": {session_title(session)}",
    )
    return 0


async def rename_session(out: Output, session_id: str, name: str) -> int:
    with closing(Store()) as store:
        session = await Sessions(store).rename(readable(session_id), await without_secrets(readable(name)))
    out.result({"session": session.id, "name": session.name})
    out.say(f"Session {session.id} is listed as: {session_title(session)}")
    return 0


async def judge_session(out: Output, session_id: str, verdict: str, by: str) -> int:
    if verdict.lower() not in ("success", "failure", "none"):
        raise BadInput(f"{verdict} is not a verdict. Give success, failure or none.")
    with closing(Store()) as store:
        session = await Sessions(store).judge(
            readable(session_id), verdict.lower().replace("none", ""), readable(by)
        )
    out.result({"session": session.id, "status": session.status, "verdict": session.verdict})
    out.say(
        f"Session {session.id} is judged a {session.verdict}."
        if session.verdict
        else "The verdict is taken back."
    )
    return 0


async def strike_steps(out: Output, session_id: str, numbers: list[int], *, undo: bool) -> int:
    with closing(Store()) as store:
        session = await Sessions(store).get(readable(session_id))
        await Sessions(store).strike(session.id, numbers, out=not undo)
        struck = [s.number for s in await Sessions(store).steps(session.id, prompts=False) if s.struck_out]
    out.result({"session": session.id, "struck_out": struck})
    out.say(f"Struck out: {', '.join(map(str, struck))}." if struck else "No step is struck out.")
    return 0


async def delete_sessions(
    out: Output, session_id: str | None, search: str, only: SessionFilter, *, everything: bool, yes: bool
) -> int:
    filtered = bool(search.strip()) or only != SessionFilter()
    if [session_id is not None, filtered, everything].count(True) != 1:
        raise BadInput(
            "Say what to delete in one way: by a session's id, by --older-than, --kind, --result, --device "
            "and --search, or by --all."
        )
    with closing(Store()) as store:
        sessions = Sessions(store)
        if session_id is not None:
            deletion = await sessions.delete(readable(session_id))
        else:
            chosen = await sessions.ended(readable(search), only)
            if chosen and not yes and not await _confirmed(out, len(chosen)):
                out.result({"session": None, "status": "stopped", "message": "Nothing was deleted."})
                out.say("Nothing was deleted.")
                return 1
            deletion = await sessions.delete_many(chosen)
        size = await sessions.size()
    one = deletion.deleted[0] if session_id is not None else None
    out.result({"session": one, "status": "deleted", **vars(deletion)})
    out.say(f"Deleted session {one}." if one else f"Deleted {_counted(len(deletion.deleted))}.")
    for sentence in what_is_left(deletion):
        out.say((sentence, "edited"))
    out.say((size.words, "neutral"))
    return 0


async def _confirmed(out: Output, count: int) -> bool:
    if not attended():
        raise BadInput(f"That would delete {_counted(count)}, and there is nobody to ask. Add --yes.")
    out.say(WHAT_GOES)
    return await agrees(out, f"Delete {_counted(count)}?")


def _counted(count: int) -> str:
    return tr_count(count, "{n} session", "{n} sessions")


def _data(session: SessionRecord) -> dict[str, object]:
    return {"session": session.id} | {k: v for k, v in session_data(session).items() if k != "start_state"}


def _state(session: SessionRecord) -> Piece:
    tone, words = session_state(session)
    return words, tone
