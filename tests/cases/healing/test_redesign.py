"""Where a redesign ends, and another screen or another item begins."""

import pytest

from tests.cases.healing.scenes import PAGE, drawn, healed, page
from tests.support.screens import button, label, node

LOW = (500, 830)
FIRST, SECOND = (500, 240), (500, 340)


def menu(*names, title=""):
    entries = [
        node((0, y, 1000, y + 80), text=name, id="title", clickable=True)
        for name, y in zip(names, range(200, 900, 100), strict=False)
    ]
    return drawn(node(PAGE, label(title, 40), node((0, 150, 1000, 900), *entries, cls="ListView")))


@pytest.mark.parametrize(
    ("name", "found"), [("Import notes", True), ("导入笔记", True), ("Save", False), ("确定", False)]
)
def test_only_a_phrase_under_its_old_id_is_followed_to_a_screen_that_shares_nothing_else(name, found):
    healing = healed(menu(name, "Profile", "Donate"), FIRST, menu("Settings", name, "About"))
    assert (healing.found and healing.found.point) == (SECOND if found else None)


def test_a_single_word_is_followed_when_a_phrase_stays_beside_it():
    before = menu("Settings", "Help & feedback", "Home", "Saved", "Offline", "Rate", "Share")
    after = menu("History", "Settings", "Help & feedback", "Terms", "Privacy", "Account", "Labs")
    assert healed(before, FIRST, after).found.point == SECOND


def test_a_phrase_is_not_followed_to_a_page_with_another_title():
    before, after = (menu("Save changes", title=title) for title in ("Profile", "Address"))
    assert healed(before, FIRST, after).reason == "this is another screen"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [("Green tea", "Black tea", False), ("Inbox", "Spam", False), ("Inbox", "Inbox (3)", True)],
)
def test_pages_that_differ_only_in_title_are_two_screens(old, new, found):
    before, after = (page(label("In stock", 500), button("Remove", id="remove"), title=t) for t in (old, new))
    assert bool(healed(before, LOW, after).found) == found


def test_a_banner_above_the_title_does_not_make_another_screen():
    before = page(button("Pay"))
    after = page(label("Shop", 140), button("Pay"), title="Sale ends today")
    assert healed(before, LOW, after).found.name == "Pay"


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        (("Set date", "Help", "About"), ("View date", "Help", "About"), True),
        (("Set date", "Help", "About"), ("Help", "About", "View date"), False),
        (("Export PDF", "Export text", "About"), ("Export CSV", "Export text", "About"), False),
        (("Tea", "Milk", "Rice"), ("Green tea", "Milk", "Rice"), False),
        (("绿茶", "牛奶", "米饭"), ("红茶", "牛奶", "米饭"), False),
    ],
)
def test_a_reworded_menu_entry_must_keep_a_neighbour_and_a_word_of_its_own(before, after, found):
    assert bool(healed(menu(*before), FIRST, menu(*after)).found) == found


def test_an_icon_that_lost_its_name_and_id_is_found_by_its_picture():
    def screen(box, **attributes):
        made = page(node(box, cls="ImageButton", clickable=True, **attributes))
        x, y = round(box[0] * 0.36), round(box[1] * 0.72)
        for part in ((6, 6, 30, 12), (6, 6, 12, 30), (20, 20, 30, 30)):
            made.picture.paste("black", (x + part[0], y + part[1], x + part[2], y + part[3]))
        return made

    before = screen((100, 200, 200, 250), id="search", description="Search")
    assert healed(before, (150, 225), screen((800, 800, 900, 850), id="fab")).found.point == (850, 825)
