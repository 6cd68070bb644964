"""An action as the model spelled it: a verb and arguments, with the syntax gone and nothing yet converted."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.describe import short
from tapdeck_agents.dialects.vocabulary import END_NAMES, START_NAMES, VERBS, plain
from tapdeck_agents.language import tr

NUMBER = r"-?[0-9]{1,15}(?:\.[0-9]{1,30})?"
_NUMBER = re.compile(NUMBER)
_AROUND_NUMBERS = re.compile(r"<\|\w{1,20}\|>|</?(?:point|bbox|box)>|[\s,，()（）\[\]]")
_DURATION = re.compile(rf"\s*({NUMBER})\s*(ms|milli|毫秒)?", re.IGNORECASE)
#: Nobody holds or waits this many seconds, so a `duration` with no unit is then in milliseconds.
_SURELY_MILLISECONDS = 100

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class Call:
    verb: str
    #: Names are in lower case.
    arguments: dict[str, Any] = field(default_factory=dict)
    #: The function that the model addressed, if it named one.
    tool: str = ""

    @property
    def meaning(self) -> str:
        """Empty if the verb is not known."""
        return VERBS.get(plain(self.verb), "")

    def first(self, names: Iterable[str]) -> Any:
        return next((self.arguments[name] for name in names if self.arguments.get(name) is not None), None)

    def start(self) -> Numbers | None:
        return self._place(START_NAMES, "x", "y") or self._place((), "x1", "y1")

    def end(self) -> Numbers | None:
        return self._place(END_NAMES, "x2", "y2")

    def seconds(self) -> Any:
        """None where the model left the time open, as with time=''."""
        if "seconds" in self.arguments:
            return self.arguments["seconds"]
        for name in ("time", "duration", "duration_ms", "value"):
            if found := _DURATION.match(str(self.arguments.get(name))):
                amount = float(found[1])
                if (
                    found[2]
                    or name == "duration_ms"
                    or (name == "duration" and amount >= _SURELY_MILLISECONDS)
                ):
                    amount /= 1000
                return int(amount) if amount.is_integer() else amount
        return None

    def _place(self, names: Iterable[str], x: str, y: str) -> Numbers | None:
        """Two numbers for a point, or four for a box."""
        given = self.first(names)
        if isinstance(given, dict):
            given = [given.get("x"), given.get("y")]
        if given is None:
            given = [self.arguments[name] for name in (x, y) if self.arguments.get(name) is not None] or None
        if given is None:
            return None
        found = numbers_in(given)
        if len(found) not in (2, 4):
            raise InvalidAction(
                tr(
                    "a point needs both {x} and {y} and no more, not {value}",
                    x=x,
                    y=y,
                    value=short(str(given), 40),
                )
            )
        return found


def numbers_in(value: Any) -> Numbers:
    """From lists, and from every way of writing a point inside a text. Anything else in there is refused."""
    if isinstance(value, list):
        return tuple(number for item in value for number in numbers_in(item))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return (value,)
    if isinstance(value, str):
        words = list(filter(None, _AROUND_NUMBERS.split(value)))
        if all(map(_NUMBER.fullmatch, words)):
            return tuple(map(float, words))
    raise InvalidAction(tr("{value} is not a number or a point", value=short(repr(value), 40)))
