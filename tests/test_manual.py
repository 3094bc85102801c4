import re
from functools import cache
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from murph_site import APPS_FOLDER

PAGES = sorted([*APPS_FOLDER.glob("*.md"), *APPS_FOLDER.glob("docs/*.md")])


@cache
def attributes(page, names):
    """The values of these attributes in the page as a code host renders it."""
    html = MarkdownIt().enable("table").use(anchors_plugin, max_level=6).render(page.read_text())
    return re.findall(rf'<\w+ (?:{names})="([^"]*)"', html)


def exists(link, page):
    target = page.parent / link.path if link.path else page
    return target.exists() and (not link.fragment or link.fragment in attributes(target, "id"))


def test_every_relative_link_and_anchor_exists():
    links = [(page, urlsplit(link)) for page in PAGES for link in attributes(page, "href|src")]

    assert len(links) > len(PAGES)
    assert [(page.name, link.geturl()) for page, link in links if not link.scheme and not exists(link, page)] == []


def test_the_readme_lists_every_page():
    linked = {urlsplit(link).path for link in attributes(APPS_FOLDER / "README.md", "href")}

    assert {f"docs/{page.name}" for page in APPS_FOLDER.glob("docs/*.md")} - linked == set()
