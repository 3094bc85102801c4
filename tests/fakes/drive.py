import json
import re
from functools import cache

import jwt
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fakes import specs
from tests.fakes.service import FakeService

GOOGLE = "application/vnd.google-apps."
OFFICE = "application/vnd.openxmlformats-officedocument."
EXPORTS = {
    f"{GOOGLE}document": "text/markdown",
    f"{GOOGLE}spreadsheet": f"{OFFICE}spreadsheetml.sheet",
    f"{GOOGLE}presentation": f"{OFFICE}presentationml.presentation",
}
EMAIL = "murph@acme.iam.gserviceaccount.com"
ROOT = "0AHandbookDrive"
CAP = 2


@cache
def _private_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def key_file():
    pem = _private_key().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return {"type": "service_account", "client_email": EMAIL, "private_key": pem.decode()}


class FakeDrive(FakeService):
    """One shared drive, and Google's token endpoint. A file in the trash, or with limited access, stays readable."""

    found = "Can read Handbook"

    def __init__(self):
        super().__init__()
        self.secrets = {"GOOGLE_SERVICE_ACCOUNT": json.dumps(key_file())}
        self.files, self.data, self.incomplete = {}, {}, False
        # Of the shared drive. An account that is none can still be given a folder in it.
        self.is_member = True
        self.add("Drive", kind="folder", parent=None, id=ROOT)

    @property
    def options(self):
        addresses = {"api_url": f"{self.url}/drive/v3", "token_url": f"{self.url}/token"}
        return {"kind": "drive", "folders": [f"https://drive.google.com/drive/u/0/folders/{ROOT}"], **addresses}

    def add(self, name, data=b"", kind="document", parent=ROOT, **facts):
        key = facts.setdefault("id", f"1File_{len(self.files):08}")
        self.data[key] = data.encode() if isinstance(data, str) else data
        self.files[key] = {
            "name": name,
            "mimeType": kind if "/" in kind else GOOGLE + kind,
            "size": str(len(self.data[key])),
            "modifiedTime": "2025-03-04T10:00:00.000Z",
            "trashed": False,
            "driveId": ROOT,
            "webViewLink": f"https://docs.google.com/document/d/{key}/edit",
            "capabilities": {"canDownload": True},
            **({"parents": [parent]} if parent else {}),
            **facts,
        }
        return key

    def plant(self, title, text):
        self.key = self.add(title, text)
        self.pasted = f"https://docs.google.com/document/u/1/d/{self.key}/edit?tab=t.0#heading=h.1"
        self.delete = lambda: self.files.pop(self.key)
        self.trash = lambda: self.files[self.key].update(trashed=True)
        self.restrict = lambda: self.files[self.key].update(inheritedPermissionsDisabled=True)

    def throttled(self, seconds):
        return _error(403, "userRateLimitExceeded", {"Retry-After": str(seconds)})

    async def handle(self, request):
        if request.path != "/token":
            return await super().handle(request)
        if self.revoked:
            return web.json_response({"error": "invalid_grant"}, status=400)
        form = await request.post()
        assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        claims = jwt.decode(form["assertion"], _private_key().public_key(), ["RS256"], audience=f"{self.url}/token")
        assert (claims["iss"], claims["scope"]) == (EMAIL, "https://www.googleapis.com/auth/drive.readonly")
        assert claims["exp"] - claims["iat"] <= 3600
        return web.json_response({"access_token": "ya29.drive-token", "expires_in": 3599, "token_type": "Bearer"})

    def is_authorised(self, headers):
        return headers.get("Authorization") == "Bearer ya29.drive-token"

    def answer(self, request, body):
        specs.check_discovery("drive-discovery-slice.json", request)
        query = request.query
        match request.path.split("/")[3:]:
            case ["drives", key] if key == ROOT and self.is_member:
                return {"name": "Handbook"}
            case ["files"] if self.is_member or "driveId" not in query:
                return self._list(query)
            case ["files", key, "export"] if key in self.files:
                assert query["mimeType"] == EXPORTS[self.files[key]["mimeType"]]
                if len(self.data[key]) > 10_000_000:
                    return _error(403, "exportSizeLimitExceeded")
                return web.Response(body=self.data[key])
            case ["files", key] if key in self.files and query.get("supportsAllDrives") == "true":
                if query.get("alt") != "media":
                    return self._file(key, query)
                assert not self.files[key]["mimeType"].startswith(GOOGLE)
                return web.Response(body=self.data[key])
        return _error(404, "notFound")

    def _list(self, query):
        assert query["supportsAllDrives"] == query["includeItemsFromAllDrives"] == "true"
        keys = [key for key, file in self.files.items() if not (file["trashed"] and "trashed = false" in query["q"])]
        if parent := re.match(r"'([\w-]+)' in parents", query["q"]):
            assert (query.get("corpora"), query.get("driveId")) in [("drive", ROOT), (None, None)]
            keys = [key for key in keys if self.files[key].get("parents") == [parent[1]]]
        else:
            word = re.match(r"fullText contains '(\w+)'", query["q"])[1]
            keys = [key for key in keys if word.encode() in self.data[key]]
        end = int(query.get("pageToken", 0)) + CAP
        files = [] if self.incomplete else [self._file(key, query) for key in keys[end - CAP : end]]
        whole = {"incompleteSearch": self.incomplete, **({"nextPageToken": str(end)} if end < len(keys) else {})}
        return {"files": files, **_asked(whole, query)}

    def _file(self, key, query):
        return _asked(self.files[key], query)


def _asked(facts, query):
    return {name: value for name, value in facts.items() if name in re.findall(r"\w+", query["fields"])}


def _error(status, reason, headers=None):
    return web.json_response(
        {"error": {"code": status, "errors": [{"reason": reason}]}}, status=status, headers=headers
    )
