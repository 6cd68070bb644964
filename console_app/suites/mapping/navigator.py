"""Moves an explorer about in its app, and finds the way back to a screen that it has seen."""

import asyncio
from dataclasses import dataclass

from PIL import Image

from console_app.cases.likeness import tree_difference
from console_app.cases.locating import NotFound, aimed_anew
from console_app.device.base import App
from console_app.run.agent_loop import ending_at
from console_app.run.ending import Ending
from console_app.run.gate import Gate
from console_app.run.looking import View
from console_app.run.model import Model
from console_app.run.session import Session
from console_app.suites.mapping.sameness import Look, likeness
from tapdeck_agents.actions import Action, Key, Open, Press
from tapdeck_agents.agent import Proposal
from tapdeck_agents.language import tr
from tapdeck_agents.target import target_of

_SMALL = (270, 600)
#: Each action that leads to a screen, with the screen that it was taken on.
Route = tuple[tuple[Look, Action], ...]


@dataclass(frozen=True)
class Place:
    look: Look
    path: Route


class Ended(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Navigator:
    #: The screen in front, once it stands somewhere.
    view: View
    here: Look

    def __init__(self, session: Session, app: App, model: Model | None, *, clear: bool) -> None:
        self._session = session
        self._app = app
        self._model = model
        self._clear = clear
        self._came_from: Look | None = None

    @property
    def inside(self) -> bool:
        return self.view.app == self._app.package

    async def reach(self, place: Place) -> bool:
        """Onwards or by Back if that will do, and otherwise from the start."""
        if await self._at(place.look):
            return True
        done = await self._progress_along(place)
        if done is None and self._came_from and await asyncio.to_thread(_same, self._came_from, place.look):
            await self.do(Key("back"), tr("Going back to try the next control."))
            if await self._at(place.look):
                return True
        if done is None or self._clear:
            done = 0
            await self.restart()
        for look, action in place.path[done:]:
            aimed = self.aimed(look, action) if await self._at(look, roughly=True) else None
            if aimed is None or not await self.do(
                aimed, tr("On the way to a screen that is not explored yet.")
            ):
                break
        else:
            if await self._at(place.look, roughly=True):
                return True
        return False

    async def _progress_along(self, place: Place) -> int | None:
        """How much of the way there is behind the screen in front, if that is on the way."""
        for done in reversed(range(len(place.path))):
            if await self._at(place.path[done][0]):
                return done
        return None

    async def _at(self, look: Look, *, roughly: bool = False) -> bool:
        """Roughly is the same page, though what was tried meanwhile may have left a badge or a row on it."""
        if not self.inside:
            return False
        if roughly and look.tree and self.view.tree:
            return not tree_difference(look.tree, self.view.tree, None, (), scrolled=False)
        return await asyncio.to_thread(_same, look, self.here)

    def aimed(self, then: Look, action: Action) -> Action | None:
        """None if its target has gone."""
        target = target_of(action, then.tree)
        if not (isinstance(action, Press) and target and then.tree and self.view.tree):
            return action
        try:
            return aimed_anew(action, target, then.tree, self.view.tree)
        except NotFound:
            return None

    async def restart(self) -> None:
        package, clear = self._app.package, self._clear

        async def end(gate: Gate) -> None:
            manager = gate.passage().manager
            await (manager.clear if clear else manager.stop)(package)

        name = self._app.name or package
        label = tr("Clear the data of {app}", app=name) if clear else tr("Stop {app}", app=name)
        outcome = await self._session.command(end, self.view, label=label)
        if outcome.step.outcome == "failed":
            raise Ended(Ending("could_not_run", "reset", outcome.step.note))
        await self.stand(outcome.after or await self._session.look())
        await self.do(Open(name), tr("Each trajectory begins at the app's first screen."))
        self._came_from = None
        if not self.inside:
            words = tr(
                "{app} did not come to the front. Open it once by hand, and answer whatever it asks.",
                app=name,
            )
            raise Ended(Ending("could_not_run", "no_app", words))

    async def do(self, what: Proposal | Action, why: str = "") -> Action | None:
        """What was performed, which is the operator's own action if they changed it."""
        proposal = what if isinstance(what, Proposal) else Proposal(what, why)
        model, before = self._model, self.here
        cost = model.profile.cost(proposal.tokens_in, proposal.tokens_out) if model else None
        outcome = await self._session.step(proposal, self.view, "agent", cost=cost)
        if ending := ending_at(outcome.step, waiver="--allow-blind"):
            raise Ended(ending)
        await self.stand(outcome.after or await self._session.look())
        self._came_from = before if outcome.step.outcome == "performed" else None
        return outcome.step.action if outcome.step.outcome == "performed" else None

    async def stand(self, view: View) -> None:
        self.view = view
        # A look is kept for the whole exploration, and a frame is 8 MB.
        size = (_SMALL[1], _SMALL[0]) if view.frame.landscape else _SMALL
        small = await asyncio.to_thread(lambda: view.frame.picture().resize(size, Image.Resampling.BOX))
        self.here = Look(lambda: small, view.app, view.tree)


def _same(one: Look, other: Look) -> bool:
    return likeness(one, other).same
