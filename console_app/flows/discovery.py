"""Finds the YAML files in a folder."""

import os
from pathlib import Path

from console_app.config.given_paths import real

SUFFIXES = (".yaml", ".yml")
_PASSED_OVER = ("node_modules", "__MACOSX", ".git")


def yaml_files(folder: Path, *, hidden: bool = False) -> list[Path]:
    """Without `hidden`, hidden folders and files are passed over, apart from .maestro.

    A folder that cannot be read is listed as a file, so that it is reported: a suite that left out
    its cases without a word would pass.
    """

    def wanted(name: str) -> bool:
        return name == ".maestro" or not (name.startswith("._" if hidden else ".") or name in _PASSED_OVER)

    found: list[Path] = []
    seen = set()
    walk = os.walk(folder, onerror=lambda error: found.append(Path(error.filename)), followlinks=True)
    for parent, folders, names in walk:
        place = real(Path(parent))
        if place in seen or place in real(folder).parents:  # A link may lead back, or up and out.
            folders.clear()
            continue
        seen.add(place)
        folders[:] = sorted(name for name in folders if wanted(name))
        found += [Path(parent, n) for n in names if n.lower().endswith(SUFFIXES) and wanted(n)]
    return sorted(found)
