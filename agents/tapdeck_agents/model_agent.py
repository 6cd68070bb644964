"""The agent that asks a vision-language model, in one of the dialects."""

from __future__ import annotations

import asyncio

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.agent import Complete, Completion, Proposal, Turn
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.pictures import prepare


class ModelAgent:
    def __init__(self, dialect: Dialect, complete: Complete, longest_side: int = 1280) -> None:
        self._dialect = dialect
        self._complete = complete
        self._longest_side = longest_side

    async def propose(self, turn: Turn) -> Proposal:
        picture = await asyncio.to_thread(prepare, turn.screen.picture, self._longest_side)
        prompt = self._dialect.messages(turn, picture)
        completion = await self._complete(prompt)
        action, thought, problem = None, "", ""
        try:
            action, thought = self._read(completion, picture.size)
        except InvalidAction as error:
            problem = str(error)
        return Proposal(
            action,
            reasoning="\n".join(part for part in (completion.reasoning.strip(), thought) if part),
            problem=problem,
            prompt=prompt,
            reply=completion.text,
            tokens_in=completion.tokens_in,
            tokens_out=completion.tokens_out,
        )

    def _read(self, completion: Completion, sent: tuple[int, int]) -> Reading:
        if completion.cut_off:
            raise InvalidAction("the reply was cut off at the token limit; raise the limit in the profile")
        if completion.reasoning and not completion.text.strip():
            raise InvalidAction("the model reasoned but gave no answer")
        return self._dialect.read(completion.text, sent)
