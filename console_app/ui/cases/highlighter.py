"""Colours a flow's YAML."""

import re

from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat

from console_app.flows.grammar import COMMANDS
from console_app.flows.model import CHECKS
from console_app.ui.widgets.theme import colour

_KEY = re.compile(r"^ *(- +)?([\w.-]+)(?= *:(?: |$)| *$| +#)")
_TOKEN = re.compile(
    r"""(?P<quoted>(?<![^\s\[{,])(?:"(?:\\.|[^"\\])*"|'[^']*'))|(?P<neutral>(?<!\S)#.*|^---)"""
)
_VARIABLE = re.compile(r"\$\{[^}]*\}")
_LONGEST = 2000


class Highlighter(QSyntaxHighlighter):
    """Commands, keys, variables and comments."""

    def highlightBlock(self, text: str) -> None:
        text = text[:_LONGEST]
        if key := _KEY.match(text):
            if key[1] and key[2] in COMMANDS:
                self._paint(text, key.span(2), "hand", bold=key[2] in CHECKS)
            elif ":" in text[key.end() :]:
                self._paint(text, key.span(2), "neutral")
        for variable in _VARIABLE.finditer(text):
            self._paint(text, variable.span(), "edited")
        for token in _TOKEN.finditer(text):
            if token["neutral"]:
                self._paint(text, token.span(), "neutral", italic=True)

    def _paint(
        self, text: str, span: tuple[int, int], token: str, *, bold: bool = False, italic: bool = False
    ) -> None:
        look = QTextCharFormat()
        look.setForeground(colour(token))
        look.setFontItalic(italic)
        if bold:
            look.setFontWeight(QFont.Weight.DemiBold)
        # Qt counts an emoji as two.
        start, end = (len(text[:at].encode("utf-16-le", "surrogatepass")) // 2 for at in span)
        self.setFormat(start, end - start, look)
