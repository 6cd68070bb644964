"""Turns a logged session into a Maestro flow and its companion."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from console_app.cases.choosing import Written, as_shown, for_tap, percent, text_pattern, written
from console_app.cases.companion import Companion, remember, save_companion
from console_app.cases.flow.discovery import SUFFIXES, is_config
from console_app.cases.flow.paths import is_folder, is_there
from console_app.cases.flow.selectors import select
from console_app.cases.flow.values import KEY_NAMES
from console_app.cases.flow.writing import command_text, comment, mapping_text
from console_app.cases.healing.matching import heal
from console_app.cases.recording import Recording, logged_screen
from console_app.config.files import write_whole
from console_app.errors import BadInput
from console_app.store.reader import Sessions
from console_app.store.records import StepRecord
from tapdeck_agents.actions import Action, Drag, Flick, Key, Open, Point, Press, Swipe, Type, points
from tapdeck_agents.describe import heading, quoted, short
from tapdeck_agents.screen import Screen

_LAUNCHER = re.compile(r"launcher|\.home$|trebuchet")
_TAPS = {"tap": "tapOn", "double_tap": "doubleTapOn", "long_press": "longPressOn"}
_KEYS = {key: name for name, key in KEY_NAMES.items()} | {k: k for k in ("home", "enter", "backspace", "tab")}


@dataclass
class NewCase:
    text: str = ""
    companion: Companion = field(default_factory=Companion)
    #: What the author should look at.
    warnings: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)


async def make_case(
    recording: Recording,
    sessions: Sessions,
    *,
    clear_state: bool = False,
    app: str = "",
    checks: Sequence[str] = (),
) -> NewCase:
    """`checks` are texts that must be visible at the end."""
    session = recording.session
    app, steps = await start_of(recording, sessions, app)
    writer = _Writer(session.secrets)
    for step in steps:
        screen, after = (
            await logged_screen(sessions, session.id, step.before),
            await sessions.screen(session.id, step.after),
        )
        await asyncio.to_thread(writer.add, step, screen, after.app if after else "")
    last = await logged_screen(sessions, session.id, recording.last_screen)
    for words in checks:
        tree = last.tree if last else None
        selector = {"text": text_pattern(as_shown(words, tree.content if tree else ()))}
        writer.check(selector, last)
        if tree and not select(selector, tree):
            writer.case.warnings.append(f"{quoted(words)} is not a whole text on the session's last screen.")
    case = writer.case
    if not checks and not any(step.selector for step in steps):
        case.warnings.append("The case has no check, so it passes whatever the app shows. Add one.")
    if len(steps) == len(recording.steps) and not isinstance(steps[0].action, Open):
        case.warnings.append("The session began inside the app, and the case begins by launching it.")
    case.text = "".join(
        [
            comment(f"Recorded from: {short(session.instruction, 200)}") + "\n"
            if session.kind == "run"
            else "",
            mapping_text({"appId": app}),
            "---\n",
            command_text("launchApp", {"clearState": True} if clear_state else None),
            *writer.commands,
        ]
    )
    case.secrets = [
        name for name in session.secrets if any(f"${{{name}}}" in text for text in writer.commands)
    ]
    return case


async def start_of(
    recording: Recording, sessions: Sessions, app: str = ""
) -> tuple[str, Sequence[StepRecord]]:
    """The app under test, and the steps that come after reaching it."""
    for number, step in enumerate(recording.steps):
        before, after = [await sessions.screen(recording.session.id, n) for n in (step.before, step.after)]
        inside = before and before.app and not _LAUNCHER.search(before.app)
        if before and inside and not isinstance(step.action, Open) and step.action != Key("home"):
            return app or before.app, recording.steps[number:]
        if (opened := _opened(step) or (after.app if after else "")) and not _LAUNCHER.search(opened):
            return app or opened, recording.steps[number + (app in ("", opened)) :]
    if not app:
        raise BadInput(
            "The session never left the home screen, or the phone named no app. Pass --app PACKAGE."
        )
    return app, recording.steps


async def telling_texts(recording: Recording, sessions: Sessions) -> list[str]:
    """The last screen's texts, as checks to offer: what was typed, then what the last step showed."""
    numbers = (recording.steps[-1].before, recording.last_screen)
    screens = [await sessions.screen(recording.session.id, number) for number in numbers]
    before, last = (
        [e.names[0] for e in s.tree.content if e.names and not e.password] if s and s.tree else []
        for s in screens
    )
    typed = [step.action.text for step in recording.steps if isinstance(step.action, Type)]
    return sorted(
        dict.fromkeys(t for t in last if len(t) < 80), key=lambda text: (text not in typed, text in before)
    )


def check_destination(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in SUFFIXES or is_config(path) or is_folder(path):
        raise BadInput(f"{path} cannot be a case. Give a name that ends in .yaml, other than config.yaml.")
    if is_there(path) and not overwrite:
        raise BadInput(f"{path} exists. Choose another name, or pass --force to replace it.")


def write_case(path: Path, case: NewCase) -> None:
    save_companion(path, case.companion)
    write_whole(path, case.text.encode(), private=False)


def _opened(step: StepRecord) -> str:
    """Its own word counts first, since a permission dialog may be what is in front."""
    started = re.match(r"Started (\w[\w.]*\w)", step.note) if isinstance(step.action, Open) else None
    return started[1] if started else ""


def _rows_of(selector: Written, screen: Screen | None) -> set[tuple[str, ...]]:
    """The words in and around each match."""
    if screen is None or (tree := screen.tree) is None:
        return set()
    return {(tree.label(element), *tree.context(element)) for element in select(selector, tree)}


class _Writer:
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
            self._other(step, action, _opened(step) or app_after)
        self._scrolling = None

    def check(self, selector: Written, screen: Screen | None) -> None:
        self._scroll_to(selector, screen)
        self._write("assertVisible", selector)
        if screen and screen.tree and (found := select(selector, screen.tree)):
            self._remember(selector, screen, found[0].box.centre)

    def _press(self, step: StepRecord, action: Press, screen: Screen | None) -> None:
        point = (action.x, action.y)
        selector = for_tap(screen.tree if screen else None, point)
        by_point = selector.keys() == {"point"}
        if by_point:
            self.case.warnings.append(
                f"Step {step.number} is saved as a point, since nothing there has a name."
            )
        else:
            self._scroll_to(selector, screen)
        self._write(
            _TAPS[action.kind], selector, step.target.label if step.target and "text" not in selector else ""
        )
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
                f"Step {step.number} is a drag. Maestro has none, so it is a slow swipe."
            )

    def _other(self, step: StepRecord, action: Action, opened: str) -> None:
        if isinstance(action, Type):
            if action.clear:
                self._write("eraseText", max(50, len(step.target.element.value)) if step.target else 100)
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
            self.case.warnings.append(f"Step {step.number}, {step.title}, is left out: Maestro cannot do it.")

    def _scroll_to(self, selector: Written, last: Screen | None) -> None:
        """A list does not stop in the same place twice, so say what the swipes were looking for."""
        if self._scrolling is None or "index" in selector:
            return
        first, way, (screen, *passed) = self._scrolling
        if (
            screen
            and screen.tree
            and any(e.scrollable for e in screen.tree.content)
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

    def _write(self, name: str, value: object, remark: str = "") -> None:
        self.commands.append(command_text(name, written(value, self._secrets), short(remark, 60)))

    def _remember(
        self, selector: Written, screen: Screen, point: Point, *, only_if_known: bool = False
    ) -> None:
        memory = remember(selector, screen, point)
        # A point on a plain background can never be recognised, and must not make every replay fail.
        if not only_if_known or heal(memory.fingerprint, screen).found:
            self.case.companion.add(memory)
