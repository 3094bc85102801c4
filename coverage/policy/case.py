"""All that the gates read. It is stored on the run, so a decision can be made again."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict

from coverage.models import ActionKind


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Safety(Frozen):
    """What screening asks of the loop. Each of the reasons is empty unless it applies."""

    verdict: str = ""
    block: str = ""
    decline: str = ""
    hold: str = ""
    # For the draft's context.
    alert: str = ""
    # The words of a redirect to a person, which takes the draft's place.
    redirect: str = ""
    # For the asker, privately where the platform allows.
    notice: str = ""
    # The message speaks of self-harm.
    at_risk: bool = False

    @property
    def stops_drafting(self) -> bool:
        return bool(self.block or self.decline)


class SecondLook(Frozen):
    topics: tuple[str, ...] = ()
    intents: tuple[str, ...] = ()
    objection: str = ""


class Case(Frozen):
    question: str
    # The writer of the earlier message whose words or files the question took in.
    lender: str = ""
    # Its id and, where known, its name.
    channel: tuple[str, ...] = ()
    # The platform could not be asked for its name.
    unnamed: bool = False
    safety: Safety = Safety()
    kind: ActionKind = ActionKind.ABSTAIN
    text: str = ""
    remind_at: datetime | None = None
    confidence: float = 0
    by_model: bool = False
    # The built-in topics that the question is plainly on. A profile's own phrases are matched by the gates.
    topics: tuple[str, ...] = ()
    # Those that it may be on, or that only the draft touches.
    possible_topics: tuple[str, ...] = ()
    # A model's reading. Without one, the question's phrases decide.
    about_now: bool | None = None
    # The question asks for a person, in whatever words.
    wants_person: bool = False
    grounding_problems: tuple[str, ...] = ()
    rests_on_chat: bool = False
    rests_on_outsiders: bool = False
    rests_on_outdated: bool = False
    rests_on_disputed: bool = False
    # A cited passage lacks something that its page includes.
    rests_on_gap: bool = False
    live_evidence: bool = False
    unread_sources: tuple[str, ...] = ()
    # Each attachment that could not be read, and why; and whether the question makes little sense without them.
    unread_files: tuple[str, ...] = ()
    needs_files: bool = False
    missed_source: str = ""
    cites_other_ticket: bool = False
    skill_hold: str = ""
    over_cap: bool = False
    second_look: SecondLook | None = None
    # The question was not put to Murph, or to anyone that it covers for.
    overheard: bool = False

    @property
    def urgent(self) -> bool:
        return "incidents" in self.topics + (self.second_look.topics if self.second_look else ())
