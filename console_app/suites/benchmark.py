"""What every benchmark offers the batch: tasks that can be set up and judged, and its own figures."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from console_app.device.recorded import RecordedScreens
from console_app.run.ending import Ending
from console_app.run.session import Session
from console_app.suites.results import Result
from tapdeck_agents.agent import Agent


@dataclass(frozen=True)
class Judgement:
    passed: bool
    why: str = ""
    #: JSON data, kept in the result for `Benchmark.figures`.
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(kw_only=True)
class Task(ABC):
    """`prepare` and `judge` raise BadInput if the task is broken, and CouldNotRun for a passing fault."""

    id: str
    instruction: str
    #: The benchmark's own limit.
    max_steps: int
    #: What the score is split by, such as {"app": "Notes"}.
    groups: dict[str, str] = field(default_factory=dict)
    #: Why it cannot be run, naming the file and the cause.
    problem: str = ""
    #: Whatever else decides its verdict, as text.
    definition: str = ""

    @property
    def digest(self) -> str:
        return hashlib.sha256(ascii((self.instruction, self.definition)).encode()).hexdigest()[:16]

    def screens(self, seed: str) -> RecordedScreens | None:
        """A fresh device of its own, or None if it needs a phone."""
        return None

    def oracle(self, screens: RecordedScreens) -> Agent | None:
        """An agent that knows the way."""
        return None

    def briefed(self, agent: Agent) -> Agent:
        """The agent as it takes this task, for one that begins in the middle of a run."""
        return agent

    async def prepare(self, session: Session) -> None:
        return

    @abstractmethod
    async def judge(self, session: Session, ending: Ending, folder: Path) -> Judgement:
        """Called once, as the agent ends. `folder` is for this attempt's files, and is not made yet."""


class Benchmark:
    """`kind` and `source` are enough to load it again."""

    needs_phone = False
    has_oracle = False
    #: Whether its recorded screens may come with UI trees.
    has_trees = False
    #: Without them, only the oracle can run.
    has_pictures = True

    def __init__(self, kind: str, source: dict[str, Any], tasks: Sequence[Task]) -> None:
        self.kind = kind
        self.source = source
        self.tasks = tasks
        #: To be said before it runs.
        self.warnings: list[str] = []

    def figures(self, results: Sequence[Result]) -> dict[str, Any]:
        """Beyond those that every benchmark has. A result that is not `scored` earns nothing."""
        return {}

    def write_files(self, results: Sequence[Result], folder: Path) -> None:
        """Results in the benchmark's own format, written again after each task."""
        return
