"""Connects a phone: by USB, by address, by pairing code or by QR code."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QStackedWidget, QWidget

from console_app.clock import Clock
from console_app.config.settings import KnownPhone
from console_app.device import pairing, wireless
from console_app.device.adb_server import SERVER_VARIABLES, Listing, read_server_address
from console_app.device.address import Address, address_in, read_address, read_code
from console_app.device.pairing import HOW_TO_SCAN
from console_app.device.wireless import present
from console_app.errors import CouldNotRun, TapdeckError
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, Choice
from console_app.ui.widgets.layout import STRETCH, column, named, row, surface
from console_app.ui.widgets.text import Label, Notice, heading
from tapdeck_agents.language import tr, tr_noop

_SIDE = 222


class QrCode(QWidget):
    """Draws a QR code, black on white in either theme, since scanners expect that."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[list[bool]] = []
        self.setFixedSize(_SIDE, _SIDE)
        self.setAccessibleName(tr("QR code for pairing"))
        self.hide()

    def set(self, rows: list[list[bool]]) -> None:
        self._rows = rows
        self.setVisible(bool(rows))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Whole pixels for each square keep the edges sharp.
        square = _SIDE // max(1, len(self._rows))
        edge = (_SIDE - square * len(self._rows)) // 2
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            for y, squares in enumerate(self._rows):
                for x in (x for x, dark in enumerate(squares) if dark):
                    painter.fillRect(
                        edge + x * square, edge + y * square, square, square, Qt.GlobalColor.black
                    )


_USB_STEPS = (
    tr_noop(
        "In the phone's settings, open “About phone” and tap “Build number” seven times. Some phones call it "
        "“OS version” or “Software version”."
    ),
    tr_noop(
        "Open “Developer options” and switch on “USB debugging”. On a Xiaomi, also switch on “USB debugging "
        "(Security settings)”."
    ),
    tr_noop("Plug the phone in, with a cable that carries data."),
    tr_noop("Unlock the phone and accept its “Allow USB debugging?” question."),
)
_SERIAL = Qt.ItemDataRole.UserRole

_advice = partial(Label, tone="neutral", wrap=True)


class UsbPage(QWidget):
    """The page for connecting by USB."""

    verb = tr_noop("Use this phone")

    def __init__(self) -> None:
        super().__init__()
        self.state = Notice()
        steps = (
            row(
                column(Label(str(number), "hand", bold=True), STRETCH),
                (Label(tr(text), wrap=True), 1),
                gap=12,
            )
            for number, text in enumerate(_USB_STEPS, 1)
        )
        self.setLayout(column(*steps, STRETCH, self.state, gap=12))

    def show_phone(self, phone: Listing | None, adb_problem: str) -> None:
        if trouble := adb_problem or (phone.problem if phone else ""):
            self.state.set(trouble)
        elif phone:
            self.state.set(tr("{name} is ready.", name=phone.name), "hand")
        else:
            self.state.set(tr("No phone is attached yet. It will show here by itself."), "hand")


class AddressPage(QWidget):
    """The page for connecting by address."""

    verb = tr_noop("Connect")

    def __init__(self, forget: Callable[[str], object]) -> None:
        super().__init__()
        self.address = QLineEdit(placeholderText="192.168.1.20:5555")
        fields = form((tr("Address"), self.address))
        self.known = named(tr("Known phones"), QListWidget())
        self.known.setFixedHeight(108)
        self.forget = Button(
            tr("Disconnect and forget"), lambda: forget(self.known.currentItem().data(_SERIAL))
        )
        self.known.currentItemChanged.connect(self._chosen)
        self.known.itemClicked.connect(self._chosen)
        self._known = surface(
            "",
            column(
                heading(tr("Known phones")), surface("card", column(self.known)), row(self.forget, STRETCH)
            ),
        )
        advice = tr(
            "For an emulator, a cloud phone, or a phone that is already paired. A phone shows its "
            "address in Developer options, under “Wireless debugging”. Without a port, 5555 is used."
        )
        self.setLayout(column(_advice(advice), fields, self._known, STRETCH, gap=12))

    def wanted(self) -> str:
        """What is typed, else the known phone that is marked."""
        marked = self.known.currentItem()
        return self.address.text().strip() or (str(marked.data(_SERIAL)) if marked else "")

    def show_known(self, known: Sequence[KnownPhone], attached: Sequence[Listing]) -> None:
        chosen = self.known.currentRow()
        self.known.blockSignals(True)  # A change in the list must not overwrite what is being typed.
        self.known.clear()
        for phone in known:
            listing = present(phone, attached)
            state = listing.status if listing else tr("not connected")
            item = QListWidgetItem(" · ".join(filter(None, (phone.name, phone.serial, state))), self.known)
            item.setData(_SERIAL, phone.serial)
        self.known.setCurrentRow(max(0, min(chosen, len(known) - 1)))
        self.known.blockSignals(False)
        self._known.setVisible(bool(known))

    def _chosen(self, item: QListWidgetItem | None) -> None:
        if item:
            self.address.setText(item.data(_SERIAL))


class CodePage(QWidget):
    """The page for pairing by code."""

    verb = tr_noop("Pair")

    def __init__(self) -> None:
        super().__init__()
        self.address = QLineEdit(placeholderText="192.168.1.20:37123")
        self.code = QLineEdit(placeholderText=tr("Six digits"))
        advice = tr(
            "This needs Android 11 or later, on the same network as this computer. On the phone, open "
            "Developer options, Wireless debugging, “Pair device with pairing code”. Keep that box open, "
            "and copy the address and the code from it."
        )
        fields = form((tr("Address and port"), self.address), (tr("Pairing code"), self.code))
        self.setLayout(column(_advice(advice), fields, STRETCH, gap=12))


class QrPage(QWidget):
    """The page for pairing by QR code."""

    verb = tr_noop("Make a new code")

    def __init__(self) -> None:
        super().__init__()
        self.code = QrCode()
        self.advice = _advice(tr(HOW_TO_SCAN))
        self.setLayout(column(self.advice, row(STRETCH, self.code, STRETCH), STRETCH, gap=12))


class ServerPage(QWidget):
    """The page for choosing the adb server."""

    verb = tr_noop("Use this server")

    def __init__(self, saved: str) -> None:
        super().__init__()
        self.address = QLineEdit(saved, placeholderText=tr("This computer"))
        self.overruled = any(map(os.environ.get, SERVER_VARIABLES))
        advice = tr(
            "To use phones that are plugged into another computer, give the address of its adb server. "
            "Leave it empty for this computer's own. An adb server has no password, so reach it through "
            "an SSH tunnel or on a network that you trust."
        )
        note = Notice()
        self.setLayout(
            column(_advice(advice), form((tr("Server address"), self.address)), note, STRETCH, gap=12)
        )
        if self.overruled:
            note.set(
                tr("ANDROID_ADB_SERVER_HOST or ANDROID_ADB_SERVER_PORT is set, and is used instead of this.")
            )


class ConnectDialog(Dialog):
    """Connects a phone in any of the ways that there are."""

    def __init__(
        self,
        parent: QWidget,
        phones: Phones,
        preferences: Preferences,
        tasks: Tasks,
        clock: Clock,
        open_doctor: Callable[[], None],
    ) -> None:
        super().__init__(parent, tr("Connect a phone"))
        self._phones = phones
        self._preferences = preferences
        self._tasks = tasks
        self._clock = clock
        self._work: asyncio.Task[None] | None = None
        #: A phone that is paired, and waits for its port to be typed.
        self._paired: pairing.Paired | None = None
        self.ways = Choice(
            ("USB", tr("Address"), tr("Pairing code"), tr("QR code"), tr("adb server")), boxed=True
        )
        self.usb, self.by_code, self.by_qr = UsbPage(), CodePage(), QrPage()
        self.by_address = AddressPage(lambda serial: self._start(lambda: self._forget(serial)))
        self.server = ServerPage(preferences.settings.adb_server)
        self._pages = (self.usb, self.by_address, self.by_code, self.by_qr, self.server)
        self._jobs = (
            self._use_attached,
            self._connect,
            self._pair_by_code,
            self._pair_by_qr,
            self._set_server,
        )
        self._stack = QStackedWidget()
        for page in self._pages:
            self._stack.addWidget(page)
        self.doctor = Button(tr("Check the setup…"), open_doctor, icon="stethoscope")
        self.cancel.set_text(tr("Close"))
        self.fill(row(self.ways, STRETCH), 4, (self._stack, 1), beside=self.doctor)
        for button in (self.doctor, self.cancel, self.by_address.forget):
            button.setAutoDefault(True)  # So that Enter presses the button that has the focus.
        self.setMinimumSize(600, 500)
        self.ways.chosen.connect(self._show_page)
        self.finished.connect(self._abandon)
        phones.changed.connect(self._show_phones)
        preferences.changed.connect(self._show_phones)
        self._show_page(0)
        self._tasks.start(phones.reread())

    def submit(self) -> None:
        self._start(self._jobs[self.ways.current])

    def _show_page(self, number: int) -> None:
        self._abandon()
        page = self._pages[number]
        self.ways.set_current(number)
        self._stack.setCurrentWidget(page)
        self.ok.set_text(tr(page.verb))
        self.notice.set("")
        self._show_phones()
        # Arrow keys must be free to pass through the ways, but after a click, typing should just work.
        if self.ways.buttons[number].underMouse() and (field := page.findChild(QLineEdit)):
            field.setFocus()
        if page is self.by_qr:
            self.submit()

    def _show_phones(self) -> None:
        phones, candidate = self._phones, self._candidate()
        self.usb.show_phone(candidate, phones.adb_problem)
        self.by_address.show_known(self._preferences.settings.known_phones, phones.attached)
        ready = candidate is not None and not candidate.problem
        self.ok.setEnabled(ready or self._stack.currentWidget() is not self.usb)

    def _candidate(self) -> Listing | None:
        """The phone that was probably just plugged in."""
        chosen = self._phones.serial
        return min(self._phones.attached, key=lambda p: (p.wireless, p.serial == chosen), default=None)

    def _start(self, job: Callable[[], Awaitable[None]]) -> None:
        async def reporting() -> None:
            try:
                await job()
            except TapdeckError as error:
                self.by_qr.code.set([])
                self.notice.set(str(error), "bad")

        self._abandon()
        self._work = self._tasks.start(reporting())

    def _abandon(self) -> None:
        work, self._work = self._work, None
        if work:
            work.cancel()
        self.by_qr.code.set([])

    async def _use_attached(self) -> None:
        if phone := self._candidate():
            self._use(phone)

    async def _connect(self) -> None:
        typed, server = self.by_address.wanted(), self._phones.server()
        known = self._preferences.settings.known_phones
        if remembered := next((phone for phone in known if phone.serial == typed), None):
            self.notice.set(tr("Connecting to {address}…", address=typed), "hand")
            await self._keep(await wireless.reconnect(server, remembered, self._clock))
            return
        address = read_address(typed)
        self.notice.set(tr("Connecting to {address}…", address=address), "hand")
        await self._keep(await wireless.dial(server, address, self._clock))

    async def _pair_by_code(self) -> None:
        address = read_address(self.by_code.address.text(), default_port=None)
        await self._pair(address, read_code(self.by_code.code.text()))

    async def _pair_by_qr(self) -> None:
        server = self._phones.server()
        self.by_qr.advice.hide()
        invitation = await pairing.invite(server)
        self.by_qr.code.set(await asyncio.to_thread(invitation.modules))
        self.by_qr.advice.show()
        self.notice.set(tr("Waiting for the phone to scan the code…"), "hand")
        await self._pair(await pairing.await_scan(server, invitation, self._clock), invitation.password)

    async def _pair(self, address: Address, code: str) -> None:
        server = self._phones.server()
        self.notice.set(tr("Pairing with {address}…", address=address), "hand")
        self._paired = await pairing.pair(server, address, code)
        self.notice.set(tr("The phone is paired. Connecting to it…"), "hand")
        try:
            await self._keep(
                await pairing.connect_paired(server, self._paired, self._clock), self._paired.guid
            )
        except pairing.PortUnknown as news:
            self._work = None
            self._show_page(self._pages.index(self.by_address))
            self.by_address.address.setText(str(address).removesuffix(str(address.port)))
            self.by_address.address.setFocus()
            self.notice.set(str(news))

    async def _keep(self, phone: Listing, guid: str = "") -> None:
        if self._paired and (at := address_in(phone.serial)) and at.host == self._paired.host:
            guid = self._paired.guid
        try:
            await wireless.remember(phone, guid)
        except TapdeckError as error:
            self._tasks.report(error)  # The phone can still be used today.
        await self._phones.reread()
        self._use(phone)

    def _use(self, phone: Listing) -> None:
        if self._phones.in_use():
            self._tasks.told.emit(
                tr("{name} is connected. Choose it when this run has ended.", name=phone.name)
            )
        elif phone.serial != self._phones.serial or self._phones.problem:
            self._phones.pick(phone.serial)
        self._work = None
        self.accept()

    async def _forget(self, serial: str) -> None:
        if serial in self._phones.busy:
            raise CouldNotRun(tr("A run has that phone. Stop it, and then disconnect."))
        self.notice.set(tr("Disconnecting {serial}…", serial=serial), "hand")
        await self._phones.forget(serial)
        self.notice.set(tr("{serial} is disconnected and forgotten.", serial=serial), "hand")

    async def _set_server(self) -> None:
        if self._phones.busy:
            raise CouldNotRun(tr("A run has the phone. Stop it, and then change the server."))
        typed = self.server.address.text().strip()
        address = str(read_server_address(typed)) if typed else ""
        if address and not self.server.overruled:
            self.notice.set(tr("Asking the adb server at {address}…", address=address), "hand")
            await self._phones.server(address).phones()
        self._preferences.save(adb_server=address)
        self.server.address.setText(address)
        self._phones.follow_server()
        self.notice.set(tr("The address is saved. The server's phones are in the phone menu."), "hand")
