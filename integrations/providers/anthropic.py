from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from integrations.db import database
from integrations.errors import ServiceError
from integrations.host.config import ModelConfig
from integrations.host.credentials import Credentials
from integrations.http import EVENT_HOOKS, LazyClient
from integrations.plugins import hookimpl
from integrations.providers.base import MAX_TOKENS, Answer, OpenModel, Request, Usage, failure, no_answer, schema_of
from integrations.providers.dropped import Dropped
from integrations.providers.prices import cost

if TYPE_CHECKING:
    from anthropic import Anthropic, AnthropicBedrock
    from anthropic.types import Message

CACHE_WRITE_FACTOR, CACHE_READ_FACTOR = 1.25, 0.1
SCHEMA = "output_config"


class Claude:
    service = "Anthropic"

    def __init__(self, config: ModelConfig, access: dict[str, str]) -> None:
        self._config = config
        self.sees_images = config.vision is not False
        self._dropped = Dropped(config.name)
        # Retries belong to the job, which holds no thread while it waits.
        options = {"base_url": config.base_url, "max_retries": 0, "open_telemetry": False}
        self._client = LazyClient(lambda: self._open(**options, **access))

    def warm_up(self) -> None:
        self._client()

    def complete(self, request: Request[Answer]) -> Answer:
        turns: list[Any] = [{"role": "user", "content": _content(request)}]
        for rounds_left in range(request.tool_rounds, -1, -1):
            message = self._call(request, turns, **_tools(request, allowed=rounds_left > 0))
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
        category = message.stop_details.category if message.stop_details else None
        raise no_answer(f"{message.stop_reason}: {category}" if category else str(message.stop_reason))

    def _call(self, request: Request[Any], turns: list[Any], **options: Any) -> "Message":
        import anthropic

        if SCHEMA in self._dropped:
            instructions = request.instructions_with_schema()
        else:
            instructions = request.instructions
            shape: type[BaseModel] = request.answer
            options[SCHEMA] = {"format": {"type": "json_schema", "schema": _schema(shape)}}
        database.release()
        try:
            message: Message = self._client().messages.create(
                model=self._config.name,
                max_tokens=MAX_TOKENS,
                system=[{"type": "text", "text": instructions, "cache_control": {"type": "ephemeral"}}],
                messages=turns,
                timeout=request.seconds(self._config.timeout),
                **options,
            )
        except anthropic.APIStatusError as error:
            raise failure(self.service, error.status_code, error.message, error.response.headers) from error
        except anthropic.APIError as error:
            raise ServiceError(f"{self.service} did not answer: {error.message}") from error
        request.meter(self._usage(request.purpose, message))
        return message

    def _usage(self, purpose: str, message: "Message") -> Usage:
        used = message.usage
        written, read = used.cache_creation_input_tokens or 0, used.cache_read_input_tokens or 0
        billed = used.input_tokens + written * CACHE_WRITE_FACTOR + read * CACHE_READ_FACTOR
        dollars = cost(self._config, billed, used.output_tokens)
        prompt_tokens = used.input_tokens + written + read
        return Usage(purpose, self._config.name, prompt_tokens, used.output_tokens, dollars, self._dropped.options)

    def _open(self, **options: Any) -> "Anthropic | AnthropicBedrock":
        from anthropic import Anthropic, DefaultHttpxClient

        return Anthropic(**options, http_client=DefaultHttpxClient(event_hooks=EVENT_HOOKS))


def _content(request: Request[Any]) -> object:
    images = [
        {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}}
        for image in request.images
    ]
    return [*images, {"type": "text", "text": request.prompt}] if images else request.prompt


def _tools(request: Request[Any], *, allowed: bool) -> dict[str, Any]:
    """The options that offer the request's tools. None is ever forced: the newest models refuse that."""
    tools = [
        {"name": tool.name, "description": tool.description, "input_schema": _schema(tool.arguments)}
        for tool in request.tools
    ]
    return {"tools": tools, "tool_choice": {"type": "auto" if allowed else "none"}} if tools else {}


@cache
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    from anthropic import transform_schema

    return transform_schema(schema_of(shape))


def _connect(config: ModelConfig, credentials: Credentials) -> Claude:
    return Claude(config, {"api_key": credentials.need("ANTHROPIC_API_KEY", "The anthropic provider")})


@hookimpl
def register_providers() -> dict[str, OpenModel]:
    return {"anthropic": _connect}
