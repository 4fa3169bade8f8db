"""The loop's rules as a LangGraph agent, for a stock ChatOpenAI."""

from toolcourse.graph.agent import AgentStopped, build_agent
from toolcourse.graph.chat import chat_model

__all__ = ["AgentStopped", "build_agent", "chat_model"]
