"""The job whose steps come from outside, one call at a time: observe, propose, check."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from console_app.errors import ActionFailed, BadInput
from console_app.flows.descriptions import command_words
from console_app.flows.polling import ScreenPoller
from console_app.runner.caller import Caller
from console_app.runner.screen_view import (
    PLACES,
    Numbering,
    ScreenView,
    elements_of,
    named_points,
    not_one,
    read_action,
)
from console_app.screen.selector_generator import WrittenSelector, for_check, text_pattern
from console_app.session.agent_loop import ending_at
from console_app.session.observation import Observation
from console_app.session.recheck import depends_on_screen
from console_app.session.results import RunResult
from console_app.session.secrets import names_in
from console_app.session.session import Job, Session
from console_app.store.masking import masked_step, scrubbing
from console_app.store.records import AgentInfo, SessionInfo, StepFields, StepRecord
from tapdeck_agents.actions import Action, Open, Point, Type, points
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target

T = TypeVar("T")

#: How long an element that is named, or a text that is checked, is waited for.
PATIENCE = 5.0


@dataclass(frozen=True)
class StepReport:
    """What a call to a stepped session gives back. Secrets are masked in all of it."""

    session: str
    screen: ScreenView
    #: The step that the call made, and the screen that it was proposed on.
    step: StepRecord | None = None
    before: Observation | None = None
    #: The steps that the caller has not heard of: the operator's, and any whose call was cancelled.
    missed: list[StepRecord] = field(default_factory=list)
    #: The crashes that the caller has not heard of.
    crashes: list[str] = field(default_factory=list)
    #: How the session ended, if this step ended it.
    ending: RunResult | None = None

    @property
    def ok(self) -> bool:
        step = self.step
        went = step is None or step.outcome == "performed" or step.decision == "answered"
        return went and not self.crashes and not (self.ending and self.ending.reason == "app_crash")


@dataclass(eq=False)
class _Call:
    #: It is begun again if the operator breaks in.
    work: Callable[[], Awaitable[Any]]
    answer: asyncio.Future[Any] = field(default_factory=lambda: asyncio.get_running_loop().create_future())
    serving: asyncio.Task[None] | None = None


class SteppedJob(Job):
    """A session that waits for its caller. Each call runs inside the driver, so Stop breaks it off."""

    def __init__(self, caller: Caller, task: str, numbering: Numbering) -> None:
        self._caller = caller
        self._task = task
        self._numbering = numbering
        self._calls: deque[_Call] = deque()
        self._called = asyncio.Event()
        self._ending: RunResult | None = None
        #: The screen that the caller saw last.
        self._seen: Observation | None = None
        #: The same as it was given, and the secrets that were then known.
        self._view: tuple[ScreenView, list[str]] | None = None
        self._heard_steps = self._heard_crashes = 0
        self._session: Session

    @property
    def info(self) -> SessionInfo:
        agent = AgentInfo(self._caller.name)
        if self._task:
            return SessionInfo(instruction=self._task, agent=agent)
        # With no task, nothing may take its steps for the way to carry one out.
        title = tr("Driven by {name}", name=self._caller.name)
        return SessionInfo(kind="recording", instruction=title, agent=agent)

    async def run(self, session: Session) -> RunResult:
        self._session, self._poller = session, ScreenPoller(session)
        self._numbering.shown = ()
        self._caller.require_given(self._task)
        self._caller.share_secrets(session.secrets)
        return await session.run(self._drive, None if self._task else [])

    async def observe(self) -> StepReport:
        return await self._call(self._report)

    async def act(
        self, data: Mapping[str, Any], reason: str = "", *, as_seen: bool = True, waits: bool = False
    ) -> StepReport:
        """With `as_seen`, it is meant for the screen that was reported last. A point always is.

        With `waits`, a name that this screen does not have is waited for.
        """
        places = {place: data[place] for place in PLACES if data.get(place) is not None}
        for place, element in places.items():
            if type(element) is not int and not (isinstance(element, str) and element.strip()):
                raise BadInput(f"{place} must be an element's number, text or id.")
        read_action(data, dict.fromkeys(places, (0, 0)))
        #: The place in the log of its step, and its screen, once it has been proposed.
        proposed: list[tuple[int, Observation]] = []

        async def work() -> StepReport:
            steps = self._session.log.steps
            if not proposed or len(steps) <= proposed[-1][0] or steps[proposed[-1][0]].source != "agent":
                action, observation = await self._aimed(data, places, as_seen=as_seen, waits=waits)
                await self._learn_secrets(action)
                proposed.append((len(steps), observation))
                await self._propose(action, observation, reason)
            return await self._report(steps[proposed[-1][0]], proposed[-1][1])

        return await self._call(work)

    async def check(self, what: str | int, seconds: float | None = None) -> StepReport:
        """That a whole text is visible, or that an element of the last screen is there as it was."""
        return await self._call(lambda: self._check(what, PATIENCE if seconds is None else seconds))

    async def app_log(self, app: str = "") -> str:
        """Since the session began. By default it is that of the app in front."""
        return await self._call(lambda: self._app_log(app))

    def end(self, result: RunResult) -> None:
        """Once the calls that are under way are over."""
        self._ending = self._ending or result
        self._called.set()

    async def _call(self, work: Callable[[], Awaitable[T]]) -> T:
        """It never returns if the session ends first."""
        call = _Call(work)
        self._calls.append(call)
        self._called.set()
        try:
            answer: T = await call.answer
        except asyncio.CancelledError:
            if call.serving:
                call.serving.cancel()
                await asyncio.wait([call.serving])  # A finger may have to be lifted.
            raise
        return answer

    async def _drive(self, session: Session) -> RunResult:
        session.steerable = True
        while self._calls or not self._ending:
            if await session.operator_done():
                self._poller.forget()
            async with session.turn():
                await (self._take(self._calls[0]) if self._calls else self._await_call())
        session.steerable = False
        if self._ending.status == "done":
            await session.crashes.catch_up(wait=True)
            if crashes := session.record.crashes:
                return RunResult("failed", "app_crash", crashes[0].partition("\n")[0], self._ending.answer)
        return self._ending

    async def _await_call(self) -> None:
        self._session.listener.doing("waiting")
        try:
            async with asyncio.timeout(self._caller.patience):
                while not (self._calls or self._ending):
                    self._called.clear()
                    await self._called.wait()
        except TimeoutError:
            self.end(RunResult("stopped", "client", tr("The client went quiet, so the phone was let go.")))

    async def _take(self, call: _Call) -> None:
        steps = self._session.log.steps
        first = len(steps)
        if not call.answer.done():
            call.serving = asyncio.create_task(self._serve(call))
            try:
                await call.serving
            except asyncio.CancelledError:
                self._poller.forget()
                if (driver := asyncio.current_task()) and driver.cancelling():
                    raise
                for step in steps[first:]:
                    if step.source == "agent" and step.outcome == "not_performed" and not step.decision:
                        step.note = tr("The client took it back.")
                        self._session.log.save(step)
        self._calls.popleft()

    async def _serve(self, call: _Call) -> None:
        try:
            answer = await call.work()
        except (BadInput, ActionFailed) as error:  # Anything else ends the session.
            if not call.answer.done():
                call.answer.set_exception(type(error)(self._session.secrets.mask(str(error))))
        else:
            if not call.answer.done():
                self._note_heard(answer)
                call.answer.set_result(answer)

    def _note_heard(self, answer: object) -> None:
        if isinstance(answer, StepReport):
            self._heard_steps += len(answer.missed) + (answer.step is not None)
            self._heard_crashes += len(answer.crashes)

    async def _aimed(
        self, data: Mapping[str, Any], places: Mapping[str, int | str], *, as_seen: bool, waits: bool
    ) -> tuple[Action, Observation]:
        found = {place: self._numbering.point(n) for place, n in places.items() if isinstance(n, int)}
        names = {place: name for place, name in places.items() if isinstance(name, str)}
        action, observation = read_action(data, dict.fromkeys(places, (0, 0))), self._seen
        if observation is None and as_seen and depends_on_screen(action):
            raise BadInput("No screen has been seen in this session. Observe first.")
        if observation and len(points(action)) <= len(names):
            absent = not all(named_points(observation.full_tree, name) for name in names.values())
            observation = observation if as_seen and not (waits and absent) else None
        if observation is None:
            observation = await self._await_named(list(names.values()))
        found |= {place: self._only(name, observation) for place, name in names.items()}
        return read_action(data, found), observation

    async def _await_named(self, names: list[str]) -> Observation:
        clock = self._session.clock
        deadline = clock.now() + PATIENCE
        async for observation in self._poller.watch(float("inf")):
            await observation.read_words()
            if clock.now() >= deadline or all(named_points(observation.full_tree, name) for name in names):
                break
        return observation

    def _only(self, name: str, observation: Observation) -> Point:
        found = named_points(observation.full_tree, name)
        if len(found) != 1:
            raise not_one(name, len(found), "" if observation.full_tree else observation.no_tree)
        return found[0]

    async def _learn_secrets(self, action: Action) -> None:
        if isinstance(action, Type):
            await self._session.learn_secrets(self._caller.require_given(action.text, self._session))
            await self._session.secrets.read_stored_passwords()
        elif isinstance(action, Open) and names_in(action.app):
            raise BadInput("An app's name cannot hold a secret. Write the name itself.")

    async def _propose(self, action: Action, observation: Observation, reason: str) -> None:
        fields: StepFields = {"reasoning": reason}
        missed = self._session.log.steps[self._heard_steps :]
        # It was chosen without the operator's word, or may repeat a step that the caller gave up on.
        if any(step.source == "hint" or step.outcome not in ("not_performed", "stale") for step in missed):
            fields["decided_by"] = "runtime"
            fields["note"] = tr("It was proposed before the client had heard of the steps before it.")
        step = await self._poller.act(action, observation, "agent", **fields)
        if step.outcome == "performed" and (ending := ending_at(step)):
            self._ending = ending

    async def _check(self, what: str | int, seconds: float) -> StepReport:
        session, poller = self._session, self._poller
        selector, shown = await self._selector(what), False
        poller.forget()
        async for observation in poller.watch(seconds):
            if shown := await poller.shows(selector, observation, masked=True):
                break
        await session.crashes.catch_up()
        label, tree = command_words("assertVisible", selector), observation.full_tree
        if crashes := session.record.crashes[self._heard_crashes :]:
            step = session.note("check", observation, "differs", label=label, note=crashes[0].splitlines()[0])
        elif shown:  # As a check that the operator adds, so that it goes into a case.
            found = await poller.find(selector, observation)
            target = Target.of(tree, found[0]) if tree and found else None
            step = session.note(
                "check", observation, "performed", label=label, selector=selector, target=target
            )
        elif observation.tree:
            note = f"{tr('It is not on the screen.')} {poller.toast_doubt(selector, observation)}".strip()
            step = session.note("check", observation, "differs", label=label, note=note)
        else:
            note = tr("The screen could not be read: {reason}.", reason=observation.no_tree)
            step = session.note("check", observation, "failed", label=label, note=note)
        return await self._report(step, observation, observation)

    async def _selector(self, what: str | int) -> WrittenSelector:
        if isinstance(what, str):
            if not what.strip():
                raise BadInput("The text to check is empty. Give a whole text that the screen should show.")
            await self._session.learn_secrets(self._caller.require_given(what, self._session))
            return {"text": text_pattern(what)}
        point, tree = self._numbering.point(what), self._seen.full_tree if self._seen else None
        if tree and (hit := tree.at(*point)):
            parts = list(tree.family(hit))
            told = [*(e for e in parts if e.checkable), *(e for e in parts if e.names or e.editable), hit]
            if selector := for_check(tree, told[0]):
                return selector
        raise BadInput(f"Element {what} has no text or id to know it by. Check another.")

    async def _app_log(self, app: str) -> str:
        session = self._session
        seen = await self._poller.look()
        session.log.screen(seen)
        if (app := app or seen.app) not in session.log.apps:
            apps = ", ".join(sorted(session.log.apps)) or "none"
            raise BadInput(
                f"Only the log of an app that this session has shown can be read. Those are: {apps}."
            )
        await session.crashes.read()
        text = (await session.device.manager.log_since(session.crashes.mark, app)).text
        session.secrets.mask.notice(text)
        return scrubbing(session.secrets.mask)(text)

    async def _report(
        self,
        step: StepRecord | None = None,
        before: Observation | None = None,
        now: Observation | None = None,
    ) -> StepReport:
        session = self._session
        observation = now or await self._poller.look()
        view, mask = await self._view_of(observation), session.secrets.mask
        return StepReport(
            session.record.id,
            view,
            step and masked_step(step, mask),
            before and replace(before, redactor=mask),
            [masked_step(one, mask) for one in session.log.steps[self._heard_steps :] if one is not step],
            session.log.masked_session().crashes[self._heard_crashes :],
            self._ending,
        )

    async def _view_of(self, observation: Observation) -> ScreenView:
        """A look just after an action gets that action's screen, which is not prepared twice."""
        secrets = self._session.secrets
        if self._view is None or (observation, secrets.names) != (self._seen, self._view[1]):
            screen = await observation.screen(words=True)
            elements = self._numbering.number(await asyncio.to_thread(elements_of, screen))
            view = ScreenView(
                screen, elements, tuple(map(secrets.mask, observation.toasts)), observation.no_tree
            )
            self._seen, self._view = observation, (view, secrets.names)
        return self._view[0]


def refusal(step: StepRecord) -> RunResult | None:
    """Why the step was not allowed, if it was not."""
    if step.decision == "rejected" and step.decided_by == "operator":
        said = tr("The operator rejected it: {title}.", title=step.title)
        return RunResult("stopped", "rejected", f"{said} {step.hint or step.note}".strip())
    if step.decision == "stopped" and (step.source == "command" or step.objection):
        advice = step.objection or tr("Pass --auto to run unattended.")
        said = tr("There was nobody to approve it: {title}.", title=step.title)
        return RunResult("stopped", "unattended", f"{said} {advice}")
    return ending_at(step) if step.decision == "stopped" else None
