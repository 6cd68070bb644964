"""Scores healing on pairs of screens: a tap on the old one, and where it belongs on the new one."""

import argparse
import json
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from PIL import Image

from console_app.screen.healing.fingerprint import capture, from_data, to_data
from console_app.screen.healing.matching import heal
from console_app.screen.hierarchy import NoTree, read_tree
from console_app.screen.ocr_tree import filled, read_words
from tapdeck_agents.actions import SCALE, on_screen
from tapdeck_agents.appearance import with_appearance
from tapdeck_agents.screen import Screen


@cache
def load(png: Path, xml: Path | None) -> Screen:
    with Image.open(png) as file:
        picture = file.convert("RGB")
    if xml is None:
        return Screen(picture, tree=read_words(picture, None))
    # The bounds are in the picture's pixels, whatever rotation the dump claims.
    text = re.sub(r'rotation="\d"', "", xml.read_text("utf-8", "replace"), count=1)
    if "</hierarchy>" not in text:
        raise NoTree(f"{xml} is not a UI tree")
    try:
        tree = read_tree(text, picture.size)
    except NoTree as error:
        if error.__cause__:
            raise
        # A sound dump with nothing in it is what a game or a web view gives.
        return Screen(picture, tree=read_words(picture, None))
    packages = Counter(e.package for e in tree.content if e.package != "android")
    app = max(packages, key=packages.__getitem__, default="")
    tree = with_appearance(tree, picture)
    return Screen(picture, app, filled(tree, read_words(picture, tree)))


def answer(row: dict, screens: Path, *, trees: bool) -> tuple[list[int] | None, str]:
    """The point and what has changed in its state, or None and the reason."""
    folder = screens / row["repo"]
    before, after = (
        load(folder / row[side]["png"], folder / row[side]["xml"] if trees else None)
        for side in ("before", "after")
    )
    x, y = (on_screen(v * SCALE / side) for v, side in zip(row["point"], before.picture.size, strict=True))
    stored = json.dumps(to_data(capture(before, (x, y))))
    healing = heal(from_data(json.loads(stored)), after)
    if healing.found is None:
        return None, healing.reason
    sides = zip(healing.found.point, after.picture.size, strict=True)
    return [min(side - 1, round(v * side / SCALE)) for v, side in sides], healing.state_change


def outcome(point: list[int] | None, expect: list[int] | None) -> str:
    if point is None:
        return "missed" if expect else "refused"
    inside = expect and expect[0] <= point[0] <= expect[2] and expect[1] <= point[1] <= expect[3]
    return "found" if inside else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, metavar="PAIRS")
    parser.add_argument("--screens", type=Path, required=True, metavar="DIR", help="holds owner/name/path")
    parser.add_argument("--no-tree", action="store_true", help="use the pictures alone")
    parser.add_argument("--explain", action="store_true", help="give the reason for each miss and wrong tap")
    options = parser.parse_args()
    try:
        lines = options.pairs.read_bytes().splitlines()
    except OSError as error:
        parser.error(str(error))
    counts: Counter[str] = Counter()
    present = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        row, point, reason, result = {}, None, "", ""
        try:
            row = dict(json.loads(line))
            point, reason = answer(row, options.screens, trees=not options.no_tree)
        except Exception as error:  # Whatever is wrong with a row spoils only that row.
            print(f"{row.get('id', f'line {number}')}: {type(error).__name__}: {error}", file=sys.stderr)
            counts["unreadable"] += 1
        print(json.dumps({"id": row.get("id"), "point": point}), flush=True)
        if "expect" in row:
            result = outcome(point, row["expect"])
            counts.update([result, "pairs"])
            counts["asks"] += bool(point and reason)
            present += bool(row["expect"])
        if options.explain and result in ("missed", "wrong"):
            print(f"{row.get('id')}: {result}: {reason}", file=sys.stderr)
    if pairs := counts["pairs"]:
        print(
            f"wrong taps {counts['wrong']} of {pairs} pairs ({counts['wrong'] / pairs:.1%}); "
            f"found {counts['found']} of {present} present ({counts['found'] / max(1, present):.1%}); "
            f"{counts['asks']} of them in another state, for a person to judge; "
            f"refused {counts['refused']} of {pairs - present} absent; {counts['unreadable']} unreadable",
            file=sys.stderr,
        )


if __name__ == "__main__":
    main()
