"""Changes a flow as text, so that its comments and its layout stay as their author left them."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from console_app.config.files import encoded_as, read_file, write_atomic
from console_app.errors import BadInput
from console_app.flows import variables
from console_app.flows.model import FlowError
from console_app.flows.writing import mapping_text, scalar
from console_app.flows.yaml_nodes import documents, is_empty, line_of, pairs
from console_app.screen import patterns
from console_app.screen.selectors import CRITERIA, Selector
from tapdeck_agents.language import tr

_DIVIDER = re.compile(r"---\s*(#.*)?\n")
#: The keys whose values a test is likely to vary.
_VALUES = ("inputText", "text", "link", "openLink", "tapOn", "doubleTapOn", "longPressOn", "assertVisible",
           "assertNotVisible", "visible", "notVisible", "element", "copyTextFrom")  # fmt: skip


@dataclass(frozen=True)
class Outline:
    """A flow's text in pieces. Each step carries the comments above it."""

    header: str
    steps: tuple[str, ...] = ()
    ending: str = ""
    #: What each step is indented by.
    indent: str = ""

    @property
    def text(self) -> str:
        steps = (textwrap.indent(step, self.indent, lambda line: line != "\n") for step in self.steps)
        return "".join((self.header, *steps, self.ending))

    def lines_of(self, number: int) -> range:
        """The lines of the step at this position, counted from 1."""
        first = 1 + sum(piece.count("\n") for piece in (self.header, *self.steps[:number]))
        return range(first, first + self.steps[number].count("\n"))

    def spliced(self, start: int, end: int, *steps: str) -> "Outline":
        whole = tuple(step if step.endswith("\n") else f"{step}\n" for step in steps)
        return replace(self, steps=self.steps[:start] + whole + self.steps[end:])


def outline(text: str) -> Outline:
    """A file that cannot be taken apart is all header, and can only be edited whole."""
    text = text.replace("\r\n", "\n")
    text += "" if text.endswith("\n") else "\n"
    lines = [f"{line}\n" for line in text.split("\n")[:-1]]
    try:
        parts = documents(text)
    except FlowError:
        return Outline(text)
    if len(parts) != 2 or not isinstance(parts[1], SequenceNode) or parts[1].flow_style:
        return Outline(text)
    first, column = parts[1].start_mark.line, parts[1].start_mark.column
    dash = re.compile(rf" {{{column}}}-\s")
    dashes = [n for n in range(first, len(lines)) if dash.match(lines[n])]
    if len(dashes) != len(parts[1].value):
        return Outline(text)
    starts = []
    for start in (*dashes, len(lines)):
        while start > 0 and re.fullmatch(rf" {{0,{column}}}#.*\n|\s*|\.\.\.\s*", lines[start - 1]):
            start -= 1
        starts.append(start)
    pieces = (
        "".join(re.sub(rf"^ {{0,{column}}}", "", line) for line in lines[a:b]) for a, b in pairwise(starts)
    )
    return Outline("".join(lines[: starts[0]]), tuple(pieces), "".join(lines[starts[-1] :]), " " * column)


def with_variable(flow: Outline, number: int, name: str, *, secret: bool = False) -> Outline:
    """Turn the step's value into ${name}. The header keeps it as the default, unless it is a secret.

    In a selector the variable goes between \\Q and \\E, so that here and in Maestro a value is only text.
    """
    step, value = flow.steps[number], value_of(flow.steps[number])
    if value is None:
        raise BadInput(
            tr("This step has no text to turn into a variable. Choose one that types or names one.")
        )
    if not variables.is_name(name):
        raise BadInput(tr("A variable's name is made of letters, digits and _, such as ITEM."))
    # Steps may share a secret, but a default would change the others that use the name.
    if (
        name in _defined(flow.header)
        or name in _defined(step)
        or (not secret and re.search(rf"\$\{{\s*{name}\b", flow.text))
    ):
        raise BadInput(tr("The case already has a variable called {name}. Choose another name.", name=name))
    node, slot = value.node, rf"'\Q${{{name}}}\E'" if value.in_selector else f'"${{{name}}}"'
    ending = "\n" if node.style in ("|", ">") else ""
    flow = flow.spliced(
        number, number + 1, f"{step[: node.start_mark.index]}{slot}{ending}{step[node.end_mark.index :]}"
    )
    if secret:
        return flow
    # A default that is a real pattern steps out of the quotation.
    default = rf"\E{node.value}\Q" if value.text is None else value.text
    # Maestro lets the header win over --env, so the value is written as a fallback.
    return replace(flow, header=_with_env(flow.header, name, variables.with_default(name, default)))


@dataclass(frozen=True)
class StepValue:
    """The text in a step that a variable can stand for."""

    node: ScalarNode
    in_selector: bool

    @property
    def text(self) -> str | None:
        """None for a pattern that is written to match several texts."""
        return patterns.plain_text(self.node.value) if self.in_selector else str(self.node.value)


def value_of(step: str) -> StepValue | None:
    try:
        return next((value for root in documents(step) for value in _values(root, "")), None)
    except FlowError:
        return None


def _values(node: Node, above: str) -> Iterator[StepValue]:
    if isinstance(node, SequenceNode):
        for item in node.value:
            yield from _values(item, above)
    elif isinstance(node, MappingNode) and above not in ("env", "arguments"):
        # A target's own text comes before that of its neighbour.
        for key, value in sorted(pairs(node), key=lambda pair: not isinstance(pair[1], ScalarNode)):
            if not isinstance(value, ScalarNode):
                yield from _values(value, key.value)
            elif key.value in _VALUES and value.value and "${" not in value.value:
                yield StepValue(value, not {key.value, above} & {"inputText", "link", "openLink"})


def _defined(text: str) -> set[str]:
    """The names that an env in this piece of a flow sets."""
    try:
        blocks = (v for root in documents(text) for k, v in _entries(root) if k.value.lower() == "env")
        return {key.value for block in blocks if isinstance(block, MappingNode) for key, _ in pairs(block)}
    except FlowError:
        return set()


def with_selector(text: str, line: int, selector: Selector) -> str:
    """Give the command that starts on this line another target, and keep its other keys."""
    key, value = next(e for root in documents(text) for e in _entries(root) if line_of(e[0]) == line)
    lines, start = text.splitlines(keepends=True), key.start_mark.line
    if not re.fullmatch(r"\s*-\s+", lines[start][: key.start_mark.column]) or value.start_mark.line < start:
        raise BadInput(
            tr("The command on line {line} is not on lines of its own. Change it in an editor.", line=line)
        )
    leaves = [value, *(inner for _, inner in _entries(value))]
    scalars = [n for n in leaves if isinstance(n, ScalarNode) or getattr(n, "flow_style", False)]
    end = max(n.end_mark.line + (n.end_mark.column > 0) for n in scalars)
    margin = " " * key.start_mark.column
    kept = [
        f"{margin}  {text[k.start_mark.index : v.end_mark.index].strip()}\n"
        for k, v in (pairs(value) if isinstance(value, MappingNode) else [])
        if k.value.lower() not in map(str.lower, (*CRITERIA, "tolerance", "point"))
    ]
    first, *others = (_remark(lines[n], n, scalars) for n in range(start, end))
    remarks = [f"{margin}  {remark}\n" for remark in others if remark]
    body = "".join(f"{margin}  {row}\n" for row in mapping_text(selector).splitlines())
    head = f"{lines[start][: key.start_mark.column]}{key.value}:  {first}".rstrip() + "\n"
    return "".join([*lines[:start], head, *remarks, body, *kept, *lines[end:]])


def _remark(line: str, number: int, scalars: list[Node]) -> str:
    if any(n.start_mark.line <= number < n.end_mark.line for n in scalars):
        return ""
    after = max((n.end_mark.column for n in scalars if n.end_mark.line == number), default=0)
    return found[0].strip() if (found := re.search(r"(?:^|\s)#.*", line[after:])) else ""


def _entries(node: Node) -> Iterator[tuple[ScalarNode, Node]]:
    if isinstance(node, SequenceNode):
        for item in node.value:
            yield from _entries(item)
    elif isinstance(node, MappingNode):
        for key, value in pairs(node):
            yield key, value
            yield from _entries(value)


def _with_env(header: str, name: str, value: str) -> str:
    lines, (root, *_) = header.splitlines(keepends=True), documents(header)
    if not isinstance(root, MappingNode) or root.flow_style:
        raise BadInput(tr("The header is not a list of keys, one to a line. Mend it first."))
    key, env = next(((k, v) for k, v in pairs(root) if k.value.lower() == "env"), (None, None))
    entry = f"{name}: {scalar(value)}\n"
    if key is None or env is None:
        divider = max(n for n, line in enumerate(lines) if _DIVIDER.fullmatch(line))
        return "".join([*lines[:divider], f"env:\n  {entry}", *lines[divider:]])
    if not is_empty(env) and (not isinstance(env, MappingNode) or env.flow_style):
        raise BadInput(tr("The header's env is written in braces. Put each variable on a line of its own."))
    margin = " " * (env.start_mark.column if isinstance(env, MappingNode) else 2)
    return "".join([*lines[: line_of(key)], margin + entry, *lines[line_of(key) :]])


@dataclass
class FlowFile:
    """A flow file that is open for changing. It keeps the file's line endings."""

    path: Path
    #: As it is on the disk, with plain line ends.
    text: str
    #: What it was read as, if it is not Unicode.
    encoding: str = ""
    _newline: str = "\n"

    @property
    def changed_elsewhere(self) -> bool:
        return self.path.exists() and open_flow(self.path).text != self.text

    def save(self, text: str, *, overwrite: bool = False) -> None:
        """With the line ends that it had, and in UTF-8 unless it keeps words whose encoding was guessed."""
        if not overwrite and self.changed_elsewhere:
            raise BadInput(
                tr("{path} was changed by another program meanwhile. Open it again.", path=self.path)
            )
        written = text.replace("\n", self._newline)
        guessed = self.encoding if any(not c.isascii() and c in text for c in set(self.text)) else ""
        unicode = "utf-8-sig" if self.path.suffix.lower() == ".csv" else "utf-8"  # Excel needs the BOM.
        data = encoded_as(written, guessed) if guessed else written.encode(unicode)
        if data is None:
            raise BadInput(
                tr(
                    "{path} was read as {encoding}, and this text cannot be saved in that. Copy your "
                    "changes, and save the file as UTF-8 in the program that made it.",
                    path=self.path,
                    encoding=guessed,
                )
            )
        write_atomic(self.path, data, private=False)
        self.text, self.encoding = text, guessed


def open_flow(path: Path) -> FlowFile:
    file = read_file(path)
    newline = "\r\n" if "\r\n" in file.text else "\n"
    return FlowFile(path, file.text.replace("\r\n", "\n"), file.encoding, newline)
