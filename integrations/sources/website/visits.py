"""What the last crawl learned of each page, so that the next can ask only whether it changed.

It is a cache in the home folder. Without it, a crawl fetches every page whole.
"""

import json
import sys
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from integrations.host import home


@dataclass(frozen=True)
class Visit:
    etag: str = ""
    modified: str = ""
    # Of the bytes, by which a page is known under a second address.
    digest: str = ""
    # Of its document. Empty if it has none.
    version: str = ""
    canonical: str | None = None
    unindexed: bool = False
    # Keys, one a line. Most pages of a site have the same, and share the string.
    links: str = ""

    @property
    def conditions(self) -> dict[str, str]:
        given = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in given.items() if value and value.isascii()}


def load(site: str) -> dict[str, Visit]:
    try:
        stored = json.loads(_path(site).read_text(encoding="utf-8"))
        links = [sys.intern(each) for each in stored["links"]]
        return {key: Visit(**{**visit, "links": links[visit["links"]]}) for key, visit in stored["pages"].items()}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def save(site: str, visits: dict[str, Visit]) -> None:
    places = {links: at for at, links in enumerate({visit.links for visit in visits.values()})}
    pages = {key: asdict(visit) | {"links": places[visit.links]} for key, visit in visits.items()}
    _path(site).parent.mkdir(mode=0o700, exist_ok=True)
    home.write_private(_path(site), json.dumps({"links": list(places), "pages": pages}))


def forget(site: str) -> None:
    _path(site).unlink(missing_ok=True)


def _path(site: str) -> Path:
    return home.folder() / "cache" / f"website-{sha256(site.encode()).hexdigest()[:16]}.json"
