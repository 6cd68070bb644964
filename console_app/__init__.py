"""Tapdeck: a console for operating an Android phone with a vision-language model.

Only the names in ``__all__`` are public. Every submodule is private and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from console_app.errors import BadInput, CouldNotRun, TapdeckError
from console_app.version import __version__

__all__ = [
    "AsyncPhone",
    "BadInput",
    "BenchmarkResult",
    "CouldNotRun",
    "FolderResult",
    "Phone",
    "Reject",
    "Result",
    "SavedCase",
    "ScreenElement",
    "ScreenView",
    "Step",
    "StepFailed",
    "TapdeckError",
    "__version__",
    "connect",
    "connect_async",
    "run_benchmark",
    "run_case",
    "run_folder",
    "run_instruction",
    "save_case",
]

if TYPE_CHECKING:
    from console_app.api import (
        AsyncPhone,
        BenchmarkResult,
        FolderResult,
        Phone,
        Reject,
        Result,
        SavedCase,
        ScreenElement,
        ScreenView,
        Step,
        StepFailed,
        connect,
        connect_async,
        run_benchmark,
        run_case,
        run_folder,
        run_instruction,
        save_case,
    )
else:

    def __getattr__(name: str) -> object:
        # On first use, so that `tapdeck --help` and every pytest start stay quick.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("console_app.api"), name)
