import pytest

from console_app.device.state import PhoneState
from tests.support.flows import flow, play
from tests.support.rig import rigged

pytestmark = pytest.mark.usefixtures("brisk")

#: It uses up 6 of the 7 s that a condition has, and sends nothing.
IDLE = "{extendedWaitUntil: {visible: Never, timeout: 6000, optional: true}}"


@pytest.mark.parametrize(
    ("commands", "seconds"),
    [
        (f"- {IDLE}", 7),
        (f"- runFlow: {{commands: [back, {IDLE}]}}", 13),
        (f"- runFlow: {{commands: [{IDLE}]}}", 7),
        (f"- {IDLE}\n- evalScript: ${{}}", 13),
        (f"- {IDLE}\n- hideKeyboard", 13),
        (f"- {IDLE}\n- setClipboard: a", 7),
    ],
)
async def test_a_wait_counts_from_the_last_command_that_did_something(
    tmp_path, monkeypatch, commands, seconds
):
    monkeypatch.setattr("console_app.flows.polling._POLL", 1.0)
    async with rigged() as rig:
        await play(rig, flow(tmp_path, commands, "- runFlow: {when: {visible: Never}, commands: []}"))
        assert seconds <= rig.clock.now() < seconds + 5


async def test_what_comes_within_half_a_second_is_not_gone(tmp_path):
    async with rigged() as rig:
        inspect = rig.device.inspect

        async def inspect_then_open():
            seen = await inspect()
            rig.device.system.launch("dev.tapdeck.notes")
            return seen

        rig.device.inspect = inspect_then_open
        ending = await play(rig, flow(tmp_path, "- extendedWaitUntil: {notVisible: New note, timeout: 0}"))
    assert ending.status == "failed"


async def test_travel_goes_through_its_points_in_maestros_time(tmp_path):
    class Satnav(PhoneState):
        async def set_location(self, latitude, longitude):
            visited.append((latitude, longitude, rig.clock.now()))

    visited = []
    async with rigged() as rig:
        rig.device.state = Satnav()
        await play(rig, flow(tmp_path, "- travel: {points: ['0, 0', '1, 0', '1, 2'], speed: 100}"))
    assert [visited[n][:2] for n in (0, 25, 50, 100)] == [(0, 0), (0.5, 0), (1, 0), (1, 2)]
    assert visited[51][2] - visited[0][2] == pytest.approx(19.4, abs=0.1)
