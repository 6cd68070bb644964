import contextlib

import pytest
from mcp import Client, types

from console_app.mcp.server import PhoneServer
from console_app.mcp.tools import ServerOptions
from tests.support.mcp_client import data_of


class Agent:
    """Calls tools through the SDK's client, in this process."""

    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        self.result = await self.client.call_tool(tool, arguments)
        return data_of(self.result)

    async def act(self, kind, **fields):
        return await self("act", action={"kind": kind, **fields})


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "我的 cases").mkdir()
    return tmp_path / "我的 cases"


@pytest.fixture
def serve(folder, fast, brisk, impatient, monkeypatch):
    """`answer` is given each form's message and schema, and returns its content or None to decline."""
    monkeypatch.setattr("console_app.runner.stepping.PATIENCE", 0.3)

    @contextlib.asynccontextmanager
    async def serve(answer=None, mode="auto", **options):
        async def elicit(context, form):
            content = answer(form.message, form.requested_schema)
            return types.ElicitResult(action="decline" if content is None else "accept", content=content)

        server = PhoneServer(
            ServerOptions(**{"device": "practice", "auto": True, "folder": str(folder)} | options)
        )
        about = types.Implementation(name="literal\n<b>", version="1")
        try:
            async with Client(
                server.protocol, mode=mode, client_info=about, elicitation_callback=answer and elicit
            ) as client:
                yield Agent(client)
        finally:
            await server.close()

    return serve
