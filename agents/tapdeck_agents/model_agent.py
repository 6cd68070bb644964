"""The agent that asks a vision-language model, in one of the dialects."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace

from PIL import Image

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.actions import Tap
from tapdeck_agents.agent import PERFORMED, Complete, Completion, Messages, Proposal, TooManyPictures, Turn
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.history import PromptHistory
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import SentPicture, Size
from tapdeck_agents.screen import Screen
from tapdeck_agents.sent import Sent, one_request, pictures_in

_NEAR = 50


def focus_first(reading: Reading, turn: Turn) -> Reading:
    """The reading itself, or a tap on its field where the tree shows that the text would go elsewhere."""
    tree = turn.screen.tree
    if reading.field is None or tree is None:
        return reading
    x, y = reading.field
    under = tree.at(x, y)
    another_field = under is not None and under.editable and not under.focused
    if not another_field and (tree.field or tree.keyboard):
        return reading
    last = next((event.action for event in reversed(turn.history) if event.how in PERFORMED), None)
    # Some fields never report the focus, and would be tapped for ever.
    if isinstance(last, Tap) and max(abs(last.x - x), abs(last.y - y)) <= _NEAR:
        return reading
    return Reading(Tap(x, y), f"{reading.reasoning}\nThe field must be tapped before typing.".strip())


class ModelAgent:
    """Lives for one run, because it remembers the pictures it sent and what the model thought of them."""

    def __init__(
        self, dialect: Dialect, complete: Complete, on_sent: Callable[[Sent], object] | None = None
    ) -> None:
        """`on_sent` is told of each request that was answered."""
        self._dialect = dialect
        self._complete = complete
        self._on_sent = on_sent
        self._memory = PromptHistory(dialect)
        #: As many as the server has proved to take, once it has refused more.
        self._most_pictures = 0

    @property
    def earlier_pictures(self) -> int:
        return self._dialect.layout.pictures - 1

    def witness(self, turn: Turn) -> None:
        """Remember the picture of a turn that someone else took. It blocks."""
        turn = self._dialect.visible(turn)
        self._memory.keep(turn, self._dialect.picture(turn.screen), None)

    async def propose(self, turn: Turn) -> Proposal:
        shown = self._dialect.visible(turn)
        picture = await asyncio.to_thread(self._picture, shown.screen)
        prompt, completion = await self._ask(shown, picture)
        # A number means what the model was shown. Otherwise the tree only helps to carry the action out.
        turn = turn if self._dialect.aims else shown
        reading, problem = None, ""
        try:
            reading = self._read(completion, turn, picture.size)
        except InvalidAction as error:
            problem = str(error)
        self._memory.keep(turn, picture, reading)
        thoughts = (completion.reasoning.strip(), reading.reasoning if reading else "")
        return Proposal(
            reading.action if reading else None,
            reasoning="\n".join(filter(None, thoughts)),
            problem=problem,
            prompt=prompt,
            reply=completion.text,
            tokens_in=completion.tokens_in,
            tokens_out=completion.tokens_out,
            caution=reading.caution if reading else "",
        )

    async def _ask(self, turn: Turn, picture: SentPicture) -> tuple[Messages, Completion]:
        """A lower limit on pictures is kept only if it helped, since a refusal may have another cause."""
        steps, most = self._memory.steps(turn, picture.size), self._most_pictures
        while True:
            prompt = self._dialect.adapted(pictures=most).messages(turn, picture, steps)
            try:
                completion = await self._complete(prompt)
                break
            except TooManyPictures:
                if not (most := pictures_in(prompt) - 1):
                    raise
        self._most_pictures = most
        if self._on_sent:
            completion = replace(completion, refused=[*completion.refused, *["pictures"] * bool(most)])
            listed = turn.screen.tree if self._dialect.lists_elements(turn) else None
            self._on_sent(one_request(prompt, picture.size, completion, listed))
        return prompt, completion

    def _picture(self, screen: Screen) -> SentPicture:
        sizing = self._dialect.sizing
        # The phone's quicker way stands in only for the plainest filter.
        if screen.scaler and sizing.resample == Image.Resampling.BILINEAR:
            size = sizing.fit(screen.picture.size, self._dialect.longest_side)
            if size[0] < screen.picture.width:
                screen = replace(screen, picture=screen.scaler(size))
        return self._dialect.picture(screen)

    def _read(self, completion: Completion, turn: Turn, sent: Size) -> Reading:
        if completion.cut_off:
            raise InvalidAction(
                tr("the reply was cut off at the token limit; raise the limit in the profile")
            )
        if completion.reasoning and not completion.text.strip():
            raise InvalidAction(tr("the model reasoned but gave no answer"))
        return focus_first(self._dialect.read(completion.text, sent, turn.screen), turn)
