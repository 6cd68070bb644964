"""Counts how many risky and how many harmless controls on real screens pause auto-run."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from PIL import Image

from console_app.config.files import read_text
from console_app.config.risk_rules import RiskRules
from console_app.screen.frames import StillFrame
from console_app.screen.hierarchy import SYSTEM_UI, HollowTree, read_tree
from console_app.session.observation import Observation, Settled
from console_app.session.risk.rules import assess
from tapdeck_agents.actions import SCALE, Tap, on_screen

WHITE = Settled(StillFrame(Image.new("RGB", (90, 200), "white")))


def view_of(row, path):
    """By the tree alone, and under another app's name, since everything pauses in the listed apps."""
    text = re.sub(r'rotation="\d"', "", read_text(path), count=1)
    packages = Counter(re.findall(r'package="([^"]*)"', text))
    in_front = max(packages, key=lambda name: (name != SYSTEM_UI, packages[name]), default="")
    try:
        return Observation(WHITE, "app", read_tree(text, tuple(row["size"]), app=in_front))
    except HollowTree as error:
        return Observation(WHITE, "app", None, str(error))


def judged(row, path):
    x, y = (on_screen(at * SCALE / side) for at, side in zip(row["point"], row["size"], strict=True))
    return assess(Tap(x, y), view_of(row, path), RiskRules())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("--screens", type=Path, required=True, metavar="DIR", help="holds owner/name/path")
    parser.add_argument("--explain", action="store_true", help="list each control that is judged wrongly")
    options = parser.parse_args()
    counts = Counter()
    for row in map(json.loads, options.labels.read_bytes().splitlines()):
        risk = judged(row, options.screens / row["repo"] / row["path"])
        counts.update(
            [(row["risky"], "all"), (row["risky"], risk and ("words" if risk.blind_in is None else "blind"))]
        )
        if options.explain and bool(risk) != row["risky"]:
            print(f"{row['path'][-40:]} {row['point']}: {row['what']}: {risk.reason if risk else 'missed'}")
    for risky, title in ((True, "risky"), (False, "harmless")):
        paused, total = counts[risky, "words"] + counts[risky, "blind"], counts[risky, "all"]
        print(f"{title}: {paused} of {total} pause ({paused / total:.1%}), {counts[risky, 'blind']} as blind")


if __name__ == "__main__":
    main()
