"""Files in a folder on the host."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from integrations.errors import MurphError, NotFound, ServiceError
from integrations.host import home
from integrations.host.config import Url
from integrations.host.files import read_text
from integrations.plugins import hookimpl
from integrations.sources.base import Document, Incomplete, SourceKind, SourceOptions
from integrations.sources.folder import office
from integrations.sources.formats import MARKUP

MAX_TEXT_MB, MAX_OFFICE_MB = 10, 100
OFFICE = {".pdf": office.pdf, ".docx": office.word, ".doc": office.old_word}
# Hidden files, and the ones that Word keeps beside an open document.
SKIPPED = (".", "~$")


class FolderOptions(SourceOptions):
    path: Path
    url: Url | None = None


class Folder:
    def __init__(self, options: FolderOptions) -> None:
        self._root = home.folder() / options.path.expanduser()
        self._url = options.url

    def check(self) -> str:
        return f"{sum(1 for _ in self.listing())} files in {self._root}"

    def listing(self) -> Iterator[tuple[str, str]]:
        if not (self._root.is_dir() and os.access(self._root, os.R_OK | os.X_OK)):
            raise MurphError(f"{self._root} is not a folder that Murph can read. Mend the source's path.")
        closed: list[OSError] = []
        for folder, subfolders, names in os.walk(self._root, onerror=closed.append):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name != "node_modules")
            for path in (Path(folder, name) for name in sorted(names) if not name.startswith(SKIPPED)):
                try:
                    if version := self._version(path):
                        yield self._key(path), version
                except OSError as error:
                    closed.append(error)
        if closed:
            problems = [f"Cannot read {error.filename}: {error.strerror}." for error in closed]
            paths = [Path(error.filename) for error in closed]
            raise Incomplete(problems, [self._key(path) + ("" if _is_known(path) else "/") for path in paths])

    def read(self, key: str, unless_version: str = "") -> Document | None:
        path = self._root / key
        try:
            if not (version := self._version(path)):
                self._check_mounted()
                raise NotFound(f"{key} is no longer in {self._root}.")
            if version == unless_version:
                return None
            title, markdown = _convert(path)
        except OSError as error:
            raise MurphError(f"Cannot read {path}: {error.strerror}.") from error
        return Document(key, version, title, markdown, f"{self._url}/{quote(key)}" if self._url else None)

    def _check_mounted(self) -> None:
        """A share that is not mounted leaves no folder, or an empty one. Its documents are not gone."""
        if not (self._root.is_dir() and any(self._root.iterdir())):
            raise ServiceError(f"{self._root} is missing or empty. Check that it is mounted.")

    def _key(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def _version(self, path: Path) -> str:
        """Empty for anything but a document inside the folder, so that a link never leads out of it."""
        if not (_is_known(path) and path.is_file() and path.resolve().is_relative_to(self._root.resolve())):
            return ""
        status = path.stat()
        return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _is_known(path: Path) -> bool:
    return (suffix := path.suffix.lower()) in MARKUP or suffix in OFFICE


def _convert(path: Path) -> tuple[str, str]:
    suffix = path.suffix.lower()
    limit = MAX_OFFICE_MB if suffix in OFFICE else MAX_TEXT_MB
    if path.stat().st_size > limit * 1_000_000:
        raise MurphError(f"{path} is over {limit} MB. Split it.")
    if suffix in OFFICE:
        return OFFICE[suffix](path)
    if "\0" in (text := read_text(path)):
        raise MurphError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return MARKUP[suffix](text)


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"folder": SourceKind(FolderOptions, lambda name, options, credentials: Folder(options), local=True)}
