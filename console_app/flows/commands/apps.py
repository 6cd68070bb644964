"""The commands that start, stop and reset apps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from console_app.flows.context import CommandCall, FlowContext
from console_app.flows.failure import Failure
from console_app.flows.model import typed_argument
from console_app.session.gate import Gate
from console_app.session.results import Effect
from console_app.session.stepper import Work
from tapdeck_agents.language import tr


@dataclass(frozen=True)
class AppCommand:
    """The arguments of launchApp. stopApp, killApp and clearState take only the app."""

    app_id: str
    clear_state: bool = False
    stop_app: bool = True
    permissions: Mapping[str, str] = field(default_factory=lambda: {"all": "allow"})
    arguments: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class OpenLink:
    """The arguments of openLink."""

    link: str
    browser: bool = False


async def launch_app(context: FlowContext, call: CommandCall) -> None:
    args = call.read(AppCommand)
    app = args.app_id
    context.session.crashes.named.add(app)
    await require_installed(context, app)
    # A name may have been a variable, so the values are told apart by their order.
    written = call.command.args.get("arguments", {}).values()
    if len(written) != len(args.arguments):
        raise Failure(tr("Two arguments have the same name. Rename one."), "variable", "could_not_run")
    extras = {
        name: typed_argument(value, text)
        for (name, value), text in zip(args.arguments.items(), written, strict=True)
    }

    sent = False

    async def launch(gate: Gate) -> Effect:
        nonlocal sent
        # The grant of every launch stays: to revoke it would close the app that the next run may go on with.
        if "permissions" in call.args:
            await gate.require_open().state.remember_permissions(app, args.permissions)
        if args.clear_state:
            await gate.require_open().manager.clear(app)
        await gate.require_open().manager.set_permissions(app, args.permissions)
        if args.stop_app:
            await gate.require_open().manager.stop(app)
        await gate.require_open().manager.start(app, extras)
        sent = True
        return await gate.started(app)

    await _prepare(context, call, launch, lambda: sent)


async def end_app(context: FlowContext, call: CommandCall) -> None:
    app = call.read(AppCommand).app_id

    async def end(gate: Gate) -> None:
        manager = gate.require_open().manager
        await {"stopApp": manager.stop, "killApp": manager.kill, "clearState": manager.clear}[
            call.command.name
        ](app)

    await _prepare(context, call, end)


async def open_link(context: FlowContext, call: CommandCall) -> None:
    args = call.read(OpenLink)
    await context.command(call, lambda gate: gate.open_link(args.link, browser=args.browser))


async def clear_keychain(context: FlowContext, call: CommandCall) -> None:
    context.session.note("command", None, "skipped", note=tr("Android has no keychain."), **call.named)


async def require_installed(context: FlowContext, app: str) -> None:
    if not await context.session.device.manager.installed(app):
        raise Failure(
            tr("{app} is not installed. Drop its APK on the live phone, or pass --install APK.", app=app),
            "no_app",
            "could_not_run",
        )


async def _prepare(
    context: FlowContext, call: CommandCall, work: Work, reset_done: Callable[[], bool] = lambda: False
) -> None:
    """A reset that the phone refuses says nothing about the app."""
    try:
        await context.command(call, work)
    except Failure as failure:
        if not reset_done():
            failure.status, failure.reason = "could_not_run", "reset"
        raise
