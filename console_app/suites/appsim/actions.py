"""Actions as AppSim's Seed agent reports them, which is how verifiers find them in `executed_actions`."""

from tapdeck_agents.actions import Action, Ask, Done, Fail, Key, Open, Tap, Type, points


def reported(action: Action) -> dict[str, str]:
    """Verifiers search the texts for numbers and words, so the model's reasoning is left out."""
    match action, [f"<point>{x} {y}</point>" for x, y in points(action)]:
        case _, [start, end]:
            return {"action": "drag", "start_point": start, "end_point": end}
        case _, [point]:
            return {"action": "click" if isinstance(action, Tap) else action.kind, "point": point}
        case Done(text), _:
            return {"action": "finished", "content": text}
        case Type(text) | Ask(text) | Fail(text), _:
            return {"action": action.kind, "content": text}
        case Key(key), _:
            return {"action": f"press_{key}"}
        case Open(app), _:
            return {"action": "open_app", "app_name": app}
    return {"action": action.kind}
