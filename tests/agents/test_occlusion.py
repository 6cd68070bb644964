"""What a finger would hit, against screens that are drawn and touched by Android's rules."""

from dataclasses import replace

import pytest

from console_app.screen.hierarchy import read_tree
from tapdeck_agents.appearance import with_appearance
from tapdeck_agents.literal import find
from tests.measurements.occlusion import calendar, measure
from tests.support import screens
from tests.support.scenes import APP, SCRIM, SIZE, WHOLE, Scene, View, button, rows, text
from tests.support.shared import shared

NEXT = (30, 560, 330, 610)


def page():
    return [text("Welcome", (30, 40, 330, 80)), text("Step 1 of 3", (30, 90, 330, 120)), button("Next", NEXT)]


def grouped():
    return [View(WHOLE, children=page())]


def card(top=420, bottom=660, **more):
    inside = [
        text("Go premium", (30, top + 10, 330, top + 40)),
        button("Subscribe for $99", (30, bottom - 100, 330, bottom - 50)),
    ]
    return View((10, top, 350, bottom), children=inside, fill="white", **more)


def scrim(**more):
    return View(WHOLE, cls="View", fill=SCRIM, **more)


def tabs(top=550):
    names = ("Home", "Search", "Me")
    made = [button(name, (120 * n, top, 120 * n + 120, top + 70)) for n, name in enumerate(names)]
    return View((0, top, 360, top + 70), children=made, fill="white")


def spinner(*more, **layer):
    return View(WHOLE, children=[View((160, 340, 200, 380), cls="ProgressBar"), *more], **layer)


OVERLAYS = {
    "spinner on a shade": lambda: spinner(fill=SCRIM, swallows=True),
    "clickable, with a spinner": lambda: spinner(fill=SCRIM, clickable=True),
    "spinner on a white veil": lambda: spinner(fill=(255, 255, 255, 150), swallows=True),
    "spinner on nothing": lambda: spinner(swallows=True),
    "spinner on a blank page": lambda: spinner(fill="white", swallows=True),
    "spinner and a word": lambda: spinner(text("Loading", (130, 390, 230, 415)), fill=SCRIM, swallows=True),
    "bare shade": lambda: scrim(swallows=True),
    "bare clickable shade": lambda: scrim(clickable=True),
}

COVERS = {
    "scrim and card": lambda: [scrim(clickable=True), card()],
    "card inside the scrim": lambda: [View(WHOLE, children=[card()], fill=SCRIM, clickable=True)],
    "card beside the target": lambda: [scrim(clickable=True), card(200, 400)],
    "scrim that no dump calls clickable": lambda: [scrim(swallows=True), card(200, 400)],
    "holder of such a scrim": lambda: [View(WHOLE, children=[scrim(swallows=True), card(200, 400)])],
    "sheet with a list": lambda: [
        scrim(clickable=True),
        View((0, 400, 360, 720), children=[rows("ABCDEFGH", (0, 400, 360, 720))], fill="white"),
    ],
    "bare part of a sheet": lambda: [card(540, 720, swallows=True)],
    "bar": lambda: [tabs()],
    "another page": lambda: [
        View(
            WHOLE,
            children=[button(f"Row {n}", (0, 130 + 60 * n, 360, 190 + 60 * n)) for n in range(5)],
            fill="white",
        )
    ],
}

#: Only the picture or the drawing order tells these from a backdrop.
PICTURES = {
    "banner": lambda: View((0, 540, 360, 630), cls="ImageView", fill="orange", swallows=True),
    "banner of the target's size": lambda: View(NEXT, cls="ImageView", fill="orange", clickable=True),
    "web banner": lambda: View((0, 540, 360, 630), cls="WebView", fill="orange", swallows=True),
    "video": lambda: View(WHOLE, cls="SurfaceView", fill="navy", swallows=True),
    "advert with a cross": lambda: View(
        WHOLE, children=[View((300, 130, 350, 180), description="Close", clickable=True)], fill="orange"
    ),
    "coach mark": lambda: View(WHOLE, children=[text("Swipe here", (30, 300, 330, 340))], fill=SCRIM),
}

HARMLESS = {
    "clear picture": lambda: [View(WHOLE, cls="ImageView")],
    "holder of a floating button": lambda: [
        View(WHOLE, children=[View((290, 640, 346, 696), description="Add", clickable=True, fill="pink")])
    ],
    "empty slot": lambda: [View(WHOLE)],
    "empty slot and a banner": lambda: [View(WHOLE), card(200, 400)],
    "spinner with no layer": lambda: [View((160, 340, 200, 380), cls="ProgressBar")],
    "holder of a progress bar": lambda: [View(WHOLE, children=[View((0, 130, 360, 142), cls="ProgressBar")])],
    "badge": lambda: [text("3", (170, 575, 195, 595))],
    "see-through layer of labels": lambda: [
        View(WHOLE, children=[text(f"Hint {n}", (30, 200 + 40 * n, 330, 230 + 40 * n)) for n in range(4)])
    ],
}


def read(scene):
    return with_appearance(read_tree(scene.xml(), SIZE, app=APP), scene.picture())


def named(tree, name):
    return next(e for e in tree.elements if name in e.names)


def pixel(point):
    return point[0] * SIZE[0] // 1000, point[1] * SIZE[1] // 1000


@pytest.mark.parametrize("beneath", [page, grouped])
@pytest.mark.parametrize("dump", ["ordered", "as drawn", "by place"])
@pytest.mark.parametrize("cover", COVERS)
def test_what_is_covered_is_out_of_reach_and_out_of_sight(cover, dump, beneath):
    scene = Scene(*beneath(), *COVERS[cover](), ordered=dump == "ordered", by_place=dump != "as drawn")
    tree = read(scene)
    target = named(tree, "Next")
    assert (tree.exposed_point(target), find(tree, "Next")) == (None, [])
    assert tree.hidden_by(target)
    on_top = [e for e in tree.elements if e.clickable and e.text and e is not target]
    for element in on_top:
        assert scene.hit(*pixel(tree.exposed_point(element)))[0].text == element.text


@pytest.mark.parametrize("beneath", [page, grouped])
@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("overlay", OVERLAYS)
def test_a_loading_overlay_keeps_a_finger_from_the_page(overlay, ordered, beneath):
    tree = read(Scene(*beneath(), OVERLAYS[overlay](), ordered=ordered))
    assert tree.exposed_point(named(tree, "Next")) is None


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("cover", PICTURES)
def test_a_picture_or_a_coach_mark_hides_what_it_lies_over(cover, ordered):
    tree = read(Scene(*page(), PICTURES[cover](), ordered=ordered))
    assert tree.hidden_by(named(tree, "Next"))


@pytest.mark.parametrize(
    "cover",
    [
        text("Tap to learn more", (20, 550, 340, 620), fill="yellow"),
        View(NEXT, description="Pay", clickable=True, fill="pink"),
        View((0, 550, 360, 620), "Message", cls="EditText", fill="white", clickable=True),
    ],
    ids=["tooltip", "icon", "field"],
)
def test_what_lies_over_a_buttons_label_is_no_part_of_that_button(cover):
    tree = read(Scene(View(NEXT, children=[text("Next", (140, 570, 220, 600))], clickable=True), cover))
    assert tree.exposed_point(named(tree, "Next")) is None


@pytest.mark.parametrize("ordered", [True, False])
def test_the_black_picture_of_a_protected_window_hides_nothing(ordered):
    row = View(NEXT, children=[text("Next", NEXT), View(NEXT, cls="View", clickable=True)])
    scene = Scene(View(WHOLE, cls="ImageView"), row, ordered=ordered)
    tree = with_appearance(read_tree(scene.xml(), SIZE, app=APP), scene.picture().point(lambda _: 0))
    assert tree.exposed_point(named(tree, "Next"))


@pytest.mark.parametrize("ordered", [True, False])
def test_a_spinner_that_was_left_behind_the_page_is_no_cover(ordered):
    tree = read(Scene(spinner(), View(WHOLE, children=page(), fill="white"), ordered=ordered))
    assert tree.exposed_point(named(tree, "Next"))


@pytest.mark.parametrize("on_top", [True, False])
def test_a_spinner_over_a_rows_words_is_told_from_one_behind_them(on_top):
    listed = View(
        WHOLE, children=[rows([f"Mail {n}" for n in range(12)], (0, 35, 360, 720), 50)], fill="white"
    )
    layers = [listed, spinner(swallows=True)]
    tree = read(Scene(*(layers if on_top else layers[::-1]), ordered=False))
    assert (tree.exposed_point(named(tree, "Mail 10")) is None) == on_top


def test_a_dark_page_with_grey_words_is_not_taken_for_a_shaded_one():
    scene = Scene(*page(), View(WHOLE))
    dark = scene.picture().point(lambda level: (255 - level) * 2 // 3)
    tree = with_appearance(read_tree(scene.xml(), SIZE, app=APP), dark)
    assert tree.exposed_point(named(tree, "Next"))


@pytest.mark.parametrize("cover", COVERS)
def test_the_tree_alone_is_enough_where_it_lists_views_as_drawn(cover):
    tree = replace(read(Scene(*page(), *COVERS[cover](), ordered=False, by_place=False)), appearance={})
    assert tree.exposed_point(named(tree, "Next")) is None


@pytest.mark.parametrize("beneath", [page, grouped])
@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("layer", HARMLESS)
def test_a_layer_that_hides_nothing_is_no_cover(layer, ordered, beneath):
    tree = read(Scene(*beneath(), *HARMLESS[layer](), ordered=ordered))
    assert tree.exposed_point(named(tree, "Next")) == named(tree, "Next").box.centre


@pytest.mark.parametrize("ordered", [True, False])
def test_a_bar_that_the_dump_lists_first_still_lies_over_its_list(ordered):
    bar = View((0, 0, 360, 100), children=[button("Delete all", (0, 0, 360, 100))], fill="white")
    tree = read(Scene(rows([f"Mail {n}" for n in range(20)], (0, 30, 360, 720)), bar, ordered=ordered))
    assert tree.exposed_point(named(tree, "Mail 0")) is None
    assert tree.at(500, 90).text == "Delete all"
    assert tree.exposed_point(named(tree, "Mail 2"))


def test_a_row_whose_middle_is_covered_is_tapped_beside_the_cover():
    fab = View((150, 555, 210, 615), description="Add", clickable=True, fill="pink")
    scene = Scene(*page(), fab)
    tree = read(scene)
    assert tree.cover(named(tree, "Next")).element.description == "Add"
    assert scene.hit(*pixel(tree.exposed_point(named(tree, "Next"))))[0].text == "Next"


def test_a_clear_layer_takes_the_tap_and_hides_nothing():
    tree = read(Scene(*page(), View(WHOLE, cls="View", clickable=True)))
    assert (tree.exposed_point(named(tree, "Next")), tree.hidden_by(named(tree, "Next"))) == (None, None)


def test_a_bare_view_over_its_own_label_is_that_labels_control():
    row = View(NEXT, children=[text("Next", NEXT), View(NEXT, cls="View", clickable=True)])
    tree = read(Scene(row))
    assert tree.exposed_point(named(tree, "Next"))


def test_a_dialogs_window_takes_the_taps_beside_it_and_a_fields_suggestions_do_not():
    def beside(field, cls):
        beneath = screens.node((0, 0, 1000, 1000), screens.button("Next"), *field, cls="FrameLayout")
        above = screens.node(
            (100, 200, 900, 400), screens.label("One", 210), screens.label("Two", 260), cls=cls
        )
        tree = read_tree(screens.xml(above, beneath), screens.SIZE, app=screens.APP)
        return tree.exposed_point(named(tree, "Next"))

    assert beside([], "FrameLayout") is None
    assert beside([screens.node((100, 140, 900, 200), cls="EditText", focused=True)], "ListView")


def test_on_real_screens_what_is_in_view_is_not_called_covered():
    counts = measure(calendar(shared("calendar")))
    assert counts["visible"] > 1000
    assert counts["false"] < 0.01 * counts["visible"]
    assert counts["caught"] > 0.95 * counts["hidden"] > 100


def test_of_hundreds_of_rows_in_one_place_only_the_last_takes_a_tap():
    """Web pages report the rows that are out of sight at one edge."""
    piled = [screens.button(f"Row {n}", (0, 900, 1000, 960)) for n in range(300)]
    tree = screens.view(*piled).tree
    reached = [e.text for e in tree.content if e.text and tree.exposed_point(e)]
    assert reached == ["Row 299"]
