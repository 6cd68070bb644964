"""The data language of the practice phone's apps, and loading their YAML files.

An app has `vars` and `lists`, which it changes and keeps, `tables`, which are constant lists, `sums`, and
`screens`. Every value is text, and a list holds rows: mappings with an `id`. The table `apps` is built in.
The phone is dark while any app's `dark_theme` var is set. An app's `links` are the addresses that open it.

A screen holds widgets, and a control holds steps. The leading key says which it is, as in
``{button: Save, id: save, tap: [{save: notes}, {back: 1}]}``; the classes below list the other keys.

``{name}`` in a text stands for, in this order: a column of the row being shown, a field of the screen, a
column of the row that opened the screen, a sum, a var, or the length of a list. What it brings in is never
expanded again. A colour is "#rrggbb" or a name from look/palettes.yaml, which an app's `colors` override.

Screens, widgets and steps take `when` and `unless`: a name, which holds if it is neither blank nor 0, or a
mapping of names to the exact values that they must all have. An app starts on the first screen that applies,
under any dialog that has a condition and meets it. The steps of one tap all see the values from before it.
"""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from console_app.config.paths import resource
from console_app.errors import BadInput

Values = dict[str, str]


class Strict(BaseModel):
    """A part of a practice app's file. It refuses keys that it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Conditional(Strict):
    """A part that is there only while a condition holds."""

    when: str | Values | None = None
    unless: str | Values | None = None


class StepSpec(Conditional):
    """Does what its keys say, in the order given here. The current row is the one tapped or opened."""

    set: Values = {}  # Vars, or fields of this screen.
    save: str = ""  # Write the current row and the screen's fields to this list.
    add: str = ""  # Put the current row in this list, or raise its `count` there.
    remove: str = ""  # Take the current row out of this list.
    clear: str = ""  # Empty this list.
    back: int = 0  # Close so many screens.
    restart: bool = False  # Close them all, and start again.
    go: str = ""  # Open this screen on the current row.
    launch: str = ""  # Open the app with this package.
    toast: str = ""  # Show this for a moment.


class ControlSpec(Conditional):
    """A widget that can be tapped."""

    id: str
    #: For a field, what Enter does.
    tap: list[StepSpec] = []


class ButtonSpec(ControlSpec):
    """A button of a practice app."""

    button: str
    color: str = "accent"
    outline: bool = False


class FieldSpec(ControlSpec):
    """A text field of a practice app."""

    field: str  # The hint. The content goes by the field's id.
    icon: str = ""
    lines: int = 1
    password: bool = False
    focus: bool = False


class SwitchSpec(ControlSpec):
    """A switch of a practice app."""

    switch: str  # The label. It flips the var that is named by its id.
    icon: str = ""


class RowSpec(ControlSpec):
    """A row of a list in a practice app."""

    row: str
    detail: str = ""
    value: str = ""  # At the right end, where `trailing` may put an icon instead.
    trailing: str = ""
    icon: str = ""
    tile: str = ""  # The colour behind the icon.
    lines: int = 1
    hold: list[StepSpec] = []


class ShortcutSpec(ControlSpec):
    """An app's icon on the practice phone's home screen."""

    shortcut: str
    icon: str
    tile: str


class IconButtonSpec(ControlSpec):
    """A button of a practice app that shows only an icon."""

    icon: str
    label: str
    badge: str = ""


class TextSpec(Conditional):
    """A text of a practice app."""

    text: str
    id: str = ""
    value: str = ""  # In bold at the right end.
    size: int = 44
    lines: int = 1
    bold: bool = False
    color: str = "ink"
    align: Literal["left", "center", "right"] = "left"


class PictureSpec(Conditional):
    """A picture of a practice app."""

    picture: str  # An icon.
    tile: str = "tint"
    width: int = 260
    height: int = 260


class GapSpec(Conditional):
    """Empty space in a practice app."""

    gap: int


class Each(Conditional):
    """Shows the rows of a list whose `among` text has all the words of `find`, or else `empty`."""

    each: str
    show: Widget
    columns: int = 1
    find: str = ""
    among: str = ""
    empty: list[Widget] = []


Widget = (
    ButtonSpec | FieldSpec | SwitchSpec | RowSpec | ShortcutSpec | TextSpec | PictureSpec | GapSpec | Each
)


class ScreenSpec(Conditional):
    """Only the body scrolls. A dialog shows its title and body, then its footer's widgets side by side."""

    title: str = ""
    dialog: bool = False
    actions: list[IconButtonSpec] = []
    header: list[Widget] = []
    body: list[Widget] = []
    footer: list[Widget] = []

    @property
    def fields(self) -> list[FieldSpec]:
        return [
            widget for widget in (*self.header, *self.body, *self.footer) if isinstance(widget, FieldSpec)
        ]


class Sum(Strict):
    """Over the rows of a list, the product of some columns."""

    of: str
    multiply: list[str]
    plus: Decimal = Decimal(0)
    decimals: int = 0


class LinkSpec(Strict):
    """Starts the app and takes the steps. With `each`, there is one such link for every row of that list."""

    link: str
    each: str = ""
    steps: list[StepSpec] = []


class AppSpec(Strict):
    """One practice app, as its YAML file describes it."""

    package: str
    name: str
    version: str = "1.0"
    build: int = 10
    icon: str = ""
    tile: str = "accent"
    #: It draws itself, as a game does, so its UI tree is one empty view.
    canvas: bool = False
    colors: dict[Literal["light", "dark"], Values] = {}
    vars: Values = {}
    lists: list[str] = []
    tables: dict[str, list[Values]] = {}
    sums: dict[str, Sum] = {}
    links: list[LinkSpec] = []
    screens: dict[str, ScreenSpec]

    @model_validator(mode="after")
    def _leads_somewhere(self) -> Self:
        if all(screen.dialog or screen.when or screen.unless for screen in self.screens.values()):
            raise ValueError("it needs a screen with no condition to start on")
        for step in _steps([*self.screens.values(), *self.links]):
            if step.go and step.go not in self.screens:
                raise ValueError(f"there is no screen called {step.go}")
            if unknown := {step.save, step.add, step.remove, step.clear} - {"", *self.lists}:
                raise ValueError(f"there is no list called {unknown.pop()}")
        return self


def _steps(part: object) -> Iterator[StepSpec]:
    if isinstance(part, StepSpec):
        yield part
    elif isinstance(part, BaseModel | list):
        for inner in part if isinstance(part, list) else dict(part).values():
            yield from _steps(inner)


def load_app(path: Path, overlay: Path | None = None) -> AppSpec:
    try:
        return AppSpec.model_validate(_merged(_read(path), _read(overlay)) if overlay else _read(path))
    except (OSError, UnicodeError, YAMLError, ValidationError) as error:
        raise BadInput(f"{overlay or path} does not describe a practice app: {error}") from error


@cache
def shipped_apps(version: int = 1) -> tuple[AppSpec, ...]:
    folder = resource("practice")
    overlays = {path.name: path for path in folder.glob(f"v{version}/*.yaml")}
    return tuple(load_app(path, overlays.get(path.name)) for path in sorted(folder.glob("*.yaml")))


@cache
def look(name: Literal["icons", "palettes"]) -> dict[str, Any]:
    return dict(_read(resource("practice") / "look" / f"{name}.yaml"))


def _read(path: Path) -> Any:
    # The base loader leaves every scalar as text, so that 7.40 keeps its zero.
    return YAML(typ="base").load(path.read_text(encoding="utf-8"))


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new
