"""Checks the wire phone against real adb, real uiautomator2 and bytes from the real scrcpy client."""

import io
import json
import struct
from contextlib import ExitStack, contextmanager
from xml.etree import ElementTree

import adbutils
import av
import pytest
from PIL import Image
from uiautomator2.core import BasicUiautomatorServer
from uiautomator2.exceptions import AccessibilityServiceAlreadyRegisteredError

from tests.support.adb_server import AdbServer
from tests.support.shared import shared
from tests.support.wire_phone import PracticeScreens, WalkScreens, WirePhone
from tests.support.wire_phone.card import TEAL, Card
from tests.support.wire_phone.waiting import eventually

JAR = "/data/local/tmp/scrcpy.jar"
DOWN = "02 00 ffffffffffffffff 0000021c 000004b0 0438 0960 ffff 00000001 00000001"
UP = "02 01 ffffffffffffffff 0000021c 000004b0 0438 0960 0000 00000001 00000000"
PASTE = "09 0000000000000001 01 00000006 e4bda0e5a5bd"


@pytest.fixture(scope="module")
def adb():
    with AdbServer() as server:
        yield server


@pytest.fixture
def phone(adb):
    with WirePhone(Card()) as phone:
        adb.plug(phone)
        yield phone
        adb.unplug(phone)


@pytest.fixture
def device(adb, phone):
    return adbutils.AdbClient("127.0.0.1", adb.port, socket_timeout=10).device(phone.serial)


def launch(arguments):
    return f"CLASSPATH={JAR} app_process / com.genymobile.scrcpy.Server {arguments}"


@contextmanager
def mirror(phone, device, options=""):
    """A running scrcpy server's video, past the device name, and its control socket."""
    phone.files[JAR] = b"any"
    line = launch(f"{phone.habits.scrcpy_version} scid=2a audio=false tunnel_forward=true {options}")
    with ExitStack() as stack:
        stack.enter_context(device.shell(line, stream=True))
        assert eventually(lambda: phone.listeners)
        video, control = (
            stack.enter_context(device.create_connection("localabstract", "scrcpy_0000002a")) for _ in "vc"
        )
        video = stack.enter_context(video.makefile("rb"))
        assert video.read(65) == b"\0Wire Phone".ljust(65, b"\0")
        yield video, control


def read_key_frame(video, config_bit):
    data = b""
    for bit in (config_bit, config_bit - 1):
        flags, length = struct.unpack(">QI", video.read(12))
        assert flags >> 61 == 1 << (bit - 61)
        data += video.read(length)
    (frame,) = av.CodecContext.create("h264", "r").decode(av.Packet(data))
    return frame.to_image()


def test_adb_follows_the_phone_through_a_drop_and_a_prompt(adb, phone, device):
    assert device.prop.model == "Wire Phone"
    phone.drop()
    assert eventually(lambda: adb.state(phone) == "offline")
    phone.habits.unauthorized = True
    adb.plug(phone)
    assert adb.state(phone) == "unauthorized"
    phone.habits.unauthorized = False
    assert eventually(lambda: adb.state(phone) == "device")


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("echo 'a;  b' \\; \"c\"d", "a;  b ; cd"),
        ("echo a; echo b && echo c || echo d", "a\nb\nc"),
        ("cat /none 2>/dev/null && echo found; echo $?", "1"),
        ("echo pa$word '$word' #rest", "pa $word"),
        ("echo it's", "/system/bin/sh: syntax error: no closing quote"),
        ("dumpsys window displays | grep mRotation", "    mRotation=0 mDeferredRotationPauseCount=0"),
    ],
)
def test_the_shell_reads_quotes_and_sequences(device, line, output):
    assert device.shell(line) == output


def test_input_text_has_androids_limits(phone, device):
    device.shell("input text a%sb ignored; frobnicate")
    assert "NullPointerException" in device.shell("input text 你好")
    assert (phone.screens.text, phone.unknown) == ("a b", ["frobnicate"])


def test_a_large_file_goes_there_and_back_over_a_slow_link(phone, device):
    phone.habits.round_trip = 0.04
    content = bytes(range(256)) * 9000
    device.sync.push(content, "/sdcard/文件", check=True)
    assert device.sync.read_bytes("/sdcard/文件") == phone.files["/sdcard/文件"] == content


def test_uiautomator2_sees_every_window_and_excludes_the_dump_command(phone, device):
    phone.habits.system_windows = True
    server = BasicUiautomatorServer(device)
    tree = ElementTree.fromstring(server.jsonrpc_call("dumpWindowHierarchy", [False, 50]))
    assert [w.get("package").rpartition(".")[2] for w in tree] == ["systemui", "latin", "card", "systemui"]
    assert "already registered" in device.shell("uiautomator dump /sdcard/a.xml")
    server.stop_uiautomator(wait=False)
    assert eventually(lambda: not phone.u2_running)
    device.shell("uiautomator dump /sdcard/a.xml")
    assert len(ElementTree.fromstring(phone.files["/sdcard/a.xml"])) == 1
    phone.habits.ui_automation_taken = True
    with pytest.raises(AccessibilityServiceAlreadyRegisteredError):
        server.start_uiautomator()
    server.stop_uiautomator(wait=False)


def test_the_real_clients_control_bytes_are_understood(phone, device):
    captured = [
        DOWN,
        UP,
        "03 0000021c 000004b0 0438 0960 0000 f800 00000000",
        "00 00 00000042 00000000 00000000 00 01 00000042 00000000 00000000",
        "01 00000001 31",
        "04 00 04 01",
        "10 14 636f6d2e616e64726f69642e73657474696e6773",
        "11",
        PASTE,
    ]
    with mirror(phone, device) as (_, control):
        control.sendall(bytes.fromhex(" ".join(captured)))
        assert control.recv(9) == bytes.fromhex("01 0000000000000001")
        control.sendall(b"\x63")
        assert control.recv(1) == b""
    assert phone.inputs == [
        ("touch", "down", 540, 1200),
        ("touch", "up", 540, 1200),
        ("scroll", 540, 1200, 0, -1),
        ("key", 66),
        ("text", "1", "keys"),
        ("key", 4),
        ("launch", "com.android.settings"),
        ("text", "你好", "paste"),
    ]
    assert phone.taps == [(540, 1200)]


@pytest.mark.parametrize(
    ("version", "start", "config_bit", "size"),
    [
        ("4.1", "68323634 80000000 000001cc 00000400", 62, (460, 1024)),
        ("3.3.4", "68323634 000001d0 00000400", 63, (464, 1024)),
    ],
)
def test_each_version_frames_its_video_and_drops_touches_of_another_size(
    phone, device, version, start, config_bit, size
):
    phone.habits.scrcpy_version = version
    with mirror(phone, device, "max_size=1024 stay_awake=true") as (video, control):
        assert video.read(len(bytes.fromhex(start))) == bytes.fromhex(start)
        picture = read_key_frame(video, config_bit)
        assert picture.size == size
        assert picture.getpixel((200, 500)) == pytest.approx(TEAL, abs=4)
        control.sendall(bytes.fromhex(DOWN + UP + PASTE))
        control.recv(9)
        assert (phone.taps, phone.files, phone.settings["stay_on_while_plugged_in"]) == ([], {}, "7")
        phone.kill_scrcpy()
        assert (phone.scrcpy_running, phone.settings["stay_on_while_plugged_in"]) == (False, "0")


def test_scrcpy_checks_its_file_and_version_and_lists_apps(phone, device):
    assert device.shell(launch("4.1")) == "Aborted"
    phone.files[JAR] = b"any"
    assert "The server version (4.1) does not match the client (4.0)" in device.shell(launch("4.0"))
    listing = device.shell(launch("4.1 list_apps=true")).partition("List of apps:\n")[2]
    assert listing.splitlines() == [f" * {'Settings':30} com.android.settings", f" - {'Card':30} test.card"]


def test_picture_tree_and_touch_agree_after_rotation(phone, device):
    phone.rotate()
    picture = Image.open(io.BytesIO(device.shell("screencap -p", encoding=None, rstrip=False)))
    assert (picture.size, picture.getpixel((1200, 540))[:3]) == ((2400, 1080), TEAL)
    xml = device.shell("uiautomator dump /dev/tty")
    assert 'rotation="1"' in xml
    assert 'bounds="[957,0][1443,1080]"' in xml
    device.shell("input tap 1200 540")
    assert phone.screens.touches == [("down", 540, 1200), ("up", 540, 1200)]


def test_the_keyboard_swallows_key_presses_types_taps_and_leaves_on_back(phone, device):
    phone.habits.system_windows = phone.habits.pinyin_keyboard = True
    device.shell("input text a1; input tap {} {}".format(*phone.key_point("m")))
    assert (phone.screens.text, phone.screens.touches) == ("1m", [])
    assert "type=ime frame=[0,1600][1080,2400]" in device.shell("dumpsys window displays")
    assert "type=ime frame=[0,0][0,0] visible=false" in device.shell("input keyevent BACK; dumpsys window")
    assert phone.screens.keys == []


@pytest.mark.parametrize(
    ("habit", "value", "line", "output"),
    [
        ("override_size", True, "wm size", "Physical size: 1440x3200\nOverride size: 1080x2400"),
        ("input_refused", True, "input tap 1 1", "INJECT_EVENTS permission"),
        ("secure_screen", True, "echo -n [; screencap -p; echo ]", "[]"),
        ("empty_trees", 1, "uiautomator dump /dev/tty", '<hierarchy rotation="0" />'),
        ("hollow_tree", True, "uiautomator dump /dev/tty", "id/status_bar"),
        ("dump_not_idle", True, "uiautomator dump && cat /sdcard/window_dump.xml", "No such file"),
        ("xiaomi_noise", True, "uiautomator dump || cat /sdcard/window_dump.xml", "EditText"),
    ],
)
def test_a_habit_shows_only_once_it_is_set(phone, device, habit, value, line, output):
    assert output not in device.shell(line)
    phone.files.clear()
    setattr(phone.habits, habit, value)
    assert output in device.shell(line)


@pytest.mark.parametrize(
    ("habit", "value", "text"),
    [("stale_clipboard", True, "old"), ("paste_refused", "always", ""), ("input_refused", True, "")],
)
def test_a_failed_paste_is_acknowledged_all_the_same(phone, device, habit, value, text):
    phone.clipboard = "old"
    setattr(phone.habits, habit, value)
    with mirror(phone, device) as (_, control):
        control.sendall(bytes.fromhex(PASTE))
        assert control.recv(9) == bytes.fromhex("01 0000000000000001")
    assert phone.screens.text == text


def test_the_practice_apps_are_listed_started_and_dumped_without_their_status_bar(adb):
    with WirePhone(PracticeScreens()) as phone:
        device = adbutils.AdbClient("127.0.0.1", adb.port).device(adb.plug(phone))
        category = "-c android.intent.category.LAUNCHER"
        listing = device.shell(
            f"cmd package query-activities --brief -a android.intent.action.MAIN {category}"
        )
        first, *_, last = (line.strip() for line in listing.splitlines() if "/" in line)
        device.shell(f"am start -n {first}; monkey -p {last.partition('/')[0]} {category} 1")
        assert phone.inputs == [("launch", name.partition("/")[0]) for name in (first, last)]
        assert "systemui" not in device.shell("uiautomator dump /dev/tty")
        adb.unplug(phone)


def test_every_walk_can_be_walked_and_a_stray_tap_goes_nowhere():
    folder = shared("calendar")
    walks = json.loads((folder / "walks.json").read_text(encoding="utf-8"))
    for walk in walks["walks"]:
        screens = WalkScreens(folder, walks, walk["steps"][0]["screen"])
        for step in walk["steps"][:-1]:
            points = [(1079, 2399), step["tap"][:2]] if "tap" in step else []
            for point in points:
                screens.touch("down", *point)
                screens.touch("up", *point)
            if "type" in step:
                screens.insert(step["type"])
        assert screens.visited == [step["screen"] for step in walk["steps"]]
        assert screens.picture().size == (1080, 2400)
