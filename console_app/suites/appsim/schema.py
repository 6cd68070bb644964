"""Fits an extracted answer to the part of JSON Schema that AppSim's tasks use."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tapdeck_agents.language import tr

Schema = dict[str, Any]

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def coerced(value: Any, schema: Schema) -> Any:
    """Such as 3 for "3", where an integer is wanted. What cannot be converted is left."""
    wanted = _wanted(schema)
    if isinstance(value, dict):
        return {key: coerced(item, schema.get("properties", {}).get(key, {})) for key, item in value.items()}
    if isinstance(value, list):
        return [coerced(item, schema.get("items", {})) for item in value]
    if isinstance(value, float) and "integer" in wanted and value.is_integer():
        return int(value)
    if not isinstance(value, str):
        return value
    text = value.strip()
    if "string" in wanted:
        return text
    if "integer" in wanted and re.fullmatch(r"[+-]?\d{1,100}", text):
        return int(text)
    if "number" in wanted and re.fullmatch(r"[+-]?\d{1,100}(\.\d+)?", text):
        return float(text)
    return _TRUTHS.get(text.lower(), text) if "boolean" in wanted else text


def faults(value: Any, schema: Schema, place: str = "$") -> Iterator[str]:
    """Below the root, null stands for what the agent did not say."""
    if value is None and place != "$":
        return
    for keyword in _broken(value, schema):
        yield tr("{place} breaks the schema's {keyword}.", place=place, keyword=keyword)
    if isinstance(value, dict):
        others = schema.get("additionalProperties")
        for key, item in value.items():
            inner = schema.get("properties", {}).get(key, others if isinstance(others, dict) else {})
            yield from faults(item, inner, f"{place}.{key}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from faults(item, schema.get("items", {}), f"{place}[{index}]")


def _wanted(schema: Schema) -> list[str]:
    named = schema.get("type", [])
    return [named] if isinstance(named, str) else list(named)


def _broken(value: Any, schema: Schema) -> list[str]:
    wanted = _wanted(schema)
    holds = {
        "type": not wanted or any(type(value) in _TYPES.get(name, ()) for name in wanted),
        "enum": value in schema.get("enum", [value]),
        "const": value == schema.get("const", value),
    }
    if isinstance(value, dict):
        holds["required"] = set(schema.get("required", ())) <= set(value)
        closed = schema.get("additionalProperties") is False
        holds["additionalProperties"] = not closed or set(value) <= set(schema.get("properties", ()))
    elif isinstance(value, list):
        holds["minItems"] = len(value) >= schema.get("minItems", 0)
        holds["maxItems"] = len(value) <= schema.get("maxItems", len(value))
        distinct = {json.dumps(item, sort_keys=True) for item in value}
        holds["uniqueItems"] = not schema.get("uniqueItems") or len(distinct) == len(value)
    elif isinstance(value, str):
        holds["minLength"] = len(value) >= schema.get("minLength", 0)
        holds["pattern"] = "pattern" not in schema or bool(re.fullmatch(schema["pattern"], value))
    elif type(value) in (int, float):
        holds["minimum"] = value >= schema.get("minimum", value)
        holds["maximum"] = value <= schema.get("maximum", value)
    return [keyword for keyword, held in holds.items() if not held]
