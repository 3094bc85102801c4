"""The Notion pages and databases that are shared with an integration."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any
from urllib.parse import parse_qs
from uuid import UUID

from integrations.errors import MurphError, NotFound
from integrations.host.config import Url
from integrations.host.credentials import Credentials
from integrations.http import Json, Refused, Service
from integrations.plugins import hookimpl
from integrations.sources.base import Document, SecretName, SourceKind, SourceOptions
from integrations.sources.links import keywords, links
from integrations.sources.notion.content import facts_of, plain_markdown, title_of
from integrations.sources.remote import FOUND, Remote, Report, paged

API_VERSION = "2026-03-11"
PAGE_SIZE = 100
# Notion rounds the time of an edit to the minute, so a page may change again and keep its time.
SETTLING = timedelta(minutes=3)
UNSETTLED = "?"

_HOST = re.compile(r"(?:.+\.)?notion\.(?:so|site|com)")
_ID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}(?=/?$)", re.IGNORECASE)


class NotionOptions(SourceOptions):
    credential: SecretName = "NOTION_API_KEY"
    api_url: Url = "https://api.notion.com/v1"


class NotionApi(Service):
    # Three a second, on the smallest plan.
    per_minute = 180


class Notion(Remote):
    # Sharing a page with the integration is what lists it.
    parts = ("Notion",)

    def __init__(self, name: str, options: NotionOptions, credentials: Credentials) -> None:
        def headers() -> dict[str, str]:
            key = credentials.need(options.credential, f"The source {name}")
            return {"Authorization": f"Bearer {key}", "Notion-Version": API_VERSION}

        self._api = NotionApi("Notion", options.api_url, headers)

    def name_part(self, part: str) -> str:
        bot = self._api.json("GET", "/users/me")
        shared = self._api.json("POST", "/search", json={"page_size": 1})
        if not (shared["results"] or shared["has_more"]):
            raise MurphError(f"Nothing is shared with {bot['name']}. In Notion, add it to a page's connections.")
        return f"the pages that are shared with {bot['name']}"

    def list_part(self, part: str, report: Report) -> Iterator[tuple[str, str]]:
        for page in self._pages(report):
            with suppress(NotFound):
                whole = page if "last_edited_time" in page else self._api.json("GET", f"/pages/{page['id']}")
                if not whole.get("in_trash"):
                    yield whole["id"], _version(whole)

    def references(self, text: str) -> list[str]:
        # A page that is open over a database is in the parameter p.
        places = [
            parse_qs(link.query).get("p", [link.path])[0]
            for link in links(text)
            if _HOST.fullmatch(link.hostname or "")
        ]
        return [str(UUID(found[0])) for place in places if (found := _ID.search(place))]

    def find(self, query: str) -> list[str]:
        """Notion searches only titles. Body text is found through Murph's index."""
        if not (words := keywords(query)):
            return []
        found = self._api.json("POST", "/search", json={"query": words, "page_size": FOUND, **_only("page")})
        return [page["id"] for page in found["results"]]

    def read(self, key: str, unless_version: str = "") -> Document | None:
        try:
            page = self._if_any(f"/pages/{key}")
        except NotFound:
            return self._database(key)
        version = _version(page)
        if version == unless_version and not version.endswith(UNSETTLED):
            return None
        title, facts = title_of(page), "\n".join(f"- {fact}" for fact in facts_of(page))
        markdown = f"{title}:\n{facts}\n\n{self._body(key)}" if facts else self._body(key)
        return Document(key, version, title, markdown, page["url"])

    def _body(self, key: str) -> str:
        content = self._api.json("GET", f"/pages/{key}/markdown")
        parts = [content["markdown"]]
        for block in content["unknown_block_ids"] if content["truncated"] else ():
            with suppress(NotFound):
                parts.append(self._if_any(f"/pages/{block}/markdown")["markdown"])
        return plain_markdown("\n".join(parts))

    def _database(self, key: str) -> Document:
        """A database that someone linked, as its first rows."""
        database = self._if_any(f"/databases/{key}")
        report = Report()
        rows = (row for table in database["data_sources"] for row in self._rows(table["id"], report))
        lines = [f"- {title_of(row)}. {'; '.join(facts_of(row))}" for row in islice(rows, PAGE_SIZE + 1)]
        extent = "Only some of its rows follow.\n\n" if report.problems or len(lines) > PAGE_SIZE else ""
        return Document(key, "", title_of(database), extent + "\n".join(lines[:PAGE_SIZE]), database["url"])

    def _if_any(self, path: str) -> Json:
        """Fetches by an id that may be of another kind of thing, to which Notion answers 400."""
        try:
            found: Json = self._api.json("GET", path)
        except Refused as error:
            if error.status != 400:
                raise
            raise NotFound(str(error)) from error
        if found.get("in_trash"):
            raise NotFound("It is in Notion's trash.")
        return found

    def _pages(self, report: Report) -> Iterator[Json]:
        yield from self._results("/search", report, **_only("page"))
        # Search may leave out a database's rows.
        for table in self._results("/search", report, **_only("data_source")):
            with suppress(NotFound):
                yield from self._rows(table["id"], report)

    def _rows(self, table: str, report: Report) -> Iterator[Json]:
        return (row for row in self._results(f"/data_sources/{table}/query", report) if row["object"] == "page")

    def _results(self, path: str, report: Report, **body: Any) -> Iterator[Json]:
        def fetch(cursor: Json) -> tuple[list[Json], Json | None]:
            batch = self._api.json("POST", path, json={**body, **cursor, "page_size": PAGE_SIZE})
            if (batch.get("request_status") or {}).get("type") == "incomplete":
                report.gap("Notion listed only part of its pages, so some may be missing from the index.")
            return batch["results"], {"start_cursor": batch["next_cursor"]} if batch["has_more"] else None

        return paged("Notion", fetch, {})


def _only(kind: str) -> Json:
    return {"filter": {"property": "object", "value": kind}}


def _version(page: Json) -> str:
    edited: str = page["last_edited_time"]
    return edited + (UNSETTLED if datetime.now(UTC) - datetime.fromisoformat(edited) < SETTLING else "")


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"notion": SourceKind(NotionOptions, Notion, live=True, secrets=("NOTION_API_KEY",))}
