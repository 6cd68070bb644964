"""The agent that takes a benchmark's tasks, and what the results record of it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from console_app.benchmarks.base import ORACLE, Benchmark, BenchmarkOptions, Task, UngatedAgent
from console_app.benchmarks.colorbench.config import DEFAULT
from console_app.benchmarks.external_agent import AgentFile, ExternalAgent, is_agent_file
from console_app.benchmarks.scores import differences
from console_app.config.keys import read_key
from console_app.config.profiles import LITERAL
from console_app.config.settings import Settings
from console_app.device.base import Device
from console_app.device.recorded import RecordedScreens
from console_app.errors import BadInput
from console_app.session.agents import ChosenAgent, OwnAgent, find_profile, open_agent
from console_app.session.runtime.switches import described as described_profile
from console_app.session.runtime.switches import switches
from console_app.store.records import AgentInfo
from tapdeck_agents.language import tr


def find_ungated(benchmark: Benchmark, options: BenchmarkOptions) -> UngatedAgent | None:
    """The benchmark's own agent, if that is what was asked for. It blocks, and raises BadInput."""
    prefix = f"{benchmark.kind}:"
    name = next((name for name in options.agents if name.casefold().startswith(prefix)), None)
    if name is None or (agent := benchmark.own_agent(name[len(prefix) :])) is None:
        return None
    if len(set(options.agents)) > 1 or options.runtime or options.parts or options.tree or options.memory:
        raise BadInput(tr("{name} runs alone, with no other agent, runtime or memory.", name=name))
    warning = tr("{name} drives the phone itself, so no risk rule or review applies to it.", name=name)
    if not options.allow_risky:
        raise BadInput(
            f"{warning} {tr('To run it, allow risky actions in the dialog or with --allow-risky.')}"
        )
    benchmark.warnings.append(warning)
    return agent


def describe_agents(benchmark: Benchmark, options: BenchmarkOptions, settings: Settings) -> dict[str, Any]:
    """Raises BadInput for an agent that cannot take this benchmark, or for a mix of different ones.

    It blocks while a user's agent is loaded on trial.
    """
    first, *others = (_described(name, benchmark, options, settings) for name in options.agents)
    for other in others:
        if differing := differences(first, other):
            raise BadInput(
                tr(
                    "Several agents must be endpoints of one model, but these differ in {names}. "
                    "Run each by itself, and compare the runs.",
                    names=", ".join(differing),
                )
            )
    if options.config and first.get("protocol") != "agent_step":
        benchmark.warnings.append(
            tr("The agent section of {path} is only for an agent of ColorBench's kind.", path=options.config)
        )
    return first


@contextlib.asynccontextmanager
async def open_task_agent(
    name: str,
    task: Task,
    device: Device,
    options: BenchmarkOptions,
    settings: Settings,
    described: dict[str, Any],
) -> AsyncIterator[ChosenAgent]:
    """`described` is what the results say of it."""
    if name.casefold() == ORACLE and isinstance(device, RecordedScreens) and (oracle := task.oracle(device)):
        yield ChosenAgent(oracle, AgentInfo(ORACLE))
        return
    if is_agent_file(name):
        file = AgentFile(name, options.python, options.config)
        if file.sha256 != described["file_sha256"]:
            raise _edited(file.path)
        if file.config_sha256 != described.get("config_sha256", file.config_sha256):
            raise _edited(file.config_path)
        walk = device.walk if isinstance(device, RecordedScreens) else None
        with contextlib.closing(ExternalAgent(file, walk)) as plugged:
            yield ChosenAgent(task.briefed(plugged), AgentInfo(file.path.name))
        return
    changes = (
        {} if name.casefold() == LITERAL or isinstance(name, OwnAgent) else _switches(name, options, settings)
    )
    async with open_agent(name, task.instruction, settings, **changes) as chosen:
        if chosen.model and (profile := chosen.model.profile).prompt_file:
            now = await asyncio.to_thread(described_profile, profile)
            if now["prompt_sha256"] != described["prompt_sha256"]:
                raise _edited(profile.prompt_file)
        yield replace(chosen, agent=task.briefed(chosen.agent))


def _edited(path: Path | str | None) -> BadInput:
    return BadInput(tr("{path} was edited during the run. Undo that and resume, or start anew.", path=path))


def _described(
    name: str, benchmark: Benchmark, options: BenchmarkOptions, settings: Settings
) -> dict[str, Any]:
    if name.casefold() == ORACLE:
        if not benchmark.has_oracle:
            raise BadInput(tr("The oracle knows the way only through recorded screens. Choose a model."))
        return {"model": ORACLE}
    if not benchmark.has_pictures:
        raise BadInput(
            tr(
                "The graph's pictures were not found. Name their folder in the Pictures field or with "
                "--images, or choose oracle."
            )
        )
    if is_agent_file(name) or isinstance(name, OwnAgent):
        if options.runtime or options.parts or options.tree:
            raise BadInput(tr("The runtime works only with a model's profile. Run your agent without it."))
        if isinstance(name, OwnAgent):
            return {"model": str(name)}
        return _described_file(AgentFile(name, options.python, options.config), benchmark, options)
    if name.casefold() == LITERAL:
        if not (benchmark.needs_phone or benchmark.has_trees):
            raise BadInput(
                tr("Recorded screens have no UI tree for the literal agent. Choose a model, or oracle.")
            )
        return {"model": LITERAL}
    profile = find_profile(name, settings).model_copy(update=_switches(name, options, settings))
    read_key(profile)  # A key that is missing would otherwise spoil every task.
    return described_profile(profile, on_phone=benchmark.needs_phone)


def _described_file(file: AgentFile, benchmark: Benchmark, options: BenchmarkOptions) -> dict[str, Any]:
    described, config = file.describe(), file.config_path
    guessed = config and not options.config and config.stem == DEFAULT and file.path.stem != "agent"
    if guessed and described["protocol"] == "agent_step":
        benchmark.warnings.append(
            tr(
                "No config is named after {name}, so it gets {path}. Name another in the Config field or "
                "with --config.",
                name=file.path.name,
                path=config,
            )
        )
    return described


def _switches(name: str, options: BenchmarkOptions, settings: Settings) -> dict[str, Any]:
    return switches(
        find_profile(name, settings), options.runtime, options.parts, options.tree, options.memory
    )
