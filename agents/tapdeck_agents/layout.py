"""How a family's requests are laid out, and the one function that builds them, for models and datasets."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tapdeck_agents.agent import PERFORMED, Messages, Turn
from tapdeck_agents.pictures import FULL_SIZE, SentPicture, Size, Sizing
from tapdeck_agents.prompting import SECRETS, PromptStep, filled, holds_task, values_of

#: Among the names of a message's texts, where the screenshot goes.
PICTURE = "picture"
#: As many steps as the vendors' own clients let a run take.
ALL = 100
#: For models whose maker gives no advice, and for questions other than "what next".
USUAL_SAMPLING: Mapping[str, Any] = {"max_tokens": 2048, "temperature": 0.0}

_LAUNCHER = re.compile(r"launcher|\.home$")


@dataclass(frozen=True)
class Layout:
    """The shape of a request. Texts are named here, and "a+b" joins two, unless a holds the task itself."""

    #: The template of each text but the prompt. docs/dialects.md has their names and placeholders.
    words: Mapping[str, str]
    #: The role and the text of each message that comes before the first screen.
    opening: tuple[tuple[str, str], ...] = (("system", "prompt"),)
    #: The parts of the user's message with the first screen, and of those with each later one.
    first: tuple[str, ...] = ("task", PICTURE)
    later: tuple[str, ...] = (PICTURE,)
    #: Whether the opening and the replies are strings, and not lists of one part.
    bare_text: bool = True
    #: How many of the latest steps come back as the model's own replies. Those before are in {history}.
    turns: int = 0
    longest_history: int = ALL
    #: The present screen counts as one.
    pictures: int = 1
    sizing: Sizing = FULL_SIZE
    #: The fields that go beside the messages.
    sampling: Mapping[str, Any] = field(default_factory=dict)


#: For models that were tuned on no layout: the whole run in one message, which every endpoint accepts.
GENERAL = Layout(
    words={
        "task": "Task: {instruction}\n\n{history}\n\n{notes}"
        "The picture is the screen now. Give the next action.",
        "history": "Steps so far:\n{steps}",
        "no_history": "No steps so far.",
        "step": "{number}. {account}",
        "separator": "\n",
    },
    longest_history=30,
    sizing=Sizing(usual_side=1280),
    sampling=USUAL_SAMPLING,
)


@dataclass(frozen=True)
class Situation:
    """All that goes into one request, apart from the layout and its words."""

    turn: Turn
    picture: SentPicture
    #: The bottom right corner, as the model is told it.
    corner: Size
    steps: Sequence[PromptStep]
    #: How many steps are too old to be told.
    left_out: int
    today: datetime.date
    #: What an app is called, by its package.
    apps: Mapping[str, str]


def build(layout: Layout, situation: Situation) -> Messages:
    """What only Tapdeck has to say, such as a hint or a failure, adds lines. Otherwise it adds nothing."""
    turn, words = situation.turn, layout.words
    replayable = [step for step in situation.steps if step.reply and step.event.how in PERFORMED]
    replayed = replayable[::-1][: layout.turns][::-1]
    pictured = [step for step in replayed if step.picture][::-1][: layout.pictures - 1]
    older = [step for step in situation.steps if not replayed or step.number < replayed[0].number]
    gap = [f"({situation.left_out} earlier steps are left out.)"] * bool(situation.left_out)
    values = values_of(turn.instruction, situation.picture.size, situation.corner, situation.today)
    values["history"] = values["previous_actions"] = _history(words, gap, older)
    lines = []
    if "step" not in words:
        lines = [*(gap if layout.turns else ()), *(step.line() for step in older if not step.is_plain)]

    def text(role: str, content: str) -> dict[str, Any]:
        return {"role": role, "content": content if layout.bare_text else [_text_part(content)]}

    def screen(package: str | None, picture: SentPicture | None, notes: Sequence[str]) -> Messages:
        names = layout.first if len(messages) == len(layout.opening) else layout.later
        parts = _parts(words, names, values | {"app": _app(words, situation.apps, package)}, picture, notes)
        return [{"role": "user", "content": parts}] if parts else []

    now = values | {"app": _app(words, situation.apps, turn.screen.app), "notes": ""}
    messages = [text(role, filled(_template(words, name), now)) for role, name in layout.opening]
    for step in situation.steps[len(older) :]:
        if step in replayed:
            messages += screen(step.app, step.picture if step in pictured else None, lines)
            messages.append(text("assistant", step.reply))
            lines = []
        if step not in replayed or not step.is_plain:
            lines.append(step.line())
    # A vendor's prompt knows nothing of our secrets.
    secrets = [SECRETS] * ("${" in turn.instruction and "${PASSWORD}" not in words["prompt"])
    return messages + screen(turn.screen.app, situation.picture, [*lines, *secrets, *turn.notes])


def _history(words: Mapping[str, str], gap: Sequence[str], steps: Sequence[PromptStep]) -> str:
    if not steps or "step" not in words:
        return words.get("no_history", "")
    lines = [*gap, *(filled(words["step"], step.values()) for step in steps)]
    return filled(words.get("history", "{steps}"), {"steps": words["separator"].join(lines)})


def _parts(
    words: Mapping[str, str],
    names: Sequence[str],
    values: Mapping[str, object],
    picture: SentPicture | None,
    notes: Sequence[str],
) -> list[dict[str, Any]]:
    """With no place of their own, the notes are one more text, after the others and before a last picture."""
    templates = {name: _template(words, name) for name in names if name != PICTURE}
    values = {**values, "notes": "".join(f"{line}\n" for line in notes)}
    parts = [
        picture.part() if picture and name == PICTURE else _text_part(filled(templates[name], values))
        for name in names
        if templates.get(name) or (picture and name == PICTURE)
    ]
    if notes and not any("{notes}" in template for template in templates.values()):
        place = len(parts) - bool(picture and names[-1] == PICTURE)
        parts.insert(place, _text_part("\n" * bool(place) + "\n".join(notes)))
    return parts


def _template(words: Mapping[str, str], name: str) -> str:
    first, _, second = name.partition("+")
    return words[first] + (words[second] if second and not holds_task(words[first]) else "")


def _app(words: Mapping[str, str], apps: Mapping[str, str], package: str | None) -> str:
    """`package` is None for a step whose screen the model never saw."""
    if package is None or package in apps:
        return apps.get(package or "", "")
    name = "home" if not package or _LAUNCHER.search(package) else "other_app"
    return filled(words.get(name, "{package}"), {"package": package})


def _text_part(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}
