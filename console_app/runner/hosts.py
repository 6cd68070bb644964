"""Lends a phone to an outside caller, one piece of work at a time."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Protocol, TypeVar

from console_app.device.base import Device, is_practice
from console_app.device.connect import driving
from console_app.runner.workspace import Frontend, Runner, Workspace
from console_app.session.approval import Approver, Decision, PendingApproval
from console_app.store.database import Store

T = TypeVar("T")


class Host(Protocol):
    """Whoever has the phones and reviews the proposals: the window, or this process by itself."""

    #: Whether the next session begins in auto-run. None leaves that to the window's switch.
    auto: bool | None

    @property
    def store(self) -> Store: ...

    async def lend(self, serial: str | None, work: Callable[[Workspace], Awaitable[T]]) -> T:
        """With no serial it is the usual choice of phone. Raises CouldNotRun if none can be had just now."""


class AskingFrontend(Frontend):
    """Puts each proposal that needs a person to a function. Nobody is asked about secrets."""

    def __init__(self, ask: Callable[[PendingApproval], Awaitable[Decision]]) -> None:
        """`ask` must not raise."""
        self._ask = ask
        self._asking: asyncio.Task[None] | None = None

    def approver(self) -> Approver:
        return self

    def show(self, waiting: PendingApproval | None) -> None:
        if self._asking:
            self._asking.cancel()
        self._asking = (
            asyncio.create_task(self._decide(waiting)) if waiting and not waiting.automatic else None
        )

    async def secret(self, name: str) -> str | None:
        return None

    async def is_secret(self, word: str) -> bool:
        return True

    async def _decide(self, waiting: PendingApproval) -> None:
        waiting.queue.decide(waiting.review, await self._ask(waiting))


class LocalHost:
    """Connects to phones itself. Each piece of work has a runner of its own, and so its own Stop."""

    def __init__(self, frontend: Frontend, *, auto: bool, allow_risky: bool, holds: bool = False) -> None:
        """With `holds`, a phone stays locked between sessions. The practice phone always keeps its state."""
        self.store = Store()
        self._frontend = frontend
        self.auto: bool | None = auto
        self._allow_risky = allow_risky
        self._holds = holds
        self._held: dict[str | None, Device] = {}
        self._connections = contextlib.AsyncExitStack()

    async def lend(self, serial: str | None, work: Callable[[Workspace], Awaitable[T]]) -> T:
        runner = Runner(self._frontend, auto=bool(self.auto), allow_risky=self._allow_risky, store=self.store)
        async with runner:
            return await work(runner.workspace(lambda: self._phone(serial, runner)))

    async def close(self) -> None:
        try:
            await self._connections.aclose()
        finally:
            await asyncio.to_thread(self.store.close)

    @contextlib.asynccontextmanager
    async def _phone(self, serial: str | None, runner: Runner) -> AsyncIterator[Device]:
        connection = driving(serial, runner.settings, runner.clock)
        if self._holds or is_practice(serial):
            if serial not in self._held:
                self._held[serial] = await self._connections.enter_async_context(connection)
            yield self._held[serial]
        else:
            async with connection as device:
                yield device
