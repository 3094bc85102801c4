"""A run's events, as an operator reads them. The API has each event's stored details."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from typing import Any

from django.template.defaultfilters import pluralize

from coverage.models import Mode, Run, RunEvent, Teammate
from integrations.admin.details import spelled

# What comes later than this after the step before it was a wait for a person, and gets no bar.
MACHINE_TIME = timedelta(minutes=2)
WAITS = ("reviewed", "assigned", "retried", "redrafting")
# These hold the numbers behind another step.
UNSHOWN = ("weighed",)
TITLES = {
    "context": "Read the thread",
    "attachments": "Read its files",
    "briefed": "Read its notes",
    "retrieved": "Searched",
    "tool_called": "Used a tool",
    "grounded": "Checked the quotes",
    "options_dropped": "Did without an option",
    "gap_answered": "Answered later",
}
TONES = {"error": "bad", "failed": "bad", "withdrawn": "bad", "sent": "good", "reviewed": "warn"}
VERDICTS = {"CLEAR": "Clear", "WATCH": "To be watched", "ESCALATE_TO_ZEUS": "Escalated", "BLOCK_IMMEDIATE": "Blocked"}


@dataclass(frozen=True)
class TimelineStep:
    title: str
    text: str
    tone: str
    took: timedelta
    # As shares of the time that Murph itself spent.
    start: float
    length: float


def steps(run: Run) -> list[TimelineStep]:
    events = list(run.events.exclude(kind__in=UNSHOWN))
    times = [run.created_at, *(event.at for event in events)]
    spans = [max(later - earlier, timedelta(0)) for earlier, later in pairwise(times)]
    own = [0 if e.kind in WAITS or s > MACHINE_TIME else s.total_seconds() for e, s in zip(events, spans, strict=True)]
    total = sum(own) or 1
    return [
        TimelineStep(
            _title(event), _text(event), TONES.get(event.kind, ""), spans[at], sum(own[:at]) / total, own[at] / total
        )
        for at, event in enumerate(events)
    ]


def _title(event: RunEvent) -> str:
    return TITLES.get(event.kind) or event.kind.replace("_", " ").capitalize()


def _text(event: RunEvent) -> str:
    sentences = (str(each).strip() for each in _sentences(event.kind, event.details) if each)
    return " ".join(each if each.endswith((".", "?", "!")) else f"{each}." for each in sentences)


def _sentences(kind: str, details: dict[str, Any]) -> list[Any]:
    """What is empty is left out."""
    get = details.get
    match kind:
        case "started":
            return [get("attempt", 1) > 1 and f"Try number {get('attempt')}"]
        case "context":
            mode = dict(Mode.choices).get(get("mode", ""))
            return [
                _count(get("messages", 0), "earlier message"),
                get("audience") == "external" and "Outsiders can read it",
                mode and f"Mode: {mode.lower()}",
            ]
        case "attachments":
            return [get("images") and _count(details["images"], "image"), _listed("Could not read", get("unread"))]
        case "briefed":
            return [_count(len(get("memory", ())), "memory note"), _listed("Skills:", get("skills"))]
        case "screened":
            return [VERDICTS.get(get("verdict", "")), get("reason")]
        case "retrieved":
            sources = spelled(get("sources")).replace("_", " ") or "no source"
            found = f"{_count(get('passages', 0), 'passage')} from {sources}"
            return [found, _listed("Failed:", get("failures")), _listed("Not found:", get("missing"))]
        case "drafted":
            return [f"{get('action', '').capitalize()}, with {get('confidence', 0):.0%} confidence"]
        case "grounded":
            return [f"{_count(get('citations', 0), 'quote')} found in the sources", *get("problems", ())]
        case "second_look":
            return [get("objection") or "No objection"]
        case "reviewed":
            return [f"{get('verb', '').capitalize()} by {get('by')}"]
        case "assigned":
            return [f"To {get('to') or 'nobody'}, by {get('by')}"]
        case "handed_over" | "taken" | "declined":
            teammate = Teammate.objects.filter(pk=get("teammate", 0)).first()
            return [f"{'To' if kind == 'handed_over' else 'By'} {teammate.name if teammate else 'a former teammate'}"]
        case "sent":
            return []
    told = [get(name) for name in ("reason", "message", "tool")]
    return [*told, get("opinion", "").replace("_", " ").capitalize(), _listed("By", get("by")), spelled(get("options"))]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"


def _listed(lead: str, items: Any) -> str:
    return f"{lead} {text}" if items and (text := spelled(items)) else ""
