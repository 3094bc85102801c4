"""The search and fetch backends that ship with Murph."""

from dataclasses import replace
from urllib.parse import urlsplit

from integrations.documents.converting import convert
from integrations.documents.formats.files import Provenance
from integrations.errors import MurphError, ServiceError
from integrations.host.credentials import Credentials
from integrations.http import Service
from integrations.sources.base import Document
from integrations.web_backends import Fetch, Search, WebOptions

RESULTS = 10
BRAVE_CHARACTERS, BRAVE_WORDS = 400, 50

SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "text/markdown": ".md", "text/plain": ".txt"}


def brave_search(options: WebOptions, credentials: Credentials) -> Search:
    def headers() -> dict[str, str]:
        return {"X-Subscription-Token": credentials.need("BRAVE_API_KEY", "Brave search"), "Accept": "application/json"}

    api = Service("Brave", options.api_url or "https://api.search.brave.com", headers)

    def search(query: str) -> list[str]:
        found = api.json("GET", "/res/v1/web/search", params={"q": _brave_query(query, options), "count": RESULTS})
        return [result["url"] for result in found.get("web", {}).get("results", [])]

    return search


def _brave_query(query: str, options: WebOptions) -> str:
    """Brave takes domains only as operators, which count against its limits. Too many are filtered afterwards."""
    sites = " OR ".join(f"site:{domain}" for domain in options.domains)
    if len(sites) > BRAVE_CHARACTERS * 3 // 4 or len(sites.split()) > BRAVE_WORDS * 3 // 4:
        sites = ""
    words = " ".join(query.split()[: BRAVE_WORDS - len(sites.split())])
    return f"{words[: BRAVE_CHARACTERS - len(sites) - 1]} {sites}".strip()


def tavily_search(options: WebOptions, credentials: Credentials) -> Search:
    api = _tavily(options, credentials)

    def search(query: str) -> list[str]:
        body = {"query": query, "max_results": RESULTS, "include_domains": options.domains}
        return [result["url"] for result in api.json("POST", "/search", json=body)["results"]]

    return search


def tavily_fetch(options: WebOptions, credentials: Credentials) -> Fetch:
    """Tavily loads the page, so Murph's own network is never involved."""
    api = _tavily(options, credentials)

    def fetch(url: str) -> Document:
        if not (pages := api.json("POST", "/extract", json={"urls": [url], "format": "markdown"})["results"]):
            raise ServiceError(f"Tavily could not read the page on {urlsplit(url).hostname}.")
        return Document(url, "", pages[0].get("title") or url, pages[0]["raw_content"], pages[0]["url"])

    return fetch


def fetch_directly(url: str) -> Document:
    from integrations.sources.web.public_web import download

    page = download(url)
    if page.media_type not in SUFFIXES:
        raise MurphError(f"The page on {urlsplit(url).hostname} is not HTML or text.")
    name = f"{urlsplit(page.url).hostname}{SUFFIXES[page.media_type]}"
    document = convert(page.data, name, Provenance(url=page.url, charset=page.charset))
    return replace(document, key=url, title=document.title or url)


def _tavily(options: WebOptions, credentials: Credentials) -> Service:
    def headers() -> dict[str, str]:
        return {"Authorization": f"Bearer {credentials.need('TAVILY_API_KEY', 'Tavily')}"}

    return Service("Tavily", options.api_url or "https://api.tavily.com", headers)
