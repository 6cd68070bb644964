"""Takes a session's secrets out of texts and trees, and says where a picture may show them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from console_app.screen.ocr_tree import LazyWords
from console_app.screen.patterns import PLACEHOLDER
from console_app.session.secret_text import SecretValue, mask_values, placeholder
from console_app.store.masking import NEXT_BOX, masked_tree
from tapdeck_agents.actions import SCALE
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.read_text import paragraph
from tapdeck_agents.tree import Tree

WHOLE_SCREEN = Box(0, 0, SCALE, SCALE)
#: No tree says where a toast is. Android puts it near the bottom or above the keyboard, and many apps in
#: the middle.
_TOASTS = Box(0, 400, SCALE, 970)
#: Where the suggestions of a keyboard of any usual height are, when no tree measures it.
_SUGGESTIONS = Box(0, 520, SCALE, 720)
_STRIP = 70
#: From Android 13 on, what was copied shows in the bottom left corner, or above the keyboard, for 6 seconds.
_OVERLAY_SIZE, _OVERLAY_SECONDS = (450, 240), 8.0
_WIDEST_BOX = 250


@dataclass(eq=False)
class SecretField:
    """A field that secrets were typed into."""

    names: list[str]
    app: str
    #: None if no tree showed it.
    element: Element | None
    #: Where it was.
    boxes: list[Box]
    landscape: bool
    #: A tree has shown the secret in it, so a tree can also say that the secret has gone.
    legible: bool = False

    def matches(self, element: Element) -> bool:
        own = self.element
        return own is not None and all(
            getattr(own, name) == getattr(element, name) for name in ("package", "id", "cls", "password")
        )


@dataclass(frozen=True)
class Exposure:
    """What was known when a picture was taken, apart from its own tree."""

    fields: tuple[SecretField, ...] = ()
    #: For a picture that its own tree cannot vouch for: the last tree of that app that could.
    earlier: Tree | None = field(default=None, repr=False)
    #: Its tree may be that of another moment.
    unsure: bool = False
    keyboard: bool = False
    clipboard: bool = False
    toasts: tuple[str, ...] = ()
    landscape: bool = False


class Redactor:
    """Called with a text, it returns the text with placeholders for the secrets."""

    def __init__(self, notice: Callable[[str], None] = lambda _: None) -> None:
        #: To be given each text that comes from the phone, before it is masked.
        self.notice = notice
        self.fields: list[SecretField] = []
        #: When a secret was last put on the phone's clipboard.
        self.pasted_at = -math.inf
        #: Whether any tree has had one, with or without a secret in it.
        self.saw_password_field = False
        self._values: dict[str, SecretValue | None] = {}
        self._last: tuple[str, Tree | None] = ("", None)

    @property
    def active(self) -> bool:
        return bool(self._values)

    def learn(self, name: str, value: str | None) -> None:
        known = SecretValue(name, value) if value and value.strip() else None
        self._values = self._values | {name: known}  # Another thread may be reading it.

    def __call__(self, text: str) -> str:
        if not (text and self._values):
            return text
        values = list(filter(None, self._values.values()))
        return self._between_placeholders(text, lambda piece: mask_values(piece, values))

    def mentions(self, text: str) -> bool:
        """Whether a masked text has a secret's placeholder."""
        return any(found[1] in self._values for found in PLACEHOLDER.finditer(text))

    def notice_screen(self, tree: Tree | None, toasts: Sequence[str]) -> None:
        def noticed(text: str) -> str:
            self.notice(text)
            return text

        for toast in toasts:
            self.notice(toast)
        if tree:
            masked_tree(tree, noticed)
            self.saw_password_field |= any(element.password for element in tree.elements)

    def tree(self, tree: Tree) -> Tree:
        """Also masks what is left of a secret in its own field and in the keyboard's suggestions."""
        if not self.active:
            return tree
        read, tree = tree, masked_tree(tree, self)
        elements = list(tree.elements)
        for group in _passages(read):
            for word in self._in_pieces(group):
                elements[word.index] = (
                    elements[word.index] if self.mentions(elements[word.index].text) else word
                )
        elements = [self._misread(e) if e.by_sight else e for e in elements]
        for typed in self.fields:
            for value in filter(None, map(self._values.get, typed.names)):
                for group in _holders(tree, typed):
                    text = NEXT_BOX.join(elements[e.index].text for e in group)
                    if not self.mentions(text):
                        texts = value.mask_remains(text, 3 if len(group) == 1 else 2).split(NEXT_BOX)
                        for element, new in zip(group, texts, strict=False):
                            elements[element.index] = replace(elements[element.index], text=new)
                for key in (e for e in elements if e.layer == "keyboard" and e.names):
                    text, description = (
                        one if self.mentions(one) else value.mask_remains(one, 4)
                        for one in (key.text, key.description)
                    )
                    elements[key.index] = replace(key, text=text, description=description)
            typed.legible |= any(typed.matches(e) and self.mentions(e.text) for e in elements)
        return replace(tree, elements=tuple(elements))

    def _in_pieces(self, words: list[Element]) -> Iterator[Element]:
        """Those that hold a part of a secret, masked. It may be wrapped, or printed in groups or boxes."""
        texts = [word.text for word in words]
        masked = self(NEXT_BOX.join(texts)).split(NEXT_BOX)
        if len(masked) == len(texts):
            changed = ((word, text) for word, text in zip(words, masked, strict=True) if text != word.text)
            yield from (replace(word, text=text, description="") for word, text in changed)
        for value in filter(None, self._values.values()):
            for place in value.spread_over(texts):
                yield replace(words[place], text=placeholder(value.name), description="", confidence=0)

    def _misread(self, word: Element) -> Element:
        """A secret that was read with a wrong letter or two is still given away."""
        for value in filter(None, self._values.values()):
            if not self.mentions(word.text) and value.resembles(word.text):
                return replace(word, text=placeholder(value.name), description="", confidence=0)
        return word

    def exposure(self, app: str, tree: Tree | None, now: float, *, unsure: bool = False) -> Exposure:
        """For each picture as it is taken. An `app` that is not known may be any."""
        last_app, earlier = self._last
        if tree and not unsure:
            self._last, earlier = (app, tree), None
        return Exposure(
            tuple(typed for typed in self.fields if _may_be(app, typed.app)),
            earlier if _may_be(app, last_app) else None,
            unsure,
            clipboard=now - self.pasted_at < _OVERLAY_SECONDS,
        )

    def boxes(self, tree: Tree | None, exposure: Exposure, words: LazyWords | None = None) -> list[Box]:
        """The parts of a picture that may show a secret. It blocks while `words` are read."""
        if not self.active:
            return []
        tree = self.tree(tree) if tree else None
        unchecked = tree is None or exposure.unsure
        found = list(self._shown(tree, exposure.fields)) if tree else []
        if unchecked:
            earlier = self.tree(exposure.earlier) if exposure.earlier else None
            if earlier:
                found += self._shown(earlier, exposure.fields)
                found += [earlier.field.box] if earlier.field and earlier.field.password else []
            found = [Box(0, box.top, SCALE, box.bottom) for box in found]
        for typed in exposure.fields:
            if unchecked:
                found += typed.boxes if typed.landscape == exposure.landscape else [WHOLE_SCREEN]
            elif tree and typed.element is None:
                found += [box for box in typed.boxes if _says_nothing_at(tree, box)]
        if read := words and words.read():
            found += self._shown(self.tree(read), ())
        if any(self.mentions(self(toast)) for toast in exposure.toasts):
            found.append(_TOASTS)
        return [box for box in (*found, *self._system_windows(tree, exposure)) if box.share]

    def _shown(self, tree: Tree, fields: Sequence[SecretField]) -> Iterator[Box]:
        for element in tree.elements:
            named = any(map(self.mentions, (element.text, element.description, element.hint)))
            # A password field shows its last character for a moment.
            password = element.password and element.value
            unreported = not element.value and any(f.matches(element) and not f.legible for f in fields)
            if named or password or unreported:
                yield element.box

    def _system_windows(self, tree: Tree | None, exposure: Exposure) -> Iterator[Box]:
        """The keyboard's suggestions, which also offer the clipboard, and the clipboard's own overlay."""
        keyboard, focused = (tree.keyboard, tree.field) if tree else (None, None)
        holds_secret = bool(focused and self.mentions(focused.text))
        if tree and keyboard and (holds_secret or exposure.fields or exposure.clipboard):
            keys = [
                e.box.top for e in tree.elements if e.layer == "keyboard" and len("".join(e.names[:1])) == 1
            ]
            # Not every keyboard reports its strip, which then lies above the first row of keys.
            top = keyboard.top - (_STRIP if keys and min(keys) < keyboard.top + _STRIP / 3 else 0)
            yield Box(keyboard.left, top, keyboard.right, top + _STRIP * (2 if exposure.landscape else 1))
        elif exposure.keyboard:
            # A keyboard suggests nothing for a password.
            plain = [typed for typed in exposure.fields if not (typed.element and typed.element.password)]
            if holds_secret or exposure.clipboard or (plain and (focused is None or exposure.unsure)):
                yield _SUGGESTIONS._replace(top=300) if exposure.landscape else _SUGGESTIONS
        if exposure.clipboard:
            width, height = _OVERLAY_SIZE[::-1] if exposure.landscape else _OVERLAY_SIZE
            if keyboard or exposure.keyboard:
                above = keyboard or _SUGGESTIONS
                yield Box(0, above.top - height, width, above.top if keyboard else above.bottom)
            else:
                yield Box(0, SCALE - height, width, SCALE)

    def _between_placeholders(self, text: str, change: Callable[[str], str]) -> str:
        pieces, written = [], 0
        for found in PLACEHOLDER.finditer(text):
            if found[1] in self._values:
                pieces += [change(text[written : found.start()]), found[0]]
                written = found.end()
        return "".join([*pieces, change(text[written:])])


def _may_be(app: str, other: str) -> bool:
    return app == other or not app or not other


def _passages(tree: Tree) -> Iterator[list[Element]]:
    """Each row and each paragraph of the words that were read from the picture, if it has several."""

    def row(word: Element) -> Iterator[Element]:
        return (e for e in tree.words if word.box.top < e.box.centre[1] < word.box.bottom)

    for around in (row, partial(paragraph, tree)):
        done: set[int] = set()
        for word in tree.words:
            if word.index not in done and len(group := list(around(word))) > 1:
                done |= {e.index for e in group}
                yield group


def _holders(tree: Tree, typed: SecretField) -> Iterator[list[Element]]:
    """The field in this tree, together with its row if it is a code box."""
    for element in tree.content:
        if typed.matches(element) and not element.password and element.value:
            if element.box.width <= _WIDEST_BOX:
                row = (e for e in tree.content if e.cls == element.cls and e.box.top == element.box.top)
                yield [e for e in row if e.value]
            elif element.id or element.focused:  # Without an id, any other field looks the same.
                yield [element]


def _says_nothing_at(tree: Tree, box: Box) -> bool:
    """Whether the tree has no words for this place, as for a web view or a canvas."""
    return not any(e.names and e.box.share < 0.5 and e.box.contains(*box.centre) for e in tree.content)
