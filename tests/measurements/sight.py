"""Measures reading screens with no UI tree: what `tapOn` finds, what it wrongly finds, and how fast."""

import argparse
import json
import random
import re
import time
from collections import Counter
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from PIL import Image

from console_app.flows.polling import foremost
from console_app.screen import ocr
from console_app.screen.hierarchy import NoTree, read_tree
from console_app.screen.ocr_tree import read_words, words_at
from console_app.screen.patterns import escaped
from console_app.screen.selectors import is_ambiguous, select
from tapdeck_agents.appearance import with_appearance
from tapdeck_agents.read_text import legible_form


def screens(data, others):
    """Each set's name, with a picture and the tree that says what is in it."""
    files = [
        ("calendar", p, p.with_suffix(".xml"), (1080, 2400)) for p in sorted(data.glob("calendar/*.webp"))
    ]
    for row in map(json.loads, (data / "healing/pairs.jsonl").read_bytes().splitlines()):
        for side in (row["before"], row["after"]):
            files.append(("healing", *(others / row["repo"] / side[kind] for kind in ("png", "xml")), None))
    for name, png, xml, size in dict.fromkeys(files):
        picture = Image.open(png).convert("RGB")
        text = re.sub(r'rotation="\d"', "", xml.read_text("utf-8", "replace"), count=1)
        try:
            yield name, png, picture, with_appearance(read_tree(text, size or picture.size), picture)
        except NoTree:
            continue


def labels(tree):
    """The texts of up to 40 characters, with a letter, that are drawn whole and that a finger can reach."""
    for e in tree.content:
        worded = 1 < len(e.text.strip()) <= 40 and any(map(str.isalpha, e.text)) and not e.password
        clipped = any(
            h.scrollable and min(e.box.top - h.box.top, h.box.bottom - e.box.bottom) < 1
            for h in tree.ancestors(e)
        )
        if worded and not clipped and tree.appearance.get(e.index) == "drawn" and tree.cover(e) is None:
            yield e


def is_overprinted(label, picture):
    """The tool that took the calendar's pictures drew a coloured tag over the corner of most labels."""
    _, _, right, bottom = (
        round(e * side / 1000) for e, side in zip(label.box, picture.size * 2, strict=True)
    )
    corner = np.asarray(picture.crop((right - 30, bottom - 16, right - 2, bottom - 2)).convert("HSV"))
    # A label as wide as its row may end long before the tag.
    before = np.asarray(picture.crop((right - 90, bottom - 20, right - 50, bottom - 6)).convert("L"))
    return (corner[:, :, 1] > 110).mean() > 0.4 and (label.box.width < 500 or np.ptp(before) > 60)


def verdict(text, tree, words):
    repeated = sum(e.text == text for e in tree.content) > 1
    selector = {"text": escaped(text)} | ({"index": 0} if repeated else {})
    found = select(selector, words)
    point = found and not is_ambiguous(selector, words, found) and words.exposed_point(foremost(words, found))
    if not point:
        return "missed"
    same = (
        e for e in tree.elements if legible_form(text.lower()) in (legible_form(n.lower()) for n in e.names)
    )
    return (
        "found"
        if any(tree.control(e).box.contains(*point) or e.box.contains(*point) for e in same)
        else "wrong"
    )


def near_miss(text, chance):
    """The text with one digit or letter changed."""
    digits = [n for n, char in enumerate(text) if char.isdigit()]
    place = chance.choice(digits or [n for n, char in enumerate(text) if char.isalpha()])
    others = (
        "0123456789"
        if digits
        else "abcdefghjkmnopqrstuvwxyz"
        if text[place].isascii()
        else "日目己已人入未末"
    )
    return text[:place] + chance.choice(others.replace(text[place].lower(), "")) + text[place + 1 :]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--screens", type=Path, required=True, metavar="DIR", help="holds owner/name/path")
    parser.add_argument("--explain", action="store_true", help="list each label that is not found")
    options = parser.parse_args()
    if problem := ocr.problem():
        parser.error(problem)
    counts, whole, single, absent, chance = Counter(), [], [], [], random.Random(0)
    for source, png, picture, tree in screens(options.data, options.screens):
        began = time.perf_counter()
        words = read_words(picture, None)
        whole.append(time.perf_counter() - began)
        shown = {legible_form(n.lower()) for e in tree.elements for n in e.names}
        for number, label in enumerate({e.text: e for e in labels(tree)}.values()):
            result = verdict(label.text, tree, words)
            name = "overprinted" if source == "calendar" and is_overprinted(label, picture) else source
            counts.update([(name, result), (name, "all")])
            counts[name, "absent"] += (unseen := not select({"text": escaped(label.text)}, words, near=True))
            if options.explain and result != "found" and name != "overprinted":
                there = [
                    (e.text, e.confidence, bool(words.cover(e)))
                    for e in words.words
                    if label.box.contains(*e.box.centre)
                ]
                print(f"{png.stem[-30:]}: {result}{' and not near' * unseen}: {label.text!r}: {there}")
            if legible_form((other := near_miss(label.text, chance)).lower()) not in shown:
                absent.append((any(map(str.isdigit, other)), other, words))
            if number == 0:
                began = time.perf_counter()
                words_at(picture, *label.box.centre)
                single.append(time.perf_counter() - began)
    for name in ("calendar", "overprinted", "healing"):
        found, total = counts[name, "found"], counts[name, "all"]
        print(
            f"{name}: {found} of {total} labels found ({found / total:.1%}), "
            f"{counts[name, 'wrong']} wrong taps; {counts[name, 'absent']} with no near match"
        )
    for digits in (True, False):
        tried = [(text, words) for has_digit, text, words in absent if has_digit == digits]
        false = [text for text, words in tried if select({"text": escaped(text)}, words)]
        print(f"Off by a {'digit' if digits else 'letter'}: {len(false)} of {len(tried)} matched {false}")
    print(f"A whole screen: {median(whole):.2f} s. The words under a tap: {median(single):.3f} s.")
    print(f"Memory: {psutil.Process().memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
