"""Replays sessions and runs cases in the window: with each step on show, or one step at a time."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from console_app.cases.reviewing import Approved
from console_app.clock import Clock
from console_app.device.base import is_practice
from console_app.errors import BadInput
from console_app.store.reader import Sessions
from console_app.store.wording import tally
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.recorded import SERIALS
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.language import tr


class Replays:
    def __init__(
        self,
        runs: Runs,
        phones: Phones,
        preferences: Preferences,
        sessions: Sessions,
        tasks: Tasks,
        clock: Clock,
    ) -> None:
        self._runs = runs
        self._phones = phones
        self._preferences = preferences
        self._sessions = sessions
        self._tasks = tasks
        self._clock = clock
        self._stepwise = False
        self._go = asyncio.Event()
        #: The values that the operator gives to cases' variables.
        self.env: dict[str, str] = {}
        #: The title of the step that waits for the operator's word.
        self.paused: str | None = None

    def session(self, session_id: str) -> None:
        self._runs.begin(self._session(session_id))

    def cases(self, paths: Sequence[Path], *, start: int = 0, stepwise: bool = False) -> None:
        self._runs.begin(self._cases(paths, start, stepwise))

    def go_on(self, *, to_the_end: bool = False) -> None:
        self._stepwise = not to_the_end
        self._go.set()

    async def _session(self, session_id: str) -> None:
        from console_app.cases.recording import load_recording
        from console_app.cases.replay import Replay

        session = await self._sessions.get(session_id)
        if session.device in SERIALS:
            raise BadInput(tr("This session ran on recorded screens, so no phone can replay it."))
        self._phones.require_apps()
        if session.case_path:
            return await self._cases([Path(session.case_path)], 0, stepwise=False)
        replay = Replay(await load_recording(self._sessions, session_id), self._sessions)
        # What was recorded on the practice phone means nothing on a real one, and the other way round.
        if is_practice(session.device) != self._phones.simulated:
            self._phones.pick(session.device)
        self._stepwise = False
        await replay.run(await self._runs.open_session(Approved(self._runs.desk, self._pace), **replay.about))
        return None

    async def _cases(self, paths: Sequence[Path], start: int, stepwise: bool) -> None:
        from console_app.cases.case import prepare
        from console_app.cases.flow.library import Library
        from console_app.cases.playing.inputs import Inputs
        from console_app.cases.playing.stage import Options

        self._phones.require_apps()
        runs, library, inputs = self._runs, Library(), Inputs(self.env)
        options = Options(self._preferences.settings, runs.agent, "propose", self._pace)
        flows = [await asyncio.to_thread(library.load, path) for path in paths]
        cases = [
            replace(await prepare(flow, library, inputs, options, runs.desk), start=start) for flow in flows
        ]
        self._stepwise, statuses = stepwise, []
        for case in cases:
            if not runs.stopped:
                ending = await case.run(
                    await runs.open_session(Approved(runs.desk, self._pace), **case.about)
                )
                statuses.append(ending.status)
        if len(cases) > 1:
            self._tasks.told.emit(tr("{tally}. The Cases view has each result.", tally=tally(statuses)))
        elif warnings := inputs.overruled(flows[0]):
            self._tasks.told.emit(warnings[0].replace("--env", tr("the value you gave")))

    async def _pace(self, title: str) -> None:
        if not self._stepwise:
            await self._clock.sleep(self._preferences.settings.preview_seconds / 2)
            return
        self.paused = title
        self._go.clear()
        self._runs.changed.emit()
        try:
            await self._go.wait()
        finally:
            self.paused = None
            self._runs.changed.emit()
