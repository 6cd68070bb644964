"""Gathers accounts from sessions, trace files and folders of them."""

import asyncio
import json
import re
from collections.abc import Sequence
from pathlib import Path

from console_app.audit.account import Account
from console_app.audit.export import VERSION, Event, session_events
from console_app.audit.mobilepilot import mobilepilot_account
from console_app.audit.own import own_account
from console_app.config.files import read_text
from console_app.errors import BadInput
from console_app.store.reader import Sessions

_WANTED = "Give a file from `tapdeck sessions export`, or one of MobilePilot's traces."


async def accounts(sessions: Sessions, targets: Sequence[str], search: str | None = None) -> list[Account]:
    """`search` adds every session that mentions its words."""
    found = []
    matching = (
        [] if search is None else [summary.session.id for summary in reversed(await sessions.search(search))]
    )
    for target in dict.fromkeys([*targets, *matching]):
        path = Path(target)
        if path.is_dir():
            files = sorted(
                p for p in path.rglob("*") if p.suffix.lower() == ".jsonl" and not p.name.startswith(".")
            )
            if not files:
                raise BadInput(f"{path} holds no .jsonl file. {_WANTED}")
            for file in files:
                found += await asyncio.to_thread(read_trace, file)
        elif path.exists() or not re.fullmatch(r"[0-9a-fA-F]{8}", target):
            found += await asyncio.to_thread(read_trace, path)
        else:
            found.append(own_account(await session_events(sessions, target, whole=False)))
    return found


def read_trace(path: Path) -> list[Account]:
    runs: dict[str, list[Event]] = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", read_text(path)), 1):
        if line.strip():
            event = _event(path, number, line.strip().lstrip("\ufeff"))
            runs.setdefault(str(event.get("session") or event.get("run_id") or ""), []).append(event)
    if not runs:
        raise BadInput(f"{path} is empty. {_WANTED}")
    try:
        return [_account(path, events) for events in runs.values()]
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise BadInput(f"{path} has a missing or unexpected field ({error}). {_WANTED}") from None


def _event(path: Path, number: int, line: str) -> Event:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        raise BadInput(
            f"{path}, line {number}, is not JSON. If the run was cut off there, remove the line."
        ) from None
    if not isinstance(event, dict) or not isinstance(event.get("event"), str):
        raise BadInput(f"{path}, line {number}, names no event. {_WANTED}")
    return event


def _account(path: Path, events: list[Event]) -> Account:
    if events[0]["event"] == "session":
        if events[0]["format"] > VERSION:
            raise BadInput(f"{path} was written by a newer Tapdeck. Update Tapdeck.")
        return own_account(events)
    if not any(event["event"] in ("observation", "actor_decision", "execution") for event in events):
        raise BadInput(f"{path} holds no run. {_WANTED}")
    return mobilepilot_account(events, path.stem.partition("--")[0], path.name)
