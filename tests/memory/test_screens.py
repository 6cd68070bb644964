"""What a route proposes on hand-built screens: gestures, new versions, home screens and other languages."""

from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image

from console_app.memory.entries import Route, RouteStep
from console_app.memory.learning import move_of
from console_app.memory.recall import RouteFollower, RunFacts, Sight
from console_app.screen.content import screen_content
from console_app.screen.healing.fingerprint import capture, to_data
from tapdeck_agents.actions import DoubleTap, Key, LongPress, Open, Swipe, Tap
from tapdeck_agents.screen import Screen
from tests.support.screens import APP, button, label, node, tree

LAUNCHER = "com.android.launcher3"
PAPER = Image.new("RGB", (200, 400), "white")
FIRST_ROW, BOTTOM = Tap(500, 240), Tap(500, 830)


def screen(*nodes, app=APP):
    return Screen(PAPER, app, tree(label("Mailbox", 40), *nodes))


def listed(*names, top=200):
    rows = (
        node((0, y, 1000, y + 80), label(name, y + 20), cls="LinearLayout", id="row", clickable=True)
        for y, name in zip(range(top, 700, 80), names, strict=False)
    )
    return node((0, top, 1000, 760), *rows, cls="ListView", scrollable=True)


def recalled(instruction, taught, shown, *, version="1", days=0, context=""):
    """`taught` pairs screens with actions. Returns what is proposed on those `shown`, until nothing is."""
    steps, now = [], datetime.now(UTC)
    for then, action in taught:
        move = move_of(action, then.tree)
        if version != "1":
            move.fingerprint = to_data(capture(then, (action.x, action.y)))
        steps.append(RouteStep(number=len(steps) + 1, screen=screen_content(then.app, then.tree), move=move))
    route = Route(
        instruction=instruction, learned_at=now - timedelta(days), app_versions={APP: "1"}, steps=steps
    )
    follower = RouteFollower(route, route.template.fit(instruction), RunFacts(now, context))
    actions = []
    for one in shown:
        sight = Sight(one, screen_content(one.app, one.tree), version)
        if not (found := follower.recall(sight)):
            break
        follower.followed(sight)
        actions.append(found.action)
    return actions


def test_a_swipe_is_recalled_only_where_it_begins_on_the_same_row():
    swipe, then = Swipe(800, 320, 200, 320), screen(listed("Ann", "Bob", "Cy"))
    assert recalled("archive Bob", [(then, swipe)], [then]) == [swipe]
    assert recalled("archive Bob", [(then, swipe)], [screen(listed("Ann", "Bob", "Cy", top=280))]) == []


def test_a_swipe_on_a_slider_is_the_models():
    then = screen(node((100, 300, 900, 340), cls="SeekBar", id="volume", clickable=True))
    assert recalled("turn the volume up", [(then, Swipe(300, 320, 500, 320))], [then]) == []


@pytest.mark.parametrize("press", [Tap, DoubleTap, LongPress])
def test_a_press_keeps_its_place_within_a_control_that_has_moved(press):
    then, now = (
        screen(node((100, top, 900, top + 40), text="See the Terms or the Privacy notice", clickable=True))
        for top in (300, 500)
    )
    assert recalled("show the privacy notice", [(then, press(800, 320))], [now]) == [press(800, 520)]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Save", "Save now", True),
        ("Save my draft", "Save draft", True),
        ("保存", "立即保存", True),
        ("Save", "Save as template", False),
        ("Save and close", "Save", False),
        ("Reply", "Reply privately", False),
        ("Add to cart", "Add to wishlist", False),
        ("Speichern", "Nicht speichern", False),
        ("保存", "保存しない", False),
        ("저장", "저장 안 함", False),
        ("Guardar", "Salir sin guardar", False),
    ],
)
def test_a_new_versions_button_is_pressed_only_if_it_says_the_same(old, new, same):
    then, now = (screen(label("Draft", 100), button(name, id="app:id/go")) for name in (old, new))
    assert recalled("finish the draft", [(then, BOTTOM)], [now], version="2") == [BOTTOM] * same


def test_a_button_that_gained_a_word_may_be_about_someone_else():
    then, now = (screen(button(name, (100, 300, 900, 400)), button("Block")) for name in ("Ann", "Ann Lee"))
    assert recalled("block the caller Ann", [(then, BOTTOM)], [now], version="2") == []


def test_a_comparison_on_the_launcher_is_made_anew():
    then, now = (screen(listed(*apps), app=LAUNCHER) for apps in (("Maps", "Clock"), ("Clock", "Maps")))
    assert recalled("open the most recent app", [(then, FIRST_ROW)], [now]) == []
    assert recalled("open Maps", [(then, FIRST_ROW)], [now]) == [Tap(500, 320)]


def test_an_app_that_a_screen_named_is_not_opened_for_another_screen():
    then, now = (screen(listed(f"Try {app}", "Hello")) for app in ("Maps", "Clock"))
    home, maps = screen(listed("Maps", "Clock"), app=LAUNCHER), Open("Maps")
    assert recalled("open the app in this message", [(then, maps)], [now]) == []
    assert recalled("open the app in this message", [(then, maps)], [then]) == [maps]
    assert recalled("find a bakery", [(now, maps)], [then]) == [maps]
    for last in (maps, FIRST_ROW):
        taught = [(home, Open("Mail")), (then, Key("home")), (home, last)]
        assert len(recalled("open the app from Ann's mail", taught, [home, now, home])) == 2
        assert len(recalled("open the app from Ann's mail", taught, [home, then, home])) == 3


def test_one_of_two_buttons_is_a_choice_once_its_reasons_may_have_changed():
    free, busy = (screen(listed("Lunch", *more), button("Invitation")) for more in ((), ("Dentist",)))
    ask = screen(button("Accept", (100, 800, 480, 860), id="yes"), button("Decline", (520, 800, 900, 860)))
    taught = [(free, Open("Mail")), (free, BOTTOM), (ask, Tap(300, 830))]
    counts = [
        len(recalled(instruction, taught, [free, day, ask], context=context))
        for instruction, day, context in (
            ("answer the invitation in Mail", free, ""),
            ("answer the invitation in Mail", busy, ""),
            ("answer the invitation in Mail", free, "another"),
            ("accept the invitation in Mail", busy, "another"),
        )
    ]
    assert counts == [3, 2, 2, 3]


@pytest.mark.parametrize(
    ("plain", "conditional", "dated"),
    [
        ("メモを作成して", "メモがなければ作成して", "あさっての予定を開いて"),
        ("메모를 만들어 줘", "메모가 없으면 만들어 줘", "내일 일정을 열어 줘"),
        ("erstelle eine Notiz", "erstelle eine Notiz, sofern sie fehlt", "öffne den Plan für morgen"),
        ("crea una nota", "crea una nota salvo que exista", "abre el plan de mañana"),
        ("新增筆記", "筆記超過三則才新增", "打開後天的行程"),
        ("新增筆記", "無筆記時新增", "打開下週的行程"),
        (None, "crée une note sauf doublon", "ouvre le programme de demain"),
        (None, "crie uma nota caso falte", "abre a agenda de amanhã"),
    ],
)
def test_conditions_and_days_are_heeded_in_any_language(plain, conditional, dated):
    then, now = (screen(listed("Mi", "Do", *more), button("+")) for more in ((), ("Fr",)))
    assert recalled(conditional, [(then, BOTTOM)], [now]) == []
    assert recalled(dated, [(then, FIRST_ROW)], [then], days=1) == []
    assert recalled(dated, [(then, FIRST_ROW)], [then]) == [FIRST_ROW]
    assert not plain or recalled(plain, [(then, BOTTOM)], [now], days=1) == [BOTTOM]
