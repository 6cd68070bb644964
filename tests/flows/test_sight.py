"""Whole runs on screens that have no UI tree, with the real engine."""

from xml.etree import ElementTree

import pytest
from PIL import Image, ImageDraw

from console_app.clock import Clock
from console_app.device.practice import painter
from console_app.doctor.computer import check_ocr
from console_app.flows.recording import load_recording
from console_app.flows.saving import make_case, write_case
from console_app.screen import ocr as engine
from console_app.store.pictures import read_picture
from console_app.store.status_text import step_state
from tapdeck_agents.actions import Done, Open, Tap
from tests.support.flows import flow, play
from tests.support.memory import practice, training
from tests.support.rig import ScriptedAgent, rigged
from tests.support.wire_phone import Habits
from tests.support.wire_phone.nodes import make_node
from tests.support.wire_phone.pages import TextPages

pytestmark = pytest.mark.usefixtures("ocr", "impatient")
TICKETS = "dev.tapdeck.tickets"


class WebPages(TextPages):
    """Only the button is in the tree. The rest is drawn by a web view that tells nothing."""

    def xml(self):
        name, box = self._lines()[-1]
        web = make_node(self.foreground, "WebView", (0, 0, self.size[0], box[1]))
        own = make_node(self.foreground, "Button", box, text=name, clickable=True)
        root = ElementTree.Element("hierarchy", rotation="0")
        root.append(make_node(self.foreground, "FrameLayout", (0, 0, *self.size), web, own))
        return ElementTree.tostring(root, encoding="unicode")


async def test_an_app_that_draws_itself_is_run_saved_and_replayed(tmp_path):
    async with rigged() as rig:
        instruction = (
            'open Tickets; tap Find a film; type "orbit"; tap Low Orbit 2; tap Choose this film; tap Yes'
        )
        ending = await rig.run(instruction, reviewer=rig.auto(allow_risky=True))
        steps = await rig.steps()
        assert ending.status == "done"
        assert [step.risk for step in steps[:4]] == [""] * 4
        assert "Buy one ticket?" in steps[5].risk
        assert step_state(steps[3]).words.endswith("by sight")
        # In another font, the cursor may read as a sign, and the text then counts as not read back.
        if (face := painter._face(painter._REGULAR)) and face.getname()[0] in ("Inter", "DejaVu Sans"):
            assert steps[2].verification == "verified"
        recording = await load_recording(rig.sessions, rig.session.record.id)
        case = await make_case(recording, rig.sessions, clear_state=True, checks=["Enjoy the film"])
        assert "point" not in case.text
        assert any("need Tapdeck" in warning for warning in case.warnings)
        write_case(tmp_path / "film.yaml", case)
        assert (await play(rig, tmp_path / "film.yaml")).status == "passed"


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("assertNotVisible: Card declined", "failed"),
        ("assertNotVisible: Card declinee", "failed"),
        ("assertNotVisible: 결제 실패", "could_not_run"),
        ("assertNotVisible: Out of stock", "passed"),
        ("assertVisible: {text: Card declined, above: Retry}", "passed"),
    ],
)
async def test_a_hollow_web_view_is_read(plug, brisk, tmp_path, monkeypatch, command, status):
    monkeypatch.setattr("console_app.flows.commands.checks.LOOKUP", 0.1)
    async with rigged(plug(screens=WebPages(["Checkout", "Card declined", "Retry"]))) as rig:
        assert (await play(rig, flow(tmp_path, f"- {command}", app=WebPages.foreground))).status == status


async def test_with_no_engine_nothing_passes_unseen_and_the_doctor_says_why(
    plug, brisk, tmp_path, monkeypatch
):
    monkeypatch.setattr(engine, "_load", lambda: "its engine did not load (no DLL)")
    monkeypatch.setattr("console_app.flows.commands.checks.LOOKUP", 0.1)
    async with rigged(plug(screens=WebPages(["Card declined", "Retry"]))) as rig:
        path = flow(
            tmp_path, "- assertVisible: Retry", "- assertNotVisible: Card declined", app=WebPages.foreground
        )
        ending = await play(rig, path)
    assert (ending.status, "no DLL" in ending.message) == ("could_not_run", True)
    assert "no DLL" in str(check_ocr())


async def test_a_secret_that_only_the_picture_shows_is_painted_out(plug, brisk, monkeypatch):
    monkeypatch.setenv("TOKEN", "hx7k2qm9pa")
    phone = plug(Habits(hollow_tree=True), TextPages(["Your key", "hx7k2qm9pa", "Close"]))
    async with rigged(phone) as rig:
        await rig.run("Is it ${TOKEN}?", ScriptedAgent(Done()))
        stored = read_picture((await rig.sessions.screen(rig.session.record.id, 1)).picture)
    assert [line.text for line in engine.TextReader().read(stored)] == ["Your key", "Close"]


async def test_a_route_is_remembered_by_sight(fast):
    plan = [Open("Tickets"), lambda _: Tap(330, 310)]
    with training(Clock()) as trainer:
        runs = [await trainer.run(practice(trainer.clock), "show Paper Kites", plan) for _ in range(2)]
    assert [(step.remembered, step.title) for step in runs[1].steps[1:2]] == [("step", "Tap “Paper Kites”")]


def test_only_the_rows_that_changed_are_read_again(monkeypatch):
    def page(price):
        picture = Image.new("RGB", (540, 1200), "white")
        for top, text in ((200, "Green tea"), (700, f"Total {price}")):
            ImageDraw.Draw(picture).text((40, top), text, "black", font_size=26)
        return picture

    assert not engine.problem()
    reader, recognize, asked = engine.TextReader(), engine._Engine.recognize, []
    reader.read(page("18.60"))
    monkeypatch.setattr(
        engine._Engine, "recognize", lambda *given: asked.append(read := recognize(*given)) or read
    )
    assert [line.text for line in reader.read(page("18.80"))] == ["Green tea", "Total 18.80"]
    assert {text for text, _ in asked} == {"Total 18.80"}
