"""Takes the shortest way through a task's milestones. It shows the most that the graph allows."""

import math
from collections.abc import Sequence

from console_app.suites.graph.files import Milestone
from console_app.suites.graph.routes import Hop, Routes
from console_app.suites.graph.walk import GraphWalk
from tapdeck_agents.actions import Done, Key
from tapdeck_agents.agent import Proposal, Turn

Goals = frozenset[frozenset[str]]
#: With more milestones than this, every order is too many, so the nearest comes next.
_MOST_ORDERED = 8


class GraphOracle:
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
