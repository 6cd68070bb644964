"""The literal agent, which follows steps such as `open Notes; tap New note` through the UI tree."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tapdeck_agents.action_json import LONGEST_SECONDS
from tapdeck_agents.actions import (
    KEYS,
    SCALE,
    Action,
    Ask,
    Done,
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
from tapdeck_agents.agent import Event, Proposal, Turn
from tapdeck_agents.describe import describe, quoted
from tapdeck_agents.elements import Element, as_dumped
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.read_text import readings, reads_as
from tapdeck_agents.tree import Tree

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


LiteralStep = Aim | Seek | Action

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


def read_steps(instruction: str) -> list[LiteralStep]:
    steps: list[LiteralStep] = []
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


def _read(piece: str) -> list[LiteralStep]:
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


def _typed(text: str) -> list[LiteralStep]:
    return [Type(unquoted(text))] if unquoted(text) else []


_FILLER = re.compile(r"^the | (?:button|field|box|icon|tab|switch)$|(?:按钮|输入框|图标|开关|框)$")


def find(tree: Tree, name: str, *, whole: bool = False) -> list[Element]:
    """Every equally good match, top to bottom: by whole name, else by id, else by a part of the name.

    What is covered is left out, and a worse match does not stand in for it. With `whole`, no part will do.
    """
    wanted = _plain(name)
    bare = wanted if whole else _FILLER.sub("", wanted) or wanted
    # "Pay" finds "Pay $19.40", but "Save" must not find "Unsaved". Chinese has no spaces to go by.
    part = re.compile(rf"(?<![a-z0-9]){re.escape(bare)}(?![a-z0-9])")
    tests: list[Callable[[Element], bool]] = [
        lambda e: wanted in map(_plain, e.names),
        lambda e: bare in map(_plain, e.names),
        lambda e: (
            e.by_sight and any(reads_as(text, name) and not w.doubtful for text, w in readings(tree, e))
        ),
        lambda e: bool(e.id) and wanted in (_plain(e.id), _plain(e.id.rpartition("/")[2])),
        lambda e: not whole and any(part.search(_plain(n)) for n in e.names),
    ]
    if (dotted := as_dumped(bare)) != bare:
        dotted_part = re.compile(rf"(?<![a-z0-9.]){re.escape(dotted)}(?![a-z0-9.])")
        tests.append(lambda e: dotted in map(_plain, e.names))
        if dotted.strip(". ") and not whole:  # Dots alone would find any label that has an emoji.
            tests.append(lambda e: any(dotted_part.search(_plain(n)) for n in e.names))
    for test in tests:
        fitting = [element for element in tree.content if not element.doubtful and test(element)]
        if fitting:
            matches: dict[int, Element] = {}
            for element in filter(tree.exposed_point, fitting):
                matches.setdefault(tree.control(element).index, element)
            # A page's title often repeats the name of its button.
            live = any(tree.control(e).actionable for e in fitting)
            kept = (e for e in matches.values() if not live or tree.control(e).actionable)
            return sorted(kept, key=lambda e: (e.box.top, e.box.left))
    return []


def nearest(tree: Tree, name: str) -> list[str]:
    names = {_plain(n): n for element in tree.content for n in element.names if len(n) < 60}
    return [names[close] for close in difflib.get_close_matches(_plain(name), names, 3, 0.5)]


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().translate({0x2019: "'", 0x2010: "-", 0x2011: "-"})
    return " ".join(text.split())


_SKIP = ("skip", "next", "跳过")
_AGAIN = ("", "again", "retry", "重试")
_WAYS_OUT = tr_noop("Answer with another name, with other steps, or with “skip”.")
_PLACES = (
    (tr_noop("top left"), tr_noop("top centre"), tr_noop("top right")),
    (tr_noop("middle left"), tr_noop("middle centre"), tr_noop("middle right")),
    (tr_noop("bottom left"), tr_noop("bottom centre"), tr_noop("bottom right")),
)


class LiteralAgent:
    """Keeps its place in the instruction, so each run needs a new one."""

    def __init__(self, instruction: str) -> None:
        """Raises UnreadableStep, before anything has been done."""
        self._steps = read_steps(instruction)
        #: Writes a name as the trees have it, in which a secret's value is replaced.
        self.mask: Callable[[str], str] = str
        self._heard = 0
        self._choice: int | None = None
        self._choices = 0
        self._trouble = ""
        self._scrolled_from: list[str] | None = None
        self._last_seen: list[str] = []

    async def propose(self, turn: Turn) -> Proposal:
        for event in turn.history[self._heard :]:
            self._hear(event)
        self._heard = len(turn.history)
        tree = turn.screen.tree
        while self._steps and isinstance(self._steps[0], Seek) and self._find(tree, self._steps[0]):
            self._advance()
        if self._trouble:
            return Proposal(
                Ask(
                    tr(
                        "{trouble} Answer with other steps, with “again”, or with “skip”.",
                        trouble=self._trouble,
                    )
                )
            )
        if not self._steps:
            return Proposal(Done(), tr("Every step has been carried out."))
        step = self._steps[0]
        if not isinstance(step, Aim | Seek):
            return Proposal(step, tr("This is the next step of the instruction."))
        if tree is None:
            question = tr(
                "This screen has no UI tree, so I cannot find {name}. Do the step by hand, or answer “skip”.",
                name=quoted(step.name),
            )
            return Proposal(Ask(question), provisional=True)
        return self._aim(step, tree) if isinstance(step, Aim) else self._seek(step, tree)

    def _find(self, tree: Tree | None, step: Aim | Seek) -> list[Element]:
        return find(tree, self.mask(step.name)) if tree else []

    def _aim(self, step: Aim, tree: Tree) -> Proposal:
        matches = self._find(tree, step)
        if not matches:
            close = ", ".join(map(quoted, nearest(tree, step.name)))
            missing = tr("I cannot see {name}.", name=quoted(step.name))
            hint = tr("The nearest: {names}.", names=close) if close else ""
            return Proposal(Ask(" ".join(filter(None, (missing, hint, tr(_WAYS_OUT))))), provisional=True)
        points = [tree.exposed_point(match) or match.box.centre for match in matches]
        if self._choice is not None and len(matches) == self._choices:
            return Proposal(step.press(*points[self._choice]), tr("This is the one you chose."))
        if len(matches) == 1:
            return Proposal(
                step.press(*points[0]),
                tr("One element is called {name}.", name=quoted(step.name)),
            )
        self._choice, self._choices = None, len(matches)
        listed = "\n".join(f"{n}. {_placed(tree, e)}" for n, e in enumerate(matches[:9], 1))
        question = tr(
            "{count} elements match {name}. Which number?", count=len(matches), name=quoted(step.name)
        )
        return Proposal(Ask(f"{question}\n{listed}"))

    def _seek(self, step: Seek, tree: Tree) -> Proposal:
        self._last_seen = [name for element in tree.content for name in element.names]
        if self._last_seen == self._scrolled_from:
            return Proposal(
                Ask(
                    tr("The list ends without {name}. {advice}", name=quoted(step.name), advice=tr(_WAYS_OUT))
                ),
                provisional=True,
            )
        return Proposal(Flick("up"), tr("{name} is not on the screen yet.", name=quoted(step.name)))

    def _hear(self, event: Event) -> None:
        step = self._steps[0] if self._steps else None
        self._trouble = ""
        if event.how in ("performed", "edited"):
            if isinstance(step, Seek) and event.action and event.action.kind == "swipe":
                self._scrolled_from = self._last_seen
            else:
                self._advance()
        elif event.how == "by_hand":
            if step and event.action and _same(step, event.action, event.target):
                self._advance()
        elif event.how == "failed":
            self._trouble = tr("{action} failed. {note}", action=describe(event.action), note=event.note)
        elif event.how == "rejected" and not event.note:
            self._trouble = tr("You refused this: {action}.", action=describe(event.action, event.target))
        elif event.how in ("rejected", "answered", "hint"):
            self._obey(event.note.strip(), instead=event.how != "hint")

    def _obey(self, words: str, *, instead: bool) -> None:
        """Take the operator's words as a choice, as steps, or as another name for the target."""
        step = self._steps[0] if self._steps else None
        self._scrolled_from = None
        if words.lower() in _AGAIN:
            return
        if words.lower() in _SKIP:
            self._advance()
        elif words.isdecimal() and len(words) < 4 and 1 <= int(words) <= self._choices:
            self._choice = int(words) - 1
        else:
            try:
                steps = read_steps(words)
            except UnreadableStep:
                if not instead or not isinstance(step, Aim | Seek):
                    self._trouble = tr("I am not a model, and cannot read {words}.", words=quoted(words))
                    return
                steps = [replace(step, name=unquoted(words))]
            if instead:
                self._advance()
            self._steps[:0] = steps

    def _advance(self) -> None:
        del self._steps[:1]
        self._choice, self._choices, self._scrolled_from = None, 0, None


def _same(step: LiteralStep, action: Action, target: str) -> bool:
    """Whether the operator has just done this very step. A tap with no name can only be taken on trust."""
    if isinstance(step, Aim):
        return isinstance(action, step.press) and (not target or step.name.casefold() in target.casefold())
    if isinstance(step, Seek):
        return False
    return step.kind == action.kind and (step.kind != "key" or step == action)


def _placed(tree: Tree, element: Element) -> str:
    control = tree.control(element)
    beside = [
        name for name in (tree.label(control), *tree.context(control)) if name not in ("", *element.names)
    ]
    x, y = element.box.centre
    name, place = quoted(tree.label(element)), tr(_PLACES[min(2, y * 3 // SCALE)][min(2, x * 3 // SCALE)])
    if beside:
        return tr("{name} beside {neighbour}, {place}", name=name, neighbour=quoted(beside[0]), place=place)
    return tr("{name}, {place}", name=name, place=place)
