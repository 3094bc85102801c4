"""Google Drive's API, as a service account."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from integrations.errors import MurphError
from integrations.http import Json, Refused, Service
from integrations.sources.remote import paged
from integrations.text.secrets import remember

if TYPE_CHECKING:
    from httpx2 import Response

SCOPE = "https://www.googleapis.com/auth/drive.readonly"
TOKEN_SECONDS, SPARE_SECONDS = 3600, 300
FIELDS = (
    "id,name,mimeType,size,modifiedTime,trashed,parents,driveId,webViewLink,"
    "inheritedPermissionsDisabled,capabilities(canDownload)"
)


class Account(Service):
    """Trades the account's key for access tokens. The key's own `token_uri` is ignored: it can be set in a browser."""

    def __init__(self, url: str, key: Callable[[], str]) -> None:
        super().__init__("Google", url)
        self._key, self._renewing = key, threading.Lock()
        self._token, self._good_until = "", 0.0

    @property
    def email(self) -> str:
        return str(self._parsed()["client_email"])

    def token(self) -> str:
        with self._renewing:
            if time.time() >= self._good_until:
                grant = {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": self._assertion()}
                given = self.json("POST", "", data=grant)
                remember(given["access_token"])
                self._token, self._good_until = given["access_token"], time.time() + given["expires_in"] - SPARE_SECONDS
            return self._token

    def forget_token(self) -> None:
        self._good_until = 0

    def refusal(self, response: "Response") -> Refused:
        if response.status_code == 400:
            return Refused(f"{self.bad_key()} Or else this host's clock is wrong.", 401)
        return super().refusal(response)

    def _assertion(self) -> str:
        import jwt

        key, now = self._parsed(), int(time.time())
        claims = {"iss": key["client_email"], "scope": SCOPE, "aud": self._url, "iat": now, "exp": now + TOKEN_SECONDS}
        try:
            return jwt.encode(claims, key["private_key"], "RS256")
        except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
            raise MurphError("The service account's private key is damaged. Copy its JSON file again.") from None

    def _parsed(self) -> Json:
        with suppress(ValueError):
            if isinstance(key := json.loads(self._key()), dict) and key.keys() >= {"client_email", "private_key"}:
                return key
        raise MurphError("That is not a service account's key. Give all that its JSON file holds.")


class DriveApi(Service):
    # A download costs 200 of a minute's 325,000 units, and nothing that Murph asks costs more.
    per_minute = 1600

    def __init__(self, url: str, account: Account) -> None:
        super().__init__("Google Drive", url, lambda: {"Authorization": f"Bearer {account.token()}"})
        self._account = account

    def file(self, key: str) -> Json:
        return dict(self.json("GET", f"/files/{key}", params={"fields": FIELDS, "supportsAllDrives": True}))

    def drive_name(self, key: str) -> str:
        return str(self.json("GET", f"/drives/{key}", params={"fields": "name"})["name"])

    def files(self, query: str, on_gap: Callable[[], None], **params: Any) -> Iterator[Json]:
        params |= {"q": f"{query} and trashed = false", "fields": f"nextPageToken,incompleteSearch,files({FIELDS})"}
        params |= {"supportsAllDrives": True, "includeItemsFromAllDrives": True}

        def fetch(cursor: Json) -> tuple[list[Json], Json | None]:
            found = self.json("GET", "/files", params=params | cursor)
            if found.get("incompleteSearch"):
                on_gap()
            return found["files"], {"pageToken": token} if (token := found.get("nextPageToken")) else None

        return paged(self.name, fetch, {})

    def download(self, key: str) -> bytes:
        return self.request("GET", f"/files/{key}", params={"alt": "media", "supportsAllDrives": True}).content

    def export(self, key: str, media_type: str) -> bytes:
        return self.request("GET", f"/files/{key}/export", params={"mimeType": media_type}).content

    def is_throttled(self, response: "Response") -> bool:
        return response.status_code == 429 or _reason(response) in ("userRateLimitExceeded", "rateLimitExceeded")

    def refusal(self, response: "Response") -> Refused:
        if response.status_code == 401:
            self._account.forget_token()
        if _reason(response) == "exportSizeLimitExceeded":
            return TooLarge("Google exports at most 10 MB.", 403)
        if _reason(response) == "accessNotConfigured":
            return Refused("Enable the Google Drive API in the service account's project.", 403)
        return super().refusal(response)


class TooLarge(Refused):
    pass


def _reason(response: "Response") -> str:
    if response.status_code == 403:
        with suppress(ValueError, LookupError, TypeError):
            return str(response.json()["error"]["errors"][0]["reason"])
    return ""
