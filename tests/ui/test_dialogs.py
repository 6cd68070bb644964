from console_app.config.settings import load_settings, settings_path
from console_app.ui.dialogs.auto_run import AutoRunDialog
from console_app.ui.dialogs.models import ModelsDialog
from tests.support.endpoint import LoopbackEndpoint, Raw
from tests.support.rig import until
from tests.support.window import opened


async def test_a_profile_is_tested_saved_and_its_key_kept_apart(keys):
    script = (Raw('{"error": "wrong key"}', 401), {"kind": "open", "app": "Settings"})
    with LoopbackEndpoint(*script) as endpoint:
        async with opened() as me:
            me.click(me.view.welcome.add_model)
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
