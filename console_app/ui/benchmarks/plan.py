"""What the operator asks to run, or what a past run asked."""

from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from console_app.benchmarks.base import BenchmarkKind, BenchmarkOptions
from console_app.benchmarks.frozen import FrozenList, freeze
from console_app.benchmarks.registry import BENCHMARKS
from console_app.config.settings import Settings
from console_app.device.base import PRACTICE
from console_app.errors import BadInput
from console_app.runner.evaluation import Batch
from console_app.ui.benchmarks.past_runs import PastRun
from tapdeck_agents.language import tr, tr_noop

_LISTS = BENCHMARKS["tasks"]
#: The registry, after a shortcut to `tapdeck eval tasks practice --device practice`.
KINDS: dict[str, BenchmarkKind] = {
    PRACTICE: replace(
        _LISTS,
        name=PRACTICE,
        title=tr_noop("Practice tasks"),
        about=tr_noop("The tasks that come with Tapdeck, on the simulated practice phone."),
        fields=(),
        load=lambda _, options: _LISTS.load({"file": PRACTICE}, options),
    ),
    **BENCHMARKS,
}


class BenchmarkPlan(BaseModel):
    """The start dialog's fields."""

    kind: str = PRACTICE
    #: The benchmark's own fields, as they were typed.
    source: dict[str, str] = {}
    agent: str = ""
    #: Further profiles that serve the same model.
    endpoints: list[str] = []
    devices: list[str] = []
    python: str = ""
    config: str = ""
    task_ids: str = ""
    frozen: str = ""
    start: int = 0
    end: int = 0
    repeat: int = 1
    max_steps: int = 0
    #: None is the benchmark's usual one.
    seed: int | None = None
    runtime: bool = False
    parts: tuple[str, ...] = ()
    tree: str = ""
    allow_risky: bool = False
    memory: bool = False
    review: bool = False

    @property
    def benchmark(self) -> BenchmarkKind:
        return KINDS[self.kind]

    def check_source(self) -> None:
        for field in self.benchmark.fields:
            if field.required and not self.source.get(field.name):
                raise BadInput(tr("Fill in the field “{name}”.", name=tr(field.label)))

    def check_agent(self) -> None:
        if not self.agent:
            raise BadInput(tr("Choose the agent's .py file."))
        if self.benchmark.needs_phone and not self.devices:
            raise BadInput(tr("Choose at least one phone."))
        if self.review and self.agent.startswith(f"{self.kind}:"):
            raise BadInput(
                tr(
                    "{name} drives the phone itself, so no risk rule or review applies to it.",
                    name=self.agent,
                )
            )

    def batch(self, settings: Settings, folder: Path | None) -> Batch:
        """Blocks, and may execute the benchmark's code."""
        options = self._options()
        return Batch(self.benchmark.load(self.source, options), options, settings, folder)

    def freeze(self, path: Path) -> FrozenList:
        """Blocks, and may execute the benchmark's code."""
        options = replace(self._options(), frozen=None)
        return freeze(self.benchmark.load(self.source, options), options, path)

    def _options(self) -> BenchmarkOptions:
        kind = self.benchmark
        return BenchmarkOptions(
            agents=(self.agent, *self.endpoints),
            devices=tuple(self.devices) if kind.needs_phone else (),
            start=self.start,
            end=self.end or None,
            repeat=self.repeat,
            max_steps=self.max_steps or None,
            seed=kind.seed if self.seed is None else self.seed,
            runtime=self.runtime,
            parts=self.parts,
            tree=self.tree,
            allow_risky=self.allow_risky,
            python=_path(self.python),
            memory=self.memory,
            task_ids=(self.task_ids,) if self.task_ids else (),
            frozen=_path(self.frozen),
            config=_path(self.config),
        )


def plan_of(run: PastRun) -> BenchmarkPlan:
    setup, asked = run.manifest.setup, run.manifest.options
    try:
        source = {n: " ".join(v) if isinstance(v, list) else str(v or "") for n, v in setup["source"].items()}
        return BenchmarkPlan(
            kind=PRACTICE if source.get("file") == PRACTICE else KINDS[setup["benchmark"]].name,
            source=source,
            agent=asked["agents"][0],
            endpoints=asked["agents"][1:],
            devices=asked["devices"],
            python=asked["python"] or "",
            config=asked.get("config") or "",
            task_ids=", ".join(asked.get("task_ids", ())),
            frozen=asked.get("frozen") or "",
            start=asked["start"],
            end=asked["end"] or 0,
            repeat=asked["repeat"],
            max_steps=setup["max_steps"] or 0,
            seed=setup["seed"],
            runtime=bool(asked.get("runtime")),
            parts=tuple(asked.get("parts", ())),
            tree=asked.get("tree", ""),
            allow_risky=asked["allow_risky"],
            memory=asked.get("memory", False),
        )
    except (LookupError, AttributeError, TypeError, ValidationError):
        raise BadInput(
            tr("{path} is damaged. Restore it, or use another folder.", path=run.path / "run.json")
        ) from None


def _path(text: str) -> Path | None:
    return Path(text).expanduser() if text else None
