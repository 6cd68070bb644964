"""Chooses what a scored model sees, and which parts of the runtime it gets."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from console_app.config.profiles import PARTS
from console_app.ui.dialogs.base import form
from console_app.ui.widgets.layout import column, surface
from tapdeck_agents.language import tr
from tapdeck_agents.tree_use import TREE_USES

_NONE, _PROFILES, _CHOSEN = range(3)


class RuntimeChoice(QWidget):
    """The window's side of --runtime, --parts and --tree."""

    def __init__(self, label_width: int) -> None:
        super().__init__()
        self.mode, self.tree = QComboBox(), QComboBox()
        self.mode.addItems([tr("None: the model's own score"), tr("The profile's parts"), tr("These parts")])
        self.tree.addItem(tr("As the profile says; with no runtime, the picture only"), "")
        for use, words in TREE_USES.items():
            self.tree.addItem(tr(words), use)
        self.parts, grid = {name: QCheckBox(tr(words)) for name, words in PARTS.items()}, QGridLayout()
        grid.setContentsMargins(label_width + 16, 0, 0, 8)
        grid.setHorizontalSpacing(24)
        for place, box in enumerate(self.parts.values()):
            grid.addWidget(box, place % 3, place // 3)
        boxes = surface("", grid)
        fields = form((tr("Sees"), self.tree), (tr("Runtime"), self.mode), label_width=label_width)
        self.setLayout(column(fields, boxes))
        boxes.hide()
        self.mode.currentIndexChanged.connect(lambda mode: boxes.setVisible(mode == _CHOSEN))

    def show_choice(self, runtime: bool, parts: Sequence[str], tree: str) -> None:
        self.mode.setCurrentIndex(_CHOSEN if parts else _PROFILES if runtime else _NONE)
        self.tree.setCurrentIndex(max(0, self.tree.findData(tree)))
        for name, box in self.parts.items():
            box.setChecked(name in parts)

    def choice(self) -> tuple[bool, tuple[str, ...], str]:
        mode = self.mode.currentIndex()
        parts = tuple(name for name, box in self.parts.items() if mode == _CHOSEN and box.isChecked())
        return mode == _PROFILES, parts, self.tree.currentData()
