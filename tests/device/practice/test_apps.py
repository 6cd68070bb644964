"""The shipped apps, used as a person would use them."""

import pytest
from PIL import ImageStat


def test_the_launcher_opens_each_app(hand):
    assert [app.name for app in hand.system.apps()] == ["Notes", "Settings", "Shop", "Tickets"]
    for app in hand.system.apps():
        hand.tap(app.name)
        assert hand.system.foreground == app.package
        hand.system.press("back")
        assert hand.system.foreground == "dev.tapdeck.launcher"


def test_a_note_is_written_edited_and_deleted(hand):
    hand.write_note("milk")
    hand.write_note("eggs")
    hand.tap("milk")
    hand.system.press("backspace")
    hand.system.insert("d")
    hand.tap("Save")
    assert hand.names == ["Notes", "mild", "eggs", "New note"]
    hand.tap("mild", "Delete")
    assert "Delete this note?" in hand.names
    hand.tap("Cancel", "Delete", "Delete")
    assert hand.names == ["Notes", "eggs", "New note"]


def test_an_empty_or_abandoned_note_is_not_kept(hand):
    hand.write_note("")
    hand.tap("New note")
    assert "Delete" not in hand.names
    hand.system.insert("draft")
    hand.tap("Back")
    assert "Nothing written yet" in hand.names


@pytest.mark.parametrize(
    "text", ["{total} {text}", '<b>&amp;"', "a\nb\tc", "买牛奶 🥛", "0", "long " * 20_000], ids=len
)
def test_typed_text_stays_text_and_stays_in_its_row(hand, text):
    hand.write_note("milk")
    before = hand.picture()
    hand.write_note(text)
    assert text in [element.text for element in hand.tree.content]
    below = (0, 800, 1080, 2400)
    assert hand.picture().crop(below) == before.crop(below)


def test_control_characters_are_kept_and_break_nothing(hand):
    hand.write_note("a\x00\x07b\ud83d")
    assert (
        hand.system.snapshot()["apps"]["dev.tapdeck.notes"]["lists"]["notes"][0]["text"] == "a\x00\x07b\ufffd"
    )
    assert "a&#0;&#7;b" in hand.system.xml()
    assert "ab\ufffd" in hand.names
    assert hand.picture().size == (1080, 2400)


def test_switches_flip_and_the_dark_theme_reaches_other_apps(hand):
    hand.open("settings")
    hand.tap("Wi-Fi", "Dark theme")
    assert [hand.control(name).checked for name in ("Wi-Fi", "Bluetooth", "Dark theme")] == [
        False,
        False,
        True,
    ]
    hand.open("notes")
    assert ImageStat.Stat(hand.picture().convert("L")).mean[0] < 60


def test_a_wrong_password_shows_an_error_and_can_be_corrected(hand):
    hand.sign_in("guess")
    assert "Wrong username or password." in hand.names
    hand.system.insert("tapdeck123")
    assert hand.control("Password").password
    assert hand.control("Password").text == "•" * 10
    hand.tap("Sign in")
    assert "Search" in hand.names


def test_search_filters_from_the_top_as_you_type(hand):
    hand.sign_in()
    assert {"Sencha 100 g", "Matcha", "Earl Grey"} <= set(hand.names)
    hand.system.scroll(540, 1200, 0, -10)
    hand.tap("Search")
    hand.system.insert("TEA")
    assert "Earl Grey" in hand.names
    hand.system.insert(" green")
    assert [e.text for e in hand.tree.content if e.id.endswith("product_title")] == ["Sencha 100 g", "Matcha"]
    hand.system.insert("x")
    assert "No products found" in hand.names


def test_paying_charges_the_sum_and_empties_the_cart(hand):
    hand.sign_in()
    hand.tap("Sencha 100 g", "Add to cart", "Keep shopping")
    assert "Stoneware mug" not in hand.names
    hand.system.scroll(540, 1200, 0, -100)
    hand.tap("Stoneware mug", "Add to cart", "Pay $19.40")
    assert {"Order placed", "You paid $19.40 in pretend money."} <= set(hand.names)
    hand.tap("Back", "Cart")
    assert "Your cart is empty" in hand.names
    assert not any(name.startswith("Pay") for name in hand.names)


def test_the_cart_counts_repeats_outlasts_a_launch_and_lets_rows_go(hand):
    hand.sign_in()
    hand.tap(*["Matcha", "Add to cart", "Back"] * 2)
    hand.open("shop")
    assert "2" in hand.names
    hand.tap("Cart")
    assert {"2 × $14.00", "Pay $28.00"} <= set(hand.names)
    hand.tap("Matcha", "Remove")
    assert "Your cart is empty" in hand.names


def test_no_screen_repeats_a_tappable_label(hand):
    def repeated():
        tree = hand.tree
        return [tree.label(e) for e in tree.content if e.actionable and hand.names.count(tree.label(e)) != 1]

    hand.write_note("milk")
    hand.open("shop")
    assert not repeated()
    hand.sign_in()
    tours = {
        "launcher": [],
        "notes": ["milk", "Delete"],
        "settings": ["About phone"],
        "shop": ["Matcha", "Add to cart", "Matcha", "Cancel", "Pay $14.00"],
    }
    for app, labels in tours.items():
        hand.open(app)
        assert not repeated()
        for label in labels:
            hand.tap(label)
            assert not repeated()
