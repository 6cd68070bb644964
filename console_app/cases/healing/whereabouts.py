"""Says whether this is still the screen a target was recorded on, though redesigned."""

import math
from collections.abc import Iterable

import numpy as np
from PIL import Image

from console_app.cases.healing.patches import THUMBNAIL, pixels
from console_app.cases.healing.traits import Landmarks, Traits
from console_app.cases.healing.wording import extends, lasting, numbered, opposed, renumbered

#: The share of labels and ids needed when the title agrees or there is none, and of words when it changed.
_ENOUGH = 0.25
_ENOUGH_RETITLED = 0.6
#: Pages built from one layout share all their ids, so labels count double.
_LABELS, _IDS = 2, 1
#: With no tree, the share of the thumbnail that must have kept its shade.
_ENOUGH_PICTURE = 0.7
_SAME_SHADE = 24
_DRAWN = 6
_ENOUGH_DRAWN = 0.5


def same_screen(then: Landmarks, now: Landmarks, target: Traits | None) -> bool:
    # The target's own name is no evidence: every dialog has an "OK".
    own = {lasting(name) for name in target.names} if target else set()
    if _switched(then.tab, now.tab, then, now):
        return False
    if then.title and now.title and not _same_title(then.title, now.title):
        if _contrary(then.title, now.title) or _switched(then.title, now.title, then, now):
            return False
        # Ids and toolbar icons are the same on all of an app's pages, so only the words on it can speak.
        return (_shared(_lasting(then.texts) - own, _lasting(now.texts) - own) or 0) >= _ENOUGH_RETITLED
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


def _same_title(then: str, now: str) -> bool:
    return not _contrary(then, now) and (lasting(then) == lasting(now) or extends(then, now))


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
