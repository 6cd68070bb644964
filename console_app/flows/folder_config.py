"""A folder's config.yaml: which files are cases, their order, and the rules that dismiss pop-ups."""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from console_app.config.files import BadFile, find_file, read_bytes, read_file
from console_app.errors import BadInput
from console_app.flows.globs import glob
from console_app.flows.grammar import SELECTOR, ArgumentType, Many, MapType
from console_app.flows.model import FlowError, Problem, encoding_note
from console_app.flows.parser import ShapeReader, texts
from console_app.flows.values import flag, number, text
from console_app.flows.yaml_nodes import documents, is_empty, line_of, pairs
from console_app.screen.selectors import Selector
from tapdeck_agents.language import tr

VERSION = 1
NAMES = ("config.yaml", "config.yml")
_POPUP = MapType({"visible": SELECTOR, "tapOn": SELECTOR}, needs=("tapOn",))
_KEYS: dict[str, ArgumentType] = {
    "flows": Many(lambda written: glob(written.removeprefix("!"))),
    **dict.fromkeys(("includeTags", "excludeTags"), Many(text)),
    "executionOrder": MapType({"continueOnFailure": flag, "flowsOrder": Many(text)}),
    "testOutputDir": text,
    "tapdeck": MapType({"version": number(1, 1000), "popups": Many(_POPUP)}),
}
#: Maestro's other keys, which are for its cloud or for iOS.
_ELSEWHERE = ("baselineBranch", "notifications", "disableRetries", "platform")
#: What a slip could have been meant for, with the key that it belongs under.
_MEANT = {name.lower(): name for name in _KEYS} | {
    inner.lower(): f"{outer}: {{{inner}: …}}"
    for outer, inner in (
        ("executionOrder", "flowsOrder"),
        ("executionOrder", "continueOnFailure"),
        ("tapdeck", "popups"),
    )
}


@dataclass(frozen=True)
class Popup:
    """A rule that dismisses a pop-up: what shows that it is there, and what to tap."""

    sign: Selector
    button: Selector


@dataclass
class FolderConfig:
    """A folder's config.yaml."""

    path: Path | None = None
    #: None if it has no `flows`.
    globs: list[str] | None = None
    include_tags: list[str] = field(default_factory=list)
    exclude_tags: list[str] = field(default_factory=list)
    #: The names of the flows that run first, one after another.
    order: list[str] = field(default_factory=list)
    continue_on_failure: bool = True
    output_folder: str = ""
    popups: list[Popup] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    #: What the file was read as, if it is not Unicode.
    encoding: str = ""

    def require_sound(self) -> "FolderConfig":
        if self.path and self.problems:
            raise BadInput("\n".join(problem.at(self.path) for problem in self.problems))
        return self


def is_config(path: Path) -> bool:
    """By its name or, as in Maestro, by holding nothing but a config's keys."""
    if path.name.lower() in NAMES:
        return True
    try:
        if b"\n---" in read_bytes(path):
            return False
        parts = documents(read_file(path).text)
        keys = [key.value for part in parts if isinstance(part, MappingNode) for key, _ in pairs(part)]
    except (BadInput, FlowError):
        return False
    return len(parts) == 1 and bool(keys) and all(key in (*_KEYS, *_ELSEWHERE) for key in keys)


def config_in(folder: Path) -> Path | None:
    return next(filter(None, (find_file(folder, name) for name in NAMES)), None)


def folder_config_of(case: Path) -> FolderConfig:
    """From the nearest config.yaml, looking no higher than the repository's root."""
    for folder in case.resolve().parents:
        if path := config_in(folder):
            found = read_workspace(path)
            # Further up, a file of that name may belong to anything.
            if folder == case.resolve().parent or _mentions_tapdeck(path):
                return found
        if (folder / ".git").exists():
            break
    return FolderConfig()


def _mentions_tapdeck(path: Path) -> bool:
    try:
        return b"tapdeck" in read_bytes(path).replace(b"\0", b"").lower()
    except BadInput:
        return False


def _pass_over(workspace: FolderConfig, key: str, line: int) -> None:
    """A slip in one of the keys would change which flows run, with nothing to show for it."""
    close = difflib.get_close_matches(re.sub("[-_ ]", "", key.lower())[:60], _MEANT, 1, 0.7)
    if close and key not in _ELSEWHERE:
        cause = tr("{word} is not a key of {owner}", word=key[:60], owner="config.yaml")
        workspace.problems.append(Problem(line, cause, tr("Did you mean {name}?", name=_MEANT[close[0]])))
    else:
        advice = (
            tr("It is for Maestro's cloud or for iOS.")
            if key in _ELSEWHERE
            else tr("Maestro ignores it too.")
        )
        workspace.notes.append(Problem(line, tr("{key} is ignored", key=key), advice))


def _refuse_slip(key: str, value: Node, line: int) -> None:
    """YAML reads these as one text, though not the one that was meant."""
    written = value.value if isinstance(value, ScalarNode) else ""
    if key.endswith("Tags") and re.search("^-|[,，、]", written):
        raise FlowError(line, tr("{key} is not written as a list", key=key), tr("Write it as [one, two]."))
    if key == "testOutputDir" and re.search("[\x00-\x1f]", written):
        raise FlowError(line, tr("{key} holds a control character", key=key), tr("Write the path with /."))


def read_workspace(path: Path) -> FolderConfig:
    workspace = FolderConfig(path)
    found: dict[str, Any] = {}
    try:
        file = read_file(path)
        if file.encoding:
            workspace.encoding = file.encoding
            workspace.notes.append(encoding_note(file.encoding))
        for document in documents(file.text):
            if not isinstance(document, MappingNode):
                raise FlowError(
                    line_of(document), tr("config.yaml must hold keys"), tr("Give a flow another name.")
                )
            for key, value in pairs(document):
                reader, line = ShapeReader(workspace.notes), line_of(key)
                if key.value.lower() in map(str.lower, _KEYS):
                    name = reader.known(key, _KEYS, "")
                    if not is_empty(value):
                        found[name] = reader.read(value, _KEYS[name], name, line)
                    _refuse_slip(name, value, line)
                    if name in ("flows", "executionOrder") and any("${" in t for t in texts(found.get(name))):
                        del found[name]
                        raise FlowError(
                            line, tr("{key} cannot hold a variable", key=name), tr("Write the value itself.")
                        )
                else:
                    _pass_over(workspace, key.value, line)
    except FlowError as fault:
        workspace.problems.append(fault.problem)
    except BadFile as error:
        workspace.problems.append(Problem(1, error.cause, error.advice))
    own = found.get("tapdeck", {})
    if own.get("version", str(VERSION)) != str(VERSION):
        workspace.problems.append(
            Problem(1, tr("these rules are for a newer Tapdeck"), tr("Update Tapdeck."))
        )
    workspace.globs, order = found.get("flows"), found.get("executionOrder", {})
    if workspace.globs is not None and all(written.startswith("!") for written in workspace.globs):
        workspace.problems.append(Problem(1, tr("flows chooses nothing"), tr('Add a pattern such as "*".')))
    workspace.order, workspace.output_folder = order.get("flowsOrder", []), found.get("testOutputDir", "")
    workspace.continue_on_failure = flag(order.get("continueOnFailure", "true"))
    workspace.include_tags, workspace.exclude_tags = (
        found.get("includeTags", []),
        found.get("excludeTags", []),
    )
    workspace.popups = [
        Popup(rule.get("visible", rule["tapOn"]), rule["tapOn"]) for rule in own.get("popups", [])
    ]
    return workspace
