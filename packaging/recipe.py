"""The one-folder PyInstaller recipe for every system. It runs in the build's own environment."""

import importlib
import pkgutil
import sys
from pathlib import Path
from typing import Any

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules

import console_app
import tapdeck_agents
from console_app.benchmarks.subprocesses import BUNDLED_SOURCE
from console_app.cli.selftest_checks import NOT_IMPORTED
from console_app.device.scrcpy.server_file import BUNDLED_FOLDER
from notices import notices
from places import ICONS, NOTICES, PACKAGING, ROOT, SCRCPY
from trimming import UNUSED_MODULES, trim


def freeze() -> None:
    found = Analysis(
        [str(PACKAGING / "launch.py")],
        # qtawesome is never imported, but its font is found through it.
        hiddenimports=[*_own_modules(), *collect_submodules("rapidfuzz"), "adbutils.binaries", "qtawesome"],
        # wasmtime opens its library by a path that it works out at run time.
        binaries=collect_dynamic_libs("wasmtime", search_patterns=["_*wasmtime.*"]),
        datas=[
            *collect_data_files("quickjs_rs", includes=["_guest.wasm"]),
            *collect_data_files(
                "rapidocr", includes=["*.yaml", "models/*_det_*.onnx", "models/*_rec_*.onnx"]
            ),
            *collect_data_files("console_app"),
            *collect_data_files("tapdeck_agents"),
            *_sources(ROOT / "resources/bridges", "bridges"),
            *_sources(Path(tapdeck_agents.__path__[0]), BUNDLED_SOURCE),
            *collect_data_files("adbutils", subdir="binaries"),
            *collect_data_files("uiautomator2", includes=["assets/u2.jar"]),
            *((str(file), f"console_app/_resources/{BUNDLED_FOLDER}") for file in SCRCPY.glob("*")),
        ],
        excludes=[*NOT_IMPORTED, *UNUSED_MODULES, *_unused_by_chat()],
    )
    files = trim([*found.binaries, *found.datas], _links)
    NOTICES.write_text(notices([*found.pure, *files]), encoding="utf-8")
    files += [(path.name, str(path), "DATA") for path in (NOTICES, ROOT / "LICENSE")]
    code = PYZ(found.pure)

    def program(name: str, *, console: bool) -> Any:
        icon = str(ICONS / "tapdeck.ico") if sys.platform == "win32" else None
        return EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)

    programs = [program("tapdeck", console=sys.platform != "darwin")]
    if sys.platform == "win32":
        # Named as pythonw is: Windows cannot tell Tapdeck.exe from tapdeck.exe.
        programs.append(program("tapdeckw", console=False))
    folder = COLLECT(*programs, files, name="tapdeck")
    if sys.platform == "darwin":
        BUNDLE(
            folder,
            name="Tapdeck.app",
            icon=str(ICONS / "tapdeck.icns"),
            bundle_identifier="app.tapdeck.Tapdeck",
            version=console_app.__version__,
            info_plist={
                "CFBundleLocalizations": ["en", "zh_CN"],
                "NSLocalNetworkUsageDescription": "Tapdeck connects to phones and models on your network.",
            },
        )


def _sources(folder: Path, resource: str) -> list[tuple[str, str]]:
    """For the user's Python to run. `collect_data_files` leaves .py files out."""
    target = Path("console_app/_resources", resource)
    return [(str(file), str(target / file.parent.relative_to(folder))) for file in folder.rglob("*.py")]


def _own_modules() -> list[str]:
    """By their files, so that a module which fails to import is not silently left out."""
    names = []
    for package in (console_app, tapdeck_agents):
        folder = Path(package.__path__[0])
        for file in folder.rglob("*.py"):
            parts = file.relative_to(folder.parent).with_suffix("").parts
            if "_resources" not in parts:
                names.append(".".join(parts).removesuffix(".__init__"))
    return [name for name in names if not name.startswith(NOT_IMPORTED)]


def _unused_by_chat() -> list[str]:
    """The SDK has some 1,700 modules for its other APIs. It loads an API's modules on first use."""
    importlib.import_module("openai.resources.chat.completions")
    return [
        module.name
        for package in ("openai.resources", "openai.types")
        for module in pkgutil.iter_modules(sys.modules[package].__path__, f"{package}.")
        if module.name not in sys.modules
    ]


def _links(binary: str) -> list[str]:
    return [name for name, _ in get_imports(binary)]
