"""How large and how deep anything that Tapdeck reads may be. docs/reliability.md lists these."""

from __future__ import annotations

import re
from itertools import accumulate

MB = 1_000_000

#: A text file of a kind that has no limit of its own.
FILE_BYTES = 64 * MB
#: A .jsonl file. Exports and results grow with the length of a run.
LINES_FILE_BYTES = 500 * MB
JSON_DEPTH = 100

YAML_CHARACTERS = 500_000
#: With every alias spelled out.
YAML_NODES = 100_000
YAML_DEPTH = 60
SUB_FLOW_DEPTH = 30
#: With every call spelled out. Files that each call the next twice pass this at the 17th.
FLOW_COMMANDS = 100_000
#: One script or ${…}: its own running time, and the time that it waits for servers.
SCRIPT_SECONDS = 60
SCRIPT_WAIT_SECONDS = 300
#: The memory of one case's scripts.
SCRIPT_BYTES = 128 * MB
#: A flow's text once it is filled in, and a line that a script prints.
SCRIPT_TEXT_CHARACTERS = 100_000

PICTURE_BYTES = 100 * MB
PICTURE_PIXELS = 50_000_000
APK_BYTES = 4000 * MB
APK_MANIFEST_BYTES = 8 * MB

TREE_CHARACTERS = 16_000_000
TREE_ELEMENTS = 20_000
TREE_DEPTH = 200
#: What one command on the phone prints. A screenshot is the longest.
COMMAND_BYTES = 64 * MB
#: Far above any key frame; a length beyond it means that the stream is out of step.
VIDEO_PACKET_BYTES = 32 * MB
VIDEO_SIDE = 16_384
#: A recording, which is in memory until its session ends.
VIDEO_BYTES = 200 * MB

#: A bundle, packed or unpacked, and the records in it.
BUNDLE_BYTES = 500 * MB
BUNDLE_FILES = 20_000
BUNDLE_RECORDS_BYTES = 200 * MB
BUNDLE_RECORDS = 100_000

#: One response of an endpoint, streamed or whole. A server that sends more is stuck in a loop.
RESPONSE_BYTES = 8 * MB
#: The text of a model's reply, and the brackets inside its action.
REPLY_CHARACTERS = 1_000_000
REPLY_DEPTH = 20
#: What is read of a response that reports an error.
REFUSAL_BYTES = 64_000

# A text that is never closed ends with its line, so that no part of the input is scanned twice.
_NOT_BRACKETS = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[^"\[\]{}]+')
_STEP = {"[": 1, "{": 1, "]": -1, "}": -1}


def too_deep(json_text: str) -> bool:
    """Asked before parsing: what Python's parser accepts can still overflow the code that walks it."""
    if json_text.count("[") + json_text.count("{") <= JSON_DEPTH:
        return False
    brackets = _NOT_BRACKETS.sub("", json_text)
    return any(map(JSON_DEPTH.__lt__, accumulate(map(_STEP.__getitem__, brackets))))
