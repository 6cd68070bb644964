"""The tree read early, and approvals on screens that move. A film plays against a clock that jumps."""

import asyncio
import heapq
import itertools
import math
import random
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from console_app.clock import Clock
from console_app.device.base import Inspection
from console_app.screen.frames import StillFrame
from console_app.screen.image_diff import changed_cells
from console_app.session.observation import QUIET, HierarchyPrefetch, Settled, observe, settle
from console_app.session.recheck import Approval
from tapdeck_agents.actions import Tap
from tests.support.rig import ScriptedAgent, centre, rigged
from tests.support.screens import APP, button, frame, label, tree

SIZE = (270, 600)


class SharedClock(Clock):
    """Unlike FastClock, it wakes several sleepers in the order of their times."""

    def __init__(self):
        self.time, self._sleepers, self._order = 0.0, [], itertools.count()

    def now(self):
        return self.time

    async def sleep(self, seconds):
        woken = asyncio.get_running_loop().create_future()
        heapq.heappush(self._sleepers, (self.time + seconds, next(self._order), woken))
        await woken

    async def run(self, work):
        task = asyncio.ensure_future(work)
        while not task.done():
            for _ in range(10):
                await asyncio.sleep(0)
            if self._sleepers and not task.done():
                self.time, _, woken = heapq.heappop(self._sleepers)
                if not woken.done():
                    woken.set_result(None)
        return task.result()


@pytest.fixture(autouse=True)
def no_threads(monkeypatch):
    """So that no time passes while a picture is compared."""

    async def at_once(work, *arguments):
        return work(*arguments)

    monkeypatch.setattr(asyncio, "to_thread", at_once)


class Film:
    """`scene(time)` gives the top of the button, a number shown above it, and any other blots."""

    instant, lag, form, text_reader = False, 0.0, "${}", None

    def __init__(self, scene, tree_seconds=0.15, trees=True):
        self.clock, self.scene, self.tree_seconds, self.trees = SharedClock(), scene, tree_seconds, trees
        self.asked_at, self._shown = [], (None, None)

    async def frame(self, fresh=False):
        if (scene := self.scene(self.clock.now())) != self._shown[0]:
            top, number, *blots = scene
            picture = frame((400, top, 600, top + 40), *blots, size=SIZE).picture()
            ImageDraw.Draw(picture).text((30, 60), self.form.format(number), "black", font_size=10)  # 14 sp.
            self._shown = scene, StillFrame(picture)
        return self._shown[1]

    async def inspect(self):
        self.asked_at.append(self.clock.now())
        await self.clock.sleep(self.tree_seconds / 2)
        top, number, *_ = self.scene(self.clock.now())
        await self.clock.sleep(self.tree_seconds / 2)
        found = tree(button("Go", (400, top, 600, top + 40)), label(self.form.format(number), 100))
        return Inspection(APP, found if self.trees else None)

    async def after_a_tap(self):
        early = HierarchyPrefetch(self, self.clock, self.tree_seconds)
        settled = await settle(self, self.clock, await self.frame(), motion_listener=early)
        return await observe(self, self.clock, str, settled, early)

    async def verdict(self, thinking):
        """Why a tap on the button, as a look showed it, is not sent. Nothing if it is."""
        view = await self.after_a_tap()
        tap = Tap(500, self.scene(self.clock.now())[0] + 20)
        await self.clock.sleep(thinking)
        return await Approval(self, self.clock, str, view, tap).stale_reason()


def sliding(seconds):
    return lambda now: 200 + round(600 * min(1, now / seconds))


async def test_the_tree_is_read_while_the_picture_proves_still():
    film = Film(lambda now: (sliding(0.3)(now), 0))
    view = await film.clock.run(film.after_a_tap())
    assert centre(view.tree, "Go") == (500, 820)
    assert len(film.asked_at) == 1
    assert film.clock.now() < 0.3 + 0.15 + 0.05


@pytest.mark.parametrize("tree_seconds", [0, 2])
async def test_an_instant_or_a_slow_tree_is_read_afterwards(tree_seconds):
    film = Film(lambda now: (sliding(0.3)(now), 0), tree_seconds)
    await film.clock.run(film.after_a_tap())
    assert min(film.asked_at) >= 0.3 + QUIET


@pytest.mark.parametrize(("then", "at"), [((500, 0), 0.44), ((500, 0), 0.465), ((800, 1), 0.44)])
async def test_an_early_tree_is_dropped_if_the_page_or_one_digit_changes_after_it(then, at):
    film = Film(lambda now: then if now >= at else (sliding(0.3)(now), 0))
    view = await film.clock.run(film.after_a_tap())
    assert centre(view.tree, "Go")[1] == then[0] + 20
    assert centre(view.tree, f"${then[1]}")


async def test_a_page_that_jumps_during_every_read_is_not_taken_for_still():
    def scene(now):
        return 200 + 100 * sum(now > at + 0.1 for at in film.asked_at), 0

    film = Film(scene)
    view = await film.clock.run(observe(film, film.clock, str))
    stale = Approval(film, film.clock, str, view, Tap(*centre(view.tree, "Go")))
    assert await film.clock.run(stale.stale_reason())


@pytest.mark.parametrize("tree_seconds", [0.15, 2])
async def test_one_digit_of_a_price_voids_an_approval_whenever_it_changes(tree_seconds):
    for at in (0.3 + n * tree_seconds / 3 for n in range(12)):
        film = Film(lambda now, at=at: (200, 8 if now < at else 3), tree_seconds)

        async def approved(film=film, at=at):
            view = await film.after_a_tap()
            await film.clock.sleep(max(0, at - film.clock.now()))
            return view, await Approval(film, film.clock, str, view, Tap(500, 220)).stale_reason()

        view, verdict = await film.clock.run(approved())
        assert bool(verdict) == any(element.text == "$8" for element in view.tree.content)


async def test_a_countdown_voids_no_approval_even_with_slow_trees():
    film = Film(lambda now: (200, 59 - int(now)), 2)
    film.form = "0:{}"
    assert await film.clock.run(film.verdict(1.5)) == ""


def swaying(now):
    return 500 + round(200 * math.sin(now * 2 * math.pi))


@pytest.mark.parametrize(
    "top", [sliding(15), lambda now: swaying(min(now, 3.6))], ids=["goes on", "has ended"]
)
async def test_with_no_tree_a_movement_that_outlasts_the_wait_hides_no_moved_target(top):
    film = Film(lambda now: (top(now), 0), trees=False)
    assert await film.clock.run(film.verdict(1.5)) == "the target has moved"


async def test_a_tree_that_fits_the_screen_at_rest_does_not_vouch_for_a_picture_taken_in_motion():
    film = Film(lambda now: (500, 0))
    rest = await film.clock.run(observe(film, film.clock, str))
    swung = frame((400, 530, 600, 570), size=SIZE)
    view = replace(rest, settled=Settled(swung, changed_cells(swung, rest.frame)))
    assert await film.clock.run(Approval(film, film.clock, str, view, Tap(500, 535)).stale_reason())


@pytest.mark.parametrize("trees", [True, False])
async def test_a_swaying_target_is_not_tapped_when_it_passes_the_same_place(trees):
    film = Film(lambda now: (swaying(now), 0), 0, trees)
    assert await film.clock.run(film.verdict(1))


@pytest.mark.parametrize("trees", [True, False])
@pytest.mark.parametrize("video", [(0, 600, 1000, 900), (410, 290, 590, 350)], ids=["beside", "under"])
async def test_a_playing_video_does_not_void_an_approval(trees, video):
    film = Film(lambda now: (300, 0), trees=trees)

    async def playing(fresh=False):
        picture = frame((400, 300, 600, 340), size=SIZE).picture()
        noise = random.Random(int(film.clock.now() * 30))
        box = [edge * SIZE[n % 2] // 1000 for n, edge in enumerate(video)]
        picture.paste(
            Image.frombytes("L", (8, 4), noise.randbytes(32)).resize((box[2] - box[0], box[3] - box[1])), box
        )
        return StillFrame(picture)

    film.frame = playing
    assert await film.clock.run(film.verdict(0.5)) == ""


async def test_a_screen_that_changes_while_the_intent_is_logged_is_not_tapped():
    async with rigged() as rig:
        notes = Tap(*centre(await rig.tree(), "Notes"))
        run = rig.start("Open Notes", ScriptedAgent(notes))
        flush = rig.session.log.flush

        async def slow_flush():
            await flush()
            rig.device.system.launch("dev.tapdeck.shop")
            await rig.clock.sleep(2)

        rig.session.log.flush = slow_flush
        await run
        step = (await rig.steps())[0]
    assert (step.outcome, "another app" in step.note) == ("stale", True)
