"""The middle of the Operate view: the live phone and its keys, or why there is no phone."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from console_app.device.base import PRACTICE, Device
from console_app.ui.operate.proposal import key_name
from console_app.ui.phone.mirror import Mirror
from console_app.ui.state.phones import Phones
from console_app.ui.widgets.controls import Button, EmptyState
from console_app.ui.widgets.layout import STRETCH, column, row, surface
from console_app.ui.widgets.text import Notice
from tapdeck_agents.actions import Key
from tapdeck_agents.language import tr

_KEYS = (("back", "arrow-left"), ("home", "circle-outline"), ("recents", "square-outline"))
_SIDE = 116
_GAP = 12


class DevicePanel(QWidget):
    """The live phone and its keys, or the reason why there is no phone."""

    connect_wanted = Signal()
    doctor_wanted = Signal()
    tree_server_wanted = Signal()

    def __init__(self, phones: Phones, tools: Sequence[Button]) -> None:
        super().__init__()
        self._phones = phones
        self._watched: Device | None = None
        self.mirror = Mirror()
        self.mirror.placeholder = tr("Waiting for the first picture. An app that forbids capture gives none.")
        self.keys = [self._key(key, icon) for key, icon in _KEYS]
        self.notice_connect = Button(tr("Connect a phone…"), self.connect_wanted.emit)
        self.notice_doctor = Button(tr("Check the setup…"), self.doctor_wanted.emit)
        self.notice_tree = Button(tr("Change…"), self.tree_server_wanted.emit)
        self.notice = Notice(self.notice_connect, self.notice_doctor, self.notice_tree)
        self.connect_phone = Button(tr("Connect a phone…"), self.connect_wanted.emit, icon="cellphone-link")
        self.doctor = Button(tr("Check the setup…"), self.doctor_wanted.emit, icon="stethoscope")
        self.use_practice = Button(tr("Use the practice phone"), lambda: phones.pick(PRACTICE))
        self.retry = Button(tr("Try again"), lambda: phones.pick(phones.serial))
        self.empty = EmptyState(self.connect_phone, self.doctor)
        # Four buttons in one row would not fit a narrow stage.
        if isinstance(rows := self.empty.layout(), QVBoxLayout):
            rows.insertLayout(rows.count() - 1, row(STRETCH, self.retry, self.use_practice, STRETCH))
        self._live = _Live(self.mirror, surface("", column(*self.keys, 8, *tools, STRETCH)))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._live)
        self._pages.addWidget(self.empty)
        self.setLayout(column(self.notice, (self._pages, 1), gap=12))
        self.setAcceptDrops(True)
        phones.changed.connect(self._show)
        # A link can drop to screencap and come back with nobody plugging anything.
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._show_notice)
        self._timer.start()

    def show_keys(self, shown: bool) -> None:
        self._live.show_side(shown)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_packages(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        for apk in _packages(event)[:1]:
            self._phones.install(apk)

    def _key(self, key: str, icon: str) -> Button:
        return Button(key_name(key), lambda: self.mirror.used.emit(Key(key)), kind="side", icon=icon)

    def _show(self) -> None:
        phones = self._phones
        if phones.device is not self._watched:
            self._watched = phones.device
            self.mirror.watch(phones.device.feed if phones.device else None)
        self._pages.setCurrentWidget(self._live if phones.device else self.empty)
        listing = phones.listing
        if not phones.problem:
            self.empty.set("cellphone-link", tr("Connecting to {phone}…", phone=phones.name), "")
        elif listing is None:
            body = tr(
                "Plug it in with USB debugging on, or connect it over Wi-Fi. It will show here by itself."
            )
            self.empty.set(
                "cellphone-off", tr("{phone} is not attached", phone=phones.name), phones.adb_problem or body
            )
        elif listing.state == "unauthorized":
            self.empty.set("cellphone-lock", tr("The phone has not allowed this computer"), listing.problem)
        else:
            self.empty.set("cellphone-remove", tr("Cannot use {phone}", phone=phones.name), phones.problem)
        for button in (self.retry, self.connect_phone, self.doctor):
            button.setVisible(bool(phones.problem))
        self.use_practice.setVisible(not phones.simulated)
        self._show_notice()

    def _show_notice(self) -> None:
        phones = self._phones
        none_yet = phones.simulated and not phones.attached and not phones.adb_problem
        self.notice_connect.setVisible(none_yet)
        consent = phones.device.tree_server if phones.device else None
        stock = consent is not None and not consent.allowed
        self.notice_doctor.setVisible(not none_yet and not stock)
        self.notice_tree.setVisible(stock and not phones.in_use())
        if not phones.simulated or phones.recorded:
            self.notice.set(phones.device.notice if phones.device else "")
        elif trouble := phones.adb_problem or next((p.problem for p in phones.attached if p.problem), ""):
            self.notice.set(trouble)
        elif phones.attached:
            self.notice.set("")
        else:
            self.notice.set(
                tr("No phone is attached, so this is the practice phone, which is simulated."), "hand"
            )


def _packages(event: QDropEvent) -> list[Path]:
    paths = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
    return [path for path in paths if path.suffix.lower() == ".apk"]


class _Live(QWidget):
    """Keeps the keys against the phone's side, however the phone is turned."""

    def __init__(self, mirror: Mirror, side: QWidget) -> None:
        super().__init__()
        self._mirror = mirror
        self._side = side
        mirror.setParent(self)
        side.setParent(self)
        side.show()
        mirror.reshaped.connect(self._arrange)

    def minimumSizeHint(self) -> QSize:
        return QSize(280, 240)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def show_side(self, shown: bool) -> None:
        if shown == self._side.isHidden():
            self._side.setVisible(shown)
            self._arrange()

    def _arrange(self) -> None:
        room = self.width() - (0 if self._side.isHidden() else _SIDE + _GAP)
        width = min(room, self._mirror.width_for(self.height()))
        left = min((self.width() - width) // 2, room - width)
        self._mirror.setGeometry(left, 0, width, self.height())
        top = max(
            0, min(round(self._mirror.screen_rect().top()), self.height() - self._side.sizeHint().height())
        )
        self._side.setGeometry(left + width + _GAP, top, _SIDE, self.height() - top)
