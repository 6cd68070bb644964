"""Gathers accounts from sessions, trace files and folders of them."""

import asyncio
import json
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from console_app.audit.account import Account
from console_app.audit.export import VERSION, Event, session_events
from console_app.audit.mobilepilot import mobilepilot_account
from console_app.audit.own import own_account
from console_app.config.files import read_text, refuse_newer, require_shallow
from console_app.config.given_paths import is_folder, is_there, real
from console_app.errors import BadInput
from console_app.store.reader import Sessions
from tapdeck_agents.language import later, tr

_WANTED = later("Give a file from `tapdeck sessions export`, or one of MobilePilot's traces.")


async def accounts(sessions: Sessions, targets: Sequence[str], search: str | None = None) -> list[Account]:
    """`search` adds every session that mentions its words."""
    found: list[Account] = []
    files: dict[Path, Path] = {}
    matching = (
        [] if search is None else [summary.session.id for summary in reversed(await sessions.search(search))]
    )
    named = [name for target in targets for name in _sessions_of_run(Path(target)) or [target]]
    for target in dict.fromkeys([*named, *matching]):
        path = Path(target)
        if is_folder(path):
            inside = sorted(
                p for p in path.rglob("*") if p.suffix.lower() == ".jsonl" and not p.name.startswith(".")
            )
            if not inside:
                raise BadInput(tr("{path} holds no .jsonl file. {fix}", path=path, fix=tr(_WANTED)))
            files |= {real(file): file for file in inside}
        elif is_there(path) or not re.fullmatch(r"[0-9a-fA-F]{8}", target):
            files[real(path)] = path
        else:
            found.append(own_account(await session_events(sessions, target, whole=False)))
    for file in files.values():
        found += await asyncio.to_thread(read_trace, file)
    # A session may be named, and be in an export too.
    return list({run.session or id(run): run for run in reversed(found)}.values())[::-1]


def _sessions_of_run(folder: Path) -> list[str]:
    """Of every attempt, if it is a benchmark run's folder."""
    results = folder / "results.jsonl"
    if not (is_there(folder / "run.json") and is_there(results)):
        return []
    return re.findall(r'(?<!\\)"session": *"([0-9a-f]{8})"', read_text(results))


def read_trace(path: Path) -> list[Account]:
    runs: dict[str, list[Event]] = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", read_text(path)), 1):
        if line.strip():
            event = _event(path, number, line.strip().lstrip("\ufeff"))
            run = runs.setdefault(str(event.get("session") or event.get("run_id") or ""), [])
            if event["event"] == "session":  # Exported again, to the end of the same file.
                run.clear()
            run.append(event)
    if not runs:
        raise BadInput(tr("{path} is empty. {fix}", path=path, fix=tr(_WANTED)))
    try:
        return [_checked(_account(path, events)) for events in runs.values()]
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise BadInput(
            tr(
                "{path} has a missing or unexpected field ({error}). {fix}",
                path=path,
                error=error,
                fix=tr(_WANTED),
            )
        ) from None


def _checked(account: Account) -> Account:
    """The figures are copied from the file, so they may be of any type, or not finite."""
    data = json.dumps(vars(account), default=vars, allow_nan=False)
    try:
        TypeAdapter(Account).validate_python(json.loads(data))
    except ValidationError as error:
        raise ValueError(error.errors()[0]["loc"][0]) from None
    return account


def _event(path: Path, number: int, line: str) -> Event:
    require_shallow(path, line)
    try:
        event = json.loads(line)
    except ValueError:
        raise BadInput(
            tr(
                "{path}, line {line}, is not JSON. If the run was cut off there, remove the line.",
                path=path,
                line=number,
            )
        ) from None
    if not isinstance(event, dict) or not isinstance(event.get("event"), str):
        raise BadInput(
            tr("{path}, line {line}, names no event. {fix}", path=path, line=number, fix=tr(_WANTED))
        )
    return event


def _account(path: Path, events: list[Event]) -> Account:
    if events[0]["event"] == "session":
        refuse_newer(path, events[0], "format", VERSION)
        return own_account(events)
    if not any(event["event"] in ("observation", "actor_decision", "execution") for event in events):
        raise BadInput(tr("{path} holds no run. {fix}", path=path, fix=tr(_WANTED)))
    return mobilepilot_account(events, path.stem.partition("--")[0], path.name)
