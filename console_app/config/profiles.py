"""A profile says which model to ask, where, and in which dialect. Common providers have ready ones."""

import json
import os
import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from console_app.config.paths import resource
from console_app.config.validation import FieldError, fault_words
from console_app.errors import BadInput
from tapdeck_agents.dialects import DIALECTS, SPACES
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.tree_use import TreeUse

LITERAL = "literal"
ENV = "env"

_ENV_NAMES = {
    "base_url": "API_BASE",
    "model": "MODEL_NAME",
    "dialect": "TAPDECK_DIALECT",
    "space": "TAPDECK_SPACE",
    "prompt_file": "TAPDECK_PROMPT_FILE",
    "tree": "TAPDECK_TREE",
    "subgoals": "TAPDECK_SUBGOALS",
}

#: The parts of the runtime, which are fields of a profile. docs/runtime.md describes them.
PARTS = {
    "guard": tr_noop("Ask again after an unreadable reply"),
    "recovery": tr_noop("Notice loops and stalls, and recover"),
    "subgoals": tr_noop("Set subgoals, and check the claim of done"),
    "planner": tr_noop("Planner"),
    "reflector": tr_noop("Reflector"),
    "memory": tr_noop("Memory"),
}
SMALLEST_PICTURE = 256

_NUMBERS: dict[str | None, TypeAdapter[Any]] = {
    "max_tokens": TypeAdapter(Annotated[int, Field(ge=1)]),
    "temperature": TypeAdapter(Annotated[float, Field(ge=0, le=2)]),
}
#: In a query, a name or a value that could be a credential.
_SECRET_NAME = re.compile(
    "key|token|secret|sig|pass|pwd|auth|cred|code|session|jwt|^(?:k|ak|sk)$", re.IGNORECASE
)
_SECRET_VALUE = re.compile(r"[A-Za-z0-9+/_]{16}|^sk-")


class Profile(BaseModel):
    """Which model to ask, where, in which dialect, and with which parts of the runtime."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, frozen=True)

    name: str = Field(min_length=1, max_length=60)
    base_url: str
    model: str = Field(min_length=1)
    dialect: str = "json"
    #: The environment variable that holds the key. Without one, the key is looked for in the keyring.
    key_variable: str = ""
    #: "auto" is as the dialect has it, and None leaves the field out of the request.
    max_tokens: int | Literal["auto"] | None = "auto"
    temperature: float | Literal["auto"] | None = "auto"
    deadline_seconds: float = Field(default=120, gt=0, le=3600)
    #: The longest side of a picture, in pixels, and the most pictures in a request. 0 is the dialect's.
    picture_size: int = Field(default=0, ge=0, le=8192)
    pictures: int = Field(default=0, ge=0, le=100)
    #: When the model is shown the UI tree.
    tree: TreeUse = "on-demand"
    #: A name in SPACES, for a model that does not use its dialect's coordinates.
    space: str = ""
    #: A file with words to use in place of the dialect's.
    prompt_file: str = ""
    #: More fields for every request.
    extra_body: dict[str, JsonValue] = {}
    stream: bool = True
    retries: int = Field(default=3, ge=0, le=20)
    #: An address, or "none". Empty follows the environment.
    proxy: str = ""
    #: A PEM file with a company's certificate.
    ca_file: str = ""
    #: For a million tokens. With neither, cost is not counted.
    price_in: float = Field(default=0, ge=0, le=1e6)
    price_out: float = Field(default=0, ge=0, le=1e6)
    currency: str = Field(default="USD", min_length=1, max_length=8)
    guard: bool = True
    recovery: bool = True
    subgoals: bool = True
    planner: bool = False
    reflector: bool = False
    memory: bool = False

    def cost(self, tokens_in: int | None, tokens_out: int | None) -> float | None:
        if not (self.price_in or self.price_out) or tokens_in is None or tokens_out is None:
            return None
        return (tokens_in * self.price_in + tokens_out * self.price_out) / 1e6

    @field_validator("name")
    @classmethod
    def _not_built_in(cls, name: str) -> str:
        if name.casefold() in (LITERAL, ENV):
            raise FieldError(tr_noop("{field} is taken by a built-in agent; choose another"))
        return name

    @field_validator("base_url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise FieldError(tr_noop("{field} must be an address such as https://api.openai.com/v1"))
        query = parse_qsl(parts.query, keep_blank_values=True)
        keyed = any(_SECRET_NAME.search(n) or _SECRET_VALUE.search(v or n) for n, v in query)
        if parts.username or parts.password or keyed:
            raise FieldError(
                tr_noop("{field} must hold no password or key, because addresses are saved and logged")
            )
        base = url.partition("?")[0].rstrip("/").removesuffix("/chat/completions")
        return f"{base}?{parts.query}" if query else base

    @field_validator("max_tokens", "temperature", mode="before")
    @classmethod
    def _number_or_auto(cls, value: Any, info: ValidationInfo) -> Any:
        """Checked apart, since a fault in a union would be reported once for each of its members."""
        return value if value in (None, "auto") else _NUMBERS[info.field_name].validate_python(value)

    @field_validator("picture_size")
    @classmethod
    def _large_enough(cls, size: int) -> int:
        if 0 < size < SMALLEST_PICTURE:
            raise FieldError(tr_noop("{field} should be 0, or {least} or more"), least=SMALLEST_PICTURE)
        return size

    @field_validator("dialect")
    @classmethod
    def _known(cls, dialect: str) -> str:
        if dialect.lower() not in DIALECTS:
            raise FieldError(tr_noop("{field} must be one of {choices}"), choices=", ".join(DIALECTS))
        return dialect.lower()

    @field_validator("space")
    @classmethod
    def _known_space(cls, space: str) -> str:
        if space and space.lower() not in SPACES:
            raise FieldError(tr_noop("{field} must be one of {choices}"), choices=", ".join(SPACES))
        return space.lower()

    @field_validator("proxy")
    @classmethod
    def _proxy_address(cls, proxy: str) -> str:
        parts = urlsplit(proxy)
        if proxy.lower() in ("", "none"):
            return proxy.lower()
        if parts.scheme not in ("http", "https", "socks5", "socks5h") or not parts.hostname:
            raise FieldError(tr_noop("{field} must be none, or an address such as http://127.0.0.1:7890"))
        if parts.username or parts.password:
            raise FieldError(
                tr_noop("{field} must hold no password, because it is saved; put such a proxy in HTTPS_PROXY")
            )
        return proxy

    @field_validator("extra_body")
    @classmethod
    def _only_extras(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if body.keys() & {"model", "messages"}:
            raise FieldError(tr_noop("{field} must not set model or messages"))
        return body

    @field_validator("key_variable")
    @classmethod
    def _a_name(cls, name: str) -> str:
        if name and not name.isidentifier():
            raise FieldError(
                tr_noop("{field} must be the name of an environment variable, not the key itself")
            )
        return name


def env_is_set() -> bool:
    return bool(os.environ.get("API_BASE") and os.environ.get("MODEL_NAME"))


def env_profile(*, subgoals: bool = False) -> Profile:
    """Scripts that set these variables expect one request a step, so subgoals are off unless asked for."""
    given = {field: os.environ[name] for field, name in _ENV_NAMES.items() if os.environ.get(name)}
    if missing := [_ENV_NAMES[field] for field in ("base_url", "model") if field not in given]:
        needed = (
            tr("{first} and {second}", first=missing[0], second=missing[1]) if missing[1:] else missing[0]
        )
        raise BadInput(
            tr("The profile “env” needs {variables} in the environment. Set and try again.", variables=needed)
        )
    try:
        defaults = {"name": "unnamed", "key_variable": "API_KEY", "subgoals": subgoals}
        profile = Profile.model_validate(defaults | given)
    except ValidationError as error:
        raise BadInput(tr("{fault}.", fault=explain(error, _ENV_NAMES))) from error
    return profile.model_copy(update={"name": ENV})


def explain(error: ValidationError, names: dict[str, str] | None = None) -> str:
    """The first fault in plain words. The value is left out, since it may be a key in the wrong place."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"])) or tr("the whole file")
    return fault_words(fault, (names or {}).get(place, place))


@dataclass(frozen=True)
class Provider:
    """A ready profile for one provider."""

    name: str
    #: What its user should know.
    note: str
    #: The fields of a profile, apart from its name. Its model is empty where only the server can know it.
    fields: dict[str, Any]
    #: Patterns for the names that may take that model's place, the best first.
    models: list[str]


def providers() -> list[Provider]:
    return [Provider(**entry) for entry in json.loads(resource("providers.json").read_bytes())]
