"""Sessions are renamed, sorted, filtered and found."""

import contextlib
import sqlite3
from pathlib import Path

import pytest

from console_app.store.database import Store
from console_app.store.reader import Sessions
from tests.support.cli import tapdeck
from tests.support.log import logged_sessions


@pytest.fixture(autouse=True)
def no_secrets_of_other_tests(monkeypatch):
    monkeypatch.setattr("console_app.session.secrets._USED", {})


def listed(*options):
    return [int(one["session"], 16) for one in tapdeck("sessions", "list", *options, "--json").json]


def test_a_name_is_listed_sorted_and_found_and_holds_no_secret():
    ids = logged_sessions(
        {"instruction": "banana", "days": 3}, {"instruction": "Cherry", "days": 2}, {"days": 1}
    )
    renamed = tapdeck("sessions", "rename", ids[2], " apple\n登录 bug, password is hunter22", "--json").json
    assert renamed["name"] == "apple 登录 bug, password is ${PASSWORD}"
    assert "apple 登录" in tapdeck("sessions").out
    assert [listed(), listed("--reverse"), listed("--sort", "name")] == [[2, 1, 0], [0, 1, 2], [2, 0, 1]]
    assert listed("--search", "登录") == listed("--search", "Task") == [2]
    assert tapdeck("sessions", "rename", ids[2], "x" * 161).code == 2
    assert "Task 2" in tapdeck("sessions", "rename", ids[2], "").out
    assert "Give one of: started, name" in tapdeck("sessions", "list", "--sort", "1; DROP").err


def test_hints_are_searched_and_phones_filtered(home):
    ids = logged_sessions({}, {}, titles=lambda id_: ["Tap"] * (1 + int(id_)))
    with contextlib.closing(sqlite3.connect(home / "tapdeck.db")) as db, db:
        db.execute("UPDATE steps SET hint = 'use the loose leaf' WHERE session = ?", ids[:1])
        db.execute("UPDATE sessions SET device = 'R5CT' WHERE id = ?", ids[:1])
    assert listed("--search", "LOOSE leaf") == listed("--device", "R5CT") == [0]
    assert listed("--sort", "steps", "--reverse") == [0, 1]


async def test_an_imported_run_is_not_the_result_of_a_case_here(tmp_path):
    case = {"kind": "case", "case_path": str(Path(tmp_path, "a.yaml").resolve())}
    ids = logged_sessions(
        case | {"status": "failed", "days": 1}, case | {"status": "passed", "imported_at": "x"}
    )
    with contextlib.closing(Store()) as store:
        assert (await Sessions(store).result(tmp_path / "a.yaml")).id == ids[0]
