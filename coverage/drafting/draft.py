from pydantic import BaseModel, Field

from coverage.models import ActionKind


class Claim(BaseModel):
    text: str = Field(description="One fact that the reply states.")
    quote: str = Field(description="The words of the evidence that support it, copied exactly.")


class Draft(BaseModel):
    action: ActionKind
    claims: list[Claim]
    text: str = Field(description="What to post, in Markdown. When abstaining, why.")
    confidence: float = Field(description="From 0 to 1: how likely this is the right and whole answer.")
    redirect_to: str | None = Field(default=None, description="For `redirect`: the person or channel, as named.")
    remind_when: str | None = Field(default=None, description="For `remind`: the time, such as 'tomorrow 9am'.")

    @classmethod
    def abstain(cls, why: str) -> "Draft":
        return cls(action=ActionKind.ABSTAIN, claims=[], text=why, confidence=0)
