"""The real window on a wire phone, with the instant model chosen."""

import contextlib
import os
import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from console_app.ui.app import make_loop
from console_app.ui.tuning import after_start, before_start
from tests.support.rig import until
from tests.support.window import opened

SIZE = (1440, 900)
_BEAT_MS = 4


def in_qt(work):
    before_start()
    app = QApplication.instance() or QApplication([])
    with contextlib.closing(make_loop(app)) as loop:
        return loop.run_until_complete(work)


@contextlib.asynccontextmanager
async def operating(phone, **settings):
    os.environ["ANDROID_SERIAL"] = phone.serial
    chosen = {"profiles": [phone.profile], "agent": phone.profile.name, "preview_seconds": 0}
    async with opened(SIZE, **chosen | settings) as operator:
        after_start()
        await operator.window.views.load_rest()
        yield operator


async def auto_run(operator):
    """Starts a run that only its budget of steps will end. No tap here is risky, whatever it is near."""
    rules = operator.window.preferences.settings.risk
    operator.window.preferences.choose(risk=rules.model_copy(update={"words": {}, "apps": []}))
    operator.runs.set_auto(True)
    operator.instruct("Go through the pages")
    await until(lambda: operator.runs.progress.running)


@contextlib.contextmanager
def heartbeat():
    """Gives a list that fills with each longest pause so far in a quick timer on the GUI thread."""
    gaps, last = [], time.monotonic()

    def beat():
        nonlocal last
        gap, last = time.monotonic() - last, time.monotonic()
        if gap > max(gaps, default=0):  # All of them would count as the product's memory.
            gaps.append(gap)

    timer = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.start()
    try:
        yield gaps
    finally:
        timer.stop()
