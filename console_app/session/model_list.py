"""Asks an endpoint which models it offers, so that no profile rests on a name that was true once."""

import re
from collections.abc import Sequence

from console_app.config.profiles import Profile, Provider
from console_app.errors import CouldNotRun
from console_app.session.agents import open_endpoint
from tapdeck_agents.endpoint import EndpointError

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{4,}")


async def offered_models(profile: Profile, key: str) -> list[str]:
    """Raises CouldNotRun if the endpoint gives no list."""
    try:
        async with open_endpoint(profile, key) as endpoint:
            return await endpoint.models()
    except EndpointError as error:
        raise CouldNotRun(str(error)) from error


def pick_model(provider: Provider, offered: Sequence[str]) -> str:
    """The ready profile's own while it is offered, else the latest of its line. Nothing if there is none."""
    if provider.fields["model"] in offered:
        return str(provider.fields["model"])
    for pattern in provider.models:
        if fitting := [name for name in offered if re.fullmatch(pattern, name, re.IGNORECASE)]:
            return max(fitting, key=_recency)
    return ""


def _recency(name: str) -> list[list[int]]:
    """Its version, and only then its date: 4-5 is later than 4-20250514."""
    parts = _DATE.sub("", name), " ".join(_DATE.findall(name))
    return [[int(n) for n in re.findall(r"\d{1,9}", part)] for part in parts]
