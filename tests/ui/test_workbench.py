import pytest
from PySide6.QtTest import QTest

from console_app.flows.companion import load_companion
from console_app.flows.drafts import drafts
from console_app.session.secrets import Secrets
from console_app.ui.cases.files import NameDialog
from console_app.ui.dialogs.base import Dialog
from tests.support.flows import NOTES, SHOP, SIGN_IN, flow
from tests.support.rig import until
from tests.support.window import Key, opened
from tests.support.workbench import choose, name_it, pick, retype, show_cases, touch

pytestmark = pytest.mark.usefixtures("brisk", "impatient")


async def test_a_case_is_written_by_typing_picking_recording_and_instructing(tmp_path):
    async with opened(case_folder=str(tmp_path), theme="light") as me:
        cases = me.window.views.cases
        bench, editor = cases.bench, cases.editor
        me.click(me.window.top.views.buttons[1])
        await until(lambda: "No cases in" in me.words())
        me.click(cases.first)
        me.dialog(NameDialog).findChildren(type(bench.variables))[-1].setText(NOTES)
        name_it(me, "note")
        await until(lambda: editor.isVisible())
        me.window.activateWindow()
        me.click(bench.run)
        await me.ended()
        await pick(me, "New note", "Tap it")
        await me.ended()
        me.click(bench.record)
        await until(lambda: me.runs.taken_over and cases.phone.mirror.hasFocus())
        me.compose("milk")
        await until(lambda: me.steps and me.steps[-1].after)
        await me.shot("workbench-recording")
        me.click(bench.record)
        await me.ended()
        bench.instruction.setText("tap Save")
        QTest.keyClick(bench.instruction, Key.Key_Return)
        await me.approve("Tap “Save”")
        await me.approve("")
        await me.ended()
        await pick(me, "milk")
        await me.shot("workbench-pick")
        await pick(me, "milk", "Check its text")
        await me.ended()
        editor.setFocus()
        QTest.keyClick(editor, Key.Key_Return)
        for _ in range(4):
            QTest.keyClick(editor, Key.Key_Backspace)
        QTest.keyClicks(editor, "- assertN")
        QTest.keyClick(editor.completer.popup(), Key.Key_Down)
        QTest.keyClick(editor.completer.popup(), Key.Key_Return)
        await until(lambda: bench.document.problems)
        assert not bench.run.isEnabled()
        await me.shot("workbench-problem")
        QTest.keyClicks(editor, "tea")
        await until(bench.run.isEnabled)
        await bench.save_current()
    assert (tmp_path / "note.yaml").read_text().split("---\n")[1] == (
        "- launchApp\n- tapOn:\n    id: new_note\n- inputText: milk\n- tapOn:  # Save\n    id: save\n"
        "- assertVisible:\n    id: note_title\n    text: milk\n- assertNotVisible: tea\n"
    )
    assert (len(load_companion(tmp_path / "note.yaml").recorded_targets), drafts()) == (3, [])


async def test_a_pop_up_and_a_wrong_step_are_mended_where_the_run_pauses(tmp_path, monkeypatch):
    folder = tmp_path / "shop-tests"
    monkeypatch.setenv("ANDROID_SERIAL", "practice-v2")
    flow(folder, SIGN_IN, app=SHOP, name="common/login.yaml")
    steps = "- runFlow: common/login.yaml\n- tapOn: Earl Grey\n- tapOn: Add to cart"
    path = flow(folder, steps, "- assertVisible: Keep shopping", app=SHOP, name="buy.yaml")
    async with opened(case_folder=str(folder), theme="dark") as me:
        cases = await show_cases(me)
        bench = cases.bench
        me.click(bench.run)
        await until(bench.rule.isVisible)
        await me.shot("workbench-popup")
        me.click(bench.rule)
        await until(lambda: bench.again.isVisible() and bench.document.marks.get(5) == "failed")
        assert bench.document.marks == {3: "passed", 4: "passed", 5: "failed"}
        await pick(me, "Add to my cart")
        await me.shot("workbench-paused")
        retype(cases, 5, "- tapOn: Add to my cart")
        me.click(bench.again)
        ended = await me.ended()
        assert (ended.status, ended.reason) == ("failed", "assisted")
        await until(lambda: cases.tree.state(path).words == "Assisted, not a pass")
        await me.shot("workbench-assisted")
        await bench.save_current()
        me.click(bench.run)
        assert (await me.ended()).status == "passed"
        me.click(bench.teach)
        await until(lambda: "6 new targets are remembered." in me.words())
        await me.shot("workbench-passed")


async def test_stepping_taking_over_and_stopping_at_a_failure(tmp_path):
    flow(tmp_path, "- launchApp\n- back\n- launchApp\n- assertVisible: Save")
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        bench, marks = cases.bench, lambda: cases.bench.document.marks
        me.click(bench.step)
        await until(lambda: marks() == {3: "paused"})
        me.click(bench.step)
        await until(lambda: marks() == {3: "passed", 4: "paused"})
        cases.editor.go_to(6)
        choose(cases, "Run to the cursor")
        await until(lambda: marks().get(6) == "paused")
        me.click(bench.run)
        await until(bench.take_over.isVisible)
        me.click(bench.take_over)
        await touch(me, "New note")
        await until(lambda: me.steps[-1].source == "hand" and me.steps[-1].after)
        me.click(bench.again)
        assert (await me.ended()).reason == "assisted"
        retype(cases, 4, "- assertVisible: Nowhere")
        me.click(bench.run)
        await until(bench.again.isVisible)
        me.click(me.window.top.stop)
        assert ((await me.ended()).status, marks()[4]) == ("failed", "failed")


async def test_no_text_is_lost_to_a_crash_or_to_another_program(tmp_path):
    path, other = (flow(tmp_path, "- back  # a\u00a0b", name=f"{n}.yaml") for n in ("2", "10"))
    async with opened(case_folder=str(tmp_path), connected=False) as me:
        cases = await show_cases(me)
        assert list(cases.tree.entries) == [path, other]
        cases.bench.document.insert(3, "- scroll\n")
        me.window.close()
        await until(lambda: "Close without saving?" in me.words())
        me.click(me.dialog(Dialog).cancel)
    path.write_text("appId: a.b\n---\n- stopApp\n")
    async with opened(case_folder=str(tmp_path), connected=False) as me:
        cases = await show_cases(me)
        document = cases.bench.document
        assert document.text.endswith("- back  # a\u00a0b\n- scroll\n")
        me.click(cases.bench.save)
        await until(lambda: "Another program has changed it" in me.words())
        me.click(me.dialog(Dialog).cancel)
        choose(cases, "Discard my changes")
        assert (document.text, drafts()) == (path.read_text(), [])
        path.write_text("appId: a.b\n---\n- stopApp\n- back\n")
        other.unlink()
        cases._follow_disk()
        await until(lambda: document.text.endswith("- back\n") and list(cases.tree.entries) == [path])


async def test_a_secret_on_the_screen_reaches_no_flow_and_no_companion(tmp_path):
    path = flow(tmp_path, "- launchApp", app=SHOP)
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        bench = cases.bench
        me.click(bench.run)
        await me.ended()
        await pick(me, "Welcome back", "Check that it is visible")
        Secrets(tmp_path).add("PASSWORD", "tapdeck123")  # As a later sign-in does.
        await me.ended()
        await pick(me, "Sign in", "Check that it is visible")
        await me.ended()
        await until(lambda: len(bench.document.recorded_targets) == 2)
        cases.files.extract(bench.document, range(4, 6))
        name_it(me, "part")
        await bench.save_current()
    assert [one.selector for one in load_companion(tmp_path / "part.yaml").recorded_targets] == [
        {"text": "sign in"}
    ]
    assert "tapdeck123" not in (tmp_path / "part.tapdeck.json").read_text()
    assert load_companion(path).recorded_targets == []


async def test_no_tick_outlasts_a_change_or_a_later_failure(tmp_path):
    part = flow(tmp_path, "- launchApp", name="common/part.yaml")
    path = flow(tmp_path, "- runFlow: common/part.yaml\n- assertVisible: ${WANT}")
    table = tmp_path / "case.data.csv"
    table.write_text("WANT\nNew note\n")
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        bench, document = cases.bench, cases.bench.document
        me.click(bench.run)
        await until(lambda: cases.tree.state(path).words == "Passed" and bench.card.isVisible())
        table.write_text("WANT\nGoodbye\n")
        me.click(cases.run_all)
        await me.ended()
        await show_cases(me)
        await until(lambda: "Expected “Goodbye”" in bench.card.words.toPlainText())
        assert document.marks == {}
        table.write_text("WANT\nGoodbye\nNew note\n")
        me.click(bench.run)
        await until(bench.give_up.isVisible)
        me.click(bench.give_up)
        await me.ended()
        assert document.marks == {3: "passed", 4: "failed"}
        part.write_text(part.read_text() + "- back\n")
        cases._follow_disk()
        await until(lambda: cases.tree.items[path].child(1).text(0) == "2 · Passed · changed since")
        await until(lambda: document.marks == {4: "failed"})
