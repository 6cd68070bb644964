"""A screen graph, and where ColorBench's rules let an action lead from each of its screens."""

import math
import re
from dataclasses import dataclass, field

from console_app.device.frames import Size, to_pixels
from tapdeck_agents.actions import Action, Key, LongPress, Open, Tap, Type, Wait, points
from tapdeck_agents.describe import heading

#: ColorBench's own home screen. Only there do the fixed icon boxes apply.
COLORBENCH_ROOT = "update_by_hand_Screenshot_2025-09-08-12-52-48-00_b783bf344239542886fee7b48fa4b892.jpg"
_ICONS = {
    "微信": (78, 191, 248, 421), "QQ": (327, 193, 499, 426), "淘宝": (576, 472, 755, 705),
    "哔哩哔哩": (329, 474, 501, 707), "抖音": (78, 479, 250, 702), "京东": (834, 479, 1004, 707),
    "美团": (78, 756, 250, 988), "小红书": (585, 758, 750, 981), "百度": (834, 758, 1004, 988),
    "高德地图": (329, 1042, 501, 1273), "拼多多": (332, 1328, 490, 1558), "携程旅行": (80, 1323, 250, 1553),
    "大众点评": (834, 1326, 1004, 1556),
}  # fmt: skip
_ALIASES = {
    "bilibili": "哔哩哔哩", "高德": "高德地图", "WPS": "WPS Office", "58": "58同城", "去哪儿": "去哪儿旅行",
    "携程": "携程旅行", "红果": "红果免费短剧", "红果短剧": "红果免费短剧", "小布": "小布助手",
    "百度浏览器": "百度", "JD": "京东",
}  # fmt: skip
NOMINAL = (1080, 2374)
#: Pixels around the point of a press that has no box.
_NEAR = 151.2
_SEPARATORS = re.compile('[，。/:*?"“”<>|]')

PixelBox = tuple[int, int, int, int]


@dataclass(frozen=True)
class Edge:
    target: str
    kind: str
    box: PixelBox | None = None
    point: tuple[float, float] | None = None
    #: The text, the direction or the app.
    word: str = ""


@dataclass
class Graph:
    root: str
    #: Every node, in the file's order.
    edges: dict[str, list[Edge]]
    #: The screens that each app may open on.
    apps: dict[str, list[str]] = field(default_factory=dict)

    def size_of(self, node: str) -> Size:
        """For a node whose picture is not at hand. Some are long screenshots, as their boxes show."""
        boxes = [edge.box for edge in self.edges[node] if edge.box]
        return max([NOMINAL[0], *(b[0] + 2 for b in boxes)]), max([NOMINAL[1], *(b[1] + 50 for b in boxes)])

    def targets(self, node: str, action: Action, size: Size) -> list[str]:
        """One of them is picked at random. None ends the task. Back is the walk's own business."""
        if action == Key("home"):
            return [self.root]
        pixel = to_pixels(*points(action)[0], size) if points(action) else (0, 0)
        if node == COLORBENCH_ROOT and isinstance(action, Tap):
            action = next((Open(app) for app, box in _ICONS.items() if _within(pixel, box)), action)
        if isinstance(action, Open):
            return self.apps.get(_ALIASES.get(action.app, action.app)) or self.apps.get(action.app, [])
        edges = self.edges[node]
        fitting = [e for e in edges if _fits(e, action, pixel, size)] or [
            e for e in edges if e.kind == "wait"
        ]
        return list(dict.fromkeys(edge.target for edge in fitting)) or [node]


def _fits(edge: Edge, action: Action, pixel: tuple[int, int], size: Size) -> bool:
    if isinstance(action, Tap | LongPress):
        if edge.kind != ("click" if isinstance(action, Tap) else "long_press"):
            return False
        return (
            _within(pixel, edge.box)
            if edge.box
            else bool(edge.point and math.dist(pixel, edge.point) < _NEAR)
        )
    if isinstance(action, Type):
        return edge.kind == "type" and _same_text(edge.word, action.text)
    if action.kind == "swipe":
        way = heading(*(to_pixels(x, y, size) for x, y in points(action)))  # As its edge was named.
        return edge.kind == "swipe" and edge.word == way
    return isinstance(action, Wait) and edge.kind == "wait"


def _within(pixel: tuple[int, int], box: PixelBox) -> bool:
    return box[0] <= pixel[0] <= box[2] and box[1] <= pixel[1] <= box[3]


def _same_text(wanted: str, typed: str) -> bool:
    """As lenient as the benchmark: any part of the wanted text will do."""
    wanted, plain = (_SEPARATORS.sub(",", text.lower().replace(" ", "")) for text in (wanted, typed))
    return (
        all(piece in typed for piece in wanted.split(","))
        or all(piece in wanted for piece in plain.split(","))
        or wanted in typed.lower()
        or typed.lower() in wanted
    )
