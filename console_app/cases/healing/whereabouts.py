"""Says whether this is still the screen a target was recorded on, though redesigned."""

import math
from collections.abc import Iterable

import numpy as np
from PIL import Image

from console_app.cases.healing.patches import THUMBNAIL, pixels
from console_app.cases.healing.traits import Landmarks, Traits
from console_app.cases.healing.wording import extends, lasting, numbered, opposed, renumbered

#: The likeness needed when the title agrees or there is none, and when it has changed.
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
    labels = _shared(set(map(lasting, then.labels)) - own, set(map(lasting, now.labels)) - own)
    ids = _shared(then.ids, set(now.ids) - {target.id if target else ""}) if then.ids else None
    parts = [(weight, share) for weight, share in ((_LABELS, labels), (_IDS, ids)) if share is not None]
    if not parts:
        return True
    likeness = sum(weight * share for weight, share in parts) / sum(weight for weight, _ in parts)
    if not then.title or not now.title or _same_title(then.title, now.title):
        return likeness >= _ENOUGH
    if opposed(then.title, now.title) or (numbered(then.title) and renumbered(then.title, now.title)):
        return False
    return likeness >= _ENOUGH_RETITLED


def same_picture(then: Image.Image, now: Image.Image) -> bool:
    a, b = pixels(then.resize(THUMBNAIL)), pixels(now)
    if (np.abs(a - b) <= _SAME_SHADE).mean() < _ENOUGH_PICTURE:
        return False
    # Most pages are mostly white, so also ask whether something is drawn in the same places.
    drawn_a, drawn_b = (np.abs(shades - np.median(shades)) > _DRAWN for shades in (a, b))
    return bool((drawn_a & drawn_b).sum() >= _ENOUGH_DRAWN * (drawn_a | drawn_b).sum())


def _same_title(then: str, now: str) -> bool:
    if opposed(then, now) or (numbered(then) and renumbered(then, now)):
        return False
    return lasting(then) == lasting(now) or extends(then, now)


def _shared(then: Iterable[str], now: Iterable[str]) -> float | None:
    a, b = set(then), set(now)
    if not a and len(b) <= 1:
        return None
    return len(a & b) / math.sqrt(len(a) * len(b)) if a and b else 0.0
