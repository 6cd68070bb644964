"""Reads and makes the nodes of a uiautomator tree."""

import re
from xml.etree.ElementTree import Element

FLAGS = (
    "checkable", "checked", "clickable", "enabled", "focusable", "focused", "scrollable", "long-clickable",
    "password", "selected", "visible-to-user",
)  # fmt: skip


def box_of(node):
    return tuple(int(number) for number in re.findall(r"-?\d+", node.get("bounds")))


def format_box(box):
    return "[{},{}][{},{}]".format(*box)


def contains(box, x, y):
    return box[0] <= x < box[2] and box[1] <= y < box[3]


def centre(box):
    return (box[0] + box[2]) // 2, (box[1] + box[3]) // 2


def make_node(package, kind, box, *children, name="", text="", description="", clickable=False):
    true = {"enabled", "visible-to-user", *(["clickable"] if clickable else [])}
    node = Element(
        "node",
        {
            "index": "0",
            "text": text,
            "resource-id": name and f"{package}:id/{name}",
            "class": f"android.widget.{kind}",
            "package": package,
            "content-desc": description,
            **{flag: str(flag in true).lower() for flag in FLAGS},
            "bounds": format_box(box),
            "hint": "",
        },
    )
    for index, child in enumerate(children):
        child.set("index", str(index))
        node.append(child)
    return node
