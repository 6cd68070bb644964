"""Reads a screen graph, and says where ColorBench's rules let an action lead and by which routes."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from console_app.benchmarks.base import read_json
from console_app.errors import BadInput
from console_app.screen.frames import to_pixels
from tapdeck_agents.actions import (
    DIRECTIONS,
    SCALE,
    Action,
    Flick,
    Key,
    LongPress,
    Open,
    Stroke,
    Tap,
    Type,
    Wait,
    on_screen,
    points,
)
from tapdeck_agents.describe import heading, quoted
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size

#: ColorBench's own home screen. Only there do the fixed icon boxes apply.
COLORBENCH_ROOT = "update_by_hand_Screenshot_2025-09-08-12-52-48-00_b783bf344239542886fee7b48fa4b892.jpg"
_ICONS = {
    "微信": (78, 191, 248, 421), "QQ": (327, 193, 499, 426), "淘宝": (576, 472, 755, 705),
    "哔哩哔哩": (329, 474, 501, 707), "抖音": (78, 479, 250, 702), "京东": (834, 479, 1004, 707),
    "美团": (78, 756, 250, 988), "小红书": (585, 758, 750, 981), "百度": (834, 758, 1004, 988),
    "高德地图": (329, 1042, 501, 1273), "拼多多": (332, 1328, 490, 1558), "携程旅行": (80, 1323, 250, 1553),
    "大众点评": (834, 1326, 1004, 1556),
}  # fmt: skip
_ALIASES = {
    "bilibili": "哔哩哔哩", "高德": "高德地图", "WPS": "WPS Office", "58": "58同城", "去哪儿": "去哪儿旅行",
    "携程": "携程旅行", "红果": "红果免费短剧", "红果短剧": "红果免费短剧", "小布": "小布助手",
    "百度浏览器": "百度", "JD": "京东",
}  # fmt: skip
NOMINAL = (1080, 2374)
#: Pixels around the point of a press that has no box.
_NEAR = 151.2
_SEPARATORS = re.compile('[，。/:*?"“”<>|]')

PixelBox = tuple[int, int, int, int]


@dataclass(frozen=True)
class Edge:
    """One action that leads from a screen of a graph to another."""

    target: str
    kind: str
    box: PixelBox | None = None
    point: tuple[float, float] | None = None
    #: The text, the direction or the app.
    word: str = ""


@dataclass
class Graph:
    """A screen graph in ColorBench's format."""

    root: str
    #: Every node, in the file's order.
    edges: dict[str, list[Edge]]
    #: The screens that each app may open on.
    apps: dict[str, list[str]] = field(default_factory=dict)

    def size_of(self, node: str) -> Size:
        """For a node whose picture is not at hand. Some are long screenshots, as their boxes show."""
        boxes = [edge.box for edge in self.edges[node] if edge.box]
        return max([NOMINAL[0], *(b[0] + 2 for b in boxes)]), max([NOMINAL[1], *(b[1] + 50 for b in boxes)])

    def targets(self, node: str, action: Action, size: Size) -> list[str]:
        """One of them is picked at random. None ends the task. Back is the walk's own business."""
        if action == Key("home"):
            return [self.root]
        pixel = to_pixels(*points(action)[0], size) if points(action) else (0, 0)
        if node == COLORBENCH_ROOT and isinstance(action, Tap):
            action = next((Open(app) for app, box in _ICONS.items() if _within(pixel, box)), action)
        if isinstance(action, Open):
            return self.apps.get(_ALIASES.get(action.app, action.app)) or self.apps.get(action.app, [])
        edges = self.edges[node]
        fitting = [e for e in edges if _fits(e, action, pixel, size)] or [
            e for e in edges if e.kind == "wait"
        ]
        return list(dict.fromkeys(edge.target for edge in fitting)) or [node]


def _fits(edge: Edge, action: Action, pixel: tuple[int, int], size: Size) -> bool:
    if isinstance(action, Tap | LongPress):
        if edge.kind != ("click" if isinstance(action, Tap) else "long_press"):
            return False
        return (
            _within(pixel, edge.box)
            if edge.box
            else bool(edge.point and math.dist(pixel, edge.point) < _NEAR)
        )
    if isinstance(action, Type):
        return edge.kind == "type" and _same_text(edge.word, action.text)
    if isinstance(action, Stroke):  # A graph has one word for any stroke, and names it in pixels.
        start, end = (to_pixels(x, y, size) for x, y in points(action))
        return edge.kind == "swipe" and start != end and edge.word == heading(start, end)
    return isinstance(action, Wait) and edge.kind == "wait"


def _within(pixel: tuple[int, int], box: PixelBox) -> bool:
    return box[0] <= pixel[0] <= box[2] and box[1] <= pixel[1] <= box[3]


def _same_text(wanted: str, typed: str) -> bool:
    """As lenient as the benchmark: any part of the wanted text will do."""
    wanted, plain = (_SEPARATORS.sub(",", text.lower().replace(" ", "")) for text in (wanted, typed))
    return (
        all(piece in typed for piece in wanted.split(","))
        or all(piece in wanted for piece in plain.split(","))
        or wanted in typed.lower()
        or typed.lower() in wanted
    )


#: Where a graph's pictures are looked for, from its own folder.
PICTURE_FOLDERS = ("graph_image", "images", ".")
#: Beside a graph that Tapdeck built. It names the root, which graph.json cannot.
ATLAS = "atlas.json"

_WORDS = {"type": "text", "swipe": "direction", "open": "app"}
_MOST_NAMED = 5


@dataclass(frozen=True)
class Milestone:
    """The screens of which a task must reach one, and the capability that this shows."""

    ability: str
    #: Visiting any of them hits it. One that asks for an answer has none, and is never hit.
    nodes: tuple[str, ...]


def read_graph(path: Path, root: str | None, warnings: list[str]) -> Graph:
    data = read_json(path)
    if not data or not isinstance(data, dict) or not all(isinstance(t, dict) for t in data.values()):
        raise BadInput(
            tr("{path} is no screen graph. It must map each screen to the screens that follow.", path=path)
        )
    edges: dict[str, list[Edge]] = {node: [] for node in data}
    unusable = []
    for node, targets in data.items():
        for target, actions in targets.items():
            edges.setdefault(target, [])
            for action in actions if isinstance(actions, list) else [actions]:
                if edge := _edge(target, action):
                    edges[node].append(edge)
                else:
                    unusable.append(f"{node} → {target} {quoted(str(action))}")
    if unusable:
        warnings.append(
            tr(
                "{path} has {n} unknown or incomplete actions, which are left out: {actions}",
                path=path,
                n=len(unusable),
                actions="; ".join(unusable[:_MOST_NAMED]),
            )
        )
    graph = Graph(_root(path, edges, root), edges)
    firsts = {edge.target: edge for edge in reversed(edges[graph.root])}
    for edge in edges[graph.root]:
        if edge.kind == "open" and firsts[edge.target] is edge:
            graph.apps.setdefault(edge.word, []).append(edge.target)
    return graph


def read_milestones(task: dict[str, Any]) -> list[Milestone] | None:
    """None if they are not a list of abilities with nodes."""
    written = task.get("milestone")
    if not written or not isinstance(written, list) or not all(isinstance(m, dict) for m in written):
        return None
    found = []
    for milestone in written:
        nodes = milestone.get("page_node") or []
        nodes = nodes if isinstance(nodes, list) else [nodes]
        found.append(Milestone(str(milestone.get("ability") or "others"), tuple(map(str, nodes))))
    return found


def _edge(target: str, action: Any) -> Edge | None:
    try:
        kind = action["action_type"].strip().lower()
        if kind in ("click", "long_press") and "bbox" in action:
            left, top, right, bottom = map(int, action["bbox"])
            return Edge(target, kind, box=(left, top, right, bottom))
        if kind in ("click", "long_press"):
            return Edge(target, kind, point=(int(action["x"]), int(action["y"])))
        word = "" if kind == "wait" else action[_WORDS[kind]]
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
        return None
    return (
        Edge(target, kind, word=word)
        if isinstance(word, str) and (kind != "swipe" or word in DIRECTIONS)
        else None
    )


def _root(path: Path, edges: dict[str, list[Edge]], wanted: str | None) -> str:
    """By default the screen that opens the most apps, else the only one that nothing leads to."""
    if wanted is not None:
        if wanted not in edges:
            raise BadInput(
                tr(
                    "{path} has no screen {name}. Give one of its file names as the root.",
                    path=path,
                    name=quoted(wanted),
                )
            )
        return wanted
    project = read_json(path.with_name(ATLAS)) if path.with_name(ATLAS).is_file() else None
    if isinstance(project, dict) and str(project.get("root")) in edges:
        return str(project["root"])
    if COLORBENCH_ROOT in edges:
        return COLORBENCH_ROOT
    opening = Counter(node for node, out in edges.items() for edge in out if edge.kind == "open").most_common(
        2
    )
    if opening and (len(opening) == 1 or opening[0][1] > opening[1][1]):
        return opening[0][0]
    led_to = {edge.target for out in edges.values() for edge in out}
    sources = [node for node, out in edges.items() if out and node not in led_to]
    if len(sources) != 1:
        raise BadInput(
            tr(
                "It is not clear where {path} begins. Name that in the First screen field or with --root.",
                path=path,
            )
        )
    return sources[0]


#: Where in a box to try, since another box may overlap its centre.
_SPOTS = (0.5, 0.25, 0.75, 0.05, 0.95)


@dataclass(frozen=True)
class Hop:
    """One action on a route through a graph."""

    action: Action
    target: str
    #: The steps that it takes on average, where chance may lead elsewhere first.
    cost: float


class Routes:
    """The cheapest ways between a graph's screens, by actions that an agent could propose."""

    def __init__(self, graph: Graph, size_of: Callable[[str], Size]) -> None:
        #: These work from any screen.
        self.jumps = [Hop(Key("home"), graph.root, 1)]
        for app in graph.apps:
            targets = graph.targets(graph.root, Open(app), (1, 1))
            self.jumps += [Hop(Open(app), target, len(targets)) for target in targets]
        self.hops = {
            node: [hop for edge in edges if (hop := _hop(graph, node, edge, size_of(node)))]
            for node, edges in graph.edges.items()
        }
        self._into: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for node, hops in self.hops.items():
            for hop in hops:
                self._into[hop.target].append((node, hop.cost))
        self._costs: dict[str, tuple[dict[str, float], float]] = {}

    def cost(self, start: str, end: str) -> float:
        if end not in self._costs:
            walking = self._walking_to(end)
            self._costs[end] = walking, min(j.cost + walking.get(j.target, math.inf) for j in self.jumps)
        walking, jumping = self._costs[end]
        return min(walking.get(start, math.inf), jumping)

    def _walking_to(self, end: str) -> dict[str, float]:
        costs: dict[str, float] = {}
        pending = [(0.0, end)]
        while pending:
            cost, node = heapq.heappop(pending)
            if node not in costs:
                costs[node] = cost
                for earlier, step in self._into.get(node, ()):
                    heapq.heappush(pending, (cost + step, earlier))
        return costs


def _hop(graph: Graph, node: str, edge: Edge, size: Size) -> Hop | None:
    best = None
    for action in _actions(edge, size):
        targets = graph.targets(node, action, size)
        cost = 2 * len(targets) - 1  # Each wrong landing costs a Back as well.
        if edge.target in targets and (best is None or cost < best.cost):
            best = Hop(action, edge.target, cost)
            if cost == 1:
                break
    return best


def _actions(edge: Edge, size: Size) -> Iterator[Action]:
    if area := edge.box or (edge.point and (*edge.point, *edge.point)):
        press = Tap if edge.kind == "click" else LongPress
        left, top, right, bottom = (
            max(0, area[0]),
            max(0, area[1]),
            min(size[0], area[2]),
            min(size[1], area[3]),
        )
        for across, down in product(_SPOTS, repeat=2):
            x, y = left + across * (right - left), top + down * (bottom - top)
            yield press(on_screen(x * SCALE / size[0]), on_screen(y * SCALE / size[1]))
    elif edge.kind != "open":
        yield Type(edge.word) if edge.kind == "type" else Flick(edge.word) if edge.kind == "swipe" else Wait()
