"""AppSim's own agents, such as M3A and V-Droid. They run in resources/bridges/appsim_agent.py."""

import asyncio
import contextlib
import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from console_app.benchmarks.appsim.checkout import Checkout
from console_app.benchmarks.base import UngatedAgent
from console_app.benchmarks.bridge import Bridge, BridgeReply
from console_app.benchmarks.external_agent import outage
from console_app.benchmarks.subprocesses import KEY_NAME, loggable, make_folder, reaching
from console_app.config.files import read_text, write_atomic
from console_app.config.profiles import explain
from console_app.device.android.consent import HOW_TO_ALLOW
from console_app.device.recorded import read_still
from console_app.errors import BadInput
from console_app.screen.frames import StillFrame
from console_app.session.gate import Gate
from console_app.session.observation import Observation, Settled
from console_app.session.results import RunResult
from console_app.session.session import Session
from console_app.store.masking import masked_data
from console_app.store.records import AgentInfo
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.language import tr

#: In the attempt's folder: what the agent reported, which the verifier is given.
REPORT = "result.json"
_FACTORY = "scripts/agent_factory/agent_factory.py"
_SCRIPT = "appsim_agent.py"
_LOADING_SECONDS, _TASK_SECONDS = 180.0, 4 * 3600.0
#: In NAME=value: an address, which may hold a key, or a password.
_PRIVATE = re.compile(r"(BASE|URL|PASSWORD)=|://")
#: Where the several agents keep a step's action, and their reason for it.
_ACTION_KEYS = ("action_json", "action_dict")
_REASON_KEYS = ("action_reason", "summary", "thought", "response_text")


class _Report(BaseModel):
    model_config = ConfigDict(extra="allow")

    success: bool
    executed_actions: list[dict[str, Any]]
    screenshot_dir: str = ""
    error: str | None = None
    final_message: str | None = None


class SimAgent(UngatedAgent):
    """One of the agents that the checkout's `create_agent` makes. Each task has a new process."""

    def __init__(self, checkout: Checkout, name: str) -> None:
        """Blocks while the checkout's agents are listed."""
        self._checkout = checkout
        self._factory = read_text(checkout.path / _FACTORY)
        with self._bridge({}) as bridge:
            reply = bridge.ask_and_wait({"checkout": str(checkout.path)}, _LOADING_SECONDS)
        if "error" in reply:
            raise checkout.unusable(reply["error"])
        agents: dict[str, str] = reply["agents"]
        wanted = _bare(name)
        named = [value for value, member in agents.items() if wanted in (_bare(value), _bare(member))]
        if not named:
            raise BadInput(
                tr(
                    "{path} has no agent called {name}. Choose from {names}.",
                    path=checkout.path,
                    name=quoted(name),
                    names=", ".join(agents),
                )
            )
        self._name = named[0]
        self.info = AgentInfo(f"appsim:{self._name}", setup={"ungated": True})

    def describe(self) -> dict[str, Any]:
        """With the factory's variables, apart from keys and addresses."""
        given = {**os.environ, **self._checkout.dotenv}
        read = sorted(given.keys() & re.findall(r"""["']([A-Z][A-Z0-9_]+)["']""", self._factory))
        shaping = (n for n in read if not (KEY_NAME.search(n) or _PRIVATE.search(f"{n}={given[n]}")))
        return {
            "model": self.info.agent,
            "ungated": True,
            "factory_sha256": hashlib.sha256(self._factory.replace("\r\n", "\n").encode()).hexdigest(),
            "variables": {name: given[name] for name in shaping},
        }

    async def drive(self, session: Session, max_steps: int | None, folder: Path) -> RunResult:
        consent, folder = session.device.tree_server, make_folder(folder)
        if consent and not consent.allowed:
            raise BadInput(
                tr("AppSim's agents use uiautomator2. To run one, {allow}.", allow=tr(HOW_TO_ALLOW))
            )
        request = {
            "checkout": str(self._checkout.path),
            "agent": self._name,
            "serial": session.device.serial,
            "package": session.record.app,
            "screenshots": str(folder),
            "instruction": session.record.instruction,
            "max_steps": max_steps,
        }
        reply: BridgeReply = {}

        async def hand_over(gate: Gate) -> None:
            reach = await asyncio.to_thread(reaching, session.device.serial)
            await gate.require_open().release_tree()
            with self._bridge(reach) as bridge:  # Stop kills it.
                reply.update(await bridge.ask(request, _TASK_SECONDS))

        label = tr("Hand the phone to {agent}, outside the gate", agent=self._name)
        await session.command(hand_over, await session.look(), label=label)

        def clean(text: str) -> str:
            return session.secrets.mask(loggable(text, self._checkout.dotenv))

        write_atomic(folder / "agent.log", clean(reply["printed"]).encode(), private=False)
        report = _read(masked_data(reply["result"], clean)) if "result" in reply else None
        for entry in report.executed_actions if report else ():
            await _log(session, entry)
        if reply.get("outage"):
            raise outage(reply)
        if report is None:
            raise BadInput(tr("{agent} failed: {error}", agent=self._name, error=reply["error"]))
        write_atomic(folder / REPORT, json.dumps(report.model_dump()).encode(), private=False)
        answer, error = report.final_message or "", report.error or ""
        if report.success:
            return RunResult("done", "", error, answer)
        return RunResult("failed", "gave_up", tr("The agent gave up. {why}", why=error or answer).strip())

    @contextlib.contextmanager
    def _bridge(self, variables: dict[str, str]) -> Iterator[Bridge]:
        bridge = Bridge(self._checkout.python, _SCRIPT, self._checkout.dotenv | variables, apart=True)
        with contextlib.closing(bridge):
            yield bridge


def _bare(name: str) -> str:
    """So that M3A is m3a_agent."""
    return re.sub(r"[\W_]", "", name.casefold()).removesuffix("agent")


def _read(result: Any) -> _Report:
    try:
        return _Report.model_validate(result)
    except ValidationError as error:
        raise BadInput(tr("The agent's result cannot be read: {fault}.", fault=explain(error))) from None


async def _log(session: Session, entry: dict[str, Any]) -> None:
    """As a step in the agent's own words, since each has its own actions and coordinates."""
    action = next((entry[key] for key in _ACTION_KEYS if key in entry), entry)
    words, seen = json.dumps(action, ensure_ascii=False), None
    if isinstance(picture := entry.get("screenshot"), str) and not session.secrets.names:
        with contextlib.suppress(BadInput):
            seen = Observation(Settled(StillFrame(await asyncio.to_thread(read_still, Path(picture)))))
    failed = not action or entry.get("parse_error") or entry.get("execution_success") is False
    session.note(
        "agent",
        seen,
        "failed" if failed else "performed",
        label=short(words) if action else tr("No usable reply"),
        note=tr("As the agent reported it afterwards: {action}", action=short(words, 2000)),
        reasoning=next((str(entry[key]) for key in _REASON_KEYS if entry.get(key)), ""),
    )
