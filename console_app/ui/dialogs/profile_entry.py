"""A model profile while it is being edited."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from console_app.config.profiles import Profile, explain
from console_app.errors import BadInput
from tapdeck_agents.language import later, tr

_NAMES = {
    "name": later("The name"),
    "base_url": later("The address"),
    "model": later("The model"),
    "key_variable": later("The key variable"),
    "proxy": later("The proxy"),
    "extra_body": later("The extra fields"),
    "currency": later("The currency"),
}


@dataclass
class Entry:
    """A profile being edited."""

    values: dict[str, Any]
    #: As it is in the settings, if it is there yet.
    saved: Profile | None = None
    #: A key typed here and not yet saved.
    key: str = field(default="", repr=False)

    def profile(self) -> Profile:
        try:
            return Profile.model_validate(self.values)
        except ValidationError as error:
            names = {key: tr(words) for key, words in _NAMES.items()}
            raise BadInput(tr("{fault}.", fault=explain(error, names))) from error

    @property
    def same_endpoint(self) -> bool:
        """Whether the key set for the saved profile may go to the address now in the form."""
        return self.saved is not None and _origin(self.saved.base_url) == _origin(self.values["base_url"])


def new_entry(name: str, fields: dict[str, Any] | None = None) -> Entry:
    defaults = {key: info.default for key, info in Profile.model_fields.items() if not info.is_required()}
    return Entry({"name": name, "base_url": "", "model": "", **defaults, **(fields or {})})


def _origin(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return "", url
    return parts.scheme, parts.netloc.lower()
