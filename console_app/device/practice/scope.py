"""The values that a widget or a step can name, and the templates, conditions and sums made from them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from math import prod

from console_app.device.practice.language import Conditional, Each, Sum, Values


@dataclass(frozen=True)
class Scope:
    values: Values
    lists: Mapping[str, list[Values]]
    row: Values

    def fill(self, template: str) -> str:
        # One pass, so braces in what the user typed stay as they are.
        return re.sub(r"\{(\w+)\}", lambda name: self.values.get(name[1], ""), template)

    def allows(self, part: Conditional) -> bool:
        wanted = part.when is None or self._holds(part.when)
        return wanted and (part.unless is None or not self._holds(part.unless))

    def rows(self, each: Each) -> list["Scope"]:
        words = self.fill(each.find).casefold().split()
        scopes = (Scope(self.values | row, self.lists, row) for row in self.lists.get(each.each, []))
        return [s for s in scopes if all(word in s.fill(each.among).casefold() for word in words)]

    def _holds(self, condition: str | Values) -> bool:
        if isinstance(condition, str):
            return is_set(self.values.get(condition, ""))
        return all(self.values.get(name, "") == value for name, value in condition.items())


def is_set(value: str) -> bool:
    return value.strip() not in ("", "0")


def number(text: str) -> Decimal:
    """Zero for anything but a plain number: rows can come from an old snapshot."""
    return Decimal(text if re.fullmatch(r"-?\d{1,12}(\.\d+)?", text) else 0)


def add_up(rule: Sum, rows: list[Values]) -> str:
    products = (prod(number(row.get(column, "")) for column in rule.multiply) for row in rows)
    return f"{sum(products, rule.plus):.{rule.decimals}f}"
