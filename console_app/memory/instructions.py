"""Says whether an instruction is a remembered one, perhaps with other values, and what it depends on."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from console_app.memory.vocabulary import Meaning, is_understood, may_say, says
from console_app.screen.healing.words import HAN, words

#: Chinese and Japanese have no spaces, so a value may begin or end beside any of their characters.
_LETTER = rf"[^\W{HAN}]"
_START = rf"(?:(?<!{_LETTER})(?<!\d[.,:])|(?=[{HAN}]))"
_END = rf"(?:(?!{_LETTER})(?![.,:]\d)|(?<=[{HAN}]))"
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "「": "」", "«": "»", "„": "“"}
_LONGEST = 2000
_MOST_WORDS = 3
_MOST_VALUES = 8
_PUNCTUATION = r"[\n,，;；。!！?？¿¡、()（）\"“”]"
_NO_VALUE: tuple[Meaning, ...] = ("no_value", "data", "day", "reference")
#: An instruction with more words than this, or Chinese characters than twice this, is no plain command.
_PLAIN_WORDS = 10


def normalised(instruction: str) -> str:
    """Without a closing full stop. Spaces inside it stay, since they may be part of a value."""
    return re.sub(r"[.。]$", "", instruction.strip())


def lookup_key(text: str) -> str:
    return re.sub(r"\s+", " ", text).casefold()


def is_one_off(hint: str) -> bool:
    """Whether the operator's words are for this run alone."""
    return says(hint, "one_off")


def mentions(text: str, name: str) -> bool:
    """Whether the name stands in the text as whole words, in any case."""
    # Compiling a pattern for each text of a screen would take longer than all the rest of a recall.
    return bool(name.strip()) and name.casefold() in text.casefold() and _says(text, _whole(name))


def refers_back(instruction: str) -> bool:
    """Whether it may take its meaning from an earlier instruction."""
    return may_say(instruction, "reference")


def similar(one: str, other: str) -> bool:
    """Whether at least half of their words are shared. That is enough for a hint, and never for an action."""
    a, b = set(words(one)), set(words(other))
    return bool(a & b) and 2 * len(a & b) >= len(a | b)


@dataclass(frozen=True)
class Request:
    """An instruction that fits a remembered one."""

    instruction: str
    #: The new value for each remembered one that has changed.
    changed: Mapping[str, str] = field(default_factory=dict)
    #: The instruction without its values, which may hold any word.
    wording: str = ""

    def rewritten(self, text: str) -> str:
        """A remembered text with the new values in it."""
        if not self.changed:
            return text
        olds = sorted(self.changed, key=len, reverse=True)
        pattern = "|".join(f"({_whole(old)})" for old in olds)
        return re.sub(
            pattern, lambda m: self.changed[olds[(m.lastindex or 1) - 1]], text, flags=re.IGNORECASE
        )

    @property
    def depends_on_data(self) -> bool:
        """Whether it may compare or set a condition, so that any change of data may change a step."""
        length = sum(0.5 if re.match(f"[{HAN}]", word) else 1 for word in words(self.wording))
        amounts = _says(self.wording, r"[$€£¥₹₩%<>]|\d ?[元块塊]")
        return length > _PLAIN_WORDS or amounts or may_say(self.wording, "data")

    @property
    def depends_on_day(self) -> bool:
        return may_say(self.wording, "day")

    @property
    def depends_on_clock(self) -> bool:
        return says(self.wording, "clock") or (
            not is_understood(self.wording) and any(map(str.isdigit, self.wording))
        )


class Template:
    """A remembered instruction, in which the values that were typed or tapped may be others."""

    def __init__(self, instruction: str, typed: Iterable[str], tapped: Mapping[str, Iterable[str]]) -> None:
        """`tapped` gives, for each item that was tapped by name, the other items that were offered."""
        self._text = text = normalised(instruction)
        self._typed = {v for v in typed if v.strip() and re.search(_whole(v), text)}
        # An instruction's first word is its verb, even if a menu has the same word.
        self._offered = {
            found[0]: {other.casefold() for other in others}
            for name, others in tapped.items()
            if name.strip() and (found := re.search(_whole(name), text, re.IGNORECASE)) and found.start()
        }
        values = sorted({*self._typed, *self._offered}, key=len, reverse=True)
        splits = 0 < len(values) <= _MOST_VALUES and len(text) <= _LONGEST
        #: Fixed words and values in turn.
        self._parts = re.split(f"({'|'.join(map(_whole, values))})", text) if splits else [text]

    @property
    def like(self) -> str:
        """A pattern for SQL's LIKE that every fitting instruction matches, once it is case-folded."""
        fixed = (re.sub(r"([%_\\])", r"\\\1", lookup_key(part)) for part in self._parts[::2])
        return "%".join(fixed) if len(self._text) <= _LONGEST else ""

    def fit(self, instruction: str) -> Request | None:
        text, fixed, olds = normalised(instruction), self._parts[::2], self._parts[1::2]
        wording = " ".join(part for n, part in enumerate(self._parts) if not (n % 2 and part in self._typed))
        wording = wording.replace("${", "{")
        if text == self._text:
            return Request(text, {}, wording)
        # Two values with only a space between them could be divided in more than one way.
        one_word = [
            not (fixed[n].strip() or n == 0) or not (fixed[n + 1].strip() or n + 1 == len(olds))
            for n in range(len(olds))
        ]
        slots = [r"(\S+)" if single else "(.+?)" for single in one_word]
        pattern = "".join(
            r"\s+".join(map(re.escape, re.split(r"\s+", part))) + slot
            for part, slot in zip(fixed, [*slots, ""], strict=True)
        )
        if len(text) > _LONGEST or not (found := re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)):
            return None
        values: dict[str, str] = {}
        for n, (old, new) in enumerate(zip(olds, found.groups(), strict=True)):
            if values.setdefault(old, new) != new:
                return None
            if new != old and not self._allows(old, new, fixed[n], fixed[n + 1]):
                return None
        changed = {old: new for old, new in values.items() if old != new}
        return Request(text, changed, wording) if not changed or "".join(fixed).strip() else None

    def _allows(self, old: str, new: str, before: str, after: str) -> bool:
        if old not in self._typed:
            # The route is known to lead only to the items that were in sight then.
            return new.casefold() in self._offered[old] | {old.casefold()}
        if (closing := _QUOTES.get(before[-1:])) and after.startswith(closing):
            return closing not in new
        fixed = " ".join(self._parts[::2])
        if not is_understood(fixed) and any(map(str.isalpha, new)):
            return False
        if _says(new, _PUNCTUATION) or any(says(new, meaning, fixed) for meaning in _NO_VALUE):
            return False
        if (before.strip() and not before.endswith(" ") and not re.search(f"[{HAN}:：]$", before)) or _shape(
            new
        ) != _shape(old):
            return False
        # More words may be more request, unless they are written as a name is. Any first word is.
        most = _MOST_WORDS if new.istitle() and before else 1
        longer = re.search(f"[{HAN}]", new) and len(new) > len(old) + 1
        return len(new.split()) <= max(most, len(old.split())) and not longer


def _whole(value: str) -> str:
    return f"{_START}{re.escape(value)}{_END}"


def _says(text: str, pattern: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None


def _shape(value: str) -> tuple[bool, ...]:
    """A number stands only for a number, an address for an address, and a secret for a secret."""
    return not any(map(str.isalpha, value)), "@" in value, "${" in value
