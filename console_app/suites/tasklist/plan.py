"""What one entry of a task list asks for, checked before any phone is touched."""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

import regex
from ruamel.yaml.nodes import Node, ScalarNode, SequenceNode

from console_app.cases.flow.library import Library
from console_app.cases.flow.model import Command, Fault, Flow
from console_app.cases.flow.reader import read_commands
from console_app.cases.flow.syntax import line_of
from console_app.suites.tasklist.files import Entry, plain
from tapdeck_agents.language import tr

_NAMES = (
    "id", "instruction", "group", "max_steps", "app", "clear_state", "launch", "setup_command", "setup",
    "checks", "answer", "answer_pattern", "verifier", "timeout",
)  # fmt: skip
_KNOWN = {plain(name): name for name in _NAMES}
_YES, _NO = ("true", "yes", "y", "on", "1", "是"), ("false", "no", "n", "off", "0", "否")


@dataclass
class Plan:
    path: Path
    line: int
    id: str
    instruction: str = ""
    group: str = ""
    max_steps: int = 30
    #: Seconds, for each of its two programs.
    timeout: int = 120
    app: str = ""
    library: Library = field(default_factory=Library)
    clearing: Flow | None = None
    setup_command: list[str] = field(default_factory=list)
    setup: Flow | None = None
    checks: Flow | None = None
    answers: list[str] = field(default_factory=list)
    answer_pattern: "regex.Pattern[str] | None" = None
    verifier: list[str] = field(default_factory=list)
    #: The keys that mean nothing here.
    ignored: list[str] = field(default_factory=list)


def fill(plan: Plan, entry: Entry) -> None:
    """Raises Fault or BadInput, with what could be read by then left in the plan."""
    given = _Values({_KNOWN[plain(k)]: v for k, v in entry.values.items() if plain(k) in _KNOWN})
    plan.id = given.text("id") or plan.id
    plan.instruction, plan.group, plan.app = map(given.text, ("instruction", "group", "app"))
    if entry.problem:
        raise Fault(entry.problem.line, entry.problem.cause, entry.problem.suggestion)
    _check_names(plan, entry)
    if not plan.instruction:
        raise Fault(plan.line, tr("the task has no instruction"), tr("Say what the agent should do."))
    plan.max_steps = given.count("max_steps", plan.max_steps)
    plan.timeout = given.count("timeout", plan.timeout)
    plan.setup_command, plan.verifier = given.command("setup_command"), given.command("verifier")
    plan.answers = [answer for answer in given.texts("answer") if answer.strip()]
    try:
        plan.answer_pattern = regex.compile(pattern) if (pattern := given.text("answer_pattern")) else None
    except regex.error as error:
        cause = tr("answer_pattern is not a regular expression ({error})", error=error)
        raise Fault(plan.line, cause, tr("Put a backslash before a sign that is meant as text.")) from None
    _fill_flows(plan, given)
    if not (plan.checks or plan.answers or plan.answer_pattern or plan.verifier):
        raise Fault(plan.line, tr("the task has no judge"), tr("Give it checks, an answer or a verifier."))


def _check_names(plan: Plan, entry: Entry) -> None:
    seen = set()
    for name, node in entry.values.items():
        if plain(name) in seen:
            raise Fault(line_of(node), tr("{key} is given twice", key=name), tr("Keep one of them."))
        seen.add(plain(name))
        if plain(name) in _KNOWN:
            continue
        # A misspelt judge that was only ignored would let wrong runs pass.
        if close := difflib.get_close_matches(plain(name)[:60], _KNOWN, 1, 0.75):
            advice = tr("Did you mean {name}?", name=_KNOWN[close[0]])
            raise Fault(line_of(node), tr("{key} is not a task's key", key=name[:60]), advice)
        plan.ignored.append(name)


def _fill_flows(plan: Plan, given: "_Values") -> None:
    def flow(first: str = "", key: str = "") -> Flow | None:
        made = Flow(plan.path)
        if node := given.nodes.get(key):
            listed = node if isinstance(node, SequenceNode) else SequenceNode("", [node], node.start_mark)
            made = read_commands(plan.path, listed)
        made.app = plan.app
        made.commands = (*([Command(first, {}, plan.path, plan.line)] if first else []), *made.commands)
        plan.library.adopt(made)
        plan.library.require_sound(made)
        return made if made.commands else None

    plan.clearing = flow("clearState" if given.truth("clear_state", default=False) else "")
    plan.setup = flow("launchApp" if given.truth("launch", default=bool(plan.app)) else "", "setup")
    plan.checks = flow(key="checks")
    needed = plan.app or plan.clearing or plan.setup or plan.checks
    if needed and not re.fullmatch(r"[A-Za-z]\w*(\.\w+)+", plan.app, re.ASCII):
        cause = tr("the task needs its app's package")
        raise Fault(plan.line, cause, tr("Give it as app, such as com.example.app."))
    if plan.checks and not plan.library.has_check(plan.checks):
        cause = tr("nothing among the checks can fail")
        raise Fault(plan.line, cause, tr("Add an assertVisible, or it passes whatever the app shows."))


@dataclass
class _Values:
    nodes: dict[str, Node]

    def text(self, key: str) -> str:
        return _scalar(key, self.nodes[key]).strip() if key in self.nodes else ""

    def texts(self, key: str) -> list[str]:
        if (node := self.nodes.get(key)) is None:
            return []
        return [_scalar(key, item) for item in (node.value if isinstance(node, SequenceNode) else [node])]

    def command(self, key: str) -> list[str]:
        words = self.texts(key)
        if isinstance(self.nodes.get(key), ScalarNode) and len(words[0].split()) != 1:
            cause = tr("{key} must be a list of arguments, since no shell reads it", key=key)
            raise Fault(line_of(self.nodes[key]), cause, tr("Write it like [python, verify.py]."))
        return words

    def count(self, key: str, default: int) -> int:
        if found := re.fullmatch(r"0*([1-9]\d{0,4})(?:[.,]0{1,2})?", self.text(key) or str(default)):
            return int(found[1])
        cause = tr("{key} cannot be {value}", key=key, value=self.text(key)[:60])
        raise Fault(line_of(self.nodes[key]), cause, tr("Give a whole number from 1 to 99999."))

    def truth(self, key: str, *, default: bool) -> bool:
        word = self.text(key).casefold()
        if word and word not in (*_YES, *_NO):
            cause = tr("{key} cannot be {value}", key=key, value=word[:60])
            raise Fault(line_of(self.nodes[key]), cause, tr("Write true or false."))
        return word in _YES if word else default


def _scalar(key: str, node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise Fault(line_of(node), tr("{key} must be text", key=key), tr("Put it in quotes."))
    return str(node.value)
