import gc
from datetime import timedelta

from django.db.models import F, Model
from django.utils import timezone

from coverage.models import Run
from integrations.channels import names
from integrations.db.prepared import Prepared, prepared
from integrations.jobs import jobs
from tests.fakes.slack import BOT, CHANNEL, WORKSPACE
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
    assert runs_by(since=hour_ago, actor="first") == [first]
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


def laid_out(row):
    """A row with every field, and every related row, that was loaded with it."""
    if not isinstance(row, Model):
        return row
    own = {name: bytes(value) if isinstance(value, memoryview) else value for name, value in vars(row).items()}
    related = {name: each and (each.pk, each.get_deferred_fields()) for name, each in row._state.fields_cache.items()}
    return own | {"_state": related}


def test_every_prepared_query_agrees_with_its_plain_queryset(murph, model, slack, monkeypatch):
    select, update, tried = Prepared.__call__, Prepared.update, set()

    def checked_select(query, *arguments):
        tried.add(query)
        found = select(query, *arguments)
        assert [*map(laid_out, found)] == [*map(laid_out, query.build(*arguments))], query.build
        return found

    def checked_update(query, *arguments, **values):
        tried.add(query)
        expected = query.build(*arguments).count()
        assert update(query, *arguments, **values) == expected, query.build
        return expected

    monkeypatch.setattr(Prepared, "__call__", checked_select)
    monkeypatch.setattr(Prepared, "update", checked_update)
    murph.cover(profile="grounded")
    murph.cover(CHANNEL, WORKSPACE, profile="grounded")
    first = murph.say(QUESTION)
    jobs.due()
    names.remember(WORKSPACE, names.Kind.PERSON, {"UASKER": ["Asker"]})
    murph.settle()
    assert murph.ask(QUESTION, thread=first["id"]).outcome == "sent"
    slack.deliver(murph.http, slack.write(f"<@{BOT}> {QUESTION}"))
    murph.settle()

    declared = [each for each in gc.get_objects() if type(each) is Prepared and "<" not in each.build.__qualname__]
    assert [each.build for each in declared if each not in {*tried, runs_by, outcome_of}] == []
    assert set(Run.objects.values_list("outcome", flat=True)) == {"sent"}
