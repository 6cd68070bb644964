"""Notes on a flow that runs here, but that Maestro would refuse, or that does less than it seems to."""

import difflib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from console_app.flows import variables
from console_app.flows.grammar import HEADER
from console_app.flows.model import MODEL_COMMANDS, OWN_COMMANDS, Command, Problem, is_constant
from tapdeck_agents.language import tr, tr_noop

#: The keys in which Maestro fills in a ${…}. It reads any other as a number, a flag or a fixed word.
_FILLED = (
    "text", "id", "index", "point", "label", "appId", "link", "path", "timeout", "speed", "times",
    "thresholdPercentage", "true", "condition", "script", "assertion", "query", "latitude", "longitude",
    "orientation", "message", "instruction", "maxSteps", "maxRetries",
)  # fmt: skip
_NAMED = ("env", "permissions", "arguments")
#: Each has no effect unless it is false.
_IGNORED = {
    "retryTapIfNoChange": tr_noop("Tapdeck never taps twice, since a second tap can pay twice. Use retry."),
    "autoVerify": tr_noop("Tap the app in Android's chooser with an optional tapOn."),
    "waitUntilVisible": tr_noop("Tapdeck always waits until nothing covers the target, and taps once."),
    "waitToSettleTimeoutMs": tr_noop("Tapdeck waits for the screen to rest, within its own limit."),
    "visibilityPercentage": tr_noop(
        "Android reports only the part of an element that shows. Use centerElement."
    ),
}


def header_note(key: str, value: object, line: int) -> Problem | None:
    """For a key that changes nothing here."""
    if key == "jsEngine":
        cause = tr("Maestro no longer has the Rhino engine, and refuses this flow")
        return Problem(line, cause, tr("Remove jsEngine.")) if value == "rhino" else None
    if key == "androidWebViewHierarchy":
        advice = tr("Tapdeck sees a web page as Android's accessibility shows it, which may be less.")
    elif close := difflib.get_close_matches(key.replace("End", "Complete")[:60], HEADER, 1):
        advice = tr("Did you mean {name}?", name=close[0])
    else:
        advice = tr("Maestro ignores it too.")
    return Problem(line, tr("the header key {key} is ignored", key=key[:60]), advice)


def notes_on_env(env: Mapping[str, str], line: int) -> list[Problem]:
    return [
        Problem(line, *said)
        for name, text in env.items()
        for said in (*_on_slots(name, text), *_on_neighbours(name, env))
    ]


def notes_on_command(command: Command) -> list[Problem]:
    said = [*_on_command(command.name, command.args), *_on_keys(command.name, command.args)]
    found = [Problem(command.line, *one) for one in dict.fromkeys(said)]
    return found + notes_on_env(command.args.get("env", {}), command.line)


def _on_command(name: str, args: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if name in OWN_COMMANDS:
        yield tr("{name} runs only in Tapdeck", name=name), tr("Maestro will refuse this flow.")
    if name in MODEL_COMMANDS and "optional" not in args:
        yield tr("{name} only warns, as in Maestro", name=name), tr("Add “optional: false” to let it fail.")
    if name == "evalScript" and "${" not in args["script"]:
        yield tr("evalScript runs nothing outside ${…}"), tr("Put the script inside one, or use runScript.")
    if name == "doubleTapOn" and "delay" in args:
        yield tr("{key} is ignored", key="delay"), tr("For two slower taps, give tapOn repeat and delay.")
    if name == "swipe" and ("%" in args.get("start", "")) != ("%" in args.get("end", "")):
        yield tr("Maestro refuses a swipe from percent to pixels"), tr("Give both points in the same way.")


def _on_keys(owner: str, args: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in args.items():
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, Mapping) and key not in _NAMED:
                yield from _on_keys(key, one)
            elif isinstance(one, str):
                yield from _on_scalar(owner, key, one, args)


def _on_scalar(owner: str, key: str, text: str, args: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if key in _IGNORED and text.lower() != "false":
        yield tr("{key} is ignored", key=key), tr(_IGNORED[key])
    if variables.slots(text):
        in_element = key == "point" and owner != "from" and args.keys() & {"id", "text"}
        if key not in _FILLED or in_element or (owner, key) == ("travel", "speed"):
            yield (
                tr("Maestro refuses a variable in {key}", key=owner if key == "key" else key),
                tr("Write the value itself."),
            )
    elif key in ("point", "start", "end") and re.search("[.，]", text):
        yield tr("Maestro refuses the point {point}", point=text), tr("Use whole numbers and an ASCII comma.")
    if key in ("true", "condition") and is_constant(text):
        yield tr("this condition is always true"), tr("Put all of it inside one ${…}.")
    yield from _on_slots(key, text)


def _on_slots(key: str, text: str) -> Iterator[tuple[str, str]]:
    if variables.is_spoilt(text):
        yield (
            tr("Maestro does not evaluate a ${{…}} that holds a $, as in {key}", key=key),
            tr("Write \\u0024 for it."),
        )
    if any(slot.overrun for slot in variables.slots(text)):
        yield (
            tr("Maestro reads the ${{…}} in {key} up to the last brace, and then fails", key=key),
            tr("Put the whole text inside the ${…}."),
        )


def _on_neighbours(name: str, env: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for other in dict.fromkeys(variables.names(env[name])):
        if other != name and other in env and other not in variables.names(env[other]):
            yield (
                tr("in Maestro, {name} does not see the {other} of the same env", name=name, other=other),
                tr("Set it further out, or write its value."),
            )
