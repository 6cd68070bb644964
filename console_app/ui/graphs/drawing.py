"""The graph, drawn with thumbnails. It can be zoomed and moved, and its screens chosen."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from console_app.suites.mapping.atlas import Task
from console_app.ui.benchmarks.names import figure_name
from console_app.ui.graphs.items import CAPTION, PICTURE, LinkItem, ScreenItem
from console_app.ui.graphs.names import screen_name
from console_app.ui.graphs.placing import places
from console_app.ui.look.text import tooltip
from console_app.ui.look.theme import colour
from console_app.ui.state.graphs import Shown
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.language import tr

_BETWEEN_LEVELS = 64
_BETWEEN_LANES = 16
_SCALES = (0.02, 2.5)
#: A large graph opens at its first screen, at a size that can be read.
_READABLE = 0.15


class Drawing(QGraphicsView):
    chosen_changed = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._scene = QGraphicsScene(self)
        self._shown: Shown | None = None
        self._thumbnails: dict[Path, QImage | None] = {}
        self._wanted: list[str] = []
        self._loading: asyncio.Task[None] | None = None
        self.screens: dict[str, ScreenItem] = {}
        self.setScene(self._scene)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr("The screen graph"))
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self._scene.selectionChanged.connect(self.chosen_changed)
        self._scene.selectionChanged.connect(self.viewport().update)

    @property
    def chosen(self) -> list[str]:
        """In the graph's order."""
        return [name for name, item in self.screens.items() if item.isSelected()]

    def choose(self, names: Sequence[str]) -> None:
        self._scene.blockSignals(True)
        self._scene.clearSelection()
        for item in filter(None, map(self.screens.get, reversed(names))):
            item.setSelected(True)
            self.ensureVisible(item)
        self._scene.blockSignals(False)
        self.viewport().update()
        self.chosen_changed.emit()

    def show_graph(self, shown: Shown) -> None:
        old, self._shown, kept = self._shown, shown, self.chosen
        same = old is not None and old.folder.path == shown.folder.path
        if not (same and old and old.links == shown.links and list(old.links) == list(shown.links)):
            self._lay_out(shown)
        if not (same and old and len(old.atlas.shots) == len(shown.atlas.shots)):
            self.fit(least=_READABLE)
        self.choose(list(map(shown.atlas.screen_of, kept)) if same else [])

    def show_badges(self, task: Task | None) -> None:
        if (shown := self._shown) is None:
            return
        atlas, screens = shown.atlas, shown.atlas.screens
        doubtful, lost = {n for pair in shown.found["doubts"] for n in pair}, set(shown.found["unreachable"])
        for name, item in self.screens.items():
            count = len(screens[name])
            badges = (
                (name == shown.found["root"], "home-outline", "hand", tr("First")),
                (count > 1, "image-multiple-outline", "neutral", tr("{n} pictures", n=count)),
                (name in doubtful, "help-circle-outline", "edited", tr("In doubt")),
                (name in lost, "link-off", "bad", tr("No way in")),
            )
            item.badges = [badge[1:] for badge in badges if badge[0]]
        for number, milestone in enumerate(task.milestone if task else [], 1):
            for item in filter(None, map(self.screens.get, set(map(atlas.screen_of, milestone.page_node)))):
                item.badges.append(("flag", "good", f"{number} {figure_name(milestone.ability)}"))
        self.viewport().update()

    def fit(self, least: float = _SCALES[0]) -> None:
        scale = self._scale_for(self._scene.sceneRect())
        self.setTransform(QTransform.fromScale(*(min(1, max(least, scale)),) * 2))
        if scale < least:
            self.centerOn(next(iter(self.screens.values())))

    def zoom(self, factor: float, around: QPoint | None = None) -> None:
        """By default around the middle, to which a chosen screen is brought."""
        now, middle = self.transform().m11(), self.viewport().rect().center()
        scale, still = max(_SCALES[0], min(_SCALES[1], now * factor)), self.mapToScene(around or middle)
        self.scale(scale / now, scale / now)
        if around is None and self.chosen:
            still = self.screens[self.chosen[0]].sceneBoundingRect().center()
        self.centerOn(still + QPointF(middle - (around or middle)) / scale)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), event.position().toPoint())

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        painter.fillRect(rect, colour("stage"))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        self.viewport().update()

    def _lay_out(self, shown: Shown) -> None:
        placed = places(shown.links)
        levels = 1 + max(place.level for place in placed.values())
        lanes = 1 + max(place.lane for place in placed.values())
        width, height = PICTURE.width(), PICTURE.height() + CAPTION
        # Whichever way round gives the larger thumbnails.
        across = QRectF(0, 0, levels * (width + _BETWEEN_LEVELS), lanes * (height + _BETWEEN_LANES))
        down = QRectF(0, 0, lanes * (width + _BETWEEN_LANES), levels * (height + _BETWEEN_LEVELS))
        downward = self._scale_for(down) > self._scale_for(across)
        # Width that is to spare goes between the screens, for their captions.
        area, columns = (down, lanes) if downward else (across, levels)
        area.setWidth(
            min(3 * width * columns, max(area.width(), area.height() * self.width() / self.height() * 0.95))
        )
        self._scene.blockSignals(True)
        self.screens, self._wanted = {}, []
        self._thumbnails = {path: picture for path, picture in self._thumbnails.items() if picture}
        self._scene.clear()
        self._scene.blockSignals(False)
        for name, (level, lane, _) in placed.items():
            item = self.screens[name] = ScreenItem(
                name, screen_name(shown.atlas, name), area.width() / columns - 8, self._thumbnail
            )
            item.setToolTip(tooltip(name))
            if downward:
                item.setPos(down.width() * lane / lanes, down.height() * level / levels)
            else:
                item.setPos(across.width() * level / levels, across.height() * lane / lanes)
            self._scene.addItem(item)
        for name, targets in shown.links.items():
            for target in targets:
                onward = placed[target].parent == name
                self._scene.addItem(
                    LinkItem(self.screens[name], self.screens[target], onward=onward, downward=downward)
                )
        self._scene.setSceneRect(self._scene.itemsBoundingRect().adjusted(-16, -16, 16, 16))

    def _scale_for(self, rect: QRectF) -> float:
        return min((self.width() - 4) / rect.width(), (self.height() - 4) / rect.height())

    def _thumbnail(self, name: str) -> QImage | None:
        assert self._shown
        path = self._shown.folder.pictures / name
        if path not in self._thumbnails:
            self._thumbnails[path] = None
            self._wanted.append(name)
            if self._loading is None or self._loading.done():
                self._loading = self._tasks.start(self._load())
        return self._thumbnails[path]

    async def _load(self) -> None:
        """The last asked for comes first, since it is the likeliest to be in sight."""
        while self._wanted and self._shown:
            path = self._shown.folder.pictures / (name := self._wanted.pop())
            self._thumbnails[path] = await asyncio.to_thread(_small, path)
            if name in self.screens:
                self.screens[name].update()


def _small(path: Path) -> QImage | None:
    picture = QImageReader(str(path)).read()
    size = (PICTURE.size() * 1.5).toSize()
    return (
        None
        if picture.isNull()
        else picture.scaled(
            size, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    )
