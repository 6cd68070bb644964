"""The words that models use for each action and argument, whatever syntax they put them in."""

from __future__ import annotations

import re


def _by_word(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, line in words.items() for word in line.split()}


#: Written as `plain` leaves them. The meanings are our kinds, and three that an argument turns into one.
VERBS = _by_word(
    tap="tap click leftclick leftsingle",
    double_tap="doubletap doubleclick leftdouble",
    long_press="longpress longclick",
    swipe="swipe slide",
    scroll="scroll",
    drag="drag",
    type="type typename typetext input inputtext",
    key="key hotkey press presskey keyevent systembutton",
    open="open openapp launch launchapp awake",
    wait="wait",
    ask="ask askuser calluser interact takeover info",
    done="done finish finished complete",
    answer="answer",
    fail="fail abort",
    status="terminate status",
)
KEY_VERBS = _by_word(
    back="back pressback navigateback goback",
    home="home presshome navigatehome",
    enter="enter pressenter keyboardenter",
    recents="pressrecent",
)
PRESSES = ("tap", "double_tap", "long_press")
STROKES = ("swipe", "scroll", "drag")
#: Android's own names, where they differ from ours.
KEY_NAMES = _by_word(
    enter="return",
    recents="appswitch recent",
    backspace="del",
    delete="forwarddel",
    up="dpadup arrowup",
    down="dpaddown arrowdown",
    left="dpadleft arrowleft",
    right="dpadright arrowright",
    mute="volumemute",
    power="lock",
) | {"volumeup": "volume up", "volumedown": "volume down"}
STATUSES = _by_word(
    done="success succeeded complete completed done finish finished satisfied",
    fail="failure fail failed infeasible impossible interrupt",
)

#: Names of arguments. Where a call has several of one kind, they must agree; of texts, the earlier wins.
VERB_NAMES = ("kind", "action", "action_type")
START_NAMES = (
    "start_coordinate", "start_point", "start_box", "start", "point1", "coordinate1",
    "coordinate", "coordinates", "point", "box", "element",
)  # fmt: skip
END_NAMES = ("end_coordinate", "end_point", "end_box", "end", "point2", "coordinate2")
TEXT_NAMES = ("text", "content", "return", "value", "message", "instruction")
APP_NAMES = ("app", "app_name", *TEXT_NAMES)
#: These say nothing of the action, so an envelope and its content may each have their own.
COMMENTS = ("thought", "explain", "reason", "name")

#: The function that carries an action, as opposed to some other tool that the model believes it has.
PHONE_TOOL = re.compile(r"do|(?:mobile|computer|phone|android)(?:_?(?:use|action))?", re.IGNORECASE)


def plain(word: object) -> str:
    """Makes one word of `Long Press`, `LONGPRESS` and `:long_press`."""
    return re.sub(r"[\W_]", "", word.lower()) if isinstance(word, str) else ""


def sense(word: object) -> str:
    """What a verb does, the same for all its synonyms. Empty for any other word."""
    return VERBS.get(plain(word)) or KEY_VERBS.get(plain(word), "")


def is_verb(word: object) -> bool:
    return bool(sense(word))
