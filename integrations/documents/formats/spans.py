"""The text of a paragraph as Markdown."""

import re
from collections.abc import Iterable

from lxml.html import HtmlElement
from markdown_it import MarkdownIt

Content = HtmlElement | str

_PARSER = MarkdownIt("commonmark").enable("strikethrough")
# Until a paragraph is whole, these noncharacters stand for an escape that may be needless, and for a line's end.
_ESCAPE, _BREAK = "\ufdd0", "\ufdd1"
_SPECIAL = re.compile(r"(?=[\\`*\[\]<~]|&#?\w+;|(?<![^\W_])_|_(?![^\W_]))")
_OPENS_A_BLOCK = re.compile(r"^(?=#{1,6}(?: |$)|[-+*](?: |$)|>|[-=_*| :]+$|```|~~~|<[!?/a-zA-Z]|\[[^\]]*\]:|\{#)", re.M)
_OPENS_A_LIST = re.compile(r"^(\d{1,9})(?=[.)](?: |$))", re.MULTILINE)
_SPACE = re.compile(r"[ \t\r\n\f\xa0]+")
# A soft hyphen, and one that does not break: neither survives being pasted into a terminal.
_TYPESETTING = str.maketrans({"\xad": "", "\u2011": "-"})
_RAISED = dict(zip("0123456789+-\u2212()n, ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ, ", strict=True))
_LOWERED = dict(zip("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋", strict=True))
_READS_THE_SAME_UNRAISED = re.compile(r"st|nd|rd|th|[\W_]+|\[.*\]")
_MARKS = {"strong": "**", "b": "**", "em": "*", "i": "*"}


def paragraph(content: Iterable[Content]) -> str:
    return _OPENS_A_LIST.sub(r"\1\\", _OPENS_A_BLOCK.sub(r"\\", _settled(content)))


def line(content: Iterable[Content]) -> str:
    return _settled(content).replace("\n", " ")


def contents(node: HtmlElement) -> list[Content]:
    return [node.text or "", *(part for child in node for part in (child, child.tail or ""))]


def _settled(content: Iterable[Content]) -> str:
    """Escapes stay only if the text would read differently without them, so that quotes are as people wrote them."""
    lines = (_SPACE.sub(" ", each).strip() for each in _spans(content, "").translate(_TYPESETTING).split(_BREAK))
    text = "\n".join(filter(None, lines))
    if _ESCAPE not in text:
        return text
    meant = _read(text)
    if _read(bare := text.replace(_ESCAPE, "")) == meant:
        return bare
    for signs in (r"\[\]", "~", "_", "*", r"\\", "&", "<"):
        if (fewer := re.sub(f"{_ESCAPE}(?=[{signs}])", "", text)) != text and _read(fewer) == meant:
            text = fewer
    return text.replace(_ESCAPE, "\\")


def _read(text: str) -> str:
    return str(_PARSER.renderInline(text.replace(_ESCAPE, "\\")))


def _spans(content: Iterable[Content], inside: str) -> str:
    parts = [""]
    for each in content:
        text = _SPECIAL.sub(_ESCAPE, each) if isinstance(each, str) else _span(each, inside)
        # Emphasis that opens or closes against a word is often not read as such, and code would run into code.
        if text and _collide(parts[-1], text):
            parts[-1], text = _unmarked(parts[-1]), _unmarked(text)
        if text:
            parts.append(text)
    return "".join(parts)


def _collide(before: str, after: str) -> bool:
    closes, opens = before[-1:] == "*" and before[-2:-1] != _ESCAPE, after[0] == "*"
    return (closes and (opens or after[0].isalnum())) or (opens and before[-1:].isalnum())


def _unmarked(text: str) -> str:
    found = re.fullmatch(r"(\s*)(\*{1,3})(.+)\2(\s*)", text, re.DOTALL)
    return found[1] + found[3] + found[4] if found else text


def _span(node: HtmlElement, inside: str) -> str:
    match tag := node.tag:
        case "br":
            return _BREAK
        case "code" | "kbd" | "samp" | "tt" | "pre":
            return _code(node.text_content())
        case "img":
            return node.get("alt", "") if "emoji" in node.get("class", "") else ""
        case "input":
            return ("[x] " if "checked" in node.attrib else "[ ] ") if node.get("type") == "checkbox" else ""
        case "sup" | "sub":
            return shifted(_spans(contents(node), inside).strip(), is_raised=tag == "sup")
        case "a" if (href := node.get("href")) and "a" not in inside.split():
            label = _spans(contents(node), f"{inside} a").replace(_BREAK, " ")
            bare = label.replace(_ESCAPE, "").strip()
            return label if href in (bare, f"mailto:{bare}") else _around(label, "[", f"]({href})")
    if (mark := _MARKS.get(str(tag))) and mark not in inside.split():
        return _around(_spans(contents(node), f"{inside} {mark}"), mark, mark)
    text = _spans(contents(node), inside)
    return f" {text} " if tag in ("p", "div", "li", "td", "th") else text


def _around(text: str, opening: str, closing: str) -> str:
    if not (inner := text.strip(f" \t\n\xa0{_BREAK}")):
        return text
    before, _, after = text.partition(inner)
    return f"{before}{opening}{inner}{closing}{after}"


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return _around(text, f"{fence} ", f" {fence}") if "`" in text else _around(text, fence, fence)


def shifted(text: str, *, is_raised: bool) -> str:
    """Text as a superscript or subscript. It is never plain digits, which would join the number before them."""
    signs, bare = _RAISED if is_raised else _LOWERED, text.replace(_ESCAPE, "").strip("*")
    if all(sign in signs for sign in bare):
        return "".join(signs[sign] for sign in bare)
    if is_raised and _READS_THE_SAME_UNRAISED.fullmatch(bare):
        return text
    return f"{'^' if is_raised else '_'}({text})"
