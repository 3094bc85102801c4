"""Questions for `murph eval`, from the replies that reviewers approved or wrote."""

from collections.abc import Iterator
from typing import Any

from coverage.grounding import figures, specifics
from coverage.grounding.support import statements
from coverage.models import Action, ActionKind
from integrations.text.language import language_of
from integrations.text.secrets import mask
from integrations.text.words import fold
from review.models import Decision

MAX_QUESTIONS = 200
MAX_FIGURES = 3
THREAD_MESSAGES = 3


def propose() -> list[dict[str, Any]]:
    """Reviewed questions, newest first and each once. A rejection may mean many things, so it proposes nothing."""
    found: dict[str, dict[str, Any]] = {}
    for action in _vouched_for():
        row = _row(action)
        found.setdefault(fold(repr((row["question"], row.get("thread")))), row)
        if len(found) == MAX_QUESTIONS:
            break
    return list(found.values())


def _vouched_for() -> Iterator[Action]:
    verbs = (Decision.Verb.APPROVED, Decision.Verb.EDITED, Decision.Verb.AMENDED)
    reviewed = Action.objects.filter(pk__in=Decision.objects.filter(verb__in=verbs).values("action"))
    sent = reviewed.filter(kind=ActionKind.REPLY, state=Action.State.SENT)
    standing = sent.exclude(decisions__verb=Decision.Verb.RETRACTED).exclude(text="").exclude(run__message__text="")
    return standing.filter(run__message__deleted=False).select_related("run__message").order_by("-pk").iterator()


def _row(action: Action) -> dict[str, Any]:
    asked = action.run.message
    earlier = asked.thread.messages.filter(actor=asked.actor, deleted=False, sent_at__lt=asked.sent_at)
    row = {
        "question": mask(action.run.question),
        "thread": [mask(message.text) for message in earlier.reverse()[:THREAD_MESSAGES]][::-1],
        "must_say": _gist(action),
        "document": list(dict.fromkeys(citation.document for citation in action.citations)),
    }
    return {name: value for name, value in row.items() if value}


def _gist(action: Action) -> list[str]:
    """The reply's first figures, or failing those its first statement."""
    said = statements(action.text)
    stated = (each for text in said for each in figures.stated(specifics.prose(text), language_of(action.text)))
    if measured := list(dict.fromkeys(figure.text for figure in stated if figure.units)):
        return measured[:MAX_FIGURES]
    # With no language model, the reply opens with Murph's own lead-in.
    quoted = [citation.claim for citation in action.citations if citation.claim == citation.quote]
    return [text.replace("|", " ") for text in (statements(quoted[0]) if quoted else said)[:1]]
