"""The buttons beside a phone that gather evidence: a screenshot, the app's live log, and video."""

import asyncio
import os
from collections.abc import Callable
from datetime import datetime
from itertools import count

from platformdirs import user_pictures_path
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from console_app.clock import Clock
from console_app.config.files import write_atomic
from console_app.device.base import Device
from console_app.errors import TapdeckError
from console_app.session.app_log import LiveLog
from console_app.session.screenshot import take_screenshot
from console_app.session.session import Session
from console_app.ui.dialogs.base import Dialog
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import named, row
from console_app.ui.widgets.text import Label
from console_app.ui.widgets.theme import fixed_font
from tapdeck_agents.language import tr

#: Gives the phone that is connected now, which is another object after each reconnection.
Phone = Callable[[], Device | None]

_LOG_SECONDS = 1.0


class ScreenshotButton(Button):
    """Saves the phone's screen in the Pictures folder. It asks nothing, so that a run is not held up."""

    def __init__(
        self, phone: Phone, session: Callable[[], Session | None], tasks: Tasks, clock: Clock
    ) -> None:
        super().__init__(
            tr("Screenshot"), lambda: tasks.start(self._take()), kind="side", icon="camera-outline"
        )
        self._phone, self._session, self._tasks, self._clock = phone, session, tasks, clock
        self.setToolTip(tr("Save the screen in your Pictures folder, with secrets painted out"))

    async def _take(self) -> None:
        if device := self._phone():
            session = self._session()
            data = await take_screenshot(device, self._clock, session.secrets.mask if session else None)
            stem = user_pictures_path() / "Tapdeck" / f"{datetime.now():%Y-%m-%d_%H%M%S}"
            paths = (stem.with_name(f"{stem.name}{f'-{n}' * (n > 1)}.png") for n in count(1))
            path = next(path for path in paths if not os.path.lexists(path))
            await asyncio.to_thread(write_atomic, path, data, private=False)
            self._tasks.told.emit(tr("Saved {path}.", path=path))


class VideoSwitch(Button):
    """Whether runs are recorded."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__("", lambda: preferences.choose(record_video=self.isChecked()), kind="side")
        self._preferences = preferences
        self.setCheckable(True)
        self.setToolTip(tr("Keep a video of each run that begins from now on"))
        preferences.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.setChecked(on := self._preferences.settings.record_video)
        self.set_text(tr("Video on") if on else tr("Video off"))
        self.set_icon("video-outline" if on else "video-off-outline")


class AppLogButton(Button):
    """Opens the live log of a phone's app, in a window that leaves the phone free to use."""

    def __init__(self, phone: Phone, tasks: Tasks, clock: Clock) -> None:
        super().__init__(tr("App log"), self._open, kind="side", icon="text-box-outline")
        self._given = phone, tasks, clock
        self._dialog: AppLogDialog | None = None

    def _open(self) -> None:
        if self._dialog is None:
            self._dialog = AppLogDialog(self.window(), *self._given)
            self._dialog.finished.connect(self._closed)
        self._dialog.show()
        self._dialog.raise_()

    def _closed(self) -> None:
        self._dialog = None


class AppLogDialog(Dialog):
    """What the app in front writes to the device log, from the moment it is opened."""

    def __init__(self, parent: QWidget, phone: Phone, tasks: Tasks, clock: Clock) -> None:
        super().__init__(parent, tr("App log"), tr("Close"))
        self._log = LiveLog()
        self._lines: list[str] = []
        self._shown: list[str] = []
        self.about = Label(tone="neutral")
        self.filter = named(tr("Filter"), QLineEdit(placeholderText=tr("Only lines with these words")))
        self.text = named(tr("App log"), QPlainTextEdit(readOnly=True, tabChangesFocus=True))
        self.text.setFont(fixed_font())
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setPlaceholderText(tr("New lines appear here, with secrets as names."))
        self.copy = Button(tr("Copy"), lambda: tasks.start(self._copy()), icon="content-copy")
        self.clear = Button(tr("Clear"), self._clear)
        self.fill(row((self.about, 1), (self.filter, 1)), (self.text, 1), beside=row(self.copy, self.clear))
        self.cancel.hide()
        self.ok.setDefault(False)  # Enter in the filter must not close it.
        self.resize(760, 420)
        self.filter.textChanged.connect(self._show)
        following = tasks.start(self._follow(phone, clock))
        self.finished.connect(lambda: following.cancel())

    async def _follow(self, phone: Phone, clock: Clock) -> None:
        while True:
            try:
                if device := phone():
                    if await self._log.read(device):
                        await self._load()
                    self.about.setText(" · ".join(filter(None, (device.name, self._log.app))))
                self.notice.set("" if device else tr("The phone is not connected."))
            except TapdeckError as error:
                self.notice.set(str(error), "bad")
            await clock.sleep(_LOG_SECONDS)

    async def _load(self) -> None:
        self._lines = (await self._log.text()).splitlines()
        self._show()

    def _show(self) -> None:
        words = self.filter.text().casefold().split()
        lines = [line[:1000] for line in self._lines if all(word in line.casefold() for word in words)]
        if self._shown and lines[: len(self._shown)] == self._shown:  # A selection stays.
            if added := lines[len(self._shown) :]:
                self.text.appendPlainText("\n".join(added))
        else:
            bar = self.text.verticalScrollBar()
            at, at_end = bar.value(), bar.value() == bar.maximum()
            self.text.setPlainText("\n".join(lines))
            bar.setValue(bar.maximum() if at_end else at)
        self._shown = lines

    async def _copy(self) -> None:
        await self._load()
        QGuiApplication.clipboard().setText("\n".join(self._shown))

    def _clear(self) -> None:
        self._log.clear()
        self._lines = []
        self._show()
