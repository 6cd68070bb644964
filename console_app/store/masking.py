"""Takes secrets and common credentials out of a record's free text, and leaves its structure alone."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import groupby
from typing import Any

from console_app.store.records import EventRecord, SessionRecord, StepRecord
from tapdeck_agents.actions import Action, Ask, Done, Fail, Type
from tapdeck_agents.elements import Element
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

REDACTED = "[redacted]"

_NAME = (
    r"(?<![\w.-])[\w.-]{0,40}?(?:passw(?:or)?d|passcode|passphrase|secret|token|credentials?|signature"
    r"|(?:api|access|private|secret|auth|app|client|session)[_-]?key|session[_-]?id|sessid|jwt"
    r"|(?<![a-z])(?:pwd|pass|pin|otp|auth|sig|sid|cvv)|密[码碼钥]|令牌)(?:[_-]?(?:value|hash|string))?"
)
_HEADER = r"(?:authorization|cookies?)"
#: Too long, or too mixed, to be a word or a count.
_RANDOM = r"(?=[\w.~+/=:-]*\d)(?=[\w.~+/=:-]*[a-z])[\w~+/=-]{16}[\w.~+/=:-]*"
URL_PASSWORD = r"://[^\s/:@]*:(?P<value>[^\s/]+)@"
KNOWN_TOKEN = (
    r"(?-i:\b(?P<value>sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{20,}|github_pat_\w{20,}"
    r"|xox[a-z]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}"
    r"|eyJ[\w-]{6,}(?:\.[\w-]*){0,4}))"
)
_QUOTED = r"""(?P<quote>\\?["'])(?P<value>(?:(?!(?P=quote))(?:\\.|.))+)"""
#: Each has the credential as its group `value`.
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?P<value>[\s\S]+?)(?=-----END|\Z)",
        rf"""(?:{_NAME}s?|{_HEADER})\\?["']?\s*(?:[-=]>|[:=])\s*\[?{_QUOTED}""",
        # A header as a pair, and a preference as Android stores it.
        rf"""\b(?:name|key)\W{{1,4}}(?:{_NAME}|{_HEADER})\W{{1,4}}value\W{{1,4}}(?P<value>\w[^"\\}})\r\n]*)""",
        rf"""\bname="{_NAME}">(?P<value>[^<]+)""",
        rf"""\b{_HEADER}\s*(?:[-=]>|[:=])[ \t]*(?P<value>[^\s"'\\][^\r\n]*)""",
        r"\bauthorization,? (?:\w+ )?(?P<value>(?=[\w.~+/-]*\d)[\w.~+/=-]{8,})",
        r"\b(?:bearer|basic)\s+(?P<value>(?=[\w.~+/-]*[\d=]|[\w-]{20})[\w.~+/=-]{8,})",
        r"\bx-[\w-]*(?:token|key|secret|auth): *(?P<value>[^\s,;\"']+)",
        URL_PASSWORD,
        r"\bcurl\b.*? (?:-u|--user) [^\s:]*:(?P<value>\S+)",
        r"[?&](?:key|code|ticket|sign)=(?P<value>[^\s&#\"']+)",
        rf"""{_NAME}(?:=(?!>)|%3D|\\?"\s*:\s*(?=\d))(?P<value>[^\s&,;"'\\)}}]+\}}?)""",
        # After a colon may come a sentence, as in "Wrong password: try again".
        rf"{_NAME}(?: ?[-=]>| ?[:：]| =| is)[ \t]*(?P<value>(?=[^\s,;]*\d|[^\s,;]{{16}})[^\s,;\"'”]{{4,}})",
        r"(?<![a-z] )\bpassw(?:or)?d: *(?P<value>[^\s,;\"'”]{4,})(?=,|[ \t]*(?:[\r\n]|\Z))",
        rf"{_NAME}(?:[ (]| (?:for|of) [^:\r\n]{{1,30}}: *)(?P<value>{_RANDOM})",
        rf"<{_NAME}>(?P<value>[^<]+)",
        KNOWN_TOKEN,
    )
]
#: Tapdeck's own advice says "--env PASSWORD=VALUE", and Android calls a window's handle its token.
_HARMLESS = re.compile(
    r"\[?redacted\]?.*|(?:(?:bearer|basic) )?\$\{[^}]*\}?\W*|(?:VALUE|null|true|false)\W*"
    r"|android\.os\.Binder.*|(?:\w*Token|ActivityRecord)\{.*",
    re.IGNORECASE,
)


def without_credentials(text: str) -> str:
    for pattern in _PATTERNS if text else ():
        text = pattern.sub(_redacted, text)
    return text


def _redacted(found: re.Match[str]) -> str:
    if _HARMLESS.fullmatch(found["value"]):
        return found[0]
    start, end = (place - found.start() for place in found.span("value"))
    return f"{found[0][:start]}{REDACTED}{found[0][end:]}"


Mask = Callable[[str], str]
#: Stands between the texts of a row of boxes.
NEXT_BOX = "\x1f"
_LONGEST_BOX = 8
#: Keys whose values are our own words, which must survive even a secret that happens to spell one.
_FIXED = (
    "role",
    "type",
    "url",
    "path",
    "command",
    "kind",
    "state",
    "signal",
    "trigger",
    "level",
    "verdict",
    "result",
    "from_session",
)


def scrubbing(mask: Mask) -> Mask:
    """For what may quote an app's log, which also holds credentials that are no secret of the session."""
    return lambda text: without_credentials(mask(text))


def masked_session(session: SessionRecord, mask: Mask) -> SessionRecord:
    free, logged = (
        ("instruction", "name", "answer", "start_state", "differences"),
        ("message", "crashes", "phone_log"),
    )
    return replace(
        session,
        variables={name: mask(value) for name, value in session.variables.items()},
        **{name: masked_data(getattr(session, name), mask) for name in free},
        **{name: masked_data(getattr(session, name), scrubbing(mask)) for name in logged},
    )


def masked_step(step: StepRecord, mask: Mask) -> StepRecord:
    free = (
        "reasoning",
        "problem",
        "risk",
        "hint",
        "reply",
        "prompt",
        "objection",
        "label",
        "selector",
        "repair",
        "field_text",
    )
    return replace(
        step,
        proposal=masked_action(step.proposal, mask),
        action=masked_action(step.action, mask),
        proposed_target=masked_target(step.proposed_target, mask),
        target=masked_target(step.target, mask),
        timings=dict(step.timings),
        command=step.command and {**step.command, "args": masked_data(step.command["args"], mask, ())},
        note=scrubbing(mask)(step.note),
        crash=scrubbing(mask)(step.crash),
        **{name: masked_data(getattr(step, name), mask) for name in free},
    )


def masked_event(event: EventRecord, mask: Mask) -> EventRecord:
    return replace(event, data=masked_data(event.data, mask))


def masked_action(action: Action | None, mask: Mask) -> Action | None:
    return replace(action, text=mask(action.text)) if isinstance(action, Type | Ask | Done | Fail) else action


def masked_tree(tree: Tree, mask: Mask) -> Tree:
    elements = list(tree.elements)
    # A code or a card number may be split over a row of boxes.
    short = (e for e in elements if 0 < len(e.text) <= _LONGEST_BOX and e.layer == "app")
    for row in [list(row) for _, row in groupby(short, lambda e: (e.cls, e.box.top))]:
        texts = mask(NEXT_BOX.join(e.text for e in row)).split(NEXT_BOX) if len(row) > 1 else []
        # A secret that is only some of a row is an accident, as in a calendar's week.
        if len(texts) == len(row) and all(
            new != e.text or not new.isalnum() for e, new in zip(row, texts, strict=True)
        ):
            for element, text in zip(row, texts, strict=True):
                elements[element.index] = replace(element, text=text)
    return replace(tree, elements=tuple(_masked_element(element, mask) for element in elements))


def masked_target(target: Target | None, mask: Mask) -> Target | None:
    if target is None:
        return None
    return Target(_masked_element(target.element, mask), mask(target.label), tuple(map(mask, target.context)))


def _masked_element(element: Element, mask: Mask) -> Element:
    texts = (element.text, element.description, element.hint)
    text, description, hint = masked = tuple(map(mask, texts))
    return element if masked == texts else replace(element, text=text, description=description, hint=hint)


def masked_data(data: Any, mask: Mask, fixed: Collection[str] = _FIXED) -> Any:
    if isinstance(data, dict):
        return {k: v if k in fixed else masked_data(v, mask, fixed) for k, v in data.items()}
    if isinstance(data, list):
        return [masked_data(item, mask, fixed) for item in data]
    return mask(data) if isinstance(data, str) else data
