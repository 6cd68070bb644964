"""Paints a scene with Pillow, whose edges are hard, so curves come from masks drawn large and shrunk."""

from functools import cache
from math import cos, radians, sin

from PIL import Image, ImageDraw

from console_app.device.practice.lettering import fit, line_mask
from console_app.device.practice.loading import look
from console_app.device.practice.views import (
    SCREEN,
    SIZE,
    STATUS_BAR,
    WIDTH,
    Gradient,
    Icon,
    Label,
    Rect,
    Scene,
    Shade,
    Shape,
    View,
    line_height,
)

_OVERSAMPLE = 4


def paint(scene: Scene) -> Image.Image:
    image = Image.new("RGB", SIZE, None)
    for view in (*scene.behind, scene.window, scene.status_bar):
        _view(image, view, SCREEN)
    return image


def paint_over(image: Image.Image, view: View) -> None:
    _view(image, view, SCREEN)


def slide(old: Image.Image, new: Image.Image, direction: int, progress: float) -> Image.Image:
    """`new` pushing `old` out under a steady status bar: from the right for 1, from the left for -1."""
    shift = round(WIDTH * (1 - (1 - progress) ** 2)) * direction
    image = Image.new("RGB", SIZE, None)
    image.paste(old, (-shift, 0))
    image.paste(new, (WIDTH * direction - shift, 0))
    image.paste(new.crop((0, 0, WIDTH, STATUS_BAR)))
    return image


def _view(image: Image.Image, view: View, clip: Rect) -> None:
    clip = clip.cut(view.box)
    for mark in view.marks:
        match mark:
            case Shape():
                _shape(image, mark, clip)
            case Label():
                _label(image, mark, clip.cut(mark.box))
            case Icon(box, color, name) if name:
                _stamp(image, color, box, clip, _icon(name, box.width))
            case Gradient(box, top, bottom):
                strip = Image.new("RGB", (1, box.height), top)
                strip.paste(bottom, mask=Image.linear_gradient("L").resize(strip.size))
                for y in range(0, box.height, 8):
                    image.paste(strip.getpixel((0, y)) or 0, box.inset(0, y, 0, box.height - y - 8))
            case Shade(brightness):
                image.paste(image.point([round(level * brightness) for level in range(256)] * 3))
    for child in view.children:
        _view(image, child, clip)


def _stamp(image: Image.Image, color: str, box: Rect, clip: Rect, mask: Image.Image | None = None) -> None:
    part = box.cut(clip)
    if not part.empty:
        image.paste(color, part, mask and mask.crop(part.inset(-box.left, -box.top, box.left, box.top)))


def _shape(image: Image.Image, shape: Shape, clip: Rect) -> None:
    box, color, radius = shape
    left, top, right, bottom = box
    _stamp(image, color, box.inset(0, radius, 0, radius), clip)
    if not radius:
        return
    for y, edge in ((top, top), (bottom - 2 * radius, bottom - radius)):
        _stamp(image, color, Rect(left + radius, edge, right - radius, edge + radius), clip)
        for x, side in ((left, left), (right - 2 * radius, right - radius)):
            corner = clip.cut(Rect(side, edge, side + radius, edge + radius))
            _stamp(image, color, Rect(x, y, x + 2 * radius, y + 2 * radius), corner, _disc(radius))


def _label(image: Image.Image, label: Label, clip: Rect) -> None:
    box, lines, pitch = label.box, fit(label), line_height(label.size)
    top = box.top if label.editing else box.middle(0, pitch * len(lines)).top
    for line in lines:
        mask = line_mask(line, label.size, label.bold)
        left = box.left + (box.width - mask.width) * ("left", "center", "right").index(label.align) // 2
        place = Rect(left, top, left + mask.width, top + pitch)
        _stamp(image, label.color, place, clip, mask)
        top += pitch
    if label.cursor:
        _stamp(image, label.cursor, place.middle(4, pitch - 6, left=min(place.right, box.right - 4)), clip)


@cache
def _disc(radius: int) -> Image.Image:
    side = 2 * radius * _OVERSAMPLE
    mask = Image.new("L", (side, side))
    ImageDraw.Draw(mask).ellipse((0, 0, side - 1, side - 1), fill=255)
    return mask.reduce(_OVERSAMPLE)


@cache
def _icon(name: str, side: int) -> Image.Image:
    mask = Image.new("L", (side * _OVERSAMPLE,) * 2)
    pen, unit = ImageDraw.Draw(mask), mask.width / 24
    width = round(unit * (2 if side < 80 else 1.7 if side < 200 else 1.1))
    for stroke in look("icons").get(name, []):
        points = [(x * unit, y * unit) for part in stroke.split(",") for x, y in _points(part)]
        pen.line(points, fill=255, width=width)
        for point in points:
            pen.circle(point, (width - 1) / 2, fill=255)
    return mask.reduce(_OVERSAMPLE)


def _points(part: str) -> list[tuple[float, float]]:
    x, y, *arc = map(float, part.split())
    if not arc:
        return [(x, y)]
    radius, start, end = arc
    angles = (radians(start + (end - start) * step / 48) for step in range(49))
    return [(x + radius * cos(angle), y + radius * sin(angle)) for angle in angles]
