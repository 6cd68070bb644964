import pytest

from console_app.config.settings import RiskRules
from console_app.run.risk import assess
from tapdeck_agents.actions import Done, Drag, Key, LongPress, Open, Swipe, Tap, Type
from tests.support.screens import APP, button, frame, label, node, view

ON_BUTTON = Tap(500, 830)
BOX = (100, 800, 900, 860)


def reason(action, screen, **rules):
    risk = assess(action, screen, RiskRules(**rules))
    return risk.reason if risk else None


@pytest.mark.parametrize(
    "words",
    [
        "Pay $19.40",
        "SEND",
        "Delete",
        "Place\u00a0order",
        "立即支付",
        "支 付",
        "发送",
        "删除联系人",
        "ＰＡＹ",
        "Log out",
    ],
)
def test_risky_words_pause(words):
    assert "looks like" in reason(ON_BUTTON, view(button(words)))


@pytest.mark.parametrize("words", ["Display", "Sender", "Paypal help", "Postcode", "Save", "Cancel", "设置"])
def test_other_words_do_not(words):
    assert reason(ON_BUTTON, view(button(words), label("Delete this event?", 400))) is None


@pytest.mark.parametrize(
    "screen",
    [
        [node(BOX, node((120, 810, 300, 850), text="Delete"), cls="LinearLayout", clickable=True)],
        [node(BOX, node((120, 810, 300, 850), text="Delete"), cls="LinearLayout")],
        [node(BOX, cls="ImageView", description="Delete", clickable=True)],
        [node(BOX, cls="ImageView", id="com.example:id/btnDelete", clickable=True)],
        [label("Delete this event?", 400), button("OK")],
        [button("Details", (400, 810, 600, 850)), button("Delete")],
    ],
    ids=["row", "unmarked row", "description", "id", "dialog", "overlapping"],
)
def test_the_word_need_not_be_under_the_finger(screen):
    assert "deleting something" in reason(ON_BUTTON, view(*screen))


def test_which_actions_count():
    screen = view(button("Slide to pay"))
    risky = [LongPress(500, 830), Drag(150, 830, 800, 830), Swipe(150, 830, 800, 830)]
    assert all(reason(action, screen) for action in risky)
    assert not any(
        reason(a, screen) for a in (Swipe(500, 830, 500, 200), Key("back"), Open("Pay"), Done("pay"))
    )


def test_password_fields_and_enter_beside_send():
    password = view(node(BOX, cls="EditText", password=True, focused=True, hint="PIN"))
    assert reason(Type("1"), password) == "this types into a password field."
    assert reason(Type("1"), password, password_fields=False) is None
    field = node((0, 900, 800, 950), cls="EditText", focused=True, hint="Message")
    chat = view(node((0, 900, 1000, 950), field, button("Send", (800, 900, 1000, 950))))
    assert reason(Type("please delete it"), chat) is None
    assert "“Send”" in reason(Type("hi", submit=True), chat) == reason(Key("enter"), chat)


def test_listed_apps_and_edited_words():
    assert "list of apps" in reason(Type("1"), view(button("Next")), apps=[APP.upper()])
    assert reason(ON_BUTTON, view(button("Pay")), words={"a launch": ["fire"]}) is None
    assert (
        reason(ON_BUTTON, view(button("Fire")), words={"a launch": ["fire"]}) == "“Fire” looks like a launch."
    )


@pytest.mark.parametrize(
    "screen",
    [
        view(),
        view(label("Title", 50), node((0, 100, 1000, 1000), cls="WebView")),
        view(button("A"), picture=frame(ground="black")),
    ],
    ids=["no tree", "web view", "black"],
)
def test_blind_rules_pause_before_a_tap_until_waived_for_that_app(screen):
    assert assess(ON_BUTTON, screen, RiskRules()).blind_in == APP
    assert reason(Swipe(500, 700, 500, 300), screen) is None
    assert reason(ON_BUTTON, screen, blind_apps=["com.other"])
    assert reason(ON_BUTTON, screen, blind_apps=[APP]) is None
