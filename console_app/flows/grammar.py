"""The commands that Tapdeck runs, and the keys that each takes. The names and defaults are Maestro's.

The keys stand in the order in which Maestro evaluates their ${…}.
"""

from dataclasses import dataclass, field

from console_app.flows import values
from console_app.flows.values import Scalar, flag, milliseconds, number, one_of, text, words
from console_app.screen.selectors import CRITERIA, RELATIVES, STATES
from tapdeck_agents.language import tr_noop


@dataclass(frozen=True, eq=False)
class MapType:
    """In the grammar, a mapping with known keys."""

    keys: dict[str, "ArgumentType"] = field(default_factory=dict)
    #: The key that a lone scalar stands for.
    short: str = ""
    #: At least one of these must be given.
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Many:
    """In the grammar, a list of one type."""

    item: "ArgumentType"


@dataclass(frozen=True)
class Named:
    """Keys of the author's choosing."""

    item: Scalar


class Commands:
    """A list of commands."""


ArgumentType = Scalar | MapType | Many | Named | Commands

_ANY: dict[str, ArgumentType] = {"label": text, "optional": flag}
_PIXELS = number(0, 100_000)

SELECTOR = MapType(short="text", needs=CRITERIA)
SELECTOR.keys.update(
    {"text": values.pattern, "id": values.pattern, "traits": values.traits},
    **dict.fromkeys(("width", "height", "tolerance"), _PIXELS),
    **dict.fromkeys((*STATES, "retryTapIfNoChange", "waitUntilVisible"), flag),
    **{name: SELECTOR for name in RELATIVES if name != "childOf"},
    containsDescendants=Many(SELECTOR),
    index=number(-1000, 1000),
    childOf=SELECTOR,
    point=values.point,
    repeat=number(-1000, 1000),
    delay=milliseconds,
    waitToSettleTimeoutMs=milliseconds,
    **_ANY,
)
_TAP = MapType(SELECTOR.keys, "text", (*CRITERIA, "point"))
CONDITION = MapType(
    {"visible": SELECTOR, "notVisible": SELECTOR, "true": values.truth, **_ANY}
    | {"platform": one_of(("Android", "iOS", "Web"))},
    needs=("visible", "notVisible", "platform", "true"),
)
_BLOCK: dict[str, ArgumentType] = {"file": words, "commands": Commands(), "env": Named(text)}


def _command(short: str = "", needs: str = "", /, **keys: ArgumentType) -> MapType:
    return MapType({**keys, **_ANY}, short, tuple(needs.split()))


COMMANDS: dict[str, MapType] = {
    "launchApp": _command(
        "appId",
        appId=values.package,
        clearState=flag,
        clearKeychain=flag,
        stopApp=flag,
        permissions=Named(text),
        arguments=Named(text),
    ),
    **dict.fromkeys(("stopApp", "killApp", "clearState"), _command("appId", appId=values.package)),
    "openLink": _command("link", "link", link=words, browser=flag, autoVerify=flag),
    **dict.fromkeys(("tapOn", "doubleTapOn", "longPressOn"), _TAP),
    "inputText": _command("text", "text", text=text),
    **dict.fromkeys(("inputRandomText", "inputRandomNumber"), _command("length", length=number(0, 10_000))),
    **{
        f"inputRandom{what}": _command()
        for what in ("Email", "PersonName", "CityName", "CountryName", "ColorName")
    },
    "eraseText": _command("charactersToErase", charactersToErase=number(0, 10_000)),
    "pressKey": _command("key", "key", key=values.key),
    **dict.fromkeys(("back", "hideKeyboard", "scroll", "pasteText", "clearKeychain"), _command()),
    "setClipboard": _command("text", "text", text=text),
    "swipe": _command(
        "",
        "direction start",
        **{"from": SELECTOR},
        direction=values.direction,
        start=values.point,
        end=values.point,
        duration=number(0, 600_000),
        waitToSettleTimeoutMs=milliseconds,
    ),
    "scrollUntilVisible": _command(
        "",
        "element",
        element=SELECTOR,
        direction=values.direction,
        speed=number(-10_000, 10_000),
        timeout=values.timeout,
        visibilityPercentage=number(-10_000, 10_000),
        centerElement=flag,
        waitToSettleTimeoutMs=milliseconds,
    ),
    **dict.fromkeys(("assertVisible", "assertNotVisible", "copyTextFrom"), SELECTOR),
    "extendedWaitUntil": _command(
        "", "visible notVisible", visible=SELECTOR, notVisible=SELECTOR, timeout=values.timeout
    ),
    "waitForAnimationToEnd": _command(timeout=values.timeout),
    "takeScreenshot": _command("path", "path", path=words, cropOn=SELECTOR),
    "assertScreenshot": _command(
        "path", "path", path=words, thresholdPercentage=number(0, 100), cropOn=SELECTOR
    ),
    "assertWithAI": _command("assertion", "assertion", assertion=words),
    "assertNoDefectsWithAI": _command(),
    "extractTextWithAI": _command("query", "query", query=words, outputVariable=values.name),
    "runScript": _command("file", "file", file=words, env=Named(text), when=CONDITION),
    "evalScript": _command("script", "script", script=values.script),
    "assertTrue": _command("condition", "condition", condition=values.assertion),
    "setPermissions": _command("", "permissions", appId=values.package, permissions=Named(text)),
    **dict.fromkeys(
        ("setAirplaneMode", "setDarkMode"), _command("value", "value", value=one_of(("enabled", "disabled")))
    ),
    **dict.fromkeys(
        ("toggleAirplaneMode", "toggleDarkMode", "assertDarkMode", "assertLightMode"), _command()
    ),
    "setOrientation": _command("orientation", "orientation", orientation=values.orientation),
    "setLocation": _command("", "latitude", latitude=values.latitude, longitude=values.longitude),
    "travel": _command("", "points", points=Many(values.position), speed=number(0.001, 10**9)),
    "addMedia": _command("files", "files", files=Many(words)),
    "startRecording": _command("path", "path", path=words),
    "stopRecording": _command(),
    "runFlow": _command("file", "file commands", when=CONDITION, **_BLOCK),
    "retry": _command("", "file commands", maxRetries=number(0, 1000), **_BLOCK),
    "repeat": _command(
        "", "commands", times=number(-(10**9), 10**9), commands=Commands(), **{"while": CONDITION}
    ),
    "askOperator": _command("message", "message", message=words, outputVariable=values.name),
    "runAgent": _command("instruction", "instruction", instruction=words, maxSteps=number(1, 10_000)),
}

#: What `action:` may name.
ACTIONS = ("back", "hideKeyboard", "scroll", "pasteText", "clearKeychain")

HEADER: dict[str, ArgumentType] = {
    "appId": values.package,
    "name": text,
    "tags": Many(text),
    "env": Named(text),
    "properties": Named(text),
    "onFlowStart": Commands(),
    "onFlowComplete": Commands(),
    # Tapdeck's own. Maestro passes over header keys that it does not know.
    "expectCrash": values.crash,
}

#: Maestro's other commands and keys, each with what to do instead.
UNSUPPORTED = {
    "openBrowser": tr_noop("Use openLink."),
    "css": tr_noop("Select by text or id."),
    "url": tr_noop("Tapdeck drives Android apps only. Give appId."),
}
