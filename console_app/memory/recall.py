"""Decides whether a remembered step is right for the screen now. In doubt, it is not."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from console_app.memory.entries import Correction, Move, Route
from console_app.memory.instructions import Request, mentions
from console_app.screen.content import ControlContent, ScreenContent, control_content
from console_app.screen.healing.controls import SLIDERS
from console_app.screen.healing.fingerprint import from_data
from console_app.screen.healing.matching import heal
from console_app.screen.healing.words import extends, opposed
from console_app.screen.same_screen import (
    about_another_item,
    is_launcher,
    rows_came_or_went,
    same_but_for_rows,
    same_figures,
)
from tapdeck_agents.actions import (
    Action,
    Done,
    Drag,
    Fail,
    Flick,
    Key,
    Open,
    Press,
    Swipe,
    Type,
    Wait,
    points,
)
from tapdeck_agents.elements import Element
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree import Tree

#: Steps that the model may take on screens of its own, such as a pop-up's, before the route's place is lost.
_MOST_STRAYS = 2
#: Where on one of these the finger lands is a value.
_SLIDERS = (*SLIDERS, "Picker")
_LARGEST_CONTROL = 0.2


@dataclass(frozen=True)
class Sight:
    """The screen now, with secrets as names."""

    screen: Screen
    #: None if it cannot be read.
    content: ScreenContent | None
    app_version: str = ""


@dataclass(frozen=True)
class RunFacts:
    """What, beside the instruction and the screen, a choice may depend on."""

    began: datetime
    #: See `Route.context`.
    context: str


@dataclass(frozen=True)
class Recalled:
    """A remembered action, aimed at the screen now."""

    action: Action
    entry: Route | Correction
    #: The number of the step that it was learned from.
    number: int
    #: Whether this screen, and each before it, says exactly what it said then.
    unchanged: bool


def same_move(one: Move, other: Move, request: Request | None = None) -> bool:
    """Whether `other` does what `one` did, with the request's values."""
    a, b, rewritten = one.parsed, other.parsed, request.rewritten if request else str
    if a.kind != b.kind:
        return False
    if isinstance(a, Swipe | Flick):
        return _direction(a) == _direction(b)
    if isinstance(a, Open) and isinstance(b, Open):
        return a.app.casefold() == b.app.casefold()
    if isinstance(a, Done | Fail | Wait):
        return True
    if isinstance(a, Type):
        return replace(a, text=rewritten(a.text)) == b and _kind(one.target) == _kind(other.target)
    if one.target is None or other.target is None or isinstance(a, Drag) or _is_slider(one.target):
        return a == b
    then, now = ((t.label, *t.item[:1]) for t in (one.target, other.target))
    return _kind(one.target) == _kind(other.target) and _folded(map(rewritten, then)) == _folded(now)


class Matcher:
    """Holds the screens and targets of one route or correction against the screen now."""

    def __init__(self, entry: Route | Correction, request: Request, run: RunFacts) -> None:
        self.entry = entry
        self.request = request
        self._same_day = entry.learned_at.astimezone().date() == run.began.astimezone().date()
        self.same_context = entry.context == run.context

    def unchanged(self, then: ScreenContent | None, sight: Sight) -> bool:
        now = sight.content
        if then is None or now is None or then.app != now.app:
            return False
        return is_launcher(now.app) or self._expected(then, now) == now.folded()

    def same_page(self, then: ScreenContent | None, sight: Sight) -> bool:
        """Whether all but the rows of its lists is as it was."""
        if then is None or sight.content is None or then.app != sight.content.app:
            return False
        expected, now = self._expected(then, sight.content), sight.content.folded()
        if is_launcher(now.app):
            return True
        if expected.entered != now.entered:
            return False
        shown = {text for texts in (now.page, *now.rows) for text in texts}
        asked = (text for row in expected.rows for text in row if mentions(self.request.instruction, text))
        if not shown.issuperset(asked) and not (self.request.changed and expected.entered):
            return False  # It is no longer about what the instruction names.
        values = _folded(self.request.changed.values())
        if same_but_for_rows(expected, now) or about_another_item(expected, now, values):
            return True
        # A new version may rename or move a button. Any other word may be another item's.
        gone, come = Counter(expected.page) - Counter(now.page), Counter(now.page) - Counter(expected.page)
        renamed = come.total() <= gone.total() and all(
            self._is_button(name) or _is_reworded(name, come, sight) for name in gone
        )
        return renamed and self._redesigned(sight) and same_figures(expected, now)

    def aim(self, then: ScreenContent | None, move: Move, sight: Sight, *, steady: bool) -> Action | None:
        """`steady` says that every earlier screen of this run was unchanged too."""
        action, target, request = move.parsed, move.target, self.request
        if then is None or sight.content is None or not self.timely or not self.same_page(then, sight):
            return None
        unchanged, expected = self.unchanged(then, sight), self._expected(then, sight.content)
        if isinstance(action, Done | Fail) or (request.depends_on_data and not (unchanged and steady)):
            return None
        if not is_launcher(then.app) and expected.checked != sight.content.folded().checked:
            return None
        on_page = (
            isinstance(action, Press | Key) and not _is_retreat(action) and not (target and target.items)
        )
        if on_page and not (unchanged or rows_came_or_went(expected, sight.content.folded())):
            return None
        if isinstance(action, Swipe | Flick | Drag):
            # How far to go depends on what is sought, and a drag's ends are places and not controls.
            same_way = unchanged and steady and not request.changed
            return action if same_way and not isinstance(action, Drag) else None
        if not isinstance(action, Press | Type):
            harmless = _is_retreat(action) or is_launcher(then.app)
            return action if harmless or expected.page == sight.content.folded().page else None
        tree = sight.screen.tree
        if not (tree and target) or _is_slider(target) or not (element := self._find(move, target, sight)):
            return None
        if isinstance(action, Type):
            # Other text was made up or read from a screen, and may have to be different now.
            given = not action.text or mentions(self.entry.instruction, action.text)
            return (
                replace(action, text=request.rewritten(action.text))
                if given and element is tree.field
                else None
            )
        if not self._still_right(then, target, control_content(tree, element), steady=steady):
            return None
        return _aimed(action, tree, element, in_place=unchanged)

    def _still_right(
        self, then: ScreenContent, target: ControlContent, found: ControlContent, *, steady: bool
    ) -> bool:
        """Whether the control that was found is in its old state, and would be chosen again."""
        if target.state != found.state or opposed(" ".join(target.item[1:]), " ".join(found.item[1:])):
            return False
        if not self.is_choice(then, target):
            return not any(_outnames(other, found.item, self.request) for other in found.items)
        dated = any(map(str.isdigit, target.label)) and not self._same_day
        same_reasons = steady and self.same_context and not (self.request.changed or dated)
        return same_reasons and bool(target.item) and found.items == target.items

    @property
    def timely(self) -> bool:
        """Whether "tomorrow" still means what it meant."""
        return not self.request.depends_on_clock and (self._same_day or not self.request.depends_on_day)

    def named(self, target: ControlContent | None) -> bool:
        """Whether it is an item that the instruction asks for by name."""
        name = target.item[0] if target and target.items and target.item else ""
        return mentions(self.entry.instruction, name) and not self.request.depends_on_data

    def is_choice(self, then: ScreenContent, target: ControlContent | None) -> bool:
        """Whether it was picked from among others, for a reason that the instruction does not spell out."""
        return bool(target and target.items) and not self.named(target) and not is_launcher(then.app)

    def _find(self, move: Move, target: ControlContent, sight: Sight) -> Element | None:
        tree, rewritten = sight.screen.tree, self.request.rewritten if self.named(target) else str
        assert tree
        wanted = _folded(map(rewritten, (target.label, *target.item[: bool(target.items)])))
        kin = (e for e in tree.content if (e.cls, e.actionable) == (target.cls, target.actionable))
        kin = (e for e in kin if e.id == target.id or _goes_by_name(target))
        named = (e for e in kin if e.editable or tree.label(e).casefold() == wanted[0])
        contents = ((e, control_content(tree, e)) for e in named)
        alike = [e for e, c in contents if _folded((c.label, *c.item[: bool(target.items)])) == wanted]
        if alike or not (self._redesigned(sight) and move.fingerprint) or target.items:
            return alike[0] if len(alike) == 1 else None
        healing = heal(from_data(move.fingerprint), sight.screen)
        return tree.at(*healing.found.point) if healing.found and not healing.state_change else None

    def _expected(self, then: ScreenContent, now: ScreenContent) -> ScreenContent:
        """The screen that offered both the old item and the new one is the same whichever is wanted."""
        heads = _folded([*then.page, *(row[0] for row in then.rows if row)])
        kept = {
            o: n for o, n in self.request.changed.items() if not {o.casefold(), n.casefold()} <= set(heads)
        }
        shown = replace(self.request, changed=kept).rewritten
        entered, rewritten = tuple(map(self.request.rewritten, then.entered)), then.mapped(shown)
        # A list may have held the old value by chance, before that was typed.
        rows = then.rows if then.rows == now.rows and not entered else rewritten.rows
        return replace(rewritten, entered=entered, rows=rows).folded()

    def _is_button(self, name: str) -> bool:
        return any(
            m.target and not m.target.items and m.target.label.casefold() == name for m in self.entry.moves
        )

    def _redesigned(self, sight: Sight) -> bool:
        then = self.entry.app_versions.get(sight.screen.app)
        return bool(then and sight.app_version) and then != sight.app_version


class RouteFollower:
    """Keeps a run's place on a route, whoever takes each step."""

    def __init__(self, route: Route, request: Request, run: RunFacts) -> None:
        self.route = route
        self.matcher = Matcher(route, request, run)
        self._next = 0
        self._lost = False
        self._steady = True
        self._strays = 0
        self._offered = 0

    def recall(self, sight: Sight) -> Recalled | None:
        for place in self._candidates():
            step = self.route.steps[place]
            if self._next == 0 and not self.matcher.same_context and not self._names_app(step.move.parsed):
                break  # Another conversation may mean another app or item, so the model makes the start.
            unchanged = self.matcher.unchanged(step.screen, sight)
            anywhere = place == 0 and self.matcher.timely and _leaves(step.move.parsed)
            action = (
                step.move.parsed
                if anywhere
                else self.matcher.aim(step.screen, step.move, sight, steady=self._steady)
            )
            if action:
                self._offered = place
                return Recalled(action, self.route, step.number, unchanged and self._steady)
            if self.matcher.same_page(step.screen, sight):
                break
        return None

    def hint(self, sight: Sight) -> Move | None:
        """What was done at this point before, if this is its page."""
        steps = (self.route.steps[place] for place in self._candidates())
        return next((step.move for step in steps if self.matcher.same_page(step.screen, sight)), None)

    def followed(self, sight: Sight) -> None:
        """The step that `recall` gave was performed."""
        self._pass(self._offered, sight)

    def performed(self, move: Move, sight: Sight) -> None:
        """Another step was performed. The route is taken up again only after a step that it has too."""
        matcher, steps = self.matcher, self.route.steps
        here = [n for n in range(self._next, len(steps)) if matcher.same_page(steps[n].screen, sight)]
        due = [n for n in self._candidates() if n in here][:1]
        same = [n for n in here if same_move(steps[n].move, move, matcher.request)]
        if due and (due[0] in same or self._stands_in(due[0], move)):
            self._pass(due[0], sight)
            self._steady &= due[0] in same
        elif len(same) == 1:
            self._pass(same[0], sight)
            self._steady = False
        elif not isinstance(move.parsed, Wait):
            self._strays += 1
            self._steady &= isinstance(move.parsed, Press) and not (move.target and move.target.items)
            if here or self._strays > _MOST_STRAYS:
                self.lose()

    @property
    def steady(self) -> bool:
        """Whether every screen so far was the route's own, unchanged."""
        return self._steady

    def lose(self) -> None:
        self._lost, self._steady = True, False

    def _names_app(self, action: Action) -> bool:
        return isinstance(action, Open) and mentions(self.route.instruction, action.app)

    def _stands_in(self, place: int, move: Move) -> bool:
        """Whether the model filled in what memory left to it: another item of the list, or other text."""
        step = self.route.steps[place]
        assert step.screen
        left = isinstance(move.parsed, Type) or self.matcher.is_choice(step.screen, step.move.target)
        return (
            left
            and move.parsed.kind == step.move.parsed.kind
            and _kind(move.target) == _kind(step.move.target)
        )

    def _pass(self, place: int, sight: Sight) -> None:
        then = self.route.steps[place].screen
        from_home = place == 0 and then is not None and is_launcher(then.app)
        self._steady &= from_home or self.matcher.unchanged(then, sight)
        self._next, self._lost, self._strays = place + 1, False, 0

    def _candidates(self) -> Sequence[int]:
        """The next step, and those after it if it only waits or goes to the app."""
        steps, last = self.route.steps, self._next
        while last < len(steps) - 1:
            action, screen = steps[last].move.parsed, steps[last].screen
            opens = screen is not None and is_launcher(screen.app) and not is_launcher(self.route.app)
            if not (opens or isinstance(action, Wait)):
                break
            last += 1
        return () if self._lost else range(self._next, min(last + 1, len(steps)))


def _aimed(action: Press, tree: Tree, element: Element, *, in_place: bool) -> Press | None:
    point = tree.exposed_point(element)
    if point is None or tree.at(*point) is not element or element.box.share > _LARGEST_CONTROL:
        return None
    # The old point is better where it still holds, since it may have been on a link within a text.
    kept = in_place and tree.at(action.x, action.y) is element
    return action if kept else replace(action, x=point[0], y=point[1])


def _is_reworded(old: str, new: Iterable[str], sight: Sight) -> bool:
    """Whether a button now says the same with a word more or fewer, as "Pay now" does for "Pay"."""
    tree = sight.screen.tree
    buttons = _folded(tree.label(e) for e in tree.content if e.cls.endswith(".Button")) if tree else ()
    return any(name in buttons and extends(old, name) and not opposed(old, name) for name in new)


def _outnames(other: Sequence[str], item: Sequence[str], request: Request) -> bool:
    """Whether the instruction names another item, of whose name this one's is only a part."""
    longer = bool(other and item) and item[0] != other[0] and item[0].casefold() in other[0].casefold()
    return longer and mentions(request.instruction, other[0])


def _is_retreat(action: Action) -> bool:
    return action in (Key("back"), Key("home"))


def _leaves(action: Action) -> bool:
    return isinstance(action, Open) or action == Key("home")


def _kind(target: ControlContent | None) -> tuple[str, str, bool] | None:
    return (target.cls, "" if _goes_by_name(target) else target.id, target.actionable) if target else None


def _goes_by_name(target: ControlContent) -> bool:
    """Each item of a menu may have an id of its own."""
    return bool(target.items and target.label)


def _is_slider(target: ControlContent) -> bool:
    return target.cls.endswith(_SLIDERS)


def _folded(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(text.casefold() for text in texts)


def _direction(action: Action) -> tuple[bool, bool]:
    (x, y), (x2, y2) = points(action)
    across = abs(x2 - x) > abs(y2 - y)
    return across, x2 > x if across else y2 > y
