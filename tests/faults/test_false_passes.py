"""A seeded search for false passes, and the proof that it finds them once a safeguard is taken out."""

from collections import Counter
from itertools import count, islice

import pytest

from console_app.session.text_match import Match
from tests.support.faults import FULL, full_only
from tests.support.scenes import APP
from tests.support.search.runs import AT_ONCE, scenario_of, search
from tests.support.search.scenarios import FOREVER, RISKY

BATCHES, RUNS = (4, 250) if FULL else (1, 10)


@pytest.fixture(autouse=True)
def shortened(impatient, monkeypatch):
    monkeypatch.setattr("console_app.session.text_entry.PATIENCE", 3.0)
    monkeypatch.setattr("console_app.session.text_entry.BRIEF", 1.2)


@pytest.mark.parametrize("batch", range(BATCHES))
async def test_no_run_passes_falsely(adb, tmp_path, batch, record_property):
    runs = await search(adb, tmp_path, range(batch * RUNS, (batch + 1) * RUNS))
    print(*(run for run in runs if not run.verdict.startswith("true")), sep="\n")
    verdicts = Counter(run.verdict for run in runs)
    assert verdicts["false pass"] == 0
    # A Tapdeck that failed everything would pass nothing falsely.
    assert min(verdicts["true pass"], verdicts["true failure"]) >= RUNS * (0.3 if FULL else 0.125)
    for run in runs:
        record_property(f"search: {run.verdict}", 1)
        record_property(f"search: runs of a {run.scenario.kind}", 1)
        if run.unverified and run.verdict == "true pass":
            record_property("search: true pass with an unverified step", 1)


async def no_crashes(*_):
    return []


#: By the kind of wrong that it lets through: a safeguard, and what takes its place.
MUTATIONS = {
    "tap": ("tapdeck_agents.occlusion.Occlusion._cover", lambda *_: None),
    "crash": ("console_app.device.android.manager.AndroidManager.crashes_since", no_crashes),
    "value": ("console_app.flows.replay.differences", lambda *_, **__: []),
    "text": ("console_app.session.text_entry.compare", lambda *_, **__: Match("equal")),
    "check": ("console_app.device.android.tree_server.Toasts.recent", lambda _: ()),
}


def provokes(kind, scenario):
    """Whether it is a short scenario with that one trouble, so that the short form needs few runs."""
    page, *more = scenario.pages
    if more or page.typing or scenario.launches or bool(scenario.bug) != (kind == "crash"):
        return False
    cover, check = page.cover, page.check
    if kind == "tap":
        return scenario.kind == "case" and not check and (cover.kind, cover.seconds) == ("scrim", FOREVER)
    if kind == "crash":
        return (
            not cover
            and check
            and (check.visible, check.place, scenario.bug["process"]) == (True, "page", APP)
        )
    return not cover and page.new_value and page.button in RISKY


@pytest.mark.parametrize("kind", ["tap", "crash", "value"])
async def test_the_oracle_sees_what_a_missing_safeguard_lets_through(adb, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(*MUTATIONS[kind])
    runs = await search(adb, tmp_path, islice((n for n in count() if provokes(kind, scenario_of(n))), 2))
    assert kind in {wrong.kind for run in runs if run.verdict == "false pass" for wrong in run.wrongs}


@full_only
@pytest.mark.parametrize("kind", MUTATIONS)
async def test_the_search_soon_finds_a_missing_safeguard(adb, tmp_path, monkeypatch, kind, record_property):
    monkeypatch.setattr(*MUTATIONS[kind])
    for first in range(0, 480, 2 * AT_ONCE):
        runs = await search(adb, tmp_path, range(first, first + 2 * AT_ONCE))
        false = (run for run in runs if run.verdict == "false pass")
        if found := next((run for run in false if kind in {wrong.kind for wrong in run.wrongs}), None):
            record_property(f"search: runs until a false {kind} with its safeguard out", found.number + 1)
            return
    pytest.fail("The search did not notice.")
