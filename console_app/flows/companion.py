"""The file beside a flow that remembers how its targets looked. docs/cases.md describes the format."""

import base64
import io
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image

from console_app.config.files import find_file, read_text, refuse_newer, write_atomic
from console_app.config.given_paths import is_there
from console_app.errors import BadInput
from console_app.flows.model import Flow
from console_app.screen.healing.fingerprint import Fingerprint, capture, from_data, to_data
from console_app.screen.selectors import Selector, criteria
from tapdeck_agents.actions import Point
from tapdeck_agents.language import tr
from tapdeck_agents.screen import Screen

VERSION = 2
#: Enough to show a person which screen was expected.
_SCREEN = (480, 480)


@dataclass(frozen=True)
class RecordedTarget:
    """One target. It is filed by its selector, not its line, so reordering the flow leaves it valid."""

    selector: Selector
    fingerprint: Fingerprint
    #: WebP.
    screen: bytes = field(repr=False)

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.screen), formats=["WEBP"]).convert("RGB")

    def shows(self, mask: Callable[[str], str]) -> bool:
        """Whether its screen had something that `mask` hides."""

        def holds(data: Any) -> bool:
            if isinstance(data, dict | list | tuple):
                return any(map(holds, data.values() if isinstance(data, dict) else data))
            return isinstance(data, str) and mask(data) != data

        return holds([self.selector, to_data(self.fingerprint)])


@dataclass
class Companion:
    """The recorded targets of one flow, which healing compares with."""

    recorded_targets: list[RecordedTarget] = field(default_factory=list)

    def about(self, selector: Selector) -> list[RecordedTarget]:
        """Several, when one selector is used on several screens."""
        return [
            recorded_target
            for recorded_target in self.recorded_targets
            if identity(recorded_target.selector) == identity(selector)
        ]

    def named_in(self, flow: Flow) -> list[RecordedTarget]:
        """Which target a selector with a variable stands for is known only when it runs, so it names all."""
        commands = (command for command in flow.walk() if command.name not in ("inputText", "runFlow"))
        parts = (part for c in commands for part in (c.args, *c.args.values()) if isinstance(part, dict))
        named = list(map(identity, parts))
        unknown = bool(flow.problems) or "${" in str(named)
        return [one for one in self.recorded_targets if unknown or identity(one.selector) in named]

    def add(self, recorded_target: RecordedTarget) -> None:
        def look(one: RecordedTarget) -> object:
            return one.fingerprint.element, one.fingerprint.screen, one.fingerprint.box

        if look(recorded_target) not in map(look, self.about(recorded_target.selector)):
            self.recorded_targets.append(recorded_target)


def remember(selector: Selector, screen: Screen, point: Point) -> RecordedTarget:
    small, encoded = screen.picture.copy(), io.BytesIO()
    small.thumbnail(_SCREEN)
    small.save(encoded, "WEBP", quality=50)
    return RecordedTarget(identity(selector), capture(screen, point), encoded.getvalue())


def identity(selector: Selector) -> dict[str, Any]:
    """What it selects by, as text, so that how it was quoted and ordered makes no difference."""

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(plain, value))
        return identity(value) if isinstance(value, dict) else str(value).lower()

    found = criteria(selector) or {"point": "".join(str(selector.get("point", "")).split())}
    return {key: plain(value) for key, value in found.items()}


def companion_path(flow: Path) -> Path:
    return find_file(flow.parent, f"{flow.stem}.tapdeck.json") or flow.with_name(f"{flow.stem}.tapdeck.json")


def load_companion(flow: Path) -> Companion:
    """Empty when there is none. Raises BadInput for one that cannot be read."""
    path = companion_path(flow)
    if not is_there(path):
        return Companion()
    try:
        data = json.loads(read_text(path))
        refuse_newer(path, data, "version", VERSION)
        return Companion(list(map(_read_target, data["targets"])))
    except (
        ValueError,
        TypeError,
        LookupError,
        OSError,
        Image.DecompressionBombError,
    ) as error:
        raise BadInput(
            tr(
                "{path} is damaged ({error}). Restore it, or delete it to run the flow with no healing.",
                path=path,
                error=error,
            )
        ) from error


def save_companion(flow: Path, companion: Companion) -> None:
    # One target to a line, so that git shows and merges changes target by target.
    lines = [
        json.dumps(
            {
                "selector": m.selector,
                "fingerprint": to_data(m.fingerprint),
                "screen": base64.b64encode(m.screen).decode(),
            },
            ensure_ascii=False,
        )
        for m in companion.recorded_targets
    ]
    text = f'{{"version": {VERSION}, "targets": [\n' + ",\n".join(lines) + "\n]}\n"
    write_atomic(companion_path(flow), text.encode(), private=False)


def _read_target(data: dict[str, Any]) -> RecordedTarget:
    screen = base64.b64decode(data["screen"], validate=True)
    if max(Image.open(io.BytesIO(screen), formats=["WEBP"]).size) > 4 * max(_SCREEN):
        raise ValueError(tr("a picture is too large"))
    return RecordedTarget(identity(dict(data["selector"])), from_data(data["fingerprint"]), screen)
