"""Teaches companions from a passing run, so that flows that were written by hand can heal too."""

import asyncio
from pathlib import Path

from console_app.errors import BadInput
from console_app.flows.companion import Companion, load_companion, remember, save_companion
from console_app.flows.library import Library
from console_app.flows.recording import logged_screen
from console_app.screen.selectors import criteria
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from tapdeck_agents.actions import Press
from tapdeck_agents.language import tr

_AIMED = ("tapOn", "doubleTapOn", "longPressOn", "assertVisible")


def can_teach(session: SessionRecord) -> bool:
    own = session.case_path and not session.imported_at
    return bool(own) and session.status == "passed" and not (session.partial or session.unsaved)


async def learn_targets(sessions: Sessions, session_id: str) -> dict[Path, int]:
    """Remember the targets that no companion knows yet. Returns how many were added, by flow."""
    session = await sessions.get(session_id)
    if not can_teach(session):
        raise BadInput(tr("Only a passing run of a whole, saved case can teach its targets."))
    library = Library()
    commands = list(library.commands(await asyncio.to_thread(library.load, Path(session.case_path))))
    known = {path: load_companion(path) for path in {command.path for command in commands}}
    learnt: dict[Path, Companion] = {}
    for step in await sessions.steps(session.id, prompts=False):
        call, action = step.command, step.action
        if not call or call["name"] not in _AIMED or not criteria(call["args"]):
            continue
        if step.outcome == "performed" and isinstance(action, Press):
            point = action.x, action.y
        elif step.outcome == "passed" and step.target:
            point = step.target.element.box.centre
        else:
            continue
        # The log has only the file's name, which two sub-flows may share.
        paths = {c.path for c in commands if (c.place, c.name) == (step.place, call["name"])}
        if len(paths) != 1 or known[path := paths.pop()].about(call["args"]):
            continue
        if screen := await logged_screen(sessions, session.id, step.before):
            target = await asyncio.to_thread(remember, call["args"], screen, point)
            learnt.setdefault(path, Companion()).add(target)
    for path, new in learnt.items():
        save_companion(path, Companion([*known[path].recorded_targets, *new.recorded_targets]))
    return {path: len(new.recorded_targets) for path, new in learnt.items()}
