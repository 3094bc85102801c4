"""The Responses API, the only one on which OpenAI's models both reason and call tools."""

from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from integrations.providers.base import MAX_TOKENS, Answer, Request, Unusable, no_answer
from integrations.providers.openai.server import ModelServer, data_url, function, run_tool, strict_format

if TYPE_CHECKING:
    from openai.types.responses import Response


def complete(server: ModelServer, request: Request[Answer]) -> Answer:
    images = [{"type": "input_image", "image_url": data_url(image), "detail": "auto"} for image in request.images]
    items: list[Any] = [{"role": "user", "content": [*images, {"type": "input_text", "text": request.prompt}]}]
    for rounds_left in range(request.tool_rounds, -1, -1):
        response = _call(server, request, items, may_use_tools=rounds_left > 0)
        if why := _cut_short(response):
            raise no_answer(why)
        if not (calls := [item for item in response.output if item.type == "function_call"]):
            return request.parse(_answer(response))
        if rounds_left:
            # Nothing is stored at OpenAI, so the encrypted reasoning goes back with the calls.
            items += [item.to_dict(exclude_none=True) for item in response.output]
            for call in calls:
                result = run_tool(request, call.name, call.arguments)
                items.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
    raise no_answer("tool_calls")


def _call(server: ModelServer, request: Request[Any], items: list[Any], *, may_use_tools: bool) -> "Response":
    shape: type[BaseModel] = request.answer
    options: dict[str, Any] = {"text": {"format": {"type": "json_schema", **strict_format(shape)}}}
    if request.tools:
        options["tools"] = [{"type": "function", "strict": False, **function(tool)} for tool in request.tools]
        options["tool_choice"] = "auto" if may_use_tools else "none"
    with server.calling(request) as usual:
        response: Response = server.client().responses.create(
            instructions=request.instructions, input=items, max_output_tokens=MAX_TOKENS, store=False, **usual | options
        )
    if getattr(response, "output", None) is None:
        raise Unusable("The server's answer is not a response. Does model.base_url end in /v1?")
    if response.usage:
        server.meter(request, response.usage.input_tokens, response.usage.output_tokens)
    return response


def _cut_short(response: "Response") -> str:
    parts = (part for item in response.output if item.type == "message" for part in item.content)
    if any(part.type == "refusal" for part in parts):
        return "refusal"
    if response.status == "completed":
        return ""
    return (response.incomplete_details and response.incomplete_details.reason) or str(response.status)


def _answer(response: "Response") -> str:
    """The last message: a model may comment on its work in earlier ones."""
    messages = [item for item in response.output if item.type == "message"]
    return "".join(part.text for last in messages[-1:] for part in last.content if part.type == "output_text")
