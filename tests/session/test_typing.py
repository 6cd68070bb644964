"""A field ends up holding what a person typing would get, entered once, or the step fails."""

import asyncio
import contextlib
import random

import pytest

from console_app.device.android.inspector import clipboard_read_age
from console_app.errors import ActionFailed
from console_app.flows.recording import load_recording
from console_app.flows.saving import make_case
from console_app.session.gate import Gate, Stopped
from console_app.session.observation import observe
from console_app.session.secrets import Secrets
from console_app.session.text_match import compare
from tapdeck_agents.actions import Type
from tests.support.clock import FastClock
from tests.support.flows import flow, play
from tests.support.form_phone import FormPhone
from tests.support.rig import Rig, ScriptedAgent, rigged
from tests.support.wire_phone import FieldScreens, Habits, Input
from tests.support.wire_phone.text_fields import PACKAGE, cents, code_boxes, expiry, in_fours, upper

LINES = "first line\nsecond line\nthird line"


class Form:
    """A gate on a form, with a clock that costs no time."""

    def __init__(self, *fields, habits=None, **options):
        self.clock, self.secrets = FastClock(), Secrets()
        self.screens = FieldScreens(*fields, **options)
        self.device = FormPhone(self.screens, self.clock, Habits(**habits or {}))
        self.gate = Gate(self.device, self.clock, self.secrets)

    async def view(self):
        return await observe(self.device, self.clock, self.secrets.mask)

    async def type(self, text, **options):
        """The verification, or "failed". Afterwards the app has caught up."""
        try:
            self.effect = await self.gate.perform(Type(text, **options), await self.view())
            return self.effect.verification
        except ActionFailed as error:
            self.effect = error
            return "failed"
        finally:
            self.took = self.clock.now()
            await self.clock.sleep(60)

    @contextlib.contextmanager
    def rig(self):
        with contextlib.closing((rig := Rig(self.device, self.clock)).store):
            yield rig


def dots(text, added):
    return "•" * len(text)


def one(text="", **options):
    return [Input("field", text, **options)]


@pytest.mark.parametrize(
    ("fields", "options", "text", "verdict", "holds"),
    [
        (one(), {}, "Milk, 2 litres", "verified", "Milk, 2 litres"),
        (code_boxes(), {}, "735102", "verified", "735102"),
        (code_boxes(), {}, "A7K2QX", "verified", "A7K2QX"),
        (code_boxes(4, password=True), {}, "1100", "unverified", "1100"),
        (code_boxes(), {"delay": 3}, "735102", "verified", "735102"),
        ([Input(f"p{n}", max_length=4, advances=True) for n in "ab"], {}, "12345678", "verified", "12345678"),
        (one(formats=expiry), {}, "1128", "altered", "11/28"),
        (one(formats=in_fours), {}, "4111222233334444", "altered", "4111 2222 3333 4444"),
        (one("4111 2", formats=in_fours), {}, "22233", "altered", "4111 2222 33"),
        (one("$0.00", formats=cents), {}, "5", "altered", "$0.05"),
        (one(accepts=r"\d"), {}, "12.50", "altered", "1250"),
        (one(accepts=r"\d"), {}, "tel 555", "altered", "555"),
        (one(accepts=r"\d"), {}, "abc", "altered", ""),
        (one(formats=dots), {}, "123", "unverified", "•••"),
        (code_boxes(4, formats=dots), {}, "1234", "unverified", "••••"),
        *((one(), {"delay": delay}, "482913", "verified", "482913") for delay in (6.2, 6.3, 6.4)),
        (one(max_length=5), {}, "Wolfgang", "altered", "Wolfg"),
        (one(formats=upper), {}, "ab12 cd", "altered", "AB12 CD"),
        (one(pastes="ctrl+v"), {}, "牛奶", "verified", "牛奶"),
        (one(pastes="refused"), {}, "milk", "verified", "milk"),
        (one(pastes="refused"), {"key_gap": 0.05}, "milk", "verified", "milk"),
        (one(), {"key_gap": 0.05}, "482913", "verified", "482913"),
        (one(), {"delay": 1.5}, "milk", "verified", "milk"),
        (one(), {"delay": 4}, "milk", "verified", "milk"),
        (one(), {"delay": 4}, "牛奶", "verified", "牛奶"),
        (one(), {"delay": 30}, "milk", "failed", "milk"),
        (one(), {"habits": {"pinyin_keyboard": True}}, "hello, Bo", "verified", "hello, Bo"),
        (one(), {"habits": {"autocorrect": True}}, "teh adb ", "verified", "teh adb "),
        (one(password=True, pastes="refused"), {}, "pa ss!", "unverified", "pa ss!"),
        (one(password=True, text_in_tree=False), {}, "pa ss!", "unverified", "pa ss!"),
        (one("ac", cursor=1), {}, "b", "verified", "abc"),
        (one("a red car", cursor=2, anchor=5), {}, "blue", "verified", "a blue car"),
        (one(placeholder="Search"), {}, "Search", "unverified", "Search"),
        (one("1", placeholder="1"), {}, "5", "verified", "15"),
        (one("old", anchor=0), {}, "new", "verified", "new"),
        (one(placeholder="Message", hint_in_tree=False), {}, "hi", "verified", "hi"),
        (one(cls="View"), {"habits": {"system_windows": True}}, "ls -l", "verified", "ls -l"),
        (one(cls="View", pastes="refused", text_in_tree=False), {}, "ls -l", "unverified", "ls -l"),
        (one(pastes="ctrl+v"), {"habits": {"hollow_tree": True}}, "牛奶", "unverified", "牛奶"),
        (one(pastes="refused"), {"habits": {"hollow_tree": True}}, "milk", "unverified", "milk"),
    ],
)
async def test_text_arrives_once_and_the_step_says_what_the_field_holds(
    fields, options, text, verdict, holds
):
    form = Form(*fields, **options)
    assert (await form.type(text), form.screens.text, form.screens.received) == (verdict, holds, text)
    if verdict in ("verified", "altered"):
        assert form.effect.field_text == holds
        assert ("read back" if verdict == "verified" else holds) in form.effect.note


@pytest.mark.parametrize(
    ("fields", "options", "text"),
    [
        (one(), {"loses": {2}}, "482913"),
        (one(formats=expiry), {"loses": {3}}, "1128"),
        (one(formats=dots), {"loses": {1}}, "123"),
        (one(), {"loses": {0}}, "0482"),
        (one(), {"loses": {3, 4, 5}}, "482913"),
        (one("100"), {"loses": {0}}, "05"),
        (one("98", password=True), {"loses": {1}, "delay": 1}, "482913"),
        (one("98", password=True), {"loses": {1, 2}}, "482913"),
        (code_boxes(), {"loses": {1}}, "735102"),
        (one(password=True), {"loses": {1}}, "hunter2"),
        (one(password=True), {"loses": {1}, "delay": 4}, "hunter2"),
        (one(pastes="refused"), {"loses": {2}}, "12.50"),
        (one(pastes="refused"), {"loses": {5}}, "hello world"),
        (one(pastes="refused"), {"habits": {"pinyin_keyboard": True}}, "milk"),
        (one(pastes="refused"), {"habits": {"pinyin_keyboard": True}}, "221b"),
        (one(pastes="refused"), {"habits": {"pinyin_keyboard": True, "pinyin_commits": True}}, "hello world"),
        (one(pastes="refused"), {"habits": {"pinyin_keyboard": True, "pinyin_commits": True}}, "1.5"),
        (one(pastes="refused"), {"habits": {"autocorrect": True}}, "dont go"),
        (one(pastes="refused"), {"habits": {"autocorrect": True}}, "teh end"),
        (one(pastes="refused"), {}, "牛奶"),
        (one(pastes="refused"), {"habits": {"hollow_tree": True}}, "牛奶"),
        (one(read_only=True), {}, "milk"),
        (one(), {"focus": None}, "milk"),
    ],
)
async def test_text_that_is_lost_or_rewritten_fails_and_is_not_submitted(fields, options, text):
    form = Form(*fields, **options)
    assert await form.type(text, submit=True) == "failed"
    assert not any(field.submitted for field in fields)


@pytest.mark.parametrize(
    ("before", "typed", "after", "by_keys", "kind"),
    [
        ("", "482913", "448291", True, "wrong"),
        ("", "482913", "489213", True, "wrong"),
        ("", "735102", "7735102", True, "wrong"),
        ("", "100", "1000", True, "wrong"),
        ("", "milk", "milkmilk", False, "wrong"),
        ("", "milk", "mmilk", False, "wrong"),
        ("", "milk", "old clipboard", False, "wrong"),
        ("", "nihao", "ni'hao", True, "wrong"),
        ("", "hello", "Hello", True, "wrong"),
        ("", "a.b@c.com", "a. b@c. com", True, "wrong"),
        ("", "1.5", "1..5", True, "wrong"),
        ("", "a b", "a  b", True, "wrong"),
        ("", "9161234567", "+79161234567", True, "altered"),
        ("", "hello", "Hello", False, "altered"),
        ("", "5551234567", "+1 (555) 123-4567", True, "altered"),
        ("", "12", "12.00 元", True, "altered"),
        ("", "12.5", "$12.50", False, "altered"),
        ("__/__", "1128", "11/28", True, "altered"),
        ("", "exa", "example.com", False, "altered"),
        ("", "a\nb", "a b", False, "altered"),
        ("", "Done 🎉", "Done ..", False, "unknown"),
        ("1", "12", "12", True, "unknown"),
        ("aa", "a", "aaa", False, "equal"),
    ],
)
def test_an_apps_changes_are_told_from_damage(before, typed, after, by_keys, kind):
    assert compare(before, typed, after, by_keys=by_keys).kind == kind


async def test_a_full_field_is_told_from_a_lost_last_key():
    full, lossy = Form(*one(max_length=4)), Form(*one(), loses={5})
    assert (await full.type("123456"), full.effect.field_text) == ("altered", "1234")
    assert (await lossy.type("482913"), lossy.screens.received) == ("failed", "482913")


async def test_a_last_key_that_comes_very_late_is_not_passed_and_then_doubled():
    def stall(text, added):
        form.screens.delay = 7 if len(text) == 5 else form.screens.delay
        return text

    form = Form(*one(formats=stall))
    assert await form.type("482913") == "failed"


@pytest.mark.parametrize(("text", "verdict"), [("new", "verified"), ("", "unverified")])
async def test_a_placeholder_that_android_does_not_name_is_known_once_text_replaces_it(text, verdict):
    form = Form(*one("old", placeholder="Message", hint_in_tree=False))
    assert (await form.type(text, clear=True), form.screens.text) == (verdict, text)


async def test_a_value_that_the_app_puts_back_is_not_taken_for_an_empty_field():
    def quantity():
        return Form(*one("5", formats=lambda text, _: text or "1"))

    assert await quantity().type("", clear=True) == "unverified"
    assert await quantity().type("12", clear=True) == "failed"


@pytest.mark.parametrize("code", ["4006381333931", "PKG-0042"])
@pytest.mark.parametrize(
    ("echo", "verdict"), [("{text}", "unverified"), ("{count} scanned", "unverified"), ("", "failed")]
)
async def test_a_field_that_clears_itself_gets_its_code_once(code, echo, verdict):
    form = Form(*one(scans_at=len(code)), echo=echo)
    assert (await form.type(code), form.screens.received) == (verdict, code)


async def test_a_field_that_throws_pastes_away_gets_keys_when_asked_again():
    form = Form(*one(pastes="discarded"))
    assert (await form.type("milk"), await form.type("milk")) == ("failed", "verified")
    assert form.screens.text == "milk"


async def test_ordinary_typing_waits_for_nothing():
    form = Form(*one("old"))
    assert await form.type("A long sentence, pasted at once.", clear=True) == "verified"
    assert form.took < 0.1


@pytest.mark.parametrize("text", ["new", ""])
@pytest.mark.parametrize(
    ("fields", "options", "verdict"),
    [
        (lambda: one(LINES, cursor=14, multiline=True), {}, "verified"),
        (lambda: one(LINES * 20, cursor=14, multiline=True, selects_all=False), {}, "verified"),
        (lambda: one(LINES, cursor=14, multiline=True, placeholder="Note"), {"delay": 1}, "verified"),
        (lambda: one("00", placeholder="00"), {}, "verified"),
        (lambda: code_boxes(code="735102"), {"focus": 5}, "verified"),
        (
            lambda: one(LINES * 20, cursor=14, multiline=True),
            {"habits": {"hollow_tree": True, "system_windows": True}},
            "unverified",
        ),
    ],
)
async def test_clearing_empties_the_whole_field(fields, options, verdict, text):
    form = Form(*fields(), **options)
    assert (await form.type(text, clear=True), form.screens.text) == (verdict, text)


@pytest.mark.parametrize("text", ["new", ""])
async def test_a_field_that_cannot_be_emptied_fails(text):
    form = Form(*one("old", placeholder="Name", read_only=True))
    assert (await form.type(text, clear=True), form.screens.received) == ("failed", "")


@pytest.mark.parametrize(
    ("fields", "options", "command", "holds"),
    [
        (code_boxes(code="735102"), {"focus": 5}, "eraseText: 4", "73"),
        (one("milk and tea"), {}, "eraseText: 4", "milk and"),
        (one("milk and tea", cursor=4), {}, "eraseText: 2", "mi and tea"),
        (one("milk and tea", cursor=4), {}, "eraseText", ""),
        (one("x" * 60), {}, "eraseText", "x" * 10),
    ],
)
async def test_erase_text_presses_backspace_so_many_times(tmp_path, fields, options, command, holds):
    form = Form(*fields, **options)
    with form.rig() as rig:
        assert (await play(rig, flow(tmp_path, f"- {command}", app=PACKAGE))).status == "passed"
        step = (await rig.steps())[-1]
    assert (form.screens.text, step.verification, step.field_text) == (holds, "verified", holds)


async def test_a_saved_case_clears_as_its_run_did(tmp_path):
    form = Form(*one("12 Long Road, " * 5, cursor=20))
    with form.rig() as rig:
        await rig.run("go", ScriptedAgent(Type("1 Short St", clear=True)))
        case = await make_case(await load_recording(rig.sessions, rig.session.record.id), rig.sessions)
    commands = case.text.partition("- launchApp\n")[2]
    later = Form(*one(LINES * 9, cursor=14, multiline=True))
    with later.rig() as rig:
        assert (await play(rig, flow(tmp_path, commands, app=PACKAGE))).status == "passed"
    assert form.screens.text == later.screens.text == "1 Short St"


async def test_a_failed_step_keeps_what_the_field_holds_unless_it_is_a_secret(tmp_path):
    for text, kept in (("482913", "48913"), ("${PIN_PASSWORD}", None)):
        with Form(*one(), loses={2}).rig() as rig:
            path = flow(tmp_path, f'- inputText: "{text}"\n- pressKey: Enter', app=PACKAGE)
            ending = await play(rig, path, {} if kept else {"PIN_PASSWORD": "482913"})
            (step,) = (step for step in await rig.steps() if step.action)
        assert (ending.status, step.outcome, step.field_text) == ("failed", "failed", kept)
        assert ("48913" in step.note) == bool(kept)


@pytest.mark.parametrize(("value", "password"), [("hunter2", True), ("482913", False)])
async def test_a_secret_that_is_safe_as_keys_stays_off_the_clipboard(value, password):
    form = Form(*one(password=password))
    await form.type(form.secrets.keep("SECRET", value))
    assert form.screens.text == value
    assert not [sent for sent in form.device.wire.inputs if sent[-1] == "paste"]


@pytest.mark.parametrize("way_out", ["done", "stop", "cancel"])
async def test_a_pasted_secret_is_wiped_on_every_way_out(way_out):
    form = Form(*one(), delay=1)
    action = Type(form.secrets.keep("TOKEN", "s3cret-口令"))
    typing = asyncio.create_task(form.gate.perform(action, await form.view()))
    while not form.device.wire.clipboard:
        await asyncio.sleep(0)
    {"done": lambda: None, "stop": form.gate.shut, "cancel": typing.cancel}[way_out]()
    with contextlib.suppress(Stopped, asyncio.CancelledError):
        await typing
    assert form.device.wire.clipboard == ""


async def test_no_random_form_passes_with_damaged_text():
    """What a person would get is what the same field makes of the text when nothing is lost."""
    rng, passed = random.Random(12), 0
    for _ in range(50):
        text = rng.choice(["482913", "1000", "12.50", "teh cat", "ab12", "hello, world", "007", "牛奶"])
        old = rng.choice(["", "", "98", "x y"])
        options = rng.choice([{}, {}, {"accepts": r"\d"}, {"max_length": 5}, {"formats": upper}])
        old = "98" if old and options else old
        field, ideal = (Input("field", old, cursor=len(old) // 2, **options) for _ in "ab")
        field.pastes = rng.choice(["any", "refused"])
        ideal.replace(*ideal.selection, text)
        habit = rng.choice(["autocorrect", "pinyin_keyboard", "stale_clipboard", "ticking_clock"])
        loses = set(rng.sample(range(len(text)), rng.choice([0, 0, 1, 2])))
        form = Form(field, habits={habit: True}, loses=loses, delay=rng.choice([0, 0, 3]))
        if await form.type(text) != "failed":
            passed += 1
            assert sorted(form.screens.text) == sorted(ideal.text), (field, habit, loses, form.effect)
            assert form.effect.field_text == form.screens.text
    assert passed > 15


@pytest.mark.parametrize(
    ("said", "age"),
    [
        ("READ_CLIPBOARD: allow; time=+1m2s30ms ago; rejectTime=+5ms ago", 62.03),
        ("No operations.\nDefault mode: allow", float("inf")),
        ("Error: No UID for com.example in user 0", None),
    ],
)
async def test_only_a_clear_answer_says_that_the_clipboard_was_not_read(said, age):
    class Adb:
        async def shell(self, *_):
            return said

    assert await clipboard_read_age(Adb(), PACKAGE) == age


@pytest.mark.parametrize("way", ["scrcpy", "uiautomator2", "stock commands"])
@pytest.mark.usefixtures("brisk")
async def test_a_form_is_filled_in_over_the_wire(plug, monkeypatch, way):
    if way != "scrcpy":
        monkeypatch.setenv("SCRCPY_SERVER_PATH", "missing")
    word = "milk" if way == "stock commands" else "牛奶"
    form = [
        (Input("note", LINES, cursor=14, multiline=True, pastes="ctrl+v"), Type(word, clear=True), word),
        (Input("chat", placeholder="Message", hint_in_tree=False), Type("", clear=True), ""),
        (Input("expiry", formats=expiry), Type("1128"), "11/28"),
    ]
    screens = FieldScreens(*code_boxes(accepts=r"\d"), *(field for field, *_ in form))
    phone = plug(Habits(no_u2=way == "stock commands"), screens)
    async with rigged(phone) as rig:
        gate = Gate(rig.device, rig.clock, Secrets())
        for field, action, holds in [(screens["box0"], Type("735102"), "735102"), *form]:
            screens.focus = screens.fields.index(field)
            view = await observe(rig.device, rig.clock, str)
            assert view.tree.field.value == field.text
            assert await rig.device.numeric_field() == (field.name == "box0")
            assert (await gate.perform(action, view)).field_text == holds
    assert (screens.text, phone.unknown) == (f"735102{word}11/28", [])
