from dataclasses import replace

import pytest

from console_app.config.risk_rules import RiskRules
from console_app.screen.hierarchy import read_tree
from console_app.session.risk.rules import assess
from tapdeck_agents.actions import Tap
from tests.session.risk.test_rules import BOX, ON_BUTTON, asked, reason
from tests.support.screens import APP, SIZE, button, label, node, view, xml

FIELD = node((100, 500, 900, 560), cls="EditText", hint="Your words")


def listing(*rows, cls="RecyclerView", **attributes):
    return node((0, 100, 1000, 900), *rows, cls=cls, **attributes)


@pytest.mark.parametrize(
    ("words", "page", "kind"),
    [
        ("Get started", "Your photos will be backed up from now on", "giving access"),
        ("Turn on", "Keep your notes safe with cloud sync", "giving access"),
        ("Start", "Read our Terms of Service", "giving access"),
        ("Start", "Then 4.99 per month", "a payment"),
        ("Save", "Everyone will be able to read this", "sending something"),
        ("Done", "We text a verification code to this number", "sending something"),
        ("Visit the site", "This site may be malicious", "something risky"),
        ("立即开始", "照片将备份到云端", "giving access"),
        ("バックアップを開始", "写真", "giving access"),
        ("Download", "This theme needs another launcher", "giving access"),
        ("Hello!", "I have read and accept the rules", "giving access"),
    ],
)
def test_a_plain_word_takes_on_what_its_page_puts_at_stake(words, page, kind):
    assert kind in reason(ON_BUTTON, view(label(page, 700), button(words)))


@pytest.mark.parametrize("words", ["Get started", "Turn on", "Start", "Save", "Done", "立即开始", "Download"])
def test_the_same_word_goes_ahead_on_a_page_with_nothing_at_stake(words):
    assert reason(ON_BUTTON, view(label("Your reading list", 700), button(words))) is None


@pytest.mark.parametrize("words", ["Add to cart", "Next", "Open", "Save for later"])
def test_a_price_on_the_page_is_not_agreed_to_by_getting_about(words):
    assert reason(ON_BUTTON, view(label("Sencha", 600), label("$7.40", 700), button(words))) is None


def test_the_terms_may_be_read():
    assert reason(ON_BUTTON, view(label("Help", 100), node(BOX, text="Terms of Use", clickable=True))) is None


def test_a_button_in_a_row_answers_that_row_alone():
    def row(top, text):
        answer = button("Turn on", (700, top, 950, top + 60))
        return node((0, top, 1000, top + 60), node((50, top, 650, top + 60), text=text), answer)

    rows = view(listing(row(300, "Dark theme"), row(800, "Back up to the cloud")))
    assert "Back up to the cloud" in reason(Tap(800, 830), rows)
    assert reason(Tap(800, 330), rows) is None


def test_a_dialog_whose_message_holds_a_link_still_asks():
    message = node((100, 700, 900, 780), text="This will delete the album. More about albums", clickable=True)
    tree = read_tree(xml(node((50, 650, 950, 900), message, button("Fine"))), SIZE, app=APP)
    assert "deleting" in reason(ON_BUTTON, replace(view(), tree=tree))


def test_a_bare_confirm_is_blind_outside_a_dialog():
    assert "confirms something" in reason(ON_BUTTON, view(label("Ann Lee", 700), button("Confirm")))
    assert reason(ON_BUTTON, asked("Pick a date", "Confirm", "window")) is None


@pytest.mark.parametrize(
    ("words", "pauses"),
    [
        ("Personalised ads", True),
        ("同步到云端", True),
        ("Our Privacy Policy applies", True),
        ("Vibrate", False),
    ],
)
def test_a_switch_is_judged_by_its_subject(words, pauses):
    switch = node(BOX, text=words, cls="Switch", checkable=True, clickable=True)
    assert bool(reason(ON_BUTTON, view(label("Options", 100), switch))) == pauses


@pytest.mark.parametrize("words", ["Reply", "回复", "评论 12"])
def test_with_nothing_to_send_a_reply_only_opens_its_field(words):
    assert reason(ON_BUTTON, view(label("A post", 100), button(words))) is None
    assert "sending" in reason(ON_BUTTON, view(FIELD, button(words)))
    assert "sending" in reason(ON_BUTTON, view(button(words, id="com.example:id/btn_send")))
    hollow = node((0, 0, 1000, 700), cls="WebView")
    assert "sending" in reason(ON_BUTTON, view(hollow, button(words)))
    assert reason(ON_BUTTON, view(label("A post", 100), button(words)), words={"ours": [words]})


def test_signing_up_pauses_where_it_may_send_a_form():
    link, log_in = button("Sign up", (400, 800, 600, 860)), button("Log in", (100, 650, 900, 710))
    small_log_in = button("Log in", (400, 900, 600, 950))
    assert reason(ON_BUTTON, view(log_in, button("Sign up"))) is None
    assert reason(ON_BUTTON, view(FIELD, log_in, link)) is None
    for page in (
        [FIELD, button("Sign up"), label("Already have an account?", 870), small_log_in],
        [FIELD, log_in, button("Sign up")],
        [listing(button("Sign up"), small_log_in, cls="ScrollView", scrollable=True)],
        [label("Check your details", 100), button("Sign up")],
        [log_in, button("Sign up with Google")],
        [log_in, button("Sign up and pay")],
        [label("$9.99 per month", 100), log_in, button("Join now")],
        [label("By signing up you agree to our rules", 100), log_in, button("Sign up")],
    ):
        assert reason(ON_BUTTON, view(*page))


def test_an_icon_clears_the_field_beside_it_and_anything_else_elsewhere():
    icon = node((450, 800, 550, 860), cls="ImageView", description="Clear", clickable=True)
    assert reason(ON_BUTTON, view(node((0, 800, 440, 860), cls="EditText"), icon)) is None
    assert "deleting" in reason(ON_BUTTON, view(FIELD, icon))


@pytest.mark.parametrize("page", ["Order food from places nearby", "Never lose a note", "随时随地分享生活"])
@pytest.mark.parametrize("words", ["Next", "Save", "Start", "Try again"])
def test_a_slogan_or_a_title_is_not_agreed_to(words, page):
    assert reason(ON_BUTTON, view(label(page, 60), button(words))) is None


def test_a_subject_can_be_switched_off():
    screen = view(label("Backup of 3 May", 700), button("Start"))
    assert reason(ON_BUTTON, screen)
    assert reason(ON_BUTTON, screen, words_off=["backup"]) is None


def test_always_ends_when_the_page_puts_more_at_stake():
    def page(more):
        return view(label("Read our Terms of Service", 600), label(more, 700), button("Start"))

    allowed = [assess(ON_BUTTON, page("Welcome"), RiskRules()).control]
    assert reason(ON_BUTTON, page("Hello"), allowed=allowed) is None
    assert reason(ON_BUTTON, page("Then $99.99 per month"), allowed=allowed)


@pytest.mark.parametrize("cls", ["Button", "RadioButton"])
def test_a_users_own_word_pauses_even_on_a_refusal_or_a_choice(cls):
    screen = view(label("Help", 100), node(BOX, text="Skip", cls=cls, clickable=True))
    assert "ours" in reason(ON_BUTTON, screen, words={"ours": ["skip"]})


def test_a_key_of_a_payments_pin_pad_agrees_to_it():
    keys = (node((100 * n, 800, 100 * n + 90, 860), text=str(n), clickable=True) for n in range(10))
    pad = node((0, 650, 1000, 900), label("Enter your PIN to pay $128.00", 700), *keys)
    assert "a payment" in reason(Tap(530, 830), replace(view(), tree=read_tree(xml(pad), SIZE, app=APP)))


@pytest.mark.parametrize("words", ["Place your order", "Confirm login", "本机号码登录", "忽略风险，继续安装"])
def test_a_harmless_part_does_not_hide_the_rest_of_a_label(words):
    assert "looks like" in reason(ON_BUTTON, view(label("Welcome", 100), button(words)))


def test_an_unmarked_icon_in_a_plain_row_is_judged():
    icon = node((450, 800, 550, 860), cls="ImageView", id="com.example:id/iv_delete")
    row = node(BOX, node((100, 800, 400, 860), text="Milk"), icon)
    assert "deleting" in reason(ON_BUTTON, view(listing(row)))


@pytest.mark.parametrize("name", ["order_cancel", "call_back"])
def test_a_nameless_buttons_id_is_no_refusal_while_it_holds_a_risky_word(name):
    assert reason(ON_BUTTON, view(node(BOX, cls="ImageButton", id=f"com.example:id/{name}", clickable=True)))


def test_a_menus_row_is_judged_by_its_own_words():
    rows = (node((100, top, 900, top + 60), text=text) for top, text in ((740, "Delete"), (800, "Rename")))
    menu = view(node((100, 740, 900, 860), *rows, cls="ListView", clickable=True))
    assert reason(ON_BUTTON, menu) is None
    assert "deleting" in reason(Tap(500, 770), menu)


def test_a_control_that_seems_covered_is_judged_all_the_same():
    def shaded(words):
        card = node((100, 300, 900, 500), label("Tips", 350), cls="FrameLayout")
        return view(button(words), node((0, 0, 1000, 1000), card, clickable=True))

    assert "a payment" in reason(ON_BUTTON, shaded("Pay"))
    assert reason(ON_BUTTON, shaded("Next")) is None


def test_a_count_says_nothing_so_the_id_decides():
    heart = node(BOX, text="102K", id="com.example:id/inline_like", clickable=True)
    assert "sending" in reason(ON_BUTTON, view(listing(heart)))
