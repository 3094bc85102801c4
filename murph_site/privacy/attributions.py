"""Saved answers and review cards hold people's words, and outlive the thread that says whose they are."""

from collections.abc import Callable

from django.db.models import Q, QuerySet

from coverage.models import Message, Post, Run
from coverage.models.citations import as_json
from coverage.models.erasures import ERASED
from murph_site.models import Attribution
from murph_site.privacy.redacting import detach_card
from murph_site.privacy.said import Said
from review.models import SavedAnswer
from review.queue.cards import ONCE_PREFIX


def attribute(threads: list[int]) -> None:
    """Notes whose words outlive these threads. Call it in the transaction that deletes them."""
    runs = Run.objects.filter(thread__in=threads)
    cards = Post.objects.filter(about__in=runs, once__startswith=ONCE_PREFIX).exclude(key="")
    written = Message.objects.filter(thread__in=threads, from_murph=False).exclude(actor=ERASED)
    if cards.exists() or SavedAnswer.objects.exists():
        quoting = answers_quoting()
        for workspace, actor in written.order_by().values_list("channel__workspace", "actor").distinct():
            asked = asked_by(workspace, actor) & runs
            said = Said.of(workspace, written.filter(channel__workspace=workspace, actor=actor))
            answers = SavedAnswer.objects.filter(Q(origin__run__in=asked) | Q(pk__in=quoting(said)))
            # A card whose review is closed shows only the question.
            found = [{"card": each} for each in cards.filter(about__in=asked)] + [{"answer": each} for each in answers]
            Attribution.objects.bulk_create(Attribution(workspace=workspace, actor=actor, **each) for each in found)
    for card in list(cards):
        detach_card(card)


def asked_by(workspace: str, actor: str) -> QuerySet[Run]:
    """The runs whose question is this person's words or files, whoever called Murph."""
    return Run.objects.filter(Q(message__actor=actor) | Q(case__lender=actor), thread__channel__workspace=workspace)


def answers_quoting() -> Callable[[Said], list[int]]:
    """Finds the answers that were saved for other people, from a draft that cited or repeated someone."""
    fields = ("pk", "text", "rests_on", "corrects", "unchecked", "origin__citations", "origin__run__thread")
    rows = [
        (pk, text, [*as_json([*rests_on, *(cited or [])]), *corrects, *unchecked], thread)
        for pk, text, rests_on, corrects, unchecked, cited, thread in SavedAnswer.objects.values_list(*fields)
    ]
    return lambda said: [
        pk
        for pk, text, cited, thread in rows
        if any(said.is_cited_by(each, thread) for each in cited)
        or (thread in said.threads and said.is_repeated_in(text))
    ]
