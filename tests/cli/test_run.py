import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support.cli import TAPDECK, tapdeck, tapdeck_process
from tests.support.endpoint import HANG, LoopbackEndpoint, Raw
from tests.support.rig import NOTE, SIGN_IN
from tests.support.wire_phone import Habits

pytestmark = pytest.mark.usefixtures("brisk", "impatient")

PRACTICE = ("--device", "practice", "--json")


def steps(ran):
    return tapdeck("sessions", "show", ran.json["session"], "--json").json["steps"]


def test_a_run_is_listed_shown_replayed_and_deleted(fast):
    ran = tapdeck("run", NOTE, "--auto", *PRACTICE)
    session = ran.json["session"]
    assert (ran.code, ran.json["status"], ran.json["model_calls"]) == (0, "done", 0)
    assert "Type “milk”" in tapdeck("sessions", "show", session.upper()).out
    replayed = tapdeck("replay", session, "--json")
    assert (replayed.code, replayed.json["status"]) == (0, "passed")
    assert tapdeck("sessions", "delete", session).code == 0
    assert [s["session"] for s in tapdeck("sessions", "--json").json] == [replayed.json["session"]]
    assert tapdeck("sessions", "show", session).code == 2


def test_the_terminal_approves_edits_rejects_and_stops(fast):
    typed = "e\nnonsense\ne\nopen Settings\nr\ntap Bluetooth\n\ns\n"
    ran = tapdeck("run", "open Notes; tap Wi-Fi; go back", *PRACTICE, typed=typed)
    assert "That is not an action" in ran.err
    assert (ran.code, ran.json["reason"]) == (1, "operator")
    assert [(s["title"], s["decision"]) for s in steps(ran)] == [
        ("Open Settings", "edited"),
        ("Tap “Wi-Fi”", "rejected"),
        ("Tap “Bluetooth”", "approved"),
        ("Press Back", "stopped"),
    ]


def test_with_nobody_to_ask_nothing_risky_or_unapproved_is_done(fast):
    unattended = tapdeck("run", NOTE, *PRACTICE)
    assert (unattended.code, unattended.json["reason"]) == (1, "unattended")
    risky = tapdeck("run", SIGN_IN, "--auto", *PRACTICE)
    assert (risky.code, risky.json["reason"], steps(risky)[-1]["outcome"]) == (1, "risky", "not_performed")
    allowed = tapdeck("run", SIGN_IN, "--auto", "--allow-risky", *PRACTICE)
    assert allowed.code == 0
    assert "tapdeck123" not in allowed.out + allowed.err + json.dumps(steps(allowed))


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["run", "buy me some tea", "--device", "practice"], 2, "not a model"),
        (["run", " ", "--device", "practice"], 2, "empty"),
        (["run", NOTE, "--agent", "gpt"], 2, "no agent called “gpt”"),
        (["run", NOTE, "--agent", "env"], 2, "API_BASE and MODEL_NAME"),
        (["run", 'type "${NOT_SET}"', "--device", "practice"], 2, "Set NOT_SET"),
        (["run", NOTE, "--device", "nowhere"], 3, "nowhere is not attached"),
        (["replay", "deadbeef"], 2, "deadbeef"),
    ],
)
def test_bad_input_and_missing_phones_have_their_exit_codes(arguments, code, words):
    ran = tapdeck(*arguments, "--json")
    assert (ran.code, ran.json["session"]) == (code, None)
    assert words in ran.err


@pytest.mark.parametrize(
    ("script", "code", "reason"),
    [
        ([{"kind": "open", "app": "Notes"}, {"kind": "done", "text": "42"}], 0, ""),
        (["I am not sure."] * 2, 1, "unreadable"),
        ([{"kind": "fail", "text": "No."}], 1, "gave_up"),
        ([{"kind": "wait"}] * 3, 1, "max_steps"),
        ([Raw('{"error": "bad key"}', 401)], 3, "endpoint"),
    ],
)
def test_a_model_from_the_environment(fast, monkeypatch, home, script, code, reason):
    with LoopbackEndpoint(*script) as endpoint:
        endpoint.set_env(monkeypatch)
        ran = tapdeck("run", "do it", "--auto", "--max-steps", 2, *PRACTICE)
    assert (ran.code, ran.json["reason"]) == (code, reason)
    assert endpoint.headers[0]["authorization"] == "Bearer sk-loopback-key"
    assert not any(b"sk-loopback-key" in path.read_bytes() for path in home.iterdir())


def test_a_process_drives_a_wire_phone_with_no_qt_and_no_display(plug):
    phone = plug(Habits(video_max_size=800))
    listed = tapdeck("devices", "--json").json
    assert (listed[0]["serial"], listed[0]["status"]) == (phone.serial, "ready")
    ran = tapdeck_process("run", NOTE, "--auto", "--json", PYTHONPROFILEIMPORTTIME="1", DISPLAY="")
    assert (ran.code, ran.json["status"]) == (0, "done")
    assert "adbutils" in ran.err
    assert "PySide6" not in ran.err
    assert "milk" in phone.screens.xml()


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl+C only to a whole console")
def test_ctrl_c_stops_the_run_and_closes_the_log():
    def interrupt(_):
        process.send_signal(signal.SIGINT)
        return HANG

    with LoopbackEndpoint(interrupt) as endpoint:
        command = [*TAPDECK, "run", "do it", "--auto", *PRACTICE]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | endpoint.env)
        said = json.loads(process.communicate()[0])
    assert (process.returncode, said["status"]) == (1, "stopped")
    assert tapdeck("sessions", "--json").json[0]["status"] == "stopped"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_with_no_display_the_window_says_so():
    ran = tapdeck_process(DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert (ran.code, "no display" in ran.err, "Traceback" in ran.err) == (3, True, False)


def test_an_unexpected_error_is_a_message_and_a_log_file(home, monkeypatch):
    monkeypatch.setattr("console_app.runner.workspace.load_settings", lambda: 1 / 0)
    ran = tapdeck("run", NOTE, "--json")
    assert (ran.code, str(home / "tapdeck.log") in ran.json["message"]) == (3, True)
    assert "Traceback" not in ran.err
    (home / "tapdeck.log").unlink()


def test_a_report_whose_name_was_left_out_replaces_no_case(tmp_path):
    cases = [tmp_path / "a.YAML", tmp_path / "b.yaml"]
    for case in cases:
        case.write_text("appId: dev.tapdeck.notes\n---\n- launchApp\n")
    ran = tapdeck("replay", "--device", "practice", "--junit", *cases)
    assert (ran.code, "would be replaced" in ran.err, cases[0].read_text()) == (2, True, cases[1].read_text())
