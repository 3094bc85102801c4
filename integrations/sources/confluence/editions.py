"""Confluence Cloud and Data Center, whose APIs differ, behind the same few calls."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from integrations.errors import NotFound
from integrations.http import Json
from integrations.sources.atlassian import AtlassianApi
from integrations.sources.remote import FOUND, paged

PAGE_SIZE = 250


@dataclass(frozen=True)
class WikiPage:
    id: str
    # Empty if it is not one of those that Murph may read.
    space: str
    title: str
    version: str
    is_current: bool
    # Below the site's address.
    path: str
    # Its parent, which may be a folder or a whiteboard.
    parent: str | None
    # All that it lies in, if they came with it.
    ancestors: list[str] | None
    storage: str


class Edition(ABC):
    # Where the site's pages start, and its first API.
    context: str

    def __init__(self, api: AtlassianApi, spaces: list[str]) -> None:
        self._api, self._spaces = api, spaces

    @abstractmethod
    def space_name(self, space: str) -> str: ...

    @abstractmethod
    def pages(self, space: str, **filters: str) -> Iterator[WikiPage]:
        """The pages of a space, without their bodies."""

    @abstractmethod
    def page(self, key: str) -> WikiPage: ...

    @abstractmethod
    def anchor(self, title: str, heading: str) -> str: ...

    def ancestors(self, page: WikiPage) -> list[str]:
        """Raises `NotFound` if they cannot all be known."""
        if page.ancestors is None:
            raise NotFound("Confluence did not say where the page lies.")
        return page.ancestors

    def is_restricted(self, content: str) -> bool:
        """Whether it has a restriction of its own. Confluence does not show those that it inherits."""
        path = f"{self.context}/rest/api/content/{content}/restriction/byOperation/read"
        found = self._api.get(path, expand="restrictions.user,restrictions.group").get("restrictions", {})
        return any(found.get(kind, {}).get("results") != [] for kind in ("user", "group"))

    def matching(self, words: str) -> list[str]:
        spaces = ", ".join(f'"{space}"' for space in self._spaces)
        cql = f'type = page AND space IN ({spaces}) AND text ~ "{words}"'
        found = self._api.get(f"{self.context}/rest/api/search", cql=cql, limit=FOUND)
        return [each["content"]["id"] for each in found["results"] if each.get("content")]

    def _results(self, path: str, cursor_name: str, **params: Any) -> Iterator[Json]:
        def fetch(cursor: Json) -> tuple[list[Json], Json | None]:
            found = self._api.get(path, **params, **cursor, limit=PAGE_SIZE)
            # Only its cursor is taken, so the token never goes to an address that a response chose.
            link = found.get("_links", {}).get("next")
            return found["results"], link and {cursor_name: dict(parse_qsl(urlsplit(link).query))[cursor_name]}

        return paged("Confluence", fetch, {})


class Cloud(Edition):
    context = "/wiki"

    def __init__(self, api: AtlassianApi, spaces: list[str]) -> None:
        super().__init__(api, spaces)
        self._keys: dict[str, str] = {}

    def space_name(self, space: str) -> str:
        return str(self._space(space)["name"])

    def pages(self, space: str, **filters: str) -> Iterator[WikiPage]:
        path = f"/wiki/api/v2/spaces/{self._space(space)['id']}/pages"
        return map(self._page, self._results(path, "cursor", status="current", **filters))

    def page(self, key: str) -> WikiPage:
        found = self._api.get(f"/wiki/api/v2/pages/{key}", **{"body-format": "storage"})
        if found["spaceId"] not in self._keys:
            self._look_up(self._spaces)
        return self._page(found)

    def ancestors(self, page: WikiPage) -> list[str]:
        if not page.parent:
            return []
        found = self._api.get(f"/wiki/api/v2/pages/{page.id}/ancestors", limit=PAGE_SIZE)["results"]
        ancestors = [each["id"] for each in found]
        if page.parent not in ancestors or len(ancestors) >= PAGE_SIZE:
            raise NotFound("Confluence did not show all that the page lies in.")
        return ancestors

    def anchor(self, title: str, heading: str) -> str:
        return "-".join(heading.split())

    def _space(self, space: str) -> Json:
        if not (found := self._look_up([space])):
            raise NotFound(f"There is no space {space}.")
        return found[0]

    def _look_up(self, spaces: list[str]) -> list[Json]:
        found: list[Json] = self._api.get("/wiki/api/v2/spaces", keys=",".join(spaces), limit=PAGE_SIZE)["results"]
        self._keys |= {each["id"]: each["key"] for each in found}
        return found

    def _page(self, page: Json) -> WikiPage:
        return _page(page, self._keys.get(page["spaceId"], ""), page.get("parentId"), None)


class DataCenter(Edition):
    context = ""

    def space_name(self, space: str) -> str:
        return str(self._api.get(f"/rest/api/space/{space}")["name"])

    def pages(self, space: str, **filters: str) -> Iterator[WikiPage]:
        wanted = {"spaceKey": space, "type": "page", "status": "current", "expand": "version,ancestors,space"}
        return map(self._page, self._results("/rest/api/content", "start", **wanted, **filters))

    def page(self, key: str) -> WikiPage:
        found = self._api.get(f"/rest/api/content/{key}", expand="body.storage,version,ancestors,space")
        # A comment or an attachment has an id too, and the restrictions of the page that it is on.
        if found["type"] != "page":
            raise NotFound("It is not a page.")
        return self._page(found)

    def anchor(self, title: str, heading: str) -> str:
        anchor = "".join(f"{title.replace('-', '')}-{heading}".split())
        return anchor if anchor[0].isascii() and anchor[0].isalpha() else f"id-{anchor}"

    def _page(self, page: Json) -> WikiPage:
        ancestors = [each["id"] for each in page["ancestors"]] if "ancestors" in page else None
        space = page["space"]["key"]
        is_ours = space.lower() in map(str.lower, self._spaces)
        return _page(page, space if is_ours else "", ancestors[-1] if ancestors else None, ancestors)


def _page(page: Json, space: str, parent: str | None, ancestors: list[str] | None) -> WikiPage:
    storage = page.get("body", {}).get("storage", {}).get("value", "")
    # A page that moves gets a new address, but no new version.
    version = f"{page['version']['number']}:{space}"
    is_current = page["status"] == "current"
    return WikiPage(
        page["id"], space, page["title"], version, is_current, page["_links"]["webui"], parent, ancestors, storage
    )
