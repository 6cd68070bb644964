"""Decides whether a remembered step is right for the screen now. In doubt, it is not."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from console_app.memory.entries import Correction, Move, Route
from console_app.memory.instructions import Request, mentions, refers_back
from console_app.memory.vocabulary import same_label
from console_app.screen.content import ControlContent, ScreenContent, control_content
from console_app.screen.healing.controls import SLIDERS
from console_app.screen.healing.fingerprint import from_data
from console_app.screen.healing.matching import heal
from console_app.screen.healing.words import opposed
from console_app.screen.same_screen import (
    about_another_item,
    is_launcher,
    rows_came_or_went,
    same_but_for_rows,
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
    on_screen,
    points,
)
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.screen import Screen
from tapdeck_agents.target import target_of
from tapdeck_agents.tree import Tree

#: Steps that the model may take on screens of its own, such as a pop-up's, before the route's place is lost.
_MOST_STRAYS = 2
#: Where on one of these the finger lands is a value.
_SLIDERS = (*SLIDERS, "Picker")
_LARGEST_CONTROL = 0.2
#: A point that is moved no further than this still means the same.
_NUDGE = 40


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


def touched(action: Action, tree: Tree | None) -> Element | None:
    """An action's target, or what a swipe begins on."""
    if tree and isinstance(action, Swipe | Flick):
        return tree.at(*points(action)[0])
    return target.element if (target := target_of(action, tree)) else None


def same_move(one: Move, other: Move, request: Request | None = None) -> bool:
    """Whether `other` does what `one` did, with the request's values."""
    a, b, rewritten = one.parsed, other.parsed, request.rewritten if request else str
    if a.kind != b.kind:
        return False
    if isinstance(a, Swipe | Flick):
        # A swipe across may act on the row that it begins on.
        across, _ = way = _direction(a)
        if way != _direction(b) or not (across and one.target and other.target):
            return way == _direction(b)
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


def same_manner(one: Move, other: Move) -> bool:
    """For two that are the same move: whether they also go as far, last as long and land on the same part."""
    places = zip(_places(one), _places(other), strict=True)
    seconds = {getattr(move.parsed, "seconds", None) for move in (one, other)}
    return len(seconds) == 1 and all(math.dist(a, b) <= _NUDGE for a, b in places)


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
        # A launcher also shows the recent apps, among which an instruction may choose.
        at_home = is_launcher(now.app) and not self.request.depends_on_data
        return at_home or (self._expected(then, now) == now.folded() and then.looks_like(now))

    def same_page(self, then: ScreenContent | None, sight: Sight) -> bool:
        """Whether all but the rows of its lists is as it was."""
        if then is None or sight.content is None or then.app != sight.content.app:
            return False
        expected, now = self._expected(then, sight.content), sight.content.folded()
        if is_launcher(now.app):
            return True
        if then.drawn or now.drawn:  # A picture has no rows that could come and go.
            return self.unchanged(then, sight)
        if expected.entered != now.entered:
            return False
        shown = {text for texts in (now.page, *now.rows) for text in texts}
        asked = (text for row in expected.rows for text in row if mentions(self.request.instruction, text))
        if not shown.issuperset(asked) and not (self.request.changed and expected.entered):
            return False  # It is no longer about what the instruction names.
        values = _folded(self.request.changed.values())
        if same_but_for_rows(expected, now) or about_another_item(expected, now, values):
            return True
        return self._redesigned(sight) and _only_reworded(expected, now, sight)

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
        tree = sight.screen.tree
        if isinstance(action, Swipe | Flick | Drag):
            # How far to go depends on what is sought, and a drag's ends are places and not controls.
            if isinstance(action, Drag) or not (tree and unchanged and steady) or request.changed:
                return None
            # The same words may stand elsewhere, as on another phone.
            start = touched(action, tree)
            if (control_content(tree, start) if start else None) != target:
                return None
            right = not target or (
                not _is_slider(target) and self._still_right(then, target, target, steady=steady)
            )
            return action if right else None
        if isinstance(action, Open) and not self._settled(action.app, steady=steady and unchanged):
            return None
        if not isinstance(action, Press | Type):
            harmless = _is_retreat(action) or is_launcher(then.app)
            return action if harmless or expected.page == sight.content.folded().page else None
        if isinstance(action, Type) and then.drawn and not target:
            # The picture is as it was after the same steps, so the same field has the focus.
            return (
                action
                if steady and not request.changed and mentions(self.entry.instruction, action.text)
                else None
            )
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
        among_others = (
            is_launcher(then.app) or element.by_sight or (not target.items and _has_rival(tree, element))
        )
        if among_others and not self._settled(target.label, steady=steady):
            return None
        return _aimed(action, move, tree, element)

    def _settled(self, name: str, *, steady: bool) -> bool:
        """Whether an app or a button is asked for by name, or nothing has changed that it was chosen by."""
        return mentions(self.entry.instruction, name) or (steady and self.same_context)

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
        found = tree.at(*healing.found.point) if healing.found and not healing.state_change else None
        # "Save as template" may well have the place and the id that "Save" had.
        return found if found and same_label(target.label, tree.label(found)) else None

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
            anywhere = place == 0 and self._starts_anywhere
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
        first = steps[0].move
        if self._next == 0 and _leaves(first.parsed) and same_move(first, move):
            self._pass(0, sight)
        elif due and (due[0] in same or self._stands_in(due[0], move)):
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

    @property
    def _starts_anywhere(self) -> bool:
        """Whether the first step leaves its screen, and was not chosen for what that screen said."""
        first, request = self.route.steps[0], self.matcher.request
        action, then = first.move.parsed, first.screen
        if not (self.matcher.timely and _leaves(action)):
            return False
        if then and is_launcher(then.app):
            return True
        said = " ".join(text for texts in (then.page, *then.rows) for text in texts) if then else ""
        read_there = isinstance(action, Open) and mentions(said, action.app) and not self._names_app(action)
        return not (read_there or request.depends_on_data or refers_back(request.wording))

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


def _aimed(action: Press, move: Move, tree: Tree, element: Element) -> Press | None:
    """At the same part of the control, since that may have been a link within a text."""
    point, new = tree.exposed_point(element), element.box
    if move.box and (old := Box(*move.box)).share:
        across, down = (action.x - old.left) / old.width, (action.y - old.top) / old.height
        point = on_screen(new.left + across * new.width), on_screen(new.top + down * new.height)
    if point is None or tree.at(*point) is not element or new.share > _LARGEST_CONTROL:
        return None
    return replace(action, x=point[0], y=point[1])


def _only_reworded(then: ScreenContent, now: ScreenContent, sight: Sight) -> bool:
    """Whether the page's words have only moved, apart from buttons that say the same in other words."""
    tree = sight.screen.tree
    buttons = _folded(tree.label(e) for e in tree.content if e.actionable) if tree else ()
    gone, come = Counter(then.page) - Counter(now.page), Counter(now.page) - Counter(then.page)
    return gone.total() == come.total() and all(
        any(new in buttons and same_label(old, new) for new in come) for old in gone
    )


def _has_rival(tree: Tree, button: Element) -> bool:
    """Whether it is one of a pair of worded buttons, as "Accept" is beside "Decline"."""
    beside = (e for e in tree.content if (e.parent, e.cls) == (button.parent, button.cls) and e is not button)
    return bool(button.text) and not button.editable and any(e.actionable and e.text for e in beside)


def _places(move: Move) -> list[tuple[float, float]]:
    """A press is measured from its target's corner, since the target may move."""
    left, top = move.box[:2] if move.box and isinstance(move.parsed, Press) else (0, 0)
    return [(x - left, y - top) for x, y in points(move.parsed)]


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
