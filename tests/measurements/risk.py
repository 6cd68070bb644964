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
from tests.measurements.captures import as_xml

WHITE = Settled(StillFrame(Image.new("RGB", (90, 200), "white")))


def view_of(screen, path):
    """By the tree alone, and under another app's name, since everything pauses in the listed apps."""
    text = read_text(path)
    text = text if "<hierarchy" in text else as_xml(json.loads(text))
    text = re.sub(r'rotation="\d"', "", text, count=1)
    packages = Counter(re.findall(r'package="([^"]*)"', text))
    in_front = max(packages, key=lambda name: (name != SYSTEM_UI, packages[name]), default="")
    try:
        return Observation(WHITE, "app", read_tree(text, tuple(screen["size"]), app=in_front))
    except HollowTree as error:
        return Observation(WHITE, "app", None, str(error))


def judged(screen, path):
    """For each labelled tap: whether it is risky, its point and its label's words, and the rules' risk."""
    view = view_of(screen, path)
    for risky in (True, False):
        for tap in screen["risky" if risky else "harmless"]:
            x, y = (on_screen(at * SCALE / side) for at, side in zip(tap[:2], screen["size"], strict=True))
            yield risky, tap, assess(Tap(x, y), view, RiskRules())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("--screens", type=Path, required=True, metavar="DIR", help="holds owner/name/path")
    parser.add_argument("--explain", action="store_true", help="list each control that is judged wrongly")
    options = parser.parse_args()
    counts = Counter()
    for screen in map(json.loads, options.labels.read_bytes().splitlines()):
        if not (path := options.screens / screen["repo"] / screen["path"]).exists():
            counts["absent"] += len(screen["risky"]) + len(screen["harmless"])
            continue
        for risky, tap, risk in judged(screen, path):
            counts.update([(risky, "all"), (risky, risk and ("words" if risk.blind_in is None else "blind"))])
            if options.explain and bool(risk) != risky:
                print(f"{screen['path'][-40:]} {tap}: {risk.reason if risk else 'missed'}")
    print(f"{counts['absent']} labels were left out, because their screens are not in {options.screens}")
    for risky, title in ((True, "risky"), (False, "harmless")):
        paused, total = counts[risky, "words"] + counts[risky, "blind"], counts[risky, "all"]
        print(f"{title}: {paused} of {total} pause ({paused / total:.1%}), {counts[risky, 'blind']} as blind")


if __name__ == "__main__":
    main()
