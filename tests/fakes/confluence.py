from base64 import b64encode
from urllib.parse import quote_plus, urlencode

from aiohttp import web

from tests.fakes import specs
from tests.fakes.service import FakeService

SPACES = {"OPS": "101", "HR": "102"}
# Confluence caps a page of results without saying so.
CAP = 2


def basic(token):
    return "Basic " + b64encode(f"murph@acme.example:{token}".encode()).decode()


class FakeConfluence(FakeService):
    """Cloud. The token's owner may read restricted pages, and an `expired` token is served as a stranger."""

    secrets = {"CONFLUENCE_TOKEN": "confluence-token"}
    found = "Can read The OPS space"
    context = "/wiki"

    def __init__(self):
        super().__init__()
        self.content, self.expired = {}, False

    @property
    def options(self):
        return {"kind": "confluence", "url": self.url, "email": "murph@acme.example", "spaces": ["OPS"]}

    def add(self, title, storage="", parent=None, space="OPS", **facts):
        """`readers` is "user" or "group" for a restriction, or the status with which the question is refused."""
        key = facts.pop("id", str(1000 + len(self.content)))
        usual = {"type": "page", "status": "current", "number": 1, "readers": None}
        self.content[key] = usual | {"id": key, "title": title, "storage": storage, "parent": parent, "space": space}
        self.content[key] |= facts
        return key

    def plant(self, title, text):
        self.key, self.delete = self.add(title, f"<p>{text}</p>"), self.content.clear
        self.pasted = self.url + self.context + self._webui(self.content[self.key])
        self.trash = lambda: self.content[self.key].update(status="trashed")
        self.restrict = lambda: self.content[self.key].update(readers="group")

    def is_authorised(self, headers):
        return headers.get("Authorization") == basic("confluence-token")

    def answer(self, request, body):
        if request.path.startswith("/wiki/api/v2"):
            specs.check_openapi("confluence-v2-openapi-slice.json", request, body, under="/wiki/api/v2")
        else:
            specs.check_openapi("confluence-v1-openapi-slice.json", request, body)
        query = request.query
        match request.path.split("/")[2:]:
            case ["rest", "api", *route]:
                return self._shared(route, query)
            case ["api", "v2", "spaces"]:
                keys = [key for key in query["keys"].split(",") if key in SPACES and not self.expired]
                return {"results": [{"id": SPACES[key], "key": key, "name": f"The {key} space"} for key in keys]}
            case ["api", "v2", "spaces", space, "pages"]:
                [key] = [key for key in SPACES if SPACES[key] == space]
                return self._list(request, "cursor", key, query.get("status", "current,archived"))
            case ["api", "v2", "pages", key] if self._has(key) and self.content[key]["type"] == "page":
                return self._page(self.content[key], query.get("body-format") == "storage")
            case ["api", "v2", "pages", key, "ancestors"] if self._has(key):
                return {"results": self._ancestors(self.content[key])}
        return web.json_response({"errors": [{"status": 404}]}, status=404)

    def _shared(self, route, query):
        match route:
            case ["user", "current"]:
                return {"type": "anonymous" if self.expired else "known", "displayName": "Murph"}
            case ["content", key, "restriction", "byOperation", "read"] if self._has(key):
                if isinstance(readers := self.content[key]["readers"], int):
                    return web.json_response({}, status=readers)
                asked = [kind for kind in ("user", "group") if f"restrictions.{kind}" in query["expand"]]
                return {"restrictions": {kind: {"results": [{"name": "x"}] * (kind == readers)} for kind in asked}}
            case ["search"]:
                scope, _, words = query["cql"].partition(" AND text ~ ")
                assert scope == 'type = page AND space IN ("OPS")'
                assert words.count('"') == 2
                found = [page for page in self.content.values() if words.strip('"').split()[0] in page["storage"]]
                return {"results": [{"content": {"id": page["id"]}} for page in found if not self.expired]}
        return web.json_response({"statusCode": 404}, status=404)

    def _has(self, key):
        return key in self.content and not self.expired

    def _list(self, request, cursor, space, statuses):
        pages = [
            self._page(page, False)
            for page in self.content.values()
            if (page["type"], page["space"]) == ("page", space) and page["status"] in statuses and not self.expired
            if request.query.get("title", page["title"]) == page["title"]
        ]
        end = int(request.query.get(cursor, 0)) + CAP
        following = {"next": f"{request.path}?{urlencode({**request.query, cursor: end})}"} if end < len(pages) else {}
        return {"results": pages[end - CAP : end], "_links": following}

    def _ancestors(self, page):
        parent = self.content.get(page["parent"])
        return [*self._ancestors(parent), {"id": parent["id"], "type": parent["type"]}] if parent else []

    def _page(self, page, with_body):
        return {
            **{name: page[name] for name in ("id", "title", "status")},
            "version": {"number": page["number"]},
            "body": {"storage": {"value": page["storage"]}} if with_body else {},
            "_links": {"webui": self._webui(page)},
            **self._place(page),
        }

    def _place(self, page):
        return {"spaceId": SPACES[page["space"]], "parentId": page["parent"]}

    def _webui(self, page):
        return f"/spaces/{page['space']}/pages/{page['id']}/{quote_plus(page['title'])}"


class FakeDataCenter(FakeConfluence):
    """There is no specification to check it against."""

    context = "/confluence"

    @property
    def options(self):
        return {"kind": "confluence", "url": self.url + self.context, "spaces": ["OPS"]}

    def plant(self, title, text):
        super().plant(title, text)
        self.pasted = f"{self.url}/confluence/pages/viewpage.action?pageId={self.key}"

    def is_authorised(self, headers):
        return headers.get("Authorization") == "Bearer confluence-token"

    def throttled(self, seconds):
        return web.Response(status=403, headers={"Retry-After": str(seconds)})

    def answer(self, request, body):
        assert request.path.startswith("/confluence/rest/api/")
        query = request.query
        match route := request.path.split("/")[4:]:
            case ["space", key] if key in SPACES and not self.expired:
                return {"key": key, "name": f"The {key} space"}
            case ["content"]:
                assert {"version", "ancestors", "space"} <= set(query["expand"].split(","))
                return self._list(request, "start", query["spaceKey"], query["status"])
            case ["content", key] if self._has(key):
                return self._page(self.content[key], "body.storage" in query["expand"])
        return self._shared(route, query)

    def _place(self, page):
        return {"type": page["type"], "space": {"key": page["space"]}, "ancestors": self._ancestors(page)}

    def _webui(self, page):
        return f"/display/{page['space']}/{quote_plus(page['title'])}"
