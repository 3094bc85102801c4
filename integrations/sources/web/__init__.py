"""The public web. A key is a page's address."""

from typing import Any

from integrations.errors import NotFound
from integrations.host.credentials import Credentials
from integrations.plugins import hookimpl, registry
from integrations.sources.base import Document, SourceKind
from integrations.sources.links import links
from integrations.sources.web import backends
from integrations.text.secrets import holds_secret
from integrations.web_backends import Fetch, OpenFetch, OpenSearch, Search, WebOptions

# What the search engines accept.
QUERY_CHARACTERS, QUERY_WORDS = 400, 50


class LinkedPages:
    """The pages that people link."""

    def __init__(self, options: WebOptions, fetch: Fetch) -> None:
        self._options, self._fetch = options, fetch

    def check(self) -> str:
        return f"Reads the pages that people link, with the {self._options.fetch} backend"

    def references(self, text: str) -> list[str]:
        return [url for link in links(text) if self._allows(url := link._replace(fragment="").geturl())]

    def read(self, key: str, unless_version: str = "") -> Document:
        if self._allows(key) and self._options.covers((page := self._fetch(key)).url or key):
            return page
        raise NotFound("The page is outside the domains that Murph may read.")

    def _allows(self, url: str) -> bool:
        return self._options.covers(url) and not holds_secret(url)


class SearchedPages(LinkedPages):
    """The pages that people link, and those that a search finds."""

    def __init__(self, options: WebOptions, fetch: Fetch, search: Search) -> None:
        super().__init__(options, fetch)
        self._search = search

    def check(self) -> str:
        return f"A search with {self._options.search} found {len(self._search('documentation'))} pages"

    def find(self, query: str) -> list[str]:
        words = " ".join(query.split()[:QUERY_WORDS])[:QUERY_CHARACTERS]
        return self.references(" ".join(self._search(words))) if words else []


def _open(name: str, options: WebOptions, credentials: Credentials) -> LinkedPages:
    fetch = _backend(name, "fetch", options.fetch)(options, credentials)
    if options.search:
        return SearchedPages(options, fetch, _backend(name, "search", options.search)(options, credentials))
    return LinkedPages(options, fetch)


def _backend(source: str, job: str, choice: str) -> Any:
    return registry.choose(f"register_{job}_backends", choice, f"config.yaml: sources.{source}.{job}")


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"web": SourceKind(WebOptions, _open, live=True, outside=True)}


@hookimpl
def register_search_backends() -> dict[str, OpenSearch]:
    return {"brave": backends.brave_search, "tavily": backends.tavily_search}


@hookimpl
def register_fetch_backends() -> dict[str, OpenFetch]:
    return {"direct": lambda options, credentials: backends.fetch_directly, "tavily": backends.tavily_fetch}
