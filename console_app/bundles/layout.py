"""The names in a bundle. docs/evidence.md describes the format."""

VERSION = 1

MANIFEST = "bundle.json"
#: One record to a line, so that a bad one is met before the rest is unpacked.
RECORDS = "records.jsonl"
VIDEO = "video.mp4"

# These are for people, and an import does not read them.
REPORT = "report.html"
STEPS = "steps.txt"
APP_LOG = "app.log"
FLOW = "flow.yaml"


def picture(screen: int) -> str:
    return f"pictures/{screen}.webp"


def thumbnail(screen: int) -> str:
    return f"thumbnails/{screen}.webp"
