"""Looks at the phone for a flow, again and again until a deadline, and dismisses pop-ups on the way."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Unpack

from console_app.device.base import TOAST_SECONDS
from console_app.errors import CouldNotRun
from console_app.flows.failure import Failure, blind
from console_app.flows.folder_config import Popup
from console_app.screen import ocr
from console_app.screen.ocr_tree import is_read_well, unread_regions
from console_app.screen.patterns import PatternTimeout, escaped
from console_app.screen.selectors import Selector, can_be_seen, in_toasts, may_be_toast, select
from console_app.session.observation import Observation, has_moved
from console_app.session.secrets import placeholder
from console_app.session.session import Session
from console_app.session.stepper import StepResult, Work
from console_app.store.masking import Mask, masked_data, masked_tree
from console_app.store.records import Source, StepFields, StepRecord
from tapdeck_agents.actions import Action, Point, Swipe, Tap, on_screen
from tapdeck_agents.agent import Proposal
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import EMOJI, Element
from tapdeck_agents.language import tr
from tapdeck_agents.occlusion import Cover, is_spinner
from tapdeck_agents.tree import Tree

#: A holder with more of the screen than this is the page, or the shade over it.
_LARGEST_POPUP = 0.8
# In the 0 to 1000 space.
_MARGIN = 40
_SHORTEST_SWIPE = 80
#: Slow enough that the list stops with the finger.
_SWIPE_SECONDS = 0.6


def foremost(tree: Tree, matches: list[Element]) -> Element:
    """The first match, unless what covers it holds one too, as when Delete asks "Delete?".

    A later match elsewhere is another row's, and never stands in for a covered one.
    """
    first = matches[0]
    cover = None if tree.exposed_point(first) else tree.cover(first)
    if cover is None or cover.element is None or cover.element.layer != "app" or clearing_swipe(tree, first):
        return first
    on_cover = (m for m in matches if cover.element.index in _lineage(tree, m) and tree.exposed_point(m))
    return next(on_cover, first)


def clearing_swipe(tree: Tree, element: Element) -> Swipe | None:
    """A swipe that moves it out from under a bar, a button or the keyboard, if its list can."""
    cover = tree.cover(element)
    holder = next((e for e in tree.ancestors(element) if e.scrollable), None)
    if cover is None or cover.kind in ("scrim", "transparent") or holder is None:
        return None
    area, over = holder.box, cover.box
    # A swipe across a pager or a row of chips would not scroll it.
    if "Horizontal" in holder.cls or "Pager" in holder.cls or area.height < 2 * element.box.height:
        return None
    if over.top - area.top > area.bottom - over.bottom:
        start = over.top - _MARGIN
        end = max(area.top + _MARGIN, start - max(_SHORTEST_SWIPE, element.box.bottom - start))
        room = start - end
    else:
        start = over.bottom + _MARGIN
        end = min(area.bottom - _MARGIN, start + max(_SHORTEST_SWIPE, start - element.box.top))
        room = end - start
    x = area.centre[0]
    if room < _SHORTEST_SWIPE - 1 or tree.cover(holder, (x, start)):
        return None
    return Swipe(x, on_screen(start), x, on_screen(end), _SWIPE_SECONDS)


def covered_words(words: str, tree: Tree, element: Element, point: Point | None = None) -> str:
    """The sentence that says what covers the element, which `words` name."""
    cover = tree.cover(element, point)
    if cover and cover.kind == "keyboard":
        return tr("Found {element}, but the keyboard covers it. Add hideKeyboard.", element=words)
    if cover and cover.element and any(map(is_spinner, tree.family(cover.element))):
        return tr("Found {element}, but a loading indicator still lies over the page.", element=words)
    if cover and (name := _name(tree, cover, element)):
        return tr(
            "Found {element}, but {cover} covers it. Close that first, or give it a pop-up rule.",
            element=words,
            cover=name,
        )
    return tr("Found {element}, but something with no name covers it.", element=words)


def why_unseen(selector: Selector) -> str:
    """For a selector that no picture can settle."""
    if ocr.can_read(selector.get("text", "")):
        return tr("A picture shows only texts and places, so select by text alone there.")
    return tr("Only Latin letters, Chinese and Japanese can be read from a picture.")


def under_keyboard(selector: Selector, observation: Observation) -> Failure | None:
    """A tree tells what the keyboard hides, and a picture does not."""
    keyboard = observation.words.tree.keyboard if observation.words.tree else None
    regions = unread_regions(observation.tree) if keyboard and "text" in selector else []
    if keyboard and any(region.intersection(keyboard).height > _MARGIN for region in regions):
        return blind(observation, tr("The keyboard hides a part of its picture. Add hideKeyboard."))
    return None


def popup_parts(tree: Tree, sign: Element, button: Element) -> set[int]:
    """The indexes of a pop-up's elements. Many are no window of their own, but a card over the page."""
    above_sign = _lineage(tree, sign)
    shared = [index for index in _lineage(tree, button)[1:] if index in above_sign] or [button.index]
    cards = [index for index in shared if tree.elements[index].box.share <= _LARGEST_POPUP]
    return {element.index for element in tree.family(tree.elements[cards[-1] if cards else shared[0]])}


def _name(tree: Tree, cover: Cover, element: Element) -> str:
    """Its first words, and those that would have taken the tap."""
    if cover.element is None:
        return ""
    inside = [e.names[0] for e in tree.family(cover.element) if e.names and e.box.share and not e.editable]
    hit = tree.at(*element.box.centre)
    names = dict.fromkeys(filter(None, (*inside[:1], tree.label(hit) if hit else "")))
    bare_id = cover.element.id.rpartition("/")[2]
    return " / ".join(map(quoted, names)) or (f"id {bare_id}" if bare_id else "")


def _lineage(tree: Tree, element: Element) -> list[int]:
    return [element.index, *(holder.index for holder in tree.ancestors(element))]


_POLL = 0.2
#: For this long a view serves again, if the picture has not moved.
_FRESH = 0.5
_MOST_POPUPS = 5
#: Phones give an empty tree now and then, so one such look at the deadline settles nothing.
_LAST_LOOKS = 3


class ScreenPoller:
    """Looks at the phone again and again until a deadline, and dismisses pop-ups on the way."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._clock = session.clock
        self._observation: Observation | None = None
        self._seen_at = self._acted_at = session.clock.now()
        self._first_look: float | None = None
        #: With their values resolved.
        self.popups: list[Popup] = []
        #: The words that a file would hold if its encoding was guessed wrongly, each with that file's path.
        self.misreadings: dict[str, str] = {}
        #: The pop-up that the last step with a target was aimed into.
        self._entered: Popup | None = None
        #: How many looks in a row have given no UI tree.
        self._treeless = 0

    def forget(self) -> None:
        """Someone else has used the phone."""
        self._observation, self._acted_at = None, self._clock.now()

    def restart_clock(self) -> None:
        """Waits count from now, as they do from an input."""
        self._acted_at = self._clock.now()

    async def look(self) -> Observation:
        observation = self._observation
        old = self._clock.now() - self._seen_at > _FRESH
        if (
            observation is None
            or old
            or await has_moved(observation.settled, await self._session.device.frame())
        ):
            observation = self._observation = await self._session.look()
            self._seen_at, self._treeless = self._clock.now(), 0 if observation.tree else self._treeless + 1
            self._first_look = self._seen_at if self._first_look is None else self._first_look
        return observation

    def toast_doubt(self, selector: Selector, observation: Observation) -> str:
        """Why a toast that fits the selector could have gone unheard, or nothing if it could not."""
        since = observation.toasts_since
        # Toasts from before the flow began are not its concern.
        counted = max(self._first_look or self._seen_at, self._seen_at - TOAST_SECONDS)
        if not may_be_toast(selector) or (since is not None and since <= counted):
            return ""
        if since is None:
            why = self._session.device.tree_notice or tr(
                "Another program started uiautomator2's server, and only that one hears toasts. Close it."
            )
        else:
            why = tr("uiautomator2's server had only just started again.")
        return tr("A toast with this text would not have been heard. {why}", why=why)

    async def watch(
        self, seconds: float, wanted: Selector | None = None, *, least: int = 1
    ) -> AsyncIterator[Observation]:
        """At least `least` views. As in Maestro, the time counts from the last input.

        A pop-up is left alone when `wanted` is part of it.
        """
        dismissed = looks = 0
        while True:
            late = self._clock.now() >= self._acted_at + seconds
            observation = await self.look()
            if observation.words.pending and self._treeless == 1:  # It may be only a passing fault.
                self._observation = None
                continue
            await observation.read_words()
            self._refuse_misread(observation)
            if button := await self._dismissal(observation, wanted):
                if dismissed == _MOST_POPUPS:
                    # To go on would be to check, or to tap, a screen that the pop-up hides.
                    cause = tr(
                        "A pop-up is still there after {tries} tries. Check its rule in config.yaml.",
                        tries=dismissed,
                    )
                    raise Failure(cause, "action", observation=observation)
                await self.act(Tap(*button), observation, "popup", place="config.yaml")
                dismissed += 1
                continue
            acted_at = self._acted_at
            yield observation
            looks += 1
            if late and acted_at == self._acted_at and looks >= (least if observation.tree else _LAST_LOOKS):
                return
            await self._clock.sleep(_POLL)
            self._observation = None

    def _refuse_misread(self, observation: Observation) -> None:
        """A word that was misread is on no screen, so a check, a condition or a script would go wrong."""
        tree = observation.full_tree if self.misreadings else None
        shown = "\n".join([*observation.toasts, *(n for e in tree.content for n in e.names)]) if tree else ""
        if word := next((word for word in self.misreadings if word in shown), None):
            raise CouldNotRun(
                tr(
                    "{path} was read in the wrong encoding: in another it says {text}, as the screen does. "
                    "Save it as UTF-8 in the program that made it.",
                    path=self.misreadings[word],
                    text=quoted(word),
                )
            )

    async def look_again(self) -> Observation:
        await self._clock.sleep(_POLL)
        self._observation = None
        observation = await self.look()
        await observation.read_words()
        return observation

    async def clear_view(self, wanted: Selector | None = None) -> Observation:
        """The screen now, with no pop-up on it."""
        return await anext(self.watch(0, wanted))

    def unreadable(self, selector: Selector, observation: Observation) -> Failure | None:
        """Why this look cannot show that the selector's element is missing, if it cannot."""
        tree, words = observation.tree, observation.words.tree
        if not unread_regions(tree) or (tree and "text" not in selector):
            return None
        if tree is None and not (observation.hollow and self._treeless >= _LAST_LOOKS):
            return blind(observation)
        if words is None:
            why = tr("Its picture could not be read either, because {reason}.", reason=ocr.problem())
            return blind(observation, why if ocr.problem() else "")
        if (tree is None and not can_be_seen(selector)) or (
            words.words and not ocr.can_read(selector["text"])
        ):
            return blind(observation, why_unseen(selector))
        if not is_read_well(words, whole=tree is None):
            return blind(observation, tr("Too little of its picture could be read."))
        return None

    async def find(
        self, selector: Selector, observation: Observation, *, near: bool = False
    ) -> list[Element]:
        """The elements come back with secrets as names, though they are matched by their values."""
        if (tree := observation.full_tree) is None:
            return []
        selector, reveal = self._comparable(selector)
        shown = await asyncio.to_thread(masked_tree, tree, reveal)
        if EMOJI.search(json.dumps(selector, ensure_ascii=False, default=dict)):  # As dots, all are alike.
            shown = await self._session.device.restore_emoji(shown)
        try:
            found = await asyncio.to_thread(select, selector, shown, near=near)
        except PatternTimeout:
            raise _runaway(observation) from None
        return [tree.elements[element.index] for element in found]

    async def shows(self, selector: Selector, observation: Observation, *, masked: bool = False) -> bool:
        """As a toast, or an element that nothing hides. With `masked`, the selector holds secrets' names."""
        secrets = self._session.secrets
        if masked:
            selector = masked_data(dict(selector), lambda text: secrets.reveal(text, escaped))
        wanted, reveal = self._comparable(selector)
        toasts = tuple(map(reveal, observation.toasts))
        try:
            found, tree = await self.find(selector, observation), observation.full_tree
            return any(tree and not tree.hidden_by(e) for e in found) or in_toasts(wanted, toasts)
        except PatternTimeout:
            raise _runaway(observation) from None

    async def act(
        self,
        action: Action,
        observation: Observation,
        source: Source = "replay",
        **fields: Unpack[StepFields],
    ) -> StepRecord:
        """The step is stale, and was not performed, if the screen changed first."""
        return self._after(await self._session.step(Proposal(action), observation, source, **fields))

    async def command(self, work: Work, **fields: Unpack[StepFields]) -> StepRecord:
        return self._after(await self._session.command(work, await self.look(), **fields))

    def _comparable(self, selector: Selector) -> tuple[Selector, Mask]:
        """A client's pattern meets a secret only as its name, or it could read it letter by letter."""
        secrets = self._session.secrets
        if not self._session.reviews_commands:
            return selector, secrets.reveal
        names = {secrets.reveal(name, escaped): escaped(name) for name in map(placeholder, secrets.names)}

        def named(text: str) -> str:
            for value, name in names.items():
                text = text.replace(value, f"(?:{value}|{name})")
            return text

        return masked_data(dict(selector), named), str

    def _after(self, outcome: StepResult) -> StepRecord:
        self._observation, self._seen_at = outcome.after, self._clock.now()
        if outcome.after:
            self._treeless = 0 if outcome.after.tree else self._treeless + 1
        if outcome.step.outcome != "stale":
            self._acted_at = self._clock.now()
        return outcome.step

    async def _dismissal(self, observation: Observation, wanted: Selector | None) -> Point | None:
        """Where to tap the button of a pop-up that is in the way."""
        if (tree := observation.full_tree) is None:
            return None
        for popup in self.popups:
            signs = await self.find(popup.sign, observation)
            buttons = await self.find(popup.button, observation) if signs else []
            # The page beneath may have a button of the same name, such as Close.
            known = [(popup_parts(tree, signs[0], b), b) for b in buttons if tree.exposed_point(b)]
            known = [(parts, b) for parts, b in known if signs[0].index in parts]
            if not known:
                continue
            parts, button = min(known, key=lambda one: len(one[0]))
            if wanted:
                aimed = await self.find(wanted, observation)
            else:
                aimed = [tree.field] if tree.field and popup is self._entered else []
            if not any(element.index in parts for element in aimed):
                return tree.exposed_point(button)
            self._entered = popup
            return None
        self._entered = None
        return None


def _runaway(observation: Observation) -> Failure:
    """The pattern is not quoted, since it may hold a secret."""
    cause = tr("The selector is a runaway pattern, which takes too long to match. Simplify it.")
    return Failure(cause, "pattern", "could_not_run", observation)
