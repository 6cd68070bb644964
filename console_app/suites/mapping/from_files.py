"""Trajectory folders, adjacency matrices and other graphs as trails."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Any

from console_app.config.files import find_file, unreadable
from console_app.errors import BadInput
from console_app.suites.graph.files import PICTURE_FOLDERS, read_graph
from console_app.suites.mapping import trajectory
from console_app.suites.mapping.folder import GRAPH, TASKS, read_tasks
from console_app.suites.mapping.matrix import Links, read_matrix
from console_app.suites.mapping.spelling import respelt
from console_app.suites.mapping.trails import Sight, Trail
from console_app.suites.reading import read_json
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr

_ENDINGS = ("complete", "status", "answer", "terminate")


def file_trails(path: Path, rows: str) -> Iterator[Trail]:
    """A folder of trajectory folders gives a trail for each, and a broken one spoils only its own."""
    if file := _source_in(path):
        yield _read(file, rows)
        return
    try:
        files = [
            file for folder in sorted(path.iterdir()) if folder.is_dir() and (file := _source_in(folder))
        ]
    except OSError as error:
        raise unreadable(path, error) from error
    if not files:
        raise BadInput(
            tr(
                "{path} holds no trajectory or graph. For bare screenshots, run `tapdeck graph infer` first.",
                path=path,
            )
        )
    for file in files:
        try:
            yield _read(file, rows)
        except BadInput as error:
            yield Trail("", warnings=[str(error)])


def _source_in(path: Path) -> Path | None:
    if not path.is_dir():
        return path
    names = (trajectory.FILE, f"{path.resolve().name}.json", GRAPH)
    return next(filter(None, (find_file(path, name) for name in names)), None)


def _read(file: Path, rows: str) -> Trail:
    warnings: list[str] = []
    if file.suffix.lower() in (".csv", ".tsv"):
        return _graph(file, read_matrix(file, rows, warnings), warnings)
    if file.suffix.lower() == ".txt":
        query, lines = trajectory.read_trajectory(file)
        return _path(file, query, [(line.picture, line.action) for line in lines])
    data = read_json(file)
    steps = data.get("trajectory") if isinstance(data, dict) else data
    if isinstance(steps, list) and steps and all(isinstance(step, dict) for step in steps):
        query = str(data.get("task") or "") if isinstance(data, dict) else ""
        pictures = [str(step.get("screenshot") or f"observation_{n}.png") for n, step in enumerate(steps)]
        if find_file(file.parent, last := f"observation_{len(steps)}.png"):
            pictures.append(last)
        return _path(file, query, list(zip(pictures, [*map(_action, steps), None], strict=False)))
    if not data or not isinstance(data, dict) or not all(isinstance(t, dict) for t in data.values()):
        raise BadInput(
            tr("{path} is neither a trajectory nor a screen graph. Choose another file.", path=file)
        )
    trail = _graph(file, data, warnings)
    with contextlib.suppress(BadInput):  # With no clear root, the first screen will do until one is chosen.
        root = _bare(read_graph(file, None, []).root)
        trail.root = next(sight for sight in trail.sights if sight.name == root)
    if tasks := find_file(file.parent, TASKS):
        trail.tasks = read_tasks(tasks, trail.warnings)
    return trail


def _action(step: dict[str, Any]) -> Any:
    action = step.get("action")
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(action) if isinstance(action, str) else action
    return action


def _path(file: Path, query: str, steps: Sequence[tuple[str, Any]]) -> Trail:
    trail, sights = Trail(str(file.resolve()), query=query), []
    for name, _ in steps:
        if (picture := _picture(file.parent, name)) is None:
            raise BadInput(
                tr(
                    "{folder} has no picture {name}. Add it, or choose another folder.",
                    folder=file.parent,
                    name=name,
                )
            )
        sights.append(Sight(picture))
        sights[-1].open()  # So that a damaged one spoils only this trail.
    trail.sights = sights[:1]
    for number, ((_, written), (before, after)) in enumerate(zip(steps, pairwise(sights), strict=False), 1):
        action = respelt(written)
        if action is None and not (isinstance(written, dict) and written.get("action_type") in _ENDINGS):
            trail.warnings.append(
                tr(
                    "{path}, step {n}, has no usable action, so nothing leads to its result.",
                    path=file,
                    n=number,
                )
            )
        trail.walk(before, action, after)
    return trail


def _graph(file: Path, links: Links, warnings: list[str]) -> Trail:
    names = dict.fromkeys([*links, *(target for targets in links.values() for target in targets)])
    sights = {name: Sight(_picture(file.parent, name), name=_bare(name)) for name in names}
    trail = Trail(str(file.resolve()), list(sights.values()), given=True, warnings=warnings)
    unusable = []
    for name, targets in links.items():
        for target, actions in targets.items():
            for written in actions if isinstance(actions, list) else [actions]:
                if (action := respelt(written)) is None:
                    unusable.append(f"{name} → {target} {quoted(str(written))}")
                elif action["action_type"] != "system_button":
                    trail.moves.append((sights[name], action, sights[target]))
    if unusable:
        warnings.append(
            tr(
                "{path} has {n} unknown or incomplete actions, which are left out: {actions}",
                path=file,
                n=len(unusable),
                actions="; ".join(unusable[:5]),
            )
        )
    if missing := [name for name, sight in sights.items() if sight.picture is None]:
        warnings.append(
            tr(
                "{n} of the pictures that {path} names are not beside it, such as {name}.",
                n=len(missing),
                path=file,
                name=missing[0],
            )
        )
    return trail


def _picture(folder: Path, name: str) -> Path | None:
    """A name may still have the folders of the computer that wrote it."""
    places = (folder / inner for inner in PICTURE_FOLDERS if (folder / inner).is_dir())
    return next(filter(None, (find_file(place, _bare(name)) for place in places)), None) or (
        find_file(folder, name) if _bare(name) != name else None
    )


def _bare(name: str) -> str:
    return PureWindowsPath(name).name
