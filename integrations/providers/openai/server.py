"""What both of OpenAI's APIs share: the client, its errors, the meter, and schemas."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from integrations.db import database
from integrations.errors import MurphError, ServiceError
from integrations.host.config import DEFAULT_MODEL, ModelConfig
from integrations.host.credentials import Credentials
from integrations.http import EVENT_HOOKS, LazyClient
from integrations.providers.base import Image, Request, Tool, Usage, failure, schema_of
from integrations.providers.dropped import Dropped
from integrations.providers.prices import cost

if TYPE_CHECKING:
    from openai import OpenAI


class ModelServer:
    def __init__(self, config: ModelConfig, credentials: Credentials) -> None:
        if config.name == DEFAULT_MODEL and "name" not in config.model_fields_set:
            raise MurphError("The openai provider needs the model's name. Set model.name in config.yaml.")
        self._config = config
        # A server of one's own needs no key, but the SDK insists on one.
        key = credentials.get("OPENAI_API_KEY") or (
            "none" if config.base_url else credentials.need("OPENAI_API_KEY", "The openai provider")
        )
        self.client = LazyClient(lambda: _open(key, config.base_url))
        self.dropped = Dropped(config.name)

    @contextmanager
    def calling(self, request: Request[Any]) -> Iterator[dict[str, Any]]:
        """Gives the options that every call has, and turns the SDK's errors into Murph's."""
        import openai

        database.release()
        try:
            yield {"model": self._config.name, "timeout": request.seconds(self._config.timeout)}
        except openai.APIStatusError as error:
            raise failure("The model server", error.status_code, error.message, error.response.headers) from error
        except (openai.APIError, ValueError) as error:
            raise ServiceError(f"The model server did not answer: {error}") from error

    def meter(self, request: Request[Any], read: int, written: int) -> None:
        dollars = cost(self._config, read, written)
        request.meter(Usage(request.purpose, self._config.name, read, written, dollars, self.dropped.options))


def function(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "parameters": schema_of(tool.arguments)}


def run_tool(request: Request[Any], name: str, arguments: str) -> str:
    """Arguments that are not JSON stay text, so that the model is told that they are not valid."""
    try:
        decoded = json.loads(arguments)
    except (TypeError, ValueError):
        decoded = arguments
    return request.run_tool(name, decoded)


def data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{image.base64}"


@cache
def strict_format(shape: type[BaseModel]) -> dict[str, Any]:
    from openai import pydantic_function_tool

    schema = pydantic_function_tool(shape)["function"]["parameters"]
    return {"name": shape.__name__, "schema": _without_defaults(schema), "strict": True}


def _without_defaults(schema: Any) -> Any:
    """Strict mode refuses the keyword `default`. A field may still have that name."""
    if isinstance(schema, list):
        return [_without_defaults(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        keyword: {name: _without_defaults(each) for name, each in value.items()}
        if keyword in ("properties", "$defs")
        else _without_defaults(value)
        for keyword, value in schema.items()
        if keyword != "default"
    }


def _open(key: str, base_url: str | None) -> "OpenAI":
    from openai import DefaultHttpxClient, OpenAI

    client = DefaultHttpxClient(event_hooks=EVENT_HOOKS)
    return OpenAI(api_key=key, base_url=base_url, max_retries=0, http_client=client)
