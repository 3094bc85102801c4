import gzip
from dataclasses import replace

import pytest

from integrations.errors import MurphError, NotFound
from integrations.host import config
from integrations.index import status
from integrations.models import IndexedDocument
from integrations.sources.website import client, visits
from integrations.sources.website.scope import CrawlScope
from tests.fakes.web import FakeInternet
from tests.fakes.website import FakeWebsite
from tests.support import terminal
from tests.support.files import pdf, text_lines
from tests.support.sources import indexed, source

QUESTION = "How often are the staging databases restored?"
FACT = "The staging databases are restored every Tuesday."
PAGE = f"""<h1>Staging</h1><p>Ask in the channel.</p>
<h2 id="restores">Restores<a class="headerlink" href="#restores">¶</a></h2><p>{FACT}</p>"""


def sitemap(kind, *urls):
    root = {"url": "urlset", "sitemap": "sitemapindex"}[kind]
    entries = "".join(f"<{kind}><loc>{url}</loc></{kind}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()


def add(website, *names):
    for name in names:
        website.add(f"/docs/{name}", f"<p>About {name}.</p>")


def test_a_citation_opens_its_section(murph, website):
    website.add("/docs/staging área/", PAGE)
    murph.sync("website")

    run = murph.ask(QUESTION)

    assert run.action.citations[0].url == f"{website.url}/docs/staging%20%C3%A1rea/#restores"
    assert "**Staging > Restores**" in run.action.text


def test_a_sync_fetches_each_page_once_and_later_only_what_changed(murph, attach, website):
    add(website, "a/", "b/")
    murph.sync("website")
    assert website.sent == ["/docs/", "/docs/a/", "/docs/b/"]
    website.pages["/docs/b/"] = "", "<p>New.</p>"
    attach("website", timeout=9)  # The source is opened anew, as after a restart.

    murph.sync("website")

    assert website.sent[3:] == ["/docs/b/"]
    assert indexed("website") == {"a/", "b/"}


def test_a_deploy_that_changes_only_the_theme_indexes_nothing_again(murph, website):
    add(website, "a/")
    murph.sync("website")
    row, website.footer = IndexedDocument.objects.get(source="website"), "Built on Friday"

    murph.sync("website")

    assert IndexedDocument.objects.get(source="website") == row


def test_a_question_only_asks_whether_its_page_changed(murph, website):
    website.add("/docs/a/", PAGE)
    murph.sync("website")
    website.sent.clear()

    assert "Tuesday" in murph.ask(QUESTION).action.text
    assert website.sent == []
    website.pages["/docs/a/"] = "", PAGE.replace("Tuesday", "Friday")
    assert "Friday" in murph.ask(QUESTION).action.text


def test_pages_that_an_upgrade_reads_otherwise_settle_again(murph, website):
    add(website, "a/")
    murph.sync("website")
    site = f"{website.url}/docs/"
    visits.save(site, (known := visits.load(site)) | {"a/": replace(known["a/"], version="older")})
    murph.sync("website"), murph.sync("website")
    website.sent.clear()

    murph.sync("website")

    assert website.sent == []


@pytest.mark.parametrize(
    "tabs",
    [
        '<div class="tabbed-labels"><label>Linux</label><label>Windows</label></div>'
        '<div class="tabbed-content"><div>Run it.</div><div>Click it.</div></div>',
        '<ul role="tablist"><li role="tab">Linux</li><li role="tab">Windows</li></ul>'
        '<div><div role="tabpanel">Run it.</div><div role="tabpanel" hidden>Click it.</div></div>',
    ],
)
def test_a_tab_keeps_its_label(website, tabs):
    website.add("/docs/a/", f"<div>{tabs}</div>")

    assert source("website").read("a/").markdown == "**Linux:**\n\nRun it.\n\n**Windows:**\n\nClick it."


def test_set_up_takes_an_address_for_a_path(murph, website):
    add(website, "a/")

    terminal.ok("setup", "sources", "docs", "--path", f"{website.url}/docs")

    assert config.load().sources["docs"] == {"kind": "website", "url": f"{website.url}/docs"}
    assert indexed("docs") == {"a/"}


def test_sitemaps_name_pages_that_nothing_links(murph, website):
    website.add("/docs/alone/", PAGE, listed=False)
    del website.pages["/docs/"]
    website.files = {
        "/robots.txt": {"text": f"Sitemap: {website.url}/all.xml"},
        "/all.xml": {"body": sitemap("sitemap", f"{website.url}/one.xml.gz", f"{website.url}/all.xml")},
        "/one.xml.gz": {"body": gzip.compress(sitemap("url", f"{website.url}/docs/alone/", f"{website.url}/shop/"))},
    }

    assert murph.sync("website").error == ""
    assert indexed("website") == {"alone/"}
    assert not website.paths("/shop")
    assert "Staging" in status.test_connection("website")


def test_nothing_off_the_site_is_asked_for(murph, website):
    with FakeWebsite() as other:
        add(website, "a/")
        website.listed += ["/docs-old/", "/docs/%2e%2e/shop/", f"{other.url}/docs/", "/docs/?q=1", "/docs/logo.png"]
        website.listed += ["/docs/up/", "/docs/away/", "http://[broken"]
        website.redirect("/docs/up/", "/shop/")
        website.redirect("/docs/away/", f"{other.url}/docs/")
        website.redirect("/docs/sitemap.xml", f"{other.url}/sitemap.xml")
        website.files["/robots.txt"] = {"text": f"Sitemap: {other.url}/sitemap.xml"}

        row = murph.sync("website")

        assert other.requests == []
    assert {path.removeprefix("/docs/") for path in website.paths()} == {
        *("/robots.txt", "sitemap.xml", "", "a/", "up/", "away/")
    }
    assert row.unreadable == ["Murph does not read pages that redirect off the site: 2 left out."]


def test_what_the_site_withholds_is_counted_and_no_longer_quoted(murph, website):
    add(website, "a/", "b.old.html", "c/", "d/")
    murph.sync("website")
    website.files["/robots.txt"] = {"text": "User-agent: *\nDisallow: /*.old.html$"}
    website.files["/docs/c/"] = {"status": 403}
    website.pages["/docs/d/"] = '<meta name="ROBOTS" content="noindex">', PAGE

    row = murph.sync("website")

    assert indexed("website") == {"a/"}
    assert [each.removeprefix("Murph does not read pages ") for each in row.unreadable] == [
        "that robots.txt forbids: 1 left out.",
        "that need a login: 1 left out.",
        "marked noindex: 1 left out.",
    ]
    for key in ("b.old.html", "c/", "d/"):
        with pytest.raises(NotFound):
            source("website").read(key)


def test_a_page_under_several_addresses_is_indexed_once(murph, website):
    add(website, "a/")
    website.add("/docs/a/index.html", website.pages["/docs/a/"][1])
    website.add("/docs/copy/", "<p>About a/, again.</p>", '<link rel="canonical" href="../a/">')
    website.add("/docs/moved/", "<p>Redirecting</p>", '<meta http-equiv="refresh" content="0; url=../b/">')
    website.add("/docs/b/", "<p>B.</p>", '<link rel="canonical" href="/docs/">', listed=False)
    website.listed.append("/docs/a")
    website.redirect("/docs/a", "a/")

    murph.sync("website")

    assert indexed("website") == {"a/", "b/"}


def test_a_page_that_fails_stays_with_those_that_only_it_links(murph, website):
    website.add("/docs/a/", '<p>See <a href="../b/">b</a>.</p>')
    website.add("/docs/b/", PAGE, listed=False)
    murph.sync("website")
    website.files["/docs/a/"] = {"status": 500}

    assert "answered 500" in murph.sync("website").unreadable[0]
    assert indexed("website") == {"a/", "b/"}


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("/robots.txt", {"status": 500}, "robots.txt answered 500"),
        ("/robots.txt", {"text": "User-agent: murph\nDisallow: /"}, "robots.txt forbids"),
        ("/docs/", {"status": 401}, "needs a login"),
        ("/docs/", {"status": 302, "headers": {"Location": "/login?next=docs"}}, "/login, which is not below"),
    ],
)
def test_a_closed_site_says_why_and_keeps_its_index(murph, website, path, answer, cause):
    add(website, "a/")
    murph.sync("website")
    website.files[path] = answer

    assert cause in murph.sync("website").error
    assert indexed("website") == {"a/"}
    with pytest.raises(MurphError, match=cause):
        status.test_connection("website")


def test_limits_are_reported(murph, attach, website, monkeypatch):
    monkeypatch.setattr(client, "MAX_PAGE_MB", 1)
    website.add("/docs/0-big/", "word " * 300_000)
    add(website, "a/", "b/")
    attach("website", max_pages=3)

    big, many = murph.sync("website").unreadable

    assert "is over 1 MB" in big
    assert "more than 3 pages" in many
    assert indexed("website") == {"a/"}


def test_a_sync_keeps_the_crawl_delay_and_a_question_does_not(murph, website, monkeypatch):
    naps = []
    monkeypatch.setattr(client.deadlines, "rest", lambda seconds: seconds > 5 and naps.append(seconds))
    monkeypatch.setattr(client, "MAX_DELAY", 3600)
    website.files["/robots.txt"] = {"text": "User-agent: *\nCrawl-delay: 3600"}
    website.add("/docs/a/", PAGE)

    murph.sync("website")
    murph.ask(QUESTION)

    assert len(naps) == len(["sitemap.xml", "/", "a/"])


def test_a_linked_pdf_is_read(murph, website):
    website.listed.append("/docs/policy.pdf")
    website.files["/docs/policy.pdf"] = {"body": pdf(text_lines(FACT)), "content_type": "application/pdf"}
    murph.sync("website")

    assert murph.ask(QUESTION).action.citations[0].url == f"{website.url}/docs/policy.pdf#page=1"


def test_only_the_host_may_point_at_a_private_address(murph, monkeypatch):
    internet = FakeInternet(monkeypatch)
    internet.addresses["wiki.corp.example"] = ["10.0.0.7"]
    internet.publish("https://docs.example.com/", PAGE)

    def put(url, **more):
        return murph.call("PUT", "/sources/site", {"kind": "website", "url": url, **more})

    assert "private network" in put("https://wiki.corp.example/").json()["detail"]
    assert "only by a person on Murph's host" in put("https://wiki.corp.example/", intranet=True).json()["detail"]
    assert internet.requests == []
    assert put("docs.example.com").status_code == 200
    assert config.load().sources["site"]["intranet"] is False
    assert "only by a person on Murph's host" in put("docs.example.com", intranet=None).json()["detail"]


@pytest.mark.parametrize("site", ["https://a.example/docs", "https://a.example/docs/", "https://a.example/docs/i.html"])
@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://A.example:443/docs/a%20b/#c", "a b/"),
        ("https://a.example/docs", "/"),
        ("https://a.example/docs2/", None),
        ("https://a.example/docs/..%2fadmin", None),
        ("https://a.example/docs/..;/admin", None),
        ("https://a.example@b.example/docs/", None),
        ("https://a.example:8443/docs/", None),
        ("https://a.example:port/docs/", None),
    ],
)
def test_which_addresses_are_below_a_site(site, url, key):
    assert CrawlScope(site).key(url) == key
