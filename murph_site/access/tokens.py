"""API tokens. Only a digest is stored, so a token is shown once."""

import secrets
from collections.abc import Sequence
from hashlib import sha256

from django.db import IntegrityError
from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError, NotFound
from integrations.host.files import suggest
from murph_site.models import Scope, Token

ALLOWS = {
    Scope.READ: "Read sessions, runs, reviews and the rest",
    Scope.MESSAGES: "Send and read messages in the web channel",
    Scope.SESSIONS: "Manage sessions, schedules and teammates",
    Scope.REVIEW: "Decide drafts",
    Scope.SAFETY: "Screen messages and propose patterns",
    Scope.MODERATE: "Decide patterns, escalations and bans",
    Scope.SOURCES: "Test and sync sources",
    Scope.AUDIT: "Read the audit log",
    Scope.METRICS: "Read the metrics",
    Scope.ALL: "Do everything",
}


def create(name: str, scopes: Sequence[str], *, by: str) -> str:
    if not 0 < len(name) <= 100:
        raise MurphError("A token's name has 1 to 100 characters.")
    for scope in scopes:
        if scope not in Scope.values:
            raise MurphError(f"'{scope}' is not a scope. {suggest(scope, Scope.values)}")
    secret = f"murph_{secrets.token_urlsafe(32)}"
    try:
        with write(durable=True):
            token = Token.objects.create(name=name, digest=_digest(secret), scopes=list(scopes))
            audit.record(by, "created", token, scopes=token.scopes)
    except IntegrityError as error:
        raise Conflict(f"A token named '{name}' exists. Revoke it, or choose another name.") from error
    return secret


def revoke(name: str, *, by: str) -> None:
    with write(durable=True):
        if not Token.objects.filter(name=name, revoked_at=None).update(revoked_at=timezone.now()):
            raise NotFound(f"There is no live token named '{name}'.")
        audit.record(by, "revoked", f"token:{name}")


def find(secret: str) -> Token | None:
    return Token.objects.filter(digest=_digest(secret), revoked_at=None).first()


def _digest(secret: str) -> str:
    # A token is 256 random bits, so it needs no slow hash.
    return sha256(secret.encode()).hexdigest()
