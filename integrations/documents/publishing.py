"""Where a site generator puts a file, and what it calls a heading's anchor."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from posixpath import join, normpath
from typing import Any, Literal
from urllib.parse import quote

Style = Literal["mkdocs", "sphinx", "docusaurus", "hugo", "github"]
FrontMatter = Mapping[str, Any]

_PAGES = {
    "mkdocs": (".md", ".markdown", ".ipynb"),
    "sphinx": (".rst", ".md", ".txt", ".ipynb"),
    "docusaurus": (".md", ".mdx"),
    "hugo": (".md", ".markdown", ".rst", ".html"),
}
# Docusaurus takes "01-" off a name, but leaves what looks like a date or a version.
_ORDER = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")


@dataclass(frozen=True)
class Site:
    """Where a folder is published."""

    url: str
    # Without one, each file is served as it is.
    style: Style | None = None
    # The subfolder that holds its pages, if it is not the whole folder.
    folder: str = ""

    def address(self, path: str, matter: FrontMatter | None = None) -> str | None:
        """The address of the file at this path in the folder. None if the generator does not publish it."""
        if not PurePosixPath(path).is_relative_to(self.folder):
            return None
        file = PurePosixPath(path).relative_to(self.folder)
        path = str(file)
        if self.style == "docusaurus" and any(part.startswith("_") for part in file.parts):
            return None
        if self.style and self.builds(path):
            path = _PATHS[self.style](file, matter or {})
        return f"{self.url.rstrip('/')}/{quote(path.lstrip('/'))}"

    def builds(self, path: str) -> bool:
        """Whether the file becomes a page at another address."""
        return PurePosixPath(path).suffix.lower() in _PAGES.get(self.style or "", ())


class Anchors:
    """Names the headings of one page, in their order."""

    def __init__(self, style: Style, taken: Iterable[str] = ()) -> None:
        self._style, self._taken = style, set(taken)
        self._tried: dict[str, count[int]] = {}

    def next(self, heading: str) -> str:
        slug = anchor = self._slug(heading)
        stem = {"mkdocs": f"{slug}_", "sphinx": "id"}.get(self._style, f"{slug}-")
        while not anchor or anchor in self._taken:
            anchor = f"{stem}{next(self._tried.setdefault(stem, count(1)))}"
        self._taken.add(anchor)
        return anchor

    def _slug(self, heading: str) -> str:
        if self._style == "sphinx":
            from docutils.nodes import make_id

            return make_id(heading)
        if self._style == "mkdocs":
            letters = unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode()
            return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", letters).strip().lower())
        kept = (sign for sign in heading.lower() if sign in " -_" or unicodedata.category(sign)[0] in "LMN")
        return "".join(kept).replace(" ", "-")


def _mkdocs(file: PurePosixPath, matter: FrontMatter) -> str:
    return _folder(file.parent if file.stem in ("index", "README") else file.with_suffix(""))


def _sphinx(file: PurePosixPath, matter: FrontMatter) -> str:
    return str(file.with_suffix(".html"))


def _docusaurus(file: PurePosixPath, matter: FrontMatter) -> str:
    folder = PurePosixPath(*(_ORDER.sub("", part) for part in file.parent.parts))
    if slug := matter.get("slug"):
        return normpath(join("/", folder, str(slug)))
    if file.stem.lower() in ("index", "readme", file.parent.name.lower()):
        return _folder(folder)
    return str(folder / str(matter.get("id") or _ORDER.sub("", file.stem)))


def _hugo(file: PurePosixPath, matter: FrontMatter) -> str:
    if url := matter.get("url"):
        return str(url)
    page = file.parent if file.stem in ("index", "_index") else file.with_suffix("")
    if matter.get("slug") and file.stem != "_index":
        page = page.parent / str(matter["slug"])
    return re.sub(r"[^\w/.+~@#-]", "", re.sub(r"\s+", "-", _folder(page).lower()))


def _folder(path: PurePosixPath) -> str:
    return f"{path}/" if path.parts else ""


_PATHS: dict[str, Callable[[PurePosixPath, FrontMatter], str]] = {
    "mkdocs": _mkdocs,
    "sphinx": _sphinx,
    "docusaurus": _docusaurus,
    "hugo": _hugo,
}
