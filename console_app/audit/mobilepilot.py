"""Makes an account of a run from MobilePilot's trace. Every field of a trace may be absent."""

from console_app.audit.account import Account, Recovery
from console_app.audit.export import Event

_SUCCESS = 1.0


def mobilepilot_account(events: list[Event], task: str, source: str) -> Account:
    def named(name: str) -> list[Event]:
        return [event for event in events if event["event"] == name]

    rewards = [
        float(event["reward"]) for event in named("official_reward") if event.get("reward") is not None
    ]
    success = rewards[-1] >= _SUCCESS if rewards else None
    # A run that earns its reward is ended from outside, and its trace has no last word.
    unfinished = "official_success_without_agent_finish" if success else ""
    versions = [str(event["runtime_version"]) for event in events if event.get("runtime_version")]
    account = Account(
        task,
        source,
        agent=" ".join(["MobilePilot", *versions[:1]]),
        status="ended",
        reason=next(
            (str(event.get("reason", "")) for event in reversed(named("agent_finished"))), unfinished
        ),
        success=success,
        actions=sum(bool(event.get("executed")) for event in named("execution")),
        invalid_replies=sum(event.get("parsed") is False for event in named("actor_decision")),
        tree_requests=sum(bool(event.get("ui_tree_requested")) for event in named("observation")),
    )
    for event in events:
        if metrics := event.get("metrics"):
            cost = metrics.get("estimated_list_cost_cny")
            account.count_call(metrics.get("prompt_tokens"), metrics.get("completion_tokens"), cost, "CNY")
            phase = "model" if event["event"] == "actor_decision" else "runtime's questions"
            account.spend(phase, metrics.get("latency_seconds") or 0)
    account.spend_the_rest("other", events[0].get("timestamp"), events[-1].get("timestamp"))
    starts = [n for n, event in enumerate(events) if event["event"] == "agent_recovery_triggered"]
    account.recoveries = [
        _recovery(events[start:end], events, won=bool(success), last=end is None)
        for start, end in zip(starts, [*starts[1:], None], strict=False)
    ]
    return account


def _recovery(span: list[Event], events: list[Event], *, won: bool, last: bool) -> Recovery:
    """`span` runs from its trigger up to the next recovery's."""
    begun, changed, executed = span[0], None, False
    number, blocked = begun.get("recovery_id", 0), str(begun.get("blocked_action", ""))
    for event in span:
        if event["event"] == "agent_recovery_replan" and event.get("recovery_id", number) == number:
            changed = bool(event.get("changed_action", event.get("candidate_action", blocked) != blocked))
        elif event["event"] == "execution" and changed is not None:
            executed = bool(event.get("executed"))
            break
    outcomes = (
        e for e in events if e["event"] == "agent_recovery_outcome" and e.get("recovery_id") == number
    )
    rescued = next((bool(outcome.get("rescued")) for outcome in outcomes), last)
    strict = rescued and won and bool(changed) and executed
    level, trigger = str(begun.get("recovery_level", "")), str(begun.get("trigger", ""))
    return Recovery(number, begun.get("step", 0), level, trigger, blocked, changed, executed, strict)
