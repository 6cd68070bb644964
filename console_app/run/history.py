"""Tells the agent what happened: what was performed, not what it proposed."""

from console_app.run.notes import Trouble
from console_app.store.masking import Mask, masked_step
from console_app.store.records import StepRecord
from tapdeck_agents.agent import Event, How


def history(steps: list[StepRecord], mask: Mask) -> list[Event]:
    return [event for step in steps for event in _events(step, mask)]


def _events(step: StepRecord, mask: Mask) -> list[Event]:
    troubled, step = isinstance(step.note, Trouble), masked_step(step, mask)
    action, target = step.shown
    name = target.name if target else ""
    if step.source == "check":
        return []
    if step.source == "hint":
        return [Event("hint", note=step.hint)]
    if step.outcome == "performed":
        how: How = (
            "by_hand" if step.source == "hand" else "edited" if step.decision == "edited" else "performed"
        )
        # Only a note that reports trouble is worth the model's attention.
        return [Event(how, action, name, step.note if troubled else "")]
    if step.source == "hand":
        return []
    if step.decided_by == "runtime" and step.proposal:
        return [Event("stale", action, name, step.note)]
    if step.outcome in ("failed", "cut_short", "stale"):
        return [Event("stale" if step.outcome == "stale" else "failed", action, name, step.note)]
    if step.proposal is None:
        unreadable = (
            [Event("unreadable", note=f"The cause: {step.problem}.")] if step.reply is not None else []
        )
        return unreadable + ([Event("hint", note=step.hint)] if step.hint else [])
    if step.decision in ("rejected", "answered"):
        return [Event("rejected" if step.decision == "rejected" else "answered", action, name, step.hint)]
    return []
