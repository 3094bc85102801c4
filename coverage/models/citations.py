"""A reply's citations, and the field that stores them as JSON."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from django.db import models


@dataclass(frozen=True)
class Citation:
    """A claim of a reply, with the quote that supports it and the document that holds the quote."""

    source: str
    document: str
    title: str
    url: str | None
    claim: str
    quote: str
    # Why the quote no longer stands in its document, once that has been found.
    stale: str = ""

    @property
    def label(self) -> str:
        return self.title or self.document


def as_json(citations: Iterable[Citation]) -> list[dict[str, Any]]:
    return [{name: value for name, value in asdict(each).items() if value or name != "stale"} for each in citations]


class CitationsField(models.JSONField):
    """A list of `Citation`s. To the database and to migrations it is plain JSON."""

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> list[Citation] | None:
        stored = super().from_db_value(value, expression, connection)
        return None if stored is None else [Citation(**each) for each in stored]

    def get_prep_value(self, value: Any) -> Any:
        return as_json(value) if isinstance(value, list) else value

    def deconstruct(self) -> Any:
        name, _, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options
