"""Writes logged steps as a flow's commands, and remembers their targets."""

from dataclasses import dataclass, field

from console_app.flows.companion import Companion, remember
from console_app.flows.values import CLEAR_LABEL, ERASED, KEY_NAMES
from console_app.flows.writing import command_text, comment, written
from console_app.screen.healing.matching import heal
from console_app.screen.selector_generator import WrittenSelector, for_tap, percent
from console_app.screen.selectors import select
from console_app.store.records import StepRecord
from tapdeck_agents.actions import Action, Drag, Flick, Key, Open, Point, Press, Swipe, Type, points
from tapdeck_agents.describe import heading, short
from tapdeck_agents.language import tr
from tapdeck_agents.screen import Screen

BY_SIGHT = "by sight"
_TAPS = {"tap": "tapOn", "double_tap": "doubleTapOn", "long_press": "longPressOn"}
_KEYS = {key: name for name, key in KEY_NAMES.items()} | {
    key: key for key in ("home", "enter", "backspace", "tab", "power", "volume up", "volume down")
}


@dataclass
class NewCase:
    """A flow and its companion that have been generated and not yet written."""

    text: str = ""
    companion: Companion = field(default_factory=Companion)
    #: What the author should look at.
    warnings: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)


def _rows_of(selector: WrittenSelector, screen: Screen | None) -> set[tuple[str, ...]]:
    """The words in and around each match."""
    if screen is None or (tree := screen.tree) is None:
        return set()
    return {(tree.label(element), *tree.context(element)) for element in select(selector, tree)}


def _is_by_sight(selector: WrittenSelector, screen: Screen | None) -> bool:
    return bool(screen and screen.tree and any(e.by_sight for e in select(selector, screen.tree)[:1]))


class FlowGenerator:
    """Writes logged steps as a flow's commands, and remembers their targets."""

    def __init__(self, secrets: list[str]) -> None:
        self.case = NewCase()
        self.commands: list[str] = []
        self._secrets = secrets
        #: The swipes just written: where they begin, which way they went, and the screen before each.
        self._scrolling: tuple[int, str, list[Screen | None]] | None = None

    def add(self, step: StepRecord, screen: Screen | None, app_after: str) -> None:
        action = step.action
        if isinstance(action, Swipe | Flick | Drag):
            self._stroke(step, action, screen)
            return
        if step.selector:
            self.check(step.selector, screen)
        elif isinstance(action, Press):
            self._press(step, action, screen)
        elif action == Key("back") and screen and screen.tree and screen.tree.keyboard:
            # On a phone that shows no keyboard, such as an emulator, Back would leave the screen.
            self._write("hideKeyboard", None)
        elif action:
            self._other(step, action, step.started_app or app_after)
        self._scrolling = None

    def check(self, selector: WrittenSelector, screen: Screen | None) -> None:
        self._scroll_to(selector, screen)
        self._write("assertVisible", selector, BY_SIGHT if _is_by_sight(selector, screen) else "")
        self._warn_of_sight(selector, screen)
        if screen and screen.tree and (found := select(selector, screen.tree)):
            self._remember(selector, screen, found[0].box.centre)

    def _press(self, step: StepRecord, action: Press, screen: Screen | None) -> None:
        point = (action.x, action.y)
        selector = for_tap(screen.tree if screen else None, point)
        by_point = selector.keys() == {"point"}
        if by_point:
            self.case.warnings.append(
                tr("Step {number} is saved as a point, since nothing there has a name.", number=step.number)
            )
        else:
            self._scroll_to(selector, screen)
            self._warn_of_sight(selector, screen)
        remark = step.target.label if step.target and "text" not in selector else ""
        self._write(_TAPS[action.kind], selector, BY_SIGHT if _is_by_sight(selector, screen) else remark)
        if screen:
            self._remember(selector, screen, point, only_if_known=by_point)

    def _stroke(self, step: StepRecord, action: Swipe | Flick | Drag, screen: Screen | None) -> None:
        start, end = points(action)
        way = "" if isinstance(action, Drag) else heading(start, end)
        if way not in ("up", "down"):
            self._scrolling = None
        elif self._scrolling is None or self._scrolling[1] != way:
            self._scrolling = len(self.commands), way, [screen]
        else:
            self._scrolling[2].append(screen)
        seconds = 3 if isinstance(action, Drag) else getattr(action, "seconds", None) or 0.4
        self._write(
            "swipe", {"start": percent(start), "end": percent(end), "duration": round(seconds * 1000)}
        )
        if isinstance(action, Drag):
            self.case.warnings.append(
                tr("Step {number} is a drag. Maestro has none, so it is a slow swipe.", number=step.number)
            )

    def _other(self, step: StepRecord, action: Action, opened: str) -> None:
        if isinstance(action, Type):
            if action.clear:
                count = len(step.target.element.value) if step.target else 2 * ERASED
                count = min(max(ERASED, count), 10_000)
                self._write("eraseText", {"charactersToErase": count, "label": CLEAR_LABEL})
            if action.text:
                self._write("inputText", action.text)
            if action.submit:
                self._write("pressKey", "Enter")
        elif isinstance(action, Open) and opened:
            self._write("launchApp", {"appId": opened, "stopApp": False})
        elif action == Key("back"):
            self._write("back", None)
        elif isinstance(action, Key) and action.key in _KEYS:
            self._write("pressKey", _KEYS[action.key].title())
        elif action.kind == "wait":
            self._write("waitForAnimationToEnd", None)
        else:
            self.commands.append(comment(f"Left out, since Maestro cannot do it: {step.title}") + "\n")
            self.case.warnings.append(
                tr(
                    "Step {number}, {title}, is left out: Maestro cannot do it.",
                    number=step.number,
                    title=step.title,
                )
            )

    def _scroll_to(self, selector: WrittenSelector, last: Screen | None) -> None:
        """A list does not stop in the same place twice, so say what the swipes were looking for."""
        if self._scrolling is None or "index" in selector:
            return
        first, way, (screen, *passed) = self._scrolling
        if (
            screen
            and screen.tree
            and (screen.tree.words or any(e.scrollable for e in screen.tree.content))
            and not select(selector, screen.tree)
            # It would stop at a namesake that the swipes went past.
            and all(_rows_of(selector, one) <= _rows_of(selector, last) for one in passed)
        ):
            del self.commands[first:]
            element = {key: value for key, value in selector.items() if key != "point"}
            self._write(
                "scrollUntilVisible", {"element": element, "direction": "DOWN" if way == "up" else "UP"}
            )
        self._scrolling = None

    def _warn_of_sight(self, selector: WrittenSelector, screen: Screen | None) -> None:
        warning = tr(
            "Some texts were read from the picture, since no UI tree has them. Their commands are marked "
            "“by sight”, and need Tapdeck: Maestro cannot find them."
        )
        if _is_by_sight(selector, screen) and warning not in self.case.warnings:
            self.case.warnings.append(warning)

    def _write(self, name: str, value: object, remark: str = "") -> None:
        self.commands.append(command_text(name, written(value, self._secrets), short(remark, 60)))

    def _remember(
        self, selector: WrittenSelector, screen: Screen, point: Point, *, only_if_known: bool = False
    ) -> None:
        recorded_target = remember(selector, screen, point)
        # A point on a plain background can never be recognised, and must not make every replay fail.
        if not only_if_known or heal(recorded_target.fingerprint, screen).found:
            self.case.companion.add(recorded_target)
