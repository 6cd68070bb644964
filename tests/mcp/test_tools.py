import asyncio
import base64
import io
import json
import re

import pytest
from mcp import types
from PIL import Image

from console_app.clock import Clock
from console_app.device.base import Crash
from console_app.device.practice.phone import PracticeManager, PracticePhone
from console_app.mcp.catalogue import TOOLS
from console_app.mcp.elicitation import APPROVE, AUTO, REJECT
from tests.support.flows import NOTES
from tests.support.manual import DOCS, examples
from tests.support.read_log import logged
from tests.support.rig import until


def number(reply, name):
    return int(next(re.match(r"\[(\d+)", line)[1] for line in reply["elements"] if f"“{name}”" in line))


async def test_the_manuals_calls_write_a_note_and_a_case_that_replays(serve, folder):
    async with serve(device=None) as agent:
        listed = (await agent.client.list_tools()).tools
        for line in examples("mcp.md", "jsonl")[0].splitlines():
            arguments = json.loads(line)
            reply = await agent(arguments.pop("tool"), **arguments)
            assert reply["ok"], reply
        assert (reply["status"], reply["message"]) == ("passed", "1 check passed.")
        assert max(Image.open(io.BytesIO(base64.b64decode(agent.result.content[1].data))).size) <= 1024
    assert (folder / "note.yaml").read_text().endswith("- assertVisible: milk\n")
    session, steps = await logged(-2)
    assert (session.status, session.instruction, session.agent) == (
        "done",
        "Write a note",
        "literal <b> (MCP)",
    )
    assert steps[1].reasoning == "It opens the editor."
    page = (DOCS / "mcp.md").read_text(encoding="utf-8")
    for tool in listed:
        row = re.search(rf"^\| `{tool.name}` \|(.*?)\|", page, re.M)[1]
        assert re.findall(r"`(\w+)`", row) == list(tool.input_schema["properties"])
    assert len(listed) == len(TOOLS)


async def test_nonsense_is_an_error_that_says_what_to_send_and_performs_nothing(serve):
    async with serve() as agent:
        old = number(await agent("observe"), "Notes")
        assert number(await agent("observe"), "Notes") == old
        await agent.act("open", app="Settings")
        for tool, arguments, words in (
            ("shell", {}, "There is no tool"),
            ("act", {}, "action is needed"),
            ("act", {"action": [1]}, "should be an object"),
            ("act", {"action": {"kind": "tap"}, "auto": True}, "auto is unknown"),
            ("act", {"action": {"kind": "clearState"}}, "is not an action"),
            ("act", {"action": '{"kind": "tap", "x": 0.5, "y": 3}'}, "fraction"),
            ("act", {"action": {"kind": "tap", "element": old}}, "not on the screen that was seen last"),
            ("act", {"action": {"kind": "tap", "element": True}}, "must be an element's number"),
            ("act", {"action": {"kind": "tap", "element": "Wi-Fi", "x": 1, "y": 1}}, "both"),
            ("act", {"action": {"kind": "tap", "element": "Absent"}}, "No element is called"),
            ("act", {"action": {"kind": "tap", "element": "About"}}, "No element is called"),  # About phone.
            ("act", {"action": {"kind": "type", "text": "a", "element": "Wi-Fi"}}, "Tap the field first"),
            ("act", {"action": {"kind": "type", "text": "a" * 30_000}}, "20,000"),
            ("act", {"action": {"kind": "swipe", "direction": "up", "duration": 3}}, "takes no duration"),
            ("act", {"action": {"kind": "key", "key": "lock"}}, "key must be one of"),
            ("check", {}, "either text or element"),
            ("begin", {"task": "x", "device": "practice-v2"}, "Choose from practice."),
            ("app_log", {"app": "com.bank"}, "that this session has shown"),
            ("run_instruction", {"instruction": "x", "agent": "agent.py"}, "There is no agent"),
            ("read_session", {"session": "' OR 1"}, "There is no session"),
        ):
            assert words in (await agent(tool, **arguments))["error"]
            assert agent.result.is_error
    assert [step.title for step in (await logged())[1]] == ["Open Settings"]


async def test_an_action_goes_only_to_a_screen_that_the_client_has_seen(serve, monkeypatch):
    phones, launch = [], PracticePhone.launch
    monkeypatch.setattr(PracticePhone, "launch", lambda self, app: phones.append(self) or launch(self, app))
    async with serve() as agent:
        for action in ({"kind": "tap", "x": 500, "y": 300}, {"kind": "tap", "element": "Notes"}):
            assert "Observe first" in (await agent("act", action=action))["error"]
        await agent.act("open", app="Settings")
        await launch(phones[0], NOTES)  # It too has a title.
        await Clock().sleep(1)
        assert "No element is called" in (await agent.act("tap", element="New note"))["error"]
        assert (await agent.act("tap", element="title"))["step"]["outcome"] == "stale"


async def test_with_nobody_to_ask_only_auto_acts_and_never_on_a_risk(serve):
    async with serve(auto=False) as agent:
        reply = await agent.act("open", app="Shop")
        assert (reply["ok"], reply["step"]["outcome"], "--auto" in reply["step"]["note"]) == (
            False, "not_performed", True,
        )  # fmt: skip
    async with serve() as agent:
        await agent.act("open", app="Shop")
        await agent.act("tap", element="Password")
        reply = await agent.act("type", text="hunter22")
        assert (reply["ok"], reply["step"]["outcome"]) == (False, "not_performed")
        assert "password field" in reply["step"]["risk"]
        assert "hunter22" not in str(reply)
    session, _ = await logged()
    assert (session.kind, session.status, session.reason) == ("recording", "stopped", "client")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_it_asks_through_the_client_in_both_eras_of_the_protocol(serve, mode):
    answers = [None, {}, {"decision": REJECT, "hint": "Use Notes"}, {"decision": APPROVE}, {"answer": "Tea"}]
    answers += [{"decision": AUTO}]
    asked = []

    def answer(message, schema):
        asked.append(message)
        return answers.pop(0)

    async with serve(answer, mode, auto=False) as agent:
        steps = [(await agent.act("open", app="Notes"))["step"] for _ in range(4)]
        assert [step["decision"] for step in steps] == ["rejected", "stopped", "rejected", "approved"]
        assert [step["outcome"] for step in steps] == ["not_performed"] * 3 + ["performed"]
        assert steps[2]["hint"] == "Use Notes"
        assert (await agent.act("ask", text="Which?"))["step"]["answer"] == "Tea"
        await agent.act("wait", seconds=0)
        assert (await agent.act("done", text="Open"))["ended"] == {"status": "done", "answer": "Open"}
    assert (len(asked), asked[0].splitlines()[0]) == (6, "Step 1 on the phone: Open Notes")


async def test_a_question_that_the_client_walks_away_from_approves_nothing_later(serve):
    async with serve(lambda *_: None, auto=False) as agent:
        call, arguments = agent.client.session.call_tool, {"action": {"kind": "open", "app": "Notes"}}
        state = (await call("act", arguments, allow_input_required=True)).request_state
        (taken_back,) = (await agent("observe"))["meanwhile"]
        yes = {"review": types.ElicitResult(action="accept", content={"decision": APPROVE})}
        assert (await call("act", arguments, input_responses=yes, request_state=state)).is_error
    assert (taken_back["outcome"], taken_back["note"]) == ("not_performed", "The client took it back.")
    assert [step.outcome for step in (await logged())[1]] == ["not_performed"]


async def test_a_cancelled_gesture_lifts_the_finger_and_is_not_repeated_unheard(serve, monkeypatch):
    phases = []

    async def touch(self, phase, *_, **__):
        phases.append(phase)
        if phase == "up":
            await asyncio.Event().wait()

    monkeypatch.setattr(PracticePhone, "touch", touch)
    async with serve(mode="legacy") as agent:
        await agent("observe")
        tapping = asyncio.create_task(agent.act("tap", element="Notes"))
        await until(lambda: "up" in phases)
        assert "Another call is under way" in (await agent.act("key", key="back"))["error"]
        tapping.cancel()
        await until(lambda: "cancel" in phases)
        reply = await agent.act("tap", element="Notes")
    assert (reply["step"]["outcome"], reply["meanwhile"][0]["outcome"]) == ("not_performed", "cut_short")
    assert phases == ["down", "up", "cancel"]


async def test_a_cancelled_run_and_a_quiet_client_are_logged_as_that(serve, monkeypatch):
    opened = []

    async def launch(self, package):
        opened.append(package)
        await asyncio.Event().wait()

    monkeypatch.setattr(PracticePhone, "launch", launch)
    monkeypatch.setattr("console_app.mcp.tools.IDLE_SECONDS", 0.01)
    async with serve(mode="legacy") as agent:
        running = asyncio.create_task(agent("run_instruction", instruction="open Notes"))
        await until(lambda: opened)
        running.cancel()
        while "error" not in (reply := await agent("observe")):
            await asyncio.sleep(0.05)
    assert "went quiet" in reply["error"]
    session, steps = await logged(0)
    assert (session.reason, session.message, steps[0].outcome) == (
        "client",
        "The client cancelled it.",
        "cut_short",
    )


async def test_a_client_types_only_the_secrets_it_was_given_and_reads_none(serve, monkeypatch):
    monkeypatch.setenv("CLOUD_TOKEN", "not-for-clients")
    async with serve(allow_risky=True, secrets={"CODE": "s3cret-value"}) as agent:
        await agent.act("open", app="Notes")
        await agent.act("tap", element="New note")
        assert "--secret CLOUD_TOKEN" in (await agent.act("type", text="${CLOUD_TOKEN}"))["error"]
        assert "A part of a secret" in (await agent("check", text="${CODE.slice(0,1)}"))["error"]
        replies = [await agent.act("type", text="${CODE}"), await agent("app_log")]
        assert "${CODE}" in str(replies[0]["elements"])
        assert not (await agent("check", text="s3.*"))["ok"]
        for tool, key in (("begin", "task"), ("run_instruction", "instruction")):
            assert "--secret" in (await agent(tool, **{key: 'type "${CLOUD_TOKEN}"'}))["error"]
        part = {"flow": f"appId: {NOTES}\n---\n- inputText: ${{A}}", "env": {"A": "${CODE.slice(0,1)}"}}
        assert (await agent("run_case", **part))["reason"] == "unattended"
        checks = "- assertVisible: ${CODE}\n- assertNotVisible: s3c.*"  # It could be read letter by letter.
        assert (await agent("run_case", flow=f"appId: {NOTES}\n---\n{checks}"))["status"] == "passed"
        replies.append(await agent("run_instruction", instruction="tap Save"))
    assert replies[-1]["ok"]
    assert "s3cret" not in str(replies)


async def test_a_secret_is_masked_in_an_older_session_and_in_a_files_fault(serve, folder):
    async with serve() as agent:
        older = await agent("run_instruction", instruction='open Notes; tap New note; type "plain-value"')
    (folder / "a.yaml").write_text(f"appId: {NOTES}\n---\n- plain-value")
    async with serve(secrets={"CODE": "plain-value"}) as agent:
        replies = [
            await agent("run_case", path="a.yaml"),
            await agent("read_session", session=older["session"]),
        ]
    assert [("${CODE}" in str(reply), "plain-value" in str(reply)) for reply in replies] == [
        (True, False)
    ] * 2
    assert len(agent.result.content) == 1  # Its picture was never painted.


async def test_a_crash_fails_the_check_and_the_session_and_can_be_read_later(serve, monkeypatch):
    crashes = []

    async def crashes_since(*_):
        return crashes

    monkeypatch.setattr(PracticeManager, "crashes_since", crashes_since)
    async with serve() as agent:
        assert "No logged session" in (await agent("read_session"))["error"]
        await agent.act("open", app="Notes")
        crashes.append(Crash(NOTES, 1, "Notes crashed: token=abc123def456"))
        reply = await agent("check", text="New note")
        assert (reply["ok"], reply["crashes"]) == (False, ["Notes crashed: token=[redacted]"])
        ended = await agent.act("done")
        past = await agent("read_session")
        crash = crashes.pop()
        await agent.act("open", app="Notes")
        crashes.append(crash)
        saved = await agent("save_case", path="a.yaml")
    assert (saved["ok"], saved["crashes"]) == (False, reply["crashes"])
    assert (ended["ok"], ended["ended"]["reason"]) == (False, "app_crash")
    assert (past["ok"], past["session"], past["failed_step"]) == (False, reply["session"], 1)


async def test_a_check_after_an_instruction_goes_into_its_case(serve):
    async with serve() as agent:
        await agent("run_instruction", instruction="open Settings")
        await agent("check", text="Bluetooth")
        assert (await agent("save_case", path="a.yaml"))["flow"].endswith("- assertVisible: Bluetooth\n")


async def test_a_check_of_a_switch_keeps_its_state(serve, folder):
    async with serve() as agent:
        await agent.act("open", app="Settings")
        reply = await agent.act("tap", element="Bluetooth")
        assert (await agent("check", element=number(reply, "Bluetooth")))["step"]["outcome"] == "passed"
        assert (await agent("check", text="Absent"))["step"]["outcome"] == "differs"
        flow = (await agent("save_case", path="a/b.yaml"))["flow"]
        assert "overwrite" in (await agent("save_case", path="a/b.yaml"))["error"]
        (folder / "compose.yaml").write_text("services:")
        assert "no case" in (await agent("save_case", path="compose.yaml", overwrite=True))["error"]
    assert ("checked: true" in flow, "Absent" in flow) == (True, False)
