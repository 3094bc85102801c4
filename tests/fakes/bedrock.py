import json
from urllib.parse import unquote

from aiohttp import web

from tests.fakes.anthropic import FakeAnthropic


class FakeBedrock(FakeAnthropic):
    """InvokeModel: the model is in the path, and only some models take a schema."""

    secrets = {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy"}
    takes_schema = True

    def __init__(self):
        super().__init__()
        self.calls = []

    @property
    def config(self):
        return {"model": {"provider": "bedrock", "region": "eu-west-1", "base_url": self.url}}

    async def handle(self, request):
        body, model = await request.json(), unquote(request.path).removeprefix("/model/").removesuffix("/invoke")
        self.calls.append({"model": model, "authorization": request.headers["Authorization"], **body})
        if "output_config" in body and not self.takes_schema:
            return web.json_response({"message": "output_config.format: Extra inputs are not permitted"}, status=400)
        asked = body.get("output_config") or {
            "format": {"schema": json.loads(body["system"][0]["text"].splitlines()[-1])}
        }
        return await super().handle(_Request(body | {"model": model, "output_config": asked}))


class _Request:
    def __init__(self, body):
        self._body = body

    async def json(self):
        return self._body
