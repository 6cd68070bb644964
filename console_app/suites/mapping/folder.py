"""A graph's folder: the atlas and its pictures, and ColorBench's files, which are written from it."""

import contextlib
import hashlib
import json
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from PIL import Image
from pydantic import TypeAdapter, ValidationError

from console_app.config.files import find_file, read_text, refuse_newer, unreadable, write_whole
from console_app.device.recorded import read_still
from console_app.errors import BadInput, CouldNotRun
from console_app.store.rows import read_tree, tree_data
from console_app.suites.graph.files import ATLAS, PICTURE_FOLDERS, read_graph
from console_app.suites.graph.routes import Routes
from console_app.suites.mapping.atlas import FORMAT, Atlas, Milestone, Task
from console_app.suites.mapping.links import links_of
from console_app.suites.mapping.matrix import Links, matrix_of
from console_app.suites.mapping.spelling import respelt
from console_app.suites.reading import read_json
from tapdeck_agents.language import tr
from tapdeck_agents.tree import Tree

GRAPH, TASKS, MATRIX = "graph.json", "tasks.json", "adjacency.csv"
#: In tasks.json: the shots that a milestone was set on, and that a task's figures are worked out by us.
_SHOTS, _COUNTED = "tapdeck_shots", "tapdeck_counted"


class GraphFolder:
    """Its methods block."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.pictures = path / PICTURE_FOLDERS[0]
        #: What the user should hear of the last reading and writing.
        self.warnings: list[str] = []

    @property
    def exists(self) -> bool:
        return (self.path / ATLAS).exists()

    @contextlib.contextmanager
    def locked(self, *, create: bool = False) -> Iterator[None]:
        if not self.exists and not create:
            self.read()
        if not self.exists and any(find_file(self.path, name) for name in (GRAPH, TASKS, MATRIX)):
            raise BadInput(
                tr(
                    "{path} holds another tool's graph. Give that as a source, and build in a new folder.",
                    path=self.path,
                )
            )
        lock = FileLock(self.path / ".lock", blocking=False, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise CouldNotRun(tr("{path} is being changed. Try again in a moment.", path=self.path)) from None
        except OSError as error:
            raise BadInput(
                tr(
                    "Cannot write {path} ({error}). Choose another folder.",
                    path=self.path,
                    error=error.strerror,
                )
            ) from error
        try:
            yield
        finally:
            lock.release()

    @contextlib.contextmanager
    def editing(self) -> Iterator[Atlas]:
        with self.locked():
            atlas = self.read()
            yield atlas
            self.write(atlas)

    def read(self) -> Atlas:
        file = self.path / ATLAS
        if not self.exists:
            raise BadInput(
                tr("{path} holds no graph of Tapdeck's. Make one with `tapdeck graph build`.", path=self.path)
            )
        data = read_json(file)
        refuse_newer(file, data, "format", FORMAT)
        try:
            atlas = Atlas.model_validate(data)
        except ValidationError:
            atlas = Atlas()
        if not _is_whole(atlas):
            raise BadInput(tr("{path} is damaged. Restore it, or use another folder.", path=file))
        if tasks := find_file(self.path, TASKS):
            atlas.tasks = read_tasks(tasks, self.warnings)
        for milestone in (milestone for task in atlas.tasks for milestone in task.milestone):
            shots = (milestone.model_extra or {}).pop(_SHOTS, None)
            if isinstance(shots, list) and _screens(atlas, list(map(str, shots))) == milestone.page_node:
                milestone.page_node = list(map(str, shots))
        return atlas

    def write(self, atlas: Atlas) -> Links:
        links = self.links(atlas)
        files = {GRAPH: _json(links), MATRIX: matrix_of(links)}
        for name in (name for name in files if name in atlas.written):
            self.warnings += keep_if_edited(self.path / name, atlas.written[name])
        atlas.written = {name: digest(data) for name, data in files.items()}
        for name, data in {ATLAS: _json(atlas.model_dump() | {"root": atlas.root}), **files}.items():
            write_whole(self.path / name, data, private=False)
        routes = Routes(read_graph(self.path / GRAPH, atlas.root, []), lambda name: atlas.shots[name].size)
        tasks = [_task_data(atlas, task, routes) for task in atlas.tasks]
        write_whole(self.path / TASKS, _json(tasks), private=False)
        return links

    def links(self, atlas: Atlas) -> Links:
        return links_of(atlas, cache(self.tree))

    def picture(self, name: str) -> Image.Image | None:
        return read_still(self.pictures / name) if (self.pictures / name).exists() else None

    def tree(self, name: str) -> Tree | None:
        """A graph can do without one that is missing or damaged."""
        try:
            return read_tree(read_text(self._tree_file(name)))
        except (BadInput, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None

    def keep(self, name: str, picture: bytes | None, tree: Tree | None) -> None:
        if picture:
            write_whole(self.pictures / name, picture, private=False)
        if tree:
            write_whole(self._tree_file(name), json.dumps(tree_data(tree)).encode(), private=False)

    def _tree_file(self, name: str) -> Path:
        return self.path / "trees" / f"{name}.json"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def keep_if_edited(file: Path, *expected: str) -> list[str]:
    """Copy a file that is to be replaced, unless it has one of these digests. Returns warnings."""
    try:
        data = file.read_bytes()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise unreadable(file, error) from error
    if digest(data) in expected:
        return []
    copy = file.with_stem(f"{file.stem}-edited-{digest(data)[:6]}")
    write_whole(copy, data, private=False)
    return [tr("{path} had been changed by hand. That version is now {copy}.", path=file, copy=copy.name)]


def read_tasks(path: Path, warnings: list[str]) -> list[Task]:
    try:
        return TypeAdapter(list[Task]).validate_python(read_json(path, warnings))
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInput(
            tr(
                "{path} must list tasks with a task_id, a query and milestones. Correct it at {place}.",
                path=path,
                place=place,
            )
        ) from None


def _is_whole(atlas: Atlas) -> bool:
    shots = atlas.shots
    named = [
        *(n for m in atlas.moves for n in (m.before, m.after)),
        *(n for pair in atlas.doubts for n in pair),
    ]
    return (
        bool(shots)
        and all(name in shots for name in [*named, atlas.first or next(iter(shots))])
        and all(shot.screen in shots and shots[shot.screen].screen == shot.screen for shot in shots.values())
        and all(respelt(move.action) == move.action for move in atlas.moves)
    )


def _screens(atlas: Atlas, shots: list[str]) -> list[str]:
    return list(dict.fromkeys(map(atlas.screen_of, shots)))


def _task_data(atlas: Atlas, task: Task, routes: Routes) -> dict[str, Any]:
    data = task.model_dump() | {"milestone": [_milestone_data(atlas, m) for m in task.milestone]}
    if "optimal_steps" in data and _COUNTED not in data:
        return data
    place, steps = atlas.root, 1.0  # The last step says that it is complete.
    for milestone in data["milestone"]:
        cost, place = min(
            ((routes.cost(place, n), n) for n in milestone.get("page_node", [])), default=(0, place)
        )
        steps += cost
    apps = {atlas.shots[n].app for m in task.milestone for n in m.page_node if n in atlas.shots} - {""}
    counts = {"optimal_steps": round(steps) if steps < math.inf else None, "app_num": max(1, len(apps))}
    return data | counts | {_COUNTED: True}


def _milestone_data(atlas: Atlas, milestone: Milestone) -> dict[str, Any]:
    data, screens = milestone.model_dump(exclude={"page_node"}), _screens(atlas, milestone.page_node)
    shots = {_SHOTS: milestone.page_node} if set(screens) != set(milestone.page_node) else {}
    return data | ({"page_node": screens} if screens else {}) | shots


def _json(data: object) -> bytes:
    return (json.dumps(data, ensure_ascii=False, indent=1) + "\n").encode("utf-8", "backslashreplace")
