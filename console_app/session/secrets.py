"""Secrets are names everywhere but at the gate, which puts the value in."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from pathlib import Path

from console_app.config.secret_store import read_secret
from console_app.screen.patterns import PLACEHOLDER
from console_app.session.redaction import Redactor
from console_app.session.secret_text import SecretValue, mask_values, part_of
from console_app.session.secret_text import placeholder as placeholder
from console_app.session.spelled_secrets import spelled_secrets
from console_app.store.masking import NEXT_BOX

#: What a text that goes into a password field is called.
PASSWORD = "PASSWORD"
#: By log and by value: the secrets of this process's sessions, which an app may go on showing.
_USED: dict[Path, dict[str, SecretValue]] = {}
#: By session, for the runs that continue it.
_OF_SESSION: dict[str, dict[str, str | None]] = {}


def names_in(text: str) -> list[str]:
    """Also those of which the text has only a part."""
    return list(dict.fromkeys(found[1] for found in PLACEHOLDER.finditer(text)))


def numbered(name: str) -> Iterator[str]:
    """NAME, NAME_2, NAME_3 and so on."""
    return (name if number == 1 else f"{name}_{number}" for number in count(1))


class Secrets:
    """Holds only what the operator named or typed, so a model cannot read the environment by naming it."""

    def __init__(self, log: Path | None = None) -> None:
        """Sessions with the same `log` know each other's secrets when the phone shows them."""
        self._values: dict[str, str | None] = {}
        self._used = _USED.setdefault(log, {}) if log else {}
        self.mask = Redactor(self._notice)
        #: The passwords in the environment and the keyring. They only choose names, and are never typed.
        self._stored: dict[str, str] | None = None

    @property
    def names(self) -> list[str]:
        return list(self._values)

    def add(self, name: str, value: str | None) -> None:
        """None is for a password that went in through the phone's own keyboard, and was never seen."""
        self._values[name] = value
        self.mask.learn(name, value)
        if value and value.strip():
            self._used[value] = SecretValue(name, value)

    @property
    def stored(self) -> dict[str, str]:
        """What `read_stored_passwords` found."""
        return self._stored or {}

    def bequeath(self, session: str) -> None:
        """Let a later run of this process inherit them."""
        if self._values:
            _OF_SESSION[session] = self._values

    async def inherit(self, session: str, names: Iterable[str], wanted: Collection[str]) -> None:
        """Take an earlier session's over. One whose value is lost cannot be typed, unless it is `wanted`."""
        for name in names:
            value = _OF_SESSION.get(session, {}).get(name) or await asyncio.to_thread(read_secret, name)
            if value or name not in wanted:  # The run asks for those that it wants.
                self.add(name, value or None)

    def holds(self, value: str) -> bool:
        return value in self._values.values()

    def begins_with(self, text: str) -> bool:
        """Whether the text is the start of a secret, and not all of it."""
        return bool(text) and any(v and v != text and v.startswith(text) for v in self._values.values())

    async def read_stored_passwords(self) -> None:
        """Before a password may be captured, so that it never gets the name of a different one."""
        if self._stored is None:
            stored = {}
            for name in numbered(PASSWORD):
                if not (value := await asyncio.to_thread(read_secret, name)):
                    break
                stored[name] = value
            self._stored = stored

    def capture(self, typed: str | None) -> str:
        """Make a secret of what went into a password field, and return the text to log in its place."""
        if typed and not PLACEHOLDER.sub(lambda m: "" if m[1] in self._values else m[0], typed):
            return typed
        value, stored = self.reveal(typed) if typed else None, self.stored
        free = (name for name in numbered(PASSWORD) if name not in self._values)
        same = [name for name, known in stored.items() if known == value and name not in self._values]
        return self.keep(same[0] if same else next(n for n in free if not value or n not in stored), value)

    def keep(self, wanted: str, value: str | None) -> str:
        """The value's placeholder: the one it has, else `wanted`, with a number if that is taken."""
        name = next((name for name, known in self._values.items() if value and known == value), None)
        if name is None:
            wanted = wanted if names_in(placeholder(wanted)) == [wanted] else "SECRET"
            name = next(name for name in numbered(wanted) if name not in self._values)
            self.add(name, value)
        return placeholder(name)

    def reveal(self, text: str, spell: Callable[[str], str] = str) -> str:
        return PLACEHOLDER.sub(
            lambda m: spell(part_of(value, m[2]) if (value := self._values.get(m[1])) else m[0]), text
        )

    def unknown(self, text: str) -> list[str]:
        """The secrets in the text whose values were never seen."""
        return [name for name in names_in(text) if name in self._values and not self._values[name]]

    def _notice(self, text: str) -> None:
        others = {value: other for value, other in list(self._used.items()) if not self.holds(value)}
        text = self.mask(text) if others else ""
        for value, other in others.items() if text else ():
            if _shows(text, value, other):
                self.keep(other.name, value)


def without_spelled(instruction: str) -> str:
    """For one that no session has masked, such as that of an earlier release's log."""
    secrets = Secrets()
    for name, value, certain in spelled_secrets(instruction):
        if certain:
            secrets.keep(name, value)
    return secrets.mask(instruction)


async def without_secrets(text: str) -> str:
    """For words that are kept outside any session. A word that may be a secret is taken for one."""
    secrets = Secrets()
    await secrets.read_stored_passwords()
    for name, value in (*secrets.stored.items(), *((n, v) for n, v, _ in spelled_secrets(text)), *_known()):
        secrets.keep(name, value)
    return secrets.mask(text)


def known_secrets() -> Secrets:
    """All that this process's sessions have had, for what is taken from a phone outside them."""
    secrets = Secrets()
    for name, value in _known():
        secrets.keep(name, value)
    return secrets


def _known() -> list[tuple[str, str]]:
    return [(secret.name, value) for used in _USED.values() for value, secret in used.items()]


def _shows(text: str, value: str, secret: SecretValue) -> bool:
    """Within a longer text of another session, a short or plain value is more likely an accident."""
    if len(value) < 6 or (value.isalpha() and len(value) < 12):
        return text.replace(NEXT_BOX, "").strip() == value
    return mask_values(text, [secret]) != text
