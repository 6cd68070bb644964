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
from tapdeck_agents.language import later, tr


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
            raise Fault(
                line,
                tr("{key} must hold names with values", key=what),
                tr("Write each as NAME: value beneath it."),
            )
        entries = pairs(node) if isinstance(node, MappingNode) else []
        return {key.value: self._scalar(value, kind.item, key.value, line_of(key)) for key, value in entries}

    def known(self, word: ScalarNode, choices: Iterable[str], refusal: str, **values: str) -> str:
        """The choice that the word spells, in any letter case. `refusal` says what {word} is not."""
        spelled = {choice.lower(): choice for choice in choices}
        written, line = str(word.value), line_of(word)
        if found := spelled.get(written.lower().replace(" ", "")):
            if found != written and written != "hide keyboard":
                self._notes.append(
                    Problem(
                        line,
                        tr("{written} is read as {found}", written=written, found=found),
                        tr("Maestro needs that spelling."),
                    )
                )
            return found
        if written in UNSUPPORTED:
            raise Fault(line, tr("{name} is not supported", name=written), tr(UNSUPPORTED[written]))
        cause = tr(refusal, word=written[:60], **values)
        if re.search(r"[:： ]", written):
            raise Fault(line, cause, tr("After the name, type an ASCII colon and a space."))
        close = difflib.get_close_matches(written.lower()[:60], spelled, 1)
        listed = ", ".join(list(spelled.values())[:12]) + ("…" if len(spelled) > 12 else ".")
        advice = (
            tr("Did you mean {name}?", name=spelled[close[0]])
            if close
            else tr("Choose from {choices}", choices=listed)
        )
        raise Fault(line, cause, advice)

    def _shape(self, node: Node, shape: Shape, what: str, line: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if isinstance(node, MappingNode):
            for key, value in pairs(node):
                name = self.known(key, shape.keys, later("{word} is not a key of {owner}"), owner=what)
                found[name] = self.read(value, shape.keys[name], name, line_of(key))
        elif isinstance(node, ScalarNode) and shape.short and not is_empty(node):
            found[shape.short] = self.read(node, shape.keys[shape.short], what, line)
        elif not is_empty(node):
            example = next(iter(shape.needs or shape.keys))
            advice = tr(
                "Give it keys such as {example}, and put a text that starts with [ in quotes.",
                example=example,
            )
            raise Fault(line, tr("{key} cannot take this value", key=what), advice)
        if shape.needs and not found.keys() & set(shape.needs):
            wanted = shape.needs
            cause = (
                tr("{key} needs {one} or {other}", key=what, one=wanted[0], other=wanted[1])
                if wanted[1:]
                else tr("{key} needs {wanted}", key=what, wanted=wanted[0])
            )
            raise Fault(line, cause, tr("Add it beneath {key}, indented further than the name.", key=what))
        return found

    def _scalar(self, node: Node, kind: Scalar, what: str, line: int) -> str:
        if not isinstance(node, ScalarNode):
            raise Fault(
                line,
                tr("{key} must be a single value", key=what),
                tr("Put a text with [, { or a colon in quotes."),
            )
        if is_empty(node):
            raise Fault(
                line,
                tr("{key} has no value", key=what),
                tr('Give it one; a text that starts with # needs "quotes".'),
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
            raise Fault(
                line, tr("{key} holds half of a character", key=what), tr("Write the character itself.")
            ) from None
        except Runaway as error:
            advice = tr(
                "Take the repeat out of the repeated group, or put a backslash before literal brackets."
            )
            raise Fault(line, f"{what} {error}", advice) from None
        except variables.Script as error:
            raise Fault(line, f"{what} {error}", tr(UNSUPPORTED["evalScript"])) from None
        except ValueError as error:
            raise Fault(line, f"{what} {error}", tr("Correct the value.")) from None
        for name in variables.names(written):
            if name.startswith("output."):
                cause = tr("${{{name}}} is set by JavaScript, which Tapdeck does not run", name=name)
                self._notes.append(
                    Problem(
                        line,
                        cause,
                        tr("Add it to “Values for this run”, or pass --env {name}=VALUE.", name=name),
                    )
                )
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
