"""Calibration against scripted models that find the button in the picture they are sent."""

import re

import pytest

from tapdeck_agents.agent import Completion
from tapdeck_agents.calibration import SHOTS, calibrate
from tapdeck_agents.dialects import DIALECTS
from tests.agents.replies import pictures, words

WHERE = {"Camera": (0.83, 0.18), "Music": (0.2, 0.71), "Weather": (0.84, 0.42), "Clock": (0.32, 0.86)}


def model(answer, form="Action: click(start_box='({},{})')"):
    async def complete(messages):
        (picture,) = pictures(messages)
        x, y = WHERE[re.search(r'labelled "(\w+)"', words(messages))[1]]
        red, _, blue = picture.getpixel((x * picture.width, y * picture.height - min(picture.size) * 0.055))
        assert blue > red + 50, "the button is not where the test believes"
        return Completion(form.format(*answer(x, y, *picture.size)))

    return complete


def thousandths(x, y, *_):
    return round(x * 1000), round(y * 1000)


@pytest.mark.parametrize(
    ("space", "answer"),
    [
        ("1000", thousandths),
        ("pixels", lambda x, y, width, height: (round(x * width), round(y * height))),
        ("fraction", lambda x, y, *_: (x, y)),
        ("percent", lambda x, y, *_: (round(x * 100), round(y * 100))),
    ],
)
async def test_the_space_that_fits_is_named(space, answer):
    seen = []
    result = await calibrate(DIALECTS["ui-tars"].adapted(longest_side=1000), model(answer), seen.append)
    assert (result.space, len(seen)) == (space, SHOTS)
    assert ("Nothing needs changing" if space == "1000" else f"to “{space}”") in result.verdict
    assert all(shot.hits(shot.best) for shot in result.shots)
    assert all(shot.hits(shot.current) for shot in result.shots) == (space == "1000")
    assert {shot.picture.width > shot.picture.height for shot in result.shots} == {True, False}


async def test_the_profiles_own_space_is_the_current_one():
    complete = model(thousandths, '{{"kind": "tap", "x": {}, "y": {}}}')
    result = await calibrate(DIALECTS["json"].adapted(space="pixels"), complete)
    assert "from “pixels” to “1000”" in result.verdict


@pytest.mark.parametrize(
    ("complete", "verdict", "swapped"),
    [
        (model(lambda x, y, *_: thousandths(y, x)), "x and y swapped", True),
        (model(lambda *_: (500, 500)), "cannot aim", False),
        (model(thousandths, "It is at {}, {}."), "Check the dialect", False),
    ],
)
async def test_it_says_plainly_when_no_space_would_help(complete, verdict, swapped):
    result = await calibrate(DIALECTS["ui-tars"].adapted(longest_side=1000), complete)
    assert (result.space, result.swapped) == (None, swapped)
    assert verdict in result.verdict
    assert all(shot.reply for shot in result.shots)


async def test_marks_need_no_calibration():
    assert (await calibrate(DIALECTS["marks"], None)).shots == ()
