"""Questions that a coroutine can await."""

import asyncio

from PySide6.QtWidgets import QLineEdit, QWidget

from console_app.run.secrets import placeholder
from console_app.ui.dialogs.base import Dialog
from console_app.ui.look.layout import named
from console_app.ui.look.text import Label


async def confirm(parent: QWidget, question: str, detail: str, verb: str) -> bool:
    dialog = Dialog(parent, verb, verb)
    dialog.fill(Label(question, size=15, bold=True, wrap=True), Label(detail, "neutral", wrap=True))
    dialog.cancel.setDefault(True)
    return await _accepted(dialog)


async def ask_secret(parent: QWidget, name: str) -> str | None:
    dialog = Dialog(parent, "Secret", "Continue")
    field = named(name, QLineEdit(echoMode=QLineEdit.EchoMode.Password))
    typed: list[str] = []
    field.textChanged.connect(typed.append)
    detail = (
        f"It is typed on the phone and never stored. To skip this question, set {name} in the environment."
    )
    dialog.fill(
        Label(f"Value of {placeholder(name)}", size=15, bold=True), Label(detail, "neutral", wrap=True), field
    )
    field.setFocus()
    return typed[-1] if await _accepted(dialog) and typed else None


async def _accepted(dialog: Dialog) -> bool:
    answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda code: None if answer.done() else answer.set_result(bool(code)))
    dialog.resize(440, dialog.heightForWidth(440))
    dialog.open()
    try:
        return await answer
    except asyncio.CancelledError:
        if answer.cancelled():
            dialog.reject()
        raise
