"""Fills the new fields from what is stored, so that earlier decisions count as they would today."""

import re
from datetime import datetime, timedelta
from typing import Any

from django.db import migrations
from django.db.models import F

PENALTIES = ["WARN_USER", "RETROACTIVE_BLOCK"]


def keep_patterns_and_precedents(apps: Any, schema_editor: Any) -> None:
    apps.get_model("safety", "Pattern").objects.update(words=F("tokens"), context_words=F("arc_context"))
    apps.get_model("safety", "Precedent").objects.update(status="ACTIVE")


def recover_thresholds(apps: Any, schema_editor: Any) -> None:
    """Each version's description says what it changed, so the present rules can be wound back."""
    held = apps.get_model("safety", "Rules").objects.values("watch_at", "escalate_at", "block_at").first()
    for version in apps.get_model("safety", "Version").objects.order_by("-major", "-minor", "-patch"):
        version.thresholds = dict(held)
        version.save()
        if version.change == "WEIGHT_UPDATE":
            for name, old in re.findall(r"(Watch|Escalate|Block) at: ([\d.]+) to", version.description):
                held[f"{name.lower()}_at"] = float(old)


def name_channels_and_bystanders(apps: Any, schema_editor: Any) -> None:
    log = apps.get_model("safety", "Screened").objects
    for row in log.filter(escalation__isnull=False, conversation__contains="/"):
        log.filter(workspace=row.workspace, user=row.user, conversation=row.conversation).update(
            channel=row.conversation.rpartition("/")[0]
        )
    for workspace, user in log.filter(banned=True).values_list("workspace", "user").distinct():
        apps.get_model("safety", "Person").objects.get_or_create(workspace=workspace, user=user)


def settle_cases(apps: Any, schema_editor: Any) -> None:
    cases = apps.get_model("safety", "Escalation").objects
    for case in cases.filter(needs_person=True, decider="deadline").order_by("-pk"):
        if not cases.filter(person=case.person, decision="").exists():
            cases.filter(pk=case.pk).update(
                decision="", decider="", decided_by="", decided_at=None, applied_at=None, note=""
            )
    cases.filter(needs_person=True, decision__in=PENALTIES).update(forgiven=True)
    cases.update(closed_at=F("decided_at"))
    for case in cases.exclude(decision="").select_related("person"):
        _settle(apps, case.person, "decided", case.closed_at)
    apps.get_model("safety", "Screened").objects.filter(strike__pardoned_at__isnull=False).update(settled="pardoned")


def read_the_audit_log(apps: Any, schema_editor: Any) -> None:
    """Gives old entries their subject and person, and people their ban history."""
    entries = apps.get_model("integrations", "AuditEntry").objects

    def link(subject: str, row: Any, person: Any) -> None:
        about = {"workspace": person.workspace, "person": person.user} if person else {}
        entries.filter(subject=subject).update(subject_model=row._meta.label_lower, subject_key=str(row.pk), **about)

    for name in ("Escalation", "Strike", "Pattern", "Precedent"):
        for row in apps.get_model("safety", name).objects.filter(pk__in=_numbered(entries, name)):
            link(f"{name} {row.pk}", row, getattr(row, "person", None))
    history = apps.get_model("safety", "BanChange").objects
    for person in apps.get_model("safety", "Person").objects.filter(strikes__isnull=False).distinct():
        link(subject := f"{person.user} in {person.workspace}"[:200], person, person)
        for entry in entries.filter(subject=subject, verb__in=["banned", "unbanned"]):
            lifted, reason = entry.verb == "unbanned", entry.details.get("reason", "")
            history.create(person=person, at=entry.at, by=entry.by, lifted=lifted, reason=reason)
            if lifted:
                _settle(apps, person, "unbanned", entry.at)


def _numbered(entries: Any, name: str) -> set[int]:
    subjects = entries.filter(subject__regex=f"^{name} [0-9]{{1,9}}$").values_list("subject", flat=True)
    return {int(subject.split()[1]) for subject in subjects}


def _settle(apps: Any, person: Any, why: str, end: datetime) -> None:
    theirs = apps.get_model("safety", "Screened").objects.filter(workspace=person.workspace, user=person.user)
    # Only the last day's messages are in anyone's window.
    theirs.filter(at__range=(end - timedelta(days=1), end), settled="").update(settled=why)


class Migration(migrations.Migration):
    dependencies = [("safety", "0002_settled_messages_and_ban_history"), ("integrations", "0007_audit_subjects")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (
            keep_patterns_and_precedents,
            recover_thresholds,
            name_channels_and_bystanders,
            settle_cases,
            read_the_audit_log,
        )
    ]
