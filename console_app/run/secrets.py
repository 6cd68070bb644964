"""Secrets are names everywhere but at the gate, which puts the value in."""

import json
import re
from collections.abc import Callable
from urllib.parse import quote

_NAME = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
#: A shorter value, such as a PIN of three digits, is masked only where it stands alone.
_SHORT = 4


def names_in(text: str) -> list[str]:
    return list(dict.fromkeys(_NAME.findall(text)))


def placeholder(name: str) -> str:
    return f"${{{name}}}"


class Secrets:
    """Holds only what the operator named or typed, so a model cannot read the environment by naming it."""

    def __init__(self) -> None:
        self._values: dict[str, str | None] = {}
        self._spellings: dict[str, str] = {}
        self._pattern: re.Pattern[str] | None = None

    @property
    def names(self) -> list[str]:
        return list(self._values)

    def add(self, name: str, value: str | None) -> None:
        """None is for a password that went in through the phone's own keyboard, and was never seen."""
        self._values[name] = value
        if not value or not value.strip():
            return
        # A reply holds it as JSON or Python wrote it, a link encoded, and a label with its spaces evened out.
        escaped = (json.dumps(value), json.dumps(value, ensure_ascii=False), repr(value))
        for spelling in (
            value,
            " ".join(value.split()),
            quote(value, "", errors="replace"),
            *(text[1:-1] for text in escaped),
        ):
            self._spellings.setdefault(spelling, name)
        if len(value) >= 2 * _SHORT:  # A button may show it in capitals.
            self._spellings.setdefault(value.upper(), name)
        choices = [
            re.escape(s) if len(s) >= _SHORT else rf"(?<![A-Za-z0-9]){re.escape(s)}(?![A-Za-z0-9])"
            for s in sorted(self._spellings, key=len, reverse=True)
        ]
        names = [re.escape(placeholder(name)) for name in self._values]
        self._pattern = re.compile("|".join([*names, *choices]))

    def capture(self, typed: str | None) -> str:
        """Make a secret of what went into a password field, and return the text to log in its place."""
        if typed and not _NAME.sub(lambda m: "" if m[1] in self._values else m[0], typed):
            return typed
        return self.keep("PASSWORD", self.reveal(typed) if typed else None)

    def keep(self, wanted: str, value: str | None) -> str:
        """The value's placeholder: the one it has, else `wanted`, with a number if that is taken."""
        name = next((name for name, known in self._values.items() if value and known == value), None)
        if name is None:
            wanted = wanted if _NAME.fullmatch(placeholder(wanted)) else "SECRET"
            fresh = (wanted, *(f"{wanted}_{n}" for n in range(2, len(self._values) + 3)))
            name = next(name for name in fresh if name not in self._values)
            self.add(name, value)
        return placeholder(name)

    def reveal(self, text: str, spell: Callable[[str], str] = str) -> str:
        return _NAME.sub(lambda m: spell(self._values.get(m[1]) or m[0]), text)

    def unknown(self, text: str) -> list[str]:
        """The secrets in the text whose values were never seen."""
        return [name for name in names_in(text) if name in self._values and not self._values[name]]

    def mask(self, text: str) -> str:
        if self._pattern is None:
            return text
        return self._pattern.sub(
            lambda m: placeholder(self._spellings[m[0]]) if m[0] in self._spellings else m[0], text
        )
