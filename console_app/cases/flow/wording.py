"""Says what a command or a selector means, in a few plain words."""

import re
from collections.abc import Mapping
from typing import Any

from console_app.cases.flow.grammar import STATES
from console_app.cases.flow.model import Selector
from tapdeck_agents.describe import quoted, short

_RELATIONS = {
    "below": "below", "above": "above", "leftOf": "left of", "rightOf": "right of",
    "childOf": "inside", "containsChild": "holding",
}  # fmt: skip
_TAPS = {"tapOn": "Tap", "doubleTapOn": "Double tap", "longPressOn": "Long press", "copyTextFrom": "Copy"}
_FIXED = {
    "back": "Press Back",
    "hideKeyboard": "Hide the keyboard",
    "scroll": "Scroll down",
    "pasteText": "Paste the copied text",
    "eraseText": "Erase text",
    "waitForAnimationToEnd": "Wait for the screen to rest",
}
#: The words, and the key whose value follows them.
_WITH_VALUE = {
    "stopApp": ("Stop {}", "appId"),
    "killApp": ("Kill {}", "appId"),
    "clearState": ("Clear the data of {}", "appId"),
    "openLink": ("Open {}", "link"),
    "inputText": ("Type “{}”", "text"),
    "pressKey": ("Press {}", "key"),
    "takeScreenshot": ("Save the screen as {}", "path"),
    "assertScreenshot": ("Check the screen against {}", "path"),
    "assertWithAI": ("Ask the model whether “{}”", "assertion"),
    "askOperator": ("Ask the operator “{}”", "message"),
    "runAgent": ("Hand the agent “{}”", "instruction"),
}


def selector_words(selector: Selector) -> str:
    parts = [quoted(re.sub(r"\\(\W)", r"\1", selector["text"]))] if "text" in selector else []
    if "id" in selector:
        parts.append(f"{'with ' * bool(parts)}id {short(selector['id'])}")
    if not parts:
        point = selector.get("point")
        parts.append(f"at {point}" if isinstance(point, str) else "the element")
    for state in STATES:
        if state in selector:
            parts.append(f"({state})" if str(selector[state]).lower() == "true" else f"(not {state})")
    parts += [
        f"{words} {selector_words(selector[key])}" for key, words in _RELATIONS.items() if key in selector
    ]
    parts += [f"holding {selector_words(inner)}" for inner in selector.get("containsDescendants", ())]
    if "index" in selector:
        parts.append(f"at index {str(selector['index']).removesuffix('.0')}")
    return " ".join(parts)


def command_words(name: str, args: Mapping[str, Any], app: str = "") -> str:
    """The values may be as written, or resolved."""
    if args.get("label"):
        return short(args["label"])
    if name in _TAPS:
        return f"{_TAPS[name]} {selector_words(args)}"
    if name in _WITH_VALUE:
        words, key = _WITH_VALUE[name]
        return words.format(short(args.get(key) or app or "the app" * (key == "appId")))
    match name:
        case "launchApp":
            cleared = " with its data cleared" if str(args.get("clearState")).lower() == "true" else ""
            return f"Launch {args.get('appId') or app or 'the app'}{cleared}"
        case "assertVisible" | "assertNotVisible":
            return f"Check that {selector_words(args)} is {'not ' * ('Not' in name)}visible"
        case "extendedWaitUntil":
            return f"Wait until {condition_words(args)}"
        case "scrollUntilVisible":
            return f"Scroll to {selector_words(args['element'])}"
        case "swipe":
            return f"Swipe {str(args.get('direction', '')).lower()}".strip()
        case "runFlow" | "retry" | "repeat":
            count = len(args.get("commands", ()))
            what = args.get("file") or f"{count} command{'s' * (count != 1)}"
            times = f" {str(args['times']).removesuffix('.0')} times" if "times" in args else ""
            when = "".join(f" {key} {condition_words(args[key])}" for key in ("when", "while") if key in args)
            return f"{name.removesuffix('Flow').capitalize()} {what}{times}{when}"
    random = re.sub(r"(?=[A-Z])", " ", name.removeprefix("inputRandom")).lower()
    return _FIXED.get(name, f"Type a random{random}")


def condition_words(condition: Mapping[str, Any]) -> str:
    parts = [f"on {condition['platform']}"] if "platform" in condition else []
    parts += [short(condition["true"])] if "true" in condition else []
    for key, words in (("visible", "is visible"), ("notVisible", "is not visible")):
        if key in condition:
            parts.append(f"{selector_words(condition[key])} {words}")
    return " and ".join(parts)
