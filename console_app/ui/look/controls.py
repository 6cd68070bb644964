"""Small controls made of buttons and labels."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QButtonGroup, QFrame, QMenu, QWidget

from console_app.ui.look.button import Button
from console_app.ui.look.icons import Icon
from console_app.ui.look.layout import STRETCH, column, row
from console_app.ui.look.text import Label


class Choice(QFrame):
    """Tabs, or with `boxed` a switch between modes."""

    chosen = Signal(int)

    def __init__(self, names: Sequence[str], *, boxed: bool = False) -> None:
        super().__init__()
        self.buttons = [Button(name, kind="segment" if boxed else "quiet") for name in names]
        self._group = QButtonGroup(self)
        for number, button in enumerate(self.buttons):
            button.setCheckable(True)
            self._group.addButton(button, number)
        self._group.idClicked.connect(self.chosen)
        self.setProperty("surface", "segments" if boxed else "")
        self.setLayout(row(*self.buttons, gap=0 if boxed else 4, margins=int(boxed)))
        self.set_current(0)

    @property
    def current(self) -> int:
        return self._group.checkedId()

    def set_current(self, number: int) -> None:
        self.buttons[number].setChecked(True)


class MenuButton(Button):
    """Its menu is filled each time it opens, so it is never out of date."""

    def __init__(self, name: str, fill: Callable[[QMenu], None], *, icon: str = "", kind: str = "") -> None:
        super().__init__("", self._open, icon=icon, kind=kind)
        self._fill = fill
        self.popup = QMenu(self)
        self.trailing = "" if kind else "chevron-down"
        self.setAccessibleName(name)
        self.setToolTip(name)

    def _open(self) -> None:
        self.popup.clear()
        self._fill(self.popup)
        self.popup.popup(self.mapToGlobal(QPoint(0, self.height() + 4)))


def add_item(
    menu: QMenu, text: str, act: Callable[[], object] | None, *, checked: bool | None = None
) -> QAction:
    """With nothing to do, the item is only a remark."""
    action = menu.addAction(text.replace("&", "&&"))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.setEnabled(act is not None)
    if act:
        action.triggered.connect(lambda: act())
    return action


class EmptyState(QWidget):
    """Says why there is nothing here, and offers the way on."""

    def __init__(self, *buttons: Button) -> None:
        super().__init__()
        self._icon = Icon(size=48)
        self.title = Label(size=17, bold=True, wrap=True)
        self.body = Label(tone="neutral", wrap=True)
        for label in (self.title, self.body):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            label.setFixedWidth(360)
        parts = [row(STRETCH, part, STRETCH) for part in (self._icon, self.title, self.body)]
        self.setLayout(column(STRETCH, *parts, 8, row(STRETCH, *buttons, STRETCH), STRETCH))

    def set(self, icon: str, title: str, body: str) -> None:
        self._icon.set(icon, "neutral")
        self.title.setText(title)
        self.body.setText(body)
