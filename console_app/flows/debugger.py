"""Hooks into the interpreter: results as they come, stepping, and a pause at a failure."""

import asyncio
import difflib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from console_app.config.given_paths import real
from console_app.errors import BadInput
from console_app.flows.companion import load_companion
from console_app.flows.context import FlowContext
from console_app.flows.failure import Failure
from console_app.flows.folder_config import Popup
from console_app.flows.library import Library
from console_app.flows.model import Command, Flow, walk
from console_app.flows.parser import read_flow
from console_app.session.crash_monitor import AppCrashed
from console_app.session.results import RunResult
from tapdeck_agents.language import tr

Block = tuple[Command, ...]
#: The interpreter's way to run one command.
Run = Callable[[Command], Awaitable[None]]
Mark = Literal["", "running", "paused", "passed", "healed", "warned", "skipped", "failed"]


@dataclass(eq=False)
class _Place:
    """Where the run stands in one block."""

    block: Block
    run: Run
    position: int = 0

    @property
    def command(self) -> Command | None:
        return self.block[self.position] if self.position < len(self.block) else None


class Debugger:
    """Watches a case run, and holds it before a step or after a failure until it is told to go on."""

    def __init__(
        self,
        edits: Callable[[], Mapping[Path, str]] = dict,
        on_mark: Callable[[Command, Mark], None] = lambda command, mark: None,
        on_pause: Callable[[], None] = lambda: None,
        *,
        stepping: bool = False,
        until: tuple[Path, int] | None = None,
        selection: bool = False,
    ) -> None:
        """`edits` gives the texts that are not saved. A `selection` of a case's steps never pauses."""
        self._edits, self._on_mark, self._on_pause = edits, on_mark, on_pause
        self._stepping, self._until = stepping, until
        self.selection = selection
        #: The command at which the run waits.
        self.paused: Command | None = None
        #: The last failure that nothing has got past, and its command.
        self.failure: Failure | None = None
        self.failed: Command | None = None
        self._context: FlowContext
        self._places: list[_Place] = []
        #: Work to do during a pause. None ends the pause.
        self._requests: asyncio.Queue[Callable[[], Awaitable[object]] | None] = asyncio.Queue()
        self._flows: dict[Path, Flow] = {}
        #: What a block has become through an edit, by its first command.
        self._rewritten: dict[Command, Block] = {}
        self._first: RunResult | None = None
        #: What ended an earlier row of the data table.
        self._earlier: tuple[Failure, Command] | None = None
        self._edited = self._helped = self._let_fail = False

    def begin(self, context: FlowContext, flow: Flow) -> None:
        if self.failure and self.failed:
            self._earlier = self.failure, self.failed
        self._context, self._first, self.failure, self.failed = context, None, None, None
        self._helped, self._let_fail = self._edited, False
        self._know(flow)
        for member in list(self._flows.values()):
            self._know(member)
            for command in member.walk() if not self.selection else ():
                self._on_mark(command, "")

    def verdict(self, result: RunResult) -> RunResult:
        """A run that a person helped along is never a pass."""
        if self._earlier and not (self.failure or self._edited):  # A later row's pass must not hide it.
            self.failure, self.failed = self._earlier
            self._on_mark(self.failed, "failed")
        by_hand = any(step.source == "hand" for step in self._context.session.log.steps)
        if result.status not in ("passed", "healed", "flaky") or not (self._first or self._helped or by_hand):
            return result
        said = tr("It reached its end with your help, so it is not a pass. Run it again.")
        if self._first:
            first = tr("At first: {failure}", failure=self._first.message)
            return RunResult(self._first.status, "assisted", f"{said} {first}")
        return RunResult("stopped", "assisted", said)

    async def play(self, commands: Block, run: Run) -> None:
        """The interpreter hands each block over, so that an edit can change what is left of it."""
        place = _Place(self._latest(commands), run)
        self._places.append(place)
        try:
            while command := place.command:
                await asyncio.sleep(0)
                if self._stepping or self._until == (real(command.path), command.line):
                    self._on_mark(command, "paused")
                    await self._pause(command)
                while place.command and not await self._attempt(place, place.command):
                    pass
                place.position += 1
        finally:
            self._places.pop()

    def resume(self, *, stepping: bool = False, until: tuple[Path, int] | None = None) -> None:
        """Go on with the steps as they are written now. Raises BadInput if they cannot run."""
        if self.paused:
            self.take_edits()
            self._stepping, self._until = stepping, until
            self._end_pause()

    def let_fail(self) -> None:
        """End the pause at a failure as a run with nobody watching would end."""
        if self.paused and self.failure:
            self._let_fail, self._stepping, self._until = True, False, None
            self._end_pause()

    def take_over(self) -> None:
        session = self._context.session
        if self.paused and not session.hand:
            session.take_over()
            self._requests.put_nowait(session.operator_done)

    def run_aside(self, path: Path, lines: range) -> None:
        """Run some steps during a pause, and stay paused. Raises BadInput if they cannot run."""
        if not self.paused:
            return
        self.take_edits()
        if real(path) not in self._flows:
            library = Library(self._edits())
            library.require_sound(library.load(path))
            self._know(self._read(path))
        self._context.session.hand_back()
        self._requests.put_nowait(partial(self._aside, selected(self._flows[real(path)].outermost, lines)))

    def dismiss(self, popup: Popup) -> None:
        """Use one more pop-up rule from now on."""
        self._helped = True
        self._context.poller.popups.append(popup)

    async def _attempt(self, place: _Place, command: Command) -> bool:
        """False if it is to be tried again."""
        session = self._context.session
        first = len(session.log.steps)
        for inner in walk(command.inner):
            self._on_mark(inner, "")
        self._on_mark(command, "running")
        try:
            await place.run(command)
        except (AppCrashed, asyncio.CancelledError) as error:
            if command is not self.failed:
                self._on_mark(place.command or command, "failed" if isinstance(error, AppCrashed) else "")
            raise
        except Failure as failure:
            command = place.command or command
            self._on_mark(command, "failed")
            retried = any(one.command and one.command.name == "retry" for one in self._places[:-1])
            if self._let_fail or self._context.optional_depth or retried or failure is self.failure:
                raise
            self.failure, self.failed = failure, command
            if self.selection:
                raise
            # Stop ends a session with this result, and must not take the failure back.
            ending = RunResult(failure.status, failure.reason, f"{failure.where}: {failure.cause}")
            session.result = self._first = self._first or ending
            session.record.failed_step = session.record.failed_step or failure.step
            await self._pause(command)
            if self._let_fail:
                raise
            self.failure = self.failed = None
            return False
        own = [step for step in session.log.steps[first:] if step.place == command.place]
        mark: Mark = "healed" if any(s.source == "healed" for s in session.log.steps[first:]) else "passed"
        if own and own[-1].outcome in ("warned", "skipped"):
            mark = "warned" if own[-1].outcome == "warned" else "skipped"
        self._on_mark(place.command or command, mark)
        return True

    async def _pause(self, command: Command) -> None:
        self._until = None
        try:
            self._show_pause(command)
            while request := await self._requests.get():
                await request()
                self._context.poller.forget()
        finally:
            self._show_pause(None)
        self._context.poller.forget()

    def _show_pause(self, command: Command | None) -> None:
        self.paused = command
        self._on_pause()

    def _end_pause(self) -> None:
        self._context.session.hand_back()
        self._requests.put_nowait(None)
        self._show_pause(None)

    async def _aside(self, commands: Block) -> None:
        kept = self.paused, self._stepping, self.failure, self.failed
        self._helped, self.selection, self._stepping = True, True, False
        self._show_pause(None)
        self._context.poller.forget()
        try:
            await self.play(commands, self._places[-1].run)
        except Failure:
            pass  # Its mark and the log say so, and the pause goes on.
        finally:
            self.selection = False
            paused, self._stepping, self.failure, self.failed = kept
        self._show_pause(paused)

    def take_edits(self) -> None:
        """During a pause, take the steps as they are written now. Raises BadInput if they cannot run."""
        fresh = Library(self._edits())
        fresh.require_sound(fresh.load(next(iter(self._flows.values())).path))
        for key, old in list(self._flows.items()):
            new = fresh.load(old.path)
            before, after = ([(c.line, _gist(c)) for c in flow.walk()] for flow in (old, new))
            if before == after or new.problems:
                continue
            new = self._read(old.path)
            self._know(new)
            self._flows[key] = new
            if [gist for _, gist in before] != [gist for _, gist in after]:
                self._edited = self._helped = True
            for part in ("on_start", "commands", "on_complete"):
                self._rewrite(getattr(old, part), getattr(new, part))
        for place in self._places:
            if (block := self._latest(place.block)) is not place.block:
                place.block, place.position = block, _moved(place.block, block, place.position)
        self.paused = self._places[-1].command or self.paused
        self.failed = self.failed and self.paused

    def _read(self, path: Path) -> Flow:
        flow = read_flow(path, {real(one): text for one, text in self._edits().items()}.get(real(path)))
        self._context.library.adopt(flow)
        return flow

    def _know(self, flow: Flow) -> None:
        context = self._context
        for member in context.library.family(flow):
            if member.path not in context.companions:
                context.companions = {**context.companions, member.path: load_companion(member.path)}
            self._flows.setdefault(real(member.path), member)

    def _rewrite(self, old: Block, new: Block) -> None:
        if old:
            self._rewritten[old[0]] = new
        for position, command in enumerate(old):
            if command.inner and (twin := new[_moved(old, new, position) :][:1]) and twin[0].inner:
                self._rewrite(command.inner, twin[0].inner)

    def _latest(self, block: Block) -> Block:
        while block and block[0] in self._rewritten:
            block = self._rewritten[block[0]]
        return block


def selected(commands: Block, lines: range) -> Block:
    """The outermost commands that begin on these lines."""
    return tuple(one for c in commands for one in ((c,) if c.line in lines else selected(c.inner, lines)))


def narrow(flow: Flow, lines: range) -> None:
    """Make a flow hold only the commands on these lines. A fault in another one is no obstacle."""
    commands = selected(flow.outermost, lines)
    problems = [problem for problem in flow.problems if problem.line in lines or not commands]
    if not commands and not problems:
        raise BadInput(tr("Select the steps first."))
    flow.on_start, flow.commands, flow.on_complete = (), commands, ()
    flow.problems, flow.expect_crash = problems, "false"


def _gist(command: Command) -> str:
    return f"{command.name} {[item for item in command.args.items() if item[0] != 'commands']}"


def _moved(old: Block, new: Block, position: int) -> int:
    """Where a command stands after an edit. For one that is gone, where the next one does."""
    before, after = list(map(_gist, old)), list(map(_gist, new))
    for kind, start, end, first, last in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        if start <= position < end:
            if kind == "delete":
                return first
            if end - start == last - first:
                return first + position - start
            likeness = [difflib.SequenceMatcher(None, before[position], a).ratio() for a in after[first:last]]
            return first + likeness.index(max(likeness))
    return len(new)
