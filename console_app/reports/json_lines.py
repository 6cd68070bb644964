"""Reads other tools' files of JSON lines, such as MobilePilot's runs.jsonl."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from console_app.config.files import read_text
from console_app.errors import BadInput
from tapdeck_agents.language import tr
from tapdeck_agents.limits import too_deep

PILOT_RUNS = "runs.jsonl"
#: Any other status, such as infrastructure_error, is no verdict.
_VERDICTS = {"success": True, "passed": True, "partial": False, "failure": False, "failed": False}


def json_lines(text: str) -> list[Any]:
    """A value for each line that is not blank, and None for one that is not JSON."""
    values = []
    for line in filter(str.strip, re.split(r"\r\n|\r|\n", text)):
        try:
            values.append(None if too_deep(line) else json.loads(line.strip().lstrip("\ufeff")))
        except ValueError:
            values.append(None)
    return values


def verdict_of(status: str) -> bool | None:
    return _VERDICTS.get(status.strip().casefold())


def _any_of(*names: str, default: Any = ...) -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


class PilotRun(BaseModel):
    """One line of MobilePilot's runs.jsonl. Its several runners have their own names for some fields."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    task: str = _any_of("task_id", "sample_id", "case_id")
    variant: str = _any_of("variant", "config", "mode", default="")
    status: str = ""
    correct: bool | None = _any_of("correct", "task_success", default=None)
    reason: str | None = _any_of("terminal_reason", "failure_reason", default=None)
    trace_path: str | None = None
    actions: int = _any_of("executed_action_count", default=0)
    invalid_replies: int = _any_of("invalid_decision_count", "invalid_output_count", default=0)
    tree_requests: int = _any_of("ui_tree_request_count", default=0)
    recoveries: int = _any_of("recovery_trigger_count", default=0)
    model_calls: int = _any_of("vlm_call_count", "model_call_count", default=0)
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = _any_of("estimated_list_cost_cny", default=None)
    model_seconds: float | None = _any_of("model_latency_seconds", "latency_seconds", default=None)
    seconds: float | None = _any_of("elapsed_seconds", "run_latency_seconds", default=None)

    @property
    def success(self) -> bool | None:
        return verdict_of(self.status) if self.status else self.correct


def read_pilot_runs(path: Path) -> list[PilotRun]:
    runs = []
    for number, value in enumerate(json_lines(read_text(path)), 1):
        try:
            runs.append(PilotRun.model_validate(value))
        except ValidationError as error:
            raise BadInput(
                tr(
                    "{path}, run {number}, is not as MobilePilot writes one ({field}). Correct or remove it.",
                    path=path,
                    number=number,
                    field=next(iter(error.errors()[0]["loc"]), "JSON"),
                )
            ) from None
    return runs
