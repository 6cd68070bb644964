"""Lays a graph out as a tree: each screen one level beyond the screen that first leads to it."""

from collections import deque
from typing import NamedTuple

from console_app.suites.mapping.matrix import Links


class Place(NamedTuple):
    level: int
    #: Along its level, in screens.
    lane: float
    parent: str | None


def places(links: Links) -> dict[str, Place]:
    """The root is the first of `links`. What it does not lead to makes further trees."""
    led_to = {target for targets in links.values() for target in targets}
    parents: dict[str, str | None] = {}
    levels: dict[str, int] = {}
    children: dict[str | None, list[str]] = {None: []}
    for start in [*list(links)[:1], *(name for name in links if name not in led_to), *links]:
        pending: deque[tuple[str, str | None]] = deque([(start, None)])
        while pending:
            name, parent = pending.popleft()
            if name not in parents:
                parents[name], levels[name], children[name] = parent, levels[parent] + 1 if parent else 0, []
                children[parent].append(name)
                pending += ((target, name) for target in links[name])
    lanes: dict[str, float] = {}
    stack = children[None][::-1]
    while stack:  # A session may be a chain of a thousand screens, which is too deep to recurse.
        name = stack.pop()
        stack += reversed(children[name])
        if not children[name]:
            lanes[name] = len(lanes)
    for name in reversed(parents):
        if below := children[name]:
            lanes[name] = (lanes[below[0]] + lanes[below[-1]]) / 2
    return {name: Place(levels[name], lanes[name], parents[name]) for name in links}
