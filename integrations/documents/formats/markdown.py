"""Markdown and plain text, with what site generators and exporters add to it."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import PurePosixPath
from typing import Any

from lxml.html import HtmlElement
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from integrations.documents.formats import containers, front_matter, markdown_spans
from integrations.documents.formats.files import File
from integrations.documents.formats.page import HEADINGS, HtmlPage, parse

_ALERT = re.compile(r"\s*\[!(\w+)\][-+]?")
_ANCHOR = re.compile(r"\s*\{(?::\s*|\s*(?:\.[\w-]+\s+)*)#([^\s{}]+)[^{}]*\}\s*$")


def read(file: File) -> HtmlPage:
    matter, text = front_matter.split(file.text()) if file.origin.is_file else ({}, file.text())
    return HtmlPage(tree(as_html(text, file)), str(matter.get("title", "")), matter, is_source=True)


def read_text(file: File) -> HtmlPage:
    """People write headings and lists in plain text as Markdown does, but a star or a tag means only itself."""
    matter, text = front_matter.split(file.text())
    body = tree(_plain_parser().render(text, {"keeps_lines": True}))
    return HtmlPage(body, str(matter.get("title", "")), matter)


def as_html(text: str, file: File) -> str:
    context = {
        "file": file,
        "keeps_lines": not file.origin.is_file,
        "imports": {},
    }
    return str(_parser(is_mdx=PurePosixPath(file.name).suffix.lower() == ".mdx").render(text, context))


def tree(html: str) -> HtmlElement:
    body = parse(f"<body>{html}")
    for heading in body.iter(*HEADINGS):
        last = heading[-1] if len(heading) else None
        if found := _ANCHOR.search(end := (heading.text if last is None else last.tail) or ""):
            heading.set("id", found[1])
            setattr(*((heading, "text") if last is None else (last, "tail")), end[: found.start()])
    for first in body.xpath("//blockquote/*[1]"):
        if found := _ALERT.match(first.text or ""):
            first.getparent().set("data-note", found[1].capitalize())
            first.text = first.text[found.end() :]
    return body


@cache
def _parser(*, is_mdx: bool) -> MarkdownIt:
    parser = _base().enable("strikethrough").use(footnote_plugin, inline=False)
    parser.use(containers.plugin).use(markdown_spans.plugin)
    # In MDX, indenting makes no code.
    return parser.disable("code") if is_mdx else parser


@cache
def _plain_parser() -> MarkdownIt:
    return _base().disable(["html_block", "html_inline", "emphasis", "entity", "escape", "reference"])


def _base() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 60}).enable("table")
    parser.add_render_rule("softbreak", markdown_spans.line_end)
    parser.add_render_rule("list_item_open", _item)
    parser.add_render_rule("ordered_list_open", _numbered_list)
    return parser


def _numbered_list(self: RendererHTML, tokens: Sequence[Token], at: int, options: Any, context: Any) -> str:
    context.setdefault("numbers", {})[tokens[at].level + 1] = -1
    return self.renderToken(tokens, at, options, context)


def _item(self: RendererHTML, tokens: Sequence[Token], at: int, options: Any, context: Any) -> str:
    """A number that rises stays as it was typed. One that does not is the next, as in a list of nothing but "1."."""
    item = tokens[at]
    if not item.info:
        return "<li>"
    numbers = context["numbers"]
    numbers[item.level] = max(int(item.info), numbers.get(item.level, -1) + 1)
    return f'<li value="{escape(str(numbers[item.level]))}">'
