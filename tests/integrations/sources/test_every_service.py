"""The contract of every remote source. A new one needs a fake with `plant`, a fixture, and its name here."""

import pytest
from django.utils import timezone

from integrations.errors import MurphError
from integrations.index import status
from integrations.models import IndexedDocument, SourceStatus
from integrations.retrieval import preview
from review.models import SavedAnswer
from tests.support import handbook
from tests.support.sources import cited, failures, indexed

QUESTION = "When are the staging databases restored?"
FACT = "The staging databases are restored every Tuesday from the production backup."
TITLE = "Staging database restores"

ATLASSIAN = ["confluence", "data_center", "jira"]
# Their fakes can also `trash` and `restrict` the planted document.
WITH_RESTRICTIONS = [*ATLASSIAN, "drive"]
WITH_KEYS = ["notion", "github", "linear", *WITH_RESTRICTIONS]
EVERY = [*WITH_KEYS, "website"]


def only(names):
    return pytest.mark.parametrize("service", names, indirect=True)


@pytest.fixture(params=EVERY)
def service(request, murph):
    """`plant` adds a document, and sets its `key`, the link that is `pasted` for it, and how to `delete` it."""
    fake = request.getfixturevalue(request.param)
    fake.name = request.param
    fake.plant(TITLE, FACT)
    assert murph.sync(fake.name).error == ""
    fake.requests.clear()
    return fake


def test_it_answers_with_a_citation(murph, service):
    run = murph.ask(QUESTION)

    assert run.outcome == "sent"
    assert FACT in murph.replies(run)[0]
    assert cited(run) == [(service.name, service.key)]
    assert run.action.citations[0].url.startswith("http")
    assert service.requests


def test_a_deleted_document_is_never_quoted_and_a_source_that_lists_nothing_keeps_its_index(murph, service):
    service.delete()

    run = murph.ask(QUESTION)

    assert (run.outcome, failures(run)) == ("abstained", {})
    assert "lists no documents" in murph.sync(service.name).error
    assert indexed(service.name) == {service.key}
    assert f"could not read {service.name}" in murph.ask(QUESTION).reason


def test_a_second_sync_indexes_nothing_again(murph, service):
    rows = list(IndexedDocument.objects.values_list("pk", "version"))

    row = murph.sync(service.name)

    assert (row.error, row.unreadable) == ("", [])
    assert list(IndexedDocument.objects.values_list("pk", "version")) == rows


def test_a_pasted_link_is_read_without_the_index(murph, service):
    IndexedDocument.objects.filter(source=service.name).delete()

    run = murph.ask(f"{QUESTION} {service.pasted}")

    assert cited(run) == [(service.name, service.key)]


def test_a_sync_during_an_outage_keeps_the_index(murph, service):
    service.break_down()

    assert "502" in murph.sync(service.name).error
    assert indexed(service.name) == {service.key}


@only(WITH_KEYS)
def test_a_revoked_key_stops_the_answers_and_keeps_the_index(murph, service):
    service.revoked = True

    run = murph.ask(QUESTION)

    assert run.outcome == "failed"
    assert f"could not read {service.name}" in run.reason
    assert "revoked" in failures(run)[service.name]
    assert "revoked" in murph.sync(service.name).error
    assert indexed(service.name) == {service.key}
    with pytest.raises(MurphError, match="revoked"):
        status.test_connection(service.name)


@only(ATLASSIAN)
def test_an_expired_key_that_lists_nothing_keeps_the_index(murph, service):
    service.expired = True

    assert "expired" in failures(murph.ask(QUESTION))[service.name]
    assert "expired" in murph.sync(service.name).error
    assert indexed(service.name) == {service.key}


@only(WITH_RESTRICTIONS)
@pytest.mark.parametrize("change", ["trash", "restrict"])
def test_what_was_withdrawn_after_the_sync_is_neither_quoted_nor_linked(murph, service, change):
    getattr(service, change)()

    runs = [murph.ask(QUESTION), murph.ask(f"{QUESTION} {service.pasted}")]

    for run in runs:
        shown = murph.ok("GET", f"/runs/{run.pk}")
        assert service.name not in [each["source"] for each in shown["retrieved"] + shown["suggested"]]
        assert run.outcome != "sent"
        assert failures(run) == {}


@only(WITH_RESTRICTIONS)
def test_a_restriction_reaches_a_waiting_draft_a_saved_answer_and_the_search_box(murph, service):
    murph.cover("reviewed")
    saved, waiting = (murph.ask(QUESTION, channel="reviewed") for _ in range(2))
    murph.decide(murph.review(saved), remember=True)
    murph.settle()
    assert FACT in SavedAnswer.objects.get().text
    service.restrict()

    murph.decide(murph.review(waiting))
    murph.settle()

    assert FACT not in str(murph.replies(waiting))
    assert murph.ask(QUESTION).outcome == "abstained"
    assert "may no longer be read" in SavedAnswer.objects.get().stale
    for typed in (QUESTION, service.pasted):
        assert service.name not in [each.source for each in preview.look_up(typed, as_outsider=False).evidence]


@only(WITH_RESTRICTIONS)
def test_what_was_restricted_leaves_the_index_and_is_counted_without_its_title(murph, service):
    service.restrict()

    row = murph.sync(service.name)

    assert (row.error, indexed(service.name)) == ("", set())
    assert [each.partition(": ")[2] for each in row.unreadable] == ["1 left out."]
    assert TITLE not in row.unreadable[0]


@only(WITH_KEYS)
def test_a_missing_key_is_named(murph, service):
    [name] = service.secrets
    del murph.secrets[name]
    murph.configure()

    assert name in murph.sync(service.name).error


def test_a_brief_rate_limit_is_waited_out(murph, service):
    service.throttle(0)

    assert murph.ask(QUESTION).outcome == "sent"


def test_a_long_rate_limit_is_recorded_and_obeyed(murph, service):
    service.throttle(900)

    first, second = murph.ask(QUESTION), murph.ask(QUESTION)

    assert "rate limit" in failures(first)[service.name]
    assert "rate limit" in failures(second)[service.name]
    assert len(service.requests) == 1


def test_a_sync_rests_until_the_rate_limit_ends(murph, service):
    service.throttle(3000)

    murph.work(SourceStatus)

    row = SourceStatus.objects.get(name=service.name)
    assert "rate limit" in row.error
    assert (row.due_at - timezone.now()).total_seconds() == pytest.approx(3000, abs=120)
    assert indexed(service.name) == {service.key}


def test_an_outage_does_not_stop_other_sources(murph, service):
    service.break_down()

    run = murph.ask(handbook.QUESTION)

    assert run.outcome == "sent"
    assert "502" in failures(run)[service.name]
    assert status.describe(SourceStatus.objects.get(name=service.name)).label == "Read failed"


def test_a_slow_service_is_given_up_on(murph, attach, service):
    attach(service.name, timeout=0.2)
    service.delay = 30

    assert failures(murph.ask(QUESTION)) == {service.name: "It did not answer within 0.2 s."}


def test_outsiders_cause_no_read(murph, service):
    run = murph.ask(f"{QUESTION} What is the status of ENG-7 and #7?", external=True)

    assert (run.outcome, service.requests) == ("abstained", [])


@only(WITH_KEYS)
def test_its_own_search_covers_for_a_first_sync(murph, service):
    murph.configure(sources={"fresh": service.options})

    run = murph.ask(QUESTION)

    assert cited(run) == [("fresh", service.key)]


def test_the_connection_test_records_what_it_found(murph, service):
    found = status.test_connection(service.name)

    assert found.startswith(service.found)
    assert SourceStatus.objects.get(name=service.name).found == found
