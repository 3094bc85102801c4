from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from coverage.models import Run
from integrations.db.prepared import prepared
from tests.support.handbook import QUESTION


@prepared
def runs_by(actor, since):
    return Run.objects.filter(message__actor=actor, created_at__gte=since).select_related("thread__channel", "action")


@prepared
def outcome_of(pk):
    return Run.objects.filter(pk=pk).values_list("outcome", "ended_at")


def test_a_prepared_query_gives_what_the_orm_gives_for_each_argument(murph):
    murph.cover()
    hour_ago = timezone.now() - timedelta(hours=1)
    first, second = murph.ask(QUESTION, actor="first"), murph.ask(QUESTION, actor="o'%s")

    [found] = runs_by("first", hour_ago)

    assert (found, found.case, found.created_at) == (first, first.case, first.created_at)
    assert (found.thread.channel.key, found.action.text) == ("help", first.action.text)
    assert runs_by("o'%s", hour_ago) == [second]
    assert runs_by.first("first", timezone.now()) is None
    assert outcome_of(second.pk) == [("queued", second.ended_at)]


def test_a_prepared_update_changes_only_its_rows(murph):
    murph.cover()
    first, second = murph.ask(QUESTION), murph.ask(QUESTION)
    now = timezone.now()

    for case in ({"a": [1]}, None):
        assert outcome_of.update(first.pk, case=case, fence=F("fence") + 1, ended_at=now, superseded_by=second) == 1
        assert Run.objects.get(pk=first.pk).case == case

    changed = Run.objects.get(pk=first.pk)
    assert (changed.fence, changed.ended_at, changed.superseded_by) == (first.fence + 2, now, second)
    assert Run.objects.get(pk=second.pk).case == second.case
