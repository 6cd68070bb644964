"""Writes labels as a dataset in LLaMA-Factory's sharegpt layout, which docs/training-data.md describes."""

import base64
import contextlib
import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from console_app.benchmarks.base import read_json
from console_app.config.files import require_writable, write_atomic
from console_app.config.profiles import Profile
from console_app.datasets.labels import ActionLabel, Selection, screen_of
from console_app.datasets.past_sessions import disagreement
from console_app.errors import BadInput
from console_app.screen.ocr_tree import filled, read_words
from console_app.session.agents import dialect_of
from tapdeck_agents.action_json import InvalidAction, to_json
from tapdeck_agents.actions import SCALE, Action, Drag, Flick, Point, Press, Swipe, points
from tapdeck_agents.agent import Messages, Turn
from tapdeck_agents.describe import heading, quoted
from tapdeck_agents.dialects import DIALECTS, Dialect
from tapdeck_agents.dialects.agentcpm import PICTURE_TOKEN
from tapdeck_agents.dialects.base import Reading
from tapdeck_agents.dialects.marks import marks_of
from tapdeck_agents.history import PromptHistory
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import SentPicture, Size
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree_use import TREE_USES


class Reply(NamedTuple):
    """An action written as a dialect's reply, and what that reply reads back as."""

    text: str
    #: What the text reads back as.
    action: Action


def reply_for(
    dialect: Dialect, action: Action, screen: Screen, sent: Size, thought: str = ""
) -> Reply | None:
    """None if the dialect has no way to say it."""
    rounding = math.ceil(SCALE / min(dialect.space.extent(sent)))
    for said in _ways_to_say(action, dialect, screen, sent):
        if text := dialect.write(said, sent, screen, thought):
            read = dialect.read(text, sent, screen).action
            pairs = zip(points(read), points(said), strict=True)
            if all(abs(a - b) <= rounding for pair in pairs for a, b in zip(*pair, strict=True)):
                return Reply(text, read)
    return None


def thought_of(label: ActionLabel, dialect: str) -> str:
    """A model's reasoning explains only its own action, performed as it asked."""
    step = label.step
    if step.reply is None or step.decision != "approved":
        return ""
    # Its numbers may be another dialect's coordinates, or the numbers of marks.
    return "" if label.session.dialect != dialect and re.search(r"\d", step.reasoning) else step.reasoning


def _ways_to_say(action: Action, dialect: Dialect, screen: Screen, sent: Size) -> Iterator[Action]:
    """Itself; then, for dialects that have no such points, the same element or the same direction."""
    yield action

    def marked(point: Point) -> Point | None:
        tree = screen.tree
        if dialect.aims or tree is None or (element := tree.at(*point)) is None:
            return None
        return next(
            (m.point for m in marks_of(screen, sent) if m.words and tree.at(*m.point) == element), None
        )

    path = points(action)
    if action.kind == "swipe":
        way = heading(*path)
        if isinstance(action, Swipe):
            yield Flick(way, *path[0])
        if start := marked(path[0]):
            yield Flick(way, *start)
        if not dialect.aims:
            yield Flick(way)
    elif isinstance(action, Press) and (start := marked(path[0])):
        yield replace(action, x=start[0], y=start[1])
    elif (
        isinstance(action, Drag) and (start := marked(path[0])) and (end := marked(path[1])) and start != end
    ):
        yield Drag(*start, *end)


Format = Literal["sft", "pairs"]

#: The trainer counts these against the media, and has no way to escape one. UI-TARS's boxes are meant.
_RESERVED = re.compile(r"<(?:image|video|audio)>|<\|(?!box_(?:start|end)\|)\w+\|>")
_TAGS = {
    "role_tag": "role",
    "content_tag": "content",
    **{f"{role}_tag": role for role in ("user", "assistant", "system")},
}


@dataclass
class WrittenDataset:
    """What a dataset export wrote."""

    name: str
    file: Path
    #: The examples, by who decided them.
    decided_by: Counter[str] = field(default_factory=Counter)
    most_pixels: int = 0

    @property
    def examples(self) -> int:
        return self.decided_by.total()

    @property
    def training(self) -> dict[str, Any]:
        """What LLaMA-Factory must be told. It would shrink the pictures, and train on the earlier turns."""
        return {
            "dataset_dir": str(self.file.parent),
            "dataset": self.name,
            "image_max_pixels": self.most_pixels,
            "mask_history": True,
        }

    @property
    def training_lines(self) -> list[str]:
        """As YAML."""
        return [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in self.training.items()]


def write_dataset(
    selection: Selection,
    folder: Path,
    kind: Format,
    model: str | Profile,
    longest_side: int = 0,
    stopped: Callable[[], bool] = lambda: False,
) -> WrittenDataset:
    """It blocks. What cannot be exported is noted in the selection. Other datasets in the folder are kept.

    `model` is a dialect's name, or a profile whose requests the examples are to equal.
    """
    dialect = model.dialect if isinstance(model, Profile) else model.strip().casefold()
    if dialect not in DIALECTS:
        raise BadInput(
            tr(
                "There is no dialect {name}. Choose one of {names}.",
                name=quoted(dialect),
                names=", ".join(DIALECTS),
            )
        )
    name, index = f"tapdeck_{kind}_{dialect}", folder / "dataset_info.json"
    written = WrittenDataset(name, folder.absolute() / f"{name}.jsonl")
    if written.file.exists():
        raise BadInput(tr("{path} exists already. Delete it, or choose another folder.", path=written.file))
    known = read_json(index) if index.exists() else {}
    if not isinstance(known, dict):
        raise BadInput(tr("{path} is damaged. Restore it, or use another folder.", path=index))
    require_writable(written.file)
    profile = model if isinstance(model, Profile) else Profile.model_construct(dialect=dialect)
    form = dialect_of(profile).adapted(longest_side=longest_side)
    lines, prompter = [], _Prompter(selection, profile, form)
    for label in selection.labels:
        if stopped():
            raise BadInput(tr("The export was stopped."))
        if kind == "pairs" and label.proposal is None:
            selection.leave_out(label, "no_pair")
            continue
        turn, picture, prompt = prompter.asked(label.before_refusal() if kind == "pairs" else label)
        replies = _pair(label, form, turn, picture.size) if kind == "pairs" else None
        replies = replies or _answer(label, form, thought_of(label, dialect), turn, picture.size)
        prompt = _without_token(prompt)
        if isinstance(replies, str) or _RESERVED.search(json.dumps([prompt, replies])):
            selection.leave_out(label, replies if isinstance(replies, str) else "placeholder")
            continue
        messages, images = _flattened(prompt, folder)
        if kind == "sft":
            messages.append(replies.pop("chosen"))
        example = {"messages": messages, "images": images, **replies, **_about(label)}
        lines.append(json.dumps(example, ensure_ascii=False) + "\n")
        written.decided_by[label.decided_by] += 1
    if not lines:
        raise selection.nothing_left()
    written.most_pixels = prompter.most_pixels
    columns = ("messages", "images", *(("chosen", "rejected") if kind == "pairs" else ()))
    known[name] = {
        "file_name": written.file.name,
        "formatting": "sharegpt",
        "ranking": kind == "pairs",
        "columns": {column: column for column in columns},
        "tags": _TAGS,
    }
    write_atomic(written.file, "".join(lines).encode(errors="replace"), private=False)
    # In ASCII, since the trainer opens it in the system's encoding.
    write_atomic(index, json.dumps(known, indent=2).encode() + b"\n", private=False)
    return written


class _Prompter:
    """Makes the prompt that a model would have got, had it taken the earlier steps itself."""

    def __init__(self, selection: Selection, profile: Profile, dialect: Dialect) -> None:
        self._selection = selection
        self._name = profile.dialect
        self._follows_session = profile.tree == "on-demand"
        self._dialect = dialect
        #: Of the present session, by label.
        self._pictures: dict[str, SentPicture] = {}
        self.most_pixels = 0

    def asked(self, label: ActionLabel) -> tuple[Turn, SentPicture, Messages]:
        """The turn is the one that the model's reply is read by."""
        dialect, screen = self._as_run(label), screen_of(label.before)
        if dialect.tree == "always":  # The log keeps only the phone's own tree.
            screen = replace(screen, tree=filled(screen.tree, read_words(screen.picture, screen.tree)))
        whole = label.turn(screen)
        earlier, memory = self._selection.earlier(label), PromptHistory(dialect)
        self._pictures = {
            one.id: self._pictures.get(one.id) or self._picture(dialect, one.turn(screen_of(one.before)))
            for one in earlier
        }
        for past in earlier:
            screen = Screen(whole.screen.picture, past.before.app, past.before.tree)
            picture = self._pictures[past.id]
            memory.keep(past.turn(screen), picture, self._reading(past, screen, picture.size))
        turn, picture = dialect.visible(whole), self._picture(dialect, whole)
        self._pictures[label.id] = picture
        # A task may say "tomorrow".
        day = datetime.fromisoformat(label.session.started_at).astimezone().date()
        prompt = dialect.messages(turn, picture, memory.steps(turn, picture.size), day)
        return whole if dialect.aims else turn, picture, prompt

    def _as_run(self, label: ActionLabel) -> Dialect:
        """A score changes what a profile sees, so in its own dialect a session shows what it then did."""
        seen = (label.session.setup or {}).get("tree")
        own = self._follows_session and label.session.dialect == self._name and seen in TREE_USES
        return self._dialect.adapted(tree=seen) if own else self._dialect

    def _reading(self, label: ActionLabel, screen: Screen, sent: Size) -> Reading:
        """Of the model's own reply where that still means the action, and otherwise of one written for it."""
        dialect, thought = self._dialect, thought_of(label, self._name)
        own = label.step.reply if label.session.dialect == self._name else None
        if dialect.aims and label.step.decision == "approved":
            for reply in filter(None, (own, dialect.write(label.action, sent, screen, thought))):
                with contextlib.suppress(InvalidAction):
                    if (reading := dialect.read(reply, sent, screen)).action == label.action:
                        return reading._replace(reasoning=thought)
        return Reading(label.action, thought)

    def _picture(self, dialect: Dialect, turn: Turn) -> SentPicture:
        picture = dialect.picture(dialect.visible(turn).screen)
        self.most_pixels = max(self.most_pixels, picture.size[0] * picture.size[1])
        return picture


def _answer(
    label: ActionLabel, dialect: Dialect, thought: str, turn: Turn, sent: Size
) -> dict[str, Any] | str:
    """Its columns, or the reason why there are none."""
    reply = reply_for(dialect, label.action, turn.screen, sent, thought)
    if reply is None:
        return "unsayable"
    return {"chosen": _said(reply.text), "action": json.dumps(to_json(reply.action), ensure_ascii=False)}


def _pair(label: ActionLabel, dialect: Dialect, turn: Turn, sent: Size) -> dict[str, Any] | str:
    """Neither side has reasoning. Only the wrong one could, and the model would learn to prefer silence."""
    proposal = label.proposal
    assert proposal
    chosen, rejected = (reply_for(dialect, a, turn.screen, sent) for a in (label.action, proposal))
    if chosen is None or rejected is None:
        return "unsayable"
    nudged = (
        label.target
        and isinstance(proposal, Press)
        and not disagreement(label, proposal, turn.screen.picture.size)
    )
    if nudged or chosen.text == rejected.text:
        return "same_target"
    return {
        "chosen": _said(chosen.text),
        "rejected": _said(rejected.text),
        "action": json.dumps(to_json(chosen.action), ensure_ascii=False),
        "rejected_action": json.dumps(to_json(rejected.action), ensure_ascii=False),
    }


def _said(text: str) -> dict[str, str]:
    return {"role": "assistant", "content": text}


def _about(label: ActionLabel) -> dict[str, Any]:
    return {
        "session": label.session.id,
        "step": label.step.number,
        "decided_by": label.decided_by,
        "correction": label.correction,
    }


def _without_token(prompt: Messages) -> Messages:
    """AgentCPM's text ends with a token for the picture that follows. The trainer has its own."""
    parts = [
        {**part, "text": part["text"].removesuffix(PICTURE_TOKEN)} if "text" in part else part
        for part in prompt[-1]["content"]
    ]
    return [*prompt[:-1], {**prompt[-1], "content": parts}]


def _flattened(prompt: Messages, folder: Path) -> tuple[Messages, list[str]]:
    """Each picture becomes a file, with a placeholder where it stood.

    The trainer drops an example whose roles do not alternate. So two messages of one role are joined by
    the tokens that Qwen's template puts between them, which the families with such layouts are built on.
    """
    images = []

    def text(part: dict[str, Any]) -> str:
        if "text" in part:
            return str(part["text"])
        header, _, encoded = part["image_url"]["url"].partition(",")
        data, suffix = base64.b64decode(encoded), "png" if "png" in header else "jpg"
        images.append(f"images/{hashlib.sha256(data).hexdigest()[:24]}.{suffix}")
        if not (folder / images[-1]).exists():
            write_atomic(folder / images[-1], data, private=False)
        return "<image>"

    messages: Messages = []
    for message in prompt:
        role, content = message["role"], message["content"]
        content = content if isinstance(content, str) else "".join(map(text, content))
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += f"<|im_end|>\n<|im_start|>{role}\n{content}"
        else:
            messages.append({"role": role, "content": content})
    return messages, images
