"""The dialog that starts or resumes a run. It stays open until the benchmark has loaded."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ValidationError
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from console_app.benchmarks.appsim.tasks import AppSim, caution
from console_app.benchmarks.base import ORACLE, Benchmark, BenchmarkOptions
from console_app.benchmarks.colorbench.tasks import ScreenGraph
from console_app.benchmarks.contest.cases import ContestBenchmark
from console_app.benchmarks.subprocesses import cancellable
from console_app.benchmarks.tasklist.tasks import TaskList
from console_app.config.profiles import LITERAL
from console_app.config.settings import Settings
from console_app.device.base import PRACTICE
from console_app.errors import BadInput, CouldNotRun, TapdeckError
from console_app.runner.evaluation import Batch
from console_app.session.agents import agent_names
from console_app.ui.benchmarks.past_runs import KINDS, PastRun
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.dialogs.questions import choose_file, confirm
from console_app.ui.dialogs.runtime_choice import RuntimeChoice
from console_app.ui.state.batches import Batches
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, Choice
from console_app.ui.widgets.layout import STRETCH, column, named, row, scrolling, surface
from console_app.ui.widgets.text import Label
from tapdeck_agents.language import tr, tr_noop

BenchmarkKind = Literal["practice", "tasks", "contest", "graph", "appsim"]
_NEEDED = {
    "tasks": {"file": tr_noop("Choose the task file.")},
    "contest": {"folder": tr_noop("Choose the folder of the contest's cases.")},
    "graph": {"graph": tr_noop("Choose the graph's file."), "tasks": tr_noop("Choose the task file.")},
    "appsim": {"checkout": tr_noop("Choose the AppSim checkout."), "apps": tr_noop("Name the apps to run.")},
}


class BenchmarkPlan(BaseModel):
    """What the operator asks to run, or what a past run asked."""

    kind: BenchmarkKind = "practice"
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
    parts: tuple[str, ...] = ()
    tree: str = ""
    allow_risky: bool = False
    memory: bool = False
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
        options = BenchmarkOptions(
            (self.agent,), (serial,) if benchmark.needs_phone else (), self.start, self.end or None,
            self.repeat, self.max_steps or None, self.seed, self.runtime, self.allow_risky, python,
            self.memory, self.parts, self.tree,
        )  # fmt: skip
        return Batch(benchmark, options, settings, folder)

    def _load(self, python: Path | None) -> Benchmark:
        given = self.source

        def path(name: str) -> Path:
            return Path(given[name]).expanduser()

        if self.kind == "contest":
            return ContestBenchmark(path("folder"))
        if self.kind == "graph":
            images = _path(given.get("images", ""))
            return ScreenGraph(path("graph"), path("tasks"), images, given.get("root") or None)
        if self.kind == "appsim":
            apps = given.get("apps", "").replace(",", " ").replace("，", " ").split()
            return AppSim(path("checkout"), apps, python)
        return TaskList(Path("practice") if self.kind == "practice" else path("file"), python)


def plan_of(run: PastRun) -> BenchmarkPlan:
    setup, asked = run.manifest.setup, run.manifest.options
    try:
        source = {n: " ".join(v) if isinstance(v, list) else str(v or "") for n, v in setup["source"].items()}
        return BenchmarkPlan(
            kind="practice" if source.get("file") == "practice" else setup["benchmark"],
            source=source,
            agent=asked["agents"][0],
            python=asked["python"] or "",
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


_KINDS: tuple[BenchmarkKind, ...] = get_args(BenchmarkKind)
_ABOUT = {
    "practice": tr_noop("The tasks that come with Tapdeck, on the simulated practice phone."),
    "tasks": tr_noop("Your own tasks, on {phone}. Their verifiers run as code on this computer."),
    "contest": tr_noop("Folders of screenshots, each with a ref.json. No phone is needed."),
    "graph": tr_noop("A graph of recorded screens, such as ColorBench's. No phone is needed."),
    "appsim": tr_noop("The tasks of an AppSim checkout, on {phone}, which must have its apps."),
}
_LABELS = 130
_MOST = 1_000_000


class StartDialog(Dialog):
    """Starts or resumes a benchmark run."""

    def __init__(
        self,
        parent: QWidget,
        batches: Batches,
        preferences: Preferences,
        tasks: Tasks,
        begin: Callable[[Batch, BenchmarkPlan], None],
        plan: BenchmarkPlan,
        folder: Path | None = None,
    ) -> None:
        """With a `folder`, the run in it is resumed."""
        super().__init__(
            parent,
            tr("Resume the run") if folder else tr("Run a benchmark"),
            tr("Resume") if folder else tr("Run", "verb"),
        )
        self._batches = batches
        self._preferences = preferences
        self._tasks = tasks
        self._begin = begin
        self._folder = folder
        self._loading: asyncio.Task[None] | None = None
        self.kinds = Choice([tr(KINDS[kind]) for kind in _KINDS], boxed=True)
        self.kinds.setEnabled(folder is None)
        self.about = Label(tone="neutral", wrap=True)
        self.fields: dict[str, QLineEdit] = {}
        json = tr("JSON files (*.json)")
        self._pages = {
            "tasks": [self._field("file", tr("Task file"), "", tr("All files (*)"))],
            "contest": [self._field("folder", tr("Folder of cases"), "", "")],
            "graph": [
                self._field("graph", tr("Graph"), "graph.json", json),
                self._field("tasks", tr("Tasks"), "tasks.json", json),
                self._field("images", tr("Pictures"), tr("Beside the graph"), ""),
                self._field("root", tr("First screen"), tr("Found from the graph"), None),
            ],
            "appsim": [
                self._field("checkout", tr("Checkout"), "", ""),
                self._field("apps", tr("Apps"), tr("Names such as WECHAT, ZOOM"), None),
            ],
        }
        self.agent = QComboBox()
        for name in (*agent_names(preferences.settings), ORACLE):
            words = {LITERAL: tr("Literal agent (not a model)"), ORACLE: tr("Oracle (knows the way)")}
            self.agent.addItem(words.get(name, name), name)
        self.agent.addItem(tr("A Python file…"), "")
        self._agent_file = self._field("agent", tr("Agent's file"), "agent.py", tr("Python files (*.py)"))
        python = self._field(
            "python", "Python", tr("Optional: runs your agent and verifiers"), tr("All files (*)")
        )
        self.start = named(tr("First task, from 0"), QSpinBox(maximum=_MOST))
        self.end = named(tr("Stop before"), QSpinBox(maximum=_MOST))
        self.repeat = named(tr("Rounds"), QSpinBox(minimum=1, maximum=1000))
        self.max_steps = named(tr("Most steps"), QSpinBox(maximum=10_000))
        self.seed = named(tr("Seed"), QSpinBox(minimum=-(2**31), maximum=2**31 - 1))
        self.end.setSpecialValueText(tr("The end"))
        self.max_steps.setSpecialValueText(tr("The task's own"))
        self._numbers = ("start", "end", "repeat", "max_steps", "seed")
        boxes = [getattr(self, name) for name in self._numbers]
        numbers = row(*((column(Label(b.accessibleName(), "neutral", size=12), b, gap=4), 1) for b in boxes))
        self.runtime = RuntimeChoice(_LABELS)
        self.memory = QCheckBox(tr("Let the model use memory"))
        self.allow_risky = QCheckBox(tr("Allow risky actions on the phone without asking"))
        self.review = QCheckBox(tr("Review each step. A task that you correct counts as assisted"))
        content = column(
            *(field for page in self._pages.values() for field in page),
            form((tr("Agent"), self.agent), label_width=_LABELS),
            self._agent_file,
            python,
            numbers,
            2,
            self.runtime,
            self.review,
            self.memory,
            self.allow_risky,
            STRETCH,
            margins=(0, 0, 8, 0),
        )
        self.fill(row(self.kinds, STRETCH), self.about, (scrolling(surface("", content)), 1))
        self.resize(720, min(560, parent.window().height() - 40))
        self._show(plan)
        self.ok.setFocus()
        self.kinds.chosen.connect(self._arrange)
        self.agent.currentIndexChanged.connect(self._arrange)
        self.rejected.connect(lambda: self._loading.cancel() if self._loading else None)

    def submit(self) -> None:
        self.ok.setEnabled(False)
        self._loading = self._tasks.start(self._load(self._plan()))

    async def _load(self, plan: BenchmarkPlan) -> None:
        phones = self._batches.phones
        serial = PRACTICE if plan.kind == "practice" or phones.recorded else phones.serial
        try:
            plan.check()
            if plan.kind == "appsim" and not await self._trusts(plan.source["checkout"]):
                self.ok.setEnabled(True)
                return
            self.notice.set(tr("Loading the benchmark…"), "hand")
            batch = await cancellable(partial(plan.batch, serial, self._preferences.settings, self._folder))
            if self._batches.runs.active:
                raise CouldNotRun(tr("A run is going on. Stop it first."))
            self._begin(batch, plan)
        except Exception as error:
            self.ok.setEnabled(True)
            self.notice.set(str(error), "bad")
            if not isinstance(error, TapdeckError):
                raise
        else:
            self.accept()

    async def _trusts(self, checkout: str) -> bool:
        detail = caution(Path(checkout))
        return await confirm(self, tr("Do you trust this checkout?"), detail, tr("Execute and run"))

    def _phone(self) -> str:
        phones = self._batches.phones
        return tr("Practice phone") if phones.recorded else phones.name

    def _field(self, name: str, label: str, hint: str, kinds: str | None) -> QWidget:
        """`kinds` is as for `choose_file`, or None for what is no path."""
        edit = self.fields[name] = named(label, QLineEdit(placeholderText=hint))

        async def browse(kinds: str) -> None:
            if path := await choose_file(self, label, Path(edit.text() or Path.home()), kinds):
                edit.setText(str(path))

        line = row((edit, 1))
        if kinds is not None:
            line.addWidget(Button(tr("Browse…"), lambda: self._tasks.start(browse(kinds))))
        layout = form((label, line), label_width=_LABELS)
        layout.setContentsMargins(0, 0, 0, 0)
        return surface("", layout)

    def _show(self, plan: BenchmarkPlan) -> None:
        self.kinds.set_current(_KINDS.index(plan.kind))
        own = plan.agent.lower().endswith(".py")
        for name, edit in self.fields.items():
            given = {"python": plan.python, "agent": plan.agent if own else ""}
            edit.setText((plan.source | given).get(name, ""))
        self.agent.setCurrentIndex(
            max(0, self.agent.findData("" if own else plan.agent or self._batches.runs.agent))
        )
        for name in self._numbers:
            box = getattr(self, name)
            box.setValue(max(box.minimum(), min(box.maximum(), getattr(plan, name))))
        self.runtime.show_choice(plan.runtime, plan.parts, plan.tree)
        for name in ("memory", "allow_risky", "review"):
            getattr(self, name).setChecked(getattr(plan, name))
        self._arrange()

    def _arrange(self) -> None:
        kind = _KINDS[self.kinds.current]
        self.about.set(tr(_ABOUT[kind], phone=self._phone()))
        for name, page in self._pages.items():
            for field in page:
                field.setVisible(name == kind)
        self._agent_file.setVisible(not self.agent.currentData())
        self.allow_risky.setVisible(kind not in ("contest", "graph"))

    def _plan(self) -> BenchmarkPlan:
        runtime, parts, tree = self.runtime.choice()
        # Windows' "Copy as path" adds the quotes.
        typed = {name: edit.text().strip().strip('"') for name, edit in self.fields.items()}
        file, python = typed.pop("agent"), typed.pop("python")
        return BenchmarkPlan(
            kind=_KINDS[self.kinds.current],
            source={name: text for name, text in typed.items() if text},
            agent=self.agent.currentData() or file,
            python=python,
            runtime=runtime,
            parts=parts,
            tree=tree,
            memory=self.memory.isChecked(),
            allow_risky=self.allow_risky.isChecked() and not self.allow_risky.isHidden(),
            review=self.review.isChecked(),
            **{name: getattr(self, name).value() for name in self._numbers},
        )
