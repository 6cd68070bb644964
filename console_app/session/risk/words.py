"""Finds the risk rules' words in a label or an id, in any of the scripts that they are shipped for."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from console_app.config.risk_rules import OWN_KIND, RiskRules, vocabulary
from tapdeck_agents.describe import folded
from tapdeck_agents.language import tr_noop

PAYMENT = tr_noop("a payment")
SENDING = tr_noop("sending something")
ACCESS = tr_noop("giving access or consent")
#: The lists in risk.json of subjects that are harmless to look at, and risky to agree to.
_SUBJECTS = {
    "charges": PAYMENT,
    "legal": ACCESS,
    "personal_data": ACCESS,
    "audience": SENDING,
    "dangers": OWN_KIND,
}

#: These scripts put no spaces between words, or join endings to them. Buttons also space them out: "支 付".
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}"
_LETTER = rf"[\p{{L}}--[{_UNSPACED}]]"
_READABLE = regex.compile(rf"[\p{{Latin}}\p{{Cyrillic}}{_UNSPACED}\d\p{{S}}\-%.*#/‹›]")
_CURRENCIES = "usd|eur|gbp|cny|rmb|jpy|krw|rub|brl|inr|chf|cad|aud|hkd|twd|mxn"
_MONEY = regex.compile(
    rf"(?:\p{{Sc}}|\b(?:{_CURRENCIES}|rs\.?|rp|s/|rm)) ?\d"
    rf"|\d ?(?:\p{{Sc}}|[元円원块圓]|(?:{_CURRENCIES}|руб|zł|tl|euros?|dollars?)\b)"
)
#: Parts of an id that name the kind of view or its slot, and so say nothing about its job.
_VIEW_WORDS = regex.compile(
    "action|area|box|bt|btn|button|container|content|cta|fab|fl|frame|group|holder|ib|ibtn|ic|icon|id|image"
    "|imagebutton|imageview|img|item|iv|layout|left|ll|main|primary|right|rl|root|text|textview|tv|txt|view"
    "|wrapper"
)
#: Japanese and Korean put a command's verb last, with a short ending. German often does.
_VERB_LAST = regex.compile(
    r"(?<=[\p{Hiragana}\p{Katakana}\p{Hangul}].*)$|(?:\p{Hiragana}{1,3}|\p{Hangul}{1,2})$"
)
_INFINITIVE = regex.compile(r" \w+e[lr]?n$")
#: One or two letters, or one word with a noun's ending.
_NO_VERB = regex.compile(r"[a-z]{1,2}|[a-z]+(?:tion|ment|ness|ity|ing|or|[^isu]s)")
_AFFIX = regex.compile(r"^(?:btn|button)(?=...)|(?<=...)(?:btn|button|icon)$")


class Words:
    """The words of one set of rules."""

    def __init__(self, rules: RiskRules) -> None:
        self._kinds = rules.all_words()
        self._off = tuple(rules.words_off)
        self._own = {kind: tuple(words) for kind, words in rules.words.items()}

    def kind(self, text: str) -> str:
        """The kind of risk that the text suggests, such as "a payment", or ""."""
        return next((kind for kind, _ in self._found(text)), "")

    def own_kind(self, text: str) -> str:
        """The same, by the user's words alone."""
        return next((kind for kind, words in self._own.items() if _pattern(words).search(_plain(text))), "")

    def commanded(self, text: str) -> str:
        """The same, where the word begins or ends the text, as in a command and not in a message."""
        if regex.search(r"[:：]", text):
            return ""
        return next((kind for kind, found in self._found(without(text, "fillers")) if _is_command(found)), "")

    def subject(self, text: str) -> str:
        """The kind of risk in agreeing to what the text speaks of, such as a backup, or ""."""
        whole = _plain(text)
        return next((kind for name, kind in _SUBJECTS.items() if self._counted(vocabulary(name), whole)), "")

    def _found(self, text: str) -> Iterator[tuple[str, regex.Match[str]]]:
        whole = _plain(text)
        for kind, words in self._kinds.items():
            yield from ((kind, found) for found in self._counted(words, whole))
            yield from ((kind, found) for found in _pattern(self._own.get(kind, ())).finditer(whole))

    def _counted(self, words: tuple[str, ...], whole: str) -> list[regex.Match[str]]:
        """Those outside a harmless phrase. "Clear search" is one, but "Clear search history" says more."""
        found = list(_pattern(words).finditer(whole))
        phrases = _pattern((*vocabulary("harmless"), *self._off)).finditer(whole) if found else ()
        harmless = [phrase.span() for phrase in phrases]
        return [m for m in found if not any(start <= m.start() and m.end() <= end for start, end in harmless)]

    def is_routine(self, label: str) -> bool:
        """Whether it only gets about the app or edits, as "Next" and "Add to cart" do.

        Its verb decides, so "Nuke history" is not routine. The name of a page, as in "Sound settings", is.
        """
        bare = regex.sub(r"^[^\p{L}]+|[^\p{L}]+$", "", _plain(label))
        known = _pattern((*vocabulary("routine"), *vocabulary("harmless"), *self._off))
        if ending := _VERB_LAST.search(bare):
            return any(found.end() >= ending.start() for found in known.finditer(bare))
        last = known if _INFINITIVE.search(bare) else _pattern(vocabulary("pages"))
        ends = any(found.end() == len(bare) for found in last.finditer(bare))
        return ends or bool(known.match(bare) or _NO_VERB.fullmatch(bare))

    def refuses(self, label: str) -> bool:
        """Whether it is a bare "Cancel", or a risky word with its negation, as in "Don't send"."""
        if is_one_of(label, "refusals"):
            return True
        bare, negation = _bare(label), _pattern(vocabulary("negations"))
        found = negation.match(bare) or next(
            (m for m in negation.finditer(bare) if m.end() == len(bare)), None
        )
        rest = f"{bare[: found.start()]} {bare[found.end() :]}".strip() if found else ""
        # "Don't save" is itself on the list, and "No, delete it" says more than no.
        return "," not in label and any(_pattern(words).fullmatch(rest) for words in self._kinds.values())


def _is_command(found: regex.Match[str]) -> bool:
    before, after = (
        len(regex.findall(r"\w", part))
        for part in (found.string[: found.start()], found.string[found.end() :])
    )
    if regex.search(f"[{_UNSPACED}]", found[0]):
        return before + after <= 4 or (not (before and after) and before + after <= 8)
    return not before or before + after <= 14


def has(text: str, name: str) -> bool:
    """Whether it holds a word of that list in risk.json."""
    return bool(_pattern(vocabulary(name)).search(_plain(text)))


def leads(label: str, name: str) -> bool:
    """Whether its verb is a word of that list."""
    bare = regex.sub(r"^[^\p{L}]+|[^\p{L}]+$", "", _plain(label))
    pattern = _pattern(vocabulary(name))
    if (ending := _VERB_LAST.search(bare)) or _INFINITIVE.search(bare):
        last = ending.start() if ending else len(bare)
        if any(found.end() >= last for found in pattern.finditer(bare)):
            return True
    return bool(pattern.match(bare))


def without(text: str, name: str) -> str:
    """With the words of that list taken out."""
    return _pattern(vocabulary(name)).sub(" ", _plain(text)).strip()


def is_count(text: str) -> bool:
    """Such as "12" or "102K", beside an icon."""
    return bool(regex.fullmatch(r"[\d.,\s]+[km万萬亿]?\+?", folded(text)))


def is_one_of(text: str, name: str) -> bool:
    return bool(_pattern(vocabulary(name)).fullmatch(_bare(text)))


def has_money(text: str) -> bool:
    return bool(_MONEY.search(folded(text)))


def is_readable(name: str) -> bool:
    """Not an icon font's glyph, a word such as "image", or a script for which there are no rules."""
    return bool(_READABLE.search(folded(name))) and not is_one_of(name.rstrip("0123456789 "), "unnamed")


def id_words(resource_id: str) -> str:
    """What an id says about the job: "btnPayNow" gives "pay now", and an obfuscated one nothing."""
    name = regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", resource_id.rpartition("/")[2])
    if "obfuscated" in name or (len(name) < 4 and name not in ("pay", "buy", "del", "add", "ok")):
        return ""
    parts = regex.findall(r"\p{L}{2,}", name.casefold())
    return " ".join(_AFFIX.sub("", part) for part in parts if not _VIEW_WORDS.fullmatch(part))


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    """Without accents, which capitals often drop."""
    letters = regex.sub(r"[\u0300-\u036f\p{Cf}]", "", unicodedata.normalize("NFD", folded(text)))
    return unicodedata.normalize("NFC", letters).replace("’", "'").replace("ı", "i")


def _bare(text: str) -> str:
    return " ".join(regex.sub(r"[\p{P}--['\-]]", " ", _plain(text), flags=regex.V1).split())


@lru_cache(maxsize=64)
def _pattern(words: tuple[str, ...]) -> regex.Pattern[str]:
    """A word that ends in * is a stem, and takes any ending. In a phrase, … stands for a few words."""
    spaced, unspaced = [], []
    for word in sorted(filter(None, (_plain(w) for w in words if w.strip("* "))), key=len, reverse=True):
        if regex.search(f"[{_UNSPACED}]", word):
            pieces = word.replace(" ", "").split("...")
            unspaced.append(".{1,6}?".join(" ?".join(map(regex.escape, piece)) for piece in pieces))
        else:
            parts = (".{1,60}?" if p == "..." else regex.escape(p) for p in word.removesuffix("*").split())
            spaced.append("[ -]?".join(parts) + (f"{_LETTER}*" if word.endswith("*") else ""))
    whole = [rf"(?<!{_LETTER})(?:{'|'.join(spaced)})(?!{_LETTER})"] if spaced else []
    return regex.compile("|".join([*whole, *unspaced]) or "(?!)", regex.V1)
