"""The optional planner, reflector and memory. Each is one more question, and a note in the prompt."""

from console_app.run.journal import Journal
from console_app.run.looking import View
from console_app.run.model import Model
from tapdeck_agents.advisers import read_words
from tapdeck_agents.describe import short
from tapdeck_agents.prompts import advisers as prompts

_MOST_FACTS = 30


class Roles:
    def __init__(self, journal: Journal, model: Model, task: str) -> None:
        self._journal = journal
        self._model = model
        self._task = f"Task: {task}"
        self._plan = self._reflection = ""
        self._facts: list[str] = []

    @property
    def notes(self) -> list[str]:
        said = {
            "Remembered": "; ".join(self._facts),
            "On the last action": self._reflection,
            "Plan": self._plan,
        }
        return [f"{name}: {text}" for name, text in said.items() if text]

    async def plan(self, view: View, context: list[str]) -> None:
        if self._model.profile.planner:
            self._plan = ""
            self._plan = await self._ask("planner", prompts.PLANNER, context, view)

    async def look_back(self, did: str, before: View, after: View) -> None:
        self._reflection = ""
        if self._model.profile.memory:
            fact = await self._ask("memory", prompts.MEMORY, [f"Action taken here: {did}"], before)
            if fact and fact not in self._facts:
                self._facts = [*self._facts, fact][-_MOST_FACTS:]
        if self._model.profile.reflector:
            self._reflection = await self._ask(
                "reflector", prompts.REFLECTOR, [f"Action: {did}"], before, after
            )

    async def _ask(self, role: str, system: str, lines: list[str], *views: View) -> str:
        reply = await self._model.consult(role, system, [self._task, *self.notes, *lines], *views)
        text = short(" ".join(read_words(reply).split()), 500)
        if text.strip(" .。").casefold() in ("", "none", "无"):
            return ""
        self._journal.event("advice", role=role, text=text)
        return text
