"""What a profile may say, in a file, a form or a request."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from coverage.models import ActionKind, Mode
from coverage.policy import topics
from coverage.policy.intents import Intent
from integrations.host.files import Strict
from integrations.text.words import storable, words

MAX_ITEMS = 200


class Effect(StrEnum):
    """What a rule does. Each effect lowers autonomy, and none can raise it."""

    REVIEW = "review"
    ABSTAIN = "abstain"


def _listed(given: Any) -> Any:
    """`a, b` is as good as `[a, b]`."""
    if isinstance(given, str | int):
        return [item for part in re.split("[,;\n]", str(given)) if (item := part.strip())]
    return given


def _keyword(given: Any) -> Any:
    return re.sub(r"[\s-]+", "_", given.strip().lower()) if isinstance(given, str) else given


def _fraction(given: Any) -> Any:
    if isinstance(given, str) and (found := re.fullmatch(r"\s*(\d+(?:[.,]\d+)?)\s*(%?)\s*", given)):
        return float(found[1].replace(",", ".")) / (100 if found[2] else 1)
    return given


def _topic_names(given: Iterable[str]) -> tuple[str, ...]:
    """A built-in topic keeps its meaning however its name is typed."""
    for topic in given:
        if not words(topic):
            raise ValueError(f"the topic '{topic}' has no word to look for")
    built_in = {name.removesuffix("s"): name for name in topics.BUILT_IN}
    return tuple(dict.fromkeys(built_in.get(_keyword(topic).removesuffix("s"), topic) for topic in given))


Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=8000), AfterValidator(storable)]
Item = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), AfterValidator(storable)]
Fraction = Annotated[float, Field(ge=0, le=1), BeforeValidator(_fraction)]
Items = Annotated[tuple[Item, ...], Field(max_length=MAX_ITEMS), BeforeValidator(_listed)]
Topics = Annotated[Items, AfterValidator(_topic_names)]
Actions = Annotated[tuple[Annotated[ActionKind, BeforeValidator(_keyword)], ...], BeforeValidator(_listed)]
Intents = Annotated[tuple[Annotated[Intent, BeforeValidator(_keyword)], ...], BeforeValidator(_listed)]


class Rule(Strict):
    """A rule applies where all of its conditions hold. One that is left out always holds."""

    name: Text = ""
    channels: Items = ()
    intents: Intents = ()
    actions: Actions = ()
    topics: Topics = ()
    below_confidence: Fraction | None = None
    then: Annotated[Effect, BeforeValidator(_keyword)]

    @model_validator(mode="before")
    @classmethod
    def _channels_are_not_a_comment(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and given.get("channels", ()) is None:
            raise ValueError("'channels' is empty. Put a name that starts with # in quotes")
        return given

    def __str__(self) -> str:
        conditions = self.model_dump(mode="json", include={"channels", "intents", "actions", "topics"})
        parts = [f"{key} {' or '.join(values)}" for key, values in conditions.items() if values]
        parts += [f"confidence below {self.below_confidence:.0%}"] if self.below_confidence is not None else []
        return self.name or ", ".join(parts) or "everything"


class ProfileFile(Strict):
    name: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[a-zA-Z0-9_-]{0,64}$")] = ""
    description: Text = ""
    mode: Annotated[Mode, BeforeValidator(_keyword)] = Mode.MANUAL_REVIEW
    blocked_topics: Topics = ()
    queued_topics: Topics = ()
    blocked_actions: Actions = ()
    confidence_floor: Fraction = 0.8
    holding_note: bool = True
    notes: Text = ""
    rules: Annotated[tuple[Rule, ...], Field(max_length=MAX_ITEMS)] = ()

    def fields(self) -> dict[str, Any]:
        """The terms as a `Profile` stores them."""
        rules = [rule.model_dump(mode="json", exclude_defaults=True) for rule in self.rules]
        return self.model_dump(mode="json", exclude={"name"}) | {"rules": rules}
