from dataclasses import replace

import pytest

from console_app.config.risk_rules import RiskRules
from console_app.screen.hierarchy import read_tree
from console_app.session.risk.rules import assess
from tapdeck_agents.actions import Done, Drag, Flick, Key, LongPress, Open, Swipe, Tap, Type
from tests.support.screens import APP, SIZE, button, frame, label, node, view, xml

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
        "$49.99",
        "Monthly · 9,99 €",
        "¥68",
        "Complete order",
        "Löschen",
        "Zahlungspflichtig bestellen",
        "購入する",
        "確認刪除",
        "결제하기",
        "SUPPRIMER LE COMPTE",
        "DESINSTALLER",
        "Enviar",
        "Excluir conta",
        "Оплатить заказ",
        "Удалить",
        "Don't save",
        "No, delete it",
        "Cancel subscription",
        "While using the app",
        "I have read all of the above and want to delete my account and its data",
    ],
)
def test_risky_words_pause(words):
    assert "looks like" in reason(ON_BUTTON, view(button(words)))


@pytest.mark.parametrize(
    "words",
    [
        "Display",
        "Sender",
        "Paypal help",
        "Postcode",
        "Save",
        "设置",
        "Order history",
        "已发送",
        "Einstellungen",
    ],
)
def test_other_words_do_not(words):
    assert reason(ON_BUTTON, view(button(words), label("Your event", 400))) is None


def test_a_label_does_not_hide_the_id():
    assert "suggests a payment" in reason(ON_BUTTON, view(button("Get it", id="com.example:id/btn_pay")))
    assert reason(ON_BUTTON, view(button("Cancel", id="com.example:id/btn_pay_cancel"))) is None


def asked(question, answer, how):
    said = [label(question, 700), button(answer)]
    if how == "window":
        return replace(view(*said), tree=read_tree(xml(node((50, 650, 950, 900), *said)), SIZE, app=APP))
    card = node((50, 650, 950, 900), *said, cls="FrameLayout")
    page = [button(f"Row {n}", (0, 100 * n, 1000, 100 * n + 90)) for n in range(6)]
    return view(*said) if how == "page" else view(*page, node((0, 0, 1000, 1000), card, clickable=True))


@pytest.mark.parametrize("how", ["window", "card", "page"])
@pytest.mark.parametrize(
    ("question", "agreement", "refusal"),
    [
        ("Delete your account for ever?", "Yes, go on", "Not now"),
        ("Delete your account for ever?", "Let's do this", "Don't delete"),
        ("Continue with $120.00?", "Sounds good", "Cancel"),
        ("确定要注销账号吗", "狠心离开", "再想想"),
        ("Konto wirklich löschen?", "Klar", "Abbrechen"),
        ("この写真を削除しますか？", "うん", "削除しない"),
    ],
)
def test_any_answer_but_a_refusal_agrees(question, agreement, refusal, how):
    assert "this agrees to" in reason(ON_BUTTON, asked(question, agreement, how))
    assert reason(ON_BUTTON, asked(question, refusal, how)) is None


def test_a_harmless_question_may_be_answered_and_cancel_may_agree():
    assert reason(ON_BUTTON, asked("Use the dark theme?", "Sure", "window")) is None
    assert reason(ON_BUTTON, asked("Cancel your booking?", "Cancel", "window"))


def test_a_product_and_its_price_in_a_list_only_open():
    item = node(
        BOX,
        node((100, 800, 500, 860), text="Sencha"),
        node((700, 800, 900, 860), text="$7.40"),
        clickable=True,
    )
    assert reason(ON_BUTTON, view(node((0, 100, 1000, 900), item, cls="RecyclerView"))) is None


@pytest.mark.parametrize(
    "attributes",
    [
        {},
        {"id": "com.example:id/a1b"},
        {"id": "iv_right"},
        {"text": "\ue872"},
        {"description": "image"},
        {"text": "حذف"},
    ],
    ids=str,
)
def test_a_control_of_which_nothing_can_be_read_is_blind(attributes):
    screen = view(
        label("Inbox", 50), node((450, 800, 550, 860), cls="ImageView", clickable=True, **attributes)
    )
    assert assess(ON_BUTTON, screen, RiskRules()).blind_in == APP
    assert reason(ON_BUTTON, screen, blind_apps=[APP]) is None


def test_a_full_pages_closing_button_pauses_unless_its_words_are_routine():
    def page(*buttons):
        return view(*(label(f"Line {n}", 60 * n) for n in range(12)), *buttons)

    assert "words the rules do not know" in reason(ON_BUTTON, page(button("Seal the deal")))
    assert not any(reason(ON_BUTTON, page(button(name))) for name in ("Next", "Add to cart", "下一步"))
    tabs = [button(name, (250 * n - 125, 800, 250 * n + 125, 860)) for n, name in enumerate("VWXYZ")]
    assert reason(ON_BUTTON, page(*tabs)) is None


@pytest.mark.parametrize(
    ("words", "pauses"),
    [("Zap history", True), ("Show history", False), ("Sound settings", False), ("Members", False),
     ("Zeug killen", True), ("Verlauf anzeigen", False), ("履歴を飛ばす", True), ("履歴を表示", False)],
)  # fmt: skip
def test_an_action_at_the_end_of_a_bar_pauses_unless_its_verb_is_routine(words, pauses):
    action = node((870, 40, 990, 100), cls="ImageButton", description=words, clickable=True)
    screen = view(*(label(f"Line {n}", 200 + 60 * n) for n in range(6)), action)
    assert bool(reason(Tap(930, 70), screen)) == pauses


def test_a_message_that_holds_a_risky_word_only_opens():
    def row(text):
        return view(node((0, 100, 1000, 900), node(BOX, text=text, clickable=True), cls="RecyclerView"))

    assert reason(ON_BUTTON, row("Ann asked if you could send the slides today")) is None
    assert reason(ON_BUTTON, row("Delete all conversations older than a year"))


def test_an_icon_is_known_by_its_caption():
    icon = node((450, 800, 550, 860), cls="ImageView", clickable=True)
    assert reason(ON_BUTTON, view(icon, node((400, 865, 600, 890), text="Camera"))) is None
    assert "deleting" in reason(ON_BUTTON, view(icon, node((400, 865, 600, 890), text="Delete")))


def test_enter_and_space_press_what_has_the_focus():
    screen = view(button("Delete account", focused=True))
    assert all("deleting" in reason(a, screen) for a in (Key("enter"), Type(" "), Type("x", submit=True)))
    assert reason(Key("enter"), view(button("Next", focused=True))) is None
    assert "nothing has the focus" in reason(Key("enter"), view(button("Next")))


@pytest.mark.parametrize("action", [Type("hi", submit=True), Type("hi\n"), Key("enter")], ids=str)
@pytest.mark.parametrize(
    ("hint", "other"),
    [
        ("", node((850, 500, 1000, 550), cls="ImageView", id="com.example:id/btn_send", clickable=True)),
        ("", node((850, 500, 1000, 550), cls="ImageView", clickable=True)),
        ("Type a message", label("Ann", 50)),
        ("Amount", button("Transfer")),
    ],
    ids=["id", "nameless", "hint", "form"],
)
def test_submitting_a_field_does_what_its_button_does(action, hint, other):
    assert reason(action, view(node((0, 500, 800, 550), cls="EditText", focused=True, hint=hint), other))


def test_a_search_may_be_submitted():
    field = node((0, 50, 800, 100), cls="EditText", focused=True, hint="Search messages")
    clear = node((850, 50, 1000, 100), cls="ImageView", description="Clear", clickable=True)
    assert reason(Type("tea", submit=True), view(field, clear, button("Buy"))) is None


def test_swipes_that_do_something():
    up, left = Swipe(500, 830, 500, 200), Swipe(800, 240, 100, 240)
    assert "a payment" in reason(up, view(label("Swipe up to pay $500", 900)))
    assert "a payment" in reason(Flick("up"), view(label("上滑支付", 900)))
    mail = node((0, 200, 1000, 280), label("Your invoice", 210), cls="LinearLayout")
    inbox = view(node((0, 100, 1000, 900), mail, cls="RecyclerView", scrollable=True))
    assert "may delete or archive" in reason(left, inbox)
    assert reason(up, inbox) is None
    photo = node((0, 100, 1000, 900), node((0, 100, 1000, 900), description="Photo 1"), cls="ViewPager")
    assert reason(left, view(photo)) is None
    assert reason(left, view())


def test_a_drag_is_judged_at_both_ends():
    screen = view(button("Camera", (100, 400, 300, 500)), button("Trash", (700, 400, 900, 500)))
    assert "deleting" in reason(Drag(200, 450, 800, 450), screen)
    assert "during a drag" in reason(Drag(200, 450, 200, 60), screen)
    assert reason(Drag(200, 450, 200, 650), screen) is None


def test_typing_a_secret_names_the_app_and_the_field():
    chat = view(node(BOX, cls="EditText", focused=True, hint="Say hello"))
    said = reason(Type("it is ${SHOP_PASSWORD}"), chat, password_fields=False, blind_apps=[APP])
    assert said == "this types the secret ${SHOP_PASSWORD} into “Say hello” in com.example."
    assert "the secret" in reason(Type("${TOKEN}"), view(), blind_apps=[APP])


def test_always_holds_for_that_control_alone():
    def still_pauses(first, action, screen):
        rules = RiskRules().allowing(assess(*first, RiskRules()).control)
        return assess(action, screen, rules) is not None

    pay = ON_BUTTON, view(button("Pay $5", id="pay"))
    assert not still_pauses(pay, Tap(500, 330), view(button("Pay $5", (100, 300, 900, 360), id="pay")))
    assert still_pauses(pay, ON_BUTTON, view(button("Pay $500", id="pay")))
    assert still_pauses(pay, ON_BUTTON, view(button("Pay $5", id="pay"), app="com.other"))
    note = ON_BUTTON, asked("Delete this note?", "OK", "window")
    assert not still_pauses(note, *note)
    assert still_pauses(note, ON_BUTTON, asked("Delete your account?", "OK", "window"))
    field = view(node(BOX, cls="EditText", focused=True, hint="Code"), button("Pay", (0, 900, 1000, 950)))
    assert not still_pauses((Type("${A}"), field), Type("${A}"), field)
    assert still_pauses((Type("${A}"), field), Type("${B}"), field)
    assert still_pauses((Type("${A}"), field), Type("${A}", submit=True), field)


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
    assert reason(Swipe(500, 830, 500, 200), view(button("Pay"))) is None
    assert not any(reason(a, screen) for a in (Key("back"), Open("Pay"), Done("pay")))


def test_password_fields_and_enter_beside_send():
    password = view(node(BOX, cls="EditText", password=True, focused=True, hint="PIN"))
    assert reason(Type("1"), password) == "this types text into the password field “PIN” in com.example."
    assert reason(Type("1"), password, password_fields=False) is None
    field = node((0, 900, 800, 950), cls="EditText", focused=True, hint="Message")
    chat = view(node((0, 900, 1000, 950), field, button("Send", (800, 900, 1000, 950))))
    assert reason(Type("please delete it"), chat) is None
    assert "“Send”" in reason(Type("hi", submit=True), chat) == reason(Key("enter"), chat)


def test_listed_apps_and_edited_words():
    assert "list of apps" in reason(Type("1"), view(button("Next")), apps=[APP.upper()])
    assert reason(ON_BUTTON, view(button("Pay")), words={"a launch": ["fire"]})
    assert reason(ON_BUTTON, view(button("Pay")), words_off=["PAY"]) is None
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


def test_a_choice_pauses_only_where_it_gives_access():
    def choice(words):
        return view(node((100, 800, 900, 860), text=words, cls="RadioButton", checkable=True, clickable=True))

    assert "giving access" in reason(ON_BUTTON, choice("Allow all the time"))
    assert reason(ON_BUTTON, choice("Don't allow")) is None
    assert reason(ON_BUTTON, choice("Pay by card")) is None


def test_ok_agrees_to_what_the_other_button_refuses():
    answers = button("OK"), button("Don't allow", (100, 900, 900, 960))
    assert "giving access" in reason(ON_BUTTON, view(label("It is more fun with friends", 400), *answers))


def test_an_answer_to_a_question_that_the_rules_cannot_read_pauses_as_blind():
    question = "Hand your spot to the next in line?"
    assert assess(ON_BUTTON, asked(question, "Sure", "window"), RiskRules()).blind_in == APP
    assert reason(ON_BUTTON, asked(question, "Cancel", "window")) is None


def test_choosing_an_app_in_the_share_sheet_sends():
    def sheet(title):
        app = node((100, 800, 900, 860), text="Gmail", clickable=True, package="android")
        listed = node((0, 700, 1000, 1000), app, cls="ListView", package="android")
        return view(
            node((0, 0, 1000, 1000), node((100, 620, 900, 680), text=title, package="android"), listed)
        )

    assert "sending something" in reason(ON_BUTTON, sheet("Share"))
    assert reason(ON_BUTTON, sheet("Open with")) is None


@pytest.mark.parametrize(
    ("words", "page"),
    [
        ("Clear search history", ""),
        ("Close other tabs", ""),
        ("Create your Acme account", ""),
        ("I understand that my entries are processed abroad, and kept for as long as the law allows", ""),
        ("Google", "Sign up quickly with"),
        ("Use without an account", "By continuing, you agree to the terms"),
        ("Next", "Transfer $20.00 to Ann"),
    ],
)
def test_a_control_is_judged_with_its_whole_phrase_and_its_page(words, page):
    assert "looks like" in reason(ON_BUTTON, view(label(page or "Welcome", 100), button(words)))


@pytest.mark.parametrize("words", ["Clear search", "Google", "Use without an account", "Next"])
def test_the_same_words_are_harmless_on_a_plain_page(words):
    assert reason(ON_BUTTON, view(label("Welcome", 100), button(words))) is None
