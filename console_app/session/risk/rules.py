"""Judges what an action would do, whichever way it is done: tap, Enter, typing, swipe or drag."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from console_app.config.risk_rules import AllowedControl, Gesture, RiskRules
from console_app.screen.content import OPAQUE, unreadable_views
from console_app.screen.image_diff import is_black
from console_app.screen.ocr import can_read
from console_app.screen.ocr_tree import is_read_well
from console_app.session.observation import Observation
from console_app.session.risk import controls, page
from console_app.session.risk.words import (
    ACCESS,
    PAYMENT,
    SENDING,
    Words,
    has,
    has_money,
    id_words,
    is_count,
    is_one_of,
    is_readable,
)
from console_app.session.secrets import names_in, placeholder
from tapdeck_agents.actions import Action, Drag, Key, Point, Press, Stroke, Tap, Type, points
from tapdeck_agents.describe import folded, heading, quoted
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.language import tr
from tapdeck_agents.read_text import is_read_whole
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

#: In a row, a longer text is content that happens to hold the word, and not what the row does.
_LONGEST_LABEL = 60
_LONGEST_DETAIL = 16
#: A control with more words than this shows an item and its price, and does not charge it.
_MOST_PRICE_LABELS = 3
#: In the 0 to 1000 space. Targets such as Uninstall appear this near an edge, and only during a drag.
_DROP_ZONE = 150
#: A shorter swipe may never leave the button that it began on.
_SHORTEST_SWIPE = 40
#: Words that are less sure may be another script's.
_SURE = 0.7
_PHONE_NUMBER = re.compile(r"\+?\(?\d(?:[ ()-]{0,2}\d){8,}")
_ENTER = ("enter", "return", "done", "go", "回车", "换行", "前往", "完成")


@dataclass(frozen=True)
class Risk:
    """Why an action needs a person."""

    #: Completes the sentence "Auto-run paused: …".
    reason: str
    #: The package for which the operator may waive this, when the cause is that the rules are blind.
    blind_in: str | None = None
    #: What the operator allows by answering "always". None where that is not offered.
    control: AllowedControl | None = None


def assess(action: Action, observation: Observation, rules: RiskRules) -> Risk | None:
    """The first risk that the operator has not waived."""
    if not isinstance(action, Press | Stroke | Type | Key) or action in (Key("back"), Key("home")):
        return None
    if observation.app.casefold() in map(str.casefold, rules.all_apps()):
        return Risk(tr("{app} is on the list of apps that need a person.", app=observation.app))
    if action == Key("power"):
        return Risk(tr("the Power key would lock the phone."))
    waived = observation.app.casefold() in map(str.casefold, rules.blind_apps)
    risks = _secret_risks(action, observation, rules)
    if (words := observation.full_tree) and _is_on_words(action, words):
        risks += _Judge(observation, words, rules).risks(action)
    elif observation.tree:
        risks += _Judge(observation, observation.tree, rules).risks(action)
    else:
        risks += _unseen_risks(action, observation)
    if words and words.words and isinstance(action, Stroke):
        risks[:0] = _Judge(observation, words, rules).invitations(action)
    if isinstance(action, Stroke) and _may_click(action, observation.tree):
        risks += filter(None, [assess(Tap(*points(action)[0]), observation, rules)])
    return next(
        (r for r in risks if r.control not in rules.allowed and not (waived and r.blind_in is not None)), None
    )


def assess_name(name: str, rules: RiskRules) -> Risk | None:
    kind = Words(rules).kind(name) if len(name) <= _LONGEST_LABEL else ""
    return Risk(_looks_like(name, kind)) if kind else None


def _secret_risks(action: Action, observation: Observation, rules: RiskRules) -> list[Risk]:
    if not isinstance(action, Type):
        return []
    field = observation.tree.field if observation.tree else None
    secrets = ", ".join(map(placeholder, names_in(action.text)))
    if not secrets and not (rules.password_fields and field and field.password):
        return []
    label = (field.hint or field.description) if field else ""
    control = (
        AllowedControl(app=observation.app, gesture="type", label=label, id=field.id, context=secrets)
        if field
        else None
    )
    name = label or (field.id.rpartition("/")[2] if field else "")
    where = {
        "field": quoted(name) if name else tr("a field with no name"),
        "app": observation.app or tr("an unknown app"),
    }
    if field and field.password:
        reason = tr(
            "this types {secret} into the password field {field} in {app}.",
            secret=secrets or tr("text"),
            **where,
        )
    else:
        reason = tr("this types the secret {secret} into {field} in {app}.", secret=secrets, **where)
    return [Risk(reason, control=control if name and observation.app else None)]


def _is_on_words(action: Action, tree: Tree) -> bool:
    """Whether it is a tap on words that were read well. One letter or sign is more likely an icon."""
    if not isinstance(action, Press) or (word := tree.at(action.x, action.y)) is None or not word.by_sight:
        return False
    # A wide blank beside the words may be another control's.
    near = word.box.contains(action.x, action.y) or abs(word.box.centre[0] - action.x) < word.box.width
    sure = word.confidence >= _SURE and can_read(word.text) and is_read_whole(tree, word)
    return near and sure and not word.is_stray and is_read_well(tree, whole=True)


def _may_click(action: Stroke, tree: Tree | None) -> bool:
    """Android clicks a control that the finger is lifted on, unless a list has taken the movement."""
    start, end = points(action)
    if math.dist(start, end) < _SHORTEST_SWIPE:
        return True
    control = tree.at(*start) if tree else None
    if tree is None or control is None or not control.box.contains(*end):
        return False
    return not any(e.scrollable for e in tree.under(*start))


def _unseen_risks(action: Action, observation: Observation) -> list[Risk]:
    """With no tree, only scrolling and plain typing are known to be harmless."""
    if _submits(action) or isinstance(action, Press | Drag) or _is_sideways(action):
        reason = tr("the rules cannot see what this would press, because {cause}.", cause=observation.no_tree)
        return [Risk(reason, observation.app)]
    return []


class _Judge:
    """The risks of actions on one screen that has a tree."""

    def __init__(self, observation: Observation, tree: Tree, rules: RiskRules) -> None:
        self._observation = observation
        self._tree = tree
        self._words = Words(rules)

    def risks(self, action: Action) -> list[Risk]:
        if isinstance(action, Press):
            return list(self._touch((action.x, action.y)))
        return list(self._stroke(action) if isinstance(action, Stroke) else self._keys(action))

    def _touch(self, point: Point) -> Iterator[Risk]:
        tree, pressed = self._tree, controls.pressed_at(self._tree, point)
        if pressed and pressed[0].layer == "keyboard":
            key = tree.label(pressed[0])
            if folded(key) in _ENTER or self._words.kind(key) == SENDING:
                yield from self._enter()
            return
        if not pressed and tree.keyboard and _enter_corner(tree.keyboard).contains(*point):
            yield from self._enter()  # The stock dump has no keys.
        # A whole page that is marked clickable says nothing, unless it has words of its own.
        for whole in () if pressed else (e for e in tree.under(*point) if e.clickable and e.names):
            if not whole.cls.endswith(OPAQUE):
                yield from self._press(whole, must_read=False)
        # What seems to cover a control is known only by its box, and may let the tap through.
        for control in () if pressed else controls.covered_at(tree, point):
            yield from self._press(control, must_read=False)
        for control in pressed:
            yield from self._press(control, must_read=control is pressed[0] and len(pressed) == 1)
        if is_black(self._observation.frame):
            yield Risk(
                tr("the picture is black: the screen is off, or the app forbids capture."),
                self._observation.app,
            )
        elif not pressed and self._is_hollow(point):
            reason = tr("the rules cannot see what this would press, because that part has no UI tree.")
            yield Risk(reason, self._observation.app)

    def _press(
        self, control: Element, gesture: Gesture = "press", *, must_read: bool = True
    ) -> Iterator[Risk]:
        if control.editable:
            return
        tree, words = self._tree, self._words
        names, ids = controls.names(tree, control), controls.ids(tree, control)
        asked = [] if control.checkable else controls.questions(tree, control)
        own_word = next((text for text in (*names, *ids) if words.own_kind(text)), "")
        if not own_word and self._does_nothing_yet(control, names, ids, asked):
            return
        agreed = page.agreed_to(tree, control, names or ids, asked, words)
        # An answer of "always" holds only while the page has nothing more at stake.
        identity = self._identity(control, gesture, " ".join(dict.fromkeys([*asked, *agreed])))
        reasons = [_looks_like(own_word, words.own_kind(own_word))] if own_word else []
        reasons += [_agrees_to(text, kind) for text, kind in agreed.items()]
        if reason := self._own_risk(control, names, ids) or next(iter(reasons), ""):
            yield Risk(reason, control=identity)
        elif (
            must_read
            and gesture == "press"
            and (reason := self._unknown_commitment(control, names, ids, asked))
        ):
            yield Risk(reason, self._observation.app, identity)
        elif (
            must_read and not ids and not any(map(is_readable, names)) and not controls.is_up_button(control)
        ):
            yield Risk(tr("the rules can read nothing of this control."), self._observation.app, identity)

    def _does_nothing_yet(self, control: Element, names: list[str], ids: list[str], asked: list[str]) -> bool:
        """Whether it only chooses, refuses or opens."""
        # Another button acts on a choice, but Android's permission pages act on it at once.
        if control.cls.endswith("RadioButton") and not (names and self._words.kind(names[0]) == ACCESS):
            return True
        plain_ids = [words.rpartition(" ")[2] for words in ids[:1] if not self._words.kind(words)]
        # "Cancel" is no refusal under "Cancel your order?".
        for called in names[:1] or plain_ids:
            if self._words.refuses(called):
                return not any(folded(question).startswith(folded(called) + " ") for question in asked)
        return not asked and page.only_opens(self._tree, control, [*names, *ids], self._words)

    def _own_risk(self, control: Element, names: list[str], ids: list[str]) -> str:
        is_button = controls.is_marked_button(control)
        is_item = not is_button and (controls.in_list(self._tree, control) or len(names) > _MOST_PRICE_LABELS)
        # Some toolkits give a row one description that joins its icon and its texts, which follow it.
        joined = is_item and len(names) > 2 and all(name in names[0] for name in names[1:])
        worded = [name for name in names[joined:] if any(map(str.isalnum, name))]
        for place, name in enumerate([*worded, *(name for name in names if name not in worded)]):
            longest = _LONGEST_DETAIL if is_item and place else _LONGEST_LABEL
            kind = self._words.commanded(name) if is_item else self._words.kind(name)
            heads = is_item and not place and kind and self._words.kind(name.partition(" ")[0]) == kind
            if kind and (is_button or heads or len(name) <= longest):
                return _looks_like(name, kind)
        speaks = any(any(map(str.isalpha, name)) and not is_count(name) for name in names)
        # The id of a tick box names its form, as in "report_reason_spam".
        names_form = speaks and control.cls.endswith("CheckBox")
        for words in (words for words in ids if not (names_form and words.count(" ") > 1)):
            if speaks and is_one_of(words.rpartition(" ")[2], "refusals"):
                continue
            if kind := self._id_kind(words, only_clue=is_button or not speaks, is_item=is_item):
                return tr("the id of {name} suggests {kind}.", name=quoted((*names, words)[0]), kind=tr(kind))
        if names and not any(map(str.isalnum, "".join(names))) and controls.ends_field(self._tree, control):
            return _looks_like(names[0], SENDING)  # Such as an arrow.
        if (
            not names
            and any(has(words, "messages") for words in ids)
            and controls.ends_field(self._tree, control)
        ):
            return tr("the id of {name} suggests {kind}.", name=quoted(ids[0]), kind=tr(SENDING))
        if names and controls.in_share_sheet(self._tree, control):
            return _looks_like(names[0], SENDING)
        if (is_button and any(map(_PHONE_NUMBER.match, names))) or _dials(names, ids):
            return _looks_like(names[0], SENDING)
        priced = [name for name in names if has_money(name) and (is_button or len(name) <= _LONGEST_LABEL)]
        only_price = control.actionable and len(names) == 1 and len(names[0]) <= _LONGEST_DETAIL
        if priced and (not is_item or only_price):
            return _looks_like(priced[0], PAYMENT)
        said = [*names, *ids]
        return (
            _looks_like(said[0], ACCESS)
            if said and page.gives_access(self._tree, control, names, ids)
            else ""
        )

    def _id_kind(self, words: str, *, only_clue: bool, is_item: bool) -> str:
        """A long id also names the page or the list that its view is in, as in "order_list_avatar"."""
        parts = words.split()
        if not (only_clue or (len(parts) <= 3 and not is_item and "tab" not in parts)):
            return ""
        return self._words.kind(
            words if len(parts) <= 3 else " | ".join(map(" ".join, (parts[:2], parts[-2:])))
        )

    def _unknown_commitment(
        self, control: Element, names: list[str], ids: list[str], asked: list[str]
    ) -> str:
        """No list has every word that commits, so unknown words count where such words usually stand."""
        tree, is_routine = self._tree, self._words.is_routine
        question = next(filter(controls.is_question, asked), "")
        answers = controls.dialog_around(tree, control) and not controls.in_list(tree, control)
        if question and answers and not is_routine(question):
            return tr(
                "this answers {question}, and the rules do not know its words.", question=quoted(question)
            )
        said = (
            [name for name in names if any(map(str.isalpha, name))] if any(map(is_readable, names)) else ids
        )
        confirms = said and is_one_of(said[0], "confirmations") and not controls.dialog_around(tree, control)
        if confirms and not any(map(is_routine, controls.titles(tree, control))):
            return tr("{name} confirms something, and the rules do not know what.", name=quoted(said[0]))
        if not said or any(map(is_routine, [*said, *(words.split()[-1] for words in ids)])):
            return ""
        is_command = controls.is_command(tree, control) and not controls.is_choice(tree, control)
        if is_command or controls.closes_page(tree, control):
            return tr("{name} is a button whose words the rules do not know.", name=quoted(said[0]))
        return ""

    def _keys(self, action: Action) -> Iterator[Risk]:
        focused = self._focused()
        if _submits(action):
            yield from self._enter()
        elif focused and not focused.editable and isinstance(action, Type) and " " in action.text:
            yield from self._press(focused, must_read=False)  # Space presses a button that has the focus.
        elif focused and not focused.editable and action == Key("delete"):
            reason = tr("the Delete key may delete {name}.", name=quoted(Target.of(self._tree, focused).name))
            yield Risk(reason, control=self._identity(focused, "delete"))
        after_tab = action.text.partition("\t") if isinstance(action, Type) else ("", "", "")
        if after_tab[1] and (_submits(action) or " " in after_tab[2]):
            yield Risk(tr("the rules cannot tell where a tab will take the focus."), self._observation.app)

    def _enter(self) -> Iterator[Risk]:
        tree, focused = self._tree, self._focused()
        if focused is None:
            yield Risk(
                tr("the rules cannot tell what Enter would press, since nothing has the focus."),
                self._observation.app,
            )
            return
        if not focused.editable:
            yield from self._press(focused)
            return
        own = [text for text in (focused.hint, focused.description, id_words(focused.id)) if text]
        own += [focused.text] if focused.text and not focused.value else []
        searches = any(has(text, "searches") for text in own) or "Search" in focused.cls
        for button in controls.submitters(tree, focused):
            near = controls.beside(button, focused)
            if near or not searches:
                risks = self._press(
                    button, "submit", must_read=near and not searches and button.box.left > focused.box.left
                )
                yield from (risk for risk in risks if not searches or self._sends(button))
        identity = self._identity(focused, "submit")
        for text in () if searches else (*own, *controls.questions(tree, focused)):
            if kind := self._words.kind(text) or (SENDING if has(text, "messages") else ""):
                yield Risk(
                    tr("Enter in {name} looks like {kind}.", name=quoted(text), kind=tr(kind)),
                    control=identity,
                )

    def _sends(self, button: Element) -> bool:
        """Beside a search box, a button that clears it or submits it is harmless."""
        texts = (*controls.names(self._tree, button), *controls.ids(self._tree, button))
        return any(
            self._words.kind(text) in (PAYMENT, SENDING)
            and not has(text, "searches")
            and "submit" not in folded(text)
            for text in texts
        )

    def invitations(self, action: Stroke) -> Iterator[Risk]:
        """Words on the screen that ask for this gesture, such as "Swipe up to pay"."""
        tree, start, sideways = self._tree, points(action)[0], _is_sideways(action)
        gesture: Gesture = "drag" if isinstance(action, Drag) else "swipe"
        scrolls = not sideways and gesture == "swipe" and any(e.scrollable for e in tree.under(*start))
        for element in tree.content:
            for name in (
                name for name in element.names if len(name) <= _LONGEST_LABEL and has(name, "gestures")
            ):
                kind = self._words.kind(name) or (PAYMENT if has_money(name) else "")
                passes = not sideways and (
                    has(name, "sideways") or (scrolls and controls.in_list(tree, element))
                )
                if kind and not passes and not tree.hidden_by(element):
                    yield Risk(_looks_like(name, kind), control=self._identity(element, gesture))

    def _stroke(self, action: Stroke) -> Iterator[Risk]:
        tree, (start, end), sideways = self._tree, points(action), _is_sideways(action)
        gesture: Gesture = "drag" if isinstance(action, Drag) else "swipe"
        yield from self.invitations(action)
        if sideways and (row := controls.row_at(tree, start)):
            reason = tr("sliding {name} sideways may delete or archive it.", name=quoted(tree.label(row)))
            holder = next((e.id for e in (row, *tree.ancestors(row)) if e.id), "")
            yield Risk(
                reason,
                control=AllowedControl(app=self._observation.app, gesture=gesture, id=holder)
                if holder
                else None,
            )
        if sideways or gesture == "drag":
            for control in controls.pressed_at(tree, start)[:1]:
                yield from self._press(control, gesture, must_read=False)
        if gesture == "drag":
            for control in controls.pressed_at(tree, end)[:1]:
                yield from self._press(control, gesture, must_read=False)
            if not sideways and not _DROP_ZONE < end[1] < 1000 - _DROP_ZONE:
                yield Risk(
                    tr("the rules cannot see what appears at the edge during a drag."), self._observation.app
                )
        if (sideways or gesture == "drag") and not tree.at(*start) and self._is_hollow(start):
            yield Risk(
                tr("the rules cannot see what this would press, because that part has no UI tree."),
                self._observation.app,
            )

    def _is_hollow(self, point: Point) -> bool:
        hollow = unreadable_views(self._tree)
        return any(e.cls.endswith(OPAQUE) or e.box in hollow for e in self._tree.under(*point))

    def _focused(self) -> Element | None:
        tree = self._tree
        return tree.field or next(
            (e for e in reversed(tree.content) if e.focused and e.box.share < 0.35), None
        )

    def _identity(self, control: Element, gesture: Gesture, context: str = "") -> AllowedControl | None:
        """A control with no name and no id is known by its place, and by its screen's first words."""
        tree = self._tree
        label = (
            (control.hint or control.description)
            if control.editable
            else " ".join(controls.names(tree, control))
        )
        if not label and not id_words(control.id):
            title = next((e.text for e in tree.content if e.text and not e.editable), "")
            context = " ".join(filter(None, (context, title, "({}, {})".format(*control.box.centre))))
        known = AllowedControl(
            app=self._observation.app, gesture=gesture, label=label, id=control.id, context=context
        )
        return known if self._observation.app else None


def _looks_like(name: str, kind: str) -> str:
    return tr("{name} looks like {kind}.", name=quoted(name), kind=tr(kind))


def _agrees_to(text: str, kind: str) -> str:
    return tr("this agrees to {question}, which looks like {kind}.", question=quoted(text), kind=tr(kind))


def _dials(names: list[str], ids: list[str]) -> bool:
    """A number on a contact's page, which its id calls one."""
    is_number = bool(names and re.fullmatch(r"\+?[\d ()-]{3,}", names[0]))
    return is_number and any({"phone", "number", "tel"} & set(words.split()) for words in ids)


def _enter_corner(keyboard: Box) -> Box:
    return keyboard._replace(left=keyboard.right - keyboard.width / 5, top=keyboard.centre[1])


def _submits(action: Action) -> bool:
    return action == Key("enter") or (isinstance(action, Type) and (action.submit or "\n" in action.text))


def _is_sideways(action: Action) -> bool:
    return isinstance(action, Stroke) and heading(*points(action)) in ("left", "right")
