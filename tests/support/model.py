"""A scripted model behind the loopback endpoint, with a script for each of the runtime's roles."""

import base64
import io

from PIL import Image

from console_app.config.profiles import Profile
from console_app.config.settings import Settings
from console_app.screen.hierarchy import read_tree
from console_app.session.agents import open_agent
from tapdeck_agents import advisers
from tapdeck_agents.calibration import _BUTTONS
from tests.support.endpoint import LoopbackEndpoint
from tests.support.rig import centre

ROLES = {
    text: name.lower() for name, text in vars(advisers).items() if name.isupper() and isinstance(text, str)
}
DONE, BACK = {"kind": "done"}, {"kind": "key", "key": "back"}


def opening(app):
    return {"kind": "open", "app": app}


def subgoal(kind, value, *, last=False):
    return {"subgoal": f"Reach {value}", "evidence": {"kind": kind, "value": value}, "last": last}


class ScriptedModel(LoopbackEndpoint):
    """An action given as "@Name" is a tap on that element of `system`, a practice phone's."""

    def __init__(self, *actions, **roles):
        super().__init__(*[self._answer] * 200)
        self.scripts = {"actor": list(actions), **{role: list(script) for role, script in roles.items()}}
        self.asked = []
        self.system = None

    def prompts(self, role="actor"):
        return [self.prompt(n) for n, asked in enumerate(self.asked) if asked == role]

    def profile(self, **fields):
        given = {"subgoals": "subgoal" in self.scripts, **fields}
        return Profile(name="scripted", base_url=self.url, model="scripted", **given)

    def _answer(self, body):
        role = ROLES.get(str(body["messages"][0]["content"]), "actor")
        self.asked.append(role)
        script = self.scripts.get(role) or [DONE if role == "actor" else "I do not know."]
        item = script.pop(0)
        if isinstance(item, str) and item.startswith("@"):
            tree = read_tree(self.system.xml(), self.system.size, app=self.system.foreground)
            return dict(zip(("kind", "x", "y"), ("tap", *centre(tree, item[1:])), strict=True))
        return item


async def supervised(rig, model, task="Do it in Notes", reviewer=None, limits=None, **fields):
    model.system = rig.device.system
    with model:
        async with open_agent("scripted", task, Settings(profiles=[model.profile(**fields)])) as chosen:
            return await rig.run(task, chosen, reviewer or rig.auto(allow_risky=True), **limits or {})


def in_pixels(body):
    """Hits each of calibration's buttons, in the pixels of the picture that was sent."""
    text, picture = body["messages"][-1]["content"]
    size = Image.open(io.BytesIO(base64.b64decode(picture["image_url"]["url"].partition(",")[2]))).size
    x, y = next(at for name, at in _BUTTONS.items() if name in text["text"])
    return {"kind": "tap", "x": x * size[0] // 1000, "y": y * size[1] // 1000}
