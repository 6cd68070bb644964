"""Measures how alike a control is to the recorded one, signal by signal."""

import math
from dataclasses import dataclass

from console_app.cases.healing.fingerprint import Fingerprint
from console_app.cases.healing.traits import Traits
from console_app.cases.healing.wording import id_words, lasting, plain, similarity
from tapdeck_agents.elements import Box

_WEIGHTS = {"label": 3, "id": 3, "neighbours": 2, "look": 1, "role": 1, "place": 1}
#: At this distance the old place counts for nothing.
_FAR = 300


@dataclass(frozen=True)
class Evidence:
    """Each runs from 0 to 1, or is None where the recording has nothing to compare."""

    label: float | None
    id: float | None
    neighbours: float
    look: float | None
    role: float
    place: float
    #: Nothing else on the recorded screen looked like the target.
    look_is_own: bool

    @property
    def score(self) -> float:
        known = [(w, value) for name, w in _WEIGHTS.items() if (value := getattr(self, name)) is not None]
        return float(sum(w * value for w, value in known) / sum(w for w, _ in known))


def weigh(recorded: Fingerprint, then: Traits, now: Traits, box: Box, look: float | None) -> Evidence:
    labels = [similarity(a, b) for a in then.names for b in now.names]
    # Unrelated pictures correlate up to about a half.
    look = None if look is None else max(0.0, 2 * look - 1)
    return Evidence(
        label=max(labels, default=0.0) if then.names else None,
        id=_id(then, now) if then.id else None,
        neighbours=_neighbours(then, now),
        look=look,
        role=(same_role(then, now) + (then.cls == now.cls)) / 2,
        place=max(0.0, 1 - math.dist(recorded.box.centre, box.centre) / _FAR),
        look_is_own=not recorded.patch_repeats,
    )


def same_role(then: Traits, now: Traits) -> bool:
    # Whether a row is marked clickable varies with the toolkit.
    return then.role == now.role or {then.role, now.role} == {"text", "button"}


def same_label(then: Traits, now: Traits) -> bool:
    """A description shared by two controls with different words on them does not make them one."""
    return bool(then.label and now.label) and (
        plain(then.label) in map(plain, now.names) or plain(now.label) in map(plain, then.names)
    )


def between_the_same(then: Traits, now: Traits) -> bool:
    return (lasting(then.before), lasting(then.after)) == (lasting(now.before), lasting(now.after))


def _id(then: Traits, now: Traits) -> float:
    return 1.0 if then.id == now.id else min(0.9, similarity(id_words(then.id), id_words(now.id)))


def _neighbours(then: Traits, now: Traits) -> float:
    signs = [similarity(then.before, now.before) if then.before else not now.before]
    signs.append(similarity(then.after, now.after) if then.after else not now.after)
    if then.holder:
        signs.append(then.holder == now.holder)
    if then.row:
        signs.append(len(set(map(plain, then.row)) & set(map(plain, now.row))) / len(then.row))
    return sum(signs) / len(signs)
