"""Loads the practice phone's YAML files. One in v2/ is laid over its namesake to make the next release."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from console_app.config.paths import resource
from console_app.device.practice.language import AppSpec
from console_app.errors import BadInput


def load_app(path: Path, overlay: Path | None = None) -> AppSpec:
    try:
        return AppSpec.model_validate(_merged(_read(path), _read(overlay)) if overlay else _read(path))
    except (OSError, UnicodeError, YAMLError, ValidationError) as error:
        raise BadInput(f"{overlay or path} does not describe a practice app: {error}") from error


@cache
def shipped_apps(version: int = 1) -> tuple[AppSpec, ...]:
    folder = resource("practice")
    overlays = {path.name: path for path in folder.glob(f"v{version}/*.yaml")}
    return tuple(load_app(path, overlays.get(path.name)) for path in sorted(folder.glob("*.yaml")))


@cache
def look(name: Literal["icons", "palettes"]) -> dict[str, Any]:
    return dict(_read(resource("practice") / "look" / f"{name}.yaml"))


def _read(path: Path) -> Any:
    # The base loader leaves every scalar as text, so that 7.40 keeps its zero.
    return YAML(typ="base").load(path.read_text(encoding="utf-8"))


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new
