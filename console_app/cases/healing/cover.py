"""Says which elements lie beneath a dialog, a drawer, a sheet or the keyboard."""

from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

#: Anything smaller is a bar, a toast or a floating button, which leaves the page usable.
_SMALLEST_PANEL = 0.1
_LARGEST_CARD = 0.6
_WHOLE_SCREEN = 0.85
#: A branch with fewer things in it is a see-through holder of floating buttons, not a page.
_SMALLEST_PAGE = 4


class Cover:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._things = [int(bool(e.names or e.actionable)) for e in tree.elements]
        self._panels: dict[int | None, list[Element]] = {}
        for element in reversed(tree.elements):
            if element.parent is not None:
                self._things[element.parent] += self._things[element.index]
            large = element.parent is None or element.box.share >= _SMALLEST_PANEL
            if large and element.layer == "app" and self._things[element.index]:
                self._panels.setdefault(element.parent, []).append(element)

    def hides(self, element: Element) -> bool:
        """Another window, or a dialog's backdrop, takes the taps meant for it."""
        if element.layer != "app":
            return False
        keyboard = self._tree.keyboard
        if keyboard and keyboard.contains(*element.box.centre):
            return True
        *branches, own = element, *self._tree.ancestors(element)
        for branch in branches:
            layers = (panel for panel in self._panels.get(branch.parent, ()) if panel.index > branch.index)
            if any(layer.box.contains(*element.box.centre) and self._is_backdrop(layer) for layer in layers):
                return True
        # A dialog takes the taps outside its box too. Windows side by side are a split screen.
        return any(
            (window.box.share, -window.index) < (own.box.share, -own.index)
            and own.box.contains(*window.box.centre)
            and (window.box.share >= _SMALLEST_PANEL or window.box.contains(*element.box.centre))
            for window in self._panels.get(None, ())
        )

    def overlaps(self, element: Element) -> bool:
        """A panel of its own window seems to lie on it. Only seems: XML order is not always drawing order."""
        x, y = element.box.centre
        for branch in (element, *self._tree.ancestors(element)):
            if branch.parent is None:
                break
            holder = self._tree.elements[branch.parent]
            for panel in self._panels.get(branch.parent, ()):
                # Beside an open drawer, a tap only closes it.
                if holder.cls.endswith("DrawerLayout") and _is_drawer(panel, branch):
                    return True
                if panel is not branch and panel.box.contains(x, y) and self._on(panel, branch, x, y):
                    return True
        return False

    def _on(self, panel: Element, branch: Element, x: float, y: float) -> bool:
        if _is_drawer(panel, branch):
            return self._things[panel.index] > 1 and self._things[branch.index] > 1
        if panel.index < branch.index or _is_drawer(branch, panel):
            return False
        if panel.box.share < branch.box.share:
            return self._things[branch.index] >= _SMALLEST_PAGE and self._things[panel.index] > 1
        # A layer as large as the page is see-through, except where it takes taps or holds a dialog.
        return any(
            e.box.contains(x, y) and (e.actionable or self._is_card(e)) for e in self._tree.family(panel)
        )

    def _is_backdrop(self, panel: Element) -> bool:
        """It takes taps all over the screen, and all that it shows is on one card."""
        if not panel.clickable or panel.scrollable or panel.box.share < _WHOLE_SCREEN:
            return False
        inside = self._things[panel.index] - 1
        return any(self._is_card(e) and self._things[e.index] == inside for e in self._tree.family(panel))

    def _is_card(self, element: Element) -> bool:
        return self._things[element.index] > 1 and _SMALLEST_PANEL <= element.box.share <= _LARGEST_CARD


def _is_drawer(panel: Element, page: Element) -> bool:
    """As tall as the page and narrower. It lies on top wherever the XML lists it."""
    return panel.box.height >= 0.9 * page.box.height > 500 and panel.box.width < 0.95 * page.box.width
