"""The people who may decide a queued reply."""

from collections.abc import Sequence

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.db.models import QuerySet

from integrations.errors import MurphError
from integrations.host.files import suggest

PERMISSION = "review.decide_queuedreply"


def eligible() -> QuerySet[User]:
    """Those who hold the permission and can log in."""
    return ModelBackend().with_perm(PERMISSION).filter(is_staff=True).order_by("username")


def named(usernames: Sequence[str]) -> list[User]:
    known = {user.get_username(): user for user in eligible()}
    if unknown := next((name for name in usernames if name not in known), None):
        raise MurphError(f"'{unknown}' is not someone who may review replies. {suggest(unknown, list(known))}")
    return [known[name] for name in usernames]
