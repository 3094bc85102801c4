"""Untrusted Markdown as Slack's mrkdwn. The only `<...>` that come out are addresses that show themselves."""

import html
import re
import textwrap
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from integrations.channels.fitting import FENCE

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
_URL = re.compile(r"(https?://[^\s<>|]*[^\s<>|.,;:!?'\")\]])")
_MARKS = {"strong": "*", "em": "_", "s": "~"}


def from_markdown(text: str) -> str:
    return _blocks(Node(_PARSER.parse(text)), "\n\n")


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def target(url: str) -> str:
    return escape(quote(url, safe="%/:?#&=@+,;()"))


def _blocks(parent: Node, gap: str) -> str:
    return gap.join(map(_block, parent.children))


def _block(node: Node) -> str:
    match node.type:
        case "heading":
            return f"*{_spans(node)}*"
        case "fence" | "code_block":
            return f"{FENCE}\n{escape(node.content).rstrip()}\n{FENCE}"
        case "blockquote":
            return _indent(_blocks(node, "\n\n"), "> ")
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_item, node.children))
        case "table":
            rows = (row for part in node.children for row in part.children)
            return "\n".join(" | ".join(map(_spans, row.children)) for row in rows)
        case "hr":
            return "\N{EM DASH}"
    return _spans(node)


def _item(node: Node) -> str:
    bullet = f"{node.info}." if node.info else "\N{BULLET}"
    return f"{bullet} " + _indent(_blocks(node, "\n"), "    ").removeprefix("    ")


def _indent(text: str, prefix: str) -> str:
    """Code is left as it is, so that it can be copied."""
    parts = re.split(rf"(?ms)(^{FENCE}\n.*?^{FENCE}$\n?)", text)
    return "".join(
        part if part.startswith(FENCE) else textwrap.indent(part, prefix, lambda line: True) for part in parts
    )


def _spans(parent: Node) -> str:
    return "".join(map(_span, parent.children))


def _span(node: Node) -> str:
    match node.type:
        case "text":
            return _text(node.content)
        case "softbreak" | "hardbreak":
            return "\n"
        case "code_inline":
            return f"`{escape(node.content)}`"
        case "link" | "image":
            url = str(node.attrs.get("href") or node.attrs.get("src") or "")
            label, address = _spans(node), _text(url if _URL.match(url) else unquote(url))
            return label if address in (label, "", f"mailto:{label}") else f"{label} ({address})"
        case "strong" | "em" | "s":
            # Among engineers, `__init__` is a name and not emphasis.
            mark = node.markup if node.markup == "__" else _MARKS[node.type]
            return f"{mark}{_spans(node)}{mark}"
    return _spans(node)


def _text(text: str) -> str:
    return "".join(f"<{target(part)}>" if odd % 2 else escape(part) for odd, part in enumerate(_URL.split(text)))
