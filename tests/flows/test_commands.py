import asyncio
import re

import pytest
from PIL import Image

from console_app.config.secret_store import save_secret
from console_app.errors import BadInput
from console_app.flows import interpreter
from console_app.flows.grammar import COMMANDS
from console_app.screen.frames import StillFrame
from console_app.session.approval import Decision
from tests.support.endpoint import LoopbackEndpoint
from tests.support.flows import SHOP, SIGN_IN, flow, play
from tests.support.rig import ScriptedOperator, rigged, until
from tests.support.wire_phone import Habits

pytestmark = pytest.mark.usefixtures("brisk")

WRITE = "- launchApp\n- tapOn: New note"


async def outcomes(rig):
    return [(step.title, step.outcome) for step in await rig.steps()]


def test_every_command_that_can_be_read_can_be_run():
    assert set(COMMANDS) == {*interpreter._LEAVES, "runFlow", "runScript", "repeat", "retry"}


async def test_a_purchase(tmp_path):
    commands = r"""
        - scrollUntilVisible: {element: Kenya Nyeri, centerElement: true}
        - tapOn: kenya.*
        - copyTextFrom: {id: name}
        - tapOn: {id: add_to_cart}
        - assertVisible: Added to cart
        - assertNotVisible: Added to cart
        - assertVisible: {id: pay, text: 'Pay \$16\.20', enabled: true}
        - openLink: shop://home
        - tapOn: Search
        - pasteText
        - eraseText: 6
        - assertVisible: {id: search, text: Kenya}
        - assertVisible: ${maestro.copiedText}
        - extendedWaitUntil: {notVisible: Earl Grey, timeout: 1000}
        - stopApp
        - assertVisible: Notes
    """
    async with rigged() as rig:
        ending = await play(rig, flow(tmp_path, SIGN_IN, commands, app=SHOP))
        session = await rig.sessions.get(rig.session.record.id)
        # The password cannot be read back.
        assert (ending.status, ending.message) == ("passed", "7 checks passed. 1 step could not be verified.")
        assert "Seen in a toast." in [step.note for step in await rig.steps()]
    assert (session.app_version, session.device_name) == ("1.0 (10)", "Practice phone, simulated")


async def test_a_failed_check_names_its_line_and_the_nearest_and_the_hook_still_runs(tmp_path):
    path = flow(
        tmp_path,
        "- launchApp\n- assertVisible: New notes\n- tapOn: New note",
        header="onFlowComplete: [stopApp]\n",
    )
    async with rigged() as rig:
        ending = await play(rig, path)
        assert [outcome for _, outcome in await outcomes(rig)] == ["performed", "differs", "performed"]
    assert (ending.status, ending.reason) == ("failed", "assertion")
    assert ending.message.startswith("case.yaml:5, Check that “New notes” is visible: Expected “New notes”")
    assert "Nearest: “New note”" in ending.message


async def test_sub_flows_conditions_repeats_and_optional_steps(tmp_path):
    flow(
        tmp_path,
        "- inputText: ${WORD}${END}",
        header="env: {END: '${END || \".\"}'}\n",
        name="parts/type.yaml",
    )
    commands = """
        - runFlow: {file: parts/type.yaml, env: {WORD: a}}
        - runFlow: {when: {platform: iOS}, commands: [{inputText: "${ONLY_ON_IOS}"}]}
        - runFlow: {when: {visible: Nothing}, commands: [{inputText: x}]}
        - runFlow:
            when: {true: "${maestro.platform == 'android' && !UNSET}", notVisible: Nothing}
            commands: [{inputText: "${WORD}"}]
        - repeat: {times: 2, commands: [{inputText: b}]}
        - repeat: {while: {notVisible: .*ccc}, commands: [{inputText: c}]}
        - tapOn: {text: Nothing, optional: true}
        - assertVisible: a.outerbbccc
    """
    async with rigged() as rig:
        ending = await play(rig, flow(tmp_path, WRITE, commands), {"WORD": "outer"})
    assert (ending.status, ending.message) == ("passed", "1 check passed. 1 optional step failed.")


async def test_a_retry_that_was_needed_makes_the_case_flaky(tmp_path):
    retry = "- retry: {maxRetries: %d, commands: [{inputText: x}, {assertVisible: %s}]}"
    async with rigged() as rig:
        flaky = await play(rig, flow(tmp_path, WRITE, retry % (2, "xx")))
        failed = await play(rig, flow(tmp_path, WRITE, retry % (99, "never")))
        assert await rig.shows("xxxx")
    assert (flaky.status, failed.status) == ("flaky", "failed")


async def test_random_text(tmp_path):
    commands = "- inputRandomNumber: {length: 5}\n- inputRandomEmail\n- inputRandomPersonName"
    async with rigged() as rig:
        await play(rig, flow(tmp_path, WRITE, commands))
        assert re.fullmatch(r"\d{5}[a-z]+@example.com\w+ \w+", (await rig.tree()).field.value)


async def test_screenshots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("console_app.device.practice.phone.StillFrame", StillFrame)  # At their whole size.
    crop = "{path: shots/button, cropOn: New note}"
    commands = (
        f"- launchApp\n- takeScreenshot: {crop}\n- takeScreenshot: all\n- assertScreenshot: {crop}\n- back"
    )
    async with rigged() as rig:
        ending = await play(rig, flow(tmp_path, commands, "- assertScreenshot: all"))
        assert (await rig.steps())[-1].expected
    assert re.search(r"case.yaml:8, .*Only \d+\.\d% of the pixels match", ending.message)
    assert Image.open("all.png").size == (1080, 2400)


async def test_secrets_come_from_the_environment_or_the_keyring_and_are_never_stored(tmp_path, monkeypatch):
    commands = "- inputText: ${ONE} ${TWO} ${MY_TOKEN}\n- assertVisible: ${ONE} .*\n- assertVisible: x ${TWO}"
    path = flow(tmp_path, WRITE, commands)
    async with rigged() as rig:
        with pytest.raises(BadInput, match=r"case.yaml, line 5: \$\{ONE\} has no value"):
            await play(rig, path)
        monkeypatch.setenv("ONE", "first-s3cret")
        save_secret("TWO", "second-s3cret")
        ending = await play(rig, path, {"MY_TOKEN": "third-s3cret"})
        assert await rig.shows("first-s3cret second-s3cret third-s3cret")
        assert ending.message.startswith("case.yaml:7, Check that “x ${TWO}”")
        assert b"s3cret" not in rig.bytes_on_disk() + ending.message.encode()


async def test_the_operators_step_and_the_agents(tmp_path):
    commands = """
        - runAgent: open Notes; tap New note
        - askOperator: {message: "Which code?", outputVariable: CODE}
        - inputText: ${CODE}
    """
    path = flow(tmp_path, commands)
    async with rigged() as rig:
        alone = await play(rig, path)
        assert (alone.status, alone.reason) == ("could_not_run", "question")
        rig.device.restore({})
        operator = ScriptedOperator(*[Decision("approved")] * 3, Decision("answered", text="481516"))
        assert (await play(rig, path, approvals=operator)).status == "passed"
        assert await rig.shows("481516")
        assert b"481516" not in rig.bytes_on_disk()
        rig.device.restore({})
        assert (await play(rig, path, {"CODE": "2342"})).status == "passed"


@pytest.mark.parametrize(
    ("reply", "optional", "status"),
    [
        ("It is. VERDICT: YES", "false", "passed"),
        ("<think>VERDICT: YES</think>It is empty.\n**Verdict:** no", "false", "failed"),
        ("VERDICT: NO", "true", "passed"),
        ("Perhaps.", "false", "could_not_run"),
    ],
)
async def test_assert_with_ai(tmp_path, monkeypatch, reply, optional, status):
    path = flow(tmp_path, f"- assertWithAI: {{assertion: A clock shows, optional: {optional}}}")
    with LoopbackEndpoint(reply) as endpoint:
        for name, value in endpoint.env.items():
            monkeypatch.setenv(name, value)
        async with rigged() as rig:
            with pytest.raises(BadInput, match="needs a model"):
                await play(rig, path)
            assert (await play(rig, path, agent="env")).status == status
            assert (await rig.steps())[0].reply == reply
    assert "A clock shows" in endpoint.prompt()


async def test_assert_with_ai_is_told_of_toasts(tmp_path, monkeypatch):
    with LoopbackEndpoint("VERDICT: NO") as endpoint:
        for name, value in endpoint.env.items():
            monkeypatch.setenv(name, value)
        async with rigged() as rig:
            rig.device.system.toasts.show("No signal, 请重试")
            await play(rig, flow(tmp_path, "- assertWithAI: No error shows"), agent="env")
    assert "No signal, 请重试" in endpoint.prompt()


async def test_commands_over_the_wire(tmp_path, plug):
    phone = plug(Habits(video_max_size=800, system_windows=True))
    commands = """
        - launchApp: {clearState: true, arguments: {n: 3, on: true, words: "true; reboot"}}
        - hideKeyboard
        - tapOn: New note
        - inputText: 绿茶 $(id)
        - hideKeyboard
        - tapOn: Save
        - assertVisible: 绿茶 $(id)
        - doubleTapOn: {point: "540,1500"}
        - swipe: {direction: LEFT}
        - pressKey: Volume Up
    """
    async with rigged(phone) as rig:
        ending = await play(rig, flow(tmp_path, commands))
        assert ending.status == "passed", ending
        assert [outcome for title, outcome in await outcomes(rig) if "keyboard" in title] == [
            "skipped",
            "performed",
        ]
    assert [abs(y - 1500) < 5 for _, y in phone.taps[-2:]] == [True, True]
    assert any(c.endswith("--ei n 3 --ez on true --es words 'true; reboot'") for c in phone.commands)
    assert phone.unknown == []


async def test_what_is_the_phones_fault_is_not_a_failure(tmp_path, plug):
    phone = plug(Habits(video_max_size=800, clear_refused=True))
    async with rigged(phone) as rig:
        refused = await play(rig, flow(tmp_path, "- launchApp: {clearState: true}"))
        absent = await play(rig, flow(tmp_path, "- launchApp", app="com.example.absent"))
        phone.habits.hollow_tree = True
        blind = await play(rig, flow(tmp_path, "- extendedWaitUntil: {notVisible: Anything, timeout: 200}"))
    assert [(e.status, e.reason) for e in (refused, absent, blind)] == [
        ("could_not_run", reason) for reason in ("reset", "no_app", "no_tree")
    ]


async def test_a_secret_in_a_selector_is_text_and_no_pattern(tmp_path):
    path = flow(tmp_path, WRITE, "- inputText: Key ${MY_TOKEN}.\n- assertVisible: Key ${MY_TOKEN}.*")
    async with rigged() as rig:
        assert (await play(rig, path, {"MY_TOKEN": "s3cret+(a+)+$\\'\""})).status == "passed"
        assert b"s3cret" not in rig.bytes_on_disk()


@pytest.mark.parametrize("command", ["- pressKey: ${MY_TOKEN}", "- tapOn: ${HEAD}${MY_TOKEN}"])
async def test_a_complaint_about_a_value_holds_no_part_of_a_long_secret(tmp_path, command):
    async with rigged() as rig:
        path = flow(tmp_path, command, header="env: {HEAD: '(a+)+'}\n")
        ending = await play(rig, path, {"MY_TOKEN": "s3cret" + "x" * 100})
        assert ending.reason == "variable"
        assert b"s3cret" not in rig.bytes_on_disk() + ending.message.encode()


async def test_an_empty_variable_does_not_pass_a_check(tmp_path):
    async with rigged() as rig:
        ending = await play(rig, flow(tmp_path, "- assertVisible: ${TOTAL}"), {"TOTAL": ""})
    assert (ending.status, ending.reason) == ("could_not_run", "variable")


async def test_stop_ends_a_huge_repeat_of_nothing(tmp_path):
    async with rigged() as rig:
        path = flow(tmp_path, "- launchApp\n- repeat: {times: 1000000000, commands: []}")
        playing = asyncio.ensure_future(play(rig, path))
        await until(lambda: rig.session and any(step.after for step in rig.session.log.steps))
        rig.session.stop()
        assert (await playing).status == "stopped"


@pytest.mark.usefixtures("brisk")
async def test_a_screenshot_named_after_a_secret_keeps_it_as_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = flow(tmp_path, "- launchApp\n- takeScreenshot: s_${PIN}\n- assertScreenshot: s_${PIN}")
    async with rigged() as rig:
        assert (await play(rig, path, {"PIN": "735102"})).status == "passed"
    assert [file.name for file in tmp_path.glob("*.png")] == ["s_${PIN}.png"]
