"""Arranges the open screens into a scene: status bar, title bar, scrolling body, footer and dialog."""

from console_app.device.practice.language import IconButton, Screen, Step, Text
from console_app.device.practice.loading import look
from console_app.device.practice.state import State
from console_app.device.practice.views import (
    HEIGHT,
    SCREEN,
    STATUS_BAR,
    WIDTH,
    Gradient,
    Icon,
    Label,
    Rect,
    Scene,
    Shade,
    Shape,
    View,
)
from console_app.device.practice.widgets import GAP, Builder, text_view

_MARGIN = 44
_BACK = IconButton(id="back", icon="back", label="Back", tap=[Step(back=1)])
_LIST = "androidx.recyclerview.widget.RecyclerView"


def lay_out(state: State) -> Scene:
    """Also pulls each page's scroll position back into range, since only the layout knows the range."""
    theme = "dark" if state.dark else "light"
    palette = look("palettes")[theme] | state.app.colors.get("dark" if state.dark else "light", {})
    pages = [(Builder(state, p, state.scope(p), palette), state.app.screens[p.screen]) for p in state.pages]
    depth = max(index for index, (_, screen) in enumerate(pages) if not screen.dialog)
    page, (builder, screen) = _page(*pages[depth], inner=depth > 0), pages[-1]
    bar = _status_bar(builder)
    if not screen.dialog:
        return Scene(state.app.package, bar, page)
    shade = View(SCREEN, "FrameLayout", marks=(Shade(0.55),))
    return Scene(state.app.package, bar, _dialog(builder, screen), behind=(page, shade))


def _status_bar(builder: Builder) -> View:
    box, ink = Rect(0, 0, WIDTH, STATUS_BAR), builder.color("ink")
    clock = Label(box.middle(160, 60, left=64), ink, "9:41", 38, bold=True)
    notice = Label(box.middle(240, 60, left=690), ink, "Simulated", 34, align="right")
    battery = Icon(box.middle(64, 64, left=954), ink, "battery")
    children = text_view(clock, "clock"), text_view(notice, "notice")
    return View(box, "FrameLayout", "status_bar", marks=(battery,), children=children)


def _page(builder: Builder, screen: Screen, *, inner: bool) -> View:
    bar = Rect(0, STATUS_BAR, WIDTH, STATUS_BAR + 170)
    area = Rect(_MARGIN, bar.bottom + 8, WIDTH - _MARGIN, HEIGHT)
    header = builder.column(screen.header, area)
    top = header[-1].box.bottom + GAP if header else area.top
    footer_top = HEIGHT - 72 - _height(builder.column(screen.footer, area))
    footer = builder.column(screen.footer, area._replace(top=footer_top))
    body = _body(builder, screen, area._replace(top=top, bottom=footer_top - GAP if footer else HEIGHT))
    upper, lower = builder.color("background"), builder.color("background_bottom")
    ground = (
        Gradient(SCREEN, upper, lower) if "background_bottom" in builder.palette else Shape(SCREEN, upper)
    )
    children = (_title_bar(builder, screen, bar, inner), *header, body, *footer)
    return View(SCREEN, "FrameLayout", builder.page.screen, marks=(ground,), children=children)


def _title_bar(builder: Builder, screen: Screen, bar: Rect, inner: bool) -> View:
    back = builder.icon_button(_BACK, bar.middle(132, 132, left=24)) if inner else []
    actions: list[View] = []
    right = WIDTH - 32
    for button in filter(builder.scope.allows, reversed(screen.actions)):
        actions += builder.icon_button(button, bar.middle(132, 132, left=right - 132))
        right = actions[-1].box.left
    box = Rect(164 if inner else 60, bar.top + 36, right, bar.bottom - 36)
    label = Label(box, builder.color("ink"), builder.scope.fill(screen.title), 66, bold=True)
    title = [text_view(label, "title")] if label.text else []
    return View(bar, "android.view.ViewGroup", "toolbar", children=(*back, *title, *actions))


def _body(builder: Builder, screen: Screen, box: Rect) -> View:
    page = builder.page
    views = builder.column(screen.body, box._replace(top=box.top - page.scroll))
    reach = max(0, _height(views) + _MARGIN - box.height)
    if not 0 <= page.scroll <= reach:
        page.scroll = max(0, min(reach, page.scroll))
        return _body(builder, screen, box)
    shown = tuple(view for view in views if not view.box.cut(box).empty)
    whole = box._replace(left=0, right=WIDTH)
    return View(whole, _LIST if reach else "LinearLayout", "content", children=shown, reach=reach)


def _dialog(builder: Builder, screen: Screen) -> View:
    title = Text(text=screen.title, id="title", size=56, bold=True)

    def content(area: Rect) -> list[View]:
        views = builder.column([title, *screen.body], area)
        buttons = [(builder, widget) for widget in screen.footer if builder.scope.allows(widget)]
        return views + builder.grid(buttons, len(buttons), area._replace(top=views[-1].box.bottom + 56))

    box = SCREEN.middle(920, _height(content(SCREEN)) + 120)
    card = Shape(box, builder.color("surface"), 64)
    children = tuple(content(box.inset(52, 64, 52, 56)))
    return View(box, "FrameLayout", builder.page.screen, marks=(card,), children=children)


def _height(views: list[View]) -> int:
    return views[-1].box.bottom - views[0].box.top if views else 0
