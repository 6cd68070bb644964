"""One stretch of typing into one field: chooses the method, sends the text once, and reads it back."""

import asyncio
import contextlib
import re
import unicodedata
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from console_app.clock import Clock
from console_app.device.base import Device, is_practice
from console_app.errors import ActionFailed, TapdeckError
from console_app.screen.times import without_clocks
from console_app.session.observation import Observation, has_changed, lazy_words, settle
from console_app.session.redaction import Redactor
from console_app.session.results import Effect, TextFailed
from console_app.session.text_match import Match, compare, is_masked
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.read_text import readings
from tapdeck_agents.tree import Tree

#: A row of at least so many fields, each at most so wide, takes a code one character to a box.
_FEWEST_BOXES = 4
_WIDEST_BOX = 200


@dataclass(frozen=True)
class TextField:
    """A field as it was before the typing."""

    tree: Tree
    element: Element

    @classmethod
    def focused(cls, tree: Tree | None) -> "TextField | None":
        return cls(tree, tree.field) if tree and tree.field else None

    @property
    def identity(self) -> tuple[str, ...]:
        return self.element.package, self.element.id, self.element.hint

    @cached_property
    def boxes(self) -> list[Element]:
        """The row of code boxes that it is one of, or else itself alone."""
        own = self.element.box
        row = [
            e
            for e in self._like(self.tree)
            if e.editable
            and e.box.width <= _WIDEST_BOX
            and abs(e.box.top - own.top) < own.height / 2
            and abs(e.box.width - own.width) < own.width / 4
        ]
        return row if len(row) >= _FEWEST_BOXES and self.element in row else [self.element]

    @property
    def value(self) -> str:
        return "".join(box.value for box in self.boxes)

    @property
    def ambiguous(self) -> bool:
        """It looks empty, but a number such as 1 or 00 may well be both its hint and its value."""
        return not self.element.value and self.element.text.isdigit()

    def read(self, tree: Tree) -> str | None:
        """What it holds in a later tree. None if it is gone."""
        found = [self._find(box, tree) for box in self.boxes]
        return "".join(e.value for e in found if e) if all(found) else None

    def overflow(self, tree: Tree) -> str:
        """What the fields after it have gained, if it has passed the focus on."""
        if not self.lost_focus(tree):
            return ""
        later = (e for e in self._like(self.tree) if e.editable and e.index > self.boxes[-1].index)
        pairs = ((e, self._find(e, tree)) for e in later)
        return "".join(now.value for was, now in pairs if now and now.value != was.value)

    def lost_focus(self, tree: Tree) -> bool:
        return tree.field is not None and tree.field not in (self._find(box, tree) for box in self.boxes)

    def _like(self, tree: Tree) -> list[Element]:
        own = self.element
        return [e for e in tree.elements if (e.cls, e.package, e.layer) == (own.cls, own.package, own.layer)]

    def _find(self, element: Element, tree: Tree) -> Element | None:
        # Many fields have no id, and the keyboard moves them, so only their order tells them apart.
        were, are = ([e for e in self._like(one) if e.id == element.id] for one in (self.tree, tree))
        if len(were) == len(are):
            found = are[were.index(element)]
        elif element.focused and tree.field in are:
            found = tree.field
        else:
            return None
        renamed = not element.id and found.hint and element.hint and found.hint != element.hint
        return None if renamed or found.password != element.password else found


def words(tree: Tree) -> list[str]:
    """The app's own, without its fields and without what ticks. The clipboard's bubble is not among them."""
    return [without_clocks(e.names[0]) for e in tree.content if e.names and not e.editable]


def _has_gained(then: Tree, now: Tree, text: str) -> bool:
    """Only the first row that changed counts. A list of suggestions below the field may repeat the text."""

    def at(tree: Tree, word: Element) -> list[str]:
        return [e.text for e in tree.words if e.box.intersection(word.box).share]

    changed = [e for e in now.words if e.layer == "app" and len(e.text) > 1 and e.text not in at(then, e)]
    row = [e for e in changed if e.box.top < changed[0].box.centre[1]]

    def count(tree: Tree, among: Sequence[Element], whole: str) -> int:
        return sum(
            any(
                not weakest.doubtful and _printed(read) == _printed(whole)
                for read, weakest in readings(tree, e)
            )
            for e in among
        )

    # A line that was there before, such as an earlier message, may only have moved.
    return any(
        count(now, [word], whole) and count(now, now.words, whole) > count(then, then.words, whole)
        for word in row
        for whole in (held + text for held in ("", *at(then, word)))
    )


def _printed(text: str) -> str:
    """A keyboard may add a capital or a space, so only what prints alike is evened out."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("I", "l").split())


#: How long a slow app may take to show what it was given. Only a step that is going wrong waits it out.
PATIENCE = 6.0
#: A field that is still changing after this long is not waited for any more.
_SLOWEST = 60.0
#: How long to wait where no change at all is a likely and harmless answer.
BRIEF = 2.0
#: How long a text that the app has changed must stay so.
STEADY = 0.3
_POLL = 0.1
#: More digits than this are no code or card number, and would take long as keys.
_MOST_DIGITS = 32


def has_keys(text: str) -> bool:
    """Whether key presses can spell it."""
    return all(" " <= char <= "~" or char in "\n\t" for char in text)


@dataclass
class TextSender:
    """The phone's text input, as a gate lets it be used."""

    #: The device, for one message. It raises after Stop.
    require_open: Callable[[], Device]
    #: The same device, to wipe the clipboard even after Stop.
    device: Device
    clock: Clock
    redactor: Redactor
    #: What was last put on the clipboard, until it is wiped, and whether it was a secret then.
    copied: tuple[str, bool] = ("", False)
    #: The fields that read a paste and showed nothing of it. The next text for one of them goes as keys.
    paste_ignored: set[tuple[str, ...]] = field(default_factory=set)

    async def type_keys(self, text: str) -> None:
        """At a person's pace, so that an app can move the focus or add a slash between two keys."""
        for part in text if self.device.key_interval else [text]:
            await self.require_open().type_keys(part)
            await self.clock.sleep(self.device.key_interval)

    async def backspace(self, count: int) -> None:
        for _ in range(count):
            await self.require_open().press("backspace")
            await self.clock.sleep(self.device.key_interval)

    async def poll(self, seconds: float | Callable[[], float]) -> AsyncIterator[float]:
        """Yields the time gone by. The last turn begins after `seconds`, however long the others take."""
        began = self.clock.now() + self.device.lag
        while (waited := self.clock.now() - began) < (seconds() if callable(seconds) else seconds):
            yield waited
            await self.clock.sleep(_POLL)
        yield waited

    async def tree(self) -> Tree | None:
        return (await self.require_open().inspect()).tree

    async def wipe_clipboard(self) -> None:
        """If it may hold a secret, also one that was learnt after the paste. Stop waits for this."""
        text, secret = self.copied
        if not secret and self.redactor(text) == text:
            return
        wiping = asyncio.ensure_future(self.device.clear_clipboard())
        try:
            await asyncio.wait([wiping])
        finally:
            await asyncio.wait([wiping], timeout=BRIEF)
        with contextlib.suppress(TapdeckError):  # It is tried again when the session ends.
            wiping.result()
            self.copied = "", False


class TextEntry:
    """One stretch of typing into one field, which is sent once and then read back."""

    def __init__(self, keyboard: TextSender, before: Observation | None, *, secret: bool) -> None:
        """`before` is the screen with its secrets' values in, or None if it was not looked at."""
        self._keyboard = keyboard
        self._before = before
        self._tree = before.tree if before else None
        self._field = TextField.focused(self._tree)
        self._app = before.app if before else ""
        self._password = bool(self._field and self._field.element.password)
        self._secret = secret or self._password
        #: All that has been sent.
        self.text = ""
        self._pasted = self._keyed = self._paste_refused = False
        #: A tree that was read after the last text was sent.
        self._read: Tree | None = None

    async def send(self, text: str) -> None:
        """Raises ActionFailed if there is no way to get it in."""
        self._read = None
        self._secret |= self._keyboard.redactor(text) != text
        if self._field is None and not self.text:
            self._password = await self._keyboard.require_open().password_field()
            self._secret |= self._password
        if not (has_keys(text) and self._suits_keys(text)) and await self._paste(text):
            self._pasted = True
        elif has_keys(text):
            self._keyed, self._read = True, None
            await self._keyboard.type_keys(text)
        else:
            cause = tr("The phone refused to paste, and keys cannot spell this text. Type it on the phone.")
            raise ActionFailed(f"{cause} {self._keyboard.device.paste_notice}".strip())
        self.text += text

    async def notice_password(self) -> None:
        """If the typing began before any tree was read, let the rest of a password go as keys."""
        if self._before is None and not self._password and (tree := await self._keyboard.tree()):
            self._password = bool(tree.field and tree.field.password)

    def _suits_keys(self, text: str) -> bool:
        """A keyboard may rewrite letters and punctuation, but not digits, and nothing in a password field."""
        if self._password or self._paste_refused or (text.isdigit() and len(text) <= _MOST_DIGITS):
            return True
        if self._keyboard.redactor(text) != text:  # Keyboards keep a history of the clipboard.
            return True
        field = self._field
        return bool(field and (len(field.boxes) > 1 or field.identity in self._keyboard.paste_ignored))

    async def _paste(self, text: str) -> bool:
        """False only if it is certain that none of the text has arrived, and that none will."""
        keyboard = self._keyboard
        self._app = self._app or await keyboard.require_open().foreground()
        began = keyboard.clock.now()
        # An unseen field may be a password's.
        keyboard.copied = text, self._secret or self._field is None
        if (self._password or keyboard.redactor(text) != text) and not is_practice(keyboard.device.serial):
            keyboard.redactor.pasted_at = began
        try:
            if not await keyboard.require_open().paste(text):
                return False
            async for waited in keyboard.poll(BRIEF if has_keys(text) else PATIENCE):
                taken = await keyboard.require_open().clipboard_read(self._app, began)
                # An unseen field may have ended in this text already, so the phone's word goes first.
                shown = not taken and (self._field or taken is None) and await self._shows(text)
                if taken or shown or (taken is None and waited >= BRIEF):
                    return True
            if self._pasted:  # This field has taken a paste before.
                return True
            # A slow app may still have the paste in its queue. With an empty clipboard, that adds nothing.
            await keyboard.require_open().clear_clipboard()
            keyboard.copied = "", False
            if await keyboard.require_open().clipboard_read(self._app, began) is not False:
                return True
            self._paste_refused = not await self._shows(text)
            return not self._paste_refused
        finally:
            await keyboard.wipe_clipboard()

    async def _shows(self, text: str) -> bool:
        """Whether the field shows a sign of the first paste."""
        if self.text or (self._before and self._field is None):
            return False
        if (tree := await self._keyboard.tree()) is None:
            return False
        if self._field is None:  # Nothing is known of what it held before.
            return bool(tree.field and tree.field.value.endswith(text))
        self._read = tree
        return self._field.read(tree) != self._field.value

    async def verify(self, *, probe: bool = True) -> Effect:
        """Raises TextFailed unless the field holds the text, or what the app made of it.

        With `probe` off it only looks, so it is safe to cancel.
        """
        if self._field is None:
            return await self._without_field()
        field, value, match = self._field, None, None
        began = since = self._keyboard.clock.now()

        def patience() -> float:
            """An app that is still taking in the keys gets its time anew with each of them."""
            return min(since - began, _SLOWEST) + PATIENCE

        async for waited in self._keyboard.poll(patience):
            tree, self._read = self._read or await self._keyboard.tree(), None
            if tree is None and waited < BRIEF:
                continue
            if tree is None or (now := field.read(tree)) is None:
                return self._unverified()
            if now == field.value:
                value, match = now, None
                if self._took_it_unseen(field, tree, waited):
                    return self._unverified()
                continue
            now, match = self._compare(field, tree, now)
            if now != value:
                value, since = now, self._keyboard.clock.now()
            # Keys that are missing may be on their way yet. A paste comes whole.
            final = match.kind != "wrong" and not (match.missing and self._keyed)
            if match.kind == "equal" or (final and self._keyboard.clock.now() - since >= STEADY):
                break
        # A field for numbers may refuse every character.
        if (
            match is None
            and not re.search(r"\d", self.text)
            and await self._keyboard.require_open().numeric_field()
        ):
            return self._judge(field, field.value, Match("altered"))
        if match and match.kind == "altered" and match.missing and self._keyed:
            if not probe:
                return self._unverified()
            # The app is given as long again as it took over the other keys.
            if (later := await self._offer(field, match.missing, since - began + BRIEF)) is not None:
                # Even if the text now looks right, this may be the first key, with the second yet to come.
                raise TextFailed(
                    tr(
                        "{entered}, but a key was lost or came late, and the field now holds {text}. "
                        "Clear the field before you type again.",
                        **self._told(later),
                    ),
                    self._kept(later),
                )
        return self._judge(field, value or "", match)

    def _compare(self, field: TextField, tree: Tree, now: str) -> tuple[str, Match]:
        """Also returns the text, together with any that ran over into the next fields."""
        for held in (now, now + field.overflow(tree)):
            if self._password:  # Only its length shows, in characters or in UTF-16 units.
                lengths = {len(self.text), len(self.text.encode("utf-16-le", "replace")) // 2}
                added = {len(held) - field.value.count("•"), len(held) - len(field.value)}
                match = Match("equal" if added & lengths else "wrong")
            elif is_masked(field.value, self.text, held):
                match = Match("unknown")
            else:
                match = compare(field.value, self.text, held, by_keys=self._keyed and not self._pasted)
                if match.kind == "wrong" and field.ambiguous:
                    match = compare(field.element.text, self.text, held, by_keys=self._keyed)
            if match.kind != "wrong" and not match.missing:
                return held, match
        # The rest belonged in the fields that it passed the focus to.
        cut_off = match.missing.isalnum() and field.lost_focus(tree) and held == now
        return held, Match("wrong") if cut_off else match

    def _took_it_unseen(self, field: TextField, tree: Tree, waited: float) -> bool:
        """Whether a field that is as it was may have taken the text all the same."""
        old, new = words(field.tree), words(tree)
        if sum(self.text in word for word in new) > sum(self.text in word for word in old):
            return waited >= STEADY or not self._keyed  # It has handed the text on, as a scanner's does.
        if self._password and not field.value.startswith("•"):
            return waited >= PATIENCE  # Some never show their length.
        # A custom view may show no text. The text may have replaced itself, or be the same as the hint.
        blind = not field.element.editable or field.element.text == self.text
        swallowed = self._keyed and not self.text.isdigit()
        return waited >= BRIEF and (blind or (new != old and not swallowed))

    def _judge(self, field: TextField, value: str, match: Match | None) -> Effect:
        if match is None:
            if not self._keyed:
                self._keyboard.paste_ignored.add(field.identity)
            raise TextFailed(
                tr(
                    "{entered}, but nothing on the screen shows it. It was not sent again, since the app may "
                    "have taken it. Check the field on the phone.",
                    entered=self._method,
                ),
                self._kept(value),
            )
        if match.kind == "unknown":
            return self._unverified()
        if match.kind == "equal":
            if self._password:
                return Effect(tr("{entered}; its length was read back.", entered=self._method), "unverified")
            return Effect(tr("{entered} and read back.", entered=self._method), "verified", value)
        if match.kind == "altered":
            note = tr("{entered}; the app changed it, and the field holds {text}.", **self._told(value))
            return Effect(note, "altered", self._kept(value))
        raise TextFailed(
            tr(
                "{entered}, but the field holds {text}. Characters were lost, repeated or rewritten on the "
                "way. Switch the phone to a plain English keyboard, or type it on the phone.",
                **self._told(value),
            ),
            self._kept(value),
        )

    async def _offer(self, field: TextField, missing: str, seconds: float) -> str | None:
        """Press the keys that are certainly not in the field. A filter or a full field refuses them again.

        Returns what the field holds if it takes one, which shows that the first was lost.
        """
        tree = await self._keyboard.tree()
        held = field.read(tree) if tree else None
        if held is None or "\n" in missing or "\t" in missing:  # Enter or Tab again could send or move on.
            return None
        await self._keyboard.type_keys(missing)
        async for _ in self._keyboard.poll(seconds):
            if (tree := await self._keyboard.tree()) and (now := field.read(tree)) != held:
                return now or ""
        return None

    async def _without_field(self) -> Effect:
        """With a tree in which nothing could take text, there must be some sign of it on the screen."""
        if self._before and await self._is_in_picture(self._before):
            note = tr("{entered}, and read back by sight.", entered=self._method)
            return Effect(note, "verified", self._kept(self.text))
        if self._before is None or self._tree is None or self._tree.keyboard or self._pasted:
            return self._unverified()
        async for _ in self._keyboard.poll(BRIEF):
            if await self._keyboard.tree() != self._tree or await has_changed(
                self._before.settled, await self._keyboard.require_open().frame()
            ):
                return self._unverified()
        raise TextFailed(tr("No field has the focus, and typing changed nothing. Tap a field first."))

    async def _is_in_picture(self, before: Observation) -> bool:
        """Whether one more line now reads as the text, or one that was there has gained it at its end."""
        if self._password or (then := await asyncio.to_thread(before.words.read)) is None:
            return False
        async for _ in self._keyboard.poll(0 if self._keyboard.device.instant else BRIEF):
            device = self._keyboard.require_open()
            found, frame = await device.inspect(), (await settle(device, self._keyboard.clock)).frame
            now = await asyncio.to_thread(lazy_words(device, frame, found.tree, found.keyboard).read)
            if now and _has_gained(then, now, self.text):
                return True
        return False

    @property
    def _method(self) -> str:
        return tr("Typed as keys") if self._keyed else tr("Pasted", "how text was entered")

    def _unverified(self) -> Effect:
        return Effect(tr("{entered}; not read back.", entered=self._method), "unverified")

    def _kept(self, value: str) -> str | None:
        """A secret that has been changed would no longer be recognised, and so not masked."""
        return None if self._secret else value

    def _told(self, value: str) -> dict[str, str]:
        shown = tr("a text of length {length}", length=len(value)) if self._secret else quoted(value)
        return {"entered": self._method, "text": shown}
