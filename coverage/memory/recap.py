"""What Murph did earlier in a thread. It is read from the runs, so a deleted message leaves it at once."""

from coverage.models import Action, Outcome, Run
from integrations.channels.base import Audience

RUNS = 8
QUESTION_CHARACTERS = 200


def recap(thread_id: int, audience: Audience, before_run: int | None = None) -> list[str]:
    """A line for each earlier question, oldest first, with the documents that a posted answer cited."""
    runs = Run.objects.filter(thread=thread_id, message__deleted=False).exclude(outcome__in=["", Outcome.BLOCKED])
    rows = (runs.filter(pk__lt=before_run) if before_run else runs).values_list(
        "message__text", "action__state", "action__citations", "action__internal"
    )
    lines = []
    for question, state, citations, internal in reversed(rows[:RUNS]):
        result = "not answered"
        if state == Action.State.SENT:
            # The channel may have gained outsiders since.
            cited = [] if internal and not audience.internal else citations
            documents = ", ".join(dict.fromkeys(f"{each.source}: {each.document}" for each in cited))
            result = f"answered from {documents}" if documents else "answered"
        lines.append(f"Asked earlier in this thread, and {result}: {question[:QUESTION_CHARACTERS]}")
    return lines
