"""A flow's commands, toasts and the second shop, on the practice phone."""

import asyncio

import pytest

from console_app.config.settings import Settings
from console_app.device.base import PRACTICE_V2, is_practice
from console_app.device.connect import connect
from console_app.device.practice.phone import PracticePhone
from console_app.errors import ActionFailed, BadInput
from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import BUTTONS, FLOW_KEYS, Key
from tests.support.clock import FastClock
from tests.support.wire_phone import make_apk

SHOP = "dev.tapdeck.shop"


async def texts(phone):
    return {element.id.partition("/")[2]: element.text for element in (await phone.inspect()).tree.content}


async def tap(phone, *ids):
    for name in ids:
        element = next(e for e in (await phone.inspect()).tree.content if e.id.endswith(f"/{name}"))
        for phase in ("down", "up"):
            await phone.touch(phase, *element.box.centre, landscape=False)


async def signed_in(version=1, clock=None):
    phone = PracticePhone(clock or FastClock(), version=version)
    await phone.launch(SHOP)
    for field, text in (("username", "demo"), ("password", "tapdeck123")):
        await tap(phone, field)
        await phone.type_keys(text)
    await tap(phone, "sign_in" if version == 1 else "login_button")
    return phone


async def test_stop_keeps_the_cart_and_clear_signs_out():
    phone = await signed_in()
    await tap(phone, "product", "add_to_cart")
    await phone.manager.kill(SHOP)
    assert await phone.foreground() == SHOP
    await phone.manager.stop(SHOP)
    assert await phone.foreground() != SHOP
    await phone.manager.open_link("shop://cart?from=mail")
    assert (await texts(phone))["total"] == "$6.20"
    await phone.manager.clear(SHOP)
    await phone.manager.open_link("shop://cart")
    assert "sign_in" in await texts(phone)


async def test_what_it_cannot_do_is_refused(tmp_path):
    manager = PracticePhone(FastClock()).manager
    for attempt, message in (
        (manager.clear("com.example.gone"), SHOP),
        (manager.open_link("shop://product/none"), "No app"),
        (manager.install(make_apk(tmp_path / "a.apk", "a.b")), "emulator"),
    ):
        with pytest.raises(ActionFailed, match=message):
            await attempt
    with pytest.raises(BadInput):
        await manager.install(tmp_path / "gone.apk")


async def test_the_log_starts_at_the_mark():
    phone = await signed_in()
    mark = await phone.manager.mark()
    await phone.manager.open_link("shop://product/sencha")
    (line,) = (await phone.manager.log_since(mark, SHOP)).text.splitlines()
    assert line.endswith(f"Displayed {SHOP}/details")
    assert (await texts(phone))["name"] == "Sencha 100 g"


async def test_a_toast_is_drawn_briefly_counts_a_little_longer_and_is_not_in_the_tree():
    clock = FastClock()
    phone = await signed_in(clock=clock)
    await tap(phone, "product", "add_to_cart")
    clock.time += 1
    with_toast = await phone.frame()
    assert "Added to cart" not in (await texts(phone)).values()
    clock.time += 2
    assert (await phone.frame()).picture() != with_toast.picture()
    assert (await phone.inspect()).toasts == ("Added to cart",)
    clock.time += 1
    assert (await phone.inspect()).toasts == ()


async def test_a_watcher_sees_the_toast_go():
    phone = await signed_in()
    await tap(phone, "product")
    phone.feed.watch(lambda: None)
    await tap(phone, "add_to_cart")
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
    assert not phone.system.toasts.showing
    assert phone.feed.latest.picture() == phone.system.picture()


async def test_the_second_shop_has_a_pop_up_new_names_and_a_wrong_total():
    phone = await signed_in(2)
    await tap(phone, "not_now", "product", "add_button")
    shown = await texts(phone)
    assert (shown["total"], shown["pay_now"]) == ("$7.20", "Pay now $6.20")
    assert (await phone.inspect()).toasts == ("Added to cart",)
    await tap(phone, "pay_now", "keep_shopping")
    assert "not_now" not in await texts(phone)


async def test_the_second_shop_is_chosen_by_its_serial():
    phone = await connect("Practice-V2", Settings(), FastClock())
    assert (phone.serial, phone.name) == (PRACTICE_V2, "Practice phone (shop 2)")
    assert await phone.manager.version(SHOP) == "2.0 (20)"
    assert [is_practice(serial) for serial in ("practice", PRACTICE_V2, "practice-v3", None)] == [1, 1, 0, 0]


@pytest.mark.parametrize(("taken", "restored"), [(1, 2), (2, 1)])
async def test_a_snapshot_crosses_versions(taken, restored):
    phone = PracticePhone(FastClock(), version=restored)
    phone.restore((await signed_in(taken)).snapshot())
    assert "search" in await texts(phone)


async def test_flow_keys_are_for_flows_only():
    phone = PracticePhone(FastClock())
    for key in FLOW_KEYS:
        assert from_json({"kind": "key", "key": key.title()}, any_key=True) == Key(key)
        if key not in BUTTONS:  # Some models are trained to press the phone's own buttons.
            with pytest.raises(InvalidAction):
                from_json({"kind": "key", "key": key})
        await phone.press(key)
