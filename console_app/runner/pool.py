"""Shares work among several workspaces."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any

from console_app.runner.workspace import Runner, Workspace


class Pool:
    """Each workspace takes turns for as long as there is work for it. One that keeps failing drops out.

    A workspace may have a runner of its own, whose Stop then takes only that one out.
    """

    def __init__(
        self, runner: Runner, workspaces: Sequence[Workspace], *, most_faults: int = 1, pause: float = 0.0
    ) -> None:
        """After a fault, a workspace waits `pause` for each fault in a row, and then connects again."""
        self._runner = runner
        self._most_faults = most_faults
        self._pause = pause
        self._faults = dict.fromkeys(workspaces, 0)
        #: Those that are taking turns now.
        self.working: set[Workspace] = set()
        #: The cause of each fault.
        self.causes: list[str] = []

    @property
    def fit(self) -> list[Workspace]:
        """Those that have not dropped out."""
        return [workspace for workspace, faults in self._faults.items() if faults < self._most_faults]

    async def run(
        self, has_work: Callable[[Workspace], bool], take_turn: Callable[[Workspace], Awaitable[str]]
    ) -> None:
        """`take_turn` does one piece of work, and returns the cause if it met a fault."""

        def wanted(workspace: Workspace) -> bool:
            stopped = self._runner.stopped or workspace.runner.stopped
            return not stopped and workspace in self.fit and has_work(workspace)

        async def work(workspace: Workspace) -> None:
            self.working.add(workspace)
            try:
                while wanted(workspace):
                    cause = await take_turn(workspace)
                    self._faults[workspace] = self._faults[workspace] + 1 if cause else 0
                    if cause:
                        self.causes.append(cause)
                        self._runner.frontend.fault(cause)
                        await workspace.disconnect()
                        if self._pause and wanted(workspace):
                            await self._runner.clock.sleep(self._pause * self._faults[workspace])
            finally:
                try:
                    await workspace.disconnect()
                finally:
                    self.working.discard(workspace)

        # One that drops out may hand its work back after the others have run out.
        while able := list(filter(wanted, self._faults)):
            await side_by_side(self._runner, map(work, able))


async def side_by_side(runner: Runner, works: Iterable[Awaitable[Any]]) -> None:
    """If one raises, the runner is stopped, and the others end before the error goes on."""
    running = [asyncio.ensure_future(work) for work in works]
    try:
        await asyncio.gather(*running)
    finally:
        if not all(work.done() for work in running):
            runner.stop()
            await asyncio.wait(running)
