"""The practice phone through the Device interface."""

import asyncio

import pytest

from console_app.device.practice.phone import PracticePhone
from console_app.errors import ActionFailed
from tests.support.clock import FastClock

NOTES = "dev.tapdeck.notes"


@pytest.fixture
def phone():
    return PracticePhone(FastClock())


def background():
    return asyncio.all_tasks() - {asyncio.current_task()}


def test_points_and_text_reach_the_apps(phone):
    async def use():
        for label in ("Notes", "New note"):
            tree = (await phone.inspect()).tree
            point = next(e for e in tree.content if e.text == label).box.centre
            for phase in ("down", "up"):
                await phone.touch(phase, *point, landscape=False)
        assert await phone.paste("牛奶")
        await phone.type_keys(" 2l")
        assert not background()
        return await phone.inspect()

    seen = asyncio.run(use())
    assert (seen.app, seen.tree.field.value) == (NOTES, "牛奶 2l")


def test_a_still_screen_is_one_frame_published_once(phone):
    published = []
    phone.feed.watch(lambda: published.append(phone.feed.latest))

    async def look():
        return [*await asyncio.gather(phone.frame(), phone.frame()), await phone.frame(fresh=True)]

    assert asyncio.run(look()) == published * 3


def test_a_watched_phone_films_a_transition_and_then_rests(phone):
    published = []
    phone.feed.watch(lambda: published.append(phone.feed.latest))

    async def use():
        await phone.launch(NOTES)
        await asyncio.gather(*background())
        assert 6 <= len(published) <= 8
        assert await phone.frame() is published[-1]
        phone.restore({})
        await asyncio.gather(*background())
        assert published[-1].picture() == phone.system.picture()

    asyncio.run(use())


def test_close_ends_the_filming(phone):
    phone.feed.watch(lambda: None)

    async def use():
        await phone.launch(NOTES)
        assert background()
        await phone.close()
        assert not background()
        await phone.close()

    asyncio.run(use())


def test_restore_needs_no_loop(phone):
    phone.feed.watch(lambda: None)
    phone.restore({"foreground": NOTES})
    assert phone.snapshot()["foreground"] == NOTES


def test_an_unknown_app_is_refused(phone):
    with pytest.raises(ActionFailed, match="It has Notes, Settings, Shop"):
        asyncio.run(phone.launch("com.example.gone"))
