"""JUnit XML, as Jenkins, GitLab and GitHub's test reporters read it, with all that Maestro's holds."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from console_app.reports.results import CaseResult
from console_app.store.records import PASSING, SessionRecord, StepRecord, timestamp
from console_app.store.status_text import difference_words, field_words, run_notes, verification_counts

_ELEMENTS = {"failed": "failure", "could_not_run": "error", "interrupted": "error", "stopped": "skipped"}
#: Properties of a flow that become attributes of its case.
_RESERVED = ("junitId", "junitClassname")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit(verdicts: Sequence[CaseResult], name: str = "") -> bytes:
    """Healed and flaky cases pass, and say what they are in a property and in their output."""
    name = name or "Test Suite"
    root = Element("testsuites", _totals(verdicts), name=name)
    for shard in sorted({verdict.shard for verdict in verdicts} or {1}):
        own = [verdict for verdict in verdicts if verdict.shard == shard]
        attempts = [attempt for verdict in own for attempt in verdict.attempts]
        # A case that could not begin knows only the phone's short name.
        phones = {one.device: one.device_name for one in sorted(attempts, key=lambda a: len(a.device_name))}
        suite = SubElement(
            root,
            "testsuite",
            _totals(own),
            name=name,
            device=", ".join(dict.fromkeys(phones.values())),
            skipped=str(sum(verdict.result.status == "stopped" for verdict in own)),
            timestamp=_local(min((attempt.started_at for attempt in attempts), default=timestamp())),
        )
        for verdict in own:
            _case(suite, verdict)
    indent(root)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"
    ).encode()


def _totals(verdicts: Sequence[CaseResult]) -> dict[str, str]:
    statuses = [verdict.result.status for verdict in verdicts]
    return {
        "tests": str(len(verdicts)),
        "failures": str(statuses.count("failed")),
        "errors": str(statuses.count("could_not_run") + statuses.count("interrupted")),
        "time": f"{sum(verdict.seconds for verdict in verdicts):.3f}",
    }


def _local(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%dT%H:%M:%S}"


def _case(suite: Element, verdict: CaseResult) -> None:
    run_result, last, status = verdict.result, verdict.last, verdict.result.status
    case = SubElement(
        suite,
        "testcase",
        id=verdict.properties.get("junitId", verdict.name),
        name=verdict.name,
        classname=verdict.properties.get("junitClassname", verdict.name),
        time=f"{verdict.seconds:.3f}",
        status="SUCCESS" if status in PASSING else "STOPPED" if status == "stopped" else "ERROR",
    )
    if verdict.path:
        path, here = Path(verdict.path), Path.cwd()
        case.set("file", (path.relative_to(here) if path.is_relative_to(here) else path).as_posix())
    if verdict.attempts:
        case.set("timestamp", _local(verdict.attempts[0].started_at))
    own = {name: value for name, value in verdict.properties.items() if name not in _RESERVED}
    own |= {"tags": ", ".join(verdict.tags)} if verdict.tags else {}
    facts = {"status": run_result.status, "model_calls": str(verdict.model_calls)}
    if last:
        facts |= {"session": last.id, "phone": last.device_name, "serial": last.device, "app": last.app}
        facts["app_version"] = last.app_version
        facts |= {"crashes": str(len(last.crashes)), "differences": str(len(last.differences))}
    if last or not verdict.steps:  # Those of a deleted session are no longer known.
        facts |= {name: str(count) for name, count in verification_counts(verdict.doubtful).items()}
    properties = SubElement(case, "properties")
    for name, value in (own | {name: fact for name, fact in facts.items() if name not in own}).items():
        SubElement(properties, "property", name=name, value=value)
    if tag := _ELEMENTS.get(run_result.status):
        result = SubElement(case, tag, message=run_result.message)
        if tag != "skipped":
            result.set("type", run_result.reason)
        result.text = _details(last) if last else run_result.message
    elif run_result.status == "flaky":
        for attempt in (attempt for attempt in verdict.attempts if attempt.status == "failed"):
            flaky = SubElement(case, "flakyFailure", message=attempt.message, type=attempt.reason)
            SubElement(flaky, "stackTrace").text = _details(attempt)
    SubElement(case, "system-out").text = "\n".join(
        [
            run_result.message,
            *(run_notes(last) if last else ()),
            *map(difference_words, last.differences if last else ()),
            *map(_doubt, verdict.doubtful),
            *(f"{k}: {v}" for k, v in facts.items()),
        ]
    )
    if last and last.phone_log:
        SubElement(case, "system-err").text = last.phone_log


def _doubt(step: StepRecord) -> str:
    said = (f"Step {step.number}, {step.title}: {step.verification}.", step.note, field_words(step))
    return " ".join(filter(None, said))


def _details(session: SessionRecord) -> str:
    return "\n\n".join([session.message, *session.crashes])
