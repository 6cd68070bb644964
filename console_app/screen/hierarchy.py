"""Reads uiautomator's XML into a tree, and refuses one that says nothing about the foreground app."""

import re
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

from tapdeck_agents import limits
from tapdeck_agents.actions import SCALE
from tapdeck_agents.describe import join_surrogates
from tapdeck_agents.elements import Box, Element, Layer
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size
from tapdeck_agents.tree import Tree

SYSTEM_UI = "com.android.systemui"

_TOAST = "android.widget.Toast"
#: uiautomator2 writes the value of these in place of their text.
_RANGES = ("SeekBar", "ProgressBar", "RatingBar", "Slider")
_JAVA_FLOAT = re.compile(r"-?\d+\.\d+(E-?\d+)?")
#: Views that draw for themselves, and may tell nothing of what they draw.
_CANVASES = ("SurfaceView", "TextureView", "WebView", "FlutterView")
#: The ids that Android and AppCompat put around every app's own views.
_FRAME_IDS = re.compile(r"android:id/.*|.*:id/(action_bar_root|decor_content_parent|action_bar_container)")
#: Another app's window that shows less of the screen than this is an overlay, and no half of a split screen.
_LARGEST_OVERLAY = 0.2
_BOUNDS = re.compile(r"\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]")
# Apps put control characters and halves of emoji in their labels. Android writes them out; XML forbids them.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:[0-8]|1[124-9]|2\d|3[01]);")
_SURROGATES = re.compile(r"(?:&#(?:5529[6-9]|55[3-9]\d\d|56\d{3}|57[0-2]\d\d|573[0-3]\d|5734[0-3]);)+")
_FLAGS = (
    "clickable",
    "long-clickable",
    "scrollable",
    "checkable",
    "checked",
    "focused",
    "selected",
    "password",
)


class NoTree(Exception):
    """The phone gave no usable tree. The message says why."""


class HollowTree(NoTree):
    """The dump is sound, but the app draws itself, or hides its views."""


def read_tree(xml: str, size: Size, *, app: str = "", keyboard_app: str = "") -> Tree:
    """`size` is the display in pixels in its natural orientation; the XML says how it is turned."""
    root = _parse(xml)
    if root.get("rotation") in ("1", "3"):
        size = (size[1], size[0])
    elements: list[Element] = []
    # The video and the input are display 0's, and uiautomator2 dumps every display.
    windows = [window for window in root if window.get("display-id", "0") == "0"]
    pending: list[tuple[ElementTree.Element, Element | None, int]] = [(n, None, 1) for n in reversed(windows)]
    while pending:
        node, parent, depth = pending.pop()
        if depth > limits.TREE_DEPTH:
            raise NoTree(tr("the UI tree is nested more than {most} deep", most=limits.TREE_DEPTH))
        if node.get("visible-to-user") == "false" and len(node) == 0:
            continue
        if node.get("class") == _TOAST:
            continue  # Touches pass through a toast, so it is neither a target nor in the way of one.
        layer = parent.layer if parent else _layer(node, app, keyboard_app, size)
        element = _element(node, len(elements), parent, layer, size)
        elements.append(element)
        pending.extend((child, element, depth + 1) for child in reversed(node))
    tree = Tree(tuple(elements), size)
    if not any(_telling(tree, element) for element in _own(tree, app)):
        raise HollowTree(
            tr("{app} shows nothing of itself in the UI tree", app=app)
            if app
            else tr("the app shows nothing of itself in the UI tree")
        )
    return replace(tree, keyboard=_keyboard(tree))


def read_box(bounds: str, size: Size) -> Box:
    """Android's "[left,top][right,bottom]" in pixels, cut to the screen."""
    found = _BOUNDS.search(bounds)
    if not found:
        return Box(0, 0, 0, 0)
    edges = zip(map(int, found.groups()), size * 2, strict=True)
    return Box(*(round(max(0, min(side, edge)) * SCALE / side, 2) for edge, side in edges))


def _parse(xml: str) -> ElementTree.Element:
    if len(xml) > limits.TREE_CHARACTERS:
        raise NoTree(tr("the UI tree is longer than {most:,} characters", most=limits.TREE_CHARACTERS))
    # Some phones print warnings around the document. Cutting them off also drops any DTD, and its entities.
    start, end = xml.find("<hierarchy"), xml.rfind("</hierarchy>")
    if start < 0 or end < 0:
        raise NoTree(tr("the phone returned an empty UI tree"))
    if xml.count("<", start + 1, end) - xml.count("</", start, end) > limits.TREE_ELEMENTS:
        raise NoTree(tr("the UI tree has more than {most:,} elements", most=limits.TREE_ELEMENTS))
    body = _SURROGATES.sub(_joined, _FORBIDDEN.sub("", xml[start : end + len("</hierarchy>")]))
    try:
        return ElementTree.fromstring(body)
    except ElementTree.ParseError as error:
        raise NoTree(tr("the phone returned a damaged UI tree ({error})", error=error)) from error


def _joined(halves: re.Match[str]) -> str:
    units = "".join(chr(int(number)) for number in re.findall(r"\d+", halves.group()))
    return join_surrogates(units)


def _layer(window: ElementTree.Element, app: str, keyboard_app: str, size: Size) -> Layer:
    package = window.get("package", "")
    if package == app:
        return "app"
    if package == SYSTEM_UI:
        return "system"
    if package and (package == keyboard_app or "inputmethod" in package):
        return "keyboard"
    if not app or package in ("", "android"):
        return "app"
    # Such as Samsung's Edge panel, a taskbar or a chat head, whose window may be far larger than it is.
    leaves = [read_box(node.get("bounds", ""), size) for node in window.iter() if len(node) == 0]
    return "system" if _around(leaves).share < _LARGEST_OVERLAY else "app"


def _around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _element(
    node: ElementTree.Element, index: int, parent: Element | None, layer: Layer, size: Size
) -> Element:
    flags: dict[str, Any] = {name.replace("-", "_"): node.get(name) == "true" for name in _FLAGS}
    text = node.get("text", "")
    if flags["password"] and "•" in text:
        text = "•" * len(text)  # Android shows the last character typed for a moment.
    if node.get("class", "").endswith(_RANGES) and _JAVA_FLOAT.fullmatch(text):
        text = ""
    hidden = node.get("visible-to-user") == "false"
    return Element(
        index=index,
        parent=parent.index if parent else None,
        box=read_box("" if hidden else node.get("bounds", ""), size),
        cls=node.get("class", node.tag),
        package=node.get("package", ""),
        id=node.get("resource-id", ""),
        text=text,
        description=node.get("content-desc", ""),
        hint=node.get("hint", ""),
        layer=layer,
        enabled=node.get("enabled") != "false",
        drawing_order=int(order) if re.fullmatch("[0-9]{1,9}", order := node.get("drawing-order", "")) else 0,
        **flags,
    )


def _own(tree: Tree, app: str) -> list[Element]:
    # System dialogs are drawn for an app under the package "android".
    return [e for e in tree.content if not app or e.package in (app, "android")]


def _telling(tree: Tree, element: Element) -> bool:
    """Whether it is more than the empty frame that a game, or an app that hides its views, leaves."""
    if element.names or (element.actionable and element.box.share < 0.9):
        return True
    if not element.id or _FRAME_IDS.fullmatch(element.id):
        return False
    return not any(e.cls.endswith(_CANVASES) and e.box.share > 0.5 for e in tree.family(element))


def _keyboard(tree: Tree) -> Box | None:
    # The keyboard's window may be as large as the screen, so measure its keys.
    keys = [e.box for e in tree.elements if e.layer == "keyboard" and 0 < e.box.share < 0.6]
    return _around(keys) if keys else None
