"""Lends the window's phones to MCP clients, whose proposals the operator then reviews."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TypeVar

from console_app.errors import CouldNotRun
from console_app.runner.workspace import Runner, Workspace
from console_app.store.database import Store
from console_app.ui.state.live_phones import LivePhones
from tapdeck_agents.language import tr

T = TypeVar("T")


class WindowHost:
    """One client's way to the window's runs."""

    def __init__(self, live: LivePhones, client: str, *, auto: bool, allow_risky: bool) -> None:
        self._live = live
        #: The phone that it used last, which it keeps to unless it names another.
        self._runs = live.first
        self._client = client
        self._allow_risky = allow_risky
        self.auto = True if auto else None

    @property
    def store(self) -> Store:
        return self._runs.store

    async def lend(self, serial: str | None, work: Callable[[Workspace], Awaitable[T]]) -> T:
        live = self._live
        last = self._runs if self._runs in live.all else None
        if not (runs := (live.find(serial) or live.first) if serial else last):
            raise CouldNotRun("The operator closed that phone in Tapdeck's window. Name the device to use.")
        self._runs = runs
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        async def borrow(runner: Runner) -> None:
            runner.allow_risky = self._allow_risky
            try:
                if serial and serial != runs.phones.serial:
                    runs.phones.pick(serial)
                runs.phones.require_apps()
                outcome.set_result(await work(runs.workspace(runner)))
            except Exception as error:  # It is the client's to hear of.
                outcome.set_exception(error)
            finally:
                # A new session must not undo the operator's Stop, or their switch to reviewing.
                if runner.stopped and runner.ending is None:
                    self.auto = False
                elif self.auto is not None:
                    self.auto = runs.auto

        if runs.active:
            raise CouldNotRun(
                "Another run is going on in Tapdeck's window. Wait, or ask the user to stop it."
            )
        task = runs.begin(borrow, auto=self.auto, client=self._client)
        assert task
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            task.cancel()
            await asyncio.wait([task])
            raise
        if not outcome.done():
            raise CouldNotRun("The operator stopped it. Do not go on unless the user tells you to.")
        return outcome.result()


async def serve_clients(live: LivePhones) -> None:
    """Until it is cancelled."""
    from console_app.mcp.link import LinkEnd, LinkListener  # The window appears without it.

    async def serve(link: LinkEnd) -> None:
        # It brings the flows with it, which would hold the window.
        await asyncio.to_thread(import_module, "console_app.mcp.handover")
        from console_app.mcp.handover import serve_link

        await serve_link(
            link, lambda name, given: WindowHost(live, name, auto=given.auto, allow_risky=given.allow_risky)
        )

    try:
        listener = LinkListener(lambda link: live.tasks.start(serve(link)))
    except OSError as error:
        raise CouldNotRun(
            tr("MCP clients cannot reach this window ({error}). Check the temporary folder.", error=error)
        ) from error
    try:
        await asyncio.Event().wait()
    finally:
        listener.close()
