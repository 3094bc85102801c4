"""A web page, without the site around it."""

from integrations.documents.formats.files import File
from integrations.documents.formats.page import Page, parse, words_of

_MAIN = (".//*[@role='main']", ".//main")
_AROUND = (
    ".//nav | .//footer[not(ancestor::blockquote)] | .//*[@role='navigation' or @role='banner' or @role='contentinfo'"
    " or @role='search' or @id='table-of-contents' or contains(@class, 'md-sidebar')"
    " or @class='toctree-wrapper compound']"
)


def read(file: File) -> Page:
    tree = parse(file.text(is_html=True))
    title = next(map(words_of, tree.iterfind("head/title")), "")
    for part in tree.xpath(_AROUND):
        part.drop_tree()
    body = next((found for path in _MAIN for found in tree.iterfind(path) if words_of(found)), tree)
    heading = next(map(words_of, body.iter("h1")), "").rstrip("¶# ")
    # A site often puts its own name after the page's.
    return Page(body, heading if heading and title.startswith(heading) else title)
