"""Turns a logged session into a route and corrections. Like the log, they hold secrets only by name."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any

from console_app.memory.entries import Correction, Entry, Move, Route, RouteStep
from console_app.memory.instructions import is_one_off, lookup_key, mentions, normalised, refers_back
from console_app.memory.recall import same_manner, same_move, touched
from console_app.memory.vocabulary import is_understood
from console_app.screen.content import ScreenContent, control_content, screen_content
from console_app.screen.healing.fingerprint import capture, to_data
from console_app.store.pictures import read_picture
from console_app.store.reader import Sessions
from console_app.store.records import ScreenRecord, SessionRecord, StepRecord
from tapdeck_agents.action_json import to_json
from tapdeck_agents.actions import FLOW_KEYS, Action, Ask, Done, Fail, Key, points
from tapdeck_agents.screen import Screen
from tapdeck_agents.target import target_of
from tapdeck_agents.tree import Tree


def move_of(action: Action, tree: Tree | None) -> Move:
    element = touched(action, tree)
    # It may be any action that was performed, such as a key that no model can propose.
    return Move.model_construct(
        action=to_json(action),
        target=control_content(tree, element) if tree and element else None,
        box=tuple(element.box) if element else None,
    )


async def context_of(sessions: Sessions, continues: str | None, instruction: str) -> str:
    """A digest of what the conversation's runs of other instructions did and found. Empty if it had none."""
    chain, own = await sessions.conversation(continues), lookup_key(normalised(instruction))
    before = chain[0].continues if chain else continues
    # What a deleted run found is not known any more, so no other conversation is like this one.
    told: list[object] = [before] if before and not await sessions.exists(before) else []
    for one in chain:
        if (key := lookup_key(normalised(one.instruction))) != own:
            steps = await sessions.steps(one.id, prompts=False)
            told.append((key, one.answer, [(s.title, s.hint) for s in steps if s.hint or _acted(s)]))
    return _digest(*told) if told else ""


async def lessons(sessions: Sessions, session: SessionRecord) -> list[Entry]:
    """Nothing is learned from a session that was judged a failure."""
    if session.verdict == "failure":
        return []
    if session.continues and refers_back(session.instruction):
        return []
    logged = await sessions.steps(session.id, prompts=False)
    steps = [step for step in logged if not step.struck_out]
    # What follows an answer, or a hint for this run alone, may have to be different next time.
    ends = (n for n, step in enumerate(logged) if step.decision == "answered" or is_one_off(step.hint))
    lasting = logged[: next(ends, None)]
    # Any other hint may have changed the task too, so the model gets to read it again.
    unhinted = [step for step in takewhile(lambda step: not step.hint, lasting) if not step.struck_out]
    lasting = [step for step in lasting if not step.struck_out]
    common: dict[str, Any] = {
        "session": session.id,
        "instruction": session.instruction,
        "learned_at": datetime.fromisoformat(session.started_at),
        "app_versions": session.app_versions,
        "context": await context_of(sessions, session.continues, session.instruction),
    }
    learned: list[Entry] = [one async for one in _corrections(sessions, session, lasting, common)]
    recited = all(
        (step.remembered, step.decision, step.struck_out) == ("step", "approved", False)
        for step in filter(_acted, logged)
    )
    if _succeeded(session, steps) and not session.resumes and not recited:
        route = []
        for step in filter(_acted, unhinted):
            assert step.action
            if isinstance(step.action, Key) and step.action.key in FLOW_KEYS:
                break
            screen = await sessions.screen_with_words(session.id, step.before)
            move = await asyncio.to_thread(_move, step.action, screen)
            route.append(RouteStep(number=step.number, screen=_content(screen), move=move))
        learned += [Route(id=session.id, steps=route, **common)] if route else []
    return learned


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def _succeeded(session: SessionRecord, steps: Sequence[StepRecord]) -> bool:
    reviewed = any(isinstance(step.action, Done) and step.decided_by == "operator" for step in steps)
    return session.verdict == "success" or (session.status == "done" and reviewed)


def _acted(step: StepRecord) -> bool:
    return (
        step.outcome == "performed" and step.action is not None and not isinstance(step.action, Done | Fail)
    )


async def _corrections(
    sessions: Sessions, session: SessionRecord, steps: Sequence[StepRecord], common: dict[str, Any]
) -> AsyncIterator[Correction]:
    for place, step in enumerate(steps):
        changed = step.decided_by == "operator" and step.decision in ("edited", "rejected")
        overtaken = not changed and _taken_over(step, steps[place + 1 : place + 2])
        if not (changed or overtaken) or step.proposal is None or isinstance(step.proposal, Ask):
            continue
        screen = await sessions.screen_with_words(session.id, step.before)
        if screen is None or (content := _content(screen)) is None:
            continue
        proposed, chosen = move_of(step.proposal, screen.tree), None
        instead = next((later for later in steps[place:] if later.outcome == "performed"), None)
        if instead and instead.action and instead.decided_by == "operator":
            there = await sessions.screen_with_words(session.id, instead.before)
            if _content(there) == content and getattr(instead.action, "key", "") not in FLOW_KEYS:
                chosen = await asyncio.to_thread(_move, instead.action, there)
        if chosen and same_move(proposed, chosen) and same_manner(proposed, chosen):
            continue  # The point was only nudged, or an answer reworded.
        later = await _moves(sessions, session, steps[place:], screen.tree) if overtaken else []
        if any(same_move(proposed, move) for move in later):
            continue  # It was only put off.
        done = await _moves(sessions, session, steps[:place], None)
        mistakes, choices = (
            sum(bool(m and same_move(m, other)) for other in done) for m in (proposed, chosen)
        )
        # A hint against what the instruction names is more likely a change of task than a correction, and
        # one in an unknown language may be for this run alone.
        against = proposed.target and mentions(session.instruction, proposed.target.label)
        doubtful = step.hint and (against or not is_understood(step.hint))
        # An operator may take over just to look around.
        aside = overtaken and not (
            session.status == "done" and chosen and chosen.parsed.kind == proposed.parsed.kind
        )
        yield Correction(
            id=_digest(session.id, step.number),
            number=step.number,
            screen=content,
            proposed=proposed,
            chosen=chosen,
            hint=step.hint,
            offered=not (doubtful or aside),
            earlier=(mistakes, choices),
            **common,
        )


def _taken_over(step: StepRecord, following: Sequence[StepRecord]) -> bool:
    """Whether the operator used the phone instead of letting this proposal through."""
    waiting = step.outcome == "not_performed" and step.decided_by not in ("operator", "runtime")
    return waiting and any(one.source == "hand" for one in following)


async def _moves(
    sessions: Sessions, session: SessionRecord, steps: Sequence[StepRecord], likely: Tree | None
) -> list[Move]:
    """What those steps performed. `likely` stands in for a tree that was not read."""
    moves = []
    for step in filter(_acted, steps):
        assert step.action
        screen = await sessions.screen_with_words(session.id, step.before)
        moves.append(move_of(step.action, screen.tree if screen and screen.tree else likely))
    return moves


def _content(screen: ScreenRecord | None) -> ScreenContent | None:
    if screen is None:
        return None
    drawn = screen.picture and screen.tree and screen.tree.words and read_picture(screen.picture)
    return screen_content(screen.app, screen.tree, drawn or None)


def _move(action: Action, screen: ScreenRecord | None) -> Move:
    move = move_of(action, screen.tree if screen else None)
    if screen and screen.picture and (target := target_of(action, screen.tree)):
        point = next(iter(points(action)), target.element.box.centre)
        move.fingerprint = to_data(
            capture(Screen(read_picture(screen.picture), screen.app, screen.tree), point)
        )
    return move
