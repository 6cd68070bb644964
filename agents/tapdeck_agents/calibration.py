"""Shows a model pictures with known targets, and finds the coordinate space in which its answers hit them."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw, ImageFont

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.actions import SCALE
from tapdeck_agents.agent import Complete, Completion, Turn
from tapdeck_agents.dialects.base import Dialect
from tapdeck_agents.dialects.call import Numbers
from tapdeck_agents.dialects.spaces import SPACES, Space
from tapdeck_agents.dialects.vocabulary import PRESSES
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size
from tapdeck_agents.screen import Screen

#: In our space. It lies off the picture if the model's numbers are too large for the space tried.
CalibrationTarget = tuple[float, float]

# Far from the centre and the diagonal, where a wrong scale or swapped axes would still hit.
_BUTTONS = {"Camera": (820, 170), "Music": (190, 720), "Weather": (850, 400), "Clock": (330, 870)}
_PICTURES = ((1080, 2400), (1080, 2400), (2400, 1080), (2400, 1080))
_BUTTON_SIZE = (300, 170)
SHOTS = len(_BUTTONS)
#: One miss is forgiven, as even good models have them.
_ENOUGH = SHOTS - 1


@dataclass(frozen=True)
class CalibrationShot:
    """One picture with a known target, and where the model pointed on it."""

    picture: Image.Image
    label: str
    target: Box
    sent: Size
    reply: str
    #: As the model wrote them. None where the reply holds no point, and `problem` then says why.
    numbers: Numbers | None
    problem: str = ""
    #: Where that is in the space now set, and in the one that fits best, which is known only at the end.
    current: CalibrationTarget | None = None
    best: CalibrationTarget | None = None

    def place(self, space: Space, swapped: bool = False) -> CalibrationTarget | None:
        return space.scaled(self.numbers[:: -1 if swapped else 1], self.sent) if self.numbers else None

    def hits(self, place: CalibrationTarget | None) -> bool:
        return place is not None and self.target.contains(*place)


@dataclass(frozen=True)
class Calibration:
    """The coordinate space that fits a model's answers best."""

    shots: tuple[CalibrationShot, ...]
    #: The name in SPACES to set, or None if no setting would make the taps land.
    space: str | None
    verdict: str
    #: The model writes y first.
    swapped: bool = False


async def calibrate(
    dialect: Dialect, complete: Complete, on_shot: Callable[[CalibrationShot], object] | None = None
) -> Calibration:
    """Asks the model SHOTS times. The endpoint's errors pass through."""
    if not dialect.aims:
        return Calibration(
            (), None, tr("This dialect uses no coordinates, so there is nothing to calibrate.")
        )
    shots = []
    for label, size in zip(_BUTTONS, _PICTURES, strict=True):
        screen = Screen(await asyncio.to_thread(_draw, size))
        picture = await asyncio.to_thread(dialect.picture, screen)
        task = f'Tap the button labelled "{label}". Do not use the action that opens apps.'
        completion = await complete(dialect.messages(Turn(task, screen), picture))
        shot = CalibrationShot(screen.picture, label, _box(label, size), picture.size, completion.text, None)
        try:
            shot = replace(shot, numbers=_numbers(dialect, completion))
        except InvalidAction as error:
            shot = replace(shot, problem=str(error))
        shots.append(replace(shot, current=shot.place(dialect.space)))
        if on_shot:
            on_shot(shots[-1])
    return _judged(shots, dialect.space)


def _numbers(dialect: Dialect, completion: Completion) -> Numbers:
    if completion.cut_off:
        raise InvalidAction(tr("the reply was cut off at the token limit"))
    calls, _ = dialect.reader.read(completion.text)
    numbers, *others = {call.start() if call.meaning in PRESSES else None for call in calls}
    if numbers is None or others:
        raise InvalidAction(tr("the reply is not one tap at one point"))
    return numbers


def _judged(shots: list[CalibrationShot], current: Space) -> Calibration:
    def hits(reading: tuple[Space, bool]) -> int:
        return sum(shot.hits(shot.place(*reading)) for shot in shots)

    # The first of equals wins, so a tie changes nothing.
    space, swapped = max(((s, swap) for swap in (False, True) for s in (current, *SPACES.values())), key=hits)
    count = hits((space, swapped))
    score = tr("hit {hits} of {total} targets", hits=count, total=SHOTS)
    unread = [shot.problem for shot in shots if shot.problem]
    if SHOTS - len(unread) < _ENOUGH:
        verdict = tr(
            "{count} of {total} replies gave no point ({problem}). Check the dialect.",
            count=len(unread),
            total=SHOTS,
            problem=unread[0],
        )
    elif count < _ENOUGH:
        verdict = tr(
            "No coordinate space fits: at best the model {score}. It cannot aim, so use the marks "
            "dialect. If all its points miss the same way, the server may be shrinking the picture: "
            "send it smaller.",
            score=score,
        )
    elif swapped:
        verdict = tr(
            "The model {score} only with x and y swapped, in {space}. Use the json dialect.",
            score=score,
            space=tr(space.about),
        )
    elif space is current:
        verdict = tr(
            "The model {score} in the space now set, “{name}”. Nothing needs changing.",
            score=score,
            name=space.name,
        )
    else:
        verdict = tr(
            "The model {score} in {space}. Change the space from “{current}” to “{best}”.",
            score=score,
            space=tr(space.about),
            current=current.name,
            best=space.name,
        )
    fits = count >= _ENOUGH
    judged = tuple(replace(shot, best=shot.place(space, swapped)) for shot in shots)
    return Calibration(judged, space.name if fits and not swapped else None, verdict, fits and swapped)


def _box(label: str, size: Size) -> Box:
    x, y = _BUTTONS[label]
    across, down = (side * SCALE / whole / 2 for side, whole in zip(_BUTTON_SIZE, size, strict=True))
    return Box(x - across, y - down, x + across, y + down)


def _draw(size: Size) -> Image.Image:
    """Every button is on every picture, so the model must read the labels."""
    picture = Image.new("RGB", size, "#f3f4f6")
    pen = ImageDraw.Draw(picture)
    for label in _BUTTONS:
        left, top, right, bottom = (
            n * side / SCALE for n, side in zip(_box(label, size), size * 2, strict=True)
        )
        pen.rounded_rectangle((left, top, right, bottom), 28, "#1d4ed8")
        pen.text(((left + right) / 2, (top + bottom) / 2), label, "white", ImageFont.load_default(60), "mm")
    return picture
