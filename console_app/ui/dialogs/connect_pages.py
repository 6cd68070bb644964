"""The pages of the connect dialog: one for each way to reach a phone."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from console_app.config.settings import KnownPhone
from console_app.device.adb_server import SERVER_VARIABLES
from console_app.device.listing import Listing
from console_app.device.pairing import HOW_TO_SCAN
from console_app.device.wireless import present
from console_app.ui.dialogs.base import form
from console_app.ui.dialogs.qr_code import QrCode
from console_app.ui.look.button import Button
from console_app.ui.look.layout import STRETCH, column, named, row, surface
from console_app.ui.look.text import Label, Notice, heading
from tapdeck_agents.language import later, tr

_USB_STEPS = (
    later(
        "In the phone's settings, open “About phone” and tap “Build number” seven times. Some phones call it "
        "“OS version” or “Software version”."
    ),
    later(
        "Open “Developer options” and switch on “USB debugging”. On a Xiaomi, also switch on “USB debugging "
        "(Security settings)”."
    ),
    later("Plug the phone in, with a cable that carries data."),
    later("Unlock the phone and accept its “Allow USB debugging?” question."),
)
_SERIAL = Qt.ItemDataRole.UserRole

_advice = partial(Label, tone="neutral", wrap=True)


class UsbPage(QWidget):
    verb = later("Use this phone")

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
    verb = later("Connect")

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
    verb = later("Pair")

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
    verb = later("Make a new code")

    def __init__(self) -> None:
        super().__init__()
        self.code = QrCode()
        self.advice = _advice(tr(HOW_TO_SCAN))
        self.setLayout(column(self.advice, row(STRETCH, self.code, STRETCH), STRETCH, gap=12))


class ServerPage(QWidget):
    verb = later("Use this server")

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
