"""One walk over a site, from its first page and its sitemaps along its links."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from hashlib import sha256

from integrations.errors import MurphError, NotFound, ServiceError
from integrations.sources.base import Document
from integrations.sources.remote import Report
from integrations.sources.website import pages, sitemaps, visits
from integrations.sources.website.client import Client, Withheld
from integrations.sources.website.scope import CrawlScope
from integrations.sources.website.visits import Visit

MAX_FAILURES_IN_A_ROW = 5
# Documents past this many characters are fetched a second time when they are indexed.
HELD_CHARACTERS = 50_000_000


class Crawl:
    def __init__(self, client: Client, scope: CrawlScope, max_pages: int, report: Report) -> None:
        self._client, self._scope, self._max_pages, self._report = client, scope, max_pages, report
        self._before = visits.load(scope.url)
        self.visits: dict[str, Visit] = {}
        self._waiting: deque[str] = deque()
        self._seen: set[str] = set()
        self._digests: set[str] = set()
        self._listed = self._asked = self._held = self._failures_in_a_row = 0
        self._start_error: MurphError | None = None
        # The documents that it had to fetch, for the sync to take.
        self.fetched: dict[str, Document] = {}

    @property
    def expected(self) -> int:
        return self._listed + min(len(self._waiting), self._max_pages - self._asked)

    def run(self) -> Iterator[tuple[str, str]]:
        self._client.robots(fresh=True)
        self._add([self._scope.start, *sitemaps.keys(self._client, self._scope, self._report)])
        try:
            yield from self._walk()
        except BaseException:
            visits.save(self._scope.url, self._before | self.visits)
            raise
        if self._start_error and not self._listed:
            # Not `NotFound`: a site that is down, or closed to Murph as a whole, keeps its index.
            raise MurphError(str(self._start_error))
        visits.save(self._scope.url, self.visits)
        if self._waiting:
            self._report.problems.append(
                f"The site has more than {self._max_pages:,} pages, and the rest are not read. "
                "Raise max_pages, or end url with one version and language."
            )

    def _walk(self) -> Iterator[tuple[str, str]]:
        copies: list[str] = []
        while self._waiting and self._asked < self._max_pages:
            self._asked += 1
            if not (key := self._visit(self._waiting.popleft())):
                continue
            visit = self.visits[key]
            if visit.digest in self._digests:
                continue
            self._digests.add(visit.digest)
            self._add(visit.links.splitlines())
            if visit.unindexed:
                self._report.leave_out("pages marked noindex")
            elif visit.version and visit.canonical not in (None, key):
                copies.append(key)
            elif visit.version:
                self._listed += 1
                yield key, visit.version
        for key in copies:
            if not self._is_listed_as_another(self.visits[key]):
                self._listed += 1
                yield key, self.visits[key].version

    def _is_listed_as_another(self, copy: Visit) -> bool:
        """Some sites name their home page, or one that is not there, as every page's original."""
        original = self.visits.get(copy.canonical or "")
        if not (original and original.version and original.canonical in (None, copy.canonical)):
            return False
        return original.digest != copy.digest and copy.canonical not in (self._scope.start, "index.html")

    def _add(self, keys: Iterable[str]) -> None:
        fresh = [key for key in dict.fromkeys(keys) if key not in self._seen]
        self._seen.update(fresh)
        self._waiting.extend(filter(pages.is_worth_fetching, fresh))

    def _visit(self, key: str) -> str | None:
        """The key under which the page was noted, which a redirect changes. None if there is no new page."""
        if key in self.visits:
            return None
        try:
            found = self._fetch(key)
        except MurphError as error:
            self._start_error = error if key == self._scope.start else self._start_error
            return self._failed(key, error)
        self._failures_in_a_row = 0
        return found

    def _fetch(self, asked: str) -> str | None:
        before = self._before.get(asked)
        response = self._client.page(asked, before.conditions if before else {})
        key = self._scope.key(str(response.url)) or asked
        if key in self.visits:
            return None
        if before and response.status_code == 304:
            self.visits[key] = before
            return key
        page = pages.read(response, key, self._scope)
        self.visits[key] = Visit(
            response.headers.get("etag", ""),
            response.headers.get("last-modified", ""),
            sha256(response.content).hexdigest()[:32],
            page.document.version if page.document and page.document.markdown else "",
            page.canonical,
            page.unindexed,
            sys.intern("\n".join(sorted(page.links))),
        )
        if page.document and self._held < HELD_CHARACTERS:
            self.fetched[key], self._held = page.document, self._held + len(page.document.markdown)
        return key

    def _failed(self, key: str, error: MurphError) -> str | None:
        if isinstance(error, Withheld):
            self._report.leave_out(error.what)
        elif isinstance(error, ServiceError):
            self._failures_in_a_row += 1
            if error.wait or self._failures_in_a_row == MAX_FAILURES_IN_A_ROW:
                raise error
            self._report.gap(f"{key}: {error}", key)
            if key in self._before:  # The pages that only it links are still there.
                self.visits[key] = self._before[key]
                return key
        elif not isinstance(error, NotFound):
            self._report.problems.append(f"{key}: {error}")
        return None
