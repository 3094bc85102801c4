from coverage.chat import interactions
from coverage.models import Action, Outcome
from integrations.jobs.outbox import Payload, subscribe
from review.models import Decision
from review.queue import cards

for verb in ("approve", "edit", "send", "reject"):
    interactions.register(f"review.{verb}", cards.on_click)
for verb in ("write", "answer"):
    interactions.register(f"review.{verb}", cards.on_answer)


def _has_cards(payload: Payload) -> bool:
    return cards.in_use()


@subscribe("action.queued", when=_has_cards)
@subscribe("action.redrafted", when=_has_cards)
@subscribe("action.retired", when=_has_cards)
@subscribe("action.redacted")
def show_card(payload: Payload) -> None:
    cards.show(payload["action"])


@subscribe("run.ended", when=lambda payload: payload["outcome"] == Outcome.ABSTAINED and _has_cards(payload))
@subscribe("question.closed", when=_has_cards)
def show_unanswered(payload: Payload) -> None:
    for action_id in Action.objects.filter(run=payload["run"]).values_list("pk", flat=True):
        cards.show(action_id)


@subscribe("review.decided", when=_has_cards)
def close_card(payload: Payload) -> None:
    for action_id in Decision.objects.filter(pk=payload["decision"]).values_list("action", flat=True):
        cards.show(action_id)


@subscribe("thread.changed", when=_has_cards)
def refresh_cards(payload: Payload) -> None:
    waiting = Action.objects.filter(
        run__thread=payload["thread"], state__in=[Action.State.QUEUED, Action.State.WITHHELD]
    )
    for action_id in waiting.values_list("pk", flat=True):
        cards.show(action_id)
