"""What site generators add inside a line of Markdown, and text that only looks like a tag."""

import re
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

from lxml.html import defs
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from integrations.documents.formats.files import gap

# A line this long was wrapped by an editor. After a shorter one, the writer probably meant a new line.
WRAPPED = 50

_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*)((?:\s[^<>]*)?/?)>")
_NEVER_CLOSED = {"br", "hr", "img", "p", "li", "td", "th", "tr", "wbr", "dd", "dt"}
_HUGO_REFERENCE = re.compile(r"""\{\{[<%]\s*(?:rel)?ref\s+"?([^"\s]+)"?\s*[>%]\}\}""")
_ATTRIBUTES = re.compile(
    r"""\{(?::|(?= ?(?:\.[a-z]|[a-z-]+=)))(?:\s*(?:[.#][\w-]+|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s}]+)))+\s*\}"""
)
_COMMENT = re.compile(r"\{/\*.*?\*/\}|\{#\s.*?\s#\}", re.DOTALL)
_SHORTCODE = re.compile(r"\{\{[<%]\s*(/?)([\w./-]+)(.*?)[>%]\}\}|\{%-?\s*(?:end)?raw\s*-?%\}", re.DOTALL)
_ROLE = re.compile(r"\{[a-z:]+\}`([^`<]+?)(?:\s*<[^`]*>)?`")
# A value that the site's build fills in. GitHub Actions writes its own with a dollar sign.
_VARIABLE = re.compile(r"(?<!\$)\{\{[^{}\n]{1,200}\}\}")
_MDX_VALUE = re.compile(r"\{[A-Za-z_][\w.]*\}")
_JEKYLL_ADDRESS = re.compile(
    r"""(?<=\]\()\{\{\s*(?:site\.(?:base)?url|["']([^"'\s]+)["']\s*\|\s*\w+_url)\s*\}\}(?:\{\{\s*site\.baseurl\s*\}\})?"""
)
# Jekyll's `{% link page.md %}`, or a site's own tag, as a link's target.
_LIQUID_ADDRESS = re.compile(r"""(?<=\]\()\{%-?\s*\w+\s+["']?([^"'\s]+)["']?\s*-?%\}""")
# As Obsidian, Foam and wikis write a link, or a page that is shown in this one.
_WIKI_LINK = re.compile(r"(!?)\[\[(?=\S)([^\[\]|\n]{1,200})(?:\|([^\[\]\n]{1,200}))?\]\](?![(\[])")
_ICON = re.compile(r":(?:material|fontawesome|octicons|simple)-[\w-]+:")
_KEYS = re.compile(r"(?<![\w+])\+\+(\w+(?:[+-]\w+)*)\+\+")


def plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.push("braces", _braces)
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    parser.core.ruler.after("block", "link_targets", _link_targets)
    parser.core.ruler.push("placeholders", _mark_placeholders)
    parser.add_render_rule("text", _text)
    for rule in ("strong_open", "strong_close"):
        parser.add_render_rule(rule, _strong)


def line_end(self: Any, tokens: Sequence[Token], at: int, options: Any, context: Any) -> str:
    # An editor also wraps early, before a link that would not fit.
    in_sentence = 0 < at < len(tokens) - 1 and tokens[at - 1].content[-1:].islower()
    length = len(str(tokens[at + 1].attrs.get("href", ""))) if in_sentence else 0
    while at and tokens[at - 1].type not in ("softbreak", "hardbreak"):
        at -= 1
        length += len(tokens[at].content) + len(str(tokens[at].attrs.get("href", ""))) + len(tokens[at].markup)
    return " " if length >= WRAPPED and not context["keeps_lines"] else "<br>"


def _mark_placeholders(state: Any) -> None:
    """A tag such as `<name>` that nothing closes is text, though a browser would swallow it."""
    lines = [[each for each in token.children or () if each.type == "html_inline"] for token in state.tokens]
    blocks = [token for token in state.tokens if token.type == "html_block" and not token.meta.get("ours")]
    anywhere = _closed([*blocks, *(token for line in lines for token in line)])
    for tokens, closed in [(blocks, anywhere), *((line, _closed(line)) for line in lines if line)]:
        for token in tokens:
            token.content = _TAG.sub(partial(_written, closed), token.content)


def _closed(tokens: list[Token]) -> set[str]:
    return {tag[2] for token in tokens for tag in _TAG.finditer(token.content) if tag[1]}


def _written(closed: set[str], tag: re.Match[str]) -> str:
    name, attributes = tag[2], tag[3]
    is_whole = attributes.endswith("/") and (name.lower() in defs.tags or name[0].isupper())
    if not (name in closed or name.lower() in _NEVER_CLOSED or "=" in attributes or is_whole):
        return escape(tag[0])
    # To an HTML parser, the components `<Link>` and `<Button />` would be its own elements.
    return "" if name[0].isupper() and not name.isupper() else tag[0]


def _text(self: Any, tokens: Sequence[Token], at: int, options: Any, context: Any) -> str:
    return _KEYS.sub(r"<kbd>\1</kbd>", escape(_ICON.sub("", tokens[at].content), quote=False))


def _strong(self: Any, tokens: Sequence[Token], at: int, options: Any, context: Any) -> str:
    """Among engineers, `__init__` is a name."""
    token = tokens[at]
    inner = tokens[at + token.nesting].content
    other = tokens[at + 2 * token.nesting : at + 2 * token.nesting + 1]
    if token.markup == "__" and re.fullmatch("[a-z_]+", inner) and other and other[0].markup == "__":
        return "__"
    return "<strong>" if token.nesting > 0 else "</strong>"


def _braces(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "{":
        return False
    after_markup = not state.pending.strip() or state.src[state.pos + 1 : state.pos + 2] == ":"
    for pattern in (_COMMENT, _SHORTCODE, _ROLE, *_values(state), *([_ATTRIBUTES] if after_markup else [])):
        # A heading's anchor is read later.
        if (found := pattern.match(state.src, state.pos, state.posMax)) and not (
            pattern is _ATTRIBUTES and "#" in found[0] and found.end() == len(state.src)
        ):
            if not silent:
                state.pending += _shown(found, state.src)
            state.pos = found.end()
            return True
    return False


def _values(state: StateInline) -> list[re.Pattern[str]]:
    """Nothing builds a ticket's text, and `{% raw %}` keeps the braces after it."""
    file = state.env["file"]
    if not file.origin.is_file or re.search(r"raw\s*-?%\}", state.src):
        return []
    return [_VARIABLE, _MDX_VALUE] if file.name.lower().endswith(".mdx") else [_VARIABLE]


def _wiki_link(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKI_LINK.match(state.src, state.pos, state.posMax)) or not (found[1] or found[3]):
        return False
    is_picture = re.search(r"(?i)\.(?:png|jpe?g|gif|svg|webp)$", found[2])
    if not silent:
        state.pending += found[3] if not found[1] else "" if is_picture else gap(found[2])
    state.pos = found.end()
    return True


def _shown(found: re.Match[str], paragraph: str) -> str:
    if found.re in (_VARIABLE, _MDX_VALUE):
        return gap(found[0])
    if found.re is _ROLE:
        return found[1]
    if (
        found.re is _SHORTCODE
        and found[2]
        and not found[1]
        and not re.search(rf"/\s*{re.escape(found[2])}\b", paragraph)
    ):
        return gap(f"{found[2]} {found[3]}")
    return ""


def _link_targets(state: Any) -> None:
    for token in state.tokens:
        if token.type == "inline" and "{" in token.content:
            for address in (_HUGO_REFERENCE, _JEKYLL_ADDRESS, _LIQUID_ADDRESS):
                token.content = address.sub(r"\1", token.content)
