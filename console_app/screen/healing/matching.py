"""Looks for a recorded target on a changed screen. A wrong tap is far worse than a refusal."""

from dataclasses import dataclass, field, replace

from PIL import Image

from console_app.screen.healing.controls import (
    Control,
    ControlIndex,
    Landmarks,
    Traits,
    landmarks,
    words_beside,
)
from console_app.screen.healing.evidence import Evidence, match_reason, state_change, veto, weigh
from console_app.screen.healing.fingerprint import Fingerprint
from console_app.screen.healing.patches import (
    GreyScreen,
    PatchMatch,
    is_dimmed,
    is_flat,
    resemblance,
    sightings,
)
from console_app.screen.healing.words import opposed, plain, renumbered
from console_app.screen.same_screen import same_landmarks, same_thumbnail
from tapdeck_agents.actions import SCALE, Point, on_screen
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.screen import Screen

MOST_CANDIDATES = 5
_SAME_SHAPE = 0.88
ANOTHER_SCREEN = tr_noop("this is another screen")
COVERED = tr_noop("the target is covered by something else")


@dataclass(frozen=True)
class Candidate:
    """A control or a place that may be the recorded target, and how alike it is."""

    point: Point
    box: Box
    #: None for a place found by its pixels with nothing of a tree there.
    element: Element | None
    name: str
    #: From 0 to 1. It ranks the candidates of one search, and is not a probability.
    score: float


@dataclass(frozen=True)
class Healing:
    """The answer to a search for a recorded target: what was found, why, and what else came close."""

    found: Candidate | None
    #: A lower-case clause: why it was accepted, or why nothing was.
    reason: str
    #: The best few, also after a refusal. What was found comes first.
    candidates: list[Candidate] = field(default_factory=list)
    #: A lower-case clause, if what was found is not in its recorded state. Then only a person may use it.
    state_change: str = ""


def heal_by_pixels(recorded: Fingerprint, canvas: GreyScreen, index: ControlIndex | None) -> Healing:
    patch = recorded.picture()
    if is_flat(patch):
        return Healing(None, tr("the target's picture is too plain to look for"))
    seen = sightings(patch, canvas.original, recorded.size)
    alike = recorded.patch_repeats or sum(s.is_rival for s in seen) > 1
    if alike and recorded.beside and index and index.tree.words:
        seen, recorded = _in_its_row(recorded, canvas, index), replace(recorded, patch_repeats=False)
    if index and index.tree.words and not alike and not any(s.is_same for s in seen):
        seen = _redrawn(recorded, canvas) or seen
    seen.sort(key=lambda s: not s.is_same)
    candidates = [_pixel_candidate(recorded, s, index) for s in seen]
    if refusal := _refusal_by_pixels(recorded, seen, canvas, index):
        return Healing(None, refusal, candidates)
    if index and (control := index.at(*candidates[0].point)) and control.covered:
        return Healing(None, tr(COVERED), candidates)
    return Healing(candidates[0], tr("same picture"), candidates)


def _in_its_row(recorded: Fingerprint, canvas: GreyScreen, index: ControlIndex) -> list[PatchMatch]:
    """The look-alikes on the line of the words that stood beside it, if the screen has those once."""
    rows = [e.box for e in index.tree.words if plain(e.text) == plain(recorded.beside) and not e.doubtful]
    if len(rows) != 1:
        return []
    band = Box(0, rows[0].top - rows[0].height, SCALE, rows[0].bottom + 2 * rows[0].height)
    seen = sightings(recorded.picture(), canvas.only(band), recorded.size)
    return [s for s in seen if plain(words_beside(index.tree, s.box)) == plain(recorded.beside)]


def _redrawn(recorded: Fingerprint, canvas: GreyScreen) -> list[PatchMatch]:
    """The icon at its old place, if that is the same shape in another colour or weight."""
    now = canvas.around(recorded.patch_box.centre)
    score = 0 if is_flat(now.picture) else resemblance(recorded.picture(), now.picture)
    return [PatchMatch(now.area, 1, 0, recorded.picture())] if score >= _SAME_SHAPE else []


def _refusal_by_pixels(
    recorded: Fingerprint, seen: list[PatchMatch], canvas: GreyScreen, index: ControlIndex | None
) -> str:
    same = [s for s in seen if s.is_same]
    if same and is_dimmed(recorded.picture(), same[0].picture):
        return tr(COVERED)
    if recorded.screen and index:
        if not same_landmarks(recorded.screen, landmarks(index), None):
            return tr(ANOTHER_SCREEN)
    elif not same_thumbnail(recorded.overview(), canvas.thumbnail()):
        return tr(ANOTHER_SCREEN)
    if not same:
        return tr("nothing on the screen looks like the target")
    if sum(s.is_rival for s in seen) > 1:
        return tr("two places look about equally like the target")
    if recorded.patch_repeats:
        return tr("the target looked like others on its screen, and pixels cannot tell which one this is")
    return ""


def _pixel_candidate(recorded: Fingerprint, seen: PatchMatch, index: ControlIndex | None) -> Candidate:
    old, new = recorded.patch_box, seen.box
    # A tap on the blank end of a row goes to its words, since the row may now be shorter.
    x, y = recorded.point if old.contains(*recorded.point) else old.centre
    point = (
        on_screen(new.left + (x - old.left) / old.width * new.width),
        on_screen(new.top + (y - old.top) / old.height * new.height),
    )
    if control := index.at(*point) if index else None:
        return Candidate(point, control.element.box, control.element, control.traits.name, seen.score)
    return Candidate(point, new, None, tr("the picture at ({x}, {y})", x=point[0], y=point[1]), seen.score)


__all__ = ["Candidate", "Healing", "heal"]

_LEAST_SCORE = 0.25
#: The best must lead every other possible control by this much.
_LEAD = 0.1
#: A dialog makes any screen another, so above this score a covered control is the better explanation.
_LIKELY = 0.5
#: Words that were read as surely as this are not the recorded ones, misread.
_SURE = 0.9


@dataclass(frozen=True)
class _Fit:
    control: Control
    evidence: Evidence
    ground: str
    objection: str
    covered: bool


def heal(fingerprint: Fingerprint, screen: Screen) -> Healing:
    canvas = GreyScreen(screen)
    index = ControlIndex(screen.tree) if screen.tree else None
    if index and fingerprint.element and fingerprint.screen:
        healing = _by_tree(fingerprint, fingerprint.element, fingerprint.screen, canvas, index)
        # The same words may be read in another way.
        if not (healing.found or fingerprint.element.cls) and healing.reason != tr(ANOTHER_SCREEN):
            by_pixels = heal_by_pixels(fingerprint, canvas, index)
            if by_pixels.found and not _says_otherwise(by_pixels.found.element, fingerprint.element.label):
                healing = by_pixels
    else:
        healing = heal_by_pixels(fingerprint, canvas, index)
    if fingerprint.app and screen.app and fingerprint.app != screen.app:
        return Healing(None, tr("this is another app, {app}", app=screen.app), healing.candidates)
    return healing


def _says_otherwise(found: Element | None, label: str) -> bool:
    """Two labels that differ in a digit or a few letters make nearly the same picture."""
    if found is None or not found.text or not label:
        return False
    if renumbered(label, found.text) or opposed(label, found.text):
        return True
    short, long = sorted((plain(label), plain(found.text)), key=len)
    return found.confidence >= _SURE and not found.is_stray and short not in long


def _by_tree(
    recorded: Fingerprint, then: Traits, marks: Landmarks, canvas: GreyScreen, index: ControlIndex
) -> Healing:
    patch = recorded.picture()
    fits = [_fit(recorded, then, marks, patch, control, canvas) for control in index.controls]
    fits.sort(key=lambda fit: -fit.evidence.score)
    possible = [f for f in fits if f.ground and not f.objection and f.evidence.score >= _LEAST_SCORE]
    if not then.passive and any(not f.control.traits.passive for f in possible):
        # The rest are captions and titles that repeat a button's words.
        possible = [f for f in possible if not f.control.traits.passive]
    refusal = _refusal(then, fits, possible, same_landmarks(marks, landmarks(index), then))
    if not refusal:
        fits.sort(key=lambda fit: fit is not possible[0])
    candidates = [_candidate(recorded, fit, index) for fit in fits[:MOST_CANDIDATES]]
    if not refusal and not _lands(candidates[0].point, possible[0].control, index):
        refusal = tr(COVERED)
    if refusal:
        return Healing(None, refusal, candidates)
    return Healing(
        candidates[0], possible[0].ground, candidates, state_change(then, possible[0].control.traits)
    )


def _fit(
    recorded: Fingerprint,
    then: Traits,
    marks: Landmarks,
    patch: Image.Image,
    control: Control,
    canvas: GreyScreen,
) -> _Fit:
    seen = canvas.within(control.face.box).picture
    look = None if is_flat(patch) else resemblance(patch, seen)
    evidence = weigh(recorded, then, control.traits, control.element.box, look)
    basis = match_reason(then, control.traits, evidence, marks)
    worth_explaining = basis or evidence.score >= _LEAST_SCORE
    covered = control.covered or is_dimmed(patch, seen)
    against = veto(then, control.traits, marks) if worth_explaining else ""
    return _Fit(control, evidence, basis, against, covered)


def _refusal(then: Traits, fits: list[_Fit], possible: list[_Fit], same_screen: bool) -> str:
    if possible and possible[0].covered and (same_screen or possible[0].evidence.score > _LIKELY):
        return tr(COVERED)
    if not same_screen:
        return tr(ANOTHER_SCREEN)
    if not possible:
        return (fits[0].objection if fits else "") or tr("nothing on the screen is enough like the target")
    best = possible[0]
    rivals = (f for f in possible if f.control.face is not best.control.face and not f.covered)
    if any(best.evidence.score - rival.evidence.score < _LEAD for rival in rivals):
        return tr("two elements fit about equally")
    # Checked last, so that a worse match cannot stand in for the right control in the wrong state.
    disabled = then.enabled is not False and not best.control.traits.enabled
    return tr("{name} is disabled", name=quoted(best.control.traits.name)) if disabled else ""


def _candidate(recorded: Fingerprint, fit: _Fit, index: ControlIndex) -> Candidate:
    control = fit.control
    points = _aims(recorded, control)
    point = next((p for p in points if _lands(p, control, index)), points[0])
    score = round(fit.evidence.score, 3)
    return Candidate(point, control.element.box, control.element, control.traits.name, score)


def _aims(recorded: Fingerprint, control: Control) -> list[Point]:
    """Where to tap it, best first."""
    old, new = recorded.box, control.element.box
    spots = [(0.5, 0.5), (0.2, 0.5), (0.8, 0.5), (0.5, 0.2), (0.5, 0.8)]
    if recorded.element and recorded.element.cls == control.traits.cls and old.contains(*recorded.point):
        # The same place within it matters for a slider, or a link in a sentence.
        x, y = recorded.point
        spots.insert(0, ((x - old.left) / old.width, (y - old.top) / old.height))
    return [(on_screen(new.left + a * new.width), on_screen(new.top + b * new.height)) for a, b in spots]


def _lands(point: Point, control: Control, index: ControlIndex) -> bool:
    """No other control, such as a switch in its row or a floating button, would take the tap."""
    hit = index.at(*point)
    return hit is not None and hit.face is control.face
