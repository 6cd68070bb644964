"""All the live phones at once: a strip with each one's state and Stop, and a page with their screens."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QFrame, QLineEdit, QMenu, QSizePolicy, QWidget

from console_app.config.settings import LONGEST_NICKNAME
from console_app.device.base import Device
from console_app.store.status_text import StatusText, session_state, session_title, status_state
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.phone.canvas import Canvas
from console_app.ui.state.live_phones import LivePhones
from console_app.ui.state.runs import Runs
from console_app.ui.widgets.controls import Button, MenuButton, add_item
from console_app.ui.widgets.icons import TONE_ICONS
from console_app.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from console_app.ui.widgets.text import Badge, Label, heading, tooltip
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr, tr_count

#: Opens Operate for a phone.
Open = Callable[[Runs], object]


def phone_state(runs: Runs) -> StatusText:
    session = runs.progress.session
    if runs.waiting and not runs.waiting.automatic:
        return StatusText("edited", tr("Waiting for you"))
    if runs.active:
        return status_state("running")
    if runs.phones.device is None:
        problem = runs.phones.problem
        return StatusText("bad", tr("Not connected")) if problem else StatusText("neutral", tr("Connecting…"))
    if runs.suite:
        return status_state(runs.suite.status)
    if session and session.device == runs.phones.serial:
        return session_state(session)
    return StatusText("neutral", tr("Idle"))


def _icon(runs: Runs, state: StatusText) -> str:
    if runs.active:
        return "bell-ring-outline" if state.tone == "edited" else "play"
    return TONE_ICONS[state.tone]


def fill_more_phones(menu: QMenu, live: LivePhones) -> None:
    others = {serial: name for serial, name in live.offered().items() if not live.find(serial)}
    for serial, name in others.items():
        add_item(menu, name, partial(live.show, serial))
    if not others:
        add_item(menu, tr("Every phone is already live."), None)


def ask_nickname(parent: QWidget, runs: Runs) -> None:
    serial, preferences = runs.phones.serial, runs.preferences
    dialog = Dialog(parent, tr("Nickname"))
    field = QLineEdit(preferences.settings.nicknames.get(serial, ""), maxLength=LONGEST_NICKNAME)
    about = tr("It names {serial} in the window, the log and the reports.", serial=serial)
    dialog.fill(form((tr("Nickname"), field)), Label(about, "neutral", wrap=True))
    dialog.accepted.connect(lambda: preferences.set_nickname(serial, field.text()))
    dialog.setMinimumWidth(400)
    dialog.open()
    field.setFocus()


class _Chip(QFrame):
    """One phone in the strip."""

    def __init__(self, runs: Runs, live: LivePhones) -> None:
        super().__init__()
        self.runs = runs
        self._live = live
        self.open = Button("", lambda: live.bring_forward(runs), kind="segment")
        self.open.setCheckable(True)
        self.open.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.open.setMinimumWidth(48)
        self.stop = Button("", runs.stop, kind="segment", icon="stop")
        self.setProperty("surface", "segments")
        self.setLayout(row(self.open, self.stop, gap=0, margins=1))

    def refresh(self) -> None:
        runs, state, name = self.runs, phone_state(self.runs), self.runs.phones.name
        self.open.set_text(name)
        self.open.set_icon(_icon(runs, state), state.tone)
        self.open.setToolTip(tooltip(f"{name} · {state.words}"))
        self.open.setAccessibleDescription(state.words)
        self.open.setChecked(runs is self._live.front)
        self.stop.setAccessibleName(tr("Stop {phone}", phone=name))
        self.stop.setToolTip(tooltip(self.stop.accessibleName()))
        self.stop.set_icon("stop", "bad" if runs.active else "")
        self.stop.setEnabled(runs.active)


class _Tile(QFrame):
    """One phone in the overview."""

    def __init__(self, runs: Runs, live: LivePhones, open_: Open, close: Open) -> None:
        super().__init__()
        self.runs = runs
        self._live = live
        self._watched: Device | None = None
        self.canvas = Canvas()
        self.name, self.state = Label(size=14, bold=True, wrap=True), Badge()
        self.doing = Label(tone="neutral", size=12, wrap=True)
        self.doing.setFixedHeight(36)
        self.doing.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.open = Button(tr("Open"), lambda: open_(runs))
        self.stop = Button(tr("Stop"), runs.stop, kind="danger", icon="stop")
        rename = Button("", lambda: ask_nickname(self.window(), runs), kind="quiet", icon="pencil-outline")
        self.close_phone = Button("", lambda: close(runs), kind="quiet", icon="close")
        for button, words in ((rename, tr("Nickname…")), (self.close_phone, tr("Close this phone"))):
            button.setAccessibleName(words)
            button.setToolTip(words)
        self.setProperty("surface", "card")
        self.setMinimumSize(200, 320)
        self.setMaximumWidth(380)
        head = row((self.name, 1), rename, self.close_phone, gap=0)
        buttons = row((self.open, 1), (self.stop, 1))
        self.setLayout(column(head, self.state, (self.canvas, 1), self.doing, buttons, margins=12))
        self.close_phone.setVisible(runs is not live.first)

    def refresh(self) -> None:
        runs, state, session = self.runs, phone_state(self.runs), self.runs.progress.session
        if (device := runs.phones.device) is not self._watched:
            self._watched = device
            self.canvas.watch(device.feed if device else None)
        self.name.setText(runs.phones.name)
        self.state.set(*state, _icon(runs, state))
        title = runs.suite.title if runs.suite else session_title(session) if session else ""
        self.doing.setText(short(runs.phones.problem or title, 80))
        self.stop.setEnabled(runs.active)
        self.close_phone.setEnabled(self._live.can_remove(runs))

    def release(self) -> None:
        self._watched = None
        self.canvas.watch(None)


class _Request(QFrame):
    """One proposal in the queue. It is approved only in Operate, beside its screen."""

    def __init__(self, runs: Runs, open_: Open) -> None:
        super().__init__()
        self.runs = runs
        self.name, self.title = Label(bold=True, wrap=True), Label(wrap=True)
        self.review = Button(tr("Review", "verb"), lambda: open_(runs))
        self.setProperty("surface", "card")
        self.setLayout(column(self.name, self.title, self.review, gap=6, margins=12))

    def refresh(self) -> None:
        self.name.setText(self.runs.phones.name)
        self.title.setText(short(self.runs.waiting.review.step.title, 120) if self.runs.waiting else "")


W = TypeVar("W", _Chip, _Tile, _Request)


class _PerPhone(Generic[W]):
    """Keeps one widget in a layout for each of some phones."""

    def __init__(self, layout: QBoxLayout, make: Callable[[Runs], W], share: int = 0) -> None:
        self.layout = layout
        self._make: Callable[[Runs], W] = make
        self._share = share
        self.widgets: dict[Runs, W] = {}

    def show(self, phones: list[Runs]) -> None:
        for runs in [runs for runs in self.widgets if runs not in phones]:
            gone = self.widgets.pop(runs)
            if isinstance(gone, _Tile):
                gone.release()
            self.layout.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for runs in phones:
            if runs not in self.widgets:
                self.widgets[runs] = self._make(runs)
                self.layout.insertWidget(len(self.widgets) - 1, self.widgets[runs], self._share)
            self.widgets[runs].refresh()


class PhoneStrip(QFrame):
    """Under the top bar, while more than one phone is live."""

    def __init__(self, live: LivePhones, review: Callable[[], None], overview: Callable[[], None]) -> None:
        super().__init__()
        self._live = live
        self._waited = 0
        self.chips = _PerPhone(row(), lambda runs: _Chip(runs, live))
        add = MenuButton(
            tr("Show another phone too"), lambda m: fill_more_phones(m, live), icon="plus", kind="quiet"
        )
        self.queue = Button("", review, icon="bell-ring-outline")
        self.overview = Button(tr("Overview"), overview, kind="quiet", icon="view-grid-outline")
        self.overview.setCheckable(True)
        self.stop_all = Button(tr("Stop all"), live.stop_all, kind="danger")
        self.setProperty("surface", "top")
        ends = (self.queue, self.overview, self.stop_all)
        self.setLayout(row(self.chips.layout, add, STRETCH, *ends, margins=(12, 6, 12, 6)))
        self.setMinimumWidth(1)
        live.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        live, waiting = self._live, len(self._live.waiting)
        self.setVisible(len(live.all) > 1)
        self.chips.show(live.all if len(live.all) > 1 else [])
        self.queue.set_text(tr_count(waiting, "{n} waits for you", "{n} wait for you"))
        self.queue.set_icon("bell-ring-outline", "edited")
        self.queue.setVisible(bool(waiting))
        self.stop_all.setEnabled(any(runs.active for runs in live.all))
        if waiting > self._waited and len(live.all) > 1:
            QApplication.alert(self.window())
        self._waited = waiting


class Overview(QFrame):
    """Every live phone's screen, and the one queue of proposals that wait for the operator."""

    def __init__(self, live: LivePhones, open_: Open, close: Open) -> None:
        super().__init__()
        self._live = live
        self.tiles = _PerPhone(row(gap=16, margins=16), lambda runs: _Tile(runs, live, open_, close), 1)
        self.requests = _PerPhone(column(STRETCH), lambda runs: _Request(runs, open_))
        self._none = Label(tr("No phone is waiting for you."), "neutral", wrap=True)
        stage = scrolling(surface("stage", self.tiles.layout))
        stage.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        side = scrolling(
            surface("", column(heading(tr("Approvals")), self._none, self.requests.layout, margins=16))
        )
        side.setFixedWidth(264)
        self.setLayout(row((stage, 1), side, gap=0))
        live.changed.connect(self._refresh)
        # A suite's next case begins with no change to the phone's run.
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._refresh)

    def release(self) -> None:
        self._timer.stop()
        self.tiles.show([])

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _refresh(self) -> None:
        if self._timer.isActive():
            self.tiles.show(self._live.all)
            if list(self.requests.widgets) != self._live.waiting:
                self.requests.show([])
            self.requests.show(self._live.waiting)
            self._none.setVisible(not self._live.waiting)
