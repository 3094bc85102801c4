import json

from aiohttp import web
from standardwebhooks import Webhook

from tests.fakes.server import FakeServer


class FakeReceiver(FakeServer):
    """An integrator's webhook endpoint. It answers with each of `statuses` once, and then with 204."""

    def __init__(self):
        self.requests, self.statuses, self.secret = [], [], None

    async def handle(self, request):
        self.requests.append((await request.read(), dict(request.headers)))
        status = self.statuses.pop(0) if self.statuses else 204
        return web.Response(status=status, headers={"Location": f"{self.url}/elsewhere"})

    def events(self, kind):
        """The data of each event of this type. A bad signature raises."""
        verified = [Webhook(self.secret).verify(body, headers) for body, headers in self.requests]
        assert verified == [json.loads(body) for body, _ in self.requests]
        return [event["data"] for event in verified if event["type"] == kind]
