"""Puts a proposal to the client's user as a form, and reads their answer."""

from collections.abc import Mapping
from typing import Any

from console_app.session.approval import Decision, PendingApproval
from tapdeck_agents.actions import Ask, Type
from tapdeck_agents.describe import describe, short

APPROVE, AUTO, REJECT = "Approve", "Approve, and auto-run the rest of this session", "Reject"
_LONGEST = 2000

#: Nobody answered, so nothing is performed.
NOBODY = Decision("stopped", "auto")


def form_for(waiting: PendingApproval) -> tuple[str, dict[str, Any]]:
    """The message and the schema. No field has a default, so an untouched form approves nothing."""
    step = waiting.review.step
    if isinstance(step.proposal, Ask):
        fields: dict[str, Any] = {"answer": {"type": "string", "title": "Your answer"}}
        return f"A question about the phone: {short(step.proposal.text, _LONGEST)}", _schema(fields)
    target, action, app = step.proposed_target, step.proposal, waiting.review.observation.app
    title = describe(action, target.name if target else "") if action else step.title
    typed = action.text if isinstance(action, Type) and action.text != short(action.text) else ""
    reason = f"The agent's reason: {short(step.reasoning, _LONGEST)}" if action else step.reasoning
    lines = [
        f"Step {step.number} on the phone: {title}",
        typed and f"The whole text: {short(typed, 3 * len(typed))}",
        app and f"App: {app}",
        f"Take care: {waiting.risk.reason}" if waiting.risk else "",
        step.objection,
        step.reasoning and reason,
    ]
    choices = [APPROVE, *([] if waiting.queue.auto else [AUTO]), REJECT]
    fields = {
        "decision": {"type": "string", "title": "Perform it?", "enum": choices},
        "hint": {"type": "string", "title": "If you reject it, what should be done instead?"},
    }
    return "\n".join(filter(None, lines)), _schema(fields)


def decision_of(waiting: PendingApproval, action: str, content: Mapping[str, object]) -> Decision:
    """`action` is the protocol's: accept, decline or cancel."""
    if action == "decline":
        return Decision("rejected")
    if action != "accept":
        return NOBODY
    if isinstance(waiting.review.step.proposal, Ask):
        return Decision("answered", text=str(content["answer"])) if "answer" in content else NOBODY
    if content.get("decision") == REJECT:
        return Decision("rejected", text=str(content.get("hint") or "")[:_LONGEST])
    if content.get("decision") == AUTO:
        waiting.queue.set_auto(True)
    return Decision("approved") if content.get("decision") in (APPROVE, AUTO) else NOBODY


def _schema(fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields)[:1]}
