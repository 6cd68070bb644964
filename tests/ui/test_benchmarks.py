import json

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog

from console_app.suites.batch import Batch, runs_folder
from console_app.suites.benchmark import Benchmark, Judgement, Task
from console_app.suites.options import Options
from console_app.ui.benchmarks.charts import Bars
from console_app.ui.benchmarks.start import StartDialog
from tests.support.endpoint import LoopbackEndpoint
from tests.support.rig import until
from tests.support.window import Key, opened

RIGHT, WRONG = {"kind": "tap", "x": 200, "y": 200}, {"kind": "tap", "x": 800, "y": 800}
DONE = {"kind": "done"}


@pytest.fixture
def cases(tmp_path):
    for name in ("a", "b"):
        folder = tmp_path / "用例" / name
        folder.mkdir(parents=True)
        for state, colour in enumerate(("red", "blue")):
            Image.new("RGB", (90, 200), colour).save(folder / f"{state}.png")
        case = {
            "case_overview": {"instruction": f"<b>Pay</b> {name}", "app": name},
            "0": [{"action": "CLICK", "params": {"x": [100, 300], "y": [100, 300]}, "next": "1"}],
            "1": [{"action": "COMPLETE", "params": {}, "next": "#"}],
        }
        (folder / "ref.json").write_text(json.dumps(case))
    return tmp_path / "用例"


async def ask(me, kind, agent, **fields):
    view = me.window.benchmarks
    QTest.keyClick(me.window, Key.Key_4, Qt.KeyboardModifier.ControlModifier)
    me.click(view.first if view.first.isVisible() else view.new)
    dialog = await until(lambda: me.dialog(StartDialog))
    me.click(dialog.kinds.buttons[("practice", "tasks", "contest", "graph", "appsim").index(kind)])
    dialog.agent.setCurrentIndex(dialog.agent.findData(agent))
    for name, value in fields.items():
        dialog.fields[name].setText(str(value))
    return dialog


async def activate(me):
    me.window.activateWindow()  # There is no window manager to do it after a dialog.
    await until(lambda: me.window.isActiveWindow())


async def submit(me, dialog):
    me.click(dialog.ok)
    await until(lambda: not me.dialog(StartDialog))
    await activate(me)


async def choose(me, path):
    chooser = await until(lambda: me.dialog(QFileDialog))
    chooser.fileSelected.emit(str(path))
    chooser.done(1)


def pick(me, button, words):
    me.click(button)
    next(action for action in button.popup.actions() if words in action.text()).trigger()
    button.popup.close()


async def test_a_run_is_corrected_stopped_resumed_and_compared(cases, monkeypatch):
    with LoopbackEndpoint(WRONG, DONE, RIGHT, WRONG, DONE) as model:
        model.set_env(monkeypatch)
        async with opened() as me:
            view = me.window.benchmarks
            dialog = await ask(me, "contest", "env", folder=cases / "none")
            me.click(dialog.ok)
            await until(lambda: "holds no ref.json" in me.words(dialog))
            dialog.fields["folder"].setText(str(cases))
            dialog.review.setChecked(True)
            await submit(me, dialog)

            await me.proposal("Tap")
            await until(lambda: me.mirror.frame and me.mirror.frame.size == (90, 200))
            assert "Take care" not in me.words()
            me.drag((800, 800), (200, 200))
            await me.approve("Tap")
            await me.approve("Done")
            await me.proposal("Tap")
            me.click(me.window.top.views.buttons[3])
            await until(lambda: "1 of 2 done" in me.words() and "waiting for you" in me.words())
            me.click(view.stop)
            await me.ended()
            await until(lambda: view.resume.isVisible())
            assert all(words in me.words() for words in ("Assisted: 1", "Not run: 1", "Passed: 0"))

            me.click(view.resume)
            dialog = await until(lambda: me.dialog(StartDialog))
            dialog.review.setChecked(False)
            await submit(me, dialog)
            await until(lambda: "Failed: 1" in me.words() and not me.runs.active)
            assert len(model.requests) == 5
            assert not me.runs.desk.auto
            assert (await me.window.phones.ready()).serial == "practice"

            await submit(me, await ask(me, "contest", "oracle"))
            await until(lambda: "2 of 2 passed" in me.words() and not me.runs.active)
            bars = {bar.name: bar for chart in view.findChildren(Bars) for bar in chart.bars}
            assert bars["Step accuracy"].value == bars["app: a"].value == 1
            assert bars["All tasks"].interval == [0.3424, 1]
            pick(me, view.compare, "scripted")
            await until(lambda: "Tasks scored in both: 1." in me.words())
            assert "Worse in B · 1" in me.words()

            shown = []
            monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url) or True)
            me.click(view.folder)
            assert shown[0].toLocalFile() == view.run.path.as_posix()
            me.click(view.open)
            await until(lambda: "<b>Pay</b> a" in me.words(me.window.sessions))


async def test_a_damaged_run_says_so_and_a_folder_with_none_is_refused(tmp_path):
    (runs_folder() / "old").mkdir(parents=True)
    (runs_folder() / "old" / "run.json").write_text("{")
    async with opened() as me:
        me.click(me.window.top.views.buttons[3])
        await until(lambda: "run.json is damaged" in me.words())
        me.click(next(b for b in me.window.benchmarks.findChildren(type(me.window.top.stop))
                      if b.isVisible() and b.words == "Open a folder…"))  # fmt: skip
        await choose(me, tmp_path)
        await until(lambda: "holds no benchmark run" in me.words())


async def test_a_checkout_is_not_loaded_without_consent(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr("console_app.ui.benchmarks.plan.Plan.batch", lambda *given: loaded.append(given))
    async with opened() as me:
        dialog = await ask(me, "appsim", "literal", checkout=tmp_path, apps="ZOOM")
        me.click(dialog.ok)
        question = await until(lambda: dialog.findChild(QDialog))
        assert "executes the code" in me.words(question)
        assert "clears the chosen apps' data" in me.words(question)
        me.click(question.cancel)
        await until(lambda: dialog.ok.isEnabled())
        assert loaded == []
        me.click(dialog.cancel)


async def test_a_run_on_a_phone_has_the_mirror_and_gives_it_back(plug, monkeypatch):
    class Anything(Task):
        async def judge(self, session, ending, folder):
            return Judgement(ending.status == "done")

    plug()
    benchmark = Benchmark("own", {}, [Anything(id="one", instruction="Look", max_steps=3)])
    benchmark.needs_phone = True
    with LoopbackEndpoint(DONE) as model:
        model.set_env(monkeypatch)
        async with opened() as me:
            phones = me.window.phones
            own = await until(lambda: not phones.simulated and phones.device)
            batch = Batch(benchmark, Options(("env",), (own.serial,)), me.window.preferences.settings)
            me.window.batches.start(batch, review=True)
            await me.proposal("Done")
            assert phones.device is me.runs.session.device is not own
            await me.approve("Done")
            await me.ended()
            assert batch.results[0].won
            assert (await phones.ready()).serial == own.serial
            await until(lambda: me.mirror.frame)


async def test_recorded_screens_as_the_phone(cases, tmp_path, monkeypatch):
    with LoopbackEndpoint(RIGHT, DONE) as model:
        model.set_env(monkeypatch)
        async with opened(agent="env") as me:
            phones = me.window.phones
            pick(me, me.window.top.phone, "Open recorded screens")
            await choose(me, cases / "a" / "ref.json")
            await until(lambda: me.mirror.frame and me.mirror.frame.size == (90, 200))
            await activate(me)
            for place in "10":
                me.tap((200, 200))
                await until(lambda place=place: phones.device.walk.place == place)

            me.click(me.window.top.mode.buttons[1])
            me.instruct("Pay")
            assert (await me.ended()).status == "done"
            assert (me.steps[0].note, phones.device.walk.place) == ("Right.", "0")

            for refused in (lambda: phones.install(tmp_path), lambda: me.window.replays.cases([tmp_path])):
                me.window.error.set("")
                refused()
                await until(lambda: "Recorded screens have no apps" in me.words())
                await me.ended()
