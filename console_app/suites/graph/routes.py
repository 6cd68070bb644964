"""The cheapest ways between a graph's screens, by actions that an agent could really propose."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from console_app.device.frames import Size
from console_app.suites.graph.rules import Edge, Graph
from tapdeck_agents.actions import SCALE, Action, Flick, Key, LongPress, Open, Tap, Type, Wait, on_screen

#: Where in a box to try, since another box may overlap its centre.
_SPOTS = (0.5, 0.25, 0.75, 0.05, 0.95)


@dataclass(frozen=True)
class Hop:
    action: Action
    target: str
    #: The steps that it takes on average, where chance may lead elsewhere first.
    cost: float


class Routes:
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
