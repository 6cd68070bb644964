"""Adds, edits, tests and removes model profiles."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QMenu, QWidget

from console_app.clock import Clock
from console_app.config.keys import forget_key, read_key, save_key
from console_app.config.profiles import Profile
from console_app.config.providers import Provider, providers
from console_app.errors import BadInput, TapdeckError
from console_app.run.trial import try_profile
from console_app.ui.dialogs.base import Dialog
from console_app.ui.dialogs.calibrate import CalibrateDialog
from console_app.ui.dialogs.profile_entry import Entry, new_entry
from console_app.ui.dialogs.profile_form import ProfileForm
from console_app.ui.look.button import Button
from console_app.ui.look.controls import MenuButton, add_item
from console_app.ui.look.layout import STRETCH, column, named, row
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.language import tr


class ModelsDialog(Dialog):
    #: The name of a profile that was saved for the first time.
    added = Signal(str)

    def __init__(self, parent: QWidget, preferences: Preferences, tasks: Tasks, clock: Clock) -> None:
        super().__init__(parent, tr("Models"))
        self._preferences = preferences
        self._tasks = tasks
        self._clock = clock
        self._work: asyncio.Task[None] | None = None
        self._before = preferences.settings.profiles
        self._entries = [Entry(profile.model_dump(), profile) for profile in self._before]
        self.names = named(tr("Profiles"), QListWidget())
        self.names.setFixedWidth(190)
        self.names.addItems([profile.name for profile in self._before])
        self.form = ProfileForm()
        self.add = MenuButton(tr("Add a profile"), self._fill_providers)
        self.add.set_text(tr("Add"))
        self.remove = Button(tr("Remove"), self._remove)
        self.test = Button(tr("Test", "verb"), lambda: self._start(self._test()), icon="flask-outline")
        self.calibrate = Button(tr("Calibrate…"), lambda: self._start(self._calibrate()), icon="crosshairs")
        self.fill(
            row(column(self.names, row(self.add, self.remove)), (column(self.form, STRETCH), 1), gap=24),
            beside=row(self.test, self.calibrate),
        )
        self.setMinimumWidth(840)
        self.names.currentRowChanged.connect(self._show)
        self.form.edited.connect(lambda: self.names.currentItem().setText(self.form.name.text()))
        self.finished.connect(lambda: self._work and self._work.cancel())
        if self._entries:
            self.names.setCurrentRow(0)
        else:
            self._add()
            self.notice.set(tr("Fill this in, or choose a ready profile under Add."), "hand")

    def submit(self) -> None:
        self._start(self._save())

    def _show(self) -> None:
        chosen = 0 <= self.names.currentRow() < len(self._entries)
        for widget in (self.form, self.remove, self.test, self.calibrate):
            widget.setEnabled(chosen)
        if chosen:
            self.form.show_entry(self._entries[self.names.currentRow()])
        self.notice.set("")

    def _fill_providers(self, menu: QMenu) -> None:
        for provider in providers():
            add_item(menu, provider.name, partial(self.add_provider, provider))
        menu.addSeparator()
        add_item(menu, tr("Another endpoint"), self._add)

    def add_provider(self, provider: Provider) -> None:
        if self._entries and not (self._entries[-1].saved or self._entries[-1].values["base_url"]):
            self.names.setCurrentRow(len(self._entries) - 1)
            self._remove()  # The blank one that the dialog opened with.
        self._add(provider)
        self.notice.set(tr(provider.note), "hand")
        self.form.key.setFocus()

    def _add(self, provider: Provider | None = None) -> None:
        number = len(self._entries) + 1
        self._entries.append(
            new_entry(provider.name, provider.fields)
            if provider
            else new_entry(tr("Model {number}", number=number))
        )
        self.names.addItem(self._entries[-1].values["name"])
        self.names.setCurrentRow(len(self._entries) - 1)
        self.form.name.setFocus()
        self.form.name.selectAll()

    def _remove(self) -> None:
        number = self.names.currentRow()
        self.names.takeItem(number)
        del self._entries[number]
        self._show()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def reporting() -> None:
            try:
                await work
            except TapdeckError as error:
                self.notice.set(str(error), "bad")

        if self._work:
            self._work.cancel()
        self._work = self._tasks.start(reporting())

    async def _chosen(self) -> tuple[Profile, str]:
        """As it stands in the form, with its key."""
        entry = self._entries[self.names.currentRow()]
        profile = entry.profile()
        return profile, await (
            asyncio.to_thread(read_key, profile) if profile.key_variable else _keyring_key(entry)
        )

    async def _calibrate(self) -> None:
        dialog, space = CalibrateDialog(self, *await self._chosen(), self._tasks), self.form.space
        dialog.chosen.connect(lambda name: space.setCurrentIndex(space.findData(name)))
        dialog.open()

    async def _test(self) -> None:
        profile, key = await self._chosen()
        self.notice.set(tr("Showing {model} the practice phone…", model=profile.model), "hand")
        trial = await try_profile(profile, key, self._clock)
        self.notice.set(trial.message, {"good": "hand", "warning": "edited", "bad": "bad"}[trial.level])

    async def _save(self) -> None:
        profiles = [self._checked(number) for number in range(len(self._entries))]
        if len({profile.name.casefold() for profile in profiles}) < len(profiles):
            raise BadInput(tr("Two profiles have the same name. Rename one."))
        # Read every key before writing any, since two profiles may have swapped names.
        keys = [
            await _keyring_key(e) if e.key or _place(e.saved) != _place(p) else ""
            for e, p in zip(self._entries, profiles, strict=True)
        ]
        for profile, key in zip(profiles, keys, strict=True):
            if key:
                await asyncio.to_thread(save_key, profile, key)
        self._preferences.save(profiles=profiles)
        for old in self._before:
            if _place(old) not in map(_place, profiles):
                await asyncio.to_thread(forget_key, old)
        for entry, profile in zip(self._entries, profiles, strict=True):
            if entry.saved is None:
                self.added.emit(profile.name)
        self._work = None
        self.accept()

    def _checked(self, number: int) -> Profile:
        entry = self._entries[number]
        try:
            if entry.key and entry.values["key_variable"].strip():
                raise BadInput(tr("Give the key or a key variable, not both."))
            return entry.profile()
        except BadInput:
            self.names.setCurrentRow(number)
            raise


async def _keyring_key(entry: Entry) -> str:
    if entry.key or entry.saved is None or entry.saved.key_variable or not entry.same_endpoint:
        return entry.key
    return await asyncio.to_thread(read_key, entry.saved)


def _place(profile: Profile | None) -> tuple[str, str] | None:
    """What a key is filed under."""
    return (profile.name, profile.base_url) if profile else None
