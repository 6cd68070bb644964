# ruff: noqa: F401, F811
from console_app.clock import Clock
from console_app.config.settings import KnownPhone, load_settings, update_settings
from console_app.device.adb_server import SERVER_VARIABLES, AdbServer
from console_app.device.connect import driving
from console_app.device.wireless import reach
from tests.support.cli import tapdeck
from tests.support.first_run import closed, front, loose, scans
from tests.support.rig import until
from tests.support.wire_phone.pairing import GUID, PAIRING_ADDRESS


def known():
    return [(phone.serial, phone.guid) for phone in load_settings().known_phones]


def test_a_phone_is_connected_remembered_and_forgotten(loose, adb):
    for words in (["127.0.0.1", "：", loose.port], [loose.serial]):
        ran = tapdeck("connect", *words, "--json")
        assert (ran.code, ran.json) == (0, {"serial": loose.serial, "name": "Wire Phone", "status": "ready"})
    assert known() == [(loose.serial, "")]
    assert tapdeck("disconnect", "127.0.0.1").code == 0
    assert (known(), adb.state(loose)) == ([], None)
    assert "is not connected" in tapdeck("disconnect", loose.serial).err


def test_failures_are_named(closed, loose):
    ran = tapdeck("connect", closed)
    assert (ran.code, known()) == (3, [])
    assert "Wireless debugging" in ran.err
    assert tapdeck("connect", "192.168.1").code == tapdeck("pair", "127.0.0.1", "482913").code == 2
    loose.habits.unauthorized = True
    assert "Allow USB debugging" in tapdeck("connect", loose.serial).err


def test_the_real_adb_s_refusals_to_pair_are_understood(closed):
    ran = tapdeck("pair", closed, "482913")
    assert ran.code == 3
    assert "too old" in ran.err or "No phone is waiting to pair" in ran.err
    ran = tapdeck("pair")
    assert (ran.code, ran.out) == (3, "")
    assert "too old" in ran.err or "no mDNS" in ran.err


def test_pairing_by_code_connects(front, loose):
    assert "did not accept the code" in tapdeck("pair", PAIRING_ADDRESS, "000000").err
    assert tapdeck("pair", PAIRING_ADDRESS, "482", "913", "--json").json["serial"] == loose.serial
    assert known() == [(loose.serial, GUID)]


def test_without_mdns_the_port_is_asked_for(front, loose):
    front.mdns = ""
    assert "no mDNS" in tapdeck("pair").err
    assert "is paired, but" in tapdeck("pair", PAIRING_ADDRESS, "482913").err
    assert tapdeck("pair", PAIRING_ADDRESS, typed=f"482913\n{loose.port}\n").code == 0
    front.too_old = True
    assert "platform-tools 30" in tapdeck("pair", PAIRING_ADDRESS, "482913").err


def test_pairing_by_qr_code_connects(front, loose, scans):
    ran = tapdeck("pair", "--json")
    assert ran.json["serial"] == loose.serial
    assert "█▀▀▀▀▀█" in ran.err
    assert front.code not in ran.err + ran.out


async def test_a_known_phone_reconnects_when_named(loose, adb):
    adb.plug(loose)
    loose.drop()
    await until(lambda: adb.state(loose) == "offline")
    loose.attach()
    settings = update_settings(known_phones=[KnownPhone(serial=loose.serial)])
    async with driving(loose.serial, settings, Clock()) as device:
        assert device.name == "Wire Phone"


async def test_a_paired_phone_is_found_at_its_new_port(front, loose, closed):
    front.paired = True
    settings = update_settings(known_phones=[KnownPhone(serial=closed, guid=GUID)])
    assert await reach(AdbServer(), closed, settings.known_phones, Clock()) == loose.serial
    assert known() == [(loose.serial, GUID)]


def test_the_saved_server_serves_unless_a_variable_names_one(closed, adb, monkeypatch):
    update_settings(adb_server=closed)
    assert tapdeck("devices").code == 0
    for name in SERVER_VARIABLES:
        monkeypatch.delenv(name)
    assert f"{closed} does not answer" in tapdeck("devices").err
    update_settings(adb_server=f"localhost:{adb.port}")
    assert tapdeck("devices").code == 0
