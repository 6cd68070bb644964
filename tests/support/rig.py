"""A session on the practice phone or a wire phone, with a scripted agent and a scripted operator."""

import asyncio
import contextlib
import inspect
import time

from console_app.clock import Clock
from console_app.config.risk_rules import RiskRules
from console_app.config.settings import Settings
from console_app.device.connect import connect
from console_app.device.practice.phone import PracticePhone
from console_app.flows.recording import load_recording
from console_app.flows.replay import Replay
from console_app.runner.jobs import RecordingJob
from console_app.runner.workspace import Frontend
from console_app.session.agent_loop import AgentLoop
from console_app.session.agents import ChosenAgent
from console_app.session.approval import ApprovalQueue, Decision, ReplayReviewer
from console_app.session.budget import Budget
from console_app.session.manual.events import Touch
from console_app.session.session import Session
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.records import AgentInfo, SessionInfo
from tapdeck_agents.actions import Done
from tapdeck_agents.agent import Proposal
from tapdeck_agents.literal import LiteralAgent, find
from tests.support.clock import FastClock

NOTE = 'open Notes; tap New note; type "milk"; tap Save'
SIGN_IN = 'open Shop; type "demo" into Username; type "tapdeck123" into Password; tap Sign in'
APPROVE = Decision("approved")


async def until(condition, seconds=30):
    """The deadline only keeps a failure from hanging."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"never true: {inspect.getsource(condition).strip()}"
        await asyncio.sleep(0.005 if waited < 0.05 else 0.025)  # Each waking costs the other tests time.
    return value


def centre(tree, name):
    (element,) = find(tree, name)
    return element.box.centre


class ScriptedAgent:
    """Each item is an action, a Proposal, or a function of the turn (perhaps async). Then it is done."""

    def __init__(self, *script):
        self.script = list(script)
        self.turns = []

    async def propose(self, turn):
        self.turns.append(turn)
        item = await _resolved(self.script.pop(0) if self.script else Done(), turn)
        return item if isinstance(item, Proposal) else Proposal(item)


class ScriptedOperator:
    """Each item is a Decision or a function of the review (perhaps async). Then everything is approved."""

    def __init__(self, *script, secrets=None):
        self.script = list(script)
        self.secrets = secrets or {}

    async def review(self, review):
        return await _resolved(self.script.pop(0) if self.script else APPROVE, review)

    async def secret(self, name):
        return self.secrets.get(name)


class ScriptedFrontend(Frontend):
    """Answers a runner's proposals with the given decisions, and then approves."""

    def __init__(self, *script):
        self.script = list(script)

    def approver(self):
        return self

    def show(self, waiting):
        if waiting:
            waiting.queue.decide(waiting.review, self.script.pop(0) if self.script else APPROVE)


async def _resolved(item, argument):
    item = item(argument) if callable(item) else item
    return await item if inspect.isawaitable(item) else item


async def never(_):
    await asyncio.Event().wait()


class Rig:
    def __init__(self, device, clock, store=None):
        self.device, self.clock = device, clock
        self.store = store or Store()
        self.sessions = Sessions(self.store)
        self.session = None

    def auto(self, rules=None, **options):
        rules = rules or RiskRules()
        return ApprovalQueue(lambda: rules, self.clock, None, auto=True, **options)

    def open(self, info, reviewer=None):
        self.session = Session(self.device, reviewer or ScriptedOperator(), self.store, self.clock, info)
        return self.session

    def record(self):
        job = RecordingJob(lambda: self.session.take_over())
        return asyncio.create_task(job.run(self.open(job.info)))

    def start(self, instruction, agent=None, reviewer=None, max_steps=30, **limits):
        if not isinstance(agent, ChosenAgent):
            agent = ChosenAgent(agent or LiteralAgent(instruction), AgentInfo("test"))
        self.open(SessionInfo(instruction=instruction, agent=agent.info), reviewer)
        return asyncio.create_task(self.session.run(AgentLoop(agent, Budget(max_steps, **limits))))

    async def run(self, *arguments, **options):
        return await self.start(*arguments, **options)

    async def replay(self, session_id=None, secrets=None, rules=None):
        replay = Replay(
            await load_recording(self.sessions, session_id or self.session.record.id),
            self.sessions,
            rules or RiskRules(),
        )
        reviewer = ReplayReviewer(ScriptedOperator(secrets=secrets))
        return await replay.run(self.open(replay.info, reviewer))

    async def steps(self):
        """As the database holds them."""
        return await self.sessions.steps(self.session.record.id)

    async def titles(self):
        return [step.title for step in await self.steps()]

    async def tree(self):
        return (await self.device.inspect()).tree

    async def shows(self, name):
        return bool(find(await self.tree(), name))

    def bytes_on_disk(self):
        return b"".join(path.read_bytes() for path in self.store.folder.iterdir() if path.suffix != ".lock")

    async def waiting_at(self, number):
        await until(lambda: len(self.session.log.steps) >= number)

    def tap(self, x, y):
        """By hand. Taps are stamped a second apart, so that two never read as a double tap."""
        self._stamp = getattr(self, "_stamp", 0) + 1
        for phase in ("down", "up"):
            self.session.hand.send(Touch(phase, x, y, False, self._stamp))

    async def hand_rests(self, count):
        """Until step `count` exists, and the screen after it has been read."""
        steps = self.session.log.steps
        await until(lambda: len(steps) == count and steps[-1].after)


@contextlib.asynccontextmanager
async def rigged(phone=None, settings=None, version=1, store=None):
    clock = Clock() if phone else FastClock()
    device = (
        await connect(phone.serial, settings or Settings(), clock)
        if phone
        else PracticePhone(clock, version=version)
    )
    rig = Rig(device, clock, store)
    try:
        yield rig
    finally:
        await device.close()
        rig.store.close()
