"""Asks about paths that users give. pathlib raises for a name that is too long or a link to itself."""

import os
from pathlib import Path


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def is_there(path: Path) -> bool:
    """A broken link counts, so that reading it can say what is wrong."""
    return os.path.lexists(path)


def is_endless(path: Path) -> bool:
    """A pipe or a device, which could keep its reader waiting for ever."""
    return os.path.exists(path) and not os.path.isfile(path) and not is_folder(path)  # noqa: PTH110, PTH113
