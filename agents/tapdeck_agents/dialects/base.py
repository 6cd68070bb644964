"""What a dialect declares, and what all dialects do with that."""

from __future__ import annotations

import copy
import datetime
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from tapdeck_agents.action_json import InvalidAction, to_json
from tapdeck_agents.actions import Action, Flick, Point, Type
from tapdeck_agents.agent import Messages, Turn
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import ReplyContext, action_of
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.spaces import PIXELS, SPACES, THOUSAND, Space
from tapdeck_agents.language import tr
from tapdeck_agents.layout import ALL, GENERAL, Layout, Situation, build
from tapdeck_agents.pictures import FEW_PATCHES_OF_28, SentPicture, Size, Sizing
from tapdeck_agents.prompting import PromptStep
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree_use import ELEMENTS, TreeUse, element_lines, without_tree


class Reading(NamedTuple):
    """What one reply means: an action, and the words around it."""

    action: Action
    reasoning: str = ""
    #: The model's account of this step or of the run so far, for a family whose history that is.
    summary: str = ""
    #: The model's warning that the action pays or touches private data.
    caution: str = ""
    #: Where the text is meant to go, if the model said.
    field: Point | None = None
    #: The whole reply, as long as the action is the one that it holds.
    reply: str = ""


class Dialect(ABC):
    """How one family of models is prompted, and how its replies are read and written."""

    #: One line on the models that it suits, marked with `tr_noop`.
    about: str
    #: A pattern that is found in their names, in any case.
    models = "(?!)"
    #: A template, like the layout's other words.
    prompt: str
    layout: Layout = GENERAL
    reader: Reader
    space: Space = THOUSAND
    #: False where the model chooses among things and gives no coordinates.
    aims = True
    #: In place of the layout's, when the space is changed to pixels.
    sizing_in_pixels = FEW_PATCHES_OF_28
    #: The finger's direction for each word after `scroll`. Empty where the family has no rule for it.
    scroll: Mapping[str, str] = MappingProxyType({})
    #: Whether its vendor's prompt offers the phone's own buttons, such as Power.
    has_buttons = False
    #: These three are the user's, from `adapted`.
    tree: TreeUse = "on-demand"
    longest_side = 0
    apps: Mapping[str, str] = MappingProxyType({})

    @abstractmethod
    def spell(self, action: Action, context: ReplyContext) -> str | None:
        """The action alone, in this syntax. It may be approximate, because `write` reads it back."""

    def reply(self, spelled: str, thought: str) -> str:
        """A whole reply around a spelled action."""
        return f"{thought}\n{spelled}" if thought else spelled

    def interpret(self, call: Call, context: ReplyContext) -> Reading:
        """Override this for what the family means differently from the others."""
        action = action_of(call, context, self.scroll, self.has_buttons)
        thought = call.first(("thought", "explain", "reason"))
        return Reading(action, thought if isinstance(thought, str) else "")

    def replayed(self, reply: str) -> str:
        """A past reply as the family's client sends it back. Empty has it spelled anew from its action."""
        return reply

    def summary(self, reply: str) -> str:
        """The sentence of a reply that stands for its step in a list."""
        return ""

    def listed(self, steps: Sequence[PromptStep]) -> Sequence[PromptStep]:
        """Those of the past steps that the family is told of."""
        return steps

    def remarks(self, screen: Screen, sent: Size) -> list[str]:
        """Lines on the present screen. A model that was tuned without them gets none."""
        return [f"App in front: {screen.app}"] if screen.app and type(self).layout is GENERAL else []

    @property
    def words(self) -> dict[str, str]:
        """Every text of a request, by its name."""
        return {"prompt": self.prompt, **self.layout.words}

    @property
    def sizing(self) -> Sizing:
        return self.layout.sizing

    def visible(self, turn: Turn) -> Turn:
        """The turn with as much of the UI tree as the model is to be shown."""
        if self.tree == "never":
            return without_tree(turn)
        if self.tree == "always" and self.aims and turn.screen.tree:
            return replace(turn, notes=[*turn.notes, *element_lines(turn.screen.tree)])
        return turn

    def lists_elements(self, turn: Turn) -> bool:
        return ELEMENTS in turn.notes

    def picture(self, screen: Screen) -> SentPicture:
        return self.sizing.encode(self.sizing.scaled(screen.picture, self.longest_side))

    def recall(self, action: Action, sent: Size) -> str | None:
        """A past action for the history. None has it told in words."""
        spelled = self.spell(action, ReplyContext(self.space, sent))
        return spelled if spelled and self._means(self.reply(spelled, ""), action, sent, None) else None

    def adapted(
        self,
        *,
        words: Mapping[str, str] | None = None,
        apps: Mapping[str, str] | None = None,
        space: str | None = None,
        tree: TreeUse | None = None,
        longest_side: int = 0,
        pictures: int = 0,
    ) -> Dialect:
        """A copy with the user's choices. `pictures` is the most in one request."""
        if space and space not in SPACES:
            raise ValueError(f"the coordinate space must be one of {', '.join(SPACES)}, not {space!r}")
        other, texts, layout = copy.copy(self), {**self.words, **(words or {})}, self.layout
        if space and space != self.space.name and self.aims:
            other.space = SPACES[space]
            layout = replace(layout, sizing=self.sizing_in_pixels) if other.space is PIXELS else layout
        if 0 < pictures < layout.pictures:
            # Where only the pictured steps are turns, the others join the list.
            layout = replace(layout, pictures=pictures, turns=ALL if layout.turns == ALL else pictures - 1)
        other.prompt = texts.pop("prompt")
        other.layout = replace(layout, words=texts)
        other.apps, other.longest_side = apps or self.apps, longest_side or self.longest_side
        other.tree = tree or self.tree
        if not self.aims and other.tree == "on-demand":
            other.tree = "always"  # Its numbers are the tree's elements.
        return other

    def messages(
        self,
        turn: Turn,
        picture: SentPicture,
        steps: Sequence[PromptStep] = (),
        today: datetime.date | None = None,
    ) -> Messages:
        """`turn` is a visible one."""
        told = replace(turn, notes=[*self.remarks(turn.screen, picture.size), *turn.notes])
        situation = Situation(
            told,
            picture,
            self.space.corner(picture.size),
            self.listed(steps),
            len(turn.history) - len(steps),
            today or datetime.date.today(),
            self.apps,
        )
        return build(replace(self.layout, words=self.words), situation)

    def read(self, reply: str, sent: Size, screen: Screen | None = None) -> Reading:
        """`sent` is the size of the picture the model saw. Raises InvalidAction."""
        calls, prose = self.reader.read(reply)
        readings = [self.interpret(call, ReplyContext(self.space, sent, screen)) for call in calls]
        if len({reading.action for reading in readings}) > 1:
            raise InvalidAction(tr("the reply holds more than one action"))
        reading = max(readings, key=lambda one: bool(one.caution))
        reasoning = "\n".join(filter(None, (prose, reading.reasoning.strip())))
        return reading._replace(
            reasoning=reasoning, summary=reading.summary or self.summary(reply), reply=reply
        )

    def write(
        self, action: Action, sent: Size, screen: Screen | None = None, thought: str = ""
    ) -> str | None:
        """A reply that `read` turns back into the action, or None if this model has no way to say it.

        Points come back within one unit. A swipe by direction may come back as its path, and a duration
        as the family's usual one. A thought that would change the reading is left out.
        """
        spelled = self.spell(action, ReplyContext(self.space, sent, screen))
        replies = (self.reply(spelled, words) for words in (thought, "")) if spelled else ()
        return next((reply for reply in replies if self._means(reply, action, sent, screen)), None)

    def _means(self, reply: str, action: Action, sent: Size, screen: Screen | None) -> bool:
        try:
            return _gist(self.read(reply, sent, screen).action) == _gist(action)
        except InvalidAction:
            return False

    @staticmethod
    def into_field(reading: Reading, call: Call, context: ReplyContext) -> Reading:
        """For families that name the field beside the text."""
        place = call.start() if isinstance(reading.action, Type) else None
        return reading._replace(field=context.point(place)) if place else reading


def _gist(action: Action) -> dict[str, Any]:
    """All but the numbers, which rounding may move."""
    data = to_json(action.path() if isinstance(action, Flick) else action)
    return {name: value for name, value in data.items() if isinstance(value, str | bool)}
