"""The operator at a terminal: shows each step, asks about proposals, and takes Ctrl+C as Stop."""

import asyncio
import contextlib
import getpass
import locale
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator

from console_app.cli.output import Output
from console_app.cli.streams import is_terminal
from console_app.config.risk_rules import AllowedControl
from console_app.config.settings import load_settings, update_settings
from console_app.device.base import Device
from console_app.device.blocking import in_thread
from console_app.errors import TapdeckError
from console_app.runner.workspace import Frontend, Workspace
from console_app.session.approval import Approver, Decision, PendingApproval, Review
from console_app.session.log import SessionListener
from console_app.session.secrets import placeholder
from console_app.session.session import Job, Session
from console_app.store.records import EventRecord, SessionRecord, StepRecord
from console_app.store.status_text import difference_words, event_words, field_words, step_state
from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import Action, Ask
from tapdeck_agents.describe import quoted
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.literal import Aim, Seek, UnreadableStep, find, read_steps


@contextlib.contextmanager
def stopping_on_interrupt(stop: Callable[[], None]) -> Iterator[None]:
    loop = asyncio.get_running_loop()
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {n: signal.signal(n, lambda *_: loop.call_soon_threadsafe(stop)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


_CHOICES = "[Enter] approve  [e] edit  [r] reject  [a] auto-run from here  [s] stop: "
_ALWAYS = "[w] always allow this control in this app\n"
_CHOICES_WITHOUT_ACTION = "[r] ask again  [e] give an action  [s] stop: "
_EDIT = 'Do this instead (tap Save, tap 500 300, type "milk", or JSON): '


def attended() -> bool:
    return is_terminal(sys.stdin)


def say_step(out: Output, step: StepRecord, *, live: bool = False) -> None:
    tone, words = step_state(step, live=live)
    out.say(f"{step.number:>3}  {step.title}  ", (words, tone))
    for extra in (
        step.problem,
        step.note,
        field_words(step),
        f"Hint: {step.hint}" if step.decision == "rejected" and step.hint else "",
    ):
        if extra:
            out.say((f"     {extra}", "neutral"))
    for crash in step.crash.splitlines():
        out.say((f"     {crash}", "bad"))


def say_differences(out: Output, session: SessionRecord) -> None:
    for difference in session.differences:
        out.say((f"  {difference_words(difference)}", "edited"))


class StepPrinter(SessionListener):
    """Prints each step of a session once it has ended."""

    def __init__(self, out: Output) -> None:
        self._out = out
        self._said = self._events = 0
        self._counting = False
        self._crashes: dict[int, str] = {}

    def event_logged(self, event: EventRecord) -> None:
        if event.number > self._events and (words := event_words(event)):
            self._events = event.number
            self._out.say((f"     {words}", "hand"))

    def retrying(self, seconds: int, cause: str, give_up: Callable[[], None]) -> None:
        if seconds and (seconds <= 3 or seconds % 10 == 0 or not self._counting):
            self._out.say((f"     Trying again in {seconds} s. Ctrl+C stops the run.", "neutral"))
        self._counting = bool(seconds)

    def step_changed(self, step: StepRecord) -> None:
        # Only once the screen afterwards is known can typed text be shown to be no password.
        finished = (
            step.after is not None
            or step.before is None
            or step.outcome
            not in (
                "waiting",
                "intended",
                "performed",
                "failed",
            )
        )
        if finished and step.number > self._said:
            self._said = step.number
            say_step(self._out, step)
        elif step.number > self._said:
            return
        elif late := step.crash.removeprefix(self._crashes.get(step.number, "")).strip():
            self._out.say((f"     After step {step.number}: {late}", "bad"))
        self._crashes[step.number] = step.crash


class TerminalApprover:
    """Asks about proposals and secrets on standard input."""

    def __init__(self, out: Output) -> None:
        self._out = out
        self._asking: asyncio.Task[None] | None = None

    def show(self, waiting: PendingApproval | None) -> None:
        if self._asking:
            self._asking.cancel()
        self._asking = asyncio.create_task(self._ask(waiting)) if waiting and not waiting.automatic else None

    async def secret(self, name: str) -> str | None:
        if not attended():
            return None
        try:
            # Nothing else is going on while a person is asked, and on this thread Ctrl+C restores the echo.
            return getpass.getpass(f"Value of {placeholder(name)}: ")
        except EOFError:
            return None

    async def is_secret(self, word: str) -> bool:
        if not attended():  # A pipe holds answers to other questions.
            return True
        try:
            answer = await read_line(self._out, f"Is {quoted(word)} a password or another secret? [Y/n] ")
        except EOFError:
            return True
        return answer.lower() not in ("n", "no")

    async def _ask(self, waiting: PendingApproval) -> None:
        step = waiting.review.step
        self._out.say("\n", (f"Step {step.number}: {step.title}", "bold"))
        for text in (step.reasoning, step.problem, step.reply if step.problem else ""):
            if text:
                self._out.say((text, "neutral"))
        if step.objection:
            self._out.say((step.objection, "edited"))
        if waiting.risk:
            self._out.say((f"Take care: {waiting.risk.reason}", "edited"))
        try:
            decision = await self._decision(waiting)
        except EOFError:
            self._out.say("")
            decision = Decision("stopped", "auto")
        waiting.queue.decide(waiting.review, decision)

    async def _decision(self, waiting: PendingApproval) -> Decision:
        review, control = waiting.review, waiting.risk.control if waiting.risk else None
        action = review.step.proposal
        if isinstance(action, Ask):
            self._out.say(action.text)
            return Decision("answered", text=await read_line(self._out, "Your answer: "))
        while True:
            choices = f"{_ALWAYS}{_CHOICES}" if control else _CHOICES if action else _CHOICES_WITHOUT_ACTION
            choice = (await read_line(self._out, choices)).lower()
            if control and choice in ("w", "always"):
                waiting.queue.allow(control)
                self._remember(control)
                return Decision("approved")
            if action and choice in ("", "y", "yes", "a", "auto"):
                if choice.startswith("a"):
                    waiting.queue.set_auto(True)
                return Decision("approved")
            if choice in ("r", "reject", "n", "no"):
                return Decision("rejected", text=await read_line(self._out, "Hint (optional): "))
            if choice in ("s", "stop", "q", "quit"):
                return Decision("stopped")
            if choice in ("e", "edit"):
                try:
                    return Decision("edited", action=_read_action(await read_line(self._out, _EDIT), review))
                except InvalidAction as error:
                    self._out.say((f"That is not an action: {error}.", "bad"))

    def _remember(self, control: AllowedControl) -> None:
        try:
            update_settings(risk=load_settings().risk.allowing(control))
        except TapdeckError as error:
            self._out.say((str(error), "bad"))
        else:
            self._out.say(("Remembered. `tapdeck rules` lists such answers.", "neutral"))


class TerminalFrontend(Frontend):
    """Prints a run as it goes, and asks a person if `ask` is set."""

    def __init__(self, out: Output, *, ask: bool) -> None:
        self.out = out
        self.ask = ask

    def approver(self) -> Approver | None:
        return TerminalApprover(self.out) if self.ask else None

    def connected(self, device: Device) -> None:
        self.out.say((f"{device.name} · {device.mode}", "neutral"))
        if device.notice:
            self.out.say((device.notice, "edited"))

    def fault(self, cause: str) -> None:
        self.out.error(cause)

    def listener(self, job: Job, device: Device) -> SessionListener:
        return StepPrinter(self.out)


async def run_job(workspace: Workspace, job: Job) -> Session:
    """Until the phone is connected, Ctrl+C ends the program. From then on it is Stop."""
    if job.screens is None:
        await workspace.connect()
    with stopping_on_interrupt(workspace.runner.stop):
        return await workspace.run(job)


async def read_line(out: Output, prompt: str, strip: str | None = None) -> str:
    out.say(prompt, end="")
    if sys.stdin is None:
        raise EOFError
    # Unbuffered, because a thread left waiting on the buffer's lock would crash the exit.
    data: bytes = await in_thread(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer).readline)
    if not data:
        raise EOFError
    if not attended():
        out.say("")
    try:
        return data.decode("utf-8-sig").strip(strip)
    except UnicodeDecodeError:
        return data.decode(locale.getpreferredencoding(), "replace").strip(strip)


async def agrees(out: Output, question: str) -> bool:
    try:
        return (await read_line(out, f"{question} [y/N] ")).lower() in ("y", "yes")
    except EOFError:
        return False


def _read_action(text: str, review: Review) -> Action:
    if text.startswith("{"):
        return DIALECTS["json"].read(text, review.observation.frame.size).action
    try:
        step, *more = read_steps(text)
    except UnreadableStep:
        raise InvalidAction(f"{quoted(text)} cannot be read") from None
    if more or isinstance(step, Seek):
        raise InvalidAction("give a single tap, swipe, key or text")
    if not isinstance(step, Aim):
        return step
    if point := re.fullmatch(r"(\d{1,4})[ ,]+(\d{1,4})", step.name):
        return from_json({"kind": step.press.kind, "x": int(point[1]), "y": int(point[2])})
    tree = review.observation.full_tree
    matches = find(tree, step.name) if tree else []
    if tree is None or len(matches) != 1:
        raise InvalidAction(f"{len(matches)} elements match {quoted(step.name)}; give a point from 0 to 1000")
    return step.press(*(tree.exposed_point(matches[0]) or matches[0].box.centre))
