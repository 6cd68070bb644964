"""A flow once it has been read, and what can be wrong with one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from console_app.flows import variables
from tapdeck_agents.language import tr

CHECKS = (
    "assertVisible", "assertNotVisible", "extendedWaitUntil", "assertScreenshot", "assertTrue",
    "assertWithAI", "assertNoDefectsWithAI", "assertDarkMode", "assertLightMode",
)  # fmt: skip
#: These ask a model. As in Maestro, they are optional unless the flow says otherwise.
MODEL_COMMANDS = ("assertWithAI", "assertNoDefectsWithAI", "extractTextWithAI")
#: These act on the header's app unless they name another.
APP_COMMANDS = ("launchApp", "stopApp", "killApp", "clearState", "setPermissions")
#: Where extractTextWithAI puts its text unless it is told.
AI_OUTPUT = "aiOutput"
OWN_COMMANDS = ("askOperator", "runAgent")


class Unquoted(str):
    """A scalar written with no quotes, which as a launch argument may be a number or a truth value."""


def typed_argument(text: str, written: str | None) -> str | float:
    """A launch argument's value, given what stood in the file before its variables were filled in."""
    if isinstance(written, Unquoted) and text == written:
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        if re.fullmatch(r"-?\d{1,18}(\.\d+)?", text, re.ASCII):
            return float(text) if "." in text else int(text)
    return text


@dataclass(frozen=True)
class Problem:
    """Something wrong at one line of a file, and what to do about it."""

    line: int
    cause: str
    suggestion: str

    def at(self, path: Path) -> str:
        return tr(
            "{path}, line {line}: {cause}. {suggestion}",
            path=path,
            line=self.line,
            cause=self.cause,
            suggestion=self.suggestion,
        )


class FlowError(Exception):
    """Raised while reading, and collected as a Problem."""

    def __init__(self, line: int, cause: str, suggestion: str) -> None:
        super().__init__(cause)
        self.problem = Problem(line, cause, suggestion)


def encoding_note(encoding: str) -> Problem:
    cause = tr("the file is not Unicode, and was read as {encoding}", encoding=encoding)
    return Problem(1, cause, tr("If its text looks wrong, save it as UTF-8 in the program that made it."))


@dataclass(frozen=True, eq=False)
class Command:
    """One command of a flow, as it was written."""

    name: str
    #: In the long form, with every scalar as the text that was written and no variable filled in.
    args: Mapping[str, Any]
    path: Path
    line: int

    @property
    def inner(self) -> tuple["Command", ...]:
        commands: tuple[Command, ...] = self.args.get("commands", ())
        return commands

    @property
    def output_variable(self) -> str:
        """The variable that it sets, if it sets one."""
        return str(self.args.get("outputVariable", AI_OUTPUT if self.name == "extractTextWithAI" else ""))

    @property
    def place(self) -> str:
        return f"{self.path.name}:{self.line}"


@dataclass(frozen=True)
class Script:
    """The file that a runScript names."""

    path: Path
    text: str
    #: What it was read as, if it is not Unicode.
    encoding: str = ""


@dataclass(eq=False)
class Flow:
    """One flow file once it has been read."""

    path: Path
    app: str = ""
    name: str = ""
    tags: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    #: For JUnit.
    properties: Mapping[str, str] = field(default_factory=dict)
    on_start: tuple[Command, ...] = ()
    commands: tuple[Command, ...] = ()
    on_complete: tuple[Command, ...] = ()
    #: As written: true, false, or words of the crash that it expects.
    expect_crash: str = "false"
    #: What keeps it from running.
    problems: list[Problem] = field(default_factory=list)
    #: What its author should know, though it runs.
    notes: list[Problem] = field(default_factory=list)
    #: What the file was read as, if it is not Unicode.
    encoding: str = ""

    @property
    def title(self) -> str:
        return self.name or self.path.stem

    @property
    def outermost(self) -> tuple[Command, ...]:
        return *self.on_start, *self.commands, *self.on_complete

    def walk(self) -> Iterator[Command]:
        """Every command in this file, nested ones included."""
        return walk(self.outermost)


def is_optional(name: str, args: Mapping[str, Any]) -> bool:
    """Whether its failure only warns. The values may be as written, or resolved."""
    targets = [args[key] for key in ("element", "from", "visible", "notVisible") if key in args]
    said = [args.get("optional", name in MODEL_COMMANDS), *(target.get("optional") for target in targets)]
    return any(str(word).strip().lower() in ("true", "yes", "on") for word in said)


def is_constant(condition: str) -> bool:
    """Whether text outside its ${…} makes a condition true whatever happens, as in `${A} == ${B}`."""
    outside = "".join(piece for piece in variables.pieces(condition) if isinstance(piece, str)).strip()
    return variables.is_true(outside) and outside.lower() != "true" and not outside.startswith("${")


def walk(commands: tuple[Command, ...]) -> Iterator[Command]:
    for command in commands:
        yield command
        yield from walk(command.inner)
