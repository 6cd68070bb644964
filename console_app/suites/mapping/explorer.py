"""The driver that explores an app breadth-first. The graph is built afterwards, from its session."""

import asyncio
from collections import deque
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from console_app.cases.likeness import tree_difference
from console_app.cases.locating import NotFound, aimed_anew
from console_app.config.settings import RiskRules
from console_app.device.app_names import find_app
from console_app.device.base import App, Device
from console_app.errors import ActionFailed, BadInput
from console_app.run.agent_loop import ending_at
from console_app.run.agents import ChosenAgent
from console_app.run.ending import Ending
from console_app.run.gate import Gate
from console_app.run.looking import View
from console_app.run.recheck import same_element
from console_app.run.risk import assess, assess_name
from console_app.run.session import Session
from console_app.suites.mapping.candidates import Candidate, from_tree
from console_app.suites.mapping.sameness import Look, closest, likeness
from tapdeck_agents.actions import Action, Key, Open, Press, Tap
from tapdeck_agents.advisers import read_names
from tapdeck_agents.agent import Proposal, Turn
from tapdeck_agents.describe import quoted
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.language import tr
from tapdeck_agents.prompts.mapping import CONTROLS
from tapdeck_agents.target import target_of
from tapdeck_agents.tree import Tree

_SMALL = (270, 600)


@dataclass(frozen=True)
class Limits:
    #: Actions from the app's first screen.
    depth: int = 3
    #: Each is a path that ends in an action not tried before.
    trajectories: int = 50
    #: Erase the app's data at each start, so that what was tried leaves no trace.
    clear: bool = False
    allow_risky: bool = False


@dataclass(frozen=True)
class _Place:
    look: Look
    #: Each action that leads here, with the screen that it was taken on.
    path: tuple[tuple[Look, Action], ...]


class _Ended(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Explorer:
    def __init__(self, app: App, limits: Limits, rules: RiskRules, chosen: ChosenAgent | None) -> None:
        """`chosen` is a model, for screens that have no tree."""
        self._app = app
        self._name = app.name or app.package
        self._limits = limits
        self._rules = rules
        self._chosen = chosen
        self._seen: dict[str, Look] = {}
        self._came_from: Look | None = None
        self._tried: set[tuple[str, type]] = set()
        self._novel: deque[_Place] = deque()
        # A control that was tried on another screen, such as a second product's Add, waits for all the rest.
        self._repeats: deque[tuple[_Place, list[Candidate]]] = deque()
        self.counts = dict.fromkeys(("trajectories", "screens", "risky", "outside", "lost", "blind"), 0)

    @classmethod
    async def of(
        cls, device: Device, app: str, limits: Limits, rules: RiskRules, chosen: ChosenAgent | None
    ) -> "Explorer":
        try:
            return cls(await find_app(device, app), limits, rules, chosen)
        except ActionFailed as error:
            raise BadInput(str(error)) from None

    @property
    def about(self) -> dict[str, Any]:
        """What the log says of its session."""
        model = self._chosen.about if self._chosen else {"agent": ""}
        return {**model, "kind": "exploration", "instruction": tr("Explore {app}", app=self._name)}

    async def __call__(self, session: Session) -> Ending:
        self._session = session
        if self._chosen and self._chosen.model:
            self._chosen.model.session = session
        session.record.app = self._app.package
        try:
            await self._stand(await session.look())
            await self._do(Key("home"), tr("The graph begins on the home screen."))
            await self._restart()
            await self._note(())
            while (self._novel or self._repeats) and self._left:
                await (
                    self._expand(self._novel.popleft())
                    if self._novel
                    else self._try_all(*self._repeats.popleft())
                )
        except _Ended as ended:
            return ended.ending
        except EndpointError as error:
            return Ending("could_not_run", "endpoint", str(error))
        if self.counts["blind"] and not self.counts["trajectories"]:
            return Ending(
                "could_not_run",
                "no_tree",
                tr("{app} has no UI tree. Choose a model to find its controls.", app=self._name),
            )
        return Ending("done", "" if self._left else "trajectories", self._summary())

    @property
    def _left(self) -> int:
        return self._limits.trajectories - self.counts["trajectories"]

    @property
    def _inside(self) -> bool:
        return self._view.app == self._app.package

    async def _expand(self, place: _Place) -> None:
        tree = place.look.tree
        if not tree and not self._chosen:
            self.counts["blind"] += 1
            return
        if tree is None and not await self._reach(place):
            return
        found = await asyncio.to_thread(from_tree, tree) if tree else await self._ask_for_controls()
        self._repeats.append((place, [c for c in found if (c.name, type(c.action)) in self._tried]))
        fresh = [c for c in found if (c.name, type(c.action)) not in self._tried]
        self._tried |= {(c.name, type(c.action)) for c in fresh}
        await self._try_all(place, fresh)

    async def _try_all(self, place: _Place, candidates: list[Candidate]) -> None:
        for candidate in candidates:
            if not self._left or not await self._reach(place):
                return
            await self._try(place, candidate)

    async def _try(self, place: _Place, candidate: Candidate) -> None:
        why = tr("Not tried yet, at depth {depth}.", depth=len(place.path) + 1)
        if candidate.action:
            proposal = Proposal(self._aimed(place.look, candidate.action))
        else:
            assert self._chosen
            self._session.watcher.doing("thinking")
            turn = Turn(f"Tap {quoted(candidate.name)}.", await self._view.screen())
            proposal = await self._chosen.agent.propose(turn)
        action, before = proposal.action, self._here
        if action is None or not (candidate.action or isinstance(action, Tap)):
            return
        risk = assess_name(candidate.name, self._rules) if not candidate.action else None
        risk = risk or await asyncio.to_thread(assess, action, self._view, self._rules)
        # Where the rules cannot see, the reviewer is asked: the operator may waive that for the app.
        if risk and risk.blind_in is None and not self._limits.allow_risky:
            self.counts["risky"] += 1
            self._leave_alone(action, risk.reason)
            return
        self.counts["trajectories"] += 1
        if not (done := await self._do(replace(proposal, reasoning=proposal.reasoning or why))):
            return
        if not self._inside:
            self.counts["outside"] += 1
        elif _flipped(done, before.tree, self._view.tree):
            await self._note(None)
            await self._do(done, tr("Putting the switch back."))
        else:
            await self._note((*place.path, (before, done)))

    def _leave_alone(self, action: Action, risk: str) -> None:
        fields = {"proposal": action, "proposed_target": target_of(action, self._view.tree), "risk": risk}
        why = {"decision": "rejected", "decided_by": "auto", "note": tr("Left alone: {risk}", risk=risk)}
        self._session.note("agent", self._view, "not_performed", **fields, **why)

    async def _note(self, path: tuple[tuple[Look, Action], ...] | None) -> None:
        """Remember the screen in front, and with a path to it, come back to explore it."""
        look = self._here
        if (await asyncio.to_thread(closest, look, self._seen))[1].same:
            return
        self._seen[str(len(self._seen))] = look
        self.counts["screens"] += 1
        if path is not None and len(path) < self._limits.depth:
            self._novel.append(_Place(look, path))

    async def _reach(self, place: _Place) -> bool:
        """Onwards or by Back if that will do, and otherwise from the start."""
        if await self._at(place.look):
            return True
        done = await self._progress_along(place)
        if done is None and self._came_from and await asyncio.to_thread(_same, self._came_from, place.look):
            await self._do(Key("back"), tr("Going back to try the next control."))
            if await self._at(place.look):
                return True
        if done is None or self._limits.clear:
            done = 0
            await self._restart()
        for look, action in place.path[done:]:
            aimed = self._aimed(look, action) if await self._at(look, roughly=True) else None
            if aimed is None or not await self._do(
                aimed, tr("On the way to a screen that is not explored yet.")
            ):
                break
        else:
            if await self._at(place.look, roughly=True):
                return True
        self.counts["lost"] += 1
        return False

    async def _progress_along(self, place: _Place) -> int | None:
        """How much of the way there is behind the screen in front, if that is on the way."""
        for done in reversed(range(len(place.path))):
            if await self._at(place.path[done][0]):
                return done
        return None

    async def _at(self, look: Look, *, roughly: bool = False) -> bool:
        """Roughly is the same page, though what was tried meanwhile may have left a badge or a row on it."""
        if not self._inside:
            return False
        if roughly and look.tree and self._view.tree:
            return not tree_difference(look.tree, self._view.tree, None, (), scrolled=False)
        return await asyncio.to_thread(_same, look, self._here)

    def _aimed(self, then: Look, action: Action) -> Action | None:
        """None if its target has gone."""
        target = target_of(action, then.tree)
        if not (isinstance(action, Press) and target and then.tree and self._view.tree):
            return action
        try:
            return aimed_anew(action, target, then.tree, self._view.tree)
        except NotFound:
            return None

    async def _restart(self) -> None:
        package, clear = self._app.package, self._limits.clear

        async def end(gate: Gate) -> None:
            manager = gate.passage().manager
            await (manager.clear if clear else manager.stop)(package)

        name = self._name
        label = tr("Clear the data of {app}", app=name) if clear else tr("Stop {app}", app=name)
        outcome = await self._session.command(end, self._view, label=label)
        if outcome.step.outcome == "failed":
            raise _Ended(Ending("could_not_run", "reset", outcome.step.note))
        await self._stand(outcome.after or await self._session.look())
        await self._do(Open(name), tr("Each trajectory begins at the app's first screen."))
        self._came_from = None
        if not self._inside:
            words = tr(
                "{app} did not come to the front. Open it once by hand, and answer whatever it asks.",
                app=name,
            )
            raise _Ended(Ending("could_not_run", "no_app", words))

    async def _do(self, what: Proposal | Action, why: str = "") -> Action | None:
        """What was performed, which is the operator's own action if they changed it."""
        proposal = what if isinstance(what, Proposal) else Proposal(what, why)
        model, before = self._chosen and self._chosen.model, self._here
        cost = model.profile.cost(proposal.tokens_in, proposal.tokens_out) if model else None
        outcome = await self._session.step(proposal, self._view, "agent", cost=cost)
        if ending := ending_at(outcome.step):
            raise _Ended(ending)
        await self._stand(outcome.after or await self._session.look())
        self._came_from = before if outcome.step.outcome == "performed" else None
        return outcome.step.action if outcome.step.outcome == "performed" else None

    async def _stand(self, view: View) -> None:
        self._view = view
        # A look is kept for the whole exploration, and a frame is 8 MB.
        size = (_SMALL[1], _SMALL[0]) if view.frame.landscape else _SMALL
        small = await asyncio.to_thread(lambda: view.frame.picture().resize(size, Image.Resampling.BOX))
        self._here = Look(lambda: small, view.app, view.tree)

    async def _ask_for_controls(self) -> list[Candidate]:
        assert self._chosen and self._chosen.model
        self._session.watcher.doing("thinking")
        answer, call = await self._chosen.model.ask(CONTROLS, ["List this screen's controls."], [self._view])
        self._session.journal.event("model_call", role="explorer", **call)
        return [Candidate(name) for name in read_names(answer)]

    def _summary(self) -> str:
        counts = self.counts
        parts = {
            "screens": tr(
                "{screens} screens in {trajectories} trajectories.",
                screens=counts["screens"],
                trajectories=counts["trajectories"],
            ),
            "risky": tr("Risky controls left alone: {n}.", n=counts["risky"]),
            "outside": tr("Controls that left the app: {n}.", n=counts["outside"]),
            "lost": tr("Screens that could not be reached again: {n}.", n=counts["lost"]),
            "blind": tr("Screens with no UI tree, which need a model: {n}.", n=counts["blind"]),
        }
        more = [] if self._left else [tr("That is the limit, so there may be more.")]
        return " ".join([*(words for name, words in parts.items() if counts[name]), *more])


def _same(one: Look, other: Look) -> bool:
    return likeness(one, other).same


def _flipped(action: Action, then: Tree | None, now: Tree | None) -> bool:
    """Whether the same tap again would undo it, as with a switch or its row."""
    was, left = target_of(action, then), target_of(action, now)
    if not (isinstance(action, Tap) and then and now and was and left and same_element(was, left)):
        return False
    states = [
        [e.checked for e in tree.family(target.element) if e.checkable and not e.cls.endswith("RadioButton")]
        for tree, target in ((then, was), (now, left))
    ]
    return states[0] != states[1]
