"""Reads the phone's log from a given moment, and picks out one app's crashes. The log is never cleared."""

import asyncio
import re
from collections.abc import Iterator

from console_app.device.adb import Adb
from console_app.device.manager import LOG_LINES, PhoneLog
from console_app.errors import ActionFailed
from tapdeck_agents.language import tr

_STACK_LINES = 12
_LINE = re.compile(r"\d\d-\d\d [\d:.]+ +(\d+) +(\d+) [EF] (AndroidRuntime|DEBUG|ActivityManager) *: ?(.*)")
_OPENINGS = {"AndroidRuntime": "FATAL EXCEPTION", "DEBUG": "*** *** ***", "ActivityManager": "ANR in "}


async def mark_log(adb: Adb) -> str:
    """The time by the phone's own clock, which need not agree with ours."""
    # An old `date` does not know %N. The fraction must still be there, or logcat reads a count of lines.
    if found := re.search(r"^(\d+)\.(\d{3,9})?", await adb.shell("date", "+%s.%N"), re.MULTILINE):
        return f"{found[1]}.{found[2] or '000'}"
    raise ActionFailed(
        tr("The phone would not tell its time, so its log cannot be followed. Restart the phone.")
    )


async def read_log(adb: Adb, mark: str, package: str) -> PhoneLog:
    buffers = ("-b", "main", "-b", "system", "-b", "crash")
    log = await adb.shell("logcat", "-d", "-v", "threadtime", *buffers, "-T", mark, timeout=30)
    return await asyncio.to_thread(parse_log, log, package)


def parse_log(log: str, package: str) -> PhoneLog:
    lines = [line for line in log.split("\n") if line and not line.startswith("--------- ")]
    # An app's further processes are called "package:name".
    process = rf"{re.escape(package)}(?::[\w.]+)?"
    readers = {"AndroidRuntime": _java, "DEBUG": _native, "ActivityManager": _anr}
    crashes = (readers[tag](report, process) for tag, report in _reports(lines))
    return PhoneLog("\n".join(lines[-LOG_LINES:]), ["\n".join(c[: 1 + _STACK_LINES]) for c in crashes if c])


def _reports(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Other threads write in between, so each report is gathered by its writer."""
    reports: list[tuple[str, list[str]]] = []
    writing: dict[tuple[str, str, str], list[str]] = {}
    for found in filter(None, map(_LINE.match, lines)):
        pid, thread, tag, text = found.groups()
        if text.startswith(_OPENINGS[tag]):
            writing[pid, thread, tag] = []
            reports.append((tag, writing[pid, thread, tag]))
        writing.get((pid, thread, tag), []).append(text.rstrip())
    yield from reports


def _java(report: list[str], process: str) -> list[str]:
    if len(report) < 3 or not (found := re.match(rf"Process: ({process}),", report[1])):
        return []
    stack = report[3:]
    # Android wraps what the app threw, so the line that matters is often far down.
    cause = max((at for at, line in enumerate(stack) if line.startswith("Caused by: ")), default=0)
    if cause > _STACK_LINES // 2:
        stack = stack[: _STACK_LINES // 2] + stack[cause:]
    return [tr("{process} crashed: {error}", process=found[1], error=report[2]), *stack]


def _native(report: list[str], process: str) -> list[str]:
    if not (found := re.search(rf">>> ({process}) <<<", "\n".join(report))):
        return []
    signal = next((line for line in report if line.startswith("signal ")), tr("no signal was logged"))
    details = [line for line in report if re.match(r"Abort message:|Cause:| +#\d+ pc ", line)]
    return [tr("{process} crashed in native code: {signal}", process=found[1], signal=signal), *details]


def _anr(report: list[str], process: str) -> list[str]:
    if not (found := re.match(rf"ANR in ({process})(?:[ ,]|$)", report[0])):
        return []
    reason = next(
        (line[len("Reason: ") :] for line in report if line.startswith("Reason: ")), tr("no reason")
    )
    # The stack goes to a file that only root may read. The log has the load on the phone instead.
    return [
        tr("{process} stopped responding (ANR): {reason}", process=found[1], reason=reason),
        *filter(None, report),
    ]
