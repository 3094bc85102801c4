"""Notion's properties and its dialect of Markdown, as plain Markdown."""

import re
from typing import Any

from integrations.http import Json

_CODE = re.compile(r"(^\t*```.*?^\t*```)", re.DOTALL | re.MULTILINE)
_ROW = re.compile(r"<tr\b[^>]*>(.*?)</tr>", re.DOTALL)
_CELL = re.compile(r"<td\b[^>]*>(.*?)</td>", re.DOTALL)
_TABLE = re.compile(r"<table\b.*?</table>", re.DOTALL)
_DATE = re.compile(r'<mention-date start="([^"]+)"(?:[^>]*? end="([^"]+)")?[^>]*>')
# Inline code and the escapes that Markdown needs are kept; tags and block attributes go.
_MARKUP = re.compile(
    r'(`[^`\n]+`|\\[*~`\[\]\\|#]|\\<(?=[a-zA-Z/!]))|\\([^\w\s])|</?[a-z][\w-]*(?: [^<>]*)?/?>| ?\{(?:\w+="[^"]*" ?)+\}$'
)
_ITEM = re.compile(r"\t*(?:[-*] |\d+\. |\| )")


def title_of(thing: Json) -> str:
    titles = [each["title"] for each in thing.get("properties", {}).values() if each["type"] == "title"]
    return _plain(titles[0] if titles else thing.get("title", [])) or "Untitled"


def facts_of(page: Json) -> list[str]:
    values = {name: _value(each) for name, each in page.get("properties", {}).items() if each["type"] != "title"}
    return [f"{name}: {value}" for name, value in values.items() if value]


def plain_markdown(enhanced: str) -> str:
    parts = _CODE.split(enhanced)
    return "\n\n".join(_code(part) if odd % 2 else _prose(part) for odd, part in enumerate(parts)).strip()


def _code(block: str) -> str:
    depth = len(block) - len(block.lstrip("\t"))
    return re.sub(rf"^\t{{0,{depth}}}", "", block, flags=re.MULTILINE)


def _prose(text: str) -> str:
    """Notion puts one newline between blocks and tabs before their children, which Markdown reads as code."""
    text = _DATE.sub(lambda date: " to ".join(filter(None, date.groups())), _TABLE.sub(_table, text))
    lines, top, kind = [], 0, ""
    for raw in text.replace("<br>", " ").split("\n"):
        line = _MARKUP.sub(r"\1\2", raw)
        if not line.strip():
            continue
        depth, previous = len(line) - len(line.lstrip("\t")), kind
        kind = ("row" if line.lstrip().startswith("|") else "item") if _ITEM.match(line) else ""
        if kind and kind == previous:
            lines.append("    " * (depth - top) + line.strip())
        else:
            lines += ["", line.strip()]
            top = depth
    return "\n".join(lines).strip()


def _table(table: re.Match[str]) -> str:
    rows = [[" ".join(cell.split()) for cell in _CELL.findall(row)] for row in _ROW.findall(table[0])]
    rows[1:1] = [["---"] * len(row) for row in rows[:1]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _plain(rich_text: list[Json]) -> str:
    return "".join(part["plain_text"] for part in rich_text)


def _value(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case str() | int() | float():
            return str(value)
        case [{"plain_text": _}, *_]:
            return _plain(value)
        case list():
            return ", ".join(filter(None, map(_value, value)))
        case {"name": str(name)}:
            return name
        case {"start": str(start)}:
            return f"{start} to {value['end']}" if value.get("end") else start
        case {"prefix": prefix, "number": int(number)}:
            return f"{prefix}-{number}" if prefix else str(number)
        case {"type": str(kind)}:
            return _value(value.get(kind))
    return ""
