"""A file in Drive as a document."""

from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import PurePosixPath

from integrations.documents import converting
from integrations.documents.formats import is_readable
from integrations.documents.formats.files import Provenance
from integrations.errors import MurphError
from integrations.http import Json
from integrations.sources.base import Document
from integrations.sources.drive.api import DriveApi, TooLarge

GOOGLE = "application/vnd.google-apps."
FOLDER, SHORTCUT = f"{GOOGLE}folder", f"{GOOGLE}shortcut"

_OFFICE = "application/vnd.openxmlformats-officedocument."
_SUFFIXES = {
    "text/markdown": ".md",
    "text/plain": ".txt",
    "text/csv": ".csv",
    "application/pdf": ".pdf",
    f"{_OFFICE}wordprocessingml.document": ".docx",
    f"{_OFFICE}spreadsheetml.sheet": ".xlsx",
    f"{_OFFICE}presentationml.presentation": ".pptx",
}
# CSV would hold only the first sheet, and plain text would not say which slides are skipped.
_EXPORTS = {
    f"{GOOGLE}document": "text/markdown",
    f"{GOOGLE}spreadsheet": f"{_OFFICE}spreadsheetml.sheet",
    f"{GOOGLE}presentation": f"{_OFFICE}presentationml.presentation",
}


@dataclass(frozen=True)
class DriveFile:
    facts: Json
    # The names of the folders between it and the one that the operator listed.
    folders: tuple[str, ...]

    @property
    def name(self) -> str:
        """The file's path, ending as its format does. A folder named Archive marks it as it would on a disk."""
        name, kind = str(self.facts["name"]), str(self.facts["mimeType"])
        # Text with an ending of another kind, such as `prod.env`, is no document.
        is_bare = not PurePosixPath(name).suffix or not (is_readable(name) or kind.startswith("text/"))
        suffix = _SUFFIXES.get(_EXPORTS.get(kind, kind), "") if kind in _EXPORTS or is_bare else ""
        return "/".join([*self.folders, name + suffix])

    @property
    def is_readable(self) -> bool:
        kind, name = self.facts["mimeType"], self.facts["name"]
        is_hidden = name.startswith((".", "~$"))
        return kind in _EXPORTS or (not kind.startswith(GOOGLE) and not is_hidden and is_readable(self.name))

    @property
    def version(self) -> str:
        """Drive's own `version` also counts changes that nobody can see."""
        return f"{self.facts['modifiedTime']}:{sha256(self.name.encode()).hexdigest()[:8]}"

    def read(self, api: DriveApi) -> Document:
        key, name = self.facts["id"], self.facts["name"]
        if media_type := _EXPORTS.get(self.facts["mimeType"]):
            try:
                data = api.export(key, media_type)
            except TooLarge as error:
                raise MurphError(f"{self.name} is too large: {error} Split it, or upload a copy.") from error
        else:
            converting.check(self.name, int(self.facts.get("size", 0)))
            data = api.download(key)
        title = PurePosixPath(name).stem if is_readable(name) and not media_type else name
        document = converting.convert(data, self.name, Provenance(url=self.facts["webViewLink"], title=title))
        return replace(document, key=key, version=self.version)
