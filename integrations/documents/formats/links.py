"""Gives a page's headings their anchors, and makes its relative links work."""

from contextlib import suppress
from pathlib import Path
from posixpath import dirname, join, normpath
from urllib.parse import quote, unquote, urljoin, urlsplit

from lxml.html import HtmlElement

from integrations.documents.formats import front_matter
from integrations.documents.formats.files import File, is_inside
from integrations.documents.formats.page import HEADINGS, HtmlPage, words_of
from integrations.documents.publishing import Anchors, FrontMatter, Site

MATTER_BYTES = 8000


def name_headings(page: HtmlPage, file: File) -> None:
    """Leaves each heading's anchor in its `id`."""
    style = file.origin.site.style if file.origin.site else None
    headings = list(page.body.iter(*HEADINGS))
    if not page.is_source:
        for heading in headings:
            heading.set("id", _own_anchor(heading) if style != "github" else "")
    elif not style:
        for heading in headings:
            heading.set("id", "")
    else:
        # GitHub has no syntax for choosing an anchor.
        chosen = {heading: _own_anchor(heading) for heading in headings if style != "github"}
        anchors = Anchors(style, chosen.values())
        for heading in headings:
            heading.set("id", chosen.get(heading) or anchors.next(words_of(heading)))
        # Hugo's themes and Docusaurus show the title without an anchor.
        if style in ("docusaurus", "hugo") and headings and headings[0].tag == "h1":
            headings[0].set("id", "")


def resolve(page: HtmlPage, file: File) -> str | None:
    """Returns the page's own address. A link that can lead nowhere loses its target."""
    site = file.origin.site
    own = site.address(file.name, page.matter) if site else file.origin.url
    for link in page.body.iterfind(".//a[@href]"):
        href = link.attrib.pop("href").strip()
        with suppress(ValueError):
            target = _address(href, own, file)
            if target and urlsplit(target).scheme in ("http", "https", "mailto"):
                link.set("href", quote(target, safe="%/:?#&=@+,;~!$'*"))
    return own


def _own_anchor(heading: HtmlElement) -> str:
    """A heading's anchor: its id, that of a mark in it or just before it, or that of the section that it opens."""
    parent, before = heading.getparent(), heading.getprevious()
    nodes = [heading, *heading.iter("a", "span")]
    if parent is not None and parent.tag in ("section", "div") and next(parent.iterchildren(*HEADINGS)) is heading:
        nodes += [parent] if parent.tag == "section" or "section" in parent.classes else []
    if before is not None and before.tag == "a" and not before.get("href"):
        nodes.append(before)
    return next(filter(None, (node.get("id") or node.get("name") for node in nodes)), "")


def _address(href: str, own: str | None, file: File) -> str | None:
    site, parts = file.origin.site, urlsplit(href)
    if parts.scheme:
        return href
    if site and parts.path and not parts.netloc and (path := _in_folder(unquote(parts.path), file, site)):
        found = site.address(path, _matter(file, path) if site.style in ("docusaurus", "hugo") else None)
        return f"{found}#{parts.fragment}" if found and parts.fragment else found
    return urljoin(own, href) if own and href else None


def _in_folder(path: str, file: File, site: Site) -> str:
    """The file that a link names. Empty if it names an address on the built site."""
    if site.style != "github" and not site.builds(path) and (path.startswith("/") or "." not in path.split("/")[-1]):
        return ""
    found = normpath(join(dirname(file.name), path)).lstrip("/")
    return "" if found.startswith("..") else found


def _matter(file: File, path: str) -> FrontMatter:
    """A page may choose its own address."""
    if not (file.origin.root and is_inside(root := Path(file.origin.root), path)):
        return {}
    with (root / path).open(encoding="utf-8-sig", errors="replace") as opened:
        return front_matter.split(opened.read(MATTER_BYTES))[0]
