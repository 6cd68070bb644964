"""Questions that a coroutine can await."""

import asyncio
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QLineEdit, QWidget

from console_app.config.secret_store import save_secret
from console_app.session.secrets import placeholder
from console_app.ui.dialogs.base import Dialog
from console_app.ui.widgets.layout import named
from console_app.ui.widgets.text import Label
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr


async def confirm(parent: QWidget, question: str, detail: str, verb: str) -> bool:
    dialog = Dialog(parent, verb, verb)
    dialog.fill(Label(question, size=15, bold=True, wrap=True), Label(detail, "neutral", wrap=True))
    dialog.cancel.setDefault(True)
    return await accepted(dialog)


async def confirm_secret(parent: QWidget, word: str, phone: str = "") -> bool:
    """Closing the question keeps the word secret."""
    dialog = Dialog(parent, tr("Secret"), tr("Keep it secret"))
    detail = tr("A secret is kept from the model and the log. The run can still type it.")
    question = tr("Is {word} a password or another secret?", word=quoted(word))
    dialog.fill(
        *_asker(phone), Label(question, size=15, bold=True, wrap=True), Label(detail, "neutral", wrap=True)
    )
    dialog.cancel.set_text(tr("It is no secret"))
    ordinary: list[bool] = []
    dialog.cancel.clicked.connect(lambda: ordinary.append(True))
    dialog.ok.setFocus()
    await accepted(dialog)
    return not ordinary


async def ask_secret(parent: QWidget, name: str, remembered: dict[str, str], phone: str = "") -> str | None:
    if name in remembered:
        return remembered[name]
    dialog = Dialog(parent, tr("Secret"), tr("Continue"))
    field = named(name, QLineEdit(echoMode=QLineEdit.EchoMode.Password))
    typed: list[str] = []
    field.textChanged.connect(typed.append)
    keep, kept = QCheckBox(tr("Keep it in the system keyring")), [False]
    keep.toggled.connect(kept.append)
    hold, held = QCheckBox(tr("Remember it until Tapdeck closes")), [False]
    hold.toggled.connect(held.append)
    detail = tr(
        "It is never written to a case or the log. To skip this question, set {name} in the environment.",
        name=name,
    )
    dialog.fill(
        *_asker(phone),
        Label(tr("Value of {name}", name=placeholder(name)), size=15, bold=True),
        Label(detail, "neutral", wrap=True),
        field,
        hold,
        keep,
    )
    field.setFocus()
    if not (await accepted(dialog) and typed):
        return None
    if held[-1]:
        remembered[name] = typed[-1]
    if kept[-1]:
        await asyncio.to_thread(save_secret, name, typed[-1])
    return typed[-1]


def _asker(phone: str) -> list[Label]:
    return [Label(tr("The run on {phone} asks:", phone=phone), bold=True, wrap=True)] if phone else []


async def choose_file(
    parent: QWidget, title: str, start: Path, kinds: str, *, save: bool = False
) -> Path | None:
    """With no `kinds`, a folder is chosen."""
    dialog = QFileDialog(parent, title, str(start), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.AnyFile if save else modes.ExistingFile if kinds else modes.Directory)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if save else QFileDialog.AcceptMode.AcceptOpen)
    chosen: list[str] = []
    dialog.fileSelected.connect(chosen.append)
    return Path(chosen[0]) if await accepted(dialog, None) and chosen else None


async def accepted(dialog: QDialog, width: int | None = 440) -> bool:
    answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda code: None if answer.done() else answer.set_result(bool(code)))
    if width:
        dialog.resize(width, dialog.heightForWidth(width))
    dialog.open()
    try:
        return await answer
    except asyncio.CancelledError:
        if answer.cancelled():
            dialog.reject()
        raise
