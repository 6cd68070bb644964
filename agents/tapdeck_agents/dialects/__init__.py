"""How each family of models is prompted, and how its replies are read."""

import re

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
    ui_venus,
)
from tapdeck_agents.dialects.base import Dialect
from tapdeck_agents.dialects.spaces import SPACES

__all__ = ["DIALECTS", "SPACES", "Dialect", "dialect_for"]

DIALECTS: dict[str, Dialect] = {
    "json": plain_json.PlainJson(),
    "marks": marks.Marks(),
    "ui-tars": ui_tars.UiTars(),
    "ui-tars-1.5": ui_tars.OpenUiTars(),
    "qwen2.5-vl": qwen.Qwen25(),
    "qwen3-vl": qwen.Qwen3(),
    "gui-owl-1.5": qwen.GuiOwl(),
    "mai-ui": mai_ui.MaiUi(),
    "autoglm": autoglm.AutoGlm(),
    "agentcpm": agentcpm.AgentCpm(),
    "step-gui": step_gui.StepGui(),
    "ui-venus": ui_venus.UiVenus(),
    "contest": contest.Contest(),
}


def dialect_for(model: str) -> str:
    """The dialect that a model's name points to, or nothing. Tuned models may keep their base's name too."""
    fitting = [name for name, dialect in DIALECTS.items() if re.search(dialect.models, model, re.IGNORECASE)]
    return fitting[-1] if fitting else ""
