"""Ready profiles for the common providers, which carry their quirks."""

import json
from dataclasses import dataclass
from typing import Any

from console_app.config.paths import resource


@dataclass(frozen=True)
class Provider:
    name: str
    #: What its user should know.
    note: str
    #: The fields of a profile, apart from its name.
    fields: dict[str, Any]


def providers() -> list[Provider]:
    return [Provider(**entry) for entry in json.loads(resource("providers.json").read_bytes())]
