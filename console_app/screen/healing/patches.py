"""Cuts the small grey picture of a target out of a screen, and searches another screen for it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from tapdeck_agents.actions import SCALE, Point
from tapdeck_agents.elements import Box
from tapdeck_agents.screen import Screen

GreyPixels = NDArray[np.float64]

#: Every screen is shrunk until its shorter side is this long, which makes a pixel about one dp.
SHORT_SIDE = 360
LARGEST_PATCH = (160, 64)
#: Too coarse to read anything in.
THUMBNAIL = (12, 24)
_MARGIN = 6
#: A step in brightness that counts as something drawn.
_EDGE = 16
#: A scrim leaves at most this much of the light.
_DIMMED = 0.75


@dataclass(frozen=True)
class Patch:
    """A small grey picture that was cut from a screen."""

    picture: Image.Image
    #: Where on the screen it was cut.
    area: Box


class GreyScreen:
    """A screen in grey at the common scale, with whatever was typed into its fields painted out."""

    def __init__(self, screen: Screen) -> None:
        self.original = screen.picture.convert("L")
        for field in screen.tree.elements if screen.tree else ():
            if field.editable and field.value and field.box.share:
                edges = _in_pixels(field.box, self.original.size)
                ground = int(np.argmax(self.original.crop(edges).histogram()))
                ImageDraw.Draw(self.original).rectangle(edges, ground)
        self.picture = shrunk(self.original, SHORT_SIDE / min(self.original.size))
        self._ink = np.abs(np.diff(pixels(self.picture), axis=1, prepend=pixels(self.picture)[:, :1])) > _EDGE

    def thumbnail(self) -> Image.Image:
        return self.picture.resize(THUMBNAIL, Image.Resampling.BOX)

    def only(self, box: Box) -> Image.Image:
        """The original, blank outside the box."""
        edges, kept = (
            _in_pixels(box.intersection(Box(0, 0, SCALE, SCALE)), self.original.size),
            Image.new("L", self.original.size),
        )
        kept.paste(self.original.crop(edges), edges[:2])
        return kept

    def within(self, box: Box) -> Patch:
        """What is drawn in the box, without the blank around it."""
        left, top, right, bottom = _in_pixels(box, self.picture.size)
        # The box's own outline would hide where the words are.
        rows, columns = np.nonzero(self._ink[top + 2 : bottom - 2, left + 2 : max(0, right - 2)])
        if rows.size:
            left, right = left + 2 + int(columns.min()), left + 3 + int(columns.max())
            top, bottom = top + 2 + int(rows.min()), top + 3 + int(rows.max())
        return self._cut(left, top, right, bottom)

    def around(self, point: Point) -> Patch:
        """The word or icon at a point, for when no tree says where the target ends."""
        x, y, _, _ = _in_pixels(Box(*point, *point), self.picture.size)
        wide, high = (side // 2 - _MARGIN for side in LARGEST_PATCH)
        top, bottom = _run(self._ink[:, max(0, x - 24) : x + 24].any(axis=1), y, gap=4, reach=high)
        left, right = _run(self._ink[top:bottom].any(axis=0), x, gap=12, reach=wide)
        return self._cut(left, top, right, bottom)

    def _cut(self, left: int, top: int, right: int, bottom: int) -> Patch:
        width, height = self.picture.size
        left, top = max(0, left - _MARGIN), max(0, top - _MARGIN)
        right = min(width, right + _MARGIN, left + LARGEST_PATCH[0])
        bottom = min(height, bottom + _MARGIN, top + LARGEST_PATCH[1])
        edges = (left, top, right, bottom)
        return Patch(self.picture.crop(edges), in_units(edges, self.picture.size))


def pixels(picture: Image.Image) -> GreyPixels:
    return np.asarray(picture, dtype=np.float64)


def shrunk(picture: Image.Image, scale: float) -> Image.Image:
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.BILINEAR)


def in_units(edges: tuple[float, float, float, float], size: tuple[int, int]) -> Box:
    return Box(*(round(edge * SCALE / side, 2) for edge, side in zip(edges, size * 2, strict=True)))


def is_flat(picture: Image.Image) -> bool:
    """Blank, or only lines that run right across it, which fit anywhere along their length."""
    values = pixels(picture)
    return bool(min(values.std(axis=0).max(), values.std(axis=1).max()) < 8)


def resemblance(one: Image.Image, other: Image.Image) -> float:
    """From 0 to 1, whatever their sizes and colours."""
    a, b = (pixels(p.resize((24, 24), Image.Resampling.BILINEAR)).ravel() for p in (one, other))
    if min(a.std(), b.std()) < 2:
        return 0.0
    return abs(float(np.corrcoef(a, b)[0, 1]))


def is_dimmed(then: Image.Image, now: Image.Image) -> bool:
    """A scrim darkens the brightest part. A dark theme does not, since its words are light."""
    return bool(pixels(now).max() < _DIMMED * pixels(then).max())


def _in_pixels(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(e * side / SCALE) for e, side in zip(box, size * 2, strict=True))
    left, top = min(left, size[0] - 1), min(top, size[1] - 1)
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _run(ink: NDArray[np.bool_] | np.bool_, start: int, *, gap: int, reach: int) -> tuple[int, int]:
    """The stretch of ink at `start`, across gaps up to `gap`."""
    marks = np.flatnonzero(ink)
    marks = marks[np.abs(marks - start) < reach]
    if not marks.size or np.abs(marks - start).min() > 16:
        return max(0, start - 12), start + 12
    runs = np.split(marks, np.flatnonzero(np.diff(marks) > gap) + 1)
    run = min(runs, key=lambda r: np.abs(r - start).min())
    return int(run[0]), int(run[-1]) + 1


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
class PatchMatch:
    """A place where a screen looks like a patch."""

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


def sightings(patch: Image.Image, screen: Image.Image, recorded_size: tuple[int, int]) -> list[PatchMatch]:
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


def _closely(patch: Image.Image, screen: Image.Image, x: float, y: float, rough: float) -> PatchMatch | None:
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
                best = PatchMatch(box, score, _flaw(wanted, _soft(seen)), seen)
    return best


def _correlate(scene: GreyPixels, patch: GreyPixels) -> GreyPixels:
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
    scores: GreyPixels = products / np.sqrt(np.maximum(spread, patch.size) * max(1.0, (patch**2).sum()))
    return scores


def _sums(values: GreyPixels, high: int, wide: int) -> GreyPixels:
    total = np.zeros((values.shape[0] + 1, values.shape[1] + 1))
    total[1:, 1:] = values.cumsum(axis=0).cumsum(axis=1)
    sums: GreyPixels = (
        total[high:, wide:] - total[:-high, wide:] - total[high:, :-wide] + total[:-high, :-wide]
    )
    return sums


def _peaks(scores: GreyPixels, size: tuple[int, int]) -> list[tuple[float, float, float]]:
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


def _soft(picture: Image.Image) -> GreyPixels:
    # Thin strokes seldom fall on the same pixels twice.
    return pixels(picture.filter(ImageFilter.GaussianBlur(0.7)))


def _flaw(wanted: GreyPixels, seen: GreyPixels) -> float:
    """Correlation barely notices one changed digit, so look at each part by itself."""
    fitted = (seen - seen.mean()) * wanted.std() / max(1.0, seen.std()) + wanted.mean()
    side = min(_LETTER, *wanted.shape)
    return float(_sums(np.abs(fitted - wanted), side, side).max() / side**2 / max(1.0, np.ptp(wanted)))
