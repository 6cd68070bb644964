"""Notes the words and ids by which a screen is known."""

import math
from collections.abc import Iterable

from console_app.cases.healing.naming import bare_id, takes_taps
from console_app.cases.healing.survey import Control, Survey, distinct
from console_app.cases.healing.traits import Landmarks
from tapdeck_agents.actions import Point
from tapdeck_agents.elements import Element

_MOST = 50
#: A title lies within this distance of the top of its window.
_TITLE_BAND = 130


def landmarks(survey: Survey, target: Control | None = None, near: Point | None = None) -> Landmarks:
    """All but the target's own. With `near`, a crowded screen gives only those nearest to it."""
    own = {e.index for e in survey.tree.family(target.element)} if target else set()
    others = [e for e in survey.shown if e.index not in own]
    if near:
        others.sort(key=lambda e: math.dist(e.box.centre, near))

    def kept(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(distinct(names)[: _MOST if near else None]))

    top = min((e.box.top for e in survey.shown), default=0)
    written = [e for e in survey.shown if _is_written(e) and any(map(str.isalpha, e.text))]
    titles = (e for e in written if e.box.top <= top + _TITLE_BAND and _may_be_title(e, survey))
    tabs = (e for e in written if _is_selected(e, survey))
    return Landmarks(
        title=next((survey.names[e.index] for e in titles), ""),
        tab=next((survey.names[e.index] for e in tabs), ""),
        texts=kept(survey.names[e.index] for e in others if _is_written(e)),
        descriptions=kept(survey.names[e.index] for e in others if not _is_written(e)),
        # The framework's own ids are on every screen.
        ids=kept(bare_id(e) for e in others if not e.id.startswith("android:")),
    )


def _is_written(element: Element) -> bool:
    return bool(element.text) and not element.editable


def _may_be_title(element: Element, survey: Survey) -> bool:
    """Not a tab or a menu item. An action bar's title is often part of its "up" button, though."""
    return "bar" in bare_id(element) or not any(map(takes_taps, (element, *survey.tree.ancestors(element))))


def _is_selected(element: Element, survey: Survey) -> bool:
    return element.selected or (element.parent is not None and survey.tree.elements[element.parent].selected)
