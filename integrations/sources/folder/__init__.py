"""Files in a folder on the host."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from integrations.errors import MurphError, NotFound
from integrations.host import home
from integrations.host.config import Url
from integrations.plugins import hookimpl
from integrations.sources.base import Document, SourceKind, SourceOptions
from integrations.sources.folder.formats import READERS

MAX_FILE_BYTES = 10_000_000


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
        for folder, subfolders, names in os.walk(self._root):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name != "node_modules")
            for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
                if path.suffix.lower() in READERS and (version := self._version(path)):
                    yield path.relative_to(self._root).as_posix(), version

    def read(self, key: str, unless_version: str = "") -> Document | None:
        path = self._root / key
        if path.suffix.lower() not in READERS or not (version := self._version(path)):
            raise NotFound(f"{key} is no longer in {self._root}.")
        if version == unless_version:
            return None
        if path.stat().st_size > MAX_FILE_BYTES:
            raise MurphError(f"{path} is over {MAX_FILE_BYTES // 1_000_000} MB. Split it.")
        title, markdown = READERS[path.suffix.lower()](path)
        return Document(key, version, title, markdown, f"{self._url}/{quote(key)}" if self._url else None)

    def _version(self, path: Path) -> str:
        """Empty for anything but a file inside the folder, so that a link never leads out of it."""
        if not (path.is_file() and path.resolve().is_relative_to(self._root.resolve())):
            return ""
        status = path.stat()
        return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"folder": SourceKind(FolderOptions, lambda name, options, credentials: Folder(options))}
