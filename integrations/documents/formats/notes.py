"""Footnotes, and the boxes that hold notes and warnings."""

from copy import deepcopy
from urllib.parse import unquote

from lxml.html import Element, HtmlElement

from integrations.documents.formats.page import words_of

_BOXES = {"admonition", "callout", "alert", "theme-admonition", "markdown-alert", "versionadded", "versionchanged"}
_TITLES = {"admonition-title", "markdown-alert-title", "topic-title", "sidebar-title"}
_HOLDERS = ("p", "li", "dd", "table", "h1", "h2", "h3", "h4", "h5", "h6")


def label_of(node: HtmlElement) -> str | None:
    """A note's label, or None if the node is no note. A title that it holds is taken out of it."""
    if (label := node.get("data-note")) is not None:
        return label
    if node.tag not in ("blockquote", "aside") and _BOXES.isdisjoint(node.get("class", "").split()):
        return None
    if len(node) and not _TITLES.isdisjoint((title := node[0]).get("class", "").split()):
        title.drop_tree()
        return words_of(title)
    return ""


def place_footnotes(body: HtmlElement) -> None:
    """Moves each one to the block that refers to it, so that a passage has the exception beside the rule."""
    marks = [link for link in body.iter("a") if link.get("href", "").startswith("#") and _is_mark(link)]
    targets = {node.get("id"): node for node in body.iterfind(".//*[@id]")} if marks else {}
    placed: list[HtmlElement] = []
    for mark in reversed(marks):
        target = targets.get(unquote(mark.get("href", "")[1:]))
        number = words_of(mark).strip("[]")
        if target is None or target.tag not in ("li", "aside", "p", "div") or target in mark.iterancestors():
            continue
        holders = list(mark.iterancestors(*_HOLDERS))
        holder = next((each for each in holders if each.tag == "table"), holders[0] if holders else None)
        if holder is not None:
            (holder.append if holder.tag in ("li", "dd") else holder.addnext)(_footnote(target, number))
            placed.append(target)
        if (raised := mark.getparent()) is not None and raised.tag == "sup":
            raised.tag = "span"
        mark.tag, mark.text, mark[:] = "span", f" [{number}]", []
    for target in dict.fromkeys(placed):
        target.drop_tree()


def _is_mark(link: HtmlElement) -> bool:
    parent = link.getparent()
    return (
        link.get("role") == "doc-noteref"
        or (parent is not None and parent.tag == "sup")
        or link.find("sup") is not None
    )


def _footnote(target: HtmlElement, number: str) -> HtmlElement:
    text = deepcopy(target)
    text.tag, text.tail = "div", None
    text.attrib.clear()
    for own in text.xpath(".//span[@class='label'] | .//a[starts-with(@href, '#') and string-length(.) < 3]"):
        own.drop_tree()
    note = Element("aside", {"data-note": f"Note {number}"})
    note.append(text)
    return note
