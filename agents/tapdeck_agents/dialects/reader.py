"""Finds the one action in a reply, apart from the reasoning around it. All dialects read through this."""

from __future__ import annotations

import re
from collections.abc import Callable

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.actions import Action
from tapdeck_agents.dialects.base import Reading
from tapdeck_agents.dialects.literals import Cursor

_THINK = r"(?i:think|thinking|tink)"
_CLOSE = re.compile(rf"</{_THINK}>")
_WRAPPING = re.compile(rf"```\w{{0,10}}|</?(?:{_THINK}|answer)>|<\|\w{{1,30}}\|>")
_LABEL = re.compile(r"^[ \t]{0,8}(?:Thought|Action|思考)[:：] ?", re.MULTILINE)

#: Reads the action that starts at a match, leaving the cursor after it. None means it was only prose.
ReadOne = Callable[[re.Match[str], Cursor], Reading | None]


class Reader:
    def __init__(self, start: str, read_one: ReadOne) -> None:
        """`start` is a regular expression for the beginning of an action."""
        self._next = re.compile(rf"(?P<open><{_THINK}>)|(?P<close></{_THINK}>)|{start}")
        self._read_one = read_one

    def read(self, reply: str) -> Reading:
        if not reply.strip():
            raise InvalidAction("the reply is empty")
        found = self._scan(reply)
        if not found:
            raise InvalidAction("the reply holds no action")
        actions: set[Action] = set()
        prose, position = [], 0
        for start, end, result in found:
            if isinstance(result, InvalidAction):
                raise result
            actions.add(result.action)
            prose += [reply[position:start], result.reasoning]
            position = end
        if len(actions) > 1:
            raise InvalidAction("the reply holds more than one action")
        text = _LABEL.sub("", _WRAPPING.sub("\n", "\n".join([*prose, reply[position:]])))
        return Reading(actions.pop(), "\n".join(filter(None, map(str.strip, text.splitlines()))))

    def _scan(self, reply: str) -> list[tuple[int, int, Reading | InvalidAction]]:
        """One pass from left to right, so that tags and actions inside typed text are passed over."""
        found: list[tuple[int, int, Reading | InvalidAction]] = []
        before_close = found
        cursor = Cursor(reply)
        while match := self._next.search(reply, cursor.position):
            cursor.position = match.end()
            if match["open"]:
                closed = _CLOSE.search(reply, cursor.position)
                if not closed:
                    raise InvalidAction("the reasoning never ends, so the reply holds no action")
                cursor.position = closed.end()
            elif match["close"]:
                before_close, found = found, []
                after_close = cursor.position
            else:
                result: Reading | InvalidAction | None
                try:
                    result = self._read_one(match, cursor)
                except InvalidAction as error:
                    result = error
                cursor.position = max(cursor.position, match.end())
                if result is not None:
                    found.append((match.start(), cursor.position, result))
        # A lone closing tag ends the reasoning, unless nothing follows it: then it is a stray terminator.
        if before_close is not found and not _WRAPPING.sub("", reply[after_close:]).strip():
            return before_close
        return found
