"""A run's folder: what was run, each result as it comes, and a log. docs/benchmarks.md has the format."""

import contextlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from console_app.config.files import read_text, refuse_newer, unwritable, write_atomic
from console_app.errors import BadInput
from console_app.store.records import timestamp
from tapdeck_agents.language import tr

VERSION = 1
#: "fault" is the phone's or the endpoint's, and "broken" the task's own files.
TaskOutcome = Literal["passed", "failed", "fault", "broken"]
#: The reason of a fault in which the endpoint turned this task's request away, as a content filter does.
REFUSED = "refused"
#: A judge may leave a picture of this name in its attempt's folder, to show what went wrong.
DRAWING = "miss.jpg"


@dataclass
class TaskResult:
    """How one round of one task came out. It is a line of results.jsonl."""

    task: str
    #: Which round of --repeat, from 1.
    round: int
    instruction: str
    outcome: TaskOutcome
    message: str = ""
    #: A person edited, rejected, hinted or acted.
    assisted: bool = False
    groups: dict[str, str] = field(default_factory=dict)
    session: str | None = None
    #: How the agent's run ended.
    reason: str = ""
    agent: str = ""
    #: The base URL of the model, with no password or query.
    endpoint: str = ""
    device: str = ""
    attempts: int = 1
    steps: int = 0
    #: How many of those came from memory.
    remembered: int = 0
    seconds: float = 0.0
    model_calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float | None = None
    currency: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    #: Of the task as it then was.
    digest: str = ""
    #: What the requests for an action really held.
    sent: dict[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, int]:
        return self.task, self.round

    @property
    def scored(self) -> bool:
        """The agent alone brought it to a verdict."""
        return self.outcome in ("passed", "failed") and not self.assisted

    @property
    def won(self) -> bool:
        return self.scored and self.outcome == "passed"


@dataclass
class Manifest:
    """What a benchmark run was, and its figures. It is run.json."""

    format: int
    started_at: str
    #: Everything that shapes a score. A run is resumed only with the same.
    setup: dict[str, Any]
    versions: dict[str, str]
    #: The flags as last given.
    options: dict[str, Any] = field(default_factory=dict)
    #: As of the last result.
    summary: dict[str, Any] = field(default_factory=dict)
    #: The sum of the results' own.
    sent: dict[str, Any] = field(default_factory=dict)
    #: Tasks that have an attempt with no verdict, and that the benchmark no longer holds.
    dropped: list[str] = field(default_factory=list)


class RunFolder:
    """The folder of one benchmark run."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def begun(self) -> bool:
        return (self.path / "run.json").exists()

    def manifest(self) -> Manifest:
        path = self.path / "run.json"
        if not self.begun:
            raise BadInput(
                tr("{path} holds no benchmark run. Give a folder with a run.json.", path=self.path)
            )
        try:
            refuse_newer(path, json.loads(text := read_text(path)), "format", VERSION)
            return TypeAdapter(Manifest).validate_json(text)
        except ValueError:
            raise BadInput(tr("{path} is damaged. Restore it, or use another folder.", path=path)) from None

    def save(self, manifest: Manifest) -> None:
        text = json.dumps(vars(manifest), ensure_ascii=False, indent=1)
        write_atomic(self.path / "run.json", text.encode(errors="replace"), private=False)

    def results(self) -> list[TaskResult]:
        """The last attempt of each task and round."""
        dropped = self.manifest().dropped
        return list({result.key: result for result in self.attempts() if result.task not in dropped}.values())

    def attempts(self) -> list[TaskResult]:
        """A line that a crash cut short is no result, so its task is run again."""
        path, found, reader = self.path / "results.jsonl", [], TypeAdapter(TaskResult)
        for line in read_text(path).split("\n") if path.exists() else ():
            with contextlib.suppress(ValidationError):
                found.append(reader.validate_json(line))
        return found

    def drawing(self, result: TaskResult) -> Path | None:
        path = self.path / "tasks" / (result.session or "") / DRAWING
        return path if (result.session or "").isalnum() and path.is_file() else None

    def add(self, result: TaskResult) -> None:
        self._append("results.jsonl", json.dumps(vars(result)))

    def log(self, text: str) -> None:
        self._append("run.log", f"{timestamp()} {' '.join(text.split())}")

    def _append(self, name: str, line: str) -> None:
        try:
            with (self.path / name).open("a+b") as file:
                file.seek(max(0, file.tell() - 1))
                ended = file.read(1) in (b"", b"\n")
                file.write((b"" if ended else b"\n") + line.encode(errors="replace") + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise unwritable(self.path / name, error) from error
