"""The live phone beside the editor, and the commands for the element that is picked on it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QListWidget, QListWidgetItem, QStackedWidget

from console_app.device.base import Device
from console_app.flows.element_commands import ElementCommand, Purpose, commands_for, selectors_for
from console_app.flows.writing import selector_line
from console_app.screen.selector_generator import WrittenSelector
from console_app.ui.operate.inspector import InspectorPane
from console_app.ui.operate.proposal import key_name
from console_app.ui.phone.evidence import AppLogButton, ScreenshotButton
from console_app.ui.phone.mirror import Mirror
from console_app.ui.phone.overlay import Markers
from console_app.ui.state.picking import ElementPicker
from console_app.ui.state.replays import Replays
from console_app.ui.widgets.controls import Button, Choice
from console_app.ui.widgets.layout import column, named, row, surface
from console_app.ui.widgets.text import Label, tooltip
from tapdeck_agents.actions import Key
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr, tr_count, tr_noop

_PURPOSES: dict[Purpose, str] = {
    "tap": tr_noop("Tap it"),
    "visible": tr_noop("Check that it is visible"),
    "text": tr_noop("Check its text"),
    "gone": tr_noop("Check that it is gone"),
    "enabled": tr_noop("Check enabled or disabled"),
    "checked": tr_noop("Check on or off"),
    "scroll": tr_noop("Scroll until it is visible"),
    "copy": tr_noop("Copy its text"),
}
_SIDE = 212
PICK, USE = range(2)


class PhonePane(QFrame):
    """The phone in front. A click picks an element, or reaches the phone."""

    #: An ElementCommand for the picked element.
    commanded = Signal(object)
    #: The picked element closes a pop-up.
    rule_wanted = Signal()

    def __init__(self, replays: Replays) -> None:
        super().__init__()
        self._replays = replays
        self._runs = runs = replays.runs
        self._phones = phones = runs.phones
        self._watched: Device | None = None
        self._described: Element | None = None
        self._selectors: list[WrittenSelector | None] = []
        self.commands: dict[Purpose, ElementCommand] = {}
        self.picking = ElementPicker(phones, runs, runs.tasks, runs.clock, lambda: self.is_free)
        self.mirror = Mirror()
        self.mode = Choice([tr("Pick", "an element"), tr("Use", "the phone")], boxed=True)
        self.mode.buttons[PICK].setToolTip(tr("A click on the phone picks an element"))
        self.mode.buttons[USE].setToolTip(tr("A click on the phone is a touch, and writes nothing"))
        self.tabs = Choice([tr("Commands"), tr("UI tree")])
        self.title, self.about = Label(bold=True, wrap=True), Label(tone="neutral", size=12, wrap=True)
        self.actions_list = named(tr("Commands"), QListWidget())
        self.actions_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.actions_list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.actions_list.setStyleSheet(
            "QListWidget::item { padding: 5px 4px; }"
            "QListWidget::item:hover, QListWidget::item:focus "
            "{ background: palette(button); color: palette(text); }"
        )
        self.actions_list.installEventFilter(self)
        self.selector = named(tr("Selector"), QComboBox())
        self.selector.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.selector.view().setMinimumWidth(360)
        self.inspector = InspectorPane(self.picking)
        self._pages = QStackedWidget()
        self._pages.addWidget(
            surface("", column(self.title, self.about, (self.actions_list, 1), self.selector, gap=4))
        )
        self._pages.addWidget(self.inspector)
        self.keys = [self._key("back", "arrow-left"), self._key("home", "circle-outline")]
        tools = (
            ScreenshotButton(lambda: phones.device, lambda: runs.session, runs.tasks, runs.clock),
            AppLogButton(lambda: phones.device, runs.tasks, runs.clock),
        )
        grid = QGridLayout()
        grid.setSpacing(4)
        for number, button in enumerate((*self.keys, *tools)):
            button.setMinimumWidth(1)
            grid.addWidget(button, *divmod(number, 2))
        card = surface("card", column(self.tabs, (self._pages, 1), margins=8))
        self._side = surface("", column(self.mode, (card, 1), grid))
        self._side.setFixedWidth(_SIDE)
        self.mirror.setMinimumSize(160, 200)
        self.setProperty("surface", "stage")
        self.setLayout(row((self.mirror, 1), self._side, margins=8))
        self._connect()
        self._describe()

    def _connect(self) -> None:
        for signal in (self._phones.changed, self._runs.changed, self.mode.chosen):
            signal.connect(lambda *_: self.refresh())
        self.tabs.chosen.connect(self._pages.setCurrentIndex)
        self.mirror.used.connect(self._runs.use_phone)
        self.mirror.hovered.connect(self.picking.hover)
        self.mirror.picked.connect(self.picking.click)
        self.picking.changed.connect(self._describe)
        self.picking.moved.connect(self._describe)
        self.selector.activated.connect(self._list_commands)
        self.actions_list.itemClicked.connect(self._act)

    @property
    def is_free(self) -> bool:
        """Whether no run is acting on the phone."""
        return not self._runs.active or self._runs.taken_over or self._replays.paused is not None

    def set_mode(self, mode: int) -> None:
        self.mode.set_current(mode)
        self.refresh()
        if mode == USE:
            self.mirror.setFocus()

    def refresh(self) -> None:
        phones, debugger = self._phones, self._replays.debugger
        device = phones.device if self.isVisible() else None
        if device is not self._watched:
            self._watched = device
            self.picking.end()
            self.mirror.watch(device.feed if device else None)
        self.mirror.placeholder = phones.problem or tr("Connecting to {phone}…", phone=phones.name)
        self.mirror.update()
        free, using = bool(device) and self.is_free, self.mode.current == USE
        if free and using and debugger:
            debugger.take_over()
        self.mirror.set_use("watch" if not free else "phone" if using else "pick")
        if not free or using:
            self.picking.end()
        elif not self.picking.active:
            self.picking.begin()
        for key in self.keys:
            key.setEnabled(free)
        self._describe()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self.refresh()
        return super().event(event)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        key: Callable[[], int] = getattr(event, "key", int)
        if event.type() == QEvent.Type.KeyPress and key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._act(self.actions_list.currentItem())
            return True
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Room that the phone cannot use goes to the pane beside it."""
        spare = self.width() - 24 - self.mirror.width_for(self.height() - 16)
        self._side.setFixedWidth(max(_SIDE, min(spare, 2 * _SIDE)))

    def _key(self, key: str, icon: str) -> Button:
        def press() -> None:
            if self._replays.debugger:
                self._replays.debugger.take_over()
            self._runs.use_phone(Key(key))

        return Button(key_name(key), press, kind="side", icon=icon)

    def _describe(self) -> None:
        view, element = self.picking.view, self.picking.chosen
        marked = self.picking.hovered or element
        self.mirror.set_marks(Markers(None, marked.box) if marked else None)
        tree = view.full_tree if view else None
        if tree is None or element is None:
            self._described, self.commands = None, {}
            self.actions_list.clear()
            self.selector.hide()
            self._advise()
        elif element is not self._described:
            self._described, choices = element, selectors_for(tree, element)
            kind, name = element.cls.rpartition(".")[2], element.id.rpartition("/")[2]
            self.title.set(quoted(short(element.names[0], 40)) if element.names else kind)
            self.about.set(" · ".join(filter(None, (kind, name and f"id {name}"))))
            self._selectors = [None, *(selector for selector, _ in choices)]
            self.selector.clear()
            self.selector.addItem(tr("Best selector"))
            for selector, count in choices:
                matches = tr_count(count, "{n} match", "{n} matches") if count else ""
                self.selector.addItem(" · ".join(filter(None, (short(selector_line(selector), 60), matches))))
            self.selector.show()
            self._list_commands()

    def _advise(self) -> None:
        view = self.picking.view
        if not self.is_free and self._runs.waiting and not self._runs.waiting.automatic:
            said = tr("Waiting for you"), tr("Review the proposal in the Operate view.")
        elif not self.is_free:
            said = tr("Running"), ""
        elif self.mode.current == USE and self._runs.recording:
            said = (
                tr("Recording", "under way"),
                tr("What you do on the phone becomes steps. Choose Pick to add a check."),
            )
        elif self.mode.current == USE:
            said = tr("You have the phone"), tr("A click on the phone is a touch, and writes nothing")
        elif view and view.full_tree is None:
            said = "", tr("Nothing can be picked: {reason}.", reason=view.no_tree)
        else:
            said = (
                tr("Click an element on the phone"),
                tr("Then choose a command. It runs, and is written at the cursor."),
            )
        self.title.set(said[0])
        self.about.set(said[1])

    def _list_commands(self) -> None:
        view, element = self.picking.view, self._described
        if not (view and view.full_tree and element):
            return
        self.commands = commands_for(view.full_tree, element, self._selectors[self.selector.currentIndex()])
        if self._runs.recording:  # A recording holds only checks that something is visible.
            self.commands = {p: c for p, c in self.commands.items() if c.name == "assertVisible"}
        self.actions_list.clear()
        for purpose in filter(self.commands.__contains__, _PURPOSES):
            item = QListWidgetItem(tr(_PURPOSES[purpose]), self.actions_list)
            item.setData(Qt.ItemDataRole.UserRole, purpose)
            item.setToolTip(tooltip(self.commands[purpose].text([]).rstrip()))
        if self._replays.debugger and self._replays.debugger.failure:
            QListWidgetItem(tr("Close this pop-up with it"), self.actions_list)

    def _act(self, item: QListWidgetItem | None) -> None:
        if item and (purpose := item.data(Qt.ItemDataRole.UserRole)):
            self.commanded.emit(self.commands[purpose])
        elif item:
            self.rule_wanted.emit()
