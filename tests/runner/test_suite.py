import os
import re
import subprocess
import sys
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import console_app
from console_app.device.adb_server import AdbServer
from console_app.device.lock import DriverLock
from console_app.reports import html
from console_app.runner.suite import Suite
from console_app.runner.workspace import Runner
from console_app.session.results import RunResult
from console_app.session.session import Job
from console_app.store.pictures import picture_row
from console_app.store.records import SessionInfo
from tests.support.cli import tapdeck
from tests.support.flows import flow
from tests.support.rig import NOTE, until
from tests.support.wire_phone import Habits
from tests.support.wire_phone.apk import make_apk

pytestmark = pytest.mark.usefixtures("brisk", "impatient")

PASSES = "- launchApp\n- assertVisible: New note"
FAILS = "- launchApp\n- extendedWaitUntil: {visible: <script>alert(1)</script>, timeout: 1}"
#: Fails until it has left a note behind.
SECOND_TIME = """
    - launchApp
    - runFlow:
        when: {notVisible: left}
        commands: [{tapOn: New note}, {inputText: left}, {tapOn: Save}, {assertVisible: never}]
"""


def names(ran):
    return [result["name"] for result in ran.json["results"]]


def test_results_are_kept_apart_in_json_junit_and_html(tmp_path, fast):
    cases = tmp_path / "cases"
    flow(cases, PASSES, name="a.yaml", header='name: "登录 <b>\\x01"\n')
    flow(cases, FAILS, name="b.yml")
    flow(cases, SECOND_TIME, name="c.yaml")
    flow(cases, "- launchApp", name="d.yaml", app="com.example.absent")
    reports = ("--junit", tmp_path / "out/j.xml", "--html", tmp_path / "out/r.html")
    ran = tapdeck("replay", cases, "--device", "practice", "--retries", 1, "--json", *reports)
    assert (ran.code, ran.json["status"]) == (1, "failed")
    assert [(r["status"], len(r["attempts"])) for r in ran.json["results"]] == [
        ("passed", 1),
        ("failed", 2),
        ("flaky", 2),
        ("could_not_run", 2),
    ]
    suite = ElementTree.parse(tmp_path / "out/j.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert [case[1].tag for case in suite] == ["system-out", "failure", "flakyFailure", "error"]
    page = (tmp_path / "out/r.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert re.findall(r"</span> <b>(\w+)", page) == ["b", "d", "c", "登录"], "the worst come first"
    assert "登录 &lt;b&gt;" in page
    assert "Practice phone, simulated" in page
    assert page.count("data:image/webp") < page.count('class="screen')


def test_even_the_noisiest_pictures_keep_200_steps_under_10_mb():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (600, 270, 3), np.uint8))
    _, encoded = html._shrunk(picture_row(noise)["data"], html._SMALL)
    assert 200 * (len(encoded) + 2000) < 10_000_000


def test_tags_shards_and_sub_flows_choose_the_cases(tmp_path, fast):
    flow(tmp_path, "- pressKey: Home", name="parts/home.yaml")
    for name, tags in {"a": "[Smoke]", "b": "[]", "deep/c": "[smoke, slow]"}.items():
        part = "../" * name.count("/") + "parts/home.yaml"
        flow(tmp_path, f"- runFlow: {part}", name=f"{name}.yaml", header=f"tags: {tags}\n")

    def chosen(*more):
        return tapdeck("replay", tmp_path, "--device", "practice", "--json", *more)

    assert names(chosen()) == ["a", "b"]
    (tmp_path / "config.yaml").write_text("flows: ['*', 'deep/**']\n")
    assert names(chosen()) == ["a", "b", "c"]
    assert names(chosen("--tag", "smoke,Smoke")) == ["a", "c"]
    assert [names(chosen("--shard", f"{n}/2")) for n in (1, 2)] == [["a", "c"], ["b"]]
    assert (chosen("--shard", "4/4").code, chosen("--shard", "3/2").code, chosen("--tag", "x").code) == (
        0,
        2,
        2,
    )
    (tmp_path / "config.yaml").write_text("flows: ['*', 'deep/**']\nexcludeTags: [slow]\n")
    assert names(chosen()) == ["a", "b"]


def test_phones_share_the_cases_and_one_that_is_taken_is_left_alone(tmp_path, plug):
    *free, taken = phones = [plug(Habits(video_max_size=480)) for _ in range(3)]
    for number in range(4):
        flow(tmp_path, PASSES, name=f"{number}.yaml")
    apk = tmp_path / "我的 app.apk"
    make_apk(apk, "dev.tapdeck.notes")
    lock = DriverLock("", AdbServer().lock_name(taken.serial))
    lock.acquire()
    devices = [word for phone in (*phones, free[0]) for word in ("--device", phone.serial)]
    ran = tapdeck("replay", tmp_path, *devices, "--install", apk, "--json")
    lock.release()
    assert (ran.code, ran.json["counts"]["passed"]) == (0, 4)
    assert {result["device"] for result in ran.json["results"]} == {phone.serial for phone in free}
    assert "Another Tapdeck run" in ran.err
    assert taken.commands == []
    assert all(sum("install" in command for command in phone.commands) == 1 for phone in free)


def test_with_no_phone_every_case_could_not_run(tmp_path):
    ran = tapdeck(
        "replay", flow(tmp_path, PASSES), "--device", "nowhere", "--json", "--junit", tmp_path / "j.xml"
    )
    assert (ran.code, ran.json["status"]) == (3, "could_not_run")
    assert "nowhere" in ElementTree.parse(tmp_path / "j.xml").find(".//error").get("message")


def test_xdist_spreads_cases_over_two_wire_phones(tmp_path, plug):
    phones = [plug(Habits(video_max_size=480)) for _ in range(2)]
    for number in range(3):
        flow(tmp_path, PASSES, name=f"cases/{number}.yaml")
    flow(tmp_path, FAILS, name="cases/fails.yaml")
    flow(tmp_path, "- nonsense", name="cases/broken.yaml")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}

    unused = [f"-pno:{name}" for name in ("pytest-qt", "hypothesispytest", "anyio", "cacheprovider")]

    def pytest_says(*arguments):
        command = [sys.executable, "-m", "pytest", "cases", "-q", *unused, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout

    assert "no tests ran" in pytest_says()
    said = pytest_says("--tapdeck", "-n", "2", "--junitxml", "j.xml")
    assert "1 failed, 3 passed, 1 error" in said, said
    assert "broken.yaml, line 3" in said
    used = ElementTree.parse(tmp_path / "j.xml").findall(".//property[@name='tapdeck_device']")
    assert {one.get("value") for one in used} == {phone.serial for phone in phones}


async def test_the_python_api_even_from_inside_a_loop(tmp_path, fast):
    assert console_app.run_instruction(NOTE, device="practice").ok
    path = flow(tmp_path, "- launchApp\n- assertVisible: ${WHAT}")
    result = console_app.run_case(path, device="practice", env={"WHAT": "Absent"})
    assert (result.ok, result.status, result.reason, result.device) == (
        False,
        "failed",
        "assertion",
        "practice",
    )
    with pytest.raises(console_app.BadInput, match="WHAT"):
        console_app.run_case(path, device="practice")
    with pytest.raises(console_app.CouldNotRun, match="nowhere"):
        console_app.run_case(path, device="nowhere", env={"WHAT": "x"})


@dataclass
class Scripted(Job):
    """A job whose attempts are driven by the given drivers, in turn."""

    drivers: list
    name: str = "scripted"

    @property
    def info(self):
        return SessionInfo(kind="replay", instruction=self.name)

    def again(self, _):
        return self

    async def run(self, session):
        return await session.run(self.drivers.pop(0), [])


async def run_suite(jobs, serials, on_result=lambda _: None):
    async with Runner() as runner:
        return await Suite(runner, jobs, retries=1, on_result=on_result).run(
            list(map(runner.workspace, serials))
        )


def ends(status, reason=""):
    async def driver(_):
        return RunResult(status, reason, status)

    return driver


async def test_a_retry_that_cannot_run_does_not_take_back_a_failure():
    (verdict,) = await run_suite([Scripted([ends("failed"), ends("could_not_run")])], ["practice"])
    assert (verdict.result.status, verdict.last.status, len(verdict.attempts)) == ("failed", "failed", 2)


async def test_a_case_whose_phone_is_pulled_goes_to_one_that_had_finished(plug, adb):
    phone, done, began = plug(Habits(video_max_size=480)), [], []

    async def either(session):
        began.append(session)
        await until(lambda: len(began) > 1)
        if session.device.serial == "practice":
            return RunResult("passed")
        await until(lambda: done)
        phone.switch_off()  # Or it would be connected again.
        adb.unplug(phone)
        return RunResult("could_not_run", "phone", "It is gone.")

    jobs = [Scripted([either, either]) for _ in range(2)]
    verdicts = await run_suite(jobs, [phone.serial, "practice"], done.append)
    assert [verdict.result.status for verdict in verdicts] == ["passed", "passed"]
