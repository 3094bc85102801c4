from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic.json_schema import SkipJsonSchema

from coverage.models import ActionKind


class Claim(BaseModel):
    text: str = Field(description="One fact that the reply states.")
    quote: str = Field(description="The words of the evidence that support it, copied exactly.")


class Reading(BaseModel):
    """What the question is about."""

    topics: list[str] = Field(description="The listed topics that the question is plainly on.")
    possible_topics: list[str] = Field(description="Those that it may be on, or that only your text touches.")
    about_now: bool = Field(description="It asks for a state of things that a document cannot be trusted to have.")


class Draft(BaseModel):
    # A model must give its reading. One that leaves it out all the same falls back on phrases, as no model does.
    model_config = ConfigDict(json_schema_extra=lambda schema: schema["required"].append("reading"))

    action: ActionKind
    claims: list[Claim]
    text: str = Field(description="What to post, in Markdown. When abstaining, why.")
    confidence: float = Field(description="From 0 to 1: how likely this is the right and whole answer.")
    redirect_to: str | None = Field(default=None, description="For `redirect`: the person or channel, as named.")
    remind_when: str | None = Field(default=None, description="For `remind`: the time, such as 'tomorrow 9am'.")
    reading: Reading | SkipJsonSchema[None] = None

    @field_validator("confidence")
    @classmethod
    def _as_fraction(cls, given: float) -> float:
        """No schema holds a model to the range, and 40 for "40%" would clear any floor."""
        fraction = given / 100 if given > 1 else given
        return fraction if 0 <= fraction <= 1 else 0

    @classmethod
    def abstain(cls, why: str) -> "Draft":
        return cls(action=ActionKind.ABSTAIN, claims=[], text=why, confidence=0)
