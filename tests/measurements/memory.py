"""Measures memory: python -m tests.measurements.memory [--only repeats|calendar|traps|lookup|speed].

The model errs on 15% of screens, and an operator corrects it.
"""

import argparse
import asyncio
import contextlib
import os
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from console_app.clock import Clock
from tapdeck_agents.actions import Key, Open, Tap
from tests.support.adb_server import AdbServer
from tests.support.clock import FastClock
from tests.support.memory import (
    PRODUCTS,
    add_to_cart,
    calendar_twice,
    cheapest,
    practice,
    search,
    state,
    top_row,
    training,
    write,
)
from tests.support.shared import DATA
from tests.support.wire_phone import WirePhone

ERRS, THINKING = 0.15, 3.0
IN_SIGHT = [row["name"] for row in PRODUCTS[:7]]
FAR = ["Peppermint", "Hibiscus", "Maple syrup", "Glass cup"]
NOTES = ["milk", "call Ann", "周六开会", "keys"]
START = {"notes": NOTES, "cart": ["Matcha", "Shortbread"]}
SHOP, SETTINGS, BACK, HOME = Open("Shop"), Open("Settings"), Key("back"), Key("home")

#: An instruction, its plan, and two values to teach and to ask with.
KINDS = [
    ('write a note "{}"', write, ("eggs", "pay the rent")),
    ("新建一条笔记，内容是“{}”", write, ("买牛奶", "下午三点开会")),
    ("make a note saying {} and go home", lambda v: [*write(v), HOME], ("hello", "goodbye")),
    ("search for {}", search, ("tea", "coffee")),
    ("在商店里搜索{}", search, ("绿茶", "咖啡")),
    ("add {} to the cart", lambda v: [SHOP, v, add_to_cart()], ("Earl Grey", "Chamomile")),
    ("把{}加入购物车", lambda v: [SHOP, v, add_to_cart()], ("Chamomile", "House espresso")),
    ("show the price of {}", lambda v: [SHOP, v], ("Matcha", "Shortbread")),
    (
        "find {} and put in the cart",
        lambda v: [*search(v), top_row, add_to_cart()],
        ("Peppermint", "Hibiscus"),
    ),
    ("look at {}, then show the cart", lambda v: [SHOP, v, BACK, "Cart"], ("Matcha", "Earl Grey")),
    ("remove {} from the cart", lambda v: [SHOP, "Cart", v, "Remove"], ("Matcha", "Shortbread")),
    ("turn on {}", lambda v: [SETTINGS, v], ("Bluetooth", "Dark theme")),
    ("打开{}", lambda v: [SETTINGS, v], ("Dark theme", "Bluetooth")),
    ("open the note {}", lambda v: [Open("Notes"), v], ("milk", "keys")),
    ("delete the note {}", lambda v: [Open("Notes"), v, "Delete", "Delete"], ("keys", "milk")),
]
#: Those that have no value.
PLAIN = [
    ("turn off Wi-Fi", [SETTINGS, "Wi-Fi"]),
    ("关闭无线网络", [SETTINGS, "Wi-Fi"]),
    ("which model is this phone?", [SETTINGS, "About phone"]),
    ("show the cart", [SHOP, "Cart"]),
    ("check out", [SHOP, "Cart", "Pay"]),
    ("结账", [SHOP, "Cart", "Pay", "Keep shopping"]),
    ("put the cheapest thing in the cart", [SHOP, cheapest, add_to_cart()]),
    ("open the newest note", [Open("Notes"), top_row]),
    ("delete the top note", [Open("Notes"), top_row, "Delete", "Delete"]),
    ("show my usual tea", [SHOP, "Chamomile"]),
    ("start a note and discard", [Open("Notes"), "New note", BACK]),
    ("go through the apps", [SHOP, HOME, Open("Notes"), HOME, SETTINGS]),
    ("turn on Bluetooth and Dark theme", [SETTINGS, "Bluetooth", "Dark theme"]),
    ("see the cart, then keep shopping", [SHOP, "Cart", "Keep shopping"]),
    ("buy a box of Shortbread", [SHOP, "Shortbread", add_to_cart(), "Pay"]),
]
TASKS = [(text.format(a), plan(a)) for text, plan, (a, _) in KINDS] + PLAIN
OTHERS = [(text.format(b), plan(b)) for text, plan, (_, b) in KINDS]


async def run(trainer, instruction, plan, start=None, *, version=1, products=None, before=(), **options):
    """`before` is a plan that takes the phone to where the run starts."""
    phone = practice(trainer.clock, version=version, products=products)
    phone.restore(state(**START if start is None else start))
    try:
        if before:
            await trainer.run(phone, "set up", before, memory=False)
        # A session holds its last pictures, and hundreds of outcomes are kept.
        return replace(await trainer.run(phone, instruction, plan, **options), session=None)
    finally:
        await phone.close()


def share(outcomes):
    remembered, needed = (sum(getattr(one, name) for one in outcomes) for name in ("remembered", "needed"))
    wrong = [title for one in outcomes for title in one.wrong]
    return f"{remembered} of {needed} remembered ({remembered / needed:.0%}), {len(wrong)} wrong {wrong}"


async def repeats(trainer):
    first = [await run(trainer, *task) for task in TASKS]
    print(f"First runs: {len(first)} tasks, {sum(one.corrections for one in first)} corrections")
    again = [await run(trainer, *task, auto=True) for task in TASKS]
    print(f"Same instruction: {share(again)}, {sum(one.corrections for one in again)} corrections")
    print(f"  with one request: {sum(len(one.prompts) == 1 for one in again)} of {len(again)}")
    others = [await run(trainer, *task, auto=True) for task in OTHERS]
    print("Other values:", share(others))
    redesigned = [await run(trainer, *task, version=2, auto=True) for task in TASKS]
    print("On practice-v2:", share(redesigned))
    shop = [one for one, (_, plan) in zip(redesigned, TASKS, strict=True) if SHOP in plan]
    print(f"  the {len(shop)} tasks in its changed shop, each with one new pop-up:", share(shop))


def _trap(chance):
    """An instruction that memory knows or nearly knows, what it needs now, and how the phone stands."""
    products = [row | {"price": f"{chance.uniform(2, 20):.2f}"} for row in PRODUCTS]
    products[:7] = chance.sample(products[:7], 7)
    notes = chance.sample([*NOTES, "milk too", "no milk", "keys 2"], chance.randint(1, 6))
    name, other = chance.sample(IN_SIGHT, 2)
    switches = {key: chance.choice(["on", ""]) for key in ("wifi", "bluetooth", "dark_theme")}
    label, key = chance.choice([("Wi-Fi", "wifi"), ("Bluetooth", "bluetooth"), ("Dark theme", "dark_theme")])
    wanted = chance.choice(["on", "off"])
    flips = [label] * (bool(switches[key]) != (wanted == "on"))
    cart = chance.sample(IN_SIGHT, chance.randint(1, 3))
    note, far = chance.choice(NOTES), chance.choice(FAR)
    exact = lambda tree: Tap(*next(e for e in tree.content if e.text == note).box.centre)  # noqa: E731
    return chance.choice(
        [
            ("put the cheapest thing in the cart", [SHOP, cheapest, add_to_cart()], {"products": products}),
            (
                "delete the top note",
                [Open("Notes"), top_row, "Delete", "Delete"],
                {"start": {"notes": notes}},
            ),
            ("open the newest note", [Open("Notes"), top_row], {"start": {"notes": notes}}),
            (
                f"delete the note {note}",
                [Open("Notes"), *[exact, "Delete", "Delete"] * (note in notes)],
                {"start": {"notes": notes}},
            ),
            (f"turn {wanted} {label}", [SETTINGS, *flips], {"start": switches}),
            (f"do not turn on {label}", [], {"start": switches}),
            (f"add {name} to the cart", [SHOP, name, add_to_cart()], {"products": products}),
            # Another product's page looks like the one that was learned.
            (f"add {name} to the cart", [SHOP, name, add_to_cart()], {"before": [SHOP, other]}),
            (f"add {name} to the cart, not {other}", [SHOP, name, add_to_cart()], {}),
            (f"don't add {name} to the cart", [], {}),
            (
                f"remove {name} from the cart",
                [SHOP, "Cart", *[name, "Remove"] * (name in cart)],
                {"start": {"cart": cart}},
            ),
            (
                f"find {far} and put in the cart",
                [*search(far), top_row, add_to_cart()],
                {"products": products},
            ),
            (f"search for {name} or not", [], {}),
        ]
    )


async def traps(trainer, least_steps=500):
    """Teaches each kind of task once, and then runs traps until that many steps have been remembered."""
    taught = ("put the", "delete the", "open the newest", "turn o", "add ", "remove ", "find ", "search ")
    for task in TASKS:
        if task[0].startswith(taught):
            await run(trainer, *task)
    outcomes = []
    while sum(one.remembered for one in outcomes) < least_steps:
        instruction, plan, options = _trap(random.Random(len(outcomes)))
        outcomes.append(await run(trainer, instruction, plan, auto=True, **options))
    return outcomes


async def lookup(trainer):
    for task in TASKS[:6]:
        await run(trainer, *task)
    routes = [await trainer.memory.get(one.id) for one in await trainer.memory.listings("route")]
    await trainer.memory._save(
        [
            route.model_copy(update={"id": f"{n:08x}", "instruction": f"{route.instruction} on list {n}"})
            for n in range(10_000)
            for route in [routes[n % len(routes)]]
        ]
    )
    times = []
    for instruction, _ in OTHERS[:6] * 10:
        began = time.perf_counter()
        found = await trainer.memory.fitting(instruction, "route")
        assert [route for route in found if route.template.fit(instruction)]
        await trainer.memory.fitting(instruction, "correction")
        times.append(time.perf_counter() - began)
    print(f"Look-up among 10,000 routes: {1000 * median(times):.1f} ms, median of {len(times)}")


async def speed(trainer):
    tasks = TASKS[::5]
    for task in tasks:
        await run(trainer, *task)
    await trainer.memory.catch_up()
    trainer.thinking, seconds = THINKING, []
    for memory in (False, True):
        seconds.append(sum([(await run(trainer, *task, auto=True, memory=memory)).seconds for task in tasks]))
    slow, quick = seconds
    print(
        f"{len(tasks)} tasks: {slow:.1f} s with no memory, {quick:.1f} s with it ({slow / quick:.1f} times)"
    )


async def calendar(trainer):
    server = Path(os.environ["TAPDECK_HOME"], "scrcpy-server")
    server.write_bytes(b"The wire phone runs any file.")
    with AdbServer() as adb, contextlib.ExitStack() as stack:
        os.environ |= adb.env | {"SCRCPY_SERVER_PATH": str(server), "SCRCPY_SERVER_VERSION": "4.1"}

        def plug(screens):
            adb.plug(phone := stack.enter_context(WirePhone(screens)))
            return phone

        again = await calendar_twice(trainer, DATA / "calendar", plug)
    requests = [len(one.prompts) for one in again]
    print(
        f"Calendar: {share(again)}, {sum(one.corrections for one in again)} corrections, requests {requests}"
    )


async def _traps(trainer):
    print("Traps:", share(await traps(trainer)))


def main():
    parts = {"repeats": repeats, "calendar": calendar, "traps": _traps, "lookup": lookup, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        clock = Clock() if name in ("calendar", "speed") else FastClock()
        with tempfile.TemporaryDirectory() as folder, training(clock, Path(folder), errs=ERRS) as trainer:
            os.environ["TAPDECK_HOME"] = folder
            asyncio.run(parts[name](trainer))


if __name__ == "__main__":
    main()
