"""What the phone's keys are called in the window."""

from tapdeck_agents.language import tr


def key_name(key: str) -> str:
    return {
        "back": tr("Back", "key"),
        "home": tr("Home", "key"),
        "recents": tr("Recents", "key"),
        "enter": tr("Enter", "key"),
        "menu": tr("Menu", "key"),
        "backspace": tr("Backspace", "key"),
        "delete": tr("Delete", "key"),
        "tab": tr("Tab", "key"),
        "up": tr("Up", "key"),
        "down": tr("Down", "key"),
        "left": tr("Left", "key"),
        "right": tr("Right", "key"),
    }[key]
