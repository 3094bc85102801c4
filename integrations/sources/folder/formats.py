"""Each format as a title (if it names one) and Markdown."""

import re
from collections.abc import Callable
from pathlib import Path

from integrations.errors import MurphError
from integrations.host.files import read_text

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(\s*[\w\"'-]+ *[:=].*?\n)\1[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"""^title *[:=] *["']?(.+?)["']? *$""", re.MULTILINE)
_RST_HEADING = re.compile(r"^(?:([=\-~^\"'#*+`])\1{2,} *\n)? *(\S.*)\n([=\-~^\"'#*+`])\3{2,} *$", re.MULTILINE)
_RST_ROLE = re.compile(r"(?::[\w-]+){1,2}:`[~!]?([^`<]+?)(?:\s*<[^`>]+>)?`")
_RST_LINK = re.compile(r"`([^`<]+?)\s*<(https?://[^`>]+)>`__?")
_RST_DIRECTIVE = re.compile(r"^ *\.\. (?:_.*|code(?:-block)?::.*|[\w:-]+::)", re.MULTILINE)


def markdown(path: Path) -> tuple[str, str]:
    text = _text(path)
    if not (matter := _FRONT_MATTER.match(text)):
        return "", text
    title = _TITLE.search(matter[2])
    return title[1] if title else "", text[matter.end() :]


def restructured_text(path: Path) -> tuple[str, str]:
    """Docutils drops the body of each directive that it does not know, which is much of a Sphinx manual."""
    styles: dict[tuple[str, str], int] = {}

    def heading(match: re.Match[str]) -> str:
        level = styles.setdefault((match[1], match[3]), min(len(styles) + 1, 6))
        return f"{'#' * level} {match[2]}"

    text = _RST_DIRECTIVE.sub("", _RST_HEADING.sub(heading, _text(path)))
    return "", _RST_LINK.sub(r"[\1](\2)", _RST_ROLE.sub(r"`\1`", text)).replace("``", "`").replace("::\n", ":\n")


def html_to_markdown(html: str) -> tuple[str, str]:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser")
    title = page.title.get_text().strip() if page.title else ""
    for clutter in page.select("title, script, style, nav, footer, template, [hidden], a.headerlink"):
        clutter.decompose()
    converter = MarkdownConverter(heading_style="ATX", escape_underscores=False, escape_asterisks=False)
    return title, converter.convert_soup(page)


def html(path: Path) -> tuple[str, str]:
    return html_to_markdown(_text(path))


def _text(path: Path) -> str:
    if "\0" in (text := read_text(path)):
        raise MurphError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text


READERS: dict[str, Callable[[Path], tuple[str, str]]] = {
    ".md": markdown,
    ".markdown": markdown,
    ".mdx": markdown,
    ".txt": markdown,
    ".rst": restructured_text,
    ".html": html,
    ".htm": html,
}
