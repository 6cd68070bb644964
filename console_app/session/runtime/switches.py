"""Which parts of the runtime a scored model gets, how much it sees, and what the results say of both."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from console_app.config.profiles import ENV, PARTS, Profile, env_profile
from console_app.errors import BadInput
from console_app.screen import ocr
from console_app.session.agents import dialect_of, endpoint_spec
from tapdeck_agents.describe import quoted
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.endpoint import options_of
from tapdeck_agents.language import tr
from tapdeck_agents.tree_use import TREE_USES


def switches(
    profile: Profile, runtime: bool, parts: Sequence[str] = (), tree: str = "", memory: bool = False
) -> dict[str, Any]:
    """The profile's fields as a score changes them.

    `runtime` keeps the profile's own parts, and `parts` names exactly those wanted. With neither, the score
    is the bare model's, which sees only the picture unless its dialect is made of the tree's elements.
    `memory` is that between runs, which names elements too.
    """
    wanted = [name.strip().casefold() for given in parts for name in given.split(",") if name.strip()]
    for name, choices in (*((name, PARTS) for name in wanted), *([(tree, TREE_USES)] if tree else ())):
        if name not in choices:
            raise BadInput(tr("{name} is not one of {names}.", name=quoted(name), names=", ".join(choices)))
    if runtime and not wanted:
        own = env_profile(subgoals=True) if profile.name == ENV else profile
        wanted = [part for part in PARTS if getattr(own, part)]
    bare = not (runtime or wanted or memory) and DIALECTS[profile.dialect].aims
    tree = tree or ("never" if bare else profile.tree)
    if memory and tree == "never":
        raise BadInput(tr("Memory goes by the UI tree. Let the model see the tree, or run without memory."))
    return {**{part: part in wanted for part in PARTS}, "tree": tree}


def described(profile: Profile, *, on_phone: bool = False) -> dict[str, Any]:
    """All in a profile that shapes a score. `asked_for` may be more than the server then takes. It blocks."""
    dialect = dialect_of(profile)
    # On a phone, the history also names what was tapped by the words that were read there.
    may_read = dialect.tree == "always" or (on_phone and dialect.tree != "never")
    words = json.dumps([dialect.words, dict(dialect.apps)], sort_keys=True)
    return {
        "model": profile.model,
        "dialect": profile.dialect,
        "space": profile.space,
        "picture_size": profile.picture_size,
        "prompt_sha256": hashlib.sha256(words.encode()).hexdigest(),
        "tree": dialect.tree,
        "ocr": may_read and not ocr.problem(),
        "runtime": [part for part in PARTS if getattr(profile, part)],
        "asked_for": {
            "pictures": dialect.layout.pictures,
            **options_of(endpoint_spec(profile, ""), dialect.layout.sampling),
        },
    }


def departures(sent: dict[str, Any]) -> list[str]:
    """Warnings of what the server refused or left unanswered, since that could change a score."""
    names = [name for name in sent.get("refused", ()) if not name.startswith("stream")]
    warning = tr(
        "The endpoint refused what was asked for as {names}. See “sent” in run.json.", names=", ".join(names)
    )
    lost = sent.get("runtime_faults", 0)
    unanswered = tr("The endpoint failed on {n} of the runtime's questions, and the tasks went on.", n=lost)
    return [warning] * bool(names) + [unanswered] * bool(lost)
