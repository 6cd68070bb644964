"""Passes a client's calls to the open window, which carries them out. Each call gets exactly one reply."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from console_app.errors import TapdeckError
from console_app.mcp.link import LinkEnd, find_window
from console_app.mcp.replies import CANCELLED, ToolReply, error_reply
from console_app.mcp.tools import ServerOptions, Toolbox
from console_app.runner.hosts import Host, LocalHost
from console_app.runner.remote import RemoteControl, moved_on
from console_app.runner.workspace import Frontend

_WINDOW_CLOSED = "Tapdeck's window was closed, which ended the session. Ask the user before you go on."


class Dispatcher:
    """The server's side. A session stays where it began, and the next goes to the window if one is open."""

    def __init__(self, options: ServerOptions, frontend: Frontend) -> None:
        self._options = options
        self._host = LocalHost(frontend, auto=options.auto, allow_risky=options.allow_risky)
        self._local: Toolbox | None = None
        self._window: LinkEnd | None = None
        self._stepping_in_window = False

    async def call(self, client: str, name: str, arguments: dict[str, Any]) -> ToolReply:
        """One at a time. If it is cancelled, it ends only once the phone has been left alone."""
        if self._window and self._window.closed:
            self._window = None
            if self._stepping_in_window:
                return self._window_closed()
        self._local = self._local or Toolbox(self._host, client, self._options)
        control = self._local.control
        if self._window is None and (not control.stepping or name == "begin"):
            try:
                self._window = await find_window()
            except TapdeckError as error:
                return error_reply(str(error))
            if self._window:
                await control.end(moved_on())
                options = replace(self._options, auto=bool(self._host.auto))
                await self._window.send({"client": client, "options": asdict(options)})
        if self._window is None:
            return await self._local.call(name, arguments)
        return await self._in_window(self._window, name, arguments)

    async def close(self) -> None:
        if self._window:
            self._window.close()
        try:
            if self._local:
                await self._local.close()
        finally:
            await self._host.close()

    async def _in_window(self, window: LinkEnd, name: str, arguments: dict[str, Any]) -> ToolReply:
        assert self._local
        control = self._local.control

        async def exchange() -> ToolReply:
            await window.send({"tool": name, "arguments": arguments, "state": control.state()})
            sent.set()
            if (answer := await window.receive()) is None:
                return self._window_closed()
            control.restore(answer["state"])
            self._stepping_in_window = answer["stepping"]
            self._host.auto = self._options.auto and answer["auto"]
            return ToolReply(**answer["reply"])

        sent = asyncio.Event()
        exchanging = asyncio.create_task(exchange())
        try:
            return await asyncio.shield(exchanging)
        except asyncio.CancelledError:
            await sent.wait()
            await window.send({"cancel": True})
            await asyncio.wait([exchanging])
            raise

    def _window_closed(self) -> ToolReply:
        """In the middle of the client's work, that is a Stop, which its next call must not undo."""
        self._stepping_in_window = self._host.auto = False
        return error_reply(_WINDOW_CLOSED)


async def serve_link(link: LinkEnd, make_host: Callable[[str, ServerOptions], Host]) -> None:
    """The window's side, until either end closes. The client's session then ends."""
    with contextlib.closing(link):
        try:
            hello = await link.receive() or {}
            client, options = str(hello["client"]), ServerOptions(**hello["options"])
        except (KeyError, TypeError):
            return
        tools = Toolbox(make_host(client, options), client, options)
        calling: asyncio.Task[ToolReply] | None = None
        replying: asyncio.Task[None] | None = None
        try:
            while (message := await link.receive()) is not None:
                busy = calling is not None and not calling.done()
                if "tool" in message and not busy:
                    tools.control.restore(message["state"])
                    calling = asyncio.create_task(tools.call(message["tool"], message.get("arguments", {})))
                    replying = asyncio.create_task(_reply(link, tools.control, calling))
                elif "cancel" not in message:
                    break
                elif calling and not calling.cancelling():
                    calling.cancel()
        finally:
            if calling and replying:
                if not calling.cancelling():
                    calling.cancel()
                await asyncio.wait([replying])
            await tools.close()


async def _reply(link: LinkEnd, control: RemoteControl, calling: asyncio.Task[ToolReply]) -> None:
    await asyncio.wait([calling])
    reply = CANCELLED if calling.cancelled() else calling.result()
    about = {"state": control.state(), "stepping": control.stepping, "auto": control.host.auto}
    await link.send({"reply": vars(reply), **about})
