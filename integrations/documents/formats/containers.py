"""The blocks that site generators add to Markdown: notes, tabs, components and includes.

Each kind is a function that looks at a line, and says what the block there holds and where it ends.
"""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from integrations.documents.formats import front_matter, snippets
from integrations.documents.formats.files import gap
from integrations.documents.formats.page import code, element

NOTES = {
    *("note", "tip", "info", "hint", "important", "warning", "warn", "caution", "danger", "attention", "error"),
    *("success", "seealso", "admonition", "callout", "alert", "notice", "aside", "deprecated"),
}
# Their content is a list of other pages, or settings.
_UNSEEN = {"toctree", "contents", "image", "index", "meta", "comment", "head"}
_CODE = {"code", "code-block", "code-cell", "highlight", "sourcecode", "mermaid", "math"}
_INCLUDES = {"include", "literalinclude", "readfile", "include_relative", "include-markdown"}
# These show nothing that an answer could need.
_ORNAMENTS = {"figure", "img", "youtube", "vimeo", "toc", "children", "embed", "assign", "set", "load", "import"}

_INDENTED = re.compile(r"(!!!|\?\?\?\+?|===[!+]{0,2}) *(?=[\w\"'])([\w -]*?) *(?:[\"'](.*)[\"'])?$")
_FENCED = re.compile(r"(:{3,}|/{3,}|`{3,}(?=\{[a-z]))\s*\{?([\w-]+)\}?(?:\[(.*)\])?(?:\{.*\})?\s*\|?\s*(.*)$")
_COMPONENT = re.compile(
    r"""<([A-Z][\w.]*[a-z][\w.]*|aside|details|callout|(?:div|figure)(?=[^>]* markdown))
    ((?:\s+(?:"[^"]*"|'[^']*'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|[^<>{}"'/\s])+)*+)\s*(/?)>""",
    re.VERBOSE,
)
_SHORTCODE = re.compile(r"\{(?:\{[<%]|%-?)\s*([\w/-]+)((?:(?![>%]\}).)*?)\s*(?:/?[>%]\}\}|-?%\})$")
_IMPORT = re.compile(r"""import (?:([\w{}*,\s]+?) from )?["']([^"']+)["'];?$|export (?:const|default|function) """)
_ATTRIBUTE = re.compile(r"""([\w-]+)=\{?(?:"([^"]*)"|'([^']*)'|([^\s}]+))""")
_OPTION = re.compile(r"\A(?:[ \t]*:([\w-]+):(.*)\n?)")
# A component's opening tag may take this many lines.
TAG_LINES = 30


@dataclass(frozen=True)
class _Block:
    end: int
    markdown: str = ""
    # The HTML that stands around the Markdown's.
    before: str = ""
    after: str = ""


class _Lines:
    def __init__(self, state: StateBlock, start: int, end: int) -> None:
        self.state, self.start, self.end, self.first = state, start, end, self.at(state, start)

    @staticmethod
    def at(state: StateBlock, line: int) -> str:
        return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()

    def text(self, start: int, end: int) -> str:
        return self.state.getLines(start, min(end, self.end), self.state.blkIndent, True)

    def closing(self, opens: str, closes: str, start: int) -> int | None:
        """The line that closes the block, with those of its kind inside it counted."""
        depth, in_code = 0, False
        for line in range(start, self.end):
            text = self.at(self.state, line)
            in_code ^= text.startswith("```") and text.count("```") == 1
            if in_code and line > start:
                continue
            depth += len(re.findall(opens, text)) - len(re.findall(closes, text))
            if depth <= 0:
                return line
        return None


def plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("table", "container", _rule, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    parser.add_render_rule("fence", _fence)


def _rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.is_code_block(start) or not (lines := _Lines(state, start, end)).first:
        return False
    find = _KINDS.get(lines.first[0])
    if not (block := find and find(lines, state.env)):
        return False
    if not silent:
        _raw(state, block.before)
        state.md.block.parse(textwrap.dedent(block.markdown), state.md, state.env, state.tokens)
        _raw(state, block.after)
        state.line = block.end
    return True


def _raw(state: StateBlock, html: str) -> None:
    token = state.push("html_block", "", 0)
    token.content, token.meta = html, {"ours": True}


def _box(end: int, kind: str, title: str, markdown: str, context: Any) -> _Block:
    kind = kind.lower()
    if kind in _UNSEEN:
        return _Block(end)
    if kind in _CODE:
        return _Block(end, before=code(markdown, title))
    if kind not in NOTES:
        return _Block(end, markdown, f"<div>{element('summary', escape(title))}", "</div>")
    name = {"seealso": "See also", "warn": "Warning"}.get(kind, kind.capitalize())
    if kind in ("admonition", "callout", "alert", "notice", "aside") or title.lower() == name.lower():
        name = ""
    label = ": ".join(filter(None, (name, re.sub(r"[`*]", "", title))))
    return _Block(end, markdown, f'<blockquote data-note="{escape(label)}">', "</blockquote>")


def _included(end: int, path: str, text: str | None, *, as_code: bool = False) -> _Block:
    if text is None:
        return _Block(end, before=element("p", escape(gap(path))))
    return _Block(end, before=code(text)) if as_code else _Block(end, front_matter.split(text)[1])


def _indented(lines: _Lines, context: Any) -> _Block | None:
    """MkDocs' `!!! tip`, `??? note` and `=== "Tab"`."""
    if not (found := _INDENTED.match(lines.first)) or (found[1][0] == "=" and found[3] is None):
        return None
    state, end = lines.state, lines.start + 1
    while end < lines.end and (state.isEmpty(end) or state.sCount[end] > state.sCount[lines.start]):
        end += 1
    kind, _, rest = found[2].partition(" ")
    title = found[3] if found[3] is not None else rest.removeprefix("inline").removesuffix(" end").strip()
    if kind and kind.lower() not in NOTES:
        kind, title = "admonition", title or kind.capitalize()
    return _box(end, kind, title, lines.text(lines.start + 1, end), context)


def _fenced(lines: _Lines, context: Any) -> _Block | None:
    """The `:::tip` of Docusaurus and VitePress, and MyST's directives."""
    if not (found := _FENCED.match(lines.first)):
        return None
    fence, kind, title = found[1], found[2], found[3] or found[4]
    last = lines.closing(rf"^{fence}{fence[0]}* ?[\w{{]", rf"^{fence}{fence[0]}*$", lines.start)
    if fence[0] == "`":
        last = next((at for at in range(lines.start + 1, lines.end) if lines.at(lines.state, at) == fence), None)
    if last is None:
        # mkdocstrings puts a module's documentation here.
        return _included(lines.start + 1, lines.first.strip(": "), None) if lines.first.startswith("::: ") else None
    body, options = lines.text(lines.start + 1, last), {}
    while option := _OPTION.match(body):
        body, options[option[1]] = body[option.end() :], option[2].strip()
    if kind in _INCLUDES:
        text = snippets.part(context["file"].include(title), options)
        return _included(last + 1, title, text, as_code=kind == "literalinclude")
    return _box(last + 1, kind, title, body, context)


def _component(lines: _Lines, context: Any) -> _Block | None:
    """MDX's components, and the HTML boxes that hold Markdown, such as Notion's `<aside>`."""
    if not (found := _COMPONENT.match(head := lines.text(lines.start, lines.start + TAG_LINES).lstrip())):
        return None
    name, given, tag_end = found[1], _attributes(found[2]), lines.start + found[0].count("\n")
    title = next((given[key] for key in ("label", "title", "summary", "value", "name") if key in given), "")
    if found[3]:
        if head[found.end() :].partition("\n")[0].strip():
            return None
        if (path := context["imports"].get(name, "")).endswith((".md", ".mdx")):
            return _included(tag_end + 1, path, context["file"].include(path.removeprefix("@site/")))
        return _Block(tag_end + 1, before=element("p", escape(title)))
    last = lines.closing(rf"<{re.escape(name)}(?![\w.])(?![^<>]*/>)", f"</{re.escape(name)}>", lines.start)
    if last is None or not (whole := lines.text(lines.start, last + 1).strip()).endswith(f"</{name}>"):
        return None
    body = whole[found.end() : -len(f"</{name}>")]
    body = re.sub(r"(?s)\A\s*<summary>(.*?)</summary>", lambda title: f"<summary>{title[1].strip()}</summary>\0", body)
    first, _, rest = body.partition("\0" if "\0" in body else "\n")
    kind = given.get("type", name) if name.lower() in NOTES else name
    inner = f"{first.strip()}\n{chr(10) if first.endswith('</summary>') else ''}{textwrap.dedent(rest)}"
    if name == "CodeBlock":
        kind, title, inner = "code", given.get("language", ""), inner.strip().removeprefix("{`").removesuffix("`}")
    return _box(last + 1, kind, title, inner, context)


def _shortcode(lines: _Lines, context: Any) -> _Block | None:
    """Hugo's `{{< note >}}`, the `{% hint %}` of GitBook and Jekyll, and MDX's comments."""
    if lines.first.startswith("{/*") and (last := lines.closing(r"\{/\*", r"\*/\}", lines.start)) is not None:
        return _Block(last + 1, lines.at(lines.state, last).rpartition("*/}")[2])
    if not (found := _SHORTCODE.match(lines.first)):
        return None
    name, given, end = found[1], _attributes(found[2]), lines.start + 1
    unnamed = "" if given else found[2].strip().strip("\"'")
    if name in _INCLUDES:
        path = given.get("file") or unnamed
        return _included(end, path, context["file"].include(path) if path else None)
    opening, escaped = r"\{(?:\{[<%]|%-?)\s*", re.escape(name)
    last = lines.closing(rf"{opening}{escaped}(?![\w-])", rf"{opening}(?:/\s*|end){escaped}(?![\w-])", lines.start)
    if last is None:
        return _Block(end) if name in _ORNAMENTS else _included(end, f"{name} {found[2]}", None)
    if last == lines.start:
        return None
    if name in ("if", "unless", "for"):
        # Which branch the site shows, only its build knows.
        return _included(last + 1, f"{name} {found[2]}", None)
    kind = given.get("style") or given.get("color") or given.get("type") or unnamed
    title = next((given[key] for key in ("title", "name", "header", "label") if key in given), unnamed)
    is_kind = name in NOTES and kind in NOTES
    return _box(
        last + 1, kind if is_kind else name, "" if is_kind and unnamed else title, lines.text(end, last), context
    )


def _import(lines: _Lines, context: Any) -> _Block | None:
    """MDX's `import` and `export`."""
    state, end = lines.state, lines.start + 1
    if state.parentType == "paragraph" and not state.isEmpty(max(lines.start - 1, 0)):
        return None
    if lines.first.startswith(("import {", "export ")) and not lines.first.endswith((";", "'", '"')):
        end = next((at for at in range(end, lines.end) if state.isEmpty(at)), lines.end)
    statement = " ".join(lines.text(lines.start, end).split())
    found = _IMPORT.match(statement) or _IMPORT.match(statement.partition(";")[0])
    if not (found and context["file"].origin.is_file and (found[2] or context["file"].name.endswith("x"))):
        return None
    context["imports"][found[1]] = found[2]
    return _Block(end)


def _snippet(lines: _Lines, context: Any) -> _Block | None:
    """MkDocs' `--8<--`, before one path or around several."""
    if not (found := snippets.SCISSORS.match(lines.first)):
        return None
    end = lines.start + 1
    if not found[2]:
        closing = (at for at in range(end, lines.end) if snippets.SCISSORS.match(lines.at(lines.state, at)))
        end = next(closing, lines.start) + 1
    return _Block(end, snippets.expand(lines.text(lines.start, end), context["file"]))


def _contents(lines: _Lines, context: Any) -> _Block | None:
    """A marker for a table of contents, or an abbreviation's meaning, which only a tooltip shows."""
    return _Block(lines.start + 1) if re.match(r"\[\[?_?TOC_?\]\]?$|\*\[[^\]]+\]:", lines.first, re.I) else None


def _fence(self: Any, tokens: Any, at: int, options: Any, context: Any) -> str:
    info = tokens[at].info.strip()
    title = _attributes(info).get("title", "")
    text = snippets.expand(tokens[at].content, context["file"])
    return (element("p", f"{element('code', escape(title))}:") if title else "") + code(
        text, "" if re.match(r"\w+=", info) else info.lstrip("{. ")
    )


def _attributes(text: str) -> dict[str, str]:
    return {name: "".join(values) for name, *values in _ATTRIBUTE.findall(text)}


_KINDS: dict[str, Callable[[_Lines, Any], _Block | None]] = {
    **dict.fromkeys("!?=", _indented),
    **dict.fromkeys(":/`", _fenced),
    **dict.fromkeys("ie", _import),
    **dict.fromkeys("[*", _contents),
    "<": _component,
    "{": _shortcode,
    "-": _snippet,
}
