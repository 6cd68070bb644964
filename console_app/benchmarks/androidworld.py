"""AndroidWorld as a benchmark. Its code runs in resources/bridges/androidworld_bridge.py."""

import asyncio
import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from console_app.benchmarks.base import (
    Benchmark,
    BenchmarkKind,
    BenchmarkOptions,
    Judgement,
    SourceField,
    Task,
)
from console_app.benchmarks.bridge import Bridge, BridgeReply
from console_app.benchmarks.results import TaskResult
from console_app.benchmarks.scores import share
from console_app.benchmarks.subprocesses import adb_command, find_python, reaching
from console_app.device.adb import Adb
from console_app.device.adb_server import AdbServer
from console_app.device.base import App, Device
from console_app.errors import BadInput, CouldNotRun
from console_app.session.gate import Gate
from console_app.session.results import Effect, RunResult
from console_app.session.session import Session
from tapdeck_agents.language import tr, tr_noop

_SCRIPT = "androidworld_bridge.py"
_SECONDS, _TEAR_DOWN_SECONDS = 600.0, 120.0
_MOST_COMBINATIONS = 100
_SERIAL = re.compile(r"emulator-(\d+)|(?:localhost|127\.0\.0\.1):(\d+)")
#: An emulator's gRPC port is so far above its console's: 8554 for 5554.
_GRPC_OFFSET = 3000
#: Besides "done". Upstream counts an agent that calls the task infeasible as finished too.
_FINISHED = ("gave_up", "contradicted")


class _Emulators:
    """A bridge for each emulator, from its first task until the run ends or the bridge is lost."""

    def __init__(self, python: str) -> None:
        self._python = python
        self._bridges: dict[str, Bridge] = {}

    async def connect(self, device: Device) -> None:
        if device.serial in self._bridges:
            return
        port, variables = await _console_port(device), await asyncio.to_thread(reaching, device.serial)
        request = {"serial": device.serial, "console_port": port, "grpc_port": port + _GRPC_OFFSET}
        bridge = Bridge(self._python, _SCRIPT, variables, apart=True)
        try:
            adb = await asyncio.to_thread(adb_command)
            reply = await bridge.ask({"do": "connect", "adb": adb, **request}, _SECONDS)
            if "error" in reply:
                raise CouldNotRun(
                    tr(
                        "AndroidWorld cannot connect to {serial} ({error}). Start the emulator with -grpc "
                        "{port}, and do AndroidWorld's set-up once.",
                        serial=device.serial,
                        error=reply["error"],
                        port=port + _GRPC_OFFSET,
                    )
                )
        except BaseException:
            bridge.close()
            raise
        self._bridges[device.serial] = bridge

    async def ask(self, device: Device, request: dict[str, Any]) -> BridgeReply:
        """Raises CouldNotRun if the emulator went away meanwhile, which is no verdict."""
        reply = await self._bridges[device.serial].ask(request, _SECONDS)
        if reply.get("lost"):
            self._bridges.pop(device.serial).close()
        await device.foreground()
        return reply

    async def tear_down(self, device: Device) -> str:
        """After an error, the next task begins with a new bridge."""
        bridge = self._bridges.get(device.serial)
        error = (await bridge.ask({"do": "tear_down"}, _TEAR_DOWN_SECONDS)).get("error", "") if bridge else ""
        if error:
            self._bridges.pop(device.serial).close()
        return str(error)

    def close(self) -> None:
        while self._bridges:
            self._bridges.popitem()[1].close()


async def _console_port(device: Device) -> int:
    """Its tasks erase messages, contacts and files, so they must never reach someone's phone."""
    if found := _SERIAL.fullmatch(device.serial):
        adb = Adb(AdbServer(), device.serial)
        if "1" in [await adb.shell("getprop", name) for name in ("ro.boot.qemu", "ro.kernel.qemu")]:
            return int(found[1]) if found[1] else int(found[2]) - 1
    raise BadInput(
        tr(
            "AndroidWorld runs only on an emulator on this computer, and {name} is none. Choose one.",
            name=device.name,
        )
    )


@dataclass(kw_only=True)
class WorldTask(Task):
    """One instance of an AndroidWorld task, which its own reward judges."""

    suite: "AndroidWorld" = field(repr=False)
    #: What the bridge makes it from.
    instance: dict[str, Any]

    @property
    def digest(self) -> str:
        """Without the goal, since one of them holds the time at which it was made."""
        return hashlib.sha256(self.definition.encode()).hexdigest()[:16]

    async def prepare(self, session: Session) -> None:
        emulators = self.suite.emulators

        async def initialise(gate: Gate) -> Effect:
            await gate.require_open().release_tree()
            await emulators.connect(gate.require_open())
            reply = await emulators.ask(gate.require_open(), {"do": "start", **self.instance})
            if "error" in reply:
                raise BadInput(tr("AndroidWorld could not set the task up: {error}", error=reply["error"]))
            session.record.instruction = reply["goal"]
            return Effect(reply["goal"])

        label = tr("Set up {task}", task=self.id)
        done = await session.command(initialise, await session.look(), label=label)
        if done.step.outcome != "performed":
            raise CouldNotRun(f"{label}: {done.step.note}")
        await session.learn_spelled(session.record.instruction)
        session.listener.session_changed(session.log.masked_session())
        installed = {app.package for app in await session.device.apps()}
        session.device.stand_ins = [app for app in self.suite.apps if app.package in installed]

    async def judge(self, session: Session, result: RunResult, folder: Path) -> Judgement:
        observation = await session.look()
        await session.device.release_tree()
        answer = session.secrets.reveal(result.answer)
        reply = await self.suite.emulators.ask(session.device, {"do": "reward", "answer": answer})
        if "error" in reply or not 0 <= reply["reward"] <= 1:
            error = reply.get("error") or reply["reward"]
            return Judgement(None, tr("AndroidWorld could not judge the task: {error}", error=error))
        reward, finished = reply["reward"], result.status == "done" or result.reason in _FINISHED
        passed, why = finished and reward == 1, tr("The reward is {reward:g}.", reward=reward)
        if reward and not finished:
            why += " " + tr("It counts as 0, because the agent did not finish.")
        label = tr("Ask for the reward")
        session.note("check", observation, "passed" if passed else "differs", label=label, note=why)
        details = {"reward": reward, "finished": finished}
        return Judgement(passed, "" if passed else f"{result.message} {why}".strip(), details)

    async def clean_up(self, device: Device) -> str:
        error = await self.suite.emulators.tear_down(device)
        return error and tr("AndroidWorld could not tear {task} down: {error}", task=self.id, error=error)


class AndroidWorld(Benchmark):
    """The tasks of the `android_world` package that a Python holds."""

    needs_phone = True

    def __init__(self, python: Path | None, seed: int, combinations: int = 1) -> None:
        interpreter, seeded = find_python(python), {"seed": seed, "combinations": combinations}
        with closing(Bridge(interpreter, _SCRIPT, apart=True)) as bridge:
            reply = bridge.ask_and_wait({"do": "list", **seeded}, _SECONDS)
        if "error" in reply:
            raise BadInput(
                tr(
                    "AndroidWorld cannot be loaded in {python} ({error}). Name the environment that it is "
                    "installed in, in the Python field or with --python.",
                    python=interpreter,
                    error=reply["error"],
                )
            )
        self.emulators = _Emulators(interpreter)
        self.apps = [App(package, name) for name, package in reply["apps"].items()]
        tasks = [self._task(listed, seeded) for listed in reply["tasks"]]
        super().__init__("androidworld", {"combinations": combinations}, tasks)

    def figures(self, results: Sequence[TaskResult]) -> dict[str, Any]:
        """`mean_reward` is what upstream calls the success rate. A task in two parts may earn a half."""
        rewards = [(r.details["reward"], r.details["finished"]) for r in results if r.scored]
        return {
            "mean_reward": share(sum(reward for reward, finished in rewards if finished), len(results)),
            "rewarded_unfinished": sum(reward == 1 and not finished for reward, finished in rewards),
        }

    def close(self) -> None:
        self.emulators.close()

    def _task(self, listed: dict[str, Any], seeded: dict[str, int]) -> WorldTask:
        name, index, error = listed["name"], listed["index"], listed.get("error")
        return WorldTask(
            id=f"{name}_{index}" if index else name,
            instruction=listed.get("goal", ""),
            max_steps=listed.get("steps", 0),
            groups={"difficulty": listed["difficulty"]} if listed["difficulty"] else {},
            problem=tr("AndroidWorld could not make the task: {error}", error=error) if error else "",
            definition=f"{name} {index} {seeded['seed']} {listed.get('code')}",
            suite=self,
            instance={"name": name, "index": index, **seeded},
        )


def _load(given: Mapping[str, str], options: BenchmarkOptions) -> AndroidWorld:
    count = given.get("combinations", "1")
    if not (count.isdecimal() and 1 <= float(count) <= _MOST_COMBINATIONS):
        raise BadInput(tr("Give from 1 to {n} combinations.", n=_MOST_COMBINATIONS))
    world = AndroidWorld(options.python, options.seed, int(count))
    if not options.allow_risky:
        world.warnings.append(
            tr(
                "Many of these tasks send or delete, which the risk rules stop. For a score to set beside a "
                "published one, allow risky actions."
            )
        )
    return world


KIND = BenchmarkKind(
    "androidworld",
    tr_noop("AndroidWorld"),
    tr_noop("AndroidWorld's tasks, on an emulator that is set up for them. Python must have the package."),
    (
        SourceField(
            "combinations",
            tr_noop("Combinations"),
            "N",
            "text",
            "--combinations",
            tr_noop("Instances of each task, each with its own parameters. 1 by default"),
            required=False,
        ),
    ),
    _load,
    needs_phone=True,
    caution=lambda _: tr("AndroidWorld resets the emulator's apps, files, messages and clock for each task."),
    seed=30,
)
