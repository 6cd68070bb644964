"""Tries one or two agents on past sessions: a batch for each, side by side."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from console_app.clock import Clock
from console_app.config.settings import Settings
from console_app.errors import BadInput
from console_app.run.desk import Desk
from console_app.run.journal import Watcher
from console_app.run.secrets import names_in
from console_app.run.session import Session
from console_app.store.database import Store
from console_app.suites.batch import Audience, Batch, runs_folder
from console_app.suites.benchmark import Task
from console_app.suites.labels.benchmark import KIND, PastSessions, StoredStep
from console_app.suites.options import Options
from console_app.suites.results import Result
from tapdeck_agents.language import tr

SIDES = "AB"


def new_folder(suffix: str = "") -> Path:
    return runs_folder() / (f"{KIND}-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3] + suffix)


def batches_for(
    benchmark: PastSessions, options: Options, settings: Settings, folders: Sequence[Path]
) -> list[Batch]:
    """Here each agent is a contestant, and not one more endpoint. It blocks, and raises BadInput."""
    if len(options.agents) > len(SIDES):
        raise BadInput(tr("Give one agent or two. Run any other by itself, and compare the runs."))
    return [
        Batch(benchmark, replace(options, agents=(agent,)), settings, folder)
        for agent, folder in zip(options.agents, folders, strict=True)
    ]


async def run_trial(
    batches: Sequence[Batch], settings: Settings, clock: Clock, audience: Callable[[Batch], Audience]
) -> None:
    def desk(allow_risky: bool) -> Desk:
        return Desk(lambda: settings.risk, clock, None, auto=True, allow_risky=allow_risky)

    async def run(batch: Batch) -> None:
        # Each question is a session. In the main log they would bury the sessions that they are about.
        store = Store(batch.folder.path)
        try:
            await batch.run(store, clock, desk, _WithoutSecrets(audience(batch)))
        finally:
            await asyncio.to_thread(store.close)

    running = [asyncio.ensure_future(run(batch)) for batch in batches]
    try:
        await asyncio.gather(*running)
    finally:
        if not all(work.done() for work in running):
            for batch in batches:
                batch.stop()
            await asyncio.wait(running)


class _WithoutSecrets(Audience):
    """Nothing is typed anywhere, so a session is given its secrets' names and looks for no value."""

    def __init__(self, audience: Audience) -> None:
        self._audience = audience

    def began(self, task: Task, session: Session) -> None:
        assert isinstance(task, StoredStep)
        for name in (*task.label.session.secrets, *names_in(task.instruction)):
            session.secrets.add(name, None)
        self._audience.began(task, session)

    def watcher(self, task: Task) -> Watcher:
        return self._audience.watcher(task)

    def ended(self, result: Result, done: int, planned: int) -> None:
        self._audience.ended(result, done, planned)

    def trouble(self, words: str) -> None:
        self._audience.trouble(words)
