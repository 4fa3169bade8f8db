"""Ask through a ChatOpenAI's connection and settings, but read the reply with the loop's rules.

By the time ChatOpenAI has made an AIMessage, it has closed cut JSON and dropped fields. This is a
chat model itself so that LangGraph's message stream, callbacks and tracing all still work.
"""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import Field

from toolcourse.graph.messages import to_ai_message
from toolcourse.loop.agent import Turn
from toolcourse.loop.arguments import Json
from toolcourse.loop.transport import ask, ask_async


class CarefulModel(BaseChatModel):
    """Makes the next request of `turn`."""

    llm: BaseChatOpenAI = Field(exclude=True, repr=False)
    turn: Any = Field(exclude=True, repr=False)
    message_id: str = Field(default_factory=lambda: str(uuid4()))

    @classmethod
    def next_of(cls, llm: BaseChatOpenAI, turn: Turn) -> "CarefulModel":
        # No cache: an answer from one would never pass through the turn.
        shared = {
            key: getattr(llm, key) for key in ("callbacks", "tags", "metadata", "rate_limiter")
        }
        return cls(llm=llm, turn=turn, cache=False, **shared)

    @property
    def _llm_type(self) -> str:
        return self.llm._llm_type

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **_: Any
    ) -> ChatResult:
        request, emit = self._request(run_manager), self._emitter(run_manager)
        reply = self.turn.read(ask(self.llm.root_client, request, emit))
        message = to_ai_message(reply, self.message_id)
        if request.get("stream"):
            emit("", **_ending(message))
        return ChatResult(generations=[ChatGeneration(message=message)])

    async def _agenerate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **_: Any
    ) -> ChatResult:
        request, emit = self._request(run_manager), self._emitter(run_manager)
        reply = self.turn.read(await ask_async(self.llm.root_async_client, request, emit))
        message = to_ai_message(reply, self.message_id)
        if request.get("stream"):
            await emit("", **_ending(message))
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _request(self, run_manager: Any) -> Json:
        request: Json = self.turn.request()
        if self.llm._should_stream(
            async_api=False, run_manager=run_manager, tools=request["tools"]
        ):
            request["stream"] = True
            if self.llm.stream_usage:
                request.setdefault("stream_options", {"include_usage": True})
        return request

    def _emitter(self, run_manager: Any) -> Callable[..., Any]:
        def emit(text: str, **fields: Any) -> Any:
            chunk = ChatGenerationChunk(
                message=AIMessageChunk(content=text, id=self.message_id, **fields)
            )
            return run_manager.on_llm_new_token(text, chunk=chunk)

        return emit


def _ending(message: AIMessage) -> Json:
    """Calls are streamed only once they are whole, so that no listener sees half a refund."""
    fields = ("tool_calls", "response_metadata", "usage_metadata")
    return {field: getattr(message, field) for field in fields} | {"chunk_position": "last"}
