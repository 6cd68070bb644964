"""Imports every module of Tapdeck, and every library that any of their functions would import later."""

import dis
import importlib
import pkgutil
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any

_PACKAGES = ("console_app", "tapdeck_agents")
#: One starts the program, and the other needs pytest, which only its users have.
NOT_IMPORTED = ("console_app.__main__", "console_app.pytest_plugin")


def import_everything() -> str:
    ours = [name for package in _PACKAGES for name in _modules(package)]
    wanted: set[str] = set()
    for name in ours:
        # An installer holds no source, but it does hold the bytecode.
        loader: Any = sys.modules[name].__loader__
        wanted.update(_imported_by(loader.get_code(name)))
    # Parts of the standard library exist on one system only.
    wanted = {name for name in wanted if name.partition(".")[0] not in sys.stdlib_module_names}
    for name in sorted(wanted):
        importlib.import_module(name)
    libraries = {name.partition(".")[0] for name in wanted} - set(_PACKAGES)
    return f"{len(ours)} modules and {len(libraries)} libraries"


def _modules(name: str) -> Iterator[str]:
    if name in NOT_IMPORTED:
        return
    module = importlib.import_module(name)
    yield name
    for inner in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
        yield from _modules(inner.name)


def _imported_by(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imported_by(constant)
