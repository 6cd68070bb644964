"""Runs tasks with memory: a model that knows each plan but errs, and an operator who knows better.

A plan lists steps. A step is an action, the name of what to tap, or a function from the tree to either.
"""

import asyncio
import contextlib
import json
import random
import time
from dataclasses import dataclass, field

from console_app.config.profiles import Profile
from console_app.config.settings import Settings
from console_app.device.connect import connect
from console_app.device.practice.language import shipped_apps
from console_app.device.practice.phone import PracticePhone
from console_app.device.practice.system import PracticeSystem
from console_app.memory.library import Memory
from console_app.runner.jobs import open_instruction
from console_app.runner.workspace import Frontend, Runner
from console_app.screen.hierarchy import HollowTree, read_tree
from console_app.session.approval import Decision
from console_app.store.database import Store
from console_app.store.reader import Sessions
from tapdeck_agents.action_json import to_json
from tapdeck_agents.actions import Done, Open, Tap, Type
from tapdeck_agents.literal import find
from tapdeck_agents.tree import Tree
from tests.support.endpoint import LoopbackEndpoint
from tests.support.wire_phone.screens import WalkScreens

SHOP, NOTES, SETTINGS = (f"dev.tapdeck.{name}" for name in ("shop", "notes", "settings"))
PRODUCTS = next(app for app in shipped_apps() if app.package == SHOP).tables["products"]


def state(*, notes=(), cart=(), **switches):
    """For the practice phone: at home, and signed in to the shop."""
    lines = [row | {"count": "1"} for row in PRODUCTS if row["name"] in cart]
    return {
        "apps": {
            SHOP: {"vars": {"signed_in": "yes"}, "lists": {"cart": lines}},
            NOTES: {"lists": {"notes": [{"id": f"n{n}", "text": text} for n, text in enumerate(notes)]}},
            SETTINGS: {"vars": switches},
        }
    }


def practice(clock, *, version=1, products=None):
    phone = PracticePhone(clock, version=version)
    if products:
        shop = next(app for app in shipped_apps(version) if app.package == SHOP)
        extra = [shop.model_copy(update={"tables": {"products": products}})]
        phone.system = phone.manager._system = PracticeSystem(clock.now, version=version, extra=extra)
    return phone


def rows(tree):
    """The rows of the list on the screen, each with its texts."""
    found = (e for e in tree.content if e.clickable and e.parent is not None)
    listed = (e for e in found if e.id.endswith(("/note", "/product")))
    return [(e, [inner.text for inner in tree.family(e) if inner.text]) for e in listed]


def cheapest(tree):
    priced = [(float(texts[-1][1:]), row) for row, texts in rows(tree) if texts and texts[-1].startswith("$")]
    return Tap(*min(priced, key=lambda pair: pair[0])[1].box.centre)


def top_row(tree):
    return Tap(*rows(tree)[0][0].box.centre)


def add_to_cart():
    return lambda tree: "Add to cart" if find(tree, "Add to cart") else "Add to my cart"


def write(text):
    return [Open("Notes"), "New note", Type(text), "Save"]


def search(words):
    return [Open("Shop"), "Search", Type(words)]


@dataclass
class Outcome:
    """What one run came to."""

    session: object = None
    #: The steps that were needed, without "done".
    needed: int = 0
    remembered: int = 0
    #: The titles of proposals from memory that were not the right step.
    wrong: list = field(default_factory=list)
    corrections: int = 0
    prompts: list = field(default_factory=list)
    seconds: float = 0.0

    @property
    def id(self):
        return self.session.record.id

    @property
    def steps(self):
        return self.session.log.steps


class Trainer(Frontend):
    """The operator and the model of one log. `errs` is the share of screens on which the model is wrong."""

    def __init__(self, clock, store, endpoint, errs=0.0, thinking=0.0):
        self.clock, self.store, self.errs, self.thinking = clock, store, errs, thinking
        self.memory, self.sessions, self._endpoint = Memory(store), Sessions(store), endpoint

    async def run(
        self,
        phone,
        instruction,
        plan,
        *,
        mistakes=None,
        hint=None,
        auto=False,
        screens=None,
        subgoals=False,
        **options,
    ):
        """`mistakes` gives the model's own step by its place in the plan. A `hint` refuses them."""
        self._screens, self._instruction = screens or phone.system, instruction or ""
        self._plan, self._place, self._outcome = list(plan), 0, Outcome()
        self._mistakes, self._hint = dict(mistakes or {}), hint
        self._endpoint.script[:] = [self._answer] * 100
        first = len(self._endpoint.requests)
        profile = Profile(name="scripted", base_url=self._endpoint.url, model="scripted", subgoals=subgoals)
        runner = Runner(self, Settings(profiles=[profile]), auto=auto, store=self.store, clock=self.clock)
        began = time.monotonic()
        async with runner, open_instruction(runner, instruction, "scripted", **options) as job:
            self._outcome.session = await runner.workspace(lambda: contextlib.nullcontext(phone)).run(job)
        self._outcome.seconds = time.monotonic() - began
        self._outcome.prompts = list(map(self._endpoint.prompt, range(first, len(self._endpoint.requests))))
        return self._outcome

    def approver(self):
        return self

    def show(self, waiting):
        if waiting is None:
            return
        step, tree, outcome = waiting.review.step, waiting.review.observation.full_tree, self._outcome
        right, planned = self._right(tree)
        agrees = _same(step.proposal, right, tree)
        if step.remembered and not agrees:
            outcome.wrong.append(f"{self._instruction}: {step.title}")
        if not agrees and self._hint is not None:
            self._mistakes.pop(self._place, None)
            waiting.queue.decide(waiting.review, Decision("rejected", text=self._hint))
        elif not (agrees and waiting.automatic):
            waiting.queue.approve(waiting.review, step.proposal if agrees else right)
        outcome.corrections += not agrees
        if agrees or self._hint is None:
            self._place += planned
            outcome.needed += not isinstance(right, Done)
            outcome.remembered += bool(agrees and step.remembered)

    async def secret(self, name):
        return None

    async def is_secret(self, word):
        return True

    def _right(self, tree):
        if find(tree, "Join the tea club?"):
            return _action("Not now", tree), False
        return _action(self._plan[self._place] if self._place < len(self._plan) else Done(), tree), True

    def _answer(self, _):
        time.sleep(self.thinking)
        screens = self._screens
        try:
            tree = read_tree(screens.xml(), screens.size, app=screens.foreground)
        except HollowTree:
            tree = Tree((), screens.size)
        right, _ = self._right(tree)
        if self._place in self._mistakes:
            return to_json(_action(self._mistakes[self._place], tree))
        chance = random.Random(f"{self._instruction}/{self._place}")
        if isinstance(right, Done) or chance.random() >= self.errs:
            return to_json(right)
        taps = (Tap(*e.box.centre) for e in tree.content if e.clickable and e.box.share < 0.2)
        return to_json(chance.choice([tap for tap in taps if not _same(tap, right, tree)] or [right]))


def _action(step, tree):
    step = step(tree) if callable(step) else step
    if isinstance(step, str):
        element = find(tree, step)[-1]
        return Tap(*(tree.exposed_point(element) or element.box.centre))
    return step


def _same(one, other, tree):
    if isinstance(one, Tap) and isinstance(other, Tap):
        return tree.at(one.x, one.y) is tree.at(other.x, other.y)
    return one == other


async def calendar_twice(trainer, folder, plug):
    """Takes each of the calendar's walks twice, over adb, and returns the second runs."""
    walks = json.loads((folder / "walks.json").read_text(encoding="utf-8"))
    screens, outcomes = WalkScreens(folder, walks, "day_view"), []
    phone = await connect(plug(screens=screens).serial, Settings(), trainer.clock)
    try:
        for walk in walks["walks"] * 2:
            screens.show(walk["steps"][0]["screen"])
            await asyncio.sleep(0.5)
            plan = _walk_plan(walk, screens.size)
            outcomes.append(await trainer.run(phone, walk["instruction"], plan, screens=screens))
    finally:
        await phone.close()
    return outcomes[len(walks["walks"]) :]


def _walk_plan(walk, size):
    def action(step):
        if "type" in step:
            return Type(step["type"])
        left, top, right, bottom = step["tap"]
        return Tap(round(500 * (left + right) / size[0]), round(500 * (top + bottom) / size[1]))

    return [action(step) for step in walk["steps"][:-1]]


@contextlib.contextmanager
def training(clock, folder=None, **options):
    with LoopbackEndpoint() as endpoint, contextlib.closing(Store(folder)) as store:
        yield Trainer(clock, store, endpoint, **options)
