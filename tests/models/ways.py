"""Every way that a lesson can ask one question."""

import asyncio

import pytest

from tests.models.mock_server import ask, text
from toolcourse.graph.chat import chat_model
from toolcourse.models import connect, connect_async


def sdk(question):
    return text(ask(connect("01"), question))


def sdk_streamed(question):
    chunks = ask(connect("01"), question, stream=True)
    return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)


async def sdk_async(question):
    return text(await ask(connect_async("01"), question))


async def sdk_async_streamed(question):
    chunks = await ask(connect_async("01"), question, stream=True)
    return "".join([chunk.choices[0].delta.content or "" async for chunk in chunks])


def langchain(question):
    return chat_model("01").invoke(question).text


def langchain_streamed(question):
    return "".join(chunk.text for chunk in chat_model("01").stream(question))


async def langchain_async(question):
    return (await chat_model("01").ainvoke(question)).text


async def langchain_async_streamed(question):
    return "".join([chunk.text async for chunk in chat_model("01").astream(question)])


def _blocking(way):
    return pytest.param(lambda question: asyncio.run(way(question)), id=way.__name__)


_ASYNC = (sdk_async, sdk_async_streamed, langchain_async, langchain_async_streamed)
every_way = pytest.mark.parametrize(
    "way", [sdk, sdk_streamed, langchain, langchain_streamed, *map(_blocking, _ASYNC)]
)
