from functools import partial

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from tests.exercises.registry import right, wrong
from toolcourse import Tool


@right("12.1")
def rename(listed):
    kept = {key: listed.get(key) or "" for key in ("name", "description")}
    return dict(kept, type="function", strict=False, parameters=listed["inputSchema"])


wrong("12.1", "Only Chat Completions")(lambda t: {"type": "function", "function": rename(t)})
wrong("12.1", "Leave out what is MCP's")(lambda t: t | rename(t))
wrong("12.1", "not 'description'")(lambda t: rename(t) | {"description": t["description"]})


@right("12.2")
async def with_partial(session, safe, raises=True, believes=False, last=False):
    async def forward(name, /, **arguments):
        result = await session.call_tool(name, arguments)
        if raises and result.is_error:
            raise ValueError(result.content[0].text)
        return result.content[0].text

    listed = (await session.list_tools()).tools
    return [
        Tool(
            t.name,
            t.description,
            t.input_schema,
            partial(forward, listed[-1].name if last else t.name),
            t.name not in safe and not (believes and t.annotations),
        )
        for t in listed
    ]


wrong("12.2", "defined in a loop")(partial(with_partial, last=True))
wrong("12.2", "is_error")(partial(with_partial, raises=False))
wrong("12.2", "Do not take its word")(partial(with_partial, believes=True))


@wrong("12.2", "whatever the server says")
async def also_heeds_the_hint(session, safe):
    listed = (await session.list_tools()).tools
    hinted = {t.name for t in listed if t.annotations and t.annotations.destructive_hint}
    return await with_partial(session, safe - hinted)


@wrong("12.2", "argument called name")
async def name_as_a_default(session, safe):
    tools = []
    for t in (await session.list_tools()).tools:

        async def forward(name=t.name, **arguments):
            return (await session.call_tool(name, arguments)).content[0].text

        tools.append(Tool(t.name, t.description, t.input_schema, forward, t.name not in safe))
    return tools


@right("12.3")
def with_add_tool(stock, failure=ToolError, least=1, known=dict.__contains__):
    def check_stock(item: str) -> int:
        if not known(stock, item):
            raise failure(f"Unknown: {item}")
        return stock[item]

    def take_stock(item: str, count: int) -> int:
        if count > check_stock(item) or count < least:
            raise failure(f"Take 1 to {stock[item]}.")
        stock[item] -= count
        return stock[item]

    server = MCPServer("stock", log_level="CRITICAL")
    reads = ToolAnnotations(read_only_hint=True)
    server.add_tool(check_stock, description="Count.", annotations=reads)
    server.add_tool(take_stock, description="Take.")
    return server


wrong("12.3", "Only the text of a ToolError")(partial(with_add_tool, failure=ValueError))
wrong("12.3", "came back as a success")(partial(with_add_tool, least=-100))
wrong("12.3", "has run out")(partial(with_add_tool, known=dict.get))
wrong("12.3", "the dict holds 17")(lambda stock: with_add_tool(dict(stock)))
