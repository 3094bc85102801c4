import pytest

from integrations.index import status, sync
from integrations.models import AuditEntry, SourceStatus

PAGE = "/admin/integrations/sourcestatus/"


def press(client, name, verb):
    return client.post(f"{PAGE}{SourceStatus.objects.get(name=name).pk}/do/{verb}/", follow=True)


def test_an_operator_syncs_a_source_now(murph, log_in):
    murph.work(SourceStatus)
    murph.write("new.md", "Text.")

    press(log_in("operator"), "handbook", "sync")
    murph.work(SourceStatus)

    assert SourceStatus.objects.get(name="handbook").documents == 5
    assert AuditEntry.objects.filter(verb="asked for a sync of", subject="handbook").exists()


def test_a_failed_test_shows_until_one_passes(murph, linear, log_in):
    operator = log_in("operator")
    murph.sync("linear")
    linear.revoked = True

    assert "revoked" in press(operator, "linear", "test").text
    assert "Read failed" in operator.get(PAGE).text
    linear.revoked = False
    assert "Can read Engineering" in press(operator, "linear", "test").text
    assert "Read failed" not in operator.get(PAGE).text


def test_a_good_sync_clears_a_failed_read(murph):
    status.note_failures({"handbook": "The folder is gone."})
    assert status.describe(SourceStatus.objects.get()).label == "Read failed"

    assert status.describe(murph.sync()).label == "Working"


def test_a_source_with_no_index_is_listed_but_never_synced(murph, log_in):
    murph.configure(sources={"web": {"kind": "web"}})
    sync.follow_config()

    assert "nothing to sync" in press(log_in("operator"), "web", "sync").text
    assert list(SourceStatus.objects.values_list("name", "due_at")) == [("web", None)]


@pytest.mark.parametrize("verb", ["sync", "test"])
def test_an_auditor_may_only_look(murph, log_in, verb):
    auditor = log_in("auditor")

    assert "formaction" not in auditor.get(PAGE).text
    assert press(auditor, "handbook", verb).status_code == 403
