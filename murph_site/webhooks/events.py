"""From the outbox's events to those that integrators receive."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import QuerySet

from coverage.models import Action, Message, Post, Run
from coverage.models.citations import as_json
from integrations.jobs import outbox
from integrations.jobs.outbox import Payload
from murph_site.webhooks import delivery, endpoints
from murph_site.webhooks.delivery import WebhookEvent
from review.models import Decision
from review.queue import freshness
from safety.models import Escalation

Describe = Callable[[str, Payload], WebhookEvent]


def sends(event: str, *, on: str) -> Callable[[Describe], outbox.Handler]:
    def register(describe: Describe) -> outbox.Handler:
        @outbox.subscribe(on, when=lambda payload: bool(endpoints.wanting(event, payload.get("workspace"))))
        @wraps(describe)
        def handle(payload: Payload) -> None:
            try:
                delivery.announce(describe(event, payload))
            except ObjectDoesNotExist:  # It was erased meanwhile.
                return

        return handle

    return register


@sends("run.ended", on="run.ended")
def run_ended(name: str, payload: Payload) -> WebhookEvent:
    run = _runs().get(pk=payload["run"], ended_at__isnull=False)
    data = _about(run) | {"outcome": run.outcome, "reason": run.reason, "verdict": run.verdict or None}
    return WebhookEvent(name, run.pk, run.ended_at or run.created_at, data, run.thread_id, run.pk)


@sends("message.sent", on="post.sent")
def message_sent(name: str, payload: Payload) -> WebhookEvent:
    post = Post.objects.select_related("thread__channel", "action__run__message").get(pk=payload["post"])
    said = Message.objects.get(channel=post.thread.channel_id, key=post.key)
    data: Payload = _where(post) | {
        "id": said.key,
        "kind": post.action.kind if post.action else "note",
        "text": said.text,
        "signature": said.signature,
        "citations": as_json(post.action.citations) if post.action else [],
        "private_to": post.private_to or None,
    }
    return WebhookEvent(name, post.marker, said.sent_at, data, post.thread_id, data["run"])


@sends("message.changed", on="post.changed")
def message_changed(name: str, payload: Payload) -> WebhookEvent:
    change = Post.objects.get(pk=payload["post"])
    original = Post.objects.exclude(thread__key="").get(amendments=change)
    data: Payload = _where(original) | {"id": original.key, "text": change.note or None}
    return WebhookEvent(name, change.marker, change.created_at, data, change.thread_id, data["run"])


@sends("review.queued", on="action.queued")
def review_queued(name: str, payload: Payload) -> WebhookEvent:
    action = Action.objects.get(pk=payload["action"])
    run = action.run = _runs().get(pk=action.run_id)
    data = _about(run) | {
        "review": action.pk,
        "version": action.version,
        "question": run.message.text,
        "text": action.text,
        "reason": action.reason,
        "stale": freshness.staleness(action),
    }
    return WebhookEvent(name, (action.pk, action.revision), action.created_at, data, run.thread_id, run.pk)


@sends("review.decided", on="review.decided")
def review_decided(name: str, payload: Payload) -> WebhookEvent:
    decision = Decision.objects.select_related("action").get(pk=payload["decision"])
    run = _runs().get(pk=decision.action.run_id)
    data = _about(run) | {"review": decision.action_id, "verb": decision.verb, "by": decision.by}
    return WebhookEvent(name, decision.pk, decision.at, data, run.thread_id, run.pk)


@sends("escalation.opened", on="escalation.opened")
def escalation_opened(name: str, payload: Payload) -> WebhookEvent:
    # A case is announced again when its person turns out to be at risk.
    key = (payload["escalation"], "needs_person") if payload.get("needs_person") else payload["escalation"]
    return WebhookEvent(name, key, Escalation.objects.get(pk=payload["escalation"]).opened_at, payload)


@sends("escalation.decided", on="escalation.decided")
def escalation_decided(name: str, payload: Payload) -> WebhookEvent:
    escalation = Escalation.objects.get(pk=payload["escalation"])
    return WebhookEvent(
        name, (escalation.pk, payload["decision"]), escalation.decided_at or escalation.opened_at, payload
    )


def _runs() -> QuerySet[Run]:
    return Run.objects.select_related("message", "thread__channel").defer("case")


def _about(run: Run) -> dict[str, Any]:
    return vars(run.thread.address) | {"run": run.pk, "in_reply_to": run.message.key, "actor": run.message.actor}


def _where(post: Post) -> dict[str, Any]:
    run = post.action.run if post.action else None
    return vars(post.thread.address) | {"run": run and run.pk, "in_reply_to": run and run.message.key}
