"""Chooses the selector that best names an element: the most lasting one that matches it alone."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from console_app.screen.patterns import PART, escaped
from console_app.screen.selectors import select
from tapdeck_agents.actions import Point, on_screen
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.read_text import carries_on, stands_alone
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

WrittenSelector = dict[str, Any]

_LONGEST_TEXT = 60
_SURE = 0.8
#: Where a tap lands in these changes what it does.
_POSITIONAL = ("SeekBar", "RatingBar", "Slider", "WebView", "SurfaceView", "TextureView", "MapView")
WHOLE_PLACEHOLDER = re.compile(rf"(\$\{{\w+{PART}\}})")


def for_tap(tree: Tree | None, point: Point) -> WrittenSelector:
    """A point only as a last resort. Secrets in the tree stay as names; see `written`."""
    element = tree.at(*point) if tree else None
    if (
        tree is None
        or element is None
        or element.is_stray
        or (element.by_sight and not stands_alone(tree, element))
    ):
        return {"point": percent(point)}

    def lands(found: Element) -> bool:
        hit = tree.at(*spot) if (spot := tree.exposed_point(found)) else None
        return hit is not None and (hit is element or (not hit.actionable and hit in tree.family(element)))

    for selector, found in _unique(tree, element):
        if element.cls.endswith(_POSITIONAL) and found is element:
            return selector | {"point": percent(within(element.box, point))}
        if lands(found):
            return selector
    return {"point": percent(point)}


def for_check(tree: Tree, element: Element) -> WrittenSelector | None:
    """Its words are what is checked, so they are always part of it, and it need not be the only match."""
    if element.doubtful or (element.by_sight and carries_on(tree, element)):
        return None
    words = element.value if element.value.strip() else as_shown(next(iter(element.names), ""), [element])
    own: WrittenSelector = {"text": text_pattern(words)} if words and not element.password else {}
    if element.id and (not own or len(select(own, tree)) > 1):
        own = {"id": _id(element)} | own
    if element.checkable:
        return _for_state(tree, element, own)
    return own or next((selector for selector, _ in _unique(tree, element)), None)


def check_selectors(tree: Tree, element: Element) -> Iterator[WrittenSelector]:
    """Checks of its words or its state, from the plainest to those that also say where it is."""
    if (plain := for_check(tree, element)) is None:
        return
    own = [plain, {"id": _id(element)} | plain] if element.id else [plain]
    choices = own if element.checkable or element.by_sight else (*own, *_rows(tree, element, own[-1:]))
    yield from (selector for selector in choices if element in select(selector, tree))


def _for_state(tree: Tree, element: Element, own: WrittenSelector) -> WrittenSelector | None:
    """A check that fails once this switch is flipped, even if all the others are as it was."""
    others = (
        replace(e, checked=element.checked != (e is element)) if e.checkable else e for e in tree.elements
    )
    flipped = replace(tree, elements=tuple(others))
    alone = own | {"checked": element.checked}
    names = [_by_name(name, tree.content) for name in tree.context(element)[:2]]
    beside = [alone | {side: words} for words in names for side in ("rightOf", "leftOf")]
    choices = ([alone] if own else []) + list(_rows(tree, element, [alone, *beside]))
    return next((s for s in choices if element in select(s, tree) and not select(s, flipped)), None)


def check_target(tree: Tree, point: Point) -> Target | None:
    """The smallest thing there that has words or a state, else whatever a tap would reach."""
    seen = (e for e, cover in tree.stack(*point) if cover is None or cover.kind == "transparent")
    told = (e for e in seen if e.names or e.checkable or e.editable)
    element = next(told, None) or tree.at(*point) or next(iter(tree.under(*point)), None)
    return Target.of(tree, element) if element else None


def percent(point: Point) -> str:
    """Maestro takes whole numbers only."""
    return f"{round(point[0] / 10)}%,{round(point[1] / 10)}%"


def within(box: Box, point: Point) -> Point:
    return on_screen(1000 * (point[0] - box.left) / box.width), on_screen(
        1000 * (point[1] - box.top) / box.height
    )


def as_shown(name: str, elements: Iterable[Element]) -> str:
    """A name has its spaces evened out, but a selector must have them as the screen does."""
    texts = (text for e in elements for text in (e.text, e.description, e.hint))
    return next((text for text in texts if name and " ".join(text.split()) == name), name)


def _unique(tree: Tree, element: Element) -> Iterator[tuple[WrittenSelector, Element]]:
    """Selectors that match one part of the element and nothing else, best first."""
    family = {e.index for e in tree.family(element)}
    own = list(_own(tree, element))
    by_side = (
        selector | {side: _by_name(name, tree.content)}
        for selector in own
        for name in tree.context(element)[:2]
        for side in ("below", "rightOf", "above", "leftOf")
    )
    by_index = (s | {"index": n} for s in own for n in range(min(50, len(select(s, tree)))))
    # A picture has no views for rows, and the next reading may miss one of the equals that an index counts.
    if element.by_sight:
        choices = (*own, *by_side, *_by_neighbours(tree, element, own))
    else:
        choices = (*own, *_rows(tree, element, own), *by_side, *by_index)
    for selector in choices:
        found = select(selector, tree)
        if len(found) == 1 and found[0].index in family:
            yield selector, found[0]


def _by_neighbours(tree: Tree, word: Element, own: list[WrittenSelector]) -> Iterator[WrittenSelector]:
    """Between the nearest words above and below it that the screen has only once."""
    texts = Counter(e.text for e in tree.words)
    marks = [e for e in tree.words if texts[e.text] == 1 and len(e.text) > 1 and e.confidence > _SURE]
    marks = [e for e in marks if e.layer == "app" and not any(map(str.isdigit, e.text))]
    over = [{"below": _by_name(e.text, [e])} for e in marks if e.box.bottom < word.box.centre[1]][-1:]
    under = [{"above": _by_name(e.text, [e])} for e in marks if e.box.top > word.box.centre[1]][:1]
    both = [one | other for one in over for other in under]
    yield from (selector | sides for selector in own for sides in (*over, *under, *both))


def _rows(tree: Tree, element: Element, own: list[WrittenSelector]) -> Iterator[WrittenSelector]:
    """One of many equal buttons is known by the words in its row."""
    for name in tree.context(element)[:2]:
        words = _by_name(name, tree.content)
        for holder in tree.ancestors(element):
            if named := [e for e in tree.family(holder) if name in e.names and e is not holder]:
                depth = min(list(tree.ancestors(e)).index(holder) for e in named)
                row: WrittenSelector = {"containsChild": words}
                for _ in range(depth):
                    row = {"containsChild": row}
                if depth and holder.id:
                    row = {"id": _id(holder), "containsDescendants": [words]}
                yield from (selector | {"childOf": row} for selector in own)
                break


def _own(tree: Tree, element: Element) -> Iterator[WrittenSelector]:
    label = (element.hint or element.description or "") if element.editable else tree.label(element)
    named = next((e for e in tree.family(element) if label in e.names), element)
    text = [_by_name(label, [named])] if label else []
    ids = [{"id": _id(e)} for e in dict.fromkeys((element, named)) if e.id]
    # In a list an id names a kind of row, and Android's own ids name a place in any dialog.
    generic = element.id.startswith("android:") or any(
        holder.scrollable and "ScrollView" not in holder.cls for holder in tree.ancestors(element)
    )
    yield from (*text, *ids) if (generic or not element.id) and not element.editable else (*ids, *text)
    if text and named.id:
        yield {"id": _id(named)} | text[0]
    if element.editable and element.text and not label and not element.password:
        yield {"text": text_pattern(element.text)}


def _id(element: Element) -> str:
    return escaped(element.id.rpartition("/")[2])


def _by_name(name: str, elements: Iterable[Element]) -> WrittenSelector:
    """The start of a long name is enough to know an element by, though not to check it."""
    text = as_shown(name, elements)
    start = text[:_LONGEST_TEXT] if "${" not in text else text
    return {"text": text_pattern(start) + (".*" if start != text else "")}


def text_pattern(text: str) -> str:
    return "".join(p if WHOLE_PLACEHOLDER.fullmatch(p) else escaped(p) for p in WHOLE_PLACEHOLDER.split(text))
