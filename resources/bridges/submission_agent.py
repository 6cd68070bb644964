"""The contest entry: Tapdeck's model agent, in its `contest` dialect, behind the organiser's interface."""

import asyncio
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "utils"))

from agent_base import AgentInput, AgentOutput, BaseAgent, UsageInfo

from tapdeck_agents.agent import Completion, Event, Messages, Turn
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.dialects.contest import in_contest_words
from tapdeck_agents.model_agent import ModelAgent
from tapdeck_agents.screen import Screen


class Agent(BaseAgent):
    def _initialize(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._agent = ModelAgent(DIALECTS["contest"], self._complete)
        self._history: list[Event] = []
        self._usage: UsageInfo | None = None

    def act(self, input_data: AgentInput) -> AgentOutput:
        screen = Screen(input_data.current_image.convert("RGB"))
        turn = Turn(input_data.instruction, screen, tuple(self._history))
        proposal = asyncio.run(self._agent.propose(turn))
        action, parameters = in_contest_words(proposal.action)
        problem = proposal.problem or "that is not one of the five actions"
        self._history.append(
            Event("performed", proposal.action)
            if action
            else Event("unreadable", note=f"The cause: {problem}.")
        )
        return AgentOutput(action, parameters, proposal.reply or "", self._usage)

    async def _complete(self, messages: Messages) -> Completion:
        response = self._call_api(messages)
        usage = self._usage = self.extract_usage_info(response)
        # The runner adds this up, and fails the step if an endpoint left it out.
        usage.total_tokens = usage.total_tokens or (usage.input_tokens or 0) + (usage.output_tokens or 0)
        choice = response.choices[0]
        return Completion(choice.message.content or "", cut_off=choice.finish_reason == "length")
