"""Grounding sets in ScreenSpot's style as a benchmark: a picture, an instruction, and a box to hit."""

import asyncio
import io
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import ImageDraw

from console_app.benchmarks.base import (
    Benchmark,
    BenchmarkKind,
    BenchmarkOptions,
    Judgement,
    SourceField,
    Task,
    given_path,
    read_json,
)
from console_app.benchmarks.results import DRAWING, TaskResult
from console_app.config.files import find_file, read_text, write_atomic
from console_app.config.given_paths import is_folder
from console_app.config.pictures import BAD_PICTURE, open_picture
from console_app.device.recorded import RecordedScreens, Walk, read_still
from console_app.errors import BadInput
from console_app.reports.json_lines import json_lines
from console_app.session.results import RunResult
from console_app.session.session import Session
from tapdeck_agents.actions import SCALE, Action, Press, Tap, on_screen
from tapdeck_agents.agent import Agent, Proposal, Turn
from tapdeck_agents.describe import describe
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.pictures import Size

Corners = tuple[float, float, float, float]
Sample = dict[str, Any]

#: In pixels as left, top, width and height; in pixels as two corners; as two corners from 0 to 1.
BOX_FORMS = ("xywh", "xyxy", "fractions")
_PICTURE_KEYS = ("img_filename", "file_name", "image_path", "image")
_PICTURE_FOLDERS = (".", "images", "screenspot_imgs", "screenspotv2_image", "../images")
_GROUPS = {"kind": ("data_type", "ui_type"), "source": ("data_source", "platform"), "group": ("group",)}
#: Published boxes often reach a little past the picture's edge.
_OVERHANG = 1.02
_DRAWN_SIDE = 640
#: In a file of JSON lines, a comment or a fence is no sample.
_REMARK = re.compile(r"^[ \t]*(#|//|```).*", re.MULTILINE)


class _OneTap(Walk):
    place = "sample"

    def __init__(self, path: Path) -> None:
        self._path = path
        self.action: Action | None = None

    def picture(self) -> Path:
        return self._path

    def act(self, action: Action | None, size: Size | None) -> str:
        self.action, self.over = action, True
        return ""


@dataclass(kw_only=True)
class GroundingTask(Task):
    """One sample. A tap inside its box passes, and the edges count as inside."""

    picture: Path = Path()
    size: Size = (1, 1)
    box: Corners = (0, 0, 0, 0)

    def files(self) -> list[Path]:
        return [self.picture]

    def screens(self, seed: str) -> RecordedScreens:
        return RecordedScreens("grounding", self.id, _OneTap(self.picture))

    def oracle(self, screens: RecordedScreens) -> Agent:
        return self

    async def propose(self, turn: Turn) -> Proposal:
        x, y = (on_screen(sum(self.box[axis::2]) / 2 * SCALE / self.size[axis]) for axis in (0, 1))
        return Proposal(Tap(x, y))

    def notes(self) -> list[str]:
        return ["You have one action: tap the element on this screen that the task means."]

    async def judge(self, session: Session, result: RunResult, folder: Path) -> Judgement:
        assert isinstance(session.device, RecordedScreens)
        walk = session.device.walk
        assert isinstance(walk, _OneTap)
        action, (width, height), (left, top, right, bottom) = walk.action, self.size, self.box
        point = (action.x * width / SCALE, action.y * height / SCALE) if isinstance(action, Press) else None
        details = {"box": list(self.box), "point": point and list(point)}
        if point and left <= point[0] <= right and top <= point[1] <= bottom:
            return Judgement(True, "", details)
        await asyncio.to_thread(self._draw, point, folder / DRAWING)
        if point:
            away = math.hypot(
                max(left - point[0], 0, point[0] - right), max(top - point[1], 0, point[1] - bottom)
            )
            return Judgement(False, tr("The tap is {n:.1f} px outside the box.", n=away), details)
        why = tr("The answer is no tap: {action}.", action=describe(action)) if action else result.message
        return Judgement(False, why, details)

    def _draw(self, point: tuple[float, float] | None, path: Path) -> None:
        """The box is green, and the tap a red cross. Each has a white edge, to show on any screen."""
        picture = read_still(self.picture)
        picture.thumbnail((_DRAWN_SIDE, _DRAWN_SIDE))
        pen, scale = ImageDraw.Draw(picture), picture.width / self.size[0]
        left, top, right, bottom = (value * scale for value in self.box)
        for box, cross, width in (("white", "white", 5), ("#0a8f3c", "#e01b24", 3)):
            pen.rectangle(
                (left - width, top - width, right + width, bottom + width), outline=box, width=width
            )
            for lean in (-9, 9) if point else ():
                x, y = (value * scale for value in point or ())
                pen.line((x - 9, y - lean, x + 9, y + lean), cross, width)
        picture.save(data := io.BytesIO(), "JPEG", quality=70)
        write_atomic(path, data.getvalue(), private=False)


class Grounding(Benchmark):
    """A file of samples, or a folder of such files."""

    has_oracle = True

    def __init__(self, samples: Path, pictures: Path | None = None, boxes: str = "") -> None:
        if boxes not in ("", *BOX_FORMS):
            raise BadInput(tr("Boxes are written as one of {forms}.", forms=", ".join(BOX_FORMS)))
        files = [samples]
        if is_folder(samples):
            files = sorted(
                file
                for file in samples.glob("[!.]*")
                if file.suffix.casefold() in (".json", ".jsonl") and file.name != "dataset_info.json"
            )
        warnings: list[str] = []
        tasks: dict[str, GroundingTask] = {}
        for file in files:
            try:
                found = _tasks(file, pictures, boxes, warnings)
            except BadInput as error:
                if len(files) == 1:
                    raise
                found = [GroundingTask(id=file.stem, instruction="", max_steps=1, problem=str(error))]
            for task in found:
                if len(files) > 1 and "kind" in task.groups:
                    task.groups["file and kind"] = f"{file.stem}, {task.groups['kind']}"
                task.id += f"#{len(tasks) + 1}" if task.id in tasks else ""
                tasks[task.id] = task
        if not tasks:
            raise BadInput(tr("{path} holds no sample. Give a .json or .jsonl file of them.", path=samples))
        source = {"samples": str(samples.resolve()), "pictures": str(pictures.resolve()) if pictures else ""}
        super().__init__("grounding", source | {"boxes": boxes}, list(tasks.values()))
        self.warnings = warnings

    def figures(self, results: Sequence[TaskResult]) -> dict[str, Any]:
        return {"no_point": sum(result.scored and not result.details["point"] for result in results)}


def _tasks(file: Path, pictures: Path | None, form: str, warnings: list[str]) -> list[GroundingTask]:
    text = read_text(file, warnings) if file.suffix.casefold() == ".jsonl" else "["
    is_list = text.lstrip().startswith("[")
    written = read_json(file, warnings) if is_list else json_lines(_REMARK.sub("", text.replace("\r", "\n")))
    if not isinstance(written, list):
        raise BadInput(tr("{path} holds no sample. Give a .json or .jsonl file of them.", path=file))
    folders = [pictures] if pictures else [file.parent / name for name in _PICTURE_FOLDERS]
    tasks = [_task(file, number, sample, folders) for number, sample in enumerate(written)]
    sound = [(sample, task) for sample, task in zip(written, tasks, strict=True) if not task.problem]
    form = form or _form(file, [(sample, task.size) for sample, task in sound if "bbox" in sample])
    for sample, task in sound:
        key = next((key for key in ("bbox", "bbox_xyxy", "bbox_xywh") if key in sample), "bbox")
        if box := _corners(sample, key, key.removeprefix("bbox").lstrip("_") or form, task.size):
            task.box, task.definition = box, f"{box} {task.size} {task.picture.name}"
        else:
            task.problem = tr(
                "{path}, sample {id}: bbox is no box on its picture. Correct it.", path=file, id=task.id
            )
    return tasks


def _task(file: Path, number: int, sample: Any, folders: Sequence[Path]) -> GroundingTask:
    """It has no box yet."""
    if not isinstance(sample, dict):
        name = f"{file.stem}-{number}"
        problem = tr("{path}, sample {id}, is no JSON object. Correct it.", path=file, id=name)
        return GroundingTask(id=name, instruction="", max_steps=1, problem=problem)

    def text(*keys: str) -> str:
        values = (sample.get(key) for key in keys)
        return next((str(value).strip() for value in values if value and isinstance(value, str)), "")

    name, own_id = text(*_PICTURE_KEYS), sample.get("id", sample.get("sample_id"))
    task = GroundingTask(
        id=str(own_id) if isinstance(own_id, str | int) else f"{file.stem}-{number}",
        instruction=text("instruction"),
        max_steps=1,
        groups={group: text(*keys) for group, keys in _GROUPS.items() if text(*keys)},
    )
    path = next(filter(None, (find_file(folder, name) for folder in folders)), None)
    if not (name and task.instruction):
        task.problem = tr(
            "{path}, sample {id}, needs img_filename, instruction and bbox. Add them.", path=file, id=task.id
        )
    elif path is None:
        task.problem = tr(
            "{folder} has no picture {name}. Add it, or choose another folder.", folder=folders[0], name=name
        )
    else:
        try:
            with open_picture(path) as picture:
                task.picture, task.size = path, picture.size
        except BAD_PICTURE as error:
            task.problem = tr(
                "{path} cannot be read as a picture ({error}). Replace it.", path=path, error=error
            )
    return task


def _form(file: Path, samples: Sequence[tuple[Sample, Size]]) -> str:
    """The sets all call it bbox. Their other keys tell them apart, and the numbers must bear that out."""
    fitting = {form: sum(bool(_corners(s, "bbox", form, size)) for s, size in samples) for form in BOX_FORMS}
    keys = {key for sample, _ in samples for key in sample}
    if not any(fitting.values()) or fitting["fractions"] > len(samples) / 2:
        return "fractions"
    usual = "xyxy" if keys & {"img_size", "ui_type"} else "xywh" if "data_type" in keys else ""
    lead = fitting["xywh"] - fitting["xyxy"]
    if usual and fitting[usual] == max(fitting.values()):
        return usual
    if not usual and abs(lead) > max(1, len(samples) // 20):
        return "xywh" if lead > 0 else "xyxy"
    raise BadInput(
        tr(
            "It is not clear how {path} writes a box. Give one of {forms} in the Boxes field or with "
            "--boxes.",
            path=file,
            forms=", ".join(BOX_FORMS),
        )
    )


def _corners(sample: Sample, key: str, form: str, size: Size) -> Corners | None:
    """In the picture's pixels, which need not be those of `img_size`. None if it is not a box there."""
    extent = [1, 1] if form == "fractions" else sample.get("img_size") or list(size)
    try:
        left, top, right, bottom = map(float, sample[key] if isinstance(sample.get(key), list) else ())
        across, down = (side / float(given) for side, given in zip(size, extent, strict=True))
    except (TypeError, ValueError, ArithmeticError):
        return None
    if form == "xywh":
        right, bottom = left + right, top + bottom
    left, top, right, bottom = left * across, top * down, right * across, bottom * down
    spans = ((left, right, size[0]), (top, bottom, size[1]))
    inside = all((1 - _OVERHANG) * side <= low < high <= _OVERHANG * side for low, high, side in spans)
    # Fractions that were taken for pixels would lie in the first pixel or two.
    return (left, top, right, bottom) if inside and max(right, bottom) > 2 else None


def _load(given: Mapping[str, str], _: BenchmarkOptions) -> Grounding:
    samples = Path(given["samples"]).expanduser()
    return Grounding(samples, given_path(given, "pictures"), given.get("boxes", "").casefold())


KIND = BenchmarkKind(
    "grounding",
    tr_noop("Grounding"),
    tr_noop("Pictures, instructions and boxes to hit, such as ScreenSpot's. No phone is needed."),
    (
        SourceField(
            "samples", tr_noop("Samples"), "FILE|DIR", hint=tr_noop("A .json or .jsonl file, or a folder")
        ),
        SourceField(
            "pictures", tr_noop("Pictures"), "DIR", "folder", "--images", tr_noop("Beside the samples"), False
        ),
        SourceField(
            "boxes",
            tr_noop("Boxes"),
            "FORM",
            "text",
            "--boxes",
            tr_noop("xywh, xyxy or fractions. By default it is found from the samples"),
            required=False,
        ),
    ),
    _load,
)
