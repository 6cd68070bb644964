"""Finds commands in a flow's text by their indentation, so that it works while the text is half typed."""

import re
import textwrap
from collections.abc import Callable, Iterable

from console_app.flows.grammar import COMMANDS, HEADER, ArgumentType, Commands, Many, MapType

_ITEM = re.compile(r"( *)- +[\"']?(\w+)[\"']? *(?::|#|$)")
_KEY = re.compile(r"( *)(- +)?(\w+) *:")
_CALL = re.compile(r" *(?:- +runFlow|file): +(\S*)")
_WORD = re.compile(r"( *)(- +)?(\w*)")


def command_lines(text: str, line: int) -> range | None:
    """The lines of the innermost command that holds this one. Lines count from 1."""
    lines = text.split("\n")
    for first in range(min(line, len(lines)), 0, -1):
        item = _ITEM.match(lines[first - 1])
        if item and (item[2] in COMMANDS or not item[1]):
            last = first
            for number, below in enumerate(lines[first:], first + 1):
                if _says_something(below):
                    if _indent(below) <= len(item[1]):
                        break
                    last = number
            if line <= last:
                return range(first, last + 1)
    return None


def whole_commands(text: str, first: int, last: int) -> range:
    """A selection, widened so that it cuts no command in two."""
    spans = [span for line in range(first, last + 1) if (span := command_lines(text, line))]
    return range(min(s.start for s in spans), max(s.stop for s in spans)) if spans else range(0)


def insertion(text: str, line: int, commands: str, *, before: bool = False) -> tuple[int, str]:
    """After which line new commands go when the cursor is on this one, and their text as indented there."""
    lines = text.split("\n")
    divider = max((n for n, one in enumerate(lines, 1) if one.startswith("---")), default=0)
    said = [n for n, one in enumerate(lines, 1) if n > divider and _says_something(one)]
    if not divider or not said:
        return len(text.rstrip("\n").split("\n")), commands if divider else f"---\n{commands}"
    if line <= divider:  # From the header, they go to the end.
        line = said[-1] + 1
    span = command_lines(text, line) if line in said else None
    if span is None:
        above = max((n for n in said if n <= line), default=divider)
        return above, textwrap.indent(commands, " " * _indent(lines[said[0] - 1]))
    margin = " " * _indent(lines[span.start - 1])
    return span.start - 1 if before else span[-1], textwrap.indent(commands, margin)


def completions(before: str, files: Callable[[], Iterable[str]] = tuple) -> tuple[str, list[str]]:
    """The word that is being typed at the end of this text, and what it can become.

    `files` gives the paths that a step can call.
    """
    *above, current = before.split("\n")
    if call := _CALL.fullmatch(current):
        return call[1], sorted(path for path in files() if call[1].lower() in path.lower())
    if not (typed := _WORD.fullmatch(current)):
        return "", []
    route: list[str] = []
    # A list may stand level with its key, so a dash counts as a little deeper.
    depth, in_body = 2 * len(typed[1]) + bool(typed[2]), False
    for line in reversed(above):
        if in_body := line.startswith("---"):
            break
        if key := _KEY.match(line):
            if 2 * key.start(3) < depth:
                route.insert(0, key[3])
            depth = min(depth, 2 * len(key[1]) + bool(key[2]))
    kind: ArgumentType | None = Commands() if in_body else MapType(HEADER)
    for name in route:
        kind = _keys(kind).get(name)
    if isinstance(kind, Commands) and not typed[2]:
        return "", []
    bare = {name for name, one in COMMANDS.items() if isinstance(kind, Commands) and not one.needs}
    words = [name if name in bare else f"{name}: " for name in _keys(kind)]
    return typed[3], sorted(word for word in words if word.lower().startswith(typed[3].lower()))


def _keys(kind: ArgumentType | None) -> dict[str, ArgumentType]:
    if isinstance(kind, Many):
        return _keys(kind.item)
    return dict(COMMANDS) if isinstance(kind, Commands) else kind.keys if isinstance(kind, MapType) else {}


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _says_something(line: str) -> bool:
    return line.strip()[:1] not in ("", "#") and line.rstrip() != "..."
