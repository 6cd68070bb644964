import pytest

from console_app.clock import Clock
from tests.support.clock import FastClock


@pytest.fixture
def fast(monkeypatch):
    """Waits on the practice phone cost no time."""
    clock = FastClock()
    monkeypatch.setattr(Clock, "now", lambda _: clock.now())
    monkeypatch.setattr(Clock, "sleep", lambda _, seconds: clock.sleep(seconds))
