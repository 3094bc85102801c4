"""Each text format as a title (if it names one) and Markdown."""

import re
from collections.abc import Callable

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(\s*[\w\"'-]+ *[:=].*?\n)\1[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"""^title *[:=] *["']?(.+?)["']? *$""", re.MULTILINE)
_HTML_CLUTTER = "title, script, style, nav, footer, template, [hidden], a.headerlink, #table-of-contents"
_RST_HEADING = re.compile(r"^(?:([=\-~^\"'#*+`])\1{2,} *\n)? *(\S.*)\n([=\-~^\"'#*+`])\3{2,} *$", re.MULTILINE)
_RST_ROLE = re.compile(r"(?::[\w-]+){1,2}:`[~!]?([^`<]+?)(?:\s*<[^`>]+>)?`")
_RST_LINK = re.compile(r"`([^`<]+?)\s*<(https?://[^`>]+)>`__?")
_RST_COMMENT = re.compile(r"^( *)\.\.(?: (?![_\[|]|.*::).*|(?=\n +\S))(?:\n+\1 +\S.*)*$", re.MULTILINE)
_RST_DIRECTIVE = re.compile(r"^ *\.\. (?:_.*|code(?:-block)?::.*|[\w:-]+::)", re.MULTILINE)


def markdown(text: str) -> tuple[str, str]:
    if not (matter := _FRONT_MATTER.match(text)):
        return "", text
    title = _TITLE.search(matter[2])
    return title[1] if title else "", text[matter.end() :]


def restructured_text(text: str) -> tuple[str, str]:
    """Docutils drops the body of each directive that it does not know, which is much of a Sphinx manual."""
    styles: dict[tuple[str, str], int] = {}

    def heading(match: re.Match[str]) -> str:
        level = styles.setdefault((match[1], match[3]), min(len(styles) + 1, 6))
        return f"{'#' * level} {match[2]}"

    text = _RST_DIRECTIVE.sub("", _RST_HEADING.sub(heading, _RST_COMMENT.sub("", text)))
    return "", _RST_LINK.sub(r"[\1](\2)", _RST_ROLE.sub(r"`\1`", text)).replace("``", "`").replace("::\n", ":\n")


def html(text: str) -> tuple[str, str]:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(text, "html.parser")
    title = page.title.get_text().strip() if page.title else ""
    for clutter in page.select(_HTML_CLUTTER):
        clutter.decompose()
    converter = MarkdownConverter(
        heading_style="ATX", escape_underscores=False, escape_asterisks=False, table_infer_header=True
    )
    return title, converter.convert_soup(page)


MARKUP: dict[str, Callable[[str], tuple[str, str]]] = {
    ".md": markdown,
    ".markdown": markdown,
    ".mdx": markdown,
    ".txt": markdown,
    ".rst": restructured_text,
    ".html": html,
    ".htm": html,
}
