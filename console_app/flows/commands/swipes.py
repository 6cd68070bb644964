"""swipe, scroll and scrollUntilVisible, with Maestro's paths and speeds."""

from dataclasses import dataclass

from console_app.flows.context import AIMS, CommandCall, FlowContext
from console_app.flows.descriptions import selector_words
from console_app.flows.failure import Failure
from console_app.flows.polling import covered_words
from console_app.flows.targets import ClearingScroller, missing, place, require, search
from console_app.flows.values import Spot
from console_app.screen.selectors import Selector, can_be_seen
from console_app.session.observation import Observation, has_moved
from tapdeck_agents.actions import DIRECTIONS, Point, Swipe, on_screen
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr

_STARTS = {"up": (500, 500), "down": (500, 200), "left": (900, 500), "right": (100, 500)}
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_MOST_CENTRINGS = 5
_TIMEOUT = 20_000


@dataclass(frozen=True)
class SwipeCommand:
    """The arguments of swipe. scroll is a swipe with none."""

    direction: str = "up"
    start: Spot | None = None
    end: Spot | None = None
    from_: Selector | None = None
    #: In milliseconds.
    duration: float = 400


@dataclass(frozen=True)
class ScrollUntilVisible:
    """The arguments of scrollUntilVisible."""

    element: Selector
    direction: str = "down"
    speed: float = 40
    center_element: bool = False
    #: In milliseconds.
    timeout: float = _TIMEOUT


async def swipe(context: FlowContext, call: CommandCall) -> None:
    args = call.read(SwipeCommand)
    seconds, way = args.duration / 1000, args.direction
    if args.start and args.end:
        start, end = await place(context, args.start), await place(context, args.end)
        await context.act(call, Swipe(*start, *end, seconds))
    elif args.from_:
        for _ in range(AIMS):
            seen, _element = await require(context, call, "from", touch=True)
            step = await context.poller.act(
                _towards(seen.point, way, seconds), seen.observation, **call.title
            )
            if step.outcome != "stale":
                break
        await context.performed(step)
    else:
        start = _off_keyboard(await context.poller.clear_view(), _STARTS[way])
        await context.act(call, _towards(start, way, seconds))


async def scroll_until_visible(context: FlowContext, call: CommandCall) -> None:
    args, poller, clock = call.read(ScrollUntilVisible), context.poller, context.session.clock
    way = _OPPOSITE[args.direction]
    # Maestro's own values for a speed or a timeout that is out of range.
    seconds = 0.04 if args.speed > 100 else (100 - args.speed) / 100 + 0.001
    deadline = clock.now() + (_TIMEOUT if args.timeout < 0 else args.timeout) / 1000
    scroller = ClearingScroller(context, call)
    centrings = idle = 0
    while True:
        late = clock.now() >= deadline
        observation = await poller.clear_view(args.element)
        matches, tree = await poller.find(args.element, observation), observation.full_tree
        if found := [e for e in matches if tree and not tree.hidden_by(e)]:
            centrings += 1
            centred = not args.center_element or _near_centre(found[0], way)
            if centred or centrings > _MOST_CENTRINGS or idle or late:
                await context.options.pace(call.words)
                context.session.note("command", observation, "passed", **call.named)
                return
        elif tree and matches:
            # It is there, so more swipes of the whole page would only pass it, or move what covers it.
            if not await scroller.clear(observation, matches[0]):
                if late:
                    words = selector_words(call.shown["element"])
                    raise Failure(
                        covered_words(words, tree, matches[0]), "not_found", observation=observation
                    )
                await clock.sleep(0.2)
                poller.forget()
            continue
        elif late:
            attempt = await search(context.recorded_targets(call, call.shown["element"]), observation)
            raise missing(
                call.shown["element"], observation, attempt, tr("The list has ended.") if idle else ""
            )
        if observation.tree is None and (observation.full_tree is None or not can_be_seen(args.element)):
            await clock.sleep(0.2)  # Swiping blind could pass the target.
            continue
        await context.act(call, _towards(_off_keyboard(observation, (500, 500)), way, seconds), popups=False)
        idle = 0 if await has_moved(observation.settled, (await poller.look()).frame) else idle + 1
        if idle:
            await clock.sleep(1)  # More rows may be loading.


def _towards(start: Point, way: str, seconds: float) -> Swipe:
    x, y = (500 + 400 * sign if sign else at for at, sign in zip(start, DIRECTIONS[way], strict=True))
    return Swipe(*start, x, y, round(seconds, 3))


def _off_keyboard(observation: Observation, start: Point) -> Point:
    """A swipe that begins on a keyboard types a word."""
    keyboard = observation.full_tree.keyboard if observation.full_tree else None
    return (start[0], on_screen(keyboard.top - 30)) if keyboard and keyboard.contains(*start) else start


def _near_centre(element: Element, way: str) -> bool:
    return sum((at - 500) * sign for at, sign in zip(element.box.centre, DIRECTIONS[way], strict=True)) > -200
