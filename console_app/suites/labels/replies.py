"""Writes a label's action as a dialect's reply, and makes sure that the reply reads back as that action."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from console_app.suites.labels.steps import Label
from tapdeck_agents.actions import SCALE, Action, Drag, Flick, Point, Press, Swipe, points
from tapdeck_agents.describe import heading
from tapdeck_agents.dialects import Dialect
from tapdeck_agents.dialects.numbering import marks_of
from tapdeck_agents.pictures import Size
from tapdeck_agents.screen import Screen


class Reply(NamedTuple):
    text: str
    #: What the text reads back as.
    action: Action


def reply_for(
    dialect: Dialect, action: Action, screen: Screen, sent: Size, thought: str = ""
) -> Reply | None:
    """None if the dialect has no way to say it."""
    rounding = math.ceil(SCALE / min(dialect.space.extent(sent)))
    for said in _ways_to_say(action, dialect, screen, sent):
        if text := dialect.write(said, sent, screen, thought):
            read = dialect.read(text, sent, screen).action
            pairs = zip(points(read), points(said), strict=True)
            if all(abs(a - b) <= rounding for pair in pairs for a, b in zip(*pair, strict=True)):
                return Reply(text, read)
    return None


def thought_of(label: Label, dialect: str) -> str:
    """A model's reasoning explains only its own action, performed as it asked."""
    step = label.step
    if step.reply is None or step.decision != "approved":
        return ""
    # Its numbers may be another dialect's coordinates, or the numbers of marks.
    return "" if label.session.dialect != dialect and re.search(r"\d", step.reasoning) else step.reasoning


def _ways_to_say(action: Action, dialect: Dialect, screen: Screen, sent: Size) -> Iterator[Action]:
    """Itself; then, for dialects that have no such points, the same element or the same direction."""
    yield action

    def marked(point: Point) -> Point | None:
        tree = screen.tree
        if dialect.aims or tree is None or (element := tree.at(*point)) is None:
            return None
        return next(
            (m.point for m in marks_of(screen, sent) if m.words and tree.at(*m.point) == element), None
        )

    path = points(action)
    if action.kind == "swipe":
        way = heading(*path)
        if isinstance(action, Swipe):
            yield Flick(way, *path[0])
        if start := marked(path[0]):
            yield Flick(way, *start)
        if not dialect.aims:
            yield Flick(way)
    elif isinstance(action, Press) and (start := marked(path[0])):
        yield replace(action, x=start[0], y=start[1])
    elif (
        isinstance(action, Drag) and (start := marked(path[0])) and (end := marked(path[1])) and start != end
    ):
        yield Drag(*start, *end)
