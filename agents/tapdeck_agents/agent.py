"""What an agent is given and what it gives back. An agent never holds the device."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, Protocol

from tapdeck_agents.actions import Action
from tapdeck_agents.screen import Screen

Messages = list[dict[str, Any]]

How = Literal[
    "performed", "edited", "by_hand", "rejected", "failed", "stale", "answered", "hint", "unreadable"
]
#: The events whose action really happened.
PERFORMED: tuple[How, ...] = ("performed", "edited", "by_hand", "answered")


@dataclass(frozen=True)
class Event:
    """One thing that happened earlier in the run."""

    how: How
    #: What was performed, or for a rejected or stale proposal what was not.
    action: Action | None = None
    #: The name of the element it went to.
    target: str = ""
    #: The operator's hint or answer, or what went wrong.
    note: str = ""


@dataclass(frozen=True)
class Turn:
    """What an agent is given for one step: the instruction, the screen, and what has happened so far."""

    instruction: str
    screen: Screen
    history: Sequence[Event] = ()
    _: KW_ONLY
    #: Private. The runtime's lines for this turn alone: the subgoal, a warning, why a reply was unreadable.
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Proposal:
    """An agent's next action, with its reasoning and what the log keeps of the model's reply."""

    #: None when the reply could not be read; `problem` then says why.
    action: Action | None
    reasoning: str = ""
    _: KW_ONLY
    problem: str = ""
    #: Private.
    prompt: Messages | None = None
    reply: str | None = None
    #: None means that the endpoint did not say, which is not zero.
    tokens_in: int | None = None
    tokens_out: int | None = None
    #: Private. The screen may still be loading, and asking again is free: look again before showing this.
    provisional: bool = False
    #: The model's own warning that this action pays or touches private data, so a person should approve it.
    caution: str = ""


class Agent(Protocol):
    """Anything that proposes one action for a turn."""

    async def propose(self, turn: Turn) -> Proposal: ...


@dataclass(frozen=True)
class Completion:
    """A model's reply, and the tokens that it took."""

    text: str
    reasoning: str = ""
    cut_off: bool = False
    tokens_in: int | None = None
    tokens_out: int | None = None
    #: The model that the server says answered.
    model: str = ""
    #: The fields that went beside the messages, and the names of those that the server has refused.
    options: Mapping[str, Any] = field(default_factory=dict)
    refused: Sequence[str] = ()


class TooManyPictures(Exception):
    """A server refused a request that it may take with fewer pictures."""


Complete = Callable[[Messages], Awaitable[Completion]]
