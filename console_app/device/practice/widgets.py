"""Turns each widget into views: its size, its look and what a tap on it does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from console_app.device.practice import language as spec
from console_app.device.practice.scope import Scope, is_set
from console_app.device.practice.state import Page, State
from console_app.device.practice.views import Icon, Label, Mark, Rect, Shape, View, line_height

GAP = 24
_PAD = 36
_RADIUS = 40


@dataclass(frozen=True)
class Builder:
    """Methods take an `area`, of which they use the top and the two sides."""

    state: State
    page: Page
    scope: Scope
    palette: spec.Values

    def color(self, template: str) -> str:
        name = self.scope.fill(template)
        return name if re.fullmatch("#[0-9a-fA-F]{6}", name) else self.palette.get(name, self.palette["tint"])

    def column(self, widgets: Sequence[spec.Widget], area: Rect) -> list[View]:
        views: list[View] = []
        for widget in filter(self.scope.allows, widgets):
            views += self._build(widget, area._replace(top=views[-1].box.bottom + GAP) if views else area)
        return views

    @staticmethod
    def grid(cells: Sequence[tuple["Builder", spec.Widget]], columns: int, area: Rect) -> list[View]:
        views: list[View] = []
        pitch, top = (area.width + GAP) // max(1, columns), area.top
        for index, (builder, widget) in enumerate(cell for cell in cells if cell[0].scope.allows(cell[1])):
            if views and index % columns == 0:
                top = views[-1].box.bottom + GAP
            left = area.left + index % columns * pitch
            views += builder._build(widget, Rect(left, top, left + pitch - GAP, top))
        return views

    def icon_button(self, button: spec.IconButton, box: Rect) -> list[View]:
        marks = (Icon(box.middle(76, 76), self.color("ink"), button.icon),)
        views = [self._control(button, box, "ImageButton", marks, description=self.scope.fill(button.label))]
        if count := self.scope.fill(button.badge):
            badge = box.middle(76, 60, left=box.left - 76)
            fill, ink = ("accent", "on_accent") if is_set(count) else ("line", "muted")
            label = Label(badge, self.color(ink), count, 34, bold=True, align="center")
            views.append(text_view(label, f"{button.id}_count", Shape(badge, self.color(fill), 30)))
        return views

    def _build(self, widget: spec.Widget, area: Rect) -> list[View]:
        match widget:
            case spec.Each():
                cells = [(replace(self, scope=scope), widget.show) for scope in self.scope.rows(widget)]
                return self.grid(cells, widget.columns, area) or self.column(widget.empty, area)
            case spec.Text():
                return self._text(widget, area)
            case spec.Button():
                return [self._button(widget, _tall(area, 140))]
            case spec.Field():
                return [self._field(widget, _tall(area, 80 + widget.lines * line_height(46)))]
            case spec.Switch():
                return [self._switch(widget, _tall(area, 176))]
            case spec.Row():
                return [self._row(widget, area)]
            case spec.Shortcut():
                return [self._shortcut(widget, _tall(area, 300))]
            case spec.Picture():
                box = _tall(area, widget.height).middle(min(widget.width, area.width), widget.height)
                return [View(box, "ImageView", marks=self._tile(box, widget.tile, widget.picture))]
            case spec.Gap():
                return [View(_tall(area, widget.gap), "Space")]

    def _text(self, text: spec.Text, area: Rect) -> list[View]:
        box = _tall(area, text.lines * line_height(text.size)).inset(16, 0, 16, 0)
        words = self.scope.fill(text.text)
        label = Label(box, self.color(text.color), words, text.size, text.bold, text.align, text.lines)
        if not text.value:
            return [text_view(label, text.id)]
        left, right = box.inset(0, 0, box.width // 2, 0), box.inset(box.width // 2, 0, 0, 0)
        value = label._replace(box=right, text=self.scope.fill(text.value), bold=True, align="right")
        halves = text_view(label._replace(box=left), f"{text.id}_label"), text_view(value, text.id)
        return [View(box, "LinearLayout", children=halves)]

    def _button(self, button: spec.Button, box: Rect) -> View:
        text, color = self.scope.fill(button.button), self.color(button.color)
        shapes = self._outlined(box, "edge", 70, 3) if button.outline else (Shape(box, color, 70),)
        ink = color if button.outline else self.color("on_accent")
        label = Label(box.inset(_PAD, 0, _PAD, 0), ink, text, 45, bold=True, align="center")
        return self._control(button, box, "Button", (*shapes, label), text=text)

    def _field(self, field: spec.Field, box: Rect) -> View:
        focused, hint = self.page.focus == field.id, self.scope.fill(field.field)
        text = self.scope.values.get(field.id, "")
        text = "•" * len(text) if field.password else text
        inner, muted = box.inset(124 if field.icon else 44, 40, 44, 40), self.color("muted")
        typed = Label(inner, self.color("ink"), text, 46, lines=field.lines, editing=True)
        marks = (
            *self._outlined(box, "accent" if focused else "line", _RADIUS, 5 if focused else 3),
            Icon(box.middle(60, 60, left=box.left + 40), muted, field.icon),
            typed._replace(box=inner.inset(8, 0, 0, 0), color=muted, text="" if text else hint),
            typed._replace(cursor=self.color("accent") if focused else ""),
        )
        flags = ("focused",) * focused + ("password",) * field.password
        tap = partial(setattr, self.page, "focus", field.id)
        return View(box, "EditText", field.id, text or hint, hint=hint, flags=flags, marks=marks, tap=tap)

    def _switch(self, switch: spec.Switch, box: Rect) -> View:
        on, text = is_set(self.scope.values.get(switch.id, "")), self.scope.fill(switch.switch)
        track = box.middle(140, 84, left=box.right - _PAD - 140)
        marks = (
            Shape(box, self.color("surface"), _RADIUS),
            *self._tile(box.middle(104, 104, left=box.left + _PAD), "tint", switch.icon),
            Label(box.inset(2 * _PAD + 104, 0, 200, 0), self.color("ink"), text, 45, bold=True),
            Shape(track, self.color("accent" if on else "edge"), 42),
            Shape(track.middle(64, 64, left=track.left + (66 if on else 10)), "#ffffff", 32),
        )
        flip = self._does([spec.Step(set={switch.id: "" if on else "on"}), *switch.tap])
        flags = ("checkable",) + ("checked",) * on
        return View(box, "Switch", switch.id, text, flags=flags, marks=marks, tap=flip)

    def _row(self, row: spec.Row, area: Rect) -> View:
        fill, ink, muted = self.scope.fill, self.color("ink"), self.color("muted")
        side = 152 if row.tile else 104
        box = _tall(area, side + 2 * _PAD + (row.lines - 1) * line_height(45))
        tile = box.middle(side, side, left=box.left + _PAD)
        room = 220 if row.value else 100 if row.trailing else 0
        words = box.middle(box.width, (row.lines + bool(row.detail)) * line_height(45))
        words = words.inset(side + 2 * _PAD if row.icon or row.tile else 48, 0, _PAD + room, 0)
        title = _tall(words, row.lines * line_height(45))
        labels = {
            "title": Label(title, ink, fill(row.row), 45, bold=row.lines == 1, lines=row.lines),
            "detail": Label(words._replace(top=title.bottom), muted, fill(row.detail), 41),
            "value": Label(words.middle(210, 62, left=words.right), ink, fill(row.value), 45, True, "right"),
        }
        marks = (
            Shape(box, self.color("surface"), _RADIUS),
            *(self._tile(tile, row.tile or "tint", row.icon) if row.icon or row.tile else ()),
            Icon(box.middle(60, 60, left=box.right - _PAD - 68), muted, row.trailing),
        )
        children = tuple(text_view(label, f"{row.id}_{part}") for part, label in labels.items() if label.text)
        view = self._control(row, box, "LinearLayout", marks)
        return replace(view, children=children, hold=self._does(row.hold))

    def _shortcut(self, shortcut: spec.Shortcut, box: Rect) -> View:
        name, tile = self.scope.fill(shortcut.shortcut), _tall(box, 220).middle(200, 200)
        label = Label(box.inset(0, 228, 0, 0), self.color("ink"), name, 42, align="center")
        marks = (*self._tile(tile, shortcut.tile, shortcut.icon), label)
        return self._control(shortcut, box, "TextView", marks, text=name, description=name)

    def _tile(self, box: Rect, color: str, icon: str) -> tuple[Mark, ...]:
        fill, side = self.color(color), min(box.width, box.height)
        channels = bytes.fromhex(fill[1:])
        ink = "#" + bytes(c * 2 // 5 for c in channels).hex() if sum(channels) > 500 else "#ffffff"
        glyph = box.middle(side * 9 // 16, side * 9 // 16)
        ink = self.color("accent") if color == "tint" else ink
        return Shape(box, fill, min(64, side // 4)), Icon(glyph, ink, self.scope.fill(icon))

    def _outlined(self, box: Rect, color: str, radius: int, width: int) -> tuple[Mark, ...]:
        inside = Shape(box.inset(width, width, width, width), self.color("surface"), radius - width)
        return Shape(box, self.color(color), radius), inside

    def _control(
        self,
        of: spec.Control,
        box: Rect,
        cls: str,
        marks: tuple[Mark, ...],
        text: str = "",
        description: str = "",
    ) -> View:
        return View(box, cls, of.id, text, description, marks=marks, tap=self._does(of.tap))

    def _does(self, steps: list[spec.Step]) -> Callable[[], None] | None:
        return partial(self.state.run, steps, self.scope) if steps else None


def text_view(label: Label, name: str, *under: Mark) -> View:
    return View(label.box, "TextView", name, label.text, marks=(*under, label))


def _tall(area: Rect, height: int) -> Rect:
    return area._replace(bottom=area.top + height)
