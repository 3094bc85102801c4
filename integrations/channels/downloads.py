"""Fetching a file from a chat platform, and from nowhere else."""

from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

from integrations import deadlines, http
from integrations.db import database
from integrations.errors import ServiceError

TIMEOUT = 10


def fetch(url: str, limit: int, *, api_url: str, hosts: Collection[str], headers: Mapping[str, str]) -> bytes:
    """The address comes from a message. It must be at one of `hosts`, over HTTPS, or where the API itself is."""
    import httpx2

    if not (_origin(url) == _origin(api_url) or _origin(url) in {f"https://{host}" for host in hosts}):
        raise ServiceError("It is kept outside the chat platform.", retry=False)
    database.release()
    body = bytearray()
    try:
        # No compression, with which a small answer could fill the memory.
        plain = {**headers, "Accept-Encoding": "identity"}
        with httpx2.stream("GET", url, headers=plain, timeout=TIMEOUT, verify=http.tls()) as response:
            # Slack answers a token that may not read files with its sign-in page.
            if response.status_code != 200 or response.headers.get("content-type", "").startswith("text/html"):
                raise ServiceError("The platform did not give it.", retry=False)
            for part in response.iter_raw():
                deadlines.check()
                body += part
                if len(body) > limit:
                    raise ServiceError(f"It is over {limit / 1e6:g} MB.", retry=False)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ServiceError(f"The download failed ({type(error).__name__}).") from error
    return bytes(body)


def _origin(url: str) -> str:
    try:
        return "{0.scheme}://{0.netloc}".format(urlsplit(url))
    except ValueError:
        return ""
