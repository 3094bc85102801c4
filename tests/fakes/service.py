import asyncio
import traceback

from aiohttp import web

from tests.fakes.server import FakeServer


class FakeService(FakeServer):
    """An API that can be told to fail. A subclass gives `is_authorised`, `answer`, and its own form of each refusal.

    An assertion that fails in `answer` means that Murph broke the API's contract, and fails the test on exit.
    """

    def __init__(self):
        self.requests, self.violations = [], []
        # Each is used for one request.
        self.faults = []
        self.revoked, self.delay, self.headers = False, 0, {}

    def __exit__(self, *details):
        super().__exit__(*details)
        assert not self.violations, self.violations[0]

    def throttle(self, seconds, times=1):
        self.faults += [self.throttled(seconds) for _ in range(times)]

    def break_down(self, times=50):
        self.faults += [web.Response(status=502, text="Bad gateway") for _ in range(times)]

    def throttled(self, seconds):
        return web.json_response({}, status=429, headers={"Retry-After": str(seconds)})

    def unauthorised(self):
        return web.json_response({"message": "Bad credentials"}, status=401)

    def paths(self, part=""):
        return [path for path, _ in self.requests if part in path]

    async def handle(self, request):
        body = await request.json() if request.can_read_body else None
        self.requests.append((request.path, body or dict(request.query)))
        await asyncio.sleep(self.delay)
        if self.faults:
            return self.faults.pop(0)
        if self.revoked or not self.is_authorised(request.headers):
            return self.unauthorised()
        try:
            answer = self.answer(request, body)
        except Exception:
            self.violations.append(traceback.format_exc())
            return web.Response(status=400)
        response = answer if isinstance(answer, web.Response) else web.json_response(answer)
        response.headers.update(self.headers)
        return response
