"""OpenAI, and any server with its chat completions API, such as Ollama, llama.cpp or vLLM."""

import json
import threading
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from integrations.db import database
from integrations.errors import MurphError, ServiceError
from integrations.host.config import DEFAULT_MODEL, ModelConfig
from integrations.host.credentials import Credentials
from integrations.plugins import hookimpl
from integrations.providers.base import MAX_TOKENS, Answer, OpenModel, Rejected, Request, Unusable, Usage, failure
from integrations.providers.prices import cost

if TYPE_CHECKING:
    from openai import OpenAI
    from openai.types.chat import ChatCompletion

# What a compatible server may refuse, with the words by which its error names it. Murph then does without.
_OPTIONAL = {
    "max_completion_tokens": ("max_completion_tokens",),
    "tools": ("tools", "tool_choice", "tool choice"),
    "response_format": ("response_format", "json_schema"),
}


class Compatible:
    def __init__(self, config: ModelConfig, credentials: Credentials) -> None:
        if config.name == DEFAULT_MODEL and "name" not in config.model_fields_set:
            raise MurphError("The openai provider needs the model's name. Set model.name in config.yaml.")
        self._config = config
        # A server of one's own needs no key, but the SDK insists on one.
        self._key = credentials.get("OPENAI_API_KEY") or (
            "none" if config.base_url else credentials.need("OPENAI_API_KEY", "The openai provider")
        )
        self._refused: frozenset[str] = frozenset()
        self._opening = threading.Lock()
        self._opened: OpenAI | None = None

    def warm_up(self) -> None:
        self._client()

    def complete(self, request: Request[Answer]) -> Answer:
        # A server may accept `response_format` and ignore it, so the prompt has the schema too.
        turns: list[Any] = [
            {"role": "system", "content": request.instructions_with_schema()},
            {"role": "user", "content": request.prompt},
        ]
        for rounds_left in range(request.tool_rounds, -1, -1):
            choice = self._call(request, turns, may_use_tools=rounds_left > 0).choices[0]
            calls = [call for call in choice.message.tool_calls or () if call.type == "function"]
            if choice.message.refusal or choice.finish_reason not in ("stop", "tool_calls"):
                break
            if not calls:
                return request.parse(choice.message.content or "")
            if not rounds_left:
                break
            turns.append(choice.message.model_dump(include={"role", "content", "tool_calls"}))
            for call in calls:
                result = request.run_tool(call.function.name, _decoded(call.function.arguments))
                turns.append({"role": "tool", "tool_call_id": call.id, "content": result})
        raise Unusable(
            f"The model gave no usable answer ({(choice.message.refusal and 'refusal') or choice.finish_reason})."
        )

    def _call(self, request: Request[Any], turns: list[Any], *, may_use_tools: bool) -> "ChatCompletion":
        while True:
            options = self._options(request, may_use_tools=may_use_tools)
            try:
                completion = self._send(request, turns, options)
            except Rejected as error:
                said = str(error).lower()
                named = [key for key, words in _OPTIONAL.items() if key in options and any(w in said for w in words)]
                if not named:
                    raise
                self._refused |= {named[0]}
                continue
            if not (getattr(completion, "choices", None) and completion.choices[0].message):
                raise Unusable("The server's answer is not a chat completion. Does model.base_url end in /v1?")
            used = (completion.usage.prompt_tokens, completion.usage.completion_tokens) if completion.usage else None
            # The spend cap needs a figure even from a server that reports none.
            used = used or (len(json.dumps(turns)) // 4, len(completion.choices[0].message.content or "") // 4)
            request.meter(Usage(request.purpose, self._config.name, *used, cost(self._config, *used)))
            return completion

    def _options(self, request: Request[Any], *, may_use_tools: bool) -> dict[str, Any]:
        limit = "max_tokens" if "max_completion_tokens" in self._refused else "max_completion_tokens"
        options: dict[str, Any] = {limit: MAX_TOKENS}
        if "response_format" not in self._refused:
            shape: type[BaseModel] = request.answer
            schema = {"name": shape.__name__, "schema": _schema(shape), "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.tools and "tools" not in self._refused:
            functions = [
                {"name": tool.name, "description": tool.description, "parameters": tool.arguments.model_json_schema()}
                for tool in request.tools
            ]
            options["tools"] = [{"type": "function", "function": function} for function in functions]
            options["tool_choice"] = "auto" if may_use_tools else "none"
        return options

    def _send(self, request: Request[Any], turns: list[Any], options: dict[str, Any]) -> "ChatCompletion":
        import openai

        database.release()
        try:
            completion: ChatCompletion = self._client().chat.completions.create(
                model=self._config.name, messages=turns, timeout=request.seconds(self._config.timeout), **options
            )
        except openai.APIStatusError as error:
            raise failure("The model server", error.status_code, error.message, error.response.headers) from error
        except (openai.APIError, ValueError) as error:
            raise ServiceError(f"The model server did not answer: {error}") from error
        return completion

    def _client(self) -> "OpenAI":
        with self._opening:
            if self._opened is None:
                from openai import OpenAI

                self._opened = OpenAI(api_key=self._key, base_url=self._config.base_url, max_retries=0)
            return self._opened


def _decoded(arguments: str) -> object:
    """Arguments that are not JSON stay text, so that the model is told that they are not valid."""
    try:
        return json.loads(arguments)
    except (TypeError, ValueError):
        return arguments


@cache
def _schema(shape: type[BaseModel]) -> object:
    from openai import pydantic_function_tool

    return pydantic_function_tool(shape)["function"]["parameters"]


@hookimpl
def register_providers() -> dict[str, OpenModel]:
    return {"openai": Compatible}
