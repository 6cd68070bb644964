"""Recorded screens chosen as the window's phone, outside any benchmark."""

from collections.abc import Callable
from pathlib import Path

from console_app.device.frames import Size
from console_app.device.recorded import RecordedScreens, Walk
from console_app.errors import BadInput
from console_app.run.agent_loop import Referee
from console_app.run.ending import Ending
from console_app.store.records import StepRecord
from tapdeck_agents.actions import Action
from tapdeck_agents.language import tr

#: The serials that recorded screens have in the log.
SERIALS = ("graph", "contest")


class _Laps(Walk):
    """A walk that begins again when it is over."""

    def __init__(self, make: Callable[[], Walk]) -> None:
        self._make = make
        self.count = 0
        self.begin()

    def begin(self) -> None:
        self._walk = self._make()
        self.place = self._walk.place
        self.count += 1

    def picture(self) -> Path | None:
        return self._walk.picture()

    def act(self, action: Action | None, size: Size | None) -> str:
        note = self._walk.act(action, size)
        self.place = self._walk.place
        if self._walk.over:
            self.begin()
        return note


class EndlessScreens(RecordedScreens):
    def __init__(self, serial: str, name: str, make: Callable[[], Walk]) -> None:
        self._laps = _Laps(make)
        super().__init__(serial, name, self._laps)

    async def start_afresh(self) -> None:
        self._laps.begin()
        await self.frame()

    def referee(self) -> Referee:
        """For one run, which ends with the walk. The next run then finds the first screen."""
        lap = self._laps.count

        async def rule(step: StepRecord, ending: Ending | None) -> Ending | None:
            if self._laps.count != lap:
                return ending or Ending("done", "walk_over", tr("The recorded screens came to their end."))
            if ending and ending.status == "done":
                await self.start_afresh()
            return ending

        return rule


def open_case(file: Path) -> EndlessScreens:
    """`file` is its ref.json."""
    from console_app.suites.contest.cases import Contest

    case = Contest(file.parent).tasks[0]
    if case.problem:
        raise BadInput(case.problem)

    def walk() -> Walk:
        screens = case.screens("")
        assert screens
        return screens.walk

    return EndlessScreens("contest", case.id, walk)


def open_graph(file: Path, pictures: Path) -> EndlessScreens:
    from console_app.suites.graph.files import read_graph
    from console_app.suites.graph.walk import GraphWalk

    graph = read_graph(file, None, [])
    return EndlessScreens("graph", file.resolve().parent.name, lambda: GraphWalk(graph, pictures, ""))
