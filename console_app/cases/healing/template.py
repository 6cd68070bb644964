"""Searches a screen for a small picture at several scales, by normalised cross-correlation."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter

from console_app.cases.healing.patches import SHORT_SIDE, Pixels, in_units, pixels, shrunk
from tapdeck_agents.elements import Box

#: How much larger things may be drawn, relative to the screen, than they were.
_ZOOMS = (0.7, 0.76, 0.83, 0.91, 1.0, 1.1, 1.2, 1.3, 1.42)
_FINE_ZOOMS = (1.0, 0.985, 1.015, 0.97, 1.03, 0.955, 1.045)
_PLACES = 4
_SLACK = 6
#: The side of the square in which two pictures may not differ much: about one letter.
_LETTER = 6
_SAME = 0.9
_WORST_FLAW = 0.15
#: Copies fall on the pixels differently, so it takes less to raise a doubt than to be accepted.
_RIVAL_FLAW = 0.25


@dataclass(frozen=True)
class Sighting:
    box: Box
    #: The correlation, up to 1.
    score: float
    #: The greatest difference in any letter-sized part, as a share of the picture's contrast.
    flaw: float
    picture: Image.Image

    @property
    def is_same(self) -> bool:
        return self.score >= _SAME and self.flaw <= _WORST_FLAW

    @property
    def is_rival(self) -> bool:
        return self.score >= _SAME and self.flaw <= _RIVAL_FLAW


def sightings(patch: Image.Image, screen: Image.Image, recorded_size: tuple[int, int]) -> list[Sighting]:
    """The few places in a grey screen that look most like the patch, best first."""
    unit = min(screen.size) / SHORT_SIDE
    # A tablet or a turned phone may draw things at their old size in pixels.
    steps = {zoom * unit for zoom in _ZOOMS} | {max(unit / 3, min(min(recorded_size) / SHORT_SIDE, unit * 3))}
    small, base = shrunk(patch, 0.5), shrunk(screen, min(1.0, 1 / unit))
    rough: list[tuple[float, float, float, float]] = []
    for step in steps:
        scale = 0.5 / step
        scores = _correlate(pixels(shrunk(base, scale * screen.width / base.width)), pixels(small))
        rough += [(score, x / scale, y / scale, step) for score, x, y in _peaks(scores, small.size)]
    places: list[tuple[float, float, float]] = []
    for _, x, y, step in sorted(rough, reverse=True):
        near = (
            abs(x - a) < step * patch.width / 2 and abs(y - b) < step * patch.height / 2 for a, b, _ in places
        )
        if len(places) < _PLACES and not any(near):
            places.append((x, y, step))
    found = (_closely(patch, screen, *place) for place in places)
    return sorted(filter(None, found), key=lambda s: -s.score)


def repeats(patch: Image.Image, screen: Image.Image) -> bool:
    """Whether the screen that the patch was cut from shows it twice. Both are at one scale."""
    wanted, scene = _soft(patch), _soft(screen)
    peaks = _peaks(_correlate(scene, wanted), patch.size)
    corners = ((score, round(x - patch.width / 2), round(y - patch.height / 2)) for score, x, y in peaks)
    copies = (
        score >= _SAME and _flaw(wanted, scene[y : y + patch.height, x : x + patch.width]) <= _RIVAL_FLAW
        for score, x, y in corners
    )
    return sum(copies) > 1


def _closely(patch: Image.Image, screen: Image.Image, x: float, y: float, rough: float) -> Sighting | None:
    """(x, y) is the patch's centre in the screen's pixels, and `rough` the size of one of its own."""
    wanted, best = _soft(patch), None
    for step in (rough * zoom for zoom in _FINE_ZOOMS):
        across, down = (patch.width / 2 + _SLACK) * step, (patch.height / 2 + _SLACK) * step
        # Keeping to the grid the patch was cut on makes an unchanged screen match exactly.
        left, top = (max(0, round(edge / step)) * step for edge in (x - across, y - down))
        width = int(min(2 * across, screen.width - left) / step + 0.01)
        height = int(min(2 * down, screen.height - top) / step + 0.01)
        if width < patch.width or height < patch.height:
            continue
        edges = left, top, min(screen.width, left + width * step), min(screen.height, top + height * step)
        part = screen.resize((width, height), Image.Resampling.BILINEAR, edges)
        for score, a, b in _peaks(_correlate(_soft(part), wanted), patch.size)[:1]:
            if best is None or score > best.score:
                a, b = round(a - patch.width / 2), round(b - patch.height / 2)
                seen = part.crop((a, b, a + patch.width, b + patch.height))
                a, b = left + a * step, top + b * step
                box = in_units((a, b, a + patch.width * step, b + patch.height * step), screen.size)
                best = Sighting(box, score, _flaw(wanted, _soft(seen)), seen)
    return best


def _correlate(scene: Pixels, patch: Pixels) -> Pixels:
    """The correlation for each place of the patch's top left corner."""
    high, wide = patch.shape
    if scene.shape[0] < high or scene.shape[1] < wide:
        return np.zeros((1, 1))
    patch = patch - patch.mean()
    # The transform is slow for sides with large prime factors.
    shape = tuple(-(-side // 32) * 32 for side in scene.shape)
    spectrum = np.fft.rfft2(scene, shape) * np.conj(np.fft.rfft2(patch, shape))
    spread = _sums(scene**2, high, wide) - _sums(scene, high, wide) ** 2 / patch.size
    products = np.fft.irfft2(spectrum, shape)[: spread.shape[0], : spread.shape[1]]
    # The floor keeps blank parts of the screen from dividing by nothing.
    scores: Pixels = products / np.sqrt(np.maximum(spread, patch.size) * max(1.0, (patch**2).sum()))
    return scores


def _sums(values: Pixels, high: int, wide: int) -> Pixels:
    total = np.zeros((values.shape[0] + 1, values.shape[1] + 1))
    total[1:, 1:] = values.cumsum(axis=0).cumsum(axis=1)
    sums: Pixels = total[high:, wide:] - total[:-high, wide:] - total[high:, :-wide] + total[:-high, :-wide]
    return sums


def _peaks(scores: Pixels, size: tuple[int, int]) -> list[tuple[float, float, float]]:
    """The best places apart from each other, as the score and the patch's centre."""
    peaks = []
    across, down = size[0] // 2 + 1, size[1] // 2 + 1
    for _ in range(3):
        y, x = divmod(int(scores.argmax()), scores.shape[1])
        if scores[y, x] < 0.5:
            break
        peaks.append((min(1.0, float(scores[y, x])), x + size[0] / 2, y + size[1] / 2))
        scores[max(0, y - down) : y + down, max(0, x - across) : x + across] = 0
    return peaks


def _soft(picture: Image.Image) -> Pixels:
    # Thin strokes seldom fall on the same pixels twice.
    return pixels(picture.filter(ImageFilter.GaussianBlur(0.7)))


def _flaw(wanted: Pixels, seen: Pixels) -> float:
    """Correlation barely notices one changed digit, so look at each part by itself."""
    fitted = (seen - seen.mean()) * wanted.std() / max(1.0, seen.std()) + wanted.mean()
    side = min(_LETTER, *wanted.shape)
    return float(_sums(np.abs(fitted - wanted), side, side).max() / side**2 / max(1.0, np.ptp(wanted)))
