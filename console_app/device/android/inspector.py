"""Puts together the foreground app, the UI tree, the keyboard's place and the focused field's facts."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass, replace

from console_app.clock import Clock
from console_app.config.logs import LOG
from console_app.device.adb import Adb
from console_app.device.android.automator import Automator
from console_app.device.base import SPLASH_SECONDS, Focus, Inspection
from console_app.screen.hierarchy import HollowTree, NoTree, read_box, read_tree
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size
from tapdeck_agents.tree import Tree

_FOCUS = re.compile(r"mCurrentFocus=Window\{(\S+) (?:u\d+ )?([^}\n]*)")
_RECORD = r"ActivityRecord\{(\S+) (?:u\d+ )?([\w.]+)/[\w.$]+\}?(?: t(\d+))?"
_ACTIVITY = re.compile(r"(\w+(?:\.\w+)+|android)/[\w.$]+")
_KEYBOARD = re.compile(r"type=(?:ITYPE_IME|ime) frame=(\S+).*? visible=true")
_WINDOW = re.compile(r"Window #\d+ Window\{(\S+) (?:u\d+ )?([^\n]*)\}:\s.*?\bpackage=([\w.]+)", re.DOTALL)
#: A system window that an app asks for, unlike the shade, the lock screen or the dialog after a crash.
_PROMPT = re.compile(r"biometric|fingerprint", re.IGNORECASE)
#: The packages that show permission dialogs and choosers.
_SYSTEM_DIALOGS = re.compile(
    r"android|com\.lbe\.security\.miui|.*\.(permissioncontroller|packageinstaller|intentresolver)"
)
_SPLASH = "Splash Screen "


@dataclass(frozen=True)
class Windows:
    """What the window manager says of display 0: whose window has the focus, and where the keyboard is."""

    focus: Focus
    #: The keyboard's bounds as Android writes them, or "" when it is down.
    keyboard: str = ""
    #: The focused window's id and title, if the title does not say whose it is.
    unowned: tuple[str, str] | None = None
    #: The id of the activity in front, which is new at each start.
    activity: str = ""
    #: The focused window is on another display.
    elsewhere: bool = False


class WindowReader:
    """An ordinary reading is one command. A window with a title of its own costs one more, once."""

    def __init__(self, adb: Adb, clock: Clock) -> None:
        self._adb = adb
        self._clock = clock
        self._owners: dict[tuple[str, str], str] = {}
        #: The activity that was starting at the last reading, and when it was first seen to be.
        self._starting: tuple[str, float] | None = None

    async def read(self) -> Windows:
        windows = parse_windows(await self._adb.shell("dumpsys", "window", "displays"))
        focus = windows.focus
        if windows.elsewhere or (windows.unowned and windows.unowned not in self._owners):
            listed = await self._adb.output("dumpsys window windows | grep -E 'Window #|package='")
            self._owners = parse_owners(listed.decode("utf-8", "replace"))
        if windows.elsewhere:  # Display 0 then has no focus, whether or not its app has a window.
            focus = replace(focus, starting=any(title == _SPLASH + focus.app for _, title in self._owners))
        elif windows.unowned and (owner := self._owners.get(windows.unowned, focus.app)) != focus.app:
            asked_for = _PROMPT.search(windows.unowned[1])
            focus = Focus(owner, callers=focus.callers | {focus.app} if asked_for else frozenset())
        if not focus.starting:
            self._starting = None
        elif self._starting and self._starting[0] == windows.activity:
            focus = replace(focus, overdue=self._clock.now() - self._starting[1] > SPLASH_SECONDS)
        else:
            self._starting = windows.activity, self._clock.now()
        return replace(windows, focus=focus)


async def keyboard_shown(adb: Adb) -> bool:
    return bool(parse_windows(await adb.shell("dumpsys", "window", "displays")).keyboard)


def parse_windows(dump: str) -> Windows:
    """From `dumpsys window displays`."""
    # The video, the tree and the input all use display 0, which need not be listed first.
    main = next((part for part in dump.split("Display: mDisplayId=")[1:] if re.match(r"0\b", part)), dump)
    window, record = _FOCUS.search(main), re.search(f"mFocusedApp={_RECORD}", main)
    activity, front, task = record.groups("") if record else ("", "", "")
    title = window[2] if window else ""
    named = _ACTIVITY.match(title)
    app = named[1] if named else front
    starting = bool(app) and (window is None or title.startswith(_SPLASH))
    callers = _task_apps(main, task) - {app} if app == front else frozenset[str]()
    keyboard = _KEYBOARD.search(main)
    # A pop-up menu belongs to the activity in front.
    owned = named or starting or title.startswith("PopupWindow:")
    return Windows(
        Focus(
            app, starting, callers=callers, system_dialog=not callers and bool(_SYSTEM_DIALOGS.fullmatch(app))
        ),
        keyboard[1] if keyboard else "",
        (window[1], title) if window and not owned else None,
        activity,
        elsewhere=window is None and bool(_FOCUS.search(dump)),
    )


def parse_owners(dump: str) -> dict[tuple[str, str], str]:
    """Each window's package, by its id and title, from `dumpsys window windows`."""
    return {(window, title): package for window, title, package in _WINDOW.findall(dump)}


def _task_apps(dump: str, task: str) -> frozenset[str]:
    """The apps with an activity in the task, and the one that began it, whose activity may have ended."""
    if not task:
        return frozenset()
    founders = re.findall(rf"Task\{{\S+ #{task} [^}}\n]*?\bA=(?:\S*:)?([\w.]+)", dump)
    return frozenset([*founders, *(app for _, app, its in re.findall(_RECORD, dump) if its == task)])


async def read_display_size(adb: Adb) -> Size | None:
    """In its natural orientation. An override, which is what apps are laid out in, is listed last."""
    sizes = re.findall(r"size: ([1-9]\d*)x([1-9]\d*)", await adb.shell("wm", "size"))
    return (int(sizes[-1][0]), int(sizes[-1][1])) if sizes else None


_HINT = re.compile(r"hintText=(.*) label=")
_INPUT_TYPE = re.compile(rb"inputType=0x([0-9a-f]+) imeOptions=\S+ privateImeOptions=")
#: InputType's TYPE_CLASS_NUMBER, TYPE_CLASS_PHONE and TYPE_CLASS_DATETIME.
_NUMERIC = {2, 3, 4}
#: A class with its variation: a text's password, visible password and web password, and a number's.
_PASSWORDS = {0x81, 0x91, 0xE1, 0x12}
_LAST_USE = re.compile(r"\btime=\+?((?:\d+[a-z]+)+) ago")
_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1, "ms": 0.001}


async def clipboard_read_age(adb: Adb, package: str) -> float | None:
    """Seconds since the app last read the clipboard: infinite if it never has, None if Android won't say."""
    said = await adb.shell("appops", "get", package, "READ_CLIPBOARD")
    if not re.search(r"^(READ_CLIPBOARD: |No operations\.)", said, re.MULTILINE):
        return None
    ages = (
        sum(int(number) * _UNITS.get(unit, 0) for number, unit in re.findall(r"(\d+)([a-z]+)", age))
        for age in _LAST_USE.findall(said)
    )
    return min(ages, default=float("inf"))


async def numeric_field(adb: Adb) -> bool:
    classes = {kind & 0xF for kind in await _input_types(adb)}
    return bool(classes) and classes <= _NUMERIC


async def password_field(adb: Adb) -> bool:
    kinds = {kind & 0xFFF for kind in await _input_types(adb)}
    return bool(kinds) and kinds <= _PASSWORDS


async def _input_types(adb: Adb) -> list[int]:
    said = await adb.output("dumpsys input_method | grep inputType=")
    return [int(found, 16) for found in _INPUT_TYPE.findall(said)]


class Placeholders:
    """Marks the fields whose text is only their placeholder, in dumps that give no hint.

    An app tells the keyboard the placeholder of its focused field, so the input method service knows it.
    """

    def __init__(self, adb: Adb) -> None:
        self._adb = adb
        self._known: set[tuple[str, str, str]] = set()
        self._last_asked: tuple[str, str, str] | None = None

    async def marked(self, tree: Tree) -> Tree:
        field = tree.field
        if field and field.text.strip("•") and not field.hint:
            key = (field.package, field.id, field.text)
            if key not in self._known and key != self._last_asked:
                said = await self._adb.output("dumpsys input_method | grep hintText=")
                hints = _HINT.findall(said.decode("utf-8", "replace"))
                self._known |= {(field.package, field.id, h) for h in hints if h == field.text != "null"}
                self._last_asked = key if hints else None
        if not self._known:
            return tree
        elements = (
            replace(e, showing_hint=True) if e.editable and (e.package, e.id, e.text) in self._known else e
            for e in tree.elements
        )
        return replace(tree, elements=tuple(elements))


class Inspector:
    """Reads a phone's foreground app and UI tree together."""

    def __init__(self, adb: Adb, automator: Automator, windows: WindowReader) -> None:
        self._adb = adb
        self._automator = automator
        self._placeholders = Placeholders(adb)
        self._windows = windows
        self._keyboard_app = ""
        self._shape = 0.0
        #: In pixels, in the natural orientation.
        self.display: Size = (0, 0)

    async def measure(self, shown: Size) -> None:
        """Read the display's size, again only if the picture's shape shows that a phone was unfolded."""
        shape = max(shown) / min(shown)
        if abs(shape - self._shape) > 0.1:
            size, keyboard = await asyncio.gather(
                read_display_size(self._adb),
                self._adb.shell("settings", "get", "secure", "default_input_method"),
            )
            self.display = size or (min(shown), max(shown))
            self._keyboard_app = keyboard.rpartition("\n")[2].partition("/")[0]
            self._shape = shape

    async def inspect(self) -> Inspection:
        # An empty tree is often a passing fault, and the focus can change between the two questions.
        found, worth_retrying = await self._once()
        if worth_retrying:
            found, _ = await self._once()
        if found.tree:
            found = replace(found, tree=await self._placeholders.marked(found.tree))
        told = f"{len(found.tree.elements)} elements" if found.tree else found.no_tree
        LOG.debug("%s tree of %s: %s", self._adb.serial, found.app, told)
        return found

    async def _once(self) -> tuple[Inspection, bool]:
        xml, windows = await asyncio.gather(
            self._automator.dump(), self._windows.read(), return_exceptions=True
        )
        if isinstance(windows, BaseException):
            raise windows
        if isinstance(xml, BaseException) and not isinstance(xml, NoTree):
            raise xml
        app = windows.focus.app
        if windows.focus.starting:
            return Inspection(app, no_tree=tr("{app} is still starting", app=app), starting=True), False
        if isinstance(xml, NoTree):
            return Inspection(app, no_tree=str(xml)), False
        if windows.elsewhere and "display-id=" not in xml:  # The stock dump follows the focus.
            return Inspection(app, no_tree=tr("the phone gave the UI tree of another display")), False
        try:
            return await asyncio.to_thread(self._read, xml, windows), False
        except NoTree as reason:
            hollow, keyboard = isinstance(reason, HollowTree), self._keyboard(xml, windows)
            return Inspection(app, no_tree=str(reason), hollow=hollow, keyboard=keyboard), True

    def _keyboard(self, xml: str, windows: Windows) -> Box | None:
        turned = re.search(r'<hierarchy rotation="[13]"', xml)
        box = read_box(windows.keyboard, self.display[::-1] if turned else self.display)
        return box if box.share else None

    def _read(self, xml: str, windows: Windows) -> Inspection:
        app = windows.focus.app
        tree = read_tree(xml, self.display, app=app, keyboard_app=self._keyboard_app)
        if tree.keyboard is None and (keyboard := read_box(windows.keyboard, tree.size)).share:
            tree = replace(tree, keyboard=keyboard)  # The stock dump holds the active window alone.
        return Inspection(app or Counter(e.package for e in tree.content).most_common(1)[0][0], tree)
