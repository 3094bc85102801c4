"""Runs as plain values, for the CLI and Murph Agent, and the filters that they share with the API."""

from typing import TYPE_CHECKING, Annotated, Any

from django.db.models import Q, QuerySet
from ninja import FilterLookup, FilterSchema

from coverage.models import Message, Outcome, Run
from coverage.models.chat import name_authors
from coverage.models.citations import as_json
from coverage.models.runs import name_askers
from coverage.runs import searching
from coverage.runs.results import Result, with_result
from integrations.errors import NotFound
from murph_site.api.fields import Id, Key, Moment

if TYPE_CHECKING:
    from coverage.runs.results import RunWithResult


class RunFilter(FilterSchema):
    outcome: Outcome | None = None
    result: Result | None = None
    verdict: Key | None = None
    session: Id | None = None
    workspace: Annotated[Key | None, FilterLookup("thread__channel__workspace")] = None
    channel: Annotated[Key | None, FilterLookup("thread__channel__key")] = None
    actor: Annotated[Key | None, FilterLookup("message__actor")] = None
    search: Annotated[Key | None, FilterLookup("message__text__icontains")] = None
    since: Annotated[Moment | None, FilterLookup("created_at__gte")] = None
    until: Annotated[Moment | None, FilterLookup("created_at__lt")] = None


def runs(filters: RunFilter, limit: int, *, asker: str = "", channel: str = "") -> list[dict[str, Any]]:
    """`asker` and `channel` are names or ids."""
    found: QuerySet[Any] = filters.filter(
        with_result(Run.objects.select_related("message", "thread__channel")).defer("case")
    )
    if asker:
        found = found.filter(message__in=Message.objects.filter(searching.by_writer(asker)))
    if channel:
        found = found.filter(message__in=Message.objects.filter(searching.in_channel(channel)))
    name_askers(shown := list(found[:limit]))
    return [_summary(each) for each in shown]


def run(run_id: int) -> dict[str, Any]:
    if not (found := with_result(Run.objects.filter(pk=run_id)).first()):
        raise NotFound(f"There is no run {run_id}.")
    action = getattr(found, "action", None)
    return _summary(found) | {
        "workspace": found.thread.channel.workspace,
        "actor": found.message.actor,
        "session": found.session_id,
        "gate": found.gate,
        "verdict": found.verdict or None,
        "action": {"kind": action.kind, "state": action.state, "reason": action.reason} if action else None,
        "text": action.text if action else None,
        "citations": as_json(action.citations) if action else [],
        "retrieved": found.retrieved,
        "cost": found.cost,
        "events": list(found.events.values("at", "kind", "details")),
    }


def skipped(search: str, limit: int) -> list[dict[str, Any]]:
    """What people wrote, and what apps wrote to Murph."""
    listed = Q(from_bot=False) | Q(mentions_murph=True)
    people = Message.objects.filter(listed, from_murph=False, deleted=False, text__icontains=search)
    return [
        {
            "at": each.sent_at,
            "channel": str(each.channel),
            "from": each.author,
            "question": each.text,
            "reason": each.skip_reason,
        }
        for each in name_authors(people.exclude(skip_reason="").select_related("channel").order_by("-pk")[:limit])
    ]


def _summary(found: "RunWithResult") -> dict[str, Any]:
    where = {"id": found.pk, "at": found.created_at, "channel": str(found.thread.channel)}
    return where | {
        "from": found.message.author,
        "outcome": found.outcome or None,
        "result": found.result,
        "question": found.message.text,
        "reason": found.reason,
    }
