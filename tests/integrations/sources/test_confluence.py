import pytest
from aiohttp import web

from integrations.errors import NotFound
from integrations.host import config
from integrations.runtime import configuring
from integrations.sources.confluence import ConfluenceOptions
from murph_site.setup import host_only
from tests.fakes.confluence import FakeConfluence, FakeDataCenter
from tests.support.sources import indexed, source

QUESTION = "When are the staging databases restored?"
FACT = "<p>The staging databases are restored every Tuesday.</p>"


@pytest.fixture(params=[FakeConfluence, FakeDataCenter])
def wiki(request, attach):
    return attach("confluence", request.param())


def macro(name, body="", **parameters):
    given = "".join(f'<ac:parameter ac:name="{key}">{value}</ac:parameter>' for key, value in parameters.items())
    body = f"<ac:rich-text-body>{body}</ac:rich-text-body>" if body[:4] not in ("", "<ac:") else body
    return f'<ac:structured-macro ac:name="{name}">{given}{body}</ac:structured-macro>'


def is_read(key):
    try:
        return bool(source("confluence").read(key))
    except NotFound:
        return False


def test_only_current_pages_that_the_whole_space_may_read_are_read(murph, wiki):
    home = wiki.add("Home", FACT)
    folder = wiki.add("Runbooks", parent=home, type="folder")
    open_to_all = {home, wiki.add("Restores", FACT, folder), wiki.add("Deploys", FACT, home)}
    secret = wiki.add("Layoffs", FACT, home, readers="user")
    wiki.add("Names", FACT, wiki.add("Plan", FACT, secret))
    wiki.add("Bands", FACT, wiki.add("Pay", parent=home, type="folder", readers="group"))
    wiki.add("Below a doubt", FACT, wiki.add("Doubt", FACT, readers=403))
    wiki.add("Old", FACT, status="archived")
    wiki.add("Elsewhere", FACT, space="HR")

    row = murph.sync("confluence")

    assert indexed("confluence") == open_to_all
    assert set(filter(is_read, list(wiki.content))) == open_to_all
    assert row.unreadable == [
        "Murph does not read restricted pages, or the pages below them: 4 left out.",
        "Murph does not read pages whose restrictions it cannot see: 2 left out.",
    ]


def test_a_page_whose_parent_was_restricted_after_the_sync_is_not_quoted(murph, wiki):
    parent = wiki.add("Operations")
    wiki.add("Restores", FACT, parent)
    murph.sync("confluence")
    wiki.content[parent]["readers"] = "group"

    run = murph.ask(QUESTION)

    assert (run.outcome, run.suggested) == ("abstained", [])


def test_a_page_under_a_parent_that_the_token_cannot_see_is_left_out(confluence):
    assert not is_read(confluence.add("Orphan", FACT, parent="999"))


def test_a_page_is_not_quoted_while_its_restrictions_cannot_be_checked(murph, wiki):
    key = wiki.add("Restores", FACT)
    murph.sync("confluence")
    wiki.content[key]["readers"] = 500

    assert murph.ask(QUESTION).outcome == "failed"
    assert "500" in murph.sync("confluence").error
    assert indexed("confluence") == {key}


def test_a_sync_asks_once_for_each_restriction_and_reads_only_what_changed(murph, wiki):
    home = wiki.add("Home", FACT)
    keys = [wiki.add(f"Page {number}", FACT, home) for number in range(4)]
    murph.sync("confluence")
    wiki.content[keys[1]]["number"] = 2
    wiki.requests.clear()

    murph.sync("confluence")

    assert len(wiki.paths("/restriction/")) == 5
    assert [path[-4:] for path in wiki.paths() if path[-4:] in wiki.content] == [keys[1]]


def test_a_citation_opens_its_section(murph, wiki):
    wiki.add("Staging site", f"<h1>How to</h1><p>Ask in the channel.</p><h1>Data</h1><p>None.</p><h1>How to</h1>{FACT}")
    murph.sync("confluence")

    url = murph.ask(QUESTION).action.citations[0].url

    assert url.removeprefix(wiki.url) in (
        "/wiki/spaces/OPS/pages/1000/Staging+site#How-to.1",
        "/confluence/display/OPS/Staging+site#Stagingsite-Howto.1",
    )


def test_data_centers_anchors_keep_only_the_hyphens_of_the_heading(murph, attach):
    wiki = attach("confluence", FakeDataCenter())
    wiki.add("RFC-5: Self-managed staging", f"<h1>Notes</h1><p>None.</p><h1>Day-to-day work</h1>{FACT}")
    murph.sync("confluence")

    assert murph.ask(QUESTION).action.citations[0].url.endswith("#RFC5:Selfmanagedstaging-Day-to-daywork")


def test_a_listing_that_breaks_off_with_not_found_keeps_the_index(murph, wiki):
    keys = {wiki.add(f"Page {number}", FACT) for number in range(3)}
    murph.sync("confluence")
    first_page = wiki._list
    wiki._list = lambda request, cursor, *rest: (
        web.json_response({}, status=404) if cursor in request.query else first_page(request, cursor, *rest)
    )

    assert "OPS was listed only in part" in murph.sync("confluence").unreadable[0]
    assert indexed("confluence") == keys


@pytest.mark.parametrize("path", ["/x/LIQHD", "/display/ops/Caf%C3%A9+hours", "/spaces/X/pages/edit-v2/201819180"])
def test_every_form_of_link_leads_to_its_page(wiki, path):
    wiki.add("Café hours", FACT, id="201819180")

    [key] = source("confluence").references(f"See {wiki.url}{wiki.context}{path} and https://other.example{path}.")

    assert source("confluence").read(key).title == "Café hours"


def test_a_space_that_is_not_there_is_named_and_the_rest_is_read(murph, attach, wiki):
    key = wiki.add("Restores", FACT)
    attach("confluence", spaces=["OPPS", "OPS"])

    assert "no space OPPS" in murph.sync("confluence").unreadable[0]
    assert indexed("confluence") == {key}


@pytest.mark.parametrize(
    ("storage", "markdown"),
    [
        ("<p>Caf&eacute; &lt;b&gt; &amp; <s>old</s>new<br/>line</p>", "Café \\<b> & new\nline"),
        (
            macro("code", "<ac:plain-text-body><![CDATA[a && b\n  <c>&nbsp;]]></ac:plain-text-body>", language="sh"),
            "```sh\na && b\n  <c>&nbsp;\n```",
        ),
        (macro("warning", "<p>Never on Fridays.</p>"), "> **Warning:** Never on Fridays."),
        (macro("expand", "<p>More.</p>", title="Details"), "**Details:**\n\nMore."),
        (
            f'<p>Due <time datetime="2025-05-06"/>, {macro("status", title="LATE", colour="Red")}</p>',
            "Due 2025-05-06, LATE",
        ),
        (macro("toc") + macro("excerpt", "<p>Hidden.</p>", hidden="true") + "<p>Shown.</p>", "Shown."),
        (macro("show-if", "<p>For managers.</p>", group="managers"), "[Not included: the show-if macro]"),
        (
            macro("include", **{"": '<ac:link><ri:page ri:content-title="Layoffs"/></ac:link>'}),
            "[Not included: another page]",
        ),
        (
            '<p><ac:link><ri:page ri:content-title="On call"/></ac:link> first.</p>',
            "[On call](SITE/wiki/display/OPS/On+call) first.",
        ),
        (
            "<ac:task-list><ac:task><ac:task-id>1</ac:task-id><ac:task-status>incomplete</ac:task-status>"
            "<ac:task-body>Rotate keys</ac:task-body></ac:task></ac:task-list>",
            "- To do: Rotate keys",
        ),
        (
            "<table><tr><th>Plan</th><th>SSO</th></tr>"
            '<tr><td>Pro</td><td><ac:emoticon ac:name="tick"/></td></tr></table>',
            "| Plan | SSO |\n| --- | --- |\n| Pro | (tick) |",
        ),
    ],
)
def test_a_page_reads_as_it_shows(confluence, storage, markdown):
    read = source("confluence").read(confluence.add("Page", storage)).markdown

    assert read.replace(confluence.url, "SITE") == markdown


def test_a_pasted_cloud_address_is_cut_to_its_site_and_needs_an_email():
    given = {"kind": "confluence", "url": "acme.atlassian.net/wiki/spaces/OPS/overview", "spaces": ["OPS"]}

    assert ConfluenceOptions(**given, email="a@acme.example").url == "https://acme.atlassian.net"
    with pytest.raises(ValueError, match="needs email"):
        ConfluenceOptions(**given)


def test_only_the_host_may_send_the_token_anywhere_but_to_atlassian(murph):
    given = {"kind": "confluence", "email": "a@acme.example", "spaces": ["OPS"], "url": "https://acme.atlassian.net"}
    elsewhere = ["https://wiki.example", "https://a.atlassian.net.evil.example", "https://a.atlassian.net@evil.example"]

    for url in (given["url"], "Acme.atlassian.net/wiki/spaces/OPS"):
        host_only.check(configuring.propose({"sources.wiki": given | {"url": url}}, {}))
    for change in ({key: url} for key in ("url", "api_url") for url in elsewhere):
        assert "on Murph's host" in murph.call("PUT", "/sources/wiki", given | change).json()["detail"]
    assert "wiki" not in config.load().sources
