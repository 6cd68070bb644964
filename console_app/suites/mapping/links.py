"""Works out graph.json from an atlas."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator

from console_app.cases.locating import NotFound, aimed_anew
from console_app.device.app_names import matching
from console_app.device.base import App
from console_app.suites.mapping.atlas import Atlas, Move, is_launcher
from console_app.suites.mapping.matrix import Links
from console_app.suites.mapping.spelling import PRESSES, Spelt, action_of, spelt
from tapdeck_agents.actions import Press, Tap
from tapdeck_agents.target import Target, target_of
from tapdeck_agents.tree import Tree

Trees = Callable[[str], Tree | None]
Link = tuple[str, Spelt, str]

#: Presses with no box that are this few pixels apart are one.
_SAME_POINT = 20


def links_of(atlas: Atlas, trees: Trees) -> Links:
    root = atlas.root
    links: Links = {name: {} for name in dict.fromkeys([root, *atlas.screens])}
    launches: list[tuple[Link, bool]] = []
    for move in sorted(atlas.moves, key=lambda move: move.tentative):
        start, end = atlas.screen_of(move.before), atlas.screen_of(move.after)
        if not move.given and (found := list(_launches(atlas, move, trees, root))):
            launches += [(link, move.tentative) for link in found]
        elif start != end:
            _link(links, (start, _carried(atlas, move, trees), end), move.tentative)
    # An app that opens on several screens would make a score depend on luck. The later ones are states that
    # it was left in, and need no way in of their own where the first leads to them.
    entrances: dict[str, list[str]] = defaultdict(list)
    for (start, action, end), tentative in launches:
        known = entrances[atlas.shots[end].app or action.get("app", "")]
        if end not in known and not any(end in reached(links, entrance) for entrance in known):
            known.append(end)
        if end in known and start != end:
            _link(links, (start, action, end), tentative)
    for actions in links[root].values():
        actions.sort(key=lambda action: action["action_type"] != "open")  # Only the first is looked at.
    return links


def reached(links: Links, start: str) -> set[str]:
    seen, pending = {start}, [start]
    while pending:
        fresh = links[pending.pop()].keys() - seen
        seen |= fresh
        pending += fresh
    return seen


def _launches(atlas: Atlas, move: Move, trees: Trees, root: str) -> Iterator[Link]:
    """An app is opened by its name from any screen, or by its icon. Whichever was done, both will work."""
    before, end, app = atlas.shots[move.before], atlas.screen_of(move.after), atlas.shots[move.after].app
    if move.action["action_type"] == "open":
        tree = trees(root) if is_launcher(atlas.shots[root].app) else None
        icon = _icon(tree, move.action["app"], app) if tree else None
        yield root, {"action_type": "open", "app": icon.label if icon else move.action["app"]}, end
        if icon and (tap := spelt(Tap(*icon.element.box.centre), atlas.shots[root].size, icon.element.box)):
            yield root, tap, end
    elif is_launcher(before.app) and app not in ("", before.app) and move.action["action_type"] == "click":
        icon = target_of(action_of(move.action, before.size), trees(move.before))
        if icon and icon.label:
            yield root, {"action_type": "open", "app": icon.label}, end
        yield before.screen, _carried(atlas, move, trees), end


def _icon(tree: Tree, name: str, package: str) -> Target | None:
    icons = [
        Target.of(tree, element) for element in tree.content if element.actionable and tree.label(element)
    ]
    named = (icon for icon in icons if icon.label.casefold() == name.casefold())
    # Where the package was opened, only its name can say which icon is its own.
    guessed = [icon for icon in icons if package and matching([App(package)], icon.label)]
    return next(named, guessed[0] if len(guessed) == 1 else None)


def _carried(atlas: Atlas, move: Move, trees: Trees) -> Spelt:
    """The action on the picture that stands for its screen, where its target may lie elsewhere."""
    shot, action = atlas.shots[move.before], move.action
    if shot.screen == move.before:
        return action
    size, then, now = atlas.shots[shot.screen].size, trees(move.before), trees(shot.screen)
    press = action_of(action, shot.size)
    if isinstance(press, Press) and then and now and (target := target_of(press, then)):
        with contextlib.suppress(NotFound):
            found = target_of(aimed := aimed_anew(press, target, then, now), now)
            return spelt(aimed, size, found.element.box if found else None) or action
    scales = {"x": size[0] / shot.size[0], "y": size[1] / shot.size[1]}
    moved = {k: round(v * scales[k[0]]) for k, v in action.items() if k[:1] in scales and isinstance(v, int)}
    if "bbox" in action:
        return (
            action
            | moved
            | {"bbox": [round(v * scales[a]) for v, a in zip(action["bbox"], "xyxy", strict=True)]}
        )
    return action | moved


def _link(links: Links, link: Link, tentative: bool) -> None:
    start, action, end = link
    rivals = links[start].values() if tentative else [links[start].get(end, [])]
    if not any(alike(action, other) for actions in rivals for other in actions):
        links[start].setdefault(end, []).append(action)


def alike(one: Spelt, other: Spelt) -> bool:
    if any(one.get(key) != other.get(key) for key in ("action_type", "text", "app", "direction", "bbox")):
        return False
    pointed = one["action_type"] in PRESSES and "bbox" not in one
    return not pointed or all(abs(one[axis] - other[axis]) <= _SAME_POINT for axis in "xy")
