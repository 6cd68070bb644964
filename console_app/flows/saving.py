"""Turns a logged session into a Maestro flow and its companion.

The log holds no password. Without this, a case would need the mistyped one from somebody, or would take it
for the real one because it was typed first.
"""

import asyncio
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from console_app.config.files import write_atomic
from console_app.config.given_paths import is_folder, is_there
from console_app.config.secret_store import read_secret
from console_app.errors import BadInput
from console_app.flows.codegen import FlowGenerator, NewCase
from console_app.flows.companion import save_companion
from console_app.flows.discovery import SUFFIXES
from console_app.flows.folder_config import NAMES
from console_app.flows.recording import Recording, logged_screen
from console_app.flows.variables import with_default
from console_app.flows.writing import command_text, comment, mapping_text
from console_app.screen.same_screen import is_launcher, same_element
from console_app.screen.selector_generator import WrittenSelector, as_shown, text_pattern
from console_app.screen.selectors import select
from console_app.session.secrets import PASSWORD, names_in, numbered, placeholder, without_spelled
from console_app.store.reader import Sessions
from console_app.store.records import StepRecord
from tapdeck_agents.actions import Key, Open, Type
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

_CAPTURED = re.compile(rf"\$\{{({PASSWORD}(?:_\d+)?)\}}")
#: Digits, which a PIN's field takes too.
_STAND_IN = "9753186420"


@dataclass
class WrongPasswords:
    """The passwords that a session tried and then corrected, so that its case tries a wrong one too."""

    #: The log's names for secrets, and the case's.
    names: dict[str, str] = field(default_factory=dict)
    #: For the case's header: a made-up value for each wrong password, as long as the one that was typed.
    env: dict[str, str] = field(default_factory=dict)

    def renamed(self, command: str) -> str:
        return _CAPTURED.sub(lambda found: placeholder(self.names.get(found[1], found[1])), command)


async def wrong_passwords(recording: Recording, sessions: Sessions) -> WrongPasswords:
    steps, found = recording.steps, WrongPasswords()
    tries = [(n, name) for n, step in enumerate(steps) if (name := _password_of(step))]
    if len({name for _, name in tries}) < 2:
        return found
    trees: dict[int | None, Tree | None] = {}
    for number in {n for step in steps[tries[0][0] : tries[-1][0] + 1] for n in (step.before, step.after)}:
        screen = await sessions.screen(recording.session.id, number)
        trees[number] = screen.tree if screen else None
    lengths = {a: _corrected(steps, a, b, trees) for (a, _), (b, _) in pairwise(tries)}
    accepted = {name for number, name in tries if not lengths.get(number)}
    accepted |= {name for step in steps for name in names_in(str(step.selector))}
    # A numbered name that has a value was the operator's own choice.
    stored = await asyncio.to_thread(lambda: {name: read_secret(name) for _, name in tries})
    chosen = {name for name, value in stored.items() if value and name != PASSWORD}
    fresh = (name for name in numbered(f"WRONG_{PASSWORD}") if name not in recording.session.secrets)
    for position, (number, name) in enumerate(tries):
        right = next(later for n, later in tries[position:] if not lengths.get(n))
        if name in (*accepted, *chosen, *found.names) or (name == PASSWORD and right in chosen):
            continue
        found.names[name] = wrong = next(fresh)
        found.env[wrong] = with_default(wrong, (_STAND_IN * lengths[number])[: lengths[number]])
        if name == PASSWORD and _CAPTURED.fullmatch(placeholder(right)):
            found.names[right] = PASSWORD
    return found


def _password_of(step: StepRecord) -> str:
    """The name of the captured password that the step typed into a password field."""
    into_field = isinstance(step.action, Type) and step.target and step.target.element.password
    found = _CAPTURED.fullmatch(_typed(step)) if into_field else None
    return found[1] if found else ""


def _corrected(
    steps: Sequence[StepRecord], first: int, second: int, trees: dict[int | None, Tree | None]
) -> int:
    """The first try's length, if the second took its place on the same page for the same account; else 0."""
    one, other, between = steps[first], steps[second], steps[first + 1 : second]
    page, again = trees[one.before], trees[other.before]
    if not (page and again and one.target and other.target and same_element(one.target, other.target)):
        return 0
    # The page may have gained an error. One that asks for the new PIN has lost "Enter the old PIN".
    if not _texts(page) <= _texts(again) or set(map(_typed, between)) - {"", *map(_typed, steps[:first])}:
        return 0
    shown = (trees[number] for step in between for number in (step.before, step.after))
    held = [len(e.value) for tree in (trees[one.after], *shown, again) for e in _fields(tree, one.target)]
    replaced = isinstance(other.action, Type) and other.action.clear
    return held[0] if held and (replaced or held[-1] == 0) else 0


def _fields(tree: Tree | None, target: Target) -> Iterable[Element]:
    return (
        [e for e in tree.content if e.password and same_element(target, Target.of(tree, e))][:1]
        if tree
        else ()
    )


def _texts(tree: Tree) -> set[str]:
    return {element.text for element in tree.content if not element.editable}


def _typed(step: StepRecord) -> str:
    return step.action.text if isinstance(step.action, Type) else ""


async def make_case(
    recording: Recording,
    sessions: Sessions,
    *,
    clear_state: bool = False,
    app: str = "",
    checks: Sequence[str | WrittenSelector] = (),
) -> NewCase:
    """`checks` are the texts or selectors that must be visible at the end."""
    session = recording.session
    app, steps = await start_of(recording, sessions, app)
    writer = await _written(recording, steps, sessions)
    last = await logged_screen(sessions, session.id, recording.last_screen)
    for words in checks:
        if not isinstance(words, str):
            writer.check(words, last)
            continue
        tree = last.tree if last else None
        selector = {"text": text_pattern(as_shown(words, tree.content if tree else ()))}
        writer.check(selector, last)
        if tree and not select(selector, tree):
            writer.case.warnings.append(
                tr("{text} is not a whole text on the session's last screen.", text=quoted(words))
            )
    case = writer.case
    if not checks and not any(step.selector for step in steps):
        case.warnings.append(tr("The case has no check, so it passes whatever the app shows. Add one."))
    if len(steps) == len(recording.steps) and not isinstance(steps[0].action, Open):
        case.warnings.append(tr("The session began inside the app, and the case begins by launching it."))
    case.warnings += [
        tr("The typing in step {number} is not in the case. {note}", number=step.number, note=step.note)
        for step in recording.left_out
    ]
    wrong = await wrong_passwords(recording, sessions)
    commands = list(map(wrong.renamed, writer.commands))
    if wrong.env:
        case.warnings.append(
            tr("A password was typed and then corrected. The case tries a made-up one in its place.")
        )
    case.text = "".join(
        [
            comment(f"Recorded from: {short(without_spelled(session.instruction), 200)}") + "\n"
            if session.kind == "run"
            else "",
            mapping_text({"appId": app} | ({"env": wrong.env} if wrong.env else {})),
            "---\n",
            command_text("launchApp", {"clearState": True} if clear_state else None),
            *commands,
        ]
    )
    case.secrets = [name for name in session.secrets if any(f"${{{name}}}" in text for text in commands)]
    return case


async def make_steps(recording: Recording, sessions: Sessions) -> NewCase:
    """Only the commands, with no header, to go into a flow that exists."""
    writer = await _written(recording, recording.steps, sessions)
    writer.case.text = "".join(writer.commands)
    return writer.case


async def _written(recording: Recording, steps: Sequence[StepRecord], sessions: Sessions) -> FlowGenerator:
    session = recording.session
    writer = FlowGenerator(session.secrets)
    for step in steps:
        screen = await logged_screen(sessions, session.id, step.before)
        after = await sessions.screen(session.id, step.after)
        await asyncio.to_thread(writer.add, step, screen, after.app if after else "")
    return writer


async def start_of(
    recording: Recording, sessions: Sessions, app: str = ""
) -> tuple[str, Sequence[StepRecord]]:
    """The app under test, and the steps that come after reaching it."""
    for number, step in enumerate(recording.steps):
        before, after = [await sessions.screen(recording.session.id, n) for n in (step.before, step.after)]
        inside = before and before.app and not is_launcher(before.app)
        if before and inside and not isinstance(step.action, Open) and step.action != Key("home"):
            return app or before.app, recording.steps[number:]
        if (opened := step.started_app or (after.app if after else "")) and not is_launcher(opened):
            return app or opened, recording.steps[number + (app in ("", opened)) :]
    if not app:
        raise BadInput(
            tr("The session never left the home screen, or the phone named no app. Pass --app PACKAGE.")
        )
    return app, recording.steps


def check_destination(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in SUFFIXES or path.name.lower() in NAMES or is_folder(path):
        raise BadInput(
            tr("{path} cannot be a case. Give a name that ends in .yaml, other than config.yaml.", path=path)
        )
    namesakes = (path.with_suffix(suffix) for suffix in SUFFIXES if suffix != path.suffix.lower())
    if not is_there(path) and (other := next(filter(is_there, namesakes), None)):
        raise BadInput(
            tr(
                "{path} would replace the companion of {other}. Choose another name.",
                path=path,
                other=other.name,
            )
        )
    if is_there(path) and not overwrite:
        raise BadInput(tr("{path} exists. Choose another name, or pass --force to replace it.", path=path))


def write_case(path: Path, case: NewCase) -> None:
    save_companion(path, case.companion)
    write_atomic(path, case.text.encode(), private=False)
