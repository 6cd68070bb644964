import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from console_app.flows.parser import read_flow
from console_app.ui.dialogs.base import ListingDialog
from console_app.ui.dialogs.save_case import SaveCaseDialog
from console_app.ui.phone.canvas import Canvas
from tests.support.flows import flow
from tests.support.rig import centre, until
from tests.support.window import LEFT, Key, opened
from tests.support.wire_phone import Habits
from tests.support.wire_phone.apk import make_apk

pytestmark = pytest.mark.usefixtures("brisk", "impatient")


async def where(me, name):
    return centre((await me.window.phones.device.inspect()).tree, name)


async def test_record_by_hand_add_a_check_save_and_try_it(tmp_path):
    async with opened() as me:
        me.click(me.window.top.views.buttons[1])
        await until(lambda: "No cases yet" in me.words())
        me.click(me.window.top.views.buttons[0])
        me.click(me.view.tools.record)
        await until(lambda: me.runs.taken_over)
        for count, name in enumerate(("Notes", "New note", None, "Save"), 1):
            me.tap(await where(me, name)) if name else me.compose("牛奶 (2)")
            await until(lambda: len(me.steps) == count and me.steps[-1].after)  # noqa: B023
        me.click(me.view.tools.add_check)
        await until(lambda: me.view.picking.view)
        me.view.picking.hover(*await where(me, "牛奶 (2)"))
        await me.shot("add-check")
        me.tap(await where(me, "牛奶 (2)"))
        await until(lambda: me.steps[-1].source == "check")
        await me.shot("recording")
        me.click(me.view.live.hand_back)
        recorded = await me.ended()

        me.click(me.view.live.result.save)
        dialog = await until(lambda: me.dialog(SaveCaseDialog))
        dialog.path.setText(str(tmp_path / "cases" / "note"))
        dialog.clear_state.setChecked(True)
        await me.shot("save")
        me.click(dialog.ok)
        await until(lambda: me.runs.progress.session.kind == "case")
        assert (await me.ended()).message == "1 check passed."
        await me.shot("trial")
        me.window.views.replays.session(recorded.id)
        assert ((await me.ended()).status, me.steps[-1].outcome) == ("passed", "passed")
    commands = read_flow(tmp_path / "cases/note.yaml").commands
    assert [command.name for command in commands] == [
        "launchApp",
        "tapOn",
        "inputText",
        "tapOn",
        "assertVisible",
    ]
    assert commands[-1].args == {"text": r"牛奶 \(2\)"}


async def test_a_healed_target_is_a_proposal_and_its_repair_is_accepted(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", "tapdeck123")
    monkeypatch.setenv("ANDROID_SERIAL", "practice-v2")
    shutil.copytree(Path(__file__).parents[1] / "fixtures/case-1", tmp_path / "cases")
    path = tmp_path / "cases/buy.yaml"
    async with opened(theme="dark", case_folder=str(path.parent)) as me:
        me.click(me.window.top.mode.buttons[1])
        me.window.views.replays.cases([path])
        await me.approve("Tap “Sign in”")
        await me.proposal("Tap “Add to my cart”")
        assert "The selector has changed: add_to_cart → " in me.words()
        await me.shot("healed")
        me.press(Key.Key_R)
        assert "rejected" in (await me.ended()).message
        await until(lambda: all(canvas.frame for canvas in me.view.stills.canvases))
        await me.shot("case-failed")
        me.click(me.view.live.result.repair)
        dialog = await until(lambda: me.dialog(ListingDialog))
        assert "sign_in" in path.read_text()
        await me.shot("repair")
        me.click(dialog.ok)
        await until(lambda: "Repaired buy.yaml" in me.words())
    assert "login_button" in path.read_text()
    assert "add_to_cart" in path.read_text()


async def test_inspect_the_tree_and_drop_an_apk(tmp_path, plug, monkeypatch):
    phone = plug(Habits(video_max_size=800))
    monkeypatch.setenv("ANDROID_SERIAL", phone.serial)
    make_apk(tmp_path / "app.APK", "dev.tapdeck.notes")
    async with opened() as me:
        me.click(me.view.tools.inspect)
        await until(lambda: me.view.picking.view)
        me.tap(await where(me, "Shop"))
        assert me.view.live.inspector.tree.currentItem()
        assert "- tapOn:" in me.words()
        await me.shot("inspector")
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(tmp_path / "app.APK")])
        me.view.stage.dropEvent(
            QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, LEFT, Qt.KeyboardModifier.NoModifier)
        )
        await until(lambda: "Installed dev.tapdeck.notes" in me.words())
    assert phone.taps == []


async def test_a_step_with_no_picture_says_so(tmp_path):
    flow(tmp_path, "- launchApp: com.absent", name="a.yaml")
    async with opened(case_folder=str(tmp_path)) as me:
        me.window.views.replays.cases([tmp_path / "a.yaml"])
        await until(lambda: "Drop its APK" in me.words() and not me.view.mirror.isVisible())
        await until(lambda: "Screen" in me.view.stills.headings[0].text().title())
        await me.shot("no-picture")
        shown = [canvas for canvas in me.view.findChildren(Canvas) if canvas.isVisible()]
        assert [(canvas.frame, canvas.placeholder) for canvas in shown] == [(None, "No picture was logged.")]
