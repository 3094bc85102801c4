"""Taking an erased person's words out of other people's runs, which stay, and out of Murph's own posts."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from coverage.delivery import delivery
from coverage.models import Action, Gate, Message, Outcome, Post, Run, RunEvent
from coverage.models.citations import as_json
from coverage.policy.gates import Ruling
from coverage.runs import outcomes
from integrations.jobs import outbox
from murph_site.models import WebhookDelivery
from murph_site.privacy.said import Said
from review.learning import passed_on
from review.learning.answers import SOURCE as SAVED
from review.models import Decision, DeskItem, SavedAnswer
from review.queue.cards import once_of

WITHDRAWN = Ruling(Outcome.ABSTAINED, "It drew on a message that was erased.", Gate.ERASED)
WORKING_NOTES = ("grounded", "second_look", "tool_called")


def redact_readers(others: QuerySet[Run], said: Said, answers: QuerySet[SavedAnswer]) -> int:
    """Runs that read the person lose their working notes, and a draft that quotes them. Returns how many drafts."""
    saved = {str(answer.pk) for answer in answers}

    def cites(reads: list[dict[str, str]], thread: int) -> bool:
        return any(
            each["document"] in saved if each["source"] == SAVED else said.is_cited_by(each, thread) for each in reads
        )

    rows = others.values_list("pk", "thread", "retrieved").iterator()
    readers = [(pk, thread) for pk, thread, retrieved in rows if thread in said.threads or cites(retrieved, thread)]
    redacted = 0
    for pk, thread in readers:
        RunEvent.objects.filter(run=pk, kind__in=WORKING_NOTES).update(details={})
        if not (action := Action.objects.select_for_update(no_key=True).filter(run=pk).first()):
            continue
        decisions = list(Decision.objects.filter(action=action))
        cited = [*action.citations, *(citation for each in decisions for citation in each.citations)]
        if cites(as_json(cited), thread) or any(map(said.is_repeated_in, _written_for(action, decisions))):
            _redact(action)
            redacted += 1
        else:
            _rewrite_cards(action)
    return redacted


def forget_posts(posts: QuerySet[Post]) -> None:
    """A card has carried their words out of their thread, so it is deleted in the chat too."""
    for card in posts.filter(thread__key="", amends=None).exclude(key=""):
        detach_card(card)
        delivery.retract(card)
    for thread, key in posts.exclude(key="").values_list("thread", "key"):
        Message.objects.filter(thread=thread, key=key, from_murph=True).update(text="", deleted=True)
        WebhookDelivery.objects.filter(thread=thread, run=None).delete()
    posts.delete()


def detach_card(card: Post) -> None:
    """Leaves only where it is in the chat, so that it can be deleted there once its run is gone."""
    card.amendments.all().delete()
    Post.objects.filter(pk=card.pk).update(about=None, once="", note="", links=[], buttons=[])


def _written_for(action: Action, decisions: list[Decision]) -> Iterator[str]:
    """All that a model, a check or a reviewer wrote. A reason may quote a draft that was since dropped."""
    run = action.run
    yield from (action.text, action.reason, run.reason, *(each.draft for each in decisions))
    yield from _strings({name: part for name, part in (run.case or {}).items() if name != "question"})
    yield from _strings([event.details.get("reason") for event in run.events.all()])
    yield from DeskItem.objects.filter(action=action).values_list("text", flat=True)
    yield from Post.objects.filter(amends__action=action).values_list("note", flat=True)


def _strings(stored: object) -> Iterator[str]:
    if isinstance(stored, str):
        yield stored
    elif isinstance(stored, dict | list):
        for part in stored.values() if isinstance(stored, dict) else stored:
            yield from _strings(part)


def _redact(action: Action) -> None:
    run = action.run
    # Its other notes, such as that a person will look, quote nobody.
    forget_posts(Post.objects.filter(Q(action=action) | Q(amends__action=action) | Q(about=run, once=once_of(action))))
    forget_posts(passed_on.of_reply(action.pk))
    WebhookDelivery.objects.filter(run=run).delete()
    Decision.objects.filter(action=action).update(draft="", citations=[])
    DeskItem.objects.filter(action=action).delete()
    for event in run.events.filter(details__has_key="reason"):
        event.details["reason"] = WITHDRAWN.reason
        event.save()
    Run.objects.filter(pk=run.pk).update(case=None, reason=WITHDRAWN.reason)
    action.text, action.citations, action.reason, action.revision = "", [], WITHDRAWN.reason, action.revision + 1
    if action.state in (Action.State.QUEUED, Action.State.RELEASED):
        action.state = Action.State.RETIRED
        outbox.publish("action.retired", action=action.pk)
        outcomes.end(run, WITHDRAWN)
    action.save()


def _rewrite_cards(action: Action) -> None:
    """A card also shows what was said in the thread after its question."""
    if cards := list(Post.objects.filter(about=action.run_id, once=once_of(action))):
        Post.objects.filter(Q(amends__in=cards) | Q(pk__in=[card.pk for card in cards if not card.key])).delete()
        outbox.publish("action.redacted", action=action.pk)
