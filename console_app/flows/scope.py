"""The variables in force in a running flow, and the filling in of its ${…}, each of them once."""

import contextlib
import re
from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from console_app.flows import values, variables
from console_app.flows.failure import Failure
from console_app.flows.grammar import ArgumentType, Commands, Many, MapType, Named
from console_app.flows.inputs import sounds_secret
from console_app.flows.model import Script
from console_app.flows.script_engine import ScriptEngine, ScriptError
from console_app.flows.script_globals import ScriptGlobals
from console_app.flows.values import Scalar
from console_app.flows.variables import Slot
from console_app.screen.patterns import PLACEHOLDER, escaped, unquoted
from console_app.session.secret_text import part_of
from console_app.session.secrets import names_in
from console_app.session.session import Session
from tapdeck_agents import limits
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

#: A variable in a pattern whose value is only text.
_QUOTED = re.compile(r"\\Q(\$\{\w+\})\\E")
#: JSON.parse quotes the word at which it gave up, and no mask knows half a secret.
_TOKEN_IN_ERROR = re.compile(r"(?<=unexpected token: ')[^']+")
#: A shorter text that was made from a secret would be masked all over the screen.
_SHORTEST_SECRET = 4


@dataclass(frozen=True)
class Value:
    """What a variable or a ${…} comes to."""

    #: As Maestro has it, for scripts and conditions. None is JavaScript's undefined.
    script: str | None
    #: For the phone. It differs where a secret from this computer's environment stands in.
    text: str
    #: What has no value, if `text` would hold "undefined" in its place.
    missing: str = ""


class Scope:
    """The variables in force at one point of a running flow, and its JavaScript."""

    def __init__(self, session: Session, given: Mapping[str, str], from_shell: Collection[str] = ()) -> None:
        """Scripts and conditions do not see the values `from_shell`."""
        self._session = session
        self._given = given
        self._values = ChainMap({n: Value(None if n in from_shell else v, v) for n, v in given.items()})
        self._globals = ScriptGlobals(self._hide_encoded)
        self._engine = ScriptEngine(self._globals.answer)
        self._sources: set[str] = set()
        self.copied = ""

    def close(self) -> None:
        self._engine.close()

    def copy(self, text: str) -> None:
        self.copied = self._engine.copied = text

    def given(self, name: str) -> str | None:
        """Its value from outside the flow."""
        return self._given.get(name)

    def set_secret(self, name: str, value: str) -> None:
        """For the rest of the run."""
        self._values.maps[-1][name] = self._values[name] = Value(value, value)
        self._hide(name, value)

    def set(self, defined: Mapping[str, Value]) -> None:
        """Until the innermost block ends."""
        self._values.update(defined)
        for name, value in defined.items():
            if not value.missing and sounds_secret(name, value.text):
                self._hide(name, value.text)

    @contextlib.contextmanager
    def inside(self) -> Iterator[None]:
        self._values = self._values.new_child()
        try:
            yield
        finally:
            self._values = self._values.parents

    async def define(self, env: Mapping[str, str]) -> None:
        self.set(await self.evaluate(env))

    async def evaluate(self, env: Mapping[str, str]) -> dict[str, Value]:
        """As in Maestro, no entry sees another. Only for a name with no value does an earlier one serve."""
        found: dict[str, Value] = {}
        for name, text in env.items():
            found[name] = _joined([value for value, _ in await self._pieces(text, found)])
        return found

    async def fill(self, data: Any, kind: ArgumentType, what: str) -> tuple[Any, Any]:
        """Its values, with secrets' own, and the same as text with secrets as names. Raises Failure."""
        filled: dict[Any, tuple[Any, Any]]
        if isinstance(kind, MapType):  # In the grammar's order, which is Maestro's.
            filled = {k: await self.fill(data[k], inner, k) for k, inner in kind.keys.items() if k in data}
        elif isinstance(kind, Named):
            filled = {
                (await self._scalar(key, values.text, what))[0]: await self._scalar(text, kind.item, key)
                for key, text in data.items()
            }
        elif isinstance(kind, Many):
            items = [await self.fill(item, kind.item, what) for item in data]
            return [value for value, _ in items], [shown for _, shown in items]
        else:
            return (data, data) if isinstance(kind, Commands) else await self._scalar(data, kind, what)
        return {key: both[0] for key, both in filled.items()}, {key: both[1] for key, both in filled.items()}

    async def run_inline(self, text: str) -> None:
        for slot in variables.slots(text):
            # What a server answers is not made of the secret that it was sent.
            secrets = {} if re.search(r"\bhttp\s*\.", slot.source) else self._secrets_in(slot.source)
            before = await self._outputs() if secrets else []
            await self._execute(slot.source)
            for _, made in set(await self._outputs() if secrets else ()).difference(before):
                if self._is_new(made, slot.source) and len(made) >= _SHORTEST_SECRET:
                    self._hide(next(iter(secrets)), made)

    async def run_file(self, script: Script) -> None:
        await self._execute(script.text, script.path)

    def take_lines(self) -> list[str]:
        """What scripts have printed and requested since the last call."""
        return self._globals.take_lines()

    @property
    def _visible(self) -> dict[str, str]:
        return {name: value.script for name, value in self._values.items() if value.script is not None}

    async def _execute(self, source: str, file: Path | None = None) -> None:
        self._sources.add(source)
        try:
            await self._engine.execute(source, self._visible, file)
        except ScriptError as error:
            await self._hide_outputs()  # The error may quote one.
            raise self._failure(error) from None
        await self._hide_outputs()

    async def _outputs(self) -> list[tuple[str, str]]:
        with contextlib.suppress(ScriptError):
            return [
                (name, text) for name, text in await self._engine.output_texts() if "undefined" not in text
            ]
        return []

    async def _hide_outputs(self) -> None:
        for name, text in await self._outputs():
            if sounds_secret(name, text):
                self._hide(name, text)

    async def _scalar(self, text: str, kind: Scalar, what: str) -> tuple[Any, str]:
        if kind is values.script:
            return text, text
        if kind is values.truth or kind is values.assertion:
            # Maestro leaves a ${…} with a $ in it as text, and such a check could never fail.
            whole = kind is values.assertion and re.fullmatch(r"\s*\$\{(.*)\}\s*", text, re.DOTALL)
            if whole and not variables.slots(text):
                return (await self._computed(whole[1])).script, text
            return _joined([value for value, _ in await self._pieces(text.strip())]).script, text
        try:
            filled, shown = await self._expanded(text, kind is values.pattern)
        except Failure:
            if what == "label":
                return text, text
            raise
        try:
            if kind is values.pattern and text and not filled:
                raise ValueError(tr("is empty, and so would match any element"))
            return kind(filled), shown
        except ValueError as error:
            # The complaint quotes the value, perhaps cut short, and no mask knows half a secret.
            cause = tr("cannot be {value}", value=shown) if shown != filled else error
            raise _unusable(f"{what} {cause}") from None

    async def _expanded(self, text: str, is_pattern: bool) -> tuple[str, str]:
        """A quoted variable comes out escaped, which is how a target is written in the companion."""
        filled = shown = ""
        for number, part in enumerate(_QUOTED.split(text) if is_pattern else [text]):
            found = await self._pieces(part)
            if missing := _joined([value for value, _ in found]).missing:
                raise _unset(missing)
            for value, masked in found:
                real, secret = value.text, masked != value.text
                if number % 2 and real:
                    real = escaped(real) if real in self._given.values() else unquoted(rf"\Q{real}\E")
                elif is_pattern and secret:  # It is a text to look for, whatever signs it holds.
                    real = self._session.secrets.reveal(masked, escaped)
                filled, shown = filled + real, shown + (masked if secret else real)
        return filled, shown

    async def _pieces(self, text: str, earlier: Mapping[str, Value] | None = None) -> list[tuple[Value, str]]:
        """The value of each piece, and its text with secrets as names."""
        found = [
            await self._slot(piece, earlier or {})
            if isinstance(piece, Slot)
            else (Value(piece, piece), piece)
            for piece in variables.pieces(text)
        ]
        if sum(len(value.text) for value, _ in found) > max(limits.SCRIPT_TEXT_CHARACTERS, len(text)):
            raise _unusable(tr("a text grows far too long"))
        return found

    async def _slot(self, slot: Slot, earlier: Mapping[str, Value]) -> tuple[Value, str]:
        mask = self._session.secrets.mask
        if slot.plain is None:
            value = await self._computed(slot.source) if slot.source.strip() else Value("", "")
            return value, self._masked(slot.source, value)
        # A name by itself needs no engine, which takes a second to load.
        name, part = slot.plain
        value = self._values.get(name, Value(None, "", name))
        if value.missing and name in earlier:
            value = replace(earlier[name], script=value.script)
        text = part_of(value.text, part)
        secret = PLACEHOLDER.fullmatch(mask(value.text)) if part else None
        # By itself, a part might not be recognised.
        shown = f"${{{secret[1]}{part}}}" if secret and not secret[2] else mask(text)
        return Value(value.script and part_of(value.script, part), text, value.missing), shown

    async def _computed(self, source: str) -> Value:
        try:
            text, defined = await self._engine.evaluate(source, self._visible)
        except ScriptError as error:
            raise self._failure(error) from None
        read = {name: self._values.get(name) for name in variables.names_in_script(source)}
        absent = [n for n, value in read.items() if not value or value.missing or value.script is None]
        own = [value.text for name, value in read.items() if value and name not in absent]
        unset = next(filter(str.isupper, absent), "")
        # The word may be a server's or the screen's own, unless a variable is not set.
        heard = not unset and (self._globals.heard_undefined or "undefined" in self.copied.lower())
        meant = (
            heard
            or any("undefined" in known.lower() for known in own)
            or (text != "undefined" and any(text in script for script in (source, *self._sources)))
        )
        spoilt = "undefined" in (text.lower() if unset else text) and not meant
        no_number = (text == "NaN" or (unset and "NaN" in text)) and not any(
            "NaN" in t for t in (source, *own)
        )
        return Value(text, text, "" if defined and not spoilt and not no_number else unset or source.strip())

    def _masked(self, source: str, value: Value) -> str:
        """What an expression makes of a secret is a part of that secret, or a new one."""
        text, secrets = value.text, self._session.secrets
        if value.missing or not text or text in ("true", "false"):
            return text
        key = re.fullmatch(r"\s*\w+(?:\.\w+|\[\w+\])*\.(\w+)\s*", source)
        if key and sounds_secret(key[1], text) and len(text) >= _SHORTEST_SECRET:
            self._hide(key[1], text)
        if self._is_new(text, source):
            for name, whole in self._secrets_in(source).items():
                if text in whole:
                    return _slice(name, whole, text)
                if len(text) >= _SHORTEST_SECRET:
                    self._hide(name, text)
        return secrets.mask(text)

    def _read_by(self, source: str) -> list[str]:
        return [self._values[name].text for name in variables.names_in_script(source) if name in self._values]

    def _secrets_in(self, source: str) -> dict[str, str]:
        """Those that it reads, by name."""
        masked = ((PLACEHOLDER.fullmatch(self._session.secrets.mask(t)), t) for t in self._read_by(source))
        return {secret[1]: whole for secret, whole in masked if secret and not secret[2]}

    def _is_new(self, text: str, source: str) -> bool:
        """Whether the script made it, and no mask knows it yet."""
        made = text not in source and text not in ("true", "false", *self._read_by(source))
        return made and self._session.secrets.mask(text) == text

    def _failure(self, error: ScriptError) -> Failure:
        secrets = self._secrets_in(" ".join(self._values))

        def without_part(found: re.Match[str]) -> str:
            return next(
                (_slice(n, whole, found[0]) for n, whole in secrets.items() if found[0] in whole), found[0]
            )

        cause = _TOKEN_IN_ERROR.sub(without_part, self._session.secrets.mask(str(error)))
        return Failure(short(cause, 1000), "script", "failed" if error.thrown else "could_not_run")

    def _hide_encoded(self, text: str, code: str) -> None:
        """As in the header of HTTP's basic authentication."""
        masked = self._session.secrets.mask(text)
        if masked != text and (names := names_in(masked)):
            self._hide(names[0], code)

    def _hide(self, name: str, value: str) -> None:
        self._session.secrets.keep(name, value)
        self._session.log.scrub()


def _slice(name: str, whole: str, part: str) -> str:
    return f"${{{name}.slice({whole.index(part)},{whole.index(part) + len(part)})}}"


def _joined(parts: Sequence[Value]) -> Value:
    return Value(
        "".join("undefined" if part.script is None else part.script for part in parts),
        "".join(part.text for part in parts),
        next((part.missing for part in parts if part.missing), ""),
    )


def _unset(name: str) -> Failure:
    if name.isidentifier() and Slot(name).plain:
        cause = tr(
            "${{{name}}} has no value. Add it to “Values for this run”, or pass --env {name}=VALUE.",
            name=name,
        )
    else:
        cause = tr("${{{name}}} has no value, or a part of it has none. Check what sets it.", name=name)
    return Failure(cause, "variable", "could_not_run")


def _unusable(cause: str) -> Failure:
    return Failure(tr("With its variables filled in, {error}.", error=cause), "variable", "could_not_run")
