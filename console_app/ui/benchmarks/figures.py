"""The pages of charts: one run's figures, and two runs side by side."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from console_app.suites import scores
from console_app.suites.reports import changed_words, spent
from console_app.ui.benchmarks.charts import Bar, Bars, Shares
from console_app.ui.benchmarks.names import figure_name, group_name
from console_app.ui.benchmarks.past import PastRun, started, title
from console_app.ui.look.layout import STRETCH, Item, column, row, surface
from console_app.ui.look.text import Badge, Label, heading
from tapdeck_agents.describe import short
from tapdeck_agents.language import later, tr

#: Each count with its tone, icon and name.
_OUTCOMES = {
    "passed_tasks": ("good", "check", later("Passed: {n}")),
    "failed_tasks": ("bad", "alert-circle-outline", later("Failed: {n}")),
    "assisted_tasks": ("hand", "hand-back-right-outline", later("Assisted: {n}")),
    "faults": ("edited", "lan-disconnect", later("Faults: {n}")),
    "broken_tasks": ("neutral", "file-alert-outline", later("Broken: {n}")),
    "not_run": ("neutral", "circle-outline", later("Not run: {n}")),
}


def figures_page(run: PastRun) -> QWidget:
    figures = run.figures
    if not figures["total_tasks"]:
        return _page([Label(tr("No task has ended yet."), "neutral")])
    low, high = figures["interval"]
    about = tr(
        "{passed} of {total} passed. The 95% interval is {low:.1%} to {high:.1%}.",
        passed=figures["passed_tasks"],
        total=figures["total_tasks"],
        low=low,
        high=high,
    )
    rate = Label(f"{figures['success_rate']:.1%}", size=28, bold=True)
    items: list[Item] = [row(rate, (Label(about, "neutral", wrap=True), 1), gap=16), *_outcomes(figures)]
    if stops := figures.get("risk_stops"):
        items.append(Label(tr("Of the failures, a risk rule stopped {n}.", n=stops), "edited", wrap=True))
    if used := spent(figures):
        items.append(Label(used, "neutral", size=12))
    own = _own(run.manifest.summary)
    items += own.pop("", [])
    bars = [rate_bar(tr("All tasks"), figures)]
    for name, parts in figures["groups"].items():
        bars += [rate_bar(group_name(name, value), part) for value, part in parts.items()]
    items += [8, heading(tr("Success, with 95% intervals")), Bars(bars)]
    return _page([*items, *(item for section in own.values() for item in section)])


def comparison_page(a: PastRun, b: PastRun, found: Mapping[str, Any]) -> QWidget:
    """`found` is from `scores.comparison`."""
    sides = {"A": a, "B": b}
    items: list[Item] = [
        Label(f"{side}: {title(run.manifest)} · {started(run.manifest)}", wrap=True)
        for side, run in sides.items()
    ]
    items += [8, heading(tr("Success, with 95% intervals"))]
    items += [Bars([rate_bar(side, run.figures) for side, run in sides.items()]), 8]
    if found["shared_tasks"]:
        (low, high), gap = found["interval"], found["difference"]
        words = tr(
            "Tasks scored in both: {n}. The 95% interval is {low:+.1%} to {high:+.1%}.",
            n=found["shared_tasks"],
            low=low,
            high=high,
        )
        items += [
            heading(tr("Difference")),
            Bars([Bar(tr("B less A"), gap, f"{gap:+.1%}", (low, high))], signed=True),
            Label(f"{words} {tr('That may be chance.') if low <= 0 <= high else ''}", "neutral", wrap=True),
        ]
        for name, text in (("improved", tr("Better in B")), ("regressed", tr("Worse in B"))):
            if found[name]:
                items += [
                    8,
                    heading(f"{text} · {len(found[name])}"),
                    Label(", ".join(found[name]), wrap=True),
                ]
    else:
        items.append(Label(tr("No task was scored in both."), "neutral"))
    if found["changed"]:
        items.append(Label(changed_words(found), "edited", wrap=True))
    if found["differs"]:
        items += [8, heading(tr("Settings that differ"))]
        for name, pair in found["differs"].items():
            values = " → ".join("–" if value is None else short(str(value), 40) for value in pair)
            items.append(Label(f"{name}: {values}", "neutral", size=12, wrap=True))
    return _page(items)


def _page(items: Sequence[Item]) -> QWidget:
    return surface("", column(*items, STRETCH, margins=(0, 0, 8, 0)))


def rate_bar(name: str, part: Mapping[str, Any]) -> Bar:
    value = part["success_rate"] or 0
    return Bar(name, value, f"{part['passed_tasks']}/{part['total_tasks']} · {value:.0%}", part["interval"])


def _outcomes(figures: Mapping[str, Any]) -> list[Item]:
    legend = QGridLayout()
    for number, (name, (tone, icon, words)) in enumerate(_OUTCOMES.items()):
        badge = Badge()
        legend.addLayout(row(badge, STRETCH), *divmod(number, 3))
        badge.set(tone if figures[name] else "neutral", tr(words, n=figures[name]), icon)
    counts = [("line" if n == "not_run" else tone, figures[n]) for n, (tone, _, _) in _OUTCOMES.items()]
    return [Shares(counts), legend]


def _own(summary: Mapping[str, Any]) -> dict[str, list[Item]]:
    """The benchmark's own figures, by section. The top one is named ""."""
    common = scores.summary([], 0)
    own = {name: value for name, value in summary.items() if name not in common}
    sections: dict[str, list[Item]] = {}
    for section, values in _parts(own):
        bars, rest = [], []
        for name, value in values.items():
            if isinstance(value, float) and 0 <= value <= 1:
                bars.append(Bar(figure_name(name), value, f"{value:.1%}"))
            elif isinstance(value, int | float):
                rest.append(f"{figure_name(name)}: {value:g}")
        if bars or rest:
            sections[section] = [
                8,
                heading(section or tr("The benchmark's own figures")),
                *([Bars(bars)] if bars else []),
                *([Label(" · ".join(rest), "neutral", size=12, wrap=True)] if rest else []),
            ]
    return sections


def _parts(values: Mapping[str, Any], *titles: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Such as the capabilities within the single-app tasks."""
    yield " · ".join(titles), values
    for name, inner in values.items():
        if isinstance(inner, dict):
            yield from _parts(inner, *titles, figure_name(name))
