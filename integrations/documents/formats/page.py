"""A file as an HTML tree, which is what each format's reader returns."""

import re
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from lxml import html
from lxml.html import HtmlElement

from integrations.errors import MurphError

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
MAX_UNPACKED_MB = 50

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")


@dataclass(frozen=True)
class HtmlPage:
    """Beside HTML's own marks, `data-note` on an element makes it a note with that label, `data-label` on a list's
    item is its number, and `data-anchor` on an empty element is the anchor of what follows.
    """

    body: HtmlElement
    title: str = ""
    matter: dict[str, Any] = field(default_factory=dict)
    # Its anchors are made by a site generator, so it has none where no generator is named.
    is_source: bool = False


def parse(text: str) -> HtmlElement:
    parser = html.HTMLParser(huge_tree=True, remove_comments=True, remove_pis=True, encoding="utf-8")
    # The parser would drop whatever follows these.
    text = re.sub(r"(?i)</(?:body|html)>", "", _NOT_IN_XML.sub(" ", _COLOUR.sub("", text)))
    tree = html.document_fromstring(f"{text}<p>".encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise MurphError(f"is nested too deeply or too large to read: {fatal[0].message.partition(',')[0].strip()}.")
    return tree


def element(tag: str, inner: str = "", **attributes: object) -> str:
    """`inner` is HTML already."""
    given = "".join(f' {name.replace("_", "-")}="{escape(str(value))}"' for name, value in attributes.items())
    return f"<{tag}{given}>{inner}</{tag}>"


def lines(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def code(text: str, language: str = "") -> str:
    return element("pre", escape(text), data_language=language)


def words_of(node: HtmlElement) -> str:
    return " ".join(node.text_content().split())


def unpacked(data: bytes) -> ZipFile:
    """An Office file's parts."""
    archive = ZipFile(BytesIO(data))
    if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > MAX_UNPACKED_MB * 10**6:
        raise MurphError(f"unpacks to over {MAX_UNPACKED_MB} MB. Split it.")
    return archive
