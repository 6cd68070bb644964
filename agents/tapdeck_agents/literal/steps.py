"""Reads an instruction such as `open Notes; tap New note; type "milk"` into steps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tapdeck_agents.action_json import LONGEST_SECONDS
from tapdeck_agents.actions import (
    KEYS,
    Action,
    DoubleTap,
    Flick,
    Key,
    LongPress,
    Open,
    Press,
    Tap,
    Type,
    Wait,
)
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr

EXAMPLE = 'open Notes; tap New note; type "milk"; tap Save'


class UnreadableStep(ValueError):
    """The message names the step and shows what can be written."""


@dataclass(frozen=True)
class Aim:
    """Press the element with this name."""

    press: type[Press]
    name: str


@dataclass(frozen=True)
class Seek:
    """Scroll until the element with this name shows."""

    name: str


Step = Aim | Seek | Action

_QUOTES = {'"': '"', "“": "”", "‘": "’", "「": "」", "『": "』", "'": "'"}
# An apostrophe inside a word opens no quotation.
_QUOTED = (
    r"""(?:"(?:[^"\\]|\\.)*"|“[^”]*”|‘[^’]*’|「[^」]*」|『[^』]*』|(?<![A-Za-z0-9])'[^']*'(?![A-Za-z0-9]))"""
)
_CHINESE_VERB = "打开|启动|点击|点按|单击|双击|长按|输入|返回|等待|回车|向?[上下左右]滑|滚动到|滑动到"
_ENGLISH_VERB = "open|launch|tap|click|double[ -]tap|long[ -]press|type|press|swipe|scroll|wait|go"
_BREAK = re.compile(
    rf"{_QUOTED}|(?P<gap>[;；\n\r。]|\b(?:and )?then\b|然后|接着"
    rf"|(?:[,，、.]|\band\b)(?= ?(?:then\b|然后|接着|再|(?:{_ENGLISH_VERB})\b|{_CHINESE_VERB}))"
    rf"|[再并](?={_CHINESE_VERB}))",
    re.IGNORECASE | re.DOTALL,
)
_BULLET = re.compile(
    r"^(?:\d{1,3}[.)、]|\d{1,3}$|[-*•]|first\b,?|finally\b,?|首?先|最后|请)\s*", re.IGNORECASE
)

_KEY_NAMES = {
    "返回": "back",
    "主页": "home",
    "桌面": "home",
    "回车": "enter",
    "退格": "backspace",
    "最近任务": "recents",
}
_FINGER = {"上": "up", "下": "down", "左": "left", "右": "right"}
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_PRESSES: list[tuple[str, type[Press]]] = [
    (r"double[ -]?(?:tap|click)(?: on)? |双击", DoubleTap),
    (r"(?:long[ -]?press|hold)(?: on)? |长按", LongPress),
    (r"(?:tap|click|press|select|choose)(?: on)? |点击|点按|单击|选择|点", Tap),
]


def read_steps(instruction: str) -> list[Step]:
    steps: list[Step] = []
    for number, piece in enumerate(_pieces(instruction), 1):
        found = _read(piece)
        if not found:
            raise UnreadableStep(
                tr(
                    "The literal agent cannot read step {number}, {step}. It is not a model and only "
                    "follows spelled-out steps, such as: {example}. For anything else, choose a model.",
                    number=number,
                    step=quoted(piece),
                    example=EXAMPLE,
                )
            )
        steps += found
    if not steps:
        raise UnreadableStep(
            tr("The instruction has no steps. Write them like this: {example}", example=EXAMPLE)
        )
    return steps


def unquoted(text: str) -> str:
    text = text.strip()
    if len(text) < 2 or _QUOTES.get(text[0]) != text[-1]:
        return text
    if text[0] == '"':
        return re.sub(r'\\(["\\n])', lambda escape: escape[1].replace("n", "\n"), text[1:-1])
    return text[1:-1]


def _pieces(instruction: str) -> Iterator[str]:
    start = 0
    gaps = [m.span() for m in _BREAK.finditer(instruction) if m["gap"]]
    for end, following in [*gaps, (len(instruction), 0)]:
        piece = _BULLET.sub("", instruction[start:end].strip().lstrip("\ufeff,，").strip())
        if piece:
            yield piece
        start = following


def _read(piece: str) -> list[Step]:
    def whole(pattern: str, text: str = piece.rstrip(".")) -> re.Match[str] | None:
        return re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)

    if m := whole(rf"(?:type|enter|input) ({_QUOTED}) (?:in|into) (.+)") or whole(
        r"(?:type|enter|input) ([^\"“'‘「].*?) into (.+)"
    ):
        return [Aim(Tap, unquoted(m[2])), *_typed(m[1])]
    if m := whole(r"在(.+?)[中里]?输入[:：]?(.+)", piece):
        return [Aim(Tap, unquoted(m[1])), *_typed(m[2])]
    typing = r"(?:(?:type|enter|input)(?: |(?=[\"“]))|输入[:：]?)\s*"
    if m := whole(rf"{typing}({_QUOTED})") or whole(rf"{typing}(.+)", piece):
        return _typed(m[1])
    if m := whole(r"(?:open |launch |start |打开|启动)(.+)"):
        return [Open(unquoted(m[1]))] if unquoted(m[1]).strip() else []
    if m := whole(r"(?:scroll (?:down )?to |find |滚动到|滑动到|找到)(.+)"):
        return [Seek(unquoted(m[1]))]
    if m := whole(r"(swipe|scroll) (up|down|left|right)"):
        # To scroll down, the finger moves up.
        return [Flick(m[2].lower() if m[1].lower() == "swipe" else _OPPOSITE[m[2].lower()])]
    if m := whole(r"[向往]?([上下左右])(滑动?|滚动)"):
        return [Flick(_OPPOSITE[_FINGER[m[1]]] if m[2] == "滚动" else _FINGER[m[1]])]
    if m := whole(r"(?:wait|等待)(?: for)?\s*(\d{1,4}(?:\.\d+)?)?\s*(?:s|secs?|seconds?|秒)?"):
        seconds = float(m[1]) if m[1] else None
        return [Wait(seconds)] if (seconds or 0) <= LONGEST_SECONDS else []
    if m := whole(r"(?:press |go |按下?|回到|返回(?=.))?(?:the )?(.+?)(?: key|键)?"):
        key = _KEY_NAMES.get(m[1], m[1].lower())
        # "press Delete" means the button on the screen, and "press the delete key" the key.
        if key in ("back", "home", "enter", "recents", "backspace", "tab") or (
            key in KEYS and m.end(1) < m.end()
        ):
            return [Key(key)]
    for verbs, press in _PRESSES:
        if (m := whole(rf"(?:{verbs})(.+)")) and piece not in ("点击", "点按"):
            return [Aim(press, unquoted(m[1]))] if unquoted(m[1]).strip() else []
    return []


def _typed(text: str) -> list[Step]:
    return [Type(unquoted(text))] if unquoted(text) else []
