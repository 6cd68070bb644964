"""Flows with their sub-flows: each file is read once, and missing files and cycles are found."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from console_app.config.files import BadFile, find_file, read_file
from console_app.config.given_paths import real
from console_app.errors import BadInput
from console_app.flows.model import CHECKS, Command, Flow, Problem, Script, is_optional
from console_app.flows.parser import read_flow
from tapdeck_agents import limits
from tapdeck_agents.language import tr

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".mp4")


class Library:
    """The flows that have been read, each once, with their sub-flows."""

    def __init__(self, edits: Mapping[Path, str] | None = None) -> None:
        """`edits` are texts that have not been saved, and stand in for their files."""
        self._edits = {real(path): text for path, text in (edits or {}).items()}
        self._flows: dict[Path, Flow] = {}
        self._called: dict[Command, Flow] = {}
        self._scripts: dict[Command, Script] = {}
        self._media: dict[Command, list[Path]] = {}
        #: How deep its sub-flows go, and how many commands it comes to.
        self._extent: dict[Flow, tuple[int, int]] = {}
        self._open: list[tuple[Flow, Command]] = []

    @property
    def encodings(self) -> dict[Path, str]:
        """Of the files read so far that are not Unicode."""
        return {flow.path: flow.encoding for flow in self._flows.values() if flow.encoding}

    def is_edited(self, flow: Flow) -> bool:
        """Whether it, or a flow that it calls, is not what its file holds."""
        return any(real(member.path) in self._edits for member in self.family(flow))

    def load(self, path: Path) -> Flow:
        key = real(path)
        if key not in self._flows:
            self._flows[key] = read_flow(path, self._edits.get(key))
            self.adopt(self._flows[key])
        return self._flows[key]

    def adopt(self, flow: Flow) -> None:
        """Load the sub-flows and scripts of a flow that has been read, and find its media."""
        for command in flow.walk():
            if command.name == "runScript":
                self._read_script(flow, command)
            elif command.name == "addMedia":
                self._find_media(flow, command)
            elif "file" in command.args:
                self._open.append((flow, command))
                self._follow(flow, command)
                self._open.pop()
        self._measure(flow)
        flow.problems.sort(key=lambda problem: problem.line)

    def called(self, command: Command) -> Flow | None:
        return self._called.get(command)

    def script(self, command: Command) -> Script:
        """An empty one if its file could not be read, which is a problem of its flow."""
        return self._scripts.get(command, Script(command.path, ""))

    def media(self, command: Command) -> list[Path]:
        return self._media.get(command, [])

    def scripts(self, flow: Flow) -> list[Script]:
        """Also those of the flows that it calls."""
        return [self._scripts[command] for command in self.commands(flow) if command in self._scripts]

    def family(self, flow: Flow) -> list[Flow]:
        """The flow, and all that it calls however indirectly."""
        found = [flow]
        for member in found:
            for command in member.walk():
                if (inner := self.called(command)) and inner not in found:
                    found.append(inner)
        return found

    def files(self, flow: Flow) -> list[Flow | Script]:
        """The flow, and then its sub-flows and scripts."""
        return [*self.family(flow), *self.scripts(flow)]

    def commands(self, flow: Flow) -> Iterator[Command]:
        return (command for member in self.family(flow) for command in member.walk())

    def has_check(self, flow: Flow) -> bool:
        """Whether anything that it sees can make it fail."""
        pending, seen = list(flow.outermost), {flow}
        for command in pending:
            if is_optional(command.name, command.args):
                continue
            if command.name in CHECKS:
                return True
            pending += command.inner
            if (inner := self.called(command)) and inner not in seen:
                seen.add(inner)
                pending += inner.outermost
        return False

    def require_sound(self, *flows: Flow) -> None:
        members = dict.fromkeys(member for flow in flows for member in self.family(flow))
        if found := [problem.at(member.path) for member in members for problem in member.problems]:
            more = (
                [tr("…and {count} more. `tapdeck check` lists them.", count=len(found) - 20)]
                if len(found) > 20
                else []
            )
            raise BadInput("\n".join(found[:20] + more))

    def _follow(self, flow: Flow, command: Command) -> None:
        written = command.args["file"]
        path = _find(flow, command, written)
        callers = [real(caller.path) for caller, _ in self._open]
        if path is None:
            cause = tr("the sub-flow {path} is missing", path=written)
            advice = tr("Its path counts from this file's folder.")
            flow.problems.append(Problem(command.line, cause, advice))
        elif real(path) in callers:
            ring = self._open[callers.index(real(path)) :]
            route = " → ".join([*(caller.path.name for caller, _ in ring), path.name])
            for caller, call in ring:
                caller.problems.append(
                    Problem(
                        call.line,
                        tr("sub-flows form a cycle: {route}", route=route),
                        tr("Use repeat to loop."),
                    )
                )
        elif len(callers) > limits.SUB_FLOW_DEPTH:
            flow.problems.append(
                Problem(command.line, tr("sub-flows are nested too deeply"), tr("Flatten them."))
            )
        else:
            self._called[command] = self.load(path)

    def _read_script(self, flow: Flow, command: Command) -> None:
        if (path := _find(flow, command, command.args["file"])) is None:
            flow.problems.append(_missing(command, command.args["file"]))
            return
        try:
            file = read_file(path)
        except BadFile as error:
            flow.problems.append(Problem(command.line, error.cause, error.advice))
        else:
            self._scripts[command] = Script(path, file.text, file.encoding)

    def _find_media(self, flow: Flow, command: Command) -> None:
        for written in command.args["files"]:
            if (path := _find(flow, command, written)) is None:
                flow.problems.append(_missing(command, written))
            elif path.suffix.lower() not in _MEDIA:
                cause = tr("{path} is not a picture or a video", path=written)
                flow.problems.append(
                    Problem(command.line, cause, tr("Choose from {choices}", choices=", ".join(_MEDIA)))
                )
            else:
                self._media.setdefault(command, []).append(path)

    def _measure(self, flow: Flow) -> None:
        """A file that was read before adds its depth without being followed again."""
        depth = size = 0
        for command in flow.walk():
            inner = self.called(command)
            below, more = self._extent[inner] if inner else (-1, 0)
            depth, size = max(depth, below + 1), size + 1 + more
            if depth > limits.SUB_FLOW_DEPTH or size > limits.FLOW_COMMANDS:
                cause = (
                    tr("sub-flows are nested too deeply")
                    if depth > limits.SUB_FLOW_DEPTH
                    else tr("sub-flows multiply into far too many commands")
                )
                flow.problems.append(Problem(command.line, cause, tr("Flatten them.")))
                depth = size = 0  # Its callers are told that it has a problem, and need none of their own.
                break
        self._extent[flow] = depth, size


def _find(flow: Flow, command: Command, written: str) -> Path | None:
    path = find_file(flow.path.parent, written)
    if path and str(path) != os.path.normpath(flow.path.parent / written):
        cause = tr("{written} is read as {found}", written=written, found=path.name)
        flow.notes.append(Problem(command.line, cause, tr("Maestro needs that spelling.")))
    return path


def _missing(command: Command, written: str) -> Problem:
    cause = tr("the file {path} is missing", path=written)
    return Problem(command.line, cause, tr("Its path counts from this file's folder."))
