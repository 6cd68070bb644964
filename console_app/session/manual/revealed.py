"""Follows a password field whose "show password" button is pressed, after which no tree calls it one."""

from console_app.session.secrets import names_in
from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree


class RevealedPasswords:
    """Is shown one tree after another."""

    def __init__(self) -> None:
        self._hidden: list[Element] = []
        #: The fields of the last tree that show a password in clear.
        self.fields: list[Element] = []

    def follow(self, tree: Tree) -> None:
        fields = [e for e in tree.content if e.editable]
        self.fields = [
            e
            for e in fields
            if not e.password
            and (
                any(_is_same(old, e) for old in self.fields)
                or any(_is_same(old, e) and _may_show(old, e) for old in self._hidden)
            )
        ]
        self._hidden = [e for e in fields if e.password]


def _is_same(old: Element, new: Element) -> bool:
    named_alike = (old.package, old.id, old.hint) == (new.package, new.id, new.hint)
    return named_alike and bool(old.id or old.box.contains(*new.box.centre))


def _may_show(hidden: Element, shown: Element) -> bool:
    """A field in the same place on the next page does not begin with that much text."""
    if not hidden.value:
        return bool(hidden.id or hidden.hint) and hidden.box == shown.box
    return len(hidden.value) <= len(shown.value) or bool(names_in(shown.value))
