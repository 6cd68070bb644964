"""A small screen with a focused field, and a button that counts its taps."""

from xml.etree import ElementTree

from PIL import Image, ImageDraw

from .card import Card
from .nodes import contains, make_node

BUTTON = (20, 200, 160, 260)


class Counter(Card):
    size = (180, 400)

    def __init__(self):
        super().__init__()
        self.count = 0

    def touch(self, phase, x, y):
        self.count += phase == "up" and contains(BUTTON, x, y)

    def revision(self):
        return self.count, self.text

    def picture(self):
        picture = Image.new("RGB", self.size, "white")
        pen = ImageDraw.Draw(picture)
        for text, top in ((self.text[-9:], 40), (f"Count {self.count}", 120), ("Add", 200)):
            pen.text((24, top), text, "black", font_size=24)
        return picture

    def xml(self):
        field = make_node(self.foreground, "EditText", (20, 40, 160, 100), text=self.text)
        field.set("focused", "true")
        count = make_node(self.foreground, "TextView", (20, 120, 160, 180), text=f"Count {self.count}")
        button = make_node(self.foreground, "Button", BUTTON, text="Add", clickable=True)
        window = make_node(self.foreground, "FrameLayout", (0, 0, *self.size), field, count, button)
        return f'<hierarchy rotation="0">{ElementTree.tostring(window, encoding="unicode")}</hierarchy>'
