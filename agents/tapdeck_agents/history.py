"""Joins a run's history to what the model saw and thought at each step, and keeps it short."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from tapdeck_agents.agent import PERFORMED, Event, Turn
from tapdeck_agents.describe import short
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.pictures import SentPicture, Size
from tapdeck_agents.prompting import PromptStep

#: The operator's words still bind the model after the steps around them have been dropped.
_OLD_HINTS = 10
_LONGEST_THOUGHT = 400
_LONGEST_SUMMARY = 2000
_LONGEST_ACTION = 600
#: More than the token limit of any vendor's client lets a model write in earnest.
_LONGEST_REPLY = 20_000


@dataclass
class _Asked:
    size: Size
    picture: SentPicture | None
    reading: Reading | None
    app: str | None


class PromptHistory:
    """What a model saw and thought at each step, for the history in its prompts."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        # Each turn would otherwise write and read back every past action.
        self._recall = lru_cache(maxsize=256)(dialect.recall)
        #: By the length of the history when the model was asked, which is where the outcome then appears.
        self._asked: dict[int, _Asked] = {}

    def keep(self, turn: Turn, picture: SentPicture, reading: Reading | None) -> None:
        place = len(turn.history)
        first = place - self._dialect.layout.longest_history
        self._asked = {
            at: asked
            for at, asked in self._asked.items()
            if at < place and (at >= first or _operator_spoke(turn.history[at]))
        }
        worth = [at for at in self._asked if turn.history[at].how in PERFORMED]
        for at in self._asked.keys() - worth[::-1][: self._dialect.layout.pictures - 1]:
            self._asked[at].picture = None
        self._asked[place] = _Asked(picture.size, picture, reading, turn.screen.app)

    def steps(self, turn: Turn, sent: Size) -> list[PromptStep]:
        history = turn.history
        first = max(0, len(history) - self._dialect.layout.longest_history)
        hints = [at for at in range(first) if _operator_spoke(history[at])][-_OLD_HINTS:]
        return [self._step(at, history[at], sent) for at in (*hints, *range(first, len(history)))]

    def _step(self, place: int, event: Event, sent: Size) -> PromptStep:
        asked = self._asked.get(place) or _Asked(sent, None, None, None)
        reading = asked.reading
        # What the model thought explains only its own action, done as it asked.
        own = reading and reading.action == event.action and event.how in ("performed", "answered")
        thought = short(reading.reasoning.replace("\n", " "), _LONGEST_THOUGHT) if reading and own else ""
        summary = short(reading.summary, _LONGEST_SUMMARY) if reading and own else ""
        said = self._recall(event.action, asked.size) if event.action else None
        said = said if said and len(said) <= _LONGEST_ACTION else ""
        as_written = reading.reply if reading and own and len(reading.reply) <= _LONGEST_REPLY else ""
        reply = as_written and self._dialect.replayed(as_written)
        if said and not reply:
            reply = self._dialect.replayed(self._dialect.reply(said, thought))
        return PromptStep(place + 1, event, said, reply, thought, summary, asked.picture, asked.app)


def _operator_spoke(event: Event) -> bool:
    return bool(event.note) and event.how in ("hint", "answered", "rejected")
