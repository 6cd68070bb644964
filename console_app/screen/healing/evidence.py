"""Measures how alike a control is to the recorded one, and says when it may count as that one."""

import math
from dataclasses import dataclass

from console_app.screen.healing import words
from console_app.screen.healing.controls import Landmarks, Traits
from console_app.screen.healing.fingerprint import Fingerprint
from console_app.screen.healing.words import id_words, lasting, plain, similarity
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr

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


_ALIKE = 0.5
_REWORDED = 0.7
_SAME_LOOK = 0.8
_IDENTICAL = 0.9
_SAME_PLACE = 0.9


def veto(then: Traits, now: Traits, screen: Landmarks) -> str:
    """Why this is another control however well it scores, or ""."""
    if (then.role == "field") != (now.role == "field") and "text" not in (then.role, now.role):
        return tr("{name} is another kind of control", name=quoted(now.name))
    if then.label and now.label and not same_label(then, now):
        if words.opposed(then.label, now.label):
            return tr(
                "{now} does something other than {then}", now=quoted(now.label), then=quoted(then.label)
            )
        if plain(now.label) in map(plain, screen.labels):
            return tr("{name} was already there as another control", name=quoted(now.label))
        if words.renumbered(then.label, now.label) and (
            words.numbered(then.label) or (_repeats(then, now) and not _own_id(then, now))
        ):
            return tr("{now} is another item than {then}", now=quoted(now.label), then=quoted(then.label))
    if (
        then.passive != now.passive
        and plain(now.label) in map(plain, screen.labels)
        and not _own_id(then, now)
    ):
        return tr("{name} was already there as another control", name=quoted(now.name))
    if not (same_label(then, now) and then.same_label == 1) and then.id != now.id:
        if now.id in screen.ids or (not then.label and plain(now.label) in map(plain, screen.labels)):
            return tr("{name} was already there as another control", name=quoted(now.name))
        a, b = id_words(then.id), id_words(now.id)
        if words.opposed(a, b) or words.renumbered(a, b):
            return tr("{now} does something other than {then}", now=quoted(now.id), then=quoted(then.id))
    if _known_by_row(then, now) and not _same_row(then, now, screen):
        return tr("no {name} is beside {neighbours}", name=quoted(then.name), neighbours=quoted(then.row[0]))
    if _on_another_card(then, now):
        return tr(
            "{name} now belongs to {now}, not to {then}",
            name=quoted(now.name),
            now=quoted(now.card[0]),
            then=quoted(_card(then)[0]),
        )
    return ""


def state_change(then: Traits, now: Traits) -> str:
    """Why a tap on the same control might not do what it did, or ""."""
    name = quoted(now.name)
    if then.enabled is False and now.enabled:
        return tr("{name} was disabled, and is enabled", name=name)
    if then.enabled is None and now.checked is not None:
        return tr("the companion does not say whether {name} was on or off", name=name)
    if then.checked is not None and now.checked is None:
        return tr("{name} no longer shows whether it is on", name=name)
    if now.checked is not None and now.checked != bool(then.checked):
        return (
            tr("{name} is already on", name=name) if now.checked else tr("{name} is already off", name=name)
        )
    return ""


def match_reason(then: Traits, now: Traits, evidence: Evidence, screen: Landmarks) -> str:
    """What makes this the recorded control, or "" if nothing does."""
    looks_same = (evidence.look or 0) >= _SAME_LOOK
    if same_label(then, now):
        if then.same_label == 1 or (then.id and then.id == now.id and then.twins == 1):
            return tr("same label and id") if then.id and then.id == now.id else tr("same label")
        return _among_equals(then, now, evidence, screen)
    if not same_role(then, now):
        return (
            tr("same id and similar label") if _own_id(then, now) and (evidence.label or 0) >= _ALIKE else ""
        )
    if then.label and now.label:
        return _renamed(then, now, evidence)
    if _own_id(then, now) and (id_words(then.id) or looks_same or evidence.neighbours >= _ALIKE):
        return tr("same id")
    if (evidence.id or 0) > _ALIKE and then.same_id == now.same_id == 1 and evidence.neighbours >= _ALIKE:
        return tr("similar id and neighbours")
    if then.twins > 1:
        return _among_equals(then, now, evidence, screen)
    if _same_picture(evidence):
        return tr("same picture")
    unnamed = not then.label and (not then.id or not now.id or then.id == now.id)
    in_place = evidence.neighbours >= (_ALIKE if evidence.place >= _SAME_PLACE else 1)
    if unnamed and evidence.role == 1 and in_place:
        return tr("same kind, place and neighbours")
    return ""


def _renamed(then: Traits, now: Traits, evidence: Evidence) -> str:
    alike = (evidence.label or 0) >= _ALIKE
    extended = alike and words.extends(then.label, now.label)
    job = id_words(then.id)
    if _own_id(then, now):
        # The only row of a list has an id to itself too, and its label is data.
        datum = then.in_list and not then.cls.endswith("Button") and not words.similarity(job, then.label)
        # "button1" names a slot, not a job.
        if not datum and (alike or any(map(str.isalpha, job))):
            return tr("same id, new label")
    own_ids = bool(then.id) and then.id != now.id and then.same_id == now.same_id == 1
    if own_ids and (evidence.id or 0) >= _ALIKE:
        # "Send to bank" and "Send to card" are alike in label and in id, but a word is swapped in both.
        return tr("similar id, new label") if extended or words.extends(job, id_words(now.id)) else ""
    if words.counted(then.label, now.label):
        return tr("same label, with a count")
    if not then.cls and lasting(then.label) == lasting(now.label) and any(map(str.isalpha, then.label)):
        return tr("same words, with other figures")  # In a picture, a name and its price run together.
    if _repeats(then, now):
        # Among items, "Green tea" is not a new name for "Tea" or for "Black tea".
        grown = alike and words.continues(then.label, now.label) and evidence.neighbours >= _ALIKE
        return tr("same neighbours, similar label") if grown else ""
    if extended:
        return tr("similar label")
    # Words from a picture have no class, so nothing but they themselves says what the control is.
    in_its_place = between_the_same(then, now) and evidence.role == 1 and bool(then.cls)
    return tr("same neighbours, similar label") if alike and in_its_place else ""


def _among_equals(then: Traits, now: Traits, evidence: Evidence, screen: Landmarks) -> str:
    """The recorded screen had others with this name, or with none."""
    same_kind = then.id == now.id and then.cls == now.cls
    looks_same = (evidence.look or 0) >= _SAME_LOOK
    if then.row_is_own and then.row and _same_row(then, now, screen) and (then.label or same_kind):
        return tr("same kind of control in the same row")
    in_step = same_kind and (then.twins, then.ordinal) == (now.twins, now.ordinal)
    unscrolled = not then.scrolls or (bool(then.row) and then.row == now.row)
    if in_step and evidence.neighbours >= _ALIKE and (looks_same or unscrolled):
        return tr("same place among its equals")
    return tr("same picture") if not then.label and _same_picture(evidence) else ""


def _same_picture(evidence: Evidence) -> bool:
    """The icons of one set resemble each other, so one that has moved must be all but identical."""
    needed = _SAME_LOOK if evidence.place >= _SAME_PLACE else _IDENTICAL
    return evidence.look_is_own and (evidence.look or 0) >= needed


def _own_id(then: Traits, now: Traits) -> bool:
    return bool(then.id) and then.id == now.id and then.same_id == now.same_id == 1


def _repeats(then: Traits, now: Traits) -> bool:
    return then.in_list or now.in_list or (bool(then.id) and then.same_id > 1)


def _known_by_row(then: Traits, now: Traits) -> bool:
    """One "Add" among several, or in a list that now happens to show only one."""
    if not then.row:
        return False
    if then.twins > 1:
        return then.row_is_own
    # A long label under a new id and in a new holder has moved. It is not another row's.
    generic = then.id == now.id or then.holder == now.holder or len(words.words(then.label)) <= 2
    return generic and bool(now.row) and then.scrolls and now.scrolls and not then.heads_row


def _card(traits: Traits) -> tuple[str, ...]:
    """A fingerprint of version 1 has only the row to go by."""
    return traits.row if traits.enabled is None and not (traits.passive or traits.heads_row) else traits.card


def _on_another_card(then: Traits, now: Traits) -> bool:
    """Whether most of the words that said what the button was about have given way to others."""
    old, new = ([name for name in _card(one) if sum(map(str.isalpha, name)) > 1] for one in (then, now))
    if not old or not new or then.role == "field":
        return False
    # A long label says by itself what it does, unless each one stands under a sentence of its own.
    sentences = all(any(len(words.words(name)) > 2 for name in card) for card in (old, new))
    if len(words.words(then.label)) > 2 and then.holder != now.holder and not sentences:
        return False

    def kept(name: str) -> bool:
        return any(
            words.similarity(name, other) >= _REWORDED
            and not words.opposed(name, other)
            and not (words.numbered(name) and words.renumbered(name, other))
            for other in new
        )

    return 2 * sum(len(name) for name in old if kept(name)) < sum(map(len, old))


def _same_row(then: Traits, now: Traits, screen: Landmarks) -> bool:
    wanted, known = then.row[0], set(map(plain, screen.labels))
    return any(
        plain(name) == plain(wanted)
        or (plain(name) not in known and words.continues(wanted, name) and not words.opposed(wanted, name))
        for name in now.row
    )
