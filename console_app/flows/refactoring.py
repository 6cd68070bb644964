"""Makes, copies and renames flow files, and extracts sub-flows. What names a file follows it."""

import contextlib
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from console_app.config.files import find_file, read_bytes, write_atomic
from console_app.config.given_paths import real
from console_app.errors import BadInput
from console_app.flows.companion import (
    Companion,
    RecordedTarget,
    companion_path,
    load_companion,
    save_companion,
)
from console_app.flows.data_table import table_path
from console_app.flows.discovery import SUFFIXES, yaml_files
from console_app.flows.editing import FlowFile, open_flow
from console_app.flows.folder_config import NAMES, is_config
from console_app.flows.lines import command_lines
from console_app.flows.model import FlowError
from console_app.flows.parser import read_flow
from console_app.flows.saving import check_destination
from console_app.flows.writing import command_text, mapping_text, scalar
from console_app.flows.yaml_nodes import documents, pairs
from tapdeck_agents.language import tr

#: The keys whose values are paths that count from the flow's folder.
_PATHS = ("runFlow", "runScript", "file", "addMedia", "files")


def free_path(folder: Path, name: str) -> Path:
    """Where a flow of this name goes. Raises BadInput unless it is a new file inside the folder."""
    name = name.strip().replace("\\", "/")
    path = Path(os.path.normpath(folder / (name if name.lower().endswith(SUFFIXES) else f"{name}.yaml")))
    if not name.rpartition("/")[2] or re.search(r'[\x00-\x1f:*?"<>|]', name) or folder not in path.parents:
        raise BadInput(tr("Give a name inside this folder, such as checkout/buy."))
    check_destination(path, overwrite=True)
    if taken := next((one for one in _with_sidecars(path) if os.path.lexists(one)), None):
        raise BadInput(tr("{name} exists. Choose another name.", name=taken.name))
    return path


def own_files(flow: Path) -> list[Path]:
    """The flow, and its companion and data table if it has them. A script of its name has none."""
    is_flow = flow.suffix.lower() in SUFFIXES and not is_config(flow)
    return [path for path in (_with_sidecars(flow) if is_flow else (flow,)) if path.exists()]


def create(path: Path, app: str) -> None:
    text = f"{mapping_text({'appId': app})}---\n{command_text('launchApp')}"
    write_atomic(path, text.encode(), private=False)


def duplicate(old: Path, new: Path) -> None:
    file = open_flow(old)
    text = _rebased(file.text, old, new)
    for source, copy in zip(_with_sidecars(old), _with_sidecars(new), strict=True):
        if source.exists():
            write_atomic(copy, read_bytes(source), private=False)
    if text != file.text:
        open_flow(new).save(text)


def rename(old: Path, new: Path, folder: Path, unsaved: Mapping[Path, str]) -> list[Path]:
    """Returns the other files that were changed. Nothing is, if one of them cannot be."""
    changes: list[tuple[FlowFile, str]] = []
    named = bool(read_flow(old).name)
    for path in yaml_files(folder, hidden=True):
        if real(path) == real(old):
            continue
        try:
            file = open_flow(path)
        except BadInput:
            continue  # It cannot call anything.
        if old.stem.casefold() not in file.text.casefold():
            continue
        try:
            text = _following(file, old, new, named=named)
        except FlowError as fault:
            raise BadInput(fault.problem.at(path)) from None
        if text != file.text:
            changes.append((file, text))
    touched = {real(path) for path in (*own_files(old), *(file.path for file, _ in changes))}
    for path, text in unsaved.items():
        calls = (
            find_file(path.parent, c.args["file"]) for c in read_flow(path, text).walk() if "file" in c.args
        )
        if real(path) in touched or real(old) in map(real, filter(None, calls)):
            raise BadInput(tr("Save or discard your changes to {name} first.", name=path.name))
    # The old files go last, so that no caller ever names a file that is missing.
    duplicate(old, new)
    for file, text in changes:
        file.save(text)
    for path in own_files(old):
        try:
            path.unlink()
        except OSError as error:
            raise BadInput(tr("Cannot remove {path} ({error}).", path=path, error=error.strerror)) from error
    return [file.path for file, _ in changes]


def extract(path: Path, text: str, lines: range, new: Path, unsaved: Sequence[RecordedTarget] = ()) -> str:
    """Write the commands on these lines to a sub-flow. Returns the command that takes their place.

    `unsaved` are targets that the flow's companion does not hold yet.
    """
    rows, flow = text.split("\n"), read_flow(path, text)
    if not lines or not command_lines(text, lines.start):
        raise BadInput(tr("Select the steps first."))
    body = textwrap.dedent("\n".join(rows[lines.start - 1 : lines.stop - 1])) + "\n"
    part = f"{mapping_text({'appId': flow.app})}---\n{body}"
    if not body.startswith("-") or flow.problems or read_flow(path, part).problems:
        raise BadInput(tr("Select whole steps of one block, in a file that has no problems."))
    targets = Companion([*load_companion(path).recorded_targets, *unsaved]).named_in(read_flow(path, part))
    write_atomic(new, _rebased(part, path, new).encode(), private=False)
    if targets:
        save_companion(new, Companion(targets))
    margin = rows[lines.start - 1].partition("-")[0]
    return margin + command_text("runFlow", _relative(new, path))


def calls_from(caller: Path, flows: Iterable[Path]) -> list[str]:
    """How this flow would name each of the others."""
    return [_spelled(_relative(path, caller)) for path in flows if path != caller]


def _with_sidecars(flow: Path) -> tuple[Path, Path, Path]:
    return flow, companion_path(flow), table_path(flow)


def _following(file: FlowFile, old: Path, new: Path, *, named: bool) -> str:
    def moved(written: str) -> str:
        found = find_file(file.path.parent, written)
        return _relative(new, file.path) if found and real(found) == real(old) else written

    if file.path.name.lower() not in NAMES:
        return _replaced(file.text, _PATHS, moved)
    text = _replaced(
        file.text, ("flows",), lambda one: "!" * one.startswith("!") + moved(one.removeprefix("!"))
    )
    if named or file.path.parent not in old.parents:
        return text
    return _replaced(text, ("flowsOrder",), lambda name: new.stem if name == old.stem else name)


def _rebased(text: str, old: Path, new: Path) -> str:
    def moved(written: str) -> str:
        found = None if Path(written).is_absolute() else find_file(old.parent, written)
        return _relative(found, new) if found else written

    with contextlib.suppress(FlowError):  # Its paths are checked once it can be read.
        return text if old.parent == new.parent else _replaced(text, _PATHS, moved)
    return text


def _spelled(path: str) -> str:
    """As a flow must write it."""
    return path if re.fullmatch(r"[\w./][\w./-]*\.[a-z]+", path) else scalar(path)


def _relative(path: Path, caller: Path) -> str:
    return Path(os.path.relpath(path, caller.parent)).as_posix()


def _replaced(text: str, keys: tuple[str, ...], change: Callable[[str], str]) -> str:
    nodes = {n.start_mark.index: n for root in documents(text) for n in _values(root, keys, "")}
    for start, node in sorted(nodes.items(), reverse=True):
        if (value := change(node.value)) != node.value:
            anchor = re.match(r"(&\S+\s+)?", text[start:])
            spelled = _spelled(value)
            ending = "\n" if node.style in ("|", ">") else ""
            text = (
                f"{text[:start]}{anchor[0] if anchor else ''}{spelled}{ending}{text[node.end_mark.index :]}"
            )
    return text


def _values(node: Node, keys: tuple[str, ...], above: str) -> Iterator[ScalarNode]:
    if isinstance(node, SequenceNode):
        for item in node.value:
            yield from _values(item, keys, above)
    elif isinstance(node, MappingNode) and above not in ("env", "arguments", "properties"):
        for key, value in pairs(node):
            yield from _values(value, keys, key.value)
    elif isinstance(node, ScalarNode) and above.lower() in map(str.lower, keys) and node.value:
        yield node
