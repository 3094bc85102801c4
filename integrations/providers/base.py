from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from integrations.errors import ServiceError
from integrations.host.config import ModelConfig
from integrations.host.credentials import Credentials

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Usage:
    purpose: str
    model: str
    input_tokens: int
    output_tokens: int
    cost: float | None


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

    def run_tool(self, name: str, arguments: object) -> str:
        tool = next((tool for tool in self.tools if tool.name == name), None)
        if tool is None:
            return f"There is no tool named {name}."
        try:
            return tool.call(tool.arguments.model_validate(arguments))
        except ValidationError as error:
            return f"Those arguments are not valid: {error}"

    def parse(self, text: str) -> Answer:
        try:
            return self.answer.model_validate_json(text)
        except ValidationError as error:
            raise Unusable("The model's answer did not have the shape that was asked for.") from error


class Unusable(ServiceError):
    """The model refused, was cut short or ignored the schema."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retry=False)


class Model(Protocol):
    def warm_up(self) -> None:
        """Load the SDK ahead of the first question. It makes no network call."""

    def complete(self, request: Request[Answer]) -> Answer:
        """Raises `ServiceError` for anything but a whole, valid answer."""


# Returns None for a provider that has no language model. It makes no network call.
OpenModel = Callable[[ModelConfig, Credentials], Model | None]
