import zipfile
from contextlib import closing

import pytest

from console_app.benchmarks.colorbench.graph import read_graph
from console_app.benchmarks.contest.cases import can_match
from console_app.benchmarks.tasklist.files import read_entries
from console_app.benchmarks.tasklist.tasks import TaskList
from console_app.config.files import TextFile, read_file
from console_app.config.settings import settings_path
from console_app.errors import BadInput
from console_app.flows.editing import open_flow
from console_app.flows.parser import read_flow
from tests.support.cli import tapdeck
from tests.support.clock import FastClock
from tests.support.flows import play
from tests.support.form_phone import FormPhone
from tests.support.rig import Rig
from tests.support.wire_phone.text_fields import PACKAGE, FieldScreens, Input


@pytest.mark.parametrize(
    ("words", "codec", "name"),
    [
        ("Grüße an Jürgen", "cp1252", "Windows-1252"),
        ("Añadir", "cp1252", "Windows-1252"),
        ("“Save” for 5 €", "cp1252", "Windows-1252"),
        ("Сохранить", "cp1251", "Windows-1251"),
        ("保存", "gbk", "GBK"),
        ("提交订单", "gbk", "GBK"),
        ("設定", "cp950", "Big5"),
        ("保存する", "cp932", "Shift_JIS"),
        ("안녕하세요", "cp949", "EUC-KR"),
        ("a +AGE- b ~{ab~}", "ascii", ""),
        ("<meta charset=gbk> é", "utf-8", ""),
        *(("Vuë 牛奶", codec, "") for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
    ],
)
def test_a_short_flow_is_read_as_it_was_written(tmp_path, words, codec, name):
    text = f"appId: com.example.app\n---\n- tapOn: {words}\n"
    (tmp_path / "a.yaml").write_bytes(text.encode(codec))
    assert read_file(tmp_path / "a.yaml") == TextFile(text, name)


@pytest.mark.parametrize(
    ("words", "codec"),
    [("Grüße an Jürgen", "cp1252"), ("你好", "gbk"), ("確認訂單", "cp950"), ("Войти", "cp1251")],
)
def test_a_few_words_are_not_outvoted_by_the_english_around_them(tmp_path, words, codec):
    text = "- assertVisible: Keep shopping\n" * 10_000 + f"- tapOn: {words}\n"
    (tmp_path / "a.txt").write_bytes(text.encode(codec))
    assert read_file(tmp_path / "a.txt").text == text


@pytest.mark.parametrize(
    "steps",
    [
        "- assertNotVisible: {text: 错误, enabled: true}",
        "- runFlow: {when: {visible: 错误}, commands: [assertTrue: '${false}']}",
        "- tapOn: {text: .*错误.*, optional: true}",
        "- copyTextFrom: {id: .*state}\n- assertTrue: ${maestro.copiedText != '错误'}",
    ],
)
@pytest.mark.parametrize("shown", ["错误", "完成"])
async def test_a_case_that_the_screen_shows_to_be_misread_does_not_pass(tmp_path, steps, shown):
    path, clock = tmp_path / "a.yaml", FastClock()
    path.write_bytes(f"appId: {PACKAGE}\n---\n{steps}\n".encode("gbk"))
    assert "错误" not in read_file(path).text, "this needs a word that the detector misreads"
    rig = Rig(FormPhone(FieldScreens(Input("state", shown)), clock), clock)
    with closing(rig.store):
        ending = await play(rig, path)
    assert ending.status == ("passed" if shown == "完成" else "could_not_run")
    assert ("in another it says “错误”" in ending.message) == (shown == "错误")


def test_a_misread_data_table_does_not_pass_either(tmp_path):
    steps = "- launchApp\n- tapOn: New note\n- inputText: 登录\n- assertNotVisible: ${WORD}\n"
    (tmp_path / "a.yaml").write_text(f"appId: dev.tapdeck.notes\n---\n{steps}", encoding="utf-8")
    (tmp_path / "a.data.csv").write_bytes("WORD\r\n登录\r\n".encode("gbk"))
    assert read_file(tmp_path / "a.data.csv").encoding != "GBK", "this needs a word that is misread"
    ran = tapdeck("replay", tmp_path / "a.yaml", "--device", "practice")
    assert (ran.code, "a.data.csv was read in the wrong encoding" in ran.out + ran.err) == (3, True), ran


@pytest.mark.parametrize("words", ["错误", "提交订单"])
def test_saving_a_flow_keeps_the_bytes_of_words_whose_encoding_was_guessed(tmp_path, words):
    path, text = tmp_path / "a.yaml", f"appId: a.b\r\n---\r\n- assertNotVisible: {words}\r\n"
    path.write_bytes(text.encode("gbk"))
    file = open_flow(path)
    file.save(file.text + "- back\n")
    assert path.read_bytes() == f"{text}- back\r\n".encode("gbk")
    file.save("appId: a.b\n---\n- tapOn: 好\n")
    assert "好".encode() in path.read_bytes()


def test_a_text_that_the_guessed_encoding_cannot_hold_is_not_saved(tmp_path):
    path, data = tmp_path / "a.yaml", "appId: a.b\n---\n- tapOn: Grüße an Jürgen\n".encode("cp1252")
    path.write_bytes(data)
    file = open_flow(path)
    with pytest.raises(BadInput, match=r"read as Windows-1252.*save the file as UTF-8"):
        file.save(file.text + "- tapOn: 保存\n")
    assert path.read_bytes() == data


def test_a_case_names_the_encoding_of_each_of_its_files(tmp_path):
    body = "appId: dev.tapdeck.notes\n---\n- launchApp\n- tapOn: New note\n- inputText: Grüße an Jürgen\n"
    (tmp_path / "part.yaml").write_bytes(body.encode("cp1252"))
    (tmp_path / "config.yaml").write_bytes("# 所有用例共用的设置\nflows: ['*']\n".encode("gbk"))
    case = tmp_path / "case.yaml"
    text = "appId: dev.tapdeck.notes\n---\n- runFlow: part.yaml\n- assertVisible: Grüße an Jürgen\n"
    case.write_text(text, encoding="utf-8")
    reports = tmp_path / "r.xml", tmp_path / "r.html"
    ran = tapdeck(
        "replay", case, "--device", "practice", "--json", "--junit", reports[0], "--html", reports[1]
    )
    assert ran.json["status"] == "passed"
    assert ran.json["encodings"] == {
        str(tmp_path / "part.yaml"): "Windows-1252",
        str(tmp_path / "config.yaml"): "GBK",
    }
    for said in (ran.err, *(report.read_text(encoding="utf-8") for report in reports)):
        assert "part.yaml is not Unicode, and was read as Windows-1252" in said
    assert "read as GBK" in tapdeck("check", tmp_path).out


def test_any_other_file_is_named_in_the_terminal_and_in_json(tmp_path):
    settings_path().write_bytes('{"case_folder": "我的测试用例"}'.encode("gbk"))
    (tmp_path / "a.yaml").write_text("appId: dev.tapdeck.notes\n---\n- launchApp\n")
    ran = tapdeck("replay", tmp_path / "a.yaml", "--device", "practice", "--json")
    assert ran.json["encodings"] == {str(settings_path()): "GBK"}
    assert ran.err.count("was read as GBK") == 1


def test_a_task_list_names_its_encoding(tmp_path):
    (tmp_path / "t.csv").write_bytes("instruction;answer\r\nWer grüßt zuerst?;Jürgen\r\n".encode("cp1252"))
    tasks = TaskList(tmp_path / "t.csv")
    assert tasks.tasks[0].plan.answers == ["Jürgen"]
    assert "read as Windows-1252" in tasks.warnings[0]


@pytest.mark.parametrize("name", ["t.xlsx", "t.XLS", "t.ods", "t.numbers", "renamed.csv"])
def test_a_spreadsheet_is_to_be_saved_as_csv(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(BadInput, match="save it as CSV"):
        read_entries(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("```yaml\nappId: a.b\n---\n- back\n```\n", "Remove the lines of ```"),
        ("appId:\u00a0a.b\nname: Buy\n---\n- back\n", "no-break or full-width space"),
        ("appId: a.b\nname: 5\u00a0€: sale\n---\n- back\n", "holds a colon"),
    ],
)
def test_a_pasted_flow_is_told_what_came_with_it(tmp_path, text, advice):
    assert advice in read_flow(tmp_path / "a.yaml", text).problems[0].suggestion


@pytest.mark.parametrize("bounds", [[float("nan"), 200], [200, 100], [100, 100]])
def test_a_contest_move_that_no_tap_can_hit_is_not_taken_for_a_sound_one(bounds):
    assert not can_match("CLICK", {"x": bounds, "y": [100, 200]})
    assert can_match("CLICK", {"x": [100, 200], "y": [100, 200]})
    assert can_match("SCROLL", {"x": [500, 500], "y": [800, 200]})


def test_spaces_around_a_graph_action_do_not_lose_its_edge(tmp_path):
    (tmp_path / "g.json").write_text('{"a": {"b": [{"action_type": " Click ", "bbox": [0, 0, 9, 9]}]}}')
    assert [edge.kind for edge in read_graph(tmp_path / "g.json", "a", []).edges["a"]] == ["click"]
