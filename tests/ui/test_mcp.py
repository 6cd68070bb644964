import asyncio
import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from console_app.mcp.handover import Dispatcher
from console_app.mcp.tools import ServerOptions
from console_app.runner.workspace import Frontend
from console_app.ui.dialogs.mcp_clients import McpClientsDialog
from tests.support import mcp_client
from tests.support.flows import NOTES, SHOP
from tests.support.manual import examples
from tests.support.rig import centre, until
from tests.support.window import Key, opened
from tests.support.wire_phone import Habits, PracticeScreens

pytestmark = pytest.mark.usefixtures("brisk", "impatient")


@pytest.fixture
def shop(plug, monkeypatch):
    phone = plug(Habits(video_max_size=1280 if os.environ.get("TAPDECK_SHOTS") else 400), signed_in())
    monkeypatch.setenv("ANDROID_SERIAL", phone.serial)
    return phone


@pytest.fixture(autouse=True)
def no_late_crash(monkeypatch):
    monkeypatch.setattr("console_app.session.crash_monitor.AFTERMATH", 0)


@pytest.fixture
def client(shop):
    """It is started first, so that it loads while the window does."""
    command = [sys.executable, "-m", mcp_client.__name__]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    with subprocess.Popen(command, text=True, **pipes) as process:
        yield process
        process.kill()


@contextlib.contextmanager
def configured(process, configuration):
    """Gives a function that starts a call."""

    def call(tool, **arguments):
        print(json.dumps({"tool": tool, **arguments}), file=process.stdin, flush=True)
        return asyncio.ensure_future(asyncio.to_thread(lambda: json.loads(process.stdout.readline())))

    print(json.dumps(json.loads(configuration)), file=process.stdin, flush=True)
    try:
        yield call
    except BaseException:
        process.kill()
        raise
    process.stdin.close()
    assert process.wait() == 0


def number(element):
    return int(element[1 : element.index("]")])


def signed_in():
    screens = PracticeScreens()
    state = screens.snapshot()
    state["apps"][SHOP]["vars"]["signed_in"] = "yes"
    screens.restore(state)
    return screens


async def test_the_sdks_client_shops_on_the_wire_phone_under_the_operators_eye(client, shop, tmp_path):
    async with opened(preview_seconds=0) as me:
        me.window.top.editors.mcp_clients()
        dialog = me.dialog(McpClientsDialog)
        dialog.folder.setText(str(tmp_path / "cases"))
        me.click(dialog.ok)
        await me.shot("mcp-clients")
        me.click(dialog.cancel)
        me.window.activateWindow()
        configuration = QApplication.clipboard().text()
        manual = json.loads(examples("mcp.md", "json")[0])["mcpServers"]["tapdeck"]["args"]
        assert json.loads(configuration)["mcpServers"]["tapdeck"]["args"][-3:-1] == manual[:-1]

        with configured(client, configuration) as call:
            assert (await call("begin", task="Put Sencha in the cart"))["device"] == shop.serial
            acting = call("act", action={"kind": "open", "app": "Shop"})
            await me.approve("Open Shop")
            reply = await acting
            assert (reply["step"]["decision"], reply["app"], reply["pictures"]) == ("approved", SHOP, 1)

            acting = call(
                "act", action={"kind": "tap", "element": "Earl Grey"}, reason="It is the first tea."
            )
            tree = (await me.proposal("Tap “Earl Grey”")).review.observation.tree
            assert "test agent (mcp) · step 2" in me.words().lower()
            me.drag(centre(tree, "Earl Grey"), centre(tree, "Sencha 100 g"))
            await me.shot("mcp")
            await me.approve("Tap “Earl Grey”")
            step = (await acting)["step"]
            assert (step["decision"], step["title"], step["edited_to"]["kind"]) == (
                "edited",
                "Tap “Sencha 100 g”",
                "tap",
            )

            me.runs.set_auto(True)
            assert (await call("act", action={"kind": "tap", "element": "Add to cart"}))["ok"]
            taps, acting = len(shop.taps), call("act", action={"kind": "tap", "element": "Pay $7.40"})
            await me.proposal("Tap “Pay $7.40”")
            assert "Auto-run paused" in me.words()
            me.press(Key.Key_R)
            me.compose("Do not pay")
            me.press(Key.Key_Return)
            reply = await acting
            assert (reply["ok"], reply["step"]["hint"], len(shop.taps)) == (False, "Do not pay", taps)

            assert (await call("check", text="Keep shopping"))["ok"]
            await me.shot("mcp-waiting")
            flow = (await call("save_case", path="tea.yaml"))["flow"]
            assert ("Sencha" in flow, "Earl Grey" in flow, "Pay" in flow) == (True, False, False)
            reply = await call("run_case", path="tea.yaml")
            assert (reply["status"], "2 × $7.40" in str(reply["on_screen"])) == ("passed", True)
    assert shop.unknown == []


async def test_the_operator_has_the_last_word_over_a_client(tmp_path, home):
    server = Dispatcher(ServerOptions("practice", auto=True, folder=str(tmp_path)), Frontend())

    async def call(tool, **arguments):
        return (await server.call("Agent", tool, arguments)).data

    def start(tool, **arguments):
        return asyncio.ensure_future(call(tool, **arguments))

    notes = {"kind": "open", "app": "Notes"}
    async with opened(preview_seconds=0) as me:
        await until(lambda: list(home.glob("window-*")))
        await call("observe")
        await until(lambda: "Waiting for Agent…" in me.words())
        me.instruct("Use Settings")
        await until(lambda: me.steps)
        me.click(me.view.tools.take_over)
        acting = start("act", action=notes)
        me.tap(centre((await me.runs.session.device.inspect()).tree, "Settings"))
        await until(lambda: me.steps[-1].source == "hand" and me.steps[-1].after)
        me.click(me.view.live.hand_back)
        reply = await acting
        assert [step.get("hint") or step["title"] for step in reply["meanwhile"]] == [
            "Use Settings",
            "Tap “Settings”",
        ]
        assert (reply["step"]["outcome"], reply["app"]) == ("not_performed", "dev.tapdeck.settings")

        me.click(me.window.top.stop)
        await me.ended()
        assert "Do not go on" in (await call("act", action=notes))["error"]
        acting = start("act", action=notes)
        await me.proposal("Open Notes")  # It waits, though the server has --auto.
        acting.cancel()
        await asyncio.wait([acting])
        assert (me.runs.waiting, me.steps[0].note) == (None, "The client took it back.")

        flow = f"appId: {NOTES}\n---\n- launchApp: {{clearState: true}}\n- tapOn: New note"
        running = start("run_case", flow=flow)
        await me.proposal("Let the flow use clearState")
        assert f"launchApp {NOTES}" in me.words()
        await me.shot("mcp-flow")
        await me.approve("Let the flow use clearState")
        await me.approve("Launch")
        waiting = await me.proposal("Tap “New note”")
        me.drag(centre(waiting.review.observation.tree, "New note"), (500, 500))
        await me.approve("Tap “New note”")
        assert ((await running)["status"], running.result()["reason"]) == ("could_not_run", "edited")

        acting = start("act", action=notes)
        await me.proposal("Open Notes")
        server._window.close()  # As when the server is killed.
        session = await me.ended()
        assert (session.message, me.steps[0].outcome) == ("The client disconnected.", "not_performed")
        await acting
        last = (await call("observe"))["elements"][-1]
    await until(lambda: server._window.closed)
    assert "window was closed" in (await call("act", action=notes))["error"]
    reply = await call("act", action=notes)  # Neither --auto nor an element's number begins anew.
    assert (reply["step"]["outcome"], number(reply["elements"][0])) == ("not_performed", number(last) + 1)
    assert list(home.glob("window-*")) == []
    await server.close()
