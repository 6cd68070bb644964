"""How each family of models is prompted, and how its replies are read."""

from tapdeck_agents.dialects import (
    agentcpm,
    autoglm,
    contest,
    mai_ui,
    marks,
    plain_json,
    qwen,
    step_gui,
    ui_tars,
)
from tapdeck_agents.dialects.base import Dialect
from tapdeck_agents.dialects.spaces import SPACES

__all__ = ["DIALECTS", "SPACES", "Dialect"]

DIALECTS: dict[str, Dialect] = {
    "json": plain_json.PlainJson(),
    "marks": marks.Marks(),
    "ui-tars": ui_tars.UiTars(),
    "ui-tars-1.5": ui_tars.OpenUiTars(),
    "qwen2.5-vl": qwen.Qwen25(),
    "qwen3-vl": qwen.Qwen3(),
    "mai-ui": mai_ui.MaiUi(),
    "autoglm": autoglm.AutoGlm(),
    "agentcpm": agentcpm.AgentCpm(),
    "step-gui": step_gui.StepGui(),
    "contest": contest.Contest(),
}
