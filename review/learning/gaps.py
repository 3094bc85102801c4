"""What Murph could not answer, grouped by meaning."""

from django.db.models import F, QuerySet

from coverage.evaluation import playground
from coverage.models import Action, Run
from integrations.audit import audit
from integrations.db.database import write
from integrations.jobs import live
from review.learning import likeness
from review.models import Gap, GapQuestion

# A question is compared with this many of the gaps that were last asked about.
COMPARED = 1000


def most_asked() -> QuerySet[Gap]:
    gaps = Gap.objects.select_related("latest__message", "latest__thread__channel").defer("vector", "latest__case")
    return gaps.order_by("-asked", "-latest_id")


def last_rejected(gap: Gap) -> Action | None:
    return Action.objects.filter(run__in=gap.questions.values("run"), state=Action.State.REJECTED).order_by("pk").last()


def add(run: Run) -> None:
    """Count a run's question towards a gap, once. A flagged message, or a trial, is no gap to fill."""
    question = (run.case or {}).get("question") or run.message.text
    if run.verdict not in ("", "CLEAR") or not question.strip():
        return
    if not playground.real_runs(Run.objects.filter(pk=run.pk)).exists():
        return
    vector = likeness.vector_of(question)
    with write():
        if GapQuestion.objects.filter(run=run).exists():
            return
        recent = list(Gap.objects.order_by("-latest_id").values_list("pk", "vector")[:COMPARED])
        gap_id = likeness.nearest(vector, recent) or Gap.objects.create(latest=run, vector=vector).pk
        Gap.objects.filter(pk=gap_id).update(asked=F("asked") + 1, latest=run)
        GapQuestion.objects.create(run=run, gap_id=gap_id)
        live.announce()


def forget(runs: QuerySet[Run]) -> None:
    """Take runs out of their gaps, in the transaction that deletes them. A gap that others asked about stays."""
    questions = GapQuestion.objects.filter(run__in=runs)
    touched = list(Gap.objects.filter(pk__in=questions.values("gap")))
    questions.delete()
    for gap in touched:
        if left := list(gap.questions.order_by("pk").values_list("run", flat=True)):
            Gap.objects.filter(pk=gap.pk).update(asked=len(left), latest=left[-1])


def close(gap_id: int, *, by: str) -> None:
    """Delete a gap. It opens afresh if its question goes unanswered again."""
    with write():
        if Gap.objects.filter(pk=gap_id).delete()[0]:
            audit.record(by, "closed", f"Gap {gap_id}")
