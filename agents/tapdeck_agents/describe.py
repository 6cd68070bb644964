"""Says what an action does, in a few plain words."""

from __future__ import annotations

from tapdeck_agents.actions import Action, Ask, Done, Fail, Key, Open, Point, Type, Wait, points


def describe(action: Action | None, target: str = "") -> str:
    """`target` is the name of the element under the finger, if it has one."""
    match action:
        case None:
            return "No action"
        case Type():
            verb = "Clear the field and type" if action.clear else "Type"
            return f"{verb} {quoted(action.text)}" + (" and submit" if action.submit else "")
        case Key():
            return f"Press {action.key.capitalize()}"
        case Open():
            return f"Open {short(action.app)}"
        case Wait():
            return "Wait" if action.seconds is None else f"Wait {action.seconds:g} s"
        case Ask():
            return f"Ask {quoted(action.text)}"
        case Done():
            return f"Done: {short(action.text)}" if action.text else "Done"
        case Fail():
            return f"Give up: {short(action.text)}" if action.text else "Give up"
    start, *end = points(action)
    verb = action.kind.replace("_", " ").capitalize()
    if action.kind == "swipe":
        return f"{verb} {heading(start, end[0])}"
    where = quoted(target) if target else f"at {start[0]}, {start[1]}"
    return f"{verb} {where}" + (f" {heading(start, end[0])}" if end else "")


def heading(start: Point, end: Point) -> str:
    dx, dy = end[0] - start[0], end[1] - start[1]
    if abs(dx) > abs(dy):
        return "right" if dx > 0 else "left"
    return "down" if dy > 0 else "up"


def quoted(text: str) -> str:
    return f"“{short(text)}”"


def short(text: str, limit: int = 80) -> str:
    line = text.replace("\r", "").replace("\n", " ⏎ ")
    return line if len(line) <= limit else line[: limit - 1] + "…"
