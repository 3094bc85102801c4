"""The Docs, Sheets, Slides and uploaded files in the Google Drive folders that the operator lists. A key is an id."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Annotated
from urllib.parse import SplitResult, urlsplit

from pydantic import AfterValidator, Field

from integrations import http
from integrations.documents.formats import is_document, is_readable, refusal
from integrations.errors import MurphError, NotFound, ServiceError
from integrations.host.config import Url
from integrations.host.credentials import Credentials
from integrations.http import Json
from integrations.plugins import hookimpl
from integrations.sources.base import Document, SecretName, SourceKind, SourceOptions
from integrations.sources.drive.api import Account, DriveApi
from integrations.sources.drive.content import FOLDER, SHORTCUT, DriveFile
from integrations.sources.links import keywords, links
from integrations.sources.remote import FOUND, Remote, Report

PAGE_SIZE = 1000
# Drive's own limit.
MAX_DEPTH = 100

_ID = re.compile(r"[\w-]{10,100}", re.ASCII)
_LINKED = re.compile(rf"(?:/d/|/folders/|[?&]id=)({_ID.pattern})", re.ASCII)


def _linked(link: SplitResult) -> str | None:
    found = _LINKED.search(link.geturl()) if link.hostname in ("docs.google.com", "drive.google.com") else None
    return found[1] if found else None


def _folder(given: str) -> str:
    link = urlsplit(given if "://" in given else f"https://{given}")
    if not (key := given if _ID.fullmatch(given) else _linked(link)):
        raise ValueError(f"'{given}' is neither the link of a folder nor its id")
    return key


class DriveOptions(SourceOptions):
    folders: list[Annotated[str, AfterValidator(_folder)]] = Field(
        min_length=1, description="Links of folders or shared drives, with commas between"
    )
    credential: SecretName = "GOOGLE_SERVICE_ACCOUNT"
    api_url: Url = "https://www.googleapis.com/drive/v3"
    token_url: Url = "https://oauth2.googleapis.com/token"
    sync_minutes: int = Field(default=15, ge=1)


class Drive(Remote):
    def __init__(self, name: str, options: DriveOptions, credentials: Credentials) -> None:
        self._account = Account(options.token_url, partial(credentials.need, options.credential, f"The source {name}"))
        self._api, self.parts = DriveApi(options.api_url, self._account), options.folders
        # The version of each file that could not be read, and why, so that no sync downloads it again.
        self._unreadable: dict[str, tuple[str, str]] = {}

    def name_part(self, part: str) -> str:
        return str(self._root(part)["name"])

    def list_part(self, part: str, report: Report) -> Iterator[tuple[str, str]]:
        # A folder that is not shared would list as empty.
        root = self._root(part)
        # Only a shared drive's members may name it, and the account may have been given just one of its folders.
        drive = {"corpora": "drive", "driveId": part} if root.get("driveId") == part else {}
        gap = partial(report.gap, f"Google Drive listed only part of {root['name']}.")
        waiting: list[tuple[str, tuple[str, ...]]] = [(part, ())]
        while waiting:
            folder, above = waiting.pop()
            for facts in self._children(folder, gap, drive):
                file = DriveFile(facts, above)
                if facts["id"] in self.parts:
                    continue
                if _is_narrowed(facts):
                    report.leave_out("folders and files with limited access, or that may not be downloaded")
                elif facts["mimeType"] == FOLDER:
                    waiting += [(facts["id"], (*above, facts["name"]))] if len(above) < MAX_DEPTH else []
                elif file.is_readable:
                    yield facts["id"], file.version
                else:
                    _pass_over(file, report)

    def references(self, text: str) -> list[str]:
        return [key for link in links(text) if "/folders/" not in link.path and (key := _linked(link))]

    def find(self, query: str) -> list[str]:
        """Drive cannot search below a folder, so some of these may turn out not to be allowed."""
        if not (words := keywords(query).split()):
            return []
        terms = " and ".join([*(f"fullText contains '{word}'" for word in words), f"mimeType != '{FOLDER}'"])
        found = self._api.files(terms, lambda: None, corpora="allDrives", pageSize=FOUND)
        return [facts["id"] for facts in islice(found, FOUND)]

    def read(self, key: str, unless_version: str = "") -> Document | None:
        if not (_ID.fullmatch(key) and (file := self._allowed(self._api.file(key))) and file.is_readable):
            raise NotFound("The file is in the trash, has limited access, or is not one that Murph may read.")
        if file.version == unless_version:
            return None
        version, cause = self._unreadable.get(key, ("", ""))
        if version == file.version and http.in_background():
            raise MurphError(cause)
        try:
            return file.read(self._api)
        except (NotFound, ServiceError):
            raise
        except MurphError as error:
            self._unreadable[key] = file.version, str(error)
            raise

    def _allowed(self, facts: Json) -> DriveFile | None:
        """The file, if its parents lead to a listed folder with nothing narrowed or trashed on the way."""
        below: Json = facts
        folders: list[str] = []
        while below.get("parents") and not (below.get("trashed") or _is_narrowed(below)) and len(folders) <= MAX_DEPTH:
            if below["parents"][0] in self.parts:
                return DriveFile(facts, tuple(folders))
            below = self._api.file(below["parents"][0])
            folders.insert(0, below["name"])
        return None

    def _root(self, part: str) -> Json:
        try:
            root = self._api.file(part)
        except NotFound as error:
            raise NotFound(f"Google Drive has no folder {part} that is shared with {self._account.email}.") from error
        if root.get("trashed") or root["mimeType"] != FOLDER:
            raise NotFound(f"{root['name']} is in Drive's trash, or is not a folder.")
        # As a folder, every shared drive is called Drive.
        return root | {"name": self._api.drive_name(part)} if root.get("driveId") == part else root

    def _children(self, folder: str, gap: Callable[[], None], drive: dict[str, str]) -> Iterator[Json]:
        try:
            yield from self._api.files(f"'{folder}' in parents", gap, pageSize=PAGE_SIZE, **drive)
        except NotFound:  # A subfolder that was deleted just now does not hold up the others.
            gap()


def _is_narrowed(facts: Json) -> bool:
    may_download = facts["mimeType"] in (FOLDER, SHORTCUT) or facts.get("capabilities", {}).get("canDownload")
    return bool(facts.get("inheritedPermissionsDisabled")) or not may_download


def _pass_over(file: DriveFile, report: Report) -> None:
    if file.facts["mimeType"] == SHORTCUT:
        report.leave_out("shortcuts, only the files that lie in the folders themselves")
    elif is_document(file.name) and not is_readable(file.name):
        report.problems.append(refusal([file.name]))
    else:
        report.leave_out("images and other files that are no documents")


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"drive": SourceKind(DriveOptions, Drive, live=True, secrets=("GOOGLE_SERVICE_ACCOUNT",))}
