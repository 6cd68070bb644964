"""What an MCP client's observe and act add to a step, against an agent that answers at once in-process."""

import asyncio
import contextlib
import os
import statistics
import sys
from itertools import pairwise

from mcp import Client, StdioServerParameters

from console_app import run_instruction
from console_app.runner.jobs import open_instruction
from console_app.runner.own_agents import agent_for
from console_app.session.budget import Budget
from tapdeck_agents.action_json import from_json
from tests.measurements.speed.figures import at_most
from tests.measurements.speed.phone import ring
from tests.measurements.speed.windowed import in_qt, operating
from tests.support.mcp_client import data_of

STEPS, ROUNDS = 10, 3
MS = "{:.0f} ms"


def measure(setup):
    for where, run in (("no window", asyncio.run), ("in the window", in_qt)):
        with ring(setup) as phone:
            own, client = run(_compare(phone, windowed=run is in_qt))
        beside = f"{client:.3f} s against {own:.3f} s"
        yield at_most(f"MCP: added to a step, {where}", (client - own) * 1000, 50, MS, beside)


async def _compare(phone, *, windowed):
    """The two take turns on the same pages, so that a slow spell of the computer falls on both."""
    arguments = ["-m", "console_app", "mcp", "--auto", "--allow-risky", "--device", phone.serial]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    own, client = [], []
    async with (
        operating(phone) if windowed else contextlib.nullcontext() as operator,
        Client(server) as agent,
    ):
        for _ in range(ROUNDS):
            own += await _timed(phone, _by_agent(phone, operator))
            client += await _timed(phone, _by_client(phone, agent))
    return statistics.mean(own), statistics.mean(client)


async def _timed(phone, run):
    """The seconds from each finger-down to the next."""
    phone.ask("screens.jump", 0)
    await asyncio.sleep(0.5)
    before = len(phone.touches("down"))
    await run
    downs = phone.touches("down")[before:]
    assert (len(downs), phone.ask("screens.wrong")) == (STEPS + 1, 0)
    return [b - a for a, b in pairwise(downs)]


async def _by_client(phone, agent):
    for _ in range(STEPS + 1):
        seen = await agent.call_tool("observe", {})
        acted = await agent.call_tool("act", {"action": phone.ask("screens.aim")})
        assert (len(seen.content), len(acted.content), data_of(acted)["ok"]) == (2, 2, True)
    await agent.call_tool("act", {"action": {"kind": "done"}})


async def _by_agent(phone, operator):
    async def agent(turn):
        return from_json(phone.ask("screens.aim"))

    async def in_window(runner):
        runner.allow_risky = True
        async with open_instruction(runner, "Go on", await agent_for(agent), Budget(STEPS + 1)) as job:
            await operator.runs.workspace(runner).run(job)

    if operator:
        await operator.runs.begin(in_window, auto=True)
    else:
        options = {"device": phone.serial, "agent": agent, "allow_risky": True, "max_steps": STEPS + 1}
        await asyncio.to_thread(run_instruction, "Go on", **options)
