"""Finds the calls in a reply, apart from the reasoning around them. All dialects read through this."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.syntax.literals import Cursor
from tapdeck_agents.language import tr
from tapdeck_agents.limits import REPLY_CHARACTERS

# Seed's tag has a suffix that varies, and MAI-UI's may have a prefix.
_THINK = r" ?(?i:(?:[a-z]{1,12}[:_])?th?ink\w{0,60}) ?>"
END_OF_THINKING = rf"< ?/{_THINK}"
WRAPPING = (
    rf"```\w{{0,10}}|< ?/?{_THINK}|</?(?:answer|conclusion|action|(?:seed:)?tool_call)>|<\|\w{{1,30}}\|>"
)
_CLOSE = re.compile(END_OF_THINKING)
_WRAPPING = re.compile(WRAPPING)
_LABEL = re.compile(
    r"^[ \t]{0,8}(?:(?:Thought|Reason|Reflection|Action(?:_Summary)?|思考)[:：] ?|### \w{1,20} ###)",
    re.MULTILINE,
)


class Syntax(NamedTuple):
    """One way of writing a call: how it starts, and how it is read."""

    #: A regular expression, with no named group, for where a call begins.
    start: str
    #: Reads from there, and leaves the cursor after all that it looked at. None means it was only prose.
    read: Callable[[Cursor], Call | None]
    #: Not the dialect's own way of writing, so it counts only where the reply has nothing better.
    loose: bool = False


class _Found(NamedTuple):
    start: int
    end: int
    result: Call | InvalidAction
    loose: bool
    announced: bool


class Reader:
    """Finds the calls in a reply."""

    def __init__(self, *syntaxes: Syntax, announcer: str = "(?!)") -> None:
        """Once a call follows the `announcer`, such as <tool_call>, those before it were thinking aloud."""
        self._syntaxes = {f"syntax{n}": syntax for n, syntax in enumerate(syntaxes)}
        starts = {
            "open": f"<{_THINK}",
            "close": END_OF_THINKING,
            **{name: syntax.start for name, syntax in self._syntaxes.items()},
            "announcer": announcer,
        }
        self._next = re.compile("|".join(f"(?P<{name}>{start})" for name, start in starts.items()), re.M)

    def read(self, reply: str) -> tuple[list[Call], str]:
        """At least one call, and the words around them."""
        if not reply.strip():
            raise InvalidAction(tr("the reply is empty"))
        if len(reply) > REPLY_CHARACTERS:
            raise InvalidAction(tr("the reply is longer than {most:,} characters", most=REPLY_CHARACTERS))
        found = self._scan(reply)
        if not found:
            raise InvalidAction(tr("the reply holds no action"))
        found = [one for one in found if not one.loose] or found
        found = [one for one in found if one.announced] or found
        calls, prose, position = [], [], 0
        for start, end, result, _, _ in found:
            if isinstance(result, InvalidAction):
                raise result
            calls.append(result)
            prose.append(reply[position:start])
            position = end
        text = _LABEL.sub("", _WRAPPING.sub("\n", "\n".join([*prose, reply[position:]])))
        return calls, "\n".join(line.strip() for line in text.splitlines() if line.strip(" \t{}[]()"))

    def _scan(self, reply: str) -> list[_Found]:
        """One pass from left to right, so that tags and actions inside typed text are passed over."""
        found: list[_Found] = []
        before_close, after_close, announced = found, 0, False
        cursor = Cursor(reply)
        while match := self._next.search(reply, cursor.position):
            cursor.position = match.end()
            if match.lastgroup == "open":
                closed = _CLOSE.search(reply, cursor.position)
                if not closed:
                    raise InvalidAction(tr("the reasoning never ends, so the reply holds no action"))
                cursor.position = closed.end()
            elif match.lastgroup == "close":
                if _says_something(reply[after_close : match.start()]):
                    before_close = found
                found, after_close, announced = [], match.end(), False
            elif match.lastgroup == "announcer":
                announced = True
            else:
                syntax = self._syntaxes[match.lastgroup or ""]
                cursor.position = match.start()
                result = _attempt(syntax, cursor)
                cursor.position = max(cursor.position, match.end())
                if result is not None:
                    found.append(_Found(match.start(), cursor.position, result, syntax.loose, announced))
        # A lone closing tag ends the reasoning, unless nothing follows it: then it is a stray terminator.
        return found if _says_something(reply[after_close:]) else before_close


def _attempt(syntax: Syntax, cursor: Cursor) -> Call | InvalidAction | None:
    """A failure is kept for later, because it may turn out to lie inside the reasoning."""
    try:
        return syntax.read(cursor)
    except InvalidAction as error:
        return error.with_traceback(None)


def _says_something(text: str) -> bool:
    return bool(_WRAPPING.sub("", text).strip())


def between(text: str, opening: str, closing: str) -> str:
    """What stands between the first pair of these marks, or nothing."""
    inside, closed, _ = text.partition(opening)[2].partition(closing)
    return inside.strip() if closed else ""
