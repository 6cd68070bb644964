"""Charts of one run's figures, and of two runs side by side. Every value is also written out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QWidget

from console_app.benchmarks import scores
from console_app.benchmarks.comparison import left_out_words, verdict_words
from console_app.benchmarks.reports import spent
from console_app.benchmarks.results import Manifest
from console_app.session.runtime.switches import departures
from console_app.ui.benchmarks.past_runs import PastRun, started, title
from console_app.ui.widgets.layout import STRETCH, LayoutItem, column, row, surface
from console_app.ui.widgets.text import Badge, Label, heading
from console_app.ui.widgets.theme import colour, font
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.tree_use import TREE_USES

_FIGURES = {
    "sr": tr_noop("Success rate"),
    "cr": tr_noop("Completion rate"),
    "case_accuracy": tr_noop("Case accuracy"),
    "step_accuracy": tr_noop("Step accuracy"),
    "total_cases": tr_noop("Cases in all"),
    "passed_cases": tr_noop("Cases passed"),
    "total_steps": tr_noop("Steps in all"),
    "passed_steps": tr_noop("Steps passed"),
    "verifier_errors": tr_noop("Verifiers that raised an error"),
    "mean_reward": tr_noop("Mean reward"),
    "rewarded_unfinished": tr_noop("Rewarded, but not finished"),
    "no_point": tr_noop("Answers with no tap"),
    "capabilities": tr_noop("Capabilities"),
    "single_app": tr_noop("In one app"),
    "cross_app": tr_noop("Across apps"),
    # ColorBench's capabilities.
    "copy": tr_noop("Copying"),
    "filter": tr_noop("Filtering"),
    "find": tr_noop("Finding"),
    "follow": tr_noop("Following"),
    "like": tr_noop("Liking"),
    "location": tr_noop("Locating"),
    "memory": tr_noop("Remembering"),
    "navigation": tr_noop("Navigating"),
    "others": tr_noop("Other capabilities"),
    "pay": tr_noop("Paying"),
    "save": tr_noop("Saving"),
    "search": tr_noop("Searching"),
    "send": tr_noop("Sending"),
    "set": tr_noop("Setting up"),
    "share": tr_noop("Sharing"),
}
_GROUPS = {
    "app": tr_noop("App: {name}"),
    "difficulty": tr_noop("Difficulty: {name}"),
    "group": tr_noop("Group: {name}"),
    "kind": tr_noop("Kind: {name}"),
    "source": tr_noop("Source: {name}"),
}
_PARTS = {
    ("apps", "single"): tr_noop("Single-app tasks"),
    ("apps", "cross"): tr_noop("Cross-app tasks"),
    ("reasoning", "yes"): tr_noop("Reasoning tasks"),
    ("reasoning", "no"): tr_noop("Tasks with no reasoning"),
    ("type", "state"): tr_noop("State tasks"),
    ("type", "answer"): tr_noop("Answer tasks"),
    ("type", "hybrid"): tr_noop("Hybrid tasks"),
}


def figure_name(name: str) -> str:
    return tr(_FIGURES[name]) if name in _FIGURES else name.replace("_", " ")


def group_name(name: str, value: str) -> str:
    if (name, value) in _PARTS:
        return tr(_PARTS[name, value])
    if name == "file and kind":
        return value
    return tr(_GROUPS[name], name=value) if name in _GROUPS else f"{name}: {value}"


_ROW, _BAR, _VALUE, _AXIS = 26, 10, 124, 18
_ROOM_FOR_TICKS = 100
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Bar(NamedTuple):
    """One bar of a chart."""

    name: str
    value: float
    words: str
    interval: Sequence[float] | None = None


class Bars(QWidget):
    """Rates from 0 to 100%, each with its interval as a whisker. `signed` is for differences."""

    def __init__(self, bars: Sequence[Bar], *, signed: bool = False) -> None:
        super().__init__()
        self.bars = bars
        self._low = -1 if signed else 0
        self.setFixedHeight(_ROW * len(bars) + _AXIS)
        self.setAccessibleName("; ".join(f"{bar.name}: {bar.words}" for bar in bars))

    def paintEvent(self, event: QPaintEvent) -> None:
        widest = max((QFontMetrics(font()).horizontalAdvance(bar.words) + 10 for bar in self.bars), default=0)
        right = min(_VALUE, max(widest, self.width() // 4))
        needed = max((QFontMetrics(font()).horizontalAdvance(bar.name) + 14 for bar in self.bars), default=0)
        left = min(170, max(self.width() * 3 // 10, min(needed, self.width() // 2)))
        width, bottom = self.width() - left - right, _ROW * len(self.bars)

        def x(value: float) -> float:
            return left + width * (max(self._low, min(1, value)) - self._low) / (1 - self._low)

        with QPainter(self) as painter:
            painter.setFont(font(11))
            for tick in (self._low, (self._low + 1) / 2, 1):
                painter.setPen(colour("strong_line" if tick == 0 else "line"))
                painter.drawLine(QLineF(x(tick), 0, x(tick), bottom))
                painter.setPen(colour("neutral"))
                place = QRectF(x(tick) - 30, bottom, 60, _AXIS)
                if tick == 0 or width >= _ROOM_FOR_TICKS:
                    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, f"{tick:.0%}")
            painter.setFont(font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, bar in enumerate(self.bars):
                top, middle = number * _ROW, (number + 0.5) * _ROW
                painter.setPen(colour("text"))
                name = painter.fontMetrics().elidedText(bar.name, Qt.TextElideMode.ElideRight, left - 12)
                painter.drawText(QRectF(0, top, left, _ROW), _MIDDLE, name)
                place = QRectF(left + width, top, right, _ROW)
                painter.drawText(place, _MIDDLE | Qt.AlignmentFlag.AlignRight, bar.words)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour("bad" if bar.value < 0 else "accent"))
                body = QRectF(x(0), middle - _BAR / 2, x(bar.value) - x(0), _BAR)
                painter.drawRoundedRect(body.normalized(), 2, 2)
                if bar.interval:
                    low, high = map(x, bar.interval)
                    painter.setPen(QPen(colour("text"), 1.5))
                    painter.drawLine(QLineF(low, middle, high, middle))
                    for end in (low, high):
                        painter.drawLine(QLineF(end, middle - 4, end, middle + 4))


class Shares(QWidget):
    """One bar, split among counts. Each has a colour's token."""

    def __init__(self, counts: Sequence[tuple[str, int]]) -> None:
        super().__init__()
        self._counts = [(token, count) for token, count in counts if count > 0]
        self.setFixedHeight(_BAR)

    def paintEvent(self, event: QPaintEvent) -> None:
        total, x = sum(count for _, count in self._counts), 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for token, count in self._counts:
                width = (self.width() + 2) * count / total
                painter.setBrush(colour(token))
                painter.drawRoundedRect(QRectF(x, 0, max(1, width - 2), _BAR), 2, 2)
                x += width


#: Each count with its tone, icon and name.
_OUTCOMES = {
    "passed_tasks": ("good", "check", tr_noop("Passed: {n}")),
    "failed_tasks": ("bad", "alert-circle-outline", tr_noop("Failed: {n}")),
    "assisted_tasks": ("hand", "hand-back-right-outline", tr_noop("Assisted: {n}")),
    "faults": ("edited", "lan-disconnect", tr_noop("Faults: {n}")),
    "broken_tasks": ("neutral", "file-alert-outline", tr_noop("Broken: {n}")),
    "not_run": ("neutral", "circle-outline", tr_noop("Not run: {n}")),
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
    items: list[LayoutItem] = [
        row(rate, (Label(about, "neutral", wrap=True), 1), gap=16),
        *_outcomes(figures),
    ]
    if stops := figures.get("risk_stops"):
        items.append(Label(tr("Of the failures, a risk rule stopped {n}.", n=stops), "edited", wrap=True))
    if refusals := figures.get("refusals"):
        items.append(Label(tr("Of the faults, the endpoint refused {n}.", n=refusals), "edited", wrap=True))
    if used := spent(figures):
        items.append(Label(used, "neutral", size=12))
    if seen := _seen(run.manifest):
        items.append(Label(seen, "neutral", size=12, wrap=True))
    items += [Label(warning, "edited", wrap=True) for warning in departures(run.manifest.sent)]
    own = _own(run.manifest.summary)
    items += own.pop("", [])
    bars = [rate_bar(tr("All tasks"), figures)]
    for name, parts in figures["groups"].items():
        bars += [rate_bar(group_name(name, value), part) for value, part in parts.items()]
    items += [8, heading(tr("Success, with 95% intervals")), Bars(bars)]
    return _page([*items, *(item for section in own.values() for item in section)])


def _seen(run: Manifest) -> str:
    """What a model was shown. Nothing for another agent."""
    use = dict(scores.flat(run.setup)).get("agent.tree")
    if not isinstance(use, str) or use not in TREE_USES:
        return ""
    words = [tr(TREE_USES[use])]
    if read := run.sent.get("requests_with_ocr"):
        words.append(tr("Requests with words read from the picture: {n}", n=read))
    return " · ".join(words)


def comparison_page(found: Mapping[str, Any], runs: Sequence[PastRun] = ()) -> QWidget:
    """`found` is from `comparison`. Without the `runs`, its sides are another tool's."""
    names = [f"{title(run.manifest)} · {started(run.manifest)}" for run in runs] or found["names"]
    figures = [run.figures for run in runs] or [found["a"], found["b"]]
    items: list[LayoutItem] = [
        Label(f"{side}: {name}", wrap=True) for side, name in zip("AB", names, strict=True)
    ]
    items += [8, heading(tr("Success, with 95% intervals")), Bars(list(map(rate_bar, "AB", figures))), 8]
    if found["shared_tasks"]:
        gap = found["difference"]
        bar = Bar(tr("B less A"), gap, f"{gap:+.1%}", found["interval"])
        items += [heading(tr("Difference")), Bars([bar], signed=True)]
    items += [Label(sentence, "neutral", wrap=True) for sentence in verdict_words(found)]
    for name, text in (("improved", tr("Better in B")), ("regressed", tr("Worse in B"))):
        if found[name]:
            items += [8, heading(f"{text} · {len(found[name])}"), Label(", ".join(found[name]), wrap=True)]
    items += [Label(sentence, "edited", wrap=True) for sentence in left_out_words(found)]
    if found["differs"]:
        items += [8, heading(tr("Settings that differ"))]
        for name, pair in found["differs"].items():
            values = " → ".join("–" if value is None else short(str(value), 40) for value in pair)
            items.append(Label(f"{name}: {values}", "neutral", size=12, wrap=True))
    return _page(items)


def _page(items: Sequence[LayoutItem]) -> QWidget:
    return surface("", column(*items, STRETCH, margins=(0, 0, 8, 0)))


def rate_bar(name: str, part: Mapping[str, Any]) -> Bar:
    value = part["success_rate"] or 0
    return Bar(name, value, f"{part['passed_tasks']}/{part['total_tasks']} · {value:.0%}", part["interval"])


def _outcomes(figures: Mapping[str, Any]) -> list[LayoutItem]:
    legend = QGridLayout()
    for number, (name, (tone, icon, words)) in enumerate(_OUTCOMES.items()):
        badge = Badge()
        legend.addLayout(row(badge, STRETCH), *divmod(number, 3))
        badge.set(tone if figures[name] else "neutral", tr(words, n=figures[name]), icon)
    counts = [("line" if n == "not_run" else tone, figures[n]) for n, (tone, _, _) in _OUTCOMES.items()]
    return [Shares(counts), legend]


def _own(summary: Mapping[str, Any]) -> dict[str, list[LayoutItem]]:
    """The benchmark's own figures, by section. The top one is named ""."""
    common = scores.summary([], 0)
    own = {name: value for name, value in summary.items() if name not in common}
    sections: dict[str, list[LayoutItem]] = {}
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
