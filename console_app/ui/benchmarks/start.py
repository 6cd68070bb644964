"""The dialog that starts or resumes a run. It stays open until the benchmark has loaded."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMenu, QSpinBox, QWidget

from console_app.benchmarks.base import ORACLE, SourceField
from console_app.benchmarks.subprocesses import cancellable
from console_app.config.profiles import LITERAL
from console_app.device.base import PRACTICE, PRACTICE_NAMES
from console_app.errors import CouldNotRun, TapdeckError
from console_app.runner.evaluation import Batch
from console_app.session.agents import agent_names
from console_app.ui.benchmarks.plan import KINDS, BenchmarkPlan
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.dialogs.questions import choose_file, confirm
from console_app.ui.dialogs.runtime_choice import RuntimeChoice
from console_app.ui.state.batches import Batches
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, Choice, MenuButton, add_item
from console_app.ui.widgets.layout import STRETCH, LayoutItem, column, named, row, scrolling, surface
from console_app.ui.widgets.text import Label
from tapdeck_agents.language import tr

_LABELS = 130
_MOST = 1_000_000
#: In the list of agents. No profile has such a name.
_FILE, _OWN = "", ":"
_NUMBERS = ("start", "end", "repeat", "max_steps", "seed")
_SWITCHES = ("review", "memory", "allow_risky")
_TEXTS = ("python", "config", "task_ids", "frozen")


class Ticks(MenuButton):
    """A menu from which several things are ticked."""

    def __init__(self, name: str, offered: Callable[[], Mapping[str, str]]) -> None:
        """`offered` gives the words for each."""
        super().__init__(name, self._list)
        self._offered = offered
        self._ticked: list[str] = []

    @property
    def ticked(self) -> list[str]:
        return [key for key in self._ticked if key in self._offered()]

    def tick(self, keys: Iterable[str]) -> None:
        self._ticked = list(keys)
        self.set_text(", ".join(self._offered()[key] for key in self.ticked) or tr("None", "ticked"))
        self.updateGeometry()

    def _list(self, menu: QMenu) -> None:
        for key, words in self._offered().items():
            others, on = [other for other in self.ticked if other != key], key in self.ticked
            add_item(menu, words, partial(self.tick, others if on else [*others, key]), checked=on)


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
        self._kind = KINDS[plan.kind]
        self.kinds = Choice([tr(kind.title) for kind in KINDS.values()], boxed=True)
        self.kinds.setEnabled(folder is None)
        self.about = Label(tone="neutral", wrap=True)
        self.fields: dict[str, QLineEdit] = {}
        #: The line of each field, by its name.
        self._lines: dict[str, QWidget] = {}
        sources = [self._source(field) for kind in KINDS.values() for field in kind.fields]
        self.agent = QComboBox()
        self.phones = Ticks(tr("Phones"), self._phones)
        self.endpoints = Ticks(tr("More endpoints"), self._endpoints)
        self.freeze = Button(tr("Freeze…"), lambda: self._work(self._freeze))
        self.freeze.setToolTip(tr("Save the chosen tasks with their hash, so that later runs cannot differ"))
        self.start = named(tr("First task, from 0"), QSpinBox(maximum=_MOST))
        self.end = named(tr("Stop before"), QSpinBox(maximum=_MOST))
        self.repeat = named(tr("Rounds"), QSpinBox(minimum=1, maximum=1000))
        self.max_steps = named(tr("Most steps"), QSpinBox(maximum=10_000))
        self.seed = named(tr("Seed"), QSpinBox(minimum=-(2**31), maximum=2**31 - 1))
        self.end.setSpecialValueText(tr("The end"))
        self.max_steps.setSpecialValueText(tr("The task's own"))
        boxes = [getattr(self, name) for name in _NUMBERS]
        self.runtime = RuntimeChoice(_LABELS)
        self.memory = QCheckBox(tr("Let the model use memory"))
        self.allow_risky = QCheckBox(tr("Allow risky actions on the phone without asking"))
        self.review = QCheckBox(tr("Review each step. A task that you correct counts as assisted"))
        every = tr("All files (*)")
        content = column(
            *sources,
            self._field("config", tr("Config"), tr("Optional: one of ColorBench's config files"), every),
            self._line("agents", tr("Agent"), (self.agent, 1)),
            self._field("agent", tr("Agent's file"), "agent.py", tr("Python files (*.py)")),
            self._field("own_agent", tr("Agent's name"), "", None),
            self._line("endpoints", tr("More endpoints"), self.endpoints, STRETCH),
            self._line("phones", tr("Phones"), self.phones, STRETCH),
            self._field("python", "Python", tr("Optional: runs your agent and the benchmark's code"), every),
            self._field("task_ids", tr("Task ids"), tr("Optional: only these, divided by commas"), None),
            self._field(
                "frozen",
                tr("Frozen list"),
                tr("Optional: run exactly its tasks"),
                tr("JSON files (*.json)"),
                self.freeze,
            ),
            row(*((column(Label(b.accessibleName(), "neutral", size=12), b, gap=4), 1) for b in boxes)),
            2,
            self.runtime,
            *(getattr(self, name) for name in _SWITCHES),
            STRETCH,
            margins=(0, 0, 8, 0),
        )
        self.fill(row(self.kinds, STRETCH), self.about, (scrolling(surface("", content)), 1))
        self.resize(820, min(800, parent.window().height() - 40))
        self._show(plan)
        self.ok.setFocus()
        self.kinds.chosen.connect(self._change_kind)
        self.agent.currentIndexChanged.connect(self._arrange)
        self.rejected.connect(lambda: self._loading.cancel() if self._loading else None)

    def submit(self) -> None:
        self._work(self._run)

    def _work(self, work: Callable[[BenchmarkPlan], Awaitable[None]]) -> None:
        async def guarded(plan: BenchmarkPlan) -> None:
            try:
                plan.check_source()
                await work(plan)
            except Exception as error:
                self.notice.set(str(error), "bad")
                if not isinstance(error, TapdeckError):
                    self._set_busy(False)
                    raise
            self._set_busy(False)

        self._set_busy(True)
        self._loading = self._tasks.start(guarded(self._plan()))

    def _set_busy(self, busy: bool) -> None:
        for button in (self.ok, self.freeze):
            button.setEnabled(not busy)

    async def _run(self, plan: BenchmarkPlan) -> None:
        plan.check_agent()
        if await self._may_load(plan):
            batch = await cancellable(partial(plan.batch, self._preferences.settings, self._folder))
            if self._batches.runs.active:
                raise CouldNotRun(tr("A run is going on. Stop it first."))
            self._begin(batch, plan)
            self.accept()

    async def _freeze(self, plan: BenchmarkPlan) -> None:
        start, kinds = Path.home() / f"{plan.kind}-frozen.json", tr("JSON files (*.json)")
        path = await choose_file(self, tr("Frozen list"), start, kinds, save=True)
        if path and await self._may_load(plan):
            frozen = await cancellable(partial(plan.freeze, path))
            self.fields["frozen"].setText(str(path))
            self.fields["task_ids"].clear()
            for box in (self.start, self.end):
                box.setValue(0)
            words = tr(
                "Tasks frozen: {n}. The list's hash is {hash}.", n=len(frozen.tasks), hash=frozen.sha256[:12]
            )
            self.notice.set(words, "hand")

    async def _may_load(self, plan: BenchmarkPlan) -> bool:
        caution = plan.benchmark.caution
        if caution and not await confirm(
            self, tr("Run this benchmark's code?"), caution(plan.source), tr("Execute and run")
        ):
            return False
        self.notice.set(tr("Loading the benchmark…"), "hand")
        return True

    def _phones(self) -> dict[str, str]:
        phones = self._batches.phones
        offered = {phone.serial: f"{phone.name} ({phone.serial})" for phone in phones.attached}
        offered |= {} if phones.recorded or phones.serial in offered else {phones.serial: phones.name}
        return offered | {PRACTICE: tr(PRACTICE_NAMES[PRACTICE])}

    def _endpoints(self) -> dict[str, str]:
        models = [name for name in agent_names(self._preferences.settings) if name != LITERAL]
        chosen = self.agent.currentData()
        return {name: name for name in models if name != chosen and chosen in models}

    def _source(self, field: SourceField) -> QWidget:
        kinds = {"file": tr("All files (*)"), "folder": ""}.get(field.type)
        return self._field(field.name, tr(field.label), field.hint and tr(field.hint), kinds)

    def _field(self, name: str, label: str, hint: str, kinds: str | None, *beside: QWidget) -> QWidget:
        """`kinds` is as for `choose_file`, or None for what is no path."""
        assert name not in self.fields
        edit = self.fields[name] = named(label, QLineEdit(placeholderText=hint))

        async def browse() -> None:
            if path := await choose_file(self, label, Path(edit.text() or Path.home()), kinds or ""):
                edit.setText(str(path))

        buttons = [] if kinds is None else [Button(tr("Browse…"), lambda: self._tasks.start(browse()))]
        return self._line(name, label, (edit, 1), *buttons, *beside)

    def _line(self, name: str, label: str, *items: LayoutItem) -> QWidget:
        layout = form((label, row(*items)), label_width=_LABELS)
        layout.setContentsMargins(0, 0, 0, 0)
        self._lines[name] = surface("", layout)
        return self._lines[name]

    def _show(self, plan: BenchmarkPlan) -> None:
        self.kinds.set_current(list(KINDS).index(plan.kind))
        texts = plan.source | {name: getattr(plan, name) for name in _TEXTS}
        agent = plan.agent or self._batches.runs.agent
        if agent.lower().endswith(".py"):
            texts["agent"], agent = agent, _FILE
        elif self._kind.own_agents and agent.lower().startswith(plan.kind + _OWN):
            texts["own_agent"], agent = agent.partition(_OWN)[2], _OWN
        for name, edit in self.fields.items():
            edit.setText(texts.get(name, ""))
        self._list_agents(agent)
        self.endpoints.tick(plan.endpoints)
        phones, offered = self._batches.phones, self._phones()
        earlier = [serial for serial in plan.devices if serial in offered]
        self.phones.tick(earlier or [PRACTICE if phones.recorded else phones.serial])
        for name in _NUMBERS:
            box, value = getattr(self, name), getattr(plan, name)
            box.setValue(max(box.minimum(), min(box.maximum(), self._kind.seed if value is None else value)))
        self.runtime.show_choice(plan.runtime, plan.parts, plan.tree)
        for name in _SWITCHES:
            getattr(self, name).setChecked(getattr(plan, name))
        self._arrange()

    def _list_agents(self, chosen: str) -> None:
        words = {LITERAL: tr("Literal agent (not a model)"), ORACLE: tr("Oracle (knows the way)")}
        self.agent.clear()
        self.agent.setAccessibleName(tr("Agent"))
        for name in (*agent_names(self._preferences.settings), ORACLE):
            self.agent.addItem(words.get(name, name), name)
        self.agent.addItem(tr("A Python file…"), _FILE)
        if self._kind.own_agents:
            self.agent.addItem(tr("One of the benchmark's own agents…"), _OWN)
        self.agent.setCurrentIndex(max(0, self.agent.findData(chosen)))

    def _change_kind(self, number: int) -> None:
        earlier, self._kind = self._kind, list(KINDS.values())[number]
        if self.seed.value() == earlier.seed:
            self.seed.setValue(self._kind.seed)
        self._list_agents(self.agent.currentData())
        self._arrange()

    def _arrange(self) -> None:
        kind, agent = self._kind, self.agent.currentData()
        self.about.set(tr(kind.about))
        self.fields["own_agent"].setPlaceholderText(kind.own_agents)
        self.endpoints.tick(self.endpoints.ticked)
        shown = {field.name: one is kind for one in KINDS.values() for field in one.fields} | {
            "config": kind.name == "graph" or agent == _FILE,
            "agent": agent == _FILE,
            "own_agent": agent == _OWN,
            "endpoints": bool(self._endpoints()),
            "phones": kind.needs_phone and kind.name != PRACTICE,
        }
        for name, visible in shown.items():
            self._lines[name].setVisible(visible)
        self.allow_risky.setVisible(kind.needs_phone)

    def _plan(self) -> BenchmarkPlan:
        # Windows' "Copy as path" adds the quotes.
        typed = {name: edit.text().strip().strip('"') for name, edit in self.fields.items()}
        kind, agent = self._kind, self.agent.currentData()
        numbers: dict[str, Any] = {name: getattr(self, name).value() for name in _NUMBERS}
        switches: dict[str, Any] = {
            n: getattr(self, n).isChecked() and not getattr(self, n).isHidden() for n in _SWITCHES
        }
        texts: dict[str, Any] = {name: "" if self._lines[name].isHidden() else typed[name] for name in _TEXTS}
        runtime, parts, tree = self.runtime.choice()
        return BenchmarkPlan(
            kind=kind.name,
            source={name: text for name, text in typed.items() if text},
            agent={_FILE: typed["agent"], _OWN: kind.name + _OWN + typed["own_agent"]}.get(agent, agent),
            endpoints=self.endpoints.ticked,
            runtime=runtime,
            parts=parts,
            tree=tree,
            devices=[PRACTICE] if kind.name == PRACTICE else self.phones.ticked,
            **(numbers | switches | texts),
        )
