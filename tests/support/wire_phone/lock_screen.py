"""What a locked phone shows in place of its apps."""

from xml.etree import ElementTree

from PIL import Image, ImageDraw

from .identity import SYSTEM_UI
from .nodes import make_node


class LockScreen:
    """It takes input and does nothing with it. The apps behind it are still installed."""

    foreground = SYSTEM_UI

    def __init__(self, behind):
        self.behind, self.size, self.apps = behind, behind.size, behind.apps
        width, height = self.size
        self._hint = (width // 4, height * 4 // 5, width * 3 // 4, height * 17 // 20)

    def launch(self, package):
        return False

    def touch(self, *_):
        pass

    scroll = press = insert = touch

    def revision(self):
        return "locked"

    def picture(self):
        picture = Image.new("RGB", self.size, "#27354a")
        ImageDraw.Draw(picture).rectangle(self._hint, "white")
        return picture

    def xml(self):
        hint = make_node(SYSTEM_UI, "TextView", self._hint, name="keyguard_hint", text="Swipe up to unlock")
        tree = ElementTree.Element("hierarchy", rotation="0")
        tree.append(make_node(SYSTEM_UI, "FrameLayout", (0, 0, *self.size), hint, name="notification_panel"))
        return ElementTree.tostring(tree, encoding="unicode")
