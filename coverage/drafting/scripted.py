"""Reminders and redirects, whose words are Murph's own. A drafter only says when, or to whom."""

import re
from dataclasses import dataclass
from datetime import datetime

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from coverage.drafting import reminder_times
from coverage.drafting.draft import Draft
from coverage.gathering.gathering import Gathered
from coverage.gathering.inquiry import Inquiry
from coverage.memory.notes import recall
from coverage.models import ActionKind, Reach
from coverage.sessions.scheduling import zones
from coverage.sessions.scheduling.times import show
from integrations.encoders.embedding import embed, embed_question
from integrations.errors import MurphError
from integrations.text.language import ENGLISH, answering
from integrations.text.words import sentences, terms

ASK_WHEN = gettext_noop("When should I remind you?")
# The cosine from which a sentence in memory is about a question.
ALIKE = 0.3

_HANDLE = re.compile(r"(?<![\w/&])[@#][^\W\d][\w.-]*\w")
_ROUTING = re.compile(r"\b(?:ask|contact|goes to|go to|talk to|owns?|owner|handles?|looks? after|belongs? in)\b", re.I)


@dataclass(frozen=True)
class Scripted:
    """A draft that quotes no source, so this check takes the place of grounding."""

    draft: Draft
    remind_at: datetime | None = None
    problems: tuple[str, ...] = ()


def script(draft: Draft, inquiry: Inquiry, gathered: Gathered) -> Scripted | None:
    """The words of a reminder or a redirect, in the asker's language where there is a catalogue for it."""
    if draft.action not in (ActionKind.REMIND, ActionKind.REDIRECT):
        return None
    with answering(inquiry.question):
        return _reminder(draft, inquiry) if draft.action == ActionKind.REMIND else _redirect(draft, inquiry, gathered)


def local_reminder(inquiry: Inquiry) -> Draft | None:
    last = inquiry.history[-1] if inquiry.history else None
    answers_us = (
        last and last.from_murph and last.text.startswith(ASK_WHEN) and reminder_times.may_be_time(inquiry.question)
    )
    if when := reminder_times.asked_time(inquiry.question) or (inquiry.question if answers_us else ""):
        return Draft(action=ActionKind.REMIND, claims=[], text="", confidence=1, remind_when=when)
    return None


def local_redirect(inquiry: Inquiry) -> Draft | None:
    """From a sentence in memory such as "Ask @dana about Kafka", if it shares a subject with the question."""
    routes = {
        sentence: handles[0]
        for note in recall(inquiry.question, inquiry.place, inquiry.run.thread_id)
        for sentence in sentences(note.text)
        if len(handles := _HANDLE.findall(sentence)) == 1
        and _ROUTING.search(sentence)
        and not set(terms(inquiry.question)).isdisjoint(terms(_ROUTING.sub("", sentence)))
    }
    scores = (embed(list(routes)) @ embed_question(inquiry.question)).tolist() if routes else []
    score, name = max(zip(scores, routes.values(), strict=True), default=(0, ""))
    if score < ALIKE:
        return None
    return Draft(action=ActionKind.REDIRECT, claims=[], text="", confidence=score, redirect_to=name)


def _redirect(draft: Draft, inquiry: Inquiry, gathered: Gathered) -> Scripted | None:
    for note in recall(inquiry.question, inquiry.place, inquiry.run.thread_id):
        if name := _named_in(note.text, draft.redirect_to or ""):
            gathered.internal_context |= note.reach != Reach.PUBLIC
            text = _("For this, please ask %(name)s.") % {"name": name}
            return Scripted(draft.model_copy(update={"text": text, "claims": []}))
    return None if draft.claims else Scripted(draft, problems=("Neither memory nor a source names whom to ask.",))


def _reminder(draft: Draft, inquiry: Inquiry) -> Scripted:
    english = translation.get_language() == ENGLISH
    try:
        at = reminder_times.due(
            draft.remind_when or reminder_times.asked_time(inquiry.question), inquiry.run.message.sent_at
        )
    except MurphError as error:
        text = f"{ASK_WHEN} {error}" if english else translation.gettext(ASK_WHEN)
        return Scripted(Draft(action=ActionKind.ASK, claims=[], text=text, confidence=draft.confidence))
    shown = show(at) if english else f"{at.astimezone(zones.named(None)):%Y-%m-%d %H:%M %Z}"
    text = _("I will remind you in this thread on %(time)s.") % {"time": shown}
    return Scripted(draft.model_copy(update={"text": text, "claims": []}), at)


def _named_in(note: str, name: str) -> str:
    """The name as the note spells it: a handle, or up to three capitalised words, so that no fact rides along."""
    if not terms(name := name.strip().lstrip("@#")) or len(name.split()) > 3:
        return ""
    spellings = re.findall(rf"(?<![\w-])[@#]?{re.escape(name)}(?![\w-])", note, re.IGNORECASE)
    return next((each for each in spellings if _HANDLE.fullmatch(each) or not any(map(str.islower, each.split()))), "")
