"""Tapdeck from Python. The package root exports these names, and docs/python.md describes them."""

from console_app.api.approval import Reject
from console_app.api.benchmarks import run_benchmark
from console_app.api.functions import run_case, run_folder, run_instruction, save_case
from console_app.api.phone import AsyncPhone, Phone, connect, connect_async
from console_app.api.results import BenchmarkResult, FolderResult, Result, SavedCase, Step, StepFailed
from console_app.runner.screen_view import ScreenElement, ScreenView

__all__ = [
    "AsyncPhone", "BenchmarkResult", "FolderResult", "Phone", "Reject", "Result", "SavedCase",
    "ScreenElement", "ScreenView", "Step", "StepFailed", "connect", "connect_async", "run_benchmark",
    "run_case", "run_folder", "run_instruction", "save_case",
]  # fmt: skip
