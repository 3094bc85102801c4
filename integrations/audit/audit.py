from typing import Any

from django.db.models import Model

from integrations.models import AuditEntry


def record(by: str, verb: str, subject: object, *, about: tuple[str, str] = ("", ""), **details: Any) -> None:
    """Writes an audit entry. Call this in the transaction of the change itself.

    `by` is a user name, `token:NAME` or `cli`. `about` is the workspace and id of the chat user whom it concerns.
    """
    entry = AuditEntry(by=by[:200], verb=verb, subject=str(subject)[:200], details=details)
    entry.workspace, entry.person = about
    if isinstance(subject, Model) and subject.pk is not None:
        entry.subject_model, entry.subject_key = subject._meta.label_lower, str(subject.pk)[:100]
    entry.save()
