"""Rewrites the screens that DroidBot, Rico and GKD capture as JSON in the XML of uiautomator."""

import re
from xml.etree import ElementTree

FLAGS = ("checkable", "checked", "clickable", "enabled", "focusable", "focused", "scrollable", "selected")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_xml(capture):
    root = ElementTree.Element("hierarchy", rotation="0")
    if isinstance(capture, list) or "views" in capture:
        views = capture if isinstance(capture, list) else capture["views"]
        for view in (view for view in views if view.get("parent", -1) == -1):
            _droidbot(root, view, views)
    elif "nodes" in capture:
        _gkd(root, capture)
    else:
        _rico(root, capture["activity"]["root"], capture["activity_name"].partition("/")[0])
    return ElementTree.tostring(root, "unicode")


def _droidbot(parent, view, views):
    if view.get("visible", True):
        said = map(view.get, ("text", "resource_id", "class", "package", "content_description"))
        more = {"password": view.get("is_password"), "long-clickable": view.get("long_clickable")}
        parent = _node(parent, said, [*view["bounds"][0], *view["bounds"][1]], view, more)
    for child in view.get("children", ()):
        _droidbot(parent, views[child], views)


def _gkd(root, capture):
    made = {-1: root}
    for node in capture["nodes"]:
        view, parent = node["attr"], made[node["pid"]]
        said = (*map(view.get, ("text", "id", "name")), capture["appId"], view.get("desc"))
        box = [view[edge] for edge in ("left", "top", "right", "bottom")]
        more = {"long-clickable": view.get("longClickable")}
        made[node["id"]] = _node(parent, said, box, view, more) if view.get("visibleToUser", True) else parent


def _rico(parent, view, package):
    """Rico has an app's own classes, where uiautomator reports the nearest of Android's."""
    if not view or not view.get("visible-to-user"):
        return
    classes = (view["class"], *view.get("ancestors", ()))
    cls = next((name for name in classes if re.match(r"android\.(widget|view|webkit)\.", name)), classes[0])
    description = view.get("content-desc")
    description = description[0] if isinstance(description, list) else description
    said = view.get("text"), view.get("resource-id"), cls, view.get("package", package), description
    more = {
        "scrollable": view.get("scrollable-vertical") or view.get("scrollable-horizontal"),
        "long-clickable": view.get("long-clickable"),
    }
    parent = _node(parent, said, view["bounds"], view, more)
    for child in view.get("children", ()):
        _rico(parent, child, package)


def _node(parent, said, box, view, more):
    names = ("text", "resource-id", "class", "package", "content-desc")
    attributes = {name: NOT_XML.sub("", str(text or "")) for name, text in zip(names, said, strict=True)}
    flags = {name: view.get(name, name == "enabled") for name in FLAGS} | more
    attributes |= {name: "true" if flag in (True, "true") else "false" for name, flag in flags.items()}
    return ElementTree.SubElement(parent, "node", attributes, bounds="[{},{}][{},{}]".format(*map(int, box)))
