"""The one button, and the small controls that are made of buttons and labels."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QFont, QFontMetrics, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QMenu,
    QPushButton,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
    QWidget,
)

from console_app.ui.widgets.icons import Icon, paint_icon
from console_app.ui.widgets.layout import STRETCH, column, row
from console_app.ui.widgets.text import Label
from console_app.ui.widgets.theme import colour, font

_ICON = 16
_GAP = 6
_PADDING = 12
_LONGEST_TEXT = 240


class Button(QPushButton):
    """A button with an icon, words, and the key that does the same."""

    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        *,
        kind: str = "",
        icon: str = "",
        key: str = "",
    ) -> None:
        """`kind` is "primary", "danger", "quiet", "segment", "side" or nothing."""
        super().__init__()
        self._kind = kind
        self._key = key
        self._icon, self._icon_token = icon, ""
        #: Drawn after the words: the chevron of a button that opens a menu.
        self.trailing = ""
        #: Where words that do not fit are cut.
        self.elide = Qt.TextElideMode.ElideRight
        self.setProperty("kind", kind)
        self.set_text(text)
        self.setFont(font(bold=kind in ("primary", "danger")))
        self.setAutoDefault(False)
        # A click must not take the keyboard away from its owner.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def set_text(self, text: str) -> None:
        self.words = text
        self.setText(text.replace("&", "&&"))  # For screen readers; an ampersand would make a shortcut.

    def set_icon(self, name: str, token: str = "") -> None:
        if (name, token) != (self._icon, self._icon_token):
            self._icon, self._icon_token = name, token
            self.updateGeometry()
            self.update()

    def set_key(self, key: str) -> None:
        if key != self._key:
            self._key = key
            self.update()

    def sizeHint(self) -> QSize:
        padding = _PADDING if self.words and self._kind != "quiet" else 8
        return QSize(sum(self._widths()) - _GAP + 2 * padding, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), 120), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        token = self._token()
        icon, words, key, trailing = self._widths()
        words = min(words, self.width() - 12 + _GAP - icon - key - trailing)
        x, top = (self.width() - (icon + words + key + trailing - _GAP)) // 2, (self.height() - _ICON) // 2
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButtonBevel, option)
            if icon:
                paint_icon(painter, QRect(x, top, _ICON, _ICON), self._icon, self._icon_token or token)
            painter.setPen(colour(token))
            shown = self.fontMetrics().elidedText(self.words, self.elide, words)
            painter.drawText(QRect(x + icon, 0, words, self.height()), Qt.AlignmentFlag.AlignVCenter, shown)
            x += icon + words
            if trailing:
                paint_icon(painter, QRect(x + key, top, _ICON, _ICON), self.trailing, "neutral")
            painter.setFont(_key_font())
            painter.setOpacity(0.75)
            painter.drawText(QRect(x, 1, key, self.height()), Qt.AlignmentFlag.AlignVCenter, self._key)

    def _widths(self) -> tuple[int, int, int, int]:
        """Of the icon, the words, the key and the chevron, each with the gap after it."""
        words = min(_LONGEST_TEXT, self.fontMetrics().horizontalAdvance(self.words))
        key = QFontMetrics(_key_font()).horizontalAdvance(self._key)
        a, b, c, d = (
            w + _GAP if w else 0 for w in (_ICON * bool(self._icon), words, key, _ICON * bool(self.trailing))
        )
        return a, b, c, d

    def _token(self) -> str:
        if not self.isEnabled():
            return "strong_line"
        if self.isCheckable() and not self.isChecked() and self._kind != "side":
            return "neutral"
        return {"primary": "on_accent", "danger": "bad"}.get(self._kind, "text")


def _key_font() -> QFont:
    return font(11)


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
