"""Keeps every test away from the developer's own data, keys and phones."""

import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "数据 home"
    monkeypatch.setenv("TAPDECK_HOME", str(folder))
    return folder
