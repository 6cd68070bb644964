"""Replays sessions, and runs, debugs and records cases, in the window."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from console_app.config.given_paths import real
from console_app.device.base import is_practice
from console_app.errors import BadInput
from console_app.runner.jobs import RecordingJob, open_instruction
from console_app.runner.workspace import Runner
from console_app.session.session import Job, Session
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.store.status_text import tally
from console_app.ui.state.phones import SERIALS
from console_app.ui.state.runs import Runs, WindowFrontend
from tapdeck_agents.language import tr

if TYPE_CHECKING:  # The window starts without the flows.
    from console_app.flows.codegen import NewCase
    from console_app.flows.debugger import Debugger


class Replays(WindowFrontend):
    """Runs cases and replays on the phone in front."""

    def __init__(self, runs: Runs) -> None:
        super().__init__(runs)
        #: By session, what was given to it. Secrets are among them, so they last only as long as the window.
        self._given: dict[str, Mapping[str, str]] = {}
        #: The text of each file that has been edited and not saved. The Cases view sets it.
        self.edits: Callable[[], Mapping[Path, str]] = dict
        #: That of the run that is going on.
        self.debugger: Debugger | None = None
        #: Whether the run that is going on was begun in the Cases view, which then stays in front.
        self.in_workbench = False
        #: The sessions whose repairs have been accepted in this window.
        self.repaired: set[str] = set()
        runs.changed.connect(self._forget_ended)

    @property
    def paused(self) -> str | None:
        """The title of the step that waits for the operator's word."""
        if self.debugger is None or (command := self.debugger.paused) is None:
            return None
        from console_app.flows.descriptions import command_words

        return command_words(command.name, command.args)

    def session(self, session_id: str) -> None:
        self.runs.begin(lambda runner: self._session(runner, session_id), self)

    def cases(
        self, paths: Sequence[Path], given: Mapping[str, str] | None = None, *, retries: int = 0
    ) -> None:
        """Run them as they are saved."""
        self.runs.begin(lambda runner: self._run(runner, paths, given or {}, False, retries), self)

    def debug(
        self, path: Path, given: Mapping[str, str], debugger: "Debugger", lines: range | None = None
    ) -> None:
        """Run a case, or only the steps on some of its lines, as the editor has it."""
        if not self.runs.active:
            self.debugger, self.in_workbench = debugger, True
        if lines is None:
            self.runs.begin(lambda runner: self._run(runner, [path], given, True), self)
        else:
            self.runs.begin(lambda runner: self._run_lines(runner, path, given, lines), self)

    def write(self, instruction: str | None, receive: Callable[["NewCase"], None]) -> None:
        """Make steps of what an agent does for an instruction, or with None of what the operator does."""
        self.in_workbench = self.in_workbench or not self.runs.active
        self.runs.begin(lambda runner: self._write(runner, instruction, receive))

    def go_on(self, *, to_the_end: bool = False) -> None:
        try:
            if self.debugger:
                self.debugger.resume(stepping=not to_the_end)
        except BadInput as error:
            self.runs.tasks.report(error)

    def began(self, job: Job, session: Session) -> None:
        from console_app.flows.case import Case

        super().began(job, session)
        if isinstance(job, Case):
            self._given[session.record.id] = {n: job.values[n] for n in job.variables if n in job.values}

    async def pace(self, title: str) -> None:
        await self.runs.clock.sleep(self.preview_seconds() / 2)

    def _forget_ended(self) -> None:
        if not self.runs.active:
            self.debugger, self.in_workbench = None, False

    async def _session(self, runner: Runner, session_id: str) -> None:
        session, phones = await Sessions(runner.store).get(session_id), self.runs.phones
        if session.device in SERIALS:
            raise BadInput(tr("This session ran on recorded screens, so no phone can replay it."))
        phones.require_apps()
        # What was recorded on the practice phone means nothing on a real one, and the other way round.
        if not session.case_path and is_practice(session.device) != phones.simulated:
            phones.pick(session.device)
        await self._run(runner, [session], self._given.get(session.id, {}), session.unsaved)

    async def _run(
        self,
        runner: Runner,
        targets: Sequence[Path | SessionRecord],
        given: Mapping[str, str],
        edited: bool,
        retries: int = 0,
    ) -> None:
        from console_app.flows.case import Case
        from console_app.flows.data_table import table_path
        from console_app.flows.inputs import Inputs
        from console_app.flows.library import Library
        from console_app.runner.suite import Suite, gather

        runs, edits = self.runs, self.edits()
        runs.phones.require_apps()
        library = Library(edits if edited else {})
        jobs, warnings = await gather(
            runner, targets, Inputs(given), agent=runs.agent, healing="propose", library=library
        )
        flows = {job.flow for job in jobs if isinstance(job, Case)}
        from_disk = {real(table_path(flow.path)) for flow in flows}
        from_disk |= {real(script.path) for flow in flows for script in library.scripts(flow)}
        from_disk |= {real(one.path) for flow in flows for one in library.family(flow) if not edited}
        if names := [path.name for path in edits if real(path) in from_disk]:
            warnings.append(
                tr("The unsaved edits to {names} are not part of this run.", names=", ".join(names))
            )
        if warnings:
            runs.tasks.told.emit(" ".join(warnings))
        jobs = [replace(job, debugger=self.debugger) if isinstance(job, Case) else job for job in jobs]
        cases = await Suite(runner, jobs, retries=retries).run([runs.workspace(runner)])
        if len(cases) > 1 and not (self.debugger and all(case.attempts for case in cases)):
            counts = tally(case.result.status for case in cases)
            summary = tr("{tally}. The Cases view has each result.", tally=counts)
            # The phone was lost before these began, so only this message says why they have no result.
            lost = {c.result.message for c in cases if not c.attempts and c.result.status == "could_not_run"}
            (runs.tasks.failed if lost else runs.tasks.told).emit(" ".join([summary, *lost, *warnings]))
        elif not cases[0].attempts and cases[0].result.status == "could_not_run":
            runs.tasks.failed.emit(cases[0].result.message)

    async def _run_lines(self, runner: Runner, path: Path, given: Mapping[str, str], lines: range) -> None:
        from console_app.flows.case import prepare
        from console_app.flows.context import FlowOptions
        from console_app.flows.data_table import with_one_row
        from console_app.flows.debugger import narrow
        from console_app.flows.inputs import Inputs
        from console_app.flows.library import Library

        self.runs.phones.require_apps()
        library = Library(self.edits())
        narrow(flow := library.load(path), lines)
        options = FlowOptions(runner.settings, self.runs.agent, "propose", self.pace)
        case = await prepare(flow, library, Inputs(with_one_row(path, given)), options, runner.secret)
        await self.runs.workspace(runner).run(replace(case, debugger=self.debugger))

    async def _write(
        self, runner: Runner, instruction: str | None, receive: Callable[["NewCase"], None]
    ) -> None:
        from console_app.flows.recording import load_recording
        from console_app.flows.saving import make_steps

        runs, sessions = self.runs, Sessions(runner.store)
        runs.phones.require_apps()
        if instruction is None:
            session = await runs.workspace(runner).run(RecordingJob(runs.take_over))
        else:
            async with open_instruction(runner, instruction, runs.instructed_agent) as job:
                session = await runs.workspace(runner).run(job)
        if session.result.status in ("failed", "could_not_run"):
            runs.tasks.failed.emit(session.result.message)
        if any(step.outcome == "performed" for step in session.log.steps):
            receive(await make_steps(await load_recording(sessions, session.record.id), sessions))
