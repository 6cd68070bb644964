"""Chooses a run's tasks: by position, by id, or from a list that was frozen with its hash."""

import hashlib
import json
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from console_app.benchmarks.base import Benchmark, BenchmarkOptions, Task, read_json
from console_app.config.files import refuse_newer, require_writable, write_atomic
from console_app.config.given_paths import is_there
from console_app.errors import BadInput
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.language import tr

VERSION = 1


class FrozenTask(BaseModel):
    """A task as it was when its list was frozen."""

    id: str
    digest: str
    #: The hash of its pictures and of its judge's code.
    files: str
    max_steps: int


class FrozenList(BaseModel):
    """What every run of a comparison must share. docs/benchmarks.md has the format."""

    format: int = VERSION
    benchmark: str
    seed: int
    repeat: int
    rules: dict[str, str]
    tasks: list[FrozenTask]
    sha256: str = ""

    def hashed(self) -> str:
        content = json.dumps(self.model_dump(exclude={"sha256"}), sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(content.encode()).hexdigest()


def choose_tasks(benchmark: Benchmark, options: BenchmarkOptions) -> tuple[Sequence[Task], str]:
    """With the hash of their frozen list, if there is one. Raises BadInput."""
    if options.frozen:
        return _from_list(benchmark, options, options.frozen)
    tasks = _by_id(benchmark, options.task_ids) if options.task_ids else benchmark.tasks
    if chosen := tasks[options.start : options.end]:
        return chosen, ""
    raise BadInput(tr("No task lies between those indexes. There are {n}, counted from 0.", n=len(tasks)))


def freeze(benchmark: Benchmark, options: BenchmarkOptions, path: Path) -> FrozenList:
    tasks, _ = choose_tasks(benchmark, options)
    if broken := next((task for task in tasks if task.problem), None):
        raise BadInput(tr("Task {id} cannot be frozen. {problem}", id=broken.id, problem=broken.problem))
    if is_there(path):
        raise BadInput(tr("{path} exists, and a frozen list is never replaced. Give a new name.", path=path))
    require_writable(path)
    frozen = _frozen(benchmark, options, tasks)
    frozen.sha256 = frozen.hashed()
    write_atomic(path, json.dumps(frozen.model_dump(), indent=1).encode(), private=False)
    return frozen


def _frozen(benchmark: Benchmark, options: BenchmarkOptions, tasks: Sequence[Task]) -> FrozenList:
    hash_of = cache(_file_hash)  # Many tasks share a picture.
    listed = [
        FrozenTask(
            id=task.id,
            digest=task.digest,
            files=hashlib.sha256(b"".join(map(hash_of, task.files()))).hexdigest()[:16],
            max_steps=options.max_steps or task.max_steps,
        )
        for task in tasks
    ]
    return FrozenList(
        benchmark=benchmark.kind,
        seed=options.seed,
        repeat=options.repeat,
        rules=benchmark.rules,
        tasks=listed,
    )


def _file_hash(path: Path) -> bytes:
    """Code is the same whichever line ends its checkout has."""
    try:
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).digest()
    except OSError:
        return b"unreadable"


def _by_id(benchmark: Benchmark, wanted: Sequence[str]) -> list[Task]:
    """Commas divide ids, unless an id holds them."""
    known = {task.id: task for task in benchmark.tasks}
    pieces = (p for text in wanted for p in ([text] if text in known else text.replace("，", ",").split(",")))
    ids = dict.fromkeys(filter(None, (piece if piece in known else piece.strip() for piece in pieces)))
    for name in ids:
        if name not in known:
            close = get_close_matches(name, known) or list(known)[:3]
            raise BadInput(
                tr("No task has the id {id}. Ids look like {ids}.", id=quoted(name), ids=", ".join(close))
            )
    return [known[name] for name in ids]


def _from_list(benchmark: Benchmark, options: BenchmarkOptions, path: Path) -> tuple[list[Task], str]:
    refuse_newer(path, data := read_json(path), "format", VERSION)
    try:
        frozen = FrozenList.model_validate(data)
    except ValidationError:
        raise BadInput(tr("{path} is no frozen list. Give one that Tapdeck wrote.", path=path)) from None
    if frozen.sha256 != frozen.hashed() or not frozen.tasks:
        raise BadInput(tr("{path} was edited after it was frozen. Restore it, or freeze anew.", path=path))
    known = {task.id: task for task in benchmark.tasks}
    tasks = [known[task.id] for task in frozen.tasks if task.id in known]
    if how := _departure(frozen, _frozen(benchmark, options, tasks), options):
        raise BadInput(tr("This run departs from {path}. {how}", path=path, how=how))
    return tasks, frozen.sha256


def _departure(frozen: FrozenList, asked: FrozenList, options: BenchmarkOptions) -> str:
    if options.task_ids or options.start or options.end is not None:
        return tr("A frozen list is run whole, so give no ids or indexes.")
    for name in ("benchmark", "seed", "repeat", "rules"):
        if (wanted := getattr(frozen, name)) != (given := getattr(asked, name)):
            return tr("Its {name} is {wanted}, not {given}.", name=name, wanted=wanted, given=given)
    now = {task.id: task for task in asked.tasks}
    if changed := [
        task.id for task in frozen.tasks if task.id not in now or now[task.id].digest != task.digest
    ]:
        return tr("These tasks are missing or have changed: {ids}.", ids=short(", ".join(changed), 300))
    if changed := [task.id for task in frozen.tasks if now[task.id].files != task.files]:
        ids = short(", ".join(changed), 300)
        return tr("These tasks' pictures or their judges' code have changed: {ids}.", ids=ids)
    if other := next((task for task in frozen.tasks if now[task.id] != task), None):
        return tr(
            "Its step limit for task {id} is {wanted}, not {given}.",
            id=other.id,
            wanted=other.max_steps,
            given=now[other.id].max_steps,
        )
    return ""
