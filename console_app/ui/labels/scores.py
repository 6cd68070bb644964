"""The charts of one or two agents' agreement with past sessions."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QWidget

from console_app.ui.benchmarks.charts import Bar, Bars
from console_app.ui.benchmarks.figures import rate_bar
from console_app.ui.benchmarks.past import PastRun
from console_app.ui.look.layout import STRETCH, Item, column, surface
from console_app.ui.look.text import Label, heading
from tapdeck_agents.language import later, tr

DECIDERS = {"person": later("By a person"), "auto-run": later("By auto-run"), "replay": later("By a replay")}
_CORRECTIONS = {
    "none": later("Not corrected"),
    "edited": later("Edited"),
    "by hand": later("Done by hand"),
    "told": later("Refused or hinted"),
}
_SPLITS = {"decided by": (later("Who decided"), DECIDERS), "correction": (later("Corrections"), _CORRECTIONS)}


def scores_page(runs: Mapping[str, PastRun], compared: Mapping[str, Any] | None) -> QWidget:
    """`runs` is by side, and `compared` from `scores.comparison`."""
    if not runs:
        return surface("", column(Label(tr("Press Run to ask the models."), "neutral"), STRETCH))
    items: list[Item] = [
        heading(tr("Agreement, with 95% intervals")),
        Bars([rate_bar(side, run.figures) for side, run in runs.items()]),
    ]
    if compared and compared["shared_tasks"]:
        (low, high), gap = compared["interval"], compared["difference"]
        items.append(Bars([Bar(tr("B less A"), gap, f"{gap:+.1%}", (low, high))], signed=True))
        items += [Label(tr("That may be chance."), "neutral")] if low <= 0 <= high else []
    for group, (title, names) in _SPLITS.items():
        bars = [
            rate_bar(f"{side} · {tr(words)}", part)
            for value, words in names.items()
            for side, run in runs.items()
            if (part := run.figures["groups"].get(group, {}).get(value))
        ]
        items += [8, heading(tr(title)), Bars(bars)]
    return surface("", column(*items, STRETCH, margins=(0, 0, 8, 0)))
