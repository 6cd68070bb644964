"""Opens the window's settings dialogs, one of each at a time. Each is imported when it is wanted."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.phones import Phones, open_case, open_graph
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.language import tr


@dataclass(frozen=True)
class DialogOpener:
    """Opens the window's settings dialogs, one of each at a time."""

    window: QWidget
    runs: Runs
    phones: Phones
    preferences: Preferences
    tasks: Tasks
    clock: Clock
    #: The open dialogs that are about this phone, and are not modal.
    _own: list[QDialog] = field(default_factory=list)

    def models(self) -> None:
        from console_app.ui.dialogs.models import ModelsDialog

        if not self._raise(ModelsDialog):
            dialog = ModelsDialog(self.window, self.preferences, self.tasks, self.clock)
            dialog.added.connect(lambda name: None if self.runs.active else self.runs.choose_agent(name))
            dialog.show()

    def auto_run(self) -> None:
        from console_app.ui.dialogs.auto_run import AutoRunDialog

        if not self._raise(AutoRunDialog):
            AutoRunDialog(self.window, self.preferences).show()

    def connect_phone(self) -> None:
        from console_app.ui.dialogs.connect import ConnectDialog

        if not self._raise(ConnectDialog):
            self._show_own(
                ConnectDialog(self.window, self.phones, self.preferences, self.tasks, self.clock, self.doctor)
            )

    def doctor(self) -> None:
        from console_app.ui.dialogs.doctor import DoctorDialog

        if not self._raise(DoctorDialog):
            self._show_own(DoctorDialog(self.window, self.phones, self.runs, self.tasks, self.clock))

    def mcp_clients(self) -> None:
        from console_app.ui.dialogs.mcp_clients import McpClientsDialog

        if not self._raise(McpClientsDialog):
            McpClientsDialog(self.window, self.preferences.case_folder, self.tasks).show()

    def shortcuts(self) -> None:
        from console_app.ui.dialogs.shortcuts import ShortcutsDialog

        if not self._raise(ShortcutsDialog):
            ShortcutsDialog(self.window).show()

    def video(self) -> None:
        from console_app.ui.dialogs.phone_settings import VideoDialog

        dialog = VideoDialog(self.window, self.preferences, self.phones.serial, self.phones.name)
        dialog.accepted.connect(lambda: self.phones.pick(self.phones.serial))
        dialog.open()

    def tree_server(self) -> None:
        if self.phones.device:
            self.tasks.start(self.ask_tree_server(self.phones.device))

    async def ask_tree_server(self, device: Device) -> None:
        from console_app.ui.dialogs.phone_settings import TreeServerDialog

        if consent := device.tree_server:
            await consent.refresh()
            if (allowed := await TreeServerDialog(self.window, device.name, consent).answer()) is not None:
                await consent.remember(allowed)
                self.phones.changed.emit()
                if not consent.allowed:
                    await device.release_tree()

    def install(self) -> None:
        async def choose() -> None:
            if apk := await choose_file(
                self.window, tr("Install an APK"), Path.home(), tr("Android apps (*.apk)")
            ):
                self.phones.install(apk)

        self.tasks.start(choose())

    def recorded_screens(self) -> None:
        async def choose() -> None:
            title = tr("Choose a graph's file, or a contest case's ref.json")
            if not (file := await choose_file(self.window, title, Path.home(), tr("JSON files (*.json)"))):
                return
            if file.name.casefold() == "ref.json":
                await self.phones.pick_recorded(await asyncio.to_thread(open_case, file))
            elif pictures := await choose_file(
                self.window, tr("Choose the folder of the graph's pictures"), file.parent, ""
            ):
                await self.phones.pick_recorded(await asyncio.to_thread(open_graph, file, pictures))

        self.tasks.start(choose())

    def close_own(self) -> None:
        """Once another phone is in front, they would be taken for its."""
        while self._own:
            self._own.pop().close()

    def _show_own(self, dialog: QDialog) -> None:
        self._own.append(dialog)
        dialog.finished.connect(lambda: self._own.remove(dialog) if dialog in self._own else None)
        dialog.show()

    def _raise(self, kind: type[QWidget]) -> bool:
        """Bring forward a dialog that is already open. These are not modal, so that Stop stays in reach."""
        dialog = next((child for child in self.window.findChildren(kind) if child.isVisible()), None)
        if dialog:
            dialog.raise_()
            dialog.activateWindow()
        return dialog is not None
