"""Evidence in the window: video, screenshots, the app's log, steps to reproduce and bundles."""

import time

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontDatabase, QFontMetrics, QGuiApplication, QImage, QPainter

from console_app.screen.frames import StillFrame
from console_app.ui.panes.cards import BusyCard
from console_app.ui.panes.video_player import VideoPlayer
from console_app.ui.phone.evidence import AppLogDialog
from console_app.ui.phone.lettering import Lettering
from console_app.ui.phone.overlay import Markers, paint_marks
from console_app.ui.sessions_view import RenameDialog
from console_app.ui.widgets import theme
from tapdeck_agents.actions import Tap
from tapdeck_agents.elements import Box
from tests.support.log import logged_sessions
from tests.support.rig import centre, until
from tests.support.window import Key, opened

pytestmark = pytest.mark.usefixtures("brisk", "impatient")


@pytest.fixture(autouse=True)
def no_secrets_of_other_tests(monkeypatch):
    monkeypatch.setattr("console_app.session.secrets._USED", {})


def choosing(monkeypatch, path):
    async def choose(*_, **__):
        return path

    for module in ("sessions_view", "panes.evidence"):
        monkeypatch.setattr(f"console_app.ui.{module}.choose_file", choose)


def pick(me, button, words):
    me.click(button)
    next(item for item in button.popup.actions() if item.text().startswith(words)).trigger()
    button.popup.hide()


async def test_a_run_is_recorded_played_and_sent_to_another_data_folder(qt_loop, tmp_path, monkeypatch):
    monkeypatch.setattr("console_app.ui.phone.evidence.user_pictures_path", lambda: tmp_path)
    monkeypatch.setattr("console_app.ui.phone.evidence._LOG_SECONDS", 0.05)
    choosing(monkeypatch, bundle := tmp_path / "bug.zip")
    async with opened() as me:
        view = me.view
        me.click(view.video)
        me.instruct("open Notes; tap New note")
        await me.approve("Open Notes")
        await me.proposal("Tap")
        assert [tab.words for tab in view.details.tabs.buttons if tab.isVisible()] == ["Target", "Time"]
        view.steps.setCurrentIndex(view.model.index(0))
        await until(lambda: view.looking_back == 1 and view.keyboard.armed)
        me.press(Key.Key_Escape)
        assert (view.looking_back, me.runs.session._stopped) == (None, False)
        me.click(view.screenshot)
        (shot,) = await until(lambda: list(tmp_path.glob("Tapdeck/*.png")))
        assert Image.open(shot).size == me.mirror.frame.size
        await me.shot("evidence-operate")

        me.click(view.app_log)
        log = me.dialog(AppLogDialog)
        await until(lambda: "dev.tapdeck.notes" in log.about.text())
        me.runs.set_auto(True)
        session = await me.ended()
        await until(lambda: "notes/editor" in log.text.toPlainText())
        await me.shot("evidence-log")
        log.filter.setText("no such words")
        assert log.text.toPlainText() == ""
        me.click(log.ok)

        me.click(view.evidence.video)
        player = await until(lambda: me.dialog(VideoPlayer))
        me.click(player.play)
        first = await until(lambda: player.canvas.frame)
        player.steps.setCurrentRow(2)
        await until(lambda: player.canvas.frame.sketch != first.sketch)
        assert player.paused and 0 < player.position < session.video["seconds"]
        await me.shot("evidence-player")
        me.click(player.ok)

        pick(me, view.evidence.share, "Copy steps")
        await until(lambda: "2. Tap “New note” [0:" in QGuiApplication.clipboard().text())
        pick(me, view.evidence.share, "Bundle")
        await until(bundle.exists)

    monkeypatch.setenv("TAPDECK_HOME", str(tmp_path / "other"))
    async with opened(theme="dark") as me:
        me.window.views.open(sessions := me.window.views.sessions)
        me.click(sessions.import_bundle)
        await until(lambda: sessions.panes.isVisible())
        assert (sessions.panes.session.id, len(sessions.panes.model.steps)) == (session.id, 3)
        assert sessions.panes.evidence.video.isVisible()
        await me.shot("evidence-imported")


async def test_a_recording_is_named_by_what_it_touched_and_the_list_is_renamed_sorted_and_filtered(qt_loop):
    logged_sessions(
        {"instruction": "Zebra", "status": "failed", "days": 1}, {"instruction": "apple", "days": 2}
    )
    async with opened() as me:
        me.click(me.view.tools.record)
        await until(lambda: me.runs.taken_over)
        me.tap(centre((await me.window.phones.device.inspect()).tree, "Notes"))
        await until(lambda: me.steps and me.steps[0].after)
        me.runs.hand_back()
        assert (await me.ended()).instruction == "By hand: Notes"

        me.window.views.open(view := me.window.views.sessions)
        model = view.table.model()

        def titles():
            return [model.index(row, 1).data() for row in range(model.rowCount())]

        await until(lambda: titles() == ["By hand: Notes", "Zebra", "apple"])
        view.table.horizontalHeader().sectionClicked.emit(1)
        await until(lambda: titles() == ["apple", "By hand: Notes", "Zebra"])
        await me.shot("evidence-sessions")
        view.status.setCurrentText("Failed")
        await until(lambda: titles() == ["Zebra"])
        me.click(view.rename)
        dialog = await until(lambda: me.dialog(RenameDialog))
        dialog.name.setText("Bug 41")
        me.click(dialog.ok)
        await until(lambda: titles() == ["Bug 41"])


@pytest.mark.parametrize("box", [Box(50, 470, 950, 530), None])
def test_a_marker_and_its_caption_hide_no_writing(box):
    picture, font = Image.new("RGB", (270, 600), "white"), ImageFont.load_default(13)
    for y, words in ((300, "Pay $42.50"), (336, "Total with delivery $47.50")):
        ImageDraw.Draw(picture).text((135, y), words, "black", font, "mm")
    pixels, screen = StillFrame(picture).scaled(picture.size), QRectF(0, 0, 270, 600)
    shown = QImage(pixels.data, 270, 600, QImage.Format.Format_RGB32).copy()
    with QPainter(shown) as painter:
        paint_marks(painter, screen, Markers(Tap(500, 500), box, movable=True), Lettering(pixels, screen))
    before, after = (
        np.frombuffer(data, np.uint8).reshape(600, 270, 4)[..., 1] for data in (pixels.data, shown.bits())
    )
    writing = before < 128
    assert (after[writing] == before[writing]).all()
    assert (after != before)[283:317, 118:152].sum() > 100  # The ring is still there.


async def test_a_long_wait_shows_its_seconds(qt_loop):
    card = BusyCard(lambda: None)
    card.since = time.monotonic() - 61
    card.show()
    card.close()
    assert card.elapsed.text() in ("61 s", "62 s")


def test_english_quotation_marks_are_narrow_with_only_the_fonts_that_the_deb_asks_for():
    if not {"DejaVu Sans", "Noto Sans CJK SC"} <= set(QFontDatabase.families()):
        pytest.skip("those fonts are not installed")
    font = theme.font(20)
    font.setFamilies([name for name in theme._FAMILIES if name in ("DejaVu Sans", "Noto Sans CJK SC")])
    assert QFontMetrics(font).horizontalAdvance("“") < 14
