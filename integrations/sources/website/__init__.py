"""The pages of a documentation site that lie below one address."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, Field, HttpUrl

from integrations import http
from integrations.errors import MurphError, NotFound
from integrations.plugins import hookimpl
from integrations.sources.base import Document, SourceKind, SourceOptions
from integrations.sources.links import links
from integrations.sources.remote import Remote, Report
from integrations.sources.website import pages, sitemaps, visits
from integrations.sources.website.client import Client
from integrations.sources.website.crawl import Crawl
from integrations.sources.website.scope import CrawlScope


def _address(given: str) -> str:
    url = HttpUrl(given if "://" in given else f"https://{given}")
    if url.username or url.password:
        raise ValueError("it may not hold a password, since citations show it")
    return str(url)


class WebsiteOptions(SourceOptions):
    url: Annotated[str, AfterValidator(_address)] = Field(description="Murph reads the pages below this address")
    max_pages: int = Field(default=2000, ge=1, le=20_000)
    # Seconds between a sync's requests.
    delay: float = Field(default=0.2, ge=0, le=30)
    # Set-up turns this off for an address that was not given on the host.
    intranet: bool = True
    sync_minutes: int = Field(default=60, ge=1)


class Website(Remote):
    def __init__(self, options: WebsiteOptions) -> None:
        self._scope, self._max_pages = CrawlScope(options.url), options.max_pages
        self._client = Client(self._scope, delay=options.delay, intranet=options.intranet)
        self._crawl: Crawl | None = None
        self.parts = [self._scope.url]

    def name_part(self, part: str) -> str:
        self._client.robots(fresh=True)
        try:
            page = self._page(self._scope.start)
        except NotFound:
            # A site may have no page at its own address.
            if not (first := next(sitemaps.keys(self._client, self._scope, Report()), None)):
                raise
            page = self._page(first)
        if not (page.links or (page.document and page.document.markdown)):
            raise MurphError(f"{part} gives no text and no links. Murph runs no JavaScript, and obeys noindex.")
        return f"{page.document.title}, at {part}" if page.document and page.document.title else part

    def list_part(self, part: str, report: Report) -> Iterator[tuple[str, str]]:
        self._crawl = Crawl(self._client, self._scope, self._max_pages, report)
        return self._crawl.run()

    def expected(self) -> int:
        return self._crawl.expected if self._crawl else 0

    def references(self, text: str) -> list[str]:
        return [key for link in links(text) if (key := self._scope.key(link.geturl()))]

    def read(self, key: str, unless_version: str = "") -> Document | None:
        if http.in_background() and self._crawl and (fetched := self._crawl.fetched.pop(key, None)):
            return fetched
        visit = self._crawl.visits.get(key) if self._crawl else None
        conditions = visit.conditions if visit and unless_version and visit.version == unless_version else {}
        if (response := self._client.page(key, conditions)).status_code == 304:
            return None
        if not (document := pages.read(response, key, self._scope).document):
            raise NotFound(f"{self._scope.address(key)} is not a page that Murph reads.")
        if http.in_background() and visit and visit.version != document.version:
            # After an upgrade the same bytes may read otherwise, and would be listed as changed for ever.
            visits.forget(self._scope.url)
        return None if document.version == unless_version else document

    def _page(self, key: str) -> pages.FetchedPage:
        return pages.read(self._client.page(key, {}), key, self._scope)


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"website": SourceKind(WebsiteOptions, lambda name, options, credentials: Website(options))}
