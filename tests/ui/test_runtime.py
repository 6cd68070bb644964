import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from console_app.config.profiles import providers
from console_app.config.settings import load_settings
from console_app.ui.dialogs.audit import AuditDialog
from console_app.ui.dialogs.calibrate import CalibrateDialog
from console_app.ui.dialogs.models import ModelsDialog
from console_app.ui.dialogs.profile_form import ProfileForm, new_entry
from tests.support.endpoint import LoopbackEndpoint, Raw, Stream
from tests.support.model import ScriptedModel, in_pixels, subgoal
from tests.support.rig import until
from tests.support.window import Key, opened

pytestmark = pytest.mark.usefixtures("brisk", "impatient")

NOTHING = {"kind": "tap", "x": 500, "y": 600}


async def test_streaming_a_countdown_subgoals_a_hand_over_a_verdict_and_the_audit():
    read = threading.Event()
    thought = {"choices": [{"delta": {"reasoning": "The <b>Notes</b> app is on the home screen, so"}}]}
    stream = Stream([thought, lambda: read.wait(30), '{"kind": "open", "app": "Notes"}'])
    goals = [subgoal("app", "Notes"), subgoal("text", "Save", last=True)]
    busy = Raw('{"error": "Too many requests"}', 429, {"Retry-After": "60"})
    with ScriptedModel(stream, busy, *[NOTHING] * 4, "@New note", subgoal=goals) as model:
        async with opened(profiles=[model.profile(price_in=2, price_out=8)], agent="scripted") as me:
            model.system = me.window.phones.device.system
            me.click(me.window.top.mode.buttons[1])
            me.instruct("Begin a new note")
            await until(lambda: "<b>Notes</b> app is on" in me.words())
            assert "Until dev.tapdeck.notes is in front" in me.words()
            await me.shot("streaming")
            read.set()

            await until(lambda: "Trying again in 5" in me.words())
            await me.shot("countdown")
            me.click(me.view.live.busy.give_up)
            await me.proposal("No usable reply")
            me.press(Key.Key_R)
            me.press(Key.Key_Return)

            await me.proposal("Tap")
            assert "Over to you. The model repeats" in me.words()
            me.click(me.view.details.tabs.buttons[3])
            await me.shot("hand-over")
            me.press(Key.Key_R)
            me.press(Key.Key_Return)
            assert (await me.ended()).claim == "confirmed"
            assert "2 of 2 reached" in me.words()
            assert "USD" in me.words()
            me.click(me.view.live.result.verdicts["success"])
            await until(lambda: me.runs.progress.session.verdict)
            await me.shot("verdict")

            me.click(me.window.top.views.buttons[2])
            await until(me.window.views.sessions.table.chosen)
            await me.shot("sessions")
            me.click(me.window.views.sessions.audit)
            table = me.dialog(AuditDialog).table
            await until(lambda: table.rowCount() and table.item(0, 1).text() == "1")
            figures = {table.item(n, 0).text(): table.item(n, 1).text() for n in range(table.rowCount())}
            assert (figures["outcomes"], figures["recoveries"]) == ("success 1", "1")
            await me.shot("audit")


async def test_a_ready_profile_is_calibrated_and_saved():
    with LoopbackEndpoint(*[in_pixels] * 4) as endpoint:
        async with opened() as me:
            me.window.top.editors.models()
            dialog = me.dialog(ModelsDialog)
            dialog.add_provider(next(provider for provider in providers() if provider.name == "Gemini"))
            dialog.form.address.setText(endpoint.url)
            await me.shot("profile")
            me.click(dialog.form.tabs.buttons[1])
            await me.shot("profile-requests")
            me.click(dialog.calibrate)
            calibration = await until(lambda: me.dialog(CalibrateDialog))
            await until(calibration.ok.isEnabled)
            await me.shot("calibrate")
            me.click(calibration.ok)
            me.click(dialog.ok)
            await until(lambda: me.runs.agent == "Gemini")
    assert [(p.name, p.space, p.max_tokens) for p in load_settings().profiles] == [("Gemini", "pixels", 8192)]


async def test_a_model_is_picked_from_the_endpoints_list(tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "words.yaml"), ""))
    with LoopbackEndpoint(models=["MAI-UI-8B", "GUI-Owl-1.5-8B"]) as endpoint:
        async with opened() as me:
            me.window.top.editors.models()
            dialog = me.dialog(ModelsDialog)
            form = dialog.form
            dialog.add_provider(next(provider for provider in providers() if provider.name == "vLLM"))
            form.address.setText(endpoint.url)
            me.click(form.list_models)
            await until(lambda: form.offered.count() == 2)
            assert (form.model.text(), form.dialect.currentText()) == ("MAI-UI-8B", "mai-ui")
            form.model.setText("old")
            me.click(form.list_models)
            await until(lambda: "may have been withdrawn" in me.words(dialog))
            await me.shot("profile-withdrawn")
            form.offered.textActivated.emit("GUI-Owl-1.5-8B")
            form.tree.setCurrentIndex(form.tree.findData("never"))
            me.click(form.tabs.buttons[1])
            form.temperature.setValue(0.3)
            me.click(form.save_words)
            await me.shot("profile-words")
            me.click(dialog.ok)
            await until(lambda: me.runs.agent == "vLLM")
    (saved,) = load_settings().profiles
    assert (saved.model, saved.dialect, saved.tree) == ("GUI-Owl-1.5-8B", "gui-owl-1.5", "never")
    assert (saved.temperature, saved.max_tokens, saved.picture_size) == (0.3, "auto", 0)
    assert "mobile_use" in Path(saved.prompt_file).read_text(encoding="utf-8")


def test_editing_a_profile_keeps_the_numbers_that_its_boxes_would_round():
    entry, form = new_entry("m", {"temperature": 0.001, "price_in": 0.0375}), ProfileForm()
    form.show_entry(entry)
    form.name.setText("renamed")
    assert [entry.values[name] for name in ("name", "temperature", "price_in")] == ["renamed", 0.001, 0.0375]
    form.temperature.setValue(0.5)
    assert entry.values["temperature"] == 0.5
