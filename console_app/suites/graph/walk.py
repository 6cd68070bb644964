"""One task's way through a screen graph."""

import random
from pathlib import Path

from console_app.config.files import find_file
from console_app.device.frames import Size
from console_app.device.recorded import Walk
from console_app.errors import BadInput
from console_app.suites.graph.rules import Graph
from tapdeck_agents.actions import Action, Ask, Done, Fail, Key
from tapdeck_agents.language import tr


class GraphWalk(Walk):
    def __init__(self, graph: Graph, images: Path | None, seed: str) -> None:
        self.graph = graph
        self._images = images
        self._random = random.Random(seed)
        self.place = graph.root
        #: Staying put is pushed too, so Back after a missed tap only undoes the miss.
        self.stack = [graph.root]
        self.visited = [graph.root]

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
        if action is None or isinstance(action, Done | Fail | Ask):
            self.over = True
            return ""
        if action == Key("back"):
            targets = self.stack[-2:-1]
            del self.stack[-2:]
        else:
            targets = self.graph.targets(self.place, action, size or self.graph.size_of(self.place))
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
