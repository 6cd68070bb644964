"""What every benchmark offers: tasks that can be set up and judged, and its own figures."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from console_app.benchmarks.results import TaskResult
from console_app.config.files import read_text, require_shallow
from console_app.device.base import Device
from console_app.device.recorded import RecordedScreens
from console_app.errors import BadInput
from console_app.session.results import RunResult
from console_app.session.session import Session
from console_app.store.records import AgentInfo
from tapdeck_agents.agent import Agent
from tapdeck_agents.describe import join_surrogates
from tapdeck_agents.language import tr

ORACLE = "oracle"


@dataclass(frozen=True)
class BenchmarkOptions:
    """How a benchmark is run: by which agents, on which phones, and over which tasks."""

    #: Several are endpoints of one model. Each has a worker.
    agents: tuple[str, ...]
    devices: tuple[str, ...] = ()
    #: Positions from 0; the end is left out.
    start: int = 0
    end: int | None = None
    repeat: int = 1
    #: None is each task's own limit.
    max_steps: int | None = None
    seed: int = 42
    runtime: bool = False
    allow_risky: bool = False
    #: Runs the user's agents and verifiers.
    python: Path | None = None
    #: Whether a model may use memory. It never adds to it.
    memory: bool = False
    #: Exactly these parts of the runtime, and when the model sees the UI tree.
    parts: tuple[str, ...] = ()
    tree: str = ""
    #: The tasks that are wanted, where positions would not do.
    task_ids: tuple[str, ...] = ()
    #: A frozen list, from which the run may not depart.
    frozen: Path | None = None
    #: One of ColorBench's config files.
    config: Path | None = None


_MOST_MENDS = 20


def read_json(path: Path, warnings: list[str] | None = None) -> Any:
    """Given `warnings`, a comma missing at a line's end is put in. They name it, and a guessed encoding."""
    text = read_text(path, warnings).replace("\r\n", "\n").replace("\r", "\n")
    if path.suffix.casefold() != ".json":  # Those were checked as they were read.
        require_shallow(path, text)
    for mends_left in reversed(range(_MOST_MENDS)):
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            before = text[: error.pos].rstrip()
            at_line_end = "\n" in text[len(before) : error.pos] and "','" in error.msg
            if warnings is None or not at_line_end or not mends_left:
                raise BadInput(
                    tr(
                        "{path}, line {line}, is not valid JSON ({error}). Correct it.",
                        path=path,
                        line=error.lineno,
                        error=error.msg,
                    )
                ) from None
            line = before.count("\n") + 1
            warnings.append(
                tr(
                    "{path} lacks a comma at the end of line {line}. It is read as if it had one.",
                    path=path,
                    line=line,
                )
            )
            text = f"{before},{text[len(before) :]}"
        except (RecursionError, ValueError):
            break
    raise BadInput(tr("{path} is nested too deeply, or holds too long a number. Correct it.", path=path))


@dataclass(frozen=True)
class Judgement:
    """A benchmark's verdict on one attempt at a task."""

    #: None if the judge itself failed, which leaves the task broken.
    passed: bool | None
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

    def files(self) -> Sequence[Path]:
        """Its pictures and its judge's code, which only a frozen list takes the time to hash."""
        return ()

    def screens(self, seed: str) -> RecordedScreens | None:
        """A fresh device of its own, or None if it needs a phone."""
        return None

    def oracle(self, screens: RecordedScreens) -> Agent | None:
        """An agent that knows the way."""
        return None

    def briefed(self, agent: Agent) -> Agent:
        """The agent as it takes this task, for one that begins in the middle of a run."""
        return agent

    def notes(self) -> list[str]:
        """What a model must be told besides the instruction, to know the benchmark's rules."""
        return []

    def secret_names(self) -> list[str]:
        """Secrets that its recorded screens name. Nothing is typed there, so they need no value."""
        return []

    async def prepare(self, session: Session) -> None:
        return

    @abstractmethod
    async def judge(self, session: Session, result: RunResult, folder: Path) -> Judgement:
        """Called once, as the agent ends. `folder` is for this attempt's files, and is not made yet."""

    async def clean_up(self, device: Device) -> str:
        """Called after the session, however it ended. Returns what went wrong, which changes no verdict."""
        return ""


class UngatedAgent(ABC):
    """A benchmark's own agent, which drives the phone itself. No rule or person sees its actions first."""

    info: AgentInfo

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """For the results."""

    @abstractmethod
    async def drive(self, session: Session, max_steps: int | None, folder: Path) -> RunResult:
        """Raises EndpointError, or as `Task.prepare` does. `folder` is the one that the judge gets."""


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
        for task in tasks:  # JSON can hold half a character, which no log or report can.
            task.id, task.instruction, task.problem = map(
                join_surrogates, (task.id, task.instruction, task.problem)
            )
            task.groups = {name: join_surrogates(value) for name, value in task.groups.items()}
        #: To be said before it runs.
        self.warnings: list[str] = []
        #: What decides verdicts and is in no task's digest, for a frozen list to hold.
        self.rules: dict[str, str] = {}

    def own_agent(self, name: str) -> UngatedAgent | None:
        """The one that `KIND:name` stands for, or None if it has no agents. It may block and raise."""
        return None

    def figures(self, results: Sequence[TaskResult]) -> dict[str, Any]:
        """Beyond those that every benchmark has. A result that is not `scored` earns nothing."""
        return {}

    def write_files(self, results: Sequence[TaskResult], folder: Path) -> None:
        """Results in the benchmark's own format, written again after each task."""
        return

    def close(self) -> None:
        """End the processes that its tasks have started."""
        return


@dataclass(frozen=True)
class SourceField:
    """One thing that a benchmark is loaded from: an argument of its command, and a field in the window."""

    #: Its key in `Benchmark.source`.
    name: str
    #: `label` and `hint` were marked with `tr_noop`.
    label: str
    metavar: str
    #: "words" are divided by spaces.
    type: Literal["file", "folder", "text", "words"] = "file"
    #: With none, it is given by its position.
    flag: str = ""
    hint: str = ""
    required: bool = True


@dataclass(frozen=True)
class BenchmarkKind:
    """What the command line and the window know of a benchmark. registry.py lists them."""

    name: str
    #: `title` and `about` were marked with `tr_noop`.
    title: str
    about: str
    fields: tuple[SourceField, ...]
    #: Given the fields that were filled in. It blocks, and raises BadInput.
    load: Callable[[Mapping[str, str], BenchmarkOptions], Benchmark]
    needs_phone: bool = False
    #: What to say before it is loaded, where that already runs someone else's code.
    caution: Callable[[Mapping[str, str]], str] | None = None
    seed: int = 42
    #: The names of some of its own agents, if it has any.
    own_agents: str = ""


def given_path(given: Mapping[str, str], name: str) -> Path | None:
    return Path(given[name]).expanduser() if given.get(name) else None


def split_words(text: str) -> list[str]:
    return text.replace(",", " ").replace("，", " ").split()
