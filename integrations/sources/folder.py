"""Files in a folder on the host."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from integrations.documents import converting
from integrations.documents.formats import is_document, is_readable, refusal
from integrations.documents.formats.files import Provenance, is_inside, stamp
from integrations.documents.publishing import Style
from integrations.errors import MurphError, NotFound, ServiceError
from integrations.host import home
from integrations.plugins import hookimpl
from integrations.sources import published
from integrations.sources.base import Document, Incomplete, SourceKind

# Hidden files, and the ones that Word keeps beside an open document.
UNSEEN = (".", "~$")


class FolderOptions(published.PublishedOptions):
    path: Path


class Folder:
    def __init__(self, options: FolderOptions) -> None:
        self._options = options
        self._root = home.folder() / options.path.expanduser()
        # What each file included when it was last read. Until then its version differs from the indexed one.
        self._includes: dict[str, tuple[str, ...]] = {}

    def check(self) -> str:
        keys = [key for key, _ in self.listing()]
        found = f"{len(keys)} files in {self._root}"
        if self._options.links:
            return f"{found}. {published.try_links(self, keys, self._options)}"
        if self._options.url and (style := self.likely_links()):
            return f"{found}. Its links may not open: the files suggest setting links to {style}."
        return found

    def likely_links(self) -> Style | None:
        names = [path.name for path in self._files([])]
        # A generator's settings lie beside the folder of its pages.
        with suppress(OSError):
            names += [path.name for path in self._root.parent.iterdir()]
        return published.suggest(names, self._options.url or "")

    def listing(self) -> Iterator[tuple[str, str]]:
        if not (self._root.is_dir() and os.access(self._root, os.R_OK | os.X_OK)):
            raise MurphError(f"{self._root} is not a folder that Murph can read. Fix the source's path.")
        closed: list[OSError] = []
        for key in map(self._key, self._files(closed)):
            try:
                if version := self._version(key):
                    yield key, version
            except OSError as error:
                closed.append(error)
        if closed:
            problems = [f"Cannot read {error.filename}: {error.strerror}." for error in closed]
            keys = [self._key(Path(error.filename)) for error in closed]
            raise Incomplete(problems, [key if is_document(key) else f"{key}/" for key in keys])

    def passed_over(self) -> list[str]:
        kinds = defaultdict(list)
        for path in self._files([]):
            if not is_document(path.name):
                kinds[path.suffix.lower()].append(self._key(path))
        return [refusal(keys) for _, keys in sorted(kinds.items())]

    def read(self, key: str, unless_version: str = "") -> Document | None:
        path = self._root / key
        try:
            if not (version := self._version(key)):
                self._check_mounted()
                raise NotFound(f"{key} is no longer in {self._root}.")
            if version == unless_version:
                return None
            own = stamp(path)
            converting.check(key, path.stat().st_size)
            document = converting.convert(
                path.read_bytes(), key, Provenance(site=self._options.site, root=str(self._root))
            )
            self._includes[key] = document.includes
            version = own + self._included_version(key)
            return None if version == unless_version else replace(document, version=version)
        except OSError as error:
            raise MurphError(f"Cannot read {path}: {error.strerror}.") from error

    def _files(self, closed: list[OSError]) -> Iterator[Path]:
        for folder, subfolders, names in os.walk(self._root, onerror=closed.append):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name != "node_modules")
            yield from (Path(folder, name) for name in sorted(names) if not name.startswith(UNSEEN))

    def _check_mounted(self) -> None:
        """A share that is not mounted leaves no folder, or an empty one. Its documents are not gone."""
        if not (self._root.is_dir() and any(self._root.iterdir())):
            raise ServiceError(f"{self._root} is missing or empty. Check that it is mounted.")

    def _key(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def _version(self, key: str) -> str:
        """A file's version. It is empty for all but a document inside the folder, so no link leads to a secret."""
        path = self._root / key
        if not (is_document(key) and is_inside(self._root, key)):
            return ""
        if path.is_symlink() and not is_readable(path.resolve().name):
            return ""
        return stamp(path) + self._included_version(key)

    def _included_version(self, key: str) -> str:
        stamps = [stamp(self._root / each) for each in self._includes.get(key, ())]
        return f"+{sha256(repr(stamps).encode()).hexdigest()[:16]}" if stamps else ""


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"folder": SourceKind(FolderOptions, lambda name, options, credentials: Folder(options), local=True)}
