import json
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from integrations.errors import ServiceError
from integrations.host.config import ModelConfig
from integrations.host.credentials import Credentials

Answer = TypeVar("Answer", bound=BaseModel)

# Thinking counts against this too.
MAX_TOKENS = 8000
# However long a server asks for, a run must end within two minutes.
MAX_WAIT_SECONDS = 15


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    """Without the titles that only repeat each field's name, since every call pays for them."""
    return shape.model_json_schema(schema_generator=_Untitled)


@dataclass(frozen=True)
class Usage:
    purpose: str
    model: str
    input_tokens: int
    output_tokens: int
    cost: float | None
    # The options that the server refused, and that the call went without.
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Image:
    # image/png, image/jpeg, image/gif or image/webp.
    media_type: str
    data: bytes

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()


@dataclass(frozen=True)
class Tool:
    """A read that the model may ask for."""

    name: str
    description: str
    arguments: type[BaseModel]
    call: Callable[[Any], str]


@dataclass(frozen=True)
class Request(Generic[Answer]):
    purpose: str
    # The same from call to call, so that the provider can cache it.
    instructions: str
    prompt: str
    answer: type[Answer]
    # Told of every call, also of one whose answer is unusable.
    meter: Callable[[Usage], object]
    tools: Sequence[Tool] = ()
    tool_rounds: int = 2
    # Seconds for one call, where the purpose allows less than the configured time-out.
    timeout: float | None = None
    # Part of the prompt, for a model that `sees_images`.
    images: Sequence[Image] = ()

    def seconds(self, configured: float) -> float:
        return min(self.timeout or configured, configured)

    def instructions_with_schema(self) -> str:
        """The instructions for a model that is not held to the schema by its server."""
        schema = json.dumps(schema_of(self.answer))
        return f"{self.instructions}\n\nAnswer with one JSON object of this schema, and nothing else:\n{schema}"

    def run_tool(self, name: str, arguments: object) -> str:
        tool = next((tool for tool in self.tools if tool.name == name), None)
        if tool is None:
            return f"There is no tool named {name}."
        try:
            return tool.call(tool.arguments.model_validate(arguments))
        except ValidationError as error:
            return f"Those arguments are not valid: {error}"

    def parse(self, text: str) -> Answer:
        """A model that was only asked for JSON may think aloud first, or put it in a code block."""
        if text.lstrip().startswith("<think>"):
            text = text.partition("</think>")[2]
        try:
            return self.answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError as error:
            raise Unusable("The model's answer did not have the shape that was asked for.") from error


class Unusable(ServiceError):
    """The model refused, was cut short or ignored the schema."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retry=False)


class Rejected(ServiceError):
    """The server does not accept the request as it was made."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retry=False)


def no_answer(why: str) -> Unusable:
    return Unusable(f"The model gave no usable answer ({why}).")


def failure(service: str, status: int, message: str, headers: Mapping[str, str]) -> ServiceError:
    text = f"{service} answered {status}: {message}"
    # llama.cpp answers 500 to an option that it was not started with.
    if status in (400, 422) or "--jinja" in message:
        return Rejected(text)
    # These arrive as 429s, but waiting does not help.
    out_of_money = "enforced_spend_limit_reached" in message or "insufficient_quota" in message
    wait = headers.get("retry-after", "")
    retry = (status in (408, 409, 424, 429) or status >= 500) and not out_of_money
    return ServiceError(text, retry=retry, wait=min(int(wait), MAX_WAIT_SECONDS) if wait.isdecimal() else None)


class Model(Protocol):
    def warm_up(self) -> None:
        """Load the SDK ahead of the first question. It makes no network call."""

    def complete(self, request: Request[Answer]) -> Answer:
        """Ask the model. Raises `ServiceError` for anything but a whole, valid answer."""


def sees_images(model: Model) -> bool:
    """A model says so with an attribute of that name. One that says nothing does not."""
    return getattr(model, "sees_images", False) is True


# Returns None for a provider that has no language model. It makes no network call.
OpenModel = Callable[[ModelConfig, Credentials], Model | None]
