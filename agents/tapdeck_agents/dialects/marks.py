"""The `marks` dialect, for general models that cannot give coordinates: they choose a numbered box."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import Any, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from tapdeck_agents import actions
from tapdeck_agents.action_json import InvalidAction, to_json
from tapdeck_agents.actions import SCALE, Action, Point, points
from tapdeck_agents.agent import Turn
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import OPPOSITE, ReplyContext
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.syntax.objects import OBJECTS
from tapdeck_agents.dialects.vocabulary import END_NAMES, PRESSES, START_NAMES
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.pictures import SentPicture, Size
from tapdeck_agents.prompting import CONDUCT
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree import Tree

SYSTEM = (
    """\
You work an Android phone to carry out a task, one action at a time. Numbers are drawn on the picture, each \
in the top left corner of the box that it stands for. They change with every screen, so use only those you \
see now.

Reply in two lines:
Reason: a sentence or two, in the language of the task, on what you see and why you act
Action: exactly one JSON object in one of these forms

{"action_type": "click", "index": 7}
{"action_type": "double_tap", "index": 7}
{"action_type": "long_press", "index": 7}
{"action_type": "scroll", "direction": "down"}  down, up, left or right: the side where you want to see \
more; add an index to scroll one part of the screen
{"action_type": "drag", "index": 7, "to_index": 9}
{"action_type": "input_text", "text": "...", "clear": false, "submit": false}  into the focused field; clear \
empties it first, and submit presses Enter afterwards
{"action_type": "keyboard_enter"}
{"action_type": "navigate_back"}
{"action_type": "navigate_home"}
{"action_type": "open_app", "app_name": "Settings"}
{"action_type": "wait"}  the screen is still loading
{"action_type": "ask_user", "text": "..."}  you need something that only the operator knows
{"action_type": "answer", "text": "..."}  finish with this answer
{"action_type": "status", "goal_status": "complete"}  the screen shows that the task is finished
{"action_type": "status", "goal_status": "infeasible", "text": "why"}

"""
    + CONDUCT
)

_POINTS = (
    'To reach any other point, give "x" and "y" in place of the index, each from 0 at the top left to 1000 '
    'at the bottom right. A drag then ends at "x2" and "y2".'
)
GRID = (
    "This screen lists no elements, so the numbers mark the cells of a grid. A tap lands in a cell's middle. "
    + _POINTS
)
WORDS = "The words were read from the picture, so icons and empty fields have no number. " + _POINTS

_MOST_MARKS = 150
#: Each costs a search of the whole tree.
_MOST_CANDIDATES = 600
#: Along the shorter side. A cell is then about as wide as the smallest button that Android allows.
_CELLS = 8
_COLOURS = ("#c2185b", "#1565c0", "#2e7d32", "#6a1b9a", "#bf360c")


class Mark(NamedTuple):
    """One numbered box on a screen."""

    box: Box
    #: Where a tap reaches it. That is its centre, unless something else lies there.
    point: Point
    #: Empty for the cell of a grid.
    words: str = ""


def marks_of(screen: Screen | None, sent: Size) -> tuple[Mark, ...]:
    """A mark's number is its place here, counted from 1."""
    return (_elements(screen.tree) if screen and screen.tree else ()) or _grid(sent)


def draw(picture: Image.Image, marks: tuple[Mark, ...]) -> None:
    pen = ImageDraw.Draw(picture)
    font = ImageFont.load_default(max(11, min(picture.size) // 32))
    across, down = picture.width / SCALE, picture.height / SCALE
    boxes = [
        (m.box.left * across, m.box.top * down, m.box.right * across, m.box.bottom * down) for m in marks
    ]
    colours = [_COLOURS[n % len(_COLOURS) if mark.words else 0] for n, mark in enumerate(marks)]
    for mark, box, colour in zip(marks, boxes, colours, strict=True):
        pen.rectangle(box, outline=colour, width=2 if mark.words else 1)
    # The numbers go on last, so that no outline crosses one. Each moves aside for those already there.
    taken: list[Box] = []
    for number, (box, colour) in enumerate(zip(boxes, colours, strict=True), 1):
        _, rise, width, height = font.getbbox(str(number))
        left, top = max(0.0, box[0]), max(0.0, box[1])
        for other in sorted(taken):
            if abs(other.top - top) < other.height and other.left - width - 4 < left < other.right:
                left = other.right + 1
        taken.append(Box(left, top, left + width + 4, top + height - rise + 4))
        pen.rectangle(taken[-1], fill=colour)
        pen.text((left + 2, top + 2 - rise), str(number), "white", font)


@lru_cache(maxsize=2)
def _elements(tree: Tree) -> tuple[Mark, ...]:
    """Asks what a tap would reach, which leaves out what a dialog or the keyboard covers."""
    shown = (e for e in tree.elements if e.box.share and e.layer != "keyboard" and not e.doubtful)
    candidates = [e for e in shown if e.actionable or e.names]
    reached: dict[Element, Point] = {}
    for candidate in sorted(candidates, key=lambda e: not e.actionable)[:_MOST_CANDIDATES]:
        point = candidate.box.centre
        hit = tree.at(*point)
        if hit and hit.layer != "keyboard" and (hit is candidate or hit not in reached):
            reached[hit] = point
    kept = sorted(reached, key=lambda e: not e.actionable)[:_MOST_MARKS]
    in_reading_order = sorted(kept, key=lambda e: (e.box.top, e.box.left))
    return tuple(Mark(e.box, reached[e], _words(tree, e)) for e in in_reading_order)


def _words(tree: Tree, element: Element) -> str:
    kind = (
        "field"
        if element.editable
        else element.cls.rpartition(".")[2] or ("words" if element.by_sight else "element")
    )
    name = (element.hint or element.description) if element.editable else tree.label(element)
    name = name or element.id.rpartition("/")[2]
    states = {
        f"holds {quoted(element.value)}": element.editable and element.value and not element.password,
        "password": element.password,
        "focused": element.editable and element.focused,
        "on" if element.checked else "off": element.checkable,
        "selected": element.selected,
        "disabled": not element.enabled,
    }
    return ", ".join([f"{kind} {quoted(name)}" if name else kind, *filter(states.get, states)])


def _grid(sent: Size) -> tuple[Mark, ...]:
    columns, rows = (min(3 * _CELLS, round(_CELLS * side / min(sent))) for side in sent)
    width, height = SCALE / columns, SCALE / rows
    boxes = (
        Box(column * width, row * height, (column + 1) * width, (row + 1) * height)
        for row in range(rows)
        for column in range(columns)
    )
    return tuple(Mark(box, box.centre) for box in boxes)


_PLACES = {"index": "start", "to_index": "end"}
_AXES = {"index": ("x", "y"), "to_index": ("x2", "y2")}
_GUESSES = (*START_NAMES, *END_NAMES, "x", "y", "x1", "y1", "x2", "y2")
_VERBS = {"tap": "click", "type": "input_text", "ask": "ask_user", "done": "answer"}
_KEYS = {"enter": "keyboard_enter", "back": "navigate_back", "home": "navigate_home"}


class Marks(Dialect):
    """The dialect in which a model chooses a numbered box."""

    about = tr_noop("General models that cannot give coordinates: they choose among numbered elements")
    prompt = SYSTEM
    reader = Reader(OBJECTS, announcer=r"Action[:：]")
    aims = False
    scroll = OPPOSITE

    def picture(self, screen: Screen) -> SentPicture:
        picture = self.sizing.scaled(screen.picture, self.longest_side)
        draw(picture, marks_of(screen, picture.size))
        return self.sizing.encode(picture)

    def remarks(self, screen: Screen, sent: Size) -> list[str]:
        marks = marks_of(screen, sent)
        listed = [f"[{number}] {mark.words}" for number, mark in enumerate(marks, 1) if mark.words]
        lines = ["Numbered elements:", *listed, ""] if listed else [GRID]
        return [
            *lines,
            *([WORDS] if listed and _takes_points(screen, marks) else []),
            *super().remarks(screen, sent),
        ]

    def lists_elements(self, turn: Turn) -> bool:
        return bool(turn.screen.tree and _elements(turn.screen.tree))

    def interpret(self, call: Call, context: ReplyContext) -> Reading:
        marks = marks_of(context.screen, context.sent)
        arguments = {name: value for name, value in call.arguments.items() if name not in _GUESSES}
        for name, place in _PLACES.items():
            mark = None if arguments.get(name) is None else _chosen(marks, arguments[name])
            # Beside elements the model is told of no coordinate space, so its own points are guesses.
            own = _own_point(call, _AXES[name], context) if _takes_points(context.screen, marks) else None
            if own and (mark is None or mark.box.contains(*own)):
                arguments[place] = list(own)
            elif mark:
                arguments[place] = list(mark.point)
        if call.meaning in (*PRESSES, "drag") and "start" not in arguments:
            raise InvalidAction(tr("{verb} needs an index", verb=short(call.verb, 40)))
        call = Call(call.verb, arguments)
        return self.into_field(super().interpret(call, context), call, context)

    def spell(self, action: Action, context: ReplyContext) -> str | None:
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
        marks = marks_of(context.screen, context.sent)
        numbers: dict[str, int] = {}
        for name, point in zip(_PLACES, path, strict=False):
            if number := _number(marks, point):
                numbers[name] = number
            elif not _takes_points(context.screen, marks):
                return None
            else:
                numbers |= zip(_AXES[name], point, strict=True)
        return json.dumps({"action_type": verb, **numbers, **data}, ensure_ascii=False)

    def recall(self, action: Action, sent: Size) -> str | None:
        """An old number would name something else on this screen, so a past tap is told in words."""
        if isinstance(action, actions.Flick):
            return super().recall(actions.Flick(action.direction), sent)
        return None if points(action) else super().recall(action, sent)

    def reply(self, spelled: str, thought: str) -> str:
        return super().reply(f"Action: {spelled}", thought and f"Reason: {thought}")


def _takes_points(screen: Screen | None, marks: tuple[Mark, ...]) -> bool:
    """Whether the numbers leave things out, as those of a grid or of words read from the picture do."""
    return not marks[0].words or bool(screen and screen.tree and screen.tree.words)


def _own_point(call: Call, axes: tuple[str, str], context: ReplyContext) -> Point | None:
    given = {axis: call.arguments.get(name) for axis, name in zip("xy", axes, strict=True)}
    numbers = Call(call.verb, given).start()
    return context.point(numbers) if numbers else None


def _chosen(marks: tuple[Mark, ...], index: Any) -> Mark:
    by_number = {str(number): mark for number, mark in enumerate(marks, 1)}
    if str(index) not in by_number:
        raise InvalidAction(
            tr(
                "index must be a number from 1 to {most}, not {value}",
                most=len(marks),
                value=short(repr(index), 40),
            )
        )
    return by_number[str(index)]


def _number(marks: tuple[Mark, ...], point: Point) -> int | None:
    near = (
        n for n, m in enumerate(marks, 1) if all(abs(a - b) <= 1 for a, b in zip(m.point, point, strict=True))
    )
    return next(near, None)
