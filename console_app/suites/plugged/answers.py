"""Turns each protocol's answer into an action. Each raises InvalidAction if there is none."""

from typing import Any

from console_app.device.frames import Size
from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import KEYS, SCALE, Action, Done, Fail, Type, Wait
from tapdeck_agents.language import tr

_CONTEST: dict[str, tuple[str, dict[str, tuple[str, ...]]]] = {
    "CLICK": ("tap", {"point": ("x", "y")}),
    "SCROLL": ("swipe", {"start_point": ("x", "y"), "end_point": ("x2", "y2")}),
    "TYPE": ("type", {"text": ("text",)}),
    "OPEN": ("open", {"app_name": ("app",)}),
    "COMPLETE": ("done", {}),
}


def from_contest(verb: Any, parameters: dict[str, Any]) -> Action:
    if not isinstance(verb, str) or verb not in _CONTEST:
        raise InvalidAction(
            tr("{verb} is not an action; the actions are {verbs}", verb=repr(verb), verbs=", ".join(_CONTEST))
        )
    kind, wanted = _CONTEST[verb]
    data = {"kind": kind}
    for name, fields in wanted.items():
        values = parameters.get(name) if len(fields) > 1 else [parameters.get(name)]
        if name not in parameters or not isinstance(values, list) or len(values) != len(fields):
            raise InvalidAction(tr("{kind} needs {field}", kind=verb, field=name))
        data.update(zip(fields, values, strict=True))
    return from_json(data)


def from_colorbench(said: Any, size: Size) -> tuple[Action, str]:
    """With a note where it is a miss. ColorBench moves on a miss exactly as on a wait, and goes on."""
    if not said or not isinstance(said, dict):
        raise InvalidAction(tr("the agent gave no action"))
    try:
        return _colorbench(said, size), ""
    except InvalidAction as error:
        return Wait(), tr("Taken as a wait: {problem}.", problem=error)


def _colorbench(said: dict[str, Any], size: Size) -> Action:
    match kind := said.get("action_type"):
        case "click" | "long_press":
            x, y = _scaled(said.get("x"), size[0]), _scaled(said.get("y"), size[1])
            return from_json({"kind": "tap" if kind == "click" else kind, "x": x, "y": y})
        case "swipe":
            return from_json({"kind": kind, "direction": said.get("direction")})
        case "type":
            return Type("") if said.get("text") == "" else from_json({"kind": kind, "text": said.get("text")})
        case "open":
            return from_json({"kind": kind, "app": said.get("app")})
        case "system_button" if said.get("button") in KEYS:
            return from_json({"kind": "key", "key": said["button"]})
        case "wait":
            return Wait()
        case "complete":
            done = from_json({"kind": "done", "text": said.get("text")}) if said.get("text") else Done()
            return Fail() if said.get("status") == "failure" else done
    raise InvalidAction(tr("ColorBench has no such action"))


def _scaled(pixel: Any, side: int) -> int:
    try:
        if 0 <= (whole := int(pixel)) <= side:
            return round(whole * SCALE / side)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidAction(tr("the point is not on the picture"))
