from hashlib import sha256

from aiohttp import web

from tests.fakes.service import FakeService

THEME = """<html><head><title>Acme docs</title>{head}</head>
<body><nav>{nav}</nav><main>{body}</main><footer>{footer}</footer></body></html>"""


class FakeWebsite(FakeService):
    """A static site below /docs/, whose navigation links every page that is `listed`."""

    secrets = {}
    found = "Can read Acme docs, at http://127.0.0.1"

    def __init__(self):
        super().__init__()
        # By path. `files` are served as they are, from the arguments of a response.
        self.pages, self.files, self.listed = {"/docs/": ("", "")}, {}, []
        self.footer = "Built on Monday"
        # The paths that were sent whole.
        self.sent = []

    @property
    def options(self):
        return {"kind": "website", "url": f"{self.url}/docs/", "delay": 0}

    def add(self, path, body, head="", listed=True):
        self.pages[path] = head, body
        self.listed += [path] * listed

    def redirect(self, path, to):
        self.files[path] = {"status": 301, "headers": {"Location": to}}

    def plant(self, title, text):
        self.key, self.pasted = "restores/", f"{self.url}/docs/restores/#top"
        self.add("/docs/restores/", f"<h1>{title}</h1><p>{text}</p>")
        self.delete = lambda: self.pages.pop("/docs/restores/")

    def is_authorised(self, headers):
        return True

    def answer(self, request, body):
        assert (request.method, request.headers["User-Agent"]) == ("GET", "Murph")
        if request.path in self.files:
            return web.Response(**self.files[request.path])
        if request.path not in self.pages:
            return web.Response(status=404)
        head, body = self.pages[request.path]
        nav = "".join(f'<a href="{path}">A page</a>' for path in self.listed)
        page = THEME.format(head=head, nav=nav, body=body, footer=self.footer)
        etag = f'"{sha256(page.encode()).hexdigest()}"'
        if request.headers.get("If-None-Match") == etag:
            return web.Response(status=304)
        self.sent.append(request.path)
        return web.Response(text=page, content_type="text/html", headers={"ETag": etag})
