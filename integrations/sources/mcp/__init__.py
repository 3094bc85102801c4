"""Any MCP server, through the tools that the operator lists. A server's own read-only hints are only its claim."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, Field, HttpUrl, model_validator

from integrations.deadlines import PageLimit
from integrations.documents.evidence import quote_documents
from integrations.errors import MurphError, ServiceError
from integrations.host import home
from integrations.host.credentials import Credentials
from integrations.host.files import Strict, suggest
from integrations.http import Json, tls
from integrations.plugins import hookimpl
from integrations.sources.base import Document, Evidence, Place, ReadTool, SecretName, SourceKind, SourceOptions
from integrations.sources.mcp.session import McpSession
from integrations.text.secrets import mask

if TYPE_CHECKING:
    from httpx2 import Response
    from mcp import Client
    from mcp.types import CallToolResult, Tool

TOOL_LIST_SECONDS = 300
RESULT_CHARACTERS = 200_000
DESCRIPTION_CHARACTERS = 1000


class SearchTool(Strict):
    tool: str
    argument: str = "query"


class McpOptions(SourceOptions):
    url: HttpUrl | None = None
    credential: SecretName | None = None
    command: str | None = None
    args: list[str] = []
    env: list[SecretName] = []
    tools: list[str] = []
    search: SearchTool | None = None
    trusted: bool = False

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if bool(self.url) == bool(self.command):
            raise ValueError("give either a 'url' or a 'command'")
        if not (self.tools or self.search):
            raise ValueError("list the read-only 'tools' that Murph may call, or name its 'search' tool")
        return self


class Call(BaseModel):
    # A server's schema may use keywords that a model provider refuses, so it travels in the description.
    arguments: str = Field(description="A JSON object that fits the schema in the tool's description.")


class McpServer:
    def __init__(self, name: str, options: McpOptions, credentials: Credentials) -> None:
        self._name, self._options = name, options
        self._secret = partial(credentials.need, purpose=f"The source {name}")
        self._session = McpSession(self._connect)
        self._listed: tuple[float, dict[str, Tool]] = 0, {}

    def check(self) -> str:
        self._listed = 0, {}
        options, offered = self._options, self._offered()
        wanted = dict.fromkeys([*options.tools, *([options.search.tool] if options.search else [])])
        for name in wanted:
            if name not in offered:
                raise MurphError(f"The MCP server has no tool '{name}'. {suggest(name, list(offered))}")
        return f"May call {', '.join(wanted)}"

    def tools(self) -> dict[str, ReadTool]:
        options = self._options
        offered = self._offered() if options.tools else {}
        tool = partial(ReadTool, public=options.public, trusted=options.trusted, timeout=options.timeout)
        return {
            name: tool(_describe(offered[name]), Call, partial(self._call_for_model, name))
            for name in options.tools
            if name in offered
        }

    def search(self, query: str, place: Place) -> list[Evidence]:
        if not (search := self._options.search):
            return []
        documents = self._call(search.tool, {search.argument: query})
        options = self._options
        return quote_documents(self._name, documents, query, public=options.public, live=True, trusted=options.trusted)

    def close(self) -> None:
        self._session.close()

    def _call_for_model(self, tool: str, call: Call, place: Place) -> list[Document]:
        try:
            arguments = dict(**json.loads(call.arguments or "{}"))
        except (ValueError, TypeError) as error:
            raise MurphError("The arguments must be a JSON object.") from error
        return self._call(tool, arguments)

    def _call(self, tool: str, arguments: Json) -> list[Document]:
        masked = {name: mask(value) if isinstance(value, str) else value for name, value in arguments.items()}
        result = self._session.ask(lambda client: client.call_tool(tool, masked), self._options.timeout)
        texts = [text[:RESULT_CHARACTERS] for text in _texts(result)]
        if result.is_error:
            raise ServiceError(f"The tool {tool} failed: {' '.join(texts)[:300]}", retry=False)
        return [Document(tool, "", f"{self._name}: {tool}", text) for text in texts]

    def _offered(self) -> dict[str, "Tool"]:
        if time.time() - self._listed[0] > TOOL_LIST_SECONDS:
            self._listed = time.time(), self._session.ask(_list_tools, self._options.timeout)
        return self._listed[1]

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator["Client"]:
        import httpx2
        from mcp import Client, StdioServerParameters
        from mcp.client.streamable_http import streamable_http_client

        options = self._options
        async with AsyncExitStack() as stack:
            if options.command:
                # The child gets only these secrets, and none of Murph's own.
                env = {name: self._secret(name) for name in options.env}
                target: Any = StdioServerParameters(
                    command=options.command, args=options.args, env=env, cwd=home.folder()
                )
            else:
                headers = {"Authorization": f"Bearer {self._secret(options.credential)}"} if options.credential else {}
                http = httpx2.AsyncClient(
                    headers=headers, verify=tls(), timeout=options.timeout, event_hooks={"response": [_stop_if_refused]}
                )
                target = streamable_http_client(str(options.url), http_client=await stack.enter_async_context(http))
            yield await stack.enter_async_context(Client(target))


async def _stop_if_refused(response: "Response") -> None:
    """The SDK's own error leaves out the status."""
    if response.status_code == 401:
        raise ServiceError("The MCP server refused the key. It may have been revoked: replace it.", retry=False)
    if response.status_code == 429:
        raise ServiceError("The MCP server's rate limit was reached.")


async def _list_tools(client: "Client") -> dict[str, "Tool"]:
    tools: dict[str, Tool] = {}
    cursor, paging = None, PageLimit("The MCP server")
    while True:
        page = await client.list_tools(cursor=cursor, cache_mode="refresh")
        tools |= {tool.name: tool for tool in page.tools}
        if not (cursor := page.next_cursor):
            return tools
        paging.turn(cursor)


def _describe(tool: "Tool") -> str:
    return f"{(tool.description or tool.name)[:DESCRIPTION_CHARACTERS]}\nSchema: {json.dumps(tool.input_schema)}"


def _texts(result: "CallToolResult") -> list[str]:
    blocks = [getattr(block, "resource", block) for block in result.content]
    texts = [text for block in blocks if (text := getattr(block, "text", ""))]
    if not texts and result.structured_content:
        return [json.dumps(result.structured_content, ensure_ascii=False, indent=1)]
    return texts


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"mcp": SourceKind(McpOptions, McpServer, live=True)}
