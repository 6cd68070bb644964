import pytest
from PySide6.QtWidgets import QLineEdit

from console_app.ui.cases import case_list
from console_app.ui.cases.editor import VariableDialog
from console_app.ui.dialogs.base import Dialog
from console_app.ui.dialogs.save_case import SaveCaseDialog
from tests.support.cli import tapdeck_process
from tests.support.flows import flow
from tests.support.rig import until
from tests.support.window import opened
from tests.support.wire_phone import Habits

pytestmark = pytest.mark.usefixtures("brisk", "impatient")


async def show_cases(me):
    cases = me.window.views.cases
    me.click(me.window.top.views.buttons[1])
    await until(lambda: cases.editor.document and cases._loading.done())
    return cases


async def run(me, button):
    earlier = me.runs.progress.session
    me.click(button)
    await until(lambda: (now := me.runs.progress.session) and (not earlier or now.id != earlier.id))
    return await me.ended()


def retype(editor, row, text):
    editor.steps.setCurrentRow(row)
    editor.text.selectAll()
    editor.text.insertPlainText(text)


async def test_neither_a_partial_run_nor_one_of_unsaved_edits_is_the_result(tmp_path, monkeypatch):
    path = flow(tmp_path, "- launchApp\n- assertVisible: Goodbye\n- assertVisible: New note")
    text = path.read_text()

    async def chosen(*_, **__):
        return tmp_path / "report.xml"

    monkeypatch.setattr(case_list, "choose_file", chosen)
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        failed = await run(me, cases.run)
        await show_cases(me)
        cases.editor.steps.setCurrentRow(3)
        assert (await run(me, cases.run_from)).partial
        await until(lambda: "The first steps were skipped" in me.words())
        await me.shot("partial-run")
        await show_cases(me)
        retype(cases.editor, 2, "- assertVisible: Notes")
        assert (await run(me, cases.run)).status == "passed"
        again = await run(me, me.view.live.result.replay)
        assert (again.status, again.unsaved) == ("passed", True)

        await show_cases(me)
        await until(lambda: cases.history.count() == 4)
        await me.shot("case-history")
        states = [cases.history.item(n).text().split(" · ")[0] for n in range(4)]
        assert states == ["Unsaved edits", "Unsaved edits", "Partial run", "Failed"]
        assert cases.case_list.list.item(0).text() == "case (not saved)\nFailed"
        me.click(cases.report)
        await until((tmp_path / "report.xml").exists)
    assert path.read_text() == text
    assert 'failures="1"' in (junit := (tmp_path / "report.xml").read_text())
    assert failed.id in junit
    assert "Passed" not in tapdeck_process("sessions").out


async def test_run_all_runs_what_the_folder_chooses_and_the_list_says_the_rest(tmp_path):
    flow(tmp_path, "- evalScript: ${console.log('Hello')}\n- assertTrue: ${1 < 2}", name="first.yaml")
    flow(tmp_path, "- assertVisible: ${output.unset}", name="asks.yaml")
    flow(tmp_path, "- runFlow: parts/broken.yaml", name="calls.yaml")
    flow(tmp_path, "- nonsense", name="parts/broken.yaml")
    flow(tmp_path, "- assertLightMode", name="parts/wipe.yaml")
    (tmp_path / "config.yaml").write_text("executionOrder: {flowsOrder: [first]}")
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        me.click(cases.run_all)
        await until(lambda: "1 flow is left out" in me.words() and "The Cases view has each" in me.words())
        await me.shot("run-all")
        await show_cases(me)
        await me.shot("left-out")
        assert [cases.case_list.list.item(n).text() for n in range(5)] == [
            "first\nPassed",
            "asks\nCould not run",
            "calls\n1 problem",
            "wipe\nNever run · left out of Run all · parts",
            "broken\n1 problem · parts",
        ]


async def test_only_save_writes_and_only_the_case_on_show(tmp_path):
    paths = [flow(tmp_path, "- launchApp\n- assertVisible: Notes", name=f"{n}.yaml") for n in "ab"]
    paths[1].write_bytes(paths[1].read_bytes() + "# Grüße an Jürgen\n".encode("cp1252"))
    before = [path.read_bytes() for path in paths]
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        retype(cases.editor, 2, "- asertVisible Notes")
        cases.case_list.list.setCurrentRow(1)
        assert "b.yaml is not Unicode, and was read as Windows-1252" in me.words()
        assert (await run(me, cases.run)).status == "passed"
        await until(lambda: "read as Windows-1252" in me.words())
        await show_cases(me)
        me.click(cases.run_all)
        await until(lambda: "2 passed" in me.words() and not me.runs.active)
        assert "The unsaved edits to a.yaml are not part of this run." in me.words()
        assert [path.read_bytes() for path in paths] == before

        await show_cases(me)
        retype(cases.editor, 2, "- assertVisible: New note")
        await until(cases.save.isEnabled)
        me.click(cases.save)
        await until(lambda: b"New note" in paths[1].read_bytes())
    assert "Jürgen" in paths[1].read_text(encoding="utf-8")
    assert paths[0].read_bytes() == before[0]


async def test_run_again_has_the_same_values_after_a_restart(tmp_path, monkeypatch):
    header = 'env:\n  WANT: ${WANT || "New note"}\n'
    flow(tmp_path, "- launchApp\n- assertNotVisible: ${TOKEN}\n- assertVisible: ${WANT}", header=header)
    monkeypatch.setenv("TOKEN", "not-the-one-given")
    kept = {"WANT": "Goodbye", "TOKEN": "${TOKEN}"}
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        cases.variables.setText("WANT=Goodbye; TOKEN=hunter22")
        await run(me, cases.run)
        cases.variables.setText("WANT=Notes")
        first = await run(me, me.view.live.result.replay)
        assert (first.status, first.variables) == ("failed", kept)
        await until(lambda: "WANT=Goodbye; TOKEN=${TOKEN}" in me.words())
        await me.shot("run-values")
    async with opened(case_folder=str(tmp_path)) as me:
        me.window.views.replays.session(first.id)
        dialog = await until(lambda: me.dialog(Dialog))
        dialog.findChild(QLineEdit).setText("hunter22")
        second = await run(me, dialog.ok)
        assert (second.status, second.variables) == ("failed", kept)
        assert (await run(me, me.view.live.result.replay)).variables == kept  # It does not ask again.


async def test_run_all_says_why_the_cases_after_a_lost_phone_have_no_result(tmp_path, plug, adb):
    for name in "abc":
        flow(tmp_path, "- pressKey: Home\n- assertVisible: Never there", name=f"{name}.yaml")
    phone = plug(Habits(video_max_size=480))
    async with opened(case_folder=str(tmp_path)) as me:
        await until(lambda: "scrcpy 4.1" in me.words())
        me.click((await show_cases(me)).run_all)
        await until(lambda: phone.inputs)
        phone.switch_off()
        adb.unplug(phone)
        await me.ended()
        await until(lambda: "3 could not run" in me.words())
        assert phone.serial in me.words().partition("3 could not run")[2]


async def test_a_price_made_a_variable_takes_the_value_that_is_given(tmp_path):
    steps = "- launchApp: {clearState: true}\n- tapOn: New note\n- inputText: $7.40\n- tapOn: Save"
    flow(tmp_path, steps, r"- assertVisible: '\$7\.40'")
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        cases.editor.steps.setCurrentRow(5)
        me.click(cases.editor.variable)
        me.dialog(VariableDialog).name.setText("PRICE")
        me.click(me.dialog(VariableDialog).ok)
        assert cases.editor.steps.item(5).text() == "5   Check that “${PRICE}” is visible"
        for values, status in (("", "passed"), ("PRICE=$99.00", "failed")):
            await show_cases(me)
            cases.variables.setText(values)
            assert (await run(me, cases.run)).status == status


async def test_saving_a_session_offers_the_switch_that_it_flipped(tmp_path):
    async with opened(case_folder=str(tmp_path)) as me:
        me.runs.set_auto(True)
        me.instruct("open Settings; tap Wi-Fi")
        await me.ended()
        me.click(me.view.live.result.save)
        dialog = await until(lambda: me.dialog(SaveCaseDialog))
        assert dialog.check.currentText() == "Wi-Fi is off"
        await me.shot("save-switch")
        me.click(dialog.ok)
        await until(lambda: me.runs.progress.session.kind == "case")
        assert (await me.ended()).status == "passed"
    assert "checked: false" in next(tmp_path.glob("*.yaml")).read_text()
