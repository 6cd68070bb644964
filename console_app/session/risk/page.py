"""Judges a control by its page, which can make a plain word risky, or a risky one harmless."""

import re
from collections.abc import Iterator

from console_app.config.risk_rules import OWN_KIND
from console_app.screen.content import unreadable_views
from console_app.session.risk import controls
from console_app.session.risk.words import (
    ACCESS,
    PAYMENT,
    SENDING,
    Words,
    has,
    has_money,
    is_one_of,
    is_readable,
    leads,
    without,
)
from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

#: On a full page, a longer text is content that happens to hold a risky word.
_LONGEST_HEADING = 60
_LONGEST_OPENING = 16
#: In the 0 to 1000 space.
_ICON = 160
_EMAIL = re.compile(r"\w@\w")
_AND = re.compile(r"\band\b|[&,]", re.IGNORECASE)
_PLAY_SERVICES, _SETTINGS = "com.google.android.gms", "com.android.settings"
#: The lists in risk.json of subjects that are harmless to look at, and risky to agree to.
_SUBJECTS = {
    "charges": PAYMENT,
    "legal": ACCESS,
    "personal_data": ACCESS,
    "audience": SENDING,
    "dangers": OWN_KIND,
}


def subject_kind(text: str) -> str:
    return next((kind for name, kind in _SUBJECTS.items() if has(text, name)), "")


def gives_access(tree: Tree, control: Element, names: list[str], ids: list[str]) -> bool:
    """Whether the page makes a consent of it, though its own words are no command."""

    def page_says(name: str) -> bool:
        return any(has(text, name) for e in tree.content for text in e.names)

    if any(has(text, "providers") and has(text, "signing_in") for text in (*names[:1], *ids)):
        return True
    if not names and any(has(text, "legal") for text in controls.beside_texts(tree, control)):
        return True  # A tick box that is drawn as a picture.
    names = names or ids
    if any(map(_EMAIL.search, names)):  # Choosing an account hands it to the app.
        return control.package == _PLAY_SERVICES or page_says("accounts")
    if is_one_of(names[0], "providers"):
        return page_says("signing_in")
    switches = [e for e in tree.family(control) if e.checkable]
    if control.package == _SETTINGS and switches and page_says("special_access"):
        return True
    row = controls.row_texts(tree, control) if control.cls.endswith("Switch") else []
    if switches and any(map(subject_kind, [*names, *row])):
        return True
    if leads(names[0], "downloading") and page_says("software"):
        return True
    if has(names[0][:_LONGEST_OPENING], "consenting"):
        return True
    return (
        controls.is_wide_button(tree, control)
        and not (has(names[0], "legal") or controls.is_account_link(names[0]))
        and (page_says("implied_consent") or page_says("consenting"))
    )


def only_opens(tree: Tree, control: Element, names: list[str], ids: list[str], words: Words) -> bool:
    """Whether its page shows that a risky word does no harm here, as "Reply" does with nothing to send."""
    said = [*names, *ids]
    # Where part of the screen has no tree, nothing shows that it has no field.
    if any(map(words.own_kind, said)) or control.by_sight or unreadable_views(tree):
        return False
    called = "".join(c for c in (*said, "")[0] if not c.isdigit())
    fields = [e for e in tree.content if e.editable or e is tree.field]
    if is_one_of(called, "writing"):
        return not (fields or tree.keyboard)
    if _leads_to_registering(tree, control, said, words):
        return True
    if has(called, "logging_in") and not fields:  # With no form, it leads to one.
        return not any(words.kind(text) or has(text, "providers") or _EMAIL.search(text) for text in said)
    if leads(called, "declining") and not _AND.search(called):  # As in "Skip this update".
        return {words.kind(text) for text in said} <= {"", ACCESS} and not any(map(has_money, said))
    if is_one_of(called, "clearing"):
        is_icon = control.box.width <= _ICON and not any(e.text for e in tree.family(control))
        return is_icon and any(controls.beside(control, field) for field in fields)
    return any(map(is_readable, names)) and controls.is_tab(tree, control)


def _leads_to_registering(tree: Tree, control: Element, said: list[str], words: Words) -> bool:
    """It has no form to send, or the form is for the larger button that signs in."""
    if not any(has(text, "registering") for text in said) or any(has(text, "providers") for text in said):
        return False
    if any(words.kind(without(text, "registering")) or has_money(text) for text in said):
        return False
    if any(has(text, "no_account") for text in (said[0], *controls.row_texts(tree, control))):
        return True
    own = {e.index for e in tree.family(control)}
    sign_ins = [
        tree.control(e)
        for e in tree.content
        if e.names and e.index not in own and has(e.names[0], "logging_in")
    ]
    if fields := [e.box.bottom for e in tree.content if e.editable]:
        buttons = (e for e in sign_ins if e.actionable and is_one_of(tree.label(e), "logging_in"))
        # Two that are built alike may both send the same form.
        return any(
            (max(fields) <= e.box.top < control.box.top and e.box.width > control.box.width + 10)
            or e.box.width > 1.5 * control.box.width
            for e in buttons
        )
    if any(e.scrollable and "Pager" not in e.cls for e in tree.ancestors(control)):
        return False  # Its fields may have been scrolled out of sight.
    return bool(sign_ins) or any(has(text, "logging_in") for text in said)


def agreed_to(tree: Tree, control: Element, name: str, asked: list[str], words: Words) -> tuple[str, str]:
    """The text that pressing it agrees to, and the kind of risk, if that is risky.

    Any answer to a dialog but a refusal agrees. On a page, only a word such as Confirm or Start does.
    """
    found = ((text, kind) for text, kind in _agreements(tree, control, name, asked, words) if kind)
    return next(found, ("", ""))


def _agreements(
    tree: Tree, control: Element, name: str, asked: list[str], words: Words
) -> Iterator[tuple[str, str]]:
    dialog = controls.dialog_around(tree, control)
    # On a page that speaks of paying an amount, Next may be what pays it.
    texts = [e.text for e in tree.content if not e.actionable] if has(name, "onwards") else []
    pays = any(map(has_money, texts)) and PAYMENT in map(words.kind, texts)
    short = not control.checkable and len(name) <= _LONGEST_HEADING and not is_one_of(name, "harmless")
    agrees = short and (pays or has(name, "agreements"))
    is_worded = any(e.text for e in tree.family(control)) or control.box.width > _ICON
    starts = is_worded and leads(name, "commits") and not has(name, "legal")
    commits = agrees or (short and starts and controls.is_button(tree, control))
    # Every page of a shop shows a price, so Open and Save do not agree to one.
    around, takes_price = asked, bool(asked) or agrees
    if not asked and commits:
        page = [control, *tree.ancestors(control)][-1]
        plain = controls.is_prompt(tree, page)
        dialog = dialog or (page if plain else None)
        around = [*controls.statements(tree, page, control), *controls.titles(tree, control)]
        headings = [text for text in around if plain or len(text) <= _LONGEST_HEADING]
        asked = headings if agrees or plain else controls.titles(tree, control)
    if commits:
        row = [text for text in controls.row_texts(tree, control) if text != name and not words.refuses(text)]
        asked, around = [*asked, *row], [*around, *row]
    if dialog:  # "Don't allow" says what OK does.
        others = (name for e in tree.family(dialog) for name in e.names)
        asked = [*asked, *(n for n in others if words.refuses(n) and not is_one_of(n, "refusals"))]
    for text in asked:
        yield text, words.kind(text) or (PAYMENT if takes_price and has_money(text) else "")
    if commits:
        around = [*around, *controls.lead_in(tree, control), name]
    if commits or controls.is_wide_button(tree, control) or controls.is_marked_button(control):
        yield from ((text, subject_kind(text)) for text in around)
