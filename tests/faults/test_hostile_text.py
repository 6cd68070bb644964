"""Text that looks like code, in an app's name, a label, typed text and a reply, followed to every output."""

import csv
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint
from tests.support.faults import FULL, received
from tests.support.wire_phone import Habits, RenamedScreens

#: The wire phone has no program of this name, and notes any attempt to run it.
MARK = "canary"
TEXTS = [
    f"=1+1 <{MARK} a='b'>&amp; ]]> $({MARK}); `{MARK}` \"{{0}}\" [red]%s",
    f"-x '; {MARK} #\\",
    f"@SUM(1) </style></script><{MARK}> {{{{7*7}}}} ${{{MARK}.x}} (?:.*",
    f"+牛奶\u202e <{MARK}> \x9b2J \u2028 🥛 *a: &b !!c",
]


def tags(page):
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: found.add(tag)
    parser.feed(page)
    return found


@pytest.mark.parametrize("text", TEXTS if FULL else TEXTS[:1], ids=range(len(TEXTS) if FULL else 1))
def test_it_reaches_no_shell_and_stays_text(plug, monkeypatch, tmp_path, text):
    phone = plug(Habits(video_max_size=480), RenamedScreens(text))
    replies = (
        {"kind": "open", "app": text},
        {"kind": "tap", "x": 500, "y": 930},
        {"kind": "type", "text": text},
        {"kind": "done", "text": f"{text}\x1b]0;title\x07"},
    )
    with LoopbackEndpoint(*replies) as endpoint:
        endpoint.set_env(monkeypatch)
        ran = tapdeck("run", "--auto", "--allow-risky", "--json", "--", text)
    assert ran.json["status"] == "done", ran
    session = ran.json["session"]
    assert received(phone)[-1] == ("text", text)
    shown = tapdeck("sessions", "show", session).out
    assert (MARK in shown, {"\x1b", "\x07", "\x9b"} & set(shown + ran.err)) == (True, set())

    tapdeck("audit", session, "--csv", tmp_path / "audit.csv")
    with (tmp_path / "audit.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["task"] == f"'{text}"

    case, page, report = tmp_path / "case.yaml", tmp_path / "r.html", tmp_path / "r.xml"
    assert tapdeck("save", session, case, f"--check={text}").code == 0
    # Turned round, the check fails, and so brings the text into the reports.
    turned = "- extendedWaitUntil:\n    timeout: 1\n    notVisible:"
    case.write_text(case.read_text(encoding="utf-8").replace("- assertVisible:", turned), encoding="utf-8")
    phone.screens.restore({})
    replayed = tapdeck("replay", case, "--html", page, "--junit", report, "--json")
    assert replayed.json["reason"] == "assertion", (replayed, case.read_text(encoding="utf-8"))
    assert (len(received(phone)), received(phone)[-1]) == (6, ("text", text))
    html = page.read_text(encoding="utf-8")
    assert (MARK in html, {MARK, "script"} & tags(html)) == (True, set())
    root = ElementTree.parse(report).getroot()
    assert (MARK in root.find(".//failure").get("message"), list(root.iter(MARK))) == (True, [])
    assert ([line for line in phone.commands if MARK in line], phone.unknown) == ([], [])
