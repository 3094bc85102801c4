"""Requests to one site, as its robots.txt allows them."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from integrations import deadlines, http
from integrations.errors import MurphError, NotFound
from integrations.http import Refused, Service
from integrations.sources.website.scope import CrawlScope

if TYPE_CHECKING:
    from httpx2 import Response
    from protego import Protego

AGENT = "Murph"
MAX_PAGE_MB = 10
MAX_REDIRECTS = 5
MAX_DELAY = 30
ROBOTS_SECONDS = 3600


class Withheld(NotFound):
    """A page that is there, but not for Murph. `what` names its kind, in the plural."""

    def __init__(self, message: str, what: str) -> None:
        super().__init__(message)
        self.what = what


class Client(Service):
    def __init__(self, scope: CrawlScope, *, delay: float, intranet: bool) -> None:
        super().__init__(scope.origin.partition("://")[2], "", lambda: {"User-Agent": AGENT})
        self._scope, self._delay, self._intranet = scope, delay, intranet
        self._robots: tuple[float, Protego] | None = None
        self._crawl_delay = self._answered_at = 0.0

    def page(self, key: str, headers: dict[str, str]) -> "Response":
        return self._follow(self._scope.address(key), self._admit_page, headers)

    def file(self, url: str) -> "Response":
        """A robots.txt or a sitemap, which may lie above the site's address but never on another host."""
        return self._follow(url, self._admit_file, {})

    def robots(self, *, fresh: bool = False) -> "Protego":
        """The site's robots.txt. As in RFC 9309, all is allowed without one, and nothing while the server fails."""
        from protego import Protego

        if fresh or not self._robots or time.monotonic() - self._robots[0] > ROBOTS_SECONDS:
            try:
                text = self.file(f"{self._scope.origin}/robots.txt").content.decode("utf-8-sig", "replace")
            except NotFound:
                text = ""
            except Refused as error:
                if error.retry:
                    raise
                text = ""
            self._robots = time.monotonic(), Protego.parse(text)
            self._crawl_delay = min(self._robots[1].crawl_delay(AGENT) or 0, MAX_DELAY)
        return self._robots[1]

    def send(self, method: str, path: str, headers: dict[str, str], request: dict[str, Any]) -> "Response":
        from integrations.sources.web.public_web import get

        if http.in_background():
            deadlines.rest(self._answered_at + max(self._delay, self._crawl_delay) - time.monotonic())
        try:
            return get(path, headers, intranet=self._intranet, max_bytes=MAX_PAGE_MB * 1_000_000)
        finally:
            self._answered_at = time.monotonic()

    def checked(self, response: "Response") -> "Response":
        if response.status_code in (401, 403):
            raise Withheld(f"{response.url} needs a login, or turns Murph away.", "pages that need a login")
        if response.status_code in (404, 410):
            raise NotFound(f"There is no page at {response.url}.")
        return response if response.has_redirect_location else super().checked(response)

    def is_throttled(self, response: "Response") -> bool:
        return response.status_code == 429 or (response.status_code == 503 and "retry-after" in response.headers)

    def refusal(self, response: "Response") -> Refused:
        return Refused(f"{response.url} answered {response.status_code}.", response.status_code)

    def _follow(self, first: str, admit: Callable[[str], None], headers: dict[str, str]) -> "Response":
        url = first
        for _ in range(MAX_REDIRECTS + 1):
            admit(url)
            # Validators are those of one address.
            response = self.request("GET", url, headers if url == first else {})
            if not response.has_redirect_location:
                return response
            url = urljoin(url, response.headers["location"]).partition("#")[0]
        raise MurphError(f"{first} redirects more than {MAX_REDIRECTS} times.")

    def _admit_page(self, url: str) -> None:
        if self._scope.key(url) is None:
            elsewhere = f"It leads to {url.partition('?')[0]}, which is not below {self._scope.url}."
            raise Withheld(f"{elsewhere} If the site has moved there, change url.", "pages that redirect off the site")
        if not self.robots().can_fetch(url, AGENT):
            raise Withheld(f"The site's robots.txt forbids reading {url}.", "pages that robots.txt forbids")

    def _admit_file(self, url: str) -> None:
        if not self._scope.is_on_host(url):
            raise NotFound(f"{url} is on another host.")
