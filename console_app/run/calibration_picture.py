"""Draws where a model pointed on a calibration shot."""

from PIL import Image, ImageDraw

from tapdeck_agents.actions import SCALE
from tapdeck_agents.calibration import Place, Shot
from tapdeck_agents.language import later

LEGEND = later("The frame is the target. The cross is where a tap lands now, and the ring where it could.")


def marked(shot: Shot) -> Image.Image:
    picture = shot.picture.copy()
    pen = ImageDraw.Draw(picture)

    def at(place: Place) -> Place:
        """A point off the picture is drawn at its edge."""
        x, y = (
            max(0, min(SCALE, value)) * side / SCALE for value, side in zip(place, picture.size, strict=True)
        )
        return x, y

    (left, top), (right, bottom) = at(shot.target[:2]), at(shot.target[2:])
    pen.rounded_rectangle((left - 24, top - 24, right + 24, bottom + 24), 44, outline="#111827", width=12)
    if shot.best:
        pen.circle(at(shot.best), 64, outline="#22c55e", width=20)
    if shot.current:
        x, y = at(shot.current)
        for slope in (1, -1):
            pen.line((x - 48, y - 48 * slope, x + 48, y + 48 * slope), "#ef4444", 20)
    return picture
