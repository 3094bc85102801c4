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
    heading, *others = [words_of(each).rstrip("¶#\u200b\uf0c1 ") for each in body.iter("h1")] or [""]
    # A site often puts its own name beside the page's, or in its place.
    names_the_page = title.startswith(heading) or (body is not tree and not others)
    return Page(body, heading if heading and names_the_page else title)
