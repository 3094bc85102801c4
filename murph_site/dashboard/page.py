from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from coverage.drafting.error_rate import auto_send_notice
from coverage.models import Mode, Run, Schedule, Session
from coverage.models.runs import name_askers
from coverage.policy.profiles import policy_for
from coverage.runs.results import with_result
from coverage.sessions import sessions
from coverage.sessions.scheduling import outlook
from integrations.channels import names
from integrations.providers import spend
from integrations.runtime import runtime
from murph_site.dashboard import figures, headline, health
from review.queue import decisions
from review.replies import undelivered
from safety import versions
from safety.escalations import zeus
from safety.patterns import oracle

RECENT = 5


def fill(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """The dashboard's context. Each part is gathered only for a reader who may see it."""
    parts = {
        "coverage.view_session": _coverage,
        "coverage.view_run": _runs,
        "review.view_queuedreply": _queue,
        "integrations.view_sourcestatus": _health,
        "safety.view_pattern": _safety,
        "murph_site.change_setup": _set_up,
    }
    for permission, gather in parts.items():
        if request.user.has_perm(permission):
            context |= gather()
    return context | {"title": "Dashboard"}


def _coverage() -> dict[str, Any]:
    covers = outlook.coming(limit=6)
    terms = [cover.session and (cover.session.profile_id, cover.session.mode) for cover in covers]
    alike = dict(zip(terms, (cover.session for cover in covers), strict=True))
    mode_under = {each: session and policy_for([session]).mode for each, session in alike.items()}
    modes = [mode_under[each] for each in terms]
    return {
        "covers": [
            (cover, ", ".join(names.channel(cover.workspace, key) for key in cover.channels), mode)
            for cover, mode in zip(covers, modes, strict=True)
        ],
        "headline": headline.now(),
        "paused": sessions.is_paused(),
        "auto_send_notice": auto_send_notice() if Mode.AUTO_SEND_LOW_RISK in modes else "",
    }


def _runs() -> dict[str, Any]:
    zone = timezone.get_current_timezone()
    chart = figures.results_by_day(zone)
    recent = with_result(Run.objects.select_related("message", "thread__channel", "action")).defer("case")[:RECENT]
    return {
        "chart": chart,
        "time_to_send": figures.time_to_send(),
        "time_to_approve": figures.time_to_approve(),
        "cost": spend.since(figures.midnight(chart.since, zone)),
        "cost_today": spend.since(figures.midnight(chart.days[-1].date, zone)),
        "recent": name_askers(recent),
    }


def _queue() -> dict[str, Any]:
    oldest = decisions.waiting().values_list("created_at", flat=True).first()
    return {
        "waiting": decisions.waiting().count(),
        "queue_age": oldest and timezone.now() - oldest,
        "undelivered": undelivered.newest(),
    }


def _health() -> dict[str, Any]:
    return {
        "problem": runtime.problem(),
        "faults": runtime.faults(),
        "health": {"Channels": health.channels(), "Sources": health.sources()},
    }


def _set_up() -> dict[str, Any]:
    return {"new_here": not (Session.objects.exists() or Schedule.objects.exists())}


def _safety() -> dict[str, Any]:
    return {
        "at_risk": zeus.waiting().filter(needs_person=True).count(),
        "escalations": zeus.waiting().count(),
        "patterns": oracle.pending().count(),
        "new_logic": versions.has_unapproved_logic(),
    }
