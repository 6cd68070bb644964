"""Where the source of tapdeck_agents is, for another Python to import."""

from pathlib import Path

import tapdeck_agents
from console_app.config.paths import resource

#: An installer's modules are bytecode, so it carries the source among its resources.
BUNDLED_SOURCE = "source/tapdeck_agents"


def agent_source() -> Path:
    bundled = resource(BUNDLED_SOURCE)
    return bundled if bundled.is_dir() else Path(tapdeck_agents.__path__[0])
