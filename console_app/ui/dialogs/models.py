"""Adds, edits, tests and removes model profiles."""

import asyncio
import contextlib
from collections.abc import Coroutine
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFileDialog,
    QListWidget,
    QMenu,
    QWidget,
)

from console_app.clock import Clock
from console_app.config.keys import forget_key, read_key, save_key
from console_app.config.profiles import Profile, Provider, providers
from console_app.config.prompt_file import write_prompt_file
from console_app.errors import BadInput, TapdeckError
from console_app.session.model_list import offered_models, pick_model
from console_app.session.profile_check import try_profile
from console_app.ui.dialogs.base import Dialog
from console_app.ui.dialogs.calibrate import CalibrateDialog
from console_app.ui.dialogs.profile_form import ProfileDraft, ProfileForm, new_entry
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, MenuButton, add_item
from console_app.ui.widgets.layout import STRETCH, column, named, row
from tapdeck_agents.dialects import DIALECTS, dialect_for
from tapdeck_agents.language import tr, tr_count


class ModelsDialog(Dialog):
    """Adds, edits, tests and removes model profiles."""

    #: The name of a profile that was saved for the first time.
    added = Signal(str)

    def __init__(self, parent: QWidget, preferences: Preferences, tasks: Tasks, clock: Clock) -> None:
        super().__init__(parent, tr("Models"))
        self._preferences = preferences
        self._tasks = tasks
        self._clock = clock
        self._work: asyncio.Task[None] | None = None
        self._before = preferences.settings.profiles
        self._entries = [ProfileDraft(profile.model_dump(), profile) for profile in self._before]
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
        self.form.list_wanted.connect(lambda: self._start(self._list_models()))
        self.form.words_wanted.connect(self._save_words)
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
        self._entries[-1].provider = provider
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
        await self._pick_model(entry)
        profile = entry.profile()
        return profile, await _key(entry, profile)

    async def _list_models(self) -> None:
        entry = self._entries[self.names.currentRow()]
        self.notice.set(tr("Asking the endpoint for its models…"), "hand")
        await self._get_list(entry)
        news = tr_count(
            len(entry.offered), "The endpoint offers {n} model.", "The endpoint offers {n} models."
        )
        if (model := entry.values["model"].strip()) and model not in entry.offered:
            gone = tr("{model} is not among them, and may have been withdrawn.", model=model)
            self.notice.set(f"{news} {gone}", "edited")
        else:
            self.notice.set(news, "hand")

    async def _pick_model(self, entry: ProfileDraft) -> None:
        """Before a ready profile is first used. With no list to be had, it keeps the name that it has."""
        if (
            entry.provider
            and entry.provider.models
            and entry.values["model"] == entry.provider.fields["model"]
        ):
            with contextlib.suppress(TapdeckError):
                await self._get_list(entry)

    async def _get_list(self, entry: ProfileDraft) -> None:
        profile = entry.profile(model="to be picked")
        entry.offered = await offered_models(profile, await _key(entry, profile))
        ready, entry.provider, model = entry.provider, None, entry.values["model"]
        if ready and model == ready.fields["model"] and (picked := pick_model(ready, entry.offered)):
            entry.values["model"] = picked
            if entry.values["dialect"] == ready.fields["dialect"]:
                entry.values["dialect"] = dialect_for(picked) or ready.fields["dialect"]
        self._show()

    def _save_words(self) -> None:
        name = self.form.dialect.currentText()
        path, _ = QFileDialog.getSaveFileName(self, tr("Prompt file"), f"{name}.yaml", "YAML (*.yaml *.yml)")
        if not path:
            return
        try:
            write_prompt_file(Path(path), DIALECTS[name])
        except TapdeckError as error:
            self.notice.set(str(error), "bad")
        else:
            self.form.prompt_file.setText(path)
            self.notice.set(tr("{path} holds the dialect's words. Change them there.", path=path), "hand")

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
        for entry in list(self._entries):
            await self._pick_model(entry)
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


async def _key(entry: ProfileDraft, profile: Profile) -> str:
    return await (asyncio.to_thread(read_key, profile) if profile.key_variable else _keyring_key(entry))


async def _keyring_key(entry: ProfileDraft) -> str:
    if entry.key or entry.saved is None or entry.saved.key_variable or not entry.same_endpoint:
        return entry.key
    return await asyncio.to_thread(read_key, entry.saved)


def _place(profile: Profile | None) -> tuple[str, str] | None:
    """What a key is filed under."""
    return (profile.name, profile.base_url) if profile else None
