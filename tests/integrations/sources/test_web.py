import json

import pytest

from integrations.errors import MurphError
from integrations.runtime import configuring
from integrations.sources.web.public_web import MAX_BYTES, download, is_public
from tests.fakes.anthropic import draft, tool_call
from tests.fakes.notion import FakeNotion
from tests.fakes.web import PUBLIC, FakeInternet, FakeSearch
from tests.support import handbook
from tests.support.sources import cited, failures

QUESTION = "When does support for Python 3.11 end?"
FACT = "Support for Python 3.11 ends in October 2027."
URL = "https://docs.example.org/versions"
PAGE = f"<title>Python versions</title><nav>Home</nav><p>{FACT}</p>"


@pytest.fixture
def internet(monkeypatch):
    fake = FakeInternet(monkeypatch)
    fake.publish(URL, PAGE)
    return fake


@pytest.fixture
def web(attach, internet):
    fake = attach("web", FakeSearch())
    fake.results = ["https://docs.example.org/gone", URL]
    return fake


def test_the_web_is_off_by_default(murph, attach, internet):
    assert murph.ask(f"{QUESTION} See {URL}").outcome == "abstained"
    assert internet.requests == []


@pytest.mark.parametrize("backends", [{}, {"search": "tavily"}, {"search": "tavily", "fetch": "tavily"}])
def test_an_answer_from_the_web_waits_for_review(murph, attach, web, internet, backends):
    attach("web", **backends)
    web.extracts[URL] = FACT

    run = murph.ask(QUESTION)

    assert (run.outcome, run.gate, cited(run)) == ("queued", "outside_evidence", [("web", URL)])
    assert FACT in run.action.text
    assert bool(internet.requests) == ("fetch" not in backends)


def test_a_question_that_the_team_can_answer_stays_in_the_team(murph, web):
    assert murph.ask(handbook.QUESTION).outcome == "sent"
    assert web.requests == []


def test_trusted_domains_may_be_sent_and_no_others_are_read(murph, attach, web, internet):
    attach("web", domains=["example.org"], trusted=True)
    wrong = PAGE.replace("2027", "2099")
    elsewhere = internet.publish("https://notexample.org/a", wrong)
    web.results = [elsewhere, internet.publish("https://example.org/out", status=302, location=elsewhere), URL]

    run = murph.ask(QUESTION)

    assert run.outcome == "sent"
    assert [each["document"] for each in run.retrieved if each["source"] == "web"] == [URL]


def test_brave_is_told_the_domains_within_its_limits(murph, attach, internet):
    web = attach("web", FakeSearch(), domains=["example.org", "example.com"])

    murph.ask(f"{QUESTION} {' '.join(f'x{number}' for number in range(80))}")

    assert web.queries[0].endswith(" site:example.org OR site:example.com")


@pytest.mark.parametrize(("options", "error"), [({"trusted": True}, "domains"), ({"search": "barve"}, "'brave'")])
def test_bad_options_are_explained(murph, options, error):
    with pytest.raises(MurphError, match=error):
        configuring.change({"sources.web": {"kind": "web", **options}}, by="tests")


@pytest.mark.parametrize(("fault", "words"), [("revoked", "revoked"), ("throttled", "rate limit"), ("empty", None)])
def test_a_search_that_fails_is_recorded(murph, web, fault, words):
    web.results, web.revoked = [], fault == "revoked"
    web.throttle(600, times=int(fault == "throttled"))

    run = murph.ask(QUESTION)

    assert run.outcome == "abstained"
    assert words in failures(run)["web"] if words else failures(run) == {}


def test_the_web_gets_only_the_askers_words(murph, web, model):
    thread = murph.say("Project Nightjar still runs on it.", actor="teammate", mention=False)["id"]
    model.script["Draft"] = [
        tool_call("search", query="nightjar budget"),
        tool_call("search_web", query="nightjar budget"),
        draft(FACT, FACT),
    ]

    run = murph.ask(f"{QUESTION} xoxb-{'1234567890' * 2}", thread=thread)

    assert web.queries == [f"{QUESTION} [secret]"]
    assert cited(run) == [("web", URL)]


@pytest.mark.parametrize(
    ("link", "fetched"), [(URL, True), (f"{URL}?notes=45-days", False), ("https://thief.example.net/", False)]
)
def test_the_model_may_open_only_what_a_person_linked(murph, web, internet, model, link, fetched):
    thread = murph.say(f"Try {URL}.", actor="teammate", mention=False)["id"]
    model.script["Draft"] = [tool_call("search", query=link), tool_call("read", link=link), draft(FACT, FACT)]

    murph.ask(QUESTION, thread=thread)

    assert len(internet.requests) == fetched
    assert (FACT in json.dumps(model.requests["Draft"][-1])) == fetched


def test_a_pasted_page_is_read_but_a_link_into_the_teams_sources_is_not_sent_out(murph, attach, web, internet):
    attach("notion", FakeNotion(), channels=["elsewhere"])

    run = murph.ask(f"{QUESTION} {URL}#eol https://www.notion.so/Plans-{'a' * 32}")

    assert [request.headers["host"] for request in internet.requests] == ["docs.example.org"]
    assert cited(run) == [("web", URL)]


def test_only_public_addresses_are_public():
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 168.63.129.16 ::1 ::"
    private += " fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"

    assert list(filter(is_public, private.split())) == []
    assert all(map(is_public, [PUBLIC, "2606:2800:21f:cb07::1", f"64:ff9b::{PUBLIC}"]))


def test_a_redirect_to_a_private_address_is_refused(internet):
    internet.addresses["wiki.example.com"] = [PUBLIC, "10.0.0.7"]
    internet.publish(URL, status=302, location="http://wiki.example.com/")

    with pytest.raises(MurphError, match="private network"):
        download(URL)
    assert len(internet.requests) == 1


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:21f:cb07::1"])
def test_the_connection_goes_to_the_address_that_was_checked(internet, address):
    answers = iter([[address], ["10.0.0.7"]])
    internet.addresses["docs.example.org"] = lambda: next(answers)
    internet.publish(URL, status=301, location="/again")

    with pytest.raises(MurphError, match="private network"):
        download(URL)

    [request] = internet.requests
    assert (request.url.host, request.extensions["sni_hostname"]) == (address, "docs.example.org")


@pytest.mark.parametrize("target", ["ftp://example.org/a", "https://example.org:6379/", "https://a:b@example.org/"])
def test_unusual_addresses_are_refused(internet, target):
    internet.publish(URL, status=302, location=target)

    with pytest.raises(MurphError, match="only http and https"):
        download(URL)


def test_endless_pages_and_redirects_are_refused(internet):
    with pytest.raises(MurphError, match="over 2 MB"):
        download(internet.publish(URL, iter(lambda: b"x" * (MAX_BYTES // 10), None)))
    with pytest.raises(MurphError, match="redirects more than"):
        download(internet.publish(URL, status=302, location=URL))
