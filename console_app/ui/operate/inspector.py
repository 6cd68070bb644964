"""The UI tree of the live screen, and the chosen element's attributes and best selector."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from console_app.flows.writing import command_text, written
from console_app.screen.selector_generator import for_tap
from console_app.ui.panes.details import Facts, source_words
from console_app.ui.state.picking import ElementPicker
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import column, named, row
from console_app.ui.widgets.text import Notice, Prose
from console_app.ui.widgets.theme import colour, fixed_font
from tapdeck_agents.actions import SCALE
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.tree import Tree


class InspectorPane(QWidget):
    """The UI tree of the live screen, and the chosen element's attributes and best selector."""

    def __init__(self, picking: ElementPicker, add_check: Button | None = None) -> None:
        super().__init__()
        self._picking = picking
        self._items: list[QTreeWidgetItem] = []
        self._shown: Tree | None = None
        self.notice = Notice()
        self.search = named(tr("Search"), QLineEdit(placeholderText=tr("Search text, id or class")))
        self.tree = named(tr("UI tree"), QTreeWidget())
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(10)
        self.tree.setUniformRowHeights(True)
        self.tree.setMinimumHeight(96)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.facts, self.command = Facts(), Prose(tallest=120)
        self.command.setFont(fixed_font())
        self.add_check = add_check or Button(tr("Add check"))
        self.copy = Button(tr("Copy the tap"), self._copy, icon="content-copy")
        self.setLayout(
            column(
                self.notice,
                self.search,
                (self.tree, 1),
                self.facts,
                self.command,
                row(self.add_check, self.copy),
            )
        )
        if add_check is None:
            self.add_check.hide()
        self.search.textChanged.connect(self._filter)
        self.tree.currentItemChanged.connect(self._item_chosen)
        picking.changed.connect(self._fill)
        picking.moved.connect(self._describe)

    def _fill(self) -> None:
        view = self._picking.view
        tree = view.full_tree if view else None
        missing = (
            tr("There is nothing to inspect, because {reason}.", reason=view.no_tree)
            if view and not tree
            else ""
        )
        read = tr("Some words were read from the picture, since no UI tree has them.")
        news = tr("Reading the screen…") if view is None else read if tree and tree.words else ""
        self.notice.set(missing or news, "edited" if missing else "hand")
        if tree is not self._shown:
            self._shown, self._items = tree, []
            self.tree.clear()
            for element in tree.elements if tree else ():
                item = QTreeWidgetItem(
                    self.tree if element.parent is None else self._items[element.parent], [_line(element)]
                )
                item.setData(0, Qt.ItemDataRole.UserRole, element.index)
                item.setForeground(0, colour("text" if element.names or element.actionable else "neutral"))
                self._items.append(item)
            self.tree.expandAll()
            self._filter()
        self._describe()

    def _filter(self) -> None:
        """Show the matches, and what holds them."""
        words, tree = self.search.text().casefold().split(), self._shown
        if tree is None:
            return
        texts = (
            (e, " ".join((e.text, e.description, e.hint, e.id, e.cls)).casefold()) for e in tree.elements
        )
        found = [element for element, text in texts if all(word in text for word in words)]
        shown = {one.index for element in found for one in (element, *tree.ancestors(element))}
        for index, item in enumerate(self._items):
            item.setHidden(index not in shown)
        if words and found:
            self._picking.choose(found[0])

    def _item_chosen(self, item: QTreeWidgetItem | None) -> None:
        if item and self._shown and self._items:
            element = self._shown.elements[item.data(0, Qt.ItemDataRole.UserRole)]
            if element is not self._picking.chosen:
                self._picking.choose(element)

    def _describe(self) -> None:
        element, tree = self._picking.chosen, self._shown
        self.copy.setEnabled(element is not None)
        self.add_check.setEnabled(element is not None)
        if element is None or tree is None:
            self.facts.set([(tr("Element"), tr("Click one on the mirror or in the tree"))])
            self.command.set("")
            return
        if self.tree.currentItem() is not self._items[element.index]:
            self.tree.setCurrentItem(self._items[element.index])
        pixels = (round(edge * side / SCALE) for edge, side in zip(element.box, tree.size * 2, strict=True))
        facts = {
            tr("Text"): element.text,
            tr("Source", "element"): source_words(element),
            tr("Described", "element"): element.description,
            tr("Hint", "element"): element.hint,
            tr("Id"): element.id.rpartition("/")[2],
            tr("Class", "element"): element.cls.rpartition(".")[2],
            tr("Bounds", "element"): "[{},{}][{},{}]".format(*pixels),
            tr("State", "element"): _state(element),
        }
        self.facts.set([(name, value) for name, value in facts.items() if value])
        self.command.set(command_text("tapOn", written(for_tap(tree, element.box.centre), [])).rstrip())

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.command.toPlainText() + "\n")


def _state(element: Element) -> str:
    flags = {
        tr("clickable", "element"): element.clickable,
        tr("long clickable", "element"): element.long_clickable,
        tr("scrollable", "element"): element.scrollable,
        tr("checkable", "element"): element.checkable,
        tr("checked", "element"): element.checked,
        tr("focused", "element"): element.focused,
        tr("selected", "element"): element.selected,
        tr("password", "element"): element.password,
        tr("disabled", "element"): not element.enabled,
    }
    return tr(", ", "list").join(words for words, holds in flags.items() if holds)


def _line(element: Element) -> str:
    name = quoted(element.names[0][:40]) if element.names else ""
    if element.by_sight:
        return name or (tr("Words in the picture") if element.parent is None else tr("(unreadable)"))
    return " ".join(filter(None, (element.cls.rpartition(".")[2], name, element.id.rpartition("/")[2])))
