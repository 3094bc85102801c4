"""What a web source's options hold, and what its search and fetch backends must be."""

from collections.abc import Callable, Sequence
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import StringConstraints, model_validator

from integrations.host.config import Url
from integrations.host.credentials import Credentials
from integrations.sources.base import Document, SourceOptions

Domain = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w-]+(\.[\w-]+)+$")]


class WebOptions(SourceOptions):
    search: str | None = None
    fetch: str = "direct"
    domains: list[Domain] = []
    api_url: Url | None = None
    trusted: bool = False

    @model_validator(mode="after")
    def _trust_needs_domains(self) -> Self:
        if self.trusted and not self.domains:
            raise ValueError("anyone can write a web page, so 'trusted' needs a list of 'domains'")
        return self

    def covers(self, url: str) -> bool:
        host = urlsplit(url).hostname or ""
        return not self.domains or any(f".{host}".endswith(f".{domain}") for domain in self.domains)


# From a query to the addresses of pages, best first.
Search = Callable[[str], Sequence[str]]
# From an address to its page, whose `url` is where it was found after any redirects.
Fetch = Callable[[str], Document]

# These make no network call.
OpenSearch = Callable[[WebOptions, Credentials], Search]
OpenFetch = Callable[[WebOptions, Credentials], Fetch]
