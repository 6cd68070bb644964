"""What a folder of flows holds: which files are cases, which are sub-flows, and what is wrong with each."""

import contextlib
import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from console_app.config.given_paths import real
from console_app.errors import BadInput
from console_app.flows.checking import problems_of
from console_app.flows.data_table import SUFFIX, Row, read_table
from console_app.flows.discovery import yaml_files
from console_app.flows.folder_config import is_config, read_workspace
from console_app.flows.library import Library
from console_app.flows.model import Flow, Problem
from console_app.flows.parser import read_flow
from console_app.flows.plan import make_plan
from tapdeck_agents.language import tr

#: Someone who picks their home folder should not wait for all of it.
MOST_FILES = 1000
Stamp = tuple[int, int] | None


@dataclass(frozen=True)
class Entry:
    """One YAML file of the folder."""

    path: Path
    #: None for a config.yaml, and until the file has been read.
    flow: Flow | None = None
    config: bool = False
    #: A run of the folder plays it by itself.
    is_case: bool = False
    #: The files that call it.
    callers: tuple[Path, ...] = ()
    has_check: bool = True
    #: Its own, its data table's, and those of what it calls.
    problems: list[Problem] = field(default_factory=list)
    #: Why a run of the folder leaves it out, and how to include it.
    left_out: str = ""
    rows: list[Row] = field(default_factory=list)
    #: Its own, and those of its sub-flows and scripts.
    files: tuple[Path, ...] = ()


class CachedLibrary(Library):
    """For an editor, which reads a folder again and again. It parses only the files that have changed."""

    def load(self, path: Path) -> Flow:
        key = real(path)
        if key not in self._flows and key not in self._edits:
            flow = _parsed(path, stamp(path))
            self._flows[key] = replace(flow, problems=list(flow.problems), notes=list(flow.notes))
            self.adopt(self._flows[key])
        return super().load(path)


@lru_cache(maxsize=2 * MOST_FILES)
def _parsed(path: Path, _: Stamp) -> Flow:
    return read_flow(path)


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def stamps(folder: Path) -> dict[Path, tuple[Stamp, Stamp]]:
    """The folder's YAML files. It differs from the last one if any of them, or its table, has changed."""
    paths = yaml_files(folder) if folder.is_dir() else []
    return {
        path: (stamp(path), stamp(path.with_name(path.stem + SUFFIX))) for path in paths[: MOST_FILES + 1]
    }


def changed_since(entry: Entry, moment: str) -> bool:
    """Whether any of its files was written, or moved into its place, after this time of the log's."""
    try:
        newest = max(max(one.st_mtime, one.st_ctime) for one in map(Path.stat, entry.files))
    except OSError:
        return True
    # The log keeps whole milliseconds.
    return newest > datetime.fromisoformat(moment).timestamp() + 0.001


def natural(name: str) -> list[tuple[int, str]]:
    """A key that sorts 2 before 10."""
    parts = re.findall(r"([0-9]{1,18})|([^0-9]+)", name.casefold())
    return [(int(digits), "") if digits else (10**18, words) for digits, words in parts]


def read_entries(folder: Path, paths: list[Path]) -> list[Entry]:
    library, plan = CachedLibrary(), None
    if len(paths) <= MOST_FILES:
        with contextlib.suppress(BadInput):  # Run all says what is wrong with config.yaml.
            plan = make_plan([folder], library)
    flows = {path: library.load(path) for path in paths if not is_config(path)}
    callers: dict[Flow, dict[Path, None]] = {}
    for path, flow in flows.items():
        for inner in filter(None, map(library.called, flow.walk())):
            callers.setdefault(inner, {})[path] = None
    advice = {one.path: one.advice for one in (plan.left_out if plan else ())}
    entries = [Entry(p, config=True, problems=read_workspace(p).problems) for p in paths if p not in flows]
    for path, flow in flows.items():
        problems, rows = problems_of(flow, library), []
        try:
            rows = read_table(path)
        except BadInput as error:
            problems.append(Problem(1, tr("its data table cannot be read"), str(error)))
        is_case = flow in plan.cases if plan else flow not in callers
        called_by, checks = tuple(callers.get(flow, ())), library.has_check(flow)
        files = tuple(one.path for one in library.files(flow))
        entries.append(
            Entry(path, flow, False, is_case, called_by, checks, problems, advice.get(path, ""), rows, files)
        )
    return entries
