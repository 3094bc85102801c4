"""Taking people's text out of Murphy's records. Strikes, bans and decisions stay, without it."""

from collections.abc import Callable
from datetime import datetime

from django.db.models import Q, QuerySet

from integrations.db.database import write
from safety import versions
from safety.models import Escalation, Pattern, Precedent, Screened
from safety.people import window


def erase(workspace: str, user: str, *, key: str = "") -> int:
    """All that one person wrote, or one message with its edits, in the knowledge base too. Returns how many."""
    theirs = Screened.objects.filter(workspace=workspace, user=user)
    if key:
        theirs = theirs.filter(Q(key=key) | Q(key__startswith=f"{key}/"))
    with write():
        Escalation.objects.filter(screened__in=theirs).update(note="")
        versions.touch()
        Precedent.objects.filter(screened__in=theirs).delete()
        # A precedent also holds the start of the messages that were chosen before it.
        later = Precedent.objects.filter(screened__workspace=workspace, screened__user=user)
        for message in theirs.exclude(text="") if later.exists() else ():
            later.filter(screened__at__gt=message.at, text__contains=f"\n{message.text[: window.EXCERPT]}").delete()
        return _forget(theirs)


def forget_explanations(workspace: str, repeats: Callable[[str], bool]) -> None:
    """What the model said of other people's messages, where that repeats an erased one."""
    explained = Screened.objects.filter(workspace=workspace).exclude(reasoning="").values_list("pk", "reasoning")
    with write():
        Screened.objects.filter(pk__in=[pk for pk, text in explained.iterator() if repeats(text)]).update(reasoning="")


def expire(before: datetime) -> int:
    """Erases the messages before a time. Precedents stay, since a person chose to keep each."""
    old = Screened.objects.filter(at__lt=before)
    with write():
        Escalation.objects.filter(screened__in=old).exclude(note="").update(note="")
        return _forget(old)


def _forget(messages: QuerySet[Screened]) -> int:
    # A draft that nobody approved is still made of the person's words.
    unapproved = Pattern.objects.filter(
        source__in=messages, status__in=[Pattern.Status.PENDING, Pattern.Status.REJECTED]
    )
    if unapproved.update(status=Pattern.Status.REJECTED, tokens=[], words=[], source=None):
        versions.touch("shadow_stamp")
    _, deleted = messages.filter(strike=None, escalation=None, precedent=None).only("pk").delete()
    return deleted.get("safety.Screened", 0) + messages.exclude(text="").update(
        text="", tokens="", matched=[], reasoning=""
    )
