"""The bar across the top: the views, the phone, the agent, the mode, and Stop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QSizePolicy

from console_app.config.profiles import ENV, LITERAL
from console_app.device.base import PRACTICE_NAMES
from console_app.session.agents import agent_names
from console_app.ui.dialogs.opener import DialogOpener
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.language import LANGUAGES
from console_app.ui.operate.overview import ask_nickname, fill_more_phones
from console_app.ui.state.live_phones import LivePhones
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.runs import Runs
from console_app.ui.widgets.controls import Button, Choice, MenuButton, add_item
from console_app.ui.widgets.layout import STRETCH, row
from tapdeck_agents.language import tr, tr_noop

_AGENTS = {LITERAL: tr_noop("Literal agent (not a model)"), ENV: tr_noop("env (from API_BASE)")}
_MARGINS = 20
_THEMES = {"system": tr_noop("The system's theme"), "light": tr_noop("Light"), "dark": tr_noop("Dark")}


class TopBar(QFrame):
    """The bar across the top of the window."""

    def __init__(
        self, live: LivePhones, preferences: Preferences, editors: Callable[[], DialogOpener]
    ) -> None:
        """All but the views is for the phone in front."""
        super().__init__()
        self._live = live
        self._preferences = preferences
        self._editors = editors
        tabs = (tr("Operate"), tr("Cases"), tr("Sessions"), tr("Benchmarks"), tr("Graphs"), tr("Memory"))
        self.views = Choice((*tabs, tr("Suites")))
        self.phone = MenuButton(tr("Phone"), self._fill_phones)
        self.phone.elide = Qt.TextElideMode.ElideMiddle  # Two phones of one model differ only at the end.
        self.agent = MenuButton(tr("Agent"), self._fill_agents)
        for button in (self.phone, self.agent):  # A long name is cut short, and does not widen the window.
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            button.setMinimumWidth(88)
        self.mode = Choice((tr("Review each step"), tr("Auto-run")), boxed=True)
        self.stop = Button(tr("Stop"), lambda: live.front.stop(), kind="danger", icon="stop", key="Esc")
        self.stop.setFixedWidth(self.stop.sizeHint().width())
        self.more = MenuButton(tr("Settings"), self._fill_settings, icon="cog-outline", kind="quiet")
        self.setProperty("surface", "top")
        controls = (self.phone, self.agent, self.mode, self.stop, self.more)
        self._halves = row(self.views, STRETCH), row(STRETCH, *controls)
        self._lines = row(*self._halves, margins=(8, 10, 12, 10))
        self.setLayout(self._lines)
        self.mode.chosen.connect(lambda number: live.front.set_auto(bool(number)))
        live.changed.connect(self._show)
        self._show()
        self.setMinimumWidth(max(half.minimumSize().width() for half in self._halves) + _MARGINS)

    @property
    def editors(self) -> DialogOpener:
        return self._editors()

    @property
    def _runs(self) -> Runs:
        return self._live.front

    @property
    def _phones(self) -> Phones:
        return self._live.front.phones

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the bar is too narrow, the controls go under the views, so that Stop stays in sight."""
        widths = [half.minimumSize().width() for half in self._halves]
        ways = QBoxLayout.Direction
        wide = self.width() >= sum(widths) + _MARGINS + self._lines.spacing()
        self._lines.setDirection(ways.LeftToRight if wide else ways.TopToBottom)

    def _show(self) -> None:
        runs, phones = self._runs, self._phones
        self.phone.set_text(phones.name)
        if phones.device:
            self.phone.set_icon("cellphone-play" if phones.simulated else "cellphone-check", "good")
        else:
            self.phone.set_icon(
                "cellphone-off" if phones.problem else "cellphone", "bad" if phones.problem else "neutral"
            )
        self.agent.set_text(_agent_words(runs.acting_agent))
        self.mode.set_current(runs.auto)
        self.stop.setEnabled(runs.active)

    def _fill_phones(self, menu: QMenu) -> None:
        phones, free = self._phones, not self._runs.active
        nicknames = self._preferences.settings.nicknames
        entries = {
            p.serial: f"{nicknames.get(p.serial, p.name)} · {p.status if p.problem else p.serial}"
            for p in phones.attached
        }
        if not entries:
            add_item(menu, tr("No phone is attached. Plug one in with USB debugging on."), None)
        entries |= {s: tr("{name} · simulated", name=phones.name_of(s)) for s in PRACTICE_NAMES}
        for serial, text in entries.items():
            # A phone that is running keeps its place, and the chosen one goes beside it.
            replaces = free and self._live.find(serial) in (None, self._runs)
            choose = partial(phones.pick if replaces else self._live.show, serial)
            add_item(menu, text, choose, checked=serial == phones.serial)
        if screens := phones.recorded:
            add_item(menu, f"{screens.name} · {screens.mode}", None, checked=True)
        menu.addSeparator()
        fill_more_phones(menu.addMenu(tr("Show another phone too")), self._live)
        rename = None if phones.recorded else partial(ask_nickname, self.window(), self._runs)
        add_item(menu, tr("Nickname…"), rename)
        add_item(menu, tr("Connect a phone…"), self.editors.connect_phone)
        add_item(menu, tr("Open recorded screens…"), self.editors.recorded_screens if free else None)
        if screens:
            afresh = (lambda: self.editors.tasks.start(screens.start_afresh())) if free else None
            add_item(menu, tr("Back to the first screen"), afresh)
        elif not phones.simulated:
            add_item(menu, tr("Install an APK…"), self.editors.install if free else None)
            add_item(menu, tr("Video settings…"), self.editors.video if free else None)
            add_item(
                menu, tr("UI tree server…"), self.editors.tree_server if free and phones.device else None
            )
        elif phones.device:
            add_item(
                menu, tr("Reset the practice phone"), partial(phones.device.restore, {}) if free else None
            )

    def _fill_agents(self, menu: QMenu) -> None:
        runs = self._runs
        for name in agent_names(self._preferences.settings):
            choose = None if runs.active else partial(runs.choose_agent, name)
            add_item(menu, _agent_words(name), choose, checked=name == runs.instructed_agent)
        menu.addSeparator()
        own = None if runs.active else lambda: runs.tasks.start(self._choose_agent_file(runs))
        add_item(menu, tr("Your own agent's file…"), own, checked=runs.instructed_agent != runs.agent)
        add_item(menu, tr("Models…"), self.editors.models)

    async def _choose_agent_file(self, runs: Runs) -> None:
        if path := await choose_file(self.window(), tr("Your own agent's file…"), Path.home(), "*.py"):
            await runs.choose_agent_file(path)

    def _fill_settings(self, menu: QMenu) -> None:
        add_item(menu, tr("Models…"), self.editors.models)
        add_item(menu, tr("Auto-run and risk rules…"), self.editors.auto_run)
        add_item(menu, tr("Connect a coding agent…"), self.editors.mcp_clients)
        add_item(menu, tr("Check the setup…"), self.editors.doctor)
        lossless = self._preferences.settings.lossless_pictures
        keep = partial(self._preferences.choose, lossless_pictures=not lossless)
        add_item(menu, tr("Log pictures without loss"), keep, checked=lossless)
        debug = self._preferences.settings.debug_log
        add_item(
            menu,
            tr("Write a debug log"),
            partial(self._preferences.choose, debug_log=not debug),
            checked=debug,
        )
        add_item(menu, tr("Keyboard shortcuts"), self.editors.shortcuts)
        menu.addSeparator()
        for theme, text in _THEMES.items():
            checked = theme == self._preferences.settings.theme
            add_item(menu, tr(text), partial(self._preferences.choose, theme=theme), checked=checked)
        menu.addSeparator()
        for language, text in ({"system": tr("The system's language")} | LANGUAGES).items():
            checked = language == self._preferences.settings.language
            add_item(menu, text, partial(self._choose_language, language), checked=checked)

    def _choose_language(self, language: str) -> None:
        self._preferences.choose(language=language)
        # In both, since whoever asks may not read the present one.
        self.editors.tasks.told.emit(
            "The language changes when Tapdeck next starts. 语言将在下次启动 Tapdeck 时生效。"
        )


def _agent_words(name: str) -> str:
    return tr(_AGENTS[name]) if name in _AGENTS else name
