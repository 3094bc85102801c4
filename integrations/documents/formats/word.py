"""Word files. Mammoth reads them, once what it would miss is written out: numbers, and what styles hide or raise."""

import re
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

import mammoth
from lxml import etree
from lxml.html import Element, HtmlElement

from integrations.documents.formats import formulas
from integrations.documents.formats.files import File, gap
from integrations.documents.formats.page import HEADINGS, HtmlPage, parse, unpacked
from integrations.documents.formats.word_styles import Node, Numbering, Styles, W, value

_TEXT_PARTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
# Carries a paragraph's level and number through Mammoth, between characters for private use.
_NUMBER = re.compile("\uf8f0(\\d)(.*?)\uf8f1")
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_STYLE_MAP = "p[style-name='Title'] => h1:fresh\np[style-name='Quote'] => blockquote > p:fresh"


def read(file: File) -> HtmlPage:
    archive, prepared = unpacked(file.data), BytesIO()
    styles = Styles(_part(archive, "word/styles.xml"))
    numbering = Numbering(_part(archive, "word/numbering.xml"), styles)
    with ZipFile(prepared, "w") as copy:
        for name in archive.namelist():
            if _TEXT_PARTS.fullmatch(name):
                copy.writestr(name, etree.tostring(_spelled_out(_part(archive, name), styles, numbering)))
            elif name.endswith((".xml", ".rels")) and "numbering" not in name:
                copy.writestr(name, archive.read(name))
    html = mammoth.convert_to_html(prepared, style_map=_STYLE_MAP, convert_image=lambda _: []).value
    body = parse(f"<body>{html}")
    _build_lists(body)
    for bookmark in body.iterfind(".//a[@id]"):
        del bookmark.attrib["id"]
    return HtmlPage(body, "" if next(body.iter(*HEADINGS), None) is not None else PurePosixPath(file.name).stem)


def _part(archive: ZipFile, name: str) -> Node:
    xml = archive.read(name) if name in archive.namelist() else b"<none/>"
    # Word's "strict" form differs in little but this name.
    xml = xml.replace(b"http://purl.oclc.org/ooxml/wordprocessingml/main", W.strip("{}").encode())
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))


def _spelled_out(part: Node, styles: Styles, numbering: Numbering) -> Node:
    # Word stores a text box twice, and Mammoth reads the fallback.
    etree.strip_elements(part, f"{W}moveFrom", "{*}Choice")
    _keep_what_mammoth_drops(part)
    for paragraph in part.iter(f"{W}p"):
        if not len(paragraph):
            paragraph.tag = "empty"
            continue
        style = value(paragraph, "pPr/pStyle")
        for run in list(paragraph.iter(f"{W}r")):
            _mark_run(run, styles, "toc" if styles.name(style).startswith("toc ") else style)
        if paragraph.find(f"{W}pPr/{W}rPr/{W}del") is None and (number := numbering.next(paragraph)):
            paragraph.insert(1, _run("\uf8f0{}{}\uf8f1".format(*number)))
        if (level := styles.outline_level(paragraph)) and (named := paragraph.find(f"{W}pPr/{W}pStyle")) is not None:
            named.set(f"{W}val", f"Heading{level}")
    etree.strip_elements(part, f"{W}numPr", "empty")
    for row in part.iter(f"{W}tr"):
        for _ in range(min(int(value(row, "trPr/gridBefore") or 0), 63)):
            row.insert(0, etree.Element(f"{W}tc"))
    return part


def _keep_what_mammoth_drops(part: Node) -> None:
    etree.strip_tags(part, f"{W}fldSimple", f"{W}dir", f"{W}bdo", f"{_MATH}oMathPara")
    for old, new in (("cr", "br"), ("ptab", "tab")):
        for mark in list(part.iter(f"{W}{old}")):
            mark.tag = f"{W}{new}"
    for formula in list(part.iter(f"{_MATH}oMath")):
        formula.addnext(_run(formulas.as_line(formula)))
    for embedded in list(part.iter(f"{W}altChunk")):
        embedded.tag, embedded[:] = f"{W}p", [_run(gap("an embedded document"))]
    # Under the reading that is set above a Japanese word.
    for base in list(part.iter(f"{W}rubyBase")):
        next(base.iterancestors(f"{W}ruby")).addnext(_run("".join(base.itertext()))[0])
    # The older way to merge cells in a row.
    for cell in list(part.iter(f"{W}tc")):
        if value(cell, "tcPr/hMerge") in ("true", "continue") and (left := cell.getprevious()) is not None:
            width = int(value(left, "tcPr/gridSpan") or 1) + int(value(cell, "tcPr/gridSpan") or 1)
            for settings in left.iterfind(f"{W}tcPr"):
                settings.insert(0, etree.Element(f"{W}gridSpan", {f"{W}val": str(width)}))
                next(cell.iterancestors()).remove(cell)


def _run(text: str) -> Node:
    run = etree.Element(f"{W}r")
    etree.SubElement(run, f"{W}t").text = text
    return run


def _mark_run(run: Node, styles: Styles, paragraph_style: str) -> None:
    if paragraph_style == "toc" or any(
        styles.is_on(run, paragraph_style, mark) for mark in ("vanish", "strike", "dstrike")
    ):
        # The marks that open and close a field stay in pairs.
        run[:] = run.findall(f"{W}fldChar")
        return
    shift = styles.of_run(run, paragraph_style, "vertAlign")
    if not shift and (position := styles.of_run(run, paragraph_style, "position")) and position.lstrip("-").isdigit():
        shift = "superscript" if int(position) > 3 else "subscript" if int(position) < -3 else ""
    if shift and run.find(f"{W}t") is not None:
        if (marks := run.find(f"{W}rPr")) is None:
            run.insert(0, marks := etree.Element(f"{W}rPr"))
        marks.insert(0, etree.Element(f"{W}vertAlign", {f"{W}val": shift}))


def _build_lists(body: HtmlElement) -> None:
    """Paragraphs that carry a number become items, each under the last one of a higher level."""
    opened: list[tuple[int, HtmlElement]] = []
    for block in list(body.iter("p", *HEADINGS)):
        if not (found := _NUMBER.match(block.text or "")):
            continue
        level, label, rest = int(found[1]), found[2], (block.text or "")[found.end() :]
        if block.tag != "p" or next(block.iterancestors("td", "th"), None) is not None:
            block.text = f"{label} {rest}" if rest or len(block) or block.tag == "p" else ""
            continue
        if not opened or block.getprevious() is not opened[0][1]:
            opened = [(level, Element("ul"))]
            block.addprevious(opened[0][1])
        while len(opened) > 1 and opened[-1][0] > level:
            opened.pop()
        if level > opened[-1][0]:
            opened[-1][1][-1].append(inner := Element("ul"))
            opened.append((level, inner))
        block.tag, block.text = "li", rest
        block.set("data-label", label)
        opened[-1][1].append(block)
