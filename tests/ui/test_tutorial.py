"""docs/tutorial.md, followed in the window. Its pictures come from here."""

import pytest

from console_app.ui.dialogs.save_case import SaveCaseDialog
from tests.support.cli import tapdeck
from tests.support.rig import until
from tests.support.window import opened

INSTRUCTIONS = {
    "en": 'open Notes; tap New note; type "milk"; tap Save',
    "zh_CN": '打开Notes；点击New note；输入"牛奶"；点击Save',
}


@pytest.mark.usefixtures("brisk", "impatient")
@pytest.mark.parametrize("language", INSTRUCTIONS)
async def test_from_the_first_start_to_a_case_that_runs_in_ci(tmp_path, monkeypatch, language):
    monkeypatch.chdir(tmp_path)
    note, suffix = ("milk", "") if language == "en" else ("牛奶", "-zh")
    case = tmp_path / "cases/note.yaml"
    async with opened((1280, 800), language=language, theme="light", case_folder=str(case.parent)) as me:
        await me.shot(f"tutorial-start{suffix}")
        me.instruct(INSTRUCTIONS[language])
        await me.approve("")
        await me.proposal("")
        await me.shot(f"tutorial-proposal{suffix}")
        for _ in range(4):
            await me.approve("")
        assert (await me.ended()).status == "done"

        me.click(me.view.live.result.save)
        dialog = await until(lambda: me.dialog(SaveCaseDialog))
        dialog.path.setText("note.yaml")
        assert dialog.clear_state.isChecked()
        assert note in dialog.check.currentText()
        await me.shot(f"tutorial-save{suffix}")
        me.click(dialog.ok)
        await until(lambda: me.runs.progress.session.kind == "case")
        assert (await me.ended()).status == "passed"

        me.window.error.set("")  # It names the folder, which a picture should not.
        me.click(me.window.top.views.buttons[1])
        cases = me.window.views.cases
        await until(lambda: cases.editor.shown and cases.history)
        await me.shot(f"tutorial-cases{suffix}")

        cases.editor.go_to(cases.editor.blockCount() - 1)
        for _ in note:
            cases.editor.textCursor().deletePreviousChar()
        cases.editor.insertPlainText("tea")
        me.click(cases.bench.run)
        await until(cases.bench.again.isVisible)
        await me.shot(f"tutorial-failure{suffix}")
        cases.bench.document.revert()
        me.click(cases.bench.again)
        assert (await me.ended()).reason == "assisted"

        sound = case.read_text(encoding="utf-8")
        before, _, after = sound.rpartition(note)
        case.write_text(f"{before}tea{after}", encoding="utf-8")
        cases.retries.setValue(1)
        ended = []
        me.runs.progress.began.connect(lambda: ended.append(me.runs.progress.session.id))
        me.click(cases.run_all)
        assert ((await me.ended()).status, len(ended)) == ("failed", 2)


@pytest.mark.usefixtures("fast")
def test_the_same_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = tapdeck("run", INSTRUCTIONS["en"], "--device", "practice", "--auto", "--json").json["session"]
    assert tapdeck("save", session, "cases/note.yaml", "--clear-state", "--check", "milk").code == 0
    ran = tapdeck("replay", "cases", "--device", "practice", "--junit", "junit.xml", "--html", "report.html")
    assert (ran.code, 'failures="0"' in (tmp_path / "junit.xml").read_text(encoding="utf-8")) == (0, True)
