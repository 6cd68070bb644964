"""Composes the app and the system's windows into one picture and one tree, upright or on its side."""

import time
from typing import NamedTuple
from xml.etree import ElementTree

from PIL import Image, ImageDraw

from .dumpers import as_stock, as_uiautomator2
from .identity import SYSTEM_UI
from .nodes import box_of, contains, format_box
from .system_windows import INK, Bars, Keyboard, edge_panel

DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n"
EMPTY_TREE = DECLARATION + '<hierarchy rotation="0" />'
SPLASH = "#3b5bdb"


class Field(NamedTuple):
    identity: tuple
    box: tuple
    text: str
    password: bool


def _app_windows(windows):
    """Some screens bring a status bar of their own."""
    return [window for window in windows if window.get("package") != SYSTEM_UI]


class Display:
    """On its side the phone letterboxes the app, as Android does with one that is portrait only."""

    def __init__(self, phone):
        self._phone = phone
        self._field_key = self._field = self._dismissed_for = None
        self.turn_to(0)

    def rotate(self):
        self.turn_to(1 - self.rotation)

    def turn_to(self, rotation):
        width, height = self._phone.screens.size
        self.rotation = rotation
        self.size = (height, width) if rotation % 2 else (width, height)
        self._scale = min(self.size[0] / width, self.size[1] / height)
        self._margin = [
            round((self.size[n] - side * self._scale) / 2) for n, side in enumerate((width, height))
        ]
        self.bars, self.keyboard = Bars(self.size), Keyboard(self.size)

    def to_app(self, x, y):
        return round((x - self._margin[0]) / self._scale), round((y - self._margin[1]) / self._scale)

    def _from_app(self, box):
        return tuple(round(edge * self._scale) + self._margin[n % 2] for n, edge in enumerate(box))

    def field(self):
        """The text field that has the focus, if any."""
        key = (self._phone.screens.revision(), len(self._phone.inputs), self.rotation)
        if key != self._field_key:
            self._field_key, self._field = key, self._find_field()
            if not self._field or self._field.identity != self._dismissed_for:
                self._dismissed_for = None
        return self._field

    def _find_field(self):
        for number, node in enumerate(self._app_tree().iter("node")):
            editable = node.get("class", "").endswith(("EditText", "AutoCompleteTextView"))
            editable |= getattr(self._phone.screens, "takes_text", False)
            if editable and node.get("focused") == "true":
                identity = (node.get("package"), node.get("resource-id") or number)
                return Field(identity, box_of(node), node.get("text", ""), node.get("password") == "true")
        return None

    def keyboard_shown(self):
        return bool(self._phone.habits.system_windows and self.field() and not self._dismissed_for)

    def dismiss_keyboard(self):
        self._dismissed_for = self.field().identity

    def recall_keyboard(self, x, y):
        if self._dismissed_for and (field := self.field()) and contains(field.box, x, y):
            self._dismissed_for = None

    def popup(self):
        """Whether the app's window is a menu. A dialog is nearly as wide as the screen."""
        widths = [box_of(window)[2] - box_of(window)[0] for window in _app_windows(self._app_tree())]
        return bool(widths) and widths[-1] < self._phone.screens.size[0] * self._scale * 0.7

    def revision(self):
        habits = self._phone.habits
        if habits.secure_screen:
            return self.rotation
        overlays = (habits.system_windows, self.keyboard_shown(), self._clock(), self._cursor())
        return self._phone.activities.splash or self._phone.screens.revision(), self.rotation, overlays

    def picture(self):
        habits = self._phone.habits
        picture = Image.new("RGB", self.size)
        if habits.secure_screen:
            return picture
        screens = self._phone.screens
        app = Image.new("RGB", screens.size, SPLASH) if self._phone.activities.splash else screens.picture()
        if self.rotation:
            app = app.resize([round(side * self._scale) for side in app.size], Image.Resampling.BOX)
        picture.paste(app, tuple(self._margin))
        if cursor := self._cursor():
            ImageDraw.Draw(picture).rectangle(cursor, INK)
        if self.keyboard_shown():
            self.keyboard.draw(picture)
        if habits.system_windows or habits.ticking_clock:
            self.bars.draw_status(picture, self._clock())
        if habits.system_windows:
            self.bars.draw_navigation(picture)
        return picture

    def dump(self, all_windows, *, stock=False):
        habits = self._phone.habits
        if habits.empty_trees > 0:
            habits.empty_trees -= 1
            return EMPTY_TREE
        everything = [] if self._phone.activities.splash else list(self._app_tree())
        windows = everything if habits.system_prompt else _app_windows(everything)
        status = self.bars.status_window(self._clock())
        if habits.hollow_tree:
            windows = [status]
        elif all_windows and habits.system_windows:
            # The app is neither first nor last, and the keyboard comes before what it covers.
            keyboard = [self.keyboard.window()] if self.keyboard_shown() else []
            windows = [self.bars.navigation_window(), *keyboard, *windows, status]
        elif all_windows and habits.ticking_clock:
            windows.append(status)
        elif all_windows:
            windows = everything
        if all_windows and habits.samsung:
            windows.append(edge_panel(self.size))
        windows = [as_stock(window, habits.sdk) if stock else as_uiautomator2(window) for window in windows]
        if habits.second_display and stock and habits.second_display_focused:
            windows = [as_stock(ElementTree.fromstring(habits.second_display), habits.sdk)]
        elif habits.second_display and all_windows:
            windows.insert(0, as_uiautomator2(ElementTree.fromstring(habits.second_display), 2))
        tree = ElementTree.Element("hierarchy", rotation=str(self.rotation))
        tree.extend(windows)
        return DECLARATION + ElementTree.tostring(tree, encoding="unicode")

    def nodes(self):
        """The app's, as accessibility has them."""
        return list(self._app_tree().iter("node"))

    def _app_tree(self):
        tree = ElementTree.fromstring(self._phone.screens.xml())
        if self.rotation:
            for node in tree.iter("node"):
                node.set("bounds", format_box(self._from_app(box_of(node))))
        return tree

    def _clock(self):
        return time.strftime("%H:%M:%S") if self._phone.habits.ticking_clock else "09:30"

    def _cursor(self):
        if not (self._phone.habits.blinking_cursor and time.monotonic() % 1 < 0.5 and self.field()):
            return None
        left, top, right, bottom = self.field().box
        x, inset = (left + right) // 2, (bottom - top) // 4
        return x, top + inset, x + 4, bottom - inset
