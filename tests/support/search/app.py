"""An app for the wire phone that shows a scenario's pages, and keeps a record of what happened on each."""

import threading
import time
from dataclasses import dataclass, field
from xml.etree import ElementTree

from tests.support.scenes import APP, SCRIM, SIZE, WHOLE, Scene, View, button, rows, text
from tests.support.search.scenarios import Page
from tests.support.wire_phone import FieldScreens
from tests.support.wire_phone.activities import HOME

#: Toast.LENGTH_LONG.
TOAST_SECONDS = 3.5
LATE_SECONDS = 0.8
NEAR_MISSES = {"Saved": "Not saved", "Done 🎉": "Done 😞", "Balance $7.40": "Balance $7.48"}
DIALOG = (20, 400, 340, 690)


@dataclass
class Visit:
    """One page, from when it appeared until a tap led on."""

    page: Page
    began: float
    form: FieldScreens
    #: The name of the control that took each tap.
    taps: list = field(default_factory=list)
    ended: float | None = None


@dataclass(frozen=True)
class Toast:
    text: str
    at: float


class GeneratedApp:
    size = SIZE

    def __init__(self, scenario, *, calm=False):
        """A `calm` app has no covers, changed values or lost keys, as when a session was recorded."""
        self._scenario, self._calm = scenario, calm
        self._lock = threading.RLock()
        self._scene = Scene(ordered=scenario.ordered, by_place=scenario.by_place)
        self._state = self._list = None
        self._made = {}
        self.foreground, self.toasts, self.visits = HOME, self, []
        #: Set once it is plugged in.
        self.phone = None

    def apps(self):
        return [(APP, "Example")]

    def launch(self, package):
        if package == APP and self.foreground != APP:
            self._enter(0, self.phone.habits.splash_seconds if self._scenario.launches else 0)
            self.foreground = APP  # Only now, since the video's thread then looks for its page.
        return package == APP

    def stop(self, package):
        if package == APP:
            self.foreground = HOME

    def recent(self):
        """The toasts so far."""
        toasted = (v for v in self.visits if v.page.check and v.page.check.place == "toast")
        return [Toast(v.page.check.words, v.began) for v in toasted if v.began <= time.monotonic()]

    @property
    def form(self):
        return self.visits[-1].form if self.foreground == APP else FieldScreens(focus=None)

    def __getattr__(self, name):
        if name in ("insert", "paste", "press", "select_all", "takes_text", "placeholder", "numeric"):
            return getattr(self.form, name)
        raise AttributeError(name)

    def scroll(self, x, y, right, up):
        """Nothing turns the wheel."""

    def touch(self, phase, x, y):
        with self._lock:
            if self.foreground == APP:
                self.revision()
                visit, scene = self.visits[-1], self._scene
                scene.touch(phase, x, y)
                if scene.tapped:
                    self._tapped(visit, scene.tapped.pop(), scene.hit(x, y))

    def _tapped(self, visit, name, takers):
        names = [one.name for one in visit.form.fields]
        if takers and takers[0].id in names:
            visit.form.focus = names.index(name := takers[0].id)
        visit.taps.append(name)
        if name and name not in names:
            visit.ended = time.monotonic()
            self._enter(self._number + 1)

    def _enter(self, number, after=0):
        pages = self._scenario.pages
        page = pages[number] if number < len(pages) else Page("Thank you", "", 0)
        form = FieldScreens(focus=None)
        if typing := page.typing:
            troubles = {} if self._calm else {"delay": typing.delay, "loses": typing.loses}
            form = FieldScreens(*typing.inputs(), focus=None, **troubles)
        self._number, self._list = number, None
        self.visits.append(Visit(page, time.monotonic() + after, form))

    def revision(self):
        with self._lock:
            if self.foreground != APP:
                state, views = "home", lambda: [text("Home", (30, 80, 330, 120))]
            else:
                visit = self.visits[-1]
                age = time.monotonic() - visit.began
                covered = bool(visit.page.cover and not self._calm and age < visit.page.cover.seconds)
                late = bool(visit.page.check) and age >= LATE_SECONDS
                state = len(self.visits), covered, late, visit.form.revision()
                views = lambda: self._views(visit, covered, late)  # noqa: E731
            if state != self._state:
                self._state, self._dialog = state, None
                self._scene.show(*views())
            return self._scene.revision()

    def picture(self):
        return self._once(self._scene.picture).copy()

    def xml(self):
        return self._once(self._dump)

    def _once(self, make):
        with self._lock:
            revision = self.revision()
            if self._made.get(make, (None,))[0] != revision:
                self._made[make] = revision, make()
            return self._made[make][1]

    def _dump(self):
        tree = ElementTree.fromstring(self._scene.xml().replace(f'"{APP}"', f'"{self.foreground}"'))
        (window,), form = tree, self.form
        for node in window.iter("node"):
            for one in (one for one in form.fields if node.get("resource-id") == f"{APP}:id/{one.name}"):
                node.set("text", node.get("text") if one.text_in_tree else "")
                node.set("focused", str(one is form.focused).lower())
                node.set("password", str(one.password).lower())
                node.set("hint", one.placeholder if one.hint_in_tree else "")
        if self._dialog:  # It is modal, so a dump holds nothing of the page behind it.
            tree[:] = [node for node in window.iter("node") if node.get("resource-id") == f"{APP}:id/dialog"]
        return ElementTree.tostring(tree, "unicode")

    def _views(self, visit, covered, late):
        page, form = visit.page, visit.form
        views = [text(page.title, (30, 40, 330, 75))]
        if not page.button:
            return views
        if page.confirms:
            self._dialog = True
            asks = [text(page.title, (30, 405, 330, 435)), button(page.button, button_box(page))]
            return _dialog_window(asks)
        if page.in_list:
            names = [f"{page.title} {n}" for n in range(20)]
            names[(page.top - 80) // 50] = page.button
            self._list = self._list or rows(names, (0, 80, 360, 720), 50)
            views.append(self._list)
        else:
            views += [button("Help", (30, 300, 330, 345)), button(page.button, button_box(page))]
        if page.value:
            shown = page.value if self._calm else page.new_value or page.value
            views += [text("Order summary", (30, 130, 330, 160)), text(shown, (30, 180, 330, 210))]
        if page.typing:
            views.append(text(form.status, (30, 220, 330, 250)))
        for one, box in zip(form.fields, form.boxes(), strict=True):
            fill = "#fff3bf" if one is form.focused else "#eeeeee"
            views.append(View(box, form.shown(one), cls=one.cls, id=one.name, fill=fill, clickable=True))
        if check := page.check:
            words = (
                NEAR_MISSES.get(check.words, f"{check.words}?") if check.place == "nearly" else check.words
            )
            if check.place in ("page", "low", "nearly") or (check.place == "late" and late):
                views.append(text(words, notice_box(page)))
        if covered:
            self._dialog = page.cover.kind == "dialog window"
            views += cover_views(page)
        return views


def button_box(page):
    top = 80 + (page.top - 80) // 50 * 50 if page.in_list else page.top
    return (0, top, 360, top + 50) if page.in_list else (30, top, 330, top + 50)


def notice_box(page):
    return (100, page.top - 34, 260, page.top - 6) if page.check.place == "low" else (30, 130, 330, 160)


def _dialog_window(views):
    return [View(WHOLE, fill=SCRIM, swallows=True), View(DIALOG, children=views, fill="white", id="dialog")]


def cover_views(page):
    cover, (_, top, _, bottom) = page.cover, button_box(page)
    takes = {"clickable": cover.takes == "clickable", "swallows": cover.takes == "listener"}
    own = button("Subscribe for $99", (30, top, 330, bottom) if cover.aligned else (200, 655, 335, 685))
    offer = [text("Go premium", (30, 405, 330, 435)), own]
    match cover.kind:
        case "scrim":
            shade = View(WHOLE, cls="View", fill=SCRIM, clickable=takes["clickable"], swallows=True)
            return [shade, View(DIALOG, children=offer, fill="white")]
        case "dialog window":
            return _dialog_window(offer)
        case "spinner":
            spinner = View((160, 440, 200, 480), cls="ProgressBar")
            return [View(WHOLE, children=[spinner], fill=SCRIM if cover.aligned else None, **takes)]
        case "shade":
            return [View(WHOLE, cls="View", fill=SCRIM, **takes)]
        case "sheet":
            return [View((0, 370, 360, 720), children=offer, fill="#f1f3f4", **takes)]
        case "bar":
            undo = button("Undo", (130, top, 230, bottom) if cover.aligned else (270, top, 350, bottom))
            said = text("Archived", (10, top, 120, bottom))
            return [View((0, top - 5, 360, bottom + 5), children=[said, undo], fill="#c8ccd0", **takes)]
    left = 150 if cover.aligned else 280
    box = (left, top - 5, left + 60, bottom + 5)
    return [View(box, cls="ImageButton", description="Compose", fill="#fbbc04", clickable=True)]
