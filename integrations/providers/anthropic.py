import threading
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from integrations import database
from integrations.errors import ServiceError
from integrations.host.config import ModelConfig, Prices
from integrations.host.credentials import Credentials
from integrations.plugins import hookimpl
from integrations.providers.base import Answer, OpenModel, Request, Unusable, Usage

if TYPE_CHECKING:
    from anthropic import Anthropic
    from anthropic.types import Message

# Thinking counts against this too.
MAX_TOKENS = 8000
LIST_PRICES = {"claude-sonnet-5-6": Prices(input=2, output=10)}
CACHE_WRITE_FACTOR, CACHE_READ_FACTOR = 1.25, 0.1


class Claude:
    def __init__(self, config: ModelConfig, credentials: Credentials) -> None:
        self._config = config
        self._key = credentials.need("ANTHROPIC_API_KEY", "The anthropic provider")
        self._opening = threading.Lock()
        self._opened: Anthropic | None = None

    def warm_up(self) -> None:
        self._client()

    def complete(self, request: Request[Answer]) -> Answer:
        turns: list[Any] = [{"role": "user", "content": request.prompt}]
        for rounds_left in range(request.tool_rounds, -1, -1):
            message = self._call(request, turns, may_use_tools=rounds_left > 0)
            if message.stop_reason == "end_turn":
                return request.parse("".join(block.text for block in message.content if block.type == "text"))
            if message.stop_reason != "tool_use" or not rounds_left:
                break
            results = [
                {"type": "tool_result", "tool_use_id": block.id, "content": request.run_tool(block.name, block.input)}
                for block in message.content
                if block.type == "tool_use"
            ]
            # Earlier turns go back unchanged, thinking included.
            turns += [{"role": "assistant", "content": message.content}, {"role": "user", "content": results}]
        raise Unusable(f"The model gave no usable answer ({message.stop_reason}).")

    def _call(self, request: Request[Any], turns: list[Any], *, may_use_tools: bool) -> "Message":
        import anthropic

        shape: type[BaseModel] = request.answer
        tools: dict[str, Any] = {}
        if request.tools:
            tools["tool_choice"] = {"type": "auto" if may_use_tools else "none"}
            tools["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": _schema(tool.arguments)}
                for tool in request.tools
            ]
        database.release()
        try:
            message: Message = self._client().messages.create(
                model=self._config.name,
                max_tokens=MAX_TOKENS,
                system=[{"type": "text", "text": request.instructions, "cache_control": {"type": "ephemeral"}}],
                messages=turns,
                output_config={"format": {"type": "json_schema", "schema": _schema(shape)}},
                timeout=min(request.timeout or self._config.timeout, self._config.timeout),
                **tools,
            )
        except anthropic.APIStatusError as error:
            retry = error.status_code in (408, 409, 429) or error.status_code >= 500
            raise ServiceError(f"Anthropic answered {error.status_code}: {error.message}", retry=retry) from error
        except anthropic.APIError as error:
            raise ServiceError(f"Anthropic did not answer: {error.message}") from error
        request.meter(self._usage(request.purpose, message))
        return message

    def _usage(self, purpose: str, message: "Message") -> Usage:
        used = message.usage
        written, read = used.cache_creation_input_tokens or 0, used.cache_read_input_tokens or 0
        cost = None
        if prices := self._config.prices or LIST_PRICES.get(self._config.name):
            billed = used.input_tokens + written * CACHE_WRITE_FACTOR + read * CACHE_READ_FACTOR
            cost = (billed * prices.input + used.output_tokens * prices.output) / 1_000_000
        return Usage(purpose, self._config.name, used.input_tokens + written + read, used.output_tokens, cost)

    def _client(self) -> "Anthropic":
        with self._opening:
            if self._opened is None:
                from anthropic import Anthropic

                # Retries belong to the job, which holds no thread while it waits.
                self._opened = Anthropic(
                    api_key=self._key, base_url=self._config.base_url, max_retries=0, open_telemetry=False
                )
            return self._opened


@cache
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    from anthropic import transform_schema

    return transform_schema(shape)


@hookimpl
def register_providers() -> dict[str, OpenModel]:
    return {"anthropic": Claude}
