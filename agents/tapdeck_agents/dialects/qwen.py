"""The Qwen dialects: a `mobile_use` tool call, in pixels for Qwen2.5-VL and in thousandths after it."""

from __future__ import annotations

from tapdeck_agents.actions import Action, Ask, Flick, Key, LongPress, Swipe, Wait
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import Sight
from tapdeck_agents.dialects.mobile_use import ANNOUNCER, SYNTAXES, as_json, common_arguments, tool_call
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.spaces import BELOW_THOUSAND, PIXELS
from tapdeck_agents.language import later
from tapdeck_agents.pictures import PATCHES_OF_28, Sizing
from tapdeck_agents.prompts.qwen import SYSTEM

_BUTTONS = {"back": "Back", "home": "Home", "enter": "Enter", "recents": "Menu"}
_ANDROID_KEYS = {"backspace": "del", "delete": "forward_del"}


class Qwen3(Dialect):
    about = later("Qwen3-VL and later, GUI-Owl 1.5, and the dated gui-plus models")
    prompt = SYSTEM
    reader = Reader(*SYNTAXES, announcer=ANNOUNCER)
    space = BELOW_THOUSAND
    sizing = Sizing(multiple=32)

    def interpret(self, call: Call, sight: Sight) -> Reading:
        reading = super().interpret(call, sight)
        # Qwen is taught that its Menu button shows the apps in the background.
        if reading.action == Key("menu") and "button" in call.arguments:
            return reading._replace(action=Key("recents"))
        return reading

    def spell(self, action: Action, sight: Sight) -> str | None:
        path = sight.path(action)
        match action:
            case LongPress():
                return as_json({"action": "long_press", "coordinate": path[0], "time": action.seconds})
            case Swipe() | Flick():
                return as_json({"action": "swipe", "coordinate": path[0], "coordinate2": path[1]})
            case Key() if action.key in _BUTTONS:
                return as_json({"action": "system_button", "button": _BUTTONS[action.key]})
            case Key():
                return as_json({"action": "key", "text": _ANDROID_KEYS.get(action.key, action.key)})
            case Wait():
                return as_json({"action": "wait", "time": action.seconds})
            case Ask():
                return as_json({"action": "interact", "text": action.text})
        return as_json(common_arguments(action, sight, "failure"))

    def reply(self, spelled: str, thought: str) -> str:
        return super().reply(tool_call(spelled), thought and f"Action: {thought}")


class Qwen25(Qwen3):
    about = later("Qwen2.5-VL and GUI-Owl 1, which answer in pixels")
    space = PIXELS
    sizing = PATCHES_OF_28
