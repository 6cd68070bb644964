"""Android's `input` command."""

import asyncio

from .dispatcher import KEYCODES, REFUSAL, typeable
from .shell import NotUnderstood

SWIPE_STEPS = 10
LONG_PRESS_SECONDS = 0.4
FAILURE = "\nException occurred while executing '{}':\n{}\n\tat com.android.server.input.InputShellCommand"
NO_KEY_EVENTS = "java.lang.NullPointerException: Attempt to get length of null array"


async def input_command(process, *args):
    if args[:1] in (("touchscreen",), ("keyboard",)):
        args = args[1:]
    if not args:
        raise NotUnderstood
    dispatcher = process.phone.dispatcher
    if process.phone.habits.input_refused:
        return process.fail(FAILURE.format(args[0], f"java.lang.SecurityException: {REFUSAL}"), 255)
    match args:
        case "tap", x, y:
            dispatcher.touch("down", *_numbers(x, y))
            dispatcher.touch("up", *_numbers(x, y))
        case "swipe" | "draganddrop" as verb, *numbers if len(numbers) in (4, 5):
            await _drag(dispatcher, LONG_PRESS_SECONDS if verb == "draganddrop" else 0, *_numbers(*numbers))
        case "motionevent", "DOWN" | "UP" | "MOVE" | "CANCEL" as phase, x, y:
            # Android drops it before anything sees it, if no gesture is under way.
            if phase == "DOWN" or dispatcher.finger_down:
                dispatcher.touch(phase.lower(), *_numbers(x, y))
        case "keyevent", *names if names:
            for name in names:
                if name != "--longpress":
                    dispatcher.key(_keycode(name))
        case "text", text, *_:
            # Words after the first are ignored, and there is no way to escape %s.
            if not all(map(typeable, text)):
                return process.fail(FAILURE.format("text", NO_KEY_EVENTS), 255)
            dispatcher.type(text.replace("%s", " "))
        case "keycombination", held, name if _keycode(held) == KEYCODES["CTRL_LEFT"]:
            dispatcher.key(_keycode(name), ctrl=True)
        case _:
            raise NotUnderstood
    return 0


async def _drag(dispatcher, hold, x1, y1, x2, y2, milliseconds=300):
    dispatcher.touch("down", x1, y1)
    await asyncio.sleep(hold)
    for step in range(1, SWIPE_STEPS + 1):
        await asyncio.sleep(milliseconds / 1000 / SWIPE_STEPS)
        share = step / SWIPE_STEPS
        dispatcher.touch("move", round(x1 + (x2 - x1) * share), round(y1 + (y2 - y1) * share))
    dispatcher.touch("up", x2, y2)


def _numbers(*words):
    try:
        return [int(float(word)) for word in words]
    except ValueError:
        raise NotUnderstood from None


def _keycode(name):
    # Android turns a name it does not know into KEYCODE_UNKNOWN without complaint.
    return int(name) if name.isdigit() else KEYCODES.get(name.removeprefix("KEYCODE_"), 0)
