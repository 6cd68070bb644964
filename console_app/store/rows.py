"""Converts records to the JSON data that rows and `--json` hold, and back."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from console_app.store.records import EventRecord, SessionRecord, StepRecord
from tapdeck_agents.action_json import from_json, to_json
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

_ACTIONS = ("proposal", "action")
_TARGETS = ("proposed_target", "target")
_JSON_COLUMNS = {
    *_ACTIONS,
    *_TARGETS,
    "timings",
    "prompt",
    "secrets",
    "start_state",
    "tree",
    "crashes",
    "selector",
    "repair",
    "setup",
    "data",
    "variables",
    "encodings",
    "differences",
    "app_versions",
    "video",
    "command",
}
_ELEMENT_DEFAULTS = {f.name: f.default for f in fields(Element)}


class DamagedRow(Exception):
    """SQLite keeps no checksums, so damage inside a value shows only when the value is read."""


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise DamagedRow(error) from error


def session_data(session: SessionRecord) -> dict[str, Any]:
    return dict(vars(session))


def step_data(step: StepRecord) -> dict[str, Any]:
    data = {"title": step.title, **vars(step)}
    data |= {name: to_json(data[name]) for name in _ACTIONS if data[name]}
    return data | {name: target_data(data[name]) for name in _TARGETS if data[name]}


def target_data(target: Target) -> dict[str, Any]:
    return {"label": target.label, "context": target.context, **_element_data(target.element)}


def tree_data(tree: Tree) -> dict[str, Any]:
    return {
        "size": tree.size,
        "keyboard": tree.keyboard,
        "elements": list(map(_element_data, tree.elements)),
        "appearance": {str(index): look for index, look in tree.appearance.items()},
    }


def to_row(data: Mapping[str, Any]) -> dict[str, Any]:
    def text(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    return {k: text(v) if k in _JSON_COLUMNS and v is not None else v for k, v in data.items()}


@_reading()
def read_session(row: Mapping[str, Any]) -> SessionRecord:
    session = SessionRecord(**_from_row(row, SessionRecord))
    session.partial, session.unsaved = bool(session.partial), bool(session.unsaved)
    session.resumes = bool(session.resumes)
    return session


@_reading()
def read_step(row: Mapping[str, Any]) -> StepRecord:
    data = _from_row(row, StepRecord)
    data |= {name: from_json(data[name], any_key=True) for name in _ACTIONS if data[name]}
    data |= {name: read_target(data[name]) for name in _TARGETS if data[name]}
    data["struck_out"] = bool(data.get("struck_out"))
    return StepRecord(**data)


@_reading()
def read_event(row: Mapping[str, Any]) -> EventRecord:
    return EventRecord(**_from_row(row, EventRecord))


def read_target(data: Mapping[str, Any]) -> Target:
    return Target(_read_element(data), data["label"], tuple(data["context"]))


@_reading()
def read_tree(text: str) -> Tree:
    data = json.loads(text)
    keyboard = Box(*data["keyboard"]) if data["keyboard"] else None
    appearance = {int(index): look for index, look in data.get("appearance", {}).items()}
    return Tree(tuple(map(_read_element, data["elements"])), tuple(data["size"]), keyboard, appearance)


def _from_row(row: Mapping[str, Any], record: type) -> dict[str, Any]:
    known = {f.name for f in fields(record)}
    return {k: json.loads(v) if k in _JSON_COLUMNS and v else v for k, v in row.items() if k in known}


def _element_data(element: Element) -> dict[str, Any]:
    return {name: value for name, value in vars(element).items() if value != _ELEMENT_DEFAULTS[name]}


def _read_element(data: Mapping[str, Any]) -> Element:
    values = {name: value for name, value in data.items() if name in _ELEMENT_DEFAULTS}
    values |= {name: Box(*data[name]) for name in ("box", "surface") if data.get(name)}
    return Element(**values)
