"""Confluence's storage format as plain HTML.

Its rendered views are easier to read, but hold the text of included pages, which may be restricted.
"""

import re
from collections import Counter
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import quote_plus

from lxml import etree
from lxml.etree import _Element as Element

from integrations.documents.formats.files import gap
from integrations.documents.formats.page import HEADINGS, code, element
from integrations.errors import MurphError

_ENTITY = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&[A-Za-z]\w*;", re.DOTALL)
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")
_NOTES = {"info": "Info", "note": "Note", "tip": "Tip", "warning": "Warning", "panel": ""}
# Every reader sees their bodies. An app's macro may show its body to only some, so any other is left out.
_WRAPPERS = {"expand", "excerpt", "details", "section", "column", "toc-zone", "table-excerpt", "table-filter"}
_NAVIGATION = {"toc", "anchor", "children", "pagetree", "pagetreesearch", "livesearch", "recently-updated"}
_NAVIGATION |= {"contentbylabel", "attachments", "contributors", "create-from-template", "change-history"}
_UNSEEN = {"image", "placeholder", "parameter", "task-id", "task-uuid", "task-status", "adf-attribute", "adf-fallback"}
_TAGS = {"task-list": "ul", "inline-comment-marker": "span", "task-body": "span"}


class Writer:
    def __init__(self, site: str, space: str, anchor: Callable[[str], str]) -> None:
        self._site, self._space, self._anchor = site, space, anchor
        self._anchors: Counter[str] = Counter()

    def html(self, storage: str, title: str) -> str:
        # XML knows none of HTML's named characters.
        xml = _ENTITY.sub(lambda found: found[1] or escape(unescape(found[0])), _CONTROL.sub(" ", storage))
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(f'<div xmlns:ac="ac" xmlns:ri="ri" xmlns:at="at">{xml}</div>', parser)
        except etree.XMLSyntaxError as error:
            raise MurphError(f"The page {title} is damaged: {error.msg}.") from error
        return self._inside(root)

    def _inside(self, node: Element | None) -> str:
        if node is None:
            return ""
        return escape(node.text or "") + "".join(self._node(child) + escape(child.tail or "") for child in node)

    def _node(self, node: Element) -> str:
        name = etree.QName(node)
        if name.namespace:
            return self._own(node, name.localname)
        if name.localname in ("br", "hr"):
            return f"<{name.localname}>"
        if name.localname == "time":
            return escape(node.get("datetime", ""))
        attributes = {
            str(key): value for key, value in node.items() if key in ("href", "style", "start", "colspan", "rowspan")
        }
        if name.localname in HEADINGS and (words := _words(node)):
            attributes["id"] = self._next_anchor(words)
        return element(name.localname, self._inside(node), **attributes)

    def _own(self, node: Element, name: str) -> str:
        match name:
            case "structured-macro" | "macro":
                return self._macro(node, node.get("{ac}name", ""))
            case "link":
                return self._link(node)
            case "task":
                is_done = node.findtext("{ac}task-status") == "complete"
                return element("li", f"{'Done' if is_done else 'To do'}: {self._inside(node)}")
            case "emoticon":
                return escape(node.get("{ac}emoji-fallback") or f"({node.get('{ac}name', '')})")
            case "adf-node" if "extension" in node.get("type", "").lower():
                return escape(gap("an app's content"))
        return "" if name in _UNSEEN else element(_TAGS.get(name, "div"), self._inside(node))

    def _macro(self, node: Element, name: str) -> str:
        given = {each.get("{ac}name", ""): _words(each) for each in node.iterfind("{ac}parameter")}
        title = given.get("title", "")
        if name in _NAVIGATION or given.get("hidden") == "true":
            return ""
        if name in ("code", "noformat"):
            return code(node.findtext("{ac}plain-text-body", ""), given.get("language", ""))
        if name == "status" or (name == "jira" and "key" in given):
            return escape(given.get("key", title))
        if name in _NOTES:
            return element("div", self._inside(node.find("{ac}rich-text-body")), data_note=title or _NOTES[name])
        if name in _WRAPPERS:
            return element("div", element("summary", escape(title)) + self._inside(node.find("{ac}rich-text-body")))
        return escape(gap("another page" if "include" in name else f"the {name} macro"))

    def _link(self, node: Element) -> str:
        words = self._inside(node.find("{ac}link-body")) or escape(node.findtext("{ac}plain-text-link-body", ""))
        if (page := node.find("{ri}page")) is not None:
            space, title = page.get("{ri}space-key", self._space), page.get("{ri}content-title", "")
            return element("a", words or escape(title), href=f"{self._site}/display/{space}/{quote_plus(title)}")
        if node.find("{ri}user") is not None:
            return words or escape(gap("a person's name"))
        named = (each.get(f"{{ri}}{key}") for each in node for key in ("filename", "content-title", "space-key"))
        return words or escape(next(filter(None, named), node.get("{ac}anchor", "")))

    def _next_anchor(self, heading: str) -> str:
        anchor = self._anchor(heading)
        earlier = self._anchors[anchor]
        self._anchors[anchor] += 1
        return f"{anchor}.{earlier}" if earlier else anchor


def _words(node: Element) -> str:
    return " ".join("".join(node.itertext()).split())
