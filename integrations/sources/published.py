"""Folders and repositories that are published as a site: which generator makes it, and whether its links open."""

import random
from collections.abc import Iterable, Sequence
from fnmatch import fnmatch
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from integrations.documents.converting import convert
from integrations.documents.model import link, sections
from integrations.documents.publishing import Site, Style
from integrations.errors import MurphError, NotFound
from integrations.host.config import Url
from integrations.sources.base import Document, Keyed, SourceOptions

LINKS_TRIED = 3

_SIGNS: dict[Style, tuple[str, ...]] = {
    "mkdocs": ("mkdocs.y*ml", "zensical.toml"),
    "docusaurus": ("docusaurus.config.*", "_category_.*"),
    "hugo": ("hugo.toml", "hugo.y*ml", "_index.md"),
    "sphinx": ("conf.py", "index.rst"),
}
# Where each keeps its pages, unless it is told otherwise.
USUAL_FOLDERS = {"mkdocs": "docs", "sphinx": "docs", "docusaurus": "docs", "hugo": "content"}


class PublishedOptions(SourceOptions):
    url: Url | None = Field(default=None, description="Where it is published, if it is")
    links: Style | None = Field(
        default=None, description="mkdocs, sphinx, docusaurus, hugo or github. Left empty, Murph goes by the files"
    )
    # The test may open `url` although it is on a private network.
    intranet: bool = False

    @model_validator(mode="after")
    def _links_need_an_address(self) -> "PublishedOptions":
        if self.links and not (self.url or self.links == self.kind):
            raise ValueError("links needs url, the address of the published site")
        return self

    @property
    def site(self) -> Site | None:
        return Site(self.url, self.links) if self.url else None


def suggest(names: Iterable[str], url: str) -> Style | None:
    """The likely site generator, from the names of the files in a folder and around it."""
    address = urlsplit(url)
    if address.hostname == "github.com" or "/blob/" in address.path:
        return "github"
    names = set(names)
    found = (style for style, signs in _SIGNS.items() if any(fnmatch(name, sign) for sign in signs for name in names))
    return next(found, None)


def try_links(source: Keyed, keys: Sequence[str], options: PublishedOptions) -> str:
    """Opens a few of the links that citations would give. Raises if the site answers, and has none of them."""
    site = options.site
    pages = [key for key in keys if site and site.builds(key)] or keys
    outcomes = dict(_try(source, key, options) for key in random.Random(0).sample(pages, min(LINKS_TRIED, len(pages))))
    outcomes.pop("", None)
    failed = {url: error for url, error in outcomes.items() if error}
    if not failed:
        return f"Its {options.links} links open: {len(outcomes)} tried."
    url, error = next(iter(failed.items()))
    # To a stranger, GitHub denies that a private repository exists.
    if options.links != "github" and all(isinstance(each, NotFound) for each in outcomes.values()):
        raise MurphError(
            f"Its links lead nowhere, such as {url}. Check url and links, and the folder that it starts from."
        )
    fix = "" if options.intranet else " For a site on a private network, set intranet: true on the host."
    return f"{len(failed)} of {len(outcomes)} {options.links} links could not be confirmed, such as {url}: {error}{fix}"


def _try(source: Keyed, key: str, options: PublishedOptions) -> tuple[str, MurphError | None]:
    from integrations.sources.web.public_web import download

    try:
        document = source.read(key)
    except MurphError:  # A sync reports it.
        return "", None
    if not (document and document.url):
        return "", None
    anchor = _anchors(document)[-1]
    try:
        page = download(document.url, intranet=options.intranet)
        # GitHub makes its anchors in the browser.
        if anchor and options.links != "github" and anchor not in _anchors(convert(page.data, "page.html")):
            raise MurphError("The page opens, but has no such section.")
    except MurphError as error:
        return link(document.url, anchor) or "", error
    return document.url, None


def _anchors(document: Document) -> list[str]:
    return ["", *(section.anchor for section in sections(document.markdown))]
