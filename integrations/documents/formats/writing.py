"""An HTML tree as blocks of Markdown."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from lxml.html import HtmlElement

from integrations.documents.formats import notes, spans, tables
from integrations.documents.formats.counting import numeral
from integrations.documents.formats.page import HEADINGS

MAX_HEADING = 300
# Markdown parsers lose what lies deeper.
MAX_DEPTH = 6

_BLOCKS = {
    *HEADINGS,
    *("p", "div", "pre", "hr", "blockquote", "aside", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th"),
    *("body", "main", "article", "section", "header", "footer", "figure", "figcaption", "details", "summary", "form"),
    *("address", "center", "fieldset", "caption", "thead", "tbody", "tfoot"),
}
_LIST_TYPES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_LANGUAGE = re.compile(r"(?:language|lang|highlight)-([\w+#-]+)")


def blocks(parent: HtmlElement, depth: int = 0) -> list[str]:
    found: list[str] = []
    for is_block, run in groupby(filter(_is_something, spans.contents(parent)), _is_block):
        if is_block:
            found += (block for node in run if not isinstance(node, str) for block in _block(node, depth))
        else:
            found.append(spans.paragraph(run))
    return list(filter(None, found))


def _is_something(content: spans.Content) -> bool:
    return content != ""


def _is_block(content: spans.Content) -> bool:
    if isinstance(content, str):
        return False
    return content.tag in _BLOCKS or (len(content) > 0 and next(content.iter(*_BLOCKS), None) is not None)


def _block(node: HtmlElement, depth: int) -> list[str]:
    if anchor := node.get("data-anchor"):
        return [f"{{#{anchor}}}"]
    if (label := notes.label_of(node)) is not None:
        return list(_note(label, blocks(node, depth + 1), depth))
    match node.tag:
        case "pre":
            return [_code(node)]
        case "ul" | "ol" if depth < MAX_DEPTH:
            return ["\n".join(_items(node, depth))]
        case "table" if tables.holds_data(node):
            return tables.write(node, lambda cell: blocks(cell, MAX_DEPTH))
        case "dt" if (following := node.getnext()) is not None and following.tag == "dd":
            return []
        case "dd" if (term := node.getprevious()) is not None and term.tag == "dt":
            return _labelled(spans.line(spans.contents(term)), blocks(node, depth))
        case "dt" | "summary":
            return [_label(spans.line(spans.contents(node)))]
        case tag if tag in HEADINGS:
            return [_heading(node, depth)]
    return blocks(node, depth)


def _heading(node: HtmlElement, depth: int) -> str:
    for decoration in list(node.iter("a", "b", "strong")):
        decoration.tag = "span"
    if not (text := spans.line(spans.contents(node))) or len(text) > MAX_HEADING:
        return spans.paragraph(spans.contents(node))
    if depth:
        return _label(text)
    anchor = re.sub(r"[\s{}]", lambda sign: f"%{ord(sign[0]):02X}", node.get("id", ""))
    return f"{'#' * int(str(node.tag)[1])} {text}" + (f" {{#{anchor}}}" if anchor else "")


def _label(text: str) -> str:
    """Words that name the block after them."""
    text = text.replace("**", "").strip()
    return f"**{text}{'' if text[-1] in ':.?!' else ':'}**" if text else ""


def _labelled(text: str, parts: list[str]) -> list[str]:
    """The label runs into a first paragraph, so that no cut can part the two."""
    if not (text and parts):
        return parts or list(filter(None, [text]))
    if re.match(r"```|[|>]|- |\d+\. ", parts[0]):
        return [_label(text), *parts]
    return [f"{_label(text)} {parts[0]}", *parts[1:]]


def _note(label: str, parts: list[str], depth: int) -> Iterator[str]:
    """Code and tables stand between the quoted parts, so that each is still a block of its own kind."""
    parts = _labelled(spans.line([label]), parts)
    for stands_alone, run in groupby(parts, lambda part: depth >= MAX_DEPTH or part.startswith(("```", "|", ">"))):
        if stands_alone:
            yield from run
        else:
            yield "\n".join(f"> {line}".rstrip() for line in "\n\n".join(run).split("\n"))


def _code(node: HtmlElement) -> str:
    for line_end in node.iter("br"):
        line_end.tail = f"\n{line_end.tail or ''}"
    if not (text := textwrap.dedent(node.text_content()).strip("\n").rstrip()):
        return ""
    classes = " ".join(each.get("class", "") for each in (*node.findall("code"), node, *node.xpath("../.. | ..")))
    language = re.match(r"[\w+#-]*", node.get("data-language") or "".join(_LANGUAGE.findall(classes)[:1]))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("```+", text))])
    return f"{fence}{language[0] if language else ''}\n{text}\n{fence}"


def _items(node: HtmlElement, depth: int) -> Iterator[str]:
    """Each item is written with its own number, since a passage may start at any of them."""
    step = -1 if "reversed" in node.attrib else 1
    number = _whole(node.get("start"), len(node.findall("li")) if step < 0 else 1) - step
    if loose := spans.paragraph([node.text or ""]):
        yield loose
    for item in node:
        parts = [*(blocks(item, depth + 1) if item.tag == "li" else _block(item, depth + 1))]
        parts = list(filter(None, [*parts, spans.paragraph([item.tail or ""])]))
        if item.tag == "li":
            number = _whole(item.get("value"), number + step)
        if parts:
            marker = _marker(node, item, number) if item.tag == "li" else "    "
            # Only a bulleted list, or one that starts at 1, may follow a line of text directly.
            text = parts[0] + "".join(("\n" if re.match(r"- |1\. ", part) else "\n\n") + part for part in parts[1:])
            indent = " " * (2 if marker.startswith("-") else len(marker))
            yield marker + textwrap.indent(text, indent).lstrip(" ")


def _marker(parent: HtmlElement, item: HtmlElement, number: int) -> str:
    label = item.get("data-label")
    if label is None and parent.tag == "ol":
        label = f"{numeral(number, _LIST_TYPES.get(parent.get('type', ''), 'decimal'))}."
    if not label:
        return "- "
    return f"{label[:-1]}. " if re.fullmatch(r"\d{1,9}[.)]", label) else f"- {spans.paragraph([label])} "


def _whole(given: str | None, default: int) -> int:
    return int(given) if given and re.fullmatch(r"-?[0-9]{1,9}", given.strip()) else default
