"""One fetched page: its document, and where it leads."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from mimetypes import MimeTypes
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from integrations.documents.converting import convert
from integrations.documents.formats.files import Provenance
from integrations.sources.base import Document
from integrations.sources.website.client import AGENT
from integrations.sources.website.scope import HOME, CrawlScope

if TYPE_CHECKING:
    from httpx2 import Response
    from lxml.html import HtmlElement

SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "application/pdf": ".pdf"}

# What generators make from the pages: indexes, search forms, listings of source code, and copies for print.
_DERIVED = re.compile(
    r"(?:^|/)(?:_(?:modules|sources|static|images)/|(?:genindex(?:-\w+)?|py-modindex|404|print_page)(?:\.html|/)$)"
    r"|(?:^|/)(?:search|print)\.html$|\.(?:md|rst|ipynb|gz|zip|whl|dmg|epub|ya?ml|toml|webp)$",
    re.IGNORECASE,
)
_ROBOTS = "//meta[contains('|robots|{agent}|', concat('|', translate(@name, 'ROBTSMUPH', 'robtsmuph'), '|'))]/@content"


@dataclass(frozen=True)
class FetchedPage:
    # None for a file of another kind, a page that only points to another, and one that is `unindexed`.
    document: Document | None = None
    links: frozenset[str] = frozenset()
    # The key of the page that it says it is a copy of.
    canonical: str | None = None
    unindexed: bool = False


def read(response: "Response", key: str, scope: CrawlScope) -> FetchedPage:
    if not (suffix := SUFFIXES.get(response.headers.get("content-type", "").partition(";")[0].strip().lower())):
        return FetchedPage()
    rules, page, forwards = response.headers.get("x-robots-tag", ""), FetchedPage(), False
    if suffix == ".html":
        tree = _parse(response)
        rules = ",".join([rules, *tree.xpath(_ROBOTS.format(agent=AGENT.lower()))])
        page, forwards = _leads(tree, str(response.url), scope)
    said = set(re.findall(r"\w+", rules.lower()))
    if "nofollow" in said:
        page = replace(page, links=frozenset())
    if forwards:
        return page
    if said & {"noindex", "none"}:
        return replace(page, unindexed=True)
    return replace(page, document=_document(response, key, suffix))


def is_worth_fetching(key: str) -> bool:
    kind, _ = _types().guess_type(f"/{key}")
    return (kind is None or kind in SUFFIXES) and not _DERIVED.search(key)


def _document(response: "Response", key: str, suffix: str) -> Document:
    name = "index" if key == HOME else key.removesuffix("/").removesuffix(suffix)
    origin = Provenance(url=str(response.url), charset=response.charset_encoding or "")
    document = convert(response.content, name + suffix, origin)
    # A deploy changes every page's validators, and often its footer.
    version = sha256(repr((document.title, document.url, document.markdown)).encode()).hexdigest()[:32]
    return replace(document, key=key, version=version)


def _parse(response: "Response") -> "HtmlElement":
    from integrations.documents.decoding import decode
    from integrations.documents.formats.page import parse

    return parse(decode(response.content, str(response.url), charset=response.charset_encoding or "", is_html=True))


def _leads(tree: "HtmlElement", url: str, scope: CrawlScope) -> tuple[FetchedPage, bool]:
    """Where a page leads, and whether it sends its readers on at once."""
    with suppress(ValueError):
        url = urljoin(url, next(iter(tree.xpath("//base/@href")), ""))

    def keys(targets: list[str]) -> list[str]:
        return [key for target in dict.fromkeys(targets) if (key := _linked(url, target, scope))]

    refreshes = tree.xpath("//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh']/@content")
    onward = [found[1] for each in refreshes if (found := re.search(r"(?i)url\s*=\s*['\"]?([^'\"]+)", each))]
    canonical = keys(tree.xpath("//link[@rel='canonical']/@href"))[:1]
    links = keys([*onward, *tree.xpath("//a[not(contains(@rel, 'nofollow'))]/@href")])
    return FetchedPage(None, frozenset([*links, *canonical]), next(iter(canonical), None)), bool(onward)


def _linked(base: str, target: str, scope: CrawlScope) -> str | None:
    """Links with a query are searches, filters and calendars, of which there is no end."""
    try:
        url = urljoin(base, target.strip().partition("#")[0])
        return None if urlsplit(url).query else scope.key(url)
    except ValueError:
        return None


@cache
def _types() -> MimeTypes:
    """Python's own table, so that a crawl is the same on every host."""
    return MimeTypes()
