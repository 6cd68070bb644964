"""What the practice phone remembers, and how steps and typing change it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile
from math import prod
from typing import Any

from pydantic import BaseModel, OnErrorOmit, ValidationError

from console_app.device.practice.language import (
    AppSpec,
    Conditional,
    Each,
    FieldSpec,
    ScreenSpec,
    StepSpec,
    Sum,
    Values,
)


@dataclass(frozen=True)
class TemplateScope:
    """The values that a practice app's widget or step can name."""

    values: Values
    lists: Mapping[str, list[Values]]
    row: Values

    def fill(self, template: str) -> str:
        # One pass, so braces in what the user typed stay as they are.
        return re.sub(r"\{(\w+)\}", lambda name: self.values.get(name[1], ""), template)

    def allows(self, part: Conditional) -> bool:
        wanted = part.when is None or self._holds(part.when)
        return wanted and (part.unless is None or not self._holds(part.unless))

    def rows(self, each: Each) -> list["TemplateScope"]:
        words = self.fill(each.find).casefold().split()
        scopes = (TemplateScope(self.values | row, self.lists, row) for row in self.lists.get(each.each, []))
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


LAUNCHER = "dev.tapdeck.launcher"


class OpenPage(BaseModel):
    """An open screen. What was typed on it goes when it closes."""

    screen: str
    row: Values = {}
    typed: Values = {}
    focus: str = ""
    scroll: int = 0


class Data(BaseModel):
    """One practice app's variables and lists."""

    vars: dict[str, OnErrorOmit[str]] = {}
    lists: dict[str, OnErrorOmit[list[OnErrorOmit[Values]]]] = {}


class Saved(BaseModel):
    """The whole state of the practice phone, which can be stored and restored."""

    foreground: str = LAUNCHER
    pages: list[OnErrorOmit[OpenPage]] = []
    apps: dict[str, OnErrorOmit[Data]] = {}


class PracticeState:
    """What the practice phone remembers: its open pages, and each app's data."""

    def __init__(self, specs: Iterable[AppSpec], toast: Callable[[str], None]) -> None:
        self._toast = toast
        self.specs = {spec.package: spec for spec in specs}
        self.installed = [
            {"id": spec.package, "name": spec.name, "icon": spec.icon, "tile": spec.tile}
            for spec in self.specs.values()
            if spec.package != LAUNCHER
        ]
        self.restore({})

    @property
    def page(self) -> OpenPage:
        return self.pages[-1]

    @property
    def screen(self) -> ScreenSpec:
        return self.app.screens[self.page.screen]

    @property
    def dark(self) -> bool:
        return any(is_set(data.vars.get("dark_theme", "")) for data in self._data.values())

    def set_dark(self, on: bool) -> None:
        for data in self._data.values():
            if "dark_theme" in data.vars:
                data.vars["dark_theme"] = "on" if on else ""

    @property
    def fields(self) -> list[FieldSpec]:
        return list(filter(self.scope(self.page).allows, self.screen.fields))

    @property
    def focused(self) -> FieldSpec | None:
        return next((field for field in self.fields if field.id == self.page.focus), None)

    def scope(self, page: OpenPage) -> TemplateScope:
        data, lists = self._data[self.app.package], self._lists(self.app)
        lengths = {name: str(len(rows)) for name, rows in lists.items()}
        sums = {name: add_up(rule, lists.get(rule.of, [])) for name, rule in self.app.sums.items()}
        return TemplateScope(lengths | data.vars | sums | page.row | page.typed, lists, page.row)

    def launch(self, package: str) -> None:
        self.app = self.specs[package]
        self.pages: list[OpenPage] = []
        scope = self.scope(OpenPage(screen=""))
        screens = [(name, screen) for name, screen in self.app.screens.items() if scope.allows(screen)]
        first = next(name for name, screen in screens if not screen.dialog)
        pop_ups = [name for name, screen in screens if screen.dialog and (screen.when or screen.unless)]
        for name in (first, *pop_ups):
            self.open(name, {})

    def stop(self, package: str) -> None:
        if self.app.package == package:
            self.launch(LAUNCHER)

    def clear(self, package: str) -> None:
        self._data[package] = _kept(self.specs[package], Data())
        self.stop(package)

    def follow(self, url: str) -> bool:
        address = url.partition("#")[0].partition("?")[0].rstrip("/")
        for spec in self.specs.values():
            for link in spec.links:
                for row in self._lists(spec).get(link.each, []) if link.each else [{}]:
                    if TemplateScope(row, {}, row).fill(link.link) == address:
                        self.launch(spec.package)
                        self.run(link.steps, self.scope(OpenPage(screen="", row=row)))
                        return True
        return False

    def open(self, name: str, row: Values) -> None:
        focus = next((field.id for field in self.app.screens[name].fields if field.focus), "")
        self.pages.append(OpenPage(screen=name, row=row, focus=focus))

    def back(self) -> None:
        if len(self.pages) > 1:
            self.pages.pop()
        elif self.app.package != LAUNCHER:
            self.launch(LAUNCHER)

    def edit(self, *, append: str = "", erase: bool = False) -> None:
        if field := self.focused:
            text = self.scope(self.page).values.get(field.id, "")
            self.page.typed[field.id] = (text[:-1] if erase else text) + append
            if field in self.screen.header:
                self.page.scroll = 0  # It filters the body, whose results start at the top.

    def focus_next(self) -> None:
        if ids := [field.id for field in self.fields]:
            after = ids.index(self.page.focus) + 1 if self.page.focus in ids else 0
            self.page.focus = ids[after % len(ids)]

    def run(self, steps: Sequence[StepSpec], scope: TemplateScope) -> None:
        data, page = self._data[self.app.package], self.page
        for step in filter(scope.allows, steps):
            for name, template in step.set.items():
                (data.vars if name in data.vars else page.typed)[name] = scope.fill(template)
            if step.save:
                _put(data.lists[step.save], scope.row | self._public(page))
            if step.add:
                held = next((r for r in data.lists[step.add] if r.get("id") == scope.row.get("id")), {})
                _put(data.lists[step.add], scope.row | {"count": str(number(held.get("count", "")) + 1)})
            if step.remove:
                rows = data.lists[step.remove]
                rows[:] = [row for row in rows if row.get("id") != scope.row.get("id")]
            if step.clear:
                data.lists[step.clear] = []
            for _ in range(step.back):
                self.back()
            if step.restart:
                self.launch(self.app.package)
            if step.go in self.app.screens:
                self.open(step.go, scope.row)
            if (package := scope.fill(step.launch)) in self.specs:
                self.launch(package)
            if step.toast:
                self._toast(scope.fill(step.toast))

    def snapshot(self) -> dict[str, Any]:
        pages = [page.model_copy(update={"typed": self._public(page)}) for page in self.pages]
        return Saved(foreground=self.app.package, pages=pages, apps=self._data).model_dump()

    def restore(self, snapshot: dict[str, Any]) -> None:
        """Take what today's apps still understand, and start the rest afresh."""
        saved = Saved()
        with suppress(ValidationError):
            saved = Saved.model_validate(snapshot)
        self._data: dict[str, Data] = {
            package: _kept(spec, saved.apps.get(package, Data())) for package, spec in self.specs.items()
        }
        self.launch(saved.foreground if saved.foreground in self.specs else LAUNCHER)
        pages = list(takewhile(lambda page: page.screen in self.app.screens, saved.pages))
        if pages and self.app.package == saved.foreground and not self.app.screens[pages[0].screen].dialog:
            self.pages = pages

    def _lists(self, app: AppSpec) -> dict[str, list[Values]]:
        return {"apps": self.installed} | app.tables | self._data[app.package].lists

    def _public(self, page: OpenPage) -> Values:
        secret = {f.id for screen in self.app.screens.values() for f in screen.fields if f.password}
        return {name: text for name, text in page.typed.items() if name not in secret}


def _kept(spec: AppSpec, old: Data) -> Data:
    return Data(
        vars={name: old.vars.get(name, default) for name, default in spec.vars.items()},
        lists={name: old.lists.get(name, []) for name in spec.lists},
    )


def _put(rows: list[Values], row: Values) -> None:
    if "id" not in row:
        row["id"] = str(max((number(other.get("id", "")) for other in rows), default=0) + 1)
    place = next((i for i, other in enumerate(rows) if other.get("id") == row["id"]), len(rows))
    rows[place : place + 1] = [row]
