import asyncio
import json

import pytest

from murph_site.web import bodies


def serve(*parts, stall=False):
    """The status of the answer, and the body that reached Django."""
    waiting, sent, reached = list(parts), [], []

    async def receive():
        if not waiting:
            await asyncio.Event().wait()
        return {"type": "http.request", "body": waiting.pop(0), "more_body": bool(waiting) or stall}

    async def send(message):
        sent.append(message)

    async def django(scope, receive, send):
        reached.append((await receive())["body"])
        await send({"status": 200})

    asyncio.run(bodies.buffered(django)({"type": "http"}, receive, send))
    return sent[0]["status"], reached


def test_a_body_that_stalls_never_reaches_a_thread(monkeypatch):
    monkeypatch.setattr(bodies, "SECONDS", 0.01)

    assert serve(b"{", stall=True) == (408, [])


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"[" * 100_000, 400), (b' {"a":' * 101 + b"1" + b"}" * 101, 400), (b"x" * 3_000_000, 413)],
    ids=["lists", "objects", "large"],
)
def test_a_body_past_a_limit_is_refused(body, status):
    assert serve(body[:10], body[10:]) == (status, [])


def test_brackets_in_text_and_side_by_side_are_no_nesting():
    body = json.dumps({"text": '\\"' + "[{" * 500, "rows": [[number] for number in range(500)]}).encode()

    assert serve(body[:10], body[10:]) == (200, [body])
