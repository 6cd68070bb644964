"""The circle in the window: explore and record, build the graph, mark milestones, and score an agent."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from console_app.config.profiles import Profile
from console_app.graphs.trajectory_file import read_trajectory
from console_app.ui.benchmarks.start import StartDialog
from console_app.ui.graphs.dialogs import AddDialog, ExploreDialog
from tests.support.endpoint import LoopbackEndpoint
from tests.support.graphs import screenshots
from tests.support.rig import NOTE, until
from tests.support.window import LEFT, opened

pytestmark = pytest.mark.usefixtures("brisk")


def click_screen(me, title, *, also=False, nth=0):
    drawing = me.window.views.graphs.drawing
    item = [item for item in drawing.screens.values() if item.caption.endswith(title)][nth]
    drawing.ensureVisible(item)
    held = Qt.KeyboardModifier.ControlModifier if also else Qt.KeyboardModifier.NoModifier
    QTest.mouseClick(drawing.viewport(), LEFT, held, drawing.mapFromScene(item.sceneBoundingRect().center()))
    assert item.isSelected()


async def changed_by(me, button):
    was = me.window.views.mapping.shown
    me.click(button)
    await until(lambda: me.window.views.mapping.shown is not was)
    return me.window.views.mapping.shown


async def test_the_circle_closes(qt_loop, home):
    async with opened(preview_seconds=0) as me:
        window, view = me.window, me.window.views.graphs
        me.runs.set_auto(True)
        me.instruct(NOTE)
        await until(lambda: me.runs.active)
        await me.ended()
        me.runs.set_auto(False)
        window.phones.device.restore({})
        me.click(window.top.views.buttons[4])
        await me.shot("graphs-empty")
        me.click(view.ways_in[0])
        dialog = me.dialog(ExploreDialog)
        await until(dialog.app.count)
        dialog.app.setCurrentText("Settings")
        dialog.max_depth.setValue(1)
        await me.shot("graphs-explore")
        me.click(dialog.ok)
        await until(me.view.isVisible)
        await until(lambda: view.isVisible() and view.drawing.screens, 60)
        assert not me.runs.auto
        assert "Screens of the app: 5. Trajectories: 4." in me.words()

        (dialog := AddDialog(view, window.views.mapping)).open()
        await until(lambda: dialog.sources.count() == 2)
        dialog.sources.item(1).setCheckState(Qt.CheckState.Checked)
        await me.shot("graphs-add")
        shown = await changed_by(me, dialog.ok)
        assert (shown.found["screens"], shown.found["tasks"]) == (10, 1)

        click_screen(me, "Settings", nth=1)
        click_screen(me, "Settings", nth=2, also=True)
        await me.shot("graphs-two")
        assert (await changed_by(me, view.screen_pane.merge)).found["screens"] == 9
        assert view.screen_pane.shots.count() == 2
        await me.shot("graphs-merged")
        assert (await changed_by(me, view.screen_pane.split)).links == shown.links
        assert (await changed_by(me, view.undo)).found["screens"] == 9
        assert (await changed_by(me, view.undo)).links == shown.links

        tasks = view.task_pane
        tasks.query.setFocus()
        tasks.query.selectAll()  # Writing over the chosen task's instruction makes a new task.
        me.compose("open Settings; tap About phone")
        click_screen(me, "About phone")
        tasks.ability.setCurrentIndex(tasks.ability.findData("find"))
        await changed_by(me, tasks.mark)
        written = json.loads((home / "graphs" / "My graph" / "tasks.json").read_text("utf-8"))
        assert written[1]["milestone"] == [{"ability": "find", "page_node": ["0006_About_phone.png"]}]
        assert (tasks.task.task_id, written[0]["query"], tasks.rename.isVisible()) == (2, NOTE, False)
        tasks.query.setFocus()
        tasks.query.selectAll()
        me.compose("Find out which phone this is")
        renamed = await changed_by(me, tasks.rename)
        assert [task.query for task in renamed.project.tasks] == [NOTE, "Find out which phone this is"]
        click_screen(me, "Settings")
        await until(view.screen_pane.ways.count)
        view.screen_pane.ways.setCurrentRow(3)
        assert view.screen_pane.ways.currentItem().text() == "Tap “About phone” → 6 · About phone"
        window.error.set("")
        await me.shot("graphs")

        me.click(view.score)
        dialog = me.dialog(StartDialog)
        dialog.agent.setCurrentIndex(dialog.agent.findData("oracle"))
        me.click(dialog.ok)
        await until(lambda: (run := window.views.benchmarks.run) and run.figures["passed_tasks"] == 2, 60)


async def test_an_inferred_action_is_corrected_on_the_overlay(qt_loop, tmp_path):
    folder = screenshots(tmp_path / "步骤", 3)
    said = {"instruction": "Tap the square", "confidence": 0.6}
    with LoopbackEndpoint(*[said, {"kind": "tap", "x": 100, "y": 100}] * 2) as endpoint:
        profile = Profile(name="scripted", base_url=endpoint.url, model="scripted")
        async with opened((1024, 640), profiles=[profile], agent="scripted") as me:
            await me.window.views.mapping.infer(folder)
            await me.proposal("Tap")
            await until(lambda: me.view.ahead.canvases[0].frame and me.mirror.frame)
            assert me.view.ahead.canvases[0].frame.picture() != me.mirror.frame.picture()
            me.drag((100, 100), (500, 500))
            await me.shot("graphs-infer")
            await me.approve("Tap")
            await me.approve("Tap")
            assert (await me.ended()).status == "done"
            dialog = await until(lambda: me.dialog(AddDialog))
            assert (await changed_by(me, dialog.ok)).found["actions"] == 2
    moved, kept, _ = read_trajectory(folder / "trajectory_v0.txt")[1]
    assert abs(moved.action["x"] - 270) < 8
    assert (kept.action["x"], kept.reasoning, kept.confidence) == (54, "Tap the square", 1)
