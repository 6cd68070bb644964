"""Finds a secret in a text, also regrouped, recased or in part, and writes placeholders in its place.

A placeholder is `${CARD}`, `${CARD.slice(12,16)}` or `${CODE.toUpperCase()}`. It says exactly what the text
had there, so the text can be put back, and Maestro reads it the same way in a flow.
"""

import html
import json
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, quote_plus

from console_app.store.masking import NEXT_BOX
from tapdeck_agents.describe import short
from tapdeck_agents.elements import as_dumped

_SEPARATORS = f" \t\r\n\u00a0\u2009\u202f\u3000\u200b\u200e\u00ad-\u2010\u2011\u2013_./(),·{NEXT_BOX}"
_FOLD = {**dict.fromkeys(map(ord, _SEPARATORS)), ord("İ"): "i"}
_CASES: dict[str, Callable[[str], str]] = {"": str, ".toUpperCase()": str.upper, ".toLowerCase()": str.lower}
#: What an app shows in place of the characters that it leaves out, or says before the last ones.
_OMISSION = re.compile(
    r"(?P<dots>…|\.{3})|[•●∙*＊][•●∙*＊ -]*|(?<![a-z])x{2}[x -]*|·{2,}"
    r"|(?P<words>\bend(?:s|ing)(?: in| with)?|\blast (?:4|four)(?: digits)?|尾[号號数數]|末四位|后四位)"
    r"[为是:： ]*|(?P<card>\b(?:visa|mastercard|amex|discover|card)|[卡行])(?=[ (（·-]*\d{4}(?!\d))[ (（·-]*",
    re.IGNORECASE,
)
#: A shorter value, such as a PIN of three digits, is masked only where it stands alone.
_SHORT = 4
#: A stretch of so many characters is no accident, if it has a digit. Words need twice as many.
_RUN = 8
#: The fewest digits of a card's number.
_CARD = 13
#: Weak passwords that every sign-in screen also has as its own words.
_INTERFACE_WORDS = ("password", "passcode", "secret", "welcome", "username", "account", "default")


def placeholder(name: str) -> str:
    return f"${{{name}}}"


def part_of(value: str, part: str) -> str:
    """What JavaScript makes of the value with `part`, such as ".slice(0,4)", after it."""
    if bounds := [int(number) for number in re.findall(r"\d+", part)]:
        value = value[bounds[0] : bounds[1]]
    return value.upper() if "Upper" in part else value.lower() if "Lower" in part else value


class _Text:
    """A text, and its core: the same in small letters and without separators."""

    def __init__(self, whole: str) -> None:
        self.whole = whole
        self.core = whole.translate(_FOLD).lower()

    @cached_property
    def places(self) -> list[int]:
        """Where each character of the core is in the text."""
        return [place for place, char in enumerate(self.whole) if char not in _SEPARATORS]

    def span(self, start: int, size: int) -> tuple[int, int]:
        return self.places[start], self.places[start + size - 1] + 1

    def begins_word(self, start: int) -> bool:
        return not _is_wordy(self.whole[: self.places[start]][-1:])

    def ends_word(self, end: int) -> bool:
        return not _is_wordy(self.whole[self.places[end - 1] + 1 :][:1])


class _Run(NamedTuple):
    """A stretch that the cores of a text and of a secret have in common."""

    start: int
    start_in_secret: int
    size: int


class _Found(NamedTuple):
    start: int
    end: int
    replacement: str


class SecretValue:
    """One secret's value, which can be found in a text in any of its forms."""

    def __init__(self, name: str, value: str) -> None:
        self.name = name
        self._value = _Text(value)
        core = self._value.core
        self._runs = {core[start : start + _RUN]: start for start in reversed(range(len(core) - _RUN + 1))}
        #: What a field has kept of it, with its placeholders. The app may show that elsewhere too.
        self._remains: dict[str, str] = {}
        # A reply holds it as JSON or Python wrote it, a link encoded, and a label with its spaces evened out.
        escaped = (json.dumps(value), json.dumps(value, ensure_ascii=False), repr(value))
        spellings = {
            value,
            " ".join(value.split()),
            as_dumped(value),
            html.escape(value),
            short(value, 3 * len(value)),
            *(encode(value, "", errors="replace") for encode in (quote, quote_plus)),
            *(text[1:-1] for text in escaped),
        }
        self._exact = re.compile(
            "|".join(
                re.escape(s) if len(s) >= _SHORT else rf"(?<![A-Za-z0-9]){re.escape(s)}(?![A-Za-z0-9])"
                for s in sorted(spellings, key=len, reverse=True)
            )
        )

    def find(self, text: _Text) -> Iterator[_Found]:
        for found in self._exact.finditer(text.whole):
            yield _Found(*found.span(), placeholder(self.name))
        for remains, masked in self._remains.items():
            for found in re.finditer(rf"(?<![A-Za-z0-9]){re.escape(remains)}(?![A-Za-z0-9])", text.whole):
                yield _Found(*found.span(), masked)
        if len(self._value.core) >= _SHORT:
            for run in (*self._whole(text), *self._long_runs(text), *self._ends(text)):
                yield self._spelled(text, run)

    def resembles(self, text: str) -> bool:
        """Whether a text that was read from a picture may be this value, or a long part of it, misread."""
        from rapidfuzz import fuzz  # The window starts without it.

        shown, core = _Text(text).core, self._value.core
        if (
            len(core) < _SHORT
            or core in _INTERFACE_WORDS
            or len(shown) < min(0.75 * len(core), _RUN + _SHORT)
        ):
            return False
        return fuzz.partial_ratio(shown, core) >= (75 if any(map(str.isdigit, core)) else 85)

    def spread_over(self, texts: Sequence[str]) -> set[int]:
        """Which of several texts, read one after another, hold this value between them, even misread."""
        from rapidfuzz import fuzz

        core, cores = self._value.core, [_Text(text).core for text in texts]
        owners = [place for place, one in enumerate(cores) for _ in one]
        if len(core) < _SHORT + 2 or core.isalpha() or len(owners) < 0.75 * len(core):
            return set()
        found = fuzz.partial_ratio_alignment(core, "".join(cores), score_cutoff=80)
        return set(owners[found.dest_start : found.dest_end]) if found else set()

    def mask_remains(self, text: str, fewest: int = 3) -> str:
        """For a text that comes of this secret: what a field kept of it, or a keyboard's suggestion."""
        shown = _Text(text)
        blocks = SequenceMatcher(None, shown.core, self._value.core, autojunk=False).get_matching_blocks()
        if sum(block.size for block in blocks) < max(fewest, 0.7 * len(shown.core)):
            return text
        masked = _replaced(text, [self._spelled(shown, _Run(*block)) for block in blocks if block.size], str)
        if len(shown.core) > _SHORT and not shown.core.isalpha():
            self._remains = self._remains | {text: masked}  # Another thread may be reading it.
        return masked

    def _whole(self, text: _Text) -> Iterator[_Run]:
        core = self._value.core
        start, size = text.core.find(core), len(core)
        while start >= 0:
            if self._is_telling(text, start):
                yield _Run(start, 0, size)
            start = text.core.find(core, start + 1)

    def _is_telling(self, text: _Text, start: int) -> bool:
        """Whether it is the secret there, and not an ordinary word, a price or a date."""
        core = self._value.core
        size, shown = len(core), text.whole[slice(*text.span(start, len(core)))]
        alone = text.begins_word(start) and text.ends_word(start + size)
        if NEXT_BOX in shown:
            return alone
        if core.isalpha() and core.isascii():
            if core in _INTERFACE_WORDS:
                return False
            return alone and size >= (6 if len(shown) == size else _RUN)
        return size >= _RUN or (alone and not (core.isdigit() and re.search(r"[./,]", shown)))

    def _long_runs(self, text: _Text) -> Iterator[_Run]:
        core, start = self._value.core, 0
        while self._runs and start <= len(text.core) - _RUN:
            if (at := self._runs.get(text.core[start : start + _RUN])) is None:
                start += 1
                continue
            size = _RUN
            while at + size < len(core) and text.core[start + size : start + size + 1] == core[at + size]:
                size += 1
            if size >= 2 * _RUN or not core[at : at + size].isalpha():
                yield _Run(start, at, size)
            start += size

    def _ends(self, text: _Text) -> Iterator[_Run]:
        """Its first or its last characters, beside a sign that the rest is left out."""
        core = self._value.core
        for omission in _OMISSION.finditer(text.whole):
            if omission["card"] and not (core.isdigit() and len(core) >= _CARD):
                continue
            before, after = (len(text.whole[:place].translate(_FOLD)) for place in omission.span())
            sizes = range(len(core) - 1, 1, -1)
            in_words = omission["words"] or omission["card"]  # Those only tell how it ends.
            heads = (n for n in sizes if not in_words and text.core.endswith(core[:n], 0, before))
            tails = (n for n in sizes if text.core.startswith(core[-n:], after))
            head = next((n for n in heads if text.begins_word(before - n)), 0)
            tail = next((n for n in tails if text.ends_word(after + n)), 0)
            # "Password…" and "Name *" are an app's own words.
            hidden = in_words or (len(omission[0].strip()) > 1 and not omission["dots"])
            if head and (tail or head >= 10 or (head >= 3 and (hidden or not core[:head].isalpha()))):
                yield _Run(before - head, 0, head)
            if tail and (head or tail >= _RUN or (tail >= 3 and (hidden or not core[-tail:].isalpha()))):
                yield _Run(after, len(core) - tail, tail)

    def _spelled(self, text: _Text, run: _Run) -> _Found:
        """As few placeholders as say what the text has there, with its separators left between them."""
        value, (start, end) = self._value, text.span(run.start, run.size)
        if run.start_in_secret == 0 and text.whole.startswith("…”", end):  # Tapdeck's own, shortened quote.
            return _Found(start, end, placeholder(self.name))
        pieces, done, written = [], 0, start
        while done < run.size:
            size, case = 1, ""
            for longer in range(1, run.size - done + 1):
                shown = text.whole[slice(*text.span(run.start + done, longer))]
                own = value.whole[slice(*value.span(run.start_in_secret + done, longer))]
                fitting = [name for name, recase in _CASES.items() if recase(own) == shown]
                if not fitting:
                    break
                size, case = longer, fitting[0]
            first, last = value.span(run.start_in_secret + done, size)
            cut = "" if (first, last) == (0, len(value.whole)) else f".slice({first},{last})"
            begins, ends = text.span(run.start + done, size)
            pieces += [text.whole[written:begins], placeholder(f"{self.name}{cut}{case}")]
            done, written = done + size, ends
        return _Found(start, end, "".join(pieces))


def mask_values(text: str, values: Sequence[SecretValue]) -> str:
    """For a text that holds no placeholder. Of two finds that overlap, the longer counts."""
    shown = _Text(text)
    kept: list[_Found] = []
    finds = sorted((one for value in values for one in value.find(shown)), key=lambda f: f.start - f.end)
    taken = bytearray(len(text))
    for found in finds:
        if not any(taken[found.start : found.end]):
            taken[found.start : found.end] = b"\1" * (found.end - found.start)
            kept.append(found)
    left_over = any(not all(taken[found.start : found.end]) for found in finds)
    return _replaced(text, sorted(kept), (lambda gap: mask_values(gap, values)) if left_over else str)


def _replaced(text: str, finds: Sequence[_Found], between: Callable[[str], str]) -> str:
    pieces, written = [], 0
    for found in finds:
        pieces += [between(text[written : found.start]), found.replacement]
        written = found.end
    return "".join([*pieces, between(text[written:])])


def _is_wordy(char: str) -> bool:
    """Chinese puts no space around a code, and XXXX9017 none after what it hides."""
    return char.isascii() and char.isalnum() and char not in "xX"
