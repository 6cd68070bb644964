"""What a dialect must provide."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Messages, Turn
from tapdeck_agents.pictures import SentPicture


class Reading(NamedTuple):
    action: Action
    reasoning: str


class Dialect(Protocol):
    def messages(self, turn: Turn, picture: SentPicture) -> Messages: ...

    def read(self, reply: str, sent: tuple[int, int]) -> Reading:
        """`sent` is the size of the picture the model saw. Raises InvalidAction."""

    def write(self, action: Action) -> str | None:
        """The action as this model would have said it, or None if it has no way to."""
