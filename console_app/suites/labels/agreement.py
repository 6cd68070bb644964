"""Says whether an action does what a label's action did."""

from console_app.cases.transcribing import opened_by
from console_app.device.app_names import matching
from console_app.device.base import App
from console_app.device.frames import Size
from console_app.suites.labels.steps import Label
from tapdeck_agents.actions import SCALE, Action, Key, Open, Point, Type, points
from tapdeck_agents.describe import heading
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr

#: Of the screen's shorter side, each way: a little over half the smallest button that Android allows.
_REACH = 0.07


def bounds(label: Label, point: Point, size: Size) -> Box:
    """Where a finger does the same as at this point: the element there, or with none a square around it."""
    if element := label.before.tree.at(*point) if label.before.tree else None:
        return element.box
    (x, y), (across, down) = point, (_REACH * min(size) * SCALE / side for side in size)
    return Box(max(0, x - across), max(0, y - down), min(SCALE, x + across), min(SCALE, y + down))


def disagreement(label: Label, action: Action, size: Size) -> str:
    """How it differs, as a sentence; "" if it does not. `size` is the screen's."""
    right = label.action
    if action.kind != right.kind:
        return tr("Another kind of action.")
    if action.kind == "swipe":
        return "" if heading(*points(action)) == heading(*points(right)) else tr("Another direction.")
    if isinstance(action, Type) and isinstance(right, Type):
        return "" if action.text.strip() == right.text.strip() else tr("Another text.")
    if isinstance(action, Key):
        return "" if action == right else tr("Another key.")
    if isinstance(action, Open) and isinstance(right, Open):
        opened = App(opened_by(label.step) or (label.after.app if label.after else ""), right.app)
        return "" if action == right or matching([opened], action.app) else tr("Another app.")
    pairs = zip(points(action), points(right), strict=True)
    return "" if all(_reaches(label, *pair, size) for pair in pairs) else tr("Outside the target.")


def _reaches(label: Label, point: Point, right: Point, size: Size) -> bool:
    if not bounds(label, right, size).contains(*point):
        return False
    # A row's bounds also hold its own Delete button.
    tree = label.before.tree
    hit = tree.at(*point) if tree else None
    return not (tree and hit and hit.actionable and hit != tree.at(*right))
