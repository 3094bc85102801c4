from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from coverage.models.chat import KEY_LENGTH
from integrations.channels.base import MAX_MESSAGE_CHARACTERS

Key = Annotated[str, StringConstraints(min_length=1, max_length=KEY_LENGTH, pattern=r"^[^\x00]*$")]
Text = Annotated[str, StringConstraints(max_length=MAX_MESSAGE_CHARACTERS)]


class Body(BaseModel):
    """A misspelt field is an error: ignoring `extrenal` would leak."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
