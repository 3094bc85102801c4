from typing import Any

from integrations.models import AuditEntry


def record(by: str, verb: str, subject: object, **details: Any) -> None:
    """Call this in the transaction of the change itself. `by` is a user name, `token:NAME` or `cli`."""
    AuditEntry.objects.create(by=by[:200], verb=verb, subject=str(subject)[:200], details=details)
