"""How each family of models is prompted, and how its replies are read."""

from tapdeck_agents.dialects.base import Dialect
from tapdeck_agents.dialects.contest import ContestDialect
from tapdeck_agents.dialects.plain_json import JsonDialect

DIALECTS: dict[str, Dialect] = {"json": JsonDialect(), "contest": ContestDialect()}
