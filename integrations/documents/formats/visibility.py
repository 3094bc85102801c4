"""Takes out of a page what its readers do not see, or see struck out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tinycss2
from cssselect import HTMLTranslator, SelectorError, parse
from lxml.html import HtmlElement

_NOT_CONTENT = {"head", "title", "script", "style", "template", "noscript", "svg", "button", "select", "iframe"}
_STRUCK = {"s", "del", "strike"}
_CLUTTER = {
    *("headerlink", "hash-link", "linenos", "lineno", "viewcode-link", "footnote-backref", "backrefs", "sr-only"),
    "katex-html",
}
_HIDING = {
    "display": "none",
    "visibility": "hidden|collapse",
    "opacity": r"0(\.0*)?",
    "font-size": r"0(\.0*)?[a-z%]*",
    "mso-hide": "all",
}
_DECORATIONS = ("text-decoration", "text-decoration-line")
_PROPERTIES = {*_HIDING, *_DECORATIONS, "vertical-align"}

Style = dict[str, str]

# What Tailwind's and Bootstrap's classes mean. Their rules are in a file that Murph does not have.
_UTILITIES: dict[str, Style] = {
    **{name: {"display": "none"} for name in ("hidden", "d-none")},
    **{name: {"display": "block"} for name in ("block", "d-block")},
    **{name: {"display": "flex"} for name in ("flex", "d-flex")},
    **{name: {"text-decoration": "line-through"} for name in ("line-through", "text-decoration-line-through")},
}
_BY_SCREEN_SIZE = re.compile(r"\w:|\bd-(?:sm|md|lg|x+l)-")


def prune(body: HtmlElement) -> None:
    styles = _styles(body.getroottree().getroot())
    for node in list(body.iterdescendants()):
        style = styles.get(node, {})
        if _is_hidden(node, style):
            # A cell that is not displayed gives up its place, but one that is only blank keeps it.
            _remove(node, keep_place=style.get("display") != "none" and "hidden" not in node.attrib)
        elif node.tag in _STRUCK or any("line-through" in style.get(name, "") for name in _DECORATIONS):
            _remove(node, keep_place=True)
        elif node.tag == "span" and (shift := style.get("vertical-align")) in ("super", "sub"):
            node.tag = shift[:3]
        elif node.tag == "span" and _stands_apart(node, styles):
            node.text, node.tail = f" {node.text or ''}", f" {node.tail or ''}"


def _stands_apart(node: HtmlElement, styles: dict[HtmlElement, Style]) -> bool:
    """Whether it is drawn as a box of its own, so that a figure in it does not run on from the one before."""
    parent = node.getparent()
    around = "" if parent is None else styles.get(parent, {}).get("display", "")
    is_box = styles.get(node, {}).get("display") in ("block", "table-cell") or around.endswith(("flex", "grid"))
    return is_box and next(node.iterancestors("pre", "code"), None) is None


def _is_hidden(node: HtmlElement, style: Style) -> bool:
    # A tab that is not the open one is a click away.
    if node.get("role") == "tabpanel":
        return False
    # A box with no font size often holds others that set their own.
    hiding = _HIDING.keys() - ({"font-size"} if len(node) and node.tag != "span" else set())
    return (
        node.tag in _NOT_CONTENT
        or node.get("hidden") not in (None, "until-found")
        or not _CLUTTER.isdisjoint(node.get("class", "").split())
        or any(re.fullmatch(_HIDING[name], value) for name, value in style.items() if name in hiding)
    )


def _remove(node: HtmlElement, *, keep_place: bool) -> None:
    """An empty cell holds its column, and an empty item its number."""
    if keep_place and node.tag in ("tr", "tbody"):
        for part in node:
            _remove(part, keep_place=True)
    elif keep_place and node.tag in ("td", "th", "li"):
        node.text, node[:] = None, []
    elif node.getparent() is not None:
        node.drop_tree()


def _styles(root: HtmlElement) -> dict[HtmlElement, Style]:
    styles: dict[HtmlElement, Style] = defaultdict(dict)
    for node in root.iterfind(".//*[@class]"):
        for name in () if _BY_SCREEN_SIZE.search(node.get("class", "")) else node.classes:
            if name in _UTILITIES:
                styles[node].update(_UTILITIES[name])
    for _, path, style in sorted(_rules(root), key=lambda rule: rule[0]):
        for node in root.xpath(path):
            styles[node].update(style)
    for node in root.iterfind(".//*[@style]"):
        styles[node].update(_declared(node.get("style")))
    return styles


def _rules(root: HtmlElement) -> Iterator[tuple[tuple[int, int, int], str, Style]]:
    """The page's own rules, as a specificity, an XPath and a style. Those for print or for phones do not count."""
    sheets = (sheet.text or "" for sheet in root.iter("style") if sheet.get("media", "all") in ("all", "screen"))
    for rule in tinycss2.parse_stylesheet("\n".join(sheets)):
        if rule.type == "qualified-rule" and (style := _declared(rule.content)):
            with suppress(SelectorError):
                for selector in parse(tinycss2.serialize(rule.prelude)):
                    if not selector.pseudo_element:
                        yield selector.specificity(), HTMLTranslator().selector_to_xpath(selector), style


def _declared(declarations: Any) -> Style:
    found = (each for each in tinycss2.parse_blocks_contents(declarations) if each.type == "declaration")
    return {
        each.lower_name: tinycss2.serialize(each.value).strip().lower()
        for each in found
        if each.lower_name in _PROPERTIES
    }
