"""Runs the user's code in a Python of their own, since an installer's cannot import their packages."""

import shutil
import sys
from pathlib import Path

from console_app.errors import BadInput
from tapdeck_agents.language import tr


def find_python(chosen: Path | None) -> str:
    """By default the one that runs Tapdeck, or from an installer the one on the PATH."""
    if chosen is None and not getattr(sys, "frozen", False):
        return sys.executable
    names = ["python3", "python"]
    if chosen:
        path = chosen.expanduser()
        names = [str(name) for name in (path, path / "bin/python", path / "Scripts/python.exe")]
    if found := next(filter(None, map(shutil.which, names)), None):
        return str(Path(found).absolute())  # Resolving its link would leave the virtual environment.
    raise BadInput(
        tr(
            "There is no Python at {path}. To run your code, name one in the Python field or with --python.",
            path=chosen or "PATH",
        )
    )
