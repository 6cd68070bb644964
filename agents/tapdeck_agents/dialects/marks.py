"""The `marks` dialect, for general models that cannot give coordinates: they choose a numbered box."""

from __future__ import annotations

import json
from typing import Any

from tapdeck_agents import actions
from tapdeck_agents.action_json import InvalidAction, to_json
from tapdeck_agents.actions import Action, Point, points
from tapdeck_agents.agent import Messages
from tapdeck_agents.describe import short
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import OPPOSITE, Sight
from tapdeck_agents.dialects.numbering import Mark, draw, marks_of
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.syntax.objects import OBJECTS
from tapdeck_agents.dialects.vocabulary import END_NAMES, PRESSES, START_NAMES
from tapdeck_agents.language import later, tr
from tapdeck_agents.pictures import SentPicture, Size, encode, resized
from tapdeck_agents.prompts.layouts import one_turn
from tapdeck_agents.prompts.marks import GRID, SYSTEM
from tapdeck_agents.prompts.situation import Situation
from tapdeck_agents.screen import Screen

_PLACES = {"index": "start", "to_index": "end"}
_GUESSES = (*START_NAMES, *END_NAMES, "x", "y", "x1", "y1", "x2", "y2")
_VERBS = {"tap": "click", "type": "input_text", "ask": "ask_user", "done": "answer"}
_KEYS = {"enter": "keyboard_enter", "back": "navigate_back", "home": "navigate_home"}


class Marks(Dialect):
    about = later("General models that cannot give coordinates: they choose among numbered elements")
    prompt = SYSTEM
    reader = Reader(OBJECTS, announcer=r"Action[:：]")
    aims = False
    scroll = OPPOSITE

    def picture(self, screen: Screen, longest_side: int) -> SentPicture:
        picture = resized(screen.picture, self.sizing.fit(screen.picture.size, longest_side))
        draw(picture, marks_of(screen, picture.size))
        return encode(picture)

    def arrange(self, situation: Situation) -> Messages:
        marks = marks_of(situation.turn.screen, situation.picture.size)
        listed = [f"[{number}] {mark.words}" for number, mark in enumerate(marks, 1) if mark.words]
        return one_turn(situation, extra=["Numbered elements:", *listed, ""] if listed else [GRID])

    def interpret(self, call: Call, sight: Sight) -> Reading:
        if call.meaning in (*PRESSES, "drag") and call.arguments.get("index") is None:
            raise InvalidAction(tr("{verb} needs an index", verb=short(call.verb, 40)))
        marks = marks_of(sight.screen, sight.sent)
        # This model was told of no coordinate space, so any coordinates of its own are guesses.
        arguments = {name: value for name, value in call.arguments.items() if name not in _GUESSES}
        for name, place in _PLACES.items():
            if arguments.get(name) is not None:
                arguments[place] = list(_chosen(marks, arguments[name]))
        call = Call(call.verb, arguments)
        return self.into_field(super().interpret(call, sight), call, sight)

    def spell(self, action: Action, sight: Sight) -> str | None:
        data = {name: value for name, value in to_json(action).items() if name not in _GUESSES}
        verb, path = _VERBS.get(data.pop("kind"), action.kind), points(action)
        match action:
            case actions.Flick():
                verb, data = "scroll", {"direction": OPPOSITE[action.direction]}
                path = () if action.x is None else path[:1]
            case actions.Key() if action.key in _KEYS:
                verb, data = _KEYS[action.key], {}
            case actions.Open():
                verb, data = "open_app", {"app_name": action.app}
            case actions.Done(text="") | actions.Fail():
                verb, data["goal_status"] = "status", "complete" if action.kind == "done" else "infeasible"
        marks = marks_of(sight.screen, sight.sent)
        numbers = {name: _number(marks, point) for name, point in zip(_PLACES, path, strict=False)}
        if not all(numbers.values()):
            return None
        return json.dumps({"action_type": verb, **numbers, **data}, ensure_ascii=False)

    def recall(self, action: Action, sent: Size) -> str | None:
        """An old number would name something else on this screen, so a past tap is told in words."""
        if isinstance(action, actions.Flick):
            return super().recall(actions.Flick(action.direction), sent)
        return None if points(action) else super().recall(action, sent)

    def reply(self, spelled: str, thought: str) -> str:
        return super().reply(f"Action: {spelled}", thought and f"Reason: {thought}")


def _chosen(marks: tuple[Mark, ...], index: Any) -> Point:
    by_number = {str(number): mark for number, mark in enumerate(marks, 1)}
    if str(index) not in by_number:
        raise InvalidAction(
            tr(
                "index must be a number from 1 to {most}, not {value}",
                most=len(marks),
                value=short(repr(index), 40),
            )
        )
    return by_number[str(index)].point


def _number(marks: tuple[Mark, ...], point: Point) -> int | None:
    near = (
        n for n, m in enumerate(marks, 1) if all(abs(a - b) <= 1 for a, b in zip(m.point, point, strict=True))
    )
    return next(near, None)
