"""Brings memory into a run: proposes remembered steps, tells the model, and offers earlier corrections."""

import asyncio
import contextlib
from dataclasses import replace
from datetime import UTC, datetime

from console_app.config.risk_rules import RiskRules
from console_app.errors import TapdeckError
from console_app.memory.entries import AppNote, Correction, Entry, Move, Route
from console_app.memory.instructions import Request, normalised, refers_back
from console_app.memory.learning import move_of
from console_app.memory.library import Memory
from console_app.memory.recall import (
    Matcher,
    Recalled,
    RouteFollower,
    RunFacts,
    Sight,
    same_manner,
    same_move,
)
from console_app.screen.content import screen_content
from console_app.session.observation import Observation
from console_app.session.risk.rules import assess
from console_app.session.session import Session
from console_app.store.deletion import TOLD
from console_app.store.masking import masked_action
from console_app.store.records import Remembered, StepFields, StepRecord
from tapdeck_agents.action_json import to_json
from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Proposal
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.language import tr

_MOST_ROUTES = 5
_MOST_TOLD = 3
_MOST_NOTES = 20


class MemoryGuide:
    """Memory's part in one run. Call `look` on each turn, before the rest."""

    def __init__(self, memory: Memory, rules: RiskRules) -> None:
        self._memory = memory
        # A control that auto-run may always press still acts on whatever the screen now says.
        self._rules = rules.model_copy(update={"allowed": []})
        self._followers: list[RouteFollower] = []
        self._corrections: list[Matcher] = []
        self._of_app: dict[str, list[Entry]] = {}
        self._done: list[Move] = []
        self._leader: RouteFollower | None = None
        #: Each line of the prompt that came from a session, with that session, and those that the log has.
        self._lines: list[tuple[str, str]] = []
        self._logged: set[tuple[str, str]] = set()
        self._sight: Sight
        self._observation: Observation

    async def open(self, session: Session) -> None:
        self._session, record = session, session.record
        self._instruction, self._heard = session.secrets.mask(record.instruction), len(session.log.steps)
        context = await self._memory.context(record.continues, self._instruction)
        self._run = RunFacts(datetime.now(UTC), context)
        # A resumed run may have done any part of a route already.
        if record.resumes or (record.continues and refers_back(self._instruction)):
            return
        routes = [r for r in await self._memory.fitting(self._instruction, "route") if isinstance(r, Route)]
        fitted = [(route, request) for route in routes if (request := route.template.fit(self._instruction))]
        # An instruction's own route outweighs the others, even if it is switched off.
        fitted = [pair for pair in fitted if not pair[1].changed] or fitted
        self._followers = [
            RouteFollower(route, request, self._run)
            for route, request in fitted[:_MOST_ROUTES]
            if route.enabled
        ]
        corrections = await self._memory.fitting(self._instruction, "correction")
        self._corrections = [
            Matcher(one, request, self._run)
            for one in corrections
            if isinstance(one, Correction)
            and one.enabled
            and (request := one.template.fit(self._instruction))
        ]

    async def look(self, observation: Observation) -> None:
        session, app = self._session, observation.app
        for step in session.log.steps[self._heard :]:
            # The operator may have changed the task, or done any part of it.
            if step.hint or step.source == "hand":
                self._followers, self._corrections = [], []
        self._heard = len(session.log.steps)
        if app not in self._of_app:
            self._of_app[app] = await self._memory.of_app(app, self._instruction)
            with contextlib.suppress(TapdeckError):
                if (
                    app
                    and not session.device.instant
                    and (version := await session.device.manager.version(app))
                ):
                    session.record.app_versions[app] = version
        # With nothing to recall, the model need not wait for the picture's words.
        awaited = bool(self._followers or self._corrections) or any(
            isinstance(entry, Correction) for entry in self._of_app[app]
        )
        screen = await observation.screen(words=awaited)
        content = await asyncio.to_thread(screen_content, app, screen.tree, screen.picture)
        self._sight = Sight(screen, content, session.record.app_versions.get(app, ""))
        self._observation, self._leader = observation, None

    def recall(self) -> tuple[Proposal, StepFields] | None:
        """The remembered step for this screen, if there is no doubt about it. It blocks."""
        for follower in self._followers:
            if (found := follower.recall(self._sight)) is None:
                continue
            own = not follower.matcher.request.changed
            if correction := self._corrected(found.action, follower.route.learned_at if own else None):
                instead = self._instead(correction)
                return _proposal(instead, "step") if instead else None
            if self._safe(found):
                self._leader, self._followers = follower, [follower]
                return _proposal(found, "step")
        return None

    def notes(self) -> list[str]:
        """Lines for the model's prompt. It blocks."""
        entries = self._of_app[self._sight.screen.app]
        notes = [e for e in entries if isinstance(e, AppNote)][:_MOST_NOTES]
        lines: dict[str, Entry] = {f"The operator's note on this app: {note.text}": note for note in notes}
        plain = Request(normalised(self._instruction))
        matchers = {e.id: Matcher(e, plain, self._run) for e in entries if isinstance(e, Correction)}
        matchers = {m.entry.id: m for m in self._corrections} | {
            id_: m for id_, m in matchers.items() if all(id_ != own.entry.id for own in self._corrections)
        }
        told = {
            line: one
            for matcher in matchers.values()
            if isinstance(one := matcher.entry, Correction)
            and matcher.same_page(one.screen, self._sight)
            and (line := _told(one))
        }
        lines |= list(told.items())[:_MOST_TOLD]
        for follower in self._followers[:1]:
            if move := follower.hint(self._sight):
                lines[
                    f"For the task {quoted(follower.route.instruction)}, an earlier run did this here: "
                    f"{_said(move)}. Things may have changed since, so decide from the screen."
                ] = follower.route
        self._lines = [(entry.session, line) for line, entry in lines.items() if entry.session]
        return list(lines)

    async def correct(self, proposal: Proposal) -> tuple[Proposal, StepFields]:
        """The operator's earlier choice, if the model has repeated the mistake that they corrected."""
        for source, line in self._lines:
            if (source, line) not in self._logged:
                self._session.log.event(TOLD, from_session=source, text=line)
        self._logged.update(self._lines)
        action = proposal.action
        correction = await asyncio.to_thread(self._corrected, action, None) if action else None
        instead = await asyncio.to_thread(self._instead, correction) if correction else None
        if action is None or instead is None:
            return proposal, {}
        self._session.log.event(
            "correction_offered",
            entry=instead.entry.id,
            proposed=to_json(action),
            title=self._move(action).title,
        )
        offered, fields = _proposal(instead, "correction")
        return replace(proposal, action=offered.action, reasoning=offered.reasoning), fields

    def learn(self, step: StepRecord) -> None:
        """Keep the place on the route. It blocks."""
        if step.outcome == "performed" and step.action:
            move = self._move(step.action)
            self._done.append(move)
            for follower in self._followers:
                if follower is self._leader and step.decision == "approved":
                    follower.followed(self._sight)
                else:
                    follower.performed(move, self._sight)
        elif step.outcome != "stale" and (step.remembered or step.outcome != "not_performed"):
            self._lose()
        if step.remembered and step.decision in ("edited", "rejected"):
            self._corrections = []

    def _lose(self) -> None:
        self._corrections = []
        for follower in self._followers:
            follower.lose()

    def _move(self, action: Action) -> Move:
        return move_of(masked_action(action, self._session.secrets.mask) or action, self._sight.screen.tree)

    def _corrected(self, action: Action, since: datetime | None) -> Matcher | None:
        """The correction of this very action at this point, unless a newer one chose it."""
        move = self._move(action)
        for matcher in self._corrections:
            one, request = matcher.entry, matcher.request
            assert isinstance(one, Correction)
            if (since and one.learned_at <= since) or not matcher.same_page(one.screen, self._sight):
                continue
            if one.chosen and same_move(one.chosen, move, request):
                # It may have corrected only the place, the distance or the time.
                if same_manner(one.chosen, move) or not same_move(one.proposed, one.chosen):
                    return None
                if not same_manner(one.proposed, move):
                    continue
            counts = tuple(
                sum(bool(m and same_move(m, done, request)) for done in self._done)
                for m in (one.proposed, one.chosen)
            )
            if counts == one.earlier and same_move(one.proposed, move, request):
                return matcher
        return None

    def _instead(self, matcher: Matcher) -> Recalled | None:
        one = matcher.entry
        assert isinstance(one, Correction)
        # The screens before this one are not known to be unchanged, unless they are home screens or none.
        steady = len(self._done) <= 1 or any(follower.steady for follower in self._followers)
        chosen = one.chosen if one.offered else None
        action = chosen and matcher.aim(one.screen, chosen, self._sight, steady=steady)
        found = (
            Recalled(action, one, one.number, steady and matcher.unchanged(one.screen, self._sight))
            if action
            else None
        )
        return found if found and self._safe(found) else None

    def _safe(self, found: Recalled) -> bool:
        """A risky step is recalled only where nothing on the way to it has changed."""
        return found.unchanged or assess(found.action, self._observation, self._rules) is None


def _proposal(found: Recalled, kind: Remembered) -> tuple[Proposal, StepFields]:
    entry = found.entry
    if entry.session is None:
        source = tr("imported memory")
    else:
        source = tr("step {number} of session {session}", number=found.number, session=entry.session)
    if kind == "correction":
        reasoning = tr(
            "The model repeated a mistake. This is the operator's correction, from {source}.", source=source
        )
    else:
        reasoning = tr("Remembered from {source}. No model was asked.", source=source)
    return Proposal(found.action, reasoning), {"remembered": kind, "memory_entry": entry.id}


def _said(move: Move) -> str:
    row = move.target.item if move.target else ()
    beside = [name for name in row if move.target and name != move.target.label][:2]
    on = f" on {quoted(move.target.name)}" if move.target and move.parsed.kind == "swipe" else ""
    return short(move.title, 200) + on + (f" (beside {', '.join(map(quoted, beside))})" if beside else "")


def _told(correction: Correction) -> str:
    """Empty if words cannot tell the two moves apart."""
    if correction.chosen and not correction.hint and _said(correction.chosen) == _said(correction.proposed):
        return ""
    answer = f"chose this instead: {_said(correction.chosen)}" if correction.chosen else "refused it"
    hint = f" They said: {short(correction.hint, 300)}" if correction.hint else ""
    return (
        f"On this screen, for the task {quoted(correction.instruction)}, this was proposed earlier: "
        f"{_said(correction.proposed)}. The operator {answer}.{hint}"
    )
