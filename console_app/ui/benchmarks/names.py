"""What the window calls a run's figures and groups. A name that it does not know is shown as written."""

from tapdeck_agents.language import later, tr

_FIGURES = {
    "sr": later("Success rate"),
    "cr": later("Completion rate"),
    "case_accuracy": later("Case accuracy"),
    "step_accuracy": later("Step accuracy"),
    "total_cases": later("Cases in all"),
    "passed_cases": later("Cases passed"),
    "total_steps": later("Steps in all"),
    "passed_steps": later("Steps passed"),
    "verifier_errors": later("Verifiers that raised an error"),
    "capabilities": later("Capabilities"),
    "single_app": later("In one app"),
    "cross_app": later("Across apps"),
    # ColorBench's capabilities.
    "copy": later("Copying"),
    "filter": later("Filtering"),
    "find": later("Finding"),
    "follow": later("Following"),
    "like": later("Liking"),
    "location": later("Locating"),
    "memory": later("Remembering"),
    "navigation": later("Navigating"),
    "others": later("Other capabilities"),
    "pay": later("Paying"),
    "save": later("Saving"),
    "search": later("Searching"),
    "send": later("Sending"),
    "set": later("Setting up"),
    "share": later("Sharing"),
}
_GROUPS = {
    "app": later("App: {name}"),
    "difficulty": later("Difficulty: {name}"),
    "group": later("Group: {name}"),
}
_PARTS = {
    ("apps", "single"): later("Single-app tasks"),
    ("apps", "cross"): later("Cross-app tasks"),
    ("type", "state"): later("State tasks"),
    ("type", "answer"): later("Answer tasks"),
    ("type", "hybrid"): later("Hybrid tasks"),
}


def figure_name(name: str) -> str:
    return tr(_FIGURES[name]) if name in _FIGURES else name.replace("_", " ")


def group_name(name: str, value: str) -> str:
    if (name, value) in _PARTS:
        return tr(_PARTS[name, value])
    return tr(_GROUPS[name], name=value) if name in _GROUPS else f"{name}: {value}"
