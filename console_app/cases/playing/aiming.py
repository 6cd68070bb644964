"""Waits for a command's target to be there, uncovered and still."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from console_app.cases.flow.model import Selector
from console_app.cases.flow.values import Spot
from console_app.cases.flow.wording import selector_words
from console_app.cases.playing.covering import foremost, reaches
from console_app.cases.playing.failure import Failure
from console_app.cases.playing.missing import missing, search
from console_app.cases.playing.stage import Call, Stage
from console_app.device.motion import inside
from console_app.run.looking import View
from console_app.run.settling import has_moved
from tapdeck_agents.actions import SCALE, Point, on_screen
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.language import tr

_WHOLE = Box(0, 0, SCALE, SCALE)
#: A screen that has not moved for this long has probably finished loading.
_LOADED = 3.0


@dataclass(frozen=True)
class Sighting:
    view: View
    #: None when the target is not there.
    element: Element | None = None
    point: Point = (0, 0)
    count: int = 0


async def sight(
    stage: Stage,
    call: Call,
    selector: Selector,
    *,
    touch: bool = True,
    give_up: Callable[[View], Awaitable[bool]] | None = None,
) -> Sighting:
    """`give_up` is asked once about each screen that stays still without the target."""
    seeker, clock = stage.seeker, stage.session.clock
    last: Sighting | None = None
    still: tuple[View, float] | None = None
    async for view in seeker.watch(call.patience, selector, least=2):
        found = await seeker.find(selector, view)
        if view.tree and found:
            element = foremost(view.tree, found)
            now = Sighting(view, element, await _point_in(stage, element, selector), len(found))
            # Where something never stops moving, only a second look shows that the target is not part of it.
            restless = view.settled.moving is not None and inside(view.settled.moving, element.box).any()
            at_rest = not restless or (last is not None and last.point == now.point)
            if not touch or (at_rest and reaches(view.tree, element, now.point)):
                return now
            last = now
            continue
        last = None
        if still is None or await has_moved(still[0].settled, view.frame):
            still = view, clock.now()
        elif give_up and clock.now() - still[1] >= _LOADED:
            if await give_up(view):
                break
            still = view, float("inf")
    if last and last.element and view.tree:
        words = selector_words(stage.scope.shown(_written(call)))
        if reaches(view.tree, last.element, last.point):
            raise Failure(
                tr("Found {element}, but it never stops moving.", element=words), "not_found", view=view
            )
        if view.tree.keyboard and view.tree.keyboard.contains(*last.point):
            cause = tr("Found {element}, but the keyboard covers it. Add hideKeyboard.", element=words)
        else:
            cause = tr("Found {element}, but another window covers it.", element=words)
        raise Failure(cause, "not_found", view=view)
    return Sighting(view)


async def require(
    stage: Stage, call: Call, key: str = "", *, touch: bool = False
) -> tuple[Sighting, Element]:
    """For a target that is never healed. `key` is where the command holds its selector."""
    selector, shown = (call.args[key], call.shown[key]) if key else (call.args, call.shown)
    seen = await sight(stage, call, selector, touch=touch)
    if seen.element is None:
        raise missing(shown, seen.view, await search(stage.memories(call, shown), seen.view))
    return seen, seen.element


async def place(stage: Stage, spot: Spot, box: Box = _WHOLE) -> Point:
    if spot.percent:
        return on_screen(box.left + box.width * spot.x / 100), on_screen(box.top + box.height * spot.y / 100)
    view = await stage.seeker.look()
    width, height = view.tree.size if view.tree else (await stage.session.device.screenshot()).size
    x, y = box.left + spot.x * SCALE / width, box.top + spot.y * SCALE / height
    if not box.contains(x, y):
        point = f"{spot.x:g},{spot.y:g}"
        if box is _WHOLE:
            cause = tr(
                "The point {point} lies outside the screen of {width} × {height} pixels. Give it in percent.",
                point=point,
                width=width,
                height=height,
            )
        else:
            cause = tr("The point {point} lies outside the element. Give it in percent.", point=point)
        raise Failure(cause, "action", view=view)
    return on_screen(x), on_screen(y)


async def _point_in(stage: Stage, element: Element, selector: Selector) -> Point:
    return await place(stage, selector["point"], element.box) if "point" in selector else element.box.centre


def _written(call: Call) -> Selector:
    selector: Selector = call.command.args.get("from", call.command.args)
    return selector
