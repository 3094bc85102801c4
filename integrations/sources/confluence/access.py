"""Whether everyone in a space may read a page: no restriction lies on it, or on anything above it."""

from functools import cache, partial

from integrations import http
from integrations.errors import NotFound
from integrations.http import Refused
from integrations.jobs.pending import Pending
from integrations.sources.confluence.editions import Edition, WikiPage

RESTRICTED = "restricted pages, or the pages below them"
UNKNOWN = "pages whose restrictions it cannot see"


class Access:
    """Asks about each page or folder once. Each sync has one of these, and so has each reread."""

    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._is_restricted = cache(edition.is_restricted)
        # By parent, which is the same for a page's siblings.
        self._ancestors: dict[str | None, list[str]] = {}

    def objection(self, page: WikiPage) -> str | None:
        """The kind of page that it is, if it must be left out."""
        try:
            if page.parent not in self._ancestors or not page.parent:
                self._ancestors[page.parent] = self._edition.ancestors(page)
            line = self._ancestors[page.id] = [*self._ancestors[page.parent], page.id]
            return RESTRICTED if self._any_restricted(line) else None
        except NotFound:
            return UNKNOWN
        except Refused as error:
            if error.status != 403:
                raise
            return UNKNOWN

    def _any_restricted(self, line: list[str]) -> bool:
        # Someone waits for a reread, so its questions go out together.
        asking = partial(Pending, "Confluence restrictions", timeout=http.TIMEOUT_SECONDS, local=http.in_background())
        answers = [asking(partial(self._is_restricted, content)) for content in line]
        return any(answer.result() for answer in answers)
