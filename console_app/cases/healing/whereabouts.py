"""Says whether this is still the screen a target was recorded on, though redesigned."""

import math
from collections.abc import Iterable

import numpy as np
from PIL import Image

from console_app.cases.healing.patches import THUMBNAIL, pixels
from console_app.cases.healing.traits import Landmarks, Traits
from console_app.cases.healing.wording import (
    counted,
    extends,
    is_phrase,
    lasting,
    numbered,
    opposed,
    plain,
    renumbered,
)

#: The share of labels and ids needed when the title agrees or there is none, and of words when in doubt.
_ENOUGH = 0.25
_ENOUGH_RETITLED = 0.6
#: Pages built from one layout share all their ids, so labels count double.
_LABELS, _IDS = 2, 1
#: With no tree, the share of the thumbnail that must have kept its shade.
_ENOUGH_PICTURE = 0.7
_SAME_SHADE = 24
_DRAWN = 6
_ENOUGH_DRAWN = 0.5


def same_screen(then: Landmarks, now: Landmarks, target: Traits | None, found: Traits | None) -> bool:
    """`found` is the control that would be taken for `target`."""
    # The target's own name is no evidence: every dialog has an "OK".
    own = {lasting(name) for name in target.names} if target else set()
    if _switched(then.tab, now.tab, then, now):
        return False
    if then.title and now.title and not _same_title(then.title, now.title):
        if not _may_be_retitled(then, now):
            return False
        # Ids and toolbar icons are the same on all of an app's pages, so only the words on it can speak.
        return (_shared(_lasting(then.texts) - own, _lasting(now.texts) - own) or 0) >= _ENOUGH_RETITLED
    if target and found and _anchors(target, found, now):
        return True
    labels = _shared(_lasting(then.labels) - own, _lasting(now.labels) - own)
    ids = _shared(set(then.ids), set(now.ids) - {target.id if target else ""}) if then.ids else None
    parts = [(weight, share) for weight, share in ((_LABELS, labels), (_IDS, ids)) if share is not None]
    return sum(weight * share for weight, share in parts) >= _ENOUGH * sum(weight for weight, _ in parts)


def same_picture(then: Image.Image, now: Image.Image) -> bool:
    a, b = pixels(then.resize(THUMBNAIL)), pixels(now)
    if (np.abs(a - b) <= _SAME_SHADE).mean() < _ENOUGH_PICTURE:
        return False
    # Most pages are mostly white, so also ask whether something is drawn in the same places.
    drawn_a, drawn_b = (np.abs(shades - np.median(shades)) > _DRAWN for shades in (a, b))
    return bool((drawn_a & drawn_b).sum() >= _ENOUGH_DRAWN * (drawn_a | drawn_b).sum())


def _anchors(target: Traits, found: Traits, now: Landmarks) -> bool:
    """It kept its label, and a written phrase ties it to the old screen however much else has changed."""
    if plain(target.label) != plain(found.label) or not target.same_label == found.same_label == 1:
        return False
    ties = [(target.before, found.before), (target.after, found.after)]
    if target.id and target.id == found.id:
        ties.append((target.label, found.label))
    return any(old == new and is_phrase(new) and new in now.texts for old, new in ties)


def _may_be_retitled(then: Landmarks, now: Landmarks) -> bool:
    """Two products or two folders differ in little but the title, so a wholly new one means another page."""
    if _contrary(then.title, now.title) or _switched(then.title, now.title, then, now):
        return False
    # The title is only the first heading, and another may have come or gone above it.
    return extends(then.title, now.title) or then.title in now.texts or now.title in then.texts


def _same_title(then: str, now: str) -> bool:
    return not _contrary(then, now) and (lasting(then) == lasting(now) or counted(then, now))


def _contrary(then: str, now: str) -> bool:
    return opposed(then, now) or (numbered(then) and renumbered(then, now))


def _switched(old: str, new: str, then: Landmarks, now: Landmarks) -> bool:
    """Both screens offer both pages, and the other one is open."""
    if not old or not new or _same_title(old, new):
        return False
    return any(_same_title(old, name) for name in now.texts) and any(
        _same_title(name, new) for name in then.texts
    )


def _lasting(names: Iterable[str]) -> set[str]:
    return set(map(lasting, names))


def _shared(then: set[str], now: set[str]) -> float | None:
    """None where there is too little on either screen to say."""
    if not then and len(now) <= 1:
        return None
    return len(then & now) / math.sqrt(len(then) * len(now)) if then and now else 0.0
