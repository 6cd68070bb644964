"""Opt-in: a real server must accept our request, and whatever its model says must be handled."""

import os

import pytest

from console_app.config.profiles import Profile
from console_app.config.settings import update_settings
from tests.support.cli import tapdeck


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("dialect", ["json", "contest"])
def test_a_real_server(dialect):
    address, model = os.environ.get("TAPDECK_REAL_API_BASE"), os.environ.get("TAPDECK_REAL_MODEL")
    if not (address and model):
        pytest.skip("TAPDECK_REAL_API_BASE and TAPDECK_REAL_MODEL name no server")
    profile = Profile(
        name="real", base_url=address, model=model, dialect=dialect, max_tokens=100, deadline_seconds=500
    )
    update_settings(profiles=[profile])
    ran = tapdeck(
        "run",
        "Open Settings",
        "--agent",
        "real",
        "--device",
        "practice",
        "--auto",
        "--max-steps",
        2,
        "--json",
    )
    steps = tapdeck("sessions", "show", ran.json["session"], "--json").json["steps"]
    print(ran.json, [(s["reply"], s["outcome"], s["tokens_in"], s["timings"]) for s in steps])
    assert ran.json["status"] != "could_not_run", ran.err
    assert steps[0]["reply"]
    assert all(step["proposal"] or (step["problem"] and not step["action"]) for step in steps)
