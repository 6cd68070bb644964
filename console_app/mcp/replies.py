"""What a tool gives back: facts as JSON, and perhaps a picture."""

import asyncio
import base64
import io
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from console_app.flows.recording import logged_screen
from console_app.runner.screen_view import ScreenView, elements_of
from console_app.runner.stepping import StepReport, refusal
from console_app.session.results import RunResult
from console_app.session.secrets import without_spelled
from console_app.store.masking import Mask, masked_session, masked_step, masked_tree
from console_app.store.reader import Sessions
from console_app.store.records import PASSING, SessionRecord, StepRecord, failed_step
from console_app.store.status_text import claim_words, run_notes, verification_counts
from tapdeck_agents.action_json import to_json

#: Enough to read small print.
_LONGEST_SIDE = 1024
_MOST_STEPS = 60
_PICTURES: WeakKeyDictionary[ScreenView, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class ToolReply:
    """The answer to one call. It crosses the link to the window as JSON."""

    data: dict[str, Any]
    #: A JPEG in base 64.
    picture: str = ""
    #: The call itself could not be carried out.
    error: bool = False


def error_reply(message: str) -> ToolReply:
    return ToolReply({"ok": False, "error": message}, error=True)


CANCELLED = error_reply("It was cancelled.")


async def step_reply(report: StepReport, **more: object) -> ToolReply:
    screen = report.screen
    data = {
        "session": report.session,
        **more,
        "step": report.step and _step(report.step),
        "meanwhile": list(map(_step, report.missed[-_MOST_STEPS:])),
        "crashes": report.crashes,
        "ended": report.ending and _ending(report.ending),
        "app": screen.app,
        "toasts": screen.toasts,
        "no_tree": screen.no_tree,
        "elements": list(map(str, screen.elements)),
    }
    if screen not in _PICTURES:
        _PICTURES[screen] = await asyncio.to_thread(_jpeg, screen)
    return ToolReply({"ok": report.ok} | _filled(data), _PICTURES[screen])


async def session_reply(sessions: Sessions, session: SessionRecord, mask: Mask) -> ToolReply:
    """From the log, which may hold what is masked today, or what that session did not know for a secret."""
    steps = [masked_step(step, mask) for step in await sessions.steps(session.id, prompts=False)]
    session = masked_session(replace(session, instruction=without_spelled(session.instruction)), mask)
    failed = failed_step(steps, session)
    numbers = [(step.after or step.before) for step in (*steps, *filter(None, [failed]))]
    screen = await logged_screen(sessions, session.id, next(filter(None, reversed(numbers)), None))
    unpainted = False
    if screen and (logged := screen.tree) and (tree := masked_tree(logged, mask)):
        screen, unpainted = replace(screen, tree=tree), tree.elements != logged.elements
    elements = await asyncio.to_thread(elements_of, screen) if screen else []
    achieved = session.status in ("done", *PASSING) and not session.contradicted
    data = {
        "session": session.id,
        "instruction": session.instruction,
        "case": session.case_path,
        "device": session.device,
        **_ending(session),
        "verdict": session.verdict,
        "notes": list(filter(None, (claim_words(session), *run_notes(session)))),
        **verification_counts(steps),
        "failed_step": failed and failed.number,
        "steps_left_out": max(0, len(steps) - _MOST_STEPS),
        "steps": list(map(_step, steps[-_MOST_STEPS:])),
        "crashes": session.crashes,
        "device_log": session.phone_log if session.crashes or not achieved else "",
        "app": screen and screen.app,
        "on_screen": [element.words for element in elements],
    }
    picture = await asyncio.to_thread(_jpeg, ScreenView(screen, ())) if screen and not unpainted else ""
    return ToolReply({"ok": achieved and session.verdict != "failure"} | _filled(data), picture)


def _step(step: StepRecord) -> dict[str, Any]:
    refused, edited = refusal(step), step.decision == "edited"
    data = {
        "number": step.number,
        "title": step.title,
        "place": step.place,
        "outcome": "passed" if step.selector and step.outcome == "performed" else step.outcome,
        "by_hand": step.source == "hand",
        "decision": step.decision,
        "decided_by": step.decided_by,
        "edited_to": edited and step.action and to_json(step.action),
        "answer" if step.decision == "answered" else "hint": step.hint,
        "risk": step.risk,
        "note": step.note
        or step.problem
        or (refused.message if refused and step.decision == "stopped" else ""),
        "verification": step.verification if step.doubtful else "",
        "field_text": step.field_text if step.verification != "verified" else "",
        "crash": step.crash,
    }
    return _filled(data)


def _ending(result: RunResult | SessionRecord) -> dict[str, Any]:
    return _filled({name: getattr(result, name) for name in ("status", "reason", "message", "answer")})


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if value}


def _jpeg(screen: ScreenView) -> str:
    encoded = io.BytesIO()
    screen.thumbnail(_LONGEST_SIDE).save(encoded, "JPEG", quality=80)
    return base64.b64encode(encoded.getvalue()).decode()
