"""A screen graph's tasks as a benchmark, with ColorBench's figures."""

import hashlib
import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from console_app.benchmarks.base import (
    Benchmark,
    BenchmarkKind,
    BenchmarkOptions,
    Judgement,
    SourceField,
    Task,
    given_path,
    read_json,
)
from console_app.benchmarks.colorbench.config import read_config
from console_app.benchmarks.colorbench.graph import (
    PICTURE_FOLDERS,
    Graph,
    Hop,
    Milestone,
    Routes,
    read_graph,
    read_milestones,
)
from console_app.benchmarks.colorbench.trajectories import in_colorbench_words, write_trajectory
from console_app.benchmarks.results import RunFolder, TaskResult
from console_app.benchmarks.scores import share
from console_app.config.files import find_file
from console_app.config.pictures import BAD_PICTURE, open_picture
from console_app.device.base import App
from console_app.device.recorded import RecordedScreens, Walk
from console_app.errors import BadInput
from console_app.session.results import RunResult
from console_app.session.session import Session
from tapdeck_agents.actions import Action, Ask, Done, Fail, Key
from tapdeck_agents.agent import Agent, Proposal, Turn
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.pictures import Size


class GraphWalk(Walk):
    """One task's way through a screen graph."""

    def __init__(self, graph: Graph, images: Path | None, seed: str) -> None:
        self.graph = graph
        self._images = images
        self._random = random.Random(seed)
        self.place = graph.root
        #: Staying put is pushed too, so Back after a missed tap only undoes the miss.
        self.stack = [graph.root]
        self.visited = [graph.root]
        #: What was done on each of those, in ColorBench's words.
        self.actions: list[dict[str, Any] | None] = []

    def picture(self) -> Path | None:
        if self._images is None:
            return None
        if path := find_file(self._images, self.place):
            return path
        raise BadInput(
            tr(
                "{folder} has no picture {name}. Add it, or choose another folder.",
                folder=self._images,
                name=self.place,
            )
        )

    def act(self, action: Action | None, size: Size | None) -> str:
        size = size or self.graph.size_of(self.place)
        self.actions.append(in_colorbench_words(action, size))
        if action is None or isinstance(action, Done | Fail | Ask):
            self.over = True
            return ""
        if action == Key("back"):
            targets = self.stack[-2:-1]
            del self.stack[-2:]
        else:
            targets = self.graph.targets(self.place, action, size)
        if not targets:
            self.over = True
            return tr("The graph has nowhere for this to go, which ends the task.")
        was, self.place = self.place, self._random.choice(targets)
        self.stack.append(self.place)
        self.visited.append(self.place)
        return (
            tr("The graph stays on {node}.", node=was)
            if was == self.place
            else tr("Now on {node}.", node=self.place)
        )


Goals = frozenset[frozenset[str]]
#: With more milestones than this, every order is too many, so the nearest comes next.
_MOST_ORDERED = 8


class GraphOracle:
    """The agent that takes the shortest way through a task's milestones."""

    def __init__(self, walk: GraphWalk, routes: Routes, milestones: Sequence[Milestone]) -> None:
        self._walk = walk
        self._routes = routes
        reachable = ({n for n in m.nodes if routes.cost(walk.place, n) < math.inf} for m in milestones)
        self._goals: Goals = frozenset(frozenset(nodes) for nodes in reachable if nodes)
        self._known: dict[tuple[str, Goals], float] = {}

    async def propose(self, turn: Turn) -> Proposal:
        """Planned afresh at each step, because some actions lead to one of several screens."""
        walk = self._walk
        left = frozenset(goal for goal in self._goals if goal.isdisjoint(walk.visited))
        if not left:
            return Proposal(Done())
        if len(left) > _MOST_ORDERED:
            nearest = min(left, key=lambda g: (self._rest(walk.place, frozenset([g])), sorted(g)))
            left = frozenset([nearest])
        back = [Hop(Key("back"), node, 1) for node in walk.stack[-2:-1]]
        hops = [*self._routes.hops[walk.place], *self._routes.jumps, *back]
        return Proposal(min(hops, key=lambda hop: hop.cost + self._rest(hop.target, left)).action)

    def _rest(self, node: str, goals: Goals) -> float:
        goals = frozenset(goal for goal in goals if node not in goal)
        if (node, goals) not in self._known:
            ways = (self._routes.cost(node, n) + self._rest(n, goals) for goal in goals for n in goal)
            self._known[node, goals] = min(ways, default=0)
        return self._known[node, goals]


_MAX_STEPS = 40
ABILITIES = (
    "search", "find", "share", "others", "filter", "set", "pay", "memory", "send", "like", "follow", "save",
    "location", "navigation", "copy",
)  # fmt: skip


@dataclass(kw_only=True)
class GraphTask(Task):
    """One task on a screen graph, which is judged by the milestones that it reaches."""

    suite: "ScreenGraph" = field(repr=False)
    milestones: list[Milestone]

    def files(self) -> list[Path]:
        return self.suite.pictures

    def screens(self, seed: str) -> RecordedScreens:
        return self.suite.screens(seed)

    def oracle(self, screens: RecordedScreens) -> Agent:
        assert isinstance(screens.walk, GraphWalk)
        return GraphOracle(screens.walk, self.suite.routes, self.milestones)

    def notes(self) -> list[str]:
        if not (apps := self.suite.graph.apps):
            return []
        return [f"Only these apps can be opened, by exactly these names: {', '.join(apps)}."]

    async def prepare(self, session: Session) -> None:
        """As on a phone, a model may use an app's other names. A user's agent meets ColorBench's own rule."""
        if session.record.dialect:
            apps = self.suite.graph.apps
            session.device.stand_ins = [App(name, name) for name in sorted(apps, key=lambda n: -len(apps[n]))]

    async def judge(self, session: Session, run_result: RunResult, folder: Path) -> Judgement:
        assert isinstance(session.device, RecordedScreens)
        walk = session.device.walk
        assert isinstance(walk, GraphWalk)
        hits = [not set(milestone.nodes).isdisjoint(walk.visited) for milestone in self.milestones]
        abilities = [milestone.ability for milestone in self.milestones]
        details = {"hits": hits, "abilities": abilities, "visited": walk.visited, "actions": walk.actions}
        return Judgement(all(hits), tr("{hit} of {n} milestones.", hit=sum(hits), n=len(hits)), details)


class ScreenGraph(Benchmark):
    """A screen graph and its tasks as a benchmark."""

    has_oracle = True

    def __init__(
        self,
        graph: Path,
        tasks: Path,
        images: Path | None = None,
        root: str | None = None,
        max_steps: int = _MAX_STEPS,
    ) -> None:
        """The pictures are by default beside the graph, or in graph_image there."""
        warnings: list[str] = []
        self._max_steps = max_steps
        #: The attempts whose trajectories have been written.
        self._written: set[str | None] = set()
        self.graph, self._name = read_graph(graph, root, warnings), graph.resolve().parent.name
        folders = [images] if images else [graph.parent / name for name in PICTURE_FOLDERS]
        self.images = next((folder for folder in folders if find_file(folder, self.graph.root)), None)
        if images and not self.images:
            raise BadInput(
                tr(
                    "{folder} has no picture {name}. Add it, or choose another folder.",
                    folder=images,
                    name=self.graph.root,
                )
            )
        self._digest = hashlib.sha256(ascii(self.graph.edges).encode()).hexdigest()
        self.has_pictures = self.images is not None
        self.routes = Routes(self.graph, self._size_of)
        written = read_json(tasks, warnings)
        if written == []:
            raise BadInput(
                tr(
                    "{path} has no tasks. Mark a milestone in Graphs, or with `tapdeck graph mark`.",
                    path=tasks,
                )
            )
        if not isinstance(written, list):
            raise BadInput(
                tr("{path} is no list of tasks. Give the graph first, and then its tasks.", path=tasks)
            )
        found: dict[str, GraphTask] = {}
        for number, data in enumerate(written, 1):
            task = self._task(tasks, number, data if isinstance(data, dict) else {})
            if task.id in found:
                task.problem = tr(
                    "{path} has task {id} twice. Give each its own task_id.", path=tasks, id=task.id
                )
                task.id = f"{task.id}#{number}"
            found[task.id] = task
        source = {"graph": str(graph.resolve()), "tasks": str(tasks.resolve()), "root": self.graph.root}
        source["images"] = str(self.images.resolve()) if self.images else ""
        source |= {} if max_steps == _MAX_STEPS else {"max_steps": str(max_steps)}
        self._queries = {task.id: task.instruction for task in found.values()}
        super().__init__("graph", source, list(found.values()))
        self.rules = {"root": self.graph.root}
        self.unpassable = {task.id: why for task in found.values() if (why := self._obstacle(task))}
        self.warnings = warnings + [
            tr(
                "Tasks {ids} cannot be passed: {why}.",
                ids=", ".join(i for i, w in self.unpassable.items() if w == why),
                why=why,
            )
            for why in dict.fromkeys(self.unpassable.values())
        ]

    @cached_property
    def pictures(self) -> list[Path]:
        nodes = sorted(self.graph.edges)
        return [path for node in nodes if self.images and (path := find_file(self.images, node))]

    def screens(self, seed: str) -> RecordedScreens:
        return RecordedScreens("graph", self._name, GraphWalk(self.graph, self.images, seed))

    def figures(self, results: Sequence[TaskResult]) -> dict[str, Any]:
        split = {name: [r for r in results if r.groups.get("apps") == name] for name in ("single", "cross")}
        return {
            **_rates(results),
            **{f"{name}_app": _rates(part) for name, part in split.items()},
            "unpassable": [
                task for task in dict.fromkeys(r.task for r in results) if task in self.unpassable
            ],
        }

    def write_files(self, results: Sequence[TaskResult], folder: Path) -> None:
        """The scorer takes a task with no file for one that was not run."""
        for result in results:
            if result.scored and result.session not in self._written:
                self._written.add(result.session)
                if not write_trajectory(result, self._queries[result.task], folder):
                    words = tr(
                        "Task {id} has no trajectory file, because its query cannot be a folder's name here.",
                        id=result.task,
                    )
                    RunFolder(folder).log(words)
                    self.warnings += [] if words in self.warnings else [words]

    def _task(self, path: Path, number: int, data: dict[str, Any]) -> GraphTask:
        query, milestones = data.get("query"), read_milestones(data)
        task = GraphTask(
            id=str(data.get("task_id", number)),
            instruction=query if isinstance(query, str) else "",
            max_steps=self._max_steps,
            groups={"apps": "single" if str(data.get("app_num", 1)).strip() in ("1", "1.0") else "cross"},
            suite=self,
            milestones=milestones or [],
            definition=f"{milestones} {self._digest}",
        )
        if not task.instruction.strip() or not milestones:
            task.problem = tr(
                "{path}, task {id}, needs a query and a list under milestone. Add them.",
                path=path,
                id=task.id,
            )
        return task

    def _obstacle(self, task: GraphTask) -> str:
        for milestone in task.milestones:
            if not milestone.nodes:
                return tr("a milestone asks for an answer, which the benchmark never credits")
            if not any(node in self.graph.edges for node in milestone.nodes):
                return tr("a milestone's screen is not in the graph")
            if all(self.routes.cost(self.graph.root, node) == math.inf for node in milestone.nodes):
                return tr("no action leads to a milestone's screen")
        return ""

    def _size_of(self, node: str) -> Size:
        try:
            if self.images and (path := find_file(self.images, node)):
                with open_picture(path) as picture:
                    return picture.size
        except BAD_PICTURE:
            pass  # It is reported if a task comes to it.
        return self.graph.size_of(node)


def _rates(results: Sequence[TaskResult]) -> dict[str, Any]:
    """A capability is tried when its milestone is hit, or is the first of a task to be missed."""
    hit: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    completion = 0.0
    for result in (result for result in results if result.scored):
        hits, abilities = result.details["hits"], result.details["abilities"]
        completion += sum(hits) / len(hits)
        hit.update(ability for ability, reached in zip(abilities, hits, strict=True) if reached)
        tried.update([] if all(hits) else [abilities[hits.index(False)]])
    tried += hit
    return {
        "sr": share(sum(result.won for result in results), len(results)),
        "cr": share(completion, len(results)),
        "capabilities": {name: share(hit[name], tried[name]) for name in dict.fromkeys([*ABILITIES, *tried])},
    }


def _load(given: Mapping[str, str], options: BenchmarkOptions) -> ScreenGraph:
    """What is not given is taken from the config, unless that is about another graph."""
    steps = ""
    if options.config:
        config = read_config(options.config)
        steps, theirs = config.value("tasks", "max_steps"), config.place("graph", "graph_file")
        if steps and not (steps.isdecimal() and 0 < float(steps) < 10**6):
            raise BadInput(tr("{path}: max_steps is no whole number above 0. Correct it.", path=config.path))
        if Path(given.get("graph") or theirs).expanduser().resolve() == Path(theirs).resolve():
            pictures = config.place("path", "image_folder")
            given = {
                "graph": theirs,
                "tasks": config.place("tasks", "tasks_file"),
                "root": config.value("graph", "root_node"),
                # ColorBench's pictures are a download of their own, and the oracle needs none.
                "images": pictures if pictures and Path(pictures).is_dir() else "",
                **given,
            }
    graph, tasks = given_path(given, "graph"), given_path(given, "tasks")
    if not (graph and tasks):
        raise BadInput(tr("Give the graph's file and its tasks, or a config that names them."))
    images, root = given_path(given, "images"), given.get("root") or None
    return ScreenGraph(graph, tasks, images, root, int(steps or _MAX_STEPS))


_FROM_CONFIG = tr_noop("Needed unless the config names it")
KIND = BenchmarkKind(
    "graph",
    tr_noop("Screen graph"),
    tr_noop("A graph of recorded screens, such as ColorBench's. No phone is needed."),
    (
        SourceField("graph", tr_noop("Graph"), "GRAPH.json", hint=_FROM_CONFIG, required=False),
        SourceField("tasks", tr_noop("Tasks"), "TASKS.json", hint=_FROM_CONFIG, required=False),
        SourceField(
            "images", tr_noop("Pictures"), "DIR", "folder", "--images", tr_noop("Beside the graph"), False
        ),
        SourceField(
            "root", tr_noop("First screen"), "NODE", "text", "--root", tr_noop("Found from the graph"), False
        ),
    ),
    _load,
)
