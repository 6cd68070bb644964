"""Runs one of AppSim-Bench's own agents, in the user's Python. See benchmarks/appsim/own_agents.py."""

from __future__ import annotations

import contextlib
import importlib
import logging
import sys
import traceback
from pathlib import Path
from typing import Any

from tapdeck_channel import described, serve
from tapdeck_outages import Watch, outage_of

WATCH = Watch()


def answer(request: dict[str, Any]) -> dict[str, Any]:
    checkout = Path(request["checkout"])
    sys.path[:1] = [str(checkout / "src"), str(checkout / "scripts")]
    factory = importlib.import_module("agent_factory.agent_factory")
    if "agent" not in request:
        return {"agents": {member.value: member.name for member in factory.AgentEnum}}
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    try:
        reply = {"result": run(factory, request)}
    except Exception as error:
        traceback.print_exc()
        reply = {"error": described(error), **outage_of(error)}
    return reply | WATCH.take()


def run(factory: Any, request: dict[str, Any]) -> Any:
    # Older checkouts have no such argument.
    takes_app = "app_package" in factory.create_agent.__code__.co_varnames
    agent = factory.create_agent(
        factory.AgentEnum(request["agent"]),
        request["serial"],
        request["screenshots"],
        **({"app_package": request["package"]} if takes_app else {}),
    )
    try:
        agent.reset()
        limit = {"max_steps": request["max_steps"]} if request["max_steps"] else {}
        return agent.execute_instruction(request["instruction"], **limit).model_dump()
    finally:
        with contextlib.suppress(Exception):  # Some have no such method.
            agent.close()


if __name__ == "__main__":
    serve(answer)
