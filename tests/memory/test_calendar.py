"""Memory on a real app's screens, over adb."""

from datetime import UTC, datetime

from PIL import Image

from console_app.clock import Clock
from console_app.memory.entries import Route, RouteStep
from console_app.memory.instructions import Request
from console_app.memory.learning import move_of
from console_app.memory.recall import RouteFollower, RunFacts, Sight
from console_app.screen.content import screen_content
from console_app.screen.hierarchy import read_tree
from tapdeck_agents.actions import Tap
from tapdeck_agents.screen import Screen
from tests.support.memory import calendar_twice, training
from tests.support.shared import shared

APP = "com.google.android.calendar"


async def test_each_walk_is_taught_once_and_then_remembered(plug):
    with training(Clock(), errs=0.15) as trainer:
        again = await calendar_twice(trainer, shared("calendar"), plug)
    assert [(one.remembered, one.corrections, len(one.prompts)) for one in again] == [
        (4, 0, 1),
        (2, 0, 1),
        (3, 0, 1),
    ]


def test_a_step_learned_on_one_real_screen_is_recalled_on_no_other_event_form_or_dialog():
    sights = {}
    for path in sorted(shared("calendar").glob("*.xml")):
        tree = read_tree(path.read_text(encoding="utf-8"), (1080, 2400))
        if any(element.package == APP for element in tree.content):
            sights[path.stem] = Sight(
                Screen(Image.new("RGB", (9, 20)), APP, tree), screen_content(APP, tree), "2"
            )
    run, fired, learned = RunFacts(datetime.now(UTC), ""), set(), 0
    for name, sight in sights.items():
        tree = sight.screen.tree
        for element in tree.content:
            if element.names[:1] not in (("Save",), ("More options",), ("Edit",), ("All events",)):
                continue
            move = move_of(Tap(*element.box.centre), tree)
            steps = [RouteStep(number=1, screen=sight.content, move=move)]
            route = Route(instruction="go on", learned_at=run.began, app_versions={APP: "1"}, steps=steps)
            follower = RouteFollower(route, Request("go on"), run)
            learned += follower.recall(sight) is not None
            fired |= {
                (name, other) for other, now in sights.items() if other != name and follower.recall(now)
            }
    assert learned > 20
    # Some captures show one screen twice.
    assert [(a, b) for a, b in sorted(fired) if texts(sights[a]) != texts(sights[b])] == []


def texts(sight):
    return {name for element in sight.screen.tree.content for name in element.names}
