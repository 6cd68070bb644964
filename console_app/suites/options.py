"""How a benchmark is run."""

from dataclasses import dataclass
from pathlib import Path

ORACLE = "oracle"


@dataclass(frozen=True)
class Options:
    #: Several are endpoints of one model. Each has a worker.
    agents: tuple[str, ...]
    devices: tuple[str, ...] = ()
    #: Positions from 0; the end is left out.
    start: int = 0
    end: int | None = None
    repeat: int = 1
    #: None is each task's own limit.
    max_steps: int | None = None
    seed: int = 42
    runtime: bool = False
    allow_risky: bool = False
    #: Runs the user's agents and verifiers.
    python: Path | None = None
