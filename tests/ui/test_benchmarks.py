import contextlib
import json
import os
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog

from console_app.benchmarks.base import Benchmark, BenchmarkOptions, Judgement, Task
from console_app.config.settings import load_settings
from console_app.runner.evaluation import Batch, runs_folder
from console_app.ui.benchmarks.charts import Bars
from console_app.ui.benchmarks.plan import KINDS
from console_app.ui.benchmarks.start import StartDialog
from console_app.ui.datasets.exports import DatasetDialog
from tests.benchmarks.checkout import write_checkout
from tests.support.benchmarks import screen_graph, task
from tests.support.endpoint import LoopbackEndpoint, Raw
from tests.support.model import ScriptedModel
from tests.support.rig import until
from tests.support.window import Key, opened
from tests.support.wire_phone import Habits

pytestmark = pytest.mark.usefixtures("brisk", "impatient")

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
    view = me.window.views.benchmarks
    QTest.keyClick(me.window, Key.Key_4, Qt.KeyboardModifier.ControlModifier)
    me.click(view.first if view.first.isVisible() else view.new)
    dialog = await until(lambda: me.dialog(StartDialog))
    me.click(dialog.kinds.buttons[list(KINDS).index(kind)])
    dialog.agent.setCurrentIndex(dialog.agent.findData(agent))
    for name, value in fields.items():
        dialog.fields[name].setText(str(value))
    return dialog


async def activate(me):
    # There is no window manager to do it after a dialog, and one that is still closing takes it back.
    await until(lambda: me.window.isActiveWindow() or me.window.activateWindow())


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
            view = me.window.views.benchmarks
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
            assert not me.runs.auto
            assert (await me.window.phones.ready()).serial == "practice"

            await submit(me, await ask(me, "contest", "oracle"))
            await until(lambda: "2 of 2 passed" in me.words() and not me.runs.active)
            bars = {bar.name: bar for chart in view.findChildren(Bars) for bar in chart.bars}
            assert bars["Step accuracy"].value == bars["App: a"].value == 1
            assert bars["All tasks"].interval == [0.3424, 1]
            pick(me, view.compare, "scripted")
            await until(lambda: "Tasks scored in both: 1." in me.words())
            assert "Worse in B · 1" in me.words()

            shown = []
            monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url) or True)
            me.click(view.folder)
            assert shown[0].toLocalFile() == view.run.path.as_posix()
            me.click(view.open)
            await until(lambda: "<b>Pay</b> a" in me.words(me.window.views.sessions))


async def test_two_endpoints_share_a_frozen_list_and_each_task_is_watched_in_turn(cases, tmp_path):
    with ScriptedModel(RIGHT) as one, ScriptedModel(RIGHT) as two:
        profiles = [one.profile(), two.profile().model_copy(update={"name": "second"})]
        async with opened(profiles=profiles) as me:
            view, batches = me.window.views.benchmarks, me.window.views.batches
            dialog = await ask(me, "contest", "scripted", folder=cases, task_ids="b, a")
            me.click(dialog.freeze)
            await choose(me, tmp_path / "list.json")
            await until(lambda: "Tasks frozen: 2." in me.words(dialog))
            pick(me, dialog.endpoints, "second")
            dialog.review.setChecked(True)
            await me.shot("frozen")
            await submit(me, dialog)
            await until(lambda: [task.needs_operator for task in batches.running] == [True, True])
            me.click(me.window.top.views.buttons[3])
            await until(lambda: view.watch_one.isVisible())
            other = next(task for task in batches.running if task is not batches.shown)
            pick(me, view.watch_one, other.session.record.agent)
            assert (me.runs.session, len(me.steps)) == (other.session, 1)
            for title in ("Tap", "Done") * 2:
                await me.approve(title)
            await me.ended()
            me.click(me.window.top.views.buttons[3])
            await until(lambda: "2 of 2 passed" in me.words())
            assert (len(one.requests), len(two.requests), "frozen" in view.run.manifest.setup) == (2, 2, True)
            me.click(view.dataset)
            export = await until(lambda: me.dialog(DatasetDialog))
            me.click(export.ok)
            await until(lambda: "Examples: 4" in me.words(export))
            me.click(export.cancel)


async def test_in_auto_run_a_fault_and_an_unreadable_reply_count_as_on_the_command_line(cases, monkeypatch):
    monkeypatch.setattr("console_app.runner.evaluation._PAUSE", 0)
    with ScriptedModel("I cannot say.", DONE, Raw("{}", 401), RIGHT, DONE) as model:
        async with opened(profiles=[model.profile()], connected=False) as me:
            await submit(me, await ask(me, "contest", "scripted", folder=cases))
            await until(lambda: "1 of 2 passed" in me.words() and not me.runs.active)
            assert all(words in me.words() for words in ("Failed: 1", "Assisted: 0", "The picture only"))


def button(me, words):
    buttons = me.window.views.benchmarks.findChildren(type(me.window.top.stop))
    return next(one for one in buttons if one.isVisible() and one.words == words)


async def consent(me, dialog):
    me.click(dialog.ok)
    me.click((await until(lambda: dialog.findChild(QDialog))).ok)


async def test_the_runtimes_parts_and_the_tree_are_chosen():
    async with opened() as me:
        dialog = await ask(me, "practice", "literal")
        dialog.runtime.mode.setCurrentIndex(2)
        dialog.runtime.parts["planner"].setChecked(True)
        dialog.runtime.tree.setCurrentIndex(dialog.runtime.tree.findData("always"))
        await me.shot("ablation")
        plan = dialog._plan()
        dialog.reject()
    assert (plan.runtime, plan.parts, plan.tree) == (False, ("planner",), "always")


async def test_a_damaged_run_says_so_and_a_folder_with_none_is_refused(tmp_path):
    (runs_folder() / "old").mkdir(parents=True)
    (runs_folder() / "old" / "run.json").write_text("{")
    async with opened() as me:
        me.click(me.window.top.views.buttons[3])
        await until(lambda: "run.json is damaged" in me.words())
        me.click(button(me, "Open a folder…"))
        await choose(me, tmp_path)
        await until(lambda: "holds no benchmark run" in me.words())


async def test_a_checkout_is_not_loaded_without_consent(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr(
        "console_app.ui.benchmarks.plan.BenchmarkPlan.batch", lambda *given: loaded.append(given)
    )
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


async def test_capabilities_are_charted_for_all_tasks_and_for_each_split(tmp_path):
    graph, tasks = screen_graph(tmp_path, task(1, find="shop.png"), task(2, apps=2, pay="paid.png"))
    async with opened() as me:
        await submit(me, await ask(me, "graph", "oracle", graph=graph, tasks=tasks))
        await until(lambda: "2 of 2 passed" in me.words() and not me.runs.active)
        names = [bar.name for chart in me.window.views.benchmarks.findChildren(Bars) for bar in chart.bars]
        assert (names.count("Finding"), names.count("Paying")) == (2, 2)
        assert "across apps · capabilities" in me.words().casefold()


async def test_a_whole_appsim_run(tmp_path, plug, monkeypatch):
    plug(Habits(video_max_size=400))
    for name in ("API_BASE", "API_KEY", "MODEL_NAME"):
        monkeypatch.delenv(f"ANSWER_EXTRACTOR_{name}", raising=False)
    with LoopbackEndpoint(DONE, DONE | {"text": "Four."}, '{"count": 4}') as model:
        model.set_env(monkeypatch)
        async with opened() as me:
            await until(lambda: not me.window.phones.simulated and me.window.phones.device)
            dialog = await ask(me, "appsim", "env", checkout=write_checkout(tmp_path), apps="settings")
            await consent(me, dialog)
            await until(lambda: me.window.views.batches.batch)
            await me.ended()
            await until(lambda: "2 of 2 passed" in me.words())
            names = {
                bar.name for chart in me.window.views.benchmarks.findChildren(Bars) for bar in chart.bars
            }
            assert {"App: SETTINGS", "State tasks", "Answer tasks", "Difficulty: L2"} <= names
            await me.shot("appsim")


async def test_own_tasks_and_agent_the_report_and_a_folder_that_is_remembered(tmp_path, monkeypatch):
    tasks, agent, shown = tmp_path / "任务.yaml", tmp_path / "我的.py", []
    tasks.write_text("- {instruction: Say hello, answer: hello}\n- {instruction: Say bye, answer: ciao}")
    agent.write_text(
        "from tapdeck_agents import *\npropose = lambda turn: Proposal(Done(turn.instruction[4:]))"
    )
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url.toLocalFile()) or True)
    async with opened() as me:
        view = me.window.views.benchmarks
        dialog = await ask(me, "tasks", "", file=tasks, python=tmp_path / "none")
        dialog.fields["agent"].setText(f'"{agent}"')
        me.click(dialog.ok)
        await until(lambda: "in the Python field" in me.words(dialog))
        await me.shot("no-python")
        dialog.fields["python"].clear()
        await submit(me, dialog)
        await until(lambda: "1 of 2 passed" in me.words() and not me.runs.active and view.report.isEnabled())
        me.click(view.report)
        assert "Say bye" in Path(shown[0]).read_text(encoding="utf-8")
        moved = view.run.path.rename(tmp_path / "kept")
        me.click(button(me, "Open a folder…"))
        await choose(me, moved)
        await until(lambda: view.run and view.run.path == moved)
    async with opened(connected=False) as me:
        me.click(me.window.top.views.buttons[3])
        await until(lambda: "1 of 2 passed" in me.words())
        await me.shot("remembered")
        me.click(me.window.views.benchmarks.close_folder)
        await until(lambda: "No benchmark runs yet" in me.words())
    assert (load_settings().benchmark_folders, (moved / "run.json").exists()) == ([], True)


@pytest.mark.skipif(os.name != "posix", reason="it looks for the process by a signal")
@pytest.mark.parametrize("kind", ["appsim", "practice"])
async def test_cancelling_a_load_ends_its_subprocess(tmp_path, kind):
    def alive(pid):
        with contextlib.suppress(ProcessLookupError):
            return os.kill(pid, 0) is None

    mark, agent = tmp_path / "pid", tmp_path / "a.py"
    hang = (
        f"import os, pathlib, time\npathlib.Path({str(mark)!a}).write_text(str(os.getpid()))\ntime.sleep(99)"
    )
    agent.write_text(hang)
    async with opened(connected=False) as me:
        dialog = await ask(me, kind, "", checkout=write_checkout(tmp_path, hang), apps="A")
        dialog.fields["agent"].setText(str(agent))
        await consent(me, dialog) if kind == "appsim" else me.click(dialog.ok)
        pid = int(await until(lambda: mark.exists() and mark.read_text()))
        me.click(dialog.cancel)
        await until(lambda: not alive(pid))
        assert not me.runs.active


async def test_a_run_on_a_phone_has_the_mirror_and_gives_it_back(plug, monkeypatch):
    class Anything(Task):
        async def judge(self, session, ending, folder):
            return Judgement(ending.status == "done")

    plug(Habits(video_max_size=400))
    benchmark = Benchmark("own", {}, [Anything(id="one", instruction="Look", max_steps=3)])
    benchmark.needs_phone = True
    with LoopbackEndpoint(DONE) as model:
        model.set_env(monkeypatch)
        async with opened() as me:
            phones = me.window.phones
            own = await until(lambda: not phones.simulated and phones.device)
            batch = Batch(
                benchmark, BenchmarkOptions(("env",), (own.serial,)), me.window.preferences.settings
            )
            me.window.views.batches.start(batch, review=True)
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

            for refused in (
                lambda: phones.install(tmp_path),
                lambda: me.window.views.replays.cases([tmp_path]),
            ):
                me.window.error.set("")
                refused()
                await until(lambda: "Recorded screens have no apps" in me.words())
                await me.ended()
