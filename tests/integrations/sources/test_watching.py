"""What an operator sees on the Sources page while a sync runs, and in its search box."""

import time

import pytest
import time_machine

from integrations.index import progress, sync
from integrations.index.progress import SyncStep
from integrations.models import SourceStatus
from tests.support import handbook

PAGE = "/admin/integrations/sourcestatus/"
QUESTION = "How often are the staging databases restored?"
FACT = "The staging databases are restored every Tuesday."


def test_a_first_sync_shows_its_progress_and_what_it_skipped_as_it_goes(murph, website, log_in, monkeypatch):
    monkeypatch.setattr(sync, "TURN_SECONDS", 3600)
    operator, pages = log_in("operator"), {}
    for number in range(4):
        website.add(f"/docs/{number}/", f"<p>Page {number}.</p>")
    website.files["/docs/0/"] = {"status": 403}

    with time_machine.travel(time.time(), tick=False) as clock:

        def watch(stage, done, total):
            pages[stage, done] = operator.get(PAGE).text
            clock.shift(120)

        sync.sync("website", watch)

    assert "Step 1 of 3: listing documents, 1 of 3 so far. About 4 minutes left in this step." in pages["Listing", 2]
    assert "Step 2 of 3: reading documents, 2 of 3 so far. About 2 minutes left in this step." in pages["Reading", 3]
    assert "2 documents" in pages["Reading", 3]
    assert "pages that need a login: 1 left out." in pages["Reading", 3]
    assert "Step " not in operator.get(PAGE).text


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (SyncStep("Listing", 1200, 0, 0, 90), "Step 1 of 3: listing documents, 1,200 so far."),
        (SyncStep("Reading", 1, 900, 0, 1), "1 of 900 so far."),
        (SyncStep("Reading", 10, 1810, 0, 60), "About 3 hours left in this step."),
        (SyncStep("Embedding", 90, 100, 0, 60), "Under a minute left in this step."),
    ],
)
def test_time_left_is_given_once_it_can_be_known(step, said):
    assert str(step).endswith(said)


def test_the_progress_of_a_killed_sync_is_not_shown_for_ever():
    assert progress.of(SourceStatus(progress=vars(SyncStep("Reading", 1, 9, 0, time.time() - 3600)))) is None


def test_the_search_shows_what_a_question_would_find_now(murph, confluence, log_in):
    operator = log_in("operator")
    confluence.plant("Restores <script>", FACT)
    murph.sync("confluence")

    before = operator.get(PAGE, {"q": QUESTION}).text
    confluence.restrict()
    after = operator.get(PAGE, {"q": QUESTION}).text

    assert FACT in before
    assert f'href="{confluence.pasted}"' in before
    assert "Restores &lt;script&gt;" in before
    assert "Restores" not in after


def test_the_search_names_a_source_that_failed(murph, jira, log_in):
    jira.revoked = True

    assert "jira could not be read" in log_in("operator").get(PAGE, {"q": "OPS-1"}).text


def test_the_search_keeps_to_what_a_guest_or_an_auditor_may_see(murph, log_in):
    operator, asked = log_in("operator"), {"q": handbook.QUESTION}

    assert "handbook · ci/" in operator.get(PAGE, asked).text
    assert "only from sources marked public" in operator.get(PAGE, asked | {"outsider": "on"}).text
    assert "What Murph finds" not in log_in("auditor").get(PAGE, asked).text


def test_a_page_that_refreshes_itself_does_not_search_again(murph, jira, log_in):
    log_in("operator").get(PAGE, {"q": "OPS-1"}, headers={"X-Live": "1"})

    assert jira.requests == []


def test_all_that_was_skipped_is_on_the_page_of_its_source(murph, log_in):
    for number in range(5):
        murph.write(f"old{number}.doc", "Text.")
    operator, row = log_in("operator"), murph.sync()

    assert "2 more" in operator.get(PAGE).text
    assert "old4.doc" in operator.get(f"{PAGE}{row.pk}/change/").text
