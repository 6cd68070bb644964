"""Words that were read from a picture, given here as lines, so that no engine is needed."""

import pytest
from PIL import Image, ImageDraw

from console_app.config.risk_rules import RiskRules
from console_app.screen import ocr
from console_app.screen.content import screen_content
from console_app.screen.ocr import Line
from console_app.screen.ocr_tree import LazyWords, filled, is_read_well, read_words
from console_app.screen.selector_generator import for_tap
from console_app.screen.selectors import is_ambiguous, select
from console_app.session.observation import Observation, Settled
from console_app.session.redaction import Exposure, Redactor
from console_app.session.risk.rules import assess
from tapdeck_agents.actions import Swipe, Tap
from tapdeck_agents.elements import Box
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
