from integrations.jobs import jobs
from safety.escalations import auto_decide
from safety.knowledge import export


@jobs.every(seconds=60)
def decide_escalations() -> None:
    auto_decide.make_round()


@jobs.every(seconds=60)
def export_precedents() -> None:
    export.follow()
