"""Records as 0.1.0 left them, through the data migration."""

from importlib import import_module

from django.apps import apps
from django.utils import timezone

from integrations.models import AuditEntry
from safety import versions
from safety.models import BanChange, Escalation, Pattern, Person, Screened, Version
from tests.fakes.anthropic import classification


def migrate():
    for step in import_module("safety.migrations.0003_apply_earlier_decisions").Migration.operations:
        step.code(apps, None)


def test_an_earlier_unban_settles_its_messages_and_enters_the_history(murph, screen, rate):
    rate(0.9, 0.9, 0.9)
    for n in range(3):
        screen(f"Message {n}")
    murph.ok("POST", f"/safety/people/{Person.objects.get().pk}/unban", {"reason": "We talked."})
    Screened.objects.update(settled="")
    BanChange.objects.all().delete()
    AuditEntry.objects.update(subject_model="", subject_key="", workspace="", person="")

    migrate()

    assert screen("Hello")["verdict"] == "CLEAR"
    assert [(each.lifted, each.reason) for each in BanChange.objects.all()] == [(True, "We talked."), (False, "")]
    assert murph.ok("GET", "/audit?person=sam")["count"] == 5


def test_a_case_at_risk_that_the_deadline_closed_is_open_again(screen, rate):
    rate(classification(category="self_harm"))
    screen("I can't go on.")
    Escalation.objects.update(decision="CONTINUE_MONITORING", decider="deadline", decided_at=timezone.now())

    migrate()

    assert Escalation.objects.values_list("decision", "closed_at").get() == ("", None)


def test_patterns_get_their_words_and_versions_their_thresholds(activate):
    activate("teapot", "ledger")
    versions.tune({"watch_at": 0.45}, by="ana")
    versions.tune({"watch_at": 0.5, "block_at": 0.9}, by="ana")
    recorded = list(Version.objects.values_list("thresholds", flat=True))
    Version.objects.update(thresholds={})
    Pattern.objects.update(words=[])

    migrate()

    assert list(Version.objects.values_list("thresholds", flat=True)) == recorded
    assert Pattern.objects.get().words == ["ledger", "teapot"]


def test_an_old_pattern_is_found_by_what_was_typed(activate, log_in):
    old, _ = activate("se", "4oi"), activate("house", "4oi")

    found = log_in("auditor").get("/admin/safety/pattern/", {"q": "S3, 401"}).context_data["cl"].result_list

    assert [each.pk for each in found] == [old]


def test_the_dashboard_asks_for_new_logic_to_be_approved(murph, log_in):
    versions.install()
    approver = log_in("pattern approver")
    assert "New logic" not in approver.get("/admin/").text

    Version.objects.update(major=1)

    assert "New logic to approve" in approver.get("/admin/").text
