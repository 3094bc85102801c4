"""Downloads from addresses that anyone may have chosen, without ever reaching a private network."""

import socket
import time
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address, ip_network

import httpx2

from integrations.errors import MurphError, NotFound, ServiceError
from integrations.http import tls

MAX_BYTES = 2_000_000
MAX_REDIRECTS = 5
SECONDS = 15

_NAT64 = ip_network("64:ff9b::/96")
_UNICAST = ip_network("2000::/3")
# Azure's host agent has an address that looks public.
_HOST_AGENT = ip_address("168.63.129.16")


@dataclass(frozen=True)
class Download:
    url: str
    media_type: str
    data: bytes
    charset: str


def download(url: str, *, intranet: bool = False, max_bytes: int = MAX_BYTES) -> Download:
    """Fetches a page. With `intranet`, its own host may be a private one; no other that it redirects to may."""
    deadline, first = time.monotonic() + SECONDS, _parsed(url)
    for _ in range(MAX_REDIRECTS + 1):
        is_own = _parsed(url).netloc == first.netloc
        response = get(url, {"User-Agent": "Murph"}, intranet=intranet and is_own, max_bytes=max_bytes, by=deadline)
        if not response.has_redirect_location:
            return _read(response)
        url = str(response.url.join(response.headers["location"]))
    raise MurphError(f"The page redirects more than {MAX_REDIRECTS} times.")


def get(url: str, headers: dict[str, str], *, intranet: bool, max_bytes: int, by: float = 0) -> httpx2.Response:
    """One request, which must end `by` that time on the monotonic clock. Only a success keeps its body."""
    deadline = by or time.monotonic() + SECONDS
    try:
        with (
            httpx2.Client(transport=network() if intranet else _Guard(), timeout=SECONDS) as client,
            client.stream("GET", _parsed(url), headers=headers) as response,
        ):
            body = _body(response, deadline, max_bytes) if response.is_success else b""
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise MurphError("That is not a web address.") from error
    except httpx2.HTTPError as error:
        raise ServiceError(f"The page did not load: {str(error) or type(error).__name__}") from error
    response.headers.pop("content-encoding", None)
    return httpx2.Response(response.status_code, headers=response.headers, content=body, request=response.request)


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address != _HOST_AGENT
    if address in _NAT64:
        return is_public(str(IPv4Address(address.packed[-4:])))
    return address in _UNICAST and address.is_global and not (address.sixtofour or address.teredo)


def resolve(host: str) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except OSError as error:
        raise ServiceError(f"The name {host} was not found.") from error


def network() -> httpx2.BaseTransport:
    # A kept connection is pooled by address, and would serve a second name without checking its certificate.
    return httpx2.HTTPTransport(verify=tls(), limits=httpx2.Limits(max_keepalive_connections=0))


class _Guard(httpx2.BaseTransport):
    """Connects to the very address that it checked, so a second look-up cannot lead elsewhere."""

    def __init__(self) -> None:
        self._network = network()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        url = request.url
        if url.scheme not in ("http", "https") or url.port not in (None, 80, 443) or url.userinfo or not url.host:
            raise MurphError("Murph fetches only http and https addresses on their usual ports, with no password.")
        host = url.raw_host.decode()
        addresses = resolve(host)
        if not all(map(is_public, addresses)):
            raise MurphError(f"{host} is on a private network, which Murph does not fetch from.")
        extensions = {**request.extensions, "sni_hostname": host}
        pinned = httpx2.Request("GET", url.copy_with(host=addresses[0]), headers=request.headers, extensions=extensions)
        return self._network.handle_request(pinned)

    def close(self) -> None:
        self._network.close()


def _parsed(url: str) -> httpx2.URL:
    try:
        return httpx2.URL(url)
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise MurphError("That is not a web address.") from error


def _body(response: httpx2.Response, deadline: float, max_bytes: int) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > max_bytes or time.monotonic() > deadline:
            limits = f"is over {max_bytes // 1_000_000} MB or takes over {SECONDS} s"
            raise MurphError(f"The page on {response.url.host} {limits}.")
    return bytes(body)


def _read(response: httpx2.Response) -> Download:
    if response.status_code in (404, 410):
        raise NotFound(f"{response.url.host} has no such page.")
    if not response.is_success:
        raise ServiceError(f"{response.url.host} answered {response.status_code}.")
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Download(str(response.url), media_type, response.content, response.charset_encoding or "")
