"""The words above and beneath the editor."""

import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from console_app.config.files import encoding_warning
from console_app.ui.cases.document import Document
from console_app.ui.cases.editor import problem_words
from console_app.ui.widgets.layout import restyle
from console_app.ui.widgets.text import Label, tooltip
from tapdeck_agents.language import tr


class FileTitle(Label):
    """A long name loses its middle, so that its end still says whether it is saved."""

    def __init__(self) -> None:
        super().__init__(size=14, bold=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._words = ""

    def describe(self, document: Document, folder: Path) -> None:
        path = document.path
        name = " / ".join(path.relative_to(folder).parts[-2:]) if folder in path.parents else path.name
        self._words = tr("{title} (not saved)", title=name) if document.dirty else name
        self.setToolTip(tooltip(str(path)))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setText(self.fontMetrics().elidedText(self._words, Qt.TextElideMode.ElideMiddle, self.width()))


class Remark(Label):
    """The nearest problem, or else what is worth knowing at the cursor. Its tooltip has all of a long one."""

    def __init__(self) -> None:
        super().__init__(size=12, wrap=True)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self.setAlignment(Qt.AlignmentFlag.AlignTop)

    def describe(self, document: Document, line: int, folder: Path) -> None:
        file, tone = document.file, "edited"
        if document.problems:
            tone, said = "bad", problem_words(min(document.problems, key=lambda one: abs(one.line - line)))
        elif file.encoding:
            said = encoding_warning(file.path.name, file.encoding)
        elif note := next((note for note in document.notes if note.line == line), None):
            said = problem_words(note)
        elif called := document.called_at(line):
            tone, said = "neutral", tr("F12, or Ctrl and a click, opens {name}.", name=called.name)
        elif not document.has_check:
            said = tr("This case has no check, so it passes whatever the app shows.")
        else:
            tone, said = "neutral", ""
        self.setText(said.replace(f"{folder}{os.sep}", "")[:400])
        self.setToolTip(tooltip(said))
        restyle(self, "tone", tone)
