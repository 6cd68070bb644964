"""What every kind of phone offers. Points are 0 to 1000; each device converts them to its own pixels."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from console_app.device.state import PhoneState
from console_app.screen.frames import Feed, Frame
from console_app.screen.ocr import TextReader
from tapdeck_agents.actions import Action
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr_noop
from tapdeck_agents.tree import Tree

if TYPE_CHECKING:
    from console_app.device.android.consent import TreeServerConsent


#: How many lines of the phone's log a `PhoneLog` keeps.
LOG_LINES = 200


@dataclass(frozen=True)
class PhoneLog:
    """A stretch of the device log."""

    #: The newest of the app's own lines and of the system's lines about it.
    text: str = ""


@dataclass(frozen=True)
class Crash:
    """A Java crash, a native crash or an ANR."""

    process: str
    pid: int
    summary: str
    #: The top of its stack.
    details: tuple[str, ...] = ()
    anr: bool = False
    #: Only the last 15 characters of the process's name are known.
    cut: bool = False
    #: The app that the process was started for, and whether it was to show a screen, if the log says so.
    package: str = ""
    opened: bool = False

    @property
    def key(self) -> tuple[int, bool]:
        """The same for each report of one crash."""
        return self.pid, self.anr

    @property
    def report(self) -> str:
        return "\n".join([self.summary, *self.details])

    def is_of(self, package: str) -> bool:
        # An app's further processes are usually called "package:name".
        name = self.process.partition(":")[0]
        if self.cut and not self.package and len(self.process) == 15:
            return name == self.process and package.endswith(name)
        return bool(package) and package in (name, self.package)


class AppManager(ABC):
    """Methods raise CouldNotRun when the phone is gone, and ActionFailed when it refuses."""

    @abstractmethod
    async def installed(self, package: str) -> bool: ...

    @abstractmethod
    async def version(self, package: str) -> str:
        """Such as "2.4.1 (241)", or nothing when it is not known."""

    @abstractmethod
    async def describe_phone(self) -> str:
        """Such as "Pixel 7, Android 14"."""

    @abstractmethod
    async def start(self, package: str, arguments: Mapping[str, str | float]) -> None:
        """Launch the app, with the arguments as its intent's extras."""

    @abstractmethod
    async def stop(self, package: str) -> None:
        """Force-stop the app. Its data stays. An app that is not installed counts as stopped."""

    @abstractmethod
    async def kill(self, package: str) -> None:
        """End the app as Android does when short of memory, which spares one that is in front."""

    @abstractmethod
    async def clear(self, package: str) -> None:
        """Stop the app and erase its data. Returning means that it was done, so a missing app raises."""

    @abstractmethod
    async def set_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        """Keys are "all", Maestro's short names or Android's full ones. Values are allow, deny or unset.

        Permissions that cannot be changed are passed over. A phone that lets no computer change any raises
        only for one that was named, since every launch asks for "all".
        """

    @abstractmethod
    async def open_link(self, url: str, *, browser: bool = False) -> str:
        """Gives the package that the link went to, or nothing when the phone will not say."""

    @abstractmethod
    async def install(self, apk: Path) -> str:
        """Install or update, keeping data. Gives the package, or nothing. Raises BadInput for a bad file."""

    @abstractmethod
    async def mark(self) -> str:
        """The present position in the phone's log, for `log_since` and `crashes_since`."""

    @abstractmethod
    async def log_since(self, mark: str, package: str) -> PhoneLog: ...

    @abstractmethod
    async def crashes_since(self, mark: str) -> list[Crash]:
        """Of every app, oldest first. It is cheap enough to ask after each step."""

    @abstractmethod
    async def require_logging(self) -> None:
        """Raise ActionFailed if the phone keeps no log, so that no crash could be seen."""


PRACTICE = "practice"
#: The practice phone with the next release of its shop.
PRACTICE_V2 = "practice-v2"
PRACTICE_NAMES = {PRACTICE: tr_noop("Practice phone"), PRACTICE_V2: tr_noop("Practice phone (shop 2)")}

#: How long a toast counts after it appears: as long as Android shows a long one.
TOAST_SECONDS = 3.5
#: How long a starting app is given to show a window of its own.
SPLASH_SECONDS = 30.0

#: "cancel" lifts the finger without completing the gesture, so that it does not count as a tap.
Phase = Literal["down", "move", "up", "cancel"]


def is_practice(serial: str | None) -> bool:
    return (serial or "").casefold() in (PRACTICE, PRACTICE_V2)


class App(NamedTuple):
    """An installed app."""

    package: str
    #: As the launcher shows it, or "" when the phone would not say.
    name: str = ""


@dataclass(frozen=True)
class Focus:
    """Whose window takes the input."""

    #: A package, or nothing when the phone will not say.
    app: str = ""
    #: `app` is on its way to the front and has no window yet. What shows is its splash, or the app before.
    starting: bool = False
    #: It has been starting for longer than `SPLASH_SECONDS`.
    overdue: bool = False
    #: The other apps in the same task, which is how an app opens a permission dialog or a sign-in page.
    callers: frozenset[str] = frozenset()
    #: One of Android's dialogs that any app may open, where the phone does not say which did.
    system_dialog: bool = False


@dataclass(frozen=True)
class Inspection:
    """The screen's structure at one moment: a tree, or the reason there is none."""

    app: str = ""
    tree: Tree | None = None
    no_tree: str = ""
    #: Those that appeared in the last `TOAST_SECONDS`, oldest first. They are never in the tree.
    toasts: tuple[str, ...] = ()
    #: As in `Focus`. There is then no tree.
    starting: bool = False
    #: Since when toasts have been heard without a break. None if they cannot be heard now.
    toasts_since: float | None = -math.inf
    #: There is no tree because the app has none, and not because the phone failed to give it.
    hollow: bool = False
    #: Where the keyboard is, if one is up and no tree says so.
    keyboard: Box | None = None


class Device(ABC):
    """Methods raise CouldNotRun when the phone is gone, and ActionFailed when it refuses one thing."""

    #: Seconds for a message to reach the phone and its answer to come back.
    lag = 0.0
    #: Seconds to leave between two keys, for the app to react to the first.
    key_interval = 0.0
    #: The screen changes the moment an action is taken, and never by itself.
    instant = False
    #: Held while a session drives the phone. None for a phone that lives inside this process.
    lock_name: str | None = None
    #: Why the apps could not be reached at the last `inspect`, such as a lock screen, and the fix.
    barrier = ""
    #: A session is acting on what the screen shows, so it is worth making sure that the picture is live.
    driven = False
    #: Whether uiautomator2's server may run. Only an Android phone has one.
    tree_server: "TreeServerConsent | None" = None
    #: Apps that a benchmark puts in the place of those whose names they carry.
    stand_ins: Sequence[App] = ()
    manager: AppManager

    def __init__(self, serial: str, name: str) -> None:
        self.serial = serial
        self.name = name
        self.feed = Feed()
        #: Reads the words that no tree tells of. None where nothing needs them.
        self.text_reader: TextReader | None = TextReader()
        self.state = PhoneState()

    @property
    @abstractmethod
    def mode(self) -> str:
        """How the screen reaches us, in a word or two, such as "scrcpy 4.1"."""

    @property
    def notice(self) -> str:
        """Something the operator should know about this connection, or nothing."""
        return ""

    @property
    def tree_notice(self) -> str:
        """What `notice` says of the UI tree, with the fix. It can change in the middle of a run."""
        return ""

    @property
    def paste_notice(self) -> str:
        """What to do about it, if there is no way to paste at all."""
        return ""

    @abstractmethod
    async def frame(self, *, fresh: bool = False) -> Frame:
        """The screen now: the same object for as long as it is known not to have changed.

        With `fresh`, do not take the silence of a video stream as proof of that.
        """

    @abstractmethod
    async def inspect(self) -> Inspection: ...

    @abstractmethod
    async def foreground(self) -> str:
        """The package in front, or nothing when the phone will not say."""

    @abstractmethod
    async def touch(self, phase: Phase, x: int, y: int, *, landscape: bool) -> None:
        """`landscape` is how the screen was turned when the point was chosen."""

    @abstractmethod
    async def scroll(self, x: int, y: int, right: float, up: float) -> None:
        """Turn the mouse wheel by so many notches."""

    @abstractmethod
    async def press(self, key: str) -> None:
        """One of ``tapdeck_agents.actions.KEYS`` or ``FLOW_KEYS``."""

    @abstractmethod
    async def paste(self, text: str) -> bool:
        """Type through the clipboard. False means that nothing was pasted; True is no proof that it was."""

    @abstractmethod
    async def type_keys(self, text: str) -> None:
        """Type ASCII text as key presses."""

    @abstractmethod
    async def apps(self, *, refresh: bool = False) -> list[App]: ...

    @abstractmethod
    async def launch(self, package: str) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def focus(self) -> Focus:
        return Focus(await self.foreground())

    async def restore_emoji(self, tree: Tree) -> Tree:
        """The tree with the emoji that its dump wrote as dots, where the phone can tell them. It is slow."""
        return tree

    async def take(self, action: Action) -> str | None:
        """A device that takes whole actions returns a note. None asks for touches and keys instead."""
        return None

    async def screenshot(self) -> Frame:
        """At the screen's own size and with nothing lost, which video is not."""
        return await self.frame()

    async def keyboard_shown(self) -> bool:
        """Whether the on-screen keyboard is up. It needs no tree."""
        return False

    def check_input(self) -> None:
        """Raise CouldNotRun if the phone has since said that it refused the input sent."""
        return

    def input_broke(self) -> bool:
        """Whether input that was sent since the last call went by a connection that has ended since."""
        return False

    async def select_all(self) -> bool:
        """Press Ctrl+A. False if there is no way to."""
        return False

    async def erase(self, before: int, after: int) -> None:
        """Delete so many characters on each side of the cursor, with no pause between the keys."""
        for key in ["backspace"] * before + ["delete"] * after:
            await self.press(key)

    async def numeric_field(self) -> bool:
        """Whether the focused field is known to ask for a number, a phone number or a date."""
        return False

    async def password_field(self) -> bool:
        """Whether the focused field is known to ask for a password. It needs no tree."""
        return False

    async def clipboard_read(self, package: str, since: float) -> bool | None:
        """Whether the app has read the clipboard since that time. None if the phone won't say."""
        return True

    async def clear_clipboard(self) -> None:
        """Empty the clipboard, so that a paste which is still on its way adds nothing."""
        return

    async def release_tree(self) -> None:
        """Stop the UI tree's server until the next `inspect`, so that another tool can read the tree."""
        return

    def snapshot(self) -> dict[str, Any] | None:
        """The whole state as JSON data, from a phone that can be put back into it."""
        return None

    def restore(self, snapshot: dict[str, Any]) -> None:
        return
