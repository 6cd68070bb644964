from PySide6.QtTest import QTest

from console_app.config.profiles import Profile
from console_app.config.settings import load_settings
from console_app.ui.datasets.exports import ContestDialog, DatasetDialog
from tapdeck_agents.actions import Tap
from tests.support.endpoint import HANG, LoopbackEndpoint
from tests.support.labels import CANCEL, DELETE, ROW, SAVE, did, log
from tests.support.rig import until
from tests.support.window import Key, opened

STEPS = did(ROW, proposal=DELETE, decision="edited"), did(SAVE, "auto")


def tap(action):
    return {"kind": "tap", "x": action.x, "y": action.y}


async def test_two_models_are_tried_stopped_and_resumed_and_the_sessions_exported(tmp_path):
    await log(*STEPS)
    with (
        LoopbackEndpoint(tap(Tap(100, 250)), tap(SAVE)) as a,
        LoopbackEndpoint(tap(DELETE), HANG, tap(CANCEL)) as b,
    ):
        profiles = [Profile(name=name, base_url=at.url, model="m") for name, at in (("<b>a", a), ("b", b))]
        async with opened(profiles=profiles, agent="<b>a") as me:
            view, page = me.window.views.sessions, me.window.views.sessions.trial
            me.window.views.open(view)
            await until(lambda: view.table.chosen())
            me.click(view.try_models)
            QTest.keyClick(page.agents[1], Key.Key_End)
            await until(lambda: page.run.isEnabled())
            me.click(page.run)
            await until(lambda: len(b.requests) == 2 and len(page.answers[0].results) == 2)
            me.click(page.stop)
            await until(lambda: not page.running)
            assert page.steps.item(1).text().endswith("A: Agrees · B: Not asked")
            me.click(page.run)
            await until(lambda: not page.running)
            assert (len(a.requests), len(b.requests)) == (2, 3)
            marks = await until(lambda: page.review.stills.canvases[0].marks)
            assert (marks.action, marks.rivals) == (ROW, (("A · <b>a", Tap(100, 250)), ("B · b", DELETE)))
            assert "Outside the target." in me.words()
            await me.shot("trial")

            me.click(page.back)
            me.click(view.try_models)
            await until(lambda: page.run.isEnabled() and "B agrees at 0 of 2 steps." in me.words())
            me.click(page.review.tabs.buttons[1])
            await until(lambda: "Who decided" in me.words())
            me.click(page.back)

            for item, kind, file in (
                ("Training data…", DatasetDialog, "tapdeck_sft_json.jsonl"),
                ("Contest cases…", ContestDialog, "aaaa0001/ref.json"),
            ):
                me.click(view.export)
                next(one for one in view.export.popup.actions() if one.text() == item).trigger()
                view.export.popup.hide()
                dialog = me.dialog(kind)
                dialog.folder.setText(str(tmp_path / "出"))
                if kind is DatasetDialog:
                    dialog.lossless.click()
                me.click(dialog.ok)
                await until(dialog.ok.isEnabled)
                assert "Saved" in me.words(dialog)
                assert (tmp_path / "出" / file).is_file()
                me.click(dialog.cancel)
            assert load_settings().lossless_pictures
