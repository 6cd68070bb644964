"""The `phone` fixture. Tapdeck itself is imported only when a test asks for it."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from console_app.api import Phone

_PHONE: "pytest.StashKey[Phone]" = pytest.StashKey()


@pytest.fixture
def phone(request: pytest.FixtureRequest) -> Iterator["Phone"]:
    """A Tapdeck phone that no other worker is using. The test's steps are one logged session."""
    from console_app.api import connect
    from console_app.pytest_plugin.collection import claimed

    marker = request.node.get_closest_marker("tapdeck")
    options = dict(marker.kwargs) if marker else {}
    named = [options.pop("device")] if "device" in options else request.config.getoption("tapdeck_device")
    with claimed(named) as serial, connect(serial, name=request.node.nodeid, **options) as connected:
        request.node.stash[_PHONE] = connected
        yield connected


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    """The session ends with the test's body, so that a late crash fails the test and not its teardown."""
    connected = item.stash.get(_PHONE, None)
    try:
        returned = yield
    except (Exception, pytest.fail.Exception) as error:
        if connected:
            _finish(item, connected, f"{type(error).__name__}: {error}")
        raise
    if connected and (failure := _finish(item, connected)):
        pytest.fail(failure, pytrace=False)
    return returned


def _finish(item: pytest.Item, connected: "Phone", failure: str = "") -> str:
    """Returns why the session cannot count as a pass, if it cannot."""
    if connected.closed or (result := connected.finish(failure)) is None:
        return ""
    item.user_properties += [
        (f"tapdeck_{name}", getattr(result, name))
        for name in ("status", "session", "device", "unverified", "altered")
    ]
    return "" if result.ok else "\n\n".join([f"{result.message} (session {result.session})", *result.crashes])
