"""Maestro's text matching: a whole-string regular expression in any letter case, or the very text.

The expressions are Java's, so they are translated where Python would read them in another way.
"""

import re
from functools import lru_cache

import regex

from tapdeck_agents.elements import EMOJI, as_dumped
from tapdeck_agents.language import tr

#: What may follow a secret's name in a placeholder, as in ${CARD.slice(12,16)}.
PART = r"(?:\.slice\(\d{1,6},\d{1,6}\))?(?:\.to(?:Upper|Lower)Case\(\))?"
PLACEHOLDER = re.compile(rf"\$\{{([A-Za-z_][A-Za-z0-9_]*)({PART})\}}")

#: Version 1 has sets inside sets, as Java does. It would also take "ss" for "ß", which Java does not.
_FLAGS = "(?V1)(?ism-f)"
_TOKEN = re.compile(
    r"\\(?:[pPx]\{[^}]*\}|k<\w+>|N\{[^}]*\}|c.|u[dD][89abAB]\w\w\\u\w{4}|.)|\[\^?\]?|\{\d+(?:,\d*)?\}"
    r"|\(\?[a-zA-Z-]+[:)]|\(\?[P#|(&]|.",
    re.DOTALL,
)
#: In Java these hold only ASCII, unless the pattern has the flag U.
_CLASSES = {
    "w": "a-zA-Z0-9_", "d": "0-9", "s": r" \t-\r", "Alpha": "a-zA-Z", "Lower": "a-z", "Upper": "A-Z",
    "Digit": "0-9", "Alnum": "a-zA-Z0-9", "Punct": r"!-/:-@\[-`{-\~", "Graph": r"!-\~", "Print": r" -\~",
    "Blank": r" \t", "Space": r" \t-\r", "XDigit": "0-9a-fA-F", "Cntrl": r"\x00-\x1f\x7f",
}  # fmt: skip
_ESCAPES = {
    "e": r"\x1b", "H": r"[^\h]", "v": r"[\n-\r\x85\u2028\u2029]", "V": r"[^\n-\r\x85\u2028\u2029]",
    "Z": r"(?=\r?\n?\Z)", "z": r"\Z",
}  # fmt: skip
_SECONDS = 0.5
_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|$)", re.DOTALL)
_COUNT = re.compile(r"(?<!\\)\{(\d+)(?:,\d*)?\}")
#: The engine unrolls counted repeats.
_MOST_REPEATS = 10_000
_ATOM = r"(?:\\.|\[(?:\\.|[^\]\\])*+\]|[^\\()\[|])"
#: A repeated group with nothing in it but a repeat and optional parts, as in (a+)+ or (\w+\s?)*.
_NESTED = re.compile(
    rf"(?<!\\)\((?:\?:)?\(*(?:{_ATOM}\?){{0,9}}{_ATOM}[+*]\??(?:{_ATOM}[?*]){{0,9}}\)+(?:[+*]|\{{\d+,\}})"
)
_REPEATED_GROUP = re.compile(r"(?<!\\)\)[+*{]")
_EMOJI_ATOM = re.compile(rf"(?<!\\)\[{EMOJI.pattern}+\]|{EMOJI.pattern}")


class PatternTimeout(ValueError):
    """A pattern took too long to match."""

    def __init__(self, pattern: str) -> None:
        super().__init__(
            tr("is a runaway pattern, which could take for ever to match: {pattern}", pattern=pattern[:80])
        )


def matches(pattern: str, text: str) -> bool:
    """Raises Runaway. Where only one side has its emoji written as dots, the other's are too."""
    if _whole_match(pattern, text):
        return True
    wanted, shown = EMOJI.search(pattern), EMOJI.search(text)
    if wanted and not shown and ".." in text:
        return text == as_dumped(pattern) or _whole_match(_EMOJI_ATOM.sub(r"(?:\\.\\.)", pattern), text)
    return bool(shown and not wanted and r"\.\." in pattern and _whole_match(pattern, as_dumped(text)))


def matches_id(pattern: str, resource_id: str) -> bool:
    """With or without its package. Unlike a text, an id is not also compared as it is written."""
    names = {resource_id, resource_id.rpartition("/")[2]}
    try:
        return any(_compiled(pattern).fullmatch(name, timeout=_SECONDS) for name in names)
    except TimeoutError:
        raise PatternTimeout(pattern) from None


def _whole_match(pattern: str, text: str) -> bool:
    try:
        return any(
            value == pattern or _compiled(pattern).fullmatch(value, timeout=_SECONDS)
            for value in {text, text.replace("\n", " ")}
        )
    except TimeoutError:
        raise PatternTimeout(pattern) from None


def checked(pattern: str) -> str:
    """Raises Runaway for a pattern that would be one on some screen."""
    _compiled(pattern)
    if _NESTED.search(pattern):
        raise PatternTimeout(pattern)
    if _REPEATED_GROUP.search(pattern):
        for char in dict.fromkeys(filter(str.isalnum, f"{pattern[:60]}a1")):
            matches(pattern, f"{char * 40}\0!")
    return pattern


def escaped(text: str) -> str:
    """A pattern for this text alone, with no more backslashes than it needs."""
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text.replace("\n", " "))


def unquoted(pattern: str) -> str:
    """The same pattern, with backslashes in place of \\Q and \\E."""
    return _QUOTED.sub(lambda quoted: escaped(quoted[1]), pattern)


def plain_text(pattern: str) -> str | None:
    """The one text that its author means by it, or None if it is written to match several."""
    pattern = unquoted(pattern)
    if re.search(r"\\\w|[.\])][*+?{]|[|]|^\^|.\$$|\[.+\]|\(\?|\w[?*]\w", re.sub(r"\\\W", "_", pattern)):
        return None
    return re.sub(r"\\(\W)", r"\1", pattern)


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> regex.Pattern[str]:
    repeats = 1
    for count in _COUNT.findall(pattern):
        repeats *= max(1, int(count[:9]))
        if repeats > _MOST_REPEATS:
            raise PatternTimeout(pattern)
    try:
        return regex.compile(_FLAGS + _from_java(pattern))
    except (regex.error, RecursionError, OverflowError, ValueError):
        return regex.compile(_FLAGS + regex.escape(pattern))  # Maestro reads a broken pattern as text.


def _from_java(pattern: str) -> str:
    """Raises ValueError for what only Python would accept, such as the brace in "Hi {name}"."""
    written: list[str] = []
    depth, ascii_only = 0, True
    for token in _TOKEN.findall(_QUOTED.sub(lambda quoted: regex.escape(quoted[1]), pattern)):
        if token[0] == "\\":
            token = _escape(token, ascii_only)
        elif token[0] == "[":
            depth, token = depth + 1, token.replace("]", r"\]")
        elif depth:
            depth -= token == "]"
            if token in ":|~" or (token == "-" and written[-1] == "-"):  # Python has more operators for sets.
                token = f"\\{token}"
        elif token == "{" or re.fullmatch(r"\(\?(?:[P#|(&]|.*[^idmsuxU-].*[:)])", token):
            raise ValueError(token)
        elif token.startswith("(?"):
            ascii_only &= "U" not in token.partition("-")[0]
            token = re.sub(r"-(?=[:)])", "", re.sub("[duU]", "", token)).replace("(?)", "")
        written.append(token)
    return "".join(written)


def _escape(token: str, ascii_only: bool) -> str:
    letter, inner = token[1:2], token[3:-1]
    if ascii_only and (members := _CLASSES.get(inner if letter in "pP" else letter.lower())):
        return f"[^{members}]" if letter.isupper() else f"[{members}]"
    if letter == "x" and inner:
        return regex.escape(chr(int(inner, 16)))
    if letter == "u" and inner:
        return bytes.fromhex(token.replace("\\u", "")).decode("utf-16-be")
    if letter == "k" and inner:
        return f"(?P={inner})"
    if letter == "c" and token[2:]:
        return regex.escape(chr(ord(token[2]) ^ 64))
    if letter in "gmKLMU":
        raise ValueError(token)
    return _ESCAPES.get(letter, token)
