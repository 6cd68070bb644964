"""Picks out a tree's controls and what each is called. It never reads what was typed into a field."""

from itertools import islice

from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

_LONGEST_NAME = 60
_LARGEST_CONTROL = 0.35
_LARGEST_ICON = 0.05
_LISTS = ("RecyclerView", "ListView", "GridView")
_SLIDERS = ("SeekBar", "RatingBar", "Slider")
#: A switch reports its state as its text.
_STATES = {"on", "off", "开启", "关闭", "开", "关"}


def short(name: str) -> str:
    return " ".join(name.split())[:_LONGEST_NAME]


def bare_id(element: Element) -> str:
    return short(element.id.rpartition("/")[2])


def scrolls(element: Element) -> bool:
    return element.cls.endswith(_LISTS) or (element.scrollable and "Pager" not in element.cls)


def takes_taps(element: Element) -> bool:
    """Lists and whole pages are often marked clickable, though a tap is meant for something in them."""
    if element.editable or element.cls.endswith(_SLIDERS):
        return True
    return element.actionable and element.box.share <= _LARGEST_CONTROL and not element.cls.endswith(_LISTS)


def role(element: Element) -> str:
    if element.editable:
        return "field"
    if element.cls.endswith(_SLIDERS):
        return "slider"
    if element.checkable:
        return "toggle"
    return "button" if takes_taps(element) else "text"


def controls(tree: Tree) -> list[Element]:
    """What takes taps, and the words and icons outside those: many rows are not marked clickable."""
    parents = {e.parent for e in tree.elements}
    return [
        e
        for e in tree.elements
        if e.box.share
        and (
            takes_taps(e)
            or (
                (own_name(tree, e) or ("Image" in e.cls and e.box.share <= _LARGEST_ICON))
                and (e.index not in parents or e.box.share <= _LARGEST_CONTROL)
                and not any(map(takes_taps, tree.ancestors(e)))
            )
        )
    ]


def own_name(tree: Tree, element: Element) -> str:
    if element.editable:
        return short(element.hint) or description(tree, element)
    if not element.names:
        return ""
    text = "" if element.checkable and element.text.casefold() in _STATES else element.text
    return _untyped(tree, element, text) or description(tree, element)


def description(tree: Tree, element: Element) -> str:
    return _untyped(tree, element, element.description)


def face(tree: Tree, element: Element) -> Element:
    """The element that shows a control's name: itself, or the best one inside it."""
    if own_name(tree, element):
        return element
    named = (e for e in tree.family(element) if e.box.share and own_name(tree, e))
    # A button inside a row does not name the row, and an icon's description or a count says little.
    return min(
        named,
        key=lambda e: (takes_taps(e), not e.text, not any(map(str.isalpha, own_name(tree, e)))),
        default=element,
    )


def _untyped(tree: Tree, element: Element, name: str) -> str:
    """Some toolkits repeat a field's content in its description, or in the view around or inside it."""
    if not name.strip():
        return ""
    near = [element, *islice(tree.ancestors(element), 1), *islice(tree.family(element), 1, 2)]
    return "" if any(e.editable and e.value and e.value in name for e in near) else short(name)
