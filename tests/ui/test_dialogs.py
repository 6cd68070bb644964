import pytest
from PySide6.QtWidgets import QLineEdit, QScrollArea

from console_app.config.risk_rules import RiskRules
from console_app.config.settings import load_settings, settings_path
from console_app.ui.dialogs.auto_run import AutoRunDialog
from console_app.ui.dialogs.base import Dialog
from console_app.ui.dialogs.models import ModelsDialog
from console_app.ui.dialogs.save_case import SaveCaseDialog
from tests.support.endpoint import LoopbackEndpoint, Raw
from tests.support.rig import until
from tests.support.window import opened

pytestmark = pytest.mark.usefixtures("brisk")


async def test_a_profile_is_tested_saved_and_its_key_kept_apart(keys):
    script = (Raw('{"error": "wrong key"}', 401), {"kind": "open", "app": "Settings"})
    with LoopbackEndpoint(*script) as endpoint:
        async with opened() as me:
            me.click(me.view.live.welcome.add_model)
            dialog = me.dialog(ModelsDialog)
            me.click(dialog.test)
            await until(lambda: "The address must be" in me.words(dialog))
            dialog.form.address.setText(endpoint.url)
            dialog.form.model.setText("scripted")
            dialog.form.key.setText("sk-typed")
            for words in ("Check the profile's key", "The model answered"):
                me.click(dialog.test)
                await until(lambda: words in me.words(dialog))  # noqa: B023
            await me.shot("models")
            me.click(dialog.ok)
            await until(lambda: me.runs.agent == "Model 1")
    assert list(keys.values()) == ["sk-typed"]
    assert endpoint.headers[1]["authorization"] == "Bearer sk-typed"
    assert "sk-typed" not in settings_path().read_text()


async def test_an_edited_rule_pauses_auto_run():
    async with opened() as me:
        me.window.top.editors.auto_run()
        dialog = me.dialog(AutoRunDialog)
        dialog.words["something risky"].setPlainText("notes，便签")
        me.click(dialog.ok)
        assert load_settings().risk.words["something risky"] == ["notes", "便签"]
        me.window.activateWindow()
        me.click(me.window.top.mode.buttons[1])
        me.instruct("tap Notes")
        await me.proposal("Tap “Notes”")
        assert "Auto-run paused: “Notes” looks like something risky." in me.words()
        await me.shot("paused")
        me.click(me.window.operate.proposal.always)
        assert (await me.ended()).status == "done"
        me.window.top.editors.auto_run()
        dialog = me.dialog(AutoRunDialog)
        assert dialog.allowed.item(0).text().endswith("Press “Notes”")
        dialog.allowed.setCurrentRow(0)
        await me.shot("rules")
        me.click(dialog.forget)
        me.click(dialog.ok)
        assert load_settings().risk == RiskRules(words={"something risky": ["notes", "便签"]})


async def test_what_cannot_shrink_to_the_screen_scrolls(qt_loop):
    async with opened() as me:
        dialog = Dialog(me.window, "Wide")
        dialog.fill(QLineEdit())
        dialog.setMinimumSize(dialog.screen().availableSize() * 2)
        dialog.show()
        assert (
            dialog.screen().availableGeometry().size().expandedTo(dialog.size())
            == dialog.screen().availableSize()
        )
        assert dialog.findChild(QScrollArea).isAncestorOf(dialog.ok)
        dialog.close()


async def test_a_cases_name_is_needed_and_a_bare_one_goes_in_the_folder(qt_loop, tmp_path):
    async with opened() as me:
        dialog = SaveCaseDialog(
            me.window, me.window.tasks, tmp_path, "x", "a.b", [], [], checked=False, simulated=True
        )
        wishes = dialog.wishes
        for name in (" ", "笔记2"):
            dialog.path.setText(name)
            dialog.submit()
    assert [(wish.path, wish.clear_state) for wish in wishes] == [(tmp_path / "笔记2.yaml", True)]
