"""The official SDK's client. As a program, it reads a configuration and then calls, one to a line."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters, types


def data_of(result):
    return json.loads(result.content[0].text)


async def _relay(entry):
    server = StdioServerParameters(**entry | {"env": os.environ | entry.get("env", {})})
    async with Client(server, client_info=types.Implementation(name="Test agent", version="1")) as client:
        while line := await asyncio.to_thread(sys.stdin.readline):
            arguments = json.loads(line)
            result = await client.call_tool(arguments.pop("tool"), arguments)
            print(json.dumps(data_of(result) | {"pictures": len(result.content) - 1}), flush=True)


if __name__ == "__main__":
    asyncio.run(_relay(json.loads(sys.stdin.readline())["mcpServers"]["tapdeck"]))
