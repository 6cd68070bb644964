"""The two ways of laying a run out as messages: one list of steps, or a turn for each step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tapdeck_agents.agent import PERFORMED, Messages
from tapdeck_agents.pictures import SentPicture
from tapdeck_agents.prompts.situation import Situation


def system(text: str) -> dict[str, Any]:
    return {"role": "system", "content": text}


def user(lines: Sequence[str], picture: SentPicture | None) -> dict[str, Any]:
    text = {"type": "text", "text": "\n".join(lines)}
    return {"role": "user", "content": [text, picture.part()] if picture else [text]}


def one_turn(situation: Situation, task: str = "", extra: Sequence[str] = ()) -> Messages:
    """The whole run as one message with the current picture, which every endpoint accepts."""
    lines = [task or situation.task(), "", *situation.past(), "", *extra, *situation.present()]
    return [system(situation.prompt), user(lines, situation.picture)]


def turns(situation: Situation, opening: Sequence[str], extra: Sequence[str] = ()) -> Messages:
    """What was performed becomes the model's own replies, and all else is told by the user between them.

    The roles alternate, because some chat templates refuse anything else.
    """
    replies = [step for step in situation.steps if step.reply and step.event.how in PERFORMED]
    pictured = [step for step in replies if step.picture][::-1][: situation.earlier_pictures]
    messages: Messages = []
    lines = [*opening, *situation.omitted()]
    for step in situation.steps:
        if step in replies:
            messages.append(user(lines or ["Go on."], step.picture if step in pictured else None))
            messages.append({"role": "assistant", "content": step.reply})
            lines = []
        if step not in replies or step.event.how != "performed" or step.event.note:
            lines.append(step.line())
    return [*messages, user([*lines, *extra, *situation.present()], situation.picture)]
