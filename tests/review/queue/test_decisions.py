from concurrent.futures import ThreadPoolExecutor

import pytest

from integrations.models import AuditEntry
from tests.support.handbook import FACT, QUESTION


@pytest.fixture
def run(murph):
    murph.cover()
    return murph.ask(QUESTION)


def test_many_approvals_at_once_send_one_reply(murph, run):
    item = murph.review(run)

    with ThreadPoolExecutor(6) as pool:
        statuses = pool.map(lambda _: murph.decide(item, text="About 6 weeks.").status_code, range(6))
    murph.settle()

    assert sorted(statuses) == [200] + [409] * 5
    assert murph.replies(run).count("About 6 weeks.") == 1
    assert murph.ok("GET", f"/runs/{run.pk}")["action"]["citations"] == []
    assert AuditEntry.objects.get(verb="edited").by == "token:tests"


def test_a_draft_can_be_approved_after_its_session(murph, run):
    murph.ok("POST", f"/sessions/{run.session_id}/stop")

    murph.decide(murph.review(run))
    murph.settle()

    assert FACT in murph.replies(run)[-1]


def test_a_rejected_draft_stays_rejected(murph, run):
    item = murph.review(run)

    assert [murph.decide(item, verb).status_code for verb in ("reject", "approve")] == [200, 409]


def test_approval_covers_only_the_thread_that_was_seen(murph, run):
    item = murph.review(run)
    murph.say("It is a week now.", thread=run.thread.key, actor="teammate", mention=False)

    assert murph.decide(item).status_code == 409
    assert murph.decide(murph.review(run)).status_code == 200


def test_an_empty_edit_is_refused_and_the_draft_still_waits(murph, run):
    assert murph.decide(murph.review(run), text=" ").status_code == 422
    assert FACT in murph.review(run)["text"]
