"""How to do again what a session did: in words for a bug report, and as a flow."""

import asyncio
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from console_app.bundles import layout
from console_app.bundles.shareable import Shareable
from console_app.errors import BadInput
from console_app.flows.codegen import FlowGenerator, NewCase
from console_app.flows.commands.text import RANDOM
from console_app.flows.grammar import COMMANDS
from console_app.flows.parser import read_flow
from console_app.flows.recording import load_recording, logged_screen
from console_app.flows.saving import make_case, write_case
from console_app.flows.writing import command_text, comment, mapping_text, written
from console_app.screen.selector_generator import text_pattern
from console_app.session.secrets import names_in, placeholder
from console_app.store.reader import Sessions
from console_app.store.records import PASSING, FlowCommand, SessionRecord, StepRecord, failed_step, step_times
from console_app.store.status_text import clock_words, difference_words, session_state, session_title, started
from tapdeck_agents.actions import Done, Fail, Type
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

#: The steps inside these are logged one by one, or their effect is in the values that were filled in.
_SPELLED_OUT = ("runFlow", "retry", "repeat", "runAgent", "runScript", "evalScript")
#: These need a file or a script that stays with the case.
_NEEDS_FILES = ("assertScreenshot", "addMedia", "assertTrue")
#: Their values are text, whatever they look like.
_TEXTS = ("text", "id", "label", "path", "link", "message", "key")
_PLAIN_VALUE = re.compile(r"true|false|-?(0|[1-9]\d{0,14})(\.\d{1,9})?", re.ASCII)


async def steps_to_reproduce(log: Sessions, session_id: str) -> str:
    """Plain text, which also reads well as Markdown."""
    sessions = await Shareable.of(log, session_id)
    session = await sessions.get(session_id)
    steps = await sessions.steps(session.id, prompts=False)
    failure, times = failed_step(steps, session), step_times(session.video, steps) if session.video else {}
    about = {
        tr("Phone"): session.device_name,
        tr("App"): f"{session.app} {session.app_version}".strip(),
        tr("Started"): started(session),
        tr("Session"): f"{session.id} (Tapdeck {session.version})",
    }
    lines = [session_title(session), ""]
    lines += [f"- {tr('{name}: {text}', name=name, text=text)}" for name, text in about.items() if text]
    lines += ["", tr("Steps to reproduce:"), ""]
    call = (
        failure and failure.command
    )  # A command that the phone refused is logged once more, as the failure.
    done = [
        s
        for s in steps
        if s is failure or (_was_done(s) and not (call and s.command == call and s.outcome == "failed"))
    ]
    for number, step in enumerate(done[: done.index(failure) + 1] if failure else done, 1):
        when = f" [{clock_words(times[step.number])}]" if times else ""
        lines.append(
            f"{number}. {step.title}{when}{'  ← ' + tr('It goes wrong here.') if step is failure else ''}"
        )
        whole = step.action.text if isinstance(step.action, Type) else ""
        whole = whole or str(step.command["args"].get("link", "") if step.command else "")
        if short(whole) != whole:  # The title has only its beginning.
            lines += ["", *(f"       {line}" for line in whole.splitlines()), ""]
    result = f"{session_state(session).words}. {session.message or session.answer}".strip()
    lines += ["", tr("{name}: {text}", name=tr("Result"), text=result)]
    lines += map(difference_words, session.differences)
    for crash in session.crashes:
        lines += ["", *(f"    {line}" for line in crash.splitlines())]
    return "\n".join(lines) + "\n"


def _was_done(step: StepRecord) -> bool:
    sent = step.outcome in ("performed", "passed", "failed", "cut_short", "intended")
    return sent and not step.struck_out and not isinstance(step.action, Done | Fail)


async def export_flow(log: Sessions, session_id: str, path: Path) -> list[str]:
    """Returns what its reader should look at."""
    flow = await reproducing_flow(await Shareable.of(log, session_id), session_id)
    await asyncio.to_thread(write_case, path, flow)
    return flow.warnings


async def reproducing_flow(sessions: Shareable, session_id: str) -> NewCase:
    """Raises BadInput if the session did nothing that a flow could repeat.

    A case's own files are not used. They may have changed since, and may hold a password.
    """
    session = await sessions.get(session_id)
    steps = await sessions.steps(session.id, prompts=False)
    if session.case_path or any(step.command for step in steps):
        return await _of_commands(sessions, session, steps)
    recording, failure = await load_recording(sessions, session.id), failed_step(steps, session)
    checks = [step for step in steps if step.selector and step.outcome == "passed"]  # A replay's.
    recording = replace(recording, steps=sorted([*recording.steps, *checks], key=lambda step: step.number))
    if failure is None or failure.outcome != "differs":
        return await make_case(recording, sessions)
    # The step itself is not written, since the replay may have held back a payment.
    missing = await _missing_text(sessions, session, failure)
    case = await make_case(recording, sessions, checks=[{"text": text_pattern(missing)}] if missing else [])
    if not missing:
        _may_pass(case, failure)
    return case


async def _missing_text(sessions: Sessions, session: SessionRecord, failure: StepRecord) -> str:
    """What a replay expected and did not find: its target or a changed value, before any other text."""

    async def texts(number: int | None) -> list[str]:
        screen = await sessions.screen_with_words(session.id, number)
        return [text for e in screen.tree.content for text in e.names] if screen and screen.tree else []

    expected, actual = await texts(failure.expected), set(await texts(failure.before))
    target = failure.proposed_target
    likely = [target.name if target else "", *(one["expected"] for one in reversed(session.differences))]
    found = (text for text in (*likely, *expected) if text in expected and text not in actual)
    return next((text for text in found if not names_in(text)), "") if actual else ""


async def _of_commands(sessions: Sessions, session: SessionRecord, steps: list[StepRecord]) -> NewCase:
    writer, calls = FlowGenerator(session.secrets), defaultdict[int, list[StepRecord]](list)
    failure = failed_step(steps, session)
    # Its variables were not filled in, so it would be written with their names as its text.
    unfilled = failure if session.reason in ("variable", "script") else None
    left_out = []
    for step in steps:  # A command may take several steps, of which the last says how it ended.
        if step.command:
            calls[step.command["call"]].append(step)
    for step in steps:
        text = None
        if step.command and step.command["name"] not in _SPELLED_OUT:
            if (own := calls[step.command["call"]])[-1] is step:
                text = "" if step is unfilled else _command(step.command, own, session)
        elif step.action and _was_done(step):  # A pop-up's button, or an agent's step.
            writer.add(step, await logged_screen(sessions, session.id, step.before), "")
        elif step is failure or (step.command is None and step.place and _was_done(step)):
            text = ""
        if text is not None:
            writer.commands.append(text or comment(f"Left out: {step.title} ({step.place})") + "\n")
            left_out += [] if text else [step]
    if not (session.app and any(text.startswith("-") for text in writer.commands)):
        raise BadInput(
            tr("Session {id} did nothing on the phone, so there is nothing to replay.", id=session.id)
        )
    case = writer.case
    expects_crash = session.reason == "no_crash" or (session.crashes and session.status in PASSING)
    header = mapping_text({"appId": session.app} | ({"expectCrash": True} if expects_crash else {}))
    about = comment(f"What session {session.id} did: {session.instruction}")
    case.text = "".join([about, "\n", header, "---\n", *writer.commands])
    case.secrets = names_in(case.text)
    if failure and failure in left_out:
        _may_pass(case, failure)
    elif left_out:
        case.warnings.append(tr("Some commands could not be written, and are only comments in the flow."))
    return case


def _may_pass(case: NewCase, failure: StepRecord) -> None:
    """Said in the file too, which travels without the warning."""
    said = tr(
        "The flow cannot repeat step {number}, at which the session went wrong, so it may pass.",
        number=failure.number,
    )
    case.warnings.append(said)
    case.text = f"{comment(said)}\n{case.text}"


def _command(command: FlowCommand, steps: list[StepRecord], session: SessionRecord) -> str:
    """Nothing if it cannot be written."""
    name, args, last = command["name"], command["args"], steps[-1]
    if name in _NEEDS_FILES or name not in COMMANDS:
        return ""
    for step in steps:
        if step.repair and step.outcome == "performed" and isinstance(step.repair.get("new"), dict):
            args = step.repair["new"]
        if name in RANDOM and isinstance(step.action, Type):  # Later commands have this text filled in.
            name, args = "inputText", {"text": step.action.text}
    if last.outcome == "warned" or (last.outcome == "differs" and last.number != session.failed_step):
        args = {**args, "optional": True}  # The run went on, as after a retry.
    given = args["arguments"] if isinstance(args.get("arguments"), dict) else {}
    hidden = [key for key, value in given.items() if value == placeholder(key)]
    args = _typed(written(dict(args), [*session.secrets, *hidden]))
    short_form = COMMANDS[name].short
    text = command_text(name, args[short_form] if args.keys() == {short_form} else args, last.place)
    # The session may be a stranger's, with a second command hidden in a key.
    read = read_flow(Path(layout.FLOW), f"appId: app\n---\n{text}")
    return text if not read.problems and [one.name for one in read.commands] == [name] else ""


def _typed(args: Mapping[str, Any]) -> dict[str, Any]:
    """Numbers and truth values lose their quotes. A launch argument was logged with its own type."""

    def typed(key: str, value: Any) -> Any:
        if isinstance(value, Mapping) and key != "arguments":
            return _typed(value)
        plain = isinstance(value, str) and key not in _TEXTS and _PLAIN_VALUE.fullmatch(value)
        return json.loads(value) if plain else value

    return {key: typed(key, value) for key, value in args.items()}
