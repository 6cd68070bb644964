"""Goes through a flow's commands: sub-flows, conditions, repeats, retries, hooks and optional steps."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from console_app.flows import values
from console_app.flows.commands import (
    apps,
    assistance,
    checks,
    phone_state,
    screenshots,
    scripts,
    swipes,
    taps,
    text,
    video,
)
from console_app.flows.context import CommandCall, FlowContext, read_arguments
from console_app.flows.debugger import Debugger
from console_app.flows.descriptions import command_words
from console_app.flows.failure import Failure
from console_app.flows.grammar import COMMANDS, CONDITION
from console_app.flows.model import APP_COMMANDS, CHECKS, Command, Flow
from console_app.session.crash_monitor import AppCrashed
from console_app.store.records import StepFields
from tapdeck_agents.language import tr

_LEAVES: dict[str, Callable[[FlowContext, CommandCall], Awaitable[None]]] = {
    "launchApp": apps.launch_app,
    **dict.fromkeys(("stopApp", "killApp", "clearState"), apps.end_app),
    "openLink": apps.open_link,
    **dict.fromkeys(("tapOn", "doubleTapOn", "longPressOn"), taps.tap),
    **dict.fromkeys(("inputText", "pasteText", *text.RANDOM), text.input_text),
    "eraseText": text.erase_text,
    **dict.fromkeys(("pressKey", "back"), text.press_key),
    "hideKeyboard": text.hide_keyboard,
    "copyTextFrom": text.copy_text,
    **dict.fromkeys(("swipe", "scroll"), swipes.swipe),
    "scrollUntilVisible": swipes.scroll_until_visible,
    **dict.fromkeys(("assertVisible", "assertNotVisible", "extendedWaitUntil"), checks.assert_visibility),
    "waitForAnimationToEnd": checks.wait_for_animation,
    "takeScreenshot": screenshots.take_screenshot,
    "assertScreenshot": screenshots.assert_screenshot,
    "startRecording": video.start_recording,
    "stopRecording": video.stop_recording,
    "evalScript": scripts.eval_script,
    "assertTrue": scripts.assert_true,
    "setClipboard": text.set_clipboard,
    "clearKeychain": apps.clear_keychain,
    "setPermissions": phone_state.set_permissions,
    **dict.fromkeys(
        ("setAirplaneMode", "toggleAirplaneMode", "setDarkMode", "toggleDarkMode"), phone_state.set_mode
    ),
    **dict.fromkeys(("assertDarkMode", "assertLightMode"), phone_state.assert_mode),
    "setOrientation": phone_state.set_orientation,
    "setLocation": phone_state.set_location,
    "travel": phone_state.travel,
    "addMedia": phone_state.add_media,
    **dict.fromkeys(("assertWithAI", "assertNoDefectsWithAI"), assistance.assert_with_ai),
    "extractTextWithAI": assistance.extract_text_with_ai,
    "askOperator": assistance.ask_operator,
    "runAgent": assistance.run_agent,
}
#: Maestro's waits count from the end of the last command that is not one of these, or that holds another.
_PASSIVE = (
    *CHECKS, "extractTextWithAI", "copyTextFrom", "setClipboard", "setPermissions", "clearKeychain",
    "takeScreenshot", "startRecording", "stopRecording",
)  # fmt: skip
#: A flow that is wrong in itself gets past neither `optional` nor `retry`.
_FINAL = ("variable", "script")
#: How long an expected crash is waited for. Android takes 5 s to declare an ANR.
CRASH_PATIENCE = 10.0
#: Maestro's own limit.
_MOST_RETRIES = 3
#: For a repeat that only the screen ends, and for one that a script's condition ends.
_MOST_ROUNDS = 1000
_MOST_SCRIPTED_ROUNDS = 100_000


@dataclass(frozen=True)
class Block:
    """What runFlow, retry and repeat take beside their commands."""

    max_retries: float = 1
    times: float | None = None


class Interpreter:
    """Plays a flow's commands in order, in one session."""

    def __init__(self, context: FlowContext, debugger: Debugger | None = None) -> None:
        self._context = context
        self._debugger = debugger
        #: How many commands have been done that restart the waits' clock.
        self._active = 0
        #: The failures that a retry got past.
        self.retried: list[Failure] = []
        self.crashed_as_expected = False

    async def name_app(self, flow: Flow) -> str:
        """Watch its app for crashes. A variable in its name may have no value until a command needs it."""
        try:
            app: str = (await self._context.scope.fill(flow.app, values.package, "appId"))[0]
        except Failure:
            return ""
        self._context.session.crashes.named.add(app)
        return app

    async def play(self, flow: Flow, start: int = 0) -> None:
        """With its env in force. A `start` leaves onFlowStart out. Raises Failure or AppCrashed."""
        crashes, app = self._context.session.crashes, flow.app
        try:
            expected, _ = await self._context.scope.fill(flow.expect_crash, values.crash, "expectCrash")
            async with self._expecting(expected):
                if flow.on_start and not start:
                    await self._block(flow.on_start, app)
                    await self.name_app(flow)
                await self._block(flow.commands[start:], app)
            if flow.on_complete:  # Stopping the app there would forestall a crash that is on its way.
                await crashes.catch_up(wait=True)
                crashes.raise_if_crashed()
        except (Failure, AppCrashed):
            await self._clean_up(flow, app)
            raise
        await self._block(flow.on_complete, app)

    async def _clean_up(self, flow: Flow, app: str) -> None:
        """After a failure, which is the one to report whatever else goes wrong."""
        if flow.on_complete:
            await self._context.session.crashes.catch_up()
            with self._context.session.crashes.deferred(), contextlib.suppress(Failure):
                await self._block(flow.on_complete, app)

    @contextlib.asynccontextmanager
    async def _expecting(self, words: str | None) -> AsyncIterator[None]:
        if words is None:
            yield
            return
        crashes, clock = self._context.session.crashes, self._context.session.clock
        await crashes.catch_up()  # One that came before this flow is not the one that it expects.
        with crashes.expecting(words) as expected:
            yield
            deadline = clock.now() + CRASH_PATIENCE
            while not expected.met and clock.now() < deadline:
                await clock.sleep(0.25)
                await crashes.catch_up()
                crashes.raise_if_crashed()
        if not expected.met:
            raise Failure(tr("The flow has expectCrash, but the app did not crash."), "no_crash")
        self.crashed_as_expected = True

    async def _block(self, commands: tuple[Command, ...], app: str) -> None:
        if self._debugger:
            await self._debugger.play(commands, lambda command: self._command(command, app))
            return
        for command in commands:
            await asyncio.sleep(0)  # So that Stop is heard in a loop of commands that wait for nothing.
            await self._command(command, app)

    async def _command(self, command: Command, app: str) -> None:
        context, name, active = self._context, command.name, self._active
        written = {"appId": app, **command.args} if name in APP_COMMANDS else command.args
        call = CommandCall(command, {}, written, command_words(name, written))
        try:
            try:
                # A block's env is filled in as it is entered, and its condition as it is tested.
                own = {key: value for key, value in written.items() if key not in ("env", "when", "while")}
                args, shown = await context.scope.fill(own, COMMANDS[name], name)
                shown = {**written, **shown}
                call = CommandCall(command, args, shown, command_words(name, shown))
                self._log_printed(call)
                await (_LEAVES[name](context, call) if name in _LEAVES else self._compound(call, app))
            finally:
                self._log_printed(call)
        except Failure as failure:
            optional = call.optional and failure.reason not in _FINAL
            if optional or not failure.where:
                self._log(call, failure, optional=optional)
            if not optional:
                raise
        else:
            self._active += name in _LEAVES and name not in _PASSIVE
            if self._active > active:
                context.poller.restart_clock()

    async def _compound(self, call: CommandCall, app: str) -> None:
        context, name, written = self._context, call.command.name, call.command.args
        if name == "retry":
            await self._retry(call, app)
        elif name == "repeat":
            await self._repeat(call, app)
        else:
            env = await context.scope.evaluate(written.get("env", {})) if name == "runScript" else {}
            if not await checks.holds(context, await self._condition(written.get("when", {}))):
                context.session.note("command", None, "skipped", **call.named)
            elif name == "runScript":
                with context.scope.inside():
                    context.scope.set(env)
                    await scripts.run_script(context, call)
                self._active += 1
            else:
                await self._inner(call, app)

    async def _condition(self, written: Mapping[str, Any]) -> checks.Condition:
        """A selector needs its variables only if the rest of the condition holds."""
        args, unset = {}, None
        for key in filter(written.__contains__, CONDITION.keys):
            try:
                args[key], _ = await self._context.scope.fill(written[key], CONDITION.keys[key], key)
            except Failure as failure:
                if failure.reason != "variable":
                    raise
                unset = unset or failure
        condition = read_arguments(checks.Condition, args)
        if unset and not condition.is_ruled_out:
            raise unset
        return condition

    async def _inner(self, call: CommandCall, app: str) -> None:
        context, command = self._context, call.command
        flow, env = context.library.called(command), command.args.get("env", {})
        context.optional_depth += call.optional
        try:
            with context.scope.inside():
                # Maestro sets a list's env once for each command in it, before the first.
                for one in (env, flow.env) if flow else [env] * len(command.inner):
                    await context.scope.define(one)
                if flow:
                    await self.name_app(flow)
                await (self.play(flow) if flow else self._block(command.inner, app))
        finally:
            context.optional_depth -= call.optional

    async def _retry(self, call: CommandCall, app: str) -> None:
        failures: list[Failure] = []
        for left in reversed(range(min(_MOST_RETRIES, int(call.read(Block).max_retries)) + 1)):
            try:
                await self._inner(call, app)
            except Failure as failure:
                if not left or failure.status != "failed" or failure.reason in _FINAL:
                    raise
                failures.append(failure)
                self._context.poller.forget()
            else:
                self.retried += failures
                return

    async def _repeat(self, call: CommandCall, app: str) -> None:
        context, written = self._context, call.command.args.get("while", {})
        times, rounds = call.read(Block).times, 0
        most = (
            int(times) if times is not None else _MOST_SCRIPTED_ROUNDS if "true" in written else _MOST_ROUNDS
        )
        while True:
            await asyncio.sleep(0)  # A round with no commands would never hear Stop.
            condition = await self._condition(written)
            if (times is not None and rounds >= most) or not await checks.holds(context, condition):
                break
            if rounds >= most:
                cause = tr("Its condition still holds after {rounds} rounds. Give it times.", rounds=most)
                raise Failure(cause, "action")
            await self._inner(call, app)
            rounds += 1
        if not rounds:
            context.session.note("command", None, "skipped", **call.named)

    def _log_printed(self, call: CommandCall) -> None:
        """What a ${…} printed or requested, or a script that did not end well."""
        if lines := self._context.scope.take_lines():
            place, note = call.command.place, "\n".join(lines)
            self._context.session.note(
                "command", None, "performed", note=note, place=place, label="JavaScript"
            )

    def _log(self, call: CommandCall, failure: Failure, *, optional: bool) -> None:
        session = self._context.session
        fields: StepFields = {} if failure.where else failure.fields
        failure.where = failure.where or f"{call.command.place}, {call.words}"
        step = session.log.begin("check", failure.observation, **(fields | call.named))
        step.note, failure.step = failure.cause, failure.step or step.number
        step.expected = session.log.screen(failure.expected) if failure.expected else None
        step.outcome = "warned" if optional else "differs"
        session.log.save(step)
