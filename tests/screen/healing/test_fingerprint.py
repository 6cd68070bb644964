"""What a fingerprint keeps, what it must not, and how it reads damaged data."""

import base64
import io
import json

import pytest
from PIL import Image

from console_app.screen.healing.fingerprint import capture, from_data, to_data
from console_app.screen.healing.matching import heal
from console_app.screen.hierarchy import read_tree
from tapdeck_agents.screen import Screen
from tests.screen.healing.scenes import blind, page, rows
from tests.support.screens import node
from tests.support.shared import shared

SCREEN = page(rows("Tea", "Milk"))
DATA = to_data(capture(SCREEN, (800, 240)))


def png(size, mode="L"):
    file = io.BytesIO()
    Image.new(mode, size).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


@pytest.mark.parametrize("screen", [SCREEN, blind(SCREEN)], ids=["tree", "no tree"])
@pytest.mark.parametrize("point", [(800, 240), (0, 0), (1000, 1000)])
def test_it_survives_json_and_is_small(screen, point):
    fingerprint = capture(screen, point)
    text = json.dumps(to_data(fingerprint))
    assert from_data(json.loads(text)) == fingerprint
    assert len(text) < 5000


def test_it_says_what_and_where_the_target_was():
    fingerprint = from_data(DATA)
    assert (fingerprint.name, fingerprint.point, fingerprint.box) == ("Add", (800, 240), (700, 210, 900, 270))
    assert fingerprint.picture().width < 100


@pytest.mark.parametrize("point", [(500, 330), (500, 365)], ids=["field", "beside it"])
@pytest.mark.parametrize("tree_says", [{"hint": "Name"}, {"description": "{}, Name"}, {"password": True}])
def test_what_was_typed_changes_nothing_in_it(point, tree_says):
    def stored(text):
        given = {k: v.format(text) if isinstance(v, str) else v for k, v in tree_says.items()}
        return to_data(capture(page(node((100, 300, 900, 360), cls="EditText", text=text, **given)), point))

    assert stored("hunter2") == stored("correct horse")


@pytest.mark.parametrize(
    "value", [None, "", -1, 1.5, [], [None] * 4, [float("nan")] * 4, {"a": 1}, "x" * 30_000]
)
def test_any_field_of_the_wrong_shape_is_a_value_error(value):
    for name in DATA:
        if (name, value) not in (("app", ""), ("beside", ""), ("element", None)):
            with pytest.raises(ValueError):
                from_data(DATA | {name: value})


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        {},
        DATA | {"version": 3},
        DATA | {"point": [10**400, 0]},
        DATA | {"patch_box": [5, 5, 5, 5]},
        DATA | {"element": DATA["element"] | {"row": [1]}},
        DATA | {"element": DATA["element"] | {"twins": "2"}},
        DATA | {"patch": png((9000, 9000), "1")},
        DATA | {"patch": png((10, 10), "RGB")},
        DATA | {"patch": DATA["patch"][:100]},
    ],
    ids=lambda _: "",
)
def test_damaged_data_is_a_value_error(data):
    with pytest.raises(ValueError):
        from_data(data)


@pytest.mark.parametrize("name", ["account_sheet", "custom_recurrence", "availability_picker"])
def test_a_real_screen_heals_to_itself_and_not_to_an_unrelated_one(name):
    path = shared("calendar") / f"{name}.xml"
    tree = read_tree(path.read_text("utf-8"), (1080, 2400))
    with Image.open(path.with_suffix(".webp")) as picture:
        screen = Screen(picture.convert("RGB"), tree=tree)
    target = [e for e in tree.content if e.text and tree.at(*e.box.centre)][-1]
    fingerprint = capture(screen, target.box.centre)
    assert heal(fingerprint, screen).found.point == target.box.centre
    assert heal(fingerprint, SCREEN).found is None
