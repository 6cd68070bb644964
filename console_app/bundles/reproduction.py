"""How to do again what a session did: in words for a bug report, and as a flow."""

import asyncio
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from console_app.bundles.shareable import Shareable
from console_app.errors import BadInput
from console_app.flows.codegen import FlowGenerator, NewCase
from console_app.flows.grammar import COMMANDS
from console_app.flows.recording import load_recording, logged_screen
from console_app.flows.saving import make_case, write_case
from console_app.flows.writing import command_text, comment, mapping_text, written
from console_app.session.secrets import names_in
from console_app.store.reader import Sessions
from console_app.store.records import FlowCommand, SessionRecord, StepRecord, failed_step, step_times
from console_app.store.status_text import clock_words, difference_words, session_state, session_title, started
from tapdeck_agents.actions import Done, Fail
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
    done = [step for step in steps if step is failure or _was_done(step)]
    for number, step in enumerate(done[: done.index(failure) + 1] if failure else done, 1):
        when = f" [{clock_words(times[step.number])}]" if times else ""
        lines.append(
            f"{number}. {step.title}{when}{'  ← ' + tr('It goes wrong here.') if step is failure else ''}"
        )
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
    if not session.case_path:
        return await make_case(await load_recording(sessions, session.id), sessions)
    steps = await sessions.steps(session.id, prompts=False)
    writer, calls = FlowGenerator(session.secrets), defaultdict[int, list[StepRecord]](list)
    for step in steps:  # A command may take several steps, of which the last says how it ended.
        if step.command:
            calls[step.command["call"]].append(step)
    for step in steps:
        if step.command and step.command["name"] not in _SPELLED_OUT:
            if (own := calls[step.command["call"]])[-1] is step:
                writer.commands.append(_command(step.command, own, session))
        elif step.action and _was_done(step):  # A pop-up's button, or an agent's step.
            writer.add(step, await logged_screen(sessions, session.id, step.before), "")
        elif step.command is None and step.place and _was_done(step):
            writer.commands.append(_left_out(step))
    if not (session.app and any(text.startswith("-") for text in writer.commands)):
        raise BadInput(
            tr("Session {id} did nothing on the phone, so there is nothing to replay.", id=session.id)
        )
    case = writer.case
    header = [comment(f"What session {session.id} did: {session.instruction}"), "\n"]
    case.text = "".join([*header, mapping_text({"appId": session.app}), "---\n", *writer.commands])
    case.secrets = names_in(case.text)
    if any(text.startswith("#") for text in writer.commands):
        case.warnings.append(tr("Some commands could not be written, and are only comments in the flow."))
    return case


def _command(command: FlowCommand, steps: list[StepRecord], session: SessionRecord) -> str:
    name, args, last = command["name"], command["args"], steps[-1]
    if name in _NEEDS_FILES or name not in COMMANDS:
        return _left_out(last)
    for step in steps:
        if step.repair and step.outcome == "performed":
            args = step.repair["new"]
    if last.outcome == "warned" or (last.outcome == "differs" and last.number != session.failed_step):
        args = {**args, "optional": True}  # The run went on, as after a retry.
    hidden = [name for name in args.get("arguments", {}) if args["arguments"][name] == f"${{{name}}}"]
    args = _typed(written(dict(args), [*session.secrets, *hidden]))
    short = COMMANDS[name].short
    return command_text(name, args[short] if args.keys() == {short} else args, last.place)


def _typed(args: Mapping[str, Any]) -> dict[str, Any]:
    """Numbers and truth values lose their quotes. A launch argument was logged with its own type."""

    def typed(key: str, value: Any) -> Any:
        if isinstance(value, Mapping) and key != "arguments":
            return _typed(value)
        plain = isinstance(value, str) and key not in _TEXTS and _PLAIN_VALUE.fullmatch(value)
        return json.loads(value) if plain else value

    return {key: typed(key, value) for key, value in args.items()}


def _left_out(step: StepRecord) -> str:
    return comment(f"Left out: {step.title} ({step.place})") + "\n"
