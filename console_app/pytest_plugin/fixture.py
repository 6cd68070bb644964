"""The `phone` fixture. Tapdeck itself is imported only when a test asks for it."""

import inspect
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from console_app.api import Phone

_PHONE: "pytest.StashKey[Phone]" = pytest.StashKey()
#: The test's body has passed or failed. It was not skipped, interrupted or kept from starting.
_RAN = pytest.StashKey[bool]()


@pytest.fixture
def phone(request: pytest.FixtureRequest) -> Iterator["Phone"]:
    """A Tapdeck phone that no other worker is using. The test's steps are one logged session."""
    from console_app.api import connect
    from console_app.pytest_plugin.collection import claimed

    marker = request.node.get_closest_marker("tapdeck")
    given = inspect.signature(connect).bind(*marker.args, **marker.kwargs).arguments if marker else {}
    options = {"name": request.node.nodeid, **given}
    device = options.pop("device", None)
    named = [device] if device else request.config.getoption("tapdeck_device")
    with claimed(named) as serial, connect(serial, **options) as connected:
        request.node.stash[_PHONE] = connected
        yield connected
        if _RAN not in request.node.stash:  # Or the log would say that it was done.
            connected.__exit__(None, SystemExit("The test did not run to its end."), None)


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
    item.stash[_RAN] = True
    if connected.closed or (result := connected.finish(failure)) is None:
        return ""
    item.user_properties += [
        (f"tapdeck_{name}", getattr(result, name))
        for name in ("status", "session", "device", "unverified", "altered")
    ]
    return "" if result.ok else "\n\n".join([f"{result.message} (session {result.session})", *result.crashes])
