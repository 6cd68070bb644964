"""The pytest plugin. With --tapdeck, each case is a test. Any test may ask for the `phone` fixture."""

import pytest

from console_app.pytest_plugin import fixture


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("tapdeck").addoption
    add("--tapdeck", action="store_true", help="Collect Tapdeck cases (Maestro flows) as tests.")
    add(
        "--tapdeck-device",
        action="append",
        default=[],
        metavar="SERIAL",
        help="Default: every attached phone.",
    )
    add("--tapdeck-env", action="append", default=[], metavar="K=V", help="Set a variable.")
    add("--tapdeck-heal", action="store_true", help="Use a healed target instead of only suggesting it.")
    add("--tapdeck-retries", type=int, default=0, metavar="N", help="Run a case again if it does not pass.")
    add("--tapdeck-agent", metavar="PROFILE", help="For runAgent and assertWithAI.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "tapdeck(**options): options of console_app.connect for `phone`.")
    config.pluginmanager.register(fixture, "tapdeck-phone")
    if config.getoption("tapdeck"):
        from console_app.pytest_plugin.collection import CaseCollector

        config.pluginmanager.register(CaseCollector(config), "tapdeck-cases")
