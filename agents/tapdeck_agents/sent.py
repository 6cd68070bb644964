"""Counts what a model was really sent, which a server's refusals can make differ from what was asked for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tapdeck_agents.agent import Completion, Messages
from tapdeck_agents.pictures import Size
from tapdeck_agents.tree import Tree

Sent = dict[str, Any]


def pictures_in(messages: Messages) -> int:
    parts = (part for one in messages if isinstance(one["content"], list) for part in one["content"])
    return sum("image_url" in part for part in parts)


def one_request(messages: Messages, size: Size, completion: Completion, listed: Tree | None) -> Sent:
    """`listed` is the tree whose elements the request lists, if it does."""
    return {
        "requests": 1,
        "requests_with_elements": int(bool(listed and not listed.by_sight)),
        "requests_with_ocr": int(bool(listed and listed.words)),
        "options": [dict(completion.options)],
        "refused": list(completion.refused),
        "most_pictures": pictures_in(messages),
        "picture_sizes": ["{}x{}".format(*size)],
        "answered_by": [completion.model] if completion.model else [],
    }


def summed(records: Iterable[Mapping[str, Any]]) -> Sent:
    """Counts are added, and each list holds every value that was seen."""
    total: Sent = {}
    for name, value in (item for record in records for item in record.items()):
        if isinstance(value, list):
            known = total.setdefault(name, [])
            known += [one for one in value if one not in known]
        else:
            before = total.get(name, 0)
            total[name] = max(before, value) if name == "most_pictures" else before + value
    return total
