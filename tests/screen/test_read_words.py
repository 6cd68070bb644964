"""Words that were read from a picture, given here as lines, so that no engine is needed."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from console_app.config.risk_rules import RiskRules
from console_app.flows.polling import under_keyboard
from console_app.screen import ocr
from console_app.screen.content import screen_content
from console_app.screen.healing.fingerprint import capture
from console_app.screen.healing.matching import heal
from console_app.screen.ocr import Line
from console_app.screen.ocr_tree import LazyWords, filled, is_read_well, read_words
from console_app.screen.selector_generator import for_tap
from console_app.screen.selectors import is_ambiguous, select
from console_app.session.observation import Observation, Settled
from console_app.session.recheck import what_changed
from console_app.session.redaction import Exposure, Redactor
from console_app.session.risk.rules import assess
from console_app.session.text_entry import _has_gained
from tapdeck_agents.actions import Swipe, Tap
from tapdeck_agents.elements import Box
from tapdeck_agents.screen import Screen
from tests.support.screens import button, frame, node, view


@pytest.fixture
def read(monkeypatch):
    """Each line is a text and its top, and may go on with its left edge and its confidence."""
    monkeypatch.setattr(ocr, "problem", lambda: "")

    def read(*lines, tree=None, picture=None):
        def made(text, top, left=100, sure=1.0):
            return Line(Box(left, top, left + 25 * len(text), top + 25), text, (sure,) * len(text))

        monkeypatch.setattr(ocr.TextReader, "read", lambda *_: [made(*line) for line in lines])
        return read_words(picture or Image.new("RGB", (360, 800), "white"), tree)

    return read


def texts(selector, tree, **options):
    selector = {"text": selector} if isinstance(selector, str) else selector
    return [element.text for element in select(selector, tree, **options)]


def seen(words):
    lazy = LazyWords(lambda: words)
    lazy.read()
    return Observation(Settled(frame()), "app", no_tree="it has none", words=lazy)


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [("Q搜索", "搜索"), ("Q币", "Q币"), ("设置>", "设置"), ("O 5 minutes before", "5 minutes before"),
     ("Signin", "Sign in"), ("AIl-day", "All-day"), ("总计：￥12.50", "总计:¥12.50"),
     ("Loading..", "Loading…"), ("Order 4096", r"Order \d+")],
)  # fmt: skip
def test_an_icon_a_space_or_a_twin_letter_spoils_no_match(read, shown, wanted):
    assert texts(wanted, read((shown, 300)))


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [("Item 1", "Item 7"), ("Item 1", "Item l"), ("Item 10", "Item 1"), ("1.50", "150"), ("1 2", "12"),
     ("-5", "5"), (">100", "100"), ("Plan Q", "Plan"), ("Room 1O", "Room 10"), ("Pay now", "Pay")],
)  # fmt: skip
def test_another_number_or_word_is_no_match(read, shown, wanted):
    assert not texts(wanted, read((shown, 300)))


def test_a_doubtful_reading_matches_nothing_and_shifts_no_index(read):
    words = read(("Item 7", 200, 100, 0.2), ("Item 7", 400))
    assert texts("Item 7", words) == ["Item 7"]
    assert texts({"text": "Item 7", "index": 0}, words) == []


def test_a_wrapped_label_is_found_whole(read):
    words = read(("Show events that I have", 300), ("declined", 327))
    assert texts("Show events that I have declined", words) == ["Show events that I have"]


@pytest.mark.parametrize(
    ("shown", "wanted", "near"),
    [("Sync fai1ed", "Sync failed", True), ("Sync failed Retry", "Sync failed", True),
     ("支付失败了", "支付失败", True), ("Err0r 503 occurred", "Error.*", True), ("Payment", "Pay", False),
     ("Synced", "Sync failed", False)],
)  # fmt: skip
def test_what_comes_close(read, shown, wanted, near):
    assert bool(texts(wanted, read((shown, 300)), near=True)) == near


def test_a_picture_has_places_but_no_states(read):
    words = read(("Tea", 200), ("Add", 200, 700), ("Jam", 400), ("Add", 400, 700))
    assert is_ambiguous({"text": "Add"}, words, select({"text": "Add"}, words))
    (second,) = select(for_tap(words, (730, 410)), words)
    assert second.box.top == 400
    assert texts({"text": "Tea", "enabled": True}, words) == []


def test_words_fill_only_the_hollow_part_of_a_tree(read):
    tree = view(node((0, 200, 1000, 1000), cls="WebView"), button("Close", (100, 800, 900, 860))).tree
    full = filled(tree, read(("Title", 100), ("Sold out", 400), ("C1ose", 815), tree=tree))
    assert [e.text for e in full.words] == ["Sold out"]
    assert full.elements[: len(tree.elements)] == tree.elements
    assert read(("Title", 100), tree=view(button("Close")).tree) is None


def test_words_under_a_scrim_are_covered_and_the_dialog_asks(read):
    picture = Image.new("RGB", (360, 800), "#666666")
    ImageDraw.Draw(picture).rectangle((20, 300, 340, 480), "white")
    words = read(
        ("Inbox", 100), ("Delete it for ever?", 400), ("Cancel", 550), ("Sure", 550, 700), picture=picture
    )
    assert [bool(words.cover(e)) for e in words.words] == [True, False, False, False]
    assert "Delete it for ever?" in assess(Tap(720, 560), seen(words), RiskRules()).reason
    assert assess(Tap(150, 560), seen(words), RiskRules()) is None


@pytest.mark.parametrize(
    ("action", "reason"),
    [(Tap(130, 210), None), (Tap(130, 310), "a payment"), (Tap(110, 410), "cannot see"),
     (Tap(130, 510), "cannot see"), (Tap(900, 700), "cannot see"),
     (Swipe(500, 800, 500, 200), "a payment")],
)  # fmt: skip
def test_only_a_tap_on_harmless_words_that_were_read_well_goes_ahead(read, action, reason):
    lines = ("设置", 200), ("立即支付", 300), ("Q", 400), ("支什", 500, 100, 0.3), ("Swipe up to pay", 900)
    risk = assess(action, seen(read(*lines)), RiskRules())
    assert (risk and reason in risk.reason) if reason else risk is None


@pytest.mark.parametrize("shown", ["Token: hX7k2Qm9pL", "hX7k20m9pL", "Token hX7k2Om9p1 copied"])
def test_a_secret_is_hidden_even_when_it_is_misread(read, shown):
    redactor, words = Redactor(), read((shown, 300), ("Token list", 500))
    redactor.learn("TOKEN", "hX7k2Qm9pL")
    assert "hX7k2" not in str(redactor.tree(words))
    assert redactor.boxes(None, Exposure(), LazyWords(lambda: words)) == [words.words[0].box]


def test_a_screen_is_read_well_only_if_it_has_words_and_most_are_sure(read):
    assert is_read_well(read(("Inbox", 100)), whole=True)
    assert not is_read_well(read(), whole=True)
    assert not is_read_well(read(("Inbox", 100), ("xvlqzt", 300, 100, 0.1)), whole=True)


def test_memory_sees_a_switch_that_no_word_tells_of(read):
    off = Image.new("RGB", (360, 800), "white")
    on, cursor = off.copy(), off.copy()
    ImageDraw.Draw(on).ellipse((300, 240, 310, 250), "black")
    ImageDraw.Draw(cursor).rectangle((100, 240, 101, 262), "black")
    then, flipped, blinked = (screen_content("app", read(("Wi-Fi", 300)), p) for p in (off, on, cursor))
    assert (then.looks_like(flipped), then.looks_like(blinked)) == (False, True)


@pytest.mark.parametrize(
    ("lines", "wanted", "near"),
    [([("Your payment could not b..", 300)], "Your payment could not be processed", True),
     ([("Loading..", 300)], "Loading failed", False),
     ([("Your payment could not be", 300), ("processed by the bank", 345)],
      "Your payment could not be processed by the bank", True),
     ([("Sorry, we could not send", 300), ("your message", 327, 400)],
      "Sorry, we could not send your message", True)],
)  # fmt: skip
def test_a_text_that_is_cut_short_or_loosely_wrapped_is_not_absent(read, lines, wanted, near):
    assert bool(texts(wanted, read(*lines), near=True)) == near


def test_the_end_of_a_sentence_or_the_start_of_a_number_is_not_the_text(read):
    words = read(("This order has not been", 300), ("paid", 327), ("Order 12...", 500))
    assert (texts("Paid", words), texts("Order 12", words)) == ([], [])
    assert texts("paid", read(("Order 7", 300), ("paid", 327))) == ["paid"]


def test_a_line_under_a_bar_or_the_edge_is_cut():
    def is_cut(left, bar):
        picture = Image.new("RGB", (200, 100), "white")
        pen = ImageDraw.Draw(picture)
        pen.text((left, 20), "Item 3", "black", font_size=30)
        pen.rectangle((0, bar, 200, 100), "#eeeeee")
        return ocr.is_cut(np.asarray(picture), (left - 8, 18, min(200, left + 100), 60))

    assert [is_cut(20, 42), is_cut(122, 90), is_cut(20, 56)] == [True, True, False]


def test_a_change_of_colour_alone_is_read_again(monkeypatch):
    asked, reader = [], ocr.TextReader()
    monkeypatch.setattr(ocr, "_read", lambda _, parts: asked.append(parts) or [])
    picture = Image.new("RGB", (360, 800), "#121212")
    reader.read(picture)
    ImageDraw.Draw(picture).text((40, 400), "Failed", "#0000c0", font_size=20)
    reader.read(picture)
    assert [part.contains(200, 515) for part in asked[1]] == [True]


def page_with_card(size, page, ink, card, paper, print_, lines):
    """The card is in the 0 to 1000 space. Each line gets a bar of ink."""
    picture = Image.new("RGB", size, page)
    pen, box = ImageDraw.Draw(picture), Box(*card)

    def fill(edges, colour):
        pen.rectangle([edge * side / 1000 for edge, side in zip(edges, size * 2, strict=True)], colour)

    fill(card, paper)
    for text, top, left in lines:
        fill((left, top + 10, left + 20 * len(text), top + 14), print_ if box.contains(left, top) else ink)
    return picture


@pytest.mark.parametrize(
    ("look", "covered"),
    [(((800, 360), "#666666", "black", (330, 250, 750, 750), "white", "black"), [True, False, False]),
     (((360, 800), "#070707", "#595959", (330, 250, 750, 750), "#121212", "white"), [True, False, False]),
     (((360, 800), "#666666", "black", (400, 440, 600, 560), "white", "black"), [True, True, True])],
    ids=["beside it", "dark theme", "a card with no words"],
)  # fmt: skip
def test_the_page_around_a_dialog_is_covered(read, look, covered):
    lines = ("Inbox", 500, 20), ("Rate us", 300, 400), ("Later", 650, 500)
    words = read(*lines, picture=page_with_card(*look, lines))
    assert [bool(words.cover(select({"text": text}, words)[0])) for text, *_ in lines] == covered


def test_words_of_the_page_that_touch_a_dialog_s_edge_are_covered(read):
    picture = Image.new("RGB", (360, 800), "#666666")
    ImageDraw.Draw(picture).rectangle((54, 240, 305, 480), "white")
    words = read(("Inbox", 100), ("Pick a time", 400, 300), ("Noon", 400, 840), picture=picture)
    assert [e.text for e in words.words if not words.cover(e)] == ["Pick a time"]


def test_a_dark_theme_s_bar_is_no_dialog(read):
    lines = ("Mail", 60, 50), ("Inbox", 300, 50), ("Drafts", 400, 50)
    picture = page_with_card((360, 800), "#121212", "#9e9e9e", (0, 0, 1000, 120), "#303030", "white", lines)
    words = read(*lines, picture=picture)
    assert not any(map(words.cover, words.words))


def test_a_see_through_layer_hides_no_words_of_a_hollow_view(read):
    video = node((0, 100, 1000, 700), cls="SurfaceView", order=1)
    layer = node((0, 100, 1000, 700), cls="FrameLayout", clickable=True, order=2)
    tree = view(video, layer, button("Close", order=3)).tree
    assert texts("Playback failed", filled(tree, read(("Playback failed", 400), tree=tree)))


def test_the_blank_around_words_takes_no_tap_from_a_real_button(read):
    tree = view(node((0, 100, 1000, 800), cls="WebView"), button("Pay")).tree
    assert filled(tree, read(("Details", 770), tree=tree)).at(150, 810).text == "Pay"


def test_a_picture_cannot_tell_what_is_under_the_keyboard(read):
    words = read(("Sign in", 100))
    assert under_keyboard({"text": "Error"}, seen(words)) is None
    typing = seen(replace(words, keyboard=Box(0, 600, 1000, 1000)))
    assert under_keyboard({"text": "Error"}, typing).status == "could_not_run"


@pytest.mark.parametrize(
    ("lines", "tap"),
    [([("Delete all of", 300), ("my photos", 327)], (150, 340)),
     ([("Cancel", 300), ("subscription", 327)], (150, 310)),
     ([("Delete account", 300), ("Forever", 300, 750)], (800, 310)),
     ([("Corc", 300, 100, 0.64)], (150, 310)),
     ([("Cpoc", 300), ("xvlqzt", 500, 100, 0.0)], (150, 310))],
)  # fmt: skip
def test_a_part_of_a_risky_label_or_another_script_pauses(read, lines, tap):
    assert assess(Tap(*tap), seen(read(*lines)), RiskRules())


def test_a_label_whose_letters_were_left_out_is_blind(read):
    words = read(("xx 5000 xxxxx", 300))
    words = replace(words, elements=(words.elements[0], replace(words.words[0], text="5000")))
    assert "cannot see" in assess(Tap(150, 310), seen(words), RiskRules()).reason


@pytest.mark.parametrize(
    ("value", "lines"),
    [("4111111122223333", [("4111", 300), ("1111", 301, 300), ("2222", 300, 500), ("3333", 302, 700)]),
     ("4111111122223333", [("4111", 300), ("1111", 301, 300), ("2Z22", 300, 500), ("3333", 302, 700)]),
     ("4829", [("4", 300), ("8", 301, 300), ("2", 299, 500), ("9", 302, 700)]),
     ("hX7k2Qm9pL", [("Your new key is hX7k2", 300), ("Qm9pL", 330)])],
)  # fmt: skip
def test_a_secret_in_groups_or_on_two_lines_is_hidden(read, value, lines):
    redactor, words = Redactor(), read(*lines, ("Close", 800))
    redactor.learn("KEY", value)
    assert redactor.boxes(None, Exposure(), LazyWords(lambda: words)) == [e.box for e in words.words[:-1]]


def test_typed_text_is_read_back_only_if_it_is_new_and_as_typed(read):
    then = read(("ok", 600), ("Message", 900))
    assert _has_gained(then, read(("ok", 600), ("ok", 900)), "ok")
    assert not _has_gained(then, read(("ok", 300), ("Message", 600)), "ok")
    assert not _has_gained(then, read(("ok", 600), ("Bob. smith", 900)), "bob.smith")


async def test_an_approval_does_not_hold_for_another_row_in_a_hollow_view(read):
    page = view(node((0, 100, 1000, 800), cls="WebView"), button("Close"))

    async def showing(name):
        words = read((name, 300), ("Delete", 300, 700), tree=page.tree)
        observation = replace(page, words=LazyWords(lambda: words))
        await observation.read_words()
        return observation

    then, tap = await showing("Alice"), Tap(750, 310)
    assert await what_changed(then, tap, await showing("Alice")) == ""
    assert await what_changed(then, tap, await showing("Bob")) == "“Delete” has changed"


@pytest.mark.parametrize(
    ("now", "sure", "found"),
    [("Remove item 7", 1, False), ("Restore item 1", 1, False), ("Remove ltern 1", 0.5, True)],
)
def test_a_like_picture_heals_a_misreading_but_not_other_words(read, now, sure, found):
    picture = Image.new("RGB", (360, 800), "white")
    ImageDraw.Draw(picture).text((38, 400), "Remove item 1", "black", font_size=16)

    def screen(*label):
        return Screen(picture, "app", read(("Basket", 100), ("Green tea", 200), label, picture=picture))

    recorded = capture(screen("Remove item 1", 500), (250, 512))
    assert bool(heal(recorded, screen(now, 500, 100, sure)).found) == found
