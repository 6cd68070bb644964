"""The current subgoal and its evidence. The runtime owns both; the acting model can change neither."""

from dataclasses import replace

from console_app.config.profiles import Profile
from console_app.device.app_names import matching
from console_app.session.agents import Model
from console_app.session.observation import Observation
from console_app.session.session import Session
from console_app.store.status_text import evidence_words
from tapdeck_agents import advisers
from tapdeck_agents.advisers import Subgoal, read_progress, read_subgoal, read_verdict
from tapdeck_agents.describe import folded
from tapdeck_agents.language import tr

#: A model that twice gives no usable subgoal is not asked again.
_MOST_FAILURES = 2


class SubgoalTracker:
    """The current subgoal and its evidence. The acting model can change neither."""

    def __init__(self, session: Session, model: Model, task: str) -> None:
        self._session = session
        self._model = model
        self._task = task
        self._current: Subgoal | None = None
        self._reached: list[Subgoal] = []
        self._abandoned: list[Subgoal] = []
        self._finished = False
        self._failures = 0

    @property
    def text(self) -> str:
        return self._current.text if self._current else ""

    @property
    def notes(self) -> list[str]:
        if goal := self._current:
            return [f"Work on this part now: {goal.text} It is reached when {evidence_words(vars(goal))}."]
        return ["Every part of the task seems to be reached. If the screen agrees, finish."] * self._finished

    async def renew(self, observation: Observation, steps: list[str]) -> None:
        """Close the subgoal if a cheap check shows it reached, and get the next if there is none."""
        if self._current and self._holds(self._current, observation):
            self._close("reached", "check")
        if self._current or self._finished or self._failures >= _MOST_FAILURES:
            return
        lines = [f"Task: {self._task}", *steps, *(f"Reached: {goal.text}" for goal in self._reached)]
        lines += [f"This led nowhere, so take another way: {goal.text}" for goal in self._abandoned]
        for _ in range(2):
            if (reply := await self._model.consult("subgoal", advisers.SUBGOAL, lines, observation)) is None:
                return  # The endpoint's fault, not the model's.
            if (goal := read_subgoal(reply)) is None:
                break
            goal = await self._grounded(goal)
            if goal.text and self._holds(goal, observation):
                self._log(goal, "refused", "check")
                lines.append(f"This is true already, so it can prove nothing: {evidence_words(vars(goal))}.")
                continue
            self._current, self._finished, self._failures = goal if goal.text else None, not goal.text, 0
            if goal.text:
                self._log(goal, "set", "model")
            return
        self._failures += 1

    def abandon(self) -> None:
        self._finished = False
        if self._current:
            self._abandoned.append(self._current)
            self._close("abandoned", "recovery")

    def reopen(self) -> None:
        """The operator has said something, which may change what is left to do."""
        self._finished, self._failures = False, 0
        if self._current:
            self._close("abandoned", "operator")

    async def after(
        self, did: str, before: Observation, after: Observation, *, changed: bool
    ) -> tuple[str, str]:
        """One of PROGRESS_WORDS or "", and its evidence. The model is asked only as a last resort."""
        goal = self._current
        known = self._holds(goal, after) if goal else False
        if known:
            self._close("reached", "check")
            return "completed", ""
        if goal is None or known is False or not changed:
            return "", ""
        lines = [
            f"Task: {self._task}",
            f"Subgoal: {goal.text}",
            f"Its evidence: {goal.value}",
            f"Action: {did}",
        ]
        verdict, seen = read_progress(
            await self._model.consult("verifier", advisers.PROGRESS, lines, before, after) or ""
        )
        self._session.log.event("progress", verdict=verdict, evidence=seen)
        if verdict == "completed":
            self._close("reached", "model")
        return verdict, seen

    async def check_claim(self, observation: Observation, answer: str) -> tuple[bool | None, str]:
        """Whether the evidence bears out "done", and why. None if there is no telling."""
        goal = self._current
        if goal and self._holds(goal, observation) is False:
            return (
                False,
                tr(
                    "The subgoal “{subgoal}” needs that {evidence}, and that is not so.",
                    subgoal=goal.text,
                    evidence=evidence_words(vars(goal)),
                ),
            )
        last = self._reached[-1] if self._reached and goal is None else None
        if last and last.last and self._holds(last, observation):
            return True, tr("It is so that {evidence}.", evidence=evidence_words(vars(last)))
        if self._failures >= _MOST_FAILURES:
            return None, ""
        lines = [
            f"Statement: this task has been carried out: {self._task}",
            *([f"Its answer: {answer}"] * bool(answer)),
        ]
        verdict = read_verdict(
            await self._model.consult("verifier", advisers.STATEMENT, lines, observation) or ""
        )
        if verdict[0] and goal:
            self._close("reached", "model")
        return verdict

    def _holds(self, goal: Subgoal, observation: Observation) -> bool | None:
        return holds(goal, as_shown(observation, self._model.profile))

    async def _grounded(self, goal: Subgoal) -> Subgoal:
        """An app that the phone does not have could never come to the front."""
        if goal.kind != "app":
            return goal
        apps = matching(await self._session.device.apps(), goal.value)
        return (
            replace(goal, value=apps[0].package)
            if len(apps) == 1
            else replace(goal, kind="visual", value=goal.text)
        )

    def _close(self, state: str, by: str) -> None:
        if goal := self._current:
            self._current = None
            self._log(goal, state, by)
            if state == "reached":
                self._reached.append(goal)
                self._finished = goal.last

    def _log(self, goal: Subgoal, state: str, by: str) -> None:
        self._session.log.event("subgoal", state=state, by=by, **vars(goal))


def as_shown(observation: Observation, profile: Profile) -> Observation:
    """For the runtime's own checks. What they found in the tree would reach a model that is to see none."""
    return replace(observation, tree=None) if profile.tree == "never" else observation


def holds(goal: Subgoal, observation: Observation) -> bool | None:
    """None when only a model could tell."""
    if goal.kind == "app" and observation.app:
        return observation.app == goal.value
    if goal.kind != "text" or observation.tree is None:
        return None
    shown = [
        *observation.toasts,
        *(text for e in observation.tree.content for text in (e.text, e.description)),
    ]
    return any(folded(goal.value) in folded(text) for text in shown)
