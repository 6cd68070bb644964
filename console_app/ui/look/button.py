"""The one button: an icon, words, and the key that does the same."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QPushButton, QStyle, QStyleOptionButton, QStylePainter

from console_app.ui.look.icons import paint_icon
from console_app.ui.look.theme import colour, font

_ICON = 16
_GAP = 6
_PADDING = 12
_LONGEST_TEXT = 240


class Button(QPushButton):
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
            shown = self.fontMetrics().elidedText(self.words, Qt.TextElideMode.ElideRight, words)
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
