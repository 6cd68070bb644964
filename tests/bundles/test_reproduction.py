"""The flow of a session ends as the session did, or says that it may not."""

import pytest

from tests.bundles.test_bundles import SAMPLE, changed, files_of, zipped
from tests.support.cli import tapdeck
from tests.support.flows import flow

pytestmark = pytest.mark.usefixtures("fast", "brisk", "impatient")


def played(what, device="practice"):
    return tapdeck("replay", what, "--device", device, "--json").json


def exported(session, folder):
    ran = tapdeck("sessions", "export", session, "--format", "flow", "--output", path := folder / "out.yaml")
    assert ran.code == 0, ran.err
    return path.read_text(encoding="utf-8"), ran.out


@pytest.mark.parametrize("command", ["runScript: s.js", "assertTrue: ${1 == 2}", "inputText: ${output.x.y}"])
def test_a_flow_that_lacks_the_failure_says_so(tmp_path, command):
    (tmp_path / "s.js").write_text("throw new Error('no')", encoding="utf-8")
    text, said = exported(played(flow(tmp_path, f"- stopApp\n- {command}"))["session"], tmp_path)
    assert "cannot repeat step 2" in said
    assert "so it may pass" in text.splitlines()[0]
    assert text.splitlines()[-1].startswith("# Left out")


def test_random_and_long_input_and_launch_arguments_are_given_as_they_were(tmp_path):
    commands = "- launchApp: {clearState: true, arguments: {text: hi}}\n- tapOn: New note"
    ran = played(
        flow(
            tmp_path, commands, "- inputRandomText: {length: 90}\n- setLocation: {latitude: 1, longitude: 2}"
        )
    )
    typed = tapdeck("sessions", "show", ran["session"], "--json").json["steps"][2]["action"]["text"]
    text, _ = exported(ran["session"], tmp_path)
    assert f"- inputText: {typed}  #" in text
    assert "    arguments:\n      text: hi\n" in text
    steps = tapdeck("sessions", "export", ran["session"], "--format", "steps").out
    assert typed in steps
    assert steps.partition("Result")[0].count("Set the location") == 1


def test_a_failed_replay_checks_for_what_was_missing_and_comes_back_from_its_bundle(tmp_path):
    files = files_of(SAMPLE)
    files["records.jsonl"] = (
        files["records.jsonl"].replace(b'"Save"', b'"Keep it"').replace(b"id/save", b"id/keep")
    )
    source = tapdeck("sessions", "import", zipped(tmp_path / "b.zip", files), "--json").json["session"]
    replay = played(source)
    assert replay["status"] == "failed"
    assert exported(replay["session"], tmp_path)[0].endswith("- assertVisible: Keep it\n")

    bundle = tmp_path / "replay.zip"
    tapdeck("sessions", "export", replay["session"], "--format", "bundle", "--output", bundle)
    steps = tapdeck("sessions", "show", replay["session"], "--json").json["steps"]
    tapdeck("sessions", "delete", source)
    assert tapdeck("sessions", "import", bundle, "--json").json["new"] is True
    assert tapdeck("sessions", "show", replay["session"], "--json").json["steps"] == steps


@pytest.mark.parametrize("args", [{"arguments": 5}, {"label: a\n- runScript": "theirs.js"}])
def test_a_strangers_command_that_is_no_command_is_left_out(tmp_path, args):
    step = {"command": {"call": 1, "name": "launchApp", "args": args}, "repair": {"old": 1}}
    files = changed("session", {"status": "passed", "crashes": ["FATAL"]})(
        changed("step", step)(files_of(SAMPLE))
    )
    session = tapdeck("sessions", "import", zipped(tmp_path / "b.zip", files), "--json").json["session"]
    text, _ = exported(session, tmp_path)
    assert text.partition("---\n")[2].startswith("# Left out")
    assert "runScript" not in text
    assert "expectCrash: true" in text
