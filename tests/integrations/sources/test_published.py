import pytest

from integrations.documents.converting import convert
from integrations.documents.formats.files import Provenance
from integrations.documents.model import link, sections
from integrations.documents.publishing import Site
from integrations.errors import MurphError
from integrations.index import status
from integrations.runtime import configuring
from murph_site.setup import host_only, sources
from tests.fakes.web import FakeInternet
from tests.support.files import pdf, text_lines
from tests.support.sources import source

SITE = "https://docs.example.org"
HEADING = "## 2. Café & set_up - now\n\nText.\n"
FACT = "A supplier gets 21 days of notice before an audit."
QUESTION = "How many days of notice does a supplier get before an audit?"
AUDITS = f"# Audits\n\nWe audit yearly.\n\n# Notice\n\n{FACT}\n"


def links(style, name, text):
    document = convert(text.encode(), name, Provenance(site=Site(SITE, style)))
    return [link(document.url, each.anchor) for each in sections(document.markdown)]


def publish(**options):
    configuring.change({f"sources.handbook.{key}": value for key, value in options.items()}, by="test")


@pytest.fixture
def internet(monkeypatch):
    return FakeInternet(monkeypatch)


@pytest.mark.parametrize(
    ("style", "name", "matter", "address"),
    [
        ("mkdocs", "guide/01-setup.md", "", "guide/01-setup/#2-cafe-set_up-now"),
        ("mkdocs", "guide/README.md", "slug: x", "guide/#2-cafe-set_up-now"),
        ("mkdocs", "index.md", "", "#2-cafe-set_up-now"),
        ("sphinx", "guide/01-setup.md", "", "guide/01-setup.html#cafe-set-up-now"),
        ("docusaurus", "02-guide/01-setup.mdx", "", "guide/setup#2-caf%C3%A9--set_up---now"),
        ("docusaurus", "guide/2027-01-02-news.md", "", "guide/2027-01-02-news#2-caf%C3%A9--set_up---now"),
        ("docusaurus", "guide/guide.md", "", "guide/#2-caf%C3%A9--set_up---now"),
        ("docusaurus", "guide/a.md", "id: b", "guide/b#2-caf%C3%A9--set_up---now"),
        ("docusaurus", "guide/a.md", "slug: /c", "c#2-caf%C3%A9--set_up---now"),
        ("hugo", "Guide/On Call.md", "", "guide/on-call/#2-caf%C3%A9--set_up---now"),
        ("hugo", "guide/_index.md", "", "guide/#2-caf%C3%A9--set_up---now"),
        ("hugo", "guide/a.md", "slug: b", "guide/b/#2-caf%C3%A9--set_up---now"),
        ("hugo", "guide/a.md", "url: /c/", "c/#2-caf%C3%A9--set_up---now"),
        ("github", "guide/On call.md", "", "guide/On%20call.md#2-caf%C3%A9--set_up---now"),
        (None, "guide/a.md", "", "guide/a.md"),
    ],
)
def test_a_link_follows_its_generator(style, name, matter, address):
    assert links(style, name, f"---\n{matter}\n---\n{HEADING}" if matter else HEADING) == [f"{SITE}/{address}"]


@pytest.mark.parametrize(
    ("style", "anchors"), [("mkdocs", ["use", "use_1", "own", "_1"]), ("hugo", ["use", "use-1", "own", "%E4%BC%9A"])]
)
def test_repeated_chosen_and_unspellable_headings_have_anchors(style, anchors):
    text = "".join(f"## {heading}\n\nText.\n\n" for heading in ("`Use`", "Use", "Use { #own }", "会"))

    assert [each.partition("#")[2] for each in links(style, "a.md", text)] == anchors


def test_rst_and_html_keep_their_own_anchors():
    assert links("sphinx", "a.rst", "What's new\n==========\n\nText.") == [f"{SITE}/a.html#what-s-new"]
    assert links(None, "a.html", '<section id="fees"><h2>Prices</h2>Text.</section>') == [f"{SITE}/a.html#fees"]


def test_relative_links_lead_to_the_published_pages(murph):
    publish(url=SITE, links="docusaurus")
    murph.write("b.md", "---\nslug: /moved\n---\nText.")
    murph.write("guide/a.md", "[1](../b.md#x) [2](#top) [3](other) [4](_part.md) [5](ftp://a) ![6](a.png)")

    assert source("handbook").read("guide/a.md").markdown == (
        f"[1]({SITE}/moved#x) [2]({SITE}/guide/a#top) [3]({SITE}/guide/other) 4 5"
    )


@pytest.mark.parametrize(
    ("name", "content", "address"),
    [("audits.md", AUDITS, "audits/#notice"), ("a.pdf", pdf(text_lines("Hello."), text_lines(FACT)), "a.pdf#page=2")],
    ids=["section", "page"],
)
def test_a_citation_opens_at_its_passage(murph, name, content, address):
    publish(url=f"{SITE}/", links="mkdocs")
    murph.write(name, content)
    murph.sync()
    murph.cover(profile="yolo")

    assert murph.ask(QUESTION).action.citations[0].url == f"{SITE}/{address}"


def test_a_repositorys_site_has_only_the_pages_in_its_docs_folder(attach, github):
    attach("github", repos=["acme/api"], url=SITE, links="mkdocs")
    github.add_file("docs/audits.md", AUDITS)
    github.add_file("README.md", "# API\n\nSee [this](docs/audits.md).")

    readme = source("github").read("acme/api/README.md")

    assert source("github").read("acme/api/docs/audits.md").url == f"{SITE}/audits/"
    assert readme.markdown == f"# API {{#api}}\n\nSee [this]({readme.url.replace('README.md', 'docs/audits.md')})."


def test_set_up_chooses_the_generator_and_opens_its_links(tmp_path, internet):
    (tmp_path / "mkdocs.yml").touch()
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/audits.md").write_text(AUDITS)
    proposal = sources.propose("site", {"kind": "folder", "path": str(tmp_path / "pages"), "url": SITE}, {})

    with pytest.raises(MurphError, match=f"lead nowhere, such as {SITE}/audits/#notice"):
        sources.save("site", proposal, by="test")
    internet.publish(f"{SITE}/audits/", "<h1 id='other'>Notice</h1>Text.")
    assert "no such section" in proposal.runtime().sources["site"].source.check()
    internet.publish(f"{SITE}/audits/", "<h1 id='notice'>Notice</h1>Text.")
    assert sources.save("site", proposal, by="test").endswith("Its mkdocs links open: 1 tried.")


def test_a_folder_with_only_an_address_is_told_its_generator(murph):
    murph.write("_index.md", "Welcome.")
    publish(url=SITE)

    assert "suggest setting links to hugo" in status.test_connection("handbook")


def test_a_private_address_is_opened_only_if_the_host_says_so(murph, internet):
    internet.addresses["docs.example.org"] = ["10.0.0.5"]
    publish(url=SITE, links="mkdocs")

    assert "private network" in status.test_connection("handbook")
    assert internet.requests == []
    with pytest.raises(MurphError, match="only by a person on Murph's host"):
        host_only.check(configuring.propose({"sources.handbook.intranet": True}, {}))
    publish(intranet=True)
    with pytest.raises(MurphError, match="only by a person on Murph's host"):
        sources.propose_from_afar("handbook", {"url": "https://other.example.org"}, {})
    with pytest.raises(MurphError, match="lead nowhere"):
        status.test_connection("handbook")
