"""Says what a command or a selector means, in a few plain words."""

import re
from collections.abc import Mapping
from typing import Any

from console_app.screen.patterns import unquoted
from console_app.screen.selectors import STATES, Selector
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.language import tr, tr_count, tr_noop

_STATES = {
    ("enabled", True): tr_noop("{element} (enabled)"),
    ("enabled", False): tr_noop("{element} (not enabled)"),
    ("selected", True): tr_noop("{element} (selected)"),
    ("selected", False): tr_noop("{element} (not selected)"),
    ("checked", True): tr_noop("{element} (checked)"),
    ("checked", False): tr_noop("{element} (not checked)"),
    ("focused", True): tr_noop("{element} (focused)"),
    ("focused", False): tr_noop("{element} (not focused)"),
}
_RELATIONS = {
    "below": tr_noop("{element} below {other}"),
    "above": tr_noop("{element} above {other}"),
    "leftOf": tr_noop("{element} left of {other}"),
    "rightOf": tr_noop("{element} right of {other}"),
    "childOf": tr_noop("{element} inside {other}"),
    "containsChild": tr_noop("{element} holding {other}"),
}
_WITH_ELEMENT = {
    "tapOn": tr_noop("Tap {element}"),
    "doubleTapOn": tr_noop("Double tap {element}"),
    "longPressOn": tr_noop("Long press {element}"),
    "copyTextFrom": tr_noop("Copy {element}"),
    "assertVisible": tr_noop("Check that {element} is visible"),
    "assertNotVisible": tr_noop("Check that {element} is not visible"),
}
_FIXED = {
    "back": tr_noop("Press Back"),
    "hideKeyboard": tr_noop("Hide the keyboard"),
    "scroll": tr_noop("Scroll down"),
    "pasteText": tr_noop("Paste the copied text"),
    "eraseText": tr_noop("Erase text"),
    "waitForAnimationToEnd": tr_noop("Wait for the screen to rest"),
    "clearKeychain": tr_noop("Clear the keychain"),
    "assertNoDefectsWithAI": tr_noop("Ask the model whether the screen has defects"),
    "toggleAirplaneMode": tr_noop("Toggle airplane mode"),
    "toggleDarkMode": tr_noop("Toggle dark mode"),
    "assertDarkMode": tr_noop("Check that dark mode is on"),
    "assertLightMode": tr_noop("Check that dark mode is off"),
    "travel": tr_noop("Travel along a route"),
    "stopRecording": tr_noop("Stop recording"),
    "inputRandomText": tr_noop("Type a random text"),
    "inputRandomNumber": tr_noop("Type a random number"),
    "inputRandomEmail": tr_noop("Type a random email"),
    "inputRandomPersonName": tr_noop("Type a random person name"),
    "inputRandomCityName": tr_noop("Type a random city name"),
    "inputRandomCountryName": tr_noop("Type a random country name"),
    "inputRandomColorName": tr_noop("Type a random color name"),
}
#: The words, and the key whose value goes in them.
_WITH_VALUE = {
    "stopApp": (tr_noop("Stop {appId}"), "appId"),
    "killApp": (tr_noop("Kill {appId}"), "appId"),
    "clearState": (tr_noop("Clear the data of {appId}"), "appId"),
    "openLink": (tr_noop("Open {link}"), "link"),
    "inputText": (tr_noop("Type “{text}”"), "text"),
    "pressKey": (tr_noop("Press {key}"), "key"),
    "takeScreenshot": (tr_noop("Save the screen as {path}"), "path"),
    "assertScreenshot": (tr_noop("Check the screen against {path}"), "path"),
    "assertWithAI": (tr_noop("Ask the model whether “{assertion}”"), "assertion"),
    "extractTextWithAI": (tr_noop("Ask the model to read “{query}”"), "query"),
    "evalScript": (tr_noop("Evaluate {script}"), "script"),
    "assertTrue": (tr_noop("Check that {condition} is true"), "condition"),
    "setClipboard": (tr_noop("Copy “{text}”"), "text"),
    "setPermissions": (tr_noop("Set the permissions of {appId}"), "appId"),
    "setOrientation": (tr_noop("Turn the screen to {orientation}"), "orientation"),
    "startRecording": (tr_noop("Start recording {path}"), "path"),
    "askOperator": (tr_noop("Ask the operator “{message}”"), "message"),
    "runAgent": (tr_noop("Hand the agent “{instruction}”"), "instruction"),
}
_SWIPES = {
    "up": tr_noop("Swipe up"),
    "down": tr_noop("Swipe down"),
    "left": tr_noop("Swipe left"),
    "right": tr_noop("Swipe right"),
}
_SWITCHES = {
    ("setAirplaneMode", True): tr_noop("Switch airplane mode on"),
    ("setAirplaneMode", False): tr_noop("Switch airplane mode off"),
    ("setDarkMode", True): tr_noop("Switch dark mode on"),
    ("setDarkMode", False): tr_noop("Switch dark mode off"),
}
_BLOCKS = {
    "runScript": tr_noop("Run {block}"),
    "runFlow": tr_noop("Run {block}"),
    "retry": tr_noop("Retry {block}"),
    "repeat": tr_noop("Repeat {block}"),
}


def selector_words(selector: Selector, *, bare_point: bool = False) -> str:
    """`bare_point` gives "50%,80%" for "at 50%,80%"."""
    words = _subject(selector, bare_point)
    for state in STATES:
        if state in selector:
            words = tr(_STATES[state, str(selector[state]).lower() == "true"], element=words)
    relatives = [(key, selector[key]) for key in _RELATIONS if key in selector]
    relatives += [("containsChild", inner) for inner in selector.get("containsDescendants", ())]
    for key, other in relatives:
        words = tr(_RELATIONS[key], element=words, other=selector_words(other))
    if "index" in selector:
        words = tr("{element} at index {index}", element=words, index=_whole(selector["index"]))
    return words


def command_words(name: str, args: Mapping[str, Any], app: str = "") -> str:
    """The values may be as written, or resolved."""
    if args.get("label"):
        return short(args["label"])
    if name in _WITH_ELEMENT:
        return tr(_WITH_ELEMENT[name], element=selector_words(args))
    if name in _WITH_VALUE:
        words, key = _WITH_VALUE[name]
        return tr(words, **{key: short(args.get(key) or app or (tr("the app") if key == "appId" else ""))})
    if name in _BLOCKS:
        return _block_words(name, args)
    match name:
        case "launchApp":
            app = args.get("appId") or app or tr("the app")
            if str(args.get("clearState")).lower() == "true":
                return tr("Launch {app} with its data cleared", app=app)
            return tr("Launch {app}", app=app)
        case "extendedWaitUntil":
            return tr("Wait until {condition}", condition=condition_words(args))
        case "scrollUntilVisible":
            return tr("Scroll to {element}", element=selector_words(args["element"]))
        case "setAirplaneMode" | "setDarkMode":
            return tr(_SWITCHES[name, args["value"].strip().lower() == "enabled"])
        case "setLocation":
            return tr("Set the location to {position}", position=f"{args['latitude']}, {args['longitude']}")
        case "addMedia":
            return tr("Add {files} to the gallery", files=short(", ".join(args["files"])))
        case "swipe":
            way = str(args.get("direction", "")).lower()
            return tr(_SWIPES[way]) if way in _SWIPES else tr("Swipe {direction}", direction=way).strip()
    return tr(_FIXED[name])


def condition_words(condition: Mapping[str, Any]) -> str:
    parts = [tr("on {platform}", platform=condition["platform"])] if "platform" in condition else []
    parts += [short(condition["true"])] if "true" in condition else []
    if "visible" in condition:
        parts.append(tr("{element} is visible", element=selector_words(condition["visible"])))
    if "notVisible" in condition:
        parts.append(tr("{element} is not visible", element=selector_words(condition["notVisible"])))
    words = parts[0] if parts else ""
    for part in parts[1:]:
        words = tr("{one} and {other}", "conditions", one=words, other=part)
    return words


def _subject(selector: Selector, bare_point: bool) -> str:
    text = quoted(re.sub(r"\\(\W)", r"\1", unquoted(selector["text"]))) if "text" in selector else ""
    if "id" in selector:
        name = short(selector["id"])
        return tr("{text} with id {id}", text=text, id=name) if text else tr("id {id}", "selector", id=name)
    if not text and isinstance(point := selector.get("point"), str):
        return point if bare_point else tr("at {point}", "selector", point=point)
    return text or tr("the element")


def _block_words(name: str, args: Mapping[str, Any]) -> str:
    block = args.get("file") or tr_count(len(args.get("commands", ())), "{n} command", "{n} commands")
    words = tr(_BLOCKS[name], block=block)
    if "times" in args:
        words = tr("{command} {times} times", command=words, times=_whole(args["times"]))
    if "when" in args:
        words = tr("{command} when {condition}", command=words, condition=condition_words(args["when"]))
    if "while" in args:
        words = tr("{command} while {condition}", command=words, condition=condition_words(args["while"]))
    return words


def _whole(number: object) -> str:
    return str(number).removesuffix(".0")
