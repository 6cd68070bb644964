"""A session's video: from any phone, and never with a secret in it."""

import asyncio
import io
import re
from urllib.parse import unquote

import av
import pytest
from PIL import Image

from console_app.errors import BadInput
from console_app.screen.frames import StillFrame
from console_app.screen.image_diff import moved
from console_app.screen.video import decode
from console_app.session.agent_loop import AgentLoop
from console_app.session.agents import ChosenAgent
from console_app.session.app_log import LiveLog
from console_app.session.budget import Budget
from console_app.session.results import RunResult
from console_app.session.screenshot import take_screenshot
from console_app.session.secrets import Secrets
from console_app.store.pictures import PAINT
from console_app.store.records import AgentInfo, SessionInfo, step_times
from tapdeck_agents.actions import Open
from tapdeck_agents.agent import Proposal
from tapdeck_agents.literal import LiteralAgent
from tests.support.cli import tapdeck
from tests.support.flows import flow
from tests.support.rig import centre, rigged, until
from tests.support.wire_phone import Habits

pytestmark = pytest.mark.usefixtures("brisk")

#: Stands for whatever shows for a moment between two looks.
FLASH = (255, 0, 255)


@pytest.fixture(autouse=True)
def no_secrets_of_other_tests(monkeypatch):
    monkeypatch.setattr("console_app.session.secrets._USED", {})


async def filmed(rig, driver, instruction="test"):
    session = rig.open(SessionInfo(instruction=instruction))
    session.video.wanted = True
    result = await session.run(driver)
    record = await rig.sessions.get(session.record.id)
    return result, record, record.video and list(decode(await rig.sessions.video(record.id)))


async def flash(session):
    recorder, feed = session.video._clips[0].recorder, session.device.feed
    encoded, add = [], recorder._add
    recorder._add = lambda timed: (add(timed), encoded.append(timed.frame))
    frame = StillFrame(Image.new("RGB", feed.latest.size, FLASH))
    await until(lambda: frame in encoded or feed.publish(frame))


def opening(app, then=lambda _: None):
    async def drive(session):
        await session.step(Proposal(Open(app)), await session.look(), "agent")
        if session.video.wanted:
            await flash(session)
        then(session)
        return RunResult("done")

    return drive


def shows(frames, colour, point=(500, 500)):
    def at(picture):
        return picture.getpixel((picture.width * point[0] // 1000, picture.height * point[1] // 1000))

    return any(at(timed.frame.picture()) == pytest.approx(colour, abs=12) for timed in frames)


async def test_the_log_keeps_the_motion_and_the_apps_log_until_the_session_is_deleted():
    async with rigged() as rig:
        _, record, frames = await filmed(rig, opening("Notes"))
        assert shows(frames, FLASH)
        assert not record.video["stills"]
        assert 0 <= step_times(record.video, await rig.steps())[1] < record.video["seconds"]
        assert (record.app, "dev.tapdeck.notes" in record.phone_log) == ("dev.tapdeck.notes", True)
        video = await rig.sessions.video(record.id)
        pieces = video[900:960], video[960:1020]  # One may be split between two of SQLite's pages.
        assert any(piece in rig.bytes_on_disk() for piece in pieces)
        await rig.sessions.delete(record.id)
        assert not any(piece in rig.bytes_on_disk() for piece in pieces)


async def test_with_video_off_nothing_watches_the_phone():
    async def drive(session):
        return RunResult("failed" if session.device.feed.watched else "done")

    async with rigged() as rig:
        assert (await rig.open(SessionInfo(instruction="test")).run(drive)).status == "done"
        assert (await rig.sessions.get(rig.session.record.id)).video is None


@pytest.mark.parametrize("doubt", ["late secret", "password field", "earlier session"])
async def test_motion_that_may_show_a_secret_is_left_out(doubt):
    def learn(session):
        session.secrets.add("PIN", "hunter2222")

    async with rigged() as rig:
        if doubt == "earlier session":
            await rig.open(SessionInfo(instruction="test")).run(opening("Notes", learn))
            rig.device.serial = "practice-2"  # The app may show it on another phone too.
        app = "Shop" if doubt == "password field" else "Notes"
        driver = opening(app, *[learn] * (doubt == "late secret"))
        _, record, frames = await filmed(rig, driver)
        assert record.video["stills"]
        assert not shows(frames, FLASH)
        picture = frames[0].frame.picture()
        assert picture.crop((0, picture.height - 40, picture.width, picture.height)).getextrema()[0][1] > 200
        assert shows(frames, (0, 0, 0), (5, 995))  # The band, in which those white words are.


async def test_a_session_that_never_looks_does_not_show_what_an_earlier_one_left_on_the_screen():
    async def learn(session):
        session.secrets.add("PIN", "hunter2222")
        return RunResult("done")

    async def refuse(session):
        await flash(session)
        return RunResult("could_not_run", "flow")

    async with rigged() as rig:
        await rig.open(SessionInfo(instruction="test")).run(learn)
        _, record, frames = await filmed(rig, refuse)
    assert record.video["stills"]
    assert frames and not shows(frames, FLASH)


async def test_a_run_that_fails_keeps_the_apps_log_with_no_video():
    async def drive(session):
        await session.step(Proposal(Open("Notes")), await session.look(), "agent")
        return RunResult("failed")

    async with rigged() as rig:
        await rig.open(SessionInfo(instruction="test")).run(drive)
        assert "dev.tapdeck.notes" in (await rig.sessions.get(rig.session.record.id)).phone_log


async def test_a_secret_on_the_screen_is_painted_in_the_video_and_in_a_screenshot(monkeypatch):
    monkeypatch.setenv("PIN", "hunter2222")
    instruction = 'open Notes; tap New note; type "${PIN}"'
    async with rigged() as rig:
        loop = AgentLoop(ChosenAgent(LiteralAgent(instruction), AgentInfo("test")), Budget(9))
        _, record, frames = await filmed(rig, loop, instruction)
        x, y = centre(await rig.tree(), "hunter2222")
        assert shows(frames[-1:], PAINT, (x, y * 95 // 100))
        assert b"hunter" not in await rig.sessions.video(record.id)
        shot = Image.open(io.BytesIO(await take_screenshot(rig.device, rig.clock)))
        assert shot.getpixel((shot.width * x // 1000, shot.height * y // 1000)) == PAINT


async def test_a_video_that_cannot_be_saved_says_so_and_leaves_the_verdict(monkeypatch):
    monkeypatch.setattr("tapdeck_agents.limits.VIDEO_BYTES", -1)

    async def drive(_):
        return RunResult("done")

    async with rigged() as rig:
        result, record, _ = await filmed(rig, drive)
    assert (result.status, record.video) == ("done", None)
    assert "The video was not saved" in record.message


async def test_it_survives_a_turn_and_a_new_scrcpy_server(plug):
    phone = plug(Habits(video_max_size=320))

    async def drive(session):
        device, parts = session.device, session.video._clips[0].recorder._parts
        link = device._screen.link
        await until(lambda: parts)
        await asyncio.to_thread(phone.kill_scrcpy)
        await until(lambda: device._screen.link not in (None, link) and device._screen.link.stream.flowing)
        await asyncio.to_thread(phone.rotate)
        await until(lambda: len(parts) == 2)
        return RunResult("done")

    async with rigged(phone) as rig:
        _, _, frames = await filmed(rig, drive)
    assert len({timed.frame.size for timed in frames}) == 1
    assert shows(frames[:1], (0, 0, 0), (20, 500))
    assert shows(frames[-1:], (0, 0, 0), (500, 20))
    assert not shows(frames[-1:], (0, 0, 0))


async def test_a_phone_with_no_scrcpy_is_recorded_from_screenshots(plug, monkeypatch, tmp_path):
    phone = plug()
    monkeypatch.setenv("SCRCPY_SERVER_PATH", str(tmp_path / "absent"))

    async def drive(session):
        first = session.device.feed.latest
        await session.device.launch("dev.tapdeck.notes")
        await until(lambda: moved(first, session.device.feed.latest))  # Nobody asks for it but the recorder.
        return RunResult("done")

    async with rigged(phone) as rig:
        _, _, frames = await filmed(rig, drive)
        assert rig.device.mode == "screencap"
    first, last = (timed.frame.picture().resize((1, 1)).getpixel((0, 0)) for timed in (frames[0], frames[-1]))
    assert first != pytest.approx(last, abs=12)


async def test_the_live_log_has_each_line_once_and_hides_a_secret_that_is_learnt_later():
    async with rigged() as rig:
        log, write = LiveLog(), rig.device.system.log.write
        write("Old", "before it was opened")
        await log.read(rig.device)
        write("Net", "sent swordfish77 with Authorization: Bearer abcdef123456")
        assert [await log.read(rig.device), await log.read(rig.device)] == [True, False]
        Secrets(rig.store.path).add("FISH", "swordfish77")
        assert await log.read(rig.device)  # So that the window shows its lines anew.
        (line,) = (await log.text()).splitlines()
    assert line.endswith("Net: sent ${FISH} with Authorization: [redacted]")


@pytest.mark.usefixtures("fast")
def test_tapdeck_test_writes_videos_and_teaches_companions_as_replay_does(tmp_path):
    case = flow(tmp_path, "- launchApp\n- tapOn: New note")
    ran = tapdeck("test", case, "--device", "practice", "--video", tmp_path / "videos", "--learn", "--json")
    with av.open(ran.json["video"]) as file:
        assert (ran.code, len(file.chapters())) == (0, 2)
    assert (tmp_path / "case.tapdeck.json").exists()


@pytest.mark.usefixtures("fast")
def test_a_video_file_that_cannot_be_written_leaves_the_exit_code_and_the_report(tmp_path, monkeypatch):
    def full(*_, **__):
        raise BadInput("The disk is full.")

    monkeypatch.setattr("console_app.reports.videos.write_atomic", full)
    case, report = flow(tmp_path, "- stopApp"), tmp_path / "r.html"
    ran = tapdeck("replay", case, "--device", "practice", "--video", tmp_path, "--html", report)
    assert (ran.code, "The video was not saved. The disk is full." in ran.out) == (0, True)
    assert b"data:video/mp4" in report.read_bytes()


@pytest.mark.usefixtures("fast", "impatient")
def test_a_flow_records_its_parts_even_if_it_fails_and_the_report_links_the_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case = flow(
        tmp_path,
        "- stopRecording\n- startRecording: clips/first\n- launchApp\n- stopRecording",
        "- startRecording: second\n- assertVisible: Nothing like it",
        name="a #1.yaml",
    )
    ran = tapdeck(
        "replay", case, "--device", "practice", "--video", "录像 #", "--html", "out/r.html", "--json"
    )
    assert ran.json["status"] == "failed"
    titles = {}
    for path in ("clips/first.mp4", "second.mp4", ran.json["video"]):
        with av.open(str(tmp_path / path)) as file:
            titles[path] = [chapter["metadata"]["title"][0] for chapter in file.chapters()]
    assert list(titles.values()) == [["2", "3"], ["5", "6"], list("123456")]
    (source,) = re.findall(
        r'<video [^>]*src="([^"#]+)"', (tmp_path / "out/r.html").read_text(encoding="utf-8")
    )
    assert (tmp_path / "out" / unquote(source)).samefile(ran.json["video"])
