"""Applies the repairs that a run of a case found, once the user accepts them."""

import asyncio
import difflib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from console_app.errors import BadInput
from console_app.flows.companion import Companion, identity, load_companion, remember, save_companion
from console_app.flows.editing import FlowFile, open_flow, with_selector
from console_app.flows.parser import read_flow
from console_app.flows.recording import logged_screen
from console_app.store.reader import Sessions
from console_app.store.records import StepRecord
from tapdeck_agents.language import tr


@dataclass(frozen=True)
class Repair:
    """All the changes to one file."""

    file: FlowFile
    text: str
    companion: Companion

    @property
    def diff(self) -> list[str]:
        return list(
            difflib.unified_diff(self.file.text.splitlines(), self.text.splitlines(), lineterm="", n=1)
        )[2:]

    def apply(self) -> None:
        self.file.save(self.text)
        save_companion(self.file.path, self.companion)


async def plan_repairs(sessions: Sessions, session_id: str) -> list[Repair]:
    """Changes nothing."""
    session = await sessions.get(session_id)
    session.require_own_files()
    by_file: dict[str, dict[int, tuple[StepRecord, dict[str, Any]]]] = {}
    for step in await sessions.steps(session.id, prompts=False):
        if step.repair:
            by_file.setdefault(step.repair["path"], {})[step.repair["line"]] = step, step.repair
    if not by_file:
        raise BadInput(
            tr(
                "Session {id} found nothing to repair. Give the session of a healed or failed case.",
                id=session.id,
            )
        )
    planned = []
    for path, repairs in by_file.items():
        file = open_flow(Path(path))
        text, companion = file.text, load_companion(file.path)
        # From the bottom up, so that the lines above stay where the run saw them.
        for _, (step, repair) in sorted(repairs.items(), reverse=True):
            text = with_selector(text, _line(file.path, text, repair), repair["new"])
            if screen := await logged_screen(sessions, session.id, step.before):
                companion.add(
                    await asyncio.to_thread(remember, repair["new"], screen, tuple(repair["point"]))
                )
        flow = read_flow(file.path, text)
        if flow.problems:
            raise BadInput(
                tr(
                    "The repair would break {problem} Change it in an editor.",
                    problem=flow.problems[0].at(file.path),
                )
            )
        used = [identity(s) for c in flow.walk() for s in (c.args, *c.args.values()) if isinstance(s, dict)]
        gone = [repair["old"] for _, repair in repairs.values() if repair["old"] not in used]
        companion.recorded_targets = [
            recorded_target
            for recorded_target in companion.recorded_targets
            if recorded_target.selector not in gone
        ]
        planned.append(Repair(file, text, companion))
    return planned


def _line(path: Path, text: str, repair: dict[str, Any]) -> int:
    """Where the command is now: the file may have been edited since the run."""
    commands = [c for c in read_flow(path, text).walk() if c.name == repair["command"]]
    lines = [c.line for c in commands if identity(c.args) == repair["old"]]
    if not lines and any(identity(c.args) == identity(repair["new"]) for c in commands):
        raise BadInput(tr("{path} has this repair already. There is nothing more to do.", path=path))
    if repair["line"] in lines or len(lines) == 1:
        return int(repair["line"] if repair["line"] in lines else lines[0])
    raise BadInput(
        tr(
            "{path} has changed at line {line} since that run. Replay the case again.",
            path=path,
            line=repair["line"],
        )
    )
