"""Typing by hand is logged as it was typed, however slow the app and the UI tree are.

In a script, `@field` taps it, `keys:` types on the phone's keyboard, `text:` types on the computer's, and a
number pauses. `<` is Backspace and `!` is Enter.
"""

import contextlib
import random
from unittest.mock import AsyncMock

import pytest

from console_app.flows.recording import load_recording
from console_app.flows.saving import make_case
from console_app.session.manual.events import TextInput, Touch
from tapdeck_agents.actions import Key, LongPress, Tap, Type
from tests.support.clock import FastClock
from tests.support.form_phone import FormPhone
from tests.support.rig import Rig, rigged, until
from tests.support.wire_phone import FieldScreens, Habits, Input
from tests.support.wire_phone.text_fields import in_fours

SECRET, ENTER = "${PASSWORD}", Key("enter")


class Chat(FieldScreens):
    def _submit(self, one):
        one.text, one.cursor = "", 0


class Login(FieldScreens):
    """Enter moves on to the password, and from there to a page with a search box."""

    def _submit(self, one):
        self.fields, self.focus = ([Input("search")], 0) if one.password else (self.fields, 1)


def login(**options):
    return Login(Input("user"), Input("secret", password=True), **options)


def two(**options):
    return FieldScreens(Input("a"), Input("b"), **options)


def card(**options):
    number = Input("card", advances=True, **{"max_length": 4} | options)
    return FieldScreens(number, Input("secret", password=True), delay=0.2)


def pin():
    """The page goes by itself once the PIN is whole."""
    screens = card()
    screens.fields[1].scans_at = 6
    screens._submit = lambda _: vars(screens).update(fields=[], focus=None)
    return screens


class Eye(FieldScreens):
    """A tap on the second box shows the password."""

    def touch(self, phase, x, y):
        self.fields[0].password &= phase != "up"


async def act(rig, wire, script):
    def tap(x, y):
        rig.tap(round(x / 0.36), round(y / 0.8))

    for word in script.split():
        kind, _, keys = word.partition(":")
        if word.startswith("@"):
            boxes = dict(zip((one.name for one in wire.screens.fields), wire.screens.boxes(), strict=True))
            left, top, right, bottom = boxes[word[1:]]
            tap((left + right) / 2, (top + bottom) / 2)
            await until(wire.display.keyboard_shown)
        elif not keys:
            await rig.clock.sleep(float(word))
        for key in keys:
            if kind == "keys":
                tap(*wire.key_point({"<": "Delete", "!": "Enter"}.get(key, key)))
            else:
                rig.session.hand.send({"<": Key("backspace"), "!": ENTER}.get(key) or TextInput(key))
            await rig.clock.sleep(0.1)


@contextlib.asynccontextmanager
async def recording(screens, tree_seconds=0):
    clock = FastClock()
    rig = Rig(FormPhone(screens, clock, Habits(system_windows=True)), clock)
    inspect = rig.device.inspect

    async def slowly():
        found = await inspect()
        await clock.sleep(tree_seconds)
        return found

    rig.device.inspect = slowly
    with contextlib.closing(rig.store):
        rig.running = rig.record()
        await until(lambda: rig.session.hand)
        yield rig


async def finished(rig):
    rig.session.hand_back()
    await rig.running
    return await rig.steps()


def typed(steps):
    """Each text with its field, and each Enter."""
    return [
        (step.target.element.id.rpartition("/")[2], step.action.text) if step.action != ENTER else ENTER
        for step in steps
        if isinstance(step.action, Type) or step.action == ENTER
    ]


@pytest.mark.parametrize(
    ("screens", "tree_seconds", "script", "wanted"),
    [
        (two(delay=0.3), 0, "keys:milk", [("a", "milk")]),
        (two(delay=2), 0, "keys:milk", [("a", "milk")]),
        (two(delay=0.7), 0, "keys:mik<lk!", [("a", "milk"), ENTER]),
        (two(delay=0.7), 1, "keys:milk @b keys:tea", [("a", "milk"), ("b", "tea")]),
        (two(delay=2.5), 0, "@b keys:tea", [("b", "tea")]),
        (two(delay=0.5), 2, "@b text:tea @b text:tea", [("b", "tea"), ("b", "tea")]),
        (two(), 1, "text:milk keys:tea text:pot", [("a", "milk"), ("a", "tea"), ("a", "pot")]),
        (Chat(Input("say")), 0.3, "keys:hello!bye", [("say", "hello"), ENTER, ("say", "bye")]),
        (FieldScreens(Input("a", multiline=True)), 0, "keys:to!do", [("a", "to"), ENTER, ("a", "do")]),
        (login(delay=0.7), 0, "text:demo @secret text:hunter2", [("user", "demo"), ("secret", SECRET)]),
        (login(delay=2.5), 0, "@secret text:hunter2", [("secret", SECRET)]),
        (login(), 2, "text:demo!hunter2!", [("user", "demo"), ENTER, ("secret", SECRET), ENTER]),
        (login(focus=None), 2.5, "@secret keys:hunter!", [("secret", SECRET), ENTER]),
        (
            login(focus=1, delay=0.5),
            0,
            "text:hunter2 @user text:demo",
            [("secret", SECRET), ("user", "demo")],
        ),
        (pin(), 2, "@card text:1234739182", [("secret", SECRET)]),
        (card(), 0, "text:1234 3 text:hunter2", [("card", "1234"), ("secret", SECRET)]),
        (card(), 1, "text:1234hunter2", [("card", "1234"), ("secret", SECRET)]),
        (card(), 1, "keys:abcdhunter", [("card", "abcd"), ("secret", SECRET)]),
        (
            card(formats=in_fours, max_length=7),
            0,
            "text:123456hunter2",
            [("card", "123456"), ("secret", SECRET)],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_each_text_is_logged_with_its_field_and_no_password_is(screens, tree_seconds, script, wanted):
    async with recording(screens, tree_seconds) as rig:
        await act(rig, rig.device.wire, script)
        steps = await finished(rig)
        assert (typed(steps), len(steps)) == (wanted, len(wanted) + script.count("@"))
        assert not any("hunt" in one.received for one in screens.fields if not one.password)
        assert {step.outcome for step in steps} == {"performed"}
        assert b"hunt" not in rig.bytes_on_disk()
        assert b"739182" not in rig.bytes_on_disk()


@pytest.mark.parametrize(
    "script", ["keys:hunter @eye", "keys:hunter @eye keys:<x 3", "text:hunter @eye text:x"]
)
async def test_a_password_that_is_shown_in_clear_stays_a_secret(script):
    async with recording(Eye(Input("secret", password=True), Input("eye", cls="Button"))) as rig:
        await act(rig, rig.device.wire, script)
        assert all(text.startswith("${PASSWORD") for _, text in typed(await finished(rig)))
        assert b"hunt" not in rig.bytes_on_disk()


async def test_backspace_after_a_key_that_the_field_refused_takes_the_one_before():
    async with recording(FieldScreens(Input("a", accepts=r"\d"))) as rig:
        await act(rig, rig.device.wire, "text:12x<3")
        assert typed(await finished(rig)) == [("a", "13")]


async def test_no_screen_is_stored_that_shows_the_start_of_a_secret():
    async with recording(two()) as rig:
        rig.session.secrets.add("CODE", "hunterx")
        await act(rig, rig.device.wire, "keys:hunter")
        await until(
            lambda: rig.session.log.steps[-1:] and rig.session.log.steps[-1].title.endswith("hunter”")
        )
        await act(rig, rig.device.wire, "keys:x")
        assert typed(await finished(rig)) == [("a", "${CODE}")]
        assert b'"hunter"' not in rig.bytes_on_disk()


@pytest.mark.parametrize(("hides", "point"), [(True, (500, 800)), (False, (500, 990))], ids=["page", "bar"])
async def test_a_tap_that_hits_no_key_is_not_taken_for_one(hides, point):
    async with recording(two(), 2) as rig:
        await act(rig, rig.device.wire, "keys:milk")
        await until(lambda: rig.device.screens.text == "milk")
        if hides:
            rig.device.screens.focus = None
        rig.tap(*point)
        assert [step.action for step in await finished(rig)] == [Type("milk"), Tap(*point)]


@pytest.mark.parametrize("seed", range(4))
async def test_the_steps_of_a_random_form_spell_what_it_holds(seed):
    chance = random.Random(seed)
    screens = FieldScreens(
        Input("a"), Input("b"), Input("secret", password=True), delay=chance.uniform(0, 1.5)
    )
    words = {"a": "milk", "b": "tea", "secret": "hunter"}
    script = " ".join(
        f"@{name} {chance.choice(['keys', 'text'])}:{words[name]} {chance.choice([0, 0, 0.3, 2])}"
        for name in chance.choices(list(words), k=4)
    )
    async with recording(screens, chance.choice([0, 0.3, 2])) as rig:
        await act(rig, rig.device.wire, script)
        texts = typed(await finished(rig))
        for name in "ab":
            assert "".join(text for field, text in texts if field == name) == screens[name].text, script
        assert len(texts) == 4
        assert b"hunt" not in rig.bytes_on_disk()


async def test_keys_whose_text_was_never_seen_say_so_and_so_does_their_case():
    async with recording(FieldScreens(Input("a", text_in_tree=False))) as rig:
        await act(rig, rig.device.wire, "keys:milk!")
        first, _ = await finished(rig)
        assert (first.action, first.verification) == (None, "unverified")
        case = await make_case(await load_recording(rig.sessions, rig.session.record.id), rig.sessions)
        assert f"The typing in step 1 is not in the case. {first.note}" in case.warnings


async def test_a_long_press_that_had_to_wait_is_still_long():
    async with recording(two(delay=0.5), 2) as rig:
        touches = []
        await act(rig, rig.device.wire, "text:milk")
        rig.device.touch = AsyncMock(side_effect=lambda *_, **__: touches.append(rig.clock.now()))
        for phase, at in (("down", 0), ("up", 60)):
            rig.session.hand.send(Touch(phase, 500, 270, False, at))
        steps = await finished(rig)
        assert (type(steps[-1].action), touches[1] - touches[0] >= 59) == (LongPress, True)


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize("script", ["@secret text:hunter2", "@secret keys:hunter"])
async def test_a_password_is_known_in_an_app_that_has_no_tree(plug, script):
    phone = plug(Habits(system_windows=True, hollow_tree=True), login(delay=0.3))
    async with rigged(phone) as rig:
        rig.running = rig.record()
        await until(lambda: rig.session.hand)
        await act(rig, phone, script)
        assert [step.action for step in await finished(rig)][1:] == [Type(SECRET)]
        assert b"hunt" not in rig.bytes_on_disk()
