"""The plainest screens, a flat colour with one focused field, for testing the wire phone itself."""

from xml.etree import ElementTree

from PIL import Image

from .nodes import make_node

TEAL = (20, 140, 160)


class Card:
    size = (1080, 2400)
    foreground = "test.card"

    def __init__(self):
        self.text, self.touches, self.keys = "", [], []

    def apps(self):
        return [("test.card", "Card"), ("com.android.settings", "Settings")]

    def launch(self, package):
        return package in dict(self.apps())

    def touch(self, phase, x, y):
        self.touches.append((phase, x, y))

    def scroll(self, x, y, right, up):
        """There is nothing to scroll."""

    def press(self, key):
        self.keys.append(key)

    def insert(self, text):
        self.text += text

    def picture(self):
        return Image.new("RGB", self.size, TEAL)

    def revision(self):
        return 0

    def xml(self):
        field = make_node(self.foreground, "EditText", (100, 200, 980, 320), text=self.text)
        field.set("focused", "true")
        window = make_node(self.foreground, "FrameLayout", (0, 0, *self.size), field)
        return f'<hierarchy rotation="0">{ElementTree.tostring(window, encoding="unicode")}</hierarchy>'
