"""swipe, scroll and scrollUntilVisible, with Maestro's paths and speeds."""

from console_app.cases.playing.aiming import place, require
from console_app.cases.playing.covering import reaches
from console_app.cases.playing.missing import missing, search
from console_app.cases.playing.stage import AIMS, Call, Stage
from console_app.run.looking import View
from console_app.run.settling import has_moved
from tapdeck_agents.actions import DIRECTIONS, Point, Swipe
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr

_STARTS = {"up": (500, 500), "down": (500, 200), "left": (900, 500), "right": (100, 500)}
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_MOST_CENTRINGS = 5
#: After this many swipes that move nothing, the list has ended.
_MOST_IDLE = 3


async def swipe(stage: Stage, call: Call) -> None:
    args = call.args
    seconds, way = args.get("duration", 400) / 1000, args.get("direction", "up")
    if "start" in args:
        start, end = [await place(stage, args[key]) for key in ("start", "end")]
        await stage.act(call, Swipe(*start, *end, seconds))
    elif "from" in args:
        for _ in range(AIMS):
            seen, _element = await require(stage, call, "from", touch=True)
            step = await stage.seeker.act(_towards(seen.point, way, seconds), seen.view, **call.fields)
            if step.outcome != "stale":
                break
        await stage.performed(step)
    else:
        await stage.act(call, _towards(_STARTS[way], way, seconds))


async def scroll_until_visible(stage: Stage, call: Call) -> None:
    args, seeker, clock = call.args, stage.seeker, stage.session.clock
    way = _OPPOSITE[args.get("direction", "down")]
    stroke = _towards((500, 500), way, (100 - args.get("speed", 40)) / 100 + 0.001)
    deadline = clock.now() + args.get("timeout", 20_000) / 1000
    centrings = idle = 0
    while True:
        late = clock.now() >= deadline or idle >= _MOST_IDLE
        view = await seeker.clear_view(args["element"])
        if found := [e for e in await seeker.find(args["element"], view) if _uncovered(view, e)][:1]:
            centrings += 1
            centred = not args.get("centerElement") or _near_centre(found[0], way)
            if centred or centrings > _MOST_CENTRINGS or idle or late:
                await stage.options.pace(call.words)
                stage.session.note("command", view, "passed", **call.named)
                return
        elif late:
            attempt = await search(stage.memories(call, call.shown["element"]), view)
            raise missing(call.shown["element"], view, attempt, tr("The list has ended.") if idle else "")
        if view.tree is None:
            await clock.sleep(0.2)  # Swiping blind could pass the target.
            continue
        await stage.act(call, stroke, popups=False)
        idle = 0 if await has_moved(view.settled, (await seeker.look()).frame) else idle + 1
        if idle:
            await clock.sleep(1)  # More rows may be loading.


def _towards(start: Point, way: str, seconds: float) -> Swipe:
    x, y = (500 + 400 * sign if sign else at for at, sign in zip(start, DIRECTIONS[way], strict=True))
    return Swipe(*start, x, y, round(seconds, 3))


def _uncovered(view: View, element: Element) -> bool:
    return view.tree is not None and reaches(view.tree, element, element.box.centre)


def _near_centre(element: Element, way: str) -> bool:
    return sum((at - 500) * sign for at, sign in zip(element.box.centre, DIRECTIONS[way], strict=True)) > -200
