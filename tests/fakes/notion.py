from uuid import uuid4

from aiohttp import web

from tests.fakes import specs
from tests.fakes.service import FakeService

LONG_AGO = "2025-03-04T10:00:00.000Z"


def rich(text):
    return [{"type": "text", "plain_text": text}]


class FakeNotion(FakeService):
    """Lists two results at a time, after a first batch that is empty."""

    secrets = {"NOTION_API_KEY": "notion-key"}
    found = "Can read the pages that are shared with Murph"

    def __init__(self):
        super().__init__()
        self.pages, self.bodies, self.databases = {}, {}, {}
        self.incomplete, self.partial, self.broken = False, set(), {}

    @property
    def options(self):
        return {"kind": "notion", "api_url": f"{self.url}/v1"}

    def add(self, title, markdown="", database=None, edited=LONG_AGO, overflow=None, **properties):
        key = str(uuid4())
        self.pages[key] = {
            "object": "page",
            "id": key,
            "url": f"https://www.notion.so/{title.replace(' ', '-')}-{key.replace('-', '')}",
            "last_edited_time": edited,
            "in_trash": False,
            "parent": {"data_source_id": self.databases[database]["data_sources"][0]["id"]} if database else {},
            "properties": {"Name": {"type": "title", "title": rich(title)}, **properties},
        }
        self.bodies[key] = {"markdown": markdown, "truncated": bool(overflow), "unknown_block_ids": []}
        if overflow:
            unshared, rest = str(uuid4()), str(uuid4())
            self.bodies[key]["unknown_block_ids"] = [unshared, rest]
            self.bodies[rest] = {"markdown": overflow, "truncated": False, "unknown_block_ids": []}
        return key

    def plant(self, title, text):
        self.key, self.delete = self.add(title, text), self.pages.clear
        self.pasted = self.pages[self.key]["url"]

    def add_database(self, title):
        key = str(uuid4())
        url = f"https://www.notion.so/acme/{key.replace('-', '')}?v={uuid4().hex}"
        self.databases[key] = {"id": key, "title": rich(title), "url": url, "data_sources": [{"id": str(uuid4())}]}
        return key

    def is_authorised(self, headers):
        return headers.get("Authorization") == "Bearer notion-key"

    def answer(self, request, body):
        specs.check_openapi("notion-openapi.json", request, body)
        assert request.headers["Notion-Version"] == "2026-03-11"
        match request.method, request.path.split("/")[2:]:
            case "GET", ["users", "me"]:
                return {"object": "user", "type": "bot", "name": "Murph"}
            case "POST", ["search"]:
                return self._search(body)
            case "POST", ["data_sources", key, "query"]:
                rows = self._list([p for p in self.pages.values() if p["parent"].get("data_source_id") == key], body)
                return rows | ({"request_status": {"type": "incomplete"}} if self.incomplete else {})
            case "GET", ["pages", key] if key in self.databases:
                return _error(400, "validation_error")
            case "GET", ["pages", key]:
                return self.pages.get(key) or _error(404, "object_not_found")
            case "GET", ["pages", key, "markdown"] if key in self.broken:
                return _error(*self.broken[key])
            case "GET", ["pages", key, "markdown"]:
                return self.bodies.get(key) or _error(404, "object_not_found")
            case "GET", ["databases", key]:
                return self.databases.get(key) or _error(404, "object_not_found")
        raise AssertionError(f"Unexpected {request.method} {request.path}")

    def _search(self, body):
        kind = body.get("filter", {}).get("value", "page")
        assert kind in ("page", "data_source")
        if kind == "data_source":
            return self._list([each["data_sources"][0] for each in self.databases.values()], body)
        pages = [page for page in self.pages.values() if not page["parent"]]
        if "query" in body:
            wanted = set(body["query"].split())
            titled = [
                p for p in pages if wanted & set(p["properties"]["Name"]["title"][0]["plain_text"].lower().split())
            ]
            return {"results": titled, "has_more": False}
        shown = [{"object": "page", "id": page["id"]} if page["id"] in self.partial else page for page in pages]
        if self.incomplete:
            return self._list(shown[:1], body) | {"request_status": {"type": "incomplete"}}
        return self._list(shown, body)

    def _list(self, results, body):
        assert 1 <= body["page_size"] <= 100
        start = int(body.get("start_cursor", -2))
        more = max(start + 2, 0) < len(results)
        batch = results[start : start + 2] if start >= 0 else []
        return {"object": "list", "results": batch, "has_more": more, "next_cursor": str(start + 2) if more else None}


def _error(status, code):
    return web.json_response({"object": "error", "status": status, "code": code, "message": code}, status=status)
