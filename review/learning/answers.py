"""Saving an answer for the next asker, with what it rests on, what it corrects and where it may be used."""

import re
from collections.abc import Iterable
from dataclasses import replace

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
from integrations.text.words import words
from review.learning import passed_on, superseding
from review.learning.superseding import Basis, Choice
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
            remember(action, decision.replaces, by=decision.by)


def remember(action: Action, choice: Choice, *, by: str) -> SavedAnswer:
    """Keep a reply that went out. It stays in its channel unless that is open to the whole team."""
    channel = action.run.thread.channel
    answer = SavedAnswer(
        question=_question(action),
        text=without_framing(action.text),
        owner=User.objects.filter(username=by).first(),
        audience=reach_from(channel),
        channel=channel,
        internal=action.internal or not has_outsiders(channel),
        origin=action,
    )
    basis_of(action).settle(answer, choice)
    _derive(answer, action)
    with database.write():
        if earlier := action.saved_answers.first():
            _inherit(answer, earlier)
        action.saved_answers.all().delete()
        save(answer, by=by)
        if passed_on.of_reply(action.pk).update(once=passed_on.name(answer)):
            _follow_in_notes(answer)
        audit.record(by, "saved", answer)
    return answer


def basis_of(action: Action) -> Basis:
    """For an answer that is made from this reply, or in place of this draft."""
    cited = _drafted_from(action)
    quoted = _saved((each.source, each.document) for each in cited)
    # A correction of a correction still outranks the first document.
    sentences = superseding.sentences_around([*cited, *(citation for each in quoted for citation in each.rests_on)])
    # What a saved answer repeats is listed once, as the document's: a tick on that covers both.
    written = [words(each.quote) for each in sentences if each.source != SOURCE]
    sentences = [each for each in sentences if each.source != SOURCE or words(each.quote) not in written]
    if earlier := action.saved_answers.first():
        return replace(Basis.of(earlier), cited=sentences)
    inherited = superseding.stored(statement for each in quoted for statement in each.corrects)
    return Basis(_question(action), _first_draft(action), sentences, inherited)


def tie_to_rejected(answer: SavedAnswer, action: Action) -> None:
    """An answer written in place of a rejected draft rests on that draft's evidence only if it corrects it."""
    if answer.corrects:
        _derive(answer, action)


def reach_from(channel: Channel) -> Reach:
    # The web channel is the team's until an integrator says otherwise.
    unsaid = channel.workspace == WORKSPACE and not channel.audience_checked_at
    return Reach.TEAM if unsaid or channel.audience == Audience.TEAM else Reach.CHANNEL


def has_outsiders(channel: Channel | None) -> bool:
    return channel is not None and channel.audience == Audience.EXTERNAL


def without_framing(text: str) -> str:
    """A reply without the local provider's lead-in, heading and quote marks, which it adds again when it quotes."""
    if not text.startswith(LEAD_IN):
        return text
    lines = (line.removeprefix(">").removeprefix(" ") for line in text.removeprefix(LEAD_IN).splitlines())
    return re.sub(r"\A\*\*[^\n*]+\*\*\n\n", "", "\n".join(line for line in lines if line != ELLIPSIS).strip()).strip()


def _derive(answer: SavedAnswer, action: Action) -> None:
    """Tie an answer to the evidence of the draft that it was made from, or that it replaces."""
    cited = _drafted_from(action)
    quoted = [(each.source, each.document) for each in cited]
    # A quote holds nothing but what it cites. A model may have used all that it read.
    read = Provenance.of_action(action).documents if (action.run.case or {}).get("by_model") else ()
    saved = _saved([*quoted, *read])
    cited += [citation for each in saved if (SOURCE, str(each.pk)) in quoted for citation in each.rests_on]
    answer.rests_on = [each for each in dict.fromkeys(cited) if each.source != SOURCE]
    documents = [*quoted, *read, *((source, key) for each in saved for source, key in each.drawn_from)]
    answer.drawn_from = [[source, key] for source, key in dict.fromkeys(documents) if source != SOURCE]
    if any(each.audience == Reach.CHANNEL for each in saved):
        answer.audience = Reach.CHANNEL


def _saved(documents: Iterable[tuple[str, str]]) -> list[SavedAnswer]:
    return list(SavedAnswer.objects.filter(pk__in=[key for source, key in documents if source == SOURCE]))


def _question(action: Action) -> str:
    return (action.run.case or {}).get("question") or action.run.message.text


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
    return without_framing(next(drafts, action.text))


def _inherit(answer: SavedAnswer, earlier: SavedAnswer) -> None:
    """Give an amended answer the limits that a person set. It is not for outsiders until chosen so again."""
    answer.owner, answer.expires_at, answer.all_workspaces = earlier.owner, earlier.expires_at, earlier.all_workspaces
    if earlier.audience == Reach.CHANNEL and (answer.audience == Reach.TEAM or earlier.channel == answer.channel):
        answer.audience, answer.channel = earlier.audience, earlier.channel
        answer.internal |= earlier.internal
