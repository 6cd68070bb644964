"""The settings file: what it holds, and how it is read and saved. It never holds a key."""

import contextlib
import json
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
    field_validator,
    model_validator,
)

from console_app.config.files import read_text, write_atomic
from console_app.config.paths import home
from console_app.config.profiles import Profile, explain
from console_app.config.risk_rules import RiskRules, changes_in_version_1
from console_app.config.validation import FieldError
from console_app.errors import BadInput, CouldNotRun
from tapdeck_agents.language import tr, tr_noop

VERSION = 2

LONGEST_NICKNAME = 32


class _Section(BaseModel):
    # A misspelt name must not silently switch a rule off.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Video(_Section):
    """One phone's video settings."""

    #: The longest side in pixels; 0 keeps the screen's own size.
    max_size: int = Field(default=0, ge=0, le=8192)
    max_fps: int = Field(default=60, ge=1, le=120)
    megabits: float = Field(default=8, ge=0.1, le=100)


class KnownPhone(_Section):
    """A phone that was connected over the network, and is connected again when it is wanted."""

    serial: str
    name: str = ""
    #: What a paired phone calls itself on the network, whatever its address is today.
    guid: str = ""


class Settings(_Section):
    """All that settings.json holds."""

    version: int = VERSION
    profiles: list[Profile] = []
    #: The profile or built-in agent last chosen in the window.
    agent: str = ""
    #: The folder open in the Cases view.
    case_folder: str = ""
    #: The folders of runs that were opened in the Benchmarks view.
    benchmark_folders: list[str] = []
    #: By serial.
    phones: dict[str, Video] = {}
    #: What the operator calls each phone, by serial.
    nicknames: dict[str, str] = {}
    known_phones: list[KnownPhone] = []
    #: Whether uiautomator2's server may run, by a hash of the phone's serial number and Android ID.
    tree_server: dict[str, StrictBool] = {}
    #: HOST:PORT, or "" for this computer's own.
    adb_server: str = ""
    #: The steps of the guided start that have been done.
    first_steps: list[str] = []
    risk: RiskRules = Field(default_factory=RiskRules)
    theme: Literal["system", "light", "dark"] = "system"
    language: Literal["system", "en", "zh_CN"] = "system"
    #: Whether runs use memory, and add to it.
    memory: bool = True
    #: Instructions that the operator keeps at hand, with secrets as names.
    pinned: list[str] = []
    #: The screen graphs that the window has shown, the latest first.
    graph_folders: list[str] = []
    #: The window's place and its panes' widths, as Qt writes them, in base64.
    layout: dict[str, str] = {}
    #: How long auto-run shows an action in the window before performing it.
    preview_seconds: float = Field(default=0.8, ge=0, le=30)
    max_steps: int = Field(default=30, ge=1, le=10_000)
    #: A run's other budgets. 0 is no limit.
    max_seconds: float = Field(default=0, ge=0, le=1e6)
    max_tokens: int = Field(default=0, ge=0, le=2_000_000_000)
    #: Log every pixel, for training data.
    lossless_pictures: bool = False
    #: Whether the window keeps a video of each run.
    record_video: bool = False
    #: Write adb's commands, their output and their timings to debug.log.
    debug_log: bool = False

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, data: Any) -> Any:
        if not isinstance(data, dict) or data.get("version", 1) != 1:
            return data
        migrated = data | {"version": VERSION}
        # The rules' own validation then names any fault with its place.
        with contextlib.suppress(ValidationError):
            if isinstance(data.get("risk"), dict):
                migrated["risk"] = changes_in_version_1(data["risk"])
        return migrated

    @field_validator("profiles")
    @classmethod
    def _distinct(cls, profiles: list[Profile]) -> list[Profile]:
        if len({profile.name.casefold() for profile in profiles}) < len(profiles):
            raise FieldError(tr_noop("{field} two profiles have the same name"))
        return profiles

    def with_nickname(self, serial: str, nickname: str) -> dict[str, str]:
        """The nicknames after this change. An empty one takes it away."""
        names = self.nicknames | {serial: " ".join(nickname.split())[:LONGEST_NICKNAME]}
        return {serial: name for serial, name in names.items() if name}

    def phone_name(self, serial: str, model: str) -> str:
        """As the log and the reports name a phone."""
        return f"{nickname} ({model})" if (nickname := self.nicknames.get(serial)) else model

    def video(self, serial: str) -> Video:
        return self.phones.get(serial) or Video()


def settings_path() -> Path:
    return home() / "settings.json"


def load_settings() -> Settings:
    path = settings_path()
    text = read_text(path) if path.exists() else ""
    fix = tr("Correct the file, or move it away to start afresh.")
    try:
        data = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise BadInput(
            tr(
                "{path}, line {line}, is not valid JSON: {error}. {fix}",
                path=path,
                line=error.lineno,
                error=error.msg,
                fix=fix,
            )
        ) from error
    except (RecursionError, ValueError) as error:
        raise BadInput(
            tr("{path} is nested too deeply or holds a number that is too long. {fix}", path=path, fix=fix)
        ) from error
    if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise BadInput(
            tr(
                "{path} was written by a newer Tapdeck. Update Tapdeck, or set another TAPDECK_HOME.",
                path=path,
            )
        )
    try:
        return Settings.model_validate(data)
    except ValidationError as error:
        raise BadInput(tr("{path}: {fault}. {fix}", path=path, fault=explain(error), fix=fix)) from error


def update_settings(**changes: Any) -> Settings:
    """Save these fields and no others, so that a change made elsewhere meanwhile is kept."""
    path = settings_path()
    try:
        with FileLock(path.with_suffix(".lock"), timeout=5):
            settings = Settings.model_validate({**dict(load_settings()), **changes})
            write_atomic(path, settings.model_dump_json(indent=2).encode() + b"\n")
    except ValidationError as error:
        raise BadInput(tr("The settings were not saved: {fault}.", fault=explain(error))) from error
    except OSError as error:
        raise CouldNotRun(
            tr("Cannot save {path} ({error}). Check its folder and the free space.", path=path, error=error)
        ) from error
    return settings
