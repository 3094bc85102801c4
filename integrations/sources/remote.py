"""What the sources that live on another machine share: paging, partial listings and the count of what is left out.

Pacing, rate limits and the reserve for questions are in `http.Service`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from integrations.deadlines import PageLimit
from integrations.documents.formats import PASSED_OVER
from integrations.errors import NotFound
from integrations.http import Refused
from integrations.sources.base import Document, Incomplete

# How many results of a service's own search are read.
FOUND = 3

T = TypeVar("T")
Cursor = TypeVar("Cursor")


def paged(service: str, fetch: Callable[[Cursor], tuple[Iterable[T], Cursor | None]], first: Cursor) -> Iterator[T]:
    """Every item of a list. `fetch` returns one page's items, and the next page's cursor if there is one."""
    paging, cursor = PageLimit(service), first
    while True:
        items, following = fetch(cursor)
        yield from items
        if not following:
            return
        paging.turn(repr(cursor := following))


def left_out(what: str, count: int) -> str:
    """The sentence for what was not read. It gives only a count, since even a title may give something away."""
    return f"{PASSED_OVER} {what}: {count:,} left out."


@dataclass
class Report:
    """What one listing did not list."""

    problems: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)
    withheld: Counter[str] = field(default_factory=Counter)

    def gap(self, problem: str, prefix: str = "") -> None:
        """Documents whose keys start with `prefix` may have been missed, so the index keeps those that it has."""
        self.problems.append(problem)
        self.unlisted.append(prefix)

    def leave_out(self, what: str) -> None:
        """Count one thing that is not read on purpose. `what` is a plural, such as "restricted pages"."""
        self.withheld[what] += 1

    def sentences(self) -> list[str]:
        return [*dict.fromkeys(self.problems), *(left_out(what, count) for what, count in self.withheld.items())]


class Remote(ABC):
    """An indexed source made of parts that the operator lists, such as spaces, projects or folders."""

    parts: Sequence[str]

    @abstractmethod
    def name_part(self, part: str) -> str:
        """Asks the service. Raises `NotFound`, with the fix, if the key may not read the part."""

    @abstractmethod
    def list_part(self, part: str, report: Report) -> Iterator[tuple[str, str]]:
        """The key and version of each document. A part that `name_part` no longer finds is forgotten."""

    @abstractmethod
    def read(self, key: str, unless_version: str = "") -> Document | None:
        """The reread behind every quote. The key may come from a chat, so this decides anew whether it is allowed.

        Raises `NotFound` for a document that is gone, restricted or outside the parts, whatever its version.
        """

    def confirm_key(self) -> None:  # noqa: B027
        """For a service that answers a bad key as it would a stranger, with empty lists: raise if the key is bad."""

    def prefix(self, part: str) -> str:
        """What the keys of a part's documents start with, if they do."""
        return ""

    def check(self) -> str:
        self.confirm_key()
        return f"Can read {', '.join(dict.fromkeys(map(self.name_part, self.parts)))}"

    def listing(self) -> Iterator[tuple[str, str]]:
        """A part that fails does not hold up the others."""
        report, refusals = Report(), []
        for part in self.parts:
            try:
                yield from self.list_part(part, report)
            except NotFound as error:
                if self._is_there(part):
                    report.gap(f"{part} was listed only in part. {error}", self.prefix(part))
                else:
                    report.problems.append(str(error))
            except Refused as error:
                refusals.append(error)
                if error.status == 401 or len(refusals) == len(self.parts):
                    raise
                report.gap(f"{part}: {error}", self.prefix(part))
        # Last, since a key can expire midway.
        self.confirm_key()
        if sentences := report.sentences():
            raise Incomplete(sentences, report.unlisted)

    def _is_there(self, part: str) -> bool:
        try:
            self.name_part(part)
        except NotFound:
            return False
        return True
