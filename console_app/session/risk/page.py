"""Judges a control by its page, which can make a plain word risky, or a risky one harmless."""

import re
from collections.abc import Iterator

from console_app.screen.content import unreadable_views
from console_app.session.risk import controls
from console_app.session.risk.words import PAYMENT, Words, has, has_money, is_one_of, leads, without
from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

#: On a full page, a longer text is content that happens to hold a risky word.
_LONGEST_HEADING = 60
_LONGEST_OPENING = 16
#: In the 0 to 1000 space.
_ICON = 160
_EMAIL = re.compile(r"\w@\w")
_PLAY_SERVICES, _SETTINGS = "com.google.android.gms", "com.android.settings"


def gives_access(tree: Tree, control: Element, names: list[str], ids: list[str]) -> bool:
    """Whether the page makes a consent of it, though its own words are no command."""
    if any(has(text, "providers") and has(text, "signing_in") for text in (*names[:1], *ids)):
        return True
    if not names and any(has(text, "legal") for text in controls.beside_texts(tree, control)):
        return True  # A tick box that is drawn as a picture.
    name = (*names, *ids)[0]
    if any(map(_EMAIL.search, names)):  # Choosing an account hands it to the app.
        return control.package == _PLAY_SERVICES or _says(tree, "accounts")
    if is_one_of(name, "providers"):
        return _says(tree, "signing_in")
    if control.package == _SETTINGS and _holds_switch(tree, control):
        return _says(tree, "special_access")
    if has(name[:_LONGEST_OPENING], "consenting") or (leads(name, "downloading") and _says(tree, "software")):
        return True
    return (
        controls.is_wide_button(tree, control)
        and not (has(name, "legal") or controls.is_account_link(name))
        and (_says(tree, "implied_consent") or _says(tree, "consenting"))
    )


def agreed_to(
    tree: Tree, control: Element, said: list[str], asked: list[str], words: Words
) -> dict[str, str]:
    """The risky texts that pressing it agrees to, each with its kind of risk.

    Any answer to a dialog but a refusal agrees. On a page, only a switch or a word such as Confirm does.
    """
    found: dict[str, str] = {}
    for text, kind in _agreements(tree, control, said, asked, words):
        if kind:
            found.setdefault(text, kind)
    return found


def _agreements(
    tree: Tree, control: Element, said: list[str], asked: list[str], words: Words
) -> Iterator[tuple[str, str]]:
    name, dialog = (*said, "")[0], controls.dialog_around(tree, control)
    # On a page that speaks of paying an amount, Next may be what pays it.
    texts = [e.text for e in tree.content if not e.actionable] if has(name, "onwards") else []
    pays = any(map(has_money, texts)) and PAYMENT in map(words.kind, texts)
    short = not control.checkable and len(name) <= _LONGEST_HEADING and not is_one_of(name, "harmless")
    agrees = short and (pays or has(name, "agreements"))
    # Start and Save have a meaning of their own, so they agree to a subject, and not to any risky word.
    commits = agrees or (short and _starts_something(tree, control, name))
    around = asked if controls.is_marked_button(control) or controls.is_wide_button(tree, control) else []
    if commits:
        whole = [control, *tree.ancestors(control)][-1]
        stated = asked or [*controls.statements(tree, whole, control), *controls.titles(tree, control)]
        row = [text for text in controls.row_texts(tree, control) if text != name and not words.refuses(text)]
        around = [*stated, *row, *controls.lead_in(tree, control), name]
        if agrees:
            plain = bool(asked) or controls.is_prompt(tree, whole)
            dialog = dialog or (whole if plain and not asked else None)
            asked = [*(text for text in stated if plain or len(text) <= _LONGEST_HEADING), *row]
    elif _holds_switch(tree, control):
        around = [*said, *(controls.row_texts(tree, control) if control.cls.endswith("Switch") else ())]
    if dialog:  # "Don't allow" says what OK does.
        others = (name for e in tree.family(dialog) for name in e.names)
        asked = [*asked, *(n for n in others if words.refuses(n) and not is_one_of(n, "refusals"))]
    yield from ((text, words.kind(text) or (PAYMENT if has_money(text) else "")) for text in asked)
    yield from ((text, words.subject(text)) for text in around)


def _starts_something(tree: Tree, control: Element, name: str) -> bool:
    is_worded = any(e.text for e in tree.family(control)) or control.box.width > _ICON
    return (
        is_worded and leads(name, "commits") and not has(name, "legal") and controls.is_button(tree, control)
    )


def only_opens(tree: Tree, control: Element, said: list[str], words: Words) -> bool:
    """Whether its page shows that a risky word does no harm here, as "Reply" does with nothing to send."""
    # Where part of the screen has no tree, nothing shows that it has no field.
    if not said or control.by_sight or unreadable_views(tree):
        return False

    def says_only(name: str) -> bool:
        return not any(words.kind(without(text, name)) or has_money(text) for text in said)

    called = "".join(c for c in said[0] if not c.isdigit())
    fields = [e for e in tree.content if e.editable or e is tree.field]
    if is_one_of(called, "writing"):
        return says_only("writing") and not (fields or tree.keyboard)
    if is_one_of(called, "clearing"):
        is_icon = control.box.width <= _ICON and not any(e.text for e in tree.family(control))
        more = any(without(text, "clearing") and not has(text, "searches") for text in said)
        return is_icon and not more and any(controls.beside(control, field) for field in fields)
    registers = any(has(text, "registering") for text in said)
    if not registers or any(has(text, "providers") for text in said) or not says_only("registering"):
        return False
    return _leads_to_form(tree, control, said[0], fields, words)


def _leads_to_form(tree: Tree, control: Element, name: str, fields: list[Element], words: Words) -> bool:
    """Whether Sign up is a link: the form is for signing in, or there is none and nothing to agree to."""
    if any(has(text, "no_account") for text in (name, *controls.beside_texts(tree, control))):
        return True
    own = {e.index for e in tree.family(control)}
    sign_ins = [e for e in tree.content if e.names and e.index not in own and has(e.names[0], "logging_in")]
    if fields:  # Two buttons that are built alike may both send the same form.
        return any(
            max(field.box.bottom for field in fields) <= e.box.top < control.box.top
            and tree.control(e).box.width > control.box.width + 10
            for e in sign_ins
            if is_one_of(e.names[0], "logging_in")
        )
    if any(e.scrollable and "Pager" not in e.cls for e in tree.ancestors(control)):
        return False  # Its fields may have been scrolled out of sight.
    texts = (text for e in tree.content for text in e.names)
    at_stake = any(has_money(t) or words.subject(t) == PAYMENT or has(t, "implied_consent") for t in texts)
    return not at_stake and (bool(sign_ins) or has(name, "logging_in"))


def _holds_switch(tree: Tree, control: Element) -> bool:
    return any(e.checkable for e in tree.family(control))


def _says(tree: Tree, name: str) -> bool:
    return any(has(text, name) for e in tree.content for text in e.names)
