import pytest
from PySide6.QtWidgets import QLineEdit

from console_app.store.status_text import session_state
from console_app.ui.cases.files import NameDialog
from console_app.ui.dialogs.base import Dialog
from console_app.ui.dialogs.save_case import SaveCaseDialog
from tests.support.cli import tapdeck_process
from tests.support.flows import flow
from tests.support.rig import until
from tests.support.window import opened
from tests.support.wire_phone import Habits
from tests.support.workbench import choose, retype, show_cases

pytestmark = pytest.mark.usefixtures("brisk", "impatient")


async def run(me, button):
    earlier = me.runs.progress.session
    button() if callable(button) else me.click(button)
    await until(lambda: (now := me.runs.progress.session) and (not earlier or now.id != earlier.id))
    bench = me.window.views.cases.bench
    await until(lambda: not me.runs.active or bench.give_up.isVisible())
    if me.runs.active:
        me.click(bench.give_up)
    return await me.ended()


async def test_neither_a_partial_run_nor_one_of_unsaved_edits_is_the_result(tmp_path):
    path = flow(tmp_path, "- launchApp\n- assertVisible: Goodbye\n- assertVisible: New note")
    text = path.read_text()

    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        failed = await run(me, cases.bench.run)
        await show_cases(me)
        cases.editor.go_to(5)
        assert (await run(me, lambda: choose(cases, "Run from here"))).partial
        me.click(me.window.top.views.buttons[0])
        await until(lambda: "Only some steps ran" in me.words())
        await me.shot("partial-run")
        await show_cases(me)
        retype(cases, 4, "- assertVisible: Notes")
        assert (await run(me, cases.bench.run)).status == "passed"
        me.click(me.window.top.views.buttons[0])
        again = await run(me, me.view.live.result.replay)
        assert (again.status, again.unsaved) == ("passed", True)

        await show_cases(me)
        await until(lambda: len(cases.history) == 4)
        await me.shot("case-history")
        states = [session_state(one).words for one in cases.history]
        assert states == ["Unsaved edits", "Unsaved edits", "Partial run", "Failed"]
        assert (cases.tree.items[path].text(1), cases.tree.state(path).words) == ("unsaved", "Failed")
        assert cases.history[-1].id == failed.id
    assert path.read_text() == text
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
        assert [(path.stem, cases.tree.state(path).words) for path in cases.tree.entries] == [
            ("broken", "1 problem"),
            ("wipe", "Never run · left out of Run all"),
            ("asks", "Could not run"),
            ("calls", "1 problem"),
            ("config", ""),
            ("first", "Passed"),
        ]


async def test_only_save_writes_and_only_the_case_on_show(tmp_path):
    paths = [flow(tmp_path, "- launchApp\n- assertVisible: Notes", name=f"{n}.yaml") for n in "ab"]
    paths[1].write_bytes(paths[1].read_bytes() + "# Grüße an Jürgen\n".encode("cp1252"))
    before = [path.read_bytes() for path in paths]
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        retype(cases, 4, "- asertVisible Notes")
        cases.tree.tree.setCurrentItem(cases.tree.items[paths[1]])
        assert "b.yaml is not Unicode, and was read as Windows-1252" in me.words()
        assert (await run(me, cases.bench.run)).status == "passed"
        await until(lambda: "read as Windows-1252" in me.words())
        await show_cases(me)
        me.click(cases.run_all)
        await until(lambda: "2 passed" in me.words() and not me.runs.active)
        assert "The unsaved edits to a.yaml are not part of this run." in me.words()
        assert [path.read_bytes() for path in paths] == before

        await show_cases(me)
        retype(cases, 4, "- assertVisible: New note")
        await until(cases.bench.save.isEnabled)
        me.click(cases.bench.save)
        await until(lambda: b"New note" in paths[1].read_bytes())
    assert "Jürgen" in paths[1].read_text(encoding="cp1252")
    assert paths[0].read_bytes() == before[0]


async def test_run_again_has_the_same_values_after_a_restart(tmp_path, monkeypatch):
    header = 'env:\n  WANT: ${WANT || "New note"}\n'
    flow(tmp_path, "- launchApp\n- assertNotVisible: ${TOKEN}\n- assertVisible: ${WANT}", header=header)
    monkeypatch.setenv("TOKEN", "not-the-one-given")
    kept = {"WANT": "Goodbye", "TOKEN": "${TOKEN}"}
    async with opened(case_folder=str(tmp_path)) as me:
        cases = await show_cases(me)
        cases.bench.variables.setText("WANT=Goodbye; TOKEN=hunter22")
        await run(me, cases.bench.run)
        cases.bench.variables.setText("WANT=Notes")
        me.click(me.window.top.views.buttons[0])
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
        cases.editor.go_to(7)
        choose(cases, "Make the value a variable…")
        me.dialog(NameDialog).name.setText("PRICE")
        me.click(me.dialog(NameDialog).ok)
        assert cases.editor.toPlainText().endswith("- assertVisible: '\\Q${PRICE}\\E'\n")
        for values, status in (("", "passed"), ("PRICE=$99.00", "failed")):
            await show_cases(me)
            cases.bench.variables.setText(values)
            assert (await run(me, cases.bench.run)).status == status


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
