"""Reads from a tree what bears on a control: its own words, its dialog's question, and a field's buttons."""

import re
from collections.abc import Iterator

from console_app.session.risk.words import has, id_words, is_one_of, is_readable
from tapdeck_agents.actions import Point
from tapdeck_agents.elements import Element
from tapdeck_agents.read_text import label_lines, label_pieces
from tapdeck_agents.tree import Tree

# These are shares of the screen.
_LARGEST_DIALOG = 0.8
_LARGEST_ROW = 0.15
_LARGEST_ICON = 0.03
#: A page with no more controls than this, under a question, is a dialog however it is drawn.
_MOST_ANSWERS = 4
#: A page with fewer names than this is a greeting, and has nothing to commit.
_FULL_PAGE = 10
#: More than this side by side are tabs.
_MOST_BUTTONS_ABREAST = 3
#: In characters. A longer label is a row's title with its description.
_LONGEST_COMMAND = 40
#: A longer text that holds a question mark is prose.
_LONGEST_QUESTION = 150
# These are in the 0 to 1000 space.
_CAPTION_GAP = 20
_NEAR = 250
_CORNER = 160
_TOP_BAR = 125
_FOOT, _BUTTON_WIDTH, _BUTTON_HEIGHT = 800, 220, 90
_ROW_WIDTH, _ROW_HEIGHT = 600, 260
_LISTS = ("RecyclerView", "ListView", "GridView")
_BUTTON_ID = re.compile(r"(?:btn|button)$", re.IGNORECASE)
_SLIDERS = ("SeekBar", "RatingBar", "Slider")


def pressed_at(tree: Tree, point: Point) -> list[Element]:
    """What a finger there would press, and then whatever else may take the tap."""
    if (word := tree.at(*point)) and word.by_sight:
        return [word]
    stack = tree.stack(*point)
    # Many icons that react to a tap are not marked clickable.
    icons = (e for e, cover in stack if not cover and "Image" in e.cls and e.box.share < _LARGEST_ICON)
    icon = next(icons, None)
    first = tree.at(*point) or icon
    # A list takes the taps for its rows, which are then not marked clickable.
    rows = (e for e in tree.under(*point) if e.parent is not None and _is_list(tree.elements[e.parent]))
    if (row := next(rows, None)) and first and _is_plain_row(tree, row, first):
        first = row
    if icon and first and icon is not first and not first.actionable:
        return [icon, first]
    vague = first is None or first.box.share > 2 * _LARGEST_ICON
    others = [
        e
        for e, cover in stack
        if e is not first and e.box.share < _LARGEST_ROW and cover is not None
        if cover.kind == "transparent"
        or (e.actionable and not cover.certain and (vague or cover.kind == "control"))
    ]
    return [first, *others] if first else others


def covered_at(tree: Tree, point: Point) -> list[Element]:
    """The controls there that a layer of their own window seems to hide."""
    return [
        e
        for e, cover in tree.stack(*point)
        if cover and cover.kind in ("scrim", "panel") and e.actionable and e.box.share < _LARGEST_ROW
    ]


def _is_list(element: Element) -> bool:
    return element.cls.endswith(_LISTS)


def _is_plain_row(tree: Tree, row: Element, touched: Element) -> bool:
    labels = sum(bool(e.names) for e in tree.family(row))
    return 0 < labels <= 2 and (_is_list(touched) or not touched.actionable)


def parts(tree: Tree, control: Element) -> list[Element]:
    """It and what it holds, without the buttons inside it, which a tap on it does not press."""
    family = [e for e in tree.family(control) if e.box.share]
    own = [
        e
        for e in family
        if e is control or e.checkable or tree.control(e) in (control, tree.control(control))
    ]
    return own if any(e.names for e in own) else family


def names(tree: Tree, control: Element) -> list[str]:
    """Its own words. A control with none is known by its caption, or a switch by its row."""
    if control.by_sight:
        return list(dict.fromkeys(_read_names(tree, control)))
    own = [name for e in parts(tree, control) if not e.editable for name in e.names]
    has_own_words = control.text and control.cls.endswith(("CheckBox", "CheckedTextView"))
    if (control.checkable and not has_own_words) or control.cls.endswith(_SLIDERS):
        own += tree.context(control)[:1]
    if not any(map(is_readable, own)):
        own += [e.names[0] for e in tree.content if e.names and not e.actionable and _is_caption(e, control)]
    return list(dict.fromkeys(own))


def _read_names(tree: Tree, word: Element) -> Iterator[str]:
    """A label may have been read in pieces, as "Pay" and "$5.00". A tap on a row's detail presses the row."""
    lines = label_lines(tree, word)
    yield " ".join(e.text for e in lines[lines.index(word) :])
    yield from word.names
    yield from (e.text for e in (*lines, *label_pieces(tree, word)))
    if word.box.left > _ROW_WIDTH and len(row := tree.context(word)) == 1:
        yield from (name for name in row if not is_one_of(name, "refusals"))


def ids(tree: Tree, control: Element) -> list[str]:
    """The words in its id. The ids of a row's many labels name its data, and not its job."""
    inside = parts(tree, control)
    few = sum(bool(e.names) for e in inside) <= 1
    return [words for e in (inside if few else [control]) if (words := id_words(e.id))]


def in_list(tree: Tree, element: Element) -> bool:
    return any(
        e.cls.endswith(_LISTS) or (e.scrollable and "ScrollView" not in e.cls)
        for e in tree.ancestors(element)
    )


def row_texts(tree: Tree, control: Element) -> list[str]:
    """What else is said by the item of a list that it is part of, or on its line, as in a snackbar."""
    row = next((e for e in tree.ancestors(control) if _is_item(tree, e)), None)
    if row is None or row.box.share > 2 * _LARGEST_ROW:
        return beside_texts(tree, control)
    own = {e.index for e in tree.family(control)}
    others = (e for e in tree.family(row) if e.names and e.index not in own)
    return [e.names[0] for e in others if not is_marked_button(e)]


def beside_texts(tree: Tree, control: Element) -> list[str]:
    line = (e for e in tree.content if e.names and e is not control and beside(e, control))
    said = (e for e in line if not tree.control(e).actionable or _is_prose(e))
    return [e.names[0] for e in said if e.box.share < _LARGEST_ROW and not tree.hidden_by(e)]


def _is_prose(element: Element) -> bool:
    """A message with a link in it is marked clickable, and is still no control's label."""
    return element.cls.endswith("TextView") and len(element.text) > _LONGEST_COMMAND


def _is_item(tree: Tree, element: Element) -> bool:
    holder = None if element.parent is None else tree.elements[element.parent]
    return holder is not None and (_is_list(holder) or holder.scrollable)


def is_marked_button(control: Element) -> bool:
    """By its class or its id."""
    return not control.checkable and (control.cls.endswith("Button") or bool(_BUTTON_ID.search(control.id)))


def is_button(tree: Tree, control: Element) -> bool:
    """Many are bare views, which differ from a row or a field in having one label that is in their middle."""
    if control.by_sight or is_marked_button(control):
        return True
    labels = [e for e in tree.family(control) if any(map(str.isalpha, "".join(e.names)))]
    if control.checkable or control.editable or len({e.names[0] for e in labels}) != 1:
        return False
    return control.box.height <= _BUTTON_HEIGHT * 1.5 and all(_is_centred(e, control) for e in labels)


def is_wide_button(tree: Tree, control: Element) -> bool:
    return control.actionable and control.box.width > 400 and is_button(tree, control)


def is_up_button(control: Element) -> bool:
    """Android keeps the top left corner for Up, Close or the drawer."""
    return control.box.right <= _CORNER and control.box.bottom <= _CORNER and control.box.left < _CORNER / 3


def closes_page(tree: Tree, control: Element) -> bool:
    """Whether it is a button at the foot of a full page, where Pay or Publish stands, and not a tab."""
    box, inside = control.box, [e for e in tree.family(control) if e.names]
    if control.by_sight:
        return box.centre[1] >= _FOOT and len(tree.context(control)) < 2
    if box.centre[1] < _FOOT or box.width < _BUTTON_WIDTH or box.height > _BUTTON_HEIGHT or len(inside) > 2:
        return False
    if control.checkable or not control.actionable or in_list(tree, control):
        return False
    if sum(bool(e.names) for e in tree.content) < _FULL_PAGE:
        return False
    has_button = any(e.cls.endswith(".Button") for e in tree.family(control))
    line = [e for e in tree.content if beside(e, control) and e.box.share < 0.1]
    abreast = len({e.box for e in line if e.actionable})
    if any(e.selected for e in line) or abreast > (_MOST_BUTTONS_ABREAST if has_button else 2):
        return False
    centred = all(_is_centred(e, control) for e in inside)
    return centred or has_button


def is_command(tree: Tree, control: Element) -> bool:
    """Whether it stands where commands do: a button, or the action that ends a bar or a row.

    A tab, a switch, and an item of data with its figures or its description are none.
    """
    family, box = list(tree.family(control)), control.box
    labels = {"".join(filter(str.isalnum, e.names[0])) for e in family if e.names} - {""}
    if len(labels) > 1 or any(len(label) > _LONGEST_COMMAND or re.search(r"\d", label) for label in labels):
        return False
    line = [e for e in tree.content if beside(e, control) and e.box.share < 0.1]
    if any(e.selected for e in line) or any(e.checkable for e in family):
        return False
    if sum(bool(e.names) for e in tree.content) < _FULL_PAGE // 2:
        return False
    listed = in_list(tree, control)
    icon = box.width <= _CORNER and box.height <= _BUTTON_HEIGHT and not any(e.text for e in family)
    if icon:
        return box.left > 500 or (listed and bool(labels))
    abreast = {e.box for e in line if e.actionable and abs(e.box.height - box.height) < 2}
    if not labels or len(abreast) > _MOST_BUTTONS_ABREAST:
        return False
    trailing = box.left > 600 and box.width < _NEAR
    has_button = any(e.cls.endswith(".Button") for e in family)
    answers = not listed and len(abreast) > 1 and dialog_around(tree, control) is not None
    # In a list, a button as wide as the page is a row of a form.
    return trailing or answers or (has_button and not (listed and box.right > 950))


def ends_field(tree: Tree, control: Element) -> bool:
    """Whether it is the last thing on the line of a field that is low on the screen, as in a chat."""
    fields = (
        e for e in tree.content if e.editable and not e.password and beside(e, control) and e.box.top > 400
    )
    return control.box.right > 900 and any(field.box.right <= control.box.centre[0] for field in fields)


def dialog_around(tree: Tree, control: Element) -> Element | None:
    """The dialog or the sheet that it is part of: a small window, or a card on a scrim."""
    around = list(tree.ancestors(control))
    if around and around[-1].box.share <= _LARGEST_DIALOG:
        return around[-1]
    for corner in ((20, 150), (980, 150), (500, 100), (500, 500)):
        for _, cover in tree.stack(*corner):
            if cover and cover.kind == "scrim" and cover.element in around:
                return cover.element
    return None


def questions(tree: Tree, control: Element) -> list[str]:
    """What the control would be an answer to: a dialog's words, or a question that stands over it."""
    if dialog := dialog_around(tree, control):
        return statements(tree, dialog, control)
    for holder in tree.ancestors(control):
        said = statements(tree, holder, control)
        if any(map(is_question, said)):
            if control.box.bottom <= _TOP_BAR:
                return []
            if is_prompt(tree, holder):
                return said
            asked = (e for e in tree.family(holder) if e.names and is_question(e.names[0]))
            over = (e for e in asked if not e.actionable and 0 <= control.box.top - e.box.bottom < _NEAR / 2)
            return [e.names[0] for e in over if len(e.names[0]) <= _LONGEST_QUESTION and not in_list(tree, e)]
    return []


def is_choice(tree: Tree, control: Element) -> bool:
    """Whether it is one of many options that are built alike, as in a survey or a quiz."""
    alike = (
        e
        for e in tree.content
        if (e.cls, e.actionable) == (control.cls, True) and id_words(e.id) == id_words(control.id)
        if abs(e.box.width - control.box.width) < 3 and abs(e.box.height - control.box.height) < 3
    )
    return control.box.width > _NEAR and len({e.box for e in alike}) >= _MOST_ANSWERS


def lead_in(tree: Tree, control: Element) -> list[str]:
    """The sentences that stand over a wide button, even where they can be tapped or are in a list."""
    if control.box.width < _ROW_WIDTH:
        return []
    over = (e for e in tree.content if e.text and 0 <= control.box.top - e.box.bottom < 2 * _NEAR)
    return [e.text for e in over if len(e.text) > _LONGEST_COMMAND and not (e.editable or tree.hidden_by(e))]


def titles(tree: Tree, control: Element) -> list[str]:
    """The words in the top bar, which may be part of its Back button."""
    own = {e.index for e in tree.family(control)}
    in_bar = (e for e in tree.content if e.text and e.box.bottom <= _TOP_BAR and e.box.centre[0] < 600)
    return [e.text for e in in_bar if e.index not in own and not e.editable and not tree.hidden_by(e)]


def in_share_sheet(tree: Tree, control: Element) -> bool:
    """Whether it is one of the apps or the people that Android offers to share something with."""
    title = next((e.text for e in tree.content if e.text), "")
    sheet = control.package == "com.android.intentresolver" or (
        control.package == "android" and has(title, "sharing")
    )
    return sheet and in_list(tree, control)


def is_question(text: str) -> bool:
    return bool(re.search("[?？]|[吗嗎]$|是否", text)) and not is_account_link(text)


def is_account_link(text: str) -> bool:
    """Such as "No account yet?" on a sign-in page."""
    return len(text) <= _LONGEST_COMMAND and (has(text, "no_account") or has(text, "has_account"))


def is_prompt(tree: Tree, holder: Element) -> bool:
    """Whether it has so few controls that each is an answer to what it says."""
    return (
        sum(bool(e.actionable and e.names and not tree.hidden_by(e)) for e in tree.family(holder))
        <= _MOST_ANSWERS
    )


def statements(tree: Tree, holder: Element, control: Element) -> list[str]:
    """The words in it that are no control's label and no item of a list."""
    around = {e.index for e in tree.ancestors(control)}
    own = {e.index for e in tree.family(control)}

    def is_statement(element: Element) -> bool:
        owner = tree.control(element)
        passive = not owner.actionable or owner.index in around or _is_prose(owner)
        return (
            passive
            and element.index not in own
            and not in_list(tree, element)
            and not tree.hidden_by(element)
        )

    return [e.names[0] for e in tree.family(holder) if e.names and e.box.share and is_statement(e)]


def submitters(tree: Tree, field: Element) -> Iterator[Element]:
    """The buttons that Enter in the field may stand for: those on its line, then those that end its form."""
    controls = [
        e for e in tree.content if e.actionable and e.box.share < _LARGEST_ROW and not tree.hidden_by(e)
    ]
    buttons = [e for e in controls if not (e.editable or e.checkable or e.box.encloses(field.box))]
    yield from (e for e in buttons if beside(e, field))
    below = sorted((e for e in buttons if e.box.top >= field.box.bottom - 1), key=lambda e: e.box.top)
    yield from (e for e in below if not in_list(tree, e) or e.cls.endswith("Button"))


def beside(button: Element, field: Element) -> bool:
    return button.box.top < field.box.bottom and field.box.top < button.box.bottom


def row_at(tree: Tree, point: Point) -> Element | None:
    """The row that a sideways swipe from there would slide, unless a carousel or a slider takes it first."""
    for element in tree.under(*point):
        box = element.box
        if element.cls.endswith(_SLIDERS) or "Horizontal" in element.cls or "Pager" in element.cls:
            return None
        if element.scrollable or element.cls.endswith(_LISTS) or box.height > _ROW_HEIGHT:
            return None
        if box.width >= _ROW_WIDTH and tree.label(element) and (element.actionable or in_list(tree, element)):
            return element
    return None


def _is_centred(text: Element, control: Element) -> bool:
    return abs(text.box.centre[0] - control.box.centre[0]) < control.box.width / 5


def _is_caption(text: Element, icon: Element) -> bool:
    """It lies on the icon, or is centred just below it."""
    if icon.box.share > _LARGEST_ROW or abs(text.box.centre[0] - icon.box.centre[0]) > _CAPTION_GAP:
        return icon.box.share <= _LARGEST_ROW and icon.box.encloses(text.box)
    return icon.box.top <= text.box.top <= icon.box.bottom + _CAPTION_GAP
