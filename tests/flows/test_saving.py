import pytest

from console_app.errors import BadInput
from console_app.flows.recording import load_recording
from console_app.flows.saving import check_destination, make_case, write_case
from console_app.flows.suggested_checks import changes, suggested_checks
from console_app.screen.selectors import select
from console_app.session.manual.events import TextInput
from console_app.session.secrets import Secrets
from tests.support.flows import play
from tests.support.rig import NOTE, centre, rigged, until
from tests.support.screens import label, node, tree

pytestmark = pytest.mark.usefixtures("brisk")

TRY = 'type "{}" into Password; tap Sign in'


async def saved(rig, **options):
    return await make_case(await load_recording(rig.sessions, rig.session.record.id), rig.sessions, **options)


async def test_a_password_never_takes_the_name_of_a_different_one(monkeypatch):
    monkeypatch.setenv("PASSWORD", "right-one")
    monkeypatch.setenv("PASSWORD_2", "other-account")
    secrets = Secrets()
    await secrets.read_stored_passwords()
    assert secrets.reveal("${PASSWORD}") == "${PASSWORD}", "a model cannot have it typed by naming it"
    names = [secrets.capture(text) for text in ("mistake", "other-account", "right-one", "mistake")]
    assert names == ["${PASSWORD_3}", "${PASSWORD_2}", "${PASSWORD}", "${PASSWORD_3}"]


@pytest.mark.parametrize("known_while_recording", [True, False])
async def test_a_case_tries_a_wrong_password_where_its_session_did(
    tmp_path, monkeypatch, known_while_recording
):
    if known_while_recording:
        monkeypatch.setenv("PASSWORD", "tapdeck123")
    async with rigged() as rig:
        await rig.run(
            f'open Shop; type "demo" into Username; {TRY.format("oops-1")}; {TRY.format("tapdeck123")}'
        )
        typed = [step.action.text for step in await rig.steps() if step.action and step.action.kind == "type"]
        assert typed.index("${PASSWORD}") == (2 if known_while_recording else 1)
        case = await saved(rig, clear_state=True, checks=["Earl Grey"])
        assert (case.secrets, "oops" in case.text) == (["PASSWORD"], False)
        assert case.text.index('inputText: "${WRONG_PASSWORD}') < case.text.index('inputText: "${PASSWORD}')
        write_case(tmp_path / "a.yaml", case)
        monkeypatch.setenv("PASSWORD", "tapdeck123")
        assert (await play(rig, tmp_path / "a.yaml")).status == "passed"
        screens = await rig.sessions.screen_rows(rig.session.record.id)
        assert "Wrong username or password." in str(screens)


async def test_a_wrong_password_typed_by_hand_is_not_the_stored_one(monkeypatch):
    monkeypatch.setenv("PASSWORD", "tapdeck123")
    async with rigged() as rig:
        await rig.run('open Shop; type "demo" into Username')
        running, session = rig.record(), rig.session
        await until(lambda: session.hand)
        for count, word in enumerate(
            ("Password", "oops-1", "Sign in", "Password", "tapdeck123", "Sign in"), 1
        ):
            if word in ("Password", "Sign in"):
                rig.tap(*centre(await rig.tree(), word))
            else:
                session.hand.send(TextInput(word))
            await rig.hand_rests(count)
        session.hand_back()
        await running
        case = await saved(rig, clear_state=True)
    typed = [line for line in case.text.splitlines() if "inputText" in line]
    assert typed == ['- inputText: "${WRONG_PASSWORD}"', '- inputText: "${PASSWORD}"']
    assert '${WRONG_PASSWORD || \\"975318\\"}' in case.text


@pytest.mark.parametrize(
    "steps",
    [
        'type "demo" into Username; tap Password; type "tapde"; type "ck123"; tap Sign in',
        f'type "de" into Username; {TRY.format("first-account")}; tap Username; type "mo"; '
        f"{TRY.format('tapdeck123')}",
    ],
    ids=["typed in two pieces", "another account"],
)
async def test_two_passwords_are_not_always_a_mistake(steps):
    async with rigged() as rig:
        await rig.run(f"open Shop; {steps}")
        case = await saved(rig)
    assert (case.secrets, "WRONG" in case.text) == (["PASSWORD", "PASSWORD_2"], False)


def row(name, top, **value):
    return node(
        (0, top, 1000, top + 80), label(name, top), node((900, top, 990, top + 50), **value), cls="Row"
    )


def switch(name, top, on):
    return row(name, top, cls="Switch", checkable=str(on is not None).lower(), checked=str(on).lower())


TITLE = label("Settings", 50)


@pytest.mark.parametrize(
    ("before", "after", "offered"),
    [
        ([], [], []),
        ([], [label("Saved", 300)], ["Saved"]),
        ([label("$7.40", 500)], [label("Updated", 300), label("$9.00", 500)], ["$9.00", "Updated"]),
        ([label("Sale", 300)], [label("Sale", 600)], []),
        ([label("Draft", 300)], [], []),
        ([label("12:59", 300)], [label("13:00", 300)], []),
        ([label("12:59", 300)], [label("1:00", 300)], []),
        ([label("Alarm at 7:30", 300)], [label("Alarm at 8:00", 300)], ["Alarm at 8:00"]),
        (
            [row("Tea", 200, text="1"), row("Milk", 400, text="2")],
            [row("Tea", 200, text="2"), row("Milk", 400, text="2")],
            ["2"],
        ),
        (
            [switch("Wi-Fi", 200, False), switch("Sound", 400, True)],
            [switch("Wi-Fi", 200, True), switch("Sound", 400, True)],
            ["Wi-Fi is on"],
        ),
    ],
)
def test_only_what_the_last_step_changed_is_offered(before, after, offered):
    before, after = tree(TITLE, *before), tree(TITLE, *after)
    checks = changes(before, after)
    assert [check.label for check in checks] == offered
    assert all(select(check.selector, after) and not select(check.selector, before) for check in checks)


async def test_a_saved_note_is_checked_in_the_list_and_not_in_the_field_it_was_typed_into(tmp_path):
    async with rigged() as rig:
        await rig.run(f"{NOTE}; wait")
        best, *_ = await suggested_checks(
            await load_recording(rig.sessions, rig.session.record.id), rig.sessions
        )
        assert best.label == "milk"
        case = await saved(rig, clear_state=True, checks=[best.selector])
        write_case(tmp_path / "a.yaml", case)
        assert (await play(rig, tmp_path / "a.yaml")).status == "passed"
        commands = case.text.split("\n- ")
        assert "save" in commands[-3].lower()
        (tmp_path / "a.yaml").write_text("\n- ".join(c for c in commands if c != commands[-3]))
        assert (await play(rig, tmp_path / "a.yaml")).status == "failed"


def test_a_new_case_cannot_take_the_companion_of_another(tmp_path):
    (tmp_path / "buy.yml").touch()
    with pytest.raises(BadInput, match="companion of buy"):
        check_destination(tmp_path / "buy.yaml", overwrite=True)
