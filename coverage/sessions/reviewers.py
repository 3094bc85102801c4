"""The people who may decide a queued reply."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.db.models import QuerySet

PERMISSION = "review.decide_queuedreply"


def eligible() -> QuerySet[User]:
    """Those who hold the permission and can log in."""
    return ModelBackend().with_perm(PERMISSION).filter(is_staff=True).order_by("username")
