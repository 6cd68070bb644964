"""Writes a scene as uiautomator's XML."""

import re

from console_app.device.practice.views import SCREEN, Rect, Scene, View
from console_app.device.tree_xml import SYSTEM_UI

_FLAGS = ("checkable", "checked", "focused", "password", "selected")
_SPECIAL = re.compile('[&<>"\x00-\x1f]')


def dump(scene: Scene) -> str:
    windows = _node(scene.window, 0, scene.package, SCREEN) + _node(scene.status_bar, 1, SYSTEM_UI, SCREEN)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<hierarchy rotation="0">{windows}</hierarchy>'


def _node(view: View, index: int, package: str, clip: Rect) -> str:
    box = view.box.cut(clip)
    if box.empty or view.cls == "Space":
        return ""
    flags = {name: name in view.flags for name in _FLAGS} | {
        "clickable": view.tap is not None,
        "long-clickable": view.hold is not None,
        "focusable": view.tap is not None,
        "scrollable": view.reach > 0,
        "enabled": True,
    }
    attributes = {
        "index": str(index),
        "text": view.text,
        "resource-id": view.id and f"{package}:id/{view.id}",
        "class": view.cls if "." in view.cls else f"android.widget.{view.cls}",
        "package": package,
        "content-desc": view.description,
        "hint": view.hint,
        **{name: str(value).lower() for name, value in flags.items()},
        "bounds": "[{},{}][{},{}]".format(*box),
    }
    head = " ".join(f'{name}="{_escaped(value)}"' for name, value in attributes.items())
    children = "".join(_node(child, i, package, box) for i, child in enumerate(view.children))
    return f"<node {head}>{children}</node>"


def _escaped(text: str) -> str:
    # Control characters too are written as references, as Android writes them.
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", text)
