import httpx2

from tests.fakes.service import FakeService

PUBLIC = "93.184.215.14"


class FakeSearch(FakeService):
    """Brave and Tavily."""

    secrets = {"BRAVE_API_KEY": "brave-key", "TAVILY_API_KEY": "tavily-key"}

    def __init__(self):
        super().__init__()
        self.results, self.queries, self.extracts = [], [], {}

    @property
    def options(self):
        return {"kind": "web", "search": "brave", "api_url": self.url}

    def is_authorised(self, headers):
        return headers.get("X-Subscription-Token") == "brave-key" or headers.get("Authorization") == "Bearer tavily-key"

    def answer(self, request, body):
        results = [{"url": url, "title": "A page"} for url in self.results]
        match request.method, request.path:
            case "GET", "/res/v1/web/search":
                assert len(request.query["q"]) <= 400
                assert len(request.query["q"].split()) <= 50
                self.queries.append(request.query["q"])
                return {"type": "search"} | ({"web": {"results": results}} if results else {})
            case "POST", "/search":
                self.queries.append(body["query"])
                return {"results": results}
            case "POST", "/extract":
                pages = [
                    {"url": url, "raw_content": self.extracts[url]} for url in body["urls"] if url in self.extracts
                ]
                return {"results": pages, "failed_results": []}
        raise AssertionError(f"Unexpected {request.method} {request.path}")


class FakeInternet:
    """Stands in for the resolver and the transport, so that no socket is opened."""

    def __init__(self, monkeypatch):
        self.pages, self.addresses, self.requests = {}, {}, []
        monkeypatch.setattr("integrations.sources.web.public_web.resolve", self._resolve)
        monkeypatch.setattr("integrations.sources.web.public_web.network", lambda: httpx2.MockTransport(self._serve))

    def publish(self, url, text="", status=200, **headers):
        self.pages[url] = status, text, {"content-type": "text/html; charset=utf-8"} | headers
        return url

    def _resolve(self, host):
        given = self.addresses.get(host, [PUBLIC])
        return given() if callable(given) else given

    def _serve(self, request):
        self.requests.append(request)
        url = f"{request.url.scheme}://{request.headers['host']}{request.url.raw_path.decode()}"
        status, text, headers = self.pages.get(url, (404, "", {}))
        return httpx2.Response(status, headers=headers, content=text)
