"""A ring of full-size pages, each with a button to the next: the calendar's screens, or drawn lists."""

import random
from functools import lru_cache
from xml.etree import ElementTree

from PIL import Image, ImageDraw, ImageFont

from tests.support.shared import DATA
from tests.support.wire_phone.nodes import make_node

SIZE = (1080, 2400)
APP = "com.google.android.calendar"
#: The help article is a WebView with no tree. Whichever run met it would also be timing the OCR engine.
CALENDAR = sorted(path for path in (DATA / "calendar").glob("*.webp") if path.stem != "help_article")
#: More than the log remembers, so that every step pays for encoding its picture.
COUNT = len(CALENDAR) or 80
KIND = "calendar screens" if CALENDAR else "drawn lists"


def label(page):
    return f"Next {page % COUNT}"


def button(page):
    top = 400 + 150 * (page % COUNT % 5)
    return 340, top, 740, top + 130


@lru_cache(maxsize=4)
def picture(page):
    if CALENDAR:
        with Image.open(CALENDAR[page % COUNT]) as file:
            made = file.convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)
    else:
        made = Image.new("RGB", SIZE, "white")
        for box, text in _rows(page):
            ImageDraw.Draw(made).text(box[:2], text, "black", ImageFont.load_default(44))
    draw, box = ImageDraw.Draw(made), button(page)
    draw.rounded_rectangle(box, 24, "navy")
    draw.text((box[0] + 90, box[1] + 30), label(page), "white", ImageFont.load_default(56))
    return made


@lru_cache(maxsize=4)
def xml(page):
    if CALENDAR:
        tree = ElementTree.parse(CALENDAR[page % COUNT].with_suffix(".xml")).getroot()
    else:
        tree = ElementTree.Element("hierarchy", rotation="0")
        rows = [make_node(APP, "TextView", box, text=text) for box, text in _rows(page)]
        tree.append(make_node(APP, "FrameLayout", (0, 0, *SIZE), *rows))
    own = make_node(APP, "Button", button(page), text=label(page), clickable=True)
    tree.append(make_node(APP, "FrameLayout", button(page), own))
    return ElementTree.tostring(tree, encoding="unicode")


def _rows(page):
    chance = random.Random(page % COUNT)
    for top in range(150, SIZE[1] - 150, 110):
        words = ("".join(chance.choices("etaoinshrdlu", k=chance.randint(3, 8))) for _ in range(5))
        yield (60, top, 1020, top + 90), " ".join(words)
