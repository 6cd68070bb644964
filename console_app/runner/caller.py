"""Who steps a session from outside, and which secrets they may name."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from console_app.errors import BadInput
from console_app.screen.patterns import PLACEHOLDER
from console_app.session.secrets import Secrets, names_in
from console_app.session.session import Session


@dataclass(frozen=True)
class Caller:
    """A program that drives a phone."""

    #: What the log and the window call it.
    name: str
    #: The secrets that a person has let it use, with the values that are known. None is for a person's own
    #: program, which may name any.
    secrets: Mapping[str, str | None] | None = field(default=None, repr=False)
    #: For how many seconds it may keep a phone without asking for anything.
    patience: float | None = None

    def share_secrets(self, secrets: Secrets) -> None:
        """Before a session's first look, so that they are hidden from the start."""
        for name, value in (self.secrets or {}).items():
            if value:
                secrets.add(name, value)

    def require_given(self, text: str, session: Session | None = None) -> list[str]:
        """The secrets that the text names. Raises BadInput for one that is not the caller's to use."""
        known = [*(self.secrets or ()), *(session.secrets.names if session else ())]
        for found in PLACEHOLDER.finditer(text) if self.secrets is not None else ():
            if found[1] not in known:
                raise not_given(found[1])
            if found[2]:  # One character is short enough to be guessed.
                raise BadInput(f"A part of a secret cannot be used. Write ${{{found[1]}}}.")
        return names_in(text)


def not_given(name: str) -> BadInput:
    return BadInput(
        f"${{{name}}} is no secret that this client was given. The user can add --secret {name} to the "
        "server's command."
    )
