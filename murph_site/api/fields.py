from datetime import UTC, datetime
from enum import Enum
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, WithJsonSchema

from coverage.models.chat import KEY_LENGTH
from integrations.channels.base import MAX_MESSAGE_CHARACTERS

Key = Annotated[str, StringConstraints(min_length=1, max_length=KEY_LENGTH, pattern=r"^[^\x00]*$")]
Text = Annotated[str, StringConstraints(max_length=MAX_MESSAGE_CHARACTERS)]
Id = Annotated[int, Field(ge=0, lt=2**63)]


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError as error:
        raise ValueError("That time is out of range.") from error


Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


class Body(BaseModel):
    """A request's body. A misspelt field is an error: ignoring `extrenal` would leak."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


def inline(choices: type[Enum]) -> WithJsonSchema:
    """Describes an enum where it is used. The OpenAPI document would confuse it with another of the same name."""
    return WithJsonSchema({"type": "string", "enum": [choice.value for choice in choices]})
