"""Calls to outside services: time-outs, rate limits, and errors that say whether a retry helps."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from ssl import SSLContext
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from integrations import deadlines
from integrations.db import database
from integrations.errors import NotFound, ServiceError
from integrations.text.secrets import mask

if TYPE_CHECKING:
    from httpx2 import Client, Response

C = TypeVar("C")

TIMEOUT_SECONDS = 20
# A whole body may take this many times as long as the wait for one part of it.
BODY_TIMEOUTS = 3
TRIES = 3
USUAL_WAIT = 60
# The longest rate limit that is waited out: while someone waits for an answer, and in the background.
BRIEF_WAIT, PATIENT_WAIT = 1, 65
# The share of a quota that background work leaves for answering.
RESERVE = 0.2

Json = dict[str, Any]

_in_background: ContextVar[bool] = ContextVar("in_background", default=False)


@contextmanager
def background() -> Iterator[None]:
    """Nobody waits for these calls: they sit out short rate limits, and leave part of each quota unused."""
    token = _in_background.set(True)
    try:
        yield
    finally:
        _in_background.reset(token)


def in_background() -> bool:
    return _in_background.get()


class Refused(ServiceError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, retry=status == 408 or status >= 500)
        self.status = status


@dataclass(frozen=True)
class Quota:
    limit: float
    remaining: float
    # Seconds since the epoch.
    resets_at: float


class LazyClient(Generic[C]):
    """Importing an SDK takes seconds, so a client opens on first use, and once however many threads ask."""

    def __init__(self, open_client: Callable[[], C]) -> None:
        self._open = open_client
        self._opening = threading.Lock()
        self._opened: C | None = None

    def __call__(self) -> C:
        with self._opening:
            if self._opened is None:
                self._opened = self._open_or_explain()
            return self._opened

    def _open_or_explain(self) -> C:
        from httpx2 import InvalidURL

        try:
            return self._open()
        except (ImportError, OSError, ValueError, InvalidURL) as error:
            advice = "Check the proxy and certificate variables, such as HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            raise ServiceError(f"Cannot set up a connection ({mask(str(error))}). {advice}", retry=False) from error


class Service:
    """One API under one rate limit. A subclass says how its service reports that limit."""

    follows_redirects = False
    # For a service that reports no quota: the requests a minute that it is known to allow.
    per_minute = 0

    def __init__(self, name: str, url: str, headers: Callable[[], Mapping[str, str]] = dict) -> None:
        self.name, self._url, self._headers = name, url, headers
        self._client = LazyClient(self._open)
        self._closed_until = self._reserved_until = 0.0
        # When the latest requests were sent: as many as background work may fill a minute with.
        self._sent: deque[float] = deque(maxlen=int(self.per_minute * (1 - RESERVE)))

    def json(self, method: str, path: str, **request: Any) -> Any:
        return self.body(self.request(method, path, **request))

    def body(self, response: "Response") -> Any:
        try:
            return response.json()
        except (ValueError, RecursionError) as error:
            raise ServiceError(f"{self.name} did not answer with JSON. Check its address.") from error

    def request(self, method: str, path: str, headers: Mapping[str, str] | None = None, **request: Any) -> "Response":
        """Raises `NotFound` or `ServiceError`. Only a request that a rate limit turned away is sent again."""
        for _ in range(TRIES):
            self._wait_for_turn()
            response = self.send(method, path, {**self._headers(), **(headers or {})}, request)
            if low := [quota for quota in self.quotas(response) if quota.remaining < RESERVE * quota.limit]:
                self._reserved_until = max(quota.resets_at for quota in low)
            if not self.is_throttled(response):
                return self.checked(response)
            self._closed_until = time.time() + self._asked_wait(response)
        raise self._limited(self._closed_until - time.time())

    def is_throttled(self, response: "Response") -> bool:
        return response.status_code in (429, 529)

    def quotas(self, response: "Response") -> list[Quota]:
        return []

    def refusal(self, response: "Response") -> Refused:
        if (status := response.status_code) == 401:
            return self.bad_key()
        return Refused(f"{self.name} answered {status}: {' '.join(mask(response.text).split())[:200]}", status)

    def bad_key(self) -> Refused:
        return Refused(f"{self.name} refused the key. It may have been revoked: replace it.", 401)

    def _wait_for_turn(self) -> None:
        deadlines.check()
        patient = in_background()
        paced_until = self._sent[0] + 60 if self._sent and len(self._sent) == self._sent.maxlen else 0
        wait = max(self._closed_until, max(self._reserved_until, paced_until) if patient else 0) - time.time()
        if wait > (PATIENT_WAIT if patient else BRIEF_WAIT):
            raise self._limited(wait)
        database.release()
        (deadlines.rest if patient else time.sleep)(max(wait, 0))
        self._sent.append(time.time())

    def _limited(self, wait: float) -> ServiceError:
        wait = max(wait, 1)
        return ServiceError(f"{self.name}'s rate limit was reached. Murph waits {wait:.0f} s.", wait=wait)

    def _asked_wait(self, response: "Response") -> float:
        with suppress(KeyError, ValueError):
            return float(int(response.headers["retry-after"]))
        spent = [quota.resets_at - time.time() for quota in self.quotas(response) if quota.remaining <= 0]
        return max(spent, default=USUAL_WAIT)

    def send(self, method: str, path: str, headers: dict[str, str], request: dict[str, Any]) -> "Response":
        import httpx2

        try:
            return self._client().request(method, self._url + path, headers=headers, **request)
        except (httpx2.LocalProtocolError, UnicodeError):
            # The error's own text would show the key.
            raise ServiceError(f"The key for {self.name} holds a stray character.", retry=False) from None
        except httpx2.HTTPError as error:
            raise ServiceError(f"{self.name} did not answer: {mask(str(error)) or type(error).__name__}") from error

    def checked(self, response: "Response") -> "Response":
        status = response.status_code
        if response.is_success or status == 304:
            return response
        if status in (404, 410):
            raise NotFound(f"{self.name} does not have it, or does not let Murph read it.")
        raise self.refusal(response)

    def _open(self) -> "Client":
        import httpx2

        return httpx2.Client(
            verify=tls(), timeout=TIMEOUT_SECONDS, follow_redirects=self.follows_redirects, event_hooks=EVENT_HOOKS
        )


def read_quota(response: "Response", prefix: str, *, per_second: int = 1) -> list[Quota]:
    """The quota in the headers PREFIX-limit, -remaining and -reset, if the response has them."""
    try:
        limit, remaining, reset = (int(response.headers[f"{prefix}-{end}"]) for end in ("limit", "remaining", "reset"))
    except (KeyError, ValueError):
        return []
    return [Quota(limit, remaining, reset / per_second)]


def _hang_up_on_a_trickle(response: "Response") -> None:
    """A client's own time-out starts again with each byte."""
    import httpx2

    body = cast(httpx2.SyncByteStream, response.stream)
    ends = time.monotonic() + BODY_TIMEOUTS * (response.request.extensions["timeout"]["read"] or TIMEOUT_SECONDS)

    class Timed(httpx2.SyncByteStream):
        def __iter__(self) -> Iterator[bytes]:
            for part in body:
                if time.monotonic() > ends:
                    raise httpx2.ReadTimeout("Its answer came too slowly.")
                yield part

        def close(self) -> None:
            body.close()

    response.stream = Timed()


# For every client, an SDK's too.
EVENT_HOOKS: dict[str, list[Callable[..., Any]]] = {"response": [_hang_up_on_a_trickle]}


@cache
def tls() -> SSLContext:
    """The TLS context of every client, shared since loading the certificates is slow."""
    import httpx2

    return httpx2.create_ssl_context()
