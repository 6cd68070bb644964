"""Expands `*`, `?` and `~` in the arguments that name files, which cmd and PowerShell leave to programs."""

import glob
import os
import re
from pathlib import Path
from typing import Any

import typer

#: An argument names files if its place in the usage line says so.
_FILES = re.compile(r"(?<![A-Z])(PATH|FILE|FOLDER|DIR|SOURCE|APK|CHECKOUT|RUN_[AB])|\.(json|yaml|zip)")


def expand_file_arguments(command: Any) -> None:
    for inner in getattr(command, "commands", {}).values():
        expand_file_arguments(inner)
    for parameter in command.params:
        if _FILES.search(parameter.metavar or ""):
            parameter.callback = _expanded


def _expanded(context: object, parameter: object, value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [match for one in value for match in _matches(one)]
    if value is None:
        return None
    first, *more = _matches(value)
    if more:
        raise typer.BadParameter(f"{value} matches {len(more) + 1} files. Name one.")
    return first


def _matches(given: str | Path) -> list[str | Path]:
    """What matches nothing is left for the command to refuse. Brackets are part of a name on Windows."""
    text = os.fspath(given)
    if re.match(r"~($|[/\\])", text):
        text = os.path.expanduser(text)  # noqa: PTH111
    wild = "*" in text or "?" in text
    found = sorted(glob.glob(text.replace("[", "[[]"), recursive=True)) if wild else []  # noqa: PTH207
    return [type(given)(name) for name in found or [text]]
