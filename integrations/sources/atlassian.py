"""What Confluence and Jira share: how a token is sent, and how a bad one shows."""

from base64 import b64encode
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, HttpUrl

from integrations.errors import NotFound
from integrations.host.config import Url
from integrations.host.credentials import Credentials
from integrations.http import Json, Refused, Service
from integrations.sources.base import SecretName, SourceOptions

if TYPE_CHECKING:
    from httpx2 import Response


def is_cloud(url: str) -> bool:
    return (urlsplit(url).hostname or "").endswith(".atlassian.net")


def _site(given: str) -> str:
    """People paste the address of any page."""
    url = str(HttpUrl(given if "://" in given else f"https://{given}")).rstrip("/")
    return f"https://{urlsplit(url).hostname}" if is_cloud(url) else url


class AtlassianOptions(SourceOptions):
    url: Annotated[str, AfterValidator(_site)] = Field(description="Such as https://acme.atlassian.net")
    email: str | None = None
    api_url: Url | None = None
    credential: SecretName


class AtlassianApi(Service):
    # Atlassian publishes no figure for API tokens. This is well under the bursts that it is reported to allow.
    per_minute = 600

    def __init__(self, product: str, myself: str, source: str, options: AtlassianOptions, secrets: Credentials) -> None:
        """`myself` is the path that says whose token it is."""

        def headers() -> dict[str, str]:
            token = secrets.need(options.credential, f"The source {source}")
            basic = b64encode(f"{options.email}:{token}".encode()).decode()
            authorization = f"Basic {basic}" if options.email else f"Bearer {token}"
            return {"Authorization": authorization, "Accept": "application/json"}

        super().__init__(product, options.api_url or options.url, headers)
        self._myself, self._may_be_scoped = myself, bool(options.email and not options.api_url)

    def get(self, path: str, **params: Any) -> Json:
        """An expired token is served as a stranger is, so a 404 counts only if the token is good."""
        try:
            return dict(self.json("GET", path, params=params))
        except NotFound:
            self.confirm_key()
            raise

    def confirm_key(self) -> None:
        try:
            user = self.json("GET", self._myself)
        except NotFound as error:
            raise Refused(f"There is no {self.name} API at that address. Check url.", 404) from error
        except Refused as error:
            raise self.bad_key() if error.status == 403 else error from None
        if user.get("type") == "anonymous":
            raise self.bad_key()

    def checked(self, response: "Response") -> "Response":
        if response.headers.get("x-seraph-loginreason", "").startswith(("AUTHENTICATED_FAILED", "AUTHENTICATION_")):
            raise self.bad_key()
        return super().checked(response)

    def is_throttled(self, response: "Response") -> bool:
        # Data Center may throttle with 403.
        status = response.status_code
        return status == 429 or (status in (403, 503) and "retry-after" in response.headers)

    def bad_key(self) -> Refused:
        scoped = " Check email too. A token with scopes needs api_url." if self._may_be_scoped else ""
        return Refused(f"{self.name} refused the token. It may have expired or been revoked: replace it.{scoped}", 401)
