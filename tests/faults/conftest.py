"""Prints the figures that the tests note with `record_property`. Those of one name are added up."""

from collections import Counter
from pathlib import Path

import pytest

from tests.support.faults import FULL


@pytest.fixture(autouse=True)
def no_second_server(adb, monkeypatch):
    """While ours restarts, adbutils would start a daemon that outlives the test."""
    monkeypatch.setenv("ADBUTILS_ADB_PATH", "false")


def pytest_collection_modifyitems(items):
    for item in items:
        if FULL and item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.timeout(1200))


def pytest_terminal_summary(terminalreporter):
    figures = Counter()
    for report in terminalreporter.stats.get("passed", ()):
        for name, value in report.user_properties if "faults/" in report.nodeid else ():
            figures[name] += value
    for name, value in sorted(figures.items()) if FULL else ():
        terminalreporter.write_line(f"{name}: {value:g}")
