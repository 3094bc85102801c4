"""What a parsing process is given, and what it gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from posixpath import dirname, join, normpath

from integrations.documents.decoding import decode
from integrations.documents.publishing import Site

# Stands for a part of the published page that Murph could not get. A draft that rests on such a passage is held.
GAP = "[Not included: "
MAX_INCLUDES = 200
MAX_INCLUDED_BYTES = 1_000_000


@dataclass(frozen=True)
class Provenance:
    """What is known of a file beside its bytes and its name."""

    # Its own address, where no `site` gives one. Relative links start there.
    url: str | None = None
    # Where the folder that its name starts from is published.
    site: Site | None = None
    # That folder on this host. The file may include others in it.
    root: str = ""
    title: str = ""
    # As its server declared it.
    charset: str = ""
    # False for the text of a ticket or a tool's result, which has no front matter and means each of its line ends.
    is_file: bool = True


@dataclass(frozen=True)
class Converted:
    title: str = ""
    markdown: str = ""
    url: str | None = None
    outdated: bool = False
    # The stamp of each path that was looked at for an include.
    includes: dict[str, str] = field(default_factory=dict)
    # Why it could not be read, as the words that follow its name.
    error: str = ""


@dataclass
class File:
    data: bytes
    name: str
    origin: Provenance
    includes: dict[str, str] = field(default_factory=dict)
    _included: int = 0

    def text(self, *, is_html: bool = False) -> str:
        return decode(self.data, charset=self.origin.charset, is_html=is_html)

    def include(self, path: str) -> str | None:
        """The text of a file that this one pulls in, if that is inside the folder and not hidden."""
        self._included += 1
        if not self.origin.root or self._included > MAX_INCLUDES:
            return None
        root = Path(self.origin.root)
        # Sphinx starts from the page, Hugo from the folder, and MkDocs from the project around it.
        for start in (dirname(self.name), "", ".."):
            key = normpath(join(start, path) if path[:1] != "/" else path[1:]).removeprefix(f"../{root.name}/")
            if not key.startswith("../"):
                self.includes[key] = stamp(root / key)
                if is_inside(root, key) and (root / key).stat().st_size <= MAX_INCLUDED_BYTES:
                    return decode((root / key).read_bytes())
        return None


def gap(what: str) -> str:
    return f"{GAP}{' '.join(what.split())[:100]}]"


def is_inside(root: Path, key: str) -> bool:
    """Whether this is a file in the folder, with nothing hidden on the way to it, even through a symbolic link."""
    path, root = root / key, root.resolve()
    if not (path.is_file() and (real := path.resolve()).is_relative_to(root)):
        return False
    return not any(part.startswith(".") for part in (*real.relative_to(root).parts, *key.split("/")))


def stamp(path: Path) -> str:
    """Changes whenever the file does. Empty if there is none."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
