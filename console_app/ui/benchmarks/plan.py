"""What the operator asks to run, or a past run asked, which fills in the dialog for resuming."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from console_app.config.settings import Settings
from console_app.errors import BadInput
from console_app.suites.appsim.tasks import AppSim
from console_app.suites.batch import Batch
from console_app.suites.benchmark import Benchmark
from console_app.suites.contest.cases import Contest
from console_app.suites.graph.tasks import ScreenGraph
from console_app.suites.options import Options
from console_app.suites.tasklist.tasks import TaskList
from console_app.ui.benchmarks.past import PastRun
from tapdeck_agents.language import later, tr

Kind = Literal["practice", "tasks", "contest", "graph", "appsim"]
_NEEDED = {
    "tasks": {"file": later("Choose the task file.")},
    "contest": {"folder": later("Choose the folder of the contest's cases.")},
    "graph": {"graph": later("Choose the graph's file."), "tasks": later("Choose the task file.")},
    "appsim": {"checkout": later("Choose the AppSim checkout."), "apps": later("Name the apps to run.")},
}


class Plan(BaseModel):
    kind: Kind = "practice"
    #: The benchmark's own fields, as they were typed.
    source: dict[str, str] = {}
    agent: str = ""
    python: str = ""
    start: int = 0
    end: int = 0
    repeat: int = 1
    max_steps: int = 0
    seed: int = 42
    runtime: bool = False
    allow_risky: bool = False
    review: bool = False

    def check(self) -> None:
        for name, words in _NEEDED.get(self.kind, {}).items():
            if not self.source.get(name):
                raise BadInput(tr(words))
        if not self.agent:
            raise BadInput(tr("Choose the agent's .py file."))

    def batch(self, serial: str, settings: Settings, folder: Path | None) -> Batch:
        """Blocks, and for AppSim executes the checkout's code."""
        python = _path(self.python)
        benchmark = self._load(python)
        options = Options(
            (self.agent,), (serial,) if benchmark.needs_phone else (), self.start, self.end or None,
            self.repeat, self.max_steps or None, self.seed, self.runtime, self.allow_risky, python,
        )  # fmt: skip
        return Batch(benchmark, options, settings, folder)

    def _load(self, python: Path | None) -> Benchmark:
        given = self.source

        def path(name: str) -> Path:
            return Path(given[name]).expanduser()

        if self.kind == "contest":
            return Contest(path("folder"))
        if self.kind == "graph":
            images = _path(given.get("images", ""))
            return ScreenGraph(path("graph"), path("tasks"), images, given.get("root") or None)
        if self.kind == "appsim":
            apps = given.get("apps", "").replace(",", " ").replace("，", " ").split()
            return AppSim(path("checkout"), apps, python)
        return TaskList(Path("practice") if self.kind == "practice" else path("file"), python)


def plan_of(run: PastRun) -> Plan:
    setup, asked = run.manifest.setup, run.manifest.options
    try:
        source = {n: " ".join(v) if isinstance(v, list) else str(v or "") for n, v in setup["source"].items()}
        return Plan(
            kind="practice" if source.get("file") == "practice" else setup["benchmark"],
            source=source,
            agent=asked["agents"][0],
            python=asked["python"] or "",
            start=asked["start"],
            end=asked["end"] or 0,
            repeat=asked["repeat"],
            max_steps=setup["max_steps"] or 0,
            seed=setup["seed"],
            runtime=bool(setup["agent"].get("runtime")),
            allow_risky=asked["allow_risky"],
        )
    except (LookupError, AttributeError, TypeError, ValidationError):
        raise BadInput(
            tr("{path} is damaged. Restore it, or use another folder.", path=run.path / "run.json")
        ) from None


def _path(text: str) -> Path | None:
    return Path(text).expanduser() if text else None
