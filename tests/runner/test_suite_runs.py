import sqlite3
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from console_app.pytest_plugin.collection import CaseCollector
from console_app.reports.suite_runs import compare
from console_app.store.suite_runs import SuiteCase, SuiteRun
from tests.support.cli import tapdeck
from tests.support.flows import SHOP, flow

pytestmark = pytest.mark.usefixtures("brisk", "impatient", "fast")

PASSES = "- assertTrue: ${true}"
WANTS = "- assertTrue: ${WORD == 'yes'}"


def replay(folder, *more):
    return tapdeck("replay", folder, "--device", "practice", "--json", *more).json["suite_run"]


def shown(run):
    return tapdeck("suites", "show", run, "--json").json


def statuses(run):
    return [(case["name"], case["status"]) for case in shown(run)["cases"]]


def test_a_run_is_stored_rerun_and_compared_and_outlives_its_sessions(tmp_path):
    cases = tmp_path / "cases"
    flow(cases, "- launchApp", name="a.yaml")
    flow(cases, WANTS, name="b.yaml")
    first = replay(cases, "-e", "WORD=no")
    run = shown(first)
    assert (run["name"], run["status"], run["values"]) == ("cases", "failed", ["WORD=no"])
    assert list(run["phones"]) == ["practice"]
    assert run["builds"][0].startswith("dev.tapdeck.notes ")

    same = tapdeck("suites", "rerun", first, "--json")
    assert (same.code, [r["variables"] for r in same.json["results"]]) == (1, [{"WORD": "no"}])
    assert tapdeck("suites", "rerun", first, "-e", "WORD=yes").code == 0
    changes = tapdeck("suites", "compare", "last", "--json").json["changes"]
    assert [(change["kind"], change["name"]) for change in changes] == [("fixed", "b")]
    assert "nothing to rerun" in tapdeck("suites", "rerun", "last").err
    assert [one["rerun_of"] for one in tapdeck("suites", "--json").json] == [first, first, None]

    assert tapdeck("sessions", "delete", run["cases"][1]["session"], "--yes").code == 0
    assert statuses(first) == [("a", "passed"), ("b", "failed")]
    xml, html = tmp_path / "junit.xml", tmp_path / "report.html"
    assert tapdeck("suites", "report", first, "--junit", xml, "--html", html).code == 0
    assert [f.get("message") for f in ElementTree.parse(xml).iter("failure")] == ["Its session was deleted."]
    assert "<title>Failed" in html.read_text(encoding="utf-8")

    (cases / "b.yaml").unlink()
    assert tapdeck("suites", "rerun", first).code == 3
    assert tapdeck("suites", "delete", first).code == 0
    assert tapdeck("suites", "show", first).code == 2


def test_no_secret_is_among_the_values(tmp_path, home):
    flow(tmp_path / "cases", "- assertTrue: ${WORD == PIN}", name="a.yaml")
    typed = "- launchApp\n- tapOn: {id: password}\n- inputText: ${WORD}"
    flow(tmp_path / "cases", typed, name="b.yaml", app=SHOP)
    run = replay(tmp_path / "cases", "-e", "WORD=hunter2hunter", "-e", "PIN=90817263")
    assert sorted(shown(run)["values"]) == ["PIN=${PIN}", "WORD=${WORD}"]
    again = tapdeck("suites", "rerun", run, "-e", "PIN=1")
    assert (again.code, "WORD was not kept" in again.err) == (2, True)
    again = tapdeck("suites", "rerun", run, "-e", "PIN=90817263", "-e", "WORD=swordfish77", "--json")
    assert again.json["variables"] == {"PIN": "${PIN}", "WORD": "${WORD}"}
    assert not [path for path in home.glob("tapdeck.db*") if b"swordfish77" in path.read_bytes()]


def test_an_execution_order_is_rerun_whole(tmp_path):
    cases = tmp_path / "cases"
    for name, command in {"a": PASSES, "b": WANTS, "c": PASSES, "d": PASSES}.items():
        flow(cases, command, name=f"{name}.yaml")
    (cases / "config.yaml").write_text("executionOrder: {continueOnFailure: false, flowsOrder: [c, b, a]}")
    tapdeck("suites", "rerun", replay(cases, "-e", "WORD=no", "--config", cases / "config.yaml"))
    assert statuses("last") == [("c", "passed"), ("b", "failed"), ("a", "stopped")]


def test_a_run_that_was_cut_off_is_no_pass(tmp_path, home):
    for name in "ab":
        flow(tmp_path / "cases", PASSES, name=f"{name}.yaml")
    run = replay(tmp_path / "cases")
    db = sqlite3.connect(home / "tapdeck.db")
    db.executescript(
        "UPDATE suite_runs SET ended_at = NULL;"
        "UPDATE suite_cases SET status = 'waiting', session = '', sessions = '[]' WHERE number = 2"
    )
    db.close()
    assert shown(run)["status"] == "interrupted"
    tapdeck("suites", "report", run, "--junit", tmp_path / "junit.xml")
    report = ElementTree.parse(tmp_path / "junit.xml")
    assert (report.getroot().get("errors"), len(list(report.iter("error")))) == ("1", 1)


@pytest.mark.parametrize(
    ("before", "after", "seconds", "kinds"),
    [
        ("passed", "failed", 10, ["newly_failing"]),
        ("failed", "failed", 10, ["still_failing"]),
        ("failed", "passed", 10, ["fixed"]),
        ("failed", "flaky", 10, ["flaky"]),
        ("failed", "could_not_run", 10, ["no_result"]),
        ("failed", "stopped", 10, ["no_result"]),
        ("could_not_run", "passed", 10, ["new"]),
        ("failed", None, 10, ["absent"]),
        ("passed", "passed", 15, ["slower"]),
        ("passed", "passed", 14, []),
    ],
)
def test_comparison(before, after, seconds, kinds):
    old = SuiteRun("1", "x", cases=[SuiteCase(1, "a", "a.yaml", status=before, seconds=10)])
    new = SuiteRun("2", "x", cases=[SuiteCase(1, "a", "a.yaml", status=after, seconds=seconds)] * bool(after))
    assert [change.kind for change in compare(old, new)] == kinds


def test_a_nickname_names_the_phone_in_a_run(tmp_path):
    for name in "ab":
        flow(tmp_path / "cases", PASSES, name=f"{name}.yaml")
    assert tapdeck("nickname", "practice", " 桌上  的 ", "--json").json["nickname"] == "桌上 的"
    assert shown(replay(tmp_path / "cases"))["phones"]["practice"].startswith("桌上 的 (")
    assert tapdeck("nickname", "practice", "", "--json").json["nickname"] == ""


def changes(*runs):
    return [(c["kind"], c["name"]) for c in tapdeck("suites", "compare", *runs, "--json").json["changes"]]


def test_a_row_is_rerun_and_compared_by_its_values_wherever_it_now_is(tmp_path):
    flow(tmp_path / "cases", "- assertTrue: ${ITEM != WORD}", name="buy.yaml")
    (table := tmp_path / "cases/buy.data.csv").write_text("ITEM\ntea\nmilk\n")
    first = replay(tmp_path / "cases", "-e", "WORD=milk")
    assert shown(first)["values"] == ["WORD=milk"]
    for rows, code, ran, changed in (
        ("new\ntea\nmilk", 1, [("buy (row 3)", "failed")], [("still_failing", "buy (row 3)")]),
        ("cream\ntea", 0, [("buy (row 1)", "passed")], [("new", "buy (row 1)"), ("absent", "buy (row 2)")]),
        ("tea", 3, [("buy", "could_not_run")], [("no_result", "buy"), ("absent", "buy (row 2)")]),
    ):
        table.write_text(f"ITEM\n{rows}\n")
        assert tapdeck("suites", "rerun", first).code == code
        assert (statuses("last"), changes("last")) == (ran, changed)


def test_a_case_that_was_broken_is_rerun_with_the_values_and_is_not_taken_for_the_suite(tmp_path):
    cases, html, xml = tmp_path / "cases", tmp_path / "report.html", tmp_path / "junit.xml"
    flow(cases, "- assertTrue: ${WORD}", name="a.yaml")
    flow(cases, "- nonsense", name="b.yaml")
    first = replay(cases, "-e", "WORD=no", "-e", "SIZE=2")
    flow(cases, "- assertTrue: ${WORD + SIZE == 'no2'}", name="b.yaml")
    assert "SIZE was not kept" in tapdeck("suites", "rerun", first).err
    again = tapdeck("suites", "rerun", first, "-e", "SIZE=2", "--html", html, "--junit", xml)
    assert again.code == 0
    for said in (again.out, html.read_text(encoding="utf-8")):
        assert f"only what did not pass in suite run {first}" in " ".join(said.split())
    assert ElementTree.parse(xml).getroot().get("name") == f"cases, rerun of {first}"

    flow(tmp_path / "another/cases", PASSES, name="a.yaml")
    flow(tmp_path / "another/cases", PASSES, name="b.yaml")
    assert "no earlier run" in tapdeck("suites", "compare", replay(tmp_path / "another/cases")).err


def test_a_failure_is_rerun_and_compared_on_its_own_phone(tmp_path):
    path = flow(tmp_path, "- assertTrue: ${MAESTRO_DEVICE_UDID == 'practice'}", name="a.yaml")
    tapdeck("replay", path, "--device", "practice-v2")
    again = tapdeck("suites", "rerun", "last", "--device", "practice", "--device", "practice-v2", "--json")
    assert (again.code, again.json["device"]) == (1, "practice-v2")
    for phones in ("practice,practice-v2", "practice-v2,practice"):
        tapdeck("test", path, "--shard-all", "2", "--device", phones)
    assert changes("last") == [("still_failing", "a")]
    elsewhere = tapdeck("suites", "rerun", "last", "--device", "practice").out
    assert "Nothing ran on Practice phone (shop 2)" in " ".join(elsewhere.split())
    assert changes("last") == [("absent", "a")]


def test_a_case_that_xdist_would_not_copy_is_refused(tmp_path):
    flow(tmp_path, PASSES, name=".hidden.yaml")
    options = {"tapdeck_env": [], "rsyncdir": [tmp_path]}
    config = SimpleNamespace(args=[str(tmp_path)], getoption=options.get)
    with pytest.raises(pytest.UsageError, match=r"would not copy .*hidden"):
        CaseCollector(config).pytest_xdist_setupnodes(config)


@pytest.mark.parametrize(("value", "kind"), [("${PIN}", "unknown_row"), ("1", "fixed")])
def test_a_row_whose_values_were_not_kept_is_not_called_fixed(value, kind):
    values = {"TAPDECK_ROW": "1", "PIN": value}
    runs = [
        SuiteRun(status, "x", cases=[SuiteCase(1, "a", "a.yaml", status=status, variables=values)])
        for status in ("failed", "passed")
    ]
    assert [change.kind for change in compare(*runs)] == [kind]
