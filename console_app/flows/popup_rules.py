"""Makes a pop-up rule from the screen, and adds it to a config.yaml as text."""

import textwrap
from pathlib import Path

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from console_app.errors import BadInput
from console_app.flows.editing import FlowFile, open_flow
from console_app.flows.folder_config import Popup, config_in, folder_config_of
from console_app.flows.model import FlowError
from console_app.flows.polling import popup_parts
from console_app.flows.writing import mapping_text, written
from console_app.flows.yaml_nodes import documents, is_empty, line_of, pairs
from console_app.screen.selector_generator import as_shown, for_tap, text_pattern
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.tree import Tree

#: Buttons that close a pop-up and agree to nothing.
_DISMISSALS = (
    "not now", "no thanks", "no, thanks", "later", "maybe later", "remind me later", "skip", "dismiss",
    "got it", "close",
    "以后再说", "稍后再说", "下次再说", "稍后", "暂不", "跳过", "我知道了", "知道了", "关闭",
)  # fmt: skip


def dismissal(tree: Tree) -> Element | None:
    """The button that seems to close a pop-up on this screen."""
    named = (e for word in _DISMISSALS for e in tree.content if word in map(str.casefold, e.names))
    return next((e for e in named if tree.exposed_point(e) and rule_for(tree, e)), None)


def rule_for(tree: Tree, button: Element) -> Popup | None:
    """It knows the pop-up by its first words, so that it taps no namesake of the button elsewhere."""
    parts, tap = popup_parts(tree, button, button), for_tap(tree, button.box.centre)
    own = {element.index for element in tree.family(tree.at(*button.box.centre) or button)}
    texts = (e for e in tree.content if e.index in parts - own and e.names and not e.editable)
    sign = next((e for e in texts if tree.exposed_point(e) and e.index != button.index), None)
    if sign is None or "point" in tap:
        return None
    return Popup({"text": text_pattern(as_shown(sign.names[0], [sign]))}, tap)


def add_rule(case: Path, folder: Path, rule: Popup, secrets: list[str]) -> Path:
    """To the config.yaml that the case goes by, or else to the folder's. Returns that file."""
    path = folder_config_of(case).require_sound().path or config_in(folder) or folder / "config.yaml"
    file = open_flow(path) if path.exists() else FlowFile(path, "")
    entry = written({"visible": dict(rule.sign), "tapOn": dict(rule.button)}, secrets)
    try:
        file.save(_with_rule(file.text, "- " + textwrap.indent(mapping_text(entry), "  ").lstrip()))
    except FlowError as fault:
        raise BadInput(fault.problem.at(path)) from None
    return path


def _with_rule(text: str, item: str) -> str:
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
    node: Node | None = next(iter(documents(text)), None)
    after, margin, missing = len(lines), 0, ["tapdeck", "popups"]
    while node is not None:
        if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
            raise FlowError(
                line_of(node), tr("the rules are in brackets"), tr("Put each on lines of its own.")
            )
        margin = node.start_mark.column
        entries = pairs(node) if isinstance(node, MappingNode) and missing else []
        key, node = next(((k, v) for k, v in entries if k.value.lower() == missing[0]), (None, None))
        if key is not None and node is not None:
            after, margin, missing = line_of(key), margin + 2, missing[1:]
            node = None if is_empty(node) else node
    for name in reversed(missing):
        item = f"{name}:\n{textwrap.indent(item, '  ')}"
    return "".join([*lines[:after], textwrap.indent(item, " " * margin), *lines[after:]])
