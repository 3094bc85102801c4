"""Who is alerted when someone may hurt themselves."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from safety import versions


def deciders() -> QuerySet[User]:
    allowed = User.objects.with_perm("safety.decide_escalation", backend="django.contrib.auth.backends.ModelBackend")
    return allowed.order_by("username")


def for_crisis() -> list[User]:
    """The person whom the rules name. If they name nobody who can open the case, everyone who can."""
    return list(deciders().filter(username=versions.install().crisis_contact) or deciders())
