"""Speaks MCP with the official SDK: it lists the tools, passes calls on, and asks through the client."""

import asyncio
import inspect
import json
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from console_app.errors import BadInput
from console_app.mcp.catalogue import INSTRUCTIONS, TOOLS, read_call, schema_of
from console_app.mcp.elicitation import NOBODY, decision_of, form_for
from console_app.mcp.handover import Dispatcher
from console_app.mcp.replies import CANCELLED, ToolReply, error_reply
from console_app.mcp.tools import IDLE_SECONDS, ServerOptions
from console_app.runner.hosts import AskingFrontend
from console_app.session.approval import Decision, PendingApproval
from console_app.version import __version__
from tapdeck_agents.describe import short

Context = ServerRequestContext[Any]
#: Many clients give a call up unless they hear of its progress.
_HEARTBEAT = 5.0


@dataclass(eq=False)
class _Question:
    message: str
    schema: dict[str, Any]
    answer: asyncio.Future[object]
    token: str = field(default_factory=lambda: token_hex(16))


@dataclass(eq=False)
class _ToolRun:
    """A call that is being carried out. It outlives its request when the client is sent off to ask."""

    can_ask: bool
    task: asyncio.Task[ToolReply] = field(init=False)
    questions: asyncio.Queue[_Question] = field(default_factory=asyncio.Queue)
    #: The question that the client has been sent off with.
    asked: _Question | None = None

    def cancel(self) -> None:
        if not self.task.cancelling():  # A second time would break off its clearing up.
            self.task.cancel()


class PhoneServer:
    """One client's server."""

    def __init__(self, options: ServerOptions) -> None:
        self._dispatcher = Dispatcher(options, AskingFrontend(self._ask))
        self._runs: list[_ToolRun] = []
        self._turn = asyncio.Lock()
        self._current: _ToolRun | None = None
        self._closing: asyncio.Task[None] | None = None
        self.protocol: Server[Any] = Server(
            "tapdeck",
            version=__version__,
            title="Tapdeck",
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )

    async def serve_stdio(self) -> None:
        """Until the client goes. Meanwhile the SDK sends any stray output to standard error."""
        try:
            async with stdio_server() as (incoming, outgoing):
                await self.protocol.run(incoming, outgoing, self.protocol.create_initialization_options())
        except* OSError:
            pass  # It has stopped reading.
        finally:
            await self.close()

    async def close(self) -> None:
        self._closing = self._closing or asyncio.create_task(self._close())
        await asyncio.shield(self._closing)

    async def _close(self) -> None:
        for run in self._runs:
            run.cancel()
        await self._turn.acquire()  # For good.
        await self._dispatcher.close()

    async def _list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=name,
                description=" ".join(inspect.cleandoc(tool.__doc__ or "").split()),
                input_schema=schema_of(tool),
                annotations=types.ToolAnnotations(read_only_hint=tool.reads),
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            run = self._resumed(params) if params.request_state else self._started(context, params)
        except BadInput as error:
            return _result(error_reply(str(error)))
        try:
            while question := await _next_question(run, context):
                if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                    run.asked = question
                    form = types.ElicitRequestFormParams(
                        message=question.message, requested_schema=question.schema
                    )
                    requests: types.InputRequests = {"review": types.ElicitRequest(params=form)}
                    return types.InputRequiredResult(input_requests=requests, request_state=question.token)
                _answer(question, await _elicit(context, question))
        except BaseException:
            run.cancel()
            raise
        return _result(CANCELLED if run.task.cancelled() else run.task.result())

    def _started(self, context: Context, params: types.CallToolRequestParams) -> _ToolRun:
        arguments = params.arguments or {}
        read_call(params.name, arguments)
        for earlier in self._runs:
            if earlier.asked:  # The client has not come back with the answer.
                earlier.cancel()
        self._runs = [run for run in self._runs if not run.task.done()]
        if params.name == "act" and any(not run.task.cancelling() for run in self._runs):
            raise BadInput("Another call is under way, and may change the screen. Wait for its reply first.")
        elicitation = (context.session.client_capabilities or types.ClientCapabilities()).elicitation
        run = _ToolRun(elicitation is not None and (elicitation.form is not None or elicitation.url is None))

        async def carry_out() -> ToolReply:
            async with self._turn:
                self._current = run
                return await self._dispatcher.call(_client_name(context), params.name, arguments)

        run.task = asyncio.create_task(carry_out())
        self._runs.append(run)
        return run

    def _resumed(self, params: types.CallToolRequestParams) -> _ToolRun:
        for run in self._runs:
            if run.asked and run.asked.token == params.request_state:
                _answer(run.asked, (params.input_responses or {}).get("review"))
                run.asked = None
                return run
        raise BadInput("That question is no longer open, and its step was not performed. Observe, and go on.")

    async def _ask(self, waiting: PendingApproval) -> Decision:
        step, run = waiting.review.step, self._current
        if run is None or not run.can_ask or (step.proposal is None and step.source != "command"):
            return NOBODY
        question = _Question(*form_for(waiting), asyncio.get_running_loop().create_future())
        run.questions.put_nowait(question)
        await asyncio.wait([question.answer], timeout=IDLE_SECONDS)
        if question.answer.done() and isinstance(answer := question.answer.result(), types.ElicitResult):
            return decision_of(waiting, answer.action, answer.content or {})
        return NOBODY


async def _next_question(run: _ToolRun, context: Context) -> _Question | None:
    """None once the call has been carried out."""
    asking, beats = asyncio.create_task(run.questions.get()), 0
    try:
        while not (await asyncio.wait([run.task, asking], timeout=_HEARTBEAT, return_when="FIRST_COMPLETED"))[
            0
        ]:
            beats += 1
            await context.session.report_progress(beats)
        return None if run.task.done() else asking.result()
    finally:
        asking.cancel()


async def _elicit(context: Context, question: _Question) -> types.ElicitResult | None:
    try:
        return await context.session.elicit_form(question.message, question.schema, context.request_id)
    except (MCPError, ValidationError):
        return None


def _answer(question: _Question, answer: object) -> None:
    if not question.answer.done():
        question.answer.set_result(answer)


def _client_name(context: Context) -> str:
    """It is the client's own word, so it is marked, and cannot pass for one of the user's agents."""
    params = context.session.client_params
    name = (params.client_info.title or params.client_info.name) if params else ""
    plain = " ".join("".join(char if char.isprintable() else " " for char in name[:200]).split())
    return f"{short(plain, 30) or 'client'} (MCP)"


def _result(reply: ToolReply) -> types.CallToolResult:
    text = json.dumps(reply.data, ensure_ascii=False).encode(errors="replace").decode()
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=text)]
    if reply.picture:
        content.append(types.ImageContent(type="image", data=reply.picture, mime_type="image/jpeg"))
    return types.CallToolResult(content=content, is_error=reply.error)
