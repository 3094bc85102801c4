from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from urllib.parse import parse_qsl, urlsplit

from integrations.http import Json, Quota, Service, read_quota
from integrations.sources.remote import paged

if TYPE_CHECKING:
    from httpx2 import Response

API_VERSION = "2026-03-10"
PAGE_SIZE = 100

T = TypeVar("T")


@dataclass(frozen=True)
class _Page(Generic[T]):
    etag: str
    items: list[T]
    following: dict[str, str] | None


class GitHubApi(Service):
    """GitHub counts reads, issue searches and code searches apart, so each needs one of these."""

    # A renamed repository redirects.
    follows_redirects = True

    def __init__(self, url: str, token: Callable[[], str]) -> None:
        headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": API_VERSION}
        super().__init__("GitHub", url, lambda: headers | {"Authorization": f"Bearer {token()}"})
        self._seen: dict[str, list[_Page[Any]]] = {}

    def is_throttled(self, response: "Response") -> bool:
        limited = "retry-after" in response.headers or response.headers.get("x-ratelimit-remaining") == "0"
        return response.status_code == 429 or (
            response.status_code == 403 and (limited or "rate limit" in response.text.lower())
        )

    def quotas(self, response: "Response") -> list[Quota]:
        return read_quota(response, "x-ratelimit")

    def all(self, path: str, under: str = "", **filters: str) -> Iterator[Json]:
        def fetch(params: Json) -> tuple[list[Json], Json | None]:
            response = self.request("GET", path, params=params)
            return self.body(response)[under] if under else self.body(response), _following(response)

        return paged("GitHub", fetch, {"per_page": PAGE_SIZE, **filters})

    def poll(self, path: str, digest: Callable[[Any], list[T]], **first: Any) -> list[T]:
        """The digest of each page. A page that is as it was the last time costs no quota."""
        earlier = iter(self._seen.get(path, []))

        def fetch(params: Json) -> tuple[list[_Page[T]], Json | None]:
            page = next(earlier, None)
            # A last page that is full stays the same when another begins after it.
            fits = page and page.etag and (page.following or len(page.items) != first.get("per_page"))
            response = self.request("GET", path, {"If-None-Match": page.etag} if page and fits else {}, params=params)
            if not (page and response.status_code == 304):
                page = _Page(response.headers.get("etag", ""), digest(self.body(response)), _following(response))
            return [page], page.following

        pages = self._seen[path] = list(paged("GitHub", fetch, first))
        return [item for page in pages for item in page.items]


def _following(response: "Response") -> dict[str, str] | None:
    """Only the next link's parameters are used, so the token never goes to an address that a response chose."""
    link = response.links.get("next")
    return dict(parse_qsl(urlsplit(link["url"]).query)) if link else None
