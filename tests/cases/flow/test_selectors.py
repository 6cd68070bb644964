import pytest

from console_app.cases.choosing import for_tap
from console_app.cases.flow.selectors import select
from console_app.device.tree_xml import read_tree
from tests.support.screens import button, node, tree
from tests.support.shared import shared


def row(name, top, **more):
    add = button("Add", (800, top, 1000, top + 60), id="com.example:id/add", **more)
    return node(
        (0, top, 1000, top + 60), node((0, top, 300, top + 60), text=name), add, id="com.example:id/row"
    )


SCREEN = tree(
    node((0, 50, 1000, 100), text="Add"),
    node((0, 100, 1000, 150), description="Two\nlines (1)"),
    row("Tea", 200),
    row("Mug", 300, enabled=False),
    node((0, 500, 100, 550), cls="EditText", hint="Search", focused=True),
)


@pytest.mark.parametrize(
    ("selector", "tops"),
    [
        ({"text": "add"}, [200, 300, 50]),
        ({"text": "Ad"}, []),
        ({"text": "t.*a|search"}, [200, 500]),
        ({"text": "Two lines (1)"}, [100]),
        ({"text": r"\QTwo lines (\E\d\)"}, [100]),
        ({"id": "com.example:id/add", "enabled": False}, [300]),
        ({"id": "add", "index": -1}, [300]),
        ({"id": "add", "index": 2}, []),
        ({"text": "Add", "below": {"text": "Tea"}}, [300]),
        ({"text": "Add", "childOf": {"containsChild": {"text": "Mug"}}}, [300]),
        ({"id": "row", "containsDescendants": [{"text": "Tea"}, {"id": "add"}]}, [200]),
        ({"traits": ["square"], "focused": True}, [500]),
        ({"width": 98, "tolerance": 2}, [500]),
    ],
)
def test_selectors_mean_what_they_mean_in_maestro(selector, tops):
    assert [element.box.top for element in select(selector, SCREEN)] == tops


def test_one_of_many_equal_buttons_is_named_by_its_row():
    selector = for_tap(SCREEN, (900, 330))
    assert selector == {"id": "add", "childOf": {"containsChild": {"text": "Mug"}}}
    assert select(selector, tree(row("Mug", 600), row("Tea", 700)))[0].box.top == 600


def test_on_real_screens_nearly_every_target_gets_a_selector_that_finds_it():
    named = pointed = 0
    for path in sorted(shared("calendar").glob("*.xml"))[::6]:
        screen = read_tree(path.read_text(encoding="utf-8"), (1080, 2400))
        for element in (e for e in screen.content if e.clickable and screen.at(*e.box.centre) is e):
            selector = for_tap(screen, element.box.centre)
            if selector.keys() == {"point"}:
                pointed += 1
            else:
                (found,) = select(selector, screen)
                assert found in screen.family(element)
                named += 1
    assert named > 9 * pointed
