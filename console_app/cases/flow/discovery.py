"""Finds the flow files in a folder, and which of them are cases rather than parts of cases."""

import os
import re
from pathlib import Path

from console_app.cases.flow.library import Library
from console_app.cases.flow.model import Flow
from console_app.cases.flow.workspace import NAMES, Workspace, config_in, read_workspace
from console_app.config.given_paths import real

SUFFIXES = (".yaml", ".yml")
_PASSED_OVER = ("node_modules", "__MACOSX")


def yaml_files(folder: Path) -> list[Path]:
    """Hidden folders are passed over, apart from .maestro.

    A folder that cannot be read is listed as a file, so that it is reported: a suite that left out
    its cases without a word would pass.
    """
    found: list[Path] = []
    seen = set()
    walk = os.walk(folder, onerror=lambda error: found.append(Path(error.filename)), followlinks=True)
    for parent, folders, names in walk:
        place = real(Path(parent))
        if place in seen or place in real(folder).parents:  # A link may lead back, or up and out.
            folders.clear()
            continue
        seen.add(place)
        folders[:] = [f for f in folders if f == ".maestro" or not (f.startswith(".") or f in _PASSED_OVER)]
        folders.sort()
        found += [Path(parent, n) for n in names if n.lower().endswith(SUFFIXES) and not n.startswith(".")]
    return sorted(found)


def is_config(path: Path) -> bool:
    return path.name.lower() in NAMES


def cases_in(folder: Path, library: Library) -> list[Flow]:
    """What config.yaml selects or, if it does not say, every flow that no other flow calls."""
    config = config_in(folder)
    workspace = read_workspace(config).require_sound() if config else Workspace()
    paths = [p for p in yaml_files(folder) if not is_config(p) and _chosen(p.relative_to(folder), workspace)]
    flows = list(map(library.load, paths))
    parts = {part for flow in flows for part in library.family(flow)[1:]}
    return [
        flow
        for flow in flows
        if (flow not in parts or flow.problems or workspace.globs)
        and (flow.problems or tagged(flow, workspace.include_tags))
        and not (workspace.exclude_tags and tagged(flow, workspace.exclude_tags))
    ]


def tagged(flow: Flow, tags: list[str]) -> bool:
    """With any of the tags, if there are any."""
    return not tags or bool({tag.casefold() for tag in tags} & {tag.casefold() for tag in flow.tags})


def _chosen(path: Path, workspace: Workspace) -> bool:
    def fits(glob: str) -> bool:
        wild = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
        parts = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"\*{3,}", "**", glob.replace("\\", "/")))
        return bool(re.fullmatch("".join(wild.get(p) or re.escape(p) for p in parts), path.as_posix(), re.I))

    wanted = [glob for glob in workspace.globs if not glob.startswith("!")] or ["**"]
    return any(map(fits, wanted)) and not any(fits(g[1:]) for g in workspace.globs if g.startswith("!"))
