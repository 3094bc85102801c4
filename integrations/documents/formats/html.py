"""A web page, without the site around it."""

from lxml.html import Element, HtmlElement

from integrations.documents.formats.files import File
from integrations.documents.formats.page import HtmlPage, parse, words_of

_MAIN = (".//*[@role='main']", ".//main")
_AROUND = (
    ".//nav | .//footer[not(ancestor::blockquote)] | .//*[@role='navigation' or @role='banner' or @role='contentinfo'"
    " or @role='search' or @id='table-of-contents' or contains(@class, 'md-sidebar')"
    " or @class='toctree-wrapper compound']"
)
# From a row of tabs to its labels and to its panels: Material for MkDocs, and any site that follows ARIA.
_TABS = (
    (".//*[contains(@class, 'tabbed-labels')]", "label", "../*[contains(@class, 'tabbed-content')]/*"),
    (".//*[@role='tablist']", ".//*[@role='tab']", "../*[@role='tabpanel'] | ../*/*[@role='tabpanel']"),
)


def read(file: File) -> HtmlPage:
    tree = parse(file.text(is_html=True))
    title = next(map(words_of, tree.iterfind("head/title")), "")
    for part in tree.xpath(_AROUND):
        part.drop_tree()
    body = next((found for path in _MAIN for found in tree.iterfind(path) if words_of(found)), tree)
    _label_tabs(body)
    heading, *others = [words_of(each).rstrip("¶#\u200b\uf0c1 ") for each in body.iter("h1")] or [""]
    # A site often puts its own name beside the page's, or in its place.
    names_the_page = title.startswith(heading) or (body is not tree and not others)
    return HtmlPage(body, heading if heading and names_the_page else title)


def _label_tabs(body: HtmlElement) -> None:
    """Each label moves to its panel, or a command for Windows would read as one for every system."""
    for rows, to_labels, to_panels in _TABS:
        for row in body.xpath(rows):
            labels, panels = row.xpath(to_labels), row.xpath(to_panels)
            if len(labels) == len(panels):
                for label, panel in zip(labels, panels, strict=True):
                    panel.addprevious(name := Element("summary"))
                    name.text = words_of(label)
                row.drop_tree()
