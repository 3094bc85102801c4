"""Saving an answer for the next asker, with what it rests on, what it corrects and where it may be used."""

import re
from dataclasses import asdict

from django.contrib.auth.models import User

from coverage.delivery.audience import Provenance
from coverage.drafting.quoting import ELLIPSIS, LEAD_IN
from coverage.models import Action, Channel, Citation, Reach
from coverage.sessions.web_channel import WORKSPACE
from integrations.audit import audit
from integrations.channels.base import Audience
from integrations.db import database
from integrations.encoders.embedding import embed
from integrations.jobs import outbox
from integrations.text.secrets import mask
from integrations.text.words import holds
from review.learning import passed_on, superseding
from review.models import SavedAnswer

SOURCE = "saved_answers"


def save(answer: SavedAnswer, *, by: str) -> SavedAnswer:
    answer.question, answer.saved_by = mask(answer.question), by
    answer.vectors = embed([answer.question, answer.text]).tobytes()
    with database.write():
        answer.save()
        if answer.corrects:
            outbox.publish("answer.corrects", answer=answer.pk)
        _follow_in_notes(answer)
    return answer


def remember_if_asked(action_id: int) -> None:
    """Save a reply that has just gone out, if its reviewer chose that. Safe to repeat."""
    with database.write():
        # Under the reply's lock, so that a retraction cannot slip in before the answer is saved.
        action = Action.objects.select_for_update(no_key=True).filter(pk=action_id, state=Action.State.SENT).first()
        decision = action.decisions.order_by("pk").last() if action else None
        if action and action.text and decision and decision.remember and not action.saved_answers.exists():
            remember(action, by=decision.by)


def remember(action: Action, *, by: str) -> SavedAnswer:
    """Keep a reply that went out. It stays in its channel unless that is open to the whole team."""
    channel = action.run.thread.channel
    answer = SavedAnswer(
        question=(action.run.case or {}).get("question") or action.run.message.text,
        text=_without_framing(action.text),
        owner=User.objects.filter(username=by).first(),
        audience=reach_from(channel),
        channel=channel,
        internal=action.internal or not has_outsiders(channel),
        origin=action,
    )
    derive(answer, action)
    with database.write():
        if earlier := action.saved_answers.first():
            _inherit(answer, earlier)
        action.saved_answers.all().delete()
        save(answer, by=by)
        if passed_on.of_reply(action.pk).update(once=passed_on.name(answer)):
            _follow_in_notes(answer)
        audit.record(by, "saved", answer)
    return answer


def derive(answer: SavedAnswer, action: Action) -> None:
    """Tie an answer to the evidence of the draft that it was made from, or that it replaces."""
    cited = _drafted_from(action)
    # A quote holds nothing but what it cites. A model may have used all that it read.
    read = Provenance.of_action(action).documents if (action.run.case or {}).get("by_model") else ()
    documents = [*((each.source, each.document) for each in cited), *read]
    saved = list(SavedAnswer.objects.filter(pk__in=[key for source, key in documents if source == SOURCE]))
    quoted = [each for each in saved if any((one.source, one.document) == (SOURCE, str(each.pk)) for one in cited)]
    # A correction of a correction still outranks the first document, and rests on it.
    cited += [citation for each in quoted for citation in each.rests_on]
    corrected = superseding.corrected_by(answer.text, answer.question, cited, _first_draft(action))
    inherited = [superseding.Statement(**statement) for each in quoted for statement in each.corrects]
    answer.corrects = [asdict(each) for each in dict.fromkeys([*corrected, *inherited])]
    answer.rests_on = [each for each in dict.fromkeys(cited) if each.source != SOURCE]
    documents += [(source, key) for each in saved for source, key in each.drawn_from]
    answer.drawn_from = [[source, key] for source, key in dict.fromkeys(documents) if source != SOURCE]
    if any(each.audience == Reach.CHANNEL for each in saved):
        answer.audience = Reach.CHANNEL


def tie_to_rejected(answer: SavedAnswer, action: Action) -> None:
    """An answer written in place of a rejected draft rests on that draft's evidence only where it corrects it."""
    cited = _drafted_from(action)
    if superseding.corrected_by(answer.text, answer.question, cited, _first_draft(action)):
        derive(answer, action)


def correct_anew(answer: SavedAnswer) -> None:
    """After an edit of its text, an answer also replaces what its new words correct, but not what they restore."""
    kept = [each for each in answer.corrects if not holds(answer.text, each["quote"])]
    found = map(asdict, superseding.corrected_by(answer.text, answer.question, answer.rests_on))
    answer.corrects = [*kept, *(each for each in found if each not in kept)]


def reach_from(channel: Channel) -> Reach:
    # The web channel is the team's until an integrator says otherwise.
    unsaid = channel.workspace == WORKSPACE and not channel.audience_checked_at
    return Reach.TEAM if unsaid or channel.audience == Audience.TEAM else Reach.CHANNEL


def has_outsiders(channel: Channel | None) -> bool:
    return channel is not None and channel.audience == Audience.EXTERNAL


def _follow_in_notes(answer: SavedAnswer) -> None:
    if passed_on.of_answer(answer.pk).exists():
        outbox.publish("answer.changed", answer=answer.pk)


def _drafted_from(action: Action) -> list[Citation]:
    """The citations that the reply has or had, since an edit can drop them, but for those that went stale."""
    earlier = action.decisions.order_by("pk").values_list("citations", flat=True)
    cited = [*(each for citations in earlier for each in citations), *action.citations]
    stale = {each.quote for each in cited if each.stale}
    return [each for each in dict.fromkeys(cited) if each.quote not in stale]


def _first_draft(action: Action) -> str:
    """The reply as Murph wrote it from its evidence, before any edit."""
    drafts = (each.draft for each in action.decisions.order_by("pk") if each.citations)
    return _without_framing(next(drafts, action.text))


def _inherit(answer: SavedAnswer, earlier: SavedAnswer) -> None:
    """Give an amended answer the limits that a person set. It is not for outsiders until chosen so again."""
    answer.owner, answer.expires_at, answer.all_workspaces = earlier.owner, earlier.expires_at, earlier.all_workspaces
    if earlier.audience == Reach.CHANNEL and (answer.audience == Reach.TEAM or earlier.channel == answer.channel):
        answer.audience, answer.channel = earlier.audience, earlier.channel
        answer.internal |= earlier.internal


def _without_framing(text: str) -> str:
    """A reply without the local provider's lead-in, heading and quote marks, which it adds again when it quotes."""
    if not text.startswith(LEAD_IN):
        return text
    lines = (line.removeprefix(">").removeprefix(" ") for line in text.removeprefix(LEAD_IN).splitlines())
    return re.sub(r"\A\*\*[^\n*]+\*\*\n\n", "", "\n".join(line for line in lines if line != ELLIPSIS).strip()).strip()
