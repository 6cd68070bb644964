"""Turns a call into one of our actions, by the rules that every dialect shares."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import BUTTONS, KEYS, Action, Key, Point, Type, points
from tapdeck_agents.describe import heading, short
from tapdeck_agents.dialects import vocabulary as words
from tapdeck_agents.dialects.call import Call, Numbers, two_readings
from tapdeck_agents.dialects.spaces import Space
from tapdeck_agents.dialects.vocabulary import plain
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.pictures import Size
from tapdeck_agents.screen import Screen

#: For models whose `scroll` names the side to reveal: the finger goes the other way.
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
#: For those whose executors turn only the vertical words round.
OPPOSITE_IF_VERTICAL = {**OPPOSITE, "left": "left", "right": "right"}
_NO_QUESTION = tr_noop("The model needs your help on this screen.")


class ReplyContext(NamedTuple):
    """What the model was looking at, which gives its numbers their meaning."""

    space: Space
    sent: Size
    #: None where only the reply is known.
    screen: Screen | None = None

    def point(self, numbers: Numbers) -> Point:
        return self.space.point(numbers, self.sent)

    def path(self, action: Action) -> list[list[float]]:
        """The action's points, in the model's numbers."""
        return [self.space.numbers(point, self.sent) for point in points(action)]


def action_of(call: Call, context: ReplyContext, scroll: Mapping[str, str], has_buttons: bool) -> Action:
    """`scroll` gives the finger's direction for each direction word that follows that verb."""
    kind = call.meaning
    if plain(call.verb) in words.KEY_VERBS:
        return Key(words.KEY_VERBS[plain(call.verb)])
    if kind in words.PRESSES:
        if call.end() not in (None, call.start()):
            raise InvalidAction(tr("{verb} takes one point, not two", verb=short(call.verb, 40)))
        return from_json({"kind": kind, **_place(call.start(), context), "seconds": call.seconds()})
    if kind in words.STROKES:
        return from_json(_stroke(call, context, scroll))
    if kind == "key":
        return _pressed(call, has_buttons)
    if not kind:
        raise InvalidAction(tr("{verb} is not an action", verb=short(repr(call.verb), 40)))
    return from_json(_pointless(kind, call))


def _place(
    numbers: Numbers | None, context: ReplyContext, names: tuple[str, str] = ("x", "y")
) -> dict[str, int]:
    return dict(zip(names, context.point(numbers), strict=True)) if numbers else {}


def _stroke(call: Call, context: ReplyContext, scroll: Mapping[str, str]) -> dict[str, Any]:
    data: dict[str, Any] = {
        "kind": "drag" if call.meaning == "drag" else "swipe",
        **_place(call.start(), context),
        **_place(call.end(), context, ("x2", "y2")),
    }
    direction = call.arguments.get("direction")
    if "x" in data and "x2" in data and plain(direction) in OPPOSITE:
        way = heading((data["x"], data["y"]), (data["x2"], data["y2"]))
        # Families differ on which way `scroll` moves the finger, but not on the axis.
        if plain(direction) not in (way, OPPOSITE.get(way) if call.meaning == "scroll" else way):
            raise two_readings("direction", tr("the points"))
    if "x2" in data or direction is None:
        return {**data, "seconds": call.seconds()}
    if call.meaning != "scroll":
        return {**data, "direction": direction}
    if not scroll:
        raise InvalidAction(tr("scroll with a direction could mean either way; swipe between two points"))
    return {**data, "direction": scroll.get(plain(direction), direction)}


def _pointless(kind: str, call: Call) -> dict[str, Any]:
    text = call.first(words.TEXT_NAMES)
    match kind:
        case "type":
            text = call.only(("text", "content", "value")) or text
            return {**call.arguments, "kind": kind, "text": text}
        case "open":
            return {"kind": kind, "app": call.only(("app", "app_name"), plain) or text}
        case "wait":
            return {"kind": kind, "seconds": call.seconds()}
        case "ask":
            # Some families hand over without a word. A bare `ask` is only an incomplete action.
            return {"kind": kind, "text": text or (None if plain(call.verb) == "ask" else tr(_NO_QUESTION))}
        case "answer":
            if not text:
                raise InvalidAction(tr("answer needs text"))
            kind = "done"
        case "status":
            kind = _status(call)
            if not kind:
                raise InvalidAction(
                    tr("{verb} needs a status that says success or failure", verb=short(call.verb, 40))
                )
    if _status(call) not in ("", kind):
        raise two_readings(call.verb, "status")
    if call.arguments.get("success") is (kind != "done"):
        raise two_readings(call.verb, "success")
    return {"kind": kind, "text": text}


def _status(call: Call) -> str:
    """The kind of action that the status stands for, or nothing."""

    def kind(word: Any) -> str:
        return words.STATUSES.get(plain(word), "")

    return kind(call.only(("status", "goal_status"), kind))


def _pressed(call: Call, has_buttons: bool) -> Action:
    key = _key(call.only(("key", "button", "keys"), _key) or call.first(words.TEXT_NAMES))
    if has_buttons and key == "clear":
        # Text fields do not heed Android's key of this name, so the field is emptied as for typing.
        return Type("", clear=True)
    return from_json({"kind": "key", "key": key}, keys=KEYS + BUTTONS * has_buttons)


def _key(given: Any) -> Any:
    if isinstance(given, list) and len(given) == 1:
        given = given[0]
    name = plain(given).removeprefix("keycode")
    return name if name in (*KEYS, *BUTTONS, "clear") else words.KEY_NAMES.get(name, given)
