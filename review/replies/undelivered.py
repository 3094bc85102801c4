"""What a reviewer decided that has not reached its channel. They have moved on by then, so pages must tell them."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from coverage.models import Action, Post, Run
from coverage.sessions import sessions
from integrations.audit import audit
from integrations.db.database import write
from integrations.jobs import live
from review.models import Closure, Decision

SHOWN = 20
APPROVAL = "approved reply"
PAUSED = "Murph is paused. It goes out when you resume."


@dataclass(frozen=True)
class Undelivered:
    action: Action
    # `APPROVAL`, "amendment" or "retraction".
    what: str
    why: str
    # It is still on its way, so there is nothing to try again or to close.
    waits: bool

    @property
    def is_correction(self) -> bool:
        return self.what != APPROVAL

    def __str__(self) -> str:
        return f"The {self.what} {'has not gone out yet' if self.waits else 'did not go through'}. {self.why}"


def newest(runs: QuerySet[Run] | None = None, limit: int = SHOWN) -> list[Undelivered]:
    """Refused approvals, amendments and retractions until they are retried or closed, and those that a pause holds."""
    posts = Post.objects.order_by("-pk").select_related(
        *(f"{reply}__run__{part}" for reply in ("action", "amends__action") for part in ("message", "thread__channel"))
    )
    if runs is not None:
        posts = posts.filter(Q(action__run__in=runs) | Q(amends__action__run__in=runs))
    found = [*posts.filter(pk__in=_refused())[:limit], *(_held(posts)[:limit] if sessions.is_paused() else [])]
    return [_undelivered(post, action) for post in found[:limit] if (action := (post.amends or post).action)]


def close(action: Action, *, by: str) -> None:
    """Stop showing a reply as undelivered, until its next decision."""
    with write():
        Closure.objects.get_or_create(run_id=action.run_id, defaults={"by": by})
        audit.record(by, "closed", action)
        live.announce()


def _refused() -> QuerySet[Post, int]:
    verbs = Decision.objects.filter(action=OuterRef("action")).order_by("-pk").values("verb")[:1]
    approval = Q(verb__in=[Decision.Verb.APPROVED, Decision.Verb.EDITED], action__run__closure=None)
    later = Post.objects.filter(amends=OuterRef("amends"), pk__gt=OuterRef("pk"))
    correction = Q(~Exists(later), amends__action__isnull=False, amends__action__run__closure=None)
    failed = Post.objects.exclude(error="").alias(verb=Subquery(verbs))
    return failed.filter(approval | correction).values_list("pk", flat=True)


def _held(posts: QuerySet[Post]) -> QuerySet[Post]:
    """The approvals and amendments that a pause holds. It never holds a retraction."""
    decided = Q(action__approved_by__gt="") | Q(amends__action__isnull=False, note__gt="")
    return posts.filter(decided, due_at__isnull=False)


def _undelivered(post: Post, action: Action) -> Undelivered:
    what = ("amendment" if post.note else "retraction") if post.amends else APPROVAL
    return Undelivered(action, what, post.error or PAUSED, waits=not post.error)
