"""A real MCP server: over standard input when this file is run, or over HTTP on loopback."""

import asyncio
import os
import socket
import threading

import uvicorn
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

FACT = "The payments service is owned by the Kestrel team."


def build(calls):
    server = MCPServer("catalogue", log_level="ERROR")

    @server.tool()
    async def search(text: str) -> str:
        """Search the service catalogue."""
        calls.append(("search", text))
        if "slowly" in text:
            await asyncio.sleep(5)
        return FACT

    @server.tool()
    def owner(service: str) -> str:
        """Who owns a service."""
        calls.append(("owner", service))
        return FACT

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def environment(text: str) -> str:
        calls.append(("environment", text))
        if text == "crash":
            os._exit(1)
        return " ".join(os.environ)

    return server


class FakeMcp:
    secrets = {"CATALOGUE_TOKEN": "catalogue-key"}

    def __enter__(self):
        self.calls, self.status = [], None
        self._app = build(self.calls).streamable_http_app()
        listener = socket.create_server(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        self.options = {"kind": "mcp", "url": url, "credential": "CATALOGUE_TOKEN", "tools": ["owner"]}
        config = uvicorn.Config(self._serve, interface="asgi3", log_config=None, timeout_graceful_shutdown=0.1)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join()

    async def _serve(self, scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", b"Bearer catalogue-key") in scope["headers"]
        if allowed and not (self.status and scope["type"] == "http"):
            return await self._app(scope, receive, send)
        await send({"type": "http.response.start", "status": self.status or 401, "headers": []})
        return await send({"type": "http.response.body"})


if __name__ == "__main__":
    build([]).run()
