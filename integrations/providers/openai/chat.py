"""Chat completions, as compatible servers really serve them: each refuses or ignores something else."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from integrations.providers.base import MAX_TOKENS, Answer, Rejected, Request, Unusable, no_answer
from integrations.providers.openai.server import ModelServer, data_url, function, run_tool, strict_format

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletion, ChatCompletionMessage

USE_RESPONSES = "/v1/responses"
# What a server may refuse, with the words by which its error names it. Murph then does without.
_OPTIONAL = {
    "max_tokens": ("max_tokens",),
    "max_completion_tokens": ("max_completion_tokens",),
    "tools": ("tools", "tool_choice", "tool choice"),
    "response_format": ("response_format", "json_schema"),
}
# A server that cuts a prompt still reads this much of it. A smaller count says only that it counts badly.
_LEAST_READ = 1024


def complete(server: ModelServer, request: Request[Answer]) -> Answer:
    """Tools and the schema never go together, since Ollama and llama.cpp call no tool under a schema."""
    # A server may accept `response_format` and ignore it, so the prompt has the schema too.
    turns: list[Any] = [
        {"role": "system", "content": request.instructions_with_schema()},
        {"role": "user", "content": _content(request)},
    ]
    for _ in range(request.tool_rounds if request.tools else 0):
        message = _call(server, request, turns, with_tools=True)
        if not (calls := [call for call in message.tool_calls or () if call.type == "function"]):
            with suppress(Unusable):
                return request.parse(message.content or "")
            break
        turns.append(message.model_dump(include={"role", "content", "tool_calls"}))
        for call in calls:
            result = run_tool(request, call.function.name, call.function.arguments)
            turns.append({"role": "tool", "tool_call_id": call.id, "content": result})
    # Ollama ignores `tool_choice`, so the last call offers no tools at all.
    return request.parse(_call(server, request, turns, with_tools=False).content or "")


def _content(request: Request[Any]) -> object:
    images = [{"type": "image_url", "image_url": {"url": data_url(image)}} for image in request.images]
    return [*images, {"type": "text", "text": request.prompt}] if images else request.prompt


def _call(server: ModelServer, request: Request[Any], turns: list[Any], *, with_tools: bool) -> "ChatCompletionMessage":
    completion = _send(server, request, turns, with_tools=with_tools)
    if not (getattr(completion, "choices", None) and (choice := completion.choices[0]).message):
        raise Unusable("The server's answer is not a chat completion. Does model.base_url end in /v1?")
    text = " ".join([turns[0]["content"], request.prompt, *(turn["content"] or "" for turn in turns[2:])])
    if used := completion.usage:
        server.meter(request, used.prompt_tokens, used.completion_tokens)
        _check_whole(text, used.prompt_tokens)
    else:
        # The spend cap needs a figure even from a server that reports none.
        offered = [function(tool) for tool in request.tools] if with_tools else []
        server.meter(request, len(json.dumps([text, *offered])) // 4, len(choice.message.content or "") // 4)
    if choice.message.refusal or choice.finish_reason not in ("stop", "tool_calls"):
        raise no_answer("refusal" if choice.message.refusal else choice.finish_reason)
    return choice.message


def _check_whole(text: str, tokens_read: int) -> None:
    """Ollama cuts a prompt that is too long without a word. Each word is at least one token, so the count tells."""
    if _LEAST_READ <= tokens_read < (words := len(text.split())):
        raise Unusable(
            f"The server cut the prompt: it read {tokens_read:,} tokens of {words:,} words. "
            "Give the model a context of 16,000 tokens; for Ollama, set OLLAMA_CONTEXT_LENGTH=16384."
        )


def _send(server: ModelServer, request: Request[Any], turns: list[Any], *, with_tools: bool) -> "ChatCompletion":
    while True:
        options = _options(server, request, with_tools=with_tools)
        try:
            with server.calling(request) as usual:
                completion: ChatCompletion = server.client().chat.completions.create(messages=turns, **usual | options)
            return completion
        except Rejected as error:
            said = str(error).lower()
            named = [key for key, words in _OPTIONAL.items() if key in options and any(w in said for w in words)]
            if not named or USE_RESPONSES in said:
                raise
            server.dropped.add(named[0], error)


def _options(server: ModelServer, request: Request[Any], *, with_tools: bool) -> dict[str, Any]:
    # Ollama ignores the newer name, and OpenAI's reasoning models refuse the older one.
    limits = [name for name in ("max_tokens", "max_completion_tokens") if name not in server.dropped]
    options: dict[str, Any] = dict.fromkeys(limits[:1], MAX_TOKENS)
    if with_tools and "tools" not in server.dropped:
        options["tools"] = [{"type": "function", "function": function(tool)} for tool in request.tools]
    elif "response_format" not in server.dropped:
        shape: type[BaseModel] = request.answer
        options["response_format"] = {"type": "json_schema", "json_schema": strict_format(shape)}
    return options
