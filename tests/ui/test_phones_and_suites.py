import asyncio

import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from console_app.clock import Clock
from console_app.device.adb_server import Listing
from console_app.errors import CouldNotRun
from console_app.ui.state.clients import WindowHost
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from tests.support.flows import flow
from tests.support.rig import until
from tests.support.window import Key, opened
from tests.support.workbench import retype, show_cases

pytestmark = pytest.mark.usefixtures("brisk", "impatient")

WAITS = "- extendedWaitUntil: {visible: never, timeout: 60000}"


def choose(me, button, words):
    me.click(button)
    item = next(action for action in button.popup.actions() if words in action.text())
    button.popup.close()
    item.trigger()


def rows(view):
    return [(line.case.name, line.state.words) for line in view.lines]


async def start(me, folder, *phones, values=""):
    me.click(me.window.top.views.buttons[6])
    me.window.suites._timer.setInterval(50)
    me.click(me.window.suites.start)
    dialog = me.dialog(QDialog)
    dialog.folder.setText(str(folder))
    dialog.values.setText(values)
    for serial in phones:
        dialog.phones[serial].setChecked(True)
    await me.shot("suite-start")
    me.click(dialog.ok)
    return me.window.suites


async def test_a_key_approves_only_for_the_phone_in_front(monkeypatch):
    async with opened(theme="dark") as me:
        window, live, first = me.window, me.window.live, me.runs
        me.instruct("open Notes; tap New note")
        await me.proposal("Open")
        live.show("practice-v2")
        second = window.runs
        choose(me, window.top.phone, "Nickname")
        me.dialog(QDialog).findChild(QLineEdit).setText("Desk <b>")
        me.click(me.dialog(QDialog).ok)
        window.activateWindow()
        await until(lambda: window.isActiveWindow() and second.phones.device)
        assert window.top.phone.words == "Desk <b>"
        me.instruct("open Settings")
        await until(lambda: live.waiting == [first, second] and window.operate.keyboard.armed)
        await until(lambda: window.operate.keyboard.proposal_seen)
        await me.shot("two-phones")
        proposals = first.waiting, second.waiting

        me.view.right.setFocus()  # As the phone behind does when its run moves on.
        assert not me.view.right.hasFocus()
        me.click(window.strip.overview)
        me.press(Key.Key_Return)
        QTest.keyClick(window, Key.Key_Return)
        assert list(window.overview.requests.widgets) == [first, second]
        assert (first.waiting, second.waiting) == proposals

        review = window.overview.requests.widgets[second].review
        await until(review.isVisible)
        with monkeypatch.context() as still:  # However long the click takes, the key comes at once.
            now = second.clock.now()
            still.setattr(Clock, "now", lambda _: now)
            me.click(review)
            me.press(Key.Key_Return)
        assert second.waiting is proposals[1]
        assert not window.operate.model.steps[0].decision
        await until(lambda: window.operate.keyboard.armed and window.operate.keyboard.proposal_seen)
        me.press(Key.Key_Return)
        await until(lambda: window.operate.model.steps[0].outcome == "performed")
        assert second.progress.session.device_name.startswith("Desk <b> (")
        assert first.waiting is proposals[0]
        assert [step.decision for step in me.steps] == [""]

        me.click(window.strip.chips.widgets[first].stop)
        assert (await me.ended()).status == "stopped"
        assert second.active
        assert first.phones.busy == ["practice-v2"]
        asking = asyncio.ensure_future(first.secret("PIN"))
        dialog = await until(lambda: me.dialog(QDialog))
        assert "The run on Practice phone asks" in me.words(dialog)
        dialog.reject()
        await asking
        me.click(window.strip.stop_all)
        await until(lambda: not second.active)

        async def where(workspace):
            return workspace.runner.frontend.runs

        client = WindowHost(live, "a client", auto=False, allow_risky=False)
        assert [await client.lend(serial, where) for serial in ("practice-v2", None)] == [second, second]
        me.click(window.strip.overview)
        me.click(window.overview.tiles.widgets[second].close_phone)
        await until(lambda: live.all == [first] and not window.strip.isVisible())
        assert window.runs is first
        with pytest.raises(CouldNotRun, match="closed that phone"):
            await client.lend(None, where)


async def test_a_suite_is_spread_and_one_phone_is_stopped_and_the_rest_is_rerun(tmp_path):
    cases = tmp_path / "shop-tests"
    flow(
        cases,
        "- runFlow: {when: {true: \"${WORD == 'no'}\"}, commands: [" + WAITS[2:].join("{}") + "]}",
        name="a.yaml",
    )
    flow(cases, "- assertTrue: ${WORD == 'yes'}", name="b.yaml")
    flow(cases, "- launchApp", name="c.yaml")
    async with opened() as me:
        window = me.window
        view = await start(me, cases, "practice-v2", values="WORD=no")
        await until(lambda: rows(view) == [("a", "Running"), ("b", "Failed"), ("c", "Passed")])
        assert view.tally.text() == "2 of 3 done · 1 failed, 1 passed"
        slow = window.live.find(view.run.cases[0].device)
        me.click(window.strip.chips.widgets[slow].stop)
        await until(lambda: view.run.ended_at and not any(runs.active for runs in window.live.all))
        assert rows(view) == [("a", "Stopped"), ("b", "Failed"), ("c", "Passed")]
        first = view.run

        # This phone's last case passed, and the suite did not.
        me.click(window.strip.chips.widgets[window.live.find(first.cases[2].device)].open)
        await me.shot("suite-in-operate")
        assert "1 stopped, 1 failed, 1 passed" in me.words(window.operate.right)
        assert "Passed" not in me.words(window.operate.right)
        me.click(window.operate.live.show_suite)

        me.click(view.rerun)
        me.dialog(QDialog).values.setText("WORD=yes")
        await me.shot("suite-rerun")
        me.click(me.dialog(QDialog).ok)
        await until(lambda: view.run.rerun_of == first.id and view.run.ended_at)
        assert rows(view) == [("a", "Passed"), ("b", "Passed")]
        choose(me, view.compare, "1 failed")
        await me.shot("suite-compared")
        assert [(change.kind, change.name) for change in view.changes.selected()] == [("fixed", "b")]


async def test_stop_is_in_sight_on_a_small_screen(monkeypatch):
    for module in ("window", "widgets.layout"):
        monkeypatch.setattr(f"console_app.ui.{module}.room_for", lambda _: QSize(720, 418))
    async with opened() as me:
        window = me.window
        await until(lambda: window.width() <= 720 and window.height() <= 418)
        await me.shot("small")
        stop = window.top.stop
        assert window.rect().contains(QRect(stop.mapTo(window, QPoint()), stop.size()))


async def test_two_phones_of_one_model_are_told_apart_and_neither_is_live_twice():
    tasks = Tasks()
    preferences = Preferences(tasks)
    first = Phones(preferences, tasks, Clock())
    first.attached = [Listing(serial, "device", "Pixel 7") for serial in ("R5A11234", "R5A21234")]
    first.serial = "R5A11234"
    second = Phones(preferences, tasks, Clock(), first)
    assert [second.name_of(phone.serial) for phone in second.attached] == [
        "Pixel 7 · 11234",
        "Pixel 7 · 21234",
    ]
    preferences.set_nickname("R5A11234", " Desk ")
    assert [second.name_of(phone.serial) for phone in second.attached] == ["Desk", "Pixel 7"]
    with pytest.raises(CouldNotRun, match="Desk is already live"):
        second.pick("R5A11234")
    await tasks.close()


async def test_the_phones_share_one_text_of_a_file_and_one_at_a_time_debugs_it(tmp_path):
    path = flow(tmp_path / "cases", "- launchApp", name="a.yaml")
    async with opened(case_folder=str(path.parent)) as me:
        first = await show_cases(me)
        retype(first, 3, WAITS)
        me.click(first.bench.run)
        await until(lambda: "running" in first.bench.document.marks.values())
        me.window.live.show("practice-v2")
        second = me.window.views.cases
        await until(lambda: second.editor.shown)
        assert WAITS in second.editor.toPlainText()
        assert second.editor.isReadOnly()
        me.click(second.bench.run)
        assert "is running a case from here" in me.window.error.label.text()
        me.runs.stop()
        await until(lambda: not second.editor.isReadOnly())
        me.click(second.bench.save)
        await until(lambda: WAITS in path.read_text(encoding="utf-8"))
        assert not first.unsaved


async def test_an_agents_file_takes_the_instructions_until_another_agent_is_chosen(tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "from tapdeck_agents import Open, Proposal\n\ndef propose(turn):\n    return Proposal(Open('Shop'))\n"
    )
    async with opened() as me:
        choose(me, me.window.top.agent, "own agent")
        dialog = await until(lambda: me.dialog(QFileDialog))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        await until(lambda: me.window.top.agent.words == "mine.py", 60)
        me.instruct("anything")
        await me.proposal("Open")
        assert me.runs.session.record.agent == "mine.py"
        me.runs.stop()
        await me.ended()
        choose(me, me.window.top.agent, "Literal")
        assert me.runs.instructed_agent == "literal"
