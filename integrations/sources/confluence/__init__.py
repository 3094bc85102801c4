"""The pages of the Confluence spaces that the operator lists.

A key is a page's id or, from a link that has none, `SPACE/Title`.
"""

import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated
from urllib.parse import SplitResult, parse_qs, unquote_plus, urlsplit

from pydantic import Field, StringConstraints, model_validator

from integrations import http
from integrations.documents.converting import convert
from integrations.documents.formats.files import Provenance
from integrations.errors import NotFound
from integrations.host.config import Url
from integrations.host.credentials import Credentials
from integrations.plugins import hookimpl
from integrations.sources.atlassian import AtlassianApi, AtlassianOptions, is_cloud
from integrations.sources.base import Document, SecretName, SourceKind
from integrations.sources.confluence.access import Access
from integrations.sources.confluence.editions import Cloud, DataCenter, WikiPage
from integrations.sources.links import keywords, links
from integrations.sources.remote import Remote, Report

_ID = re.compile(r"[0-9]{1,18}")
_LINKED = re.compile(
    r"/spaces/[^/]+/pages/(?:edit(?:-v2)?/)?(?P<id>[0-9]+)|/x/(?P<tiny>[\w-]{1,11})$|/display/(?P<titled>[^/]+/[^/]+)$",
    re.ASCII,
)


class ConfluenceOptions(AtlassianOptions):
    spaces: list[Annotated[str, StringConstraints(pattern=r"^~?\w[\w.@:-]*$")]] = Field(
        min_length=1, description="Space keys, with commas between"
    )
    email: str | None = Field(default=None, description="Of the token's account. Leave it empty for Data Center")
    api_url: Url | None = Field(
        default=None, description="Only for a token with scopes: https://api.atlassian.com/ex/confluence/CLOUD_ID"
    )
    credential: SecretName = "CONFLUENCE_TOKEN"
    # A sync asks for every page's restrictions, since a new one changes no version.
    sync_minutes: int = Field(default=30, ge=1)

    @model_validator(mode="after")
    def _cloud_needs_an_email(self) -> "ConfluenceOptions":
        if is_cloud(self.url) and not self.email:
            raise ValueError("Confluence Cloud needs email, the address of the token's account")
        return self


class Confluence(Remote):
    def __init__(self, name: str, options: ConfluenceOptions, credentials: Credentials) -> None:
        edition = Cloud if options.email else DataCenter
        self._api = AtlassianApi("Confluence", f"{edition.context}/rest/api/user/current", name, options, credentials)
        self._edition, self._site = edition(self._api, options.spaces), options.url + edition.context
        self._known = Access(self._edition)
        self.parts = options.spaces

    def confirm_key(self) -> None:
        self._api.confirm_key()

    def name_part(self, part: str) -> str:
        try:
            return self._edition.space_name(part)
        except NotFound as error:
            fix = "Give its key, which follows /spaces/ or /display/ in a page's address."
            raise NotFound(f"Confluence has no space {part} that this token may read. {fix}") from error

    def listing(self) -> Iterator[tuple[str, str]]:
        self._known = Access(self._edition)
        return super().listing()

    def list_part(self, part: str, report: Report) -> Iterator[tuple[str, str]]:
        self.name_part(part)
        for page in list(self._edition.pages(part)):
            if objection := self._known.objection(page):
                report.leave_out(objection)
            else:
                yield page.id, page.version

    def references(self, text: str) -> list[str]:
        host = urlsplit(self._site).hostname
        return [key for link in links(text) if link.hostname == host and (key := _linked(link))]

    def find(self, query: str) -> list[str]:
        return self._edition.matching(words) if (words := keywords(query)) else []

    def read(self, key: str, unless_version: str = "") -> Document | None:
        page = self._edition.page(key if _ID.fullmatch(key) else self._titled(key))
        # A sync has just asked. A question asks again.
        access = self._known if http.in_background() else Access(self._edition)
        if not (page.is_current and page.space) or access.objection(page):
            raise NotFound("The page is restricted, in the trash, or not in the spaces that Murph may read.")
        return None if page.version == unless_version else replace(self._document(page), key=key)

    def _titled(self, key: str) -> str:
        space, _, title = key.partition("/")
        ours = (each for each in self.parts if each.lower() == space.lower() and title)
        for page in (page for each in ours for page in self._edition.pages(each, title=title)):
            return page.id
        raise NotFound("The spaces that Murph may read have no such page.")

    def _document(self, page: WikiPage) -> Document:
        from integrations.sources.confluence.storage import Writer

        html = Writer(self._site, page.space, partial(self._edition.anchor, page.title)).html(page.storage, page.title)
        origin = Provenance(url=self._site + page.path, title=page.title)
        return replace(convert(html.encode(), f"{page.id}.html", origin), version=page.version)


def _linked(link: SplitResult) -> str | None:
    found = _LINKED.search(link.path)
    if found and found["tiny"]:
        # The id's bytes, lowest first, in base64 without its trailing zeros.
        return str(int.from_bytes(b64decode(found["tiny"].ljust(12, "A"), b"_-"), "little"))
    if found:
        return found["id"] or unquote_plus(found["titled"])
    return next(filter(_ID.fullmatch, parse_qs(link.query).get("pageId", [])), None)


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"confluence": SourceKind(ConfluenceOptions, Confluence, live=True, secrets=("CONFLUENCE_TOKEN",))}
