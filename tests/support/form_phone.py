"""The wire phone's text fields and keyboards as a Device with no adb, so that a FastClock can drive it."""

from unittest.mock import create_autospec

from console_app.device.android.keys import KEY_A, KEY_V, KEYCODES
from console_app.device.android.phone import AndroidPhone
from console_app.device.base import App, AppManager, Device, Inspection, PhoneLog
from console_app.screen.frames import StillFrame, to_pixels
from console_app.screen.hierarchy import NoTree, read_tree
from tests.support.wire_phone import WirePhone


class FormPhone(Device):
    key_interval = AndroidPhone.key_interval
    mode = "form"

    def __init__(self, screens, clock, habits=None):
        super().__init__("form", "Form phone")
        screens.now = clock.now
        self.screens, self.wire = screens, WirePhone(screens, habits)
        self.manager = create_autospec(AppManager, instance=True)
        self.manager.log_since.return_value = PhoneLog()
        for question in (self.manager.describe_phone, self.manager.version, self.manager.mark):
            question.return_value = ""
        self._dispatcher, self._drawn = self.wire.dispatcher, (None, None)

    async def frame(self, *, fresh=False):
        if (revision := self.screens.revision()) != self._drawn[0]:
            self._drawn = revision, StillFrame(self.screens.picture())
        return self._drawn[1]

    async def inspect(self):
        app = self.screens.foreground
        try:
            return Inspection(app, read_tree(self.wire.display.dump(True), self.screens.size, app=app))
        except NoTree as reason:
            return Inspection(app, no_tree=str(reason))

    async def foreground(self):
        return self.screens.foreground

    async def keyboard_shown(self):
        return self.wire.display.keyboard_shown()

    async def password_field(self):
        self.screens.revision()
        return bool(self.screens.focused and self.screens.focused.password)

    async def touch(self, phase, x, y, *, landscape):
        self._dispatcher.touch(phase, *to_pixels(x, y, self.screens.size))

    async def scroll(self, x, y, right, up):
        """The form fits the screen."""

    async def press(self, key):
        self._dispatcher.key(KEYCODES[key])

    async def select_all(self):
        self._dispatcher.key(KEY_A, ctrl=True)
        return True

    async def paste(self, text):
        if self.wire.habits.stale_clipboard:
            return False
        self.wire.clipboard = text
        self._dispatcher.key(KEY_V, ctrl=True)
        return True

    async def numeric_field(self):
        return self.screens.numeric

    async def clipboard_read(self, package, since):
        self.screens.revision()
        return self._dispatcher.clipboard_reads.get(package, -1) >= since

    async def clear_clipboard(self):
        self.wire.clipboard = ""

    async def type_keys(self, text):
        self._dispatcher.type(text)

    async def apps(self, *, refresh=False):
        return [App(*app) for app in self.screens.apps()]

    async def launch(self, package):
        self._dispatcher.launch(package)

    async def close(self):
        """It holds nothing."""
