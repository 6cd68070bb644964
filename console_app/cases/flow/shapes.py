"""Reads YAML nodes by the grammar, and later turns the text that was read into values."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from console_app.cases.flow import variables
from console_app.cases.flow.grammar import UNSUPPORTED, Commands, Kind, Many, Named, Shape
from console_app.cases.flow.model import Fault, Problem, Unquoted
from console_app.cases.flow.patterns import Runaway
from console_app.cases.flow.syntax import is_empty, line_of, pairs
from console_app.cases.flow.values import Scalar


class ShapeReader:
    def __init__(self, notes: list[Problem], read_commands: Callable[[Node], object] | None = None) -> None:
        self._notes = notes
        self._read_commands = read_commands

    def read(self, node: Node, kind: Kind, what: str, line: int) -> Any:
        """`what` is the key that the node is the value of, and `line` is that key's. Raises Fault."""
        if isinstance(kind, Shape):
            return self._shape(node, kind, what, line)
        if isinstance(kind, Commands):
            assert self._read_commands
            return self._read_commands(node)
        if isinstance(kind, Many):
            items = node.value if isinstance(node, SequenceNode) else [] if is_empty(node) else [node]
            return [self.read(item, kind.item, what, line_of(item)) for item in items]
        if not isinstance(kind, Named):
            return self._scalar(node, kind, what, line)
        if not isinstance(node, MappingNode) and not is_empty(node):
            raise Fault(line, f"{what} must hold names with values", "Write each as NAME: value beneath it.")
        entries = pairs(node) if isinstance(node, MappingNode) else []
        return {key.value: self._scalar(value, kind.item, key.value, line_of(key)) for key, value in entries}

    def known(self, word: ScalarNode, choices: Iterable[str], role: str) -> str:
        """The choice that the word spells, in any letter case."""
        spelled = {choice.lower(): choice for choice in choices}
        written, line = str(word.value), line_of(word)
        if found := spelled.get(written.lower().replace(" ", "")):
            if found != written and written != "hide keyboard":
                self._notes.append(
                    Problem(line, f"{written} is read as {found}", "Maestro needs that spelling.")
                )
            return found
        if written in UNSUPPORTED:
            raise Fault(line, f"{written} is not supported", UNSUPPORTED[written])
        if re.search(r"[:： ]", written):
            raise Fault(
                line, f"{written[:60]} is not {role}", "After the name, type an ASCII colon and a space."
            )
        close = difflib.get_close_matches(written.lower()[:60], spelled, 1)
        listed = ", ".join(list(spelled.values())[:12]) + ("…" if len(spelled) > 12 else ".")
        advice = f"Did you mean {spelled[close[0]]}?" if close else f"Choose from {listed}"
        raise Fault(line, f"{written[:60]} is not {role}", advice)

    def _shape(self, node: Node, shape: Shape, what: str, line: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if isinstance(node, MappingNode):
            for key, value in pairs(node):
                name = self.known(key, shape.keys, f"a key of {what}")
                found[name] = self.read(value, shape.keys[name], name, line_of(key))
        elif isinstance(node, ScalarNode) and shape.short and not is_empty(node):
            found[shape.short] = self.read(node, shape.keys[shape.short], what, line)
        elif not is_empty(node):
            example = next(iter(shape.needs or shape.keys))
            advice = f"Give it keys such as {example}, and put a text that starts with [ in quotes."
            raise Fault(line, f"{what} cannot take this value", advice)
        if shape.needs and not found.keys() & set(shape.needs):
            wanted = " or ".join(shape.needs[:2])
            raise Fault(
                line, f"{what} needs {wanted}", f"Add it beneath {what}, indented further than the name."
            )
        return found

    def _scalar(self, node: Node, kind: Scalar, what: str, line: int) -> str:
        if not isinstance(node, ScalarNode):
            raise Fault(line, f"{what} must be a single value", "Put a text with [, { or a colon in quotes.")
        if is_empty(node):
            raise Fault(
                line, f"{what} has no value", 'Give it one; a text that starts with # needs "quotes".'
            )
        written = str(node.value)
        try:
            if any("\ud800" <= char <= "\udfff" for char in written):
                written = written.encode("utf-16", "surrogatepass").decode("utf-16")
            if not variables.has_variables(written):
                kind(written)
            else:
                variables.expand(written, lambda _: "", lenient=True)
        except UnicodeError:
            raise Fault(line, f"{what} holds half of a character", "Write the character itself.") from None
        except Runaway as error:
            advice = "Take the repeat out of the repeated group, or put a backslash before literal brackets."
            raise Fault(line, f"{what} {error}", advice) from None
        except ValueError as error:
            advice = UNSUPPORTED["evalScript"] if "JavaScript" in str(error) else "Correct the value."
            raise Fault(line, f"{what} {error}", advice) from None
        for name in variables.names(written):
            if name.startswith("output."):
                cause = f"${{{name}}} is set by JavaScript, which Tapdeck does not run"
                self._notes.append(Problem(line, cause, f"Pass --env {name}=VALUE."))
        return written if node.style else Unquoted(written)


def resolved(data: Any, kind: Kind, value_of: Callable[[str, Scalar], object], what: str) -> Any:
    """With each scalar as its value. Raises ValueError, and whatever else `value_of` does."""
    if isinstance(kind, Shape):
        return {key: resolved(value, kind.keys[key], value_of, key) for key, value in data.items()}
    if isinstance(kind, Many):
        return [resolved(item, kind.item, value_of, what) for item in data]
    if isinstance(kind, Named):
        return {key: resolved(value, kind.item, value_of, key) for key, value in data.items()}
    if isinstance(kind, Commands):
        return data
    try:
        return value_of(data, kind)
    except ValueError as error:
        raise ValueError(f"{what} {error}") from None


def texts(data: Any) -> Iterable[str]:
    """Every scalar in a command's arguments, leaving out the commands inside it."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list):
        for item in data.values() if isinstance(data, Mapping) else data:
            yield from texts(item)
