import ast
import re
import runpy
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from console_app.ui.language import apply_language
from tapdeck_agents.language import tr
from tests.support.flows import flow
from tests.support.rig import until
from tests.support.window import Key, opened

ROOT = Path(__file__).parents[2]
TOOL = runpy.run_path(str(ROOT / "packaging/translate.py"))
CHINESE = TOOL["translations"](TOOL["FOLDER"] / "tapdeck_zh_CN.ts")


def english(window):
    """Labels and buttons, seen or not, that have two words of English and no Chinese."""
    texts = (w.text() for kind in (QLabel, QAbstractButton) for w in window.findChildren(kind))
    return {t for t in texts if re.search("[A-Za-z]{2} [a-z]{2}", t) and not re.search("[一-鿿]", t)}


def test_every_message_is_translated_and_compiled():
    assert set(CHINESE) == set(TOOL["messages"]()), "run packaging/translate.py"
    apply_language(QApplication.instance(), "zh_CN")
    try:
        assert {message: tr(*message) for message in CHINESE} == CHINESE
    finally:
        apply_language(QApplication.instance(), "en")
    for (text, _), words in CHINESE.items():
        assert set(re.findall(r"\{(\w+)[:}]", words)) == set(re.findall(r"\{(\w+)[:}]", text)), text


def test_nothing_is_translated_before_a_language_is_loaded():
    def early(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "tr_count"):
            yield node.lineno
        inner = [node.args] if hasattr(node, "args") and hasattr(node, "body") else ast.iter_child_nodes(node)
        for child in inner:
            yield from early(child)

    files = [*ROOT.glob("console_app/**/*.py"), *ROOT.glob("agents/**/*.py")]
    assert [(file.name, line) for file in files for line in early(ast.parse(file.read_bytes()))] == []


@pytest.mark.parametrize(
    ("preferred", "save"), [(["zh-Hans-CN", "en"], "保存"), (["de", "zh-CN"], "保存"), (["de"], "Save")]
)
def test_the_systems_language_is_followed(monkeypatch, preferred, save):
    monkeypatch.setattr(QLocale, "uiLanguages", lambda _: preferred)
    apply_language(QApplication.instance(), "system")
    word = tr("Save")
    apply_language(QApplication.instance(), "en")
    assert word == save


@pytest.mark.usefixtures("brisk", "impatient")
async def test_a_run_a_failing_case_and_every_dialog_are_in_chinese(tmp_path):
    path = flow(tmp_path, "- launchApp\n- tapOn: New note\n- extendedWaitUntil: {visible: 牛奶, timeout: 1}")
    async with opened(language="zh_CN", case_folder=str(tmp_path)) as me:
        found = english(me.window)
        await me.shot("zh-welcome")
        me.instruct("打开Notes; 点击New note")
        await me.approve("打开")
        await me.proposal("点击")
        found |= english(me.window)
        await me.shot("zh-proposal")
        me.press(Key.Key_Escape)
        await me.ended()
        me.click(me.window.top.views.buttons[1])
        await until(lambda: me.window.views.cases.editor.shown)
        await me.shot("zh-cases")
        me.window.views.replays.cases([path])
        await until(lambda: me.runs.progress.session.kind == "case")
        assert (await me.ended()).status == "failed"
        await me.shot("zh-failed")
        me.click(me.window.top.views.buttons[2])
        await until(me.window.views.sessions.table.chosen)
        await me.shot("zh-sessions")
        me.click(me.window.top.views.buttons[3])
        me.click(me.window.views.benchmarks.first)
        await until(lambda: me.dialog(QDialog))
        await me.shot("zh-start")
        found |= english(me.window)
        me.dialog(QDialog).close()
        editors = me.window.top.editors
        for name in ("models", "auto_run", "connect_phone", "video", "doctor"):
            getattr(editors, name)()
            await me.shot(f"zh-{name}")
            found |= english(me.window)
            me.dialog(QDialog).close()
    assert {text for text in found if "New note" not in text} == set()
