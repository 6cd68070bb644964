"""Tells a model its task and what has happened so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tapdeck_agents.agent import Event, How, Turn
from tapdeck_agents.describe import describe, quoted, short
from tapdeck_agents.pictures import SentPicture
from tapdeck_agents.prompts.template import SECRETS

_LONGEST_NOTE = 2000
_LINES: dict[How, str] = {
    "performed": "{action}",
    "edited": "{action}. The operator changed your action to this.",
    "by_hand": "{action}. The operator did this by hand.",
    "rejected": "Not performed: {action}. The operator refused it.",
    "failed": "Failed: {action}.",
    "stale": "Not performed: {action}.",
    "answered": "{action}. The operator answered:",
    "hint": "The operator says:",
    "unreadable": "Your reply could not be read, and nothing was performed.",
}


@dataclass(frozen=True)
class Step:
    """An event, with what the dialect and the agent's memory add to it."""

    number: int
    event: Event
    #: Its action in the dialect's syntax, alone and as a whole reply. Empty if that cannot be said.
    said: str = ""
    reply: str = ""
    #: The model's own words, kept only if its action was performed unchanged.
    thought: str = ""
    summary: str = ""
    #: What the model was looking at.
    picture: SentPicture | None = None

    def line(self) -> str:
        event = self.event
        action = self.said or (describe(event.action) if event.action else "")
        if event.target:
            action += f" on {quoted(event.target)}"
        return f"{_LINES[event.how].format(action=action)} {short(event.note, _LONGEST_NOTE)}".strip()


@dataclass(frozen=True)
class Situation:
    prompt: str
    turn: Turn
    picture: SentPicture
    steps: Sequence[Step]
    earlier_pictures: int = 0

    def task(self) -> str:
        return f"Task: {self.turn.instruction}"

    def past(self) -> list[str]:
        """The steps as a numbered list."""
        if not self.steps:
            return ["No steps so far."]
        lines = [
            f"{step.number}. {step.line()}" + (f" (You said: {step.thought})" if step.thought else "")
            for step in self.steps
        ]
        return ["Steps so far:", *self.omitted(), *lines]

    def omitted(self) -> list[str]:
        count = len(self.turn.history) - len(self.steps)
        return [f"({count} earlier steps are left out.)"] if count > 0 else []

    def present(self) -> list[str]:
        """What ends the last message in every dialect."""
        turn = self.turn
        lines = [f"App in front: {turn.screen.app}"] if turn.screen.app else []
        # A vendor's prompt knows nothing of our secrets.
        if "${" in turn.instruction and "${PASSWORD}" not in self.prompt:
            lines.append(SECRETS)
        return [*lines, *turn.notes, "The picture is the screen now. Give the next action."]
