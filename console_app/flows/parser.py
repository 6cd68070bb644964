"""Reads one flow file by the grammar. Every fault becomes a problem with its line, and reading goes on."""

import contextlib
import difflib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from console_app.config.files import BadFile, read_file
from console_app.config.given_paths import is_endless
from console_app.flows import variables
from console_app.flows.grammar import (
    ACTIONS,
    COMMANDS,
    HEADER,
    UNSUPPORTED,
    ArgumentType,
    Commands,
    Many,
    MapType,
    Named,
)
from console_app.flows.maestro_notes import header_note, notes_on_command, notes_on_env
from console_app.flows.model import (
    Command,
    Flow,
    FlowError,
    Problem,
    Unquoted,
    encoding_note,
)
from console_app.flows.values import Scalar
from console_app.flows.yaml_nodes import documents, is_empty, line_of, pairs
from console_app.screen.patterns import PatternTimeout
from tapdeck_agents.describe import join_surrogates
from tapdeck_agents.language import tr, tr_noop

#: Where Maestro does not take a lone value for a list of one.
_LISTS_ONLY = ("tags", "containsDescendants", "addMedia", "files", "points", "flowsOrder")


class ShapeReader:
    """Reads YAML nodes by the grammar, and collects the problems that it meets."""

    def __init__(self, notes: list[Problem], read_commands: Callable[[Node], object] | None = None) -> None:
        self._notes = notes
        self._read_commands = read_commands

    def read(self, node: Node, kind: ArgumentType, what: str, line: int) -> Any:
        """`what` is the key that the node is the value of, and `line` is that key's. Raises Fault."""
        if isinstance(kind, MapType):
            return self._shape(node, kind, what, line)
        if isinstance(kind, Commands):
            assert self._read_commands
            return self._read_commands(node)
        if isinstance(kind, Many):
            items = node.value if isinstance(node, SequenceNode) else [] if is_empty(node) else [node]
            if items == [node] and what in _LISTS_ONLY:
                self._notes.append(
                    Problem(line, tr("Maestro needs a list for {key}", key=what), tr("Put it in [ ]."))
                )
            return [self.read(item, kind.item, what, line_of(item)) for item in items]
        if not isinstance(kind, Named):
            return self._scalar(node, kind, what, line)
        if not isinstance(node, MappingNode) and not is_empty(node):
            raise FlowError(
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
            raise FlowError(line, tr("{name} is not supported", name=written), tr(UNSUPPORTED[written]))
        cause = tr(refusal, word=written[:60], **values)
        if re.search(r"[:： ]", written):
            raise FlowError(line, cause, tr("After the name, type an ASCII colon and a space."))
        close = difflib.get_close_matches(written.lower()[:60], spelled, 1)
        listed = ", ".join(list(spelled.values())[:12]) + ("…" if len(spelled) > 12 else ".")
        advice = (
            tr("Did you mean {name}?", name=spelled[close[0]])
            if close
            else tr("Choose from {choices}", choices=listed)
        )
        raise FlowError(line, cause, advice)

    def _shape(self, node: Node, shape: MapType, what: str, line: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        lone = isinstance(node, ScalarNode) or isinstance(shape.keys.get(shape.short), Many)
        if isinstance(node, MappingNode):
            for key, value in pairs(node):
                name = self.known(key, shape.keys, tr_noop("{word} is not a key of {owner}"), owner=what)
                found[name] = self.read(value, shape.keys[name], name, line_of(key))
        elif lone and shape.short and not is_empty(node):
            found[shape.short] = self.read(node, shape.keys[shape.short], what, line)
        elif not is_empty(node):
            example = next(iter(shape.needs or shape.keys))
            advice = tr(
                "Give it keys such as {example}, and put a text that starts with [ in quotes.",
                example=example,
            )
            raise FlowError(line, tr("{key} cannot take this value", key=what), advice)
        if shape.needs and not found.keys() & set(shape.needs):
            wanted = shape.needs
            cause = (
                tr("{key} needs {one} or {other}", key=what, one=wanted[0], other=wanted[1])
                if wanted[1:]
                else tr("{key} needs {wanted}", key=what, wanted=wanted[0])
            )
            raise FlowError(
                line, cause, tr("Add it beneath {key}, indented further than the name.", key=what)
            )
        return found

    def _scalar(self, node: Node, kind: Scalar, what: str, line: int) -> str:
        if not isinstance(node, ScalarNode):
            raise FlowError(
                line,
                tr("{key} must be a single value", key=what),
                tr("Put a text with [, { or a colon in quotes."),
            )
        if is_empty(node):
            raise FlowError(
                line,
                tr("{key} has no value", key=what),
                tr('Give it one; a text that starts with # needs "quotes".'),
            )
        written = str(node.value)
        try:
            written = join_surrogates(written, "strict")
            if not variables.has_variables(written):
                kind(written)
        except UnicodeError:
            raise FlowError(
                line, tr("{key} holds half of a character", key=what), tr("Write the character itself.")
            ) from None
        except PatternTimeout as error:
            advice = tr(
                "Take the repeat out of the repeated group, or put a backslash before literal brackets."
            )
            raise FlowError(line, f"{what} {error}", advice) from None
        except ValueError as error:
            raise FlowError(line, f"{what} {error}", tr("Correct the value.")) from None
        return written if node.style else Unquoted(written)


def texts(data: Any) -> Iterable[str]:
    """Every scalar in a command's arguments, leaving out the commands inside it."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list):
        for item in data.values() if isinstance(data, Mapping) else data:
            yield from texts(item)


_LAYOUT = tr_noop(
    "Start with a line such as “appId: com.example.app”, then a line of ---, then the commands."
)
_NOTHING = ScalarNode("tag:yaml.org,2002:null", "")
_FIELDS = {
    "appId": "app",
    "onFlowStart": "on_start",
    "onFlowComplete": "on_complete",
    "expectCrash": "expect_crash",
}


def read_flow(path: Path, text: str | None = None) -> Flow:
    """`text` stands in for the file's content."""
    reader = _FlowReader(path)
    with reader.collecting():
        if text is None and is_endless(path):
            raise FlowError(1, tr("this is a pipe or a device, not a file"), tr("Save the flow in a file."))
        try:
            if text is None:
                file = read_file(path)
                text, reader.flow.encoding = file.text, file.encoding
                reader.flow.notes += [encoding_note(file.encoding)] if file.encoding else []
            reader.read(text)
        except BadFile as error:
            reader.flow.problems.append(Problem(1, error.cause, error.advice))
    return reader.flow


def read_commands(path: Path, node: Node) -> Flow:
    """A list of commands that stands inside another kind of file."""
    reader = _FlowReader(path)
    with reader.collecting():
        reader.flow.commands = reader._commands(node)
    return reader.flow


class _FlowReader:
    def __init__(self, path: Path) -> None:
        self.flow = Flow(path)
        self._shapes = ShapeReader(self.flow.notes, self._commands)

    @contextlib.contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except FlowError as fault:
            self.flow.problems.append(fault.problem)

    def read(self, text: str) -> None:
        parts = documents(text)
        if not parts:
            raise FlowError(1, tr("the file is empty"), tr(_LAYOUT))
        if not isinstance(parts[0], MappingNode):
            raise FlowError(line_of(parts[0]), tr("the flow has no header with an appId"), tr(_LAYOUT))
        if len(parts) == 1:
            raise FlowError(
                line_of(parts[0]), tr("the flow has no commands after a line of ---"), tr(_LAYOUT)
            )
        self._header(parts[0])
        self.flow.commands = self._commands(parts[1])
        if len(parts) > 2:
            raise FlowError(
                line_of(parts[2]),
                tr("the file has more than one list of commands"),
                tr("Remove the last ---."),
            )

    def _header(self, header: MappingNode) -> None:
        given = set()
        for key, value in pairs(header):
            line = line_of(key)
            if key.value.lower() in (*map(str.lower, HEADER), "url"):
                given.add(key.value.lower())
                with self.collecting():
                    name = self._shapes.known(key, HEADER, tr_noop("{word} is not a header key"))
                    data = self._shapes.read(value, HEADER[name], name, line)
                    setattr(self.flow, _FIELDS.get(name, name), tuple(data) if name == "tags" else data)
                    self.flow.notes += notes_on_env(data, line) if name == "env" else []
            elif note := header_note(key.value, value.value, line):
                self.flow.notes.append(note)
        if not given & {"appid", "url"}:
            self.flow.problems.append(Problem(line_of(header), tr("the header has no appId"), tr(_LAYOUT)))

    def _commands(self, node: Node) -> tuple[Command, ...]:
        if is_empty(node):
            return ()
        if not isinstance(node, SequenceNode):
            raise FlowError(
                line_of(node), tr("commands must be a list"), tr("Start each with a dash and a space.")
            )
        commands = []
        for item in node.value:
            with self.collecting():
                commands.append(self._command(item))
        return tuple(commands)

    def _command(self, item: Node) -> Command:
        line = line_of(item)
        entries = pairs(item) if isinstance(item, MappingNode) else []
        if isinstance(item, ScalarNode) and not is_empty(item):
            entries = [(item, _NOTHING)]
        if not entries:
            raise FlowError(line, tr("this is not a command"), tr("Write one such as “- tapOn: Save”."))
        (word, value), *extra = entries
        name = self._shapes.known(word, [*COMMANDS, "action"], tr_noop("{word} is not a command"))
        if extra:
            advice = tr(
                "Indent it further than {name} to make it one of its keys, or start it with a dash.",
                name=name,
            )
            raise FlowError(
                line_of(extra[0][0]),
                tr("{key} stands level with {name}", key=extra[0][0].value[:60], name=name),
                advice,
            )
        if name == "action":
            if not isinstance(value, ScalarNode):
                raise FlowError(line, tr("action must name one action"), tr("Write “- action: back”."))
            name, value = self._shapes.known(value, ACTIONS, tr_noop("{word} is not an action")), _NOTHING
        args = self._shapes.read(value, COMMANDS[name], name, line)
        self._review(name, args, line)
        command = Command(name, args, self.flow.path, line)
        self.flow.notes += notes_on_command(command)
        if (is_empty(value) and value is not _NOTHING) or (
            name.startswith("inputRandom") and args and isinstance(value, ScalarNode)
        ):
            advice = tr("Give its keys beneath it, or write its name alone with no colon.")
            self.flow.notes.append(
                Problem(line, tr("Maestro refuses this form of {name}", name=name), advice)
            )
        return command

    def _review(self, name: str, args: dict[str, Any], line: int) -> None:
        if "file" in args and "commands" in args:
            raise FlowError(line, tr("{name} has both file and commands", name=name), tr("Keep one of them."))
        if any("${" in path for path in (args.get("file", ""), *args.get("files", ()))):
            raise FlowError(
                line,
                tr("a file's path cannot hold a variable"),
                tr("Use one runFlow with `when` for each."),
            )
        if name == "swipe" and (
            ("start" in args) != ("end" in args) or {"start", "direction"} <= args.keys()
        ):
            raise FlowError(
                line, tr("swipe needs a direction, or a start and an end"), tr("Give one or the other.")
            )
        if name == "repeat" and not args.keys() & {"times", "while"}:
            raise FlowError(line, tr("this repeat would never end"), tr("Give it times or while."))
        if name == "setLocation" and "longitude" not in args:
            raise FlowError(
                line,
                tr("{key} needs {wanted}", key=name, wanted="longitude"),
                tr("Add it beneath {key}, indented further than the name.", key=name),
            )
